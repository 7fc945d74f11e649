//! Who may call an operation: what its path does to a caller with no credentials, or no privileges.

mod bystanders;
mod demanded;
mod formula;
mod step;
mod traits;

pub(super) use bystanders::clear_bystanders;
pub use step::{Strangers, Verdict};
pub use traits::{is_privilege, own_name};

use super::{Behaviour, Stage};
use crate::entry::{Entry, Middleware, Trigger};
use crate::ir::{Language, Param};
use crate::link::{DeclRef, Meaning};
use crate::model::{Access, AccessCheck, Level};
use crate::summary::rule::{Outcome, Rule, Site};
use crate::summary::run::Runner;
use crate::summary::vocabulary::is_upper_case;
use crate::summary::world::World;
use crate::term::{Op, Term};
use crate::words;
use step::Step;
use traits::Inputs;

const METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];

/// Gives each stage its verdict, and the operation its access.
pub(super) fn judge(world: &World, behaviour: &mut Behaviour) {
    let entry = behaviour.entries[0];
    let inputs = inputs_of(world, entry);
    let is_for_any = matches!(&entry.trigger, Trigger::Route { method, .. } if method == "ANY");
    drop_notes(world, behaviour, &inputs);
    let may_differ = is_for_any && tests_method(behaviour);
    let served = if may_differ { served_methods(world, behaviour) } else { Vec::new() };
    let by_method = served.iter();
    let each: Vec<(String, Access)> = by_method
        .map(|method| ((*method).to_owned(), access(world, behaviour, &inputs, Some(method))))
        .collect();
    behaviour.access = access(world, behaviour, &inputs, None);
    // The methods that it does not serve open no door.
    let is_closed = |it: &Access| matches!(it.level, Level::SignedIn | Level::Privileged);
    if !is_closed(&behaviour.access)
        && each.iter().all(|(_, it)| is_closed(it))
        && let Some((method, _)) = each.iter().min_by_key(|(_, it)| it.needs.len())
    {
        behaviour.access = access(world, behaviour, &inputs, Some(method));
    }
    let overall = &behaviour.access;
    if each.iter().any(|(_, it)| (it.level, &it.needs) != (overall.level, &overall.needs)) {
        behaviour.access.methods = each.into_iter().collect();
    }
}

/// An annotation that only leaves a note says nothing beside the gate that was seen to read it.
fn drop_notes(world: &World, behaviour: &mut Behaviour, inputs: &Inputs) {
    let is_note = |stage: &Stage| {
        let it = stage.middleware;
        it.function.is_none() && it.external.is_none() && it.class.is_none() && it.is_gate
    };
    let others =
        behaviour.stages.iter().filter(|it| it.is_read && behaviour.stages.iter().any(is_note));
    let demanded: Vec<String> =
        others.flat_map(|it| verdict_on(world, it, inputs, None).needs).collect();
    let is_heeded = |stage: &Stage| {
        let given = arguments(world, stage.middleware);
        given
            .iter()
            .filter_map(|it| name_of_constant(world, it))
            .any(|name| demanded.contains(&name))
    };
    behaviour.stages.retain(|stage| !(is_note(stage) && is_heeded(stage)));
}

/// Those with which some answer that is no refusal can be had; all, if none can be told.
fn served_methods(world: &World, behaviour: &Behaviour) -> Vec<&'static str> {
    let succeeds = |rule: &&Rule| {
        matches!(rule.outcome, Outcome::Respond { .. })
            && !rule.outcome.is_rejection()
            && super::status_of(world, rule).is_some()
    };
    let is_served = |method: &&str| {
        let settled = |test: &Term| step::of_method(test, method).map(Term::bool);
        behaviour.rules.iter().filter(succeeds).any(|rule| {
            rule.conditions.iter().all(|it| it.term.map_tests(&settled).as_bool() != Some(false))
        })
    };
    let served: Vec<&str> = METHODS.into_iter().filter(is_served).collect();
    if served.is_empty() { METHODS.to_vec() } else { served }
}

