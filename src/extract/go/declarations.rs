//! Go imports, functions, types, constants and variables.

use super::Go;
use crate::extract::flat::{Flat, children_of};
use crate::ir::*;

impl Go<'_, '_> {
    pub(super) fn file(&mut self, root: Flat<'_>) {
        let mut statements = Vec::new();
        root.children().for_each(|child| self.top_level(child, &mut statements));
        self.b.decl().body = Some(self.b.block(statements, root));
    }

    fn top_level(&mut self, node: Flat<'_>, out: &mut Vec<NodeId>) {
        match node.kind() {
            "package_clause" => {
                self.b.facts.package = node.first().map(|name| self.text(name).into())
            }
            "import_spec" => self.import(node),
            "function_declaration" => out.push(self.named_function(DeclKind::Function, node)),
            "method_declaration" => out.push(self.named_function(DeclKind::Method, node)),
            "type_declaration" => self.types(node, out),
            "const_declaration" | "var_declaration" => self.values(node, out),
            "import_declaration" | "import_spec_list" | "ERROR" => {
                node.children().for_each(|child| self.top_level(child, out))
            }
            _ => {}
        }
    }

    fn import(&mut self, spec: Flat<'_>) {
        let Some(path) = spec.field("path") else { return };
        let (item, local) = match spec.field("name").map_or("", |name| self.text(name)) {
            "." => (Imported::All, ""),
            // Not empty, which would bind the package's own name.
            alias => (Imported::Module, alias),
        };
        self.b.push_import(&self.string(path), item, local, spec.line());
    }

    fn named_function(&mut self, kind: DeclKind, node: Flat<'_>) -> NodeId {
        let (_, scope) = self.b.open_flat(kind, node.field("name"), node);
        let outer = self.receiver;
        if let Some(receiver) = node.field("receiver").and_then(Flat::first) {
            self.receiver = receiver.field("name").map_or("", |name| self.text(name));
            self.b.decl().receiver = Some(self.type_in(receiver, "type"));
        }
        self.function(node);
        self.receiver = outer;
        self.b.close_and_define(scope)
    }

    pub(super) fn closure(&mut self, node: Flat<'_>) -> NodeId {
        let (id, scope) = self.b.open_flat(DeclKind::Closure, None, node);
        self.function(node);
        self.b.close_decl(scope);
        self.b.add(NodeKind::Function(id), node)
    }

    /// Fills the open declaration. Parameters, results and the body share one scope.
    fn function(&mut self, node: Flat<'_>) {
        self.b.decl().generics = self.generics(node);
        self.b.decl().ty = self.result_type(node);
        let outer_results = std::mem::take(&mut self.results);
        self.scoped(|go| {
            children_of(node.field("parameters")).for_each(|parameter| go.parameter(parameter));
            let Some(body) = node.field("body") else { return };
            let mut statements = go.named_results(node);
            go.statements(body, &mut statements);
            go.b.decl().body = Some(go.b.block(statements, body));
        });
        self.results = outer_results;
    }

    fn parameter(&mut self, node: Flat<'_>) {
        let ty = self.parameter_type(node);
        let unnamed = node.field("name").is_none().then_some(node);
        for name in node.fields("name").chain(unnamed) {
            let text = if unnamed.is_some() { "" } else { self.binding_name(name) };
            let param = self.b.push_param(text, Some(ty.clone()), name.line());
            param.is_rest = node.kind() == "variadic_parameter_declaration";
        }
    }

    fn named_results(&mut self, function: Flat<'_>) -> Vec<NodeId> {
        let list = function.field("result").filter(|result| result.kind() == "parameter_list");
        let mut statements = Vec::new();
        for result in children_of(list) {
            for name in result.fields("name") {
                let ty = self.type_in(result, "type");
                let (local, statement) =
                    self.b.define(self.binding_name(name), Some(ty), None, name);
                self.results.push(local);
                statements.push(statement);
            }
        }
        statements
    }

