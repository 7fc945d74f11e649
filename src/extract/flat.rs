//! A syntax tree copied into one array by a single cursor walk, for lowering and for queries.
//!
//! Finding a field or a child in tree-sitter's own tree walks hidden nodes again on every call;
//! here it is a short scan.

use super::builder::{Place, Syntax};
use crate::grammar::Grammar;
use crate::ir::Span;
use std::sync::OnceLock;

/// A grammar's kinds and fields by id. The last kind is that of an error.
struct Names {
    kinds: Vec<Kind>,
    fields: Vec<String>,
}

struct Kind {
    id: u16,
    name: String,
    is_named: bool,
    is_comment: bool,
    is_punctuation: bool,
    /// A macro's arguments, where punctuation is all the structure there is.
    holds_tokens: bool,
}

impl Names {
    fn of(grammar: Grammar) -> &'static Names {
        static NAMES: [OnceLock<Names>; Grammar::COUNT] = [const { OnceLock::new() }; _];
        NAMES[grammar as usize].get_or_init(|| Names::read(&grammar.load()))
    }

    fn read(language: &tree_sitter::Language) -> Self {
        let kind = |id: u16| {
            let name = language.node_kind_for_id(id).unwrap_or("ERROR");
            Kind {
                id,
                name: name.to_owned(),
                is_named: name == "ERROR" || language.node_kind_is_named(id),
                is_comment: name.ends_with("comment") || name == "line_continuation",
                is_punctuation: matches!(name, "(" | ")" | "{" | "}" | "," | ";" | "." | "\""),
                holds_tokens: name == "token_tree",
            }
        };
        let field = |id: u16| language.field_name_for_id(id).unwrap_or("").to_owned();
        Names {
            kinds: (0..language.node_kind_count() as u16).chain([u16::MAX]).map(kind).collect(),
            fields: (0..=language.field_count() as u16).map(field).collect(),
        }
    }
}

struct Entry {
    kind: &'static Kind,
    field: &'static str,
    place: Place,
    end_line: u32,
    /// How many entries this one and its descendants take.
    size: u32,
    is_punctuation: bool,
}

pub struct FlatTree<'text> {
    entries: Vec<Entry>,
    text: &'text str,
}

impl<'text> FlatTree<'text> {
    /// `offset` and `line` say where the parsed part starts in `text`, the whole file.
    pub fn new(
        root: Syntax<'_>,
        grammar: Grammar,
        text: &'text str,
        offset: u32,
        line: u32,
    ) -> Self {
        let names = Names::of(grammar);
        let mut entries: Vec<Entry> = Vec::with_capacity(root.descendant_count());
        let mut open: Vec<usize> = Vec::new();
        let mut cursor = root.walk();
        loop {
            let syntax = cursor.node();
            let kind = &names.kinds[usize::from(syntax.kind_id()).min(names.kinds.len() - 1)];
            if !kind.is_comment {
                let among_tokens =
                    open.last().is_some_and(|&parent| entries[parent].kind.holds_tokens);
                let is_punctuation = kind.is_punctuation && !among_tokens;
                let field = if among_tokens || is_punctuation { None } else { cursor.field_id() };
                let range = syntax.range();
                let span = Span {
                    start: range.start_byte as u32 + offset,
                    end: range.end_byte as u32 + offset,
                };
                entries.push(Entry {
                    kind,
                    field: field.map_or("", |id| &names.fields[id.get() as usize]),
                    place: Place { line: range.start_point.row as u32 + line, span },
                    end_line: range.end_point.row as u32 + line,
                    size: 1,
                    is_punctuation,
                });
                if !kind.is_punctuation && cursor.goto_first_child() {
                    open.push(entries.len() - 1);
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                let Some(parent) = open.pop() else { return FlatTree { entries, text } };
                entries[parent].size = (entries.len() - parent) as u32;
                cursor.goto_parent();
            }
        }
    }

    /// Takes lines from the text again, after a repair that may have joined some.
    pub fn renumber(&mut self) {
        let breaks: Vec<u32> = self.text.match_indices('\n').map(|(at, _)| at as u32).collect();
        let line_of = |offset: u32| breaks.partition_point(|at| *at < offset) as u32 + 1;
        for Entry { place, end_line, .. } in &mut self.entries {
            (place.line, *end_line) = (line_of(place.span.start), line_of(place.span.end));
        }
    }

    pub fn root(&self) -> Flat<'_> {
        Flat { entries: &self.entries, text: self.text }
    }
}

/// A node, followed by its descendants. Comments are left out.
#[derive(Clone, Copy)]
pub struct Flat<'tree> {
    entries: &'tree [Entry],
    text: &'tree str,
}

/// Nodes that follow one another under one parent.
#[derive(Clone)]
pub struct Siblings<'tree>(Flat<'tree>);

