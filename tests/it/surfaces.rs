//! What pages cannot hold of `explain`, MCP and diagrams.

use crate::library::*;
use crate::project::Project;
use std::io::Write;
use std::process::Stdio;

#[test]
fn explain_takes_an_absolute_path() {
    let project = library();
    let absolute = format!("{}:12", project.root().join(SERVICE).display());
    let relative = format!("{SERVICE}:12");
    assert_eq!(project.succeed(&["explain", &absolute]), project.succeed(&["explain", &relative]));
}

#[test]
fn explain_and_the_report_show_a_rewording_while_its_rule_stands() {
    let project = mined_library();
    let spec = project.read(LOANS);
    let ours = spec.lines().find(|line| line.contains("WHEN** ") && line.contains("least 3"));
    project.replace(LOANS, ours.unwrap(), "- **WHEN** the borrower has had 3 goes");
    assert!(project.succeed(&["explain", "borrower goes"]).contains("has had 3 goes"));
    project.succeed(&["report"]);
    assert!(project.read("specmine-report.html").contains("has had 3 goes"));
    raise_the_limit(&project);
    assert!(!project.succeed(&["explain", "LoanService.renew"]).contains("3 goes"));
}

#[test]
fn a_secret_is_in_no_file_whether_or_not_the_survey_is_cached() {
    let project = library();
    let guard = "    if (!jwt.verify(id, \"walnut-orchard\")) throw new Error();\n";
    project.replace(SERVICE, HOLDS_GUARD, &format!("{guard}{HOLDS_GUARD}"));
    project.succeed(&["mine", "--all"]);
    project.succeed(&["report"]);
    let shown = project.succeed(&["explain", SERVICE]);
    assert!(shown.contains("jwt.verify(id, \"[hidden]\")"), "{shown}");
    for text in [shown, project.read(LOANS), project.read("specmine-report.html")] {
        assert!(!text.contains("walnut"));
    }
}

#[test]
fn mcp_answers_a_line_that_is_not_json_and_goes_on() {
    let project = library();
    let mut server = project.command(&["mcp"]);
    let mut server = server.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut random = fastrand::Rng::with_seed(19);
    let mut lines = Vec::new();
    for _ in 0..50 {
        lines.push(b'x');
        lines.extend((0..random.usize(..200)).map(|_| random.u8(11..)));
        lines.push(b'\n');
    }
    lines.extend(vec![b'['; 3 << 20]);
    lines.extend(b"\n{\"jsonrpc\":\"2.0\",\"id\":7,\"method\":\"ping\"}\n");
    server.stdin.take().unwrap().write_all(&lines).unwrap();
    let replies = String::from_utf8(server.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(replies.matches("-32700").count(), 51, "{replies}");
    assert!(replies.contains("longer than 1 MiB") && replies.contains("\"id\":7"), "{replies}");
}

#[test]
fn a_diagram_that_mermaid_will_not_draw_says_how_to_narrow_it() {
    let step = |at: usize| format!("def a_step_with_a_long_name_{at}():\n    first()\n");
    let text = String::from_iter((0..1500).map(step)) + "def first():\n    pass\n";
    let project = Project::new(&[("steps.py", &text)]);
    assert!(project.run(&["graph", "--format", "mermaid"]).stderr.contains("`--from`"));
    assert_eq!(project.run(&["graph", "--format", "mermaid", "--from", "first"]).stderr, "");
}
