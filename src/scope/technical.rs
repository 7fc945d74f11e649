//! How a unit is built: its modules, its interfaces, the path of a request, the systems it needs.

use super::infrastructure::{self, STORES};
use super::report::{Export, TechnicalProfile};
use super::slices::{Slice, Slices, handler_file};
use crate::entry::{EntryKind, Trigger};
use crate::group::{file_stem, is_noise, key_words};
use crate::ir::DeclKind;
use crate::link::{DeclRef, FileId, Program};
use crate::words::ranked;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// Further down, nearly everything reaches everything.
const CALL_DEPTH: usize = 5;
const FLOW_STEPS: usize = 4;
const MODULES_SHOWN: usize = 6;
const INTERFACES_SHOWN: usize = 12;

pub fn describe(slices: &Slices, slice: &Slice, exports: &[Export]) -> TechnicalProfile {
    let program = slices.program;
    let handlers: Vec<DeclRef> = slice.entries.iter().filter_map(|entry| entry.handler).collect();
    let reached = reach(program, &handlers);
    let touched: BTreeSet<FileId> =
        reached.iter().map(|function| function.file).chain(slice.files.iter().copied()).collect();
    let systems: BTreeSet<&str> =
        touched.iter().flat_map(|file| infrastructure::of_file(&program[*file])).collect();
    let is_own = |function: &&DeclRef| slice.files.contains(&function.file);
    let mut modules = ranked(slice.entries.iter().map(|entry| handler_file(entry)));
    modules.truncate(MODULES_SHOWN / 2);
    for file in ranked(reached.iter().filter(is_own).map(|function| function.file))
        .into_iter()
        .chain(by_size(program, slice))
    {
        if modules.len() < MODULES_SHOWN && !modules.contains(&file) {
            modules.push(file);
        }
    }
    let named =
        reached.iter().filter(is_own).filter(|function| !program[**function].name.is_empty());
    let visible = named
        .filter(|function| program[**function].flags.is_exported || handlers.contains(function));
    let mut public_interfaces: Vec<String> =
        visible.map(|function| signature(program, *function)).collect();
    if public_interfaces.is_empty() {
        public_interfaces = exports.iter().map(|export| export.name.clone()).collect();
    }
    public_interfaces.dedup();
    public_interfaces.truncate(INTERFACES_SHOWN);
    let without_extension =
        |file: &FileId| slices.path(*file).rsplit_once('.').map_or("", |(stem, _)| stem).to_owned();
    TechnicalProfile {
        primary_modules: modules.iter().map(without_extension).collect(),
        public_interfaces,
        data_flow_summary: data_flow(slices, slice, handlers, modules.first().copied(), &systems),
        infrastructure_deps: systems.into_iter().map(str::to_owned).collect(),
    }
}

fn by_size(program: &Program, slice: &Slice) -> Vec<FileId> {
    let mut files: Vec<FileId> = slice.files.iter().copied().collect();
    files.sort_by_key(|file| Reverse(program[*file].facts.nodes.len()));
    files
}

/// The nearest first.
fn reach(program: &Program, handlers: &[DeclRef]) -> Vec<DeclRef> {
    let mut seen = FxHashSet::default();
    let mut reached: Vec<DeclRef> =
        handlers.iter().copied().filter(|handler| seen.insert(*handler)).collect();
    let mut start = 0;
    for _ in 0..CALL_DEPTH {
        let callees = reached[start..].iter().flat_map(|function| program.callees(*function));
        let next: Vec<DeclRef> =
            callees.filter(|callee| !program.is_test(*callee) && seen.insert(*callee)).collect();
        start = reached.len();
        reached.extend(next);
    }
    reached
}

fn signature(program: &Program, function: DeclRef) -> String {
    let class = program
        .class_of(function)
        .map_or(String::new(), |class| format!("{}.", program[class].name));
    let parentheses = if program[function].kind.is_callable() { "()" } else { "" };
    format!("{class}{}{parentheses}", program[function].name)
}

/// A function's class, else its file.
fn holder(program: &Program, function: DeclRef) -> String {
    let class = program.enclosing_class(function).filter(|class| !program[*class].name.is_empty());
    class.map_or_else(
        || module_name(&program[function.file].source.path),
        |class| program[class].name.to_string(),
    )
}

