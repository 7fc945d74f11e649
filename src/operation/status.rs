//! Follows an error to the HTTP status that a route answers with. Where the trail breaks there is
//! no status.

use crate::entry::{Entry, ErrorHandler};
use crate::ir::{DeclKind, Language, NodeId, TypeRef};
use crate::link::{DeclRef, FileId, Meaning, Type};
use crate::phrase::error_name;
use crate::summary::rule::{Outcome, Rule};
use crate::summary::run::{Runner, class_of, status_of_reason};
use crate::summary::world::World;
use crate::term::{Op, Rewriter, Term, positional};

/// The methods through which a Rust error becomes a response.
pub const RESPONDERS: &[&str] =
    &["into_response", "error_response", "status_code", "respond_to", "response"];

/// Errors that only carry the status that they are given.
const CARRIERS: &[&str] = &[
    "HTTPException",
    "HttpException",
    "ResponseStatusException",
    "HTTPError",
    "HttpError",
    "createError",
    "WebApplicationException",
    "APIException",
    "ClientErrorException",
    "ErrorResponseException",
];

/// What came of handing an error to a function.
enum Handled {
    Status(u16),
    /// It answers, but not with one status that can be known.
    Unknown,
    PassedOn,
}

pub fn of_error(world: &World, entry: Option<&Entry>, error: &Term) -> Option<u16> {
    if let Some(status) =
        error_name(error).and_then(|name| world.config.statuses.get(name.as_str()))
    {
        return Some(*status);
    }
    let error = error.cause();
    if error.op == Op::Response {
        return error.parts[0].as_status();
    }
    let is_concrete = matches!(
        error.op,
        Op::Record(_) | Op::Symbol(..) | Op::Sentinel(_) | Op::Response | Op::Number(_) | Op::Tuple
    );
    let Some(entry) = entry.filter(|_| is_concrete) else {
        return error.class().filter(|class| class.name() == "Http404").map(|_| 404);
    };
    let language =
        world.program[entry.handler.map_or(entry.file, |handler| handler.file)].source.language;
    if language == Language::Rust {
        return of_rust_error(world, entry, &error, 0);
    }
    let own = own_status(world, entry, &error, language);
    for handler in handlers_for(world, entry, &error, own.is_some()) {
        match run(world, handler.function, &error, own) {
            Handled::Status(status) => return Some(status),
            Handled::Unknown => return None,
            Handled::PassedOn => {}
        }
    }
    own.or_else(|| is_unhandled(world, entry, &error).then_some(500))
        .filter(|_| !has_shared_advice(world, entry, &error))
}

/// Whether advice in another module may take the error: Spring finds it by scanning, we cannot.
fn has_shared_advice(world: &World, entry: &Entry, error: &Term) -> bool {
    let program = world.program;
    let app = program.app_of(entry.file);
    let is_used = |module: &crate::link::App| {
        // It may come in through another module's dependencies.
        let dependencies = program.apps.iter().flat_map(|app| &app.dependencies);
        module.folder != app.folder
            && dependencies.into_iter().any(|dependency| dependency.ends_with(&module.name))
    };
    let names_it = |annotation: &str| {
        error.class().is_some_and(|class| {
            class.lineage.iter().any(|name| annotation.contains(name.as_str()))
        }) || annotation.contains("(Exception.class")
            || annotation.contains(" Exception.class")
    };
    world.advice.iter().any(|(handler, annotation)| {
        is_used(program.app_of(handler.file)) && names_it(program.text(*annotation))
    })
}

