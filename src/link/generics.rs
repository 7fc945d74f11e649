//! Type parameters: what a use binds them to, and types with the bindings filled in.

use super::{DeclRef, Parameter, Program, Type};
use crate::ir::DeclKind;
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct Bindings(Vec<(Parameter, Type)>);

impl Bindings {
    /// The first known binding stands.
    pub fn bind(&mut self, parameter: Parameter, ty: &Type) {
        if ty.is_known() && self.get(parameter).is_none() {
            self.0.push((parameter, ty.clone()));
        }
    }

    /// Binds the parameters of `decl` to type arguments as they are written.
    pub fn bind_in_order(&mut self, decl: DeclRef, args: &[Type]) {
        (0..).zip(args).for_each(|(position, arg)| self.bind(Parameter(decl, position), arg));
    }

    fn get(&self, parameter: Parameter) -> Option<&Type> {
        self.0.iter().find(|(bound, _)| *bound == parameter).map(|(_, ty)| ty)
    }

    pub fn apply(&self, ty: &Type) -> Type {
        if self.0.is_empty() || !is_generic(ty) { ty.clone() } else { self.fill(ty).bounded() }
    }

    fn fill(&self, ty: &Type) -> Type {
        use Type::*;
        let all =
            |parts: &[Type]| -> Arc<[Type]> { parts.iter().map(|it| self.fill(it)).collect() };
        let one = |part: &Type| Arc::new(self.fill(part));
        match ty {
            Generic(parameter) => self.get(*parameter).unwrap_or(ty).clone(),
            _ if !is_generic(ty) => ty.clone(),
            Project(class, args) => Project(*class, all(args)),
            External(name, args) => External(name.clone(), all(args)),
            Tuple(parts) => Tuple(all(parts)),
            AnyOf(parts) => Type::any_of(parts.iter().map(|it| self.fill(it))),
            AllOf(parts) => AllOf(all(parts)),
            List(item) => List(one(item)),
            Optional(value) => Optional(one(value)),
            Class(instance) => Class(one(instance)),
            Map(parts) => Type::map(self.fill(&parts.0), self.fill(&parts.1)),
            Fallible(parts) => Type::fallible(self.fill(&parts.0), self.fill(&parts.1)),
            Signature(params, result) => Signature(all(params), one(result)),
            Record(members) => {
                Record(members.iter().map(|(name, it)| (name.clone(), self.fill(it))).collect())
            }
            Unknown | Text | Number | Bool | Function(_) | Module(_) => ty.clone(),
        }
    }
}

pub fn is_generic(ty: &Type) -> bool {
    matches!(ty, Type::Generic(_)) || !ty.all_parts(|part| !is_generic(part))
}

impl Program {
    /// What an instance binds its class's parameters to.
    pub(super) fn bindings_of(&self, instance: &Type) -> Bindings {
        let mut bindings = Bindings::default();
        if let Type::Project(class, args) = instance
            && let Some(shape) = self.shape(*class)
        {
            shape.parameters.iter().zip(&**args).for_each(|(it, arg)| bindings.bind(*it, arg));
        }
        bindings
    }

    /// What is bound inside `member` when it is found in `owner`, starting from `receiver`.
    pub(super) fn bindings_in(&self, member: DeclRef, owner: &Type, receiver: &Type) -> Bindings {
        let mut bindings = self.bindings_of(owner);
        let Some(holder) = self[member].parent.map(|it| member.file.decl(it)) else {
            return bindings;
        };
        if self[holder].kind != DeclKind::Impl {
            bindings.bind(Parameter(holder, Parameter::SELF), receiver.present());
        } else if !self[holder].generics.is_empty() {
            self.unify(self.declared_type(holder), owner, &mut bindings);
        }
        bindings
    }

    /// Gives the parameters of `decl` that are still open their defaults.
    pub(super) fn bind_defaults(&self, decl: DeclRef, bindings: &mut Bindings) {
        for (position, generic) in (0..).zip(&self[decl].generics) {
            if let Some(default) = &generic.default {
                bindings.bind(
                    Parameter(decl, position),
                    &bindings.apply(&self.resolve_type(decl, default)),
                );
            }
        }
    }

    /// Binds the parameters in `pattern` to the matching parts of `actual`.
    pub(super) fn unify(&self, pattern: &Type, actual: &Type, bindings: &mut Bindings) {
        use Type::*;
        let mut each = |patterns: &[Type], actuals: &[Type]| {
            patterns.iter().zip(actuals).for_each(|(p, a)| self.unify(p, a, bindings));
        };
        match (pattern, actual) {
            (Generic(parameter), _) => bindings.bind(*parameter, actual),
            (List(p), List(a)) | (Optional(p), Optional(a)) | (Class(p), Class(a)) => {
                self.unify(p, a, bindings)
            }
            (Signature(_, p), Signature(_, a) | Class(a)) => self.unify(p, a, bindings),
            (Map(p), Map(a)) | (Fallible(p), Fallible(a)) => {
                self.unify(&p.0, &a.0, bindings);
                self.unify(&p.1, &a.1, bindings);
            }
            (Tuple(p), Tuple(a)) | (External(_, p), External(_, a)) => each(p, a),
            (Project(wanted, p), Project(class, a)) if wanted == class => each(p, a),
            (Project(wanted, p), Project(..)) if !p.is_empty() => {
                if let Some(Project(_, a)) = self.seen_as(actual, *wanted) {
                    each(p, &a);
                }
            }
            // `interface Type<T> { new (...args): T }` and its kin.
            (Project(_, p) | External(_, p), Class(a)) => each(p, std::slice::from_ref(a)),
            (Optional(p), _) => self.unify(p, actual, bindings),
            (_, Optional(a)) => self.unify(pattern, a, bindings),
            (AnyOf(parts) | AllOf(parts), _) => {
                // A class is passed for the part that stands for one.
                let is_class =
                    matches!(actual, Class(_)) && parts.iter().any(|it| matches!(it, Class(_)));
                let parts: Vec<&Type> =
                    parts.iter().filter(|it| !is_class || matches!(it, Class(_))).collect();
                let (bare, shaped): (Vec<_>, Vec<_>) =
                    parts.into_iter().partition(|it| matches!(it, Generic(_)));
                shaped.into_iter().chain(bare).for_each(|it| self.unify(it, actual, bindings));
            }
            _ => {}
        }
    }

    /// `instance` as its ancestor `class`, with that one's type arguments.
    fn seen_as(&self, instance: &Type, class: DeclRef) -> Option<Type> {
        let ancestors = self.ancestors(instance.class()?);
        let ancestor = ancestors.iter().find(|it| it.class() == Some(class))?;
        Some(self.bindings_of(instance).apply(ancestor))
    }

    /// What is known of a parameter inside `scope`, where a Rust method may demand more of it.
    pub(super) fn bounds(&self, parameter: Parameter, scope: DeclRef) -> Vec<Type> {
        let Parameter(owner, position) = parameter;
        if position == Parameter::SELF {
            return vec![self.own_instance(owner)];
        }
        let Some(generic) = self[owner].generics.get(position as usize) else {
            return self.type_variable_bound(owner).into_iter().collect();
        };
        let inner = self.outwards(scope).take_while(|at| *at != owner);
        let is_inside = self.outwards(scope).any(|at| at == owner);
        let holders = inner.filter(|_| is_inside).chain([owner]);
        let bounds = holders.flat_map(|at| {
            let same = self[at].generics.iter().filter(|it| it.name == generic.name);
            same.flat_map(move |it| it.bounds.iter().map(move |bound| self.resolve_type(at, bound)))
        });
        bounds.collect()
    }
}
