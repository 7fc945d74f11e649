//! What the `enforced` and `test` anchors of a spec name in the code, however people spell them.

use crate::analysis::{Codebase, Symbol};
use crate::model::Evidence;
use crate::spec::inert;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::OnceLock;

pub struct Anchors<'a> {
    codebase: &'a Codebase,
    by_name: OnceLock<FxHashMap<&'a str, Vec<&'a Symbol>>>,
    /// The test anchors that mining gives today.
    tests: FxHashSet<String>,
}

pub enum Target<'a> {
    Found(Vec<&'a Symbol>),
    /// Only one declaration has the name, and it is not where the anchor says.
    Elsewhere(&'a Symbol),
    Nothing,
}

impl<'a> Anchors<'a> {
    pub fn new(codebase: &'a Codebase) -> Anchors<'a> {
        let mut tests = FxHashSet::default();
        for (_, block) in codebase.survey.blocks() {
            let of_scenarios = block.scenarios.iter().map(|scenario| &scenario.test);
            tests
                .extend(of_scenarios.chain([&block.verified_by]).flatten().map(|test| inert(test)));
        }
        Anchors { codebase, by_name: OnceLock::new(), tests }
    }

    pub fn path_of(&self, symbol: &Symbol) -> &'a str {
        &self.codebase.files[symbol.file].path
    }

    pub fn holds(&self, symbol: &Symbol, evidence: &Evidence) -> bool {
        (symbol.line..=symbol.end_line).contains(&evidence.line)
            && self.path_of(symbol) == evidence.file
    }

    /// An anchor may name several functions, with words around them. Words alone, such as "the
    /// database", are `Found` with no symbols: they cannot be checked.
    pub fn resolve(&self, enforced: &str) -> Target<'a> {
        let mut symbols = Vec::new();
        for name in code_names(enforced) {
            match self.resolve_one(name) {
                Target::Found(found) => symbols.extend(found),
                other => return other,
            }
        }
        Target::Found(symbols)
    }

    pub fn symbols(&self, enforced: &str) -> Vec<&'a Symbol> {
        match self.resolve(enforced) {
            Target::Found(symbols) => symbols,
            Target::Elsewhere(symbol) => vec![symbol],
            Target::Nothing => Vec::new(),
        }
    }

    fn resolve_one(&self, whole: &str) -> Target<'a> {
        let is_word = |word: &&str| !word.is_empty() && !EXTENSIONS.contains(word);
        let words: Vec<&str> = whole.split(['.', ':', '#', '/']).filter(is_word).collect();
        let Some((name, qualifiers)) = words.split_last() else { return Target::Nothing };
        let namesakes = self.by_name().get(name).map_or(&[][..], Vec::as_slice);
        let is_there = |symbol: &&&Symbol| {
            qualifiers.last().is_none_or(|qualifier| {
                let mut places = self.path_of(symbol).split(['/', '.']);
                is_like(&symbol.owner, qualifier) || places.any(|place| is_like(place, qualifier))
            })
        };
        let found: Vec<&Symbol> = namesakes.iter().filter(is_there).copied().collect();
        match namesakes {
            _ if !found.is_empty() || self.is_in_a_schema(&words) || self.is_a_file(whole) => {
                Target::Found(found)
            }
            [only] => Target::Elsewhere(only),
            _ => Target::Nothing,
        }
    }

    fn is_in_a_schema(&self, words: &[&str]) -> bool {
        let documents = self.codebase.documents.iter();
        let mut schemas =
            documents.filter(|d| d.path.ends_with(".sql") || d.path.ends_with(".prisma"));
        schemas.any(|s| words.iter().all(|word| s.path.contains(word) || has_word(&s.text, word)))
    }

    fn is_a_file(&self, name: &str) -> bool {
        self.codebase.files.iter().any(|file| file.path.ends_with(name))
    }

    fn by_name(&self) -> &FxHashMap<&'a str, Vec<&'a Symbol>> {
        self.by_name.get_or_init(|| {
            let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for symbol in &self.codebase.survey.symbols {
                by_name.entry(symbol.name.as_str()).or_default().push(symbol);
            }
            by_name
        })
    }

    /// A test's title is no declaration, so this looks at the text: some file must hold the title,
    /// and be named after, or hold, what comes before it.
    pub fn has_test(&self, anchor: &str) -> bool {
        let whole = anchor.trim_matches('`').trim_end_matches("()");
        let is_found = |qualifier: &str, title: &str| {
            let mut words = qualifier.rsplit(|c: char| !c.is_alphanumeric() && c != '_');
            let place =
                words.find(|w| !w.is_empty() && !EXTENSIONS.contains(w)).unwrap_or_default();
            let mut files = self.codebase.files.iter().filter(|file| has_word(&file.text, title));
            files.any(|file| file.path.contains(place) || file.text.contains(place))
        };
        let mut cuts = whole.match_indices(['.', ':', '#']).map(|(at, _)| at);
        self.tests.contains(anchor)
            || is_found("", whole)
            || cuts.any(|at| is_found(&whole[..at], whole[at + 1..].trim()))
    }
}

const EXTENSIONS: [&str; 10] =
    ["ts", "tsx", "js", "jsx", "py", "go", "java", "rs", "sql", "prisma"];

/// The parts of an anchor that are spelled like code: `a.b`, `a::b` or `a()`.
fn code_names(anchor: &str) -> impl Iterator<Item = &str> {
    let is_name_char = |c: char| c.is_alphanumeric() || "_$.:#/-".contains(c);
    anchor.split_inclusive(move |c| !is_name_char(c)).filter_map(move |piece| {
        let name = piece.trim_end_matches(|c| !is_name_char(c));
        // A line number may follow a file's name.
        let name = name.rsplit_once(':').filter(|(_, line)| line.starts_with(char::is_numeric));
        let name = name.map_or(piece, |(name, _)| name).trim_end_matches(|c| !is_name_char(c));
        let name = name.trim_end_matches(['.', ':']);
        let is_code = piece.ends_with('(') || name.contains(['.', '#']) || name.contains("::");
        (is_code && name.starts_with(|c: char| c.is_alphabetic() || c == '_')).then_some(name)
    })
}

/// `OrderService` is like `order_service` and `order-service`.
fn is_like(a: &str, b: &str) -> bool {
    super::pairing::folded(a) == super::pairing::folded(b)
}

fn has_word(text: &str, word: &str) -> bool {
    let is_inside = |c: char| c.is_alphanumeric() || c == '_';
    let stands_alone = |(at, _): (usize, &str)| {
        !text[..at].ends_with(is_inside) && !text[at + word.len()..].starts_with(is_inside)
    };
    !word.is_empty() && text.contains(word) && text.match_indices(word).any(stands_alone)
}

#[cfg(test)]
mod tests {
    use super::code_names;

    #[test]
    fn names_are_picked_out_of_prose() {
        let anchor = "`Orders.cancel()`, refund() and a unique index (db/schema.sql:12).";
        assert_eq!(
            Vec::from_iter(code_names(anchor)),
            ["Orders.cancel", "refund", "db/schema.sql"]
        );
    }
}
