//! Specs that people or agents wrote, which have anchors at most.

use super::{accept, assert_check};
use crate::library::*;
use crate::project::Project;

const BY_HAND: &str = "# Spec: loans

> Last verified: 2026-01-01 (commit COMMIT)

---

### Requirement: A member may renew
<!-- id: renewing -->
<!-- enforced: LoanService.renew() -->

The system SHALL let a member renew.

#### Scenario: In time
- **WHEN** the member asks
- **THEN** the loan is renewed

<!-- uncertainty: nobody knows why three -->
";

fn written_by_hand() -> Project {
    let project = library();
    project.commit();
    let commit = project.git(&["rev-parse", "--short", "HEAD"]);
    project.write(LOANS, BY_HAND.replace("COMMIT", &commit));
    project
}

#[test]
fn anchors_are_checked() {
    let project = written_by_hand();
    assert_check(&project, &[], 0);
    project.replace(LOANS, "LoanService.renew()", "Lending.renew()");
    assert_check(&project, &["moved renewing"], 0);
    project.replace(LOANS, "Lending.renew()", "LoanService.prolong()");
    assert_check(&project, &["broken-anchor renewing"], 1);
}

#[test]
fn an_edit_to_the_anchored_function_is_stale_until_stamped() {
    let project = written_by_hand();
    project.replace(SERVICE, "Loan is closed", "Already back");
    assert_check(&project, &[], 0);
    project.replace(SERVICE, HOLDS_GUARD, "");
    project.commit();
    assert_check(&project, &["stale renewing"], 0);
    project.succeed(&["check", "--stamp"]);
    assert_check(&project, &[], 0);
}

#[test]
fn without_the_commit_staleness_is_said_to_be_unknown() {
    let project = library();
    project.write(LOANS, BY_HAND.replace("COMMIT", "abc1234"));
    let run = project.run(&["check", "--strict"]);
    assert!(run.code == 0 && run.stderr.contains("not a git repository"), "{run:?}");
}

#[test]
fn mining_adds_to_it_and_repeats_nothing_that_it_anchors() {
    let project = written_by_hand();
    let before = project.read(LOANS);
    accept(&project);
    let after = project.read(LOANS);
    let (block, note) = before.split_once("<!-- uncertainty").unwrap();
    assert!(after.starts_with(block) && after.contains(note), "{after}");
    assert_eq!(after.matches("enforced: LoanService.renew()").count(), 1, "{after}");
    assert!(after.contains("enforced: LoanService.close()"), "{after}");
}

#[test]
fn a_block_that_lost_its_comments_gets_them_back_and_nothing_else() {
    let project = mined_library();
    let prose = |text: String| -> String {
        text.lines()
            .filter(|line| !line.starts_with("<!--"))
            .flat_map(|line| [line, "\n"])
            .collect()
    };
    let bare = prose(project.read(LOANS)).replace("Too many renewals", "At the limit");
    project.write(LOANS, &bare);
    assert_check(&project, &[], 0);
    accept(&project);
    assert_eq!(prose(project.read(LOANS)).trim_end(), bare.trim_end());
    assert!(project.read(LOANS).contains("<!-- id: LoanService.renew -->"));
    raise_the_limit(&project);
    assert_eq!(project.run(&["check"]).code, 1);
}
