//! Expressions among the flat tokens of a macro call or an attribute.
//!
//! Most arguments are a literal, a path or a chain of calls, and are read straight from the
//! tokens. The rest are parsed again; where that fails too, every chain in them is kept.

use super::Rust;
use crate::extract::builder::BlockScopes;
use crate::extract::faults;
use crate::extract::flat::{Flat, FlatTree};
use crate::grammar::Grammar;
use crate::ir::*;
use std::cell::RefCell;
use tree_sitter::Parser;

/// Each link of a chain nests one level deeper.
const MAX_CHAIN_TOKENS: usize = 200;
/// Longer token lists are generated data, on which a failing parse would be slow.
const MAX_REPARSE_BYTES: usize = 100_000;

const KEYWORDS: [&str; 16] = [
    "if", "else", "match", "move", "async", "return", "break", "continue", "let", "for", "while",
    "loop", "unsafe", "as", "in", "fn",
];

/// The tokens between a tree's brackets.
pub(super) fn inner_tokens(tree: Flat<'_>) -> Vec<Flat<'_>> {
    let mut tokens: Vec<Flat> = tree.tokens().skip(1).collect();
    tokens.pop();
    tokens
}

fn bracket(token: Flat<'_>) -> Option<&'static str> {
    token.tokens().next().filter(|_| token.kind() == "token_tree").map(Flat::kind)
}

/// Commas between a closure's bars or inside `<…>` do not separate arguments.
pub(super) fn split_at_commas<'a, 't>(tokens: &'a [Flat<'t>]) -> Vec<&'a [Flat<'t>]> {
    let mut parts = Vec::new();
    let (mut start, mut angles, mut in_bars) = (0, 0u32, false);
    for (at, token) in tokens.iter().enumerate() {
        let previous = tokens[start..at].last();
        let touches = previous.is_some_and(|previous| previous.span().end == token.span().start);
        match token.kind() {
            "|" if in_bars => in_bars = false,
            // A closure's bar touches its first parameter; an operator has room on both sides.
            "|" => {
                let is_tight =
                    tokens.get(at + 1).is_some_and(|next| next.span().start == token.span().end);
                in_bars = previous.is_none() || (is_tight && !touches);
            }
            "<" if touches
                && tokens[at..].iter().take(32).any(|it| matches!(it.kind(), ">" | ">>")) =>
            {
                angles += 1
            }
            ">" => angles = angles.saturating_sub(1),
            ">>" => angles = angles.saturating_sub(2),
            "," if angles == 0 && !in_bars => {
                parts.push(&tokens[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    parts.push(&tokens[start..]);
    parts.retain(|part| !part.is_empty());
    parts
}

impl Rust<'_, '_> {
    /// The arguments in a token tree; `name = value` and `name: value` are named.
    pub(super) fn token_arguments(&mut self, tree: Flat<'_>) -> Vec<Arg> {
        let tokens = inner_tokens(tree);
        split_at_commas(&tokens).into_iter().filter_map(|part| self.token_argument(part)).collect()
    }

    fn token_argument(&mut self, tokens: &[Flat<'_>]) -> Option<Arg> {
        let (name, value) = match tokens {
            [key, sign, value @ ..] if matches!(sign.kind(), "=" | ":") => match self.literal(*key)
            {
                Some(NodeKind::Text(text)) => (Some(text), value),
                _ => (Some(self.text(*key).into()), value),
            },
            _ => (None, tokens),
        };
        Some(Arg { name, value: self.token_expression(value)? })
    }

    /// None if there are no tokens.
    pub(super) fn token_expression(&mut self, tokens: &[Flat<'_>]) -> Option<NodeId> {
        // `%` and `?` say how `tracing` prints a value.
        let is_sigil =
            |token: &&Flat| matches!(token.kind(), "&" | "*" | "%" | "?" | "mutable_specifier");
        let tokens = &tokens[tokens.iter().take_while(is_sigil).count()..];
        let place = tokens.first()?.through(*tokens.last()?);
        if self.chain_length(tokens) == tokens.len() {
            return Some(self.chain(tokens));
        }
        Some(self.reparsed_block(tokens).unwrap_or_else(|| {
            let parts = self.chains_in(tokens);
            self.b.opaque(parts, place)
        }))
    }

    pub(super) fn chains_in(&mut self, mut tokens: &[Flat<'_>]) -> Vec<NodeId> {
        let mut parts = Vec::new();
        while !tokens.is_empty() {
            let length = self.chain_length(tokens);
            if length > 0 {
                parts.push(self.chain(&tokens[..length]));
            }
            tokens = &tokens[length.max(1)..];
        }
        parts
    }

    fn is_word(&self, token: Flat<'_>) -> bool {
        let text = self.text(token);
        text.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '$')
            && !token.kind().ends_with("_literal")
    }

    /// How many of the first tokens make a value followed by members, calls and indices.
    fn chain_length(&self, tokens: &[Flat<'_>]) -> usize {
        let Some(&first) = tokens.first() else { return 0 };
        let is_name =
            self.is_word(first) && (tokens.len() == 1 || !KEYWORDS.contains(&self.text(first)));
        if !is_name && first.kind() != "token_tree" && !first.kind().ends_with("_literal") {
            return 0;
        }
        let mut length = 1;
        while length < MAX_CHAIN_TOKENS {
            length += match tokens[length..] {
                [dot, name, ..]
                    if matches!(dot.kind(), "." | "::")
                        && (self.is_word(name) || name.kind() == "integer_literal") =>
                {
                    2
                }
                [bang, tree, ..] if bang.kind() == "!" && tree.kind() == "token_tree" => 2,
                [next, ..] if next.kind() == "?" || matches!(bracket(next), Some("(" | "[")) => 1,
                _ => break,
            };
        }
        length
    }

    fn chain(&mut self, tokens: &[Flat<'_>]) -> NodeId {
        let first = tokens[0];
        let is_path = tokens.get(1).is_some_and(|next| matches!(next.kind(), "::" | "!"));
        let mut value = match first.kind() {
            "token_tree" => self.group(first),
            _ if is_path => self.b.free_name(first),
            kind if matches!(kind, "identifier" | "self") || kind.ends_with("_literal") => {
                self.expression(first)
            }
            _ => self.b.reference(self.text(first), first),
        };
        let mut rest = tokens[1..].iter().copied();
        while let Some(token) = rest.next() {
            let last = if matches!(token.kind(), "." | "::" | "!") {
                rest.next().unwrap_or(token)
            } else {
                token
            };
            let place = first.through(last);
            value = match (token.kind(), bracket(token)) {
                (".", _) if self.text(last) == "await" => value,
                ("." | "::", _) => self.field(value, last, place),
                ("!", _) => self.expand(value, last, place),
                ("?", _) => self.b.add(NodeKind::Propagate(value), place),
                (_, Some("(")) => {
                    let args = self.token_arguments(token);
                    self.b.invoke(CallStyle::Plain, value, args, place)
                }
                _ => {
                    let index = self.token_expression(&inner_tokens(token));
                    index.map_or(value, |index| {
                        self.b.add(NodeKind::Index { object: value, index }, place)
                    })
                }
            };
        }
        value
    }

    /// `[…]` is a list; `{"key": …}` and `(key = …)` are objects; other braces are a block.
    pub(super) fn group(&mut self, tree: Flat<'_>) -> NodeId {
        let tokens = inner_tokens(tree);
        let is_keyed = tokens.get(1).is_none_or(|second| second.kind() == ":") && tokens.len() != 1;
        let is_block = bracket(tree) == Some("{") && !is_keyed;
        if is_block || tokens.iter().any(|token| token.kind() == ";") {
            let block = if is_block { self.reparsed_block(&tokens) } else { None };
            return block.unwrap_or_else(|| {
                let parts = self.chains_in(&tokens);
                self.b.opaque(parts, tree)
            });
        }
        let args = self.token_arguments(tree);
        let is_object = bracket(tree) == Some("{") || args.iter().any(|arg| arg.name.is_some());
        let values = || args.iter().map(|arg| arg.value).collect();
        let kind = match (bracket(tree), args.as_slice()) {
            (Some("["), _) => NodeKind::List(values()),
            _ if is_object => {
                NodeKind::Object(args.into_iter().map(|arg| self.property(arg)).collect())
            }
            (_, [only]) => return only.value,
            _ => NodeKind::Tuple(values()),
        };
        self.b.add(kind, tree)
    }

    fn property(&mut self, Arg { name, value }: Arg) -> Property {
        let mut place = self.b.place_at(value);
        place.span.end = place.span.start;
        let key = self.b.add(name.map_or(NodeKind::Null, NodeKind::Text), place);
        Property { key: Some(key), value }
    }

    /// The tokens as the statements of a block, or as its value if that is all there is.
    pub(super) fn reparsed_block(&mut self, tokens: &[Flat<'_>]) -> Option<NodeId> {
        let place = tokens.first()?.through(*tokens.last()?);
        self.reparse("{", tokens, "}", |rust, root| {
            let block = root.descendants().find(|node| node.kind() == "block")?;
            Some(match rust.scoped(|rust| rust.contents(block)) {
                (statements, Some(value)) => rust.b.after(statements, value, place),
                (statements, None) => rust.b.block(statements, place),
            })
        })
    }

    /// Parses the tokens' text between `before` and `after`, and lowers it if it has no error.
    pub(super) fn reparse<T>(
        &mut self,
        before: &str,
        tokens: &[Flat<'_>],
        after: &str,
        lower: impl FnOnce(&mut Self, Flat<'_>) -> Option<T>,
    ) -> Option<T> {
        thread_local!(static PARSER: RefCell<Parser> = RefCell::new(rust_parser()));
        let place = tokens.first()?.through(*tokens.last()?);
        let offset = place.span.start.checked_sub(before.len() as u32)?;
        let text = self.b.text_of(place);
        if self.reparses_left == 0 || text.len() > MAX_REPARSE_BYTES {
            return None;
        }
        let parsed =
            PARSER.with_borrow_mut(|parser| parser.parse([before, text, after].concat(), None))?;
        if parsed.root_node().has_error() || faults::check_depth(parsed.root_node()).is_err() {
            return None;
        }
        let tree =
            FlatTree::new(parsed.root_node(), Grammar::Rust, self.b.text, offset, place.line);
        self.reparses_left -= 1;
        let lowered = lower(self, tree.root());
        self.reparses_left += 1;
        lowered
    }
}

fn rust_parser() -> Parser {
    let mut parser = Parser::new();
    parser.set_language(&Grammar::Rust.load()).expect("the grammar fits this tree-sitter");
    parser
}
