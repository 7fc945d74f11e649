//! `specmine routes`.

use super::{Context, Output, Target};
use crate::routes::{self, Listing};

const EXAMPLES: &str = "\
Examples:
  specmine routes
  specmine routes --format openapi > openapi.json";

/// List HTTP routes at their full paths, and other entry points
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    level: super::access::LevelFilter,
    /// `openapi` gives an OpenAPI document of the paths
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
    let mut listing = Listing::new(&analysis.program, analysis.entries(), &analysis.paths().access);
    listing.keep(|access| args.level.admits(access));
    let gaps = analysis.gaps();
    match args.format {
        Format::Text => {
            let closing = crate::coverage::line(&analysis.paths().coverage.understood);
            Ok(Output::text(
                routes::text(&listing) + &closing.map(|it| it + "\n").unwrap_or_default(),
                &gaps,
            ))
        }
        Format::Json => Output::json(&listing, &gaps),
        Format::Openapi => Ok(Output::text(crate::words::json(&routes::openapi(&listing))?, &gaps)),
    }
}
