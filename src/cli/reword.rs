//! `specmine reword`.

use super::spec_folder::SpecFolder;
use super::{Context, Output, Target, agent};
use crate::drift::{Plan, Spec};
use crate::explain::{self, Explanation, Index};
use crate::reword;
use crate::spec::Document;
use crate::words::{counted, nearest, printable};
use anyhow::{Context as _, bail};
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Example:
  specmine reword --capability orders --agent 'my-model --print'";

/// Have a command of your choice reword the specs, keeping only wording that holds every fact
///
/// The command is run once for each block that still has specmine's words. It gets the block, its
/// facts and its source lines on stdin, and prints the block. If it fails or runs out of time, that
/// spec and those after it stay as they were.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// The shell command. No file or variable can name it
    #[arg(long, value_name = "COMMAND")]
    agent: String,
    /// The longest that the command may take for one block
    #[arg(long, value_name = "SECONDS", default_value_t = 600)]
    agent_timeout: u64,
    /// Only these specs [default: all]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    capability: Vec<String>,
    /// The specs are here [default: openspec/specs in the analysed folder]
    #[arg(long, value_name = "DIR")]
    specs: Option<PathBuf>,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Output> {
    let inputs = context.inputs(&args.target)?;
    let root = context.root(&args.target);
    let folder = SpecFolder::new(&root, args.specs.as_ref().map(|specs| context.path(specs)));
    let specs = folder.read()?;
    let chosen = chosen(&specs, &args.capability)?;
    if chosen.is_empty() {
        let mine = context.mine_command(&args.target, args.specs.as_deref());
        bail!("no specs in {}\nWrite some with `{mine} --all`.", folder.shown());
    }
    let config = inputs.config.clone();
    let codebase = context.survey(inputs)?;
    let capabilities = &Plan::new(&specs, codebase, &config).in_their_words();
    let job =
        Job { args: &args, root: &root, folder: &folder, index: Index { capabilities, codebase } };
    let mut output = Output::text(String::new(), &codebase.survey.gaps);
    for spec in chosen {
        if let Err(error) = job.reword(spec, &mut output) {
            output.errors.push(format!("{} is left as it was: {error:#}", printable(&spec.path)));
            return Ok(output);
        }
    }
    output.stdout += match output.stdout.is_empty() {
        true => "No wording was taken.\n",
        false => "\nRead the diff: no check can tell whether every sentence keeps its sense.\n",
    };
    Ok(output)
}

fn chosen<'a>(specs: &'a [Spec], names: &[String]) -> anyhow::Result<Vec<&'a Spec>> {
    if let Some(name) = names.iter().find(|name| specs.iter().all(|spec| spec.name != **name)) {
        let nearest = nearest(name, specs.iter().map(|spec| spec.name.as_str()));
        let hint = nearest.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
        bail!("no spec is called `{name}`{hint}");
    }
    Ok(specs.iter().filter(|spec| names.is_empty() || names.contains(&spec.name)).collect())
}

struct Job<'a> {
    args: &'a Args,
    root: &'a Path,
    folder: &'a SpecFolder,
    index: Index<'a>,
}

impl Job<'_> {
    fn reword(&self, spec: &Spec, output: &mut Output) -> anyhow::Result<()> {
        if let Some(fault) = spec.document.faults.first() {
            bail!("line {}: {}", fault.line, fault.reason);
        }
        let (mut document, path) = (spec.document.clone(), printable(&spec.path));
        let (mut taken, mut refused) = (0, Vec::new());
        for (at, block) in spec.document.blocks.iter().enumerate() {
            let Some(id) = block.id().filter(|_| reword::is_open(block)) else { continue };
            let name = printable(&block.head.name);
            let matches = self.index.pick(|it| (it.id == id).then(|| it.clone()));
            if matches.is_empty() {
                refused.push(format!("\"{name}\" is no longer in the code; mine again first"));
                continue;
            }
            let facts = explain::text(&Explanation::of(matches, self.index.codebase));
            let prompt = reword::prompt(block, &anstream::adapter::strip_str(&facts).to_string());
            let reply = agent::ask(&self.args.agent, self.args.agent_timeout, self.root, &prompt);
            let reply = reply.with_context(|| format!("the agent failed on \"{name}\""))?;
            match reword::apply(&mut document, at, &reply) {
                Ok(outcome) => {
                    taken += outcome.taken;
                    refused.extend(outcome.refused);
                }
                Err(why) => refused.push(format!("\"{name}\": {why}")),
            }
        }
        output
            .warnings
            .extend(refused.iter().map(|it| format!("{path}: not taken: {}", printable(it))));
        if taken > 0 {
            self.write(spec, &document)?;
            output.stdout += &format!("reworded  {path}: {}\n", counted(taken, "part"));
        }
        Ok(())
    }

    /// An agent takes long enough for somebody to have edited the file.
    fn write(&self, spec: &Spec, document: &Document) -> anyhow::Result<()> {
        let is_unchanged = |now: &Spec| {
            now.name == spec.name && now.document.to_string() == spec.document.to_string()
        };
        anyhow::ensure!(
            self.folder.read()?.iter().any(is_unchanged),
            "it changed while the agent ran"
        );
        self.folder.write(&spec.name, document, false)
    }
}
