//! `specmine data`.

use super::{Context, Output, Target};
use crate::data::{Data, render};

/// Show each stored entity: its fields, constraints and cascades, and the operations that write it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  specmine data --entity Order")]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// Only this entity, or this table
    #[arg(long, value_name = "NAME")]
    entity: Option<String>,
    /// `mermaid` gives a diagram of entities and relations
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Mermaid,
}

/// What `explain` says of an entity.
pub fn of_entity(
    name: &str,
    format: super::format::TextOrJson,
    context: &Context,
) -> anyhow::Result<Output> {
    let format =
        if format == super::format::TextOrJson::Json { Format::Json } else { Format::Text };
    run(Args { target: Target::default(), entity: Some(name.to_owned()), format }, context)
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Output> {
    let analysis = context.analyse(&args.target)?;
    let mut data = Data::new(crate::declared::tables(&analysis.program), &analysis.mined().blocks);
    if let Some(entity) = &args.entity {
        data = data.of_entity(entity)?;
    }
    let gaps = analysis.gaps();
    match args.format {
        Format::Text => Ok(Output::text(render::text(&data), &gaps)),
        Format::Json => Output::json(&data, &gaps),
        Format::Mermaid => Ok(Output::mermaid(render::mermaid(&data), "`--entity`", &gaps)),
    }
}
