//! What a route settles for code that it shares with other routes: the request's method, which
//! path variables there are, and what a generic controller works on.

use crate::entry::{Entry, Trigger};
use crate::link::{DeclRef, Program, Type};
use crate::phrase::is_raw_request;
use crate::summary::rule::Rule;
use crate::term::{Op, Rewriter, Sort, Term};

/// The rules that can apply to an operation with these entry points, which differ only in their paths.
pub fn for_entries(program: &Program, entries: &[&Entry], rules: &[Rule]) -> Vec<Rule> {
    let entry = entries[0];
    let is_absent = |variable: &str| entries.iter().all(|entry| lacks_variable(entry, variable));
    let Trigger::Route { method, .. } = &entry.trigger else {
        return rules.to_vec();
    };
    // One Flask or Django function is the operation of all its methods.
    let has_one_method = method != "ANY" && !matches!(entry.framework.as_str(), "flask" | "django");
    let mut rewriter = Rewriter::of_params(|term| match &term.op {
        Op::Equal | Op::In if has_one_method && is_method(&term.parts[0]) => {
            let is_it = |value: &Term| matches!(&value.op, Op::Text(name) | Op::Symbol(name, _) if name.eq_ignore_ascii_case(method));
            Some(Term::bool(term.membership()?.values.iter().any(is_it)))
        }
        Op::Call(callee) if callee.name == "Param" && callee.decl.is_none() => {
            let name = term
                .parts
                .get(1)?
                .as_text()
                .filter(|name| name.starts_with(char::is_alphabetic))?;
            is_absent(name).then(|| Term::text(""))
        }
        Op::Param { .. } if optional_variable(program, term).is_some_and(is_absent) => {
            Some(Term::null())
        }
        Op::Param { .. } => {
            let class = served_class(program, entry, term)?;
            Some(term.relabel(|label| (label.entity, label.sort) = (Some(class), Sort::Object)))
        }
        Op::Is => {
            let Op::Global(_, Some(tested)) = term.parts[1].op else { return None };
            let class = served_class(program, entry, &term.parts[0])?;
            let is_one = class == tested || program.is_subtype(class, tested);
            (is_one || !program.is_subtype(tested, class)).then(|| Term::bool(is_one))
        }
        _ => None,
    });
    rules.iter().filter_map(|rule| rule.map(&mut |term| rewriter.rewrite(term))).collect()
}

fn lacks_variable(entry: &Entry, variable: &str) -> bool {
    let Trigger::Route { path, prefix_unknown: false, .. } = &entry.trigger else { return false };
    !path.contains(&format!("{{{variable}}}"))
}

fn is_method(term: &Term) -> bool {
    let name = match &term.op {
        Op::Field(name) => name,
        Op::Call(callee) => &callee.name,
        _ => return false,
    };
    (name.eq_ignore_ascii_case("method") || name == "getMethod") && is_raw_request(&term.parts[0])
}

/// The name of an optional `@PathVariable`.
fn optional_variable<'p>(program: &'p Program, param: &Term) -> Option<&'p str> {
    let Op::Param { function, index } = param.op else { return None };
    let (facts, param) =
        (&program[function.file].facts, program[function].params.get(index as usize)?);
    let mark =
        program.text(function.file.node(facts.annotation(&param.annotations, "PathVariable")?));
    mark.contains("false").then(|| mark.split('"').nth(1).unwrap_or(&facts[param.local].name))
}

/// What `T` is, for a parameter of that type in the controller's generic parent.
fn served_class(program: &Program, entry: &Entry, param: &Term) -> Option<DeclRef> {
    let Op::Param { function, index } = param.op else { return None };
    let parent =
        program.class_of(function).filter(|parent| !program[*parent].generics.is_empty())?;
    let local = program[function].params.get(index as usize)?.local;
    let written = program[function.file].facts[local].ty.as_ref()?.last_name()?;
    let position = program[parent].generics.iter().position(|generic| generic.name == *written)?;
    program.ancestors(entry.controller?).iter().find_map(|ancestor| match ancestor {
        Type::Project(class, args) if *class == parent => match args.get(position)? {
            Type::Project(served, _) => Some(*served),
            _ => None,
        },
        _ => None,
    })
}