/// The handlers that may get the error, the one registered for its nearest class first.
fn handlers_for<'e>(
    world: &World,
    entry: &'e Entry,
    error: &Term,
    has_own_status: bool,
) -> Vec<&'e ErrorHandler> {
    let lineage = error.class().map(|class| &class.lineage[..]).unwrap_or_default();
    let distance = |class: &Meaning| {
        let name = match class {
            Meaning::Decl(decl) => world.program[*decl].name.as_str(),
            Meaning::External(path) => path.rsplit('.').next()?,
            _ => return None,
        };
        // Starlette and Django answer their own errors before any catch-all sees them.
        let is_catch_all = matches!(name, "Exception" | "RuntimeException" | "Throwable" | "Error")
            && !(has_own_status && matches!(entry.framework.as_str(), "fastapi" | "django"));
        let is_family = has_own_status
            && matches!(name, "HttpException" | "HTTPException" | "WebApplicationException");
        lineage
            .iter()
            .position(|own| own == name)
            .or(is_family.then_some(50))
            .or(is_catch_all.then_some(99))
    };
    let rank = |handler: &ErrorHandler| {
        if handler.classes.is_empty() {
            Some(100)
        } else {
            handler.classes.iter().filter_map(distance).min()
        }
    };
    let mut handlers: Vec<(usize, &ErrorHandler)> =
        entry.error_handlers.iter().filter_map(|handler| Some((rank(handler)?, handler))).collect();
    handlers.sort_by_key(|(rank, _)| *rank);
    handlers.into_iter().map(|(_, handler)| handler).collect()
}

/// Runs a handler's summary on one error.
fn run(world: &World, function: DeclRef, error: &Term, own: Option<u16>) -> Handled {
    let Some(summary) = world.summary(function) else { return Handled::Unknown };
    let is_error = |term: &Term| match &term.op {
        Op::This => world.program[function.file].source.language == Language::Rust,
        Op::Param { function: owner, .. } => {
            *owner == function
                && term.label.name.as_ref().is_some_and(|name| {
                    is_error_parameter(name)
                        || world.program[function].params.len() == 1 && name != "c" && name != "ctx"
                })
        }
        Op::Failure => true,
        // gin's middleware reads the errors that handlers left in the context.
        Op::Field(name) => {
            name == "Err"
                && term.contains(|part| matches!(&part.op, Op::Field(name) if name == "Errors"))
        }
        _ => false,
    };
    let mut rewriter = Rewriter::of_params(|term| match &term.op {
        _ if is_error(term) => Some(error.clone()),
        Op::Field(name)
            if is_error(&term.parts[0])
                && !matches!(name.as_str(), "__class__" | "constructor")
                && error.part_named(name).is_none() =>
        {
            let is_status = name.to_ascii_lowercase().contains("status");
            let is_complete = error.class().is_some_and(|class| {
                class.decl.is_some() || class.name() == "Error" || class.name().ends_with("Error")
            });
            own.filter(|_| is_status).map(|own| Term::number(own.into())).or_else(|| {
                (is_complete && !matches!(name.as_str(), "name" | "message")).then(Term::null)
            })
        }
        Op::Call(callee) if is_error(&term.parts[0]) && callee.name.starts_with("getStatus") => {
            own.map(|own| Term::number(own.into()))
        }
        Op::Call(callee) if is_error(&term.parts[0]) && term.parts.len() == 1 => {
            method_value(world, error, &callee.name)
        }
        _ => None,
    });
    let mut statuses = Vec::new();
    let mut passes_on = false;
    for rule in summary
        .rules
        .iter()
        .chain(&summary.exits)
        .filter_map(|rule| rule.map(&mut |term| rewriter.rewrite(term)))
    {
        passes_on |=
            matches!(&rule.outcome, Outcome::Raise { error, .. } if error.op != Op::Response);
        statuses.extend(answer(world, &rule, function));
    }
    statuses.dedup();
    match statuses.as_slice() {
        [Some(status)] => Handled::Status(*status),
        [] if passes_on => Handled::PassedOn,
        _ => Handled::Unknown,
    }
}

fn is_error_parameter(name: &str) -> bool {
    let name = name.trim_start_matches('_').to_ascii_lowercase();
    matches!(name.as_str(), "e" | "ex" | "exc" | "err" | "t")
        || name.ends_with("error")
        || name.ends_with("exception")
}

/// What a method of the error's own class returns for it.
fn method_value(world: &World, error: &Term, method: &str) -> Option<Term> {
    let Meaning::Decl(method) =
        world.program.member(&Meaning::Decl(type_of(world, error)?), method)
    else {
        return None;
    };
    let value = world.summary(method)?.value.as_ref()?;
    Some(Rewriter::of_params(|term| (term.op == Op::This).then(|| error.clone())).rewrite(value))
}

