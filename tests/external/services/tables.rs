//! Compares the rows that a request really changed with the `writes` of its operation.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use super::probes;
use super::server::Server;
use crate::project::{Project, items};

/// Prints each row of each SQLite file under a folder, by table and key.
const DUMP: &str = r#"
import json, pathlib, sqlite3, sys
tables = {}
for path in pathlib.Path(sys.argv[1]).rglob("*.db"):
    db = sqlite3.connect(path)
    for (name,) in db.execute("select name from sqlite_master where type = 'table' and name not like 'sqlite%'"):
        tables[name] = {row[0]: repr(row) for row in db.execute(f'select rowid, * from "{name}"')}
print(json.dumps(tables))
"#;

type Rows = BTreeMap<String, BTreeMap<String, String>>;

fn rows(folder: &Path) -> Rows {
    let output =
        Command::new("python3").args(["-c", DUMP]).arg(folder).output().expect("python3 starts");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let rows: Rows = serde_json::from_slice(&output.stdout).expect("the rows are printed");
    assert!(!rows.is_empty(), "the service keeps no database in {}", folder.display());
    rows
}

/// Each kind of change with its table.
fn changes(before: &Rows, after: &Rows) -> BTreeSet<(&'static str, String)> {
    let mut all = BTreeSet::new();
    for (table, new) in after {
        let old = &before[table];
        for key in old.keys().chain(new.keys()) {
            let change = match (old.get(key), new.get(key)) {
                (None, _) => "create",
                (_, None) => "delete",
                (old, new) if old != new => "update",
                _ => continue,
            };
            all.insert((change, table.clone()));
        }
    }
    all
}

/// Django puts its application's name before a table's.
fn meets(write: &Value, (change, table): &(&str, String)) -> bool {
    let plain = |name: &str| name.to_lowercase().replace('_', "");
    let is_its_table = write["table"].as_str().is_some_and(|it| {
        [Some(table.as_str()), table.split_once('_').map(|(_, own)| own)]
            .into_iter()
            .flatten()
            .any(|name| plain(name) == plain(it))
    });
    is_its_table && (write["change"] == *change || write["change"] == "save" && *change != "delete")
}

/// Each real change must be stated, and each stated write must really happen for some request.
pub fn faults(service: &str) -> Vec<String> {
    let probes = probes::load(service);
    let server = Server::start(service, &probes);
    let mut real: BTreeMap<&str, BTreeSet<(&str, String)>> = BTreeMap::new();
    let mut before = rows(server.data_folder());
    for probe in &probes {
        server.send(probe);
        let after = rows(server.data_folder());
        real.entry(&probe.entry).or_default().extend(changes(&before, &after));
        before = after;
    }
    assert!(real.values().any(|it| !it.is_empty()), "no request to {service} changed a row");

    let folder = super::project_path("corpus").join(service);
    let mined =
        Project::new(&[]).json(&["-C", folder.to_str().unwrap(), "mine", "--all", "--no-cache"]);
    let blocks = || items(&mined["capabilities"]).iter().flat_map(|it| items(&it["blocks"]));
    let mut faults = Vec::new();
    for (entry, changes) in &real {
        let is_its = |block: &&Value| items(&block["entry"]).iter().any(|it| it == entry);
        let writes = blocks().filter(is_its).filter_map(|it| it["writes"].as_array());
        let stated: Vec<&Value> = writes.flatten().collect();
        let unstated = changes.iter().filter(|change| !stated.iter().any(|it| meets(it, change)));
        faults.extend(
            unstated.map(|(change, table)| format!("{entry}: no word of {change} {table}")),
        );
        let unseen = stated.iter().filter(|it| !changes.iter().any(|change| meets(it, change)));
        faults.extend(
            unseen.map(|it| format!("{entry}: no request did {} {}", it["change"], it["table"])),
        );
    }
    faults
}
