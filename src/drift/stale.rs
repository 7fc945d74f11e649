//! Test anchors that are gone, and hand-written blocks whose code changed since they were verified.

use super::Spec;
use super::anchors::Anchors;
use super::finding::{Finding, FindingKind, Subject};
use crate::analysis::Codebase;
use crate::spec::{Item, SpecBlock};
use crate::words::code;
use std::ops::RangeInclusive;

pub trait History {
    /// The lines of `file`, as it is now, that differ from `commit`; none if that cannot be told.
    fn changed_lines(&mut self, commit: &str, file: &str) -> Vec<RangeInclusive<u32>>;
}

pub fn stale(specs: &[Spec], codebase: &Codebase, history: &mut dyn History) -> Vec<Finding> {
    let anchors = Anchors::new(codebase);
    let mut findings = Vec::new();
    for spec in specs.iter().filter(|spec| spec.document.faults.is_empty()) {
        for block in spec.document.blocks.iter().filter(|block| !block.head.is_dismissed()) {
            findings.extend(lost_tests(spec, block, &anchors));
            if block.miner().is_none() {
                findings.extend(changed_code(spec, block, &anchors, history));
            }
        }
    }
    findings
}

fn lost_tests(spec: &Spec, block: &SpecBlock, anchors: &Anchors) -> Vec<Finding> {
    let mut findings = Vec::new();
    for section in block.sections().filter(|section| !section.is_dismissed()) {
        let tests = section.values("test").chain(section.values("verified_by"));
        for test in tests.filter(|test| !test.is_empty() && !anchors.has_test(test)) {
            let place = (spec.path.as_str(), section.line);
            let finding = Finding::new(FindingKind::Stale, Subject::of(spec, block), place);
            let (was, now) = (format!("tested by {}", code(test)), "no test has that name".into());
            let finding = finding.saying(Some(was), Some(now)).of(&section.name);
            let (is_mendable, is_enforced) = (block.miner().is_some(), !block.is_outdated());
            findings.push(Finding { is_mendable, is_enforced, ..finding });
        }
    }
    findings
}

fn changed_code(
    spec: &Spec,
    block: &SpecBlock,
    anchors: &Anchors,
    history: &mut dyn History,
) -> Option<Finding> {
    let own = block.sections().flat_map(|section| &section.items);
    let commit = own.chain(spec.document.header()).find_map(Item::verified_commit)?;
    anchors.symbols(block.head.value("enforced")?).into_iter().find_map(|symbol| {
        let file = anchors.path_of(symbol);
        let mut changes = history.changed_lines(commit, file).into_iter();
        let change = changes.find(|c| *c.start() <= symbol.end_line && symbol.line <= *c.end())?;
        let place = (file, symbol.line.max(*change.start()));
        let finding = Finding::new(FindingKind::Stale, Subject::of(spec, block), place);
        let now = format!("{} has changed since", code(&symbol.name));
        let finding = finding.saying(Some(format!("verified at commit {commit}")), Some(now));
        Some(Finding { is_mendable: false, ..finding })
    })
}
