//! Requirements for the rules that no operation shows: those of gates, of functions that are only
//! referred to or never reached, and of calculations.

use super::domain::{MOST_CLAUSES, is_double, speaks_of_domain, touches_domain};
use super::scenarios::Scenarios;
use super::{Draft, operation, results};
use crate::entry::{Entry, EntryPoints};
use crate::ir::{DeclKind, Language};
use crate::link::{DeclRef, Program};
use crate::operation::{rules_of_middleware, settle_function};
use crate::summary::reach::Reach;
use crate::summary::rule::{Channel, EffectKind, Outcome, Rule, SetRole, Site, Summary};
use crate::summary::world::{World, named_owner};
use crate::term::{Op, Term};
use crate::words;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

const FEWEST_MODELS: usize = 3;

pub fn add<'e>(
    world: &World,
    entries: &'e EntryPoints,
    reach: &Reach,
    drafts: &mut Vec<Draft<'e>>,
    invariants: &[Draft],
    shared: impl Iterator<Item = DeclRef>,
) {
    let program = world.program;
    let functions = functions(world, reach);
    let mut covered: FxHashSet<Site> =
        drafts.iter().chain(invariants).flat_map(|draft| draft.covers.iter().copied()).collect();
    covered.extend(functions.iter().flat_map(|(_, summary)| summary.carried_out.iter().copied()));
    let mut done: FxHashSet<DeclRef> = drafts.iter().filter_map(|draft| draft.function).collect();
    done.extend(
        entries
            .entries
            .iter()
            .flat_map(|entry| &entry.error_handlers)
            .map(|handler| handler.function),
    );
    let mut referred: FxHashSet<DeclRef> =
        drafts.iter().flat_map(|draft| referred_by(&draft.rules)).chain(shared).collect();
    let mut contexts: FxHashMap<DeclRef, &Entry> = FxHashMap::default();
    for entry in entries.entries.iter().rev() {
        contexts.extend(
            entry.middleware.iter().filter_map(|middleware| Some((middleware.function?, entry))),
        );
    }
    let gates: FxHashSet<DeclRef> =
        drafts.iter().flat_map(|draft| draft.gates.iter().copied()).collect();

    let rules_of = |function: DeclRef, summary: &Summary| {
        let entry = contexts.get(&function).filter(|_| gates.contains(&function));
        let middleware = entry
            .and_then(|entry| entry.middleware.iter().find(|it| it.function == Some(function)));
        match entry.zip(middleware) {
            Some((entry, middleware)) => {
                let changes = summary.rules.iter().filter(|rule| rule.outcome.is_change()).cloned();
                changes.chain(rules_of_middleware(world, entry, middleware)).collect()
            }
            None => settle_function(&summary.rules),
        }
    };
    // Where no entry point or no model is known, nothing tells the domain from the rest.
    let is_service = !entries.entries.is_empty() && world.models.len() >= FEWEST_MODELS;
    let mut chosen = Vec::new();
    for &(function, summary) in functions.iter().filter(|(function, _)| !done.contains(function)) {
        let site = Site { file: function.file, line: program[function].line };
        let mut judge =
            Scenarios::new(world, contexts.get(&function).copied(), Some(function), site);
        judge.is_entry = false;
        let is_gate = gates.contains(&function);
        let is_new = |rule: &&Rule| {
            (is_gate || rule.depth == 0 && !covered.contains(&rule.site()))
                && is_notable(world, function, rule)
                && (is_gate || speaks_of_domain(&judge, function, rule))
                && judge.is_printed(rule)
        };
        let own = is_gate.then(|| rules_of(function, summary));
        let has_new_rule = || {
            own.as_ref().unwrap_or(&summary.rules).iter().any(|rule| is_new(&rule))
                && (is_gate
                    || !is_service
                    || !is_errand(summary) && touches_domain(&judge, function, summary))
        };
        if referred.contains(&function)
            || has_new_rule()
            || is_new_calculation(world, function, summary, &covered)
                && is_plain(&judge, &summary.exits)
        {
            let mut rules = own.unwrap_or_else(|| rules_of(function, summary));
            // What it only passes on from a callee is told once, by the first to reach it.
            if is_service && !is_gate && !referred.contains(&function) {
                rules.retain(|rule| rule.depth == 0 || !covered.contains(&rule.site()));
            }
            let told = super::referrals::shorten(
                rules.iter().filter(|it| judge.is_printed(it)).cloned().collect(),
            );
            let own = rules.iter().filter(|rule| rule.depth == 0);
            covered.extend(own.chain(&told).chain(&summary.exits).map(Rule::site));
            referred.extend(referred_by(&told));
            chosen.push((function, rules, summary));
        }
    }
    chosen.sort_by_key(|(function, ..)| *function);
    let made = chosen.par_iter().map(|(function, rules, summary)| {
        let is_whole = gates.contains(function) || referred.contains(function);
        let is_told = |judge: &Scenarios, rule: &Rule| {
            is_whole
                || speaks_of_domain(judge, *function, rule)
                || rule.depth == 0 && rule.outcome.is_rejection()
        };
        // That a gate says yes or no is told by its refusals.
        let exits: &[Rule] = if gates.contains(function) { &[] } else { &summary.exits };
        let context = contexts.get(function).copied();
        world.recall_by_key(&(function, rules, exits, context, is_whole), || {
            operation::of_function(world, *function, (rules, exits), context, is_told)
        })
    });
    let mut made: Vec<Draft> = made.filter(|draft| !draft.block.scenarios.is_empty()).collect();
    for draft in made
        .iter_mut()
        .filter(|draft| draft.function.is_some_and(|function| gates.contains(&function)))
    {
        let middleware = draft
            .function
            .and_then(|function| contexts.get(&function))
            .map_or(&[][..], |entry| &entry.middleware);
        let Some(gate) = middleware.iter().find(|gate| gate.function == draft.function) else {
            continue;
        };
        draft.block.name = as_check(&draft.block.name);
        draft.block.description = format!(
            "The system SHALL turn away a request that does not pass {}.",
            words::code(&gate.name)
        );
    }
    drafts.extend(made);
}

