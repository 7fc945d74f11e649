//! `specmine scope`.

use super::format::WithMarkdown as Format;
use super::{Context, Output, Target};
use crate::analysis::Analysis;
use crate::load;
use crate::model::Gap;
use crate::scope::{self, Architecture, Options, Prd, Subject, render};
use anyhow::Context as _;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  specmine scope
  specmine scope --focus-area checkout
  specmine scope --reference-architecture clean --format markdown > scope.md";

/// List the features of a codebase: what they do, for whom, and where they live
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// Report only the units that match these words or this path
    #[arg(long, value_name = "TEXT")]
    focus_area: Option<String>,
    /// Name units after the features of this Markdown PRD, and report what is on one side only
    #[arg(long, value_name = "FILE")]
    existing_prd: Option<PathBuf>,
    /// Sort each unit's files into this architecture's layers, and report what goes against it
    #[arg(long, value_enum, value_name = "NAME", default_value = "none")]
    reference_architecture: Architecture,
    /// `markdown` is the whole report, to hand to a team
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Output> {
    let given = args.target.path.as_ref().or(context.global.folder.as_ref());
    let options = Options {
        target_path: given.map_or(".".into(), |path| path.to_string_lossy().into_owned()),
        focus: args.focus_area,
        prd: args.existing_prd.map(|path| read_prd(&path, context)).transpose()?,
        architecture: args.reference_architecture,
    };
    let analysis = context.analyse(&args.target)?;
    // Only the stages that have run have gaps.
    analysis.mined();
    let gaps = analysis.gaps();
    let report = scope::discover(subject(analysis, &gaps), &options)?;
    match args.format {
        Format::Text => Ok(Output::text(render::text(&report), &gaps)),
        Format::Json => Output::json(&report, &gaps),
        Format::Markdown => Ok(Output::text(render::markdown(&report), &gaps)),
    }
}

pub fn subject<'a>(analysis: &'a Analysis, gaps: &'a [Gap]) -> Subject<'a> {
    Subject {
        program: &analysis.program,
        entries: analysis.entries(),
        units: analysis.units(),
        mined: analysis.mined(),
        access: &analysis.paths().access,
        other_paths: &analysis.sources.other_paths,
        gaps,
    }
}

fn read_prd(path: &Path, context: &Context) -> anyhow::Result<Prd> {
    let bytes = std::fs::read(context.path(path));
    let bytes = bytes.with_context(|| format!("cannot read the PRD {}", path.display()))?;
    Prd::parse(&path.to_string_lossy(), &load::decode(bytes))
}
