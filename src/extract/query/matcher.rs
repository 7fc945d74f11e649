//! Finds every way in which patterns match a flat tree, in one pass over it.

use super::file::{QueryError, QueryFile};
use super::pattern::{self, KindTest, Pattern, Predicate, Step, TextTest};
use crate::extract::flat::{Flat, Siblings};
use crate::grammar::Grammar;
use crate::ir::Name;
use regex::Regex;
use rustc_hash::FxHashMap;

/// Our own queries try about five steps for each node.
const STEPS_PER_NODE: usize = 2_000;

/// In source order.
pub type Captures<'q, 'tree> = [(&'q Name, Flat<'tree>)];

/// The patterns of all the query files of one grammar.
pub struct Combined {
    patterns: Vec<Pattern>,
    /// For each kind of node, the patterns that may start at it.
    by_kind: Vec<Vec<usize>>,
    /// Most patterns ask for one of a few words, and are not tried in a file that has none of them.
    by_word: FxHashMap<Name, Vec<usize>>,
    needs_no_word: Vec<bool>,
}

impl Combined {
    pub fn new<'f>(
        grammar: Grammar,
        files: impl Iterator<Item = &'f QueryFile>,
    ) -> Result<Combined, QueryError> {
        let grammar = grammar.load();
        let mut patterns = Vec::new();
        for file in files {
            patterns.extend(pattern::read(file, &grammar)?);
        }
        let starting_at =
            |kind: u16| (0..patterns.len()).filter(|at| patterns[*at].root.may_be(kind)).collect();
        let by_kind = (0..grammar.node_kind_count() as u16).map(starting_at).collect();
        let mut by_word: FxHashMap<Name, Vec<usize>> = FxHashMap::default();
        for (at, pattern) in patterns.iter().enumerate() {
            for word in pattern.needed_words().unwrap_or_default() {
                by_word.entry(word.clone()).or_default().push(at);
            }
        }
        let needs_no_word = patterns.iter().map(|it| it.needed_words().is_none()).collect();
        Ok(Combined { patterns, by_kind, by_word, needs_no_word })
    }

    fn may_match(&self, root: Flat<'_>) -> Vec<bool> {
        let mut may_match = self.needs_no_word.clone();
        for patterns in root.leaves().filter_map(|text| self.by_word.get(text)) {
            patterns.iter().for_each(|at| may_match[*at] = true);
        }
        may_match
    }

    /// Reports matches in the order of their first nodes, then of their patterns. False if the
    /// budget ran out.
    pub fn search<'q, 'tree>(
        &'q self,
        root: Flat<'tree>,
        report: &mut dyn FnMut(&Pattern, &Captures<'q, 'tree>),
    ) -> bool {
        let nodes = root.descendants();
        let mut search = Search { captures: Vec::new(), steps_left: nodes.len() * STEPS_PER_NODE };
        let (mut previous, may_match) = (Vec::new(), self.may_match(root));
        for node in nodes {
            let Some(starting) = self.by_kind.get(usize::from(node.kind_id())) else { continue };
            for index in starting.iter().filter(|at| may_match[**at]) {
                let pattern = &self.patterns[*index];
                previous.clear();
                search.node(&pattern.root, node, &mut |search| {
                    let found = &search.captures;
                    // Two ways that differ only in what is not captured are one match.
                    if *found != previous && pattern.predicates.iter().all(|test| test.holds(found))
                    {
                        previous.clone_from(found);
                        report(pattern, found);
                    }
                });
            }
        }
        search.steps_left > 0
    }
}

impl Pattern {
    /// Words of which every match holds one.
    fn needed_words(&self) -> Option<&[Name]> {
        let is_word = |text: &Name| {
            !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        self.predicates.iter().find_map(|predicate| {
            let TextTest::AnyOf(words) = &predicate.test else { return None };
            let is_needed = !predicate.is_negated && self.root.always_captures(&predicate.capture);
            (is_needed && words.iter().all(is_word)).then_some(words.as_slice())
        })
    }
}

impl Step {
    fn always_captures(&self, name: &Name) -> bool {
        let below = match &self.kind {
            KindTest::OneOf(choices) => {
                choices.iter().all(|it| it.always_captures(name)) && !choices.is_empty()
            }
            _ => self.children.iter().any(|it| it.always_captures(name)),
        };
        !self.is_optional && (below || self.captures.contains(name))
    }