/// Middleware that fetches a thing is there to insist on it: "Get order from path" is "Require
/// order".
fn as_check(title: &str) -> String {
    match title.split_once(' ') {
        Some(("Get" | "Load" | "Find" | "Fetch" | "Extract" | "With", thing)) => {
            let thing = thing.split(' ').take_while(|word| !words::is_preposition(word));
            ["Require"].into_iter().chain(thing).collect::<Vec<_>>().join(" ")
        }
        _ => title.to_owned(),
    }
}

/// A function that only ever makes one write or call says no more than its name.
fn is_errand(summary: &Summary) -> bool {
    let is_plain_step = |rule: &Rule| {
        rule.is_unconditional()
            && match &rule.outcome {
                Outcome::Effect(effect) => {
                    rule.each.is_none() && !effect.fields().any(|(_, value)| value.is_constant())
                }
                Outcome::Filter { .. } | Outcome::Set { role: SetRole::Plain, .. } => true,
                _ => false,
            }
    };
    let effects = summary.rules.iter().filter(|it| matches!(it.outcome, Outcome::Effect(_)));
    effects.count() <= 1 && summary.rules.iter().all(is_plain_step)
}

/// A calculation may be technical only if it is about a thing of the domain.
fn is_plain(judge: &Scenarios, exits: &[Rule]) -> bool {
    let terms = || exits.iter().flat_map(|exit| [exit.when(), exit.outcome.terms()[0].clone()]);
    let is_technical = |term: Term| judge.speaker.is_obscure(&term) && term.label.formula.is_none();
    terms().all(|term| term.clause_count() <= MOST_CLAUSES + 1)
        && (terms().any(|term| judge.speaker.is_about_entity(&term)) || !terms().any(is_technical))
}

pub fn referred_by(rules: &[Rule]) -> impl Iterator<Item = DeclRef> + '_ {
    rules.iter().filter_map(|rule| {
        if let Outcome::Refer(callee) = rule.outcome { Some(callee) } else { None }
    })
}

/// Every mined function, callers before their callees, and the closures that none of them runs.
fn functions<'w>(world: &'w World, reach: &Reach) -> Vec<(DeclRef, &'w Summary)> {
    let program = world.program;
    let files: Vec<_> = program.file_ids().filter(|&file| reach.is_mined(file)).collect();
    let of_file = |&file: &crate::link::FileId| {
        let decls = program[file].facts.decl_ids().map(|decl| file.decl(decl));
        let stands_alone = |decl: &DeclRef| match program[*decl].kind {
            DeclKind::Closure
                if !(program[*decl].flags.is_member && program.is_called_outside_tests(*decl)) =>
            {
                is_returned(world, *decl)
            }
            kind => {
                kind.is_callable()
                    && !program.is_test(*decl)
                    && !is_set_up(world, &program[*decl].name)
                    && !is_framework_glue(program, *decl)
                    && !is_double(world, *decl)
                    && !parses_enum(program, *decl)
            }
        };
        decls
            .filter(stands_alone)
            .filter_map(|decl| Some((decl, world.summary(decl)?)))
            .collect::<Vec<_>>()
    };
    let mut functions: Vec<_> = files.par_iter().flat_map_iter(of_file).collect();
    functions.sort_by_key(|(function, _)| std::cmp::Reverse(world.level(*function)));
    functions
}

/// Sample data, and the mapping of errors to responses that statuses already tell.
fn is_set_up(world: &World, function: &str) -> bool {
    let mut answers =
        world.library.models.iter().flat_map(|it| it.rows.result.iter().chain(&it.rows.uncaught));
    function == "main"
        || function.ends_with('!')
        || answers.any(|row| row.call.iter().any(|name| name == function))
        || words::split(function).iter().any(|word| {
            matches!(word.as_str(), "seed" | "seeded" | "fixture" | "fixtures" | "populate")
        })
}

