//! Runs one function over terms instead of values, down every branch, and records what it
//! rejects and changes, and under which conditions.

mod announcements;
mod calls;
mod closures;
mod collections;
mod effects;
mod emit;
mod errors;
mod exits;
mod expressions;
mod finish;
mod flow;
mod inlining;
mod library;
mod lifting;
mod logging;
mod loops;
mod names;
mod objects;
mod optionals;
mod outside;
mod queries;
mod responses;
mod spoken;
mod statements;
mod statuses;
mod stores;
mod validation;
mod writes;
mod written;

pub use errors::is_parser;
pub use objects::{class_of, parent_constructors, preset_fields};
pub use statuses::{status_named, status_of_reason, view_status};
pub use validation::violation;

use super::rule::{Condition, Rule, Site, Summary};
use super::world::World;
use crate::ir::{FileFacts, Language, LocalId, Name, NodeId};
use crate::link::{DeclRef, FileId, NodeRef, Program};
use crate::term::{Label, Op, Term};
use rustc_hash::FxHashMap;

/// A function that takes more steps than this is summarised as far as it got.
const MOST_STEPS: u32 = 30_000;

pub struct Runner<'w> {
    world: &'w World<'w>,
    program: &'w Program,
    facts: &'w FileFacts,
    language: Language,
    function: DeclRef,
    file: FileId,
    level: u32,
    steps: u32,

    /// Locals that are bound once.
    fixed: FxHashMap<LocalId, Term>,
    /// All that can differ between two branches.
    slots: Vec<(Slot, Term)>,
    path: Vec<Condition>,
    flow: Flow,
    /// For each side of each branch so far, whether the other side only rejects.
    passed_forks: Vec<bool>,
    /// Branches that left early, with the count of `leaves` after them.
    early_forks: Vec<(u32, u32)>,
    /// How many paths have left without rejecting: by return, break or continue.
    leaves: u32,
    each: Option<Term>,
    breaks: Vec<Break>,

    /// The function or closure whose body is running, innermost last.
    frames: Vec<DeclRef>,
    rules: Vec<Rule>,
    exits: Vec<Rule>,
    attempts: Vec<Attempt>,
    /// The errors of the `catch` blocks that are running.
    handling: Vec<u32>,
    /// Calls that could fail, for naming what a `try` is about.
    calls: Vec<Term>,
    may_fail: bool,
    /// The statement being run, whose value nothing uses.
    statement: Option<NodeId>,
    carried_out: Vec<Site>,
    /// What a constructor's parent puts in the new object.
    inherited: Vec<Term>,
    /// Library calls with the failure that each is known to have.
    implied: Vec<(Term, Rule)>,
}

#[derive(Clone, PartialEq)]
enum Slot {
    Local(LocalId),
    Field(Term),
    /// The status that was set for a response not yet sent.
    Status,
    /// An error message that was flashed to the user.
    Complaint,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    Goes,
    Left,
    Rejected,
}

/// Where a `break` or `continue` left the innermost loop.
struct Break {
    path: Vec<Condition>,
    slots: Vec<(Slot, Term)>,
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
struct Call {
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

impl<'w> Runner<'w> {
    pub fn summarise(world: &'w World<'w>, function: DeclRef, level: u32) -> Summary {
        // A bug in one function's summary must not cost the run.
        let run = std::panic::AssertUnwindSafe(|| Runner::new(world, function, level).run());
        std::panic::catch_unwind(run)
            .unwrap_or_else(|_| Summary { is_cut: true, ..Summary::default() })
    }

    /// The value of one expression outside any run, such as an argument of a decorator.
    pub fn evaluate(world: &'w World<'w>, node: NodeRef) -> Term {
        let owner = node.file.decl(world.program[node].owner);
        Runner::new(world, owner, super::world::TOP_LEVEL).eval(node.node)
    }

    fn new(world: &'w World<'w>, function: DeclRef, level: u32) -> Self {
        let file = &world.program[function.file];
        Runner {
            world,
            program: world.program,
            facts: &file.facts,
            language: file.source.language,
            function,
            file: function.file,
            level,
            steps: 0,
            fixed: FxHashMap::default(),
            slots: Vec::new(),
            path: Vec::new(),
            flow: Flow::Goes,
            passed_forks: Vec::new(),
            early_forks: Vec::new(),
            leaves: 0,
            each: None,
            breaks: Vec::new(),
            frames: vec![function],
            rules: Vec::new(),
            exits: Vec::new(),
            attempts: Vec::new(),
            handling: Vec::new(),
            calls: Vec::new(),
            may_fail: false,
            statement: None,
            carried_out: Vec::new(),
            inherited: Vec::new(),
            implied: Vec::new(),
        }
    }

    fn at(&self, node: NodeId) -> NodeRef {
        self.file.node(node)
    }

    fn site(&self, node: NodeId) -> Site {
        Site { file: self.file, line: self.facts[node].line }
    }

    /// The source that follows a call, for seeing what is chained to it.
    fn text_after(&self, call: &Call) -> &str {
        let end = self.facts[call.node].span.end as usize;
        self.program[self.file].source.text.get(end..).unwrap_or("").trim_start()
    }

    fn label_of(&self, node: NodeId) -> Label {
        self.world.label(self.program.type_of(self.at(node)))
    }

    fn slot(&self, wanted: &Slot) -> Option<&Term> {
        self.slots.iter().find(|(slot, _)| slot == wanted).map(|(_, value)| value)
    }

    fn set_slot(&mut self, wanted: Slot, value: Term) {
        match self.slots.iter_mut().find(|(slot, _)| *slot == wanted) {
            Some((_, old)) => *old = value,
            None => self.slots.push((wanted, value)),
        }
    }

    fn frame(&self) -> DeclRef {
        self.frames.last().copied().unwrap_or(self.function)
    }
}
