//! `specmine plan`.

mod agent;
mod lifecycle;
mod stages;
mod store;

use super::format::TextOrJson as Format;
use super::{Context, Output, Target};
use crate::model::Gap;
use crate::plan::{Depth, Manifest, Violation};
use agent::Agent;
use serde::Serialize;
use store::Store;

const EXAMPLES: &str = "\
Examples:
  specmine plan new \"Let employees withdraw a report\"
  specmine plan revise ID \"Do not change ReportService.ts\"
  specmine plan approve ID";

/// Turn a task into a cited plan, for a person to approve before any source changes
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    step: Step,
    /// How to print the outcome
    #[arg(long, value_enum, default_value = "text", global = true)]
    format: Format,
}

#[derive(clap::Subcommand)]
enum Step {
    /// Draft a plan
    New {
        /// What should change, in plain words
        #[arg(allow_hyphen_values = true)]
        task: String,
        /// Approve the plan if its citations hold
        #[arg(long)]
        auto: bool,
        /// How many files to read: 5-10, 20-30, or 50 and more [default: medium]
        #[arg(long, value_enum)]
        depth: Option<Depth>,
        #[command(flatten)]
        agent: Agent,
    },
    /// Carry on after a halt or an interruption
    Resume {
        /// The plan's id
        id: String,
        #[command(flatten)]
        agent: Agent,
    },
    /// Keep a copy of a drafted plan, and draft it again with a note
    Revise {
        /// The plan's id
        id: String,
        /// What should be different
        #[arg(allow_hyphen_values = true)]
        note: String,
        #[command(flatten)]
        agent: Agent,
    },
    /// Check a drafted plan's citations and approve it
    Approve {
        /// The plan's id
        id: String,
    },
    /// Mark a plan as cancelled, deleting nothing
    Cancel {
        /// The plan's id
        id: String,
    },
    /// Check a plan's citations against its manifest, writing nothing
    Verify {
        /// The plan's id, or its file
        #[arg(value_name = "ID|FILE")]
        plan: String,
    },
}

/// One command's run, and what it has to tell so far.
struct Session<'c> {
    context: &'c Context,
    store: Store,
    time: String,
    lines: Vec<String>,
    warnings: Vec<String>,
    gaps: Vec<Gap>,
    report: Report,
    /// By a halt or a violation.
    is_blocked: bool,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    id: String,
    /// The plan's path; null after a halt.
    plan: Option<String>,
    files: Vec<ListedFile>,
    status: Option<String>,
    violations: Vec<Violation>,
    /// Those of a halt.
    questions: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    agent_error: Option<String>,
}

#[derive(Serialize)]
struct ListedFile {
    path: String,
}

impl Report {
    fn list(&mut self, manifest: Option<&Manifest>) {
        let files = manifest.iter().flat_map(|manifest| &manifest.files);
        self.files = files.map(|file| ListedFile { path: file.path.clone() }).collect();
    }
}

impl Session<'_> {
    fn say(&mut self, line: String) {
        self.lines.push(line);
    }
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Output> {
    let mut warnings = Vec::new();
    let mut session = Session {
        context,
        store: Store::open(context.root(&Target::default()), &mut warnings)?,
        time: format!("{:.3}", super::spec_folder::now()?),
        lines: Vec::new(),
        warnings,
        gaps: Vec::new(),
        report: Report::default(),
        is_blocked: false,
    };
    match args.step {
        Step::New { task, auto, depth, agent } => session.start(&task, auto, depth, &agent),
        Step::Resume { id, agent } => session.resume(&id, &agent),
        Step::Revise { id, note, agent } => session.revise(&id, &note, &agent),
        Step::Approve { id } => session.approve(&id),
        Step::Cancel { id } => session.cancel(&id),
        Step::Verify { plan } => session.verify(&plan),
    }?;
    let mut output = match args.format {
        Format::Text => Output::text(session.lines.join("\n") + "\n", &session.gaps),
        Format::Json => Output::json(&session.report, &session.gaps)?,
    };
    output.warnings.extend(session.warnings);
    output.has_findings = session.is_blocked;
    Ok(output)
}
