//! What an operation is called in a summary: a verb and its object, from its name or its address.

use super::modules::file_stem;
use super::topic::{is_noise, key_words, resources};
use super::verbs::{is_verb, usual_form};
use crate::model::Block;
use crate::words::{is_plural, singular, split};

/// The `crm` of `CrmLeadController`: an abbreviation that files the class with its tables, and that
/// none of the `spoken` words of its address repeats.
pub fn code_prefix(class: &str, spoken: &[String]) -> Option<String> {
    let [prefix, _, .., role] = &split(class)[..] else { return None };
    let is_abbreviation = prefix.len() <= 3 && !is_verb(prefix) && is_noise(role);
    (is_abbreviation && !spoken.is_empty() && !spoken.contains(&singular(prefix)))
        .then(|| prefix.clone())
}

/// The code prefix of the class that serves a block.
pub fn prefix_of(block: &Block) -> Option<String> {
    code_prefix(file_stem(&block.handler_file), &key_words(block.entries.first()?))
}

/// A block's name in lower-case words, unless its address says better what it does.
pub fn operation_name(block: &Block) -> String {
    let mut words = split(block.name.split(['`', '(']).next().unwrap_or(""));
    if let Some(prefix) = prefix_of(block) {
        words.retain(|word| singular(word) != singular(&prefix));
    }
    let address = block.entries.first().and_then(|label| label.split_once(' '));
    let by_address = match address {
        Some(("graphql", field)) => Some(of_field(field)),
        Some((method, path)) if path.starts_with('/') => {
            let says_little = words.first().is_none_or(|verb| verb == "submit" || !is_verb(verb));
            let is_read = words.first().is_some_and(|verb| usual_form(verb) == "view");
            match verb_in_path(path) {
                Some((verb, name)) if says_little || is_read && usual_form(&verb) == "delete" => {
                    Some(name)
                }
                // "Issue" at `/issue` is a noun.
                _ if words != ["search"] && resources(path) == [words.clone()] => {
                    of_route(method, path)
                }
                _ => None,
            }
        }
        _ => None,
    };
    by_address.unwrap_or_else(|| words.join(" "))
}

/// A GraphQL field is a command, or else the name of what it gives.
fn of_field(field: &str) -> String {
    let words = split(field.rsplit('.').next().unwrap_or(field));
    let is_command = words.first().is_some_and(|first| {
        is_verb(first) || matches!(first.as_str(), "login" | "logout" | "signup" | "sign" | "log")
    });
    format!("{}{}", if is_command { "" } else { "view " }, words.join(" "))
}

/// The verb of `/orders/{id}/cancel` or `/order/update/note`, and the name that it makes.
fn verb_in_path(path: &str) -> Option<(String, String)> {
    let segments = resources(path);
    let is_command = |words: &Vec<String>| is_verb(&words[0]) && !is_plural(&words[0]);
    let at = segments.iter().rposition(is_command).filter(|at| *at > 0)?;
    let mut words = segments[at..].concat();
    if words.len() == 1 && at > 1 {
        words.extend_from_slice(&segments[at - 1]);
    }
    Some((words[0].clone(), words.join(" ")))
}

/// What the method and path alone say.
pub fn of_route(method: &str, path: &str) -> Option<String> {
    let verb = match method {
        "GET" => "view",
        "PUT" | "PATCH" => "update",
        "DELETE" => "delete",
        "POST" => "submit",
        _ => return None,
    };
    Some(format!("{verb} {}", resources(path).pop()?.join(" ")))
}
