//! What a route does, as far as its method and path say.

use super::topic::resources;
use super::verbs::{everyday, is_only_verb, is_verb};
use crate::words::{is_plural, plural, singular};

/// Verbs that are commands in a path that is only read, where `/report` is a thing.
const READ_COMMANDS: &[&str] = &[
    "add", "browse", "change", "confirm", "download", "edit", "explore", "export", "new",
    "preview", "reset", "search", "send",
];
/// What is under these is a kind of them: `/settings/mail` is "mail settings".
const SECTIONS: &[&str] = &["integrations", "notifications", "preferences", "reports", "settings"];
/// A `POST` changes these, and makes nothing new.
const SINGLETONS: &[&str] = &["config", "preferences", "profile", "settings"];
const ADJECTIVES: &[&str] = &[
    "active", "current", "latest", "pending", "popular", "public", "recent", "similar", "trending",
    "unread", "upcoming",
];

pub struct Route {
    method: String,
    /// Its fixed segments; never empty.
    segments: Vec<Vec<String>>,
    /// Whether the path ends in a parameter.
    is_item: bool,
}

impl Route {
    /// `writes` decides for a route that takes any method. None if the path names nothing.
    pub fn new(method: &str, path: &str, writes: bool) -> Option<Route> {
        let method = match method {
            "ANY" if writes => "ANY",
            "ANY" | "HEAD" | "OPTIONS" => "GET",
            method => method,
        };
        let segments = Some(resources(path)).filter(|segments| !segments.is_empty())?;
        let is_item = path.trim_end_matches('/').ends_with('}');
        Some(Route { method: method.to_owned(), segments, is_item })
    }

    /// Whether a name, past its verb, only repeats the end of the path.
    pub fn is_echoed_by(&self, name: &[String]) -> bool {
        let said: Vec<String> = self.segments.iter().flatten().map(|word| singular(word)).collect();
        name.last().is_some_and(|last| said.last() == Some(&singular(last)))
            && name[1..].iter().all(|word| said.contains(&singular(word)))
    }

    /// "create orders". `others` are the routes beside it, which show whether a word is a noun.
    pub fn name(&self, others: &[Route]) -> String {
        let last = &self.segments[self.segments.len() - 1];
        let has_items = others.iter().any(|other| {
            other.is_item
                && other.segments == self.segments
                && matches!(other.method.as_str(), "PUT" | "PATCH" | "DELETE")
        });
        let is_collection = is_plural(&last.join(" ")) && last.len() == 1 || has_items;
        if !is_collection && self.is_command(&last[0]) {
            let object = self.parent().filter(|_| last.len() == 1).unwrap_or_default();
            return format!("{} {}", last.join(" "), singular(&object)).trim_end().to_owned();
        }
        let is_singleton = self.segments.iter().flatten().any(|it| SINGLETONS.contains(&&**it));
        let verb = match self.method.as_str() {
            "POST" if has_items && !self.is_item => "create",
            "POST" if is_collection && self.is_item => "update",
            "POST" | "ANY" if is_singleton => "update",
            "POST" if is_collection => "create",
            _ => self.plain_verb(),
        };
        format!("{verb} {}", self.object(last.join(" ")))
    }

    /// The verb that the method alone gives.
    pub fn plain_verb(&self) -> &'static str {
        match self.method.as_str() {
            "GET" => "view",
            "DELETE" => "delete",
            "PUT" | "PATCH" => "update",
            _ => "submit",
        }
    }

    fn parent(&self) -> Option<String> {
        Some(self.segments.iter().rev().nth(1)?.join(" "))
    }

    fn is_command(&self, word: &str) -> bool {
        match self.method.as_str() {
            "GET" => {
                READ_COMMANDS.contains(&word) || is_only_verb(word) || everyday(word).is_some()
            }
            "DELETE" => false,
            _ => is_verb(word),
        }
    }

    fn object(&self, last: String) -> String {
        let Some(parent) = self.parent().filter(|_| !is_plural(&last)) else { return last };
        let is_participle = last.ends_with("ed") && !last.ends_with("eed") && !last.contains(' ');
        if is_participle || ADJECTIVES.contains(&last.as_str()) {
            match parent.as_str() {
                verb if is_verb(verb) => last,
                short if short.len() <= 2 => format!("{last} {short}"),
                noun => format!("{last} {}", plural(noun)),
            }
        } else if SECTIONS.contains(&parent.as_str()) {
            format!("{last} {parent}")
        } else {
            format!("{} {last}", singular(&parent))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(labels: &str) -> Vec<String> {
        let route = |label: &str| label.split_once(' ').and_then(|(m, p)| Route::new(m, p, false));
        let routes: Vec<Route> = labels.split(", ").filter_map(route).collect();
        routes.iter().map(|route| route.name(&routes)).collect()
    }

    #[test]
    fn a_post_creates_in_a_collection_and_updates_an_item() {
        assert_eq!(
            names("POST /issue, POST /issue/{id}, DELETE /issue/{id}"),
            ["create issue", "update issue", "delete issue"]
        );
    }

    #[test]
    fn a_verb_without_items_is_a_command() {
        assert_eq!(
            names("POST /follow/{name}, GET /change-password, GET /loans/{id}/report"),
            ["follow", "change password", "view loan report"]
        );
    }

    #[test]
    fn a_kind_stands_before_its_noun() {
        assert_eq!(
            names("ANY /loans/archived, POST /settings/mail, GET /loans/summary"),
            ["view archived loans", "update mail settings", "view loan summary"]
        );
    }
}