fn tests_method(behaviour: &Behaviour) -> bool {
    let rules = behaviour.stages.iter().flat_map(|it| &it.rules).chain(&behaviour.rules);
    rules.flat_map(|rule| &rule.conditions).any(|it| it.term.contains(step::is_about_method))
}

fn access(
    world: &World,
    behaviour: &mut Behaviour,
    inputs: &Inputs,
    method: Option<&str>,
) -> Access {
    let mut access = Access { level: Level::Public, ..Access::default() };
    let mut is_in_doubt = false;
    let mut add = |verdict: &Verdict, name: String, site: Site| {
        is_in_doubt |= verdict.strangers != Strangers::Pass;
        if verdict.is_gate() && access.checks.iter().all(|it| it.name != name) {
            let file = world.program[site.file].source.path.clone();
            access.checks.push(AccessCheck { name, file, line: site.line });
        }
        for need in &verdict.needs {
            access.needs.extend((!access.needs.contains(need)).then(|| need.clone()));
        }
    };
    for stage in &mut behaviour.stages {
        stage.verdict = verdict_on(world, stage, inputs, method);
        let Middleware { name, file, line, .. } = stage.middleware;
        add(&stage.verdict, name.clone(), Site { file: *file, line: *line });
    }
    let sign_in = behaviour
        .stages
        .iter()
        .find(|it| it.verdict.takes_password)
        .map(|it| it.middleware.name.clone());
    let step = Step {
        world,
        rules: &behaviour.rules,
        ways: None,
        sounds_like_gate: false,
        is_for_other_paths: &|| false,
        inputs,
    };
    let verdict = step.verdict(method);
    // No stranger gets as far as a handler behind a gate.
    let is_behind_gate = behaviour.stages.iter().any(|it| it.verdict.is_gate());
    let for_strangers = verdict.for_strangers.iter().filter(|_| !is_behind_gate);
    if let Some(rule) =
        for_strangers.chain(&verdict.for_needs).next().map(|at| &behaviour.rules[*at])
    {
        add(&verdict, name_of_check(world, behaviour.entries[0], rule), rule.site());
    }
    behaviour.verdict = verdict;
    access.sign_in = sign_in;
    let entry = behaviour.entries[0];
    let is_unread = !behaviour.has_handler
        || behaviour.is_handed_off
        || !behaviour.cuts.is_empty() && entry.middleware.is_empty();
    access.level = match () {
        _ if !access.needs.is_empty() => Level::Privileged,
        _ if !access.checks.is_empty() => Level::SignedIn,
        _ if is_in_doubt || is_unread => Level::Unknown,
        _ => Level::Public,
    };
    access
}

impl Verdict {
    pub fn is_gate(&self) -> bool {
        self.strangers == Strangers::Refused || !self.needs.is_empty()
    }
}

/// Where its code leaves that open, middleware that is named like a gate is taken for one.
fn verdict_on(world: &World, stage: &Stage, inputs: &Inputs, method: Option<&str>) -> Verdict {
    let middleware = stage.middleware;
    let step = Step {
        world,
        rules: &stage.rules,
        ways: Some(&stage.ways),
        sounds_like_gate: middleware.is_gate,
        is_for_other_paths: &|| names_other_paths(world, middleware, inputs),
        inputs,
    };
    // Anyone can get a token against forgery, and the session that holds it.
    if traits::is_about_forgery(&middleware.name) && !is_configured(world, middleware) {
        return Verdict::default();
    }
    let mut verdict = step.verdict(method);
    if !stage.is_read && !stage.is_bystander && verdict.strangers == Strangers::Pass {
        verdict.strangers = Strangers::InDoubt;
    }
    if middleware.is_gate && verdict.strangers == Strangers::InDoubt
        || is_configured(world, middleware)
    {
        verdict.strangers = Strangers::Refused;
    }
    if verdict.strangers == Strangers::Pass && demands_what_it_extracts(world, stage) {
        verdict.strangers = Strangers::Refused;
    }
    if stage.is_hollow && !verdict.is_gate() {
        verdict.strangers = Strangers::InDoubtByName;
    }
    // What else a check mentions is how it works, if it is told what to ask for.
    if verdict.needs.len() > 1 {
        let given = inputs.entry.middleware.iter().flat_map(|it| arguments(world, it));
        let given: Vec<String> = given.filter_map(|it| name_of_constant(world, &it)).collect();
        if verdict.needs.iter().any(|it| given.contains(it)) {
            verdict.needs.retain(|it| given.contains(it));
        }
    }
    // A model's rules say all that the middleware asks for.
    let is_modelled = stage.is_read && middleware.function.is_none();
    if verdict.needs.is_empty() && verdict.is_gate() && !is_modelled {
        verdict.needs = named_needs(world, middleware, !stage.is_read || stage.rules.len() > 1);
    }
    // One that shuts a role out asks for any of the others, which only its name sums up.
    let forbids = stage.rules.iter().position(|it| super::status_of(world, it) == Some(403));
    if let Some(at) = forbids.filter(|_| verdict.needs.is_empty() && middleware.is_gate) {
        verdict.needs = named_needs(world, middleware, true);
        verdict.for_needs.extend((!verdict.needs.is_empty()).then_some(at));
    }
    verdict
}

