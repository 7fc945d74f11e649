//! The states that terms spell.

use crate::declared::State;
use crate::ir::DeclKind;
use crate::summary::vocabulary::{is_state_name, is_upper_case};
use crate::summary::world::World;
use crate::term::{Op, Term, positional};
use crate::words;

/// What a conversion is applied to: a state is the same state as a name, a number or an enum.
pub fn converted<'t>(world: &World, term: &'t Term) -> Option<&'t Term> {
    let is_spelling = |name: &str| {
        let last = words::last_word(name);
        matches!(
            last.as_str(),
            "value" | "name" | "code" | "id" | "ordinal" | "key" | "str" | "string" | "into"
        )
    };
    match &term.op {
        Op::Attempt(_) => Some(&term.parts[0]),
        Op::Field(name) if is_spelling(name) => Some(&term.parts[0]),
        Op::Call(callee) if term.parts.len() == 1 && is_spelling(&callee.name) => {
            Some(&term.parts[0])
        }
        Op::Call(callee) if matches!(term.parts[0].op, Op::Null | Op::Global(..)) => {
            let [only] = &term.parts[1..] else { return None };
            let gives_enum = term.label.entity.is_some_and(|class| {
                let is_own = callee.decl.is_none_or(|it| world.program.class_of(it) == Some(class));
                is_own && !world.is_entity(class) && only.label.entity != Some(class)
            });
            let is_wrapper = callee.decl.is_none()
                && matches!(callee.name.as_str(), "Set" | "Some" | "str" | "string" | "valueOf");
            (gives_enum || is_wrapper).then_some(only)
        }
        _ => None,
    }
}

pub fn unconverted<'t>(world: &World, term: &'t Term) -> &'t Term {
    std::iter::successors(Some(term), |it| converted(world, it)).last().unwrap_or(term)
}

pub fn state_of(world: &World, term: &Term) -> Option<State> {
    let term = unconverted(world, term);
    match &term.op {
        Op::Symbol(name, class) => {
            Some(State { enumeration: *class, ..State::named(name.clone()) })
        }
        Op::Text(text) if !text.is_empty() => Some(State::named(text.clone())),
        Op::Number(_) => {
            let number = term.as_number()?.to_string();
            let constant = term.label.name.clone().filter(|it| {
                is_upper_case(it) || it.contains(char::is_uppercase) && !is_state_name(it)
            });
            Some(State {
                value: Some(number.as_str().into()),
                ..State::named(constant.unwrap_or(number.into()))
            })
        }
        // A variant with a payload.
        Op::Record(class)
            if class.decl.is_some_and(|it| world.program[it].kind == DeclKind::Variant) =>
        {
            Some(State { enumeration: term.label.entity, ..State::named(class.name()) })
        }
        Op::Global(name, Some(constant))
            if is_upper_case(name) && !world.program[*constant].kind.is_type() =>
        {
            Some(State::named(name.clone()))
        }
        // A member of a generated enum, whose source is not in the repository.
        Op::Global(path, None) => {
            let mut parts = path.rsplit('.');
            let (member, owner) = (parts.next()?, parts.next()?);
            (is_state_name(owner) && member.starts_with(char::is_uppercase))
                .then(|| State::named(member))
        }
        _ => None,
    }
}

/// Each value that a term may have, with its condition: the cases of a choice, the entries of a
/// table.
pub fn outcomes(world: &World, value: &Term) -> Vec<(Term, Term)> {
    let value = unconverted(world, value);
    match &value.op {
        Op::Choice => {
            let inner = |(when, case): (Term, Term)| {
                let cases = outcomes(world, &case).into_iter();
                cases.map(move |(inner, value)| (Term::all([when.clone(), inner]), value))
            };
            value.guarded_cases().into_iter().flat_map(inner).collect()
        }
        Op::Index
            if value.parts[0].class().is_some()
                && positional(&value.parts[0].parts).next().is_none() =>
        {
            let is_key = |entry: &Term| match &entry.op {
                Op::Named(key) => value.parts[1].equals(&Term::text(key.clone())),
                _ => Term::bool(false),
            };
            let entries = value.parts[0].parts.iter();
            let others = value
                .parts
                .get(2)
                .map(|it| (Term::any(entries.clone().map(is_key)).not(), it.clone()));
            entries.map(|it| (is_key(it), it.parts[0].clone())).chain(others).collect()
        }
        _ => vec![(Term::bool(true), value.clone())],
    }
}
