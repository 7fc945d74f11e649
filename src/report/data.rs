//! What the page is drawn from. `web/data.d.ts` has the same types; neither is a public format.

use super::sources::{Citation, File};
use crate::model::Gap;
use crate::routes::{OtherEntry, Route};
use serde::Serialize;

#[derive(Serialize)]
pub struct Data<'a> {
    pub project: &'a str,
    pub version: &'static str,
    pub date: &'a str,
    pub commit: Option<&'a str>,
    pub stack: Vec<&'a str>,
    pub units: Vec<Unit<'a>>,
    pub links: Vec<Link>,
    pub capabilities: Vec<Capability<'a>>,
    pub routes: Vec<EntryPoint<'a, &'a Route>>,
    pub entries: Vec<EntryPoint<'a, &'a OtherEntry>>,
    pub machines: Vec<Machine<'a>>,
    #[serde(flatten)]
    pub stored: &'a crate::data::Data,
    pub coverage: &'a crate::coverage::Report,
    pub doubts: Vec<Doubt<'a>>,
    pub limitations: &'a [String],
    pub gaps: &'a [Gap],
    pub drift: Option<Drift<'a>>,
    pub files: Vec<File>,
}

#[derive(Serialize)]
pub struct Unit<'a> {
    pub key: &'a str,
    pub name: &'a str,
    pub app: &'a str,
    pub description: &'a str,
    pub operations: usize,
    pub files: &'a [String],
    /// The names of the capabilities that hold its blocks.
    pub capabilities: Vec<&'a str>,
}

/// Between positions in `Data::units`.
#[derive(Serialize)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub kind: crate::scope::Relation,
    pub weight: usize,
}

#[derive(Serialize)]
pub struct Capability<'a> {
    pub name: &'a str,
    pub purpose: &'a str,
    pub blocks: Vec<Block<'a>>,
    pub uncertainties: &'a [String],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Block<'a> {
    pub kind: crate::model::BlockKind,
    pub id: &'a str,
    pub name: &'a str,
    pub description: &'a str,
    pub entities: &'a [String],
    pub entries: &'a [String],
    pub depends_on: &'a [String],
    pub triggers: &'a [String],
    pub test: Option<&'a str>,
    pub evidence: Vec<Citation>,
    pub scenarios: Vec<Scenario<'a>>,
    pub inputs: Vec<Field<'a>>,
    pub outputs: Vec<Field<'a>>,
    pub writes: Vec<(crate::model::Change, &'a str)>,
}

#[derive(Serialize)]
pub struct Scenario<'a> {
    pub kind: crate::model::ScenarioKind,
    pub name: &'a str,
    pub when: &'a str,
    pub whole: Option<&'a str>,
    pub then: &'a [String],
    pub status: Option<u16>,
    pub test: Option<&'a str>,
    pub evidence: Vec<Citation>,
}

/// Its name, place, type, whether it is required, and its default and limits. There are very many.
pub type Field<'a> = (&'a str, crate::model::Place, &'a str, bool, String);

/// An entry point, and the id of the Requirement that it leads to.
#[derive(Serialize)]
pub struct EntryPoint<'a, Entry> {
    #[serde(flatten)]
    pub entry: Entry,
    pub block: Option<&'a str>,
}

#[derive(Serialize)]
pub struct Transition<'a> {
    #[serde(flatten)]
    pub transition: &'a crate::states::Transition,
    pub block: Option<&'a str>,
}

#[derive(Serialize)]
pub struct Machine<'a> {
    pub entity: &'a str,
    pub field: &'a str,
    pub states: &'a [String],
    pub transitions: Vec<Transition<'a>>,
}

#[derive(Serialize)]
pub struct Doubt<'a> {
    pub area: &'a str,
    pub reason: &'a str,
    pub action: &'a str,
}

#[derive(Serialize)]
pub struct Drift<'a> {
    pub specs: usize,
    pub unmined: usize,
    pub findings: Vec<Finding<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Finding<'a> {
    pub kind: &'static str,
    pub is_error: bool,
    pub scenario: Option<&'a str>,
    pub was: Option<&'a str>,
    pub now: Option<&'a str>,
    /// Each block's id and name.
    pub affects: Vec<(&'a str, &'a str)>,
    pub place: Citation,
}