/// The status that a rule of a handler answers with: the inner `None` if it cannot be known.
fn answer(world: &World, rule: &Rule, function: DeclRef) -> Option<Option<u16>> {
    match &rule.outcome {
        Outcome::Respond { status, .. } => Some(status.as_status()),
        Outcome::Raise { error, .. } if error.op == Op::Response => {
            Some(error.parts[0].as_status())
        }
        Outcome::Return(value) => match (
            &value.op,
            declared_status(world, function.file, &world.program[function].annotations),
        ) {
            (Op::Response, _) => Some(value.parts[0].as_status()),
            (Op::Number(_), _) => Some(value.as_status()),
            (_, Some(declared)) => Some(Some(declared)),
            (Op::Null, _) => None,
            _ => Some(None),
        },
        _ => None,
    }
}

/// The status in `@ResponseStatus`, `@HttpCode` or a route decorator's `status_code`.
pub fn declared_status(world: &World, file: FileId, annotations: &[NodeId]) -> Option<u16> {
    let facts = &world.program[file].facts;
    annotations.iter().find_map(|&annotation| {
        let call = facts.call(annotation)?;
        let value = match facts.last_name(annotation)?.as_str() {
            "ResponseStatus" | "HttpCode" => {
                call.named("code").or(call.named("value")).or(call.positional().next())
            }
            _ => call.named("status_code"),
        };
        Runner::evaluate(world, file.node(value?)).as_status()
    })
}

/// The status that the framework itself gives this error.
fn own_status(world: &World, entry: &Entry, error: &Term, language: Language) -> Option<u16> {
    let class = error.class()?;
    let decl = class.decl.map(|decl| (decl.file, &world.program[decl].annotations));
    if let Some(status) =
        decl.and_then(|(file, annotations)| declared_status(world, file, annotations))
    {
        return Some(status);
    }
    if let Some(status) = error.part_named("framework_status") {
        return status.as_status();
    }
    let parts = if matches!(error.op, Op::Sentinel(_)) { &error.parts[0] } else { error };
    let named = ["status", "status_code", "statusCode", "code"]
        .iter()
        .find_map(|name| parts.part_named(name)?.as_status());
    let outside =
        class.lineage.last().filter(|_| class.decl.is_none() || class.lineage.len() > 1)?;
    let given = named.or_else(|| positional(&parts.parts).find_map(Term::as_status));
    let by_reason = |suffix: &str| {
        status_of_reason(outside.strip_suffix(suffix)?).filter(|status| *status >= 400)
    };
    match (entry.framework.as_str(), outside.as_str()) {
        (_, name) if CARRIERS.contains(&name) => given,
        ("express" | "koa" | "fastify", _) => {
            parts.part_named("status").or(parts.part_named("statusCode")).and_then(Term::as_status)
        }
        ("nestjs" | "jax-rs", "NotAuthorizedException") => Some(401),
        ("nestjs" | "jax-rs", _) => by_reason("Exception"),
        ("django", "Http404") => Some(404),
        ("django", "PermissionDenied") => Some(403),
        ("django", "ParseError" | "SuspiciousOperation") => Some(400),
        ("django", "Throttled") => Some(429),
        ("django", "ValidationError") => entry
            .handler
            .filter(|handler| {
                imports(world, handler.file, "rest_framework")
                    && !imports(world, handler.file, "django.core.exceptions")
            })
            .map(|_| 400),
        ("django" | "flask", _) => named.or_else(|| by_reason("")),
        _ if language == Language::Go && class.name() == "Error" => given,
        _ => None,
    }
}

fn imports(world: &World, file: FileId, module: &str) -> bool {
    world.program[file].facts.imports.iter().any(|import| import.module.starts_with(module))
}

