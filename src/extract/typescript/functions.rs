//! Lowers functions, methods and closures.

use super::*;
use crate::extract::script::assign;

impl<'a> Lowering<'a, '_> {
    /// `part` is anything with parameters; it may lack a body.
    pub(super) fn function(
        &mut self,
        kind: DeclKind,
        naming: Naming<'_>,
        part: Flat<'a>,
        decorators: &[Flat<'a>],
    ) -> DeclId {
        let (decl, scope) = self.open(kind, naming, part);
        self.decorate(decorators.iter().copied());
        self.generics(part);
        self.builder.decl().flags.is_property = part.has("get");
        let mut statements = Vec::new();
        let parameters = part.field("parameter").into_iter().chain(part.children_of("parameters"));
        parameters.for_each(|parameter| self.parameter(parameter, &mut statements));
        self.builder.decl().ty = part.field("return_type").map(|ty| self.ty(ty));
        if let Some(body) = part.field("body") {
            if body.is("statement_block") {
                self.hoist_vars(body);
                self.statements(body, &mut statements);
            } else {
                let value = self.expression(body);
                statements.push(self.add(NodeKind::Return(Some(value)), body));
            }
            self.builder.decl().body = Some(self.builder.block(statements, body));
        }
        self.builder.close_decl(scope);
        decl
    }

    pub(super) fn decorate(&mut self, parts: impl Iterator<Item = Flat<'a>>) {
        let decorators = self.decorators(parts);
        self.builder.decl().annotations.extend(decorators);
    }

    fn decorators(&mut self, parts: impl Iterator<Item = Flat<'a>>) -> Vec<NodeId> {
        parts.filter(|part| part.is("decorator")).map(|part| self.expression(part)).collect()
    }

    fn parameter(&mut self, part: Flat<'a>, out: &mut Vec<NodeId>) {
        let pattern = part.field("pattern").unwrap_or(part);
        if pattern.is("this") || pattern.is("ERROR") {
            return;
        }
        let is_rest = pattern.is("rest_pattern");
        let pattern = pattern.first().filter(|_| is_rest).unwrap_or(pattern);
        let annotations = self.decorators(part.children());
        let default = part.field("value").map(|value| self.expression(value));
        let ty = self.annotated_type(part);
        let origin = Origin::Param(self.builder.decl().params.len() as u32);
        let local = self.receive(pattern, ty, origin, out);
        let line = pattern.line();
        self.builder.decl().params.push(Param { local, default, annotations, is_rest, line });
        if is_parameter_property(part) {
            let this = self.add(NodeKind::This, part);
            let target = self.builder.member(this, pattern, part);
            let value = self.add(NodeKind::Local(local), pattern);
            out.push(self.add(assign(target, value), part));
        }
    }
}

/// `constructor(private x: T)` also declares a field.
pub(super) fn is_parameter_property(parameter: Flat<'_>) -> bool {
    let is_modifier = |token: Flat<'_>| {
        matches!(token.kind(), "accessibility_modifier" | "readonly" | "override_modifier")
    };
    parameter.tokens().any(is_modifier)
}
