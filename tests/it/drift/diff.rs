//! `diff`, and the changes that it writes.

use super::findings;
use crate::library::*;
use crate::project::Project;

fn committed() -> Project {
    let project = library();
    project.commit();
    project
}

#[test]
fn it_needs_no_specs_and_no_checkout() {
    let project = committed();
    assert!(project.succeed(&["diff", "HEAD"]).contains("No change in behaviour"));
    raise_the_limit(&project);
    assert_eq!(findings(&project, &["diff", "HEAD"]), ["changed LoanService.renew"]);
    project.commit();
    project.write(SERVICE, "not even code (");
    let text = project.succeed(&["diff", "HEAD~1", "HEAD", "--format", "markdown"]);
    assert!(text.contains("at least 3") && text.contains("at least 5"), "{text}");
    assert_eq!(project.git(&["status", "--short"]), format!("M {SERVICE}"));
}

#[test]
fn what_is_gone_is_shown_where_it_was() {
    let project = committed();
    remove_closing(&project);
    let finding = &project.json(&["diff", "HEAD"])["findings"][0];
    assert_eq!([&finding["kind"], &finding["file"]], ["removed", APP]);
}

#[test]
fn a_subfolder_is_read_with_its_ignore_rules() {
    let project = Project::new(&[]);
    let library = library();
    library.write(".gitignore", "scratch/\n");
    library.write("scratch/app.ts", library.read(APP).replace("/shelves", "/desks"));
    std::fs::rename(library.root(), project.root().join("api")).unwrap();
    project.commit();
    project.replace(&format!("api/{POLICY}"), "3", "5");
    let report = project.json(&["-C", "api", "diff", "HEAD"]);
    assert_eq!(report["findings"].as_array().unwrap().len(), 1);
    assert_eq!(report["findings"][0]["file"], SERVICE);
}

#[test]
fn each_way_of_lacking_history_is_named() {
    assert!(library().fail(&["diff", "HEAD"]).contains("not a git repository"));
    let project = committed();
    assert!(project.fail(&["diff", "nope"]).contains("unknown revision `nope`"));
    let no_git = project.command(&["diff", "HEAD"]).env("PATH", "").output().unwrap();
    assert!(String::from_utf8_lossy(&no_git.stderr).contains("needs git"));
    project.commit();
    let origin = format!("file://{}", project.root().display());
    project.git(&["clone", "--quiet", "--depth=1", &origin, "shallow"]);
    assert!(project.fail(&["-C", "shallow", "diff", "HEAD~1"]).contains("shallow clone"));
}

#[test]
fn a_change_uses_the_specs_own_names_and_lists_what_it_cannot_say() {
    let project = mined_library();
    let spec = project.read(LOANS);
    let heading = spec.lines().find(|line| line.starts_with("### Requirement: Renew")).unwrap();
    project.replace(LOANS, heading, "### Requirement: Keep a book longer");
    project.commit();
    let specs = project.specs();
    project.replace(SERVICE, HOLDS_GUARD, "");
    raise_the_limit(&project);
    let run = project.run(&["diff", "HEAD", "--change", "looser"]);
    let delta = project.read("openspec/changes/looser/specs/loans/spec.md");
    assert!(delta.starts_with("## MODIFIED Requirements\n\n### Requirement: Keep a book longer\n"));
    assert!(delta.contains("at least 5") && delta.contains("Someone is waiting"), "{delta}");
    for text in [run.stderr, project.read("openspec/changes/looser/proposal.md")] {
        assert!(text.contains("drop the scenario \"Someone is waiting\""), "{text}");
    }
    assert_eq!(project.specs(), specs);
    assert!(project.fail(&["diff", "HEAD", "--change", "looser"]).contains("already exists"));
    assert!(project.fail(&["diff", "HEAD", "--change", "../up"]).contains("kebab case"));
}

#[test]
fn a_change_to_a_capability_with_no_spec_holds_only_what_changed() {
    let project = library();
    project.commit();
    raise_the_limit(&project);
    project.succeed(&["diff", "HEAD", "--change", "raise-the-limit"]);
    let delta = project.read("openspec/changes/raise-the-limit/specs/loans/spec.md");
    assert_eq!(delta.matches("### Requirement:").count(), 1, "{delta}");
    project.write(LOANS, delta.replace("## ADDED Requirements", "## Requirements"));
    super::assert_check(&project, &[], 0);
}
