//! `specmine coverage`.

use super::format::TextOrJson as Format;
use super::{Context, Output, Target};
use crate::coverage::{self, Report};

/// Show what could not be read, in the code that entry points reach
#[derive(clap::Args)]
#[command(after_help = "Example:\n  specmine coverage --all")]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// List everything, not just the first ten of each kind
    #[arg(long)]
    all: bool,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Output> {
    let analysis = context.analyse(&args.target)?;
    let blocks = &analysis.mined().blocks;
    let report =
        Report::new(&analysis.program, &analysis.library, &analysis.paths().coverage, blocks);
    let gaps = analysis.gaps();
    match args.format {
        Format::Text => Ok(Output::text(coverage::text(&report, args.all), &gaps)),
        Format::Json => Output::json(&report, &gaps),
    }
}
