//! Turns the matches of a query into marks, whose captures point into the neutral form.

use super::matcher::Combined;
use crate::extract::flat::Flat;
use crate::extract::vocabulary::{DEFINITION, EXPORT};
use crate::grammar;
use crate::ir::*;
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

pub fn add(
    query: &Combined,
    root: Flat<'_>,
    language: Language,
    facts: &mut FileFacts,
) -> Result<(), String> {
    let targets = Targets::new(facts, language);
    let (mut marks, mut symbols, mut exports) = (Vec::new(), Vec::new(), Vec::new());
    let is_complete = query.search(root, &mut |pattern, found| {
        let mut captures = Vec::new();
        for (name, node) in found {
            match name.as_str() {
                DEFINITION => symbols.extend(targets.named_at(*node)),
                EXPORT => exports.extend(targets.exported_by(*node)),
                _ if name.starts_with('_') => {}
                _ => captures.push(((*name).clone(), targets.resolve(*node))),
            }
        }
        if !captures.is_empty() {
            let (query, settings) = (pattern.query.clone(), pattern.settings.as_slice().into());
            marks.push(Mark { query, captures: captures.into(), settings });
        }
    });
    facts.marks = marks;
    symbols.iter().for_each(|decl| facts.decls[decl.index()].flags.is_symbol = true);
    exports.iter().for_each(|decl| facts.decls[decl.index()].flags.is_exported = true);
    let reason = "too intricate to search; some routes or rules may be missing";
    if is_complete { Ok(()) } else { Err(reason.into()) }
}

/// Finds the part of the neutral form that a piece of syntax became.
struct Targets<'a> {
    facts: &'a FileFacts,
    language: Language,
    by_name_offset: FxHashMap<u32, DeclId>,
    top_level: OnceCell<FxHashMap<&'a str, DeclId>>,
    by_span: OnceCell<FxHashMap<Span, Target>>,
}

impl<'a> Targets<'a> {
    fn new(facts: &'a FileFacts, language: Language) -> Self {
        let named = facts.decl_ids().filter(|decl| !facts[*decl].name.is_empty());
        let by_name_offset = named.map(|decl| (facts[decl].name_offset, decl)).collect();
        Targets {
            facts,
            language,
            by_name_offset,
            top_level: OnceCell::new(),
            by_span: OnceCell::new(),
        }
    }

    fn named_at(&self, name: Flat<'_>) -> Option<DeclId> {
        self.by_name_offset.get(&name.span().start).copied()
    }

    fn exported_by(&self, name: Flat<'_>) -> Option<DeclId> {
        self.named_at(name).or_else(|| {
            let top_level = self.top_level.get_or_init(|| {
                let children = self.facts[DeclId::MODULE].children.iter();
                children.map(|decl| (self.facts[*decl].name.as_str(), *decl)).collect()
            });
            top_level.get(name.text()).copied()
        })
    }

    fn resolve(&self, captured: Flat<'_>) -> Target {
        let by_span = self.by_span.get_or_init(|| self.index_spans());
        let transparent = &grammar::descriptor(self.language).transparent;
        let mut syntax = captured;
        loop {
            if let Some(target) = by_span.get(&syntax.span()) {
                return target.clone();
            }
            let wraps = transparent.iter().any(|kind| kind == syntax.kind());
            match syntax.first() {
                Some(inner) if wraps => syntax = inner,
                _ => break,
            }
        }
        let text = captured.text();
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
