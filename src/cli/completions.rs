//! `specmine completions`.

use super::{Cli, Context, Output};
use clap::CommandFactory;

const EXAMPLES: &str = "\
Example:
  specmine completions bash > ~/.local/share/bash-completion/completions/specmine";

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell to complete for
    shell: clap_complete::Shell,
}

pub fn run(args: Args, _: &Context) -> anyhow::Result<Output> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "specmine", &mut script);
    Ok(Output::text(String::from_utf8(script)?, &[]))
}
