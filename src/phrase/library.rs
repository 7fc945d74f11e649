//! Clauses for the tests that every language's libraries have: patterns and passwords.

use super::Speaker;
use crate::term::{Op, Term};
use crate::words;

impl Speaker<'_> {
    /// "the slug matches the pattern `SLUG`", for a call that applies a regular expression.
    pub(super) fn pattern_test(&self, call: &Term, holds: bool) -> Option<String> {
        let Op::Call(callee) = &call.op else { return None };
        let is_match = matches!(
            callee.name.as_str(),
            "match"
                | "fullmatch"
                | "matches"
                | "MatchString"
                | "Match"
                | "is_match"
                | "test"
                | "captures"
                | "search"
        );
        let is_pattern = |term: &Term| match &term.op {
            Op::Text(_) | Op::Quoted(_) | Op::Global(_, Some(_)) => true,
            Op::Global(name, None) => crate::summary::vocabulary::is_upper_case(name),
            Op::Call(made) => {
                matches!(made.name.as_str(), "compile" | "MustCompile" | "RegExp" | "new")
            }
            _ => false,
        };
        let (pattern, text) = match call.parts.as_slice() {
            _ if !is_match || callee.decl.is_some() => return None,
            [matcher] if matches!(&matcher.op, Op::Call(made) if made.name == "matcher") => {
                (&matcher.parts[0], matcher.parts.get(1)?)
            }
            [module, pattern, text, ..] if matches!(module.op, Op::Global(_, None)) => {
                (pattern, text)
            }
            [pattern, text] if is_pattern(pattern) => (pattern, text),
            [text, pattern] if is_pattern(pattern) => (pattern, text),
            _ => return None,
        };
        let case = if self.ignores_case(call, pattern) { " (ignoring case)" } else { "" };
        let pattern = match (&pattern.op, pattern.parts.iter().find_map(Term::as_text)) {
            (Op::Global(name, _), _) => words::code(name),
            (Op::Quoted(_) | Op::Call(_), Some(source)) => words::code(source),
            (Op::Text(source), _) => words::code(source),
            _ => {
                return Some(format!(
                    "{} {} {}",
                    self.noun(text),
                    matches(holds),
                    self.noun(pattern)
                ));
            }
        };
        Some(format!("{} {} the pattern {pattern}{case}", self.noun(text), matches(holds)))
    }

    fn ignores_case(&self, call: &Term, pattern: &Term) -> bool {
        let has_flag = |flags: &str| flags.len() <= 6 && flags.contains('i');
        let is_option = |part: &Term| match &part.op {
            Op::Global(name, _) | Op::Field(name) | Op::Symbol(name, _) => {
                matches!(name.rsplit('.').next(), Some("I" | "IGNORECASE" | "CASE_INSENSITIVE"))
            }
            _ => false,
        };
        call.contains(is_option)
            || match &pattern.op {
                Op::Quoted(node) => {
                    self.program.text(*node).rsplit('/').next().is_some_and(has_flag)
                }
                Op::Call(made) if made.name == "RegExp" => {
                    pattern.parts.get(2).and_then(Term::as_text).is_some_and(|it| has_flag(it))
                }
                _ => false,
            }
    }

    /// "the caller may not edit the page", for `ability.cannot(Edit, Page)`.
    pub(super) fn ability_test(&self, call: &Term, holds: bool) -> Option<String> {
        let (Op::Call(callee), [.., action, subject]) = (&call.op, &call.parts[..]) else {
            return None;
        };
        let may = match callee.name.as_str() {
            "can" => holds,
            "cannot" => !holds,
            _ => return None,
        };
        let name = |term: &Term| match &term.op {
            Op::Symbol(name, _) | Op::Text(name) | Op::Global(name, _) | Op::Field(name) => {
                let own = words::humanize(name.rsplit('.').next().unwrap_or(name));
                Some(own).filter(|own| !own.is_empty() && words::printable(own) == *own)
            }
            _ => None,
        };
        let action = name(action).filter(|_| call.parts.len() > 2 && action.size <= 2)?;
        let subject = match name(subject).filter(|_| subject.size == 1) {
            Some(kind) if kind == "all" => "everything".to_owned(),
            Some(kind) => words::plural(&kind),
            None => match self.noun(subject) {
                noun if self.is_plain(&noun) => noun,
                _ => self.type_noun(subject).map_or("it".to_owned(), |kind| format!("the {kind}")),
            },
        };
        Some(format!("the caller {} {action} {subject}", if may { "may" } else { "may not" }))
    }

    /// "the password is wrong", for a call that checks one against what is stored.
    pub(super) fn password_test(&self, call: &Term, passes: bool) -> Option<String> {
        let Op::Call(callee) = &call.op else { return None };
        let name = words::split(&callee.name);
        let says = |wanted: &[&str]| name.iter().any(|word| wanted.contains(&word.as_str()));
        let is_hasher = match &call.parts[0].op {
            Op::Global(owner, _) | Op::Field(owner) => ["crypt", "argon", "password", "pwd"]
                .iter()
                .any(|hasher| owner.to_ascii_lowercase().contains(hasher)),
            _ => false,
        };
        let is_plain = name.iter().all(|word| {
            matches!(
                word.as_str(),
                "check"
                    | "verify"
                    | "compare"
                    | "matches"
                    | "password"
                    | "hash"
                    | "and"
                    | "sync"
                    | "update"
                    | "valid"
            )
        });
        let is_test = says(&["checkpw"])
            || is_plain
                && says(&["check", "verify", "compare", "matches"])
                && (says(&["password"]) || is_hasher);
        // With one input and no account, it may as well be a check of the password's strength.
        let inputs = call
            .parts
            .iter()
            .filter(|part| !self.world.is_plumbing(part) && !self.world.is_service_value(part));
        let is_new = |input: &&Term| {
            let name = if let Op::Field(name) = &input.op { Some(name) } else { None };
            let name = name.or(input.label.name.as_ref());
            name.is_some_and(|name| words::has_word(name, &["new", "replacement", "next"]))
        };
        (is_test && inputs.clone().count() >= 2).then(|| match inputs.into_iter().find(is_new) {
            Some(new) => format!("{} the current password", super::be(&self.noun(new), passes)),
            None => format!("the password is {}", if passes { "correct" } else { "wrong" }),
        })
    }
}

fn matches(holds: bool) -> &'static str {
    if holds { "matches" } else { "does not match" }
}
