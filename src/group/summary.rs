//! Says in a line what a set of operations does.

use super::topic::{is_area, is_noise};
use super::verbs::{everyday, is_link_word, is_only_verb, is_verb, usual_form};
use crate::words::{capitalize, is_plural, join, list, plural, singular, split};
use std::cmp::Reverse;
use std::collections::BTreeMap;

const VERBS_SHOWN: usize = 5;
const LONGEST_OBJECT: usize = 4;
/// A clause with fewer verbs does not say enough to stand alone as a goal.
const RICH_CLAUSE: usize = 3;

const FILLERS: &[&str] =
    &["a", "all", "an", "batch", "bulk", "handle", "id", "many", "me", "my", "one", "the"];

/// Objects that could be a part of anything.
const DETAILS: &[&str] = &[
    "attr", "count", "data", "default", "flag", "hidden", "info", "root", "sort", "state",
    "status", "tree",
];

/// Words before a verb that name a step of it: "confirm create ticket".
const PHASES: &[&str] = &[
    "begin", "cancel", "complete", "confirm", "do", "finish", "generate", "handle", "request",
    "undo",
];

/// Protocols and providers: work is done through them, never to them.
const MEANS: &[&str] = &[
    "alipay",
    "discord",
    "github",
    "gitlab",
    "google",
    "graphql",
    "ldap",
    "minio",
    "oauth",
    "oauth2",
    "oidc",
    "oss",
    "paypal",
    "s3",
    "saml",
    "slack",
    "smtp",
    "sso",
    "stripe",
    "telegram",
    "webauthn",
    "webrtc",
    "websocket",
    "wechat",
    "ws",
];

/// Names of units that are not the name of a thing.
const PLACES: &[&str] = &[
    "auth",
    "authentication",
    "background job",
    "command line",
    "event handling",
    "home",
    "me",
    "other endpoint",
    "public",
    "well known",
];

/// Operations that need no object.
const WHOLE_PHRASES: [(&str, &[&str]); 3] = [
    ("sign up", &["signup", "sign up", "register"]),
    ("log in", &["login", "log in", "signin", "sign in", "authenticate"]),
    ("log out", &["logout", "log out", "signout", "sign out"]),
];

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
        let subject = Subject::new(subject);
        let mut by_object: BTreeMap<Vec<String>, Actions> = BTreeMap::new();
        let mut signing = [false; WHOLE_PHRASES.len()];
        for words in names.iter().map(|name| split(name)) {
            let words = without_phases(&words);
            if let Some(at) = whole_phrase(words) {
                signing[at] = true;
            } else if let Some((verb, object)) = action(words, &subject) {
                by_object.entry(singulars(&object)).or_default().add(verb, &object);
            }
        }
        let mut ranked: Vec<_> = by_object.into_iter().collect();
        let is_any_telling = signing.contains(&true)
            || ranked.iter().any(|(object, it)| it.is_telling(object, &subject));
        ranked.retain(|(object, it)| !is_any_telling || it.is_telling(object, &subject));
        ranked.sort_by_key(|(object, it)| {
            let is_related = object.iter().any(|word| subject.key.contains(word));
            let is_main = subject.is_named_by(object, &it.verbs);
            (!is_main, Reverse(it.verbs.len()), !is_related, Reverse(it.count), object.len())
        });
        let mut clauses: Vec<Clause> =
            ranked.into_iter().map(|(_, actions)| actions.clause(&subject)).collect();
        let said = WHOLE_PHRASES.iter().zip(signing).filter(|(_, is_said)| *is_said);
        let phrases: Vec<String> = said.map(|((phrase, _), _)| (*phrase).to_owned()).collect();
        if !phrases.is_empty() {
            let is_main = clauses.is_empty()
                || subject.kind != Kind::Thing
                || subject.key.iter().any(|word| word == "session");
            let clause = Clause { verbs: phrases, object: String::new() };
            clauses.insert(usize::from(!is_main), clause);
        }
        (!clauses.is_empty()).then_some(Summary(clauses))
    }

    /// "create, view and cancel orders; add order lines".
    pub fn up_to(&self, most: usize) -> String {
        let shown = &self.0[..most.min(self.0.len())];
        let say = |alike: &[Clause]| {
            let objects: Vec<&str> = alike.iter().map(|clause| clause.object.as_str()).collect();
            format!("{} {}", list(&alike[0].verbs, "and"), list(&objects, "and")).trim().to_owned()
        };
        let texts: Vec<String> = shown.chunk_by(|a, b| a.verbs == b.verbs).map(say).collect();
        match texts.iter().any(|text| text.contains(" and ")) {
            true => texts.join("; "),
            false => list(&texts, "and"),
        }
    }

    pub fn goal(&self) -> String {
        self.up_to(if self.0[0].verbs.len() < RICH_CLAUSE { 2 } else { 1 })
    }
}

