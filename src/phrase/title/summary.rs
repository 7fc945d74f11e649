//! A Requirement's title as part of a sentence.

use super::is_action;
use crate::words;

/// "cancel an order" for the title "Cancel order", as what a caller does or else the system.
pub fn summary_sentence(title: &str, is_by_caller: bool) -> Option<String> {
    let (verb, object) = title.split_once(' ').unwrap_or((title, ""));
    let verb = verb.to_lowercase();
    let entering = |particle: &str, verb: &str| match is_by_caller {
        true => format!("{verb} {particle}"),
        false => format!("{verb} a user {particle}"),
    };
    let spelled = match verb.as_str() {
        "login" | "signin" => return Some(entering("in", "log")),
        "logout" | "signout" => return Some(entering("out", "log")),
        "signup" => return Some(entering("up", "sign")),
        "bulk" | "batch" | "mass" => {
            let action = summary_sentence(object, is_by_caller)?;
            return Some(format!("{action} in bulk"));
        }
        "show" | "serve" if is_by_caller => "see",
        "receive" if is_by_caller => "send",
        "read" | "find" | "fetch" | "load" if is_by_caller => "get",
        "get" | "read" | "find" | "fetch" if !is_by_caller => "return",
        "lookup" => "look up",
        "setup" => "set up",
        "cleanup" => "clean up",
        verb if is_action(verb) => verb,
        _ => return None,
    };
    let (head, tail) = head_and_tail(object);
    let is_one_of_a_kind = ["home ", "current ", "active "].iter().any(|it| head.starts_with(it))
        || matches!(head, "root" | "health" | "form")
        || matches!(spelled, "get" | "see" | "return" | "check" | "clean up");
    let head = match () {
        _ if is_bare(head) => head.to_owned(),
        _ if is_one_of_a_kind => format!("the {head}"),
        _ => words::indefinite(head),
    };
    Some(format!("{spelled} {head} {tail}").split_whitespace().collect::<Vec<_>>().join(" "))
}

/// "the open orders" for "List open orders". None unless the title only reads.
pub fn object_of_reading(title: &str) -> Option<String> {
    let (verb, object) = title.split_once(' ')?;
    let reads = matches!(
        verb,
        "Get"
            | "List"
            | "Show"
            | "Find"
            | "Load"
            | "Fetch"
            | "Read"
            | "Download"
            | "View"
            | "Search"
    );
    let (head, tail) = head_and_tail(object);
    // How a thing is found is no part of what it is.
    let object = if tail.starts_with("by ") || tail.starts_with("with ") { head } else { object };
    (reads && !head.is_empty()).then(|| match verb {
        _ if is_bare(head) => object.replace("my ", "the caller's "),
        "Search" => format!("the matching {}", words::plural(head)),
        _ => format!("the {object}"),
    })
}

/// A noun phrase up to its first preposition, and the rest.
fn head_and_tail(object: &str) -> (&str, &str) {
    let before = object.split(' ').take_while(|word| !words::is_preposition(word));
    let length = before.map(|word| word.len() + 1).sum::<usize>().min(object.len());
    (object[..length].trim_end(), &object[length..])
}

fn is_bare(head: &str) -> bool {
    let first = head.split(' ').next().unwrap_or(head);
    matches!(first, "" | "all" | "any" | "my" | "own" | "me" | "up" | "out" | "and" | "or" | "if")
}
