//! The report in a real browser, and the MCP server with the official client. The steps and their
//! assertions are in `node/`.

use crate::library::*;
use crate::project::Project;
use crate::tools::source_path;
use std::process::Command;

/// Markup in a name, a path, a message, a state and a comment, beside a secret.
const HOSTILE: &str = r#"import { app } from "./app";
app.post("/x/</script><img src=x onerror=window.hacked=1>", (req, res) => {
  // <!--<script> </script><script>window.hacked = 1</script> /* script */ "data goes here"
  if (req.body.kind === "<b>bold</b>") throw new Error("<img src=probe.png> RLO [x](y)");
  if (req.body.password !== "hunter2") return res.status(401).end();
  const parcel = req.parcel;
  parcel.status = "<svg onload=window.hacked=1>";
  res.json(parcel);
});
"#;

/// A role, and a stored entity.
const ARCHIVE: &str = r#"import { PrismaClient } from "@prisma/client";
import { app } from "./app";
const prisma = new PrismaClient();
const requireRole = (role: string) => (req, res, next) => {
  if (!req.user) return res.status(401).end();
  if (req.user.role !== role) return res.status(403).end();
  next();
};
app.delete("/boxes/:id", requireRole("archivist"), async (req, res) => {
  await prisma.box.delete({ where: { id: req.params.id } });
  res.status(204).end();
});
"#;

const SCHEMA: &str =
    "model Box {\n  id String @id\n}\nmodel Loan {\n  id String @id\n  status String\n}\n";

#[track_caller]
fn run_script(name: &str, project: &Project) {
    let folder = source_path("tests/external/node");
    assert!(folder.join("node_modules").exists(), "its packages are missing: run .ci/install-web");
    let mut node = Command::new("node");
    node.arg(folder.join(name)).current_dir(project.root());
    node.env("SPECMINE", env!("CARGO_BIN_EXE_specmine")).env("SPECMINE_CACHE_DIR", project.cache());
    let output = node.output().unwrap();
    let printed = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&printed));
}

/// 100 units of 10 routes each, in which each unit calls the one before it.
fn large_service() -> Project {
    let project = Project::new(&[("package.json", r#"{ "dependencies": { "express": "5" } }"#)]);
    let name = |at: u8| format!("part{}{}x", (b'a' + at / 10) as char, (b'a' + at % 10) as char);
    for at in 0..100 {
        let (own, other) = (name(at), name((at + 99) % 100));
        let mut text = format!(
            "import express from 'express';\nimport {{ {other} }} from '../{other}/routes';\n\
             export function {own}(size: number) {{ return size; }}\nconst app = express();\n"
        );
        for route in 0..10 {
            text += &format!(
                "app.post('/{own}/:id/{}', (req, res) => {{\n  \
                 if (req.body.size > {route}) return res.status(422).end();\n  \
                 res.json({other}(req.body.size));\n}});\n",
                name(route).replace("part", "do"),
            );
        }
        project.write(&format!("src/{own}/routes.ts"), text);
    }
    project
}

#[test]
fn the_report_works_in_chromium() {
    let project = mined_library();
    raise_the_limit(&project);
    project.write("src/<i>hostile.ts", HOSTILE.replace("RLO", "\u{202e}"));
    project.write("src/archive.ts", ARCHIVE);
    project.write("schema.prisma", SCHEMA);
    project.succeed(&["report"]);
    let large = project.root().join("large.html");
    large_service().succeed(&["report", "--out", large.to_str().unwrap()]);
    run_script("report.js", &project);
}

#[test]
fn an_mcp_client_uses_every_tool() {
    let project = mined_library();
    let route = |at| format!("app.get('/shelves/:id/row{at}', (req, res) => {{ res.end(); }});\n");
    project.write(
        "src/rows.ts",
        "import { app } from './app';\n".to_owned() + &(0..200).map(route).collect::<String>(),
    );
    project.succeed(&["mine", "--all"]);
    project.commit();
    run_script("mcp.js", &project);
}
