//! Finds the members that a value of some type has under a name.

use super::names::Want;
use super::{DeclRef, Program, Type, library};
use crate::ir::{DeclKind, Language};

pub struct Found {
    pub slot: Slot,
    /// The type that holds it, with its type arguments.
    pub owner: Type,
}

#[derive(Clone, PartialEq)]
pub enum Slot {
    Decl(DeclRef),
    /// What the methods of this class assign to `self` under the name.
    Attribute(DeclRef),
    /// A member of a record.
    Value(Type),
}

#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub name: &'a str,
    pub want: Want,
    /// Where it is asked.
    pub scope: DeclRef,
}

/// Bounds the steps through bounds, wrappers and `Deref`, which can loop and branch.
const MAX_STEPS: u32 = 48;

impl Program {
    /// Nearest first. There are several for overloads, and for attributes that are assigned too.
    pub(super) fn find(&self, ty: &Type, question: Question<'_>) -> Vec<Found> {
        self.find_within(ty, question, &mut { MAX_STEPS })
    }

    fn find_within(&self, ty: &Type, question: Question<'_>, steps: &mut u32) -> Vec<Found> {
        if *steps == 0 || !ty.is_known() {
            return Vec::new();
        }
        *steps -= 1;
        let language = self.language(question.scope.file);
        let mut first = |types: &[Type]| {
            let mut each = types.iter().map(|it| self.find_within(it, question, steps));
            each.find(|found| !found.is_empty()).unwrap_or_default()
        };
        let one = std::slice::from_ref;
        let found = match ty {
            Type::Project(class, _) => match self.in_class(*class, ty, question) {
                found if found.is_empty() => first(self.stand_in(*class, ty).as_slice()),
                found => found,
            },
            Type::Class(instance) => return first(one(instance)),
            Type::Optional(value) if self.is_script(question.scope.file) => first(one(value)),
            Type::Generic(parameter) => first(&self.bounds(*parameter, question.scope)),
            Type::AllOf(parts) => first(parts),
            Type::AnyOf(parts) => {
                // Code that type-checks has narrowed the value to those that have the member.
                let mut each = parts.iter().map(|it| self.find_within(it, question, steps));
                let found = each.find(|found| !found.is_empty()).unwrap_or_default();
                let differs =
                    |other: Vec<Found>| other.first().is_some_and(|it| it.slot != found[0].slot);
                let is_unclear = question.want == Want::Call && each.any(differs);
                if is_unclear { Vec::new() } else { found }
            }
            Type::Record(members) => {
                let named = members.iter().filter(|(name, _)| name == question.name);
                named
                    .map(|(_, it)| Found { slot: Slot::Value(it.clone()), owner: Type::Unknown })
                    .collect()
            }
            Type::External(name, args) if library::dereferences(language, name) => {
                first(args.first().cloned().as_slice())
            }
            _ => Vec::new(),
        };
        if found.is_empty() && language == Language::Rust {
            self.extensions_of(ty, question)
        } else {
            found
        }
    }

    fn in_class(&self, class: DeclRef, instance: &Type, question: Question<'_>) -> Vec<Found> {
        let Question { name, want, scope } = question;
        let gathers_overloads = want == Want::Call && self.language(scope.file) == Language::Java;
        let mut found = Vec::new();
        let ancestors = self.ancestors(class).iter().filter_map(|it| Some((it.class()?, Some(it))));
        for (holder, ancestor) in std::iter::once((class, None)).chain(ancestors) {
            let owner = || {
                ancestor.map_or_else(|| instance.clone(), |it| self.bindings_of(instance).apply(it))
            };
            let named = self.members_named(holder, name).iter().filter(|it| self.suits(**it, want));
            found.extend(named.map(|it| Found { slot: Slot::Decl(*it), owner: owner() }));
            let is_declared = found.iter().any(|it| matches!(it.slot, Slot::Decl(_)));
            if self.attributes(holder).is_some_and(|all| all.contains_key(name)) {
                found.push(Found { slot: Slot::Attribute(holder), owner: owner() });
            }
            if is_declared && !gathers_overloads {
                break;
            }
        }
        found
    }

