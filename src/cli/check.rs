//! `specmine check`.

use super::comparison::compare;
use super::spec_folder::{self, SpecFolder};
use super::{Context, Output, Target};
use crate::drift::{Comparison, Finding, Scope, Spec, report};
use crate::load::Git;
use crate::words::{counted, list, printable};
use anyhow::bail;
use std::collections::BTreeSet;
use std::path::PathBuf;

/// With more capabilities than this, `--all` is the shorter way to accept a change.
const MOST_NAMED: usize = 4;

const EXAMPLES: &str = "\
Examples:
  specmine check
  specmine check --strict --format github services/shop";

/// Fail if the code's behaviour has left its specs
///
/// Compares the rules that the specs record with those in the code now. Renaming, moving and
/// reformatting code is no drift; a changed condition, outcome, gate, effect or route is.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// Read the specs here [default: openspec/specs in the analysed folder]
    #[arg(long, value_name = "DIR")]
    specs: Option<PathBuf>,
    /// Fail on behaviour that no spec has, too
    #[arg(long)]
    all: bool,
    /// Fail on warnings too, and if no block could be compared
    #[arg(long)]
    strict: bool,
    /// Rewrite `Last verified` in the specs that pass
    #[arg(long)]
    stamp: bool,
    /// `github` gives workflow annotations, `markdown` a pull-request comment
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Sarif,
    Github,
    Markdown,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Output> {
    let inputs = context.inputs(&args.target)?;
    let root = context.root(&args.target);
    let folder = SpecFolder::new(&root, args.specs.as_ref().map(|specs| context.path(specs)));
    let specs = folder.read()?;
    let mine = context.mine_command(&args.target, args.specs.as_deref());
    if specs.iter().all(|spec| spec.document.blocks.is_empty() && spec.document.faults.is_empty()) {
        folder.refuse_store()?;
        let none = if specs.is_empty() { "no specs" } else { "no spec has a Requirement" };
        bail!("nothing to check: {none} in {}\nWrite some with `{mine} --all`.", folder.shown());
    }
    let config = inputs.config.clone();
    let codebase = context.survey(inputs)?;
    let git = Git::at(&root);
    let scope = if args.all { Scope::Whole } else { Scope::Adopted };
    let (comparison, warning) = compare(&specs, codebase, &config, scope, &args.target, context)?;
    let findings = &comparison.findings;
    let has_findings = findings.iter().any(|finding| finding.fails(args.strict))
        || args.strict && comparison.compared == 0;
    let mut closing = closing(&comparison, specs.len(), &mine);
    closing.extend(crate::coverage::line(&codebase.survey.understood));
    let blocks = specs.iter().map(|spec| spec.document.blocks.len()).sum();
    closing.push(format!("Compared {} of {}.", comparison.compared, counted(blocks, "block")));
    let gaps = &codebase.survey.gaps;
    let text = |text: String| Output::text(text, gaps);
    let mut output = match args.format {
        Format::Text => text(report::text(findings, codebase, &closing)),
        Format::Json => Output::json(&report::Json::new(findings), gaps)?,
        Format::Sarif => text(report::sarif(findings, &git.prefix(), gaps)?),
        Format::Github => text(report::github(findings, &git.prefix(), &closing)),
        Format::Markdown => text(report::markdown("Spec drift", findings, &closing)),
    };
    if matches!(args.format, Format::Json | Format::Sarif) {
        output.warnings.extend(unenforced(&comparison, &mine));
        output.warnings.extend((comparison.compared == 0).then(|| nothing_compared(&mine)));
    }
    output.warnings.extend(warning);
    if args.stamp {
        let fails = |finding: &&Finding| finding.fails(args.strict);
        stamp(specs, &findings.iter().filter(fails).collect::<Vec<_>>(), &folder, &git)?;
    }
    Ok(Output { has_findings, ..output })
}

/// The lines below the findings, in inline Markdown.
fn closing(comparison: &Comparison, specs: usize, mine: &str) -> Vec<String> {
    let findings = &comparison.findings;
    let mut lines = vec![match findings.is_empty() {
        true if comparison.compared == 0 => nothing_compared(mine),
        true => format!("No drift in {}.", counted(specs, "spec")),
        false => format!("{} in {}.", report::tally(findings), counted(specs, "spec")),
    }];
    let mendable = findings.iter().filter(|finding| finding.is_mendable && finding.is_enforced);
    let subjects = mendable.flat_map(Finding::affected);
    let names: BTreeSet<String> = subjects.map(|subject| printable(&subject.capability)).collect();
    if !names.is_empty() {
        let selector = selector(&Vec::from_iter(names), comparison);
        lines.push(format!("If the code is right, accept it with `{mine} {selector}`."));
    }
    if findings.iter().any(|finding| !finding.is_mendable) {
        lines.push(
            "Hand-written blocks, and files that cannot be read, need an edit by hand.".into(),
        );
    }
    lines.extend(unenforced(comparison, mine));
    if comparison.unmined > 0 {
        let count = counted(comparison.unmined, "behaviour");
        lines.push(format!(
            "Unmined, and so not checked: {count}. `{mine}` lists the capabilities."
        ));
    }
    lines
}

fn nothing_compared(mine: &str) -> String {
    format!(
        "Nothing was checked: no block has a fingerprint, or an anchor in the code. \
         `{mine} --all` adds them."
    )
}

fn selector(names: &[String], comparison: &Comparison) -> String {
    match names.len() > MOST_NAMED && comparison.unmined == 0 {
        true => "--all".to_owned(),
        false => format!("--capability {}", names.join(" ")),
    }
}

fn unenforced(comparison: &Comparison, mine: &str) -> Option<String> {
    let names: Vec<String> = comparison.unenforced.iter().map(|name| printable(name)).collect();
    let selector = selector(&names, comparison);
    (!names.is_empty()).then(|| {
        format!(
            "Not enforced until mined again, as another version of specmine wrote them: {}. \
             Run `{mine} {selector}`, which keeps your edits.",
            list(&names, "and"),
        )
    })
}

fn stamp(
    specs: Vec<Spec>,
    failed: &[&Finding],
    folder: &SpecFolder,
    git: &Git,
) -> anyhow::Result<()> {
    let stamp = spec_folder::stamp(git, "HEAD")?;
    for Spec { name, mut document, .. } in specs {
        let has_failed = failed.iter().flat_map(|f| f.affected()).any(|s| s.capability == name);
        let before = document.to_string();
        document.set_verified(&stamp);
        let is_verified = !has_failed && document.faults.is_empty() && !document.is_outdated();
        if is_verified && document.to_string() != before {
            folder.write(&name, &document, false)?;
        }
    }
    Ok(())
}
