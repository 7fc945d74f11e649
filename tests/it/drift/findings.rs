//! What a finding tells its reviewer: the difference in words, its line, and whom it matters to.

use super::{accept, assert_check, line_with};
use crate::project::{Project, items};
use serde_json::{Value, json};

const APP: &str = "app.js";
const SOURCE: &str = r#"const app = require("express")();
const knex = require("knex")({ client: "pg" });
const { isFlagged } = require("moderation");

function signedIn(req, res, next) {
  if (!req.user) return res.status(401).end();
  next();
}
const hasRole = (role) => (req, res, next) => {
  if (req.user.role !== role) return res.status(403).end();
  next();
};
function caption(page) {
  return page.title.toUpperCase();
}

app.get("/pages", signedIn, async (req, res) => {
  const pages = await knex("pages").where("owner_id", req.user.id).where("archived", false);
  res.json(pages.map(caption));
});
app.post("/pages", signedIn, async (req, res) => {
  if (isFlagged(req.body.title.trim())) return res.status(422).end();
  await knex("pages").insert({ title: req.body.title, rank: 5 });
  await knex("audits").insert({ actor: req.user.id });
  res.status(201).end();
});
app.delete("/pages/:id", signedIn, hasRole("admin"), async (req, res) => {
  if (req.query.confirm !== "yes") return res.status(409).end();
  await knex("pages").where("id", req.params.id).delete();
  res.status(204).end();
});
"#;

fn mined() -> Project {
    let project = Project::new(&[(APP, SOURCE)]);
    project.succeed(&["mine", "--all"]);
    project.commit();
    project
}

/// The one finding that an edit gives in `check`, and in `diff`.
#[track_caller]
fn only_finding(old: &str, new: &str) -> [Value; 2] {
    let project = mined();
    project.replace(APP, old, new);
    let both = [&["check"][..], &["diff", "HEAD"]].map(|command| {
        let report = project.json(command);
        let [finding] = items(&report["findings"]) else { panic!("{report:#}") };
        assert_ne!(finding["was"], finding["now"]);
        finding.clone()
    });
    accept(&project);
    both
}

#[track_caller]
fn assert_says(finding: &Value, key: &str, words: &str) {
    assert!(finding[key].as_str().is_some_and(|it| it.contains(words)), "{finding:#}");
}

#[test]
fn a_lost_role_is_said_as_loosened_access() {
    for finding in only_finding(r#"hasRole("admin"), "#, "") {
        assert_says(&finding, "now", "`DELETE /pages/{id}` no longer needs the role `admin`");
        assert_eq!(finding["impact"], json!(["access-loosened"]));
    }
}

#[test]
fn an_exemption_inside_a_gate_loosens_every_route_behind_it() {
    for finding in only_finding("(!req.user)", "(!req.user && !req.query.preview)") {
        assert_eq!(finding["impact"], json!(["access-loosened"]));
        assert_eq!(items(&finding["affects"]).len(), 3, "{finding:#}");
    }
}

#[test]
fn a_stored_value_is_named_though_no_scenario_tells_it() {
    let [check, diff] = only_finding("rank: 5", "rank: 9");
    assert_says(&check, "now", "`rank` is set to 9");
    assert_says(&diff, "was", "`rank` is set to 5");
    assert_eq!([&check["line"], &check["impact"]], [&json!(23), &json!(["data"])]);
}

#[test]
fn a_filter_that_comes_is_found_at_its_line_and_one_that_goes_is_drift() {
    for finding in only_finding(r#""archived""#, r#""hidden""#) {
        assert_says(&finding, "now", "`hidden`");
        assert_eq!(finding["line"], 18);
    }
    let [check, diff] = only_finding(r#".where("owner_id", req.user.id)"#, "");
    assert_eq!(check["severity"], "error");
    assert_says(&diff, "was", "owner");
}

#[test]
fn one_early_return_is_one_finding_however_much_it_skips() {
    let insert = "  await knex(\"pages\").insert(";
    let skip = format!("  if (req.user.guest) return res.status(201).end();\n{insert}");
    for finding in only_finding(insert, &skip) {
        assert_eq!(finding["severity"], "error");
    }
}

#[test]
fn a_change_to_unread_code_is_unexplained_only_where_it_decides() {
    for finding in only_finding("title.trim()", "title.normalize()") {
        assert_eq!([&finding["kind"], &finding["severity"]], ["unexplained", "warning"]);
        assert_says(&finding, "now", "`normalize`");
        assert_eq!(finding["line"], 22);
    }
    let project = mined();
    project.replace(APP, "page.title.toUpperCase()", "page.heading.toLowerCase()");
    assert_check(&project, &[], 0);
}

#[test]
fn text_marks_the_difference_and_loosened_access_comes_first() {
    let project = mined();
    project.replace(APP, "rank: 5", "rank: 9");
    project.replace(APP, r#""yes""#, r#""sure""#);
    project.replace(APP, r#"hasRole("admin"), "#, "");
    let text = project.run(&["check"]).stdout;
    assert!(line_with(&text, "impact:").contains("access-loosened"), "{text}");
    let mut lines = text.lines().skip_while(|it| !(it.contains("now:") && it.contains("`sure`")));
    let (now, marks) = (lines.next().unwrap(), lines.next().unwrap());
    assert_eq!((marks.find('^'), marks.trim()), (now.find("`sure`"), "^^^^^^"), "{text}");
}

#[test]
fn a_long_comment_is_folded_and_a_new_route_shows_its_access() {
    let project = mined();
    let route = |at| format!("app.get(\"/pages/feed{at}\", (req, res) => res.end());\n");
    project.write(APP, SOURCE.to_owned() + &String::from_iter((0..30).map(route)));
    let comment = project.run(&["check", "--format", "markdown"]).stdout;
    let (open, folded) = comment.split_once("<details>").unwrap();
    assert!(open.lines().count() < 30 && open.contains("which is open to anyone"), "{comment}");
    assert_eq!(comment.matches("**added**").count(), 30, "{folded}");
}

#[test]
fn reworded_text_must_keep_the_facts_of_its_rule() {
    let project = mined();
    let (path, spec) = project.specs().into_iter().find(|(_, spec)| spec.contains("409")).unwrap();
    let ours = line_with(&spec, "with 409");
    project.replace(&path, &ours, "- **THEN** nothing is deleted, and the answer is a conflict");
    assert_check(&project, &[], 0);
    project.replace(&path, "is a conflict", "is a 400");
    let report = project.json(&["check"]);
    assert_eq!(report["findings"][0]["kind"], "misworded");
    assert_says(&report["findings"][0], "now", "drops the status 409 and gives the status 400");
    assert_eq!(project.run(&["check"]).code, 0);
}
