//! The findings of `check` and `diff`. One edit is one finding, however many operations reach it.

use super::Spec;
use super::align::{Alignment, Statement, align, statements};
use super::anchors::{Anchors, Target};
use super::behaviour::Retraced;
use super::contrast::Wording;
use super::difference::Difference;
use super::finding::{Finding, FindingKind, Impact, Subject, settle};
use super::home::{Home, Scope, homes};
use super::pairing::{New, Old, Pairing, is_in, is_same_entry};
use super::relocation::Relocations;
use crate::analysis::Codebase;
use crate::config::Config;
use crate::model::{Block, BlockKind, Evidence, EvidenceKind, Level, Usage};
use crate::spec::{RuleKind, Section, inert};
use crate::words::{code, list};
use FindingKind::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::OnceCell;

pub struct Comparison {
    pub findings: Vec<Finding>,
    /// Blocks of the code that belong to no spec.
    pub unmined: usize,
    /// Blocks of the specs that were held against the code, by fingerprint or by anchor.
    pub compared: usize,
    /// The specs that another revision of the miner wrote.
    pub unenforced: Vec<String>,
}

/// `extra` are findings from elsewhere, to be ordered and weighed with ours.
pub fn compare(
    specs: &[Spec],
    codebase: &Codebase,
    config: &Config,
    scope: Scope,
    extra: Vec<Finding>,
) -> Comparison {
    compare_with(specs, &[codebase], config, scope, extra)
}

/// `specs` were mined from `before` and never written, so what is gone is shown where it used to
/// be.
pub fn compare_revisions(
    specs: &[Spec],
    [before, after]: [&Codebase; 2],
    config: &Config,
) -> Vec<Finding> {
    let mut found =
        compare_with(specs, &[after, before], config, Scope::Everything, vec![]).findings;
    let earlier = blocks_by_id(before);
    for finding in found.iter_mut().filter(|finding| finding.file.is_empty()) {
        if let Some(block) = earlier.get(&finding.subject.id) {
            let (file, line) = place_of(block);
            (finding.file, finding.line, finding.is_on_its_line) = (file.to_owned(), line, false);
        }
    }
    found
}

fn blocks_by_id(codebase: &Codebase) -> FxHashMap<String, &Block> {
    codebase.survey.blocks().map(|(_, block)| (inert(&block.id), block)).collect()
}

fn compare_with(
    specs: &[Spec],
    codebases: &[&Codebase],
    config: &Config,
    scope: Scope,
    extra: Vec<Finding>,
) -> Comparison {
    let codebase = codebases[0];
    let pairing = Pairing::new(specs, codebase);
    let anchors = Anchors::new(codebase);
    let homes = homes(&pairing, &anchors, config);
    let mut comparer = Comparer::new(&pairing, &anchors, codebases, extra);
    comparer.reports_all = scope != Scope::Adopted;
    comparer.findings.extend(super::misworded::findings(&pairing));
    specs.iter().for_each(|spec| comparer.malformed(spec));
    (0..pairing.old.len()).for_each(|old| comparer.old_block(old));
    comparer.traces();
    let mut unmined = 0;
    for (at, new) in pairing.new.iter().enumerate().filter(|(_, new)| new.partner.is_none()) {
        let is_deferred = comparer.is_deferred(new);
        match homes[at] {
            Home::Nowhere => {}
            _ if scope == Scope::Everything => comparer.new_block(at, &new.group.name, true),
            Home::Spec(spec) if !specs[spec].document.faults.is_empty() => {}
            Home::Spec(spec) if !is_deferred => {
                comparer.new_block(at, &specs[spec].name, !specs[spec].document.is_outdated())
            }
            _ if scope == Scope::Whole => {
                let is_enforced = !specs.iter().any(|spec| spec.document.is_outdated());
                comparer.new_block(at, &new.group.name, is_enforced)
            }
            _ => unmined += 1,
        }
    }
    let mut findings = comparer.findings;
    settle(&mut findings, &config.check);
    super::incomplete::blame(&mut findings, specs, &codebase.survey.hazards, config);
    let is_compared = |old: &&Old| {
        let is_anchored = || !anchors.symbols(&old.is.enforced).is_empty();
        specs[old.spec].document.faults.is_empty()
            && !old.block.head.is_dismissed()
            && (old.block.miner().is_some() || is_anchored())
    };
    let compared = pairing.old.iter().filter(is_compared).count();
    let outdated = specs.iter().filter(|spec| spec.document.is_outdated());
    let unenforced = outdated.map(|spec| spec.name.clone());
    Comparison { findings, unmined, compared, unenforced: unenforced.collect() }
}

