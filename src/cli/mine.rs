//! `specmine mine`.

use super::format::TextOrJson as Format;
use super::spec_folder::{self, RETIRED_FILE, SpecFolder};
use super::{Context, Output, Target, mine_json};
use crate::analysis::Codebase;
use crate::config::Config;
use crate::drift::{Obstacles, Plan, Request, Rewrite, Spec};
use crate::load::{Git, Inputs};
use crate::model::{Block, BlockKind, Gap};
use crate::spec::{Document, Layout};
use crate::words::{counted, nearest, printable};
use anyhow::bail;
use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  specmine mine --all
  specmine mine --capability orders payments services/shop";

/// Write specs of what the code does, or bring them up to date
///
/// Each capability gets openspec/specs/NAME/spec.md. Existing specs are edited in place, and keep
/// what people wrote in them. With neither --all nor --capability, lists the capabilities.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// Mine every capability
    #[arg(long, conflicts_with = "capability")]
    all: bool,
    /// Mine these capabilities, and the parts that they were split into
    #[arg(long, value_name = "NAME", num_args = 1.., value_delimiter = ',')]
    capability: Vec<String>,
    /// Keep the specs here [default: openspec/specs in the analysed folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The layout of new specs
    #[arg(long, value_enum, default_value = "openspec")]
    layout: Layout,
    /// Read rules from this many files, entry files first, and list the rest as deferred
    #[arg(long, value_name = "N")]
    max_files: Option<NonZeroUsize>,
    /// `json` prints the model and writes nothing
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

pub fn run(mut args: Args, context: &Context) -> anyhow::Result<Output> {
    take_path_from_names(&mut args, context);
    let max_files = args.max_files.map(NonZeroUsize::get);
    let inputs = Inputs { max_files, ..context.inputs(&args.target)? };
    let config = inputs.config.clone();
    let codebase = context.survey(inputs)?;
    let root = context.root(&args.target);
    let folder = SpecFolder::new(&root, args.out.as_ref().map(|out| context.path(out)));
    let specs = folder.read()?;
    let plan = Plan::new(&specs, codebase, &config);
    let gaps = &codebase.survey.gaps;

    let mut chosen = named(&args.capability, &plan)?;
    if args.all || args.format == Format::Json && chosen.is_empty() {
        chosen = plan.capabilities().map(|(name, _)| name).collect();
    }
    if args.format == Format::Json {
        let models: Vec<_> = chosen.iter().map(|name| plan.model(name)).collect();
        return Output::json(&mine_json::Model::new(&models), gaps);
    }
    if plan.capabilities().next().is_none() {
        return Ok(Output::text(NOTHING_FOUND.to_owned(), gaps));
    }
    if chosen.is_empty() {
        if !(std::io::stdin().is_terminal() && std::io::stderr().is_terminal()) {
            return Ok(Output::text(listing(&plan, &specs, &args, context), gaps));
        }
        chosen = pick(&plan, &specs)?;
    }
    let job = Job { args: &args, folder: &folder, codebase, config: &config, git: Git::at(&root) };
    job.run(&specs, &plan, &chosen)
}

const NOTHING_FOUND: &str = "No behaviour found: the source has no entry point, guard, \
    calculation or constraint that specmine knows.\n";

/// `--capability` takes every word after it, a PATH too.
fn take_path_from_names(args: &mut Args, context: &Context) {
    if args.target.path.is_none() && args.capability.len() > 1 {
        let is_path = |last: &mut String| {
            last.contains(['/', '.', '\\']) && context.path(last.as_ref()).is_dir()
        };
        args.target.path = args.capability.pop_if(is_path).map(PathBuf::from);
    }
}

fn named<'a>(names: &[String], plan: &Plan<'a>) -> anyhow::Result<Vec<&'a str>> {
    let mut chosen = Vec::new();
    for name in names {
        let selected = plan.select(name);
        if selected.is_empty() {
            let nearest = nearest(name, plan.capabilities().map(|(name, _)| name));
            let hint = nearest.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
            bail!("no capability is called `{name}`{hint}\n`specmine mine` lists them.");
        }
        chosen.extend(selected);
    }
    chosen.sort_unstable();
    chosen.dedup();
    Ok(chosen)
}

fn sizes(kinds: impl Iterator<Item = BlockKind>) -> String {
    let (requirements, invariants): (Vec<_>, Vec<_>) =
        kinds.partition(|kind| *kind == BlockKind::Requirement);
    match invariants.len() {
        0 => counted(requirements.len(), "requirement"),
        n => format!("{}, {}", counted(requirements.len(), "requirement"), counted(n, "invariant")),
    }
}

fn rows(plan: &Plan, specs: &[Spec]) -> Vec<String> {
    let width = plan.capabilities().map(|(name, _)| name.len()).max().unwrap_or(0);
    let row = |(name, blocks): (&str, Vec<&Block>)| {
        let state = if specs.iter().any(|spec| spec.name == name) { " (has a spec)" } else { "" };
        format!("{:width$}  {}{state}", printable(name), sizes(blocks.iter().map(|b| b.kind)))
    };
    plan.capabilities().map(row).collect()
}

