//! The Requirement of one operation: an entry point's handler, or a function on its own.

use super::audience::audience;
use super::scenarios::Scenarios;
use super::{Draft, entities, gates, paragraph};
use crate::entry::{Entry, EntryKind, Trigger};
use crate::ir::DeclKind;
use crate::link::{DeclRef, Program};
use crate::model::{Block, Change, EvidenceKind, Level};
use crate::operation::Behaviour;
use crate::phrase::title::{
    Doings, entry_title, function_title, object_of_reading, summary_sentence,
};
use crate::summary::rule::{EffectKind, Outcome, Rule, Site};
use crate::summary::vocabulary::is_lookup_name;
use crate::summary::world::{World, named_owner};
use crate::term::Op;
use crate::words;

pub fn of_behaviour<'e>(world: &World, behaviour: &Behaviour<'e>) -> Draft<'e> {
    let (entries, program) = (&behaviour.entries, world.program);
    let entry = entries[0];
    let handler = entry.handler.filter(|handler| program[*handler].kind.is_callable());
    let declared_at = Site { file: entry.file, line: entry.line };
    let mut scenarios = Scenarios::new(world, Some(entry), handler, declared_at);
    let class =
        entry.controller.or(entry.handler.filter(|handler| program[*handler].kind.is_type()));
    let name = name_of(&scenarios, behaviour, class);
    let is_get = matches!(&entry.trigger, Trigger::Route { method, .. } if method == "GET");
    scenarios.reads = object_of_reading(&name).filter(|_| is_get || !name.starts_with("Load"));
    scenarios.refuses_strangers =
        matches!(behaviour.access.level, Level::SignedIn | Level::Privileged);
    let (gates, mut rules) = gates::add(&mut scenarios, &behaviour.stages);
    let object = name.split_once(' ').map(|(_, object)| words::singular(object));
    let is_of_model = object.is_some_and(|it| world.models.contains_key(&it));
    scenarios.action = summary_sentence(&name, true).filter(|_| is_of_model);
    rules.extend(behaviour.rules.iter().cloned());
    scenarios.covers.extend(&behaviour.carried_out);
    scenarios.add_rules(&rules, &behaviour.exits);

    let enforced = enforcing(world, handler, &scenarios.rules);
    let is_named = |function: &DeclRef| program[*function].kind != DeclKind::Closure;
    let labels: Vec<String> = entries.iter().map(|entry| entry.label()).collect();
    let audience = audience(&behaviour.access);
    let who = paragraph::who(behaviour.access.level, audience.as_ref())
        .filter(|_| matches!(entry.trigger, Trigger::Route { .. }) || audience.is_some());
    let description = paragraph::of(&scenarios, &name, &labels, who.as_deref());
    let mut draft = draft(world, scenarios, (name, description), enforced);
    draft.block.app = entry.app.clone();
    draft.block.handler_file =
        program[entry.handler.map_or(entry.file, |handler| handler.file)].source.path.clone();
    draft.block.audience = audience;
    draft.level = behaviour.access.level;
    draft.block.entries = labels;
    draft.block.contract = crate::contract::contract(world, behaviour);
    draft.block.description =
        crate::phrase::contract::added_to(&draft.block.description, &draft.block.contract);
    draft.block.writes = crate::operation::writes::writes(world, &behaviour.rules);
    draft.block.uncertainties = super::uncertainties::of_path(world, behaviour);
    if enforced.is_none_or(|function| !is_named(&function)) {
        draft.block.source = draft.block.handler_file.clone();
        draft.block.enforced =
            format!("{}.{}()", file_name(&draft.block.source), inline_name(program, entry, class));
    }
    (draft.entry, draft.gates, draft.function) = (Some(entry), gates, handler);
    draft
}

/// `context` is an entry point that reaches the function, for the statuses of its errors.
pub fn of_function<'e>(
    world: &World,
    function: DeclRef,
    (rules, exits): (&[Rule], &[Rule]),
    context: Option<&'e Entry>,
    is_told: impl Fn(&Scenarios, &Rule) -> bool,
) -> Draft<'e> {
    let (program, named) = (world.program, named_owner(world.program, function));
    let mut scenarios = Scenarios::new(
        world,
        context,
        Some(function),
        Site { file: function.file, line: program[function].line },
    );
    scenarios.is_entry = false;
    scenarios.speaker.factory = Some(named).filter(|named| *named != function);
    let rules: Vec<Rule> = rules.iter().filter(|rule| is_told(&scenarios, rule)).cloned().collect();
    scenarios.add_rules(&rules, exits);
    let name = without_code_prefixes(world, &function_title(program, outermost(program, named)));
    let description = paragraph::of(&scenarios, &name, &[], None);
    let mut draft = draft(world, scenarios, (name, description), Some(named));
    draft.function = Some(function);
    draft
}

