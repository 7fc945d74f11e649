//! Rules that apply before a handler runs: declared validation, and middleware that is no gate.

use crate::declared::{self, Check, Checking};
use crate::entry::{Entry, EntryPoints, Middleware, Trigger};
use crate::ir::{NodeId, NodeKind};
use crate::link::DeclRef;
use crate::model::EvidenceKind;
use crate::phrase::{Speaker, message_of};
use crate::summary::rule::{Channel, Condition, Outcome, Rule, Site};
use crate::summary::run::{Runner, violation};
use crate::summary::world::{World, named_owner};
use crate::term::{Op, Rewriter, Term};
use rustc_hash::{FxHashMap, FxHashSet};

/// Middleware on more routes than this is mined once, on its own.
const MOST_REPEATS: usize = 12;
const MOST_CLAUSES: usize = 3;

pub fn common_middleware(entries: &EntryPoints) -> FxHashSet<DeclRef> {
    let mut uses: FxHashMap<_, usize> = FxHashMap::default();
    let used =
        entries.entries.iter().flat_map(|entry| entry.middleware.iter().map(move |it| (entry, it)));
    for (entry, middleware) in used {
        // An extractor is named anew by each handler that takes it.
        let is_extractor = entry.framework == "rocket" || entry.framework == "axum";
        let place = (!is_extractor).then_some((middleware.file, middleware.line));
        *uses.entry((middleware.function, place)).or_default() += 1;
    }
    uses.into_iter()
        .filter(|(_, count)| *count > MOST_REPEATS)
        .filter_map(|((function, ..), _)| function)
        .collect()
}

/// A middleware's rules, with the arguments of the factory that made it filled in.
pub fn bound_rules(world: &World, middleware: &Middleware) -> Vec<Rule> {
    let Some((function, summary)) =
        middleware.function.and_then(|function| Some((function, world.summary(function)?)))
    else {
        return Vec::new();
    };
    let call = middleware
        .site
        .and_then(|site| Some((site.file, world.program[site.file].facts.call(site.node)?)));
    let mut rewriter = Rewriter::of_params(|term| {
        let (Op::Param { function: factory, index }, Some((file, call))) = (&term.op, call) else {
            return None;
        };
        let is_outermost = world.program[*factory]
            .parent
            .is_none_or(|parent| !world.program[factory.file.decl(parent)].kind.is_callable());
        if *factory == function || !is_outermost {
            return None;
        }
        let mut given = call
            .positional()
            .skip(*index as usize)
            .map(|arg| Runner::evaluate(world, file.node(arg)));
        let param = world.program[*factory].params.get(*index as usize)?;
        if param.is_rest {
            return Some(Term::new(Op::List, given.collect()));
        }
        let by_name = call
            .named(&world.program[factory.file].facts[param.local].name)
            .map(|arg| file.node(arg));
        let unplaced = by_name.or(param.default.map(|default| factory.file.node(default)));
        given.next().or_else(|| unplaced.map(|value| Runner::evaluate(world, value)))
    });
    summary.rules.iter().filter_map(|rule| rule.map(&mut |term| rewriter.rewrite(term))).collect()
}

pub fn rules(world: &World, entry: &Entry, common: &FxHashSet<DeclRef>) -> Vec<Rule> {
    let mut rules = Vec::new();
    for middleware in entry.middleware.iter().filter(|middleware| !middleware.is_gate) {
        match validation_by(world, middleware) {
            Some(rule) => rules.push(rule),
            // The checks that a pipe applies are those of the handler's parameters.
            None if middleware.name.contains("ValidationPipe") => {}
            None if middleware.function.is_some_and(|function| common.contains(&function)) => {}
            None => rules.extend(bound_rules(world, middleware).into_iter().filter(|rule| {
                rule.outcome.is_rejection() && !rule.is_unconditional() && is_plain(world, rule)
            })),
        }
    }
    rules.extend(
        entry.handler.map(|handler| of_parameters(world, entry, handler)).unwrap_or_default(),
    );
    rules
}

/// A tangled rule of a middleware is told once, with the middleware.
fn is_plain(world: &World, rule: &Rule) -> bool {
    let when = rule.when();
    when.clause_count() <= MOST_CLAUSES
        && !(rule.depth > 0 && Speaker::new(world, true).is_obscure(&when))
}

fn invalid(checks: &[Check], outcome: Outcome, site: Site, owner: DeclRef) -> Option<Rule> {
    let (condition, sites) = violation(checks);
    let conditions = vec![Condition::new(condition)];
    let mut rule = Rule { conditions, ..Rule::new(outcome, site, owner) };
    sites.into_iter().for_each(|site| rule.cite(site, Some(EvidenceKind::Guard)));
    (!checks.is_empty()).then_some(rule)
}

/// `validate(schema)`: the schema gives the condition, and the middleware's one rejection the outcome.
fn validation_by(world: &World, middleware: &Middleware) -> Option<Rule> {
    let (site, function) = (middleware.site?, middleware.function?);
    let args = world.program[site.file].facts.call(site.node)?.positional();
    let checks: Vec<Check> = args
        .flat_map(|arg| declared::checks_of_schema(world.program, site.file.node(arg)))
        .collect();
    let mut rejections =
        world.summary(function)?.rules.iter().filter(|rule| rule.outcome.is_rejection());
    let outcome = match (rejections.next(), rejections.next()) {
        (Some(only), None) => only.outcome.clone(),
        (None, _) => {
            Outcome::Raise { error: Term::error("ZodError", Vec::new()), channel: Channel::Thrown }
        }
        _ => Outcome::Respond { status: Term::null(), body: Term::null(), refuses: true },
    };
    invalid(
        &checks,
        outcome,
        Site { file: middleware.file, line: middleware.line },
        named_owner(world.program, function),
    )
}

