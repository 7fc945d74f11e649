//! `specmine mine`.

use super::{Context, Output, Target, mine_json};

/// Write specs of what the code does
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// Mine every capability
    #[arg(long)]
    all: bool,
    /// `json` prints the model and writes nothing
    #[arg(long, value_enum, default_value = "json")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Json,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Output> {
    let analysis = context.analyse(&args.target)?;
    let capabilities: Vec<_> = analysis.capabilities().iter().collect();
    Output::json(&mine_json::Model::new(&capabilities), &analysis.gaps())
}
