//! What changing a function may affect.

use super::Match;
use super::find::Index;
use crate::analysis::{Analysis, Codebase, Symbol};
use crate::link::{DeclRef, FileId};
use crate::model::{Block, Evidence};
use rustc_hash::FxHashSet;

/// The declarations that `name`, `Type.name` or `file.name` stands for.
pub fn symbols_named<'a>(query: &str, codebase: &'a Codebase) -> Vec<&'a Symbol> {
    let mut words = query.trim().trim_end_matches("()").rsplit(['.', ':', '#']);
    let (name, owner) = (words.next(), words.find(|word| !word.is_empty()));
    let is_it = |symbol: &&Symbol| {
        let mut places = codebase.files[symbol.file].path.split(['/', '.']);
        Some(symbol.name.as_str()) == name
            && owner.is_none_or(|owner| symbol.owner == owner || places.any(|it| it == owner))
    };
    codebase.survey.symbols.iter().filter(is_it).collect()
}

/// The blocks with rules in these declarations, each with just those rules; then the other
/// operations that run them.
pub fn impact(symbols: &[&Symbol], index: &Index, analysis: &Analysis) -> Vec<Match> {
    let program = &analysis.program;
    let inside = |symbol: &&Symbol| {
        let (file, lines) = (FileId(symbol.file as u32), symbol.line..=symbol.end_line);
        let all = program[file].facts.decl_ids().skip(1).map(move |id| file.decl(id));
        all.filter(move |it| lines.contains(&program[*it].line))
    };
    let functions: Vec<DeclRef> = symbols.iter().flat_map(inside).collect();
    let reaching = FxHashSet::from_iter(analysis.paths().coverage.reaching(program, &functions));
    let cites = |evidence: &[Evidence]| {
        let holds = |symbol: &&Symbol, it: &Evidence| {
            (symbol.line..=symbol.end_line).contains(&it.line)
                && index.codebase.files[symbol.file].path == it.file
        };
        evidence.iter().any(|it| symbols.iter().any(|symbol| holds(symbol, it)))
    };
    let mut found = index.pick(|block| {
        let own = block.scenarios.iter().filter(|it| cites(&it.evidence));
        let scenarios: Vec<_> = own.cloned().collect();
        let runs_it = block.entries.iter().any(|it| reaching.contains(&(&*block.app, &**it)));
        let is_affected = runs_it || !scenarios.is_empty() || cites(&block.evidence);
        is_affected.then(|| Block { scenarios, ..block.clone() })
    });
    found.sort_by_key(|it| it.block.scenarios.is_empty());
    found
}