/// Whether an extractor has no result but credentials from the request, so that it fails without
/// them.
fn demands_what_it_extracts(world: &World, stage: &Stage) -> bool {
    let (middleware, [way]) = (stage.middleware, &stage.ways[..]) else { return false };
    let has_fallback = |part: &Term| match &part.op {
        Op::Call(callee) => callee.name == "ok" || callee.name.starts_with("unwrap_or"),
        op => matches!(op, Op::Choice | Op::Mapped),
    };
    let is_decoded = |part: &Term| {
        let is_jwt = |it: &Term| matches!(&it.op, Op::Global(path, None) if path == "jsonwebtoken");
        matches!(&part.op, Op::Call(callee) if callee.name == "token" || is_jwt(&part.parts[0]))
            && part.contains(|it| matches!(it.op, Op::Request(_)))
    };
    let gives_credentials = |it: &&Term| it.contains(is_decoded) && !it.contains(has_fallback);
    middleware.parameter.is_some()
        && world.program[middleware.file].source.language == Language::Rust
        && way.outcome.terms().iter().any(gives_credentials)
}

fn names_other_paths(world: &World, middleware: &Middleware, inputs: &Inputs) -> bool {
    let Some(function) = middleware.function else { return false };
    let texts =
        world.program[function.file].facts.nodes.iter().filter_map(|node| match &node.kind {
            crate::ir::NodeKind::Text(text) => Some(Term::text(text.clone())),
            _ => None,
        });
    super::address::is_elsewhere(
        &Term::new(Op::List, texts.take(200).collect()),
        &inputs.entry.label(),
    )
}

fn is_configured(world: &World, middleware: &Middleware) -> bool {
    let last = middleware.name.rsplit(['.', ':']).next();
    world
        .config
        .functions
        .auth
        .iter()
        .any(|name| *name == middleware.name || Some(name.as_str()) == last)
}

/// The roles, permissions and scopes that a gate is given, or is named after if it may hide a test
/// of them.
fn named_needs(world: &World, gate: &Middleware, may_hide_test: bool) -> Vec<String> {
    let said = words::split(&gate.name);
    let says = |any: &[&str]| said.iter().any(|word| any.contains(&words::singular(word).as_str()));
    let given = arguments(world, gate)
        .iter()
        .filter_map(|it| name_of_constant(world, it))
        .filter(|it| !(it.starts_with('@') && it.contains('#')))
        .collect::<Vec<_>>();
    match () {
        _ if !given.is_empty()
            && says(&[
                "role",
                "permission",
                "perm",
                "scope",
                "authority",
                "can",
                "allow",
                "acl",
                "authorize",
                "policy",
            ]) =>
        {
            given
        }
        _ if says(&["or", "self"]) || !may_hide_test => Vec::new(),
        _ => said
            .iter()
            .filter(|word| matches!(word.as_str(), "admin" | "staff" | "superuser"))
            .cloned()
            .collect(),
    }
}

