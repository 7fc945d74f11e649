//! Lowers assignments: the first to a name declares it, as a local, a variable or a field.

use super::*;
use crate::extract::script::assign;

impl<'a> Lowering<'a, '_> {
    pub(super) fn assignment(&mut self, part: Flat<'a>, out: &mut Vec<NodeId>) {
        let Some(left) = part.field("left") else { return };
        let right = part.field("right");
        if let Some(inner) = right.filter(|right| right.is("assignment")) {
            self.assignment(inner, out);
            let value = self.operand(inner, "left");
            return self.bind(left, value, part, out);
        }
        if self.declares_member(left) {
            return out.push(self.member(left, part));
        }
        let ty = part.field("type").map(|ty| self.ty(ty));
        let value = right.map(|right| self.expression(right));
        if let Some(local) = self.claim(left, &ty, Origin::Let(value)) {
            out.push(self.add(NodeKind::Let { local, value }, part));
        } else if let Some(value) = value {
            // `self.x: T = v` has no declaration to carry `T`.
            let ty = ty.filter(|_| left.is("attribute"));
            let value = ty.map_or(value, |ty| self.builder.cast_to(value, ty, part));
            self.bind(left, value, part, out);
        }
    }

    /// Whether assigning to `target` makes a new variable of the module or field of the class.
    fn declares_member(&mut self, target: Flat<'a>) -> bool {
        target.is("identifier")
            && !self.is_in_function()
            && self.own_local(target.text()).is_none()
            && self.frame.settled.insert(target.text())
    }

    fn member_kind(&mut self) -> DeclKind {
        if self.builder.decl().kind == DeclKind::Class {
            DeclKind::Field
        } else {
            DeclKind::Variable
        }
    }

    fn member(&mut self, name: Flat<'a>, assignment: Flat<'a>) -> NodeId {
        let (annotation, right) = (assignment.field_text("type"), assignment.field("right"));
        let kind = self.member_kind();
        if kind == DeclKind::Variable {
            if last_segment(annotation) == "TypeAlias" || right.is_some_and(types::is_surely_a_type)
            {
                return self.alias(name, right, assignment);
            }
            if let Some(lambda) = right.filter(|right| right.is("lambda")) {
                let decl = self.function(DeclKind::Function, Some(name), lambda, &[]);
                return self.add(NodeKind::Define(decl), assignment);
            }
        }
        let (_, scope) = script::open_decl(self.builder, kind, name.text(), Some(name), assignment);
        let qualifier = last_segment(annotation.split('[').next().unwrap_or(annotation));
        self.builder.decl().flags.is_constant = qualifier == "Final";
        self.builder.decl().flags.is_static = qualifier == "ClassVar";
        self.builder.decl().ty = assignment.field("type").map(|ty| self.ty(ty));
        self.builder.decl().body = right.map(|right| self.expression(right));
        self.builder.close_and_define(scope)
    }

    pub(super) fn alias(
        &mut self,
        name: Flat<'a>,
        ty: Option<Flat<'a>>,
        whole: Flat<'a>,
    ) -> NodeId {
        let (_, scope) =
            script::open_decl(self.builder, DeclKind::Alias, name.text(), Some(name), whole);
        self.builder.decl().ty = ty.map(|ty| self.ty(ty));
        self.builder.close_and_define(scope)
    }

    fn own_local(&self, name: &str) -> Option<LocalId> {
        let is_own = |local: &LocalId| self.builder.facts[*local].owner == self.builder.current();
        self.builder.lookup(name).filter(is_own)
    }

    /// The local that `target` becomes, if it is a name that this function has not bound yet.
    pub(super) fn claim(
        &mut self,
        target: Flat<'a>,
        ty: &Option<TypeRef>,
        origin: Origin,
    ) -> Option<LocalId> {
        let name = target.text();
        if !target.is("identifier") || !self.is_in_function() || self.frame.settled.contains(name) {
            return None;
        }
        let Some(id) = self.own_local(name) else {
            return Some(self.builder.declare(name, ty.clone(), origin));
        };
        self.unbound.remove(&id).then(|| {
            let local = &mut self.builder.facts.locals[id.index()];
            (local.ty, local.origin) = (ty.clone(), origin);
            id
        })
    }

    /// Gives `value` to a name, a member or a pattern of them.
    pub(super) fn bind(
        &mut self,
        target: Flat<'a>,
        value: NodeId,
        place: Flat<'a>,
        out: &mut Vec<NodeId>,
    ) {
        if is_pattern(target) {
            let tuple = self.builder.hold(value, out);
            for (element, item) in self.items(target, tuple) {
                if self.claim(element, &None, Origin::Alias(item)).is_none() {
                    self.bind(element, item, element, out);
                }
            }
        } else if self.declares_member(target) {
            let kind = self.member_kind();
            let (_, scope) =
                script::open_decl(self.builder, kind, target.text(), Some(target), target);
            self.builder.decl().body = Some(value);
            self.builder.decl().flags.is_symbol = kind == DeclKind::Variable;
            out.push(self.builder.close_and_define(scope));
        } else if let Some(local) = self.claim(target, &None, Origin::Let(Some(value))) {
            out.push(self.add(NodeKind::Let { local, value: Some(value) }, place));
        } else {
            let target = self.expression(target);
            out.push(self.add(assign(target, value), place));
        }
    }

    /// Each element of `pattern` with its part of `tuple`. After a star, positions are not known.
    fn items(&mut self, pattern: Flat<'a>, tuple: NodeId) -> Vec<(Flat<'a>, NodeId)> {
        let mut is_past_star = false;
        let item = |(element, position): (Flat<'a>, u32)| {
            let starred = element.first().filter(|_| element.kind().starts_with("list_splat"));
            is_past_star |= starred.is_some();
            let item = match is_past_star {
                true => self.builder.opaque(vec![tuple], element),
                false => self.add(NodeKind::Item { tuple, position }, element),
            };
            (starred.unwrap_or(element), item)
        };
        pattern.children().zip(0..).map(item).collect()
    }

    /// A new local for a loop's variable; for a pattern, a temporary with aliases.
    pub(super) fn receive(&mut self, target: Flat<'a>, origin: Origin) -> LocalId {
        let name = if target.is("identifier") { target.text() } else { "" };
        let local = self.builder.declare(name, None, origin);
        if is_pattern(target) {
            let tuple = self.add(NodeKind::Local(local), target);
            for (element, item) in self.items(target, tuple) {
                self.receive(element, Origin::Alias(item));
            }
        }
        local
    }

    /// Declares a function's names at its start if it holds a closure, which may use one of them
    /// before the line that binds it.
    pub(super) fn declare_for_closures(&mut self, body: Flat<'a>) {
        let is_scope =
            |part: Flat<'_>| matches!(part.kind(), "function_definition" | "class_definition");
        if !body.contains("function_definition") {
            return;
        }
        for part in body.below(|part| !is_scope(part)) {
            let name = match part.kind() {
                "function_definition" => part.field("name"),
                "assignment" => part.field("left"),
                "global_statement" | "nonlocal_statement" => {
                    self.frame.settled.extend(part.children().map(Flat::text));
                    None
                }
                _ => None,
            };
            let local = name.and_then(|name| self.claim(name, &None, Origin::Let(None)));
            self.unbound.extend(local);
        }
    }
}

fn is_pattern(target: Flat<'_>) -> bool {
    matches!(target.kind(), "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" | "list")
}
