//! Rust macro calls and `macro_rules!`.

use super::Rust;
use super::tokens::{inner_tokens, split_at_commas};
use crate::extract::builder::BlockScopes;
use crate::extract::builder::Place;
use crate::extract::flat::Flat;
use crate::extract::shapes::unnamed;
use crate::ir::*;

/// How many arguments come before the format string, for the macros that take one.
fn format_position(name: &str) -> Option<usize> {
    match name.strip_prefix("debug_").unwrap_or(name) {
        "format" | "format_args" | "anyhow" | "eyre" | "format_err" | "bail" | "panic" | "todo"
        | "unreachable" | "unimplemented" | "print" | "println" | "eprint" | "eprintln"
        | "trace" | "debug" | "info" | "warn" | "error" => Some(0),
        "assert" | "ensure" | "write" | "writeln" => Some(1),
        "assert_eq" | "assert_ne" => Some(2),
        _ => None,
    }
}

fn starts_item(token: &Flat<'_>) -> bool {
    matches!(
        token.kind(),
        "static" | "fn" | "struct" | "enum" | "impl" | "mod" | "trait" | "const" | "use" | "type"
    )
}

impl Rust<'_, '_> {
    pub(super) fn macro_call(&mut self, node: Flat<'_>) -> NodeId {
        let (Some(path), Some(tree)) = (node.field("macro"), node.child("token_tree")) else {
            return self.b.opaque(Vec::new(), node);
        };
        let callee = self.path(path);
        self.expand(callee, tree, node.into())
    }

    pub(super) fn expand(&mut self, callee: NodeId, tree: Flat<'_>, place: Place) -> NodeId {
        let name = self.b.facts.last_name(callee).cloned().unwrap_or_default();
        let special = match name.as_str() {
            "vec" | "smallvec" => Some(self.list(tree, place)),
            "matches" => self.matches(tree, place),
            "select" | "select_biased" => self.select(tree, place),
            _ => None,
        };
        if let Some(lowered) = special {
            return lowered;
        }
        let mut args = self.macro_arguments(tree);
        if let Some(position) = format_position(&name) {
            self.fill_format(&mut args, position);
        }
        match (name.as_str(), args.as_slice()) {
            ("format" | "format_args", [only]) => {
                if matches!(self.b.facts[only.value].kind, NodeKind::Template(_)) {
                    self.b.facts.nodes[only.value.index()].span = place.span;
                }
                only.value
            }
            ("bail", _) => self.bail(args, self.b.place_at(callee), place),
            _ => self.b.invoke(CallStyle::Macro, callee, args, place),
        }
    }

    /// Statements, as in `stream! { … }`, are one argument: a block.
    fn macro_arguments(&mut self, tree: Flat<'_>) -> Vec<Arg> {
        if tree.has(";")
            && let Some(block) = self.reparsed_block(&inner_tokens(tree))
        {
            return vec![unnamed(block)];
        }
        self.token_arguments(tree)
    }

    fn list(&mut self, tree: Flat<'_>, place: Place) -> NodeId {
        if tree.has(";") {
            return self.group(tree);
        }
        let items = self.token_arguments(tree).into_iter().map(|item| item.value).collect();
        self.b.add(NodeKind::List(items), place)
    }

    fn bail(&mut self, args: Vec<Arg>, name: Place, place: Place) -> NodeId {
        let anyhow = self.b.add(NodeKind::Name("anyhow".into()), name);
        let error = self.b.invoke(CallStyle::Macro, anyhow, args, place);
        let variant = self.b.add(NodeKind::Name("Err".into()), name);
        let failure = self.b.invoke(CallStyle::Plain, variant, vec![unnamed(error)], place);
        self.b.add(NodeKind::Return(Some(failure)), place)
    }

    fn matches(&mut self, tree: Flat<'_>, place: Place) -> Option<NodeId> {
        let mut tokens = inner_tokens(tree);
        tokens.pop_if(|last| last.kind() == ",");
        let value = *split_at_commas(&tokens).first()?;
        self.reparse("match x{", tokens.get(value.len() + 1..)?, "=>0}", |rust, root| {
            let pattern = root.descendants().find(|node| node.kind() == "match_pattern")?;
            let mut setup = Vec::new();
            let value = rust.token_expression(value)?;
            let subject = rust.b.hold(value, &mut setup);
            let test = rust.scoped(|rust| rust.arm_test(pattern, subject));
            let test = test.unwrap_or_else(|| rust.b.add(NodeKind::Bool(true), place));
            Some(rust.b.after(setup, test, place))
        })
    }