    fn may_be(&self, kind: u16) -> bool {
        match &self.kind {
            KindTest::Any | KindTest::AnyNamed => true,
            KindTest::Is(own) => *own == kind,
            KindTest::OneOf(choices) => choices.iter().any(|choice| choice.may_be(kind)),
        }
    }

    fn admits(&self, node: Flat<'_>) -> bool {
        let is_of_kind = match self.kind {
            KindTest::Any | KindTest::OneOf(_) => true,
            KindTest::AnyNamed => node.is_named(),
            KindTest::Is(kind) => node.kind_id() == kind,
        };
        is_of_kind
            && self.field.as_ref().is_none_or(|field| field == node.role())
            && self.absent_fields.iter().all(|field| node.field(field).is_none())
    }
}

impl Predicate {
    /// As in tree-sitter, it holds of a capture that is absent.
    fn holds(&self, captures: &Captures<'_, '_>) -> bool {
        let texts = |name: &Name| {
            let name = name.clone();
            captures
                .iter()
                .filter(move |(capture, _)| **capture == name)
                .map(|(_, node)| node.text())
        };
        texts(&self.capture).all(|text| {
            let passes = match &self.test {
                TextTest::AnyOf(listed) => listed.iter().any(|one| one == text),
                TextTest::SameAs(other) => texts(other).all(|same| same == text),
                TextTest::Matches(source, regex) => regex
                    .get_or_init(|| Regex::new(source).ok())
                    .as_ref()
                    .is_some_and(|regex| regex.is_match(text)),
            };
            passes != self.is_negated
        })
    }
}

/// A backtracking search. Each function calls `then` once for each way in which its part matches,
/// with the captures so far on the stack.
struct Search<'q, 'tree> {
    captures: Vec<(&'q Name, Flat<'tree>)>,
    steps_left: usize,
}

impl<'q, 'tree> Search<'q, 'tree> {
    fn node(&mut self, step: &'q Step, node: Flat<'tree>, then: &mut dyn FnMut(&mut Self)) {
        self.steps_left = self.steps_left.saturating_sub(1);
        if self.steps_left == 0 || !step.admits(node) {
            return;
        }
        let before = self.captures.len();
        self.captures.extend(step.captures.iter().map(|name| (name, node)));
        match &step.kind {
            KindTest::OneOf(choices) => {
                choices.iter().for_each(|choice| self.node(choice, node, then))
            }
            _ => self.sequence(&step.children, step.is_closed, node.all_children(), then),
        }
        self.captures.truncate(before);
    }

    fn sequence(
        &mut self,
        steps: &'q [Step],
        is_closed: bool,
        mut siblings: Siblings<'tree>,
        then: &mut dyn FnMut(&mut Self),
    ) {
        let Some((step, rest)) = steps.split_first() else {
            if !is_closed || !siblings.any(Flat::is_named) {
                then(self);
            }
            return;
        };
        if step.repeats {
            let before = self.captures.len();
            if self.take_all(step, &mut siblings) || step.is_optional {
                self.sequence(rest, is_closed, siblings, then);
            }
            return self.captures.truncate(before);
        }
        let (mut ahead, mut has_matched) = (siblings.clone(), false);
        while let Some(sibling) = ahead.next().filter(|_| self.steps_left > 0) {
            self.node(step, sibling, &mut |search| {
                has_matched = true;
                search.sequence(rest, is_closed, ahead.clone(), then);
            });
            if step.is_anchored && sibling.is_named() {
                break;
            }
        }
        if step.is_optional && !has_matched {
            self.sequence(rest, is_closed, siblings, then);
        }
    }

