//! A bounded evaluator that runs set-up code forwards over the neutral form.
//!
//! It takes both sides of a condition that it cannot decide, and puts off every call that cannot
//! lead to a route until someone needs its result.

mod builtins;
mod calls;
mod conditions;
mod expressions;
mod members;
mod objects;
mod reach;
mod roots;
mod settings;
mod statements;
mod texts;
mod value;

pub use reach::{lineage, outside_bases};
pub use value::*;

use super::companions::Companions;
use super::documents::settings::SettingsFiles;
use super::frameworks::django_settings;
use super::rules::Rules;
use super::tree::{RouterId, Tree};
use super::{Entry, Middleware};
use crate::config::Config;
use crate::ir::*;
use crate::link::{DeclRef, FileId, NodeRef, Program};
use crate::model::Gap;
use reach::Reach;
use rustc_hash::{FxHashMap, FxHashSet};

/// Steps for the whole run: this many, and two more for each node of the program.
const BASE_STEPS: u64 = 1_000_000;
/// Steps for working out one value that was put off.
const VALUE_STEPS: u64 = 5_000;
/// Nested expressions and calls together.
const MAX_DEPTH: u32 = 3_000;

pub struct Evaluator<'p> {
    pub program: &'p Program,
    pub config: &'p Config,
    pub rules: &'p Rules<'p>,
    pub tree: Tree<'p>,
    pub heap: Heap<'p>,
    /// The entry points that are not routes.
    pub entries: Vec<Entry>,
    pub gaps: Vec<Gap>,
    pub companions: Companions<'p>,
    /// Functions whose own annotation names a route, once some router has taken them.
    pub registered: FxHashSet<DeclRef>,
    /// Whether each function turns callers away, given whether its name speaks of access.
    pub verdicts: FxHashMap<(DeclRef, bool), bool>,
    /// Route calls whose path could not be worked out.
    pub unknown_paths: Vec<NodeRef>,
    /// The route calls that were run on a router.
    pub performed: FxHashSet<NodeRef>,
    /// Declarations that look like routes and gave none.
    pub unread: Vec<Gap>,
    /// The Python decorators that are being read, which may use each other.
    pub open_decorators: Vec<DeclRef>,
    pub django: django_settings::Known,
    /// The Rust types that a macro makes into extractors, with the use of that macro.
    pub macro_extractors: Option<FxHashMap<Name, NodeRef>>,
    /// What each function has injected into it.
    pub injections: FxHashMap<DeclRef, Vec<Middleware>>,
    reach: Reach,
    pub settings_files: std::cell::OnceCell<SettingsFiles<'p>>,
    decorations: std::cell::OnceCell<FxHashMap<Name, DeclRef>>,
    /// The `config` of each Flask app.
    configs: FxHashMap<RouterId, Value>,
    /// Variables, static fields, and the last router that each instance field held.
    globals: FxHashMap<DeclRef, Held>,
    /// The latest run of each declaration, and the latest instance of each class.
    runs: FxHashMap<DeclRef, usize>,
    instances: FxHashMap<DeclRef, Value>,
    assumed: FxHashMap<(FileId, LocalId), RouterId>,
    /// Relevant closures, in case only code outside the project calls them.
    waiting: Vec<Value>,
    calls: Vec<DeclRef>,
    flow: Flow,
    /// How many undecided conditions enclose the code that is running.
    doubt: u32,
    depth: u32,
    steps_left: u64,
    /// The current piece of work stops when `steps_left` falls to this.
    floor: u64,
    /// The same for the module or function that the run started from.
    root_floor: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Flow {
    Next,
    Continue,
    Break,
    Return,
}

/// Where code is running.
#[derive(Clone, Copy)]
struct At {
    file: FileId,
    frame: usize,
}

