//! The report as a file. The second suite opens it in a browser.

use crate::library::*;

const REPORT: &str = "specmine-report.html";

#[test]
fn the_same_sources_give_the_same_bytes() {
    let project = mined_library();
    project.succeed(&["report"]);
    project.succeed(&["report", "--jobs", "1", "--no-cache", "--out", "out/again.html"]);
    assert!(project.read(REPORT).contains("Too many renewals"));
    assert!(project.read(REPORT) == project.read("out/again.html"));
}

#[test]
fn source_lines_hold_no_markup_and_no_secret() {
    let project = library();
    let line = "    const password = \"hunter2\"; // </script><!--\n";
    project.replace(SERVICE, HOLDS_GUARD, &format!("{line}{HOLDS_GUARD}"));
    project.succeed(&["report"]);
    let html = project.read(REPORT);
    assert!(html.contains(r#"password = \"[hidden]\"; // \u003c/script>\u003c!--"#));
    assert!(!html.contains("hunter2"));
}

#[test]
fn bad_paths_are_named() {
    let project = library();
    assert!(project.fail(&["report", "--out", "src"]).contains("src is a folder"));
    assert!(project.fail(&["report", "--specs", "nowhere"]).contains("no specs in nowhere"));
}
