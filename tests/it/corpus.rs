//! Each corpus service's committed specs are what mining gives today.
//!
//! `REFRESH=1 cargo test --test it corpus` writes them afresh; read the diff before committing.

use crate::project::{Project, files_under};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

const SPECS: &str = "openspec/specs";

fn committed(service: &Path) -> BTreeMap<String, String> {
    let named = |path: &Path| path.strip_prefix(service).unwrap().display().to_string();
    let files = files_under(&service.join(SPECS));
    files.iter().map(|path| (named(path), fs::read_to_string(path).unwrap())).collect()
}

#[test]
fn the_committed_specs_are_current() {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus");
    let services = fs::read_dir(corpus).unwrap().map(|entry| entry.unwrap().path());
    for service in services.filter(|path| path.is_dir()) {
        // Mined from nothing and without git, so that neither old wording nor a commit gets in.
        let project = Project::new(&[]);
        let mut mine =
            project.command(&["mine", service.to_str().unwrap(), "--all", "--out", SPECS]);
        let output = mine.env("PATH", "").output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{service:?}: {output:?}");
        let mined = project.specs();
        assert!(!mined.is_empty(), "{service:?} gives no spec");
        if std::env::var_os("REFRESH").is_some() {
            fs::remove_dir_all(service.join(SPECS)).ok();
            for (path, text) in &mined {
                fs::create_dir_all(service.join(path).parent().unwrap()).unwrap();
                fs::write(service.join(path), text).unwrap();
            }
        }
        assert!(
            committed(&service) == mined,
            "the specs of {service:?} are not current: run `REFRESH=1 cargo test --test it corpus`"
        );
        project.succeed(&["check", service.to_str().unwrap(), "--strict"]);
    }
}
