//! The stages of `docs/architecture.md` depend on one another in one direction only.

use crate::project::files_under;
use std::collections::BTreeSet;
use std::path::Path;

/// A module may use those before it.
const ORDER: &str = "words ir model grammar config frontmatter load extract cache library \
     link entry declared term summary operation contract lifecycle policy phrase fingerprint \
     anchors coverage group spec analysis drift reword explain graph inventory routes scope \
     data states plan report cli fuzz";

/// The first names in the `crate::` paths of a text, its comments and texts aside.
fn used_by(source: &str) -> BTreeSet<&str> {
    let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
    let paths = code.flat_map(|line| line.split("crate::").skip(1));
    let names = paths.flat_map(|path| match path.strip_prefix('{') {
        Some(listed) => listed.split(',').map(str::trim).collect(),
        None => vec![path],
    });
    names.filter_map(|it| it.split(|c: char| !c.is_alphabetic() && c != '_').next()).collect()
}

#[test]
fn no_stage_uses_a_later_one() {
    let (top, order) = (
        Path::new(env!("CARGO_MANIFEST_DIR")).join("src"),
        Vec::from_iter(ORDER.split_whitespace()),
    );
    let mut faults = Vec::new();
    for path in files_under(&top) {
        let relative = path.strip_prefix(&top).unwrap().display().to_string();
        let module = relative.split(['/', '.']).next().unwrap();
        if matches!(module, "lib" | "main") || relative.contains("tests") {
            continue;
        }
        let at = order
            .iter()
            .position(|it| *it == module)
            .unwrap_or_else(|| panic!("place `{module}` in ORDER"));
        let source = std::fs::read_to_string(&path).unwrap();
        let later = used_by(&source).into_iter().filter(|it| order[at + 1..].contains(it));
        faults.extend(later.map(|it| format!("{relative} uses `{it}`")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn paths_are_read_in_lists_too() {
    let source = "use crate::{cli, term::Op};\n// crate::plan\nlet x = crate::spec::f();";
    assert_eq!(used_by(source), BTreeSet::from(["cli", "spec", "term"]));
}

/// A cache of its own would hide from the journal what its later users depend on.
#[test]
fn recorded_work_shares_results_only_where_reads_are_passed_on() {
    const ALLOWED: [&str; 2] = ["summary/recall.rs", "summary/outside.rs"];
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let stages = ["declared", "summary", "operation", "phrase"];
    for path in stages.iter().flat_map(|stage| files_under(&top.join(stage))) {
        let source = std::fs::read_to_string(&path).unwrap();
        let shares = ["OnceLock<", "Mutex<", "RwLock<"].iter().any(|it| source.contains(it));
        assert!(!shares || ALLOWED.iter().any(|it| path.ends_with(it)), "{path:?}");
    }
}
