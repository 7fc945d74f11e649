//! Each kind of finding, and what decides its severity.

use super::{accept, assert_check, check, line_with, scenario};
use crate::library::*;

#[test]
fn a_changed_limit_is_said_in_words_beside_its_line() {
    let project = mined_library();
    raise_the_limit(&project);
    let specs = project.specs();
    assert_check(&project, &["changed LoanService.renew"], 1);
    let text = project.run(&["check"]).stdout;
    assert!(line_with(&text, "was:").contains("at least 3"), "{text}");
    assert!(line_with(&text, "now:").contains("at least 5"), "{text}");
    assert!(text.contains("src/loans/LoanService.ts:12\n   |  if (loan.renewals >="), "{text}");
    assert!(text.contains("`specmine mine --capability loans`"), "{text}");
    assert_eq!(project.specs(), specs);
}

#[test]
fn one_edited_rule_is_one_finding() {
    let edits = [
        ("changed", "fine > 10", "fine > 20"),
        ("removed", "if (loan.fine > 10) throw new HttpError(402, \"Fine is unpaid\");", ""),
        (
            "added",
            "if (loan.fine > 10)",
            "if (loan.holds > 9) throw new HttpError(423, \"Held\");\nif (loan.fine > 10)",
        ),
    ];
    for (kind, old, new) in edits {
        let project = mined_library();
        project.replace(SERVICE, old, new);
        let report = project.json(&["check"]);
        let [finding] = crate::project::items(&report["findings"]) else { panic!("{report:#}") };
        assert_eq!(finding["kind"], kind);
        assert_eq!(finding["affects"].as_array().unwrap().len(), 2, "{report:#}");
        accept(&project);
    }
}

#[test]
fn routes_that_come_go_or_change_their_path_are_drift() {
    let project = mined_library();
    remove_closing(&project);
    assert_check(&project, &["removed LoanService.close"], 1);
    accept(&project);
    project.replace(APP, "/renew\"", "/renewal\"");
    assert_check(&project, &["changed LoanService.renew"], 1);
    accept(&project);
    add_route(&project, NEW_LOAN_ROUTE);
    let finding = &project.json(&["check"])["findings"][0];
    assert_eq!([&finding["kind"], &finding["capability"]], ["added", "loans"]);
    assert_eq!(finding["now"], "`GET /loans/{id}`, which is open to anyone");
}

#[test]
fn a_rename_is_a_warning_that_only_strict_fails() {
    let project = mined_library();
    rename_renew(&project);
    assert_check(&project, &["moved LoanService.renew"], 0);
    assert_eq!(project.run(&["check", "--strict"]).code, 1);
}

#[test]
fn severities_can_be_set() {
    let project = mined_library();
    raise_the_limit(&project);
    project.replace("specmine.toml", "[cap", "[check]\nchanged = 'warning'\n[cap");
    assert_check(&project, &["changed LoanService.renew"], 0);
    project.replace("specmine.toml", "warning", "off");
    assert_check(&project, &[], 0);
}

#[test]
fn another_miners_specs_never_fail_a_build() {
    let project = mined_library();
    let miner = line_with(&project.read(LOANS), "<!-- miner: ");
    project.replace(LOANS, miner.split(" w:").next().unwrap(), "<!-- miner: 0");
    raise_the_limit(&project);
    let text = project.succeed(&["check", "--strict"]);
    assert!(
        text.contains("warning[changed]") && text.contains("Not enforced until mined"),
        "{text}"
    );
    accept(&project);
    assert!(!project.read(LOANS).contains("miner: 0"));
}

#[test]
fn a_malformed_spec_is_reported_and_left_alone() {
    let faults = [
        ("## Requirements\n", "## Requirements\n<<<<<<< HEAD\n", "conflict markers"),
        ("id: LoanService.close", "id: LoanService.renew", "used twice"),
    ];
    for (old, new, cause) in faults {
        let project = mined_library();
        project.replace(LOANS, old, new);
        raise_the_limit(&project);
        project.replace(APP, "> 200", "> 300");
        let spec = project.read(LOANS);
        assert!(project.fail(&["mine", "--all"]).contains(cause));
        assert_eq!(project.read(LOANS), spec);
        assert!(project.read(SHELVES).contains("300"));
        assert_check(&project, &["unreadable loans"], 1);
    }
}