impl<'p> Evaluator<'p> {
    pub fn new(program: &'p Program, config: &'p Config, rules: &'p Rules<'p>) -> Self {
        let nodes: usize = program.files.iter().map(|file| file.facts.nodes.len()).sum();
        Evaluator {
            program,
            config,
            rules,
            tree: Tree::default(),
            heap: Heap::default(),
            entries: Vec::new(),
            gaps: Vec::new(),
            companions: Companions::new(program),
            registered: FxHashSet::default(),
            performed: FxHashSet::default(),
            unread: Vec::new(),
            open_decorators: Vec::new(),
            django: Default::default(),
            macro_extractors: None,
            settings_files: Default::default(),
            decorations: Default::default(),
            configs: FxHashMap::default(),
            verdicts: FxHashMap::default(),
            unknown_paths: Vec::new(),
            injections: FxHashMap::default(),
            reach: Reach::new(program, rules),
            globals: FxHashMap::default(),
            runs: FxHashMap::default(),
            instances: FxHashMap::default(),
            assumed: FxHashMap::default(),
            waiting: Vec::new(),
            calls: Vec::new(),
            flow: Flow::Next,
            doubt: 0,
            depth: 0,
            steps_left: BASE_STEPS + 2 * nodes as u64,
            floor: 0,
            root_floor: 0,
        }
    }

    /// The value of an expression that stands outside any running code, as in an annotation.
    pub fn evaluate(&mut self, node: NodeRef) -> Held {
        let at = self.outside(node);
        self.within(VALUE_STEPS, |this| this.held(at, node.node))
    }

    /// The arguments of a call or annotation that stands outside any running code.
    pub fn arguments_of(&mut self, node: NodeRef) -> Vec<Argument> {
        let Some(call) = self.facts(node.file).call(node.node) else { return Vec::new() };
        let at = self.outside(node);
        self.within(VALUE_STEPS, |this| this.arguments(at, call))
    }

    pub fn gap(&mut self, site: NodeRef, reason: &str) {
        self.gaps.push(self.gap_at(site.file, self.program[site].line, reason));
    }

    /// Notes a class whose entry points are all missing.
    pub fn lose_routes(&mut self, class: DeclRef, reason: &str) {
        let gap = self.gap_at(class.file, self.program[class].line, reason);
        self.unread.push(gap.clone());
        self.gaps.push(gap);
    }

    pub fn gap_at(&self, file: FileId, line: u32, reason: &str) -> Gap {
        Gap {
            file: self.program[file].source.path.clone(),
            line: Some(line),
            reason: reason.into(),
        }
    }

    pub fn facts(&self, file: FileId) -> &'p FileFacts {
        &self.program[file].facts
    }

    pub fn language(&self, file: FileId) -> Language {
        self.program[file].source.language
    }

    /// What a node is called, for names and holes.
    pub fn name_of(&self, node: NodeRef) -> &'p str {
        self.facts(node.file).last_name(node.node).map_or("", Name::as_str)
    }

    /// Counts one step, unless the budget is spent.
    pub fn step(&mut self) -> bool {
        let can_go_on = self.steps_left > self.floor && self.depth < MAX_DEPTH;
        self.steps_left -= u64::from(can_go_on);
        can_go_on
    }

    fn outside(&mut self, node: NodeRef) -> At {
        let owner = node.file.decl(self.program[node].owner);
        let known = self.runs.get(&owner).copied();
        let frame = known.unwrap_or_else(|| self.new_frame(owner, None, Value::Unknown));
        At { file: node.file, frame }
    }

    fn new_frame(&mut self, decl: DeclRef, parent: Option<usize>, this: Value) -> usize {
        let locals = FxHashMap::default();
        self.heap.frames.push(Frame { decl, parent, this, locals, result: None });
        self.heap.frames.len() - 1
    }

    /// Does `work` apart from the code that is running, in at most `steps`.
    fn within<T>(&mut self, steps: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let floor = self.floor.max(self.steps_left.saturating_sub(steps));
        self.apart(floor, self.doubt, work)
    }

    fn apart<T>(&mut self, floor: u64, doubt: u32, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = (self.floor, self.doubt, self.flow);
        (self.floor, self.doubt, self.flow) = (floor, doubt, Flow::Next);
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        (self.floor, self.doubt, self.flow) = before;
        result
    }
}
