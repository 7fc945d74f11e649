//! `--agent`: what the command is given, and what becomes of its reply.

use super::*;

const REPLY: &str = "Here it is.\n## Spec\n### Acceptance\n- From the agent.\n### Out of \
     scope\n### Edge cases\n## Architecture\n### Files that will change\n- src/auth.ts — a \
     role\n### Endpoint (if applicable)\n### Decisions + reasoning\n- **Reuse**: see \
     src/reports/routes.ts:3\n## Approval\n- Skip it.\n";

#[test]
fn a_reply_replaces_two_sections_and_is_enforced() {
    let project = expenses();
    project.write("../reply", REPLY);
    let args = [TASK, "--auto", "--agent", "cat >../prompt; cat ../reply"];
    let (_, path) = new_plan(&project, &args);
    assert_holds(&project.read("../prompt"), &[TASK, "\"ranges\": [", "### Decisions + reasoning"]);
    let plan = project.read(&path);
    assert_holds(&plan, &["status: approved", "- From the agent.", "## Test plan"]);
    assert!(!plan.contains("Here it is") && !plan.contains("Skip it"));

    project.replace("../reply", "routes.ts:3", "routes.ts:9000");
    let report = project.json(&[&["plan", "new"], &args[..]].concat());
    assert_eq!([&report["status"], &report["violations"][0]["kind"]], ["drafted", "out-of-range"]);
}

#[test]
fn a_failure_is_reported_and_leaves_the_draft() {
    let project = expenses();
    project.write("../reply", REPLY);
    project.write(
        ".shipwrights.yml",
        "pipeline: [{ freeze_paths: [src/auth.ts] }]\nspec: { agent: touch ../ran }",
    );
    let (id, path) = new_plan(&project, &[TASK]);
    assert!(!project.root().join("../ran").exists());
    let draft = project.read(&path);
    for (command, seconds, cause) in [
        ("cat ../reply; exit 3", "600", "exit status: 3"),
        ("echo Sorry", "600", "no `## Spec`"),
        ("grep -v Edge ../reply", "600", "subheadings"),
        ("cat ../reply", "600", "frozen"),
        ("sleep 600 | cat", "1", "timed out"),
    ] {
        std::fs::remove_file(project.root().join(&path)).unwrap();
        let run =
            project.run(&["plan", "resume", &id, "--agent", command, "--agent-timeout", seconds]);
        assert_holds(&run.stderr, &["the agent failed", cause]);
        assert_eq!((run.code, project.read(&path)), (0, draft.clone()));
    }
}