impl Comparison {
    /// An unread file can colour any rule, by hiding a constant or an error's status. So in the
    /// specs that were mined with a limit, a finding counts only if it also shows under that limit.
    pub fn confirm(&mut self, limited_specs: &[&str], under_limit: &Comparison) {
        let confirmed = under_limit.findings.iter().flat_map(|finding| {
            finding.affected().map(move |subject| (finding.kind, &subject.id, &finding.scenario))
        });
        let confirmed: FxHashSet<_> = confirmed.collect();
        self.findings.retain(|finding| {
            let stands = |subject: &Subject| {
                !limited_specs.contains(&subject.capability.as_str())
                    || confirmed.contains(&(finding.kind, &subject.id, &finding.scenario))
            };
            finding.kind == Stale || finding.affected().any(stands)
        });
    }
}

pub(super) struct Comparer<'a> {
    pub pairing: &'a Pairing<'a>,
    anchors: &'a Anchors<'a>,
    /// Today's, then the older one where two revisions are compared.
    pub codebases: Vec<&'a Codebase>,
    /// The blocks of the older one, by id.
    pub earlier: FxHashMap<String, &'a Block>,
    /// Whether a block that belongs to no spec is a finding.
    pub reports_all: bool,
    pub deferred: FxHashSet<&'a str>,
    pub relocations: Relocations<'a>,
    /// The pieces of code that the checked operations reach.
    pub watched: OnceCell<FxHashSet<u32>>,
    pub retraced: Vec<Retraced<'a>>,
    findings: Vec<Finding>,
    /// The findings that each edit has given so far.
    by_edit: FxHashMap<(FindingKind, bool, String), Vec<usize>>,
}

