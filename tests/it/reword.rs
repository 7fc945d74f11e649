//! `reword`, with `sed` for an agent: the prompt ends in the block, so an edited copy is a reply.
#![cfg(unix)]

use crate::library::*;

#[test]
fn wording_that_holds_the_facts_is_kept_and_outlives_mining() {
    let project = mined_library();
    let agent =
        "tee -a ../prompts | sed 's/Too many renewals/No more goes/; s/is rejected/is refused/'";
    project.succeed(&["reword", "--capability", "loans", "--agent", agent]);
    let spec = project.read(LOANS);
    assert!(
        spec.contains("Scenario: No more goes") && spec.contains("is refused with 409"),
        "{spec}"
    );
    assert!(!project.read(SHELVES).contains("refused"));
    assert!(project.read("../prompts").contains("| if (loan.holds > 0)"));
    project.succeed(&["check", "--strict"]);
    project.succeed(&["mine", "--all"]);
    assert_eq!(project.read(LOANS), spec);
}

#[test]
fn wording_that_loses_a_fact_or_adds_markup_is_not_taken() {
    let project = mined_library();
    let specs = project.specs();
    let agents = [
        ("sed 's/with 409/with 400/'", "409"),
        ("sed 's/least 3/least 4/'", "drops the number 3"),
        ("sed 's/is rejected/is <b>rejected/'", "not plain text"),
        ("sed 's/SHALL/may/'", "not plain text"),
        ("sed '/^#### /d'", "has 0 scenarios"),
        ("echo Sure", "has no `### Requirement:`"),
    ];
    for (agent, cause) in agents {
        let run = project.run(&["reword", "--capability", "loans", "--agent", agent]);
        assert!(run.code == 0 && run.stderr.contains(cause), "{agent}: {run:?}");
        assert_eq!(project.specs(), specs, "{agent}");
    }
}

#[test]
fn a_persons_words_are_never_replaced() {
    let project = mined_library();
    project.replace(SHELVES, "is rejected with 422", "is sent back with 422");
    project.succeed(&["reword", "--agent", "sed 's/sent back/refused/'"]);
    assert!(project.read(SHELVES).contains("is sent back with 422"));
}

#[test]
fn a_failure_or_a_timeout_leaves_the_spec_as_it_was() {
    let project = mined_library();
    let specs = project.specs();
    let second_fails = "test -e ../once && exit 3; touch ../once; sed 's/is rejected/is refused/'";
    assert!(project.fail(&["reword", "--agent", second_fails]).contains("exit status: 3"));
    let late = project.fail(&["reword", "--agent", "sleep 60", "--agent-timeout", "0"]);
    assert!(late.contains("timed out"), "{late}");
    assert_eq!(project.specs(), specs);
    assert!(project.fail(&["reword"]).contains("--agent"));
}

#[test]
fn no_reply_can_break_a_spec() {
    let project = mined_library();
    let (spec, mut random) = (project.read(SHELVES), fastrand::Rng::with_seed(18));
    let pieces =
        ["<!--", "-->", "\n### Requirement: X\n", "```", "`", "\n", "\u{202e}", "# ", "a "];
    for _ in 0..20 {
        let mut reply = spec.clone();
        for _ in 0..3 {
            let at = reply.floor_char_boundary(random.usize(spec.len() / 2..spec.len()));
            reply.insert_str(at, pieces[random.usize(..pieces.len())]);
        }
        project.write("../reply", reply);
        project.write(SHELVES, &spec);
        project.succeed(&["reword", "--capability", "shelves", "--agent", "cat ../reply"]);
        project.succeed(&["check", "--strict"]);
    }
}
