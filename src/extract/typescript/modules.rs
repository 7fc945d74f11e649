//! Lowers the top level of a file or namespace: its declarations, imports and exports.

use super::bindings::{Binding, bound_names};
use super::*;

impl<'a> Lowering<'a, '_> {
    pub(super) fn module_body(&mut self, body: Flat<'a>) {
        let mut out = Vec::new();
        let mut statements = body.children().peekable();
        while let Some(statement) = statements.next() {
            let overloads = |next: &Flat<'a>| {
                let (signature, next) = (declared(statement), declared(*next));
                signature.is("function_signature")
                    && signature.field_text("name") == next.field_text("name")
            };
            if !statements.peek().is_some_and(overloads) && !self.belongs_to_a_class(statement) {
                self.top_level(statement, &mut out);
            }
        }
        self.builder.decl().body = Some(self.builder.block(out, body));
    }

    pub(super) fn top_level(&mut self, part: Flat<'a>, out: &mut Vec<NodeId>) {
        match part.kind() {
            "export_statement" => self.export_statement(part, out),
            "lexical_declaration" | "variable_declaration" => {
                part.children().for_each(|one| self.variable(one, part.has("const"), out));
            }
            "function_declaration" | "generator_function_declaration" | "function_signature" => {
                let decl = self.top_level_function(part, Naming::of(part));
                self.define(decl, part, out);
            }
            // `declare global` and `declare module "m"` describe someone else's names.
            "ambient_declaration" if part.has("global") || part.has("module") => {}
            "ambient_declaration" | "ERROR" => part.children().for_each(|p| self.top_level(p, out)),
            "import_alias" => {
                let decl =
                    self.declare_value(Naming::by(part.first()), part.children().nth(1), part);
                self.define(decl, part, out);
            }
            "expression_statement" if self.commonjs_statement(part, out) => {}
            "expression_statement" if let Some(methods) = super::classes::schema_methods(part) => {
                for (naming, function) in methods {
                    let decl = self.function(DeclKind::Function, naming, function, &[]);
                    self.flags(decl).is_attached = true;
                    self.define(decl, part, out);
                }
            }
            _ => self.statement(part, out),
        }
    }

    fn variable(&mut self, declarator: Flat<'a>, is_constant: bool, out: &mut Vec<NodeId>) {
        let Some(pattern) = declarator.field("name") else { return };
        if is_import(declarator) {
            return self.required_names(declarator);
        }
        if !pattern.is("identifier") {
            let value = self.typed_value(declarator);
            return self.destructure(pattern, value, Binding::TopLevel { is_constant }, out);
        }
        let (exported, value) = declarator.field("value").map(commonjs::export_chain).unzip();
        for name in exported.into_iter().flatten() {
            self.commonjs_export(name.name, pattern.text());
        }
        let decl = self.declare_value(Naming::by(Some(pattern)), value, declarator);
        let is_variable = self.builder.facts[decl].kind == DeclKind::Variable;
        self.flags(decl).is_constant = is_constant && is_variable;
        self.define(decl, declarator, out);
    }

    /// Declares a top-level function, class or variable, as `value` is.
    pub(super) fn declare_value(
        &mut self,
        naming: Naming<'_>,
        value: Option<Flat<'a>>,
        whole: Flat<'a>,
    ) -> DeclId {
        match value.map(unwrapped) {
            Some(class) if class.is("class") => self.class(class, naming, &[]),
            Some(function) if is_function(function) || function.is("method_definition") => {
                self.top_level_function(function, naming)
            }
            _ => {
                let (decl, scope) = self.open(DeclKind::Variable, naming, whole);
                self.builder.decl().ty = self.annotated_type(whole);
                self.builder.decl().body = value.map(|value| self.expression(value));
                self.builder.close_decl(scope);
                decl
            }
        }
    }

    pub(super) fn import(
        &mut self,
        module: &str,
        item: Imported,
        local: &str,
        at: Flat<'a>,
    ) -> ImportId {
        self.builder.push_import(module, item, local, at.line());
        ImportId(self.builder.facts.imports.len() as u32 - 1)
    }

    pub(super) fn reexport(&mut self, module: &str, item: Imported, name: &str, at: Flat<'a>) {
        self.builder.push_import(module, item, name, at.line()).is_reexport = true;
    }

    pub(super) fn export(&mut self, name: &str, local: &str) {
        if self.builder.current() == DeclId::MODULE {
            self.builder.facts.exports.push(Export { name: name.into(), local: local.into() });
        }
    }

    pub(super) fn import_statement(&mut self, part: Flat<'a>) {
        let holder = part.child("import_require_clause").unwrap_or(part);
        let module = holder.field("source").map_or("", key_text);
        let Some(clause) = part.child("import_clause") else {
            self.import(
                module,
                Imported::Module,
                holder.child("identifier").map_or("", Flat::text),
                part,
            );
            return;
        };
        for binding in clause.children() {
            if binding.is("identifier") {
                self.import(module, Imported::Named("default".into()), binding.text(), binding);
            } else if let Some(name) = binding.child("identifier") {
                self.import(module, Imported::Module, name.text(), binding);
            } else {
                for (name, alias, at) in binding.children().filter_map(specifier) {
                    self.import(module, Imported::Named(name.into()), alias, at);
                }
            }
        }
    }

    /// Imports the names of a declarator that `is_import`.
    pub(super) fn required_names(&mut self, declarator: Flat<'a>) {
        let source = declarator.field("value").and_then(loaded_item);
        let (Some(pattern), Some((module, item))) = (declarator.field("name"), source) else {
            return;
        };
        if pattern.is("identifier") {
            self.import(module, item, pattern.text(), pattern);
        }
        for member in pattern.children() {
            let name = key_text(member.field("key").unwrap_or(member));
            let local = member.field("value").unwrap_or(member).text();
            self.import(module, Imported::Named(name.into()), local, member);
        }
    }

    fn export_statement(&mut self, part: Flat<'a>, out: &mut Vec<NodeId>) {
        let specifiers = part.child("export_clause").into_iter().flat_map(Flat::children);
        let specifiers = specifiers.filter_map(specifier);
        if let Some(module) = part.field("source").map(key_text) {
            for (name, alias, at) in specifiers {
                self.reexport(module, Imported::Named(name.into()), alias, at);
            }
            match part.child("namespace_export").and_then(Flat::first) {
                Some(name) => self.reexport(module, Imported::Module, key_text(name), part),
                None if part.has("*") => self.reexport(module, Imported::All, "", part),
                None => {}
            }
        } else if let Some(declaration) = part.field("declaration") {
            let decorators: Vec<Flat<'a>> = part.children().collect();
            match self.type_declaration(declaration, &decorators) {
                Some(decl) => self.define(decl, declaration, out),
                None => self.top_level(declaration, out),
            }
            for name in declared_names(part) {
                self.export(if part.has("default") { "default" } else { name }, name);
            }
        } else if let Some(value) = part.field("value") {
            let local = self.exported_value(Naming { name: "default", at: None }, value, out);
            self.export("default", &local);
        } else if let Some(value) = part.first().filter(|_| part.has("=")) {
            self.export_whole_module(value, out);
        } else {
            specifiers.for_each(|(local, name, _)| self.export(name, local));
        }
    }
}

