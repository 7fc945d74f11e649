//! `specmine explain`.

use super::format::TextOrJson as Format;
use super::spec_folder::SpecFolder;
use super::{Context, Output, Target, mine_json};
use crate::drift::Plan;
use crate::explain::{self, Explanation, Place, Skipped, SourceLine};
use crate::load::{Role, Sources};
use crate::model::Gap;
use serde::Serialize;
use std::collections::BTreeSet;

const EXAMPLES: &str = "\
Examples:
  specmine explain OrderService.cancel
  specmine explain \"POST /orders/{id}/cancel\"
  specmine explain src/orders/OrderService.ts:42";

/// Show a Requirement or Invariant with the source lines behind each sentence
///
/// Given a line, shows the scenarios that come from it, or else from the function around it. Given
/// a file that was not read, says why.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A block's id or name, an entry point as "METHOD /path", FILE:LINE, or FILE
    #[arg(value_name = "WHAT", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    query: String,
    /// How to print it
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Output> {
    let target = Target::default();
    let inputs = context.inputs(&target)?;
    let place = Place::parse(&args.query);
    if let Some(reason) = why_no_rules(&inputs.sources, &place.file) {
        return print(&Explanation::of_skipped(&place.file, reason), args.format, &[]);
    }
    let config = inputs.config.clone();
    let codebase = context.survey(inputs)?;
    // A spec keeps a block's id and name through renames, and those are what people ask by.
    let specs = SpecFolder::new(&context.root(&target), None).read()?;
    let plan = Plan::new(&specs, codebase, &config);
    let capabilities: Vec<_> = plan.capabilities().map(|(name, _)| plan.model(name)).collect();
    let matches = match explain::find(&args.query, &capabilities, codebase) {
        Ok(matches) => matches,
        Err(error) => {
            return super::data::of_entity(&args.query, args.format, context).map_err(|_| error);
        }
    };
    print(&Explanation::of(matches, codebase), args.format, &codebase.survey.gaps)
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
    #[serde(flatten)]
    block: mine_json::Block<'a>,
}

impl<'a> Json<'a> {
    fn new(explanation: &'a Explanation) -> Self {
        let block = |it: &'a explain::Match| JsonBlock {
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
