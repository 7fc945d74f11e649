//! Rust attributes.

use super::Rust;
use super::tokens::{inner_tokens, split_at_commas};
use crate::extract::builder::Place;
use crate::extract::flat::Flat;
use crate::extract::shapes::unnamed;
use crate::ir::*;

impl Rust<'_, '_> {
    /// `#[test]`, `#[tokio::test]`, `#[cfg(test)]`, `#[cfg(all(test, …))]` and the like.
    pub(super) fn marks_test(&self, attribute: Flat<'_>) -> bool {
        let path = attribute.first().map_or("", |path| self.text(path));
        match path.rsplit("::").next() {
            Some("test" | "rstest" | "bench" | "test_case") => true,
            Some("cfg") => {
                attribute.field("arguments").is_some_and(|it| self.needs_test(&inner_tokens(it)))
            }
            _ => false,
        }
    }

    fn needs_test(&self, predicate: &[Flat<'_>]) -> bool {
        match predicate {
            [word] => self.text(*word) == "test",
            [word, list] if self.text(*word) == "all" => {
                split_at_commas(&inner_tokens(*list)).into_iter().any(|part| self.needs_test(part))
            }
            _ => false,
        }
    }

    pub(super) fn annotations(&mut self, attributes: &[Flat<'_>]) -> Vec<NodeId> {
        let mut out = Vec::new();
        for &attribute in attributes {
            let Some(path) = attribute.first() else { continue };
            let arguments = attribute.field("arguments");
            if self.text(path) == "cfg_attr" {
                self.conditional_annotations(arguments, &mut out);
                continue;
            }
            let callee = self.path(path);
            let value = attribute.field("value").map(|value| self.expression(value));
            out.push(self.annotation(callee, arguments, value, attribute.into()));
        }
        out
    }

    /// The attributes in `cfg_attr(predicate, …)` are taken to apply, unless only tests get them.
    fn conditional_annotations(&mut self, arguments: Option<Flat<'_>>, out: &mut Vec<NodeId>) {
        let tokens = arguments.map(inner_tokens).unwrap_or_default();
        let parts = split_at_commas(&tokens);
        let Some((_, attributes)) = parts.split_first().filter(|(when, _)| !self.needs_test(when))
        else {
            return;
        };
        for attribute in attributes {
            let end = attribute.iter().position(|token| matches!(token.kind(), "token_tree" | "="));
            let (path, rest) = attribute.split_at(end.unwrap_or(attribute.len()));
            let Some(callee) = self.token_expression(path) else { continue };
            let arguments = rest.first().copied().filter(|token| token.kind() == "token_tree");
            let value = rest.get(1..).and_then(|value| self.token_expression(value));
            let place = path[0].through(attribute[attribute.len() - 1]);
            out.push(self.annotation(callee, arguments, value, place));
        }
    }

    fn annotation(
        &mut self,
        callee: NodeId,
        arguments: Option<Flat<'_>>,
        value: Option<NodeId>,
        place: Place,
    ) -> NodeId {
        let mut args = arguments.map_or(Vec::new(), |tree| self.token_arguments(tree));
        args.extend(value.map(unnamed));
        self.b.invoke(CallStyle::Annotation, callee, args, place)
    }
}
