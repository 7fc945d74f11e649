//! The Requirement of one operation: an entry point's handler, or a function on its own.

use super::audience::audience;
use super::scenarios::Scenarios;
use super::{Draft, entities, gates, machines};
use crate::entry::{Entry, EntryKind, Trigger};
use crate::ir::DeclKind;
use crate::link::{DeclRef, Program};
use crate::model::{Block, EvidenceKind};
use crate::operation::Behaviour;
use crate::phrase::{operation_title, summary_sentence};
use crate::summary::rule::{EffectKind, Outcome, Rule, Site};
use crate::summary::world::{World, named_owner};
use crate::words;

/// A function with more callers than this is a shared helper, not where an operation is enforced.
const MOST_OWN_CALLERS: usize = 1;

pub fn of_behaviour<'e>(world: &World, behaviour: &Behaviour<'e>) -> Draft<'e> {
    let (entries, program) = (&behaviour.entries, world.program);
    let entry = entries[0];
    let handler = entry.handler.filter(|handler| program[*handler].kind.is_callable());
    let declared_at = Site { file: entry.file, line: entry.line };
    let mut scenarios = Scenarios::new(world, Some(entry), handler, declared_at);
    let (gates, mut rules) = gates::add(&mut scenarios, &behaviour.stages);
    rules.extend(behaviour.rules.iter().cloned());
    scenarios.covers.extend(&behaviour.carried_out);
    scenarios.add_rules(&rules, &behaviour.exits);

    let enforced = enforcing(program, handler, &scenarios.rules);
    let is_named = |function: &DeclRef| program[*function].kind != DeclKind::Closure;
    let delegate = handler
        .filter(|handler| {
            !is_named(handler)
                && !matches!(entry.trigger, Trigger::Other { kind: EntryKind::Cli, .. })
        })
        .and_then(|handler| {
            only_callee(&scenarios.rules).or_else(|| work_of_job(program, entry, handler))
        })
        .filter(|function| {
            is_named(function)
                && words::split(&program[*function].name).len() > 1
                && !crate::summary::vocabulary::is_lookup_name(&program[*function].name)
        });
    let class =
        entry.controller.or(entry.handler.filter(|handler| program[*handler].kind.is_type()));
    let name = operation_title(
        program,
        handler.filter(is_named).or(delegate),
        class,
        Some(&entry.trigger),
    );
    let name = by_its_change(by_its_action(name, program, entry, handler), &scenarios);
    let labels: Vec<String> = entries.iter().map(|entry| entry.label()).collect();
    let mut draft = draft(world, scenarios, name, enforced, &labels);
    draft.block.app = entry.app.clone();
    draft.block.handler_file =
        program[entry.handler.map_or(entry.file, |handler| handler.file)].source.path.clone();
    draft.block.audience = audience(&behaviour.access);
    draft.level = behaviour.access.level;
    draft.block.entries = labels;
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
    let mut draft = draft(
        world,
        scenarios,
        operation_title(program, outermost(program, named), None, None),
        Some(named),
        &[],
    );
    draft.function = Some(function);
    draft
}

