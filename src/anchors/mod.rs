//! Anchors scenarios and invariants to the tests that are shown to exercise them.
//!
//! A test must reach the operation, and what it sends, asserts and is called must leave one
//! scenario.

mod assertions;
mod calls;
mod cases;
mod choice;
mod intent;
mod routes;
mod sent;
mod value;
mod walk;

use crate::entry::{EntryPoints, Trigger};
use crate::ir::{DeclKind, NodeKind};
use crate::link::{DeclRef, FileId, Program, Type};
use crate::model::{Block, BlockKind, Evidence, Scenario, ScenarioKind};
use rayon::prelude::*;
use routes::Routes;
use rustc_hash::{FxHashMap, FxHashSet};
use value::{Action, Claim, Subject};

/// A block's position, and that of one of its scenarios.
type Place = (usize, Option<usize>);

/// What the tests are read against.
struct Known<'a> {
    program: &'a Program,
    blocks: &'a [Block],
    routes: Routes<'a>,
    /// For each entry, the blocks that it leads to.
    of_entry: Vec<Vec<usize>>,
    /// The blocks whose whole operation a function is.
    of_operation: FxHashMap<DeclRef, Vec<usize>>,
    /// The scenarios and invariants whose rule a function states.
    of_function: FxHashMap<DeclRef, Vec<Place>>,
    handlers: FxHashSet<DeclRef>,
    /// The errors that scenarios end in, each with the names of the classes that it inherits from.
    errors: FxHashMap<&'a str, Vec<&'a str>>,
}

pub fn attach(program: &Program, entries: &EntryPoints, blocks: &mut [Block]) {
    let known = Known::new(program, entries, blocks);
    let files: Vec<FileId> = program.file_ids().collect();
    let anchors = files.par_iter().flat_map_iter(|file| known.anchors_in(*file));
    let mut anchors: Vec<(Place, usize, String)> = anchors.collect();
    anchors.sort();
    anchors.dedup_by_key(|(place, ..)| *place);
    for ((block, scenario), _, test) in anchors {
        match scenario {
            Some(scenario) => blocks[block].scenarios[scenario].test = Some(test),
            None => blocks[block].verified_by = Some(test),
        }
    }
}

impl<'a> Known<'a> {
    fn new(program: &'a Program, entries: &'a EntryPoints, blocks: &'a [Block]) -> Self {
        let mut known = Known {
            program,
            blocks,
            routes: Routes::new(program, entries),
            of_entry: Vec::new(),
            of_operation: FxHashMap::default(),
            of_function: FxHashMap::default(),
            handlers: FxHashSet::default(),
            errors: error_lineages(program, blocks),
        };
        let mut by_label: FxHashMap<(&str, &str), Vec<usize>> = FxHashMap::default();
        for (position, block) in blocks.iter().enumerate() {
            block
                .entries
                .iter()
                .for_each(|label| by_label.entry((&block.app, label)).or_default().push(position));
            known.add_functions(position, block);
        }
        for entry in &entries.entries {
            let led_to = by_label.get(&(&*entry.app, &*entry.label())).cloned().unwrap_or_default();
            if let Some(handler) = entry.handler {
                known.of_operation.entry(handler).or_default().extend(&led_to);
                known
                    .handlers
                    .extend(matches!(entry.trigger, Trigger::Route { .. }).then_some(handler));
            }
            known.of_entry.push(led_to);
        }
        for positions in known.of_operation.values_mut() {
            positions.sort_unstable();
            positions.dedup();
        }
        known
    }

    fn add_functions(&mut self, position: usize, block: &Block) {
        let own = (block.kind == BlockKind::Invariant).then(|| (None, block.evidence.first()));
        let of_scenarios =
            block.scenarios.iter().enumerate().map(|(at, it)| (Some(at), it.evidence.first()));
        for (scenario, evidence) in own.into_iter().chain(of_scenarios) {
            let Some(function) = evidence.and_then(|it| function_at(self.program, it)) else {
                continue;
            };
            self.of_function.entry(function).or_default().push((position, scenario));
            let is_enforced = block.source == self.program[function.file].source.path
                && choice::last_name(block.enforced.trim_end_matches("()"))
                    == self.program[function].name;
            if is_enforced && scenario.is_some() {
                self.of_operation.entry(function).or_default().push(position);
            }
        }
    }

    /// Each with its rank: the lower, the more surely the test is about it.
    fn anchors_in(&self, file: FileId) -> Vec<(Place, usize, String)> {
        let mut fixtures = FxHashMap::default();
        let mut anchors = Vec::new();
        for test in cases::test_cases(self.program, file) {
            let class = self.program.class_of(test.function);
            let set_up = || walk::Walk::fixture_of(self, test.function);
            let fixture = fixtures.entry(class).or_insert_with(set_up);
            let actions = walk::Walk::actions_of(self, test.function, fixture);
            let shown = actions.iter().filter_map(|action| self.shown_by(action, &test.title));
            let shown: Vec<(Place, bool)> = shown.collect();
            // A test that shows one thing is about it; others pass through it on their way.
            let rank = shown.len().min(3)
                + usize::from(actions.iter().filter(|it| !it.claims.is_empty()).count() > 1);
            anchors.extend(shown.into_iter().map(|(place, is_by_name)| {
                (place, rank + 4 * usize::from(is_by_name), test.name.clone())
            }));
        }
        anchors
    }