fn listing(plan: &Plan, specs: &[Spec], args: &Args, context: &Context) -> String {
    let rows = rows(plan, specs);
    let first = plan.capabilities().next().map_or("NAME", |(name, _)| name);
    let command = context.mine_command(&args.target, args.out.as_deref());
    format!(
        "{}:\n  {}\n\nNothing was written. Mine one, or all:\n  \
         {command} --capability {}\n  {command} --all\n",
        counted(rows.len(), "capability"),
        rows.join("\n  "),
        printable(first),
    )
}

fn pick<'a>(plan: &Plan<'a>, specs: &[Spec]) -> anyhow::Result<Vec<&'a str>> {
    let names: Vec<&str> = plan.capabilities().map(|(name, _)| name).collect();
    let has_spec = |name: &&str| specs.iter().any(|spec| spec.name == *name);
    let picker = dialoguer::MultiSelect::new()
        .with_prompt("Capabilities to mine (space picks, `a` picks all, enter goes on)")
        .items(rows(plan, specs))
        .defaults(&names.iter().map(has_spec).collect::<Vec<_>>())
        .report(false);
    Ok(picker.interact_opt()?.unwrap_or_default().into_iter().map(|at| names[at]).collect())
}

struct Job<'a> {
    args: &'a Args,
    folder: &'a SpecFolder,
    codebase: &'a Codebase,
    config: &'a Config,
    git: Git,
}

impl Job<'_> {
    fn run(&self, specs: &[Spec], plan: &Plan, chosen: &[&str]) -> anyhow::Result<Output> {
        let mut output = Output::text(String::new(), &self.codebase.survey.gaps);
        let free = self.unobstructed(specs, plan, chosen, &mut output);
        let has_retired = self.write(specs, plan, &free, &mut output)?;
        // What a retired spec still held now needs another home.
        if has_retired && self.args.all && free.len() == chosen.len() {
            let specs = self.folder.read()?;
            let plan = Plan::new(&specs, self.codebase, self.config);
            let all: Vec<&str> = plan.capabilities().map(|(name, _)| name).collect();
            self.write(&specs, &plan, &all, &mut output)?;
        }
        for spec in specs.iter().filter(|spec| chosen.contains(&spec.name.as_str())) {
            output.errors.extend(spec.document.faults.first().map(|fault| {
                format!("{}:{}: {}; the spec is left alone", spec.path, fault.line, fault.reason)
            }));
        }
        if output.stdout.is_empty() && output.errors.is_empty() {
            output.stdout = match chosen.len() {
                0 => "Nothing was picked, so nothing was written.\n".to_owned(),
                count => format!("Nothing to change in {}.\n", counted(count, "spec")),
            };
        } else if specs.is_empty() && !free.is_empty() {
            output.stdout += "\nRead them, commit them, and run `specmine check` in CI.\n";
        }
        output
            .stdout
            .extend(crate::coverage::line(&self.codebase.survey.understood).map(|it| it + "\n"));
        Ok(output)
    }

    /// Those of `chosen` that no unread code may touch. The cause of the others' wait is told.
    fn unobstructed<'a>(
        &self,
        specs: &[Spec],
        plan: &Plan<'a>,
        chosen: &[&str],
        output: &mut Output,
    ) -> Vec<&'a str> {
        let obstacles = Obstacles::find(specs, self.codebase, self.config);
        let mut waiting: BTreeMap<&Gap, usize> = BTreeMap::new();
        let mut free = Vec::new();
        for (name, blocks) in plan.capabilities().filter(|(name, _)| chosen.contains(name)) {
            match obstacles.before(specs.iter().find(|spec| spec.name == name), &blocks) {
                Some(hazard) => *waiting.entry(&hazard.gap).or_default() += 1,
                None => free.push(name),
            }
        }
        for (Gap { file, reason, .. }, count) in waiting {
            let (specs, file) = (counted(count, "spec"), printable(file));
            output.stdout += &format!("waiting  {specs}, until {file} can be read: {reason}\n");
        }
        free
    }

    /// Says whether a spec was retired.
    fn write(
        &self,
        specs: &[Spec],
        plan: &Plan,
        chosen: &[&str],
        output: &mut Output,
    ) -> anyhow::Result<bool> {
        let stamp = &spec_folder::stamp(&self.git, "HEAD")?;
        let request = Request { chosen, layout: self.args.layout, stamp, is_for_delta: false };
        let mut has_retired = false;
        for rewrite in plan.rewrite(&request) {
            let Rewrite { name, document, is_new, has_changed, warnings, remarks } = rewrite;
            let path = printable(&self.folder.shown_spec(&name));
            let warnings = warnings.iter().chain(&remarks);
            output.warnings.extend(warnings.map(|warning| format!("{path}: {warning}")));
            let was_mined = |spec: &Spec| spec.name == name && !spec.document.blocks.is_empty();
            if has_changed && is_spent(&document) && specs.iter().any(was_mined) {
                self.folder.retire(&name, &document)?;
                output.stdout += &format!("retired  {path}: what was left is in {RETIRED_FILE}\n");
                has_retired = true;
            } else if has_changed {
                self.folder.write(&name, &document, is_new)?;
                let verb = if is_new { "created" } else { "updated" };
                let sizes = sizes(document.blocks.iter().map(|block| block.kind));
                output.stdout += &format!("{verb}  {path}: {sizes}\n");
            }
        }
        Ok(has_retired)
    }
}

/// OpenSpec rejects a spec with no Requirement.
fn is_spent(document: &Document) -> bool {
    document
        .blocks
        .iter()
        .all(|block| block.kind == BlockKind::Invariant && block.miner().is_some())
}
