//! Modifiers that leave no node in the neutral form, and that later stages ask about.

use crate::ir::{FileFacts, Language, NodeKind};
use crate::load::SourceFile;

pub fn add(file: &SourceFile, facts: &mut FileFacts) {
    let from = |offset: u32| file.text.get(offset as usize..).unwrap_or("");
    let address = match file.language {
        Language::Go => "&",
        Language::Rust => "&mut ",
        Language::TypeScript | Language::Python => {
            for at in 0..facts.decls.len() {
                let decl = &facts.decls[at];
                let Some(body) = decl.body.filter(|_| decl.kind.is_callable()) else { continue };
                let head = file.text.get(decl.span.start as usize..facts[body].span.start as usize);
                let mut words = head.unwrap_or("").split(|c: char| !c.is_alphanumeric());
                facts.decls[at].flags.is_async = words.any(|word| word == "async");
            }
            let is_awaited = |node: &crate::ir::NodeId| {
                let before = file.text.get(..facts[*node].span.start as usize).unwrap_or("");
                facts.call(*node).is_some()
                    && before.trim_end_matches([' ', '\t', '\r', '\n', '(']).ends_with("await")
            };
            facts.awaited = facts.node_ids().filter(is_awaited).collect();
            return;
        }
        Language::Java => return,
    };
    let is_lent = |node: &crate::ir::NodeId| {
        let crate::ir::Node { kind, span, .. } = &facts[*node];
        let before = file.text.get(..span.start as usize).unwrap_or("");
        matches!(kind, NodeKind::Local(_))
            && (before.ends_with(address) || from(span.start).starts_with(address))
    };
    facts.lent = facts.node_ids().filter(is_lent).collect();
}
