//! Runs the combined query over a tree, and points its captures into the neutral form.

use super::file::{QueryError, QueryFile};
use crate::extract::Steps;
use crate::extract::builder::{Place, Syntax};
use crate::extract::vocabulary::{DEFINITION, EXPORT};
use crate::grammar::{self, Grammar};
use crate::ir::*;
use crate::load::SourceFile;
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use tree_sitter::{Query, QueryCursor, QueryCursorOptions, QueryCursorState, StreamingIterator};

/// Matches under way at once. Past it, tree-sitter drops some and we say so.
const MATCH_LIMIT: u32 = 32_768;

/// All the query files of one grammar, compiled together.
pub struct Combined {
    query: Query,
    captures: Vec<Name>,
    /// For each pattern, a mark with no captures yet.
    patterns: Vec<Mark>,
}

impl Combined {
    pub fn new(grammar: Grammar, files: &[&QueryFile]) -> Result<Combined, QueryError> {
        let mut source = String::new();
        let mut starts = Vec::new();
        for file in files {
            starts.push(source.len());
            source.extend([&file.text, "\n"]);
        }
        let file_at = |offset: usize| starts.partition_point(|start| *start <= offset) - 1;
        let query = Query::new(&grammar.load(), &source).map_err(|fault| {
            let row_start = source.split_inclusive('\n').take(fault.row).map(str::len).sum();
            let index = file_at(row_start);
            files[index].explain(&fault, source[starts[index]..row_start].lines().count())
        })?;
        let pattern = |index: usize| Mark {
            query: files[file_at(query.start_byte_for_pattern(index))].name.clone(),
            captures: Box::default(),
            settings: (query.property_settings(index).iter())
                .map(|set| (Name::new(&set.key), set.value.as_deref().unwrap_or("").into()))
                .collect(),
        };
        let patterns = (0..query.pattern_count()).map(pattern).collect();
        let captures = query.capture_names().iter().map(Name::new).collect();
        Ok(Combined { query, captures, patterns })
    }

    pub fn run(
        &self,
        cursor: &mut QueryCursor,
        root: Syntax<'_>,
        file: &SourceFile,
        facts: &mut FileFacts,
    ) -> Result<(), String> {
        let targets = Targets::new(facts, file);
        let (mut marks, mut symbols, mut exports) = (Vec::new(), Vec::new(), Vec::new());
        let mut steps = Steps::for_length(file.text.len());
        let mut progress = |_: &QueryCursorState| steps.take();
        let options = QueryCursorOptions::new().progress_callback(&mut progress);
        cursor.set_match_limit(MATCH_LIMIT);
        let mut matches =
            cursor.matches_with_options(&self.query, root, file.text.as_bytes(), options);
        while let Some(found) = matches.next() {
            let mut captures = Vec::new();
            for capture in found.captures() {
                let name = &self.captures[capture.index as usize];
                match name.as_str() {
                    DEFINITION => symbols.extend(targets.named_at(capture.node)),
                    EXPORT => exports.extend(targets.exported_by(capture.node)),
                    _ if name.starts_with('_') || capture.node.is_extra() => {}
                    _ if capture.node == root => {
                        captures.push((name.clone(), Target::Decl(DeclId::MODULE)))
                    }
                    _ => captures.push((name.clone(), targets.resolve(capture.node))),
                }
            }
            if !captures.is_empty() {
                let pattern = self.patterns[found.pattern_index].clone();
                marks.push(Mark { captures: captures.into(), ..pattern });
            }
        }
        drop(matches);
        facts.marks = marks;
        symbols.iter().for_each(|decl| facts.decls[decl.index()].flags.is_symbol = true);
        exports.iter().for_each(|decl| facts.decls[decl.index()].flags.is_exported = true);
        match steps.are_spent() || cursor.did_exceed_match_limit() {
            true => Err("too intricate to search; some routes or rules may be missing".into()),
            false => Ok(()),
        }
    }
}

/// Finds the part of the neutral form that a piece of syntax became.
struct Targets<'a> {
    facts: &'a FileFacts,
    file: &'a SourceFile,
    by_name_offset: FxHashMap<u32, DeclId>,
    top_level: OnceCell<FxHashMap<&'a str, DeclId>>,
    by_span: OnceCell<FxHashMap<Span, Target>>,
}

impl<'a> Targets<'a> {
    fn new(facts: &'a FileFacts, file: &'a SourceFile) -> Self {
        let named = facts.decl_ids().filter(|decl| !facts[*decl].name.is_empty());
        let by_name_offset = named.map(|decl| (facts[decl].name_offset, decl)).collect();
        Targets {
            facts,
            file,
            by_name_offset,
            top_level: OnceCell::new(),
            by_span: OnceCell::new(),
        }
    }

    fn text(&self, syntax: Syntax<'_>) -> &'a str {
        self.file.text.get(syntax.byte_range()).unwrap_or("")
    }

    fn named_at(&self, name: Syntax<'_>) -> Option<DeclId> {
        self.by_name_offset.get(&(name.start_byte() as u32)).copied()
    }

    fn exported_by(&self, name: Syntax<'_>) -> Option<DeclId> {
        self.named_at(name).or_else(|| {
            let top_level = self.top_level.get_or_init(|| {
                let children = self.facts[DeclId::MODULE].children.iter();
                children.map(|decl| (self.facts[*decl].name.as_str(), *decl)).collect()
            });
            top_level.get(self.text(name)).copied()
        })
    }

    fn resolve(&self, captured: Syntax<'_>) -> Target {
        let by_span = self.by_span.get_or_init(|| self.index_spans());
        let transparent = &grammar::descriptor(self.file.language).transparent;
        let mut syntax = captured;
        loop {
            if let Some(target) = by_span.get(&Place::from(syntax).span) {
                return target.clone();
            }
            let wraps = transparent.iter().any(|kind| kind == syntax.kind());
            let mut children = (0..).map_while(|index| syntax.named_child(index));
            match children.find(|child| !child.is_extra()) {
                Some(inner) if wraps => syntax = inner,
                _ => break,
            }
        }
        let text = self.text(captured);
        let decl = self.named_at(captured).filter(|decl| self.facts[*decl].name == text);
        decl.map_or_else(|| Target::Text(text.into()), Target::Decl)
    }

    /// Of several things with one span, the outermost value wins, then a declaration, then a
    /// statement.
    fn index_spans(&self) -> FxHashMap<Span, Target> {
        use NodeKind::{Block, Define, Let, Local, Return};
        let facts = self.facts;
        let is_statement = |node: &NodeId| match facts[*node].kind {
            // A temporary is placed at the value that it holds.
            Local(local) => facts[local].name.is_empty(),
            ref kind => matches!(kind, Block { .. } | Define(_) | Let { .. } | Return(_)),
        };
        let entry = |node: NodeId| (facts[node].span, Target::Node(node));
        let mut by_span = FxHashMap::default();
        by_span.reserve(facts.nodes.len());
        by_span.extend(facts.node_ids().filter(is_statement).map(entry));
        by_span.extend(facts.decl_ids().skip(1).map(|decl| (facts[decl].span, Target::Decl(decl))));
        by_span.extend(facts.node_ids().filter(|node| !is_statement(node)).map(entry));
        by_span
    }
}
