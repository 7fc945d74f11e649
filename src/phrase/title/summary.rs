//! The sentence that sums a Requirement up, from its title.

use crate::summary::vocabulary::is_verb;
use crate::words;

/// "cancel an order" for the title "Cancel order".
pub fn summary_sentence(title: &str) -> Option<String> {
    let (verb, object) = title.split_once(' ').unwrap_or((title, ""));
    let verb = verb.to_lowercase();
    let spelled = match verb.as_str() {
        "login" | "signin" => return Some("log a user in".to_owned()),
        "logout" | "signout" => return Some("log a user out".to_owned()),
        "signup" => return Some("sign a user up".to_owned()),
        "get" | "read" | "find" | "fetch" | "retrieve" => "return",
        verb if is_verb(verb) => verb,
        _ => return None,
    };
    let head = object
        .split(' ')
        .take_while(|word| !matches!(*word, "by" | "for" | "to" | "of" | "from" | "with" | "in"))
        .collect::<Vec<_>>()
        .join(" ");
    let is_bare = head.is_empty()
        || verb == "list"
        || ["all", "my", "own", "me", "up", "out", "and", "or", "as", "if", "on"]
            .iter()
            .any(|word| head.split(' ').next() == Some(word));
    let article = match () {
        _ if is_bare => head.clone(),
        _ if head == "root"
            || head == "health"
            || head.starts_with("current ")
            || head.starts_with("active ") =>
        {
            format!("the {head}")
        }
        _ => words::indefinite(&head),
    };
    Some(format!("{spelled} {article}{}", &object[head.len()..]).trim_end().to_owned())
}
