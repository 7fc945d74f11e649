//! Rust items.

use super::Rust;
use super::types::segments;
use crate::extract::builder::Scope;
use crate::extract::flat::{Flat, children_of};
use crate::ir::*;

/// The named children of `holder`, each with the attributes before it.
pub(super) fn attributed<'t>(holder: Flat<'t>) -> impl Iterator<Item = (Flat<'t>, Vec<Flat<'t>>)> {
    let mut pending = Vec::new();
    holder.children().filter_map(move |child| {
        if child.kind() == "attribute_item" {
            pending.extend(child.first());
            return None;
        }
        Some((child, std::mem::take(&mut pending)))
    })
}

impl Rust<'_, '_> {
    /// Gives the open declaration the items in `holder` as its body.
    pub(super) fn members(&mut self, holder: Option<Flat<'_>>) {
        let Some(holder) = holder else { return };
        let mut statements = Vec::new();
        self.items(holder, &mut statements);
        self.b.decl().body = Some(self.b.block(statements, holder));
    }

    pub(super) fn items(&mut self, holder: Flat<'_>, out: &mut Vec<NodeId>) {
        attributed(holder).for_each(|(node, attributes)| self.item(node, &attributes, out));
    }

    pub(super) fn item(&mut self, node: Flat<'_>, attributes: &[Flat<'_>], out: &mut Vec<NodeId>) {
        let in_type = matches!(self.b.decl().kind, DeclKind::Impl | DeclKind::Interface);
        let kind = match node.kind() {
            "function_item" | "function_signature_item" if in_type => DeclKind::Method,
            "function_item" | "function_signature_item" => DeclKind::Function,
            "struct_item" | "union_item" => DeclKind::Class,
            "enum_item" => DeclKind::Enum,
            "enum_variant" => DeclKind::Variant,
            "field_declaration" => DeclKind::Field,
            "trait_item" => DeclKind::Interface,
            "impl_item" => DeclKind::Impl,
            "mod_item" => DeclKind::Namespace,
            "type_item" | "associated_type" => DeclKind::Alias,
            "const_item" | "static_item" if in_type => DeclKind::Field,
            "const_item" | "static_item" => DeclKind::Variable,
            _ => return self.nameless_item(node, out),
        };
        let scope = self.open(kind, node, attributes);
        match kind {
            DeclKind::Function | DeclKind::Method => self.function(node),
            DeclKind::Field | DeclKind::Variable | DeclKind::Alias => self.value(node, in_type),
            _ => self.container(node),
        }
        out.push(self.b.close_and_define(scope));
    }

    fn nameless_item(&mut self, node: Flat<'_>, out: &mut Vec<NodeId>) {
        match node.kind() {
            "use_declaration" => {
                let is_reexport = node.has("visibility_modifier");
                node.fields("argument").for_each(|tree| self.use_tree(tree, &[], is_reexport));
            }
            "extern_crate_declaration" => {
                let mut names =
                    node.children().filter(|it| it.kind() == "identifier").map(|it| self.text(it));
                let (name, alias) = (names.next().unwrap_or(""), names.next());
                // Without an alias, the crate's name already means the crate.
                if let Some(alias) = alias {
                    self.b.push_import(name, Imported::Module, alias, node.line());
                }
            }
            "inner_attribute_item" => {
                self.b.decl().flags.is_test |= node.first().is_some_and(|it| self.marks_test(it));
            }
            "macro_invocation" => self.item_macro(node, out),
            "macro_definition" => self.macro_rules(node, out),
            "foreign_mod_item" | "declaration_list" | "expression_statement" | "ERROR" => {
                self.items(node, out)
            }
            _ => {}
        }
    }

    pub(super) fn open(
        &mut self,
        kind: DeclKind,
        node: Flat<'_>,
        attributes: &[Flat<'_>],
    ) -> Scope {
        let (_, scope) = self.b.open_flat(kind, node.field("name"), node);
        self.b.decl().flags.is_test |= attributes.iter().any(|it| self.marks_test(*it));
        self.b.decl().annotations = self.annotations(attributes);
        self.b.decl().generics = self.generics(node);
        scope
    }

    fn value(&mut self, node: Flat<'_>, in_type: bool) {
        self.b.decl().ty = self.type_in(node, "type");
        self.b.decl().bases = self.types(node.field("bounds"));
        self.b.decl().body = node.field("value").map(|value| self.expression(value));
        let is_constant = matches!(node.kind(), "const_item" | "static_item");
        let flags = &mut self.b.decl().flags;
        flags.is_constant = is_constant && !node.has("mutable_specifier");
        flags.is_static = is_constant && in_type;
    }

    fn container(&mut self, node: Flat<'_>) {
        self.b.decl().receiver = self.type_in(node, "type");
        let mut bases = self.types(node.field("bounds"));
        bases.extend(self.type_in(node, "trait").filter(|_| !node.has("!")));
        self.b.decl().bases = bases;
        match node.field("body") {
            Some(tuple) if tuple.kind() == "ordered_field_declaration_list" => {
                self.b.decl().ty = Some(TypeRef::Tuple(self.types(Some(tuple)).into()));
            }
            // A variant's body is its discriminant.
            Some(fields) if node.kind() == "enum_variant" => self.items(fields, &mut Vec::new()),
            body => self.members(body),
        }
        if let Some(discriminant) = node.field("value") {
            self.b.decl().body = Some(self.expression(discriminant));
        }
    }

    /// Fills the open function or closure.
    pub(super) fn function(&mut self, node: Flat<'_>) {
        let mut takes_self = false;
        for (parameter, attributes) in
            node.field("parameters").into_iter().flat_map(attributed_parameters)
        {
            let pattern = parameter.field("pattern").filter(|_| parameter.kind() == "parameter");
            let pattern = pattern.unwrap_or(parameter);
            if matches!(pattern.kind(), "self" | "self_parameter") {
                takes_self = true;
            } else {
                self.parameter(parameter, pattern, &attributes);
            }
        }
        self.b.decl().flags.is_static = self.b.decl().kind == DeclKind::Method && !takes_self;
        self.b.decl().ty = self.type_in(node, "return_type");
        self.b.decl().body = node.field("body").map(|body| self.function_body(body));
    }

    fn parameter(&mut self, parameter: Flat<'_>, pattern: Flat<'_>, attributes: &[Flat<'_>]) {
        let annotations = self.annotations(attributes);
        let ty = self.type_in(parameter, "type").filter(|_| parameter.kind() == "parameter");
        let name = self.plain_binding(pattern);
        let param = self.b.push_param(name.unwrap_or(""), ty, pattern.line());
        param.annotations = annotations;
        let local = param.local;
        if name.is_none() {
            self.destructure_local(pattern, local);
        }
    }

    fn use_tree(&mut self, tree: Flat<'_>, prefix: &[&str], is_reexport: bool) {
        let written = match tree.kind() {
            "use_list" => None,
            "use_wildcard" => tree.first(),
            "scoped_use_list" | "use_as_clause" => tree.field("path"),
            _ => Some(tree),
        };
        let mut path = prefix.to_vec();
        path.extend(written.into_iter().flat_map(segments).map(|segment| self.text(segment)));
        let alias = tree.field("alias").map(|alias| self.text(alias));
        let (module, item, name) = match (tree.kind(), path.as_slice()) {
            ("use_list" | "scoped_use_list", _) => {
                let list = tree.field("list").or(Some(tree));
                return children_of(list).for_each(|it| self.use_tree(it, &path, is_reexport));
            }
            ("use_wildcard", all) => (all, Imported::All, ""),
            (_, [module @ .., "self"]) if !module.is_empty() => {
                (module, Imported::Module, module[module.len() - 1])
            }
            // `use diesel;` only repeats a name that is already there, and must not hide it.
            (_, module @ [_]) if !is_reexport => (module, Imported::Module, ""),
            (_, module @ [name]) => (module, Imported::Module, *name),
            (_, [module @ .., name]) => (module, Imported::Named((*name).into()), *name),
            (_, []) => return,
        };
        let local = Some(alias.unwrap_or(name)).filter(|local| *local != "_").unwrap_or("");
        self.b.push_import(&module.join("::"), item, local, tree.line()).is_reexport = is_reexport;
    }
}

/// A closure's `_` is not a named node, but it takes a position.
fn attributed_parameters<'t>(list: Flat<'t>) -> Vec<(Flat<'t>, Vec<Flat<'t>>)> {
    let mut parameters: Vec<_> = attributed(list).collect();
    parameters.extend(list.tokens().filter(|it| it.kind() == "_").map(|it| (it, Vec::new())));
    parameters.sort_by_key(|(parameter, _)| parameter.span().start);
    parameters
}
