//! Runs one function over terms instead of values, down every branch, and records what it
//! rejects and changes, and under which conditions.
//!
//! A call is followed in one of two ways. Mostly the callee's summary is lifted (`lifting`). Where
//! the caller knows more than a summary can, such as the exact class of a view or that a parameter
//! is the response, the callee's body is run in place (`in_place`).

mod bind;
mod builders;
mod calls;
mod closures;
mod conventions;
mod conversions;
mod decorators;
mod emit;
mod errors;
mod exits;
mod expressions;
mod finish;
mod flow;
mod frame;
mod in_place;
mod inlining;
mod keyed;
mod lifting;
mod loops;
mod modelled;
mod names;
mod objects;
mod outside;
mod path;
mod replies;
mod scopes;
mod serving;
mod standard;
mod transitions;
mod unrolling;
mod values;
mod watching;
mod writes;

pub use bind::with_arguments;
pub use conventions::logging::is_logging;
pub use errors::is_parser;
pub use objects::parent_constructors;
pub use scopes::is_about_rank;
pub use serving::{Onward, Request, Step};

use super::rule::{Rule, Site, Summary};
use super::world::{TOP_LEVEL, World};
use crate::ir::{Name, NodeId, NodeKind};
use crate::link::{DeclRef, NodeRef, Program};
use crate::term::{Label, Op, Term};
use frame::Frame;
use path::{Break, Flow, Path};
use values::{Slot, Values};

/// A function that takes more steps than this is summarised as far as it got.
const MOST_STEPS: u32 = 60_000;

pub struct Runner<'w> {
    world: &'w World<'w>,
    program: &'w Program,
    /// Only the summaries of lower levels may be used.
    level: u32,
    steps: u32,
    /// How many calls that a callee left open are being made, one inside the other.
    invocations: u32,
    /// The request being served, if this is a step on its path rather than a summary.
    request: Option<&'w Request<'w>>,
    frame: Frame<'w>,
    /// The frames that wait for it, innermost last.
    callers: Vec<Frame<'w>>,
    values: Values,
    path: Path,
    failures: Failures,
    found: Findings,
    watch: Option<watching::Watch>,
}

/// What has been recorded so far.
#[derive(Default)]
struct Findings {
    rules: Vec<Rule>,
    exits: Vec<Rule>,
    may_fail: bool,
    answers: bool,
    /// Whether the response was handed to code out of sight.
    lost_reply: bool,
    carried_out: Vec<Site>,
    cut_calls: Vec<Site>,
    guesses: Vec<Rule>,
    /// What a constructor's parent puts in the new object.
    inherited: Vec<Term>,
    unfinished: Vec<modelled::Unfinished>,
    is_in_hook: bool,
}

/// What may have gone wrong so far.
#[derive(Default)]
struct Failures {
    attempts: Vec<Attempt>,
    /// The errors of the `catch` blocks that are running.
    handling: Vec<Term>,
    /// Calls that could fail, for naming what a `try` is about.
    calls: Vec<Term>,
    /// Library calls with the failure that each is known to have.
    implied: Vec<(Term, Rule)>,
}

impl Failures {
    fn add(&mut self, attempt: Attempt) -> u32 {
        self.attempts.push(attempt);
        self.attempts.len() as u32 - 1
    }
}

/// A call or block that may have failed, until the code looks at its error.
struct Attempt {
    subject: Term,
    /// The failures that were traced.
    raises: Vec<Rule>,
    /// Whether there are others.
    may_fail: bool,
    always_fails: bool,
}

/// A call whose receiver and arguments have been evaluated.
#[derive(Clone)]
pub(crate) struct Call {
    node: NodeId,
    name: Name,
    /// The outside path of the callee, or empty.
    path: Name,
    /// `Null` if there is none.
    receiver: Term,
    args: Vec<Term>,
    label: Label,
}

impl Call {
    fn new(node: NodeId, name: Name, receiver: Term, args: Vec<Term>) -> Call {
        Call { node, name, path: Name::default(), receiver, args, label: Label::default() }
    }