    /// Keeps the captures of every sibling that matches, and moves past the last of them.
    fn take_all(&mut self, step: &'q Step, siblings: &mut Siblings<'tree>) -> bool {
        let (mut ahead, mut has_matched) = (siblings.clone(), false);
        while let Some(sibling) = ahead.next() {
            let (before, mut found) = (self.captures.len(), None);
            self.node(step, sibling, &mut |search| {
                found.get_or_insert_with(|| search.captures[before..].to_vec());
            });
            match found {
                Some(captures) => {
                    self.captures.extend(captures);
                    (*siblings, has_matched) = (ahead.clone(), true);
                }
                None if step.is_anchored && sibling.is_named() => break,
                None => {}
            }
        }
        has_matched
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::extract::flat::FlatTree;
    use crate::grammar;
    use std::collections::BTreeSet;
    use tree_sitter::{Parser, Query, QueryCursor, StreamingIterator};

    type Matches = BTreeSet<BTreeSet<(String, usize, usize)>>;

    /// Our matches and tree-sitter's.
    fn both(
        files: &[QueryFile],
        grammar: Grammar,
        query: &Query,
        text: &str,
    ) -> (Matches, Matches) {
        let mut parser = Parser::new();
        parser.set_language(&grammar.load()).unwrap();
        let tree = parser.parse(text, None).unwrap();
        let (mut ours, mut theirs) = (Matches::new(), Matches::new());
        let flat = FlatTree::new(tree.root_node(), grammar, text, 0, 1);
        let combined = Combined::new(grammar, files.iter()).unwrap();
        assert!(combined.search(flat.root(), &mut |_, found| {
            let capture = |(name, node): &(&Name, Flat)| {
                (name.to_string(), node.span().start as usize, node.span().end as usize)
            };
            ours.insert(found.iter().map(capture).collect());
        }));
        let mut cursor = QueryCursor::new();
        let mut matches = cursor.matches(query, tree.root_node(), text.as_bytes());
        while let Some(found) = matches.next() {
            let name = |index: u32| query.capture_names()[index as usize].to_string();
            theirs.insert(
                found
                    .captures()
                    .iter()
                    .map(|c| (name(c.index), c.node.start_byte(), c.node.end_byte()))
                    .collect(),
            );
        }
        (ours, theirs)
    }

    #[test]
    fn agrees_with_tree_sitter_on_each_construct() {
        let text = "f(a, 1, b)\ng()\nx = h(c, c)\ndef k(p): pass\ndef m() -> int: pass\n";
        for source in [
            "(argument_list (identifier) @_a)",
            "(argument_list . (_) @_a . (_)? @_b)",
            "(argument_list (_) @_last .)",
            "(argument_list \"(\" . _ @_first)",
            "(call function: [(identifier) (attribute)] @_f arguments: (_ (integer)))",
            "(function_definition !return_type name: (_) @_name)",
            "((function_definition) @_a . (function_definition) @_b)",
            "(module (expression_statement)+ @_all)",
            "((argument_list (_) @_a (_) @_b) (#eq? @_a @_b))",
            "((identifier) @_a (#not-any-of? @_a \"f\" \"g\") (#match? @_a \"^[a-h]\\\\b\"))",
        ] {
            let files = [QueryFile::checked("python/own.scm", source).unwrap()];
            let query = Query::new(&Grammar::Python.load(), source).unwrap();
            let (ours, theirs) = both(&files, Grammar::Python, &query, text);
            assert!(!ours.is_empty(), "{source}");
            assert_eq!(ours, theirs, "{source}");
        }
    }

    #[test]
    fn agrees_with_tree_sitter_on_our_queries_and_the_corpus() {
        let root = concat!(env!("CARGO_MANIFEST_DIR"), "/corpus");
        let paths =
            ignore::Walk::new(root).map(|entry| entry.unwrap().path().display().to_string());
        let paths: Vec<String> = paths.collect();
        for descriptor in grammar::descriptors() {
            let (language, grammar) = (descriptor.language, descriptor.dialects[0].grammar);
            let files: Vec<QueryFile> =
                QueryFile::embedded().filter(|file| file.language == language).collect();
            let source: String = files.iter().flat_map(|file| [&file.text, "\n"]).collect();
            let query = Query::new(&grammar.load(), &source).unwrap();
            let mut count = 0;
            for path in paths.iter().filter(|path| grammar::language_of(path) == Some(language)) {
                let (ours, theirs) =
                    both(&files, grammar, &query, &std::fs::read_to_string(path).unwrap());
                assert_eq!(ours, theirs, "{path}");
                count += ours.len();
            }
            assert!(count > 50, "{language:?}");
        }
    }
}