fn module_name(path: &str) -> String {
    let folder = path.rsplit('/').nth(1).filter(|_| !file_stem(path).contains('.'));
    folder.map_or_else(
        || file_stem(path).to_owned(),
        |folder| format!("{folder}/{}", file_stem(path)),
    )
}

fn data_flow(
    slices: &Slices,
    slice: &Slice,
    handlers: Vec<DeclRef>,
    main: Option<FileId>,
    systems: &BTreeSet<&str>,
) -> String {
    let program = slices.program;
    let origin = |entry: &&crate::entry::Entry| match entry.trigger {
        Trigger::Route { .. }
        | Trigger::Other { kind: EntryKind::Graphql | EntryKind::Rpc, .. } => "Request",
        Trigger::Other { kind: EntryKind::Cli, .. } => "Command",
        Trigger::Other { kind: EntryKind::Job, .. } => "Job",
        Trigger::Other { kind: EntryKind::Consumer, .. } => "Message",
        Trigger::Other { kind: EntryKind::Export, .. } => "Caller",
    };
    let nobody = if slice.pages.is_empty() { "Caller" } else { "Page" };
    let mut steps =
        vec![ranked(slice.entries.iter().map(origin)).first().unwrap_or(&nobody).to_string()];
    let mut candidates = handlers;
    let mut last_file = main;
    while steps.len() <= FLOW_STEPS
        && let Some((name, functions)) = busiest(program, slice, candidates, &steps)
    {
        // Helpers beside a function do part of its work.
        let helpers = functions
            .iter()
            .flat_map(|function| program.callees(*function))
            .filter(|callee| callee.file == functions[0].file);
        let working: BTreeSet<DeclRef> = helpers.chain(functions.iter().copied()).collect();
        candidates = working
            .into_iter()
            .flat_map(|function| program.callees(function))
            .filter(|callee| is_step(program, slice, *callee))
            .collect();
        last_file = Some(functions[0].file);
        steps.push(name);
    }
    steps.extend(main.filter(|_| steps.len() == 1).map(|file| module_name(slices.path(file))));
    let imported: BTreeSet<&str> =
        last_file.into_iter().flat_map(|file| infrastructure::of_file(&program[file])).collect();
    let store_in =
        |systems: &BTreeSet<&str>| STORES.into_iter().find(|store| systems.contains(store));
    // A step that imports no store may still reach one through a helper, unless it calls out.
    let calls_out = steps.last().is_some_and(|last| {
        key_words(last)
            .iter()
            .any(|word| matches!(word.as_str(), "client" | "grpc" | "proxy" | "gateway"))
    });
    steps.extend(
        store_in(&imported).or(store_in(systems).filter(|_| !calls_out)).map(str::to_owned),
    );
    steps.join(" → ")
}

/// Services and stores are steps; entities, errors, interfaces with a known implementation and
/// other units' helpers are not.
fn is_step(program: &Program, slice: &Slice, function: DeclRef) -> bool {
    let decl = &program[function];
    if decl.kind == DeclKind::Constructor
        || program.is_test(function)
        || decl.body.is_none() && !program.implementations(function).is_empty()
    {
        return false;
    }
    let words = key_words(&holder(program, function));
    let is_store = words.iter().any(|word| {
        matches!(
            word.as_str(),
            "repository"
                | "repo"
                | "dao"
                | "mapper"
                | "store"
                | "storage"
                | "database"
                | "db"
                | "crud"
        )
    });
    let has_role =
        words.last().is_some_and(|word| is_noise(word)) || program.class_of(function).is_none();
    is_store || has_role && slice.files.contains(&function.file)
}

fn busiest(
    program: &Program,
    slice: &Slice,
    functions: Vec<DeclRef>,
    taken: &[String],
) -> Option<(String, Vec<DeclRef>)> {
    let mut by_holder: BTreeMap<String, Vec<DeclRef>> = BTreeMap::new();
    functions.into_iter().for_each(|function| {
        by_holder.entry(holder(program, function)).or_default().push(function)
    });
    by_holder.retain(|name, _| !taken.contains(name));
    by_holder
        .into_iter()
        .rev()
        .max_by_key(|(_, functions)| (slice.files.contains(&functions[0].file), functions.len()))
}
