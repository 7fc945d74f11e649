//! Substitution in terms.

use super::{HOLDS_ATTEMPT, HOLDS_PARAM, HOLDS_PREDICATE, HOLDS_UNFOLLOWED, Op, Term};
use rustc_hash::FxHashMap;

/// Replaces parts of terms and normalises what is left. It remembers its answers, because the
/// rules of one function share most of their terms.
pub struct Rewriter<F> {
    replace: F,
    wanted: u8,
    done: FxHashMap<u64, Term>,
}

impl<F: FnMut(&Term) -> Option<Term>> Rewriter<F> {
    pub fn of_params(replace: F) -> Self {
        Rewriter { replace, wanted: HOLDS_PARAM, done: FxHashMap::default() }
    }

    pub fn of_attempts(replace: F) -> Self {
        Rewriter { replace, wanted: HOLDS_ATTEMPT, done: FxHashMap::default() }
    }

    pub fn of_unfollowed(replace: F) -> Self {
        Rewriter { replace, wanted: HOLDS_UNFOLLOWED, done: FxHashMap::default() }
    }

    pub fn of_all(replace: F) -> Self {
        Rewriter { replace, wanted: 0, done: FxHashMap::default() }
    }

    fn skips(&self, term: &Term) -> bool {
        self.wanted != 0 && term.holds & self.wanted == 0
    }

    pub fn rewrite(&mut self, term: &Term) -> Term {
        if self.skips(term) {
            return term.clone();
        }
        if let Some(result) = self.done.get(&term.spelling) {
            return result.clone();
        }
        let result = (self.replace)(term).unwrap_or_else(|| self.rewrite_parts(term));
        self.done.insert(term.spelling, result.clone());
        result
    }

    fn rewrite_parts(&mut self, term: &Term) -> Term {
        for (at, old) in term.parts.iter().enumerate() {
            if self.skips(old) {
                continue;
            }
            let new = self.rewrite(old);
            if new.spelling != old.spelling {
                let mut parts = Vec::with_capacity(term.parts.len());
                parts.extend_from_slice(&term.parts[..at]);
                parts.push(new);
                parts.extend(term.parts[at + 1..].iter().map(|part| self.rewrite(part)));
                return term.rebuild(parts);
            }
        }
        term.clone()
    }
}

impl Term {
    /// The condition with each of its single tests replaced by what `change` gives for it.
    pub fn map_tests(&self, change: &dyn Fn(&Term) -> Option<Term>) -> Term {
        let each = || self.parts.iter().map(|part| part.map_tests(change));
        match self.op {
            Op::Not => self.parts[0].map_tests(change).not(),
            Op::All => Term::all(each()),
            Op::Any => Term::any(each()),
            Op::Predicate => Some(self.parts[1].map_tests(change))
                .filter(|body| *body != self.parts[1])
                .unwrap_or_else(|| self.clone()),
            _ => change(self).unwrap_or_else(|| self.clone()),
        }
    }

    /// The term with each predicate for which `spells_out` holds replaced by its body.
    pub fn spelled_out(&self, spells_out: &dyn Fn(&Term) -> bool) -> Term {
        let replace = |term: &Term| match term.op {
            Op::Predicate if spells_out(term) => Some(term.parts[1].spelled_out(spells_out)),
            _ => None,
        };
        Rewriter { replace, wanted: HOLDS_PREDICATE, done: FxHashMap::default() }.rewrite(self)
    }
}
