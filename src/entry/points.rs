//! The ways into a program, and the code that stands in front of each.

use crate::ir::Name;
use crate::link::{DeclRef, FileId, Meaning, NodeRef};
use crate::model::Gap;
use serde::Serialize;

#[derive(Debug, Default)]
pub struct EntryPoints {
    /// Sorted by app, path or name, and method.
    pub entries: Vec<Entry>,
    pub gaps: Vec<Gap>,
    /// The declarations that look like routes and gave none, each with the reason.
    pub unread: Vec<Gap>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    pub app: String,
    pub trigger: Trigger,
    /// The query file that found it: `express`, `spring`.
    pub framework: String,
    /// The function or closure with the work in it, past wrappers, generated adapters and
    /// interfaces. A class where the framework supplies the method (a generic view).
    pub handler: Option<DeclRef>,
    /// The class that serves it, where `handler` is inherited from another.
    pub controller: Option<DeclRef>,
    pub handler_name: String,
    /// Where it is declared.
    pub file: FileId,
    pub line: u32,
    /// The call, decorator or annotation that declares it, with its options.
    pub declared_by: Option<NodeRef>,
    pub view: Option<View>,
    /// In the order in which they run: the app's, the routers', then its own.
    pub middleware: Vec<Middleware>,
    /// Nearest first.
    pub error_handlers: Vec<ErrorHandler>,
    /// The Spring advice and Nest filter classes that apply, nearest first. One may have no
    /// handler of its own and inherit all from a library.
    pub advice: Vec<DeclRef>,
}

/// The Python class that serves a route.
#[derive(Clone, Debug, Serialize)]
pub struct View {
    /// The class that was registered: the project's, or a library's own.
    pub class: Meaning,
    /// The method that the framework dispatches to: `get`, `partial_update`. Empty for any method.
    pub action: Name,
    /// The `as_view(…)` call or `@action(…)`, whose keyword arguments override class attributes.
    pub made_at: Option<NodeRef>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Trigger {
    Route { method: String, path: String, prefix_unknown: bool },
    Other { kind: EntryKind, name: String },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum EntryKind {
    Graphql,
    Rpc,
    Cli,
    Job,
    Consumer,
    Export,
}

/// Anything that runs before the handler: middleware, a wrapper, a decorator or annotation that
/// guards, a FastAPI dependency, a Nest guard or pipe, a Rust extractor of the project's own.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Middleware {
    /// As the code calls it, without arguments: `auth.required`, `PreAuthorize`.
    pub name: String,
    /// The expression that applies it, arguments included: `requireRole("admin")`.
    pub site: Option<NodeRef>,
    /// Where it is applied.
    pub file: FileId,
    pub line: u32,
    /// The project function that runs for each request: for a factory, the closure that it
    /// returns; for a guard class or an extractor, its checking method.
    pub function: Option<DeclRef>,
    /// Where it comes from if that is outside the project: `express-jwt.expressjwt`.
    pub external: Option<String>,
    /// Whether it turns away callers who are not signed in or not allowed. One that only looks
    /// for a user (optional authentication) is no gate.
    pub is_gate: bool,
    /// The call of the factory or constructor that made it, even if a variable held it since.
    pub made_at: Option<NodeRef>,
    /// The project class whose instance it is.
    pub class: Option<DeclRef>,
    /// Whether it is handed the next handler and returns a new one.
    pub wraps: bool,
    /// The argument that is the wrapped handler.
    pub inner: Option<NodeRef>,
    /// Whether it stands for a base class or a permission class of the view, which runs it itself.
    pub is_mixin: bool,
    /// When it runs, in a framework that has stages: `guard`, `pipe`, `preHandler`. Else empty.
    pub stage: Name,
    /// The position of the handler's parameter that it makes or checks: an extractor's, a pipe's.
    pub parameter: Option<usize>,
    /// Whether it runs no code: it only applies the middleware that follows it, or leaves a note.
    pub is_inert: bool,
    /// The status that the application is set up to give a caller with no credentials.
    pub challenge: Option<u16>,
    /// The lists of paths that it reads from the application's settings, by the name of their
    /// field.
    pub settings: Vec<(Name, Vec<String>)>,
}

/// Project code that turns an error into a response: Express error middleware, an
/// `exception_handler`, an `@ExceptionHandler`, an `ExceptionMapper`, a Nest filter.
#[derive(Clone, Debug, Serialize)]
pub struct ErrorHandler {
    pub function: DeclRef,
    /// The classes that it is registered for; none means every error, unless it has a `status`.
    pub classes: Vec<Meaning>,
    /// The status code that it is registered for.
    pub status: Option<u16>,
    /// The filter, advice or mapper class that was registered, which may inherit `function`.
    pub class: Option<DeclRef>,
}

impl EntryKind {
    pub fn name(self) -> &'static str {
        match self {
            EntryKind::Graphql => "graphql",
            EntryKind::Rpc => "rpc",
            EntryKind::Cli => "cli",
            EntryKind::Job => "job",
            EntryKind::Consumer => "consumer",
            EntryKind::Export => "export",
        }
    }
}

impl Entry {
    /// `POST /orders/{id}/cancel` or `job nightly-billing`.
    pub fn label(&self) -> String {
        match &self.trigger {
            Trigger::Route { method, path, .. } => format!("{method} {path}"),
            Trigger::Other { kind, name } => format!("{} {name}", kind.name()),
        }
    }

    pub fn gate(&self) -> Option<&Middleware> {
        self.middleware.iter().find(|middleware| middleware.is_gate)
    }
}
