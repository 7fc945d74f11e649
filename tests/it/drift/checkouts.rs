//! Real checkouts and branches: each trouble names its cause, and loses nothing.

use super::{accept, assert_check, findings};
use crate::project::Project;

const SPEC: &str = "openspec/specs/boats/spec.md";
const BOATS: &str = r#"import { Router } from "express";
export function members(req, res, next) {
  if (!req.user) return res.status(401).end();
  next();
}
export const boats = Router();
boats.post("/", members, (req, res) => {
  if (req.body.length > 12) return res.status(422).end();
  res.status(201).end();
});

boats.delete("/:id", (req, res) => {
  if (req.body.crew > 2) return res.status(409).end();
  res.status(204).end();
});
"#;
const APP: &str = r#"import express from "express";
import { boats } from "./src/boats";
export function build() {
  const app = express();
  const api = express.Router();
  api.use("/boats", boats);
  app.use("/api", api);
  return app;
}
build().listen(1);
"#;
const MANIFEST: &str = r#"{"name":"harbour","dependencies":{"express":"^4"}}"#;

fn harbour() -> Project {
    Project::new(&[("package.json", MANIFEST), ("app.ts", APP), ("src/boats.ts", BOATS)])
}

fn mined() -> Project {
    let project = harbour();
    project.commit();
    project.succeed(&["mine", "--all"]);
    project.commit();
    project
}

#[track_caller]
fn assert_waits_for(project: &Project, cause: &str) {
    let specs = project.specs();
    let check = project.run(&["check"]);
    assert!(check.code == 1 && check.stdout.contains(cause), "{check:?}");
    let found = findings(project, &["check"]);
    assert!(found.iter().all(|finding| finding.starts_with("unreadable")), "{check:?}");
    let mine = project.run(&["mine", "--all"]);
    assert!(format!("{}{}", mine.stdout, mine.stderr).contains(cause), "{mine:?}");
    assert_eq!(project.specs(), specs);
}

#[test]
fn branches_that_change_different_blocks_merge() {
    let project = mined();
    let base = project.git(&["rev-parse", "HEAD"]);
    for (branch, old, new) in [("a", "> 12", "> 14"), ("b", "crew > 2", "crew > 3")] {
        project.git(&["checkout", "-qb", branch, &base]);
        project.replace("src/boats.ts", old, new);
        project.commit();
        accept(&project);
        project.commit();
    }
    project.git(&["merge", "--no-edit", "a"]);
    assert_check(&project, &[], 0);
}

#[test]
fn all_fails_on_a_capability_with_no_spec() {
    let project = mined();
    project.succeed(&["check", "--all"]);
    let berths = "import { Router } from 'express';\nexport const berths = Router();\n\
                  berths.delete('/:id', (req, res) => { res.status(204).end(); });\n";
    project.write("src/berths.ts", berths);
    project.replace("app.ts", "export f", "import { berths } from './src/berths';\nexport f");
    project.replace("app.ts", "  return app", "  app.use('/berths', berths);\n  return app");
    project.succeed(&["check"]);
    let run = project.run(&["check", "--all"]);
    assert!(run.code == 1 && run.stdout.contains("DELETE /berths/{id}"), "{run:?}");
}

#[test]
fn comparing_nothing_is_not_no_drift() {
    let project = harbour();
    project.write(SPEC, "### Requirement: Members only\nThe system SHALL keep others out.\n");
    let said = project.succeed(&["check"]);
    assert!(!said.contains("No drift") && said.ends_with("Compared 0 of 1 block.\n"), "{said}");
    assert_eq!(project.run(&["check", "--strict"]).code, 1);
}

#[test]
fn an_adopted_block_is_checked_for_the_rules_that_it_omits() {
    let project = harbour();
    project.write(SPEC, "### Requirement: Create boat\nThe system SHALL let members add one.\n");
    accept(&project);
    project.replace("src/boats.ts", "\"/\", members,", "\"/\",");
    assert_eq!(project.run(&["check"]).code, 1);
}

#[test]
fn words_in_metadata_survive() {
    let project = mined();
    let entry = "<!-- entry: POST /api/boats -->";
    project.replace(SPEC, entry, &format!("{entry}\n<!-- triggers: Paint the hull -->"));
    project.replace(SPEC, "src/boats.ts\n", "src/boats.ts (and the by-laws, page 3)\n");
    project.git(&["mv", "src/boats.ts", "src/fleet.ts"]);
    project.replace("app.ts", "src/boats", "src/fleet");
    accept(&project);
    let spec = project.read(SPEC);
    assert!(spec.contains("<!-- triggers: Paint the hull -->"), "{spec}");
    assert!(spec.contains("src/fleet.ts (and the by-laws, page 3)\n"), "{spec}");
}

fn with_submodule() -> (Project, Project) {
    let rule = "export function checkDraft(draft) { if (draft > 10) throw new Error('deep'); }\n";
    let rules = Project::new(&[("index.ts", rule)]);
    rules.commit();
    let project = harbour();
    project.commit();
    let source = rules.root().display().to_string();
    project.git(&["-c", "protocol.file.allow=always", "submodule", "add", &source, "rules"]);
    project.replace("src/boats.ts", "export f", "import { checkDraft } from '../rules';\nexport f");
    project.replace(
        "src/boats.ts",
        "res.status(201)",
        "checkDraft(req.body.draft); res.status(201)",
    );
    accept(&project);
    project.commit();
    (project, rules)
}

#[test]
fn an_unfetched_submodule_is_not_deleted_code() {
    let (project, _rules) = with_submodule();
    project.git(&["submodule", "deinit", "rules"]);
    assert_waits_for(&project, "submodule");
    assert!(project.succeed(&["diff", "HEAD"]).contains("Not compared: `rules`"));
}

