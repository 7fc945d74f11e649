//! Mining again: what changes, what does not, and what becomes of people's words.

use super::{accept, assert_check, line_with, scenario};
use crate::library::*;

#[test]
fn no_byte_changes_while_no_rule_or_anchor_does() {
    let project = mined_library();
    let before = project.specs();
    project.replace(SERVICE, "Too many renewals", "Renewal limit reached");
    project.replace(SERVICE, "export class", "// Loans.\n\nexport class");
    project.commit();
    let mut later = project.command(&["mine", "--all"]);
    assert!(later.env("SOURCE_DATE_EPOCH", "1893456000").output().unwrap().status.success());
    assert_eq!(project.specs(), before);
}

#[test]
fn a_changed_rule_changes_only_its_own_lines() {
    let project = mined_library();
    let before = project.read(LOANS);
    raise_the_limit(&project);
    accept(&project);
    let after = project.read(LOANS);
    let record =
        |spec: &str| line_with(&spec[spec.find("id: LoanService.renew").unwrap()..], "behaviour:");
    let without_it = |spec: &str| {
        spec.replace(&scenario(spec, "Too many renewals"), "").replace(&record(spec), "")
    };
    assert_eq!(without_it(&after), without_it(&before));
    assert!(after.contains("at least 5"));
}

#[test]
fn an_id_outlives_a_rename_and_is_not_given_out_again() {
    let project = mined_library();
    rename_renew(&project);
    accept(&project);
    let anchors = "<!-- id: LoanService.renew -->\n<!-- entities: Loan -->\n\
                   <!-- enforced: LoanService.extend() -->";
    assert!(project.read(LOANS).contains(anchors), "{}", project.read(LOANS));
    let namesake =
        "renew(days: number) {\n if (days > 7) throw new HttpError(400, \"Too long\");\n}\n";
    project.replace(SERVICE, "private unfined", &format!("{namesake}private unfined"));
    add_route(
        &project,
        "app.put(\"/loans/days\", (req, res) => { res.json(service.renew(req.body.days)); });\n",
    );
    accept(&project);
    assert!(project.read(LOANS).contains("<!-- id: LoanService.renew PUT /loans/days -->"));
}

#[test]
fn reworded_text_stays_until_its_rule_changes_and_then_in_a_comment() {
    let project = mined_library();
    let ours = line_with(&project.read(LOANS), "at least 3");
    let theirs = "- **WHEN** the member has had three goes";
    project.replace(LOANS, &ours, theirs);
    project.replace(LOANS, "Too many renewals", "Three is enough");
    project.replace(SERVICE, "holds > 0", "holds > 1");
    accept(&project);
    assert!(scenario(&project.read(LOANS), "Three is enough").contains(theirs));

    raise_the_limit(&project);
    assert!(project.run(&["check"]).stdout.contains("was: when the member has had three goes"));
    accept(&project);
    let spec = project.read(LOANS);
    assert!(scenario(&spec, "Too many renewals").contains("at least 5"), "{spec}");
    assert!(spec.contains(&format!("<!-- before its rule changed: Three is enough\n{theirs}\n")));
}

#[test]
fn words_under_a_removed_rule_go_to_the_notes() {
    let project = mined_library();
    let closed = scenario(&project.read(LOANS), "Loan is closed");
    project.replace(LOANS, &closed, &format!("{closed}\nAsk the desk first.\n"));
    remove_closing(&project);
    accept(&project);
    let spec = project.read(LOANS);
    let (blocks, notes) = spec.split_once("## Notes").unwrap();
    assert!(notes.contains("<!-- retired: Loan is closed\nAsk the desk first.\n-->"), "{spec}");
    assert!(!blocks.contains("LoanService.close"), "{spec}");
}

#[test]
fn a_spec_keeps_its_name_and_its_blocks_their_order() {
    let project = mined_library();
    let spec = project.read(LOANS);
    let [header, first, second] = spec.split("### Requirement").collect::<Vec<_>>()[..] else {
        panic!("{spec}")
    };
    let second = second.split("## Notes").next().unwrap().trim_end();
    let swapped = format!("{header}### Requirement{second}\n\n### Requirement{first}");
    std::fs::remove_dir_all(project.root().join("openspec/specs/loans")).unwrap();
    project.write("openspec/specs/lending/spec.md", &swapped);
    project.write("specmine.toml", "");
    add_route(&project, NEW_LOAN_ROUTE);
    assert_eq!(project.json(&["check"])["findings"][0]["capability"], "lending");
    accept(&project);
    let ids =
        |spec: &str| Vec::from_iter(spec.lines().filter(|l| l.contains(" id: ")).map(String::from));
    assert_eq!(ids(&project.read("openspec/specs/lending/spec.md"))[..2], ids(&swapped));
    assert_eq!(project.specs().len(), 2);
}

#[test]
fn a_spec_with_nothing_left_is_retired_with_its_text() {
    let project = mined_library();
    project.replace(SHELVES, "## Purpose\n", "## Purpose\n\nOak only.\n");
    let app = project.read(APP);
    project.replace(
        APP,
        &app[app.find("app.post(\"/shelves").unwrap()..app.find("app.use").unwrap()],
        "",
    );
    assert_eq!(project.run(&["check"]).code, 1);
    accept(&project);
    assert!(project.read("openspec/specs/shelves/retired.md").contains("Oak only."));
    assert!(!project.specs().contains_key(SHELVES));
    assert_check(&project, &[], 0);
}