    /// The type whose members a class offers as its own: what an alias or a Go type is built on,
    /// the target of its `Deref`, or what Python's `with` gives for it.
    pub(super) fn stand_in(&self, class: DeclRef, instance: &Type) -> Option<Type> {
        if self.language(class.file) == Language::Python {
            let mut names = ["__enter__", "__aenter__"].into_iter();
            let enter = names.find_map(|name| self.static_member(class, name, Want::Call))?;
            let written = self[enter].ty.as_ref().map(|_| self.declared_type(enter));
            return written
                .or_else(|| self.links(enter).ty.get())
                .filter(|it| it.class() != Some(class))
                .cloned();
        }
        if self.language(class.file) != Language::Rust {
            let is_built_on = self[class].ty.is_some() && self[class].kind != DeclKind::Enum;
            return is_built_on
                .then(|| self.bindings_of(instance).apply(self.declared_type(class)));
        }
        let Some(&deref) = self.members_named(class, "deref").first() else {
            let facts = &self[class.file].facts;
            let derives = self[class].annotations.iter().filter_map(|it| facts.call(*it));
            let mut derived =
                derives.flat_map(|it| it.positional()).filter_map(|it| facts.last_name(it));
            let Type::Tuple(fields) = self.declared_type(class) else { return None };
            return fields
                .first()
                .filter(|_| derived.any(|it| it == "Deref"))
                .map(|it| self.bindings_of(instance).apply(it));
        };
        Some(self.bindings_in(deref, instance, instance).apply(self.declared_type(deref)))
    }

    /// Methods from blanket `impl` blocks and those for outside types.
    fn extensions_of(&self, ty: &Type, question: Question<'_>) -> Vec<Found> {
        let candidates = self.extensions.get(question.name).filter(|_| question.want == Want::Call);
        let applies = |holder: DeclRef| match self.declared_type(holder) {
            Type::Generic(parameter) => self
                .bounds(*parameter, holder)
                .iter()
                .filter_map(Type::class)
                .all(|bound| self.conforms(ty, bound, question.scope)),
            Type::External(name, _) => {
                matches!(ty, Type::External(own, _) if library::last(own) == library::last(name))
            }
            target => std::mem::discriminant(target) == std::mem::discriminant(ty),
        };
        let applying = candidates.into_iter().flatten().filter(|(holder, _)| applies(*holder));
        applying.map(|(_, method)| Found { slot: Slot::Decl(*method), owner: ty.clone() }).collect()
    }

    fn conforms(&self, ty: &Type, class: DeclRef, scope: DeclRef) -> bool {
        let is = |it: &Type| it.class().is_some_and(|own| self.is_subtype(own, class));
        match ty {
            Type::Generic(parameter) => self.bounds(*parameter, scope).iter().any(is),
            Type::AllOf(parts) => parts.iter().any(is),
            _ => is(ty),
        }
    }

    /// How a value of this type is called: a function type, a bound that is one, or a Java
    /// interface with one abstract method.
    pub(super) fn signature_of(&self, ty: &Type, scope: DeclRef) -> Option<Type> {
        let is_signature = |it: &Type| matches!(it, Type::Signature(..));
        match ty.present() {
            signature @ Type::Signature(..) => Some(signature.clone()),
            Type::Function(function) => Some(Type::Signature(
                self.param_types(*function).into(),
                self.declared_type(*function).clone().into(),
            )),
            Type::Generic(parameter) => {
                self.bounds(*parameter, scope).into_iter().find(is_signature)
            }
            Type::AnyOf(parts) | Type::AllOf(parts) => {
                parts.iter().find(|it| is_signature(it)).cloned()
            }
            instance @ Type::Project(class, _) if self.language(class.file) == Language::Java => {
                let bindings = self.bindings_of(instance);
                let is_abstract = |it: &&DeclRef| {
                    self[**it].kind == DeclKind::Method && self[**it].body.is_none()
                };
                let own = self.members(*class).iter().find(is_abstract).map(|method| {
                    Type::Signature(
                        self.param_types(*method).into(),
                        self.declared_type(*method).clone().into(),
                    )
                });
                let found = own
                    .or_else(|| self.ancestors(*class).iter().find(|it| is_signature(it)).cloned());
                found.map(|it| bindings.apply(&it))
            }
            instance @ Type::Project(class, _) => {
                self.stand_in(*class, instance).filter(is_signature)
            }
            _ => None,
        }
    }
}
