//! Says in a line what a set of operations does, and for whom.

use super::capabilities::is_requirement;
use super::topic::{is_noise, key_words};
use crate::model::Block;
use crate::words::{capitalize, code, is_plural, join, list, plural, singular, split};
use std::cmp::Reverse;
use std::collections::BTreeMap;

const SHORTEST_PURPOSE: usize = 50;
const VERBS_SHOWN: usize = 5;

/// Each everyday verb, with the words that mean the same.
const SYNONYMS: [(&str, &[&str]); 4] = [
    ("create", &["create", "add", "insert", "new", "post"]),
    (
        "view",
        &[
            "get", "list", "find", "read", "show", "view", "retrieve", "fetch", "load", "display",
            "query", "describe", "look", "serve", "render",
        ],
    ),
    (
        "update",
        &[
            "update", "edit", "change", "modify", "patch", "put", "set", "save", "replace",
            "upsert", "alter",
        ],
    ),
    ("delete", &["delete", "remove", "destroy", "drop"]),
];

const OTHER_VERBS: &str = "accept acknowledge activate adjust allocate analyse analyze apply approve \
    archive assign attach authenticate authorize ban block book browse build calculate cancel capture \
    charge check claim clean clear clone close compare complete compute configure confirm connect \
    convert copy count deactivate decline deliver deploy detach disable discover dismiss download \
    duplicate enable evaluate exchange execute expire export favorite filter finish flush follow \
    format generate grant import invite issue join leave link lock make mark match merge migrate move \
    notify open parse pause pay pin ping place preview process publish purge rate rebuild receive \
    recommend record recover redeem refresh refund regenerate register reissue reject release remind \
    rename renew reopen reorder report request rerun reschedule resend reserve reset resolve restart \
    restore resume retry reverse review revise revoke rotate run scan schedule scroll search select \
    send settle share ship sign skip split star start stop store stream submit subscribe suspend sync \
    terminate test toggle track transfer transition trigger unarchive unassign unblock unfavorite \
    unfollow unlink unlock unpin unpublish unsubscribe unyank upgrade upload validate verify vote \
    withdraw write yank";

/// Words that end the object of a verb: "get user by id".
const LINK_WORDS: &[&str] = &[
    "and", "as", "at", "by", "for", "from", "if", "in", "into", "of", "on", "or", "to", "using",
    "via", "with", "when",
];

const FILLERS: &[&str] =
    &["a", "all", "an", "batch", "bulk", "id", "many", "my", "one", "the", "up"];

/// Operations that need no object.
const WHOLE_PHRASES: [(&str, &[&str]); 3] = [
    ("sign up", &["signup", "sign up", "register"]),
    ("log in", &["login", "log in", "signin", "sign in"]),
    ("log out", &["logout", "log out", "signout", "sign out"]),
];

fn everyday(verb: &str) -> Option<usize> {
    SYNONYMS.iter().position(|(_, words)| words.contains(&verb))
}

pub fn is_verb(word: &str) -> bool {
    everyday(word).is_some() || OTHER_VERBS.split(' ').any(|verb| verb == word)
}

pub fn is_link_word(word: &str) -> bool {
    LINK_WORDS.contains(&word)
}

/// The noun under which operations with this verb are filed.
pub fn verb_theme(verb: &str) -> &str {
    match (everyday(verb), verb) {
        (Some(kind), _) => ["creation", "queries", "updates", "removal"][kind],
        (_, "validate" | "check" | "verify" | "ensure" | "is" | "has" | "can") => "checks",
        (_, "calculate" | "compute" | "determine" | "derive") => "calculations",
        _ => verb,
    }
}

/// A block's name as a summary needs it: without a prefix that only the code uses, as in "Create
/// pms brand" for `PmsBrandController` at `/brand`, and with a verb for a GraphQL query.
pub fn operation_name(block: &Block) -> String {
    let mut words = split(block.name.split(['`', '(']).next().unwrap_or(""));
    let spoken: Vec<String> = block.entries.iter().flat_map(|label| key_words(label)).collect();
    if let [prefix, next, ..] = split(&block.enforced).as_slice()
        && !spoken.is_empty()
        && !spoken.contains(&singular(prefix))
        && let Some(at) = words
            .windows(2)
            .position(|pair| pair[0] == *prefix && singular(&pair[1]) == singular(next))
    {
        words.remove(at);
    }
    if let (Some("graphql"), Some(first)) = (spoken.first().map(String::as_str), words.first()) {
        let is_entity =
            || block.entities.iter().any(|entity| key_words(entity).contains(&singular(first)));
        if first == "resolve" && !spoken.contains(first) {
            words[0] = "view".to_owned();
        } else if !is_verb(first)
            && (is_entity() || matches!(first.as_str(), "active" | "available" | "current"))
        {
            words.insert(0, "view".to_owned());
        }
    }
    words.join(" ")
}

