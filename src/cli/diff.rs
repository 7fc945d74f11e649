//! `specmine diff`.

use super::format::WithMarkdown as Format;
use super::spec_folder::{self, SpecFolder};
use super::writing::{inside, write_inside};
use super::{Context, Output, Target};
use crate::analysis::Codebase;
use crate::config::{Config, Severities, is_kebab_case};
use crate::drift::{self, Finding, Plan, Request, Spec, report};
use crate::load::{self, Folder, Git, Inputs, Revision, Store};
use crate::model::Gap;
use crate::spec::{Layout, Stamp};
use crate::words::code;
use anyhow::bail;
use std::path::Path;

const EXAMPLES: &str = "\
Examples:
  specmine diff HEAD
  specmine diff v1.4.0 v1.5.0 --format markdown
  specmine diff main --change raise-loan-limit";

/// Show how behaviour differs between two revisions
///
/// Mines both straight from git, with no checkout and no specs. For the changes of a branch, give
/// its merge base: specmine diff $(git merge-base main HEAD)
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The older revision
    base: String,
    /// The newer revision [default: the working tree]
    head: Option<String>,
    /// Also write the differences as an OpenSpec change, in openspec/changes/NAME
    #[arg(long, value_name = "NAME")]
    change: Option<String>,
    /// `markdown` gives a pull-request comment
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Output> {
    let root = context.root(&Target::default());
    let folder = Folder::open(&root)?;
    if let Some(name) = &args.change {
        check_change_name(&root, name)?;
        SpecFolder::new(&root, None).refuse_store()?;
    }
    let git = Git::at(&root);
    let base = Revision::open(&git, &git.resolve(&args.base)?)?;
    let head =
        args.head.as_ref().map(|head| Revision::open(&git, &git.resolve(head)?)).transpose()?;

    // Both sides are read with today's settings and queries, so that only the code differs.
    let config = Config { check: Severities::default(), ..context.config(&root)? };
    let user_queries = load::user_queries(&folder, &config)?;
    let survey = |store: &dyn Store| {
        let sources = load::load(store, &config)?;
        let (user_queries, config) = (user_queries.clone(), config.clone());
        context.survey(Inputs { sources, user_queries, config, max_files: None })
    };
    let before = survey(&base)?;
    let after = survey(head.as_ref().map_or(&folder, |head| head as &dyn Store))?;
    for side in [before, after].into_iter().filter(|side| side.files.is_empty()) {
        if let Some(gap) = side.survey.gaps.first() {
            bail!("no source of a revision can be read: {}: {}", gap.file, gap.reason);
        }
    }
    if before.files.is_empty() && after.files.is_empty() {
        bail!("no supported source in {} at either revision", root.display());
    }

    let findings = findings(before, after, &config);
    let to = args.head.as_deref().map_or_else(|| "the working tree".to_owned(), short);
    let range = format!("between {} and {to}", short(&args.base));
    let mut closing = vec![match findings.is_empty() {
        true => format!("No change in behaviour {range}."),
        false => format!("Behaviour {range}: {}.", report::tally_by_kind(&findings)),
    }];
    let mut gaps: Vec<Gap> = [&before.survey.gaps[..], &after.survey.gaps].concat();
    gaps.sort();
    gaps.dedup_by(|a, b| (&a.file, &a.reason) == (&b.file, &b.reason));
    if let Some(gap) = gaps.iter().find(|gap| load::is_absence(&gap.reason)) {
        closing.push(format!("Not compared: {}: {}.", code(&gap.file), gap.reason));
    }
    let mut output = match args.format {
        Format::Text => Output::text(report::changes(&findings, after, &closing), &gaps),
        Format::Json => Output::json(&report::Json::new(&findings), &gaps)?,
        Format::Markdown => {
            Output::text(report::markdown("Behaviour changes", &findings, &closing), &gaps)
        }
    };
    if let Some(name) = &args.change {
        let stamp = spec_folder::stamp(&git, args.head.as_deref().unwrap_or("HEAD"))?;
        let change = NewChange { root: &root, name, range: &range, stamp };
        change.write(after, &config, &findings, &mut output)?;
    }
    Ok(output)
}

/// A revision as people write it; a whole hash would pass for a secret.
fn short(revision: &str) -> String {
    let digits = revision.bytes().take_while(u8::is_ascii_hexdigit).count();
    if digits > 12 {
        code(&format!("{}{}", &revision[..7], &revision[digits..]))
    } else {
        code(revision)
    }
}

/// Mines the older side into specs in memory, and checks the newer against them.
fn findings(before: &Codebase, after: &Codebase, config: &Config) -> Vec<Finding> {
    let plan = Plan::new(&[], before, config);
    let chosen: Vec<&str> = plan.capabilities().map(|(name, _)| name).collect();
    let stamp = &Stamp::default();
    let request = Request { chosen: &chosen, layout: Layout::Openspec, stamp, is_for_delta: false };
    let spec = |rewrite: drift::Rewrite| Spec {
        name: rewrite.name,
        path: String::new(),
        document: rewrite.document,
    };
    let specs: Vec<Spec> = plan.rewrite(&request).into_iter().map(spec).collect();
    drift::compare_revisions(&specs, [before, after], config)
}

fn change_folder(name: &str) -> String {
    format!("openspec/changes/{name}")
}

fn check_change_name(root: &Path, name: &str) -> anyhow::Result<()> {
    if !is_kebab_case(name) || name == "archive" {
        bail!("`{name}` cannot name a change; use kebab case, such as `raise-loan-limit`");
    }
    if inside(root, &change_folder(name))?.read_dir().is_ok_and(|mut all| all.next().is_some()) {
        bail!("{} already exists; remove it, or choose another name", change_folder(name));
    }
    Ok(())
}

struct NewChange<'a> {
    root: &'a Path,
    name: &'a str,
    range: &'a str,
    stamp: Stamp,
}

impl NewChange<'_> {
    fn write(
        &self,
        after: &Codebase,
        config: &Config,
        findings: &[Finding],
        output: &mut Output,
    ) -> anyhow::Result<()> {
        if findings.is_empty() {
            output.warnings.push("no change was written, as there is nothing to put in it".into());
            return Ok(());
        }
        let specs = SpecFolder::new(self.root, None).read()?;
        if let Some((spec, fault)) =
            specs.iter().find_map(|s| Some((s, s.document.faults.first()?)))
        {
            bail!("{}:{}: {}; no change was written", spec.path, fault.line, fault.reason);
        }
        let change =
            drift::change(&specs, &Plan::new(&specs, after, config), findings, &self.stamp);
        let folder = change_folder(self.name);
        let write =
            |file: &str, text: &str| write_inside(self.root, &format!("{folder}/{file}"), text);
        write("proposal.md", &change.proposal(self.range, &report::bullets(findings)))?;
        for (capability, delta) in &change.deltas {
            write(&format!("specs/{capability}/spec.md"), delta)?;
        }
        if change.deltas.is_empty() {
            write(".openspec.yaml", "schema: spec-driven\nskip_specs: true\n")?;
        }
        output.notes.push(format!("wrote {folder}; `openspec archive {}` applies it", self.name));
        if !change.left_over.is_empty() {
            output.warnings.push(format!(
                "no delta can express these, so run `specmine mine --all` after archiving:\n  {}",
                change.left_over.join("\n  ")
            ));
        }
        Ok(())
    }
}