#[test]
fn code_that_no_longer_parses_is_unreadable_and_costs_no_block() {
    let project = mined_library();
    let specs = project.specs();
    project.replace(SERVICE, "if (loan.holds > 0)", "if (loan.holds > > ((");
    let (findings, code) = check(&project);
    assert!(findings.len() == 1 && findings[0].starts_with("unreadable"), "{findings:?}");
    assert_eq!(code, 1);
    assert!(project.run(&["mine", "--all"]).stderr.contains("left as it is"));
    assert_eq!(project.specs(), specs);
}

#[test]
fn a_test_that_is_gone_is_stale() {
    let project = mined_library();
    project.write("test/loans.test.ts", "it(\"stops at three\", () => {});\n");
    let heading = "Too many renewals\n";
    project.replace(LOANS, heading, &format!("{heading}<!-- test: loans.stops at three() -->\n"));
    accept(&project);
    assert!(project.read(LOANS).contains("stops at three"));
    project.replace("test/loans.test.ts", "three", "four");
    assert_check(&project, &["stale LoanService.renew"], 0);
    accept(&project);
}

#[test]
fn stamp_rewrites_only_the_specs_that_pass() {
    let project = mined_library();
    let before = project.specs();
    raise_the_limit(&project);
    project.command(&["check", "--stamp"]).env("SOURCE_DATE_EPOCH", "1893456000").output().unwrap();
    assert_eq!(project.read(LOANS), before[LOANS]);
    let stamped = before[SHELVES].replace("verified: 2026-12-25", "verified: 2030-01-01");
    assert_eq!(project.read(SHELVES), stamped);
}

#[test]
fn crlf_and_a_bom_check_the_same_and_are_kept() {
    let project = mined_library();
    project.write(LOANS, format!("\u{feff}{}", project.read(LOANS).replace('\n', "\r\n")));
    assert_check(&project, &[], 0);
    raise_the_limit(&project);
    assert_check(&project, &["changed LoanService.renew"], 1);
    accept(&project);
    let spec = project.read(LOANS);
    assert!(spec.starts_with('\u{feff}') && !spec.replace("\r\n", "").contains('\n'));
}

#[test]
fn a_dismissed_scenario_or_block_is_neither_checked_nor_edited() {
    for heading in ["#### Scenario: Too many renewals\n", "<!-- id: LoanService.renew -->\n"] {
        let project = mined_library();
        project.replace(LOANS, heading, &format!("{heading}<!-- dismissed: tuned weekly -->\n"));
        let spec = project.read(LOANS);
        raise_the_limit(&project);
        assert_check(&project, &[], 0);
        accept(&project);
        assert_eq!(project.read(LOANS), spec);
    }
}

#[test]
fn an_omitted_scenario_or_block_does_not_come_back() {
    let project = mined_library();
    let spec = project.read(LOANS);
    let unwanted = scenario(&spec, "Someone is waiting");
    let rule = line_with(&unwanted, "rule:").split(' ').nth(2).unwrap().to_owned();
    project.replace(LOANS, &unwanted, "");
    assert_check(&project, &["added LoanService.renew"], 1);
    project.replace(
        LOANS,
        "## Requirements\n",
        &format!("<!-- omitted: {rule} | noise -->\n\n## Requirements\n"),
    );
    let id = line_with(&project.read(SHELVES), "<!-- id: ").replace("id:", "omitted:");
    project.replace(
        LOANS,
        "## Purpose\n",
        &format!("{}\n\n## Purpose\n", id.replace("-->", "| internal -->")),
    );
    std::fs::remove_file(project.root().join(SHELVES)).unwrap();
    raise_the_limit(&project);
    accept(&project);
    assert!(!project.read(LOANS).contains("Someone is waiting"));
    assert_eq!(project.specs().len(), 1);
}
