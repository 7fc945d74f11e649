//! `specmine report`.

use super::comparison::compare;
use super::spec_folder::{self, SpecFolder};
use super::writing::{shown, write_inside};
use super::{Context, Output, Target};
use crate::analysis::Codebase;
use crate::coverage;
use crate::data::Data;
use crate::drift::{Plan, Scope};
use crate::load::Git;
use crate::report::{self, Drift, Subject};
use crate::routes::Listing;
use crate::scope;
use crate::states::States;
use anyhow::Context as _;
use std::path::{Path, PathBuf};

const DEFAULT_FILE: &str = "specmine-report.html";

/// Write one HTML file with the map, rules, access, entities, states and drift, which works offline
///
/// The file holds the source lines that the rules come from, so share it as you would the code.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  specmine report --out orders.html services/orders")]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// The file to write
    #[arg(long, value_name = "FILE", default_value = DEFAULT_FILE)]
    out: PathBuf,
    /// Show drift from the specs here [default: openspec/specs in the analysed folder]
    #[arg(long, value_name = "DIR")]
    specs: Option<PathBuf>,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Output> {
    let out = context.path(&args.out);
    let name = out.file_name().filter(|_| !out.is_dir()).with_context(|| {
        format!("{} is a folder; give `--out` a file, such as {DEFAULT_FILE}", shown(&out))
    })?;
    let root = context.root(&args.target);
    let analysis = context.analyse(&args.target)?;
    let codebase = &Codebase::of(analysis);
    let folder = SpecFolder::new(&root, args.specs.as_ref().map(|specs| context.path(specs)));
    let specs = folder.read()?;
    anyhow::ensure!(args.specs.is_none() || !specs.is_empty(), "no specs in {}", folder.shown());

    let gaps = &codebase.survey.gaps;
    let scope = scope::discover(super::scope::subject(analysis, gaps), &scope::Options::default())?;
    let plan = Plan::new(&specs, codebase, &analysis.config);
    let capabilities = plan.in_their_words();
    let blocks: Vec<_> = capabilities.iter().flat_map(|it| &it.blocks).cloned().collect();
    let (program, found) = (&analysis.program, &analysis.paths().coverage);
    let compare =
        || compare(&specs, codebase, &analysis.config, Scope::Adopted, &args.target, context);
    let (comparison, warning) = (!specs.is_empty()).then(compare).transpose()?.unzip();
    let html = report::html(&Subject {
        project: &title(&scope.project.name, &root),
        stamp: &spec_folder::stamp(&Git::at(&root), "HEAD")?,
        codebase,
        scope: &scope,
        capabilities: &capabilities,
        entries: &analysis.entries().entries,
        listing: &Listing::new(&analysis.program, analysis.entries(), &analysis.paths().access),
        states: &States::new(&analysis.mined().machines),
        stored: &Data::new(crate::declared::tables(program), &blocks),
        coverage: &coverage::Report::new(program, &analysis.library, found, &blocks),
        drift: comparison.map(|comparison| Drift { specs: specs.len(), comparison }),
    })?;

    let parent = out.parent().filter(|parent| !parent.as_os_str().is_empty());
    write_inside(parent.unwrap_or(Path::new(".")), &name.to_string_lossy(), &html)?;
    let mut output = Output::text(format!("Wrote {}. Open it in a browser.\n", shown(&out)), gaps);
    output.warnings.extend(warning.flatten());
    Ok(output)
}

/// The folder's name, where nothing in the repository names the project.
fn title(name: &str, root: &Path) -> String {
    let folder = || Some(root.canonicalize().ok()?.file_name()?.to_string_lossy().into_owned());
    if name.is_empty() { folder().unwrap_or_default() } else { name.to_owned() }
}
