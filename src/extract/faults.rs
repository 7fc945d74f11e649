//! Finds what is wrong with a syntax tree: too much depth, and error nodes.

use super::builder::{Place, Syntax};
use crate::grammar;
use crate::ir::{DeclId, FileFacts, Problem};
use crate::load::SourceFile;

/// Brackets and indented blocks inside one another.
const MAX_NESTING: usize = 1_000;
/// A chain of operators, calls or `else if` does not nest, but its tree is a level deeper for each
/// link, and later stages recurse over it.
const MAX_DEPTH: usize = 20_000;

pub fn check_depth(root: Syntax<'_>) -> Result<(), Problem> {
    let mut cursor = root.walk();
    let mut pending = vec![(root, 0, 0)];
    while let Some((node, depth, outer_nesting)) = pending.pop() {
        let nesting = outer_nesting + usize::from(nests(node));
        if nesting > MAX_NESTING || depth > MAX_DEPTH {
            let reason = match nesting > MAX_NESTING {
                true => "more than 1,000 levels of nesting",
                false => "a chain more than 20,000 levels deep",
            };
            let line = Some(Place::from(node).line);
            return Err(Problem { line, decl: None, reason: reason.into() });
        }
        // Nearly every subtree is too small to hold that many levels.
        let room = (MAX_NESTING - nesting).min(MAX_DEPTH - depth);
        if node.descendant_count() > room {
            let large = node.children(&mut cursor).filter(|child| child.descendant_count() > room);
            pending.extend(large.map(|child| (child, depth + 1, nesting)));
        }
    }
    Ok(())
}

fn nests(node: Syntax<'_>) -> bool {
    let opens = |first: Syntax<'_>| matches!(first.kind(), "(" | "[" | "{" | "${");
    matches!(node.kind(), "block" | "jsx_element") || node.child(0).is_some_and(opens)
}

/// The outermost error nodes and missing tokens, in source order. `enter` may prune a subtree.
fn errors_where<'tree>(
    root: Syntax<'tree>,
    enter: impl Fn(Syntax<'tree>, Syntax<'tree>) -> bool,
) -> Vec<Syntax<'tree>> {
    let mut cursor = root.walk();
    let mut found = Vec::new();
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        if node.is_error() || node.is_missing() {
            found.push(node);
        } else if node.has_error() {
            let faulty = |child: &Syntax<'tree>| child.has_error() && enter(node, *child);
            pending.extend(node.children(&mut cursor).filter(faulty));
        }
    }
    found.sort_by_key(Syntax::start_byte);
    found
}

/// The outermost error nodes and missing tokens, in source order.
pub fn errors(root: Syntax<'_>) -> Vec<Syntax<'_>> {
    errors_where(root, |_, _| true)
}

/// How much of a tree is broken; less is better.
pub fn damage(root: Syntax<'_>) -> usize {
    const COST_OF_AN_ERROR: usize = 20;
    let cost = |error: &Syntax<'_>| COST_OF_AN_ERROR + error.byte_range().len();
    errors(root).iter().map(cost).sum::<usize>() + usize::from(root.has_error())
}

/// Adds one problem for each declaration that holds an error.
pub fn report_syntax_errors(root: Syntax<'_>, file: &SourceFile, facts: &mut FileFacts) {
    if !root.has_error() {
        return;
    }
    let gaps = &grammar::descriptor(file.language).gaps;
    let among = |kinds: &[String], node: Syntax<'_>| kinds.iter().any(|kind| kind == node.kind());
    let errors = errors_where(root, |parent, child| {
        let is_small = child.start_position().row == child.end_position().row;
        let is_fault = child.is_error() || child.is_missing();
        let is_harmless = is_fault && is_small && among(&gaps.harmless_in, parent);
        !is_harmless && !among(&gaps.harmless_under, child)
    });
    let mut is_reported = vec![false; facts.decls.len()];
    for error in errors {
        let decl = holder(facts, Place::from(error));
        if !std::mem::replace(&mut is_reported[decl.index()], true) {
            // A repair may have joined lines, so rows cannot be trusted.
            let before = &file.text.as_bytes()[..error.start_byte().min(file.text.len())];
            let line = before.iter().filter(|byte| **byte == b'\n').count() as u32 + 1;
            facts.problems.push(Problem {
                line: Some(line),
                decl: (decl != DeclId::MODULE).then_some(decl),
                reason: "syntax error".into(),
            });
        }
    }
}

/// The innermost declaration around `place`.
fn holder(facts: &FileFacts, place: Place) -> DeclId {
    let holds = |child: &&DeclId| {
        let span = facts[**child].span;
        span.start <= place.span.start && place.span.end <= span.end
    };
    let mut decl = DeclId::MODULE;
    while let Some(child) = facts[decl].children.iter().find(holds) {
        decl = *child;
    }
    decl
}
