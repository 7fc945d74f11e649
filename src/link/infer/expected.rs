//! The types that a closure's parameters take from the place where it is written.

use super::Inference;
use super::callees::Target;
use super::outline::{Literal, Place};
use crate::ir::*;
use crate::link::generics::is_generic;
use crate::link::{Type, library};

impl Inference<'_> {
    pub(super) fn expected_param(&mut self, closure: DeclId, position: usize) -> Type {
        let expected = self.expected(Literal::Closure(closure));
        match self.program.signature_of(&expected, self.file.decl(closure)) {
            Some(Type::Signature(params, _)) => {
                params.get(position).cloned().unwrap_or(Type::Unknown)
            }
            _ => Type::Unknown,
        }
    }

    fn expected(&mut self, literal: Literal) -> Type {
        let facts = self.facts();
        match self.table().outline.places.get(&literal).copied() {
            Some(Place::Argument { call, position }) => {
                self.expected_argument(call, position).unwrap_or(Type::Unknown)
            }
            Some(Place::Property { object, key })
                if let NodeKind::Text(name) = &facts[key].kind =>
            {
                match self.expected(Literal::Object(object)).present() {
                    Type::Map(parts) => parts.1.clone(),
                    whole => self
                        .access(whole, name, self.scope(object))
                        .map_or(Type::Unknown, |it| it.1),
                }
            }
            Some(Place::Typed(node)) => match facts[node].kind {
                NodeKind::Let { local, .. } if facts[local].ty.is_some() => self.local_type(local),
                NodeKind::Assign { target, .. } => self.type_of(target),
                _ => self.type_of(node),
            },
            Some(Place::Of(decl)) => self.program.declared_type(self.file.decl(decl)).clone(),
            _ => Type::Unknown,
        }
    }

    fn expected_argument(&mut self, node: NodeId, at: usize) -> Option<Type> {
        let (program, language, call) = (self.program, self.language(), self.facts().call(node)?);
        let taking = |params: Vec<Type>| Type::Signature(params.into(), Type::Unknown.into());
        let (decl, mut bindings, skipped) = match self.callee(call).1 {
            Target::Function { decl, bindings, skipped } => (decl, bindings, skipped.min(at)),
            Target::Construction(ty) => {
                (program.constructor(ty.class()?, call.args.len())?, program.bindings_of(&ty), 0)
            }
            Target::Value(Type::Signature(params, _)) => return params.get(at).cloned(),
            Target::Implied { receiver, name } => {
                let views = std::iter::once(receiver.clone()).chain(self.library_views(receiver));
                let mut params = views.map(|it| library::callback_params(language, &it, name));
                return params.find(|it| !it.is_empty()).map(taking);
            }
            // `sorted(orders, key=lambda order: …)`
            Target::Outside(name)
                if matches!(&*name, "sorted" | "min" | "max" | "filter" | "map") =>
            {
                let (_, collection) =
                    call.args.iter().enumerate().find(|(other, _)| *other != at)?;
                return Some(taking(vec![self.item_of(collection.value)]));
            }
            _ => return None,
        };
        let param = self.param_for(decl, at - skipped, &call.args[at])?;
        let param = program.signature_of(param, decl).unwrap_or_else(|| param.clone());
        if is_generic(&param) {
            bindings.bind_in_order(decl, &self.type_args(node, call));
            self.bind_arguments(decl, &call.args[skipped..], &mut bindings, false);
        }
        Some(bindings.apply(&param))
    }
}
