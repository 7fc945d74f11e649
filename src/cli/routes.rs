//! `specmine routes`.

use super::{Context, Output, Target};
use crate::declared::wire::{Settings, Wire};
use crate::load::openapi;
use crate::routes::{self, Listing, against};
use anyhow::Context as _;
use std::io::Read;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  specmine routes
  specmine routes --format openapi > openapi.json
  specmine routes --against docs/openapi.yaml";

/// List HTTP routes at their full paths, and other entry points
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    level: super::access::LevelFilter,
    /// Only this application of a monorepo
    #[arg(long, value_name = "NAME")]
    app: Option<String>,
    /// List where this OpenAPI document and the code disagree, and exit 1 if they do
    #[arg(long, value_name = "FILE", conflicts_with = "level")]
    against: Option<PathBuf>,
    /// `openapi` gives an OpenAPI 3.1 document of what each route takes and gives
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Openapi,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Output> {
    if args.against.is_some() && args.format == Format::Openapi {
        anyhow::bail!("`--against` lists disagreements as text or JSON, not as OpenAPI");
    }
    let theirs = args.against.as_deref().map(read_document).transpose()?;
    let analysis = context.analyse(&args.target)?;
    let is_described = theirs.is_some() || args.format == Format::Openapi;
    let descriptions = if is_described { analysis.descriptions() } else { Vec::new() };
    let mut listing = Listing::new(&analysis.program, analysis.entries(), &analysis.paths().access);
    if let Some(app) = &args.app {
        listing.keep_app(app)?;
    }
    listing.keep(|access| args.level.admits(access));
    let gaps = analysis.gaps();
    let document = || {
        let wire = Wire { program: &analysis.program, settings: &Settings::new(&analysis.program) };
        routes::openapi(wire, &listing.routes, &descriptions, analysis.capabilities())
    };
    if let Some(theirs) = theirs {
        let found = against::compare(&serde_json::to_value(document())?, &theirs);
        let output = match args.format {
            Format::Json => Output::json(&found, &gaps)?,
            _ => Output::text(found.text(), &gaps),
        };
        return Ok(Output { has_findings: !found.disagreements.is_empty(), ..output });
    }
    match args.format {
        Format::Text => {
            let closing = crate::coverage::line(&analysis.paths().coverage.understood);
            Ok(Output::text(
                routes::text(&listing) + &closing.map(|it| it + "\n").unwrap_or_default(),
                &gaps,
            ))
        }
        Format::Json => Output::json(&listing, &gaps),
        Format::Openapi => Ok(Output::text(crate::words::json(&document())?, &gaps)),
    }
}

fn read_document(path: &Path) -> anyhow::Result<serde_json::Value> {
    let (name, mut bytes) = (crate::words::printable(&path.display().to_string()), Vec::new());
    let read = |file: std::fs::File| file.take(openapi::MOST_BYTES + 1).read_to_end(&mut bytes);
    std::fs::File::open(path).and_then(read).with_context(|| format!("cannot read {name}"))?;
    openapi::parse(&bytes).with_context(|| format!("{name} is not an OpenAPI document"))
}