fn draft<'e>(
    world: &World,
    scenarios: Scenarios,
    name: String,
    enforced: Option<DeclRef>,
    labels: &[String],
) -> Draft<'e> {
    let program = world.program;
    let name = without_code_prefixes(world, &name);
    let source = program[enforced.map_or(scenarios.declared_at.file, |function| function.file)]
        .source
        .path
        .clone();
    let block = Block {
        description: description(&scenarios, &name, labels),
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

/// A method that a view inherits, or shares between GET and POST, is named by what the route asks for.
fn by_its_action(
    name: String,
    program: &Program,
    entry: &Entry,
    handler: Option<DeclRef>,
) -> String {
    let Some(view) = &entry.view else { return name };
    let is_own = handler.is_some_and(|it| program[it].name == view.action);
    let crate::link::Meaning::Decl(class) = view.class else { return name };
    let thing = words::join(&crate::summary::vocabulary::served_words(&program[class].name));
    match view.action.as_str() {
        _ if is_own || thing.is_empty() => name,
        "list" => format!("List {}", words::plural(&thing)),
        "create" => format!("Create {}", words::singular(&thing)),
        "retrieve" => format!("Show {}", words::singular(&thing)),
        "update" => format!("Replace {}", words::singular(&thing)),
        "partial_update" => format!("Update {}", words::singular(&thing)),
        "destroy" => format!("Delete {}", words::singular(&thing)),
        _ => name,
    }
}

/// "Update link" for "Submit link", where that is what the route does to it.
fn by_its_change(name: String, scenarios: &Scenarios) -> String {
    let is_its_word =
        scenarios.entry.is_some_and(|entry| entry.label().to_lowercase().contains("submit"))
            || scenarios.function.is_some_and(|function| {
                scenarios.world.program[function].name.to_lowercase().contains("submit")
            });
    let Some(object) = name.strip_prefix("Submit ").filter(|_| !is_its_word) else { return name };
    let head = object.rsplit(' ').next().unwrap_or(object);
    let mut verbs = scenarios.rules.iter().filter_map(|rule| match &rule.outcome {
        Outcome::Effect(effect)
            if scenarios.speaker.effect(effect).contains(&format!("{head} is ")) =>
        {
            Some(if effect.kind == EffectKind::Save && effect.thing.class().is_some() {
                EffectKind::Create
            } else {
                effect.kind
            })
        }
        _ => None,
    });
    let first = verbs.next().filter(|first| verbs.all(|other| other == *first));
    scenarios.speaker.take_phrased();
    match first {
        Some(EffectKind::Update) => format!("Update {object}"),
        Some(EffectKind::Create) => format!("Create {object}"),
        Some(EffectKind::Save) => format!("Save {object}"),
        _ => name,
    }
}

fn without_code_prefixes(world: &World, name: &str) -> String {
    let is_prefix = |word: &&str| world.code_prefixes.contains(&word.to_lowercase());
    let kept: Vec<&str> = name.split(' ').filter(|word| !is_prefix(word)).collect();
    if kept.is_empty() { name.to_owned() } else { words::capitalize(&kept.join(" ")) }
}

fn description(scenarios: &Scenarios, name: &str, labels: &[String]) -> String {
    let quoted: Vec<String> = labels.iter().map(|label| words::code(label)).collect();
    let on = match quoted.len() {
        0 => String::new(),
        1..=3 => format!(" on {}", words::list(&quoted, "or")),
        _ => format!(" on {} and its other entry points", quoted[0]),
    };
    let from = machines::required_state(&scenarios.rules)
        .map(|state| format!(" while {}", scenarios.speaker.clause(&state)));
    scenarios.speaker.take_phrased();
    let only_computes =
        scenarios.rules.iter().all(|rule| matches!(rule.outcome, Outcome::Return(_)));
    match summary_sentence(name) {
        Some(action) => format!("The system SHALL {action}{on}{}.", from.unwrap_or_default()),
        None if !labels.is_empty() => {
            format!("The system SHALL answer {} as described below.", on.trim_start_matches(" on "))
        }
        None if only_computes => {
            format!("The system SHALL work out \"{}\" as described below.", name.to_lowercase())
        }
        None => format!(
            "The system SHALL apply the rules of \"{}\" described below.",
            name.to_lowercase()
        ),
    }
}

/// The most upstream function that checks something, else the handler.
fn enforcing(program: &Program, handler: Option<DeclRef>, rules: &[Rule]) -> Option<DeclRef> {
    let is_own = |function: DeclRef| {
        Some(function) == handler
            || program.callers(function).filter(|caller| !program.is_test(*caller)).count()
                <= MOST_OWN_CALLERS
    };
    let is_check = |rule: &&Rule| {
        rule.outcome.is_rejection()
            && !rule.when().contains(|part| matches!(part.op, crate::term::Op::Invalid(_)))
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
fn outermost(program: &Program, function: DeclRef) -> Option<DeclRef> {
    let is_inner = |name: &str| ["wrap", "inner", "decorat"].iter().any(|word| name.contains(word));
    let mut functions = program.outwards(function).filter(|decl| program[*decl].kind.is_callable());
    functions.find(|decl| !is_inner(&program[*decl].name)).or(Some(function))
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
