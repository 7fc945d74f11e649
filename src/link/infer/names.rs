//! What names, members and `this` refer to, as values.

use super::outline::Role;
use super::{Answer, Inference, NOTHING};
use crate::ir::*;
use crate::link::members::{Found, Question, Slot};
use crate::link::names::{Search, Want};
use crate::link::{DeclRef, Meaning, Type, library};
use std::sync::Arc;

impl Inference<'_> {
    /// A Rust path starts with a module or a type, though a function may have the same name.
    fn wants(&mut self, node: NodeId) -> &'static [Want] {
        match (self.table().outline.roles[node.index()], self.language()) {
            (Role::Prefix, Language::Rust) => &[Want::Type, Want::Value],
            (_, Language::Rust | Language::Java) => &[Want::Value, Want::Type],
            _ => &[Want::Value],
        }
    }

    pub(super) fn name(&mut self, node: NodeId, name: &Name) -> Answer {
        let (program, scope) = (self.program, self.scope(node));
        if self.language() == Language::Rust && name.starts_with(char::is_uppercase) {
            // `Self::new` and `T::default` start at a type that has no declaration of its own.
            let is_parameter = |at: DeclRef| program[at].generics.iter().any(|it| it.name == *name);
            if name == "Self" || program.outwards(scope).any(is_parameter) {
                let instance = program.resolve_type(scope, &TypeRef::named(name.clone()));
                return (
                    instance.class().map_or(Meaning::Unknown, Meaning::Decl),
                    Type::Class(instance.into()),
                );
            }
        }
        let mut search = Search::new(program, self.file);
        match self.wants(node).iter().find_map(|want| search.lookup(scope, name, *want)) {
            Some(Meaning::Decl(field))
                if self.language() == Language::Java && program[field].kind == DeclKind::Field =>
            {
                let receiver = self.implicit_receiver(scope, field);
                self.access(&receiver, name, scope).unwrap_or(NOTHING)
            }
            // In Rust, the `a` of `a::b` is a crate even where a function has its name.
            Some(Meaning::Decl(it))
                if self.language() == Language::Rust
                    && program[it].kind == DeclKind::Function
                    && program[self.file].source.text[self.facts()[node].span.end as usize..]
                        .starts_with("::")
                    && !program[self.file].source.text[self.facts()[node].span.end as usize..]
                        .starts_with("::<") =>
            {
                (Meaning::External(name.clone()), Type::Unknown)
            }
            Some(meaning) => self.value_of(meaning),
            None => (Meaning::External(name.clone()), Type::Unknown),
        }
    }

    /// What a bare Java name of `member` is read from: the enclosing class that has it.
    pub(super) fn implicit_receiver(&self, scope: DeclRef, member: DeclRef) -> Type {
        let program = self.program;
        let Some(owner) = program.class_of(member) else { return Type::Unknown };
        let has_it =
            |class: &DeclRef| program[*class].kind.is_type() && program.is_subtype(*class, owner);
        program.own_instance(program.outwards(scope).find(has_it).unwrap_or(owner))
    }

    pub(super) fn value_of(&mut self, meaning: Meaning) -> Answer {
        let at = match meaning {
            Meaning::Decl(at) => at,
            Meaning::Module(module) if self.language() == Language::TypeScript => {
                return (meaning, Type::Module(module));
            }
            _ => return (meaning, Type::Unknown),
        };
        let (program, decl) = (self.program, &self.program[at]);
        let class = program.class_of(at);
        let ty = match decl.kind {
            kind if kind.is_type() => Type::Class(Arc::new(program.instance_of(at))),
            kind if kind.is_callable() && !self.is_property(at) => Type::Function(at),
            DeclKind::Variant => class.map_or(Type::Unknown, Type::instance),
            DeclKind::Field if let Some(class) = class.filter(|it| self.is_python_enum(*it)) => {
                Type::instance(class)
            }
            _ => self.decl_type(at),
        };
        (meaning, ty)
    }

    pub(super) fn is_property(&self, method: DeclRef) -> bool {
        self.program[method].flags.is_property
            || self.program.language(method.file) == Language::Python
                && self.program.has_annotation(method, "property")
    }

    fn is_python_enum(&self, class: DeclRef) -> bool {
        let is_enum = |it: &Type| {
            matches!(
                it,
                Type::External(name, _)
                    if name.ends_with("Enum") || name.ends_with("Choices")
            )
        };
        self.program.language(class.file) == Language::Python
            && self.program.ancestors(class).iter().any(is_enum)
    }

    pub(super) fn member(&mut self, node: NodeId, object: NodeId, name: &Name) -> Answer {
        let (meaning, ty) = self.answer(object);
        if self.language() == Language::Java && name == "class" {
            let outside = || match &meaning {
                Meaning::External(path) => {
                    library::named_type(Language::Java, path.clone(), Vec::new())
                }
                _ => Type::Unknown,
            };
            return (Meaning::Unknown, ty.or_else(|| Type::Class(outside().into())));
        }
        let wants = self.wants(node);
        if let Some(found) = self.in_path(object, &meaning, name, wants) {
            return self.value_of(found);
        }
        let ty = self.module_value(&meaning).unwrap_or(ty);
        let found = self.access(&ty, name, self.scope(node));
        found
            .or_else(|| self.beside(&meaning, name))
            .unwrap_or_else(|| (Meaning::Unknown, self.implied_member(&ty, name)))
    }

    /// A member of a module, a namespace or an outside path.
    pub(super) fn in_path(
        &mut self,
        object: NodeId,
        of: &Meaning,
        name: &str,
        wants: &[Want],
    ) -> Option<Meaning> {
        let is_path = match of {
            Meaning::Decl(decl) => self.program[*decl].kind == DeclKind::Namespace,
            meaning => *meaning != Meaning::Unknown,
        };
        // The meaning of a call is what it calls, not its result.
        if !is_path || self.facts().call(object).is_some() {
            return None;
        }
        let mut search = Search::new(self.program, self.file);
        wants.iter().find_map(|want| search.member(of, name, *want)).or_else(|| {
            // Project and library packages share prefixes such as `org`.
            let is_package = self.language() == Language::Java && matches!(of, Meaning::Module(_));
            let written = self.program.text(self.file.node(object));
            is_package.then(|| Meaning::External(format!("{written}.{name}").into()))
        })
    }

    /// The value of `module.exports = x`, for members that the module does not export by name.
    pub(super) fn module_value(&mut self, meaning: &Meaning) -> Option<Type> {
        let is_script_module =
            matches!(meaning, Meaning::Module(_)) && self.language() == Language::TypeScript;
        let default = is_script_module.then(|| self.program.member(meaning, "default"))?;
        Some(self.value_of(default).1)
            .filter(|it| matches!(it, Type::Project(..) | Type::Record(_)))
    }

    /// An export that hangs on a CommonJS module's main function or object.
    pub(super) fn beside(&mut self, of: &Meaning, name: &str) -> Option<Answer> {
        let is_possible = self.language() == Language::TypeScript && matches!(of, Meaning::Decl(_));
        let found =
            is_possible.then(|| Search::new(self.program, self.file).member(of, name, Want::Value));
        found.flatten().map(|meaning| self.value_of(meaning))
    }

    /// Members that no declaration spells out.
    fn implied_member(&mut self, ty: &Type, name: &str) -> Type {
        match (ty.present(), name.parse::<usize>()) {
            (Type::Tuple(parts) | Type::External(_, parts), Ok(position)) => {
                parts.get(position).cloned().unwrap_or(Type::Unknown)
            }
            (instance @ Type::Project(class, _), Ok(position)) => {
                self.field_at(*class, instance, position)
            }
            (Type::Class(instance), _) => {
                library::model_member(self.language(), instance, name).unwrap_or(Type::Unknown)
            }
            (Type::List(_) | Type::Text, _) if name == "length" => Type::Number,
            (Type::Map(parts), _) if self.language() == Language::TypeScript && name != "size" => {
                parts.1.clone()
            }
            (Type::Project(class, _), _)
                if let Some(related) = self.program.reverse_member(*class, name) =>
            {
                related
            }
            (instance, _) if name == "__class__" => Type::Class(instance.clone().into()),
            _ => Type::Unknown,
        }
    }

    /// Reads a member of a value.
    pub(super) fn access(&mut self, receiver: &Type, name: &str, scope: DeclRef) -> Option<Answer> {
        let mut found = self.program.find(receiver, Question { name, want: Want::Value, scope });
        if found.is_empty() && self.language() == Language::Java {
            found = self.program.find(receiver, Question { name, want: Want::Call, scope });
        }
        (!found.is_empty()).then(|| self.read(&found, receiver, name))
    }

    /// The first declaration gives the meaning; the type is that of the first that has one.
    pub(super) fn read(&mut self, found: &[Found], receiver: &Type, name: &str) -> Answer {
        let program = self.program;
        let instance = if let Type::Class(instance) = receiver { instance } else { receiver };
        let mut order: Vec<&Found> = found.iter().collect();
        if found.len() > 1 {
            // Written types before assigned ones, a field before a method, a getter before a
            // setter.
            order.sort_by_key(|it| match it.slot {
                Slot::Decl(decl)
                    if program[decl].ty.is_none() && program[decl].kind == DeclKind::Field =>
                {
                    (3, 0)
                }
                Slot::Decl(decl) => {
                    (u8::from(program[decl].kind.is_callable()), program[decl].params.len())
                }
                _ => (2, 0),
            });
        }
        let (mut meaning, mut ty) = NOTHING;
        for Found { slot, owner } in order {
            let next = match slot {
                Slot::Value(value) => value.clone(),
                _ if ty.present().is_known() => Type::Unknown,
                Slot::Decl(decl) => match self.value_of(Meaning::Decl(*decl)).1 {
                    plain if !crate::link::generics::is_generic(&plain) => plain,
                    generic => program.bindings_in(*decl, owner, instance).apply(&generic),
                },
                Slot::Attribute(class) => {
                    program.bindings_of(owner).apply(&self.attribute_type(*class, name))
                }
            };
            if let (Meaning::Unknown, Slot::Decl(decl) | Slot::Value(Type::Function(decl))) =
                (&meaning, slot)
            {
                meaning = Meaning::Decl(*decl);
            }
            if !ty.present().is_known() {
                ty = next.or_else(|| ty);
            }
        }
        (meaning, ty)
    }

    pub(super) fn this(&mut self, scope: DeclRef) -> Type {
        let program = self.program;
        let (mut is_static, mut literal) = (false, None);
        for at in program.outwards(scope) {
            let instance = match program[at].kind {
                DeclKind::Impl => Some(program.declared_type(at).clone()),
                kind if kind.is_type() => Some(program.own_instance(at)),
                _ if program[at].receiver.is_some() => {
                    program.class_of(at).map(|it| program.own_instance(it))
                }
                _ => None,
            };
            if let Some(instance) = instance {
                return if is_static { Type::Class(instance.into()) } else { instance };
            }
            is_static = program[at].flags.is_static;
            literal = literal.or(self.table().outline.holder(at.decl));
        }
        literal.map_or(Type::Unknown, |object| self.type_of(object))
    }

    /// What `super` is: the class's ancestors, searched in their order.
    pub(super) fn parent_type(&mut self, scope: DeclRef) -> Type {
        let bases =
            self.program.enclosing_class(scope).map_or(&[][..], |class| self.program.bases(class));
        match bases {
            [] => Type::Unknown,
            [_, _, ..] if self.language() == Language::Python => Type::AllOf(bases.into()),
            [first, ..] => first.clone(),
        }
    }
}
