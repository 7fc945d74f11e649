//! What an operation is called in a summary: a verb and its object, from its name or its address.

use super::address::Route;
use super::modules::file_stem;
use super::topic::{is_noise, key_words, resources};
use super::verbs::{is_verb, usual_form};
use crate::model::{Block, EvidenceKind};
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

/// What the blocks do, in lower-case words: their names, unless their addresses say it better.
pub fn operation_names(blocks: &[&Block]) -> Vec<String> {
    let all: Vec<Route> = blocks.iter().flat_map(|block| routes_of(block)).collect();
    blocks.iter().flat_map(|block| names_of(block, &all)).collect()
}

fn routes_of(block: &Block) -> Vec<Route> {
    let mut evidence = block.scenarios.iter().flat_map(|scenario| &scenario.evidence);
    let writes =
        evidence.any(|it| matches!(it.kind, EvidenceKind::Effect | EvidenceKind::Transition));
    let route = |label: &String| {
        let (method, path) = label.split_once(' ').filter(|(_, path)| path.starts_with('/'))?;
        Route::new(method, path, writes)
    };
    block.entries.iter().filter_map(route).collect()
}

fn names_of(block: &Block, all: &[Route]) -> Vec<String> {
    let name = block.name.split(['`', '(']).next().unwrap_or("");
    let mut words = split(name.trim_start_matches("Show form to "));
    if let Some(prefix) = prefix_of(block) {
        words.retain(|word| singular(word) != singular(&prefix));
    }
    let address = block.entries.first().and_then(|label| label.split_once(' '));
    if let Some(("graphql", field)) = address {
        return vec![of_field(field)];
    }
    let routes = routes_of(block);
    let (Some((_, path)), Some(first)) = (address, routes.first()) else {
        return vec![words.join(" ")];
    };
    let verb = words.first().map_or("", |verb| usual_form(verb));
    let says_little = matches!(verb, "submit" | "handle") || !is_verb(verb);
    // "Issue comment" at `/issueComment` is a noun.
    let is_segment = resources(path).last() == Some(&words);
    let is_from_method =
        verb == "view" || matches!(verb, "update" | "delete") && verb == first.plain_verb();
    if (says_little || is_from_method || is_segment) && first.is_echoed_by(&words) {
        // One handler may serve a whole resource.
        return routes.iter().map(|route| route.name(all)).collect();
    }
    match verb_in_path(path) {
        Some((said, name)) if says_little || verb == "view" && usual_form(&said) == "delete" => {
            vec![name]
        }
        _ if verb == "handle" && !words[1..].iter().any(|word| is_verb(word)) => {
            vec![first.name(all)]
        }
        _ => vec![words.join(" ")],
    }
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
