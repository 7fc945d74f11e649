//! Says in a line what a set of operations does.

mod action;
mod subject;

use super::topic::is_area;
use super::verbs::is_only_verb;
use crate::words::{capitalize, is_plural, join, list, plural, split};
use action::{Action, SIGNING, is_mass_noun};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use subject::{Kind, Subject, singulars};

const VERBS_SHOWN: usize = 5;
/// A clause with fewer verbs does not say enough to stand alone as a goal.
const RICH_CLAUSE: usize = 3;

/// Objects that could be a part of anything.
const DETAILS: &str = "action attr callback count data default error flag form hidden index \
     info page root sort state static status tree";

/// What a set of operations does, in clauses such as "create and cancel orders". The weightiest
/// comes first.
pub struct Summary(Vec<Clause>);

struct Clause {
    verbs: Vec<String>,
    /// Empty if the verbs stand alone.
    object: String,
}

impl Summary {
    /// `subject` stands in where a name has no object. None if no name starts with a verb.
    pub fn of(names: &[String], subject: &[String]) -> Option<Summary> {
        let names: Vec<Vec<String>> = names.iter().map(|name| action::words_in(name)).collect();
        let subject = Subject::new(subject, &names);
        let mut by_object: BTreeMap<Vec<String>, Actions> = BTreeMap::new();
        let mut signing = [false; SIGNING.len()];
        for action in names.iter().filter_map(|words| action::read(words, &subject)) {
            match action {
                Action::Signing(at) => signing[at] = true,
                Action::On { verb, object } => {
                    by_object.entry(singulars(&object)).or_default().add(verb, &object);
                }
            }
        }
        let mut ranked: Vec<_> = by_object.into_iter().collect();
        let is_any_telling = signing.contains(&true)
            || ranked.iter().any(|(object, it)| it.is_telling(object, &subject));
        ranked.retain(|(object, it)| !is_any_telling || it.is_telling(object, &subject));
        // With "mail settings" and the like, one stray verb on "settings" is not the main thing.
        let has_kinds =
            ranked.iter().any(|(it, _)| *it != subject.key && it.ends_with(&subject.key));
        ranked.sort_by_key(|(object, it)| {
            let is_related = object.iter().any(|word| subject.key.contains(word));
            let is_stray = has_kinds && it.count == 1 && !is_plain(&it.verbs[0]);
            let is_main = subject.is_named_by(object, &it.verbs) && !is_stray;
            (!is_main, Reverse(it.verbs.len()), !is_related, Reverse(it.count), object.len())
        });
        let mut clauses: Vec<Clause> =
            ranked.into_iter().map(|(_, actions)| actions.clause(&subject)).collect();
        let said = SIGNING.iter().zip(signing).filter(|(_, is_said)| *is_said);
        let phrases: Vec<String> = said.map(|((phrase, _), _)| (*phrase).to_owned()).collect();
        if !phrases.is_empty() {
            let is_main = clauses.is_empty()
                || subject.kind != Kind::Thing
                || subject.key.iter().any(|word| word == "session");
            let object =
                if subject.kind == Kind::Means { through(&subject) } else { String::new() };
            let clause = Clause { verbs: phrases, object };
            clauses.insert(usize::from(!is_main), clause);
        }
        (!clauses.is_empty()).then_some(Summary(clauses))
    }

    /// "create, view and cancel orders; add order lines".
    pub fn up_to(&self, most: usize) -> String {
        let shown = &self.0[..most.min(self.0.len())];
        let say = |alike: &[Clause]| {
            format!("{} {}", list(&alike[0].verbs, "and"), objects(alike)).trim().to_owned()
        };
        let is_alike =
            |a: &Clause, b: &Clause| a.verbs == b.verbs && a.has_object() && b.has_object();
        let texts: Vec<String> = shown.chunk_by(is_alike).map(say).collect();
        match texts.iter().any(|text| text.contains(" and ")) {
            true => texts.join("; "),
            false => list(&texts, "and"),
        }
    }

    pub fn goal(&self) -> String {
        let first = &self.0[0];
        let is_enough = first.verbs.len() >= RICH_CLAUSE || first.object.starts_with("through ");
        self.up_to(if is_enough { 1 } else { 2 })
    }
}

impl Clause {
    fn has_object(&self) -> bool {
        !self.object.is_empty() && !self.object.starts_with("through ")
    }
}

/// "mail and theme settings" for "mail settings" and "theme settings".
fn objects(clauses: &[Clause]) -> String {
    let whole: Vec<&str> = clauses.iter().map(|clause| clause.object.as_str()).collect();
    let parted: Option<Vec<_>> = whole.iter().map(|object| object.rsplit_once(' ')).collect();
    match parted.filter(|parts| parts.iter().all(|(_, head)| *head == parts[0].1)) {
        Some(parts) => {
            let kinds: Vec<&str> = parts.iter().map(|(kind, _)| *kind).collect();
            format!("{} {}", list(&kinds, "and"), parts[0].1)
        }
        None => list(&whole, "and"),
    }
}

fn through(subject: &Subject) -> String {
    format!("through {}", capitalize(&join(&subject.words)))
}

/// A verb that goes with any object.
fn is_plain(verb: &str) -> bool {
    matches!(verb, "view" | "update" | "submit")
}

/// What is done to one object.
#[derive(Default)]
struct Actions {
    object: String,
    verbs: Vec<String>,
    count: usize,
}

impl Actions {
    fn add(&mut self, verb: String, object: &[String]) {
        let object = join(object);
        if self.object.is_empty() || is_plural(&object) {
            self.object = object;
        }
        self.count += 1;
        if !self.verbs.contains(&verb) {
            self.verbs.push(verb);
        }
    }

