//! The name of a route's Requirement, from its handler, its path and what it does, in that order.

use super::verbs::{is_action, is_noun_too, usual, verb_first};
use super::{COMPLETE, HOLLOW_VERBS};
use crate::model::Change;
use crate::words;

const HTTP_VERBS: &[&str] = &["get", "head", "post", "put", "patch", "delete"];
/// Words beside a verb that are no object of it.
const FILLERS: &[&str] = &["all", "one", "many", "single", "id", "item", "partial", "list"];
/// Segments that say for whom or how a thing is served, not what it is.
const SETTINGS: &[&str] =
    &["admin", "all", "batch", "bulk", "internal", "me", "new", "private", "public"];

/// What an operation is seen to do.
#[derive(Default)]
pub struct Doings {
    /// Each write, with the noun of what is written.
    pub writes: Vec<(Change, String)>,
    pub has_effects: bool,
    /// Whether its response is something that it looked up.
    pub returns_rows: bool,
    pub shows_page: bool,
    /// The one method that a route for any method serves.
    pub only_method: Option<String>,
}

impl Doings {
    fn writes_a(&self, thing: &str) -> bool {
        self.writes.iter().any(|(_, noun)| words::singular(noun).ends_with(thing))
    }
}

/// What anything may have, so that it names no operation by itself.
const ASPECTS: &[&str] =
    &["count", "data", "detail", "details", "info", "name", "state", "status", "summary", "type"];

pub struct Route<'r> {
    pub method: &'r str,
    pub path: &'r str,
    /// The words of the handler's name, and of what its class serves.
    pub own: Vec<String>,
    pub served: Vec<String>,
    pub doings: &'r Doings,
}

