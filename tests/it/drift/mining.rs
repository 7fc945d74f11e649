//! Mining for the first time: choosing, layouts and where files may go.

use super::{accept, assert_check};
use crate::library::*;

#[test]
fn with_no_selector_it_lists_and_writes_nothing() {
    let project = library();
    let listing = project.succeed(&["mine"]);
    assert!(listing.contains("loans    2 requirements"), "{listing}");
    assert!(listing.contains("specmine mine --all"), "{listing}");
    project.json(&["mine", "--all"]);
    assert!(project.specs().is_empty());
}

#[test]
fn an_unknown_capability_names_the_nearest() {
    assert!(library().fail(&["mine", "--capability", "loan"]).contains("did you mean `loans`?"));
}

#[test]
fn a_spec_has_the_openspec_layout() {
    let project = library();
    project.commit();
    project.succeed(&["mine", "--capability", "loans", "."]);
    let spec = project.read(LOANS);
    let commit = project.git(&["rev-parse", "--short=7", "HEAD"]);
    let in_order = [
        "---\ndescription: ",
        "\n---\n# Spec: loans\n\n> Auto-extracted by specmine. Last mined: 2026-12-25.\n> Source: ",
        &format!("\n> Last verified: 2026-12-25 (commit {commit})\n\n## Purpose\n\n"),
        "\n\n## Requirements\n\n### Requirement: ",
        "\n<!-- id: LoanService.renew -->\n<!-- entities: Loan -->\n",
        "<!-- enforced: LoanService.renew() -->\n<!-- source: src/loans/LoanService.ts -->\n",
        "<!-- entry: POST /loans/{id}/renew -->\n<!-- miner: ",
        " -->\n\nThe system SHALL ",
        "\n\n#### Scenario: Too many renewals\n<!-- rule: ",
        " -->\n- **WHEN** ",
        "\n- **THEN** ",
    ];
    in_order.iter().fold(spec.as_str(), |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("{part:?} is not next in\n{spec}")).1
    });
}

#[test]
fn the_flat_layout_is_checked_and_stays_flat() {
    let project = library();
    project.succeed(&["mine", "--all", "--layout", "flat"]);
    assert_check(&project, &[], 0);
    add_route(&project, NEW_LOAN_ROUTE);
    remove_closing(&project);
    accept(&project);
    let spec = project.read(LOANS);
    assert!(!spec.contains("\n## ") && spec.contains("(no commit)"), "{spec}");
    assert_eq!(spec.matches("\n\n---\n\n### Requirement: ").count(), 2, "{spec}");
    assert_eq!(spec.matches("\n\n---\n").count(), 2, "{spec}");
}

#[test]
fn specs_can_be_adopted_one_at_a_time() {
    let project = library();
    project.write("specmine.toml", "[capabilities]\nloans = ['/loans', 'src/loans/**']\n");
    project.succeed(&["mine", "--capability", "loans"]);
    // The shelves route shares a file with the loans, and is no news to them.
    project.replace(APP, "> 200", "> 300");
    assert_check(&project, &[], 0);
    assert!(project.succeed(&["check"]).contains("not checked: 1 behaviour"));
    add_route(&project, NEW_LOAN_ROUTE);
    assert_eq!(project.run(&["check"]).code, 1);
    accept(&project);
    assert_eq!(project.specs().len(), 2);
    assert!(!project.read(LOANS).contains("shelves"));
}

#[test]
fn deferred_files_give_no_findings() {
    let project = library();
    project.succeed(&["mine", "--all", "--max-files", "1"]);
    assert!(project.specs().values().any(|spec| spec.contains("<!-- deferred: ")));
    assert_check(&project, &[], 0);
    accept(&project);
    assert!(project.specs().values().all(|spec| !spec.contains("<!-- deferred: ")));
}

#[test]
fn out_and_specs_name_another_folder() {
    let project = library();
    project.succeed(&["mine", "--all", "--out", "docs/specs"]);
    assert!(project.fail(&["check"]).contains("no specs in openspec/specs"));
    raise_the_limit(&project);
    let run = project.run(&["check", "--specs", "docs/specs"]);
    assert!(run.stdout.contains("`specmine mine --out docs/specs --capability loans`"), "{run:?}");
}

#[cfg(unix)]
#[test]
fn no_write_follows_a_link_out_of_the_folder() {
    for link in ["openspec", "openspec/specs/loans", LOANS] {
        let project = library();
        let outside = project.root().with_file_name("outside");
        let target = if link == LOANS { outside.join("spec.md") } else { outside.clone() };
        std::fs::create_dir_all(&outside).unwrap();
        std::fs::write(outside.join("spec.md"), "Theirs.\n").unwrap();
        std::fs::create_dir_all(project.root().join(link).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, project.root().join(link)).unwrap();
        assert!(project.fail(&["mine", "--all"]).contains("leads out of"), "{link}");
        assert_eq!(crate::project::files_under(&outside).len(), 1);
        assert_eq!(std::fs::read_to_string(outside.join("spec.md")).unwrap(), "Theirs.\n");
    }
}

#[cfg(unix)]
#[test]
fn a_spec_is_replaced_whole_and_never_edited_in_place() {
    let project = mined_library();
    let before = project.read(LOANS);
    std::fs::hard_link(project.root().join(LOANS), project.root().join("held.md")).unwrap();
    raise_the_limit(&project);
    accept(&project);
    assert_eq!(project.read("held.md"), before);
    assert_ne!(project.read(LOANS), before);
    assert_eq!(Vec::from_iter(project.specs().keys()), [LOANS, SHELVES]);
}
