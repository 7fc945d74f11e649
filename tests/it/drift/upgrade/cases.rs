//! Single cases. `jars.md` is what the last release wrote when one function served every method.

use super::text::{Block, Section};
use super::{blocks, mine_again};
use crate::project::Project;

const JARS: &str = "openspec/specs/jars/spec.md";
const APP: &str = r#"const app = require("express")();

function keeper(req, res, next) {
  if (!req.user) return res.status(401).end();
  if (!req.user.isKeeper) return res.status(403).end();
  next();
}

function listJars(req, res) {
  if (req.query.page > 50) return res.status(400).json({ error: "Page is too far" });
  res.status(200).end();
}

function addJar(req, res) {
  if (req.body.grams > 500) return res.status(422).json({ error: "Jar is too heavy" });
  if (req.body.sealed) return res.status(409).json({ error: "Jar is sealed" });
  res.status(201).end();
}

function shelves(req, res) {
  if (req.query.row > 9) return res.status(404).json({ error: "No such row" });
  res.status(200).end();
}

app.get("/jars", keeper, listJars);
app.post("/jars", keeper, addJar);
app.get("/jars/shelves", shelves);
"#;

fn pantry() -> Project {
    Project::new(&[
        ("package.json", r#"{ "name": "pantry", "dependencies": { "express": "5" } }"#),
        ("specmine.toml", "[capabilities]\njars = ['/jars', 'app.js']\n"),
        ("app.js", APP),
        (JARS, include_str!("jars.md")),
    ])
}

fn serving(project: &Project, entry: &str) -> Option<Block> {
    blocks(project).into_iter().find(|block| block.head.value("entry") == Some(entry))
}

/// The scenarios of an entry point that end in one of these statuses.
fn ending_in(project: &Project, entry: &str, statuses: &[u16]) -> Vec<Section> {
    let scenarios = serving(project, entry).unwrap().scenarios.into_iter();
    scenarios.filter(|scenario| scenario.statuses().iter().any(|s| statuses.contains(s))).collect()
}

fn dismiss(project: &Project, name: &str) {
    project.replace(JARS, &format!("{name}\n"), &format!("{name}\n<!-- dismissed: ours -->\n"));
}

/// Cuts the text from `heading` to the next of its level, and leaves `comment`.
fn omit(project: &Project, heading: &str, comment: &str) {
    let spec = project.read(JARS);
    let rest = &spec[spec.find(heading).unwrap()..];
    let level = heading.split(' ').next().unwrap();
    let cut = rest.find(&format!("\n{level} ")).map_or(rest, |end| &rest[..end]);
    project.replace(JARS, cut, comment);
}

#[test]
fn a_block_for_every_method_becomes_one_for_each_and_its_edits_follow_their_rules() {
    let project = pantry();
    project.replace(JARS, "the given grams are more than 500", "it weighs over half a kilo");
    project.replace(JARS, "Page is too far", "Nobody reads that far");
    omit(&project, "#### Scenario: Jar is sealed", "<!-- omitted: 4abe4a6a8a80 | noise -->\n");
    mine_again(&project);
    let [get, post] = ["GET /jars", "POST /jars"].map(|entry| serving(&project, entry).unwrap());
    let ids = [&get, &post].map(|block| block.head.value("id").unwrap());
    assert!(ids.contains(&"app.jars") && ids[0] != ids[1], "{ids:?}");
    assert!(ending_in(&project, "POST /jars", &[422])[0].shows("over half a kilo"));
    assert_eq!(ending_in(&project, "GET /jars", &[400])[0].name(), "Nobody reads that far");
    assert!(ending_in(&project, "GET /jars", &[409, 422]).is_empty());
    assert!(ending_in(&project, "POST /jars", &[409]).is_empty());

    project.replace("app.js", "grams > 500", "grams > 900");
    assert_eq!(project.run(&["check"]).code, 1);
}

#[test]
fn a_dismissed_gate_stays_dismissed_on_each_method_and_for_each_status() {
    let project = pantry();
    dismiss(&project, "Caller is turned away");
    mine_again(&project);
    for entry in ["GET /jars", "POST /jars"] {
        let gates = ending_in(&project, entry, &[401, 403]);
        assert!(!gates.is_empty() && gates.iter().all(|gate| gate.value("dismissed").is_some()));
    }
}

#[test]
fn a_gate_that_is_omitted_from_the_file_stays_out_of_every_block() {
    let project = pantry();
    omit(&project, "#### Scenario: Caller is turned away", "");
    project.replace(JARS, "## Purpose", "<!-- omitted: 3fb084e86969 | known -->\n\n## Purpose");
    project.replace("app.js", "isKeeper", "isCook");
    mine_again(&project);
    for entry in ["GET /jars", "POST /jars"] {
        assert!(ending_in(&project, entry, &[401, 403]).is_empty(), "{}", project.read(JARS));
    }
}

#[test]
fn what_is_split_from_a_dismissed_block_is_dismissed() {
    let project = pantry();
    dismiss(&project, "Requirement: Handle jars");
    mine_again(&project);
    project.replace("app.js", "grams > 500", "grams > 900");
    project.replace("app.js", "page > 50", "page > 90");
    project.succeed(&["check", "--strict"]);
}

#[test]
fn an_omitted_block_stays_out_under_its_new_id() {
    let project = pantry();
    omit(&project, "### Requirement: List shelves", "<!-- omitted: app.shelves | internal -->\n");
    let show = "function show(req, res) {
  if (req.query.all) return res.status(400).end();
  shelves(req, res);
}
app.get(\"/jars/shelves\", show);";
    project.replace("app.js", "app.get(\"/jars/shelves\", shelves);", show);
    mine_again(&project);
    assert!(serving(&project, "GET /jars/shelves").is_none(), "{}", project.read(JARS));
    assert!(project.read(JARS).contains("<!-- omitted: app.show | internal -->"));
}

#[test]
fn what_cannot_be_paired_is_kept_and_listed() {
    let project = pantry();
    project.replace(JARS, "the cracked is given", "the glass is broken");
    project.replace(JARS, "SHALL list shelves", "SHALL show the racks");
    project.replace(JARS, "## Purpose", "<!-- omitted: 4123456abcde | unknown -->\n\n## Purpose");
    project.replace("app.js", "app.get(\"/jars/shelves\", shelves);", "");
    for (from, to) in [("function shelves", "app.get"), ("if (req.body.sealed)", "res.status(201)")]
    {
        project.replace("app.js", &APP[APP.find(from).unwrap()..APP.find(to).unwrap()], "");
    }
    let listed = project.run(&["mine", "--all"]).stderr;
    for name in ["\"Jar is cracked\"", "\"Jar is sealed\"", "\"List shelves\"", "4123456abcde"] {
        let is_it = |line: &str| line.contains(name) && line.contains("could not be paired");
        assert!(listed.lines().any(is_it), "{name}: {listed}");
    }
    let all = blocks(&project);
    let shows = |words| all.iter().flat_map(Block::sections).any(|section| section.shows(words));
    assert!(shows("the glass is broken") && shows("SHALL show the racks"));
    let spec = project.read(JARS);
    assert!(spec.contains("<!-- retired: Jar is sealed\n- **WHEN** the sealed is given"), "{spec}");
    assert!(spec.contains("<!-- omitted: 4123456abcde | unknown -->"), "{spec}");
    assert!(!project.succeed(&["check", "--strict"]).contains("Not enforced"));
}

#[test]
fn a_block_waits_while_its_code_cannot_be_read() {
    let project = pantry();
    project.write("app.js", [0; 64]);
    project.run(&["mine", "--all"]);
    assert_eq!(project.read(JARS), include_str!("jars.md"));
}

#[test]
fn an_outdated_spec_is_not_stamped_and_a_lost_test_fails_no_build() {
    let project = pantry();
    project.replace(JARS, "<!-- rule: 43f2", "<!-- test: gone.test row() -->\n<!-- rule: 43f2");
    project.commit();
    let before = project.specs();
    assert!(project.succeed(&["check", "--strict", "--stamp"]).contains("warning[stale]"));
    assert_eq!(project.specs(), before);
}

#[test]
fn a_delta_leaves_the_upgrade_to_mining() {
    let project = pantry();
    project.replace(JARS, "No such row", "Nobody counts that far");
    project.commit();
    project.replace("app.js", "row > 9", "row > 19");
    project.succeed(&["diff", "HEAD", "--change", "taller"]);
    let delta = project.read("openspec/changes/taller/specs/jars/spec.md");
    let shelves = delta.split("\n### ").find(|block| block.contains("id: app.shelves")).unwrap();
    assert!(shelves.contains("miner: 1") && shelves.contains("Nobody counts that far"), "{delta}");
}