impl<'a> Comparer<'a> {
    fn new(
        pairing: &'a Pairing<'a>,
        anchors: &'a Anchors<'a>,
        codebases: &[&'a Codebase],
        findings: Vec<Finding>,
    ) -> Self {
        Comparer {
            pairing,
            anchors,
            codebases: codebases.to_vec(),
            earlier: codebases.get(1).copied().map(blocks_by_id).unwrap_or_default(),
            reports_all: false,
            deferred: pairing.specs.iter().flat_map(|spec| spec.document.deferred()).collect(),
            relocations: Relocations::new(pairing),
            watched: OnceCell::new(),
            retraced: Vec::new(),
            findings,
            by_edit: FxHashMap::default(),
        }
    }

    /// Findings with the same `edit` become one, unless they are two of the same block.
    pub fn report(&mut self, edit: String, finding: Finding) {
        let earlier = self.by_edit.entry((finding.kind, finding.is_enforced, edit)).or_default();
        let findings = &mut self.findings;
        let is_about_others =
            |at: &&usize| findings[**at].affected().all(|s| *s != finding.subject);
        match earlier.iter().find(is_about_others) {
            Some(&at) => {
                let whole = &mut findings[at];
                whole.others.push(finding.subject);
                whole.impact.extend(finding.impact);
                whole.impact.sort_unstable();
                whole.impact.dedup();
            }
            None => {
                earlier.push(findings.len());
                findings.push(finding);
            }
        }
    }

    /// Placed at the block's code if that is still there, else at its heading.
    pub fn about(&self, kind: FindingKind, old: &Old, evidence: &[Evidence]) -> Finding {
        let spec = &self.pairing.specs[old.spec];
        let now = old.partner.map(|new| self.enforcer(&self.pairing.new[new]));
        let place = evidence.first().map(|evidence| (&*evidence.file, evidence.line)).or(now);
        let place = place.unwrap_or((&spec.path, old.block.head.line));
        let id_now = old.partner.map(|new| self.pairing.new[new].is.id.clone());
        let finding = Finding::new(kind, Subject { id_now, ..Subject::of(spec, old.block) }, place);
        Finding {
            is_enforced: !old.block.is_outdated(),
            is_mendable: finding.is_mendable && old.block.miner().is_some(),
            ..finding
        }
    }

    /// The declaration that `enforced` names, else that of the entry point.
    fn enforcer(&self, new: &New<'a>) -> (&'a str, u32) {
        let mut symbols = self.anchors.symbols(&new.is.enforced).into_iter();
        let own = symbols.find(|symbol| self.anchors.path_of(symbol) == new.block.source);
        let own = own.filter(|_| new.is.kind == BlockKind::Requirement);
        own.map_or_else(|| place_of(new.block), |symbol| (&new.block.source, symbol.line))
    }

    fn malformed(&mut self, spec: &Spec) {
        let Some(fault) = spec.document.faults.first() else { return };
        let name = spec.name.clone();
        let subject = Subject { capability: name.clone(), id: name.clone(), name, id_now: None };
        let finding = Finding::new(Unreadable, subject, (&spec.path, fault.line));
        self.findings.push(finding.saying(None, Some(inert(&fault.reason))));
    }

    fn old_block(&mut self, at: usize) {
        let pairing = self.pairing;
        let old = &pairing.old[at];
        if old.block.head.is_dismissed() || !pairing.specs[old.spec].document.faults.is_empty() {
            return;
        } else if old.block.miner().is_none() {
            return self.hand_written(old);
        }
        let handed_over = pairing.handovers.iter().filter(|handover| handover.0 == at);
        let mut heirs: Vec<usize> =
            old.partner.into_iter().chain(handed_over.map(|h| h.1)).collect();
        heirs.dedup();
        let has_heir = |entry: &&String| {
            let mut served = heirs.iter().flat_map(|heir| &pairing.new[*heir].is.entries);
            served.any(|now| is_same_entry(entry, now))
        };
        let lost_entries: Vec<&String> = old.is.entries.iter().filter(|e| !has_heir(e)).collect();
        let record = old.block.record();
        let is_whole = |heir: &usize| match (&record, &pairing.new[*heir]) {
            (Some(record), new) => Difference::new(record, new.block).is_empty(),
            (None, new) => old.is.prints.iter().all(|print| new.is.has(*print)),
        };
        let has_losses =
            heirs.is_empty() || !lost_entries.is_empty() || !heirs.iter().all(is_whole);
        if self.is_unreadable(old, has_losses) {
            return;
        }
        if heirs.is_empty() {
            return self.gone(old, record.map(|it| it.usage).unwrap_or_default());
        }
        self.entries(old, &lost_entries);
        for heir in heirs {
            match &record {
                Some(record) => self.behaviour(old, &pairing.new[heir], record),
                None => self.rules(old, &pairing.new[heir]),
            }
            self.moved(old, &pairing.new[heir]);
        }
    }

    fn hand_written(&mut self, old: &Old) {
        let is_mined_so = |new: usize| self.pairing.new[new].is.enforced == old.is.enforced;
        if old.is.enforced.is_empty() || old.partner.is_some_and(is_mined_so) {
            return;
        }
        let was = Some(format!("enforced by {}", code(&old.is.enforced)));
        let finding = match (self.anchors.resolve(&old.is.enforced), old.partner) {
            (Target::Found(_), _) => return,
            (_, Some(new)) => {
                self.about(Moved, old, &[]).saying(was, Some(whereabouts(&self.pairing.new[new])))
            }
            (Target::Elsewhere(symbol), None) => {
                let file = self.anchors.path_of(symbol);
                let now = format!("{} in {}", code(&symbol.name), code(file));
                let finding = self.about(Moved, old, &[]).saying(was, Some(now));
                Finding { file: file.to_owned(), line: symbol.line, ..finding }
            }
            (Target::Nothing, None) => {
                let now = Some("nothing in the code has that name".to_owned());
                self.about(BrokenAnchor, old, &[]).saying(was, now)
            }
        };
        self.report(old.is.enforced.clone(), finding);
    }

    /// Reports a new gap that took some of the block's rules away, or lies in its very function.
    fn is_unreadable(&mut self, old: &Old, has_losses: bool) -> bool {
        let gaps = &self.pairing.codebase.survey.gaps;
        if !has_losses && !gaps.iter().any(|gap| is_in(&old.is.source, &gap.file)) {
            return false;
        }
        let Some(gap) = self.pairing.new_gap(old) else { return false };
        let line = gap.line.unwrap_or(1);
        let is_inside = || {
            let mut own = self.anchors.symbols(&old.is.enforced).into_iter();
            own.any(|s| {
                self.anchors.path_of(s) == gap.file && (s.line..=s.end_line).contains(&line)
            })
        };
        if !has_losses && !is_inside() {
            return false;
        }
        let now = Some(inert(&gap.reason));
        let finding = self.about(Unreadable, old, &[]).saying(None, now);
        self.report(gap.file.clone(), Finding { file: gap.file.clone(), line, ..finding });
        true
    }

    fn gone(&mut self, old: &Old, usage: Usage) {
        let is_function = old.is.entries.is_empty() && old.is.kind == BlockKind::Requirement;
        let is_named = !matches!(self.anchors.resolve(&old.is.enforced), Target::Nothing);
        let is_told_by_operations = usage == Usage::Reached && self.checks_all_operations();
        // Its rules are now printed with the operations that have them.
        if is_told_by_operations && is_named {
            return;
        }
        let (kind, was, now) = if !old.is.entries.is_empty() {
            (Removed, listed(&old.is.entries), None)
        } else if !is_function {
            (Removed, Wording::new(old.block.head.body()).sentence(), None)
        } else if is_told_by_operations
            || usage == Usage::Unused
            || self.relocations.is_inlined(old)
        {
            (Moved, code(&old.is.enforced), Some("inlined or unused; no checked rule is lost"))
        } else if !is_named {
            let was = format!("enforced by {}", code(&old.is.enforced));
            (BrokenAnchor, was, Some("nothing in the code has that name or those rules"))
        } else {
            (Removed, Wording::new(old.block.head.body()).sentence(), None)
        };
        let finding = self.about(kind, old, &[]).saying(Some(was), now.map(str::to_owned));
        self.findings.push(Finding { impact: breaks_clients(&old.is.entries), ..finding });
    }

    fn checks_all_operations(&self) -> bool {
        let mut operations = self.pairing.new.iter().filter(|new| !new.is.entries.is_empty());
        self.reports_all || operations.all(|new| new.partner.is_some())
    }

    fn entries(&mut self, old: &Old, lost: &[&String]) {
        let gained = old.partner.map(|new| self.new_entries(new)).unwrap_or_default();
        let kind = match (lost.is_empty(), gained.is_empty()) {
            (true, true) => return,
            (true, false) => Added,
            (false, true) => Removed,
            // A job mostly goes by the name of its function.
            (false, false) if lost.iter().chain(&gained).all(|it| it.starts_with("job ")) => Moved,
            (false, false) => Changed,
        };
        let said = |entries: &[&String]| (!entries.is_empty()).then(|| listed(entries));
        let mut finding = self.about(kind, old, &[]).saying(said(lost), said(&gained));
        finding.impact = breaks_clients(lost);
        if let Some(new) = old.partner.filter(|_| kind != Removed) {
            let (file, line) = place_of(self.pairing.new[new].block);
            (finding.file, finding.line) = (file.to_owned(), line);
        }
        self.findings.push(finding);
    }

    /// The entry points of a block that no spec has.
    fn new_entries(&self, at: usize) -> Vec<&'a String> {
        let pairing = self.pairing;
        let new = &pairing.new[at];
        let is_known = |entry: &&String| {
            new.partner.is_some_and(|old| {
                pairing.old[old].is.entries.iter().any(|was| is_same_entry(was, entry))
            }) || pairing.handovers.iter().any(|(_, heir, handed)| *heir == at && handed == *entry)
        };
        new.is.entries.iter().filter(|entry| !is_known(entry)).collect()
    }

