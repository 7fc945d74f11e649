//! Which blocks a query names.

use super::Lines;
use super::{Match, all_evidence};
use crate::analysis::Codebase;
use crate::model::{Block, Capability, Evidence};
use crate::words::printable;
use anyhow::{anyhow, bail};

const MOST_OFFERED: usize = 5;

/// A query read as `FILE` or `FILE:LINE`.
pub struct Place {
    pub file: String,
    line: Option<u32>,
}

impl Place {
    /// A column after the line, as editors copy it, is ignored.
    pub fn parse(query: &str) -> Place {
        let mut place = Place { file: query.replace('\\', "/"), line: None };
        while let Some((file, number)) = place.file.rsplit_once(':')
            && let Ok(line) = number.parse()
        {
            place = Place { file: file.to_owned(), line: Some(line) };
        }
        place.file = place.file.trim_start_matches("./").trim_end_matches('/').to_owned();
        place
    }
}

/// Tries the query as a file, an id, an entry point, a name and the end of an id, in that order.
pub fn find(
    query: &str,
    capabilities: &[Capability],
    codebase: &Codebase,
) -> anyhow::Result<Vec<Match>> {
    let place = Place::parse(query);
    if codebase.text(&place.file).is_some() {
        return at_place(&place, capabilities, codebase);
    }
    let id = query.trim().trim_end_matches("()");
    let tests: [&dyn Fn(&Block) -> bool; 5] = [
        &|block| block.id == id,
        &|block| block.entries.iter().any(|entry| entry == query),
        &|block| block.entries.iter().any(|entry| serves(entry, query)),
        &|block| block.name.eq_ignore_ascii_case(id),
        &|block| block.id.strip_suffix(id).is_some_and(|rest| rest.ends_with(['.', '/'])),
    ];
    let mut tries = tests
        .into_iter()
        .map(|test| matches(capabilities, |block| test(block).then(|| block.clone())));
    tries.find(|found| !found.is_empty()).ok_or_else(|| no_match(query, capabilities, codebase))
}

fn matches(capabilities: &[Capability], pick: impl Fn(&Block) -> Option<Block>) -> Vec<Match> {
    let picked = capabilities.iter().flat_map(|capability| {
        let blocks = capability.blocks.iter().filter_map(&pick);
        blocks.map(|block| Match { capability: capability.name.clone(), block })
    });
    picked.collect()
}

/// A parameter stands for any segment, so `/orders/:id` and `/orders/7` both find `/orders/{id}`.
fn serves(entry: &str, query: &str) -> bool {
    let (Some((method, path)), Some((asked_method, asked_path))) =
        (entry.split_once(' '), query.trim().split_once(' '))
    else {
        return false;
    };
    let segments = |path: &'_ str| -> Vec<String> {
        path.split('/').filter(|it| !it.trim().is_empty()).map(str::to_owned).collect()
    };
    let (own, asked) = (segments(path), segments(asked_path.split('?').next().unwrap_or_default()));
    (method == "ANY" || method.eq_ignore_ascii_case(asked_method))
        && own.len() == asked.len()
        && own.iter().zip(&asked).all(|(own, asked)| own == asked || own.starts_with('{'))
}

/// The scenarios that cite the line; failing that, those that cite the function around it.
fn at_place(
    place: &Place,
    capabilities: &[Capability],
    codebase: &Codebase,
) -> anyhow::Result<Vec<Match>> {
    let lines = Lines::new(codebase.text(&place.file).unwrap_or_default());
    let citing = |(first, last): (u32, u32)| {
        let cites = |evidence: &[Evidence]| {
            let here = evidence.iter().filter(|it| it.file == place.file);
            let mut statements = here.map(|it| lines.statement(it.line, it.kind));
            statements.any(|it| *it.start() <= last && first <= *it.end())
        };
        matches(capabilities, |block| {
            if cites(&block.evidence) {
                return Some(block.clone());
            }
            let scenarios: Vec<_> =
                block.scenarios.iter().filter(|it| cites(&it.evidence)).cloned().collect();
            (!scenarios.is_empty()).then(|| Block { scenarios, ..block.clone() })
        })
    };
    let exact = place.line.map_or((0, u32::MAX), |line| (line, line));
    let spans = [Some(exact), declaration_around(place, codebase)].into_iter().flatten();
    if let Some(found) = spans.map(citing).find(|found| !found.is_empty()) {
        return Ok(found);
    }
    let file = printable(&place.file);
    let cited = blocks(capabilities).flat_map(|block| {
        let here = all_evidence(block).filter(|it| it.file == place.file);
        here.map(|it| (it.line.abs_diff(exact.0), it.line, block.id.as_str()))
    });
    let mut cited: Vec<_> = cited.collect();
    cited.sort_unstable();
    cited.dedup_by_key(|(_, line, _)| *line);
    if cited.is_empty() {
        bail!("{file} was read, but no rule comes from it");
    }
    let offers = cited.iter().map(|(_, line, id)| format!("{file}:{line}  {id}"));
    bail!("no rule comes from {file}:{}{}", exact.0, offered(offers))
}

fn declaration_around(place: &Place, codebase: &Codebase) -> Option<(u32, u32)> {
    let line = place.line?;
    let file = codebase.files.iter().position(|file| file.path == place.file)?;
    let symbols = codebase.survey.symbols.iter().filter(|symbol| symbol.file == file);
    let spans = symbols.map(|symbol| (symbol.line, symbol.end_line));
    let around = spans.clone().filter(|(first, last)| (*first..=*last).contains(&line));
    let innermost = around.min_by_key(|(first, last)| last - first)?;
    // Between two methods, the whole class would be too wide an answer.
    let holds_others = spans.clone().any(|it| innermost.0 < it.0 && it.1 <= innermost.1);
    (!holds_others).then_some(innermost)
}

fn blocks(capabilities: &[Capability]) -> impl Iterator<Item = &Block> {
    capabilities.iter().flat_map(|capability| &capability.blocks)
}

fn no_match(query: &str, capabilities: &[Capability], codebase: &Codebase) -> anyhow::Error {
    let place = Place::parse(query);
    let (what, known): (&str, Vec<&String>) = if place.line.is_some() {
        ("file", codebase.files.iter().map(|file| &file.path).collect())
    } else if query.contains(" /") || query.starts_with('/') {
        ("entry point", blocks(capabilities).flat_map(|block| &block.entries).collect())
    } else {
        ("block", blocks(capabilities).map(|block| &block.id).collect())
    };
    let wanted = place.file.to_lowercase();
    let rank = |name: &str| {
        let name = name.to_lowercase();
        strsim::sorensen_dice(&wanted, &name) + f64::from(u8::from(name.contains(&wanted)))
    };
    let mut ranked: Vec<(f64, &String)> = known.into_iter().map(|it| (rank(it), it)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    ranked.dedup_by_key(|(_, name)| *name);
    let offers = offered(ranked.into_iter().map(|(_, name)| name.clone()));
    anyhow!("no {what} matches `{}`{offers}", printable(query))
}

fn offered(offers: impl Iterator<Item = String>) -> String {
    let lines: String =
        offers.take(MOST_OFFERED).map(|it| format!("\n  {}", printable(&it))).collect();
    if lines.is_empty() { lines } else { format!("\nThe nearest:{lines}") }
}
