//! Java imports, types and their members.

use super::Java;
use crate::extract::flat::{Flat, children_of};
use crate::ir::*;

impl Java<'_, '_> {
    pub(super) fn file(&mut self, root: Flat<'_>) {
        self.members(Some(root), Vec::new());
    }

    /// Gives the open declaration its body: `statements`, then the members in `holder`.
    fn members(&mut self, holder: Option<Flat<'_>>, mut statements: Vec<NodeId>) {
        let Some(holder) = holder else { return };
        holder.children().for_each(|member| self.member(member, &mut statements));
        self.b.decl().body = Some(self.b.block(statements, holder));
    }

    pub(super) fn member(&mut self, node: Flat<'_>, out: &mut Vec<NodeId>) {
        let lowered = match node.kind() {
            "method_declaration" | "annotation_type_element_declaration" => {
                self.method(DeclKind::Method, node)
            }
            "constructor_declaration" | "compact_constructor_declaration" => {
                self.method(DeclKind::Constructor, node)
            }
            "class_declaration" | "record_declaration" => self.class(DeclKind::Class, node),
            "interface_declaration" | "annotation_type_declaration" => {
                self.class(DeclKind::Interface, node)
            }
            "enum_declaration" => self.class(DeclKind::Enum, node),
            "enum_constant" => self.variant(node),
            "field_declaration" | "constant_declaration" | "local_variable_declaration" => {
                return node.fields("declarator").for_each(|it| out.push(self.field(node, it)));
            }
            "block" => self.body(node),
            "static_initializer" | "enum_body_declarations" | "ERROR" => {
                return node.children().for_each(|inner| self.member(inner, out));
            }
            "import_declaration" => return self.import(node),
            "package_declaration" => {
                self.b.facts.package = node.children().last().map(|name| self.text(name).into());
                return;
            }
            _ => return,
        };
        out.push(lowered);
    }

    fn import(&mut self, node: Flat<'_>) {
        let Some(path) = node.first() else { return };
        if node.has("asterisk") {
            self.b.push_import(self.text(path), Imported::All, "", node.line());
        } else if let Some(scope) = path.field("scope") {
            let name = self.name_in(path);
            self.b.push_import(self.text(scope), Imported::Named(name.into()), name, node.line());
        }
    }

    fn modifiers(&mut self, node: Flat<'_>) {
        self.b.decl().annotations = self.annotations(node);
        let has = |keyword| node.child("modifiers").is_some_and(|all| all.has(keyword));
        let is_implied = node.kind() == "constant_declaration";
        let flags = &mut self.b.decl().flags;
        flags.is_static = is_implied || has("static");
        flags.is_constant = is_implied || has("final");
    }

    fn signature(&mut self, node: Flat<'_>) {
        self.modifiers(node);
        self.b.decl().generics = self.generics(node);
        self.b.decl().bases = self.bases(node);
    }

    fn class(&mut self, kind: DeclKind, node: Flat<'_>) -> NodeId {
        let (_, scope) = self.b.open_flat(kind, node.field("name"), node);
        self.signature(node);
        let components =
            children_of(node.field("parameters")).map(|it| self.component(it)).collect();
        self.members(node.field("body"), components);
        self.b.close_and_define(scope)
    }

    /// The body of `new T() { … }`.
    pub(super) fn anonymous_class(&mut self, base: TypeRef, body: Flat<'_>) -> NodeId {
        let (id, scope) = self.b.open_flat(DeclKind::Class, None, body);
        self.b.decl().bases.push(base);
        self.members(Some(body), Vec::new());
        self.b.close_decl(scope);
        self.b.add(NodeKind::Function(id), body)
    }

    fn component(&mut self, node: Flat<'_>) -> NodeId {
        let named = node.child("variable_declarator").unwrap_or(node);
        let (_, scope) = self.b.open_flat(DeclKind::Field, named.field("name"), node);
        self.modifiers(node);
        self.b.decl().flags.is_constant = true;
        self.b.decl().ty = self.parameter_type(node);
        self.b.close_and_define(scope)
    }

