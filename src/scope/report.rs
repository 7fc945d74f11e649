//! The scope report as plain data. Its strings are raw text: each rendering makes them inert.

use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub target_path: String,
    pub reference_architecture: Architecture,
    pub existing_prd: Option<String>,
    pub saturation_reached: bool,
    pub project: Project,
    pub discovered_units: Vec<Unit>,
    pub relationships: Vec<Relationship>,
    pub cross_cutting: Vec<CrossCutting>,
    pub uncertain_areas: Vec<UncertainArea>,
    pub prd_units: Vec<PrdUnit>,
    pub limitations: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Architecture {
    Layered,
    Mvc,
    Clean,
    Hexagonal,
    #[default]
    None,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Project {
    /// Empty if nothing in the repository names it.
    pub name: String,
    pub apps: Vec<App>,
    pub infrastructure: Vec<String>,
    pub feature_flags: Vec<Located>,
    pub pages: Vec<Located>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct App {
    pub name: String,
    pub folder: String,
    pub manifests: Vec<String>,
    /// The one with the most files comes first.
    pub languages: Vec<&'static str>,
    pub frameworks: Vec<String>,
    pub entry_files: Vec<String>,
    pub source_files: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Located {
    pub name: String,
    pub file: String,
    pub line: u32,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Unit {
    pub id: String,
    pub name: String,
    pub capability: String,
    pub app: String,
    pub description: String,
    pub confidence: Confidence,
    pub triangulation_strength: &'static str,
    pub source_count: usize,
    pub evidence: Vec<Evidence>,
    pub entry_points: Vec<String>,
    pub related_files: Vec<String>,
    pub dependencies: Vec<String>,
    /// Of `dependencies`, which a focus may leave out of the report.
    pub dependency_names: Vec<String>,
    pub value_profile: ValueProfile,
    pub technical_profile: TechnicalProfile,
    pub unit_inventory: Inventory,
    /// Each layer's files, if there is a reference architecture.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layers: Option<BTreeMap<&'static str, Vec<String>>>,
    /// How many entry points it has, routes among them.
    #[serde(skip)]
    pub operations: usize,
    /// Whether `operations` counts exports, for want of entry points.
    #[serde(skip)]
    pub has_only_exports: bool,
    #[serde(skip)]
    pub is_example: bool,
    /// The file or folder to open first.
    #[serde(skip)]
    pub home: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    Low,
    Medium,
    High,
}

#[derive(Debug, Serialize)]
pub struct Evidence {
    pub source: &'static str,
    pub file: String,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ValueProfile {
    pub target_persona: String,
    pub user_goal: String,
    pub value_category: String,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TechnicalProfile {
    pub primary_modules: Vec<String>,
    pub public_interfaces: Vec<String>,
    pub data_flow_summary: String,
    pub infrastructure_deps: Vec<String>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Inventory {
    pub routes: Vec<Route>,
    pub test_files: Vec<TestFile>,
    pub public_exports: Vec<Export>,
}

#[derive(Debug, Serialize)]
pub struct Route {
    pub method: String,
    pub path: String,
    pub handler: String,
    pub middleware: Vec<String>,
    /// With the line.
    pub file: String,
}

#[derive(Debug, Serialize)]
pub struct TestFile {
    pub path: String,
    pub exists: bool,
}

#[derive(Debug, Serialize)]
pub struct Export {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: &'static str,
    pub file: String,
}

#[derive(Debug, Serialize)]
pub struct Relationship {
    pub from: String,
    pub to: String,
    #[serde(rename = "type")]
    pub kind: Relation,
    /// The number of calls, subtypes or entities behind it.
    #[serde(skip)]
    pub weight: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    DependsOn,
    Extends,
    SharesData,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CrossCutting {
    pub name: String,
    pub related_files: Vec<String>,
    pub used_by: Vec<String>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct UncertainArea {
    pub area: String,
    pub reason: String,
    pub suggested_action: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// The files that it accounts for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    /// Positions of the units that it is about.
    #[serde(skip)]
    pub units: Vec<usize>,
}

impl UncertainArea {
    pub fn new(area: impl Into<String>, reason: String, action: &str, units: Vec<usize>) -> Self {
        let (area, suggested_action) = (area.into(), action.to_owned());
        UncertainArea {
            area,
            reason,
            suggested_action,
            file: None,
            line: None,
            files: Vec::new(),
            units,
        }
    }
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PrdUnit {
    pub id: String,
    pub name: String,
    pub description: String,
    pub source_units: Vec<String>,
    pub combined_related_files: Vec<String>,
    pub combined_entry_points: Vec<String>,
}