    /// Each `pattern = future => body` is an arm whose condition is not known.
    fn select(&mut self, tree: Flat<'_>, place: Place) -> Option<NodeId> {
        let tokens = inner_tokens(tree);
        let mut rest = tokens.as_slice();
        let mut arms = Vec::new();
        while let Some(arrow) = rest.iter().position(|token| token.kind() == "=>") {
            let (head, tail) = (&rest[..arrow], &rest[arrow + 1..]);
            let length = match tail.first() {
                Some(first) if self.text(*first).starts_with('{') => 1,
                _ => split_at_commas(tail).first().map_or(0, |body| body.len()),
            };
            let future = head.rsplit(|token| token.kind() == "=").next().unwrap_or(head);
            let awaited = self.chains_in(future);
            let condition = self.b.opaque(awaited, rest[arrow]);
            let body = self.token_expression(&tail[..length]);
            arms.extend(body.map(|body| Arm { condition, body, line: rest[arrow].line() }));
            rest = &tail[length..];
        }
        (!arms.is_empty())
            .then(|| self.b.add(NodeKind::If { arms: arms.into(), otherwise: None }, place))
    }

    /// Replaces a format string and the arguments after it with a `Template`.
    fn fill_format(&mut self, args: &mut Vec<Arg>, earliest: usize) {
        let format = args.iter().enumerate().skip(earliest).find_map(|(at, arg)| {
            match &self.b.facts[arg.value].kind {
                NodeKind::Text(text) if arg.name.is_none() => Some((at, text.clone())),
                _ => None,
            }
        });
        let Some((at, text)) = format.filter(|(_, text)| text.contains(['{', '}'])) else { return };
        let values = args.split_off(at + 1);
        let place = self.b.place_at(args[at].value);
        let mut unnumbered = values.iter();
        let mut parts = Vec::new();
        for piece in pieces(&text) {
            parts.extend(match piece {
                Piece::Text(text) => Some(self.b.add(NodeKind::Text(text.into()), place)),
                Piece::Hole("") => unnumbered.next().map(|arg| arg.value),
                Piece::Hole(name) => {
                    let by_name = values.iter().find(|arg| arg.name.as_deref() == Some(name));
                    let given = by_name.or(name.parse().ok().and_then(|at: usize| values.get(at)));
                    Some(given.map_or_else(|| self.b.reference(name, place), |arg| arg.value))
                }
            });
        }
        args[at].value = self.b.add(NodeKind::Template(parts.into()), place);
    }

    pub(super) fn declares_statics(&self, call: Flat<'_>) -> bool {
        call.child("token_tree").is_some_and(|tree| tree.has("static"))
    }

    /// A macro among items, such as `lazy_static!`. If it holds items, they are taken as written.
    pub(super) fn item_macro(&mut self, node: Flat<'_>, out: &mut Vec<NodeId>) {
        let tokens = node.child("token_tree").map(inner_tokens).unwrap_or_default();
        let lower = |rust: &mut Self, root: Flat<'_>| {
            rust.items(root, out);
            Some(())
        };
        if tokens.iter().any(starts_item) && self.reparse("", &tokens, "", lower).is_some() {
            return;
        }
        // Most likely a table or a language of its own, which no parse would help.
        let reparses_left = std::mem::take(&mut self.reparses_left);
        out.push(self.macro_call(node));
        self.reparses_left = reparses_left;
    }

    /// Each rule that expands to plain statements is a function called `name!`, with `$x` as its
    /// parameters. Its `Return` leaves the function that uses the macro.
    pub(super) fn macro_rules(&mut self, node: Flat<'_>, out: &mut Vec<NodeId>) {
        for rule in node.children() {
            let (Some(left), Some(right)) = (rule.field("left"), rule.field("right")) else {
                continue;
            };
            if right.descendants().any(|it| it.kind() == "token_repetition" || starts_item(&it)) {
                continue;
            }
            let lower = |rust: &mut Self, root: Flat<'_>| {
                let block = root.descendants().find(|it| it.kind() == "block")?;
                let (_, scope) = rust.b.open_flat(DeclKind::Function, None, rule);
                rust.b.decl().name =
                    format!("{}!", node.field("name").map_or("", |it| rust.text(it))).into();
                for name in left.descendants().filter(|it| it.kind() == "metavariable") {
                    rust.b.push_param(rust.text(name), None, name.line());
                }
                rust.b.decl().body = Some(rust.block(block));
                Some(rust.b.close_and_define(scope))
            };
            out.extend(self.reparse("{", &inner_tokens(right), "}", lower));
        }
    }
}

enum Piece<'a> {
    Text(String),
    /// A name, a position, or nothing.
    Hole(&'a str),
}

fn pieces(format: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let mut text = String::new();
    let mut rest = format;
    while let Some(at) = rest.find(['{', '}']) {
        text.push_str(&rest[..at]);
        let (brace, after) = rest[at..].split_at(1);
        match after.split_once('}').filter(|_| brace == "{" && !after.starts_with('{')) {
            Some((hole, after)) => {
                pieces.push(Piece::Text(std::mem::take(&mut text)));
                pieces.push(Piece::Hole(hole.split(':').next().unwrap_or("").trim()));
                rest = after;
            }
            None => {
                text.push_str(brace);
                rest = after.strip_prefix(brace).unwrap_or(after);
            }
        }
    }
    pieces.push(Piece::Text(text + rest));
    pieces.retain(|piece| !matches!(piece, Piece::Text(text) if text.is_empty()));
    pieces
}