    pub(super) fn types(&mut self, declaration: Flat<'_>, out: &mut Vec<NodeId>) {
        for spec in declaration.children() {
            let Some(ty) = spec.field("type") else { continue };
            let kind = match ty.kind() {
                "interface_type" => DeclKind::Interface,
                "struct_type" => DeclKind::Class,
                _ if spec.kind() == "type_alias" => DeclKind::Alias,
                _ => DeclKind::Class,
            };
            let (_, scope) = self.b.open_flat(kind, spec.field("name"), spec);
            self.b.decl().generics = self.generics(spec);
            let mut members = Vec::new();
            match ty.kind() {
                "interface_type" => {
                    ty.children().for_each(|it| self.interface_member(it, &mut members))
                }
                "struct_type" => {
                    children_of(ty.first()).for_each(|it| self.field(it, &mut members))
                }
                _ => self.b.decl().ty = Some(self.ty(ty)),
            }
            if self.b.decl().ty.is_none() {
                self.b.decl().body = Some(self.b.block(members, ty));
            }
            out.push(self.b.close_and_define(scope));
        }
    }

    fn interface_member(&mut self, node: Flat<'_>, out: &mut Vec<NodeId>) {
        if node.kind() == "method_elem" {
            out.push(self.named_function(DeclKind::Method, node));
        } else {
            let base = self.ty(node);
            self.b.decl().bases.push(base);
        }
    }

    fn field(&mut self, node: Flat<'_>, out: &mut Vec<NodeId>) {
        let Some(ty) = node.field("type") else { return };
        let embedded = node.field("name").is_none().then(|| type_name(ty));
        if embedded.is_some() {
            let base = self.ty(ty);
            self.b.decl().bases.push(base);
        }
        for name in node.fields("name").chain(embedded) {
            let (_, scope) = self.b.open_flat(DeclKind::Field, Some(name), node);
            self.b.decl().ty = Some(self.ty(ty));
            self.b.decl().annotations = self.tags(node);
            self.b.decl().flags.is_embedded = embedded.is_some();
            out.push(self.b.close_and_define(scope));
        }
    }

    /// A `const` or `var` group. A constant with no value repeats the type and value before it.
    pub(super) fn values(&mut self, declaration: Flat<'_>, out: &mut Vec<NodeId>) {
        let is_constant = declaration.kind() == "const_declaration";
        let group = declaration.child("var_spec_list").unwrap_or(declaration);
        let mut last_valued = None;
        for (position, spec) in group.children().enumerate() {
            if !is_constant || spec.field("value").is_some() {
                last_valued = Some(spec);
            }
            let source = last_valued.unwrap_or(spec);
            self.iota = is_constant.then_some(position);
            if self.b.current() == DeclId::MODULE {
                self.variables(spec, source, out);
            } else {
                self.locals(spec, source, out);
            }
        }
        self.iota = None;
    }

    fn variables(&mut self, spec: Flat<'_>, source: Flat<'_>, out: &mut Vec<NodeId>) {
        let values: Vec<Flat> = children_of(source.field("value")).collect();
        let is_split = values.len() == 1 && spec.fields("name").count() > 1;
        for (position, name) in spec.fields("name").enumerate() {
            let value = values.get(if is_split { 0 } else { position }).copied();
            let function = value.filter(|value| value.kind() == "func_literal");
            let kind = if function.is_some() { DeclKind::Function } else { DeclKind::Variable };
            let (_, scope) = self.b.open_flat(kind, Some(name), spec);
            if let Some(function) = function {
                self.function(function);
            } else {
                let mut body = value.map(|value| self.expression(value));
                if let Some(tuple) = body.filter(|_| is_split) {
                    body =
                        Some(self.b.add(NodeKind::Item { tuple, position: position as u32 }, name));
                }
                self.b.decl().body = body;
                self.b.decl().ty = source.field("type").map(|ty| self.ty(ty));
                self.b.decl().flags.is_constant = self.iota.is_some();
            }
            out.push(self.b.close_and_define(scope));
        }
    }

    fn locals(&mut self, spec: Flat<'_>, source: Flat<'_>, out: &mut Vec<NodeId>) {
        let names: Vec<Flat> = spec.fields("name").collect();
        let values = self.spread_over(&names, source.field("value"), out);
        let ty = source.field("type").map(|ty| self.ty(ty));
        for (name, value) in names.into_iter().zip(values) {
            out.push(self.b.define(self.binding_name(name), ty.clone(), value, spec).1);
        }
    }
}

/// The `C` of `*pkg.C[T]`.
fn type_name(ty: Flat<'_>) -> Flat<'_> {
    let inner = match ty.kind() {
        "qualified_type" => ty.field("name"),
        "generic_type" | "pointer_type" => ty.first(),
        _ => None,
    };
    inner.map_or(ty, type_name)
}
