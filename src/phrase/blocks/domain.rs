//! Whether code that no operation shows is about the domain, rather than the machinery under it.

use super::scenarios::Scenarios;
use crate::ir::Language;
use crate::link::DeclRef;
use crate::summary::rule::{Channel, Outcome, Rule, Summary};
use crate::summary::vocabulary::served_words;
use crate::summary::world::{World, named_owner};
use crate::term::{Op, Term};
use crate::words;

/// A rule of no operation with more clauses than this is an algorithm's step.
pub const MOST_CLAUSES: usize = 5;

/// A stand-in for tests that lives among the product's files.
pub fn is_double(world: &World, function: DeclRef) -> bool {
    let program = world.program;
    let file = crate::link::paths::file_name(&program[function.file].source.path);
    let class = program.class_of(function).map_or("", |class| &program[class].name);
    file.starts_with("mock")
        || [file, class].iter().any(|name| words::has_word(name, &["mock", "fake", "dummy"]))
}

/// Whether a function takes, gives, tests or is named after a thing of the domain.
pub fn touches_domain(judge: &Scenarios, function: DeclRef, summary: &Summary) -> bool {
    let (world, program) = (judge.world, judge.world.program);
    let (function, file) = (named_owner(program, function), function.file);
    let is_thing = |class: Option<DeclRef>| class.is_some_and(|class| world.is_entity(class));
    let params = program[function].params.iter().map(|it| program.type_of_local(file, it.local));
    let in_signature = || {
        is_thing(program.class_of(function))
            || is_thing(world.label(&program.type_of_decl(function)).entity)
            || params.clone().any(|ty| is_thing(world.label(ty).entity))
    };
    let in_rule = |rule: &Rule| {
        let mut terms = rule.active().chain(rule.outcome.terms());
        rule.depth == 0
            && (terms.any(|term| judge.speaker.is_about_entity(term))
                || rule.outcome.is_rejection() && judge.status_of(rule).is_some_and(|it| it < 500))
    };
    let names_a_model = |name: &str| {
        let own = served_words(name);
        let mut runs = (1..=own.len().min(3)).flat_map(|length| own.windows(length));
        runs.any(|run| world.models.contains_key(&words::singular(&run.join(" "))))
    };
    let class = program.class_of(function).map(|class| program[class].name.as_str());
    let place = program[file].source.path.rsplit('/').take(2);
    let mut names = [program[function].name.as_str()].into_iter().chain(class).chain(place);
    // Untyped code names no entity, but a service's own errors and messages are about the domain.
    let is_own_word = |rule: &Rule| match &rule.outcome {
        Outcome::Raise { error, .. } => error.class().is_some_and(|it| it.decl.is_some()),
        Outcome::Effect(effect) => !effect.kind.is_write(),
        _ => false,
    };
    let is_in_service = program[file].source.path.contains("service");
    in_signature()
        || summary
            .rules
            .iter()
            .any(|it| in_rule(it) || is_in_service && it.depth == 0 && is_own_word(it))
        || names.any(names_a_model)
}

/// The same for one rule. Python seldom says what its values are, so there the question cannot be
/// asked.
pub fn speaks_of_domain(judge: &Scenarios, function: DeclRef, rule: &Rule) -> bool {
    let (world, when) = (judge.world, rule.when());
    let verb = words::first_word(&world.program[function].name);
    if matches!(rule.outcome, Outcome::Set { .. })
        && matches!(verb.as_str(), "to" | "from" | "into" | "try" | "convert" | "map")
    {
        return false;
    }
    let is_stored =
        |part: &Term| part.label.entity.is_some_and(|class| world.stored.contains(&class));
    let is_tangled = when.clause_count() > MOST_CLAUSES || judge.speaker.is_obscure(&when);
    if is_tangled
        && !when.contains(is_stored)
        && (!rule.outcome.is_rejection() || judge.status_of(rule).is_none())
        && world.program[function.file].source.language != Language::Python
    {
        return false;
    }
    let is_machinery = |part: &Term| match &part.op {
        Op::Fails => !matches!(part.parts[0].op, Op::Global(..)),
        Op::Is | Op::Failure | Op::Item(_) | Op::Index => true,
        Op::Call(callee) => callee.decl.is_none() && judge.speaker.is_obscure(part),
        Op::This => true,
        _ => false,
    };
    let is_domain = |term: &Term| judge.speaker.is_about_entity(term);
    let is_named_thing = |term: &Term| {
        matches!(term.op, Op::Global(..) | Op::Text(_) | Op::Symbol(..) | Op::Record(_))
    };
    match &rule.outcome {
        _ if world.program[function.file].source.language == Language::Python => true,
        outcome if outcome.is_rejection() => {
            is_domain(&when) && !when.holds_failure()
                || judge.status_of(rule).is_some()
                || matches!(outcome, Outcome::Raise { error, channel: Channel::Returned }
                    if world.program[function.file].source.language
                        == Language::TypeScript
                        && error.class().is_some_and(|it| it.decl.is_some()))
                || !when.contains(is_machinery)
        }
        Outcome::Effect(effect) => {
            (is_domain(&effect.thing) || is_named_thing(&effect.thing) || !effect.kind.is_write())
                && (is_domain(&when) || !when.contains(is_machinery))
        }
        Outcome::Set { value, .. } => !matches!(value.op, Op::Record(_)),
        _ => true,
    }
}
