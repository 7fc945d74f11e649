//! Comments that promise one thing for a missing value while their code does another.
//! A comment is never taken as behaviour: it is only held against the code.

use crate::link::{DeclRef, Program, Type};
use crate::summary::rule::{Channel, Outcome, Rule, Summary};
use crate::summary::world::World;
use crate::term::Op;
use crate::words;

const MISSING: &[&str] =
    &["not found", "not be found", "not exist", "n't exist", "missing", "no such"];
const THROWS: &[&str] = &["throw", "raise"];
const NOTHING: &[&str] = &["null", "none", "undefined", "nil"];
/// Words that turn a promise round, or make it depend on an option.
const HEDGES: &[&str] =
    &["never", "instead", "rather", "without", "unless", "otherwise", "optionally", "won"];
const LONGEST_COMMENT: usize = 40;

/// A note for each of `function` and its callees whose comment is at odds with it.
pub fn at_odds(world: &World, function: DeclRef) -> Vec<String> {
    let near = [function].into_iter().chain(world.program.callees(function));
    near.filter_map(|it| world.recall(&it, |world, it| contradiction(world, *it))).collect()
}

fn contradiction(world: &World, function: DeclRef) -> Option<String> {
    let summary = world.summary(function).filter(|summary| !summary.is_cut)?;
    let gives_nothing = matches!(world.program.type_of_decl(function), Type::Optional(_))
        || has_empty_case(summary);
    let rejects = summary.rules.iter().any(|rule| rule.outcome.is_rejection());
    let (promised, said, done) = match (gives_nothing, rejects) {
        (true, false) => (THROWS, "throws", "returns nothing"),
        (false, true) if throws_for_absence(summary) => (NOTHING, "returns nothing", "throws"),
        _ => return None,
    };
    let comment = comment_of(world.program, function).to_lowercase();
    let promises = |sentence: &str| {
        let words = words::split(sentence);
        let has = |list: &[&str]| {
            words.iter().any(|word| {
                list.contains(&word.trim_end_matches('s')) || list.contains(&word.as_str())
            })
        };
        MISSING.iter().any(|missing| sentence.contains(missing))
            && has(promised)
            && has(THROWS) != has(NOTHING)
            && !has(HEDGES)
            && !["not throw", "n't throw", "not raise", "n't raise"]
                .iter()
                .any(|denial| sentence.contains(denial))
    };
    comment.split(['.', '@', ';']).any(promises).then(|| {
        let name = words::code(&world.program[function].name);
        format!(
            "the comment of {name} says that it {said} when something is missing, but it {done}"
        )
    })
}

fn has_empty_case(summary: &Summary) -> bool {
    let is_empty = || summary.exits.iter().map(|exit| exit.outcome.terms()[0].op == Op::Null);
    is_empty().any(|empty| empty) && is_empty().any(|empty| !empty)
}

fn throws_for_absence(summary: &Summary) -> bool {
    summary.rules.iter().any(|rule| {
        let when = rule.when();
        let (test, holds) = when.literal();
        let is_result = |exit: &Rule| test.parts.first() == Some(exit.outcome.terms()[0]);
        matches!(rule.outcome, Outcome::Raise { channel: Channel::Thrown, .. })
            && matches!(test.op, Op::IsSet | Op::Truthy)
            && !holds
            && summary.exits.iter().all(is_result)
    })
}

/// The comment lines above a function, or its docstring.
fn comment_of(program: &Program, function: DeclRef) -> String {
    let (text, decl) = (&program[function.file].source.text, &program[function]);
    let body = decl.body.map_or("", |body| program.text(function.file.node(body))).trim_start();
    if let Some((docstring, _)) =
        body.strip_prefix("\"\"\"").and_then(|rest| rest.split_once("\"\"\""))
    {
        return docstring.to_owned();
    }
    let before = text.get(..decl.span.start as usize).and_then(|before| before.rsplit_once('\n'));
    let is_comment =
        |line: &&str| ["//", "/*", "*", "#", "@"].iter().any(|start| line.starts_with(start));
    let above = before.map_or("", |(above, _)| above).lines().rev().map(str::trim);
    let mut lines: Vec<&str> = above.take_while(is_comment).take(LONGEST_COMMENT).collect();
    lines.reverse();
    lines.join(" ")
}