#[test]
fn diff_reads_into_a_submodule() {
    let (project, _rules) = with_submodule();
    assert_eq!(findings(&project, &["diff", "HEAD"]), [""; 0]);
    project.replace("rules/index.ts", "> 10", "> 11");
    project.git(&["-C", "rules", "commit", "-qam", "Dredge"]);
    project.commit();
    assert!(project.succeed(&["diff", "HEAD^", "HEAD"]).contains("11"));
}

#[test]
fn a_sparse_checkout_is_not_deleted_code() {
    let project = mined();
    project.git(&["sparse-checkout", "set", "openspec"]);
    assert_waits_for(&project, "sparse");
}

#[test]
fn a_partial_clone_that_cannot_fetch_says_so() {
    let project = mined();
    project.replace("src/boats.ts", "> 12", "> 14");
    project.commit();
    project.git(&["config", "uploadpack.allowFilter", "true"]);
    let url = format!("file://{}", project.root().display());
    project.git(&["clone", "--filter=blob:none", &url, "../clone"]);
    project.git(&["-C", "../clone", "remote", "set-url", "origin", "../gone"]);
    let run = project.run(&["-C", "../clone", "diff", "HEAD^"]);
    assert!(format!("{}{}", run.stdout, run.stderr).contains("partial clone"), "{run:?}");
}

fn conflict(ours: &str, theirs: &str) -> String {
    format!("<<<<<<< HEAD\n  {ours};\n=======\n  {theirs};\n>>>>>>> other\n  api.use(")
}

#[test]
fn broken_set_up_code_moves_no_route() {
    let conflict = conflict("api.use('/a', express.Router())", "api.use('/b', express.Router())");
    for (fault, cause) in [(&*conflict, "conflict markers"), ("  }\n  api.use(", "syntax error")] {
        let project = mined();
        project.replace("app.ts", "  api.use(", fault);
        assert_waits_for(&project, cause);
    }
}

#[test]
fn conflict_markers_that_parse_still_stop_mining() {
    let project = harbour();
    project.replace("app.ts", "  api.use(", &conflict("api.use('/a', b)", "api.use('/c', d)"));
    assert!(project.succeed(&["mine", "--all"]).contains("conflict markers"));
    assert!(project.specs().is_empty());
}

#[test]
fn a_broken_tsconfig_is_named() {
    let project = harbour();
    project.write("tsconfig.json", r#"{"compilerOptions":{"paths":{"@/*":["./src/*"]}}}"#);
    project.replace("app.ts", "./src/boats", "@/boats");
    project.write("lib/boats.ts", "export const boats = [];\n");
    accept(&project);
    project.replace("tsconfig.json", "]}}}", "");
    let run = project.run(&["check"]);
    assert!(run.stderr.contains("tsconfig.json: not valid JSON"), "{run:?}");
    let specs = project.specs();
    project.succeed(&["mine", "--all"]);
    assert!(project.read(SPEC).starts_with(&specs[SPEC]));
}

#[test]
fn a_tracked_file_is_read_though_gitignore_lists_it() {
    let project = mined();
    project.write(".gitignore", "src/\n");
    project.write("src/scratch.ts", [1; 64]);
    project.commit();
    let run = project.run(&["check"]);
    assert!(run.code == 0 && !run.stderr.contains("scratch"), "{run:?}");
    assert_eq!(findings(&project, &["diff", "HEAD^", "HEAD"]), [""; 0]);
}

#[test]
fn a_worktree_inside_the_repository_is_skipped() {
    let project = mined();
    project.git(&["worktree", "add", "--detach", "review"]);
    project.succeed(&["check", "--all", "--strict"]);
}

#[test]
fn the_variables_of_a_hook_do_not_hide_a_subfolder() {
    let files = [("api/package.json", MANIFEST), ("api/app.ts", APP), ("api/src/boats.ts", BOATS)];
    let project = Project::new(&files);
    project.commit();
    project.replace("api/src/boats.ts", "> 12", "> 14");
    let mut diff = project.command(&["-C", "api", "diff", "HEAD"]);
    let output = diff.env("GIT_DIR", ".git").env("GIT_INDEX_FILE", ".git/index").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 changed"), "{output:?}");
}

#[test]
fn a_repository_that_git_distrusts_is_named() {
    let project = mined();
    project.write(".gitignore", "boats.ts\n");
    for command in [&["diff", "HEAD"][..], &["check"]] {
        let mut command = project.command(command);
        command.env("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1").env("GIT_CONFIG_NOSYSTEM", "1");
        let output = command.env("GIT_CONFIG_GLOBAL", "/dev/null").output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("safe.directory"), "{output:?}");
    }
}

#[test]
fn an_openspec_store_is_refused_with_the_way_round() {
    let project = harbour();
    project.write("openspec/config.yaml", "store: team-plans\n");
    assert!(project.fail(&["mine", "--all"]).contains("`team-plans`"));
    project.succeed(&["mine", "--all", "--out", "../store"]);
    project.succeed(&["check", "--specs", "../store"]);
}

#[test]
fn github_gets_no_more_annotations_than_it_shows() {
    let project = mined();
    let route = |at| format!("boats.get('/r{at}', (req, res) => res.end());\n");
    project.write("src/boats.ts", BOATS.to_owned() + &String::from_iter((0..12).map(route)));
    let log = project.run(&["check", "--format", "github"]).stdout;
    assert_eq!(
        (log.matches("::error").count(), log.matches("error at ").count()),
        (10, 3),
        "{log}"
    );
    let sarif = project.run(&["check", "--format", "sarif"]).stdout;
    assert_eq!(sarif.matches("primaryLocationLineHash").count(), 12);
}