#[derive(PartialEq)]
enum Kind {
    Thing,
    Means,
    /// A place or an activity, such as "auth" or "search".
    Other,
}

struct Subject {
    words: Vec<String>,
    key: Vec<String>,
    kind: Kind,
}

impl Subject {
    fn new(name: &[String]) -> Subject {
        let mut words: Vec<String> = name.iter().filter(|word| !is_area(word)).cloned().collect();
        if words.is_empty() {
            words = name.to_vec();
        }
        let key = singulars(&words);
        let kind = match words.last().map_or("", String::as_str) {
            _ if PLACES.contains(&key.join(" ").as_str()) => Kind::Other,
            means if MEANS.contains(&means) => Kind::Means,
            "search" | "import" | "export" | "discover" | "duplicate" | "gateway" => Kind::Other,
            activity if activity.ends_with("ing") => Kind::Other,
            _ => Kind::Thing,
        };
        Subject { words, key, kind }
    }

    /// Whether `object` is its name, perhaps shortened or with an owner in front.
    fn is_meant_by(&self, object: &[String]) -> bool {
        let (key, object) = (&self.key, singulars(object));
        let has_same_ends = object.first() == key.first() && object.last() == key.last();
        key.starts_with(&object)
            || key.concat() == object.concat()
            || key.ends_with(&object)
            || has_same_ends && object.len() < key.len()
            || key.len() > 1 && object.ends_with(key)
    }

    fn is_named_by(&self, object: &[String], verbs: &[String]) -> bool {
        object == self.key
            || object.is_empty() && self.kind == Kind::Means
            || self.kind == Kind::Other && verbs.iter().any(|verb| self.key.contains(verb))
    }
}

fn singulars(words: &[String]) -> Vec<String> {
    words.iter().map(|word| singular(word)).collect()
}

fn whole_phrase(words: &[String]) -> Option<usize> {
    let phrase = format!(" {} ", words.join(" "));
    let is_said = |form: &&str| {
        let takes_objects = matches!(*form, "register" | "authenticate");
        phrase.contains(&format!(" {form} ")) && (!takes_objects || words.len() == 1)
    };
    WHOLE_PHRASES.iter().position(|(_, forms)| forms.iter().any(is_said))
}

/// "create ticket" for "confirm create ticket".
fn without_phases(mut words: &[String]) -> &[String] {
    let is_step =
        |word: &str| word != "request" && PHASES.contains(&word) || everyday(word).is_some();
    while let [phase, next, ..] = words
        && match phase.as_str() {
            "submit" => is_only_verb(next),
            phase => PHASES.contains(&phase) && (is_step(next) || is_only_verb(next)),
        }
    {
        words = &words[1..];
    }
    words
}

/// A name's verb and the words that go with it.
fn verb_and_rest(words: &[String]) -> Option<(&String, &[String])> {
    let ((first, after), (last, before)) = (words.split_first()?, words.split_last()?);
    // "order create" is as common as "create order".
    match (everyday(first), everyday(last)) {
        (None, Some(_)) => Some((last, before)),
        _ => is_verb(first).then_some((first, after)),
    }
}

