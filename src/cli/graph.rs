//! `specmine graph`.

use super::{Context, Output, Target};
use crate::graph::{Graph, Selection, render};
use std::num::NonZeroUsize;

const EXAMPLES: &str = "\
Examples:
  specmine graph --from OrderService.cancel --depth 2
  specmine graph --to sendMail --format mermaid";

/// Show which functions call which
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = clap::ArgGroup::new("end").args(["from", "to"]).multiple(true))]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// Only what this reaches: a name, `Type.name`, a file or a symbol id
    #[arg(long, value_name = "SYMBOL")]
    from: Option<String>,
    /// Only what reaches this
    #[arg(long, value_name = "SYMBOL")]
    to: Option<String>,
    /// Follow at most this many calls in a row
    #[arg(long, value_name = "N", requires = "end")]
    depth: Option<NonZeroUsize>,
    /// `dot` and `mermaid` give a diagram
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Dot,
    Mermaid,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Output> {
    let analysis = context.analyse(&args.target)?;
    let selection = Selection {
        from: args.from.as_deref(),
        to: args.to.as_deref(),
        depth: args.depth.map(NonZeroUsize::get),
    };
    let graph = Graph::new(&analysis.program).select(&selection)?;
    let text = match args.format {
        Format::Json => return Output::json(&graph, &analysis.gaps()),
        Format::Text => render::text(&graph),
        Format::Dot => render::dot(&graph),
        Format::Mermaid => {
            let narrowing = "`--from`, `--to` and `--depth`";
            return Ok(Output::mermaid(render::mermaid(&graph), narrowing, &analysis.gaps()));
        }
    };
    Ok(Output::text(text, &analysis.gaps()))
}