#[derive(Default)]
struct Actions {
    object: String,
    verbs: Vec<String>,
    count: usize,
}

/// "create, view and cancel orders; add order lines", from operations' names. `subject` stands in
/// where a name has no object, and comes first. None if no name starts with a verb.
pub fn summarise<'a>(
    names: impl Iterator<Item = &'a str>,
    subject: &[String],
    most: usize,
) -> Option<String> {
    let key = |words: &[String]| words.iter().map(|word| singular(word)).collect::<Vec<_>>();
    let mut by_object: BTreeMap<Vec<String>, Actions> = BTreeMap::new();
    let mut whole = [false; WHOLE_PHRASES.len()];
    for name in names {
        let words = split(name.split(['`', '(']).next().unwrap_or(name));
        let phrase = format!(" {} ", words.join(" "));
        let is_said = |form: &&str| {
            phrase.contains(&format!(" {form} ")) && (*form != "register" || words.len() == 1)
        };
        if let Some(at) = WHOLE_PHRASES.iter().position(|(_, forms)| forms.iter().any(is_said)) {
            whole[at] = true;
        } else if let Some((verb, object)) = action(&words, subject) {
            let actions = by_object.entry(key(&object)).or_default();
            let object = join(if key(&object) == key(subject) && is_plural(&join(subject)) {
                subject
            } else {
                &object
            });
            if actions.object.is_empty() || is_plural(&object) {
                actions.object = object;
            }
            actions.count += 1;
            actions.verbs.extend(Some(verb).filter(|verb| !actions.verbs.contains(verb)));
        }
    }
    let mut ranked: Vec<_> = by_object.into_iter().collect();
    let subject_key = key(subject);
    let is_related = |object: &[String]| object.iter().any(|word| subject_key.contains(word));
    ranked.sort_by_key(|(object, it)| {
        (
            !subject_key.ends_with(object),
            Reverse(it.verbs.len()),
            !is_related(object),
            Reverse(it.count),
            object.len(),
        )
    });
    let signing: Vec<&str> = WHOLE_PHRASES
        .iter()
        .zip(whole)
        .filter(|(_, is_said)| *is_said)
        .map(|(it, _)| it.0)
        .collect();
    let mut clauses: Vec<String> =
        ranked.into_iter().take(most).map(|(_, actions)| clause(actions)).collect();
    if !signing.is_empty() {
        let is_main = clauses.is_empty()
            || subject.iter().any(|word| word.starts_with("auth") || word.starts_with("session"));
        clauses.insert(usize::from(!is_main), list(&signing, "and"));
        clauses.truncate(most);
    }
    let has_lists = clauses.iter().any(|clause| clause.contains(" and "));
    (!clauses.is_empty())
        .then(|| if has_lists { clauses.join("; ") } else { list(&clauses, "and") })
}

fn action(words: &[String], subject: &[String]) -> Option<(String, Vec<String>)> {
    let (first, rest) = words.split_first()?;
    // "order create" is as common as "create order".
    let (verb, rest) = match words.split_last() {
        _ if is_verb(first)
            && !(rest.last().is_some_and(|last| everyday(last).is_some())
                && everyday(first).is_none()) =>
        {
            (first, rest)
        }
        Some((last, before)) if everyday(last).is_some() => (last, before),
        _ => return None,
    };
    let is_filler = |word: &&String| {
        FILLERS.contains(&word.as_str())
            || (everyday(verb) == everyday("view")
                && matches!(word.as_str(), "item" | "info" | "data"))
            || (is_noise(word) && !subject.iter().any(|said| singular(said) == singular(word)))
    };
    let object: Vec<String> = rest
        .iter()
        .take_while(|word| !is_link_word(word))
        .filter(|word| !is_filler(word))
        .cloned()
        .collect();
    // To add a user to a group is not to create one.
    let is_move = matches!(verb.as_str(), "add" | "remove")
        && rest.iter().any(|word| word == "to" || word == "from");
    let verb = everyday(verb).filter(|_| !is_move).map_or(verb.as_str(), |kind| SYNONYMS[kind].0);
    let is_implied =
        object.is_empty() || subject.len() > object.len() && subject.starts_with(&object);
    let is_echo = (is_implied && subject.iter().any(|word| word == verb)) || object == [verb];
    (object.len() <= 3 && !is_echo)
        .then(|| (verb.to_owned(), if is_implied { subject.to_vec() } else { object }))
}

