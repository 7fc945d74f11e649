//! `specmine explain`.

use super::format::TextOrJson as Format;
use super::spec_folder::SpecFolder;
use super::{Context, Output, Target, mine_json};
use crate::drift::Plan;
use crate::explain::{self, Explanation, Index, Match, Place, Skipped, SourceLine};
use crate::load::{Role, Sources};
use crate::model::{Gap, Level};
use crate::words::{counted, printable};
use serde::Serialize;
use std::collections::BTreeSet;
use std::path::Path;

/// A search shows this many blocks in text.
const MOST_HITS: usize = 10;

const EXAMPLES: &str = "\
Examples:
  specmine explain \"POST /orders/{id}/cancel\"
  specmine explain src/orders/OrderService.ts:42
  specmine explain \"who can cancel an order\"
  specmine explain --as function OrderService.refund
  specmine explain --untested orders";

/// Answer a question about the rules, with the source lines behind them
///
/// Given an operation, shows who may call it, what it takes, gives and writes, and its rules. Given
/// a line, the rules that come from it; a file that gives none, why. Given an entity, what writes
/// it; a role, what needs it; a function, what runs it. Anything else is searched for in the rules.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A block's id or name, "METHOD /path", FILE[:LINE], an entity, a role, a function, or words
    #[arg(value_name = "WHAT", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    #[arg(required_unless_present = "untested")]
    query: Option<String>,
    /// Take WHAT for this only [default: the first that fits]
    #[arg(long = "as", value_name = "KIND", value_enum)]
    kind: Option<Kind>,
    /// Only the rules that no test was matched to; with no WHAT, all of them
    #[arg(long)]
    untested: bool,
    /// Leave out the source lines
    #[arg(long)]
    brief: bool,
    /// How to print it
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Kind {
    File,
    Block,
    Entity,
    Role,
    Capability,
    Function,
    Words,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Output> {
    let (target, root) = (Target::default(), context.root(&Target::default()));
    let inputs = context.inputs(&target)?;
    let query = args.query.as_deref().unwrap_or_default();
    let place = place_in(&root, query);
    let reason = why_no_rules(&inputs.sources, &place.file);
    if let Some(reason) = reason.filter(|_| args.kind.is_none_or(|kind| kind == Kind::File)) {
        return print(&Explanation::of_skipped(&place.file, reason), args.format, &[]);
    }
    let config = inputs.config.clone();
    let codebase = context.survey(inputs)?;
    // People ask by the ids and the words that their specs have.
    let specs = SpecFolder::new(&root, None).read()?;
    let capabilities = &Plan::new(&specs, codebase, &config).in_their_words();
    let index = Index { capabilities, codebase };
    if args.query.is_none() {
        return answer(&args, Kind::Capability, index.pick(|it| Some(it.clone())), &index);
    }
    let kinds = <Kind as clap::ValueEnum>::value_variants().iter().copied();
    for kind in kinds.filter(|kind| args.kind.is_none_or(|only| only == *kind)) {
        let is_one_word = !query.trim().contains(' ');
        let matches = match kind {
            Kind::File if codebase.text(&place.file).is_some() => {
                explain::at_place(&place, &index)?
            }
            Kind::Block => index.named(query),
            Kind::Entity if is_one_word && !args.untested => {
                match super::data::of_entity(query, args.format, context) {
                    Err(_) if args.kind.is_none() => continue,
                    answer => return answer,
                }
            }
            Kind::Role => index.for_role(query),
            Kind::Capability => index.in_capability(query),
            Kind::Function => match explain::symbols_named(query, codebase).as_slice() {
                [] => continue,
                symbols => {
                    let matches = explain::impact(symbols, &index, context.analyse(&target)?);
                    return answer(&args, kind, matches, &index);
                }
            },
            Kind::Words if args.kind.is_some() || !is_spelled_as_code(query) => {
                explain::search(query, &index)
            }
            _ => continue,
        };
        if !matches.is_empty() {
            return answer(&args, kind, matches, &index);
        }
    }
    Err(explain::no_match(query, &index))
}

/// A misspelt id, route or file should be told so, not searched for word by word.
fn is_spelled_as_code(query: &str) -> bool {
    query.contains('/') || !query.contains(' ') && query.contains(['.', ':'])
}

/// Editors and agents name a file by its absolute path.
fn place_in(root: &Path, query: &str) -> Place {
    let mut place = Place::parse(query);
    let given = Path::new(&place.file);
    let inside = |root: &Path, file: &Path| Some(file.strip_prefix(root).ok()?.to_owned());
    let by_links = || inside(&root.canonicalize().ok()?, &given.canonicalize().ok()?);
    let as_written = || inside(&std::path::absolute(root).ok()?, given);
    if let Some(file) = given.is_absolute().then(|| as_written().or_else(by_links)).flatten() {
        place.file = file.to_string_lossy().replace('\\', "/");
    }
    place
}

fn answer(
    args: &Args,
    kind: Kind,
    mut matches: Vec<Match>,
    index: &Index,
) -> anyhow::Result<Output> {
    let gaps = &index.codebase.survey.gaps;
    let rules = |all: &[Match]| all.iter().map(|it| it.block.scenarios.len().max(1)).sum::<usize>();
    let before = rules(&matches);
    if args.untested {
        explain::keep_untested(&mut matches);
    }
    let is_list = args.brief || args.untested || !matches!(kind, Kind::File | Kind::Block);
    if args.format == Format::Json || !is_list {
        return print(&Explanation::of(matches, index.codebase), args.format, gaps);
    }
    let query = printable(args.query.as_deref().unwrap_or_default());
    let operations = matches.iter().filter(|it| !it.block.entries.is_empty()).count();
    let operations = counted(operations, "operation");
    let shown = if kind == Kind::Words { matches.len().min(MOST_HITS) } else { matches.len() };
    let closing = match kind {
        _ if args.untested => format!(
            "No test was matched to {} of {}. Tests are read, not run, so this is not coverage.",
            rules(&matches),
            counted(before, "rule")
        ),
        Kind::Function if matches.is_empty() => {
            format!("No entry point was seen to reach `{query}`, and no rule comes from it.")
        }
        Kind::Function => format!("`{query}` bears on {operations}. The rules shown come from it."),
        Kind::Role => format!("`{query}` bears on {operations}."),
        _ if shown < matches.len() => {
            format!("And {} more: add a word, or use `--format json`.", matches.len() - shown)
        }
        _ => String::new(),
    };
    let list = explain::list(&matches[..shown], kind == Kind::Block && !args.untested);
    Ok(Output::text(format!("{list}\n{closing}").trim().to_owned() + "\n", gaps))
}

fn why_no_rules<'a>(sources: &'a Sources, path: &str) -> Option<&'a str> {
    match sources.files.iter().find(|file| file.path == path).map(|file| file.role) {
        Some(Role::Test) => Some("it is a test"),
        Some(Role::Generated) => Some("it is generated"),
        _ => sources.why_skipped(path),
    }
}

