//! Each halt exits 1, writes no plan, and can be resumed.

use super::*;

/// The id of a task that halts.
fn halt(project: &Project, task: &str) -> String {
    let run = project.run(&["plan", "new", task, "--auto"]);
    assert_eq!(run.code, 1, "{task}: {run:?}");
    assert!(!project.root().join("docs").exists());
    run.stdout["Allocated ".len()..][..17].to_owned()
}

fn resumes_as(project: &Project, id: &str, old: &str, new: &str) {
    project.replace(&state(id, "input.md"), old, new);
    assert_holds(&project.succeed(&["plan", "resume", id]), &["Status: approved"]);
}

#[test]
fn a_vague_task_gets_questions() {
    let project = expenses();
    for task in ["Make it better", "Fix the bug", "Improve performance"] {
        assert_holds(&project.read(&state(&halt(&project, task), "questions.md")), &["too vague"]);
    }
    let id = halt(&project, "Improve payouts");
    assert_holds(
        &project.read(&state(&id, "questions.md")),
        &["- Which operation is this about: `GET /api/payouts`"],
    );
    resumes_as(&project, &id, "Improve payouts", TASK);
}

#[test]
fn a_task_about_nothing_here_gets_an_empty_manifest() {
    let project = expenses();
    let task = "Rotate the telescope mirror at dusk";
    let id = halt(&project, task);
    assert_holds(
        &project.read(&state(&id, "manifest.json")),
        &["\"files\": []", "\"notes\": \"no relevant code found\""],
    );
    assert_holds(&project.run(&["plan", "resume", &id]).stdout, &["Give examples"]);
    resumes_as(&project, &id, task, TASK);
}

#[test]
fn a_frozen_path_is_for_a_person_to_decide() {
    let project = expenses();
    project.write(
        ".shipwrights.yml",
        "pipeline:\n  - stage: build\n    freeze_paths: ['**/*Service.ts']\n",
    );
    let id = halt(&project, TASK);
    assert_holds(
        &project.read(&state(&id, "questions.md")),
        &["changes src/reports/ReportService.ts"],
    );
    resumes_as(
        &project,
        &id,
        TASK,
        &format!("{TASK}. Do not change src/reports/ReportService.ts."),
    );
}

#[test]
fn a_large_task_is_not_cut_unasked() {
    let project = expenses();
    assert_holds(
        &project
            .read(&state(&halt(&project, "Rewrite the whole application in Go"), "questions.md")),
        &["split into"],
    );
    let task = "Add receipts to reports, build a budget dashboard, add single sign-on and migrate \
         payouts to a queue";
    let id = halt(&project, task);
    assert_holds(&project.read(&state(&id, "questions.md")), &["split into 4 specs"]);
    resumes_as(&project, &id, task, &format!("{task}. Keep it as one plan."));
}
