//! Lowers assignments to `exports` and `module.exports`, and exported expressions.

use super::expressions::key_and_value;
use super::modules::{declared_names, loaded_item};
use super::*;

const DEFAULT: Naming<'static> = Naming { name: "default", at: None };

impl<'a> Lowering<'a, '_> {
    /// Lowers a top-level statement if it exports something.
    pub(super) fn commonjs_statement(
        &mut self,
        statement: Flat<'a>,
        out: &mut Vec<NodeId>,
    ) -> bool {
        let Some(expression) = statement.first() else { return false };
        let mut args = expression.children_of("arguments");
        if expression.field_text("function") == "Object.assign"
            && args.next().is_some_and(is_exports)
            && args.clone().all(|arg| arg.is("object"))
        {
            args.flat_map(Flat::children).for_each(|member| _ = self.export_member(member, out));
            return true;
        }
        let (names, value) = export_chain(expression);
        let Some((last, others)) = names.split_last() else { return false };
        // Compilers write `exports.a = exports.b = void 0` before the real assignments.
        if value.text() == "void 0" {
            return true;
        }
        let local = match last.at {
            Some(_) => self.export_as(*last, value, out),
            None => self.export_whole_module(value, out),
        };
        for other in others.iter().filter(|other| other.name != last.name) {
            local.iter().for_each(|local| self.commonjs_export(other.name, local));
        }
        true
    }

    pub(super) fn commonjs_export(&mut self, name: &str, local: &str) {
        self.commonjs_exports.insert(name.into(), local.into());
        self.export(name, local);
    }

    /// Returns the top-level name of `value`, which a re-export lacks.
    fn export_as(
        &mut self,
        naming: Naming<'a>,
        value: Flat<'a>,
        out: &mut Vec<NodeId>,
    ) -> Option<Name> {
        if let Some((module, item)) = loaded_item(value) {
            self.reexport(module, item, naming.name, value);
            return None;
        }
        let local = self.exported_value(naming, value, out);
        self.commonjs_export(naming.name, &local);
        Some(local)
    }

    pub(super) fn export_whole_module(
        &mut self,
        value: Flat<'a>,
        out: &mut Vec<NodeId>,
    ) -> Option<Name> {
        if let Some((module, Imported::Module)) = loaded_item(value) {
            self.reexport(module, Imported::All, "", value);
            self.reexport(module, Imported::Named("default".into()), "default", value);
            return None;
        }
        let is_frozen = value.field_text("function") == "Object.freeze";
        let object = value.children_of("arguments").next().filter(|_| is_frozen).unwrap_or(value);
        if !object.is("object") {
            return self.export_as(DEFAULT, value, out);
        }
        let properties = object.children().map(|member| self.export_member(member, out)).collect();
        let (decl, scope) = self.open(DeclKind::Variable, DEFAULT, object);
        self.builder.decl().body = Some(self.add(NodeKind::Object(properties), object));
        self.builder.close_decl(scope);
        self.define(decl, object, out);
        self.commonjs_export("default", "default");
        Some("default".into())
    }

    fn export_member(&mut self, member: Flat<'a>, out: &mut Vec<NodeId>) -> Property {
        let (key, value) = key_and_value(member);
        if let (None, Some((module, Imported::Module))) =
            (key, member.first().and_then(loaded_item))
        {
            self.reexport(module, Imported::All, "", member);
        }
        let key = key.filter(|key| !key.is("computed_property_name"));
        match key.and_then(|key| Some((key, self.export_as(Naming::by(Some(key)), value, out)?))) {
            Some((key, local)) => Property {
                key: Some(self.key(key)),
                value: self.add(NodeKind::Name(local), member),
            },
            None => self.property(member),
        }
    }

    /// The top-level name of an exported expression, which is declared if it is not just a name.
    pub(super) fn exported_value(
        &mut self,
        export: Naming<'a>,
        value: Flat<'a>,
        out: &mut Vec<NodeId>,
    ) -> Name {
        let inner = unwrapped(value);
        if matches!(inner.kind(), "identifier" | "shorthand_property_identifier") {
            return inner.text().into();
        }
        let own = Naming::of(inner);
        let naming = if export.at.is_none() && own.at.is_some() { own } else { export };
        let program = self.program;
        let taken = self
            .top_level_names
            .get_or_insert_with(|| program.children().flat_map(declared_names).collect());
        // `exports.find = (id) => find(id)` must not hide the `find` that it calls.
        let name: Name = match taken.contains(naming.name) {
            true => format!("exports.{}", naming.name).into(),
            false => naming.name.into(),
        };
        let decl = self.declare_value(Naming { name: &name, ..naming }, Some(value), value);
        self.flags(decl).is_symbol = true;
        self.define(decl, value, out);
        name
    }

    /// Makes `exports.a`, and `this.a` in an exported function, name what the file exports as `a`.
    /// Marks every exported declaration too, however far from it its export is written.
    pub(super) fn resolve_own_exports(&mut self) {
        let facts = &mut self.builder.facts;
        let exported: FxHashSet<&Name> = facts.exports.iter().map(|export| &export.local).collect();
        for decl in facts.decls.iter_mut().filter(|decl| decl.parent == Some(DeclId::MODULE)) {
            decl.flags.is_exported |= exported.contains(&decl.name);
        }
        if self.commonjs_exports.is_empty() {
            return;
        }
        for id in facts.node_ids() {
            if let NodeKind::Member { object, name } = &facts[id].kind
                && let Some(local) = self.commonjs_exports.get(name)
                && is_own_exports(facts, *object)
            {
                facts.nodes[id.index()].kind = NodeKind::Name(local.clone());
            }
        }
    }
}

fn is_own_exports(facts: &FileFacts, node: NodeId) -> bool {
    let is_name =
        |node: NodeId, text: &str| matches!(&facts[node].kind, NodeKind::Name(n) if n == text);
    match &facts[node].kind {
        NodeKind::Member { object, name } => name == "exports" && is_name(*object, "module"),
        NodeKind::This => {
            let mut owners = std::iter::successors(Some(&facts[facts[node].owner]), |decl| {
                decl.parent.map(|parent| &facts[parent])
            });
            let function = owners.find(|decl| decl.kind != DeclKind::Closure);
            function.is_some_and(|decl| decl.kind == DeclKind::Function && decl.flags.is_exported)
        }
        _ => is_name(node, "exports"),
    }
}

fn is_exports(part: Flat<'_>) -> bool {
    matches!(part.text(), "exports" | "module.exports")
}

/// The export names in `exports.a = module.exports = value`, and the value.
pub(super) fn export_chain(mut value: Flat<'_>) -> (Vec<Naming<'_>>, Flat<'_>) {
    let mut names = Vec::new();
    while unwrapped(value).is("assignment_expression")
        && let Some(left) = unwrapped(value).field("left")
        && let Some(right) = unwrapped(value).field("right")
    {
        let key = left.field("property").or(left.child("string"));
        names.push(match left.field("object") {
            _ if is_exports(left) => DEFAULT,
            Some(object) if is_exports(object) && key.is_some() => Naming::by(key),
            _ => break,
        });
        value = right;
    }
    (names, value)
}
