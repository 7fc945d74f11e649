//! Hostile strings and secrets in source stay inert in what every command prints or writes.

use super::library_with;
use crate::project::Project;

/// Clears a terminal, reverses text, closes a comment and a script, and commands a CI runner.
const HOSTILE: &str =
    "\u{1b}[2J\u{202e} --> </script><img src=x> \\n::error::x \\n### Requirement: x";
const SECRETS: [&str; 3] = ["hunter2", "s3cretpw", "9f8a7b6c5d4e3f2a1b0c9d8e"];

fn hostile_project() -> Project {
    let [password, in_url, key] = SECRETS;
    let code = format!(
        r#"import express from "express";
const app = express();
const DATABASE = "postgres://app:{in_url}@db/main";
export interface Ticket {{ status: "open" | "{HOSTILE}"; password: string; key: string }}
declare function load(): Ticket;
export const actions = {{ "{HOSTILE}"() {{ return load(); }} }};
app.post("/tickets/{HOSTILE}", fileTicket);
function fileTicket(req, res) {{
  const ticket = actions["{HOSTILE}"]();
  if (req.body.password === "{password}") throw new Error("{HOSTILE}");
  if (req.body.key !== "{key}") throw new Error("Cannot reach " + DATABASE);
  if (req.body.name === "{HOSTILE}") throw new Error("Bad name");
  close(load());
}}
function close(ticket: Ticket) {{
  if (ticket.status !== "open") throw new Error("Not open");
  ticket.status = "{HOSTILE}";
}}
"#
    );
    let name = if cfg!(unix) { "\u{1b}[2J\u{202e} --> <img src=x>\n::error::x" } else { "app" };
    let (path, broken) = (format!("tickets/{name}.ts"), format!("tickets/{name}.py"));
    library_with(&[(&path, code.as_str()), (&broken, "def (")])
}

/// What is wrong with `text`. JSON may hold any character that it escapes.
fn faults(text: &str) -> Vec<String> {
    let unwanted =
        SECRETS.into_iter().chain(["\u{1b}", "\u{202e}", "\n::error::x", "\n### Requirement: x"]);
    let around = |part: &str| {
        let start = text[..text.find(part)?].rfind('\n').map_or(0, |at| at + 1);
        Some(format!("{part:?} in {:?}", text[start..].chars().take(200).collect::<String>()))
    };
    unwanted.filter_map(around).collect()
}

#[test]
fn in_every_format_of_every_command() {
    let project = hostile_project();
    let commands: [(&[&str], &[&str]); 6] = [
        (&["mine", "--all"], &["json", "text"]),
        (&["routes"], &["text", "json", "openapi"]),
        (&["graph"], &["text", "json", "dot", "mermaid"]),
        (&["scope"], &["text", "json", "markdown"]),
        (&["states"], &["text", "json", "mermaid"]),
        (&["explain", "fileTicket"], &["text", "json"]),
    ];
    let mut found = Vec::new();
    for (command, formats) in commands {
        for format in formats {
            let run = project.run(&[command, &["--format", format]].concat());
            assert!(run.code == 0 && !run.stdout.is_empty(), "{command:?} {format}: {run:?}");
            let faults = faults(&(run.stdout + &run.stderr)).into_iter();
            found.extend(faults.map(|fault| format!("{} {format}: {fault}", command[0])));
        }
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn in_specs() {
    let project = hostile_project();
    project.succeed(&["mine", "--all"]);
    let specs: String = project.specs().into_iter().map(|(path, text)| path + &text).collect();
    assert!(specs.contains("Bad name"));
    assert_eq!(faults(&specs), [""; 0]);
    assert_eq!(specs.matches("<!--").count(), specs.matches("-->").count());
    for line in specs.lines().filter(|line| !line.starts_with("<!--")) {
        let mut outside_code = line.split('`').step_by(2);
        assert!(!outside_code.any(|text| text.contains("<img")), "{line}");
    }
    project.succeed(&["check", "--strict"]);
}

#[test]
fn in_the_html_report() {
    let project = hostile_project();
    project.succeed(&["report", "--out", "report.html"]);
    let page = project.read("report.html");
    assert!(page.contains("Bad name") && !page.contains("<img src=x"));
    assert_eq!(faults(&page), [""; 0]);
}
