//! A syntax tree copied into one array by a single cursor walk.
//!
//! Finding a field or a child in tree-sitter's own tree walks hidden nodes again on every call;
//! here it is a short scan.

use super::builder::{Place, Syntax};
use crate::ir::Span;

/// A grammar's kinds and fields by id.
pub struct Names {
    kinds: Vec<Kind>,
    fields: Vec<String>,
}

struct Kind {
    name: String,
    is_named: bool,
    is_comment: bool,
    is_punctuation: bool,
    /// A macro's arguments, where punctuation is all the structure there is.
    holds_tokens: bool,
}

impl Names {
    pub fn of(language: &tree_sitter::Language) -> Self {
        let kind = |id: u16| {
            let name = language.node_kind_for_id(id).unwrap_or("");
            Kind {
                name: name.to_owned(),
                is_named: language.node_kind_is_named(id),
                is_comment: name.ends_with("comment"),
                is_punctuation: matches!(name, "(" | ")" | "{" | "}" | "," | ";" | "." | "\""),
                holds_tokens: name == "token_tree",
            }
        };
        let field = |id: u16| language.field_name_for_id(id).unwrap_or("").to_owned();
        Names {
            kinds: (0..language.node_kind_count() as u16).map(kind).collect(),
            fields: (0..=language.field_count() as u16).map(field).collect(),
        }
    }
}

struct Entry {
    kind: &'static str,
    field: &'static str,
    is_named: bool,
    place: Place,
    end_line: u32,
    /// How many entries this one and its descendants take.
    size: u32,
}

pub struct FlatTree {
    entries: Vec<Entry>,
}

impl FlatTree {
    /// `offset` and `line` say where the parsed text starts in the file.
    pub fn new(root: Syntax<'_>, names: &'static Names, offset: u32, line: u32) -> Self {
        let entries = Vec::with_capacity(root.descendant_count());
        let mut tree = FlatTree { entries };
        let mut open: Vec<(usize, bool)> = Vec::new();
        let mut cursor = root.walk();
        loop {
            let syntax = cursor.node();
            let kind = names.kinds.get(syntax.kind_id() as usize);
            let among_tokens = open.last().is_some_and(|&(_, holds_tokens)| holds_tokens);
            if !kind.is_some_and(|kind| kind.is_comment || (kind.is_punctuation && !among_tokens)) {
                let field = if among_tokens { None } else { cursor.field_id() };
                let range = syntax.range();
                let span = Span {
                    start: range.start_byte as u32 + offset,
                    end: range.end_byte as u32 + offset,
                };
                let place = Place { line: range.start_point.row as u32 + line, span };
                tree.entries.push(Entry {
                    kind: kind.map_or("ERROR", |kind| &kind.name),
                    field: field.map_or("", |id| &names.fields[id.get() as usize]),
                    is_named: kind.is_none_or(|kind| kind.is_named),
                    place,
                    end_line: range.end_point.row as u32 + line,
                    size: 1,
                });
                if cursor.goto_first_child() {
                    open.push((tree.entries.len() - 1, kind.is_some_and(|kind| kind.holds_tokens)));
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                let Some((parent, _)) = open.pop() else { return tree };
                tree.entries[parent].size = (tree.entries.len() - parent) as u32;
                cursor.goto_parent();
            }
        }
    }

    pub fn root(&self) -> Flat<'_> {
        Flat(&self.entries)
    }
}

/// A node, followed by its descendants. Comments and bare punctuation are left out.
#[derive(Clone, Copy)]
pub struct Flat<'tree>(&'tree [Entry]);

impl From<Flat<'_>> for Place {
    fn from(node: Flat<'_>) -> Self {
        node.0[0].place
    }
}

impl<'tree> Flat<'tree> {
    pub fn kind(self) -> &'static str {
        self.0[0].kind
    }

    /// The field of its parent that it fills, or nothing.
    pub fn role(self) -> &'static str {
        self.0[0].field
    }

    pub fn is_named(self) -> bool {
        self.0[0].is_named
    }

    pub fn line(self) -> u32 {
        self.0[0].place.line
    }

    pub fn end_line(self) -> u32 {
        self.0[0].end_line
    }

    pub fn span(self) -> Span {
        self.0[0].place.span
    }

    /// From the start of this node to the end of `last`.
    pub fn through(self, last: Flat<'_>) -> Place {
        Place { line: self.line(), span: Span { start: self.span().start, end: last.span().end } }
    }

    /// The children, keywords and operators included.
    pub fn tokens(self) -> impl Iterator<Item = Flat<'tree>> + Clone {
        let mut rest = &self.0[1..];
        std::iter::from_fn(move || {
            let (child, after) = rest.split_at(rest.first()?.size as usize);
            rest = after;
            Some(Flat(child))
        })
    }

    /// The named children.
    pub fn children(self) -> impl Iterator<Item = Flat<'tree>> + Clone {
        self.tokens().filter(|child| child.is_named())
    }

    pub fn first(self) -> Option<Flat<'tree>> {
        self.children().next()
    }

    pub fn field(self, name: &str) -> Option<Flat<'tree>> {
        self.tokens().find(|child| child.role() == name)
    }

    pub fn fields(self, name: &'static str) -> impl Iterator<Item = Flat<'tree>> + Clone {
        self.children().filter(move |child| child.role() == name)
    }

    /// The first child or keyword of this kind.
    pub fn child(self, kind: &str) -> Option<Flat<'tree>> {
        self.tokens().find(|child| child.kind() == kind)
    }

    pub fn has(self, kind: &str) -> bool {
        self.child(kind).is_some()
    }

    /// This node and all below it, in source order.
    pub fn descendants(self) -> impl Iterator<Item = Flat<'tree>> {
        (0..self.0.len()).map(move |at| Flat(&self.0[at..at + self.0[at].size as usize]))
    }
}

/// The named children of a node that may be missing.
pub fn children_of<'tree>(node: Option<Flat<'tree>>) -> impl Iterator<Item = Flat<'tree>> + Clone {
    node.into_iter().flat_map(Flat::children)
}
