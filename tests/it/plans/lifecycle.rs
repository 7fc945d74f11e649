//! The files that each command writes, the statuses that it sets, and what it refuses.

use super::*;
use crate::project::items;

const HEADINGS: &str = "## Task|## Codebase analysis|## Spec|### Acceptance|### Out of \
     scope|### Edge cases|## Architecture|### Files that will change|### Endpoint (if \
     applicable)|### Decisions + reasoning|## User journey|## Test plan|## Risks|## Approval";
const TIME: &str = "2026-12-25T00:00:00.000Z";

#[test]
fn new_writes_three_files_and_touches_nothing_else() {
    let project = expenses();
    let before = snapshot(&project);
    let said = project.succeed(&["plan", "new", TASK]);
    let id = &said["Allocated ".len()..][..17];
    let path = format!("docs/backlog/specs/{id}-let-employees-withdraw-a-report.md");
    assert_holds(
        &said,
        &[
            ". Stage 1: discover (depth: medium).\nDiscover done. ",
            " noted. Stage 3: analyze.\nAnalysis done. ",
            &format!(
                "Plan written to {path}.\nCitation enforcer: PASSED. Status: \
                 drafted. Next: specmine plan approve {id}.\n"
            ),
        ],
    );
    assert_eq!(
        project.read(&state(id, "input.md")),
        format!(
            "# {id} — input\n\nGenerated at {TIME}\n\nApproval required: true\n\
             Context depth: medium\nOutput dir: docs/backlog/specs\n\n## Task\n\
             \n{TASK}\n"
        )
    );
    let plan = project.read(&path);
    let (manifest, input) = (state(id, "manifest.json"), state(id, "input.md"));
    assert!(
        plan.starts_with(&format!(
            "---\nid: {id}\ntitle: {TASK}\nstatus: drafted\nkind: spec\npriority: P2\n\
         created_at: {TIME}\nrevisions: 0\nmanifest_ref: {manifest}\ninput_ref: {input}\n\
         ---\n"
        )),
        "{plan}"
    );
    assert!(plan.lines().filter(|line| line.starts_with('#')).eq(HEADINGS.split('|')), "{plan}");
    let mut after = snapshot(&project);
    for written in [&path, &manifest, &input] {
        after.remove(&project.root().join(written)).unwrap();
    }
    assert_eq!(after, before);

    let (second, second_path) = new_plan(&project, &[TASK, "--jobs", "1"]);
    assert_ne!(second, id);
    assert_eq!(project.read(&second_path).replace(&second, id), plan);
}

#[test]
fn approving_and_cancelling_change_one_line() {
    let project = expenses();
    let (id, path) = new_plan(&project, &[TASK]);
    let drafted =
        format!("\u{feff}{}status: drafted\r\n", project.read(&path).replace('\n', "\r\n"));
    project.write(&path, &drafted);
    for (command, status) in [("approve", "status: approved"), ("cancel", "status: cancelled")] {
        project.succeed(&["plan", command, &id]);
        assert_eq!(project.read(&path), drafted.replacen("status: drafted", status, 1));
        project.succeed(&["plan", "verify", &path]);
    }
}

#[test]
fn a_refusal_changes_nothing() {
    let project = expenses();
    let (id, path) = new_plan(&project, &[TASK]);
    let refuses = |args: &[&str], cause: &str| {
        let before = snapshot(&project);
        assert_holds(&project.fail(&[&["plan"], args].concat()), &[cause]);
        assert_eq!(snapshot(&project), before);
    };
    refuses(&["new", " \n"], "blank");
    refuses(&["revise", &id, " "], "blank");
    refuses(&["approve", "S-2026"], "in full");
    refuses(&["resume", "S-2026-01-01-ffff"], "unknown id");
    std::fs::remove_file(project.root().join(state(&id, "manifest.json"))).unwrap();
    refuses(&["approve", &id], "no manifest");
    project.replace(&path, "status: drafted", "status: shipped");
    for args in
        [&["approve", &id][..], &["resume", &id], &["cancel", &id], &["revise", &id, "note"]]
    {
        refuses(args, "is shipped");
    }
}

#[test]
fn a_violation_blocks_approval_unless_enforcement_is_loose() {
    let project = expenses();
    let (id, path) = new_plan(&project, &[TASK]);
    project.replace(
        &path,
        "### Decisions + reasoning\n",
        "### Decisions + reasoning\n- **Guess**: see lib/other.ts\n",
    );
    let run = project.run(&["plan", "approve", &id]);
    assert_eq!(run.code, 1);
    assert_holds(
        &run.stdout,
        &[
            "## Architecture: unknown-path: lib/other.ts",
            "uncited-claim: **Guess**",
            "(gate-blocked)",
        ],
    );
    assert_holds(&project.read(&path), &["status: drafted"]);
    project.write(".shipwrights.yml", "spec: { enforcement: loose }");
    assert_holds(&project.run(&["plan", "approve", &id]).stderr, &["unknown-path"]);
    assert_holds(&project.read(&path), &["status: approved"]);
}

