//! `specmine specs`.

use super::{Context, Output, Target};
use crate::inventory::specs::{self, Record};
use crate::load::{self, Folder};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Example:
  specmine specs --resolve billing";

/// List the project specs under .agents, with their names, statuses and approvals
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The repository's root [default: .]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// How to print them
    #[arg(long, value_enum, default_value = "toon")]
    format: Format,
    /// Keep only the specs of this name, ignoring case
    #[arg(long, value_name = "NAME")]
    resolve: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Toon,
    Json,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Output> {
    let root = context.root(&Target { path: args.root });
    Folder::open(&root)?;
    let mut warnings = Vec::new();
    let records = load::spec_files(&root, &mut warnings).into_iter().filter_map(Record::new);
    let is_wanted =
        |record: &Record| args.resolve.as_ref().is_none_or(|name| record.is_named(name));
    let records: Vec<Record> = records.filter(is_wanted).collect();
    let stdout = match args.format {
        Format::Toon => specs::toon(&records),
        Format::Json => crate::words::json(&records)?,
    };
    Ok(Output { stdout, warnings, ..Output::default() })
}
