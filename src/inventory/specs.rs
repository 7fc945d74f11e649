//! Project specs as records: the frontmatter that a caller routes on, and nothing of the body.

use super::toon;
use crate::frontmatter;
use crate::load::SpecFile;
use serde::Serialize;

const STATUSES: [&str; 4] = ["draft", "approved", "implemented", "deprecated"];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    path: String,
    name: String,
    name_source: &'static str,
    status: String,
    project_path: String,
    approvals: String,
}

impl Record {
    /// None for a file whose status is not that of a spec.
    pub fn new(file: SpecFile) -> Option<Record> {
        let text = frontmatter::normalize(&file.bytes);
        let (keys, _) = frontmatter::split(&text);
        let status = keys.value("status").filter(|status| STATUSES.contains(&status.as_str()))?;
        let (name, name_source) = match keys.value("name") {
            Some(name) => (name, "declared"),
            None => (file.name, if file.is_guess { "guessed" } else { "derived" }),
        };
        let gates = keys.get("approval").map(|entry| entry.children()).unwrap_or_default();
        let verdicts = gates
            .entries()
            .filter_map(|gate| Some(format!("{}:{}", gate.key, gate.children().value("verdict")?)));
        let approvals = verdicts.collect::<Vec<_>>().join(";");
        let project_path = keys.value("project-path").unwrap_or_default();
        Some(Record { path: file.folder, name, name_source, status, project_path, approvals })
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.name.to_lowercase() == name.trim().to_lowercase()
    }

    fn cells(&self) -> [&str; 6] {
        [
            &self.path,
            &self.name,
            self.name_source,
            &self.status,
            &self.project_path,
            &self.approvals,
        ]
    }
}

pub fn toon(records: &[Record]) -> String {
    let columns = ["path", "name", "nameSource", "status", "projectPath", "approvals"];
    let rows: Vec<_> = records.iter().map(Record::cells).collect();
    toon::table("specs", columns, &rows, "approvals")
}
