//! A write that fails says why, and leaves what was there.

use crate::library::{LOANS, mined_library, raise_the_limit};

#[test]
fn an_output_folder_that_cannot_be_made() {
    let project = mined_library();
    let error = project.fail(&["mine", "--all", "--out", "package.json/specs"]);
    assert!(error.contains("package.json/specs") && error.contains("cannot"), "{error}");
    let error = project.fail(&["report", "--out", "package.json/report.html"]);
    assert!(error.contains("cannot write package.json/report.html"), "{error}");
}

/// A limit on the size of files fails a write half way, as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk() {
    let project = mined_library();
    let before = project.specs();
    raise_the_limit(&project);
    let output = super::limited(&project, "trap '' XFSZ; ulimit -f 1", &["mine", "--all"]);
    let error = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2), "{error}");
    assert!(error.contains(&format!("cannot write {LOANS}: File too large")), "{error}");
    assert_eq!(project.specs(), before);
    assert!(project.succeed(&["mine", "--all"]).contains(&format!("updated  {LOANS}")));
}

/// The same limit, left to kill the process in the middle of a write, as Ctrl-C may.
#[cfg(unix)]
#[test]
fn a_run_that_is_killed_while_it_writes() {
    let project = mined_library();
    let before = project.read(LOANS);
    raise_the_limit(&project);
    let args = ["mine", "--all", "--no-cache"];
    assert_eq!(super::limited(&project, "ulimit -c 0; ulimit -f 1", &args).status.code(), None);
    assert_eq!(project.read(LOANS), before);
    project.succeed(&["mine", "--all"]);
    project.succeed(&["check", "--strict"]);
}