    fn arg(&self, position: usize) -> Option<&Term> {
        crate::term::positional(&self.args).nth(position)
    }

    fn named(&self, name: &str) -> Option<&Term> {
        crate::term::named_among(&self.args, name)
    }

    /// The last name of a receiver that is a module or class.
    fn owner_name(&self) -> &str {
        match &self.receiver.op {
            Op::Global(name, _) => name.rsplit(['.', '/']).next().unwrap_or(name),
            _ => "",
        }
    }

    fn as_term(&self, decl: Option<DeclRef>) -> Term {
        let callee = crate::term::Callee { name: self.name.clone(), decl };
        let parts = [self.receiver.clone()].into_iter().chain(self.args.iter().cloned());
        Term::labelled(Op::Call(callee.into()), parts.collect(), self.label.clone())
    }
}

/// A bug in one function's summary must not cost the run.
fn guarded(run: impl FnOnce() -> Summary) -> Summary {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(run))
        .unwrap_or_else(|_| Summary { is_cut: true, ..Summary::default() })
}

impl<'w> Runner<'w> {
    pub fn summarise(world: &'w World<'w>, function: DeclRef, level: u32) -> Summary {
        guarded(|| Runner::new(world, function, level).run())
    }

    /// The value of one expression outside any run, such as an argument of a decorator.
    pub fn evaluate(world: &'w World<'w>, node: NodeRef) -> Term {
        let owner = node.file.decl(world.program[node].owner);
        let mut runner = Runner::new(world, owner, TOP_LEVEL);
        let value = runner.eval(node.node);
        runner.without_attempts(0)(&value)
    }

    fn new(world: &'w World<'w>, function: DeclRef, level: u32) -> Self {
        Runner {
            world,
            program: world.program,
            level,
            steps: 0,
            invocations: 0,
            request: None,
            frame: Frame::new(world.program, function),
            callers: Vec::new(),
            values: Values::default(),
            path: Path::default(),
            failures: Failures::default(),
            found: Findings::default(),
            watch: None,
        }
    }

    fn at(&self, node: NodeId) -> NodeRef {
        self.frame.file.node(node)
    }

    fn site(&self, node: NodeId) -> Site {
        let line = self.frame.facts.nodes.get(node.index()).map_or(1, |node| node.line);
        self.frame.line(line)
    }

    /// The member that is read from a node's value, and the call of that if there is one.
    fn chained_to(&self, node: NodeId) -> Option<(&'w Name, Option<&'w crate::ir::Call>)> {
        let facts = self.frame.facts;
        let member = NodeId(node.0 + 1);
        let NodeKind::Member { object, name } = &facts.nodes.get(member.index())?.kind else {
            return None;
        };
        let later = facts.node_ids().skip(member.index()).take(NEAREST_NODES);
        let call = later.filter_map(|it| facts.call(it)).find(|call| call.callee == member);
        (*object == node).then_some((name, call))
    }

    /// The name and the node of the call that is made on a node's value.
    fn next_call(&self, node: NodeId) -> Option<(&'w Name, NodeId)> {
        let facts = self.frame.facts;
        let member = NodeId(node.0 + 1);
        let NodeKind::Member { object, name } = &facts.nodes.get(member.index())?.kind else {
            return None;
        };
        let mut later = (member.0..facts.nodes.len() as u32).take(NEAREST_NODES).map(NodeId);
        let is_its_call = |it: &NodeId| facts.call(*it).is_some_and(|call| call.callee == member);
        Some((name, later.find(is_its_call).filter(|_| *object == node)?))
    }

    fn label_of(&self, node: NodeId) -> Label {
        self.world.label(self.program.type_of(self.at(node)))
    }

    /// Whether the error or result of a request is being turned into its response.
    fn is_answering(&self) -> bool {
        self.request.is_some_and(|request| request.is_answering)
    }
}

/// How far past a callee its call is looked for.
const NEAREST_NODES: usize = 200;