/// An error that nothing in sight handles is a 500, if nothing out of sight can.
fn is_unhandled(world: &World, entry: &Entry, error: &Term) -> bool {
    let is_plain = |name: &str| {
        matches!(
            name,
            "Error"
                | "Exception"
                | "RuntimeException"
                | "IllegalArgumentException"
                | "IllegalStateException"
                | "UnsupportedOperationException"
                | "ValueError"
        )
    };
    let may_catch = entry
        .middleware
        .iter()
        .any(|middleware| !middleware.is_gate && middleware.function.is_some());
    let ends_plainly =
        error.class().and_then(|class| class.lineage.last()).is_some_and(|root| is_plain(root));
    let has_unseen_handlers = || {
        let app = &world.program.app_of(entry.file).dependencies;
        app.iter()
            .any(|dependency| dependency.contains("problem") || dependency.contains("security"))
    };
    matches!(entry.framework.as_str(), "spring" | "fastapi" | "nestjs")
        && ends_plainly
        && !may_catch
        && !has_unseen_handlers()
}

fn type_of(world: &World, error: &Term) -> Option<DeclRef> {
    let decl = match &error.op {
        Op::Symbol(_, owner) => (*owner)?,
        _ => error.class()?.decl?,
    };
    if world.program[decl].kind == DeclKind::Variant {
        world.program.class_of(decl)
    } else {
        Some(decl)
    }
}

fn of_rust_error(world: &World, entry: &Entry, error: &Term, conversions: u32) -> Option<u16> {
    match error.op {
        Op::Number(_) => return error.as_status(),
        Op::Response | Op::Tuple => return error.parts.first()?.as_status(),
        _ => {}
    }
    let Some(class) = type_of(world, error) else {
        let wrapped =
            || of_rust_error(world, entry, &in_variant(world, entry, error)?, conversions + 1);
        return error.part_named("status").map_or_else(wrapped, Term::as_status);
    };
    let own = |name: &&str| {
        world.program.members(class).iter().copied().find(|member| {
            world.program[*member].name == *name && world.program[*member].kind.is_callable()
        })
    };
    let responder = RESPONDERS.iter().find_map(own);
    if let Some(responder) = responder {
        return match run(world, responder, error, None) {
            Handled::Status(status) => Some(status),
            _ => None,
        };
    }
    converted(world, entry, error, class)
        .filter(|_| conversions < 3)
        .and_then(|error| of_rust_error(world, entry, &error, conversions + 1))
}

/// An outside error inside the one variant of the handler's error type that holds it.
fn in_variant(world: &World, entry: &Entry, error: &Term) -> Option<Term> {
    let program = world.program;
    let Type::Fallible(both) = program.type_of_decl(entry.handler?) else { return None };
    let holds_it = |variant: &&DeclRef| matches!(&program[**variant].ty, Some(TypeRef::Tuple(payload)) if payload.iter().any(|ty| ty.last_name().zip(error.class()).is_some_and(|(name, class)| name == class.name())));
    let variant = program.members(world.label(&both.1).entity?).iter().find(holds_it)?;
    Some(Term::new(Op::Record(class_of(program, *variant).into()), vec![error.clone()]))
}

/// What `?` turns an error into, through a `From` impl.
fn converted(world: &World, entry: &Entry, error: &Term, class: DeclRef) -> Option<Term> {
    let wanted = match world.program.type_of_decl(entry.handler?) {
        Type::Fallible(both) => world.label(&both.1).entity,
        _ => None,
    };
    let takes_it = |from: &&DeclRef| {
        let param = world.program[**from].params.first();
        param.is_some_and(|param| {
            world.label(world.program.type_of_local(from.file, param.local)).entity == Some(class)
        })
    };
    let mut conversions = world.conversions.iter().filter(takes_it);
    let from = conversions
        .clone()
        .find(|from| wanted.is_some() && world.program.class_of(**from) == wanted)
        .or_else(|| conversions.next().filter(|_| conversions.next().is_none()))?;
    let value = world.summary(*from)?.value.as_ref()?;
    let made =
        Rewriter::of_params(|term| matches!(term.op, Op::Param { .. }).then(|| error.clone()))
            .rewrite(value);
    made.class()
        .and_then(|made| made.decl)
        .is_none_or(|decl| class_of(world.program, decl).decl != Some(class))
        .then_some(made)
}
