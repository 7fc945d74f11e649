//! The plan document: its frontmatter and its fixed headings.

use super::citations::Finder;
use super::draft::Draft;
use super::manifest::Manifest;
use super::{STATE_FOLDER, markdown, naming, task};
use crate::frontmatter;

pub const SPEC: [&str; 4] = ["## Spec", "### Acceptance", "### Out of scope", "### Edge cases"];
pub const ARCHITECTURE: [&str; 4] = [
    "## Architecture",
    "### Files that will change",
    "### Endpoint (if applicable)",
    "### Decisions + reasoning",
];

pub fn new_frontmatter(id: &str, task: &str, time: &str) -> String {
    format!(
        "---\nid: {id}\ntitle: {}\nstatus: drafted\nkind: spec\npriority: {}\ncreated_at: {time}\n\
         revisions: 0\nmanifest_ref: {STATE_FOLDER}/{id}.manifest.json\n\
         input_ref: {STATE_FOLDER}/{id}.input.md\n---\n",
        yaml_text(naming::title(task)),
        task::priority(task),
    )
}

fn yaml_text(text: &str) -> String {
    let is_keyword = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];
    let is_plain = text.starts_with(char::is_alphabetic)
        && !text.ends_with(':')
        && !text.contains(": ")
        && !text.contains(" #")
        && !text.contains(char::is_control)
        && !is_keyword.contains(&text.to_lowercase().as_str());
    if is_plain { text.to_owned() } else { serde_json::Value::from(text).to_string() }
}

/// Changes one frontmatter line, or adds it, and keeps every other byte.
pub fn with_key(plan: &[u8], key: &str, value: &str) -> Vec<u8> {
    let mut lines: Vec<&[u8]> = plan.split_inclusive(|byte| *byte == b'\n').collect();
    let is_fence = |line: &&[u8]| std::str::from_utf8(line).is_ok_and(frontmatter::is_fence);
    let Some(end) = lines.iter().skip(1).position(is_fence).map(|at| at + 1) else {
        return plan.to_vec();
    };
    let has_key = |line: &&[u8]| {
        line.strip_prefix(key.as_bytes())
            .is_some_and(|rest| rest.trim_ascii_start().starts_with(b":"))
    };
    let at = lines[..end].iter().rposition(has_key);
    let ending = if lines[at.unwrap_or(0)].ends_with(b"\r\n") { "\r\n" } else { "\n" };
    let line = format!("{key}: {value}{ending}");
    match at {
        Some(at) => lines[at] = line.as_bytes(),
        None => lines.insert(end, line.as_bytes()),
    }
    lines.concat()
}

/// Everything below the frontmatter, as parts that an agent's reply can replace.
pub struct Body {
    opening: String,
    pub spec: String,
    pub architecture: String,
    closing: String,
}

fn bullets(heading: &str, items: &[String], if_empty: &str) -> String {
    let lines: Vec<String> = items.iter().map(|item| format!("- {item}")).collect();
    format!(
        "{heading}\n\n{}",
        if lines.is_empty() { if_empty.to_owned() } else { lines.join("\n") }
    )
}

impl Body {
    pub fn new(id: &str, task: &str, manifest: &Manifest, draft: &Draft) -> Body {
        let finder = Finder::new(manifest);
        let defused = |text: String| {
            text.lines().map(|line| finder.defuse(line)).collect::<Vec<_>>().join("\n")
        };
        let upsets_sections = task.lines().any(|line| line.trim_start().starts_with("## "))
            || markdown::leaves_fence_open(task);
        let task = if upsets_sections { markdown::fenced(task, "") } else { task.to_owned() };
        let observations: Vec<String> =
            manifest.observations.iter().map(|it| it.replace('\n', " ")).collect();
        let analysis = [
            bullets("## Codebase analysis", &observations, "No convention was observed."),
            bullets("Files read:", &draft.files_read, "None."),
        ];
        let spec = [
            SPEC[0].to_owned(),
            bullets(SPEC[1], &draft.acceptance, ""),
            bullets(SPEC[2], &draft.out_of_scope, "- The task states no cuts."),
            bullets(SPEC[3], &draft.edge_cases, "- None follows from the rules in the files read."),
        ];
        let architecture = [
            ARCHITECTURE[0].to_owned(),
            bullets(ARCHITECTURE[1], &draft.changes, "None of the files read was singled out."),
            bullets(ARCHITECTURE[2], &draft.endpoint, "- Not applicable."),
            bullets(ARCHITECTURE[3], &draft.decisions, "None follows from the files read."),
        ];
        Body {
            opening: format!("## Task\n\n{task}\n\n{}", defused(analysis.join("\n\n"))),
            spec: spec.join("\n\n"),
            architecture: defused(architecture.join("\n\n")),
            closing: closing(id, draft),
        }
    }

    pub fn below(&self, frontmatter: &str) -> String {
        let Body { opening, spec, architecture, closing } = self;
        format!("{frontmatter}\n{opening}\n\n{spec}\n\n{architecture}\n\n{closing}\n")
    }
}

fn closing(id: &str, draft: &Draft) -> String {
    let steps = draft.journey.iter().zip(1..).map(|(step, number)| format!("{number}. {step}"));
    let questions = draft.questions.iter().map(|question| format!("**Open question:** {question}"));
    let risks: Vec<String> = questions.chain(draft.risks.iter().cloned()).collect();
    [
        format!("## User journey\n\n{}", steps.collect::<Vec<_>>().join("\n")),
        bullets("## Test plan", &draft.tests, "- No test was found near this code."),
        bullets("## Risks", &risks, "- No other caller or mined rule depends on this code."),
        format!(
            "## Approval\n\nRun one of:\n\n- /shipwrights-spec-approve {id}\n\
             - /shipwrights-spec-revise {id} <note>\n- /shipwrights-spec-cancel {id}\n\n\
             With specmine: `specmine plan approve {id}`, `specmine plan revise {id} \"NOTE\"` or \
             `specmine plan cancel {id}`."
        ),
    ]
    .join("\n\n")
}