/// What the framework checks because of how the handler's parameters are declared.
fn of_parameters(world: &World, entry: &Entry, handler: DeclRef) -> Vec<Rule> {
    let (program, facts) = (world.program, &world.program[handler.file].facts);
    let params = &program[handler].params;
    let is_marked = |at: usize, names: &[&str]| {
        names.iter().any(|name| facts.annotation(&params[at].annotations, name).is_some())
    };
    let type_named = |at: usize, word: &str| {
        params
            .get(at)
            .and_then(|param| facts[param.local].ty.as_ref()?.last_name())
            .is_some_and(|name| name.contains(word))
    };
    let has_pipe =
        entry.middleware.iter().any(|middleware| middleware.name.contains("ValidationPipe"));
    let is_injected = |at: usize| {
        let is_dependency = |node| {
            facts
                .last_name(node)
                .is_some_and(|name| matches!(name.as_str(), "Depends" | "Security"))
        };
        let class = world.label(program.type_of_local(handler.file, params[at].local)).entity;
        let is_aliased = facts[params[at].local]
            .ty
            .as_ref()
            .and_then(|ty| ty.last_name())
            .zip(class)
            .is_some_and(|(written, class)| {
                *written != program[class].name
                    && !["list", "List", "Optional"].contains(&written.as_str())
            });
        params[at].default.is_some_and(is_dependency)
            || is_aliased
            || matches!(&facts[params[at].local].ty, Some(crate::ir::TypeRef::Annotated(_, marks)) if marks.iter().any(|mark| is_dependency(*mark)))
    };
    let (class, status): (&str, u16) = match (entry.framework.as_str(), &entry.trigger) {
        ("fastapi", Trigger::Route { .. }) => ("RequestValidationError", 422),
        ("spring", Trigger::Route { .. }) => ("MethodArgumentNotValidException", 400),
        ("nestjs", Trigger::Route { .. }) => ("BadRequestException", 400),
        ("jax-rs", Trigger::Route { .. }) => ("ConstraintViolationException", 400),
        _ => return Vec::new(),
    };
    let (mut checks, mut hooks, mut line) = (Vec::new(), Vec::new(), None);
    for (at, param) in params.iter().enumerate() {
        let checks_type = match entry.framework.as_str() {
            "fastapi" if is_injected(at) => continue,
            "fastapi" => true,
            "nestjs" => has_pipe && is_marked(at, &["Body", "Query"]),
            _ => {
                is_marked(at, &["Valid", "Validated"])
                    && !type_named(at + 1, "BindingResult")
                    && !type_named(at + 1, "Errors")
            }
        };
        let before = checks.len();
        if let Some(class) = world
            .label(program.type_of_local(handler.file, param.local))
            .entity
            .filter(|_| checks_type)
        {
            checks.extend(declared::checks_of_type(program, class, &Checking::default()));
            hooks.extend(
                declared::validators_of_type(program, class).into_iter().map(|hook| hook.function),
            );
        }
        if entry.framework != "spring" {
            checks.extend(declared::checks_of_param(program, handler, at));
        }
        line = line.or((checks.len() > before).then_some(param.line));
    }
    let has_own_pipe = entry.middleware.iter().any(|middleware| {
        middleware.name.contains("ValidationPipe") && middleware.function.is_some()
    });
    let outcome = match has_own_pipe {
        true => Outcome::Respond { status: Term::null(), body: Term::null(), refuses: true },
        false => Outcome::Raise { error: framework_error(class, status), channel: Channel::Thrown },
    };
    let site = Site { file: handler.file, line: line.unwrap_or(program[handler].line) };
    let by_hooks = hooks.into_iter().flat_map(|hook| rejections_by_validator(world, hook));
    let by_hooks = by_hooks.map(|rule| {
        let message =
            rule.outcome.terms().first().and_then(|error| message_of(error)).map(Term::text);
        let outcome = outcome.map(&mut |error| {
            if error.is_error() {
                Term::new(
                    error.op.clone(),
                    error.parts.iter().cloned().chain(message.clone()).collect(),
                )
            } else {
                error.clone()
            }
        });
        Rule { outcome, ..rule }
    });
    invalid(&checks, outcome.clone(), site, handler).into_iter().chain(by_hooks).collect()
}

/// A validator's rejections, with its value called by the field that it is for.
fn rejections_by_validator(world: &World, hook: DeclRef) -> Vec<Rule> {
    let facts = &world.program[hook.file].facts;
    let text_of = |node: NodeId| {
        if let NodeKind::Text(text) = &facts[node].kind { Some(text.as_str()) } else { None }
    };
    let marks = world.program[hook].annotations.iter().filter_map(|mark| facts.call(*mark));
    let fields: Vec<&str> = marks.flat_map(|mark| mark.positional()).filter_map(text_of).collect();
    let mut rewriter = Rewriter::of_params(|term| {
        let is_value = term.op == Op::Param { function: hook, index: 0 } && !fields.is_empty();
        is_value.then(|| term.relabel(|label| label.name = Some(fields.join("_or_").into())))
    });
    let rules = world.summary(hook).into_iter().flat_map(|summary| &summary.rules);
    rules
        .filter(|rule| rule.outcome.is_rejection())
        .filter_map(|rule| rule.map(&mut |term| rewriter.rewrite(term)))
        .collect()
}

/// An error that the framework raises and, unless a handler takes it, answers with `status`.
fn framework_error(class: &str, status: u16) -> Term {
    Term::error(class, vec![Term::named("framework_status", Term::number(status.into()))])
}