    fn subject(&self, function: DeclRef) -> Option<Subject> {
        let matters =
            self.of_operation.contains_key(&function) || self.of_function.contains_key(&function);
        let is_handler = self.handlers.contains(&function);
        matters.then_some(if is_handler {
            Subject::Handler(function)
        } else {
            Subject::Function(function)
        })
    }

    fn is_error(&self, name: &str) -> bool {
        self.errors.contains_key(name) || crate::summary::vocabulary::is_error_name(name)
    }

    /// Whether an error passes for `class`.
    fn is_kind_of(&self, error: &str, class: &str) -> bool {
        error.split(['.', ':']).any(|part| part == class)
            || matches!(class, "Error" | "Exception" | "RuntimeException" | "Throwable")
            || self
                .errors
                .get(choice::last_name(error))
                .is_some_and(|lineage| lineage.contains(&class))
    }

    /// With whether only the words of the test's title chose it.
    fn shown_by(&self, action: &Action, title: &str) -> Option<(Place, bool)> {
        let blocks = match action.subject {
            _ if action.claims.is_empty() => return None,
            Subject::Request(entry) => &self.of_entry[entry?],
            Subject::Handler(function) | Subject::Function(function) => {
                match self.of_operation.get(&function) {
                    Some(blocks) => blocks,
                    None => return Some((self.shown_inside(function, action)?, false)),
                }
            }
        };
        // A response is no exception: looking at it shows nothing until its status is named.
        let is_answered = matches!(action.subject, Subject::Function(_))
            || action.claims.iter().any(|it| matches!(it, Claim::Status(_) | Claim::Error(_)));
        let places = blocks
            .iter()
            .flat_map(|block| (0..self.blocks[*block].scenarios.len()).map(|it| (*block, it)));
        let places: Vec<(usize, usize)> = places.filter(|_| is_answered).collect();
        let scenarios: Vec<&Scenario> =
            places.iter().map(|(block, at)| &self.blocks[*block].scenarios[*at]).collect();
        let (at, is_by_name) = choice::single_out(self, &scenarios, action, Some(title))?;
        let (block, scenario) = places[at];
        // An entry point does more than the service that it calls; only its refusals are the same.
        let is_part = matches!(action.subject, Subject::Function(_))
            && self.blocks[block].scenarios[scenario].kind == ScenarioKind::Success
            && self.blocks[block].entries.iter().any(|label| !label.starts_with("export "));
        (!is_part).then_some(((block, Some(scenario)), is_by_name))
    }

    /// A test of a function inside one operation shows that function's own refusals. One of a
    /// constructor with a single check shows its invariant.
    fn shown_inside(&self, function: DeclRef, action: &Action) -> Option<Place> {
        let places = self.of_function.get(&function)?;
        if action.sent.fakes_failure {
            return None;
        }
        if let [invariant @ (_, None)] = places[..] {
            let facts = &self.program[function.file].facts;
            let throws = facts
                .nodes
                .iter()
                .filter(|it| it.owner == function.decl && matches!(it.kind, NodeKind::Throw(_)));
            let fails = action.claims.iter().any(|it| matches!(it, Claim::Error(_)));
            return (fails && throws.count() == 1).then_some(invariant);
        }
        let block = places[0].0;
        let scenarios: Vec<&Scenario> = self.blocks[block].scenarios.iter().collect();
        let (found, _) = choice::single_out(self, &scenarios, action, None)?;
        let is_own = places.iter().all(|(other, _)| *other == block)
            && places.contains(&(block, Some(found)));
        (is_own && scenarios[found].kind == ScenarioKind::Rejection).then_some((block, Some(found)))
    }
}

/// The innermost named function around a line.
fn function_at(program: &Program, evidence: &Evidence) -> Option<DeclRef> {
    let file = program.files.binary_search_by(|it| it.source.path.cmp(&evidence.file)).ok()?;
    let (file, facts) = (FileId(file as u32), &program.files[file].facts);
    let holds = |id: &crate::ir::DeclId| {
        let decl = &facts[*id];
        decl.kind.is_callable()
            && decl.kind != DeclKind::Closure
            && (decl.line..=decl.end_line).contains(&evidence.line)
    };
    facts.decl_ids().filter(holds).last().map(|it| file.decl(it))
}

fn error_lineages<'a>(
    program: &'a Program,
    blocks: &'a [Block],
) -> FxHashMap<&'a str, Vec<&'a str>> {
    let named =
        blocks.iter().flat_map(|block| &block.scenarios).filter_map(|it| it.error.as_deref());
    let mut errors: FxHashMap<&str, Vec<&str>> =
        named.map(|it| (choice::last_name(it), Vec::new())).collect();
    let decls = program
        .file_ids()
        .flat_map(|file| program[file].facts.decl_ids().map(move |it| file.decl(it)));
    for class in decls.filter(|it| program[*it].kind == DeclKind::Class) {
        let Some(lineage) = errors.get_mut(program[class].name.as_str()) else { continue };
        lineage.extend(program.ancestors(class).iter().filter_map(|ancestor| match ancestor {
            Type::Project(class, _) => Some(program[*class].name.as_str()),
            Type::External(path, _) => Some(choice::last_name(path)),
            _ => None,
        }));
    }
    errors
}
