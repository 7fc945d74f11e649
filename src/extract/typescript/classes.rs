//! Lowers classes, interfaces, enums, type aliases and namespaces.

use super::expressions::key_and_value;
use super::functions::is_parameter_property;
use super::*;

impl<'a> Lowering<'a, '_> {
    /// Nothing if `part` declares no type or namespace.
    pub(super) fn type_declaration(
        &mut self,
        part: Flat<'a>,
        decorators: &[Flat<'a>],
    ) -> Option<DeclId> {
        let kind = match part.kind() {
            "class_declaration" | "abstract_class_declaration" => {
                return Some(self.class(part, Naming::of(part), decorators));
            }
            "interface_declaration" => DeclKind::Interface,
            "enum_declaration" => DeclKind::Enum,
            "type_alias_declaration" => DeclKind::Alias,
            "internal_module" | "module" => DeclKind::Namespace,
            _ => return None,
        };
        let (decl, scope) = self.open(kind, Naming::of(part), part);
        self.generics(part);
        match kind {
            DeclKind::Interface => {
                let bases = part.child("extends_type_clause").into_iter().flat_map(Flat::children);
                self.builder.decl().bases = self.types(bases).into();
                self.members(part);
            }
            DeclKind::Enum => self.variants(part),
            DeclKind::Alias => self.builder.decl().ty = part.field("value").map(|ty| self.ty(ty)),
            _ => part.field("body").into_iter().for_each(|body| self.module_body(body)),
        }
        self.builder.close_decl(scope);
        Some(decl)
    }

    /// `decorators` are those written before `export`.
    pub(super) fn class(
        &mut self,
        part: Flat<'a>,
        naming: Naming<'_>,
        decorators: &[Flat<'a>],
    ) -> DeclId {
        let (decl, scope) = self.open(DeclKind::Class, naming, part);
        self.decorate(decorators.iter().copied().chain(part.children()));
        self.generics(part);
        for clause in part.child("class_heritage").into_iter().flat_map(Flat::children) {
            let bases = match clause.field("value") {
                Some(base) => Box::new([self.base(base, clause)]),
                None => self.types(clause.children()),
            };
            self.builder.decl().bases.extend(bases);
        }
        self.members(part);
        self.builder.close_decl(scope);
        decl
    }

    fn base(&mut self, base: Flat<'a>, clause: Flat<'a>) -> TypeRef {
        let is_path = |text: &str| text.chars().all(|c| c.is_alphanumeric() || "_$.".contains(c));
        match is_path(base.text()) {
            true => {
                script::named_type(base.text(), self.types(clause.children_of("type_arguments")))
            }
            false => TypeRef::Of(self.expression(base)),
        }
    }

    fn members(&mut self, owner: Flat<'a>) {
        let (mut out, mut decorators) = (Vec::new(), Vec::new());
        let mut members = owner.children_of("body");
        while let Some(member) = members.next() {
            let naming = Naming::of(member);
            let is_overload = || {
                let next = members.clone().find(|next| !next.is("decorator"));
                next.is_some_and(|next| Naming::of(next).name == naming.name)
            };
            let decl = match member.kind() {
                "decorator" => {
                    decorators.push(member);
                    continue;
                }
                "method_signature" | "abstract_method_signature" if is_overload() => continue,
                "method_definition" if naming.name == "constructor" => {
                    self.parameter_properties(member, &mut out);
                    self.function(DeclKind::Constructor, naming, member, &[])
                }
                "method_definition" | "method_signature" | "abstract_method_signature" => self
                    .function(DeclKind::Method, naming, member, &std::mem::take(&mut decorators)),
                "public_field_definition" | "property_signature" => self.field(member, naming),
                "class_static_block" => {
                    out.extend(member.field("body").map(|body| self.block(body)));
                    continue;
                }
                _ => continue,
            };
            self.flags(decl).is_static = member.has("static");
            self.define(decl, member, &mut out);
        }
        self.builder.decl().body = Some(self.builder.block(out, owner));
    }

    fn field(&mut self, member: Flat<'a>, naming: Naming<'a>) -> DeclId {
        let value = member.field("value");
        if let Some(function) = value.map(unwrapped).filter(|value| is_function(*value)) {
            let decorators: Vec<Flat<'a>> = member.children().collect();
            return self.function(DeclKind::Method, naming, function, &decorators);
        }
        let (decl, scope) = self.open(DeclKind::Field, naming, member);
        self.decorate(member.children());
        self.builder.decl().ty = self.annotated_type(member);
        self.builder.decl().body = value.map(|value| self.expression(value));
        self.flags(decl).is_constant = member.has("readonly");
        self.builder.close_decl(scope);
        decl
    }

    fn parameter_properties(&mut self, constructor: Flat<'a>, out: &mut Vec<NodeId>) {
        for part in constructor.children_of("parameters").filter(|p| is_parameter_property(*p)) {
            let (decl, scope) = self.open(DeclKind::Field, Naming::by(part.field("pattern")), part);
            self.builder.decl().ty = self.annotated_type(part);
            self.flags(decl).is_constant = part.has("readonly");
            self.builder.close_decl(scope);
            self.define(decl, part, out);
        }
    }

    fn variants(&mut self, owner: Flat<'a>) {
        let mut out = Vec::new();
        for member in owner.children_of("body").filter(|member| !member.is("ERROR")) {
            let naming = Naming::by(member.field("name").or(Some(member)));
            let (decl, scope) = self.open(DeclKind::Variant, naming, member);
            self.builder.decl().body = member.field("value").map(|value| self.expression(value));
            self.flags(decl).is_constant = true;
            self.builder.close_decl(scope);
            self.define(decl, member, &mut out);
        }
        self.builder.decl().body = Some(self.builder.block(out, owner));
    }

    /// A top-level function; with methods on its prototype, a class with it as constructor.
    pub(super) fn top_level_function(&mut self, part: Flat<'a>, naming: Naming<'_>) -> DeclId {
        let Some(statements) = self.prototypes.get(naming.name).cloned() else {
            return self.function(DeclKind::Function, naming, part, &[]);
        };
        let (class, scope) = self.open(DeclKind::Class, naming, part);
        let constructor = (Naming { name: "constructor", at: None }, part);
        let methods = statements.into_iter().filter_map(prototype_methods).flat_map(|(_, all)| all);
        let mut out = Vec::new();
        for (naming, function) in [constructor].into_iter().chain(methods) {
            let kind = if function == part { DeclKind::Constructor } else { DeclKind::Method };
            let decl = self.function(kind, naming, function, &[]);
            self.flags(decl).is_symbol = true;
            self.define(decl, function, &mut out);
        }
        self.builder.decl().body = Some(self.builder.block(out, part));
        self.builder.close_decl(scope);
        class
    }

    /// Whether `statement` is lowered with the class that it adds methods to.
    pub(super) fn belongs_to_a_class(&self, statement: Flat<'a>) -> bool {
        let is_known = |(class, _): (&str, _)| self.prototypes.contains_key(class);
        !self.prototypes.is_empty() && prototype_methods(statement).is_some_and(is_known)
    }
}

/// For each top-level function, the statements that put methods on its prototype.
pub(super) fn prototypes(program: Flat<'_>) -> FxHashMap<&str, Vec<Flat<'_>>> {
    let mut found: FxHashMap<&str, Vec<Flat<'_>>> = FxHashMap::default();
    for statement in program.children() {
        if let Some((class, _)) = prototype_methods(statement) {
            found.entry(class).or_default().push(statement);
        }
    }
    if !found.is_empty() {
        let declared = program.children().map(|part| part.field("declaration").unwrap_or(part));
        let holders = declared.flat_map(|part| [part].into_iter().chain(part.children()));
        let is_callable = |part: &Flat<'_>| {
            part.is("function_declaration") || part.field("value").is_some_and(is_function)
        };
        let names: FxHashSet<&str> =
            holders.filter(is_callable).map(|p| p.field_text("name")).collect();
        found.retain(|class, _| names.contains(class));
    }
    found
}

type Methods<'a> = Vec<(Naming<'a>, Flat<'a>)>;

/// The class and the methods of `C.prototype.m = function …` or `C.prototype = { m() {…} }`.
fn prototype_methods(statement: Flat<'_>) -> Option<(&str, Methods<'_>)> {
    methods_put_in(statement, ".prototype")
}

/// The same for `schema.methods` and `schema.statics`.
pub(super) fn schema_methods(statement: Flat<'_>) -> Option<Methods<'_>> {
    let (_, methods) =
        [".methods", ".statics"].iter().find_map(|it| methods_put_in(statement, it))?;
    Some(methods).filter(|it| !it.is_empty())
}

fn methods_put_in<'a>(statement: Flat<'a>, holder: &str) -> Option<(&'a str, Methods<'a>)> {
    let assignment = statement.child("assignment_expression")?;
    let (left, right) = (assignment.field("left")?, assignment.field("right")?);
    if let Some(class) = left.field_text("object").strip_suffix(holder) {
        return is_function(right)
            .then(|| (class, vec![(Naming::by(left.field("property")), right)]));
    }
    let class = left.text().strip_suffix(holder).filter(|_| right.is("object"))?;
    let members = right.children().map(key_and_value);
    let methods = members.filter(|(_, value)| is_function(*value) || value.is("method_definition"));
    Some((class, methods.map(|(key, value)| (Naming::by(key), value)).collect()))
}