    /// Compares scenarios, for an Invariant and for a block that has no record of its behaviour.
    fn rules(&mut self, old: &'a Old, new: &'a New) {
        if old.is.prints == new.is.prints {
            return;
        }
        let now = statements(new.block);
        let document = &self.pairing.specs[old.spec].document;
        let Alignment { mut changed, mut removed, mut added, .. } =
            align(document, old.block, &now);
        let was: Vec<&Section> = old.block.sections().collect();
        let stays = |at: &usize| {
            was[*at].rule().is_some_and(|r| self.relocations.still_reaches(new, r.print))
        };
        let is_known = |at: &usize| {
            let is_cut_short = now[*at].rule.kind == RuleKind::Success && self.is_deferred(new);
            is_cut_short
                || self.cites_deferred(now[*at].evidence)
                || self.relocations.reached(old, now[*at].rule.print)
        };
        removed.retain(|at| !stays(at));
        added.retain(|at| !is_known(at));
        changed.retain(|(a, b)| !(is_known(b) && (stays(a) || self.is_deferred(new))));
        // Across revisions, a fingerprint that differs under the same words tells nothing.
        changed
            .retain(|(a, b)| !(old.block.is_outdated() && was[*a].was_written_as(&now[*b].body)));
        for (a, b) in changed {
            self.changed_rule(old, was[a], &now[b]);
        }
        for section in removed.into_iter().map(|at| was[at]) {
            let outcome = section.rule().map(|rule| rule.print.outcome);
            let said = Some(Wording::new(section.body()).sentence());
            let finding = self.about(Removed, old, &[]).saying(said, None);
            self.report(format!("{} {outcome:?}", section.name), finding.of(&section.name));
        }
        for statement in added.into_iter().map(|at| &now[at]) {
            let said = Some(Wording::new(&statement.body).sentence());
            let finding = self.about(Added, old, statement.evidence).saying(None, said);
            self.report(edit_of(statement), finding.of(statement.name));
        }
    }