/// The values that middleware is given, each item of a list on its own.
pub fn arguments(world: &World, gate: &Middleware) -> Vec<Term> {
    let args = gate
        .made_at
        .or(gate.site)
        .map(|call| Runner::arguments_at(world, call))
        .unwrap_or_default();
    let values = args.iter().filter_map(|arg| match &arg.op {
        Op::Named(name) => {
            (!name.contains("url") && !words::names_a_secret(name)).then(|| &arg.parts[0])
        }
        _ => Some(arg),
    });
    values
        .flat_map(|it| {
            if matches!(it.op, Op::List | Op::Tuple) { it.parts.clone() } else { vec![it.clone()] }
        })
        .collect()
}

pub fn name_of_constant(world: &World, value: &Term) -> Option<String> {
    match &value.op {
        Op::Text(name) | Op::Symbol(name, _) => Some(name.to_string()),
        Op::Field(name) if matches!(value.root().op, Op::Global(..)) && value.size <= 3 => {
            Some(name.to_string())
        }
        Op::Global(path, decl) => {
            let name = path.rsplit('.').next()?;
            let is_callback = decl.is_some_and(|it| world.program[it].kind.is_callable());
            (is_callback || is_upper_case(name) || name.starts_with(char::is_uppercase))
                .then(|| name.to_owned())
        }
        _ => None,
    }
}

/// The function that a handler calls to check the caller, or the class or gate that stands for it.
fn name_of_check(world: &World, entry: &Entry, rule: &Rule) -> String {
    let program = world.program;
    let listed =
        || entry.middleware.iter().find(|it| it.is_mixin && it.is_gate).map(|it| it.name.clone());
    let called = || {
        let calls = rule.active().filter_map(|test| {
            test.find(&mut |part| match &part.op {
                Op::Call(callee) => callee.decl,
                _ => None,
            })
        });
        calls.last()
    };
    let makes_error =
        |it: &DeclRef| crate::library::http::status_in_name(&program[*it].name).is_some();
    let function = rule.via.filter(|it| !makes_error(it)).or_else(called).unwrap_or(rule.owner);
    let own = Some(program[function].name.to_string()).filter(|it| !it.is_empty());
    listed().or(own).unwrap_or_else(|| "(inline)".to_owned())
}

/// A parameter holds input unless the project's own code fills it.
fn inputs_of<'i>(world: &'i World, entry: &'i Entry) -> Inputs<'i> {
    let program = world.program;
    let is_filled = |handler: DeclRef, param: &Param| {
        let marks = param.annotations.iter().chain(&param.default).map(|it| handler.file.node(*it));
        let callee = |mark| {
            program[handler.file].facts.call(mark).map(|call| handler.file.node(call.callee))
        };
        let is_own = |node| matches!(program.meaning(node), Meaning::Decl(_));
        let label = world.label(program.type_of_local(handler.file, param.local));
        let is_extracted = |it: &Middleware| {
            it.function
                .and_then(|it| program.class_of(it))
                .is_some_and(|class| label.entity == Some(class))
        };
        let is_given = |it: &Middleware| {
            it.file == handler.file && it.line == param.line && it.line != program[handler].line
                || it.site.is_some_and(|site| {
                    marks.clone().any(|mark| {
                        program[mark].span.start <= program[site].span.start
                            && program[site].span.end <= program[mark].span.end
                            && site.file == mark.file
                    })
                })
        };
        let written =
            program[handler.file].facts[param.local].ty.as_ref().and_then(|it| it.last_name());
        let is_shared = program[handler.file].source.language == Language::Rust
            && written
                .is_some_and(|it| ["Extension", "ReqData", "State", "Data"].contains(&it.as_str()));
        is_shared
            || marks.clone().any(|mark| callee(mark.node).is_some_and(is_own))
            || entry.middleware.iter().any(|it| is_extracted(it) || is_given(it))
            || label.entity.is_some_and(|class| world.is_entity(class))
                && marks.clone().next().is_none()
    };
    let positions = entry.handler.into_iter().flat_map(|handler| {
        let params = (0..).zip(&program[handler].params);
        params.filter(move |(_, param)| !is_filled(handler, param)).map(|(at, _)| at)
    });
    Inputs { program, entry, positions: positions.collect() }
}
