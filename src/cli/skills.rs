//! `specmine skills`.

use super::{Context, Output, Target};
use crate::inventory::skills::{Inventory, Scope};
use crate::load::{Folder, SkillFolder};
use anyhow::Context as _;
use std::path::{Component, Path, PathBuf};

const EXAMPLES: &str = "\
Example:
  specmine skills --format names";

/// List the agent skills of the project and of its user
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The project's root [default: .]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// How to print them
    #[arg(long, value_enum, default_value = "json")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Json,
    Names,
    Markdown,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Output> {
    let root = folded(&context.root(&Target { path: args.root }))?;
    Folder::open(&root)?;
    let home = folded(&std::env::home_dir().context("cannot find the home folder; set HOME")?)?;
    let inventory = Inventory::scan(|scope, folder| {
        SkillFolder::read(if scope == Scope::Project { &root } else { &home }.join(folder))
    });
    let stdout = match args.format {
        Format::Json => crate::words::json(&inventory.manifest())?,
        Format::Names => inventory.names(),
        Format::Markdown => inventory.markdown(),
    };
    Ok(Output { stdout, ..Output::default() })
}

/// Absolute and without `.` or `..`, but with its links as they were given.
fn folded(path: &Path) -> anyhow::Result<PathBuf> {
    let mut folded = PathBuf::new();
    for component in std::path::absolute(path)?.components() {
        match component {
            Component::ParentDir => _ = folded.pop(),
            _ => folded.push(component),
        }
    }
    Ok(folded)
}