/// A verb and its object, which is empty if the verb stands alone.
fn action(words: &[String], subject: &Subject) -> Option<(String, Vec<String>)> {
    let (verb, rest) = verb_and_rest(words)?;
    let rest = rest.strip_prefix(&["up".to_owned()]).unwrap_or(rest);
    let is_view = usual_form(verb) == "view";
    let is_filler = |word: &&String| {
        FILLERS.contains(&word.as_str())
            || is_area(word) && !subject.words.contains(word)
            || word.starts_with(|c: char| c.is_ascii_digit())
            || is_view && matches!(word.as_str(), "item" | "info" | "data")
    };
    let named: Vec<&String> =
        rest.iter().take_while(|word| !is_link_word(word)).filter(|it| !is_filler(it)).collect();
    // Roles and plain verbs are the code's words, unless they are all there is to name the object.
    let is_telling = |at: usize| {
        let word = named[at];
        !is_noise(word)
            || subject.key.contains(&singular(word))
            || is_plural(word)
            || at + 1 < named.len() && everyday(word).is_none()
            || subject.kind == Kind::Other && named.len() == 1 && everyday(word).is_none()
    };
    let object: Vec<String> =
        (0..named.len()).filter(|at| is_telling(*at)).map(|at| named[at].clone()).collect();
    // To add a user to a group is not to create one.
    let is_move = matches!(verb.as_str(), "add" | "remove")
        && rest.iter().any(|word| word == "to" || word == "from");
    let is_many = verb == "list" || object.last().is_some_and(|last| is_plural(last));
    let counted = |mut words: Vec<String>| {
        if let Some(last) = words.last_mut().filter(|last| is_many && !is_mass_noun(last)) {
            *last = plural(last);
        }
        words
    };
    let verb = if is_move { verb } else { usual_form(verb) }.to_owned();
    if !subject.is_meant_by(&object) || is_move && singulars(&object) != subject.key {
        return (object.len() <= LONGEST_OBJECT && object != [verb.as_str()])
            .then(|| (verb, counted(object)));
    }
    match subject.kind {
        Kind::Thing => {
            (!subject.key.contains(&verb)).then(|| (verb, counted(subject.words.clone())))
        }
        Kind::Means => (!is_view && verb != "submit").then_some((verb, Vec::new())),
        Kind::Other => (everyday(&verb).is_none() && !matches!(verb.as_str(), "submit" | "run"))
            .then_some((verb, Vec::new())),
    }
}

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
        let is_detail = object.last().is_some_and(|head| DETAILS.contains(&head.as_str()));
        let is_plain = |verb: &String| matches!(verb.as_str(), "view" | "update" | "submit");
        // An object that ends in a verb was not a noun phrase.
        let is_garbled = object.last().is_some_and(|head| is_only_verb(head));
        object == subject.key
            || is_detail && object.starts_with(&subject.key) && self.verbs == ["view"]
            || !is_garbled
                && self.verbs != ["submit"]
                && !(is_detail && self.verbs.iter().all(is_plain))
    }

    fn clause(self, subject: &Subject) -> Clause {
        let Actions { object, mut verbs, .. } = self;
        let has =
            |verbs: &[String], any: &[&str]| verbs.iter().any(|it| any.contains(&it.as_str()));
        if has(&verbs, &["delete"]) {
            verbs.retain(|verb| verb != "remove");
        }
        let creates = has(&verbs, &["create"]);
        // What is special to this object says more than that it can be viewed or updated.
        for plain in ["update", "view", "delete"] {
            if verbs.len() > VERBS_SHOWN {
                verbs.retain(|verb| verb != plain);
            }
        }
        let place = |verb: &str| match verb {
            "create" | "add" => 0,
            "submit" if !creates => 0,
            "view" => 1,
            "update" => 2,
            "delete" | "remove" => 4,
            _ => 3,
        };
        verbs.sort_by_key(|verb| (place(verb), verb.clone()));
        verbs.truncate(VERBS_SHOWN);
        let is_countable = has(&verbs, &["add", "create", "delete", "remove"])
            || verbs.len() > 1 && verbs != ["view", "update"];
        let object = match object.as_str() {
            "" if subject.kind == Kind::Means => {
                format!("through {}", capitalize(&join(&subject.words)))
            }
            _ if is_countable && !is_mass_noun(&object) => plural(&object),
            _ => object,
        };
        Clause { verbs, object }
    }
}

/// Also a word too short to be more than an abbreviation.
fn is_mass_noun(phrase: &str) -> bool {
    let head = phrase.rsplit(' ').next().unwrap_or(phrase);
    let ends = ["able", "content", "history", "ing", "leave", "maintenance", "success"];
    head.len() <= 2 || ends.iter().any(|end| head.ends_with(end))
}

/// The distinct items, the commonest first.
pub fn ranked<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut counts: BTreeMap<T, usize> = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    let mut counted: Vec<(T, usize)> = counts.into_iter().collect();
    counted.sort_by_key(|(_, count)| Reverse(*count));
    counted.into_iter().map(|(item, _)| item).collect()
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
            "create, view and cancel orders; log in; create order lines"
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
}