impl Route<'_> {
    pub fn title(&self) -> String {
        let own = self.own_words();
        let said: Vec<&str> = own.iter().map(String::as_str).collect();
        let is_get = matches!(self.method, "GET" | "HEAD");
        match said[..] {
            [] => self.by_path(None),
            [first, .., "page" | "form"] if is_get && HOLLOW_VERBS.contains(&first) => {
                self.by_path(None)
            }
            [first, .., "page" | "form"] if is_get && (!is_action(first) || is_entering(first)) => {
                format!("show {}", own.join(" "))
            }
            [.., last] if own.len() <= 2 && is_entering(last) && self.only_shows_page() => {
                format!("show {last} page")
            }
            [.., last] if own.len() <= 2 && is_entering(last) && !is_action(said[0]) => {
                last.to_owned()
            }
            ["bulk" | "batch" | "mass", verb, ..] if is_action(verb) => self.with_object(&own, 2),
            _ => match verb_first(&own, self.only_reads()) {
                Some(title) if is_get && self.is_form_for(&title[0]) => {
                    format!("show form to {}", self.with_object(&title, 1))
                }
                Some(title) => self.with_object(&title, 1),
                None => self.by_path(Some(own.join(" "))),
            },
        }
    }

    fn only_shows_page(&self) -> bool {
        self.method == "GET" && self.doings.shows_page && !self.doings.has_effects
    }

    /// Whether a GET with this verb can only be the way to doing it, since it changes nothing.
    fn is_form_for(&self, verb: &str) -> bool {
        let changes = matches!(verb, "create" | "delete" | "remove" | "reset" | "upload");
        changes && self.only_shows_page()
            || !self.doings.has_effects
                && matches!(verb, "add" | "change" | "edit" | "submit" | "update")
    }

    /// The last thing that the path names, other than `aspect`.
    fn resource_before(&self, aspect: &str) -> Option<String> {
        let is_thing =
            |it: &String| !is_act(it) && !SETTINGS.contains(&it.as_str()) && !it.contains(aspect);
        segments(self.path).into_iter().rfind(is_thing).map(|it| words::singular(&it))
    }

    fn only_reads(&self) -> bool {
        matches!(self.method, "GET" | "HEAD" | "ANY") && self.doings.writes.is_empty()
    }

    /// The handler's name without the words that only repeat its method or tell that it runs.
    fn own_words(&self) -> Vec<String> {
        let (mut own, method) = (self.own.clone(), self.method.to_lowercase());
        own.retain(|word| !is_version(word));
        // `createNew` names no thing.
        if own.len() == 2 && own[1] == "new" {
            own.pop();
        }
        let is_hollow = |word: &String| HOLLOW_VERBS.contains(&word.as_str());
        let is_bare = |word: &String| HTTP_VERBS.contains(&word.as_str()) || word == "index";
        if own.iter().all(|word| is_hollow(word) || is_bare(word)) {
            // A class for each operation: `CreateOrderView`, `OrderListView`.
            let is_operation = self.served.len() > 1 && self.method != "GET"
                || self.served.last().is_some_and(|last| last == "list");
            // `PurchaseOrderController` serves `/purchase-orders`, and purchases nothing.
            let is_resource = segments(self.path).contains(&words::plural(&self.served.join(" ")));
            let by_class = verb_first(&self.served, true).filter(|_| is_operation && !is_resource);
            return by_class.unwrap_or_default();
        }
        // The path may say of what, where the handler is only a verb: `add` on `/add_phone`.
        if let ([verb], Some(last)) = (&own[..], segments(self.path).pop())
            && is_action(verb)
            && !is_noun_too(verb)
            && last.starts_with(&format!("{verb} "))
        {
            return words::split(&last);
        }
        if let [_, rest @ ..] = &own[..]
            && matches!(rest.join(" ").as_str(), "me" | "user me" | "users me" | "myself")
        {
            own.splice(1.., ["current", "user"].map(String::from));
        }
        if matches!(own[0].as_str(), "handle" | "do" | "on" | "perform") {
            own.remove(0);
        }
        if own.len() > 1 && own[0] == method && !matches!(&*method, "get" | "delete") {
            own.remove(0);
        }
        // `delete_folder_post` only tells a second route for one operation apart.
        let is_named_otherwise = own.len() > 2 && is_action(&own[0])
            || own.len() > 1
                && !matches!(&*method, "get" | "delete")
                && !self.path.contains(&method);
        if own.last() == Some(&method) && is_named_otherwise {
            own.pop();
        }
        own
    }

    /// The first `verbs` words, then an object: the name's own, else what the route is about.
    fn with_object(&self, title: &[String], verbs: usize) -> String {
        let (verb, rest) = (title[..verbs].join(" "), &title[verbs..]);
        let verb =
            if verb == "find" && self.doings.writes.is_empty() { "get".into() } else { verb };
        let head = rest.iter().position(|word| words::is_preposition(word)).unwrap_or(rest.len());
        let (object, tail) = rest.split_at(head);
        let is_of_items = segments(self.path).iter().any(|it| it.contains("item"));
        let is_filler =
            |word: &String| FILLERS.contains(&word.as_str()) && !(word == "item" && is_of_items);
        let is_many = matches!(&*verb, "list" | "search")
            || verbs > 1
            || object.iter().any(|word| matches!(word.as_str(), "all" | "many" | "list"));
        let is_complete = COMPLETE.contains(&&*verb) && verb != "search"
            || matches!(tail, [particle, more @ ..]
                if matches!(particle.as_str(), "in" | "out" | "up")
                    && (more.is_empty() || matches!(&*verb, "sign" | "log")));
        let object = match object.iter().all(is_filler) {
            true if is_complete || verb.ends_with("subscribe") && !tail.is_empty() => String::new(),
            true => match self.subject().filter(|subject| *subject != verb) {
                // `getByName` on `/name/{name}` gets no name.
                Some(key) if tail.last() == Some(&key) && !self.served.is_empty() => {
                    words::singular(&self.served.join(" "))
                }
                Some(aspect)
                    if ASPECTS.contains(&aspect.as_str())
                        && let Some(owner) = self.resource_before(&aspect) =>
                {
                    format!("{owner} {aspect}")
                }
                Some(subject) if is_many => words::plural(&subject),
                Some(subject) if subject.ends_with("settings") => subject,
                Some(subject) => words::singular(&subject),
                None => String::new(),
            },
            false if verb == "list" => {
                let kept = object.iter().filter(|word| *word != "all").cloned();
                words::plural(&kept.collect::<Vec<_>>().join(" "))
            }
            false
                if let [thing @ .., last] = object
                    && last == "all" =>
            {
                format!("all {}", words::plural(&thing.join(" ")))
            }
            // "Change status" of what?
            false
                if let [aspect] = object
                    && self.path.contains("}/")
                    && tail.is_empty()
                    && let Some(owner) =
                        self.owner().filter(|it| !it.contains(&words::singular(aspect))) =>
            {
                format!("{owner} {aspect}")
            }
            // "Edit data", on `/system/dict/data`.
            false
                if let [aspect] = object
                    && tail.is_empty()
                    && ASPECTS.contains(&aspect.as_str())
                    && let Some(owner) = self.resource_before(aspect) =>
            {
                format!("{owner} {aspect}")
            }
            false => object.join(" "),
        };
        let is_wiring = matches!(tail, [_, last] if matches!(&**last, "ctx" | "context" | "tx"));
        let tail = if tail == ["by", "id"] || is_wiring { &[] } else { tail };
        [verb, object, tail.join(" ")].join(" ")
    }

    /// The thing that the path's last inner variable picks out.
    fn owner(&self) -> Option<String> {
        let (before, _) = self.path.trim_end_matches('/').rsplit_once("}/")?;
        let is_collection = |segment: &String| words::is_plural(segment);
        segments(before).pop().filter(is_collection).map(|it| words::singular(&it))
    }

    /// What the route is about. Its class says so only if the path agrees.
    fn subject(&self) -> Option<String> {
        let segments = segments(self.path);
        let is_thing =
            |segment: &&String| !is_act(segment) && !SETTINGS.contains(&segment.as_str());
        let resource = segments.iter().rev().find(is_thing).cloned();
        let served = words::singular(&self.served.join(" "));
        let spelled = |text: &str| text.replace(' ', "");
        let is_in_path = !served.is_empty()
            && segments.iter().any(|it| spelled(&words::singular(it)) == spelled(&served));
        let is_nested = resource.as_ref().is_some_and(|resource| {
            words::is_plural(resource) && spelled(&words::singular(resource)) != spelled(&served)
        });
        let served = Some(served).filter(|served| !served.is_empty());
        // An `AdminController` serves admins, and other things to them.
        let is_in_path = is_in_path
            && !(resource.is_some() && served.as_deref().is_some_and(|it| SETTINGS.contains(&it)));
        if is_in_path && !is_nested {
            return served;
        }
        let either = segments.iter().rev().find(|it| is_noun_too(it) && !is_entering(it));
        resource.or(served).or(either.cloned())
    }

    /// `noun` is the handler's name, which has no verb.
    fn by_path(&self, noun: Option<String>) -> String {
        let segments = segments(self.path);
        let Some((last, before)) = segments.split_last() else {
            return match (noun, self.path.contains('{')) {
                (Some(noun), true) => format!("serve {noun}"),
                (None, true) => "serve any other path".to_owned(),
                (_, false) if self.only_reads() => "show home page".to_owned(),
                (noun, false) => self.by_doings(&noun.or(self.subject()).unwrap_or("root".into())),
            };
        };
        let parent = before.iter().rev().find(|it| !SETTINGS.contains(&it.as_str()) && !is_act(it));
        let parent = parent.map(|parent| words::singular(parent));
        match (self.method, last.as_str(), &parent) {
            ("GET", "new" | "edit" | "find" | "create" | "add", Some(owner)) => {
                format!("show form to {} {owner}", last.replace("new", "create"))
            }
            _ if is_entering(last) && self.only_shows_page() => format!("show {last} page"),
            ("POST" | "ANY", "new", Some(owner)) => format!("create {owner}"),
            _ if self.ends_in_act(last, before.is_empty()) => self.by_act(last, parent),
            // `pins.create`, `bulk_download`
            _ if let Some((thing, verb)) = last.rsplit_once(' ')
                && is_action(usual(verb))
                && (!is_noun_too(verb) || matches!(verb, "list" | "search") || thing == "bulk") =>
            {
                match thing {
                    "bulk" => format!(
                        "bulk {verb} {}",
                        parent.map_or_else(String::new, |it| words::plural(&it))
                    ),
                    _ => self.by_act(verb, Some(words::singular(thing))),
                }
            }
            // `groups.deleteAll`
            _ if let Some((thing, act)) = last.split_once(' ')
                && let Some((verb, "all")) = act.split_once(' ')
                && is_action(verb) =>
            {
                format!("{verb} all {}", words::plural(thing))
            }
            _ if self.method == "POST"
                && self.path.contains("hook")
                && !self.doings.writes_a("hook") =>
            {
                let sender = segments.iter().rev().find(|it| !is_about_hooks(it));
                format!("receive {} webhook", sender.map_or("", String::as_str))
            }
            _ => {
                let is_inside = self.path.contains("}/") && !self.ends_in_parameter();
                let owner =
                    parent.filter(|_| is_inside || !words::is_plural(last) || is_part(last));
                let by_path = owner.map_or(last.clone(), |owner| format!("{owner} {last}"));
                self.by_doings(&noun.filter(|noun| noun.contains(' ')).unwrap_or(by_path))
            }
        }
    }

    fn ends_in_parameter(&self) -> bool {
        self.path.trim_end_matches('/').ends_with('}')
    }

    fn ends_in_act(&self, last: &str, is_alone: bool) -> bool {
        let first = last.split(' ').next().unwrap_or(last);
        let is_thing = is_noun_too(first)
            && !is_entering(first)
            && (self.only_reads() && !matches!(first, "list" | "search" | "download" | "export")
                || is_alone && !matches!(self.method, "POST" | "ANY" | "GET")
                || self.ends_in_parameter() && self.method != "POST"
                || is_alone && matches!(last, "issue" | "report" | "request" | "review"));
        is_act(last) && !is_thing
    }

    fn by_act(&self, act: &str, owner: Option<String>) -> String {
        let act = usual(act);
        let removes = matches!(
            act.split(' ').next(),
            Some("delete" | "remove" | "cancel" | "revoke" | "leave" | "clear")
        );
        match owner {
            Some(owner) if self.method == "DELETE" && is_action(&format!("un{act}")) => {
                format!("un{act} {owner}")
            }
            Some(owner) if self.method == "DELETE" && !removes => {
                format!("undo {act} of {owner}")
            }
            Some(owner) if matches!(act, "list" | "search") => {
                format!("{act} {}", words::plural(&owner))
            }
            Some(owner) if !act.contains(' ') && !is_entering(act) => format!("{act} {owner}"),
            _ => act.to_owned(),
        }
    }

    /// A verb for a thing, from the method and from what is done to that thing.
    fn by_doings(&self, thing: &str) -> String {
        let Doings { writes, has_effects, returns_rows, shows_page, .. } = self.doings;
        let is_many = words::is_plural(thing) && !self.ends_in_parameter();
        let one = if is_part(thing) { thing.to_owned() } else { words::singular(thing) };
        let head = words::last_word(&one);
        let is_it = |noun: &str| words::last_word(&words::singular(noun)) == words::singular(&head);
        let own: Vec<Change> = writes.iter().filter(|it| is_it(&it.1)).map(|it| it.0).collect();
        let change = own.first().filter(|first| own.iter().all(|other| other == *first));
        let reads = self.only_reads() || self.method == "POST" && !has_effects && *returns_rows;
        let verb = match (self.method, change) {
            _ if matches!(&*head, "callback" | "webhook" | "hook")
                && own.is_empty()
                && !is_many =>
            {
                if self.ends_in_parameter() && reads {
                    "get"
                } else {
                    "receive"
                }
            }
            _ if reads && matches!(&*head, "static" | "asset") => {
                return "serve static files".into();
            }
            _ if reads && *shows_page => return format!("show {thing} page"),
            ("GET" | "HEAD", _) if is_many && !is_part(thing) => return format!("list {thing}"),
            ("GET" | "HEAD", _) => "get",
            _ if reads && is_many && !is_part(thing) => return format!("list {thing}"),
            ("ANY", _) if reads => "show",
            _ if reads => "get",
            ("PUT" | "PATCH" | "DELETE", _) => {
                let verb = if self.method == "DELETE" { "delete" } else { "update" };
                return format!("{verb} {}", if is_many { thing } else { &one });
            }
            ("ANY", _) => return format!("manage {}", if is_many { thing } else { &one }),
            (_, Some(Change::Delete)) => "delete",
            (_, Some(Change::Update)) => "update",
            (_, Some(Change::Create)) => "create",
            _ if is_many && !is_part(thing) => "create",
            _ if !own.is_empty() => "save",
            _ if one.split(' ').any(|word| self.doings.writes_a(word)) => "update",
            _ if !writes.is_empty() && writes.iter().all(|it| it.0 == Change::Update) => "update",
            _ if !writes.is_empty() && (self.ends_in_parameter() || is_part(thing)) => "update",
            _ => "request",
        };
        format!("{verb} {one}")
    }
}