fn print(explanation: &Explanation, format: Format, gaps: &[Gap]) -> anyhow::Result<Output> {
    match format {
        Format::Text => Ok(Output::text(explain::text(explanation), gaps)),
        Format::Json => Output::json(&Json::new(explanation), gaps),
    }
}

#[derive(Serialize)]
struct Json<'a> {
    blocks: Vec<JsonBlock<'a>>,
    sources: BTreeSet<&'a SourceLine>,
    skipped: Option<&'a Skipped>,
}

#[derive(Serialize)]
struct JsonBlock<'a> {
    capability: &'a str,
    access: Vec<JsonAccess<'a>>,
    #[serde(flatten)]
    block: mine_json::Block<'a>,
}

#[derive(Serialize)]
struct JsonAccess<'a> {
    entry: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    method: Option<&'a str>,
    level: Level,
    needs: &'a [String],
}

impl<'a> Json<'a> {
    fn new(explanation: &'a Explanation) -> Self {
        let access = |it: &'a crate::analysis::Entrance| JsonAccess {
            entry: &it.entry,
            method: it.method.as_deref(),
            level: it.level,
            needs: &it.needs,
        };
        let block = |it: &'a Match| JsonBlock {
            access: it.entrances.iter().map(access).collect(),
            capability: &it.capability,
            block: mine_json::Block::new(&it.block),
        };
        Json {
            blocks: explanation.matches.iter().map(block).collect(),
            sources: explanation.excerpts.values().flatten().collect(),
            skipped: explanation.skipped.as_ref(),
        }
    }
}
