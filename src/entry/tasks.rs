//! Background tasks that no library schedules: functions that `main` starts, and that wake on a
//! timer for as long as the program runs.

use super::EntryKind;
use super::eval::Evaluator;
use super::others::Other;
use crate::ir::{DeclKind, FileFacts, NodeId, NodeKind};
use crate::link::{DeclRef, Program};
use crate::load::Role;
use rustc_hash::FxHashSet;

/// How many calls away from `main` a task is looked for.
const DEEPEST_START: usize = 3;

pub fn add(ev: &mut Evaluator) {
    let program = ev.program;
    let files = program.file_ids().filter(|it| program[*it].source.role == Role::Production);
    let tops = files.flat_map(|file| {
        program[file].facts[crate::ir::DeclId::MODULE].children.iter().map(move |it| file.decl(*it))
    });
    let mut level: Vec<DeclRef> = tops.filter(|it| program[*it].name == "main").collect();
    let mut seen: FxHashSet<DeclRef> = ev.entries.iter().filter_map(|it| it.handler).collect();
    for _ in 0..DEEPEST_START {
        let mut next = Vec::new();
        for starter in level {
            let closures = program[starter].children.iter().map(|it| starter.file.decl(*it));
            let closures = closures.filter(|it| program[*it].kind == DeclKind::Closure);
            for handler in closures.chain(program.callees(starter)).filter(|it| seen.insert(*it)) {
                let is_named = program[handler].kind != DeclKind::Closure;
                if is_periodic(program, handler) {
                    let name = &program[if is_named { handler } else { starter }].name;
                    let (kind, framework) = (EntryKind::Job, "task");
                    ev.add_other(Other { kind, name, framework, handler, site: None }, Vec::new());
                } else if is_named {
                    next.push(handler);
                }
            }
        }
        level = next;
    }
}

/// A loop that sleeps and can be left is a retry, unless a ticker drives it.
fn is_periodic(program: &Program, function: DeclRef) -> bool {
    let facts = &program[function.file].facts;
    let Some(body) = program[function].body.filter(|_| !program.is_test(function)) else {
        return false;
    };
    let calls = |node: NodeId, names: &[&str]| {
        has(facts, node, &|it| {
            facts
                .call(it)
                .and_then(|_| facts.last_name(it))
                .is_some_and(|it| names.contains(&&**it))
        })
    };
    let ticks = calls(body, &["interval", "interval_at", "NewTicker", "Tick"]);
    let is_exit = |it: NodeId| matches!(facts[it].kind, NodeKind::Break | NodeKind::Return(_));
    has(facts, body, &|node| {
        let NodeKind::Loop(each) = &facts[node].kind else { return false };
        let is_true = |it: NodeId| matches!(facts[it].kind, NodeKind::Bool(true));
        let is_endless = each.over.is_none() && each.condition.is_none_or(is_true);
        let is_over_ticks =
            |it: NodeId| facts.last_name(it).is_some_and(|it| it == "C" || it == "Tick");
        ticks && (is_endless || each.over.is_some_and(is_over_ticks))
            || is_endless
                && calls(each.body, &["sleep", "Sleep"])
                && !has(facts, each.body, &is_exit)
    })
}

fn has(facts: &FileFacts, node: NodeId, test: &dyn Fn(NodeId) -> bool) -> bool {
    let mut found = test(node);
    facts[node].kind.for_each_child(|child| found = found || has(facts, child, test));
    found
}
