//! The command line. A subcommand is one file with an `Args` and a `run`, and a line below.

mod access;
mod agent;
mod check;
mod comparison;
mod completions;
mod context;
mod coverage;
mod data;
mod diff;
mod explain;
mod format;
mod graph;
mod man;
mod mcp;
mod mine;
mod mine_json;
mod output;
mod plan;
mod report;
mod reword;
mod routes;
mod scope;
mod skills;
mod spec_folder;
mod specs;
mod states;
mod writing;

use crate::analysis::stopwatch;
use clap::{ColorChoice, Parser};
use context::{Context, Target};
use output::Output;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::ExitCode;

/// Stages recurse over syntax: the deepest that is allowed takes about 40 MB, and far more without
/// optimisation. Only the pages that are touched cost memory.
const STACK_BYTES: usize = if cfg!(debug_assertions) { 256 << 20 } else { 128 << 20 };
const CANNOT_DO_THE_JOB: u8 = 2;

macro_rules! commands {
    ($($variant:ident => $module:ident,)*) => {
        #[derive(clap::Subcommand)]
        enum Command {
            $($variant($module::Args),)*
        }

        impl Command {
            fn run(self, context: &Context) -> anyhow::Result<Output> {
                match self {
                    $(Command::$variant(args) => $module::run(args, context),)*
                }
            }
        }
    };
}

// In the order of `--help`, which describes each by the doc comment on its `Args`.
commands! {
    Scope => scope,
    Mine => mine,
    Check => check,
    Diff => diff,
    Reword => reword,
    Explain => explain,
    Report => report,
    Routes => routes,
    Access => access,
    Data => data,
    States => states,
    Coverage => coverage,
    Graph => graph,
    Plan => plan,
    Specs => specs,
    Skills => skills,
    Mcp => mcp,
    Completions => completions,
    Man => man,
}

/// Mines behaviour specs from source code, and fails CI when the code leaves them
#[derive(Parser)]
#[command(name = "specmine", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

const AFTER_HELP: &str = "\
Look around with `specmine scope`, write specs with `specmine mine`, and run `specmine check` in CI.
Exit status: 0 done, 1 findings, 2 could not do the job.";

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Global options")]
struct Global {
    /// Run as if started in this folder
    #[arg(short = 'C', value_name = "PATH", global = true)]
    folder: Option<PathBuf>,
    /// Use this many threads [default: one for each core]
    #[arg(long, value_name = "N", global = true)]
    jobs: Option<NonZeroUsize>,
    /// Neither read nor write the cache
    #[arg(long, global = true)]
    no_cache: bool,
    /// Read settings from this file [default: specmine.toml in the analysed folder]
    #[arg(long, value_name = "FILE", global = true)]
    config: Option<PathBuf>,
    /// Print no progress and no warnings
    #[arg(long, short, global = true)]
    quiet: bool,
    /// When to use colour
    #[arg(long, value_name = "WHEN", global = true, default_value = "auto")]
    #[arg(num_args = 0..=1, default_missing_value = "always")]
    color: ColorChoice,
}

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    let Cli { command, global } = Cli::parse();
    let context = Context::new(global);
    stopwatch::lap("start");
    let result = on_pool(&context, || command.run(&context));
    context.aids.progress.finish_and_clear();
    stopwatch::lap("render");
    result.and_then(|output| output.print(&context)).unwrap_or_else(|error| {
        output::print_error(&error, &context);
        ExitCode::from(CANNOT_DO_THE_JOB)
    })
}

fn on_pool(
    context: &Context,
    work: impl FnOnce() -> anyhow::Result<Output> + Send,
) -> anyhow::Result<Output> {
    let pool = start_threads(context.global.jobs.map_or(0, NonZeroUsize::get))?;
    catch_unwind(AssertUnwindSafe(|| pool.install(work)))
        .unwrap_or_else(|_| anyhow::bail!("this is a bug in specmine; please report it"))
}

/// Zero is one for each core. Under a cap on address space or on processes, fewer will do.
fn start_threads(count: usize) -> anyhow::Result<rayon::ThreadPool> {
    let mut started = Vec::new();
    let spawn = |thread: rayon::ThreadBuilder| {
        started.push(std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| thread.run())?);
        Ok(())
    };
    let error =
        match rayon::ThreadPoolBuilder::new().num_threads(count).spawn_handler(spawn).build() {
            Ok(pool) => return Ok(pool),
            Err(error) => error,
        };
    // Half of those that fitted leave room for the heap.
    let fewer = started.len() / 2;
    started.into_iter().for_each(|thread| drop(thread.join()));
    anyhow::ensure!(fewer > 0, "cannot start threads: {error}");
    start_threads(fewer)
}
