//! `specmine routes`.

use super::{Context, Output, Target};
use crate::routes::{self, Listing};

/// List HTTP routes at their full paths, and other entry points
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// How to print them
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Openapi,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Output> {
    let analysis = context.analyse(&args.target)?;
    let listing = Listing::new(&analysis.program, analysis.entries());
    let gaps = analysis.gaps();
    match args.format {
        Format::Text => Ok(Output::text(routes::text(&listing), &gaps)),
        Format::Json => Output::json(&listing, &gaps),
        Format::Openapi => Ok(Output::text(crate::words::json(&routes::openapi(&listing))?, &gaps)),
    }
}
