//! Which blocks a query names.

use super::Lines;
use super::{Match, all_evidence};
use crate::analysis::{Codebase, Entrance};
use crate::model::{Block, Capability, Evidence, Scenario};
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

/// What a query is looked up in.
pub struct Index<'a> {
    pub capabilities: &'a [Capability],
    pub codebase: &'a Codebase,
}

impl<'a> Index<'a> {
    /// Each with its capability's name.
    pub(super) fn blocks(&self) -> impl Iterator<Item = (&'a str, &'a Block)> + use<'a> {
        self.capabilities.iter().flat_map(|it| it.blocks.iter().map(|block| (&*it.name, block)))
    }

    pub(super) fn matched(&self, capability: &str, block: Block) -> Match {
        let entrances = self.codebase.survey.entrances.iter();
        let own = entrances.filter(|it| it.app == block.app && block.entries.contains(&it.entry));
        Match { capability: capability.to_owned(), entrances: own.cloned().collect(), block }
    }

    pub fn pick(&self, pick: impl Fn(&Block) -> Option<Block>) -> Vec<Match> {
        self.blocks().filter_map(|(name, block)| Some(self.matched(name, pick(block)?))).collect()
    }

    /// Tries the query as an id, an entry point, a name, the end of an id and a path, in that
    /// order.
    pub fn named(&self, query: &str) -> Vec<Match> {
        let id = query.trim().trim_end_matches("()");
        let has_path = |entry: &String| {
            let method = entry.split(' ').next().unwrap_or_default();
            query.starts_with('/') && serves(entry, &format!("{method} {query}"))
        };
        let tests: [&dyn Fn(&Block) -> bool; 7] = [
            &|block| block.id == id,
            &|block| block.entries.iter().any(|entry| entry == query),
            &|block| block.entries.iter().any(|entry| serves(entry, query)),
            &|block| block.name.eq_ignore_ascii_case(id),
            &|block| block.id.strip_suffix(id).is_some_and(|rest| rest.ends_with(['.', '/'])),
            &|block| {
                block.entries.iter().any(|it| it.split_once(' ').is_some_and(|it| it.1 == query))
            },
            &|block| block.entries.iter().any(has_path),
        ];
        let mut tries = tests.iter().map(|test| self.pick(|it| test(it).then(|| it.clone())));
        tries.find(|found| !found.is_empty()).unwrap_or_default()
    }

    pub fn in_capability(&self, name: &str) -> Vec<Match> {
        let own = self.blocks().filter(|(capability, _)| *capability == name);
        own.map(|(name, block)| self.matched(name, block.clone())).collect()
    }

    /// The operations that need a role or permission, then those with a rule that asks about it.
    pub fn for_role(&self, role: &str) -> Vec<Match> {
        let plain = |name: &str| name.to_lowercase().trim_start_matches("role_").to_owned();
        let needs = |it: &Entrance| it.needs.iter().any(|name| plain(name) == plain(role));
        if !self.codebase.survey.entrances.iter().any(needs) {
            return Vec::new();
        }
        let quoted = [format!("`{}`", role.to_lowercase()), format!("`role_{}`", plain(role))];
        let names_it =
            |it: &&Scenario| quoted.iter().any(|name| it.when.to_lowercase().contains(name));
        let mut found = self.pick(|block| {
            let scenarios = block.scenarios.iter().filter(names_it).cloned().collect();
            Some(Block { scenarios, ..block.clone() })
        });
        found.retain(|it| it.entrances.iter().any(needs) || !it.block.scenarios.is_empty());
        found.sort_by_key(|it| !it.entrances.iter().any(needs));
        found
    }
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
pub fn at_place(place: &Place, index: &Index) -> anyhow::Result<Vec<Match>> {
    let Index { capabilities, codebase } = *index;
    let lines = Lines::new(codebase.text(&place.file).unwrap_or_default());
    let citing = |(first, last): (u32, u32)| {
        let cites = |evidence: &[Evidence]| {
            let here = evidence.iter().filter(|it| it.file == place.file);
            let mut statements = here.map(|it| lines.statement(it.line, it.kind));
            statements.any(|it| *it.start() <= last && first <= *it.end())
        };
        index.pick(|block| {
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
        bail!("{file} was read, but no rule comes from it: {}", why_no_rule(&place.file, codebase));
    }
    let offers = cited.iter().map(|(_, line, id)| format!("{file}:{line}  {id}"));
    bail!("no rule comes from {file}:{}{}", exact.0, offered(offers))
}

fn why_no_rule(path: &str, codebase: &Codebase) -> String {
    let survey = &codebase.survey;
    if let Some(gap) = survey.gaps.iter().find(|gap| gap.file == path) {
        let line = gap.line.map(|line| format!(" at line {line}")).unwrap_or_default();
        return printable(&format!("{}{line}", gap.reason));
    }
    let own = || survey.symbols.iter().filter(|symbol| codebase.files[symbol.file].path == path);
    match own().find(|symbol| symbol.is_called) {
        Some(symbol) => format!(
            "its functions are called, but none was seen to refuse, write, announce or calculate \
             anything\n`specmine explain --as function {}` shows the operations that run one, and \
             `specmine coverage` what could not be read.",
            printable(&symbol.name)
        ),
        None if own().next().is_none() => "it declares nothing, and serves no entry point".into(),
        None => "nothing outside tests calls a function in it, and it serves no entry point and \
                 declares no constraint"
            .into(),
    }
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

pub fn no_match(query: &str, index: &Index) -> anyhow::Error {
    let Index { capabilities, codebase } = *index;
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
