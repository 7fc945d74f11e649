//! A syntax tree copied into one array by one walk. Tree-sitter searches for a child each time it
//! is asked for one; here that is a few steps through memory, so lowering can look around freely.

use crate::extract::builder::{Place, Syntax};
use crate::grammar::{self, Grammar};
use crate::ir::Span;
use std::sync::OnceLock;

pub struct Outline<'text> {
    text: &'text str,
    names: &'static Names,
    /// In source order, each before its children.
    entries: Vec<Entry>,
    /// Lines come from the original text, because a repair may have joined some.
    line_starts: Vec<u32>,
}

struct Entry {
    kind: u16,
    field: u16,
    /// The index after its last descendant.
    end: u32,
    line: u32,
    span: Span,
}

/// A grammar's kinds and fields, by id.
struct Names {
    kinds: Vec<Kind>,
    fields: Vec<String>,
}

struct Kind {
    name: String,
    is_named: bool,
    is_dropped: bool,
}

impl Names {
    fn of(root: Syntax<'_>) -> &'static Names {
        static NAMES: [OnceLock<Names>; Grammar::COUNT] = [const { OnceLock::new() }; _];
        let mut dialects = grammar::descriptors().iter().flat_map(|language| &language.dialects);
        let dialect = dialects.find(|dialect| dialect.grammar.load() == *root.language());
        let grammar = dialect.expect("trees come from our grammars").grammar;
        NAMES[grammar as usize].get_or_init(|| Names::read(&grammar.load()))
    }

    fn read(grammar: &tree_sitter::Language) -> Names {
        const DROPPED: [&str; 12] = [
            "comment",
            "html_comment",
            "line_continuation",
            "(",
            ")",
            "{",
            "}",
            "[",
            "]",
            ".",
            ";",
            ":",
        ];
        let kind = |id: u16| {
            let name = grammar.node_kind_for_id(id).unwrap_or("");
            let is_dropped = DROPPED.contains(&name);
            Kind { name: name.into(), is_named: grammar.node_kind_is_named(id), is_dropped }
        };
        let error = Kind { name: "ERROR".into(), is_named: true, is_dropped: false };
        let field = |id: u16| grammar.field_name_for_id(id).unwrap_or("").to_string();
        Names {
            kinds: (0..grammar.node_kind_count() as u16).map(kind).chain([error]).collect(),
            fields: (0..=grammar.field_count() as u16).map(field).collect(),
        }
    }
}

impl<'text> Outline<'text> {
    pub fn new(root: Syntax<'_>, text: &'text str) -> Self {
        let names = Names::of(root);
        let line_ends = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        let line_starts: Vec<u32> = [0].into_iter().chain(line_ends).collect();
        let error_kind = names.kinds.len() as u16 - 1;
        let mut entries: Vec<Entry> = Vec::with_capacity(root.descendant_count());
        let mut open = Vec::new();
        let mut line = 1;
        let mut cursor = root.walk();
        loop {
            let node = cursor.node();
            let kind = node.kind_id().min(error_kind);
            if !names.kinds[kind as usize].is_dropped {
                let span = Span { start: node.start_byte() as u32, end: node.end_byte() as u32 };
                while line_starts.get(line).is_some_and(|next| *next <= span.start) {
                    line += 1;
                }
                let field = cursor.field_id().map_or(0, u16::from);
                let end = entries.len() as u32 + 1;
                entries.push(Entry { kind, field, end, line: line as u32, span });
                if cursor.goto_first_child() {
                    open.push(entries.len() - 1);
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                let Some(parent) = open.pop() else {
                    return Outline { text, names, entries, line_starts };
                };
                entries[parent].end = entries.len() as u32;
                cursor.goto_parent();
            }
        }
    }

    pub fn root(&self) -> Part<'_> {
        Part { outline: self, index: 0 }
    }
}

/// One node of an outline.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    outline: &'a Outline<'a>,
    index: u32,
}

impl PartialEq for Part<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl From<Part<'_>> for Place {
    fn from(part: Part<'_>) -> Self {
        Place { line: part.line(), span: part.span() }
    }
}

impl<'a> Part<'a> {
    fn entry(self) -> &'a Entry {
        &self.outline.entries[self.index as usize]
    }

    pub fn kind(self) -> &'static str {
        &self.outline.names.kinds[self.entry().kind as usize].name
    }

    pub fn is(self, kind: &str) -> bool {
        self.kind() == kind
    }

    pub fn is_named(self) -> bool {
        self.outline.names.kinds[self.entry().kind as usize].is_named
    }

    /// The field of its parent that it fills, or nothing.
    pub fn role(self) -> &'static str {
        &self.outline.names.fields[self.entry().field as usize]
    }

    pub fn span(self) -> Span {
        self.entry().span
    }

    pub fn line(self) -> u32 {
        self.entry().line
    }

    pub fn end_line(self) -> u32 {
        let end = self.span().end;
        (self.outline.line_starts.partition_point(|start| *start < end) as u32).max(self.line())
    }

    pub fn text(self) -> &'a str {
        let Span { start, end } = self.span();
        self.outline.text.get(start as usize..end as usize).unwrap_or("")
    }

    /// Its children, with keywords, operators and commas.
    pub fn tokens(self) -> impl Iterator<Item = Part<'a>> + Clone + use<'a> {
        let (end, mut index) = (self.entry().end, self.index + 1);
        std::iter::from_fn(move || {
            let child = (index < end).then_some(Part { index, ..self })?;
            index = child.entry().end;
            Some(child)
        })
    }

    /// Its named children.
    pub fn children(self) -> impl Iterator<Item = Part<'a>> + Clone + use<'a> {
        self.tokens().filter(|child| child.is_named())
    }

    pub fn first(self) -> Option<Part<'a>> {
        self.children().next()
    }

    pub fn field(self, name: &str) -> Option<Part<'a>> {
        self.tokens().find(|child| child.role() == name)
    }

    pub fn field_text(self, name: &str) -> &'a str {
        self.field(name).map_or("", Part::text)
    }

    /// The named children of its field `name`.
    pub fn children_of(self, name: &str) -> impl Iterator<Item = Part<'a>> + Clone + use<'a> {
        self.field(name).into_iter().flat_map(Part::children)
    }

    pub fn child(self, kind: &str) -> Option<Part<'a>> {
        self.tokens().find(|child| child.is(kind))
    }

    pub fn has(self, kind: &str) -> bool {
        self.child(kind).is_some()
    }

    /// Everything below it in source order, but nothing inside a part that `enter` refuses.
    pub fn descendants(self, enter: impl Fn(Part<'a>) -> bool) -> impl Iterator<Item = Part<'a>> {
        let (end, mut index) = (self.entry().end, self.index + 1);
        std::iter::from_fn(move || {
            let part = (index < end).then_some(Part { index, ..self })?;
            index = if enter(part) { index + 1 } else { part.entry().end };
            Some(part)
        })
    }

    pub fn contains(self, kind: &str) -> bool {
        self.descendants(|_| true).any(|part| part.is(kind))
    }
}
