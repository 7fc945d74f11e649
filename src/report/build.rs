//! Joins what the other commands find into the data of one page.

use super::data::{self, Data, EntryPoint};
use super::sources::Sources;
use crate::analysis::Codebase;
use crate::config::Severity;
use crate::drift::{Comparison, Finding};
use crate::entry::{Entry, Trigger};
use crate::model::{Block, Capability, EvidenceKind, Item, Scenario};
use crate::routes::Listing;
use crate::scope;
use crate::spec::Stamp;
use crate::states::{Machine, States};
use rustc_hash::FxHashMap;

pub struct Subject<'a> {
    pub project: &'a str,
    pub stamp: &'a Stamp,
    pub codebase: &'a Codebase,
    pub scope: &'a scope::Report,
    /// With the words and ids that the specs give them.
    pub capabilities: &'a [Capability],
    pub entries: &'a [Entry],
    pub listing: &'a Listing,
    pub states: &'a States,
    pub stored: &'a crate::data::Data,
    pub coverage: &'a crate::coverage::Report,
    pub drift: Option<Drift>,
}

pub struct Drift {
    pub specs: usize,
    pub comparison: Comparison,
}

pub fn data<'a>(subject: &'a Subject) -> Data<'a> {
    let mut sources = Sources::new(subject.codebase);
    let owners = Owners::new(subject.capabilities);
    let capabilities = subject.capabilities.iter().filter(|it| !it.blocks.is_empty());
    let (routes, others) =
        subject.entries.iter().partition(|it| matches!(it.trigger, Trigger::Route { .. }));
    let doubt = |area: &'a scope::UncertainArea| data::Doubt {
        area: &area.area,
        reason: &area.reason,
        action: &area.suggested_action,
    };
    Data {
        project: subject.project,
        version: env!("CARGO_PKG_VERSION"),
        date: &subject.stamp.date,
        commit: subject.stamp.commit.as_deref(),
        stack: stack(subject.scope),
        units: units(subject),
        links: links(subject.scope),
        capabilities: capabilities.map(|it| capability(it, subject, &mut sources)).collect(),
        routes: owners.entry_points(routes, &subject.listing.routes),
        entries: owners.entry_points(others, &subject.listing.entries),
        machines: subject.states.machines.iter().map(|it| owners.machine(it)).collect(),
        stored: subject.stored,
        coverage: subject.coverage,
        doubts: subject.scope.uncertain_areas.iter().map(doubt).collect(),
        limitations: &subject.scope.limitations,
        gaps: &subject.codebase.survey.gaps,
        drift: subject.drift.as_ref().map(|it| drift(it, &mut sources)),
        files: sources.files,
    }
}

/// Languages, then frameworks, then infrastructure.
fn stack(scope: &scope::Report) -> Vec<&str> {
    let apps = &scope.project.apps;
    let languages = apps.iter().flat_map(|app| app.languages.iter().copied());
    let others = apps.iter().flat_map(|app| &app.frameworks).chain(&scope.project.infrastructure);
    let mut stack = Vec::new();
    for name in languages.chain(others.map(String::as_str)) {
        if !stack.contains(&name) {
            stack.push(name);
        }
    }
    stack
}

fn units<'a>(subject: &'a Subject) -> Vec<data::Unit<'a>> {
    let mut parts: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    for capability in &subject.codebase.survey.capabilities {
        let whole = capability.part_of.as_ref().unwrap_or(&capability.name);
        parts.entry(whole).or_default().push(&capability.name);
    }
    // Specs may have other names than a first mining would give, and a unit may have none of its
    // own.
    let holding = |unit: &scope::Unit| {
        let named = parts.get(unit.capability.as_str()).cloned().unwrap_or_default();
        let all = || subject.capabilities.iter().filter(|it| !it.blocks.is_empty());
        let is_in_unit = |block: &Block| unit.related_files.contains(&block.handler_file);
        let mut found: Vec<_> = all().filter(|it| named.contains(&it.name.as_str())).collect();
        if found.is_empty() {
            found.extend(all().filter(|it| it.blocks.iter().any(is_in_unit)));
        }
        found.into_iter().map(|it| it.name.as_str()).collect()
    };
    let unit = |unit: &'a scope::Unit| data::Unit {
        key: &unit.capability,
        name: &unit.name,
        app: &unit.app,
        description: &unit.description,
        operations: unit.operations,
        files: &unit.related_files,
        capabilities: holding(unit),
    };
    subject.scope.discovered_units.iter().map(unit).collect()
}

fn links(scope: &scope::Report) -> Vec<data::Link> {
    let positions: FxHashMap<&str, usize> =
        scope.discovered_units.iter().map(|unit| unit.id.as_str()).zip(0..).collect();
    let links = scope.relationships.iter().filter_map(|it| {
        let (from, to) = (*positions.get(&*it.from)?, *positions.get(&*it.to)?);
        Some(data::Link { from, to, kind: it.kind, weight: it.weight })
    });
    links.collect()
}