#[test]
fn a_revision_keeps_the_earlier_plan_and_follows_the_note() {
    let project = expenses();
    let (id, path) = new_plan(&project, &[TASK, "--depth", "shallow"]);
    let (first, input) = (project.read(&path), project.read(&state(&id, "input.md")));
    let note = "Also tell the approver, in notifications.ts. Do not change ReportService.ts.";
    project.succeed(&["plan", "revise", &id, note]);
    assert_eq!(project.read(&state(&id, "r1.md")), first);
    assert_eq!(
        project.read(&state(&id, "input.md")),
        format!("{input}\n\n## Revision 1\n\nRequested at {TIME}\n\n{note}\n")
    );
    let plan = project.read(&path);
    assert_holds(&plan, &["status: drafted\n", "revisions: 1\n"]);
    assert_holds(section(&plan, "Out of scope"), &["Do not change ReportService.ts."]);
    let changes = section(&plan, "Files that will change");
    assert!(
        changes.contains("- src/notifications.ts — ") && !changes.contains("ReportService.ts"),
        "{changes}"
    );

    project.replace(&path, "## Risks", "## Lost");
    project.succeed(&["plan", "resume", &id]);
    assert_eq!(project.read(&path), plan);
}

#[test]
fn resume_carries_on_from_the_first_missing_file() {
    let project = expenses();
    let (id, path) = new_plan(&project, &[TASK, "--auto", "--depth", "shallow"]);
    assert_holds(&project.read(&path), &["status: approved"]);
    let whole = snapshot(&project);
    let remove = |path: &str| std::fs::remove_file(project.root().join(path)).unwrap();
    remove(&path);
    remove(&state(&id, "manifest.json"));
    project.succeed(&["plan", "resume", &id]);
    assert_eq!(snapshot(&project), whole);

    // Another tool's manifest is kept, and limits what is cited.
    remove(&path);
    let manifest =
        r#"{"files": [{"path": "src/reports/routes.ts", "ranges": ["1-5"]}], "by": "other"}"#;
    project.write(&state(&id, "manifest.json"), manifest);
    project.succeed(&["plan", "resume", &id]);
    assert_eq!(project.read(&state(&id, "manifest.json")), manifest);
    assert!(!project.read(&path).contains("ReportService.ts"));

    project.replace(&path, "status: approved", "status: drafted");
    project.replace(&path, "## Risks\n", "## Risks\n- Written by hand.\n");
    project.succeed(&["plan", "resume", &id]);
    assert_holds(&project.read(&path), &["Written by hand."]);
}

#[test]
fn depth_sets_how_many_files_are_read() {
    let project = expenses();
    project.write("AGENTS.md", "Be brief.\n");
    for number in 0..60 {
        project.write(&format!("src/other/{number}.ts"), "export const report = 1;\n");
    }
    for (depth, sizes) in [("shallow", 5..=10), ("medium", 20..=30), ("deep", 50..=80)] {
        let report = project.json(&["plan", "new", TASK, "--depth", depth]);
        let paths: Vec<&str> =
            items(&report["files"]).iter().map(|file| file["path"].as_str().unwrap()).collect();
        assert!(sizes.contains(&paths.len()) && paths[0].starts_with("src/reports/"), "{paths:?}");
        assert!(paths.contains(&"AGENTS.md") && paths.contains(&"package.json"), "{paths:?}");
    }
}

#[test]
fn settings_extend_a_parent() {
    let project = expenses();
    project.write(
        "team/base.yml",
        "spec:\n  output_dir: plans\n  approval_required: false\nhard_rules: [Old]\n",
    );
    project.write(
        ".shipwright.yml",
        "extends: team/base.yml\nspec: { context_depth: shallow }\nhard_rules:\n  - Money \
         is in cents\n",
    );
    let run = project.run(&["plan", "new", TASK]);
    assert_holds(
        &(run.stdout + &run.stderr),
        &["depth: shallow", "written to plans/S-", "Status: approved", "older name"],
    );
    let plan = std::fs::read_to_string(&files_under(&project.root().join("plans"))[0]).unwrap();
    assert!(plan.contains("Money is in cents") && !plan.contains("Old"));

    for (settings, cause) in [
        ("extends: ../.shipwright.yml", "cycle"),
        ("spec: { output_dir: ../out }", "inside the project"),
        ("spec: { enforcement: lax }", "strict or loose"),
        ("spec: [", "team/base.yml"),
    ] {
        project.write("team/base.yml", settings);
        assert_holds(&project.fail(&["plan", "new", TASK]), &[cause]);
    }
}

#[test]
fn a_task_cannot_open_a_section() {
    let project = expenses();
    let task = format!("{TASK}: soon\n## Architecture\nSee notes/idea.md\n```");
    let (id, path) = new_plan(&project, &[&task]);
    assert_holds(
        &project.read(&path),
        &[&format!("title: \"{TASK}: soon\"\n"), &format!("````\n{task}\n````")],
    );
    project.succeed(&["plan", "verify", &id]);
}
