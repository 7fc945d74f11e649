//! The formats of `check` that machines read.

use crate::library::*;
use crate::project::Project;

/// The library, drifted, in a folder below the top of its repository.
fn in_a_subfolder() -> Project {
    let library = mined_library();
    raise_the_limit(&library);
    let project = Project::new(&[]);
    std::fs::rename(library.root(), project.root().join("my app")).unwrap();
    project.commit();
    project
}

#[test]
fn github_paths_start_at_the_git_root() {
    let run = in_a_subfolder().run(&["check", "my app", "--format", "github"]);
    let start = "::error file=my app/src/loans/LoanService.ts,line=12,title=specmine%3A changed::";
    assert!(run.stdout.starts_with(start) && run.stdout.contains("%0Anow: "), "{run:?}");
    assert!(run.stdout.contains("`specmine mine 'my app' --capability loans`"), "{run:?}");
    assert_eq!(run.code, 1);
}

#[test]
fn sarif_paths_are_uris_from_the_git_root() {
    let run = in_a_subfolder().run(&["check", "my app", "--format", "sarif"]);
    let log: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let result = &log["runs"][0]["results"][0];
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!([&result["ruleId"], &result["level"]], ["changed", "error"]);
    assert_eq!(place["artifactLocation"]["uri"], "my%20app/src/loans/LoanService.ts");
    assert_eq!(place["region"]["startLine"], 12);
}

#[test]
fn markdown_is_a_list_under_a_heading() {
    let text = in_a_subfolder().run(&["check", "my app", "--format", "markdown"]).stdout;
    assert!(text.starts_with("### Spec drift\n\n- **changed**: "), "{text}");
    assert!(text.contains("(`src/loans/LoanService.ts:12`)\n  - was: "), "{text}");
}

#[test]
fn hostile_text_and_secrets_stay_inert_in_every_format() {
    let project = mined_library();
    let guard = "if (loan.password === \"hunter2\") throw new HttpError(409, \
                 \"\u{1b}[2J --> <b>x</b> \u{202e}\\n::error::x\");\n";
    project.replace(SERVICE, HOLDS_GUARD, &format!("{HOLDS_GUARD}{guard}"));
    for format in ["text", "json", "sarif", "github", "markdown"] {
        let run = project.run(&["check", "--format", format, "--color", "never"]);
        assert_eq!(run.code, 1);
        for unwanted in ["hunter2", "\u{1b}", "\u{202e}", "\n::error::x"] {
            assert!(!run.stdout.contains(unwanted), "{format}: {}", run.stdout);
        }
    }
    super::accept(&project);
    assert!(!project.read(LOANS).contains("hunter2"));
}