fn capability<'a>(
    capability: &'a Capability,
    subject: &'a Subject,
    sources: &mut Sources<'a>,
) -> data::Capability<'a> {
    let mined = subject.codebase.survey.capabilities.iter().find(|it| it.name == capability.name);
    data::Capability {
        name: &capability.name,
        purpose: &mined.filter(|_| capability.purpose.is_empty()).unwrap_or(capability).purpose,
        blocks: capability.blocks.iter().map(|it| block(it, sources)).collect(),
        uncertainties: &capability.uncertainties,
    }
}

fn block<'a>(block: &'a Block, sources: &mut Sources<'a>) -> data::Block<'a> {
    let evidence = sources.cite_all(&block.evidence);
    let scenario = |scenario: &'a Scenario| data::Scenario {
        kind: scenario.kind,
        name: &scenario.name,
        when: &scenario.when,
        whole: scenario.in_full.as_deref(),
        then: &scenario.then,
        status: scenario.status,
        test: scenario.test.as_deref(),
        evidence: sources.cite_all(&scenario.evidence),
    };
    data::Block {
        kind: block.kind,
        id: &block.id,
        name: &block.name,
        description: &block.description,
        entities: &block.entities,
        entries: &block.entries,
        depends_on: &block.depends_on,
        triggers: &block.triggers,
        test: block.verified_by.as_deref(),
        evidence,
        scenarios: block.scenarios.iter().map(scenario).collect(),
        inputs: block.contract.inputs.iter().map(field).collect(),
        outputs: block.contract.outputs.iter().map(field).collect(),
        writes: block.writes.iter().map(|write| (write.change, write.entity.as_str())).collect(),
    }
}

fn field(item: &Item) -> data::Field<'_> {
    let default = item.default.iter().map(|value| format!("default {value}"));
    let limits: Vec<String> = default.chain(item.limits.iter().cloned()).collect();
    (&item.name, item.place, &item.ty, item.is_required, limits.join(", "))
}

fn drift<'a>(drift: &'a Drift, sources: &mut Sources<'a>) -> data::Drift<'a> {
    let finding = |finding: &'a Finding| data::Finding {
        kind: finding.kind.name(),
        is_error: finding.severity == Severity::Error,
        scenario: finding.scenario.as_deref(),
        was: finding.was.as_deref(),
        now: finding.now.as_deref(),
        affects: finding.affected().map(|it| (it.id.as_str(), it.name.as_str())).collect(),
        place: sources.cite(&finding.file, finding.line, EvidenceKind::Guard),
    };
    let findings = drift.comparison.findings.iter().map(finding).collect();
    data::Drift { specs: drift.specs, unmined: drift.comparison.unmined, findings }
}

/// Which block an entry point or a transition belongs to.
struct Owners<'a> {
    by_entry: FxHashMap<(&'a str, String), &'a str>,
    by_line: FxHashMap<(&'a str, u32), Vec<&'a Block>>,
}

impl<'a> Owners<'a> {
    fn new(capabilities: &'a [Capability]) -> Self {
        let mut owners = Owners { by_entry: FxHashMap::default(), by_line: FxHashMap::default() };
        for block in capabilities.iter().flat_map(|capability| &capability.blocks) {
            for label in &block.entries {
                owners.by_entry.entry((&block.app, label.clone())).or_insert(&block.id);
            }
            for evidence in block.scenarios.iter().flat_map(|scenario| &scenario.evidence) {
                owners.by_line.entry((&evidence.file, evidence.line)).or_default().push(block);
            }
        }
        owners
    }

    /// `listed` has what `routes` says of each of `found`, in the same order.
    fn entry_points<Listed>(
        &self,
        found: Vec<&'a Entry>,
        listed: &'a [Listed],
    ) -> Vec<EntryPoint<'a, &'a Listed>> {
        let entry_point = |(found, entry): (&'a Entry, &'a Listed)| {
            let block = self.by_entry.get(&(found.app.as_str(), found.label())).copied();
            EntryPoint { entry, block }
        };
        found.into_iter().zip(listed).map(entry_point).collect()
    }

    fn machine(&self, machine: &'a Machine) -> data::Machine<'a> {
        let transitions = machine.transitions.iter().map(|transition| {
            let citing = self.by_line.get(&(transition.file.as_str(), transition.line));
            // Grouping may have added a qualifier to the name.
            let named =
                citing.into_iter().flatten().filter(|it| it.name.starts_with(&transition.by));
            let block = named.min_by_key(|it| it.name.len()).map(|it| it.id.as_str());
            data::Transition { transition, block }
        });
        data::Machine {
            entity: &machine.entity,
            field: &machine.field,
            states: &machine.states,
            transitions: transitions.collect(),
        }
    }
}