/// Its one rule, that a text is none of the variants, is the enum's declaration over again.
fn parses_enum(program: &Program, function: DeclRef) -> bool {
    let has_variants =
        |class| program.members(class).iter().any(|it| program[*it].kind == DeclKind::Variant);
    matches!(words::first_word(&program[function].name).as_str(), "from" | "try" | "parse")
        && program.class_of(function).is_some_and(has_variants)
}

/// Error handlers and validation pipes: statuses and declared checks already tell what they do.
fn is_framework_glue(program: &Program, function: DeclRef) -> bool {
    let facts = &program[function.file].facts;
    let handles_errors = |name: &str| {
        name.ends_with("errorhandler") || matches!(name, "exception_handler" | "ExceptionHandler")
    };
    program[function]
        .annotations
        .iter()
        .filter_map(|mark| facts.last_name(*mark))
        .any(|name| handles_errors(name))
        || program
            .class_of(function)
            .is_some_and(|class| program[class].name.ends_with("ValidationPipe"))
}

/// Whether a closure is what its function returns, as middleware factories do.
fn is_returned(world: &World, closure: DeclRef) -> bool {
    let owner = named_owner(world.program, closure);
    let summary = Some(owner)
        .filter(|owner| *owner != closure && !world.program.is_test(*owner))
        .and_then(|owner| world.summary(owner));
    summary.and_then(|summary| summary.value.as_ref()).is_some_and(|value| {
        value.op == Op::Closure(closure)
            || value.parts.len() == 2
                && value.parts[1].op == Op::Closure(closure)
                && matches!(value.parts[0].op, Op::Global(..) | Op::Null)
    })
}

/// Whether a rule deserves a Requirement when nothing else would show it.
fn is_notable(world: &World, function: DeclRef, rule: &Rule) -> bool {
    let class = world.program.class_of(function);
    let is_store = class.is_some_and(|class| world.is_store(class));
    let mut folders = world.program[function.file].source.path.split('/');
    match &rule.outcome {
        _ if folders.any(|it| it == "migrations") => false,
        Outcome::Effect(effect) if effect.thing == Term::global("record") => false,
        Outcome::Raise { channel: Channel::Fatal, .. } => rule
            .when()
            .contains(|part| part.label.entity.is_some_and(|class| world.is_entity(class))),
        Outcome::Raise { .. } if is_store => rule.when().contains(|part| {
            matches!(part.op, Op::Field(_))
                && part.parts[0].label.entity.is_some_and(|class| world.is_entity(class))
        }),
        Outcome::Raise { .. } | Outcome::Respond { .. } => rule.outcome.is_rejection(),
        Outcome::Set { .. } if is_store => false,
        Outcome::Set { role: SetRole::State, value, .. } => !matches!(value.op, Op::Param { .. }),
        Outcome::Set { role, .. } => *role != SetRole::Plain,
        Outcome::Effect(effect) if effect.kind == EffectKind::File => false,
        Outcome::Effect(_) | Outcome::Filter { .. } => !is_store,
        _ => false,
    }
}

fn is_new_calculation(
    world: &World,
    function: DeclRef,
    summary: &Summary,
    covered: &FxHashSet<Site>,
) -> bool {
    if !results::is_computation(&summary.exits)
        || summary.exits.iter().any(|exit| covered.contains(&exit.site()))
    {
        return false;
    }
    let terms: Vec<Term> = summary
        .exits
        .iter()
        .flat_map(|exit| [exit.when(), exit.outcome.terms()[0].clone()])
        .collect();
    let is_domain = |part: &Term| {
        part.label.entity.is_some_and(|class| world.is_entity(class))
            || part.as_number().is_some() && part.label.name.is_some()
    };
    let is_own_formula = |part: &Term| {
        part.label.formula.is_none_or(|formula| {
            formula.file == function.file && world.program[formula].owner == function.decl
        })
    };
    let name = world.program[function].name.to_ascii_lowercase();
    let is_protocol = [
        "equals",
        "hashcode",
        "compare",
        "compareto",
        "cmp",
        "partial_cmp",
        "eq",
        "less",
        "__eq__",
        "__hash__",
        "__lt__",
        "fmt",
    ]
    .contains(&name.as_str());
    let only_translates = matches!(
        words::first_word(&world.program[function].name).as_str(),
        "map" | "convert" | "to" | "from" | "into"
    ) && !terms
        .iter()
        .any(|term| term.contains(|part| matches!(part.op, Op::Arithmetic(_) | Op::Less { .. })));
    // With no types to go by, a public method that decides about each of its arguments is taken to
    // be a rule.
    let is_untyped_decision = world.program[function.file].source.language == Language::Python
        && world.program.class_of(function).is_some()
        && !name.starts_with('_')
        && terms.iter().any(|term| term.op == Op::Exists && term.holds_param());
    !is_protocol
        && !only_translates
        && (is_untyped_decision || terms.iter().any(|term| term.contains(is_domain)))
        && terms.iter().all(|term| {
            term.size <= 60
                && is_own_formula(term)
                && !term.contains(|part| matches!(part.op, Op::Quoted(_)))
        })
}