/// The declaration in `export …` or `declare …`.
fn declared(statement: Flat<'_>) -> Flat<'_> {
    let inner = statement.field("declaration").unwrap_or(statement);
    inner.first().filter(|_| inner.is("ambient_declaration")).unwrap_or(inner)
}

/// The names that a top-level statement binds.
pub(super) fn declared_names(statement: Flat<'_>) -> Vec<&str> {
    let declaration = declared(statement);
    match declaration.kind() {
        "lexical_declaration" | "variable_declaration" => declaration
            .children()
            .filter_map(|one| one.field("name"))
            .flat_map(bound_names)
            .collect(),
        "import_statement" => {
            let parts = declaration.below(|_| true);
            parts.filter(|part| part.is("identifier")).map(Flat::text).collect()
        }
        _ => declaration.field("name").map(Flat::text).into_iter().collect(),
    }
}

/// The two names of `a as b`, which are the same without `as`.
fn specifier(part: Flat<'_>) -> Option<(&str, &str, Flat<'_>)> {
    let name = part.field("name")?;
    Some((key_text(name), key_text(part.field("alias").unwrap_or(name)), part))
}

/// The `m` of `require("m")` or `import("m")`.
pub(super) fn loaded_module(call: Flat<'_>) -> Option<&str> {
    matches!(call.field_text("function"), "require" | "import").then_some(())?;
    let name = call.children_of("arguments").next()?;
    let is_fixed = name.is("string") || (name.is("template_string") && !name.contains("${"));
    name.text().get(1..name.text().len().saturating_sub(1)).filter(|_| is_fixed)
}

/// What `require("m")`, `require("m").name` or `await import("m")` stands for.
pub(super) fn loaded_item(value: Flat<'_>) -> Option<(&str, Imported)> {
    let is_promise = value.field_text("function") == "import";
    let value = unwrapped(value);
    match value.field("property") {
        Some(name) => {
            let module = loaded_module(unwrapped(value.field("object")?))?;
            Some((module, Imported::Named(name.text().into())))
        }
        None => Some((loaded_module(value).filter(|_| !is_promise)?, Imported::Module)),
    }
}

/// Whether a declarator only gives names to a module or to things in it.
pub(super) fn is_import(declarator: Flat<'_>) -> bool {
    let Some((_, item)) = declarator.field("value").and_then(loaded_item) else { return false };
    let is_plain = |member: Flat<'_>| {
        member.is("shorthand_property_identifier_pattern")
            || member.field("value").is_some_and(|value| value.is("identifier"))
    };
    declarator.field("name").is_some_and(|pattern| match pattern.kind() {
        "object_pattern" => item == Imported::Module && pattern.children().all(is_plain),
        kind => kind == "identifier",
    })
}