    /// "Update status" and "submit callback" say nothing of a feature.
    fn is_telling(&self, object: &[String], subject: &Subject) -> bool {
        let is_detail = object.last().is_some_and(|head| DETAILS.split(' ').any(|it| it == head));
        // An object with a verb at either end was not a noun phrase.
        let is_garbled = object.first().into_iter().chain(object.last()).any(|it| is_only_verb(it));
        if object == subject.key {
            return self.verbs != ["view"] || !is_area(&object.join(" "));
        }
        is_detail && object[..object.len() - 1] == subject.key && self.verbs == ["view"]
            || !is_garbled
                && self.verbs != ["submit"]
                && !(is_detail && self.verbs.iter().all(|verb| is_plain(verb)))
    }

    fn clause(self, subject: &Subject) -> Clause {
        let Actions { object, mut verbs, .. } = self;
        let has =
            |verbs: &[String], any: &[&str]| verbs.iter().any(|it| any.contains(&it.as_str()));
        for (weak, strong) in [("add", "create"), ("remove", "delete")] {
            if has(&verbs, &[strong]) {
                verbs.retain(|verb| verb != weak);
            }
        }
        // "Submit" stands for a write that has no name, and any write with a name says more.
        if has(&verbs, &["add", "create", "update"]) {
            verbs.retain(|verb| verb != "submit");
        }
        // What is special to this object says more than that it can be viewed or updated.
        for plain in ["update", "view", "delete"] {
            if verbs.len() > VERBS_SHOWN {
                verbs.retain(|verb| verb != plain);
            }
        }
        let place = |verb: &str| match verb {
            "create" | "add" | "submit" => 0,
            "view" => 1,
            "update" => 2,
            "delete" | "remove" => 4,
            _ => 3,
        };
        verbs.sort_by_key(|verb| (place(verb), verb.clone()));
        verbs.truncate(VERBS_SHOWN);
        let is_countable = has(&verbs, &["create", "delete", "remove"])
            || verbs == ["add"] && split(&object) != subject.words
            || verbs.len() > 1 && !verbs.iter().all(|verb| is_plain(verb));
        let object = match object.as_str() {
            "" if subject.kind == Kind::Means => through(subject),
            _ if is_countable && !is_mass_noun(&object) => plural(&object),
            _ => object,
        };
        Clause { verbs, object }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(subject: &str, names: &str) -> Option<String> {
        let names: Vec<String> = names.split("; ").map(str::to_owned).collect();
        Summary::of(&names, &split(subject)).map(|summary| summary.up_to(3))
    }

    #[test]
    fn operations_are_gathered_by_object() {
        let names = "Cancel order; Get order by id; List; Add order line; order_create; Log in";
        assert_eq!(
            summary("orders", names).unwrap(),
            "create, view and cancel orders; log in; add order lines"
        );
    }

    #[test]
    fn adding_to_something_is_not_creating() {
        let names = "Add items to order; Remove items from order";
        assert_eq!(summary("orders", names).unwrap(), "add and remove items");
    }

    #[test]
    fn a_name_without_a_verb_says_nothing() {
        assert_eq!(summary("orders", "Index; Tax rate"), None);
    }

    #[test]
    fn only_a_thing_stands_in_for_a_missing_object() {
        assert_eq!(summary("shop loans", "Renew; List").unwrap(), "view and renew loans");
        assert_eq!(
            summary("shop auth", "Authenticate; Get; Logout").unwrap(),
            "log in and log out"
        );
        assert_eq!(summary("stripe", "Pay; Get; Refund").unwrap(), "pay and refund through Stripe");
    }

    #[test]
    fn a_shortened_subject_is_the_subject() {
        let names = "Create gift card batch run; Delete gift run; Get run";
        assert_eq!(
            summary("gift card run", names).unwrap(),
            "create, view and delete gift card runs"
        );
    }

    #[test]
    fn objects_with_the_same_verbs_share_a_clause() {
        let names = "List region; Get languages; Delete cache";
        assert_eq!(summary("lookups", names).unwrap(), "delete caches; view languages and regions");
    }

    #[test]
    fn details_and_phases_are_left_out() {
        let names = "Begin cancel loan; Undo begin revise loan; Update status; Submit callback";
        assert_eq!(summary("loans", names).unwrap(), "cancel and revise loans");
    }

    #[test]
    fn a_protocol_is_a_way_to_log_in_and_its_steps_are_no_goals() {
        let names = "Login; Get OIDC callback; Get OIDC error";
        assert_eq!(summary("oidc", names).unwrap(), "log in through OIDC");
    }

    #[test]
    fn a_unit_that_is_named_after_its_verb_has_no_object() {
        assert_eq!(summary("follow", "Follow; Unfollow").unwrap(), "follow and unfollow");
    }

    #[test]
    fn words_of_the_code_are_no_objects() {
        let names = "Get single; Perform destroy; Publish new; Download dl; Add loan complete";
        assert_eq!(summary("loans", names).unwrap(), "view, download, publish and delete loans");
    }

    #[test]
    fn a_shared_noun_is_said_once() {
        let names = "View fine reports; View loan reports";
        assert_eq!(summary("reports", names).unwrap(), "view fine and loan reports");
    }

    #[test]
    fn a_name_is_made_fit_to_be_an_object() {
        assert_eq!(summary("loans fines", "Delete").unwrap(), "delete loan fines");
        assert_eq!(summary("admin", "Migrate; Delete admin").unwrap(), "delete admins and migrate");
        assert_eq!(summary("hooks", "Verify GitHub keys").unwrap(), "verify GitHub keys");
    }
}