fn clause(Actions { object, mut verbs, .. }: Actions) -> String {
    if verbs.iter().any(|verb| verb == "delete") {
        verbs.retain(|verb| verb != "remove");
    }
    // What is special to this object says more than that it can be viewed or updated.
    for plain in ["update", "view", "delete"] {
        if verbs.len() > VERBS_SHOWN {
            verbs.retain(|verb| verb != plain);
        }
    }
    verbs.sort_by_key(|verb| (everyday(verb).map_or(3, |kind| kind + kind / 3), verb.clone()));
    verbs.truncate(VERBS_SHOWN);
    let is_countable =
        verbs.iter().any(|verb| verb == "create" || verb == "delete") && !object.ends_with("ing");
    let object = if is_countable { plural(&object) } else { object };
    format!("{} {object}", list(&verbs, "and"))
}

/// The audiences of the operations that have an entry point, the commonest first. `None` stands
/// for those that no gate protects.
fn audience_of<'a>(blocks: &[&'a Block]) -> Vec<Option<&'a str>> {
    ranked(
        blocks
            .iter()
            .filter(|block| !block.entries.is_empty())
            .map(|block| block.audience.as_deref()),
    )
}

/// The distinct items, the commonest first.
pub fn ranked<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut counts: BTreeMap<T, usize> = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    let mut counted: Vec<(T, usize)> = counts.into_iter().collect();
    counted.sort_by_key(|(_, count)| Reverse(*count));
    counted.into_iter().map(|(item, _)| item).collect()
}

/// A capability's one-line description and its purpose.
pub fn describe(name: &str, subject: &[String], blocks: &[&Block]) -> (String, String) {
    let requirements: Vec<&Block> =
        blocks.iter().copied().filter(|block| is_requirement(block)).collect();
    let served: Vec<&Block> =
        requirements.iter().copied().filter(|block| !block.entries.is_empty()).collect();
    let operations = if served.is_empty() { &requirements } else { &served };
    let names: Vec<String> = operations.iter().map(|block| operation_name(block)).collect();
    let summary = |most| summarise(names.iter().map(String::as_str), subject, most);
    let topic = join(&split(name));
    let audiences = audience_of(&served);
    let mut gated: Vec<&str> = audiences.iter().flatten().take(2).copied().collect();
    if gated.contains(&"signed-in users") {
        gated.retain(|audience| *audience != "permitted users");
    }
    let who = list(&gated, "and");
    let what = summary(2).unwrap_or_else(|| format!("the rules of {topic}"));
    let description = match (gated.is_empty(), audiences.contains(&None)) {
        (true, _) => format!("{}.", capitalize(&what)),
        (false, false) => format!("{}, for {who}.", capitalize(&what)),
        (false, true) => format!("{}, partly for {who} only.", capitalize(&what)),
    };
    let is_requested = served.iter().any(|block| {
        !block.entries[0].starts_with("job ") && !block.entries[0].starts_with("consumer ")
    });
    let mut purpose = match summary(4) {
        Some(what) if !is_requested => {
            format!("Holds the rules that apply when the system is to {what}.")
        }
        Some(what) if gated.is_empty() => format!("Lets callers {what}."),
        Some(what) if audiences.contains(&None) => {
            format!("Lets callers {what}. Some of this is only for {who}.")
        }
        Some(what) => format!("Lets {who} {what}."),
        None => format!("Holds the rules that the code enforces for {topic}."),
    };
    let entities = ranked(blocks.iter().flat_map(|block| block.entities.iter().take(2)));
    let entities: Vec<String> = entities.into_iter().take(4).map(|entity| code(entity)).collect();
    if !entities.is_empty() {
        purpose += &format!(" Works on {}.", list(&entities, "and"));
    }
    if let Some(block) = operations.first().filter(|_| purpose.len() < SHORTEST_PURPOSE) {
        purpose += &format!(" The code for it is in {}.", code(&block.source));
    }
    if purpose.len() < SHORTEST_PURPOSE {
        purpose += " Each requirement is one operation of that code.";
    }
    (description, purpose)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(names: &[&str]) -> Option<String> {
        summarise(names.iter().copied(), &["orders".to_owned()], 3)
    }

    #[test]
    fn operations_are_gathered_by_object() {
        let names =
            ["Cancel order", "Get order by id", "List", "Add order line", "order_create", "Log in"];
        assert_eq!(
            summary(&names).unwrap(),
            "create, view and cancel orders; log in; create order lines"
        );
    }

    #[test]
    fn adding_to_something_is_not_creating() {
        assert_eq!(
            summary(&["Add items to order", "Remove items from order"]).unwrap(),
            "add and remove items"
        );
    }

    #[test]
    fn a_name_without_a_verb_says_nothing() {
        assert_eq!(summary(&["Index", "Tax rate"]), None);
    }
}