fn draft<'e>(
    world: &World,
    scenarios: Scenarios,
    (name, description): (String, String),
    enforced: Option<DeclRef>,
) -> Draft<'e> {
    let program = world.program;
    let source = program[enforced.map_or(scenarios.declared_at.file, |function| function.file)]
        .source
        .path
        .clone();
    let block = Block {
        description,
        name,
        app: program.app_of(scenarios.declared_at.file).name.clone(),
        entities: entities::of(
            world,
            scenarios.function,
            &scenarios.rules,
            scenarios.entry.filter(|_| scenarios.is_entry),
        ),
        enforced: enforced.map(|function| anchor(program, function)).unwrap_or_default(),
        handler_file: source.clone(),
        source,
        evidence: vec![scenarios.evidence(scenarios.declared_at, EvidenceKind::Entry)],
        ..Block::default()
    };
    let (scenarios, rules, covers) = scenarios.finish();
    Draft { block: Block { scenarios, ..block }, rules, covers, ..Draft::default() }
}

fn name_of(scenarios: &Scenarios, behaviour: &Behaviour, class: Option<DeclRef>) -> String {
    let (entry, program) = (behaviour.entries[0], scenarios.world.program);
    let is_named = |function: &DeclRef| program[*function].kind != DeclKind::Closure;
    let is_command = matches!(entry.trigger, Trigger::Other { kind: EntryKind::Cli, .. });
    let delegate = || {
        let handler = scenarios.function.filter(|_| !is_command)?;
        // A helper that only checks or reads says nothing of what the handler is for.
        let acts = behaviour.rules.iter().any(|it| it.outcome.is_change() && it.via.is_some());
        let work = only_callee(&behaviour.rules).filter(|_| acts);
        let work = work.or_else(|| work_of_job(program, entry, handler));
        work.filter(|function| {
            let name = &program[*function].name;
            is_named(function) && words::split(name).len() > 1 && !is_lookup_name(name)
        })
    };
    let function = scenarios.function.filter(is_named).or_else(delegate);
    let title =
        entry_title(program, (function, class), entry, &doings(scenarios, &behaviour.rules));
    without_code_prefixes(scenarios.world, &title)
}

fn doings(scenarios: &Scenarios, rules: &[Rule]) -> Doings {
    let mut doings = Doings { only_method: only_method(rules), ..Doings::default() };
    for rule in rules {
        match &rule.outcome {
            Outcome::Effect(effect) if !effect.is_slight() => {
                let change = match effect.kind {
                    EffectKind::Create => Some(Change::Create),
                    EffectKind::Save if effect.thing.class().is_some() => Some(Change::Create),
                    EffectKind::Save => Some(Change::Save),
                    EffectKind::Update => Some(Change::Update),
                    EffectKind::Delete => Some(Change::Delete),
                    _ => None,
                };
                doings.writes.extend(change.map(|it| (it, scenarios.speaker.thing(&effect.thing))));
                doings.has_effects = true;
            }
            Outcome::Respond { body, .. } if !rule.outcome.is_rejection() => {
                doings.shows_page |= crate::phrase::body::page_of(body).is_some();
                doings.returns_rows |= body.contains(|part| scenarios.speaker.is_lookup(part));
            }
            _ => {}
        }
    }
    doings
}

fn only_method(rules: &[Rule]) -> Option<String> {
    let mut methods = rules.iter().filter(|it| !it.outcome.is_rejection()).filter_map(Rule::method);
    methods.next().filter(|first| methods.all(|it| it == *first))
}

fn without_code_prefixes(world: &World, name: &str) -> String {
    let is_prefix = |word: &&str| world.code_prefixes.contains(&word.to_lowercase());
    let kept: Vec<&str> = name.split(' ').filter(|word| !is_prefix(word)).collect();
    if kept.is_empty() { name.to_owned() } else { words::capitalize(&kept.join(" ")) }
}

