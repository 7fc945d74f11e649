//! Titles for functions that a framework or a language names, and that say nothing without their
//! class.

use super::verbs::verb_first;
use super::{COMPLETE, HOLLOW_VERBS};
use crate::link::paths::file_name;
use crate::link::{DeclRef, Program};
use crate::summary::vocabulary::{is_verb, served_words, type_words};
use crate::words;

/// A guard's or filter's one method.
pub fn is_hook(own: &[String]) -> bool {
    matches!(
        own.join("_").as_str(),
        "from_request_parts"
            | "from_request"
            | "can_activate"
            | "pre_handle"
            | "has_permission"
            | "do_filter_internal"
            | "do_filter"
            | "use"
    )
}

/// "validate order", for `Order.validate`.
pub fn title_of_method(
    program: &Program,
    function: DeclRef,
    class: Option<DeclRef>,
    own: &[String],
) -> Option<Vec<String>> {
    let file = file_name(&program[function.file].source.path).split('.').next()?;
    let owner = class.map_or(file, |class| &program[class].name);
    let thing = Some(served_words(owner))
        .filter(|words| !words.is_empty())
        .unwrap_or_else(|| type_words(owner));
    let (verb, after) = match own.join("_").as_str() {
        "from" | "try_from" | "from_str" => ("create", None),
        "form_valid" => ("submit", Some("form")),
        "form_invalid" => ("refuse", Some("form")),
        only if HOLLOW_VERBS.contains(&only) && thing.first().is_some_and(|verb| is_verb(verb)) => {
            return None;
        }
        "on" | "on_event" | "on_application_event" | "handle_event" | "on_message" => {
            let is_wiring = |word: &String| matches!(&**word, "async" | "listener" | "subscriber");
            let event = thing.into_iter().filter(|word| !is_wiring(word));
            return Some(["react", "to"].map(str::to_owned).into_iter().chain(event).collect());
        }
        "execute" | "run" | "call" | "invoke" | "perform" | "do"
            if let Some(title) = verb_first(&thing, false).filter(|it| it.len() > 1) =>
        {
            return Some(title);
        }
        "execute" | "run" | "call" | "invoke" | "perform" | "do" => ("run", None),
        only if own.len() == 1
            && is_verb(only)
            && !COMPLETE.contains(&only)
            && !thing.contains(&own[0]) =>
        {
            (own[0].as_str(), None)
        }
        _ if own.len() == 2 && class.is_some() && matches!(own[0].as_str(), "before" | "after") => {
            let thing = thing
                .into_iter()
                .filter(|word| !matches!(word.as_str(), "subscriber" | "listener"));
            return Some(
                ["handle".to_owned()].into_iter().chain(thing).chain(own.to_vec()).collect(),
            );
        }
        _ if own.len() == 2 && own[0] == "from" && class.is_some() => {
            return Some(
                ["create".to_owned()].into_iter().chain(thing).chain(own.to_vec()).collect(),
            );
        }
        _ => return None,
    };
    let thing = thing
        .into_iter()
        .filter(|word| !matches!(word.as_str(), "mod" | "index" | "lib" | "main" | "mixin"));
    let thing = words::singular(&thing.collect::<Vec<_>>().join(" "));
    let object = if verb == "list" { words::plural(&thing) } else { thing };
    Some(
        [verb]
            .into_iter()
            .chain(object.split_whitespace())
            .chain(after)
            .map(str::to_owned)
            .collect(),
    )
}