    fn field(&mut self, node: Flat<'_>, declarator: Flat<'_>) -> NodeId {
        let (_, scope) = self.b.open_flat(DeclKind::Field, declarator.field("name"), node);
        self.modifiers(node);
        self.b.decl().ty = self.declared_type(node, declarator);
        self.b.decl().body = declarator.field("value").map(|value| self.expression(value));
        self.b.close_and_define(scope)
    }

    fn variant(&mut self, node: Flat<'_>) -> NodeId {
        let (_, scope) = self.b.open_flat(DeclKind::Variant, node.field("name"), node);
        self.modifiers(node);
        if let Some(arguments) = node.field("arguments") {
            let values = arguments.children().map(|argument| self.expression(argument)).collect();
            self.b.decl().body = Some(self.b.add(NodeKind::Tuple(values), arguments));
        }
        children_of(node.field("body")).for_each(|member| self.member(member, &mut Vec::new()));
        self.b.close_and_define(scope)
    }

    fn method(&mut self, kind: DeclKind, node: Flat<'_>) -> NodeId {
        let class = self.b.current();
        let (_, scope) = self.b.open_flat(kind, node.field("name"), node);
        self.signature(node);
        self.b.decl().ty = self.declared_type(node, node);
        if node.kind() == "compact_constructor_declaration" {
            self.components_as_parameters(class);
        }
        children_of(node.field("parameters")).for_each(|parameter| self.parameter(parameter));
        self.b.decl().body = match (node.field("body"), node.field("value")) {
            (Some(body), _) => Some(self.body(body)),
            (None, default) => default.map(|default| self.returning(default)),
        };
        self.b.close_and_define(scope)
    }

    fn components_as_parameters(&mut self, record: DeclId) {
        for child in self.b.facts[record].children.clone() {
            let field = &self.b.facts[child];
            if field.kind == DeclKind::Field && !field.flags.is_static {
                let (name, ty, line) = (field.name.clone(), field.ty.clone(), field.line);
                self.b.push_param(&name, ty, line);
            }
        }
    }

    fn parameter_type(&mut self, node: Flat<'_>) -> Option<TypeRef> {
        if node.kind() != "spread_parameter" {
            return self.declared_type(node, node);
        }
        let element = node.children().find(|child| child.kind() != "modifiers")?;
        Some(TypeRef::List(Box::new(self.ty(element))))
    }

    fn parameter(&mut self, node: Flat<'_>) {
        let named = node.child("variable_declarator").unwrap_or(node);
        let name = match node.kind() {
            "receiver_parameter" => return,
            "identifier" => self.text(node),
            _ => self.name_in(named),
        };
        let (ty, annotations) = (self.parameter_type(node), self.annotations(node));
        let param = self.b.push_param(name, ty, named.field("name").unwrap_or(node).line());
        param.annotations = annotations;
        param.is_rest = node.kind() == "spread_parameter";
    }

    pub(super) fn lambda(&mut self, node: Flat<'_>) -> NodeId {
        let (id, scope) = self.b.open_flat(DeclKind::Closure, None, node);
        match node.field("parameters") {
            Some(only) if only.kind() == "identifier" => self.parameter(only),
            list => children_of(list).for_each(|parameter| self.parameter(parameter)),
        }
        self.b.decl().body = node.field("body").map(|body| match body.kind() {
            "block" => self.body(body),
            _ => self.returning(body),
        });
        self.b.close_decl(scope);
        self.b.add(NodeKind::Function(id), node)
    }

    fn returning(&mut self, expression: Flat<'_>) -> NodeId {
        let value = self.expression(expression);
        let exit = self.b.add(NodeKind::Return(Some(value)), expression);
        self.b.block(vec![exit], expression)
    }
}
