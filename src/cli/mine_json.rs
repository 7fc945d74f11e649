//! The JSON of `specmine mine`. Its keys are promises, so it has types of its own.

use crate::model::{self, BlockKind, Evidence};
use serde::Serialize;

#[derive(Serialize)]
pub struct Model<'a> {
    capabilities: Vec<Capability<'a>>,
}

#[derive(Serialize)]
struct Capability<'a> {
    name: &'a str,
    blocks: Vec<Block<'a>>,
    uncertainties: &'a [String],
    deferred: &'a [String],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Block<'a> {
    r#type: &'static str,
    id: &'a str,
    name: &'a str,
    description: &'a str,
    entities: &'a [String],
    enforced: &'a str,
    entry: &'a [String],
    depends_on: &'a [String],
    triggers: &'a [String],
    verified_by: Option<&'a str>,
    evidence: &'a [Evidence],
    scenarios: Vec<Scenario<'a>>,
    writes: Vec<Write<'a>>,
}

#[derive(Serialize)]
struct Write<'a> {
    change: model::Change,
    entity: &'a str,
    table: Option<&'a str>,
    fields: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    method: Option<&'a str>,
    file: &'a str,
    line: u32,
}

impl<'a> Write<'a> {
    fn new(it: &'a model::Write) -> Self {
        let (table, method) = (it.table.as_deref(), it.method.as_deref());
        Write {
            change: it.change,
            entity: &it.entity,
            table,
            fields: &it.fields,
            method,
            file: &it.file,
            line: it.line,
        }
    }
}

#[derive(Serialize)]
struct Scenario<'a> {
    name: &'a str,
    when: &'a str,
    then: String,
    status: Option<u16>,
    test: Option<&'a str>,
    phrased: bool,
    basis: model::Basis,
    evidence: &'a [Evidence],
}

impl<'a> Model<'a> {
    pub fn new(capabilities: &'a [model::Capability]) -> Self {
        let capability = |capability: &'a model::Capability| Capability {
            name: &capability.name,
            blocks: capability.blocks.iter().map(Block::new).collect(),
            uncertainties: &capability.uncertainties,
            deferred: &capability.deferred,
        };
        Model { capabilities: capabilities.iter().map(capability).collect() }
    }
}

impl<'a> Block<'a> {
    pub fn new(block: &'a model::Block) -> Self {
        Block {
            r#type: match block.kind {
                BlockKind::Requirement => "requirement",
                BlockKind::Invariant => "invariant",
            },
            id: &block.id,
            name: &block.name,
            description: &block.description,
            entities: &block.entities,
            enforced: &block.enforced,
            entry: &block.entries,
            depends_on: &block.depends_on,
            triggers: &block.triggers,
            verified_by: block.verified_by.as_deref(),
            evidence: &block.evidence,
            scenarios: block.scenarios.iter().map(Scenario::new).collect(),
            writes: block.writes.iter().map(Write::new).collect(),
        }
    }
}

impl<'a> Scenario<'a> {
    fn new(scenario: &'a model::Scenario) -> Self {
        Scenario {
            name: &scenario.name,
            when: &scenario.when,
            then: scenario.then.join(" and "),
            status: scenario.status,
            test: scenario.test.as_deref(),
            phrased: scenario.phrased,
            basis: scenario.basis,
            evidence: &scenario.evidence,
        }
    }
}
