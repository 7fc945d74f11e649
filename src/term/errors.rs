//! What an error is known by.

use super::{Op, Term};
use crate::ir::Name;

/// The name of an error's class, variant or variable.
pub fn error_name(error: &Term) -> Option<Name> {
    match &error.op {
        Op::Sentinel(name) | Op::Symbol(name, _) => Some(name.clone()),
        Op::Global(path, _) if !error.holds_unfollowed() => path.rsplit('.').next().map(Name::from),
        Op::Wrapped => error_name(&error.parts[0]),
        // An answer in words of its own need not show the error that led to it.
        Op::Response => error_name(&error.parts[1])
            .filter(|_| error.parts[1].op == Op::Tuple && !has_own_words(&error.parts[1])),
        Op::Record(class) => class
            .lineage
            .first()
            .filter(|name| class.is_error && !matches!(name.as_str(), "error" | "panic"))
            .cloned(),
        Op::Tuple => error
            .parts
            .iter()
            .rev()
            .filter(|part| part.is_error() || matches!(part.op, Op::Tuple))
            .find_map(error_name),
        _ => None,
    }
}

fn has_own_words(body: &Term) -> bool {
    body.parts.first().is_some_and(|own| own.as_text().is_some())
}
