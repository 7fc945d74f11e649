//! A run after an edit reuses earlier results, and must give what a run from nothing gives.

use crate::project::{Project, files_under, items};
use fastrand::Rng;
use rayon::prelude::*;
use std::path::Path;

const EDITS_PER_SERVICE: usize = 12;
/// Each changes a rule, a status, a type, a name or a call.
const REPLACEMENTS: [(&str, &str); 14] = [
    (" > ", " >= "),
    (" < ", " > "),
    ("== ", "!= "),
    (" && ", " || "),
    (" and ", " or "),
    ("if (!", "if ("),
    ("if not ", "if "),
    ("if !", "if "),
    ("40", "41"),
    ("0", "7"),
    ("NotFound", "Conflict"),
    ("class ", "class Former"),
    ("status", "stage"),
    ("id", "key"),
];

fn new_declaration(path: &str, number: usize) -> Option<String> {
    Some(match path.rsplit('.').next()? {
        "ts" | "js" => format!("function added{number}() {{ return () => {number}; }}"),
        "py" => format!("def added{number}(): return lambda: {number}"),
        "go" => format!("func added{number}() int {{ return {number} }}"),
        "java" => format!("class Added{number} {{}}"),
        "rs" => format!("fn added{number}() -> u32 {{ {number} }}"),
        _ => return None,
    })
}

fn edited(path: &str, text: &str, random: &mut Rng) -> String {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let (old, new) = REPLACEMENTS[random.usize(..REPLACEMENTS.len())];
    let kind = random.u8(..6);
    let fits = |at: &usize| match kind {
        0 => lines[*at].is_empty(),
        1 => lines[*at].starts_with([' ', '\t', '@']) && !lines[*at].contains(['{', '}']),
        _ => lines[*at].contains(old),
    };
    let Some(at) = random.choice((0..lines.len()).filter(fits).collect::<Vec<_>>()) else {
        return format!("\n{text}");
    };
    match kind {
        0 => lines.splice(at..at, new_declaration(path, random.usize(..1000))).for_each(drop),
        1 => drop(lines.remove(at)),
        _ => lines[at] = lines[at].replacen(old, new, 1),
    }
    lines.join("\n") + "\n"
}

/// A copy of a corpus service, and the paths of its source files outside tests.
fn copy_of(service: &Path) -> (Project, Vec<String>) {
    let (project, mut sources) = (Project::new(&[]), Vec::new());
    for file in files_under(service) {
        let path = file.strip_prefix(service).unwrap().to_string_lossy().replace('\\', "/");
        let is_built = |part: &str| matches!(part, "node_modules" | "target" | "dist" | ".venv");
        if !path.split('/').any(is_built) {
            project.write(&path, std::fs::read(&file).unwrap());
            let is_source = new_declaration(&path, 0).is_some() && !path.contains("test");
            sources.extend(is_source.then_some(path));
        }
    }
    (project, sources)
}

fn model(project: &Project, flags: &[&str]) -> String {
    project.succeed(&[&["mine", "--all", "--format", "json"], flags].concat())
}

#[test]
fn after_each_random_edit_the_result_is_that_of_a_cold_run() {
    let corpus = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus")).unwrap();
    let mut services: Vec<_> =
        corpus.map(|it| it.unwrap().path()).filter(|it| it.is_dir()).collect();
    services.sort();
    services.par_iter().enumerate().for_each(|(seed, service)| {
        let (project, sources) = copy_of(service);
        let (mut random, mut last) = (Rng::with_seed(seed as u64), model(&project, &[]));
        let mut changes = 0;
        for round in 0..EDITS_PER_SERVICE {
            let path = random.choice(&sources).unwrap();
            project.write(path, edited(path, &project.read(path), &mut random));
            let cold = model(&project, &["--no-cache"]);
            assert!(model(&project, &[]) == cold, "{service:?}, edit {round}, of {path}");
            let checked = |flags: &[&str]| project.json(&[&["check"], flags].concat());
            if round % 4 == 3 {
                assert_eq!(checked(&[]), checked(&["--no-cache"]), "{service:?}, edit {round}");
            }
            changes += usize::from(cold != last);
            last = cold;
        }
        assert!(changes > 0, "no edit of {service:?} changed its model");
    });
}

const APP: &str = "import express from 'express';
import { guard } from './guard';
import { lend } from './loans';
const app = express();
app.post('/loans', guard, (req, res) => { lend(req.body.days); res.status(201).end(); });
app.delete('/loans', guard, (req, res) => res.status(204).end());
";
const GUARD: &str = "import { isStaff } from './roles';
export function guard(req, res, next) {
  if (!isStaff(req.user)) return res.status(403).end();
  next();
}
";

/// In each, the edit is in a file that the routes reach only through another.
#[test]
fn an_edit_far_from_a_route_is_drift() {
    for (path, old, new) in [
        ("roles.ts", "user.role === 'staff'", "true"),
        ("limits.ts", "21", "28"),
        ("limits.ts", "export const LONGEST", "export let LONGEST = 0;\nLONGEST"),
        ("index.ts", "./limits", "./roles"),
    ] {
        let project = Project::new(&[
            ("app.ts", APP),
            ("guard.ts", GUARD),
            (
                "roles.ts",
                "export const isStaff = (user) => user.role === 'staff';\nexport \
                 const LONGEST = 9;\n",
            ),
            (
                "loans.ts",
                "import { LONGEST } from './index';\nexport function lend(days: \
                 number) {\n  if (days > LONGEST) throw new Error('Too long');\n}\n",
            ),
            ("index.ts", "export { LONGEST } from './limits';\n"),
            ("limits.ts", "export const LONGEST = 21;\n"),
        ]);
        project.succeed(&["mine", "--all"]);
        project.replace(path, old, new);
        assert_eq!(project.run(&["check"]).code, 1, "{path}: {new}");
        assert_eq!(model(&project, &[]), model(&project, &["--no-cache"]), "{path}: {new}");
    }
}

/// Errors that differ only in their message share an answer, unless a handler looks at it.
#[test]
fn errors_are_told_apart_by_a_message_that_the_handler_tests() {
    let app = "import express from 'express';
const app = express();
app.get('/jars', (req, res) => {
  if (req.query.size > 9) throw new Error('No such jar');
  if (req.query.size < 1) throw new Error('Too small a jar');
  res.end();
});
app.use((error, req, res, next) => {
  if (error.message === 'No such jar') return res.status(404).end();
  res.status(400).end();
});
";
    let mined = Project::new(&[("app.ts", app)]).json(&["mine", "--all"]);
    let scenarios = items(&mined["capabilities"][0]["blocks"][0]["scenarios"]);
    let statuses: Vec<_> = scenarios.iter().filter_map(|it| it["status"].as_u64()).collect();
    assert_eq!(statuses, [200, 404, 400]);
}