/// The fixed segments of a path, in words.
fn segments(path: &str) -> Vec<String> {
    let is_format = |extension: &str| matches!(extension, "json" | "html" | "htm" | "do" | "php");
    let fixed = path.split('/').filter(|it| it.contains(char::is_alphabetic) && !it.contains('{'));
    let bare =
        fixed.map(|it| it.rsplit_once('.').filter(|it| is_format(it.1)).map_or(it, |it| it.0));
    let telling = bare.filter(|it| !matches!(*it, "api" | "id") && !is_version(it));
    telling.map(|it| words::split(it).join(" ")).filter(|it| !it.is_empty()).collect()
}

fn is_about_hooks(segment: &str) -> bool {
    segment.contains("hook") || matches!(segment, "notification" | "event" | "callback")
}

fn is_version(word: &str) -> bool {
    let is_number = |digits: &str| digits.chars().all(|c| c.is_ascii_digit() || c == '.');
    word.strip_prefix('v').is_some_and(is_number)
}

fn is_act(segment: &str) -> bool {
    let first = usual(segment.split(' ').next().unwrap_or(segment));
    (is_action(first) || is_entering(first)) && !(words::is_plural(segment) && is_noun_too(first))
}

fn is_entering(word: &str) -> bool {
    COMPLETE.contains(&word) && word != "search"
}

/// A plural that is one aspect of a thing rather than a list of things.
fn is_part(noun: &str) -> bool {
    matches!(
        words::last_word(noun).as_str(),
        "details" | "metrics" | "preferences" | "properties" | "settings" | "statistics" | "stats"
    )
}