    fn changed_rule(&mut self, old: &Old, section: &Section, statement: &Statement) {
        let (was, now) = (Wording::new(section.body()), Wording::new(&statement.body));
        let unsaid =
            || (was.sentence(), format!("{}, but this line decides it otherwise", now.sentence()));
        let (was, now) = was.contrast(&now).unwrap_or_else(unsaid);
        // The plain outcome is cited at each operation, and a gate where each route applies it.
        let edit = match statement.rule.kind {
            RuleKind::Success | RuleKind::Gate => format!("{was} {now}"),
            _ => edit_of(statement),
        };
        let finding = self.about(Changed, old, statement.evidence).saying(Some(was), Some(now));
        self.report(edit, finding.of(&section.name));
    }

    fn moved(&mut self, old: &Old, new: &New) {
        let is_same = (&old.is.enforced, &old.is.source) == (&new.is.enforced, &new.is.source);
        if is_same || self.is_deferred(new) {
            return;
        }
        let was = format!("{} in {}", code(&old.is.enforced), code(&old.is.source));
        let keeps_name = old.is.enforced.rsplit('.').next() == new.is.enforced.rsplit('.').next();
        let edit =
            if keeps_name { format!("{} {}", old.is.source, new.is.source) } else { was.clone() };
        let finding = self.about(Moved, old, &[]).saying(Some(was), Some(whereabouts(new)));
        self.report(edit, finding);
    }

    fn new_block(&mut self, at: usize, capability: &str, is_enforced: bool) {
        let new = &self.pairing.new[at];
        let entries = self.new_entries(at);
        let (kind, now) = if !entries.is_empty() {
            let access = new.block.watch.admission.as_ref().filter(|it| it.level != Level::Unknown);
            let access = access.map(|it| format!(", which {}", super::impact::admits(it)));
            (Added, listed(&entries) + &access.unwrap_or_default())
        } else if !new.is.entries.is_empty()
            || new.block.watch.usage == Usage::Unused
            || self.is_watched(new.block)
        {
            return;
        } else if self.relocations.is_extracted(new, self.anchors) {
            (Moved, format!("{}, a helper that adds no checked rule", code(&new.is.enforced)))
        } else {
            (Added, new.block.description.clone())
        };
        let (id, name) = (new.is.id.clone(), new.is.name.clone());
        let subject =
            Subject { capability: capability.to_owned(), id_now: Some(id.clone()), id, name };
        let place = place_of(new.block);
        let finding = Finding::new(kind, subject, place).saying(None, Some(now));
        self.findings.push(Finding { is_enforced, ..finding });
    }

    fn cites_deferred(&self, evidence: &[Evidence]) -> bool {
        evidence.iter().any(|evidence| self.deferred.contains(evidence.file.as_str()))
    }

    fn is_deferred(&self, new: &New) -> bool {
        self.deferred.contains(new.is.source.as_str())
            || new.block.scenarios.iter().any(|scenario| self.cites_deferred(&scenario.evidence))
    }
}

/// Each operation sees a shared rule in its own terms, but on the same line.
fn edit_of(statement: &Statement) -> String {
    let place = statement.evidence.first().map(|evidence| (&evidence.file, evidence.line));
    format!("{place:?} {:?}", statement.rule.kind)
}

/// Where its entry point is declared, else its first line of evidence.
fn place_of(block: &Block) -> (&str, u32) {
    let mut all = block.evidence.iter().chain(block.scenarios.iter().flat_map(|s| &s.evidence));
    let first =
        all.clone().find(|evidence| evidence.kind == EvidenceKind::Entry).or_else(|| all.next());
    first.map_or((&block.source, 1), |evidence| (&evidence.file, evidence.line))
}

fn breaks_clients(lost: &[impl AsRef<str>]) -> Vec<Impact> {
    let is_served = |entry: &str| !entry.starts_with("job ") && !entry.starts_with("consumer ");
    Vec::from_iter(lost.iter().any(|it| is_served(it.as_ref())).then_some(Impact::BreaksClients))
}

fn whereabouts(new: &New) -> String {
    format!("{} in {}", code(&new.is.enforced), code(&new.is.source))
}

fn listed(entries: &[impl AsRef<str>]) -> String {
    list(&entries.iter().map(|entry| code(entry.as_ref())).collect::<Vec<_>>(), "and")
}