impl<'tree> Iterator for Siblings<'tree> {
    type Item = Flat<'tree>;

    fn next(&mut self) -> Option<Flat<'tree>> {
        let (entries, after) = self.0.entries.split_at(self.0.entries.first()?.size as usize);
        self.0.entries = after;
        Some(Flat { entries, ..self.0 })
    }
}

impl PartialEq for Flat<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.entries, other.entries)
    }
}

impl From<Flat<'_>> for Place {
    fn from(node: Flat<'_>) -> Self {
        node.entries[0].place
    }
}

impl<'tree> Flat<'tree> {
    pub fn kind(self) -> &'static str {
        &self.entries[0].kind.name
    }

    pub fn kind_id(self) -> u16 {
        self.entries[0].kind.id
    }

    pub fn is(self, kind: &str) -> bool {
        self.kind() == kind
    }

    /// The field of its parent that it fills, or nothing.
    pub fn role(self) -> &'static str {
        self.entries[0].field
    }

    pub fn is_named(self) -> bool {
        self.entries[0].kind.is_named
    }

    pub fn line(self) -> u32 {
        self.entries[0].place.line
    }

    pub fn end_line(self) -> u32 {
        self.entries[0].end_line
    }

    pub fn span(self) -> Span {
        self.entries[0].place.span
    }

    pub fn text(self) -> &'tree str {
        let Span { start, end } = self.span();
        self.text.get(start as usize..end as usize).unwrap_or("")
    }

    /// From the start of this node to the end of `last`.
    pub fn through(self, last: Flat<'_>) -> Place {
        Place { line: self.line(), span: Span { start: self.span().start, end: last.span().end } }
    }

    /// Every child, punctuation too.
    pub fn all_children(self) -> Siblings<'tree> {
        Siblings(Flat { entries: &self.entries[1..], ..self })
    }

    /// The children, keywords and operators included.
    pub fn tokens(self) -> impl Iterator<Item = Flat<'tree>> + Clone {
        self.all_children().filter(|child| !child.entries[0].is_punctuation)
    }

    /// The named children.
    pub fn children(self) -> impl Iterator<Item = Flat<'tree>> + Clone {
        self.all_children().filter(|child| child.is_named())
    }

    pub fn first(self) -> Option<Flat<'tree>> {
        self.children().next()
    }

    pub fn field(self, name: &str) -> Option<Flat<'tree>> {
        self.all_children().find(|child| child.role() == name)
    }

    pub fn field_text(self, name: &str) -> &'tree str {
        self.field(name).map_or("", Flat::text)
    }

    pub fn fields(self, name: &'static str) -> impl Iterator<Item = Flat<'tree>> + Clone {
        self.children().filter(move |child| child.role() == name)
    }

    /// The named children of its field `name`.
    pub fn children_of(self, name: &str) -> impl Iterator<Item = Flat<'tree>> + Clone + use<'tree> {
        children_of(self.field(name))
    }

    /// The first child or token of this kind.
    pub fn child(self, kind: &str) -> Option<Flat<'tree>> {
        self.all_children().find(|child| child.is(kind))
    }

    pub fn has(self, kind: &str) -> bool {
        self.child(kind).is_some()
    }

    fn at(self, index: usize) -> Option<Flat<'tree>> {
        let size = self.entries.get(index)?.size as usize;
        Some(Flat { entries: &self.entries[index..index + size], ..self })
    }

    /// This node and all below it, in source order.
    pub fn descendants(self) -> impl ExactSizeIterator<Item = Flat<'tree>> {
        (0..self.entries.len()).map(move |index| self.at(index).unwrap_or(self))
    }

    /// The text of each name, keyword and literal in it.
    pub fn leaves(self) -> impl Iterator<Item = &'tree str> {
        let leaves = self.entries.iter().filter(|it| it.size == 1 && !it.kind.is_punctuation);
        leaves.filter_map(move |it| {
            self.text.get(it.place.span.start as usize..it.place.span.end as usize)
        })
    }

    /// Everything below it in source order, but nothing inside a node that `enter` refuses.
    pub fn below(self, enter: impl Fn(Flat<'tree>) -> bool) -> impl Iterator<Item = Flat<'tree>> {
        let mut index = 1;
        std::iter::from_fn(move || {
            let node = self.at(index)?;
            index += if enter(node) { 1 } else { node.entries.len() };
            Some(node)
        })
    }

    pub fn contains(self, kind: &str) -> bool {
        self.entries[1..].iter().any(|entry| entry.kind.name == kind)
    }
}

/// The named children of a node that may be missing.
pub fn children_of<'tree>(node: Option<Flat<'tree>>) -> impl Iterator<Item = Flat<'tree>> + Clone {
    node.into_iter().flat_map(Flat::children)
}
