//! The Go front end.

mod declarations;
mod errors;
mod expressions;
mod statements;
#[cfg(test)]
mod tests;
mod types;

use super::builder::{Builder, Syntax};
use super::flat::Flat;
use super::shapes::{faulty_lines, word_starts};
use crate::ir::LocalId;

struct Go<'b, 'text> {
    b: &'b mut Builder<'text>,
    /// What the method being lowered calls its receiver.
    receiver: &'text str,
    /// The named results of the innermost function.
    results: Vec<LocalId>,
    /// Locals from this one on belong to the innermost scope.
    scope_start: usize,
    /// The position in the `const` group being lowered.
    iota: Option<usize>,
}

pub fn lower(root: Flat<'_>, builder: &mut Builder) {
    let mut go = Go { b: builder, receiver: "", results: Vec::new(), scope_start: 0, iota: None };
    go.file(root);
    builder.facts.error_locals = errors::error_locals(&builder.facts);
}

/// The grammar takes only a type after `new(` and `make(`, so a value there needs another name.
pub fn repair(root: Syntax, text: &str, masked: &mut [u8]) -> bool {
    let mut changed = false;
    for line in faulty_lines(root, text) {
        for at in word_starts(text, &line, "new(").chain(word_starts(text, &line, "make(")) {
            masked[at] = b'_';
            changed = true;
        }
    }
    changed
}

impl<'text> Go<'_, 'text> {
    fn text(&self, node: Flat<'_>) -> &'text str {
        self.b.text_of(node)
    }

    fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.b.open_scope();
        let outer = std::mem::replace(&mut self.scope_start, self.b.facts.locals.len());
        let lowered = lower(self);
        self.scope_start = outer;
        self.b.close_scope(scope);
        lowered
    }
}
