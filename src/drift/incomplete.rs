//! An incomplete checkout is not deleted code: where a new hazard may be the cause of a
//! difference, the hazard is reported, and mining waits.

use super::finding::{Finding, FindingKind, Subject, settle};
use super::{Scope, Spec, compare};
use crate::analysis::{Codebase, Hazard};
use crate::config::Config;
use crate::model::Block;
use crate::spec::inert;

/// The hazard that may touch a spec, and that was not there when it was mined.
fn new_hazard<'a>(spec: &Spec, hazards: &'a [Hazard]) -> Option<&'a Hazard> {
    let document = &spec.document;
    let sources = || document.blocks.iter().filter_map(|block| block.head.value("source"));
    hazards.iter().find(|hazard| {
        (hazard.is_conflict() || !document.is_uncertain_about(&hazard.gap.file))
            && sources().any(|source| hazard.reaches(source))
    })
}

/// Unread code takes rules away or alters them. It adds some only by moving them.
fn is_harm(finding: &Finding) -> bool {
    use FindingKind::*;
    matches!(finding.kind, Changed | Removed | BrokenAnchor | Unreadable | Unexplained)
}

fn culprit<'a>(subject: &Subject, specs: &[Spec], hazards: &'a [Hazard]) -> Option<&'a Hazard> {
    let spec = specs.iter().find(|spec| spec.name == subject.capability)?;
    new_hazard(spec, hazards).filter(|_| spec.document.faults.is_empty())
}

/// Replaces the findings that a hazard may have caused with one that names it.
pub fn blame(findings: &mut Vec<Finding>, specs: &[Spec], hazards: &[Hazard], config: &Config) {
    let mut blamed: Vec<(&Hazard, Finding)> = Vec::new();
    let cause = |finding: &Finding| culprit(&finding.subject, specs, hazards);
    for finding in findings.extract_if(.., |it| is_harm(it) && cause(it).is_some()) {
        let Some(hazard @ Hazard { gap, .. }) = cause(&finding) else { continue };
        let known = blamed.iter().position(|(other, _)| other.gap == *gap);
        let at = known.unwrap_or_else(|| {
            let place = (gap.file.as_str(), gap.line.unwrap_or(1));
            let new = Finding::new(FindingKind::Unreadable, finding.subject.clone(), place);
            let new = Finding { is_enforced: false, ..new.saying(None, Some(inert(&gap.reason))) };
            blamed.push((hazard, new));
            blamed.len() - 1
        });
        let whole = &mut blamed[at].1;
        whole.is_enforced |= finding.is_enforced;
        for subject in finding.affected() {
            if whole.affected().all(|other| other.id != subject.id) {
                whole.others.push(subject.clone());
            }
        }
    }
    if !blamed.is_empty() {
        let is_reached = |file: &str| blamed.iter().any(|(hazard, _)| hazard.reaches(file));
        let is_echo = |it: &Finding| matches!(it.kind, FindingKind::Added | FindingKind::Moved);
        findings.retain(|it| !is_echo(it) || !is_reached(&it.file));
        findings.extend(blamed.into_iter().map(|(_, finding)| finding));
        settle(findings, &config.check);
    }
}

/// The hazards that must go before anything in their reach is mined.
pub struct Obstacles<'a>(Vec<&'a Hazard>);

impl<'a> Obstacles<'a> {
    pub fn find(specs: &[Spec], codebase: &'a Codebase, config: &Config) -> Obstacles<'a> {
        let hazards = &codebase.survey.hazards;
        let mut found: Vec<&Hazard> = hazards.iter().filter(|it| it.is_conflict()).collect();
        if specs.iter().any(|spec| new_hazard(spec, hazards).is_some()) {
            let config = Config { check: Default::default(), ..config.clone() };
            let findings = compare(specs, codebase, &config, Scope::Adopted, Vec::new()).findings;
            let harms = findings.iter().filter(|finding| is_harm(finding));
            found.extend(harms.filter_map(|it| culprit(&it.subject, specs, hazards)));
        }
        Obstacles(found)
    }

    /// What keeps a capability, with these blocks today, from being written.
    pub fn before(&self, spec: Option<&Spec>, blocks: &[&Block]) -> Option<&'a Hazard> {
        let written = spec.iter().flat_map(|spec| &spec.document.blocks);
        let written = written.filter_map(|block| block.head.value("source"));
        let mut sources = written.chain(blocks.iter().map(|block| block.source.as_str()));
        sources.find_map(|source| self.0.iter().find(|hazard| hazard.reaches(source)).copied())
    }
}