/// The most upstream function that checks something, else the handler.
fn enforcing(world: &World, handler: Option<DeclRef>, rules: &[Rule]) -> Option<DeclRef> {
    let program = world.program;
    let is_own = |function: DeclRef| Some(function) == handler || !world.shared.contains(&function);
    let is_check = |rule: &&Rule| {
        rule.outcome.is_rejection()
            && !rule.when().contains(|part| matches!(part.op, Op::Invalid(_)))
    };
    let checkers = rules
        .iter()
        .filter(is_check)
        .map(|rule| (rule.depth, rule.owner))
        .filter(|(depth, owner)| (*depth > 0 || Some(*owner) == handler) && is_own(*owner));
    let upstream = checkers
        .filter(|(_, owner)| program[*owner].kind != DeclKind::Constructor)
        .min_by_key(|(depth, _)| *depth);
    let through = || {
        only_callee(rules)
            .filter(|callee| is_own(*callee) && rules.iter().any(|rule| is_check(&rule)))
    };
    upstream
        .filter(|(depth, _)| *depth <= 1)
        .map(|(_, owner)| owner)
        .or_else(through)
        .or(upstream.filter(|(depth, _)| *depth == 2).map(|(_, owner)| owner))
        .or(handler)
}

/// The one function that a handler leaves all its work to.
fn only_callee(rules: &[Rule]) -> Option<DeclRef> {
    let mut callees = rules
        .iter()
        .filter(|rule| !matches!(rule.outcome, Outcome::Respond { .. }))
        .filter_map(|rule| rule.via);
    let first = callees.next()?;
    callees.all(|callee| callee == first).then_some(first)
}

/// The one function that a scheduled closure calls, which names it better than its schedule does.
fn work_of_job(program: &Program, entry: &Entry, handler: DeclRef) -> Option<DeclRef> {
    let mut callees = program
        .callees(handler)
        .filter(|_| matches!(entry.trigger, Trigger::Other { kind: EntryKind::Job, .. }));
    callees.next().filter(|_| callees.next().is_none())
}

/// A decorator's `wrapper` goes by the decorator's name.
fn outermost(program: &Program, function: DeclRef) -> DeclRef {
    let is_inner = |name: &str| ["wrap", "inner", "decorat"].iter().any(|word| name.contains(word));
    let mut functions = program.outwards(function).filter(|decl| program[*decl].kind.is_callable());
    functions.find(|decl| !is_inner(&program[*decl].name)).unwrap_or(function)
}

/// The name that stands for a file: its stem, or its folder's where the stem says nothing.
fn file_name(path: &str) -> String {
    let mut parts = path.rsplit('/');
    let stem = parts
        .next()
        .map(|name| name.rsplit_once('.').map_or(name, |(stem, _)| stem))
        .unwrap_or(path);
    let folder =
        parts.find(|folder| !folder.starts_with(['[', '('])).filter(|folder| *folder != "src");
    words::printable(
        folder.filter(|_| matches!(stem, "index" | "mod" | "__init__" | "route")).unwrap_or(stem),
    )
}

/// `FileName.methodName()`, with the type between them where the file is not named after it.
pub fn anchor(program: &Program, function: DeclRef) -> String {
    let file = file_name(&program[function.file].source.path);
    let name =
        Some(program[function].name.as_str()).filter(|name| !name.is_empty()).unwrap_or("closure");
    match program
        .class_of(function)
        .map(|class| &program[class].name)
        .filter(|class| !class.is_empty())
    {
        Some(class) if words::split(class) == words::split(&file) => format!("{class}.{name}()"),
        Some(class) => format!("{file}.{class}.{name}()"),
        None => format!("{file}.{name}()"),
    }
}

/// `postOrdersByIdCancel`, for a handler that has no name.
fn inline_name(program: &Program, entry: &Entry, class: Option<DeclRef>) -> String {
    let text = match &entry.trigger {
        Trigger::Route { method, .. } if let Some(class) = class => {
            let action =
                entry.view.as_ref().map(|view| view.action.to_string()).filter(|it| !it.is_empty());
            return format!("{}.{}", program[class].name, action.unwrap_or(method.to_lowercase()));
        }
        Trigger::Route { method, path, .. } => format!("{method} {}", path.replace('{', "by ")),
        Trigger::Other { name, .. } => name.clone(),
    };
    words::split(&text)
        .iter()
        .enumerate()
        .map(|(at, word)| if at == 0 { word.clone() } else { words::capitalize(word) })
        .collect()
}
