//! Which of today's blocks an entry point or an id from another revision stands for.

use crate::drift::anchors::{Anchors, Target};
use crate::drift::pairing::{New, Pairing};
use crate::model::{BlockKind, EvidenceKind};

/// A route's path without the names of its parameters or a last slash; any other entry as it is.
pub fn shape(entry: &str) -> String {
    let path = entry.split_once(" /").map_or(entry, |(_, path)| path);
    let pieces = path.split('{').map(|piece| piece.split_once('}').map_or(piece, |(_, end)| end));
    pieces.collect::<Vec<_>>().join("{}").trim_end_matches('/').to_owned()
}

/// Whether today's entry point is the old one, or is one of its methods.
pub fn descends(now: &str, was: &str) -> bool {
    let (method_now, method) = (now.split(' ').next(), was.split(' ').next());
    (method == method_now || method == Some("ANY")) && shape(now) == shape(was)
}

/// The blocks, in no spec yet, that the id in an `omitted` comment has become. Only the id is left
/// of the old block, so this goes by its spelling, and else by the code that it names.
pub fn heirs_of_id(id: &str, pairing: &Pairing, anchors: &Anchors) -> Vec<usize> {
    let is_free = |at: &usize| {
        pairing.new[*at].partner.is_none() && pairing.handovers.iter().all(|h| h.1 != *at)
    };
    let those = |is_heir: &dyn Fn(&New) -> bool| -> Vec<usize> {
        (0..pairing.new.len()).filter(|at| is_heir(&pairing.new[*at])).collect()
    };
    let mut heirs = those(&|new| is_spelled_after(new, id));
    let function = id.split(' ').next().unwrap_or(id);
    let symbols = match anchors.resolve(&format!("{function}()")) {
        Target::Found(symbols) => symbols,
        _ => Vec::new(),
    };
    // All that a class inherits was once one block, named after a method that it does not declare.
    if let Some(class) = class_of(function).filter(|_| symbols.is_empty()) {
        heirs.extend(those(&|new| !is_spelled_after(new, id) && is_spelled_after(new, class)));
    }
    if heirs.is_empty() {
        heirs = those(&|new| {
            let cited = new.block.scenarios.iter().flat_map(|scenario| &scenario.evidence);
            let mut own = cited.filter(|evidence| evidence.kind != EvidenceKind::Authorization);
            own.any(|evidence| symbols.iter().any(|symbol| anchors.holds(symbol, evidence)))
        });
        // A function that several operations reach is none of them.
        if heirs.iter().any(|at| pairing.new[*at].is.enforced != pairing.new[heirs[0]].is.enforced)
        {
            return Vec::new();
        }
    }
    heirs.retain(is_free);
    heirs
}

fn class_of(function: &str) -> Option<&str> {
    let (owner, _) = function.rsplit_once('.')?;
    owner.rsplit(['.', '/']).next()?.starts_with(char::is_uppercase).then_some(owner)
}

/// Ids grow at both ends: by an app or a folder, and by a method or an entry point.
fn is_spelled_after(new: &New, id: &str) -> bool {
    let separators: &[char] =
        if new.is.kind == BlockKind::Requirement { &[' ', '.'] } else { &[' '] };
    let extends = |name: &str| {
        name.strip_prefix(id).is_some_and(|rest| rest.is_empty() || rest.starts_with(separators))
    };
    let had_entry = id.split_once(' ').map(|(_, entry)| entry);
    extends(&new.is.id)
        || new.is.kind == BlockKind::Requirement && extends(new.is.enforced.trim_end_matches("()"))
        || new
            .is
            .entries
            .iter()
            .any(|now| descends(now, id) || had_entry.is_some_and(|was| descends(now, was)))
}
