//! `specmine states`.

use super::{Context, Output, Target};
use crate::states::{States, render};

/// Show each entity's status transitions: from which states, to which, by which operation
#[derive(clap::Args)]
#[command(after_help = "Example:\n  specmine states --entity Order --format mermaid")]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// Only this entity's
    #[arg(long, value_name = "NAME")]
    entity: Option<String>,
    /// `mermaid` gives a state diagram
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Mermaid,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Output> {
    let analysis = context.analyse(&args.target)?;
    let mut states = States::new(&analysis.mined().machines);
    if let Some(entity) = &args.entity {
        states = states.of_entity(entity)?;
    }
    let gaps = analysis.gaps();
    match args.format {
        Format::Text => Ok(Output::text(render::text(&states), &gaps)),
        Format::Json => Output::json(&states, &gaps),
        Format::Mermaid => Ok(Output::mermaid(render::mermaid(&states), "`--entity`", &gaps)),
    }
}
