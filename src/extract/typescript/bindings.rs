//! Lowers variable declarations and patterns, and hoists their names.

use super::*;
use crate::extract::script::{assign, binary};

/// What the names in a pattern become.
#[derive(Clone, Copy)]
pub(super) enum Binding {
    /// New locals: those of a parameter, a loop or a `catch`.
    Fresh,
    /// Locals that `hoist` has declared.
    Hoisted,
    /// Variables of a module or namespace.
    TopLevel { is_constant: bool },
    /// Nothing new: they are assigned to.
    Assigned,
}

impl<'a> Lowering<'a, '_> {
    /// Declares the names of a block at its start, where a closure can already use them.
    pub(super) fn hoist(&mut self, statements: impl Iterator<Item = Flat<'a>>) {
        for statement in statements {
            match statement.kind() {
                "lexical_declaration" => self.hoist_declarators(statement),
                "function_declaration" | "generator_function_declaration" => {
                    self.hoist_name(statement.field_text("name"));
                }
                _ => {}
            }
        }
    }

    /// A `var` belongs to its function, whichever block it stands in.
    pub(super) fn hoist_vars(&mut self, body: Flat<'a>) {
        if self.has_var {
            let holds_statements = |part: Flat<'_>| part.field("parameters").is_none();
            for part in body.below(holds_statements) {
                if part.is("variable_declaration") {
                    self.hoist_declarators(part);
                }
            }
        }
    }

    fn hoist_declarators(&mut self, declaration: Flat<'a>) {
        let is_var = declaration.is("variable_declaration");
        for declarator in declaration.children().filter(|part| !modules::is_import(*part)) {
            for name in declarator.field("name").into_iter().flat_map(bound_names) {
                let owner = self.builder.lookup(name).map(|local| self.builder.facts[local].owner);
                if !(is_var && owner == Some(self.builder.current())) {
                    self.hoist_name(name);
                }
            }
        }
    }

    fn hoist_name(&mut self, name: &str) {
        self.unbound.insert(self.builder.declare(name, None, Origin::Let(None)));
    }

    /// The local that a declaration of `name` binds; nothing if a `var` is declared again.
    fn claim(&mut self, name: &str, ty: Option<TypeRef>, origin: Origin) -> Option<LocalId> {
        let current = self.builder.current();
        let own = self.builder.lookup(name).filter(|id| self.builder.facts[*id].owner == current);
        let Some(id) = own else { return Some(self.builder.declare(name, ty, origin)) };
        self.unbound.remove(&id).then(|| {
            let local = &mut self.builder.facts.locals[id.index()];
            (local.ty, local.origin) = (ty, origin);
            id
        })
    }

    pub(super) fn bind_local(
        &mut self,
        name: &str,
        ty: Option<TypeRef>,
        value: Option<NodeId>,
        place: Flat<'a>,
        out: &mut Vec<NodeId>,
    ) {
        if let Some(local) = self.claim(name, ty, Origin::Let(value)) {
            out.push(self.add(NodeKind::Let { local, value }, place));
        } else if let Some(value) = value {
            let target = self.builder.reference(name, place);
            out.push(self.add(assign(target, value), place));
        }
    }

    pub(super) fn local_variables(&mut self, declaration: Flat<'a>, out: &mut Vec<NodeId>) {
        for declarator in declaration.children() {
            let Some(pattern) = declarator.field("name") else { continue };
            let value = declarator.field("value");
            if modules::is_import(declarator) {
                self.required_names(declarator);
            } else if pattern.is("identifier") {
                let ty = self.annotated_type(declarator);
                let value = value.map(|value| self.stored_value(value, Naming::by(Some(pattern))));
                self.bind_local(pattern.text(), ty, value, declarator, out);
            } else {
                let value = self.typed_value(declarator);
                self.destructure(pattern, value, Binding::Hoisted, out);
            }
        }
    }

    fn stored_value(&mut self, value: Flat<'a>, naming: Naming<'a>) -> NodeId {
        let inner = unwrapped(value);
        if !is_function(inner) {
            return self.value(value, naming);
        }
        let decl = self.function(DeclKind::Function, naming, inner, &[]);
        self.add(NodeKind::Function(decl), inner)
    }

    /// The value of `const { a }: T = value`, which has no local to carry `T`.
    pub(super) fn typed_value(&mut self, declarator: Flat<'a>) -> NodeId {
        let value = self.operand(declarator, "value");
        match self.annotated_type(declarator) {
            Some(ty) => self.add(NodeKind::Cast { value, ty: Box::new(ty) }, declarator),
            None => value,
        }
    }

    pub(super) fn destructure(
        &mut self,
        pattern: Flat<'a>,
        value: NodeId,
        binding: Binding,
        out: &mut Vec<NodeId>,
    ) {
        match pattern.kind() {
            "object_pattern" => {
                let object = self.builder.hold(value, out);
                for member in pattern.children() {
                    let (key, target) = match member.kind() {
                        "pair_pattern" => (member.field("key"), member.field("value")),
                        "object_assignment_pattern" => (member.field("left"), Some(member)),
                        _ => (Some(member), Some(member)),
                    };
                    if let (Some(key), Some(target)) = (key, target) {
                        let projection = self.projection(object, key);
                        self.destructure(target, projection, binding, out);
                    }
                }
            }
            "array_pattern" => {
                let tuple = self.builder.hold(value, out);
                let mut position = 0;
                for token in pattern.all_children().filter(|t| t.is_named() || t.is(",")) {
                    let item = match token.kind() {
                        "," => {
                            position += 1;
                            continue;
                        }
                        "rest_pattern" => NodeKind::Other(Box::new([tuple])),
                        _ => NodeKind::Item { tuple, position },
                    };
                    let item = self.add(item, token);
                    self.destructure(token, item, binding, out);
                }
            }
            "assignment_pattern" | "object_assignment_pattern" | "rest_pattern" => {
                let default = pattern.field("right").map(|default| self.expression(default));
                let value = default.map_or(value, |default| {
                    binary(self.builder, BinaryOp::Coalesce, (value, default), pattern)
                });
                if let Some(target) = pattern.first() {
                    self.destructure(target, value, binding, out);
                }
            }
            _ => self.bind_target(pattern, value, binding, out),
        }
    }

    fn projection(&mut self, object: NodeId, key: Flat<'a>) -> NodeId {
        let kind = match key.kind() {
            // What is left has no key that the whole lacks.
            "rest_pattern" => return object,
            "computed_property_name" | "number" => NodeKind::Index { object, index: self.key(key) },
            _ => NodeKind::Member { object, name: key_text(key).into() },
        };
        self.add(kind, key)
    }

    fn bind_target(&mut self, target: Flat<'a>, value: NodeId, to: Binding, out: &mut Vec<NodeId>) {
        let name = target.text();
        let is_projection = matches!(
            self.builder.facts[value].kind,
            NodeKind::Member { .. } | NodeKind::Item { .. }
        );
        let origin = if is_projection { Origin::Alias(value) } else { Origin::Let(Some(value)) };
        let local = match to {
            _ if !is_name(target) => None,
            Binding::Assigned => None,
            Binding::Fresh => Some(self.builder.declare(name, None, origin)),
            Binding::Hoisted => self.claim(name, None, origin),
            Binding::TopLevel { is_constant } => {
                let (decl, scope) = self.open(DeclKind::Variable, Naming::by(Some(target)), target);
                self.builder.decl().body = Some(value);
                *self.flags(decl) = Flags { is_constant, is_symbol: true, ..Flags::default() };
                self.builder.close_decl(scope);
                return self.define(decl, target, out);
            }
        };
        let statement = match local {
            Some(_) if is_projection => return,
            Some(local) => NodeKind::Let { local, value: Some(value) },
            None if is_name(target) => assign(self.builder.reference(name, target), value),
            None => assign(self.expression(target), value),
        };
        out.push(self.add(statement, target));
    }
}

fn is_name(part: Flat<'_>) -> bool {
    matches!(part.kind(), "identifier" | "shorthand_property_identifier_pattern")
}

/// The names that a name or pattern binds.
pub(super) fn bound_names(pattern: Flat<'_>) -> impl Iterator<Item = &str> {
    let binds = |part: Flat<'_>| !matches!(part.role(), "key" | "right");
    let parts = [pattern].into_iter().chain(pattern.below(binds));
    parts.filter(move |part| is_name(*part) && binds(*part)).map(Flat::text)
}
