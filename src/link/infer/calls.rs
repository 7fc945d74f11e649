//! What a call gives back.

use super::callees::Target;
use super::{Answer, Inference};
use crate::ir::*;
use crate::link::generics::{Bindings, is_generic};
use crate::link::library::{self, Use};
use crate::link::{DeclRef, Meaning, Type};

impl<'a> Inference<'a> {
    pub(super) fn call(&mut self, node: NodeId, call: &'a Call) -> Answer {
        let (mut answer, target) = self.callee(call);
        let (program, scope) = (self.program, self.scope(node));
        let type_args = self.type_args(node, call);
        let result = match target {
            Target::Unknown => (Meaning::Unknown, Type::Unknown),
            Target::Function { decl, mut bindings, skipped } => {
                let result = self.decl_type(decl);
                if is_generic(&result) {
                    bindings.bind_in_order(decl, &type_args);
                    self.bind_arguments(
                        decl,
                        &call.args[skipped.min(call.args.len())..],
                        &mut bindings,
                        true,
                    );
                    program.bind_defaults(decl, &mut bindings);
                }
                (Meaning::Decl(decl), self.of_called_class(bindings.apply(&result), decl, call))
            }
            Target::Construction(ty) => {
                let meaning = match &answer.0 {
                    Meaning::Decl(it) if program[*it].kind == DeclKind::Variant => answer.0.clone(),
                    Meaning::External(_) => answer.0.clone(),
                    _ => ty.class().map_or(Meaning::Unknown, Meaning::Decl),
                };
                (meaning, self.constructed(ty, call, type_args))
            }
            Target::Value(Type::Signature(_, result)) => (Meaning::Unknown, (*result).clone()),
            Target::Value(_) => (Meaning::Unknown, Type::Unknown),
            Target::Outside(path)
                if let Some(model) = program.related_model(self.file.node(node)) =>
            {
                let one = Type::instance(model);
                let ty = if path.ends_with("ManyToManyField") { library::query(one) } else { one };
                (Meaning::External(path), ty)
            }
            Target::Outside(path) => {
                let ty = self.with_use(call, &path, &type_args, library::function_result);
                (Meaning::External(path), ty)
            }
            Target::Implied { receiver, name } => match self.accessor(&receiver, name, call, scope)
            {
                Some((field, ty)) => {
                    answer.0 = field;
                    (Meaning::Unknown, ty)
                }
                None => (answer.0.clone(), self.implied_result(receiver, name, call, &type_args)),
            },
        };
        self.table().record(call.callee, answer);
        match result {
            (meaning, Type::Unknown) => {
                (meaning, self.asked_of_container(call).unwrap_or(Type::Unknown))
            }
            known => known,
        }
    }

    /// A container gives an object of the class that it is asked for: `container.resolve(Mailer)`.
    fn asked_of_container(&mut self, call: &Call) -> Option<Type> {
        let [only] = &call.args[..] else { return None };
        let name = self.facts().last_name(call.callee)?;
        matches!(&**name, "get" | "resolve" | "inject").then_some(())?;
        match self.type_of(only.value) {
            Type::Class(own) => own.class().map(Type::instance),
            _ => None,
        }
    }

    /// What a Python class method makes of `cls` is of the class that it was called on.
    fn of_called_class(&mut self, result: Type, method: DeclRef, call: &Call) -> Type {
        fn narrowed(ty: &Type, base: DeclRef, own: &Type) -> Type {
            match ty {
                Type::Project(class, _) if *class == base => own.clone(),
                Type::Optional(inner) => Type::optional(narrowed(inner, base, own)),
                Type::List(item) => Type::list(narrowed(item, base, own)),
                Type::External(name, args) => Type::External(
                    name.clone(),
                    args.iter().map(|it| narrowed(it, base, own)).collect(),
                ),
                _ => ty.clone(),
            }
        }
        let program = self.program;
        let is_inferred = program[method].flags.is_static && program[method].ty.is_none();
        let base =
            program.class_of(method).filter(|_| is_inferred && self.language() == Language::Python);
        let (Some(base), NodeKind::Member { object, .. }) = (base, &self.facts()[call.callee].kind)
        else {
            return result;
        };
        match self.type_of(*object) {
            Type::Class(own) if own.class().is_some() => narrowed(&result, base, &own),
            _ => result,
        }
    }

    pub(super) fn type_args(&self, node: NodeId, call: &Call) -> Vec<Type> {
        call.type_args.iter().map(|it| self.program.resolve_type(self.scope(node), it)).collect()
    }

    /// The parameter that takes an argument, with its type.
    pub(super) fn param_for(
        &self,
        function: DeclRef,
        position: usize,
        arg: &Arg,
    ) -> Option<&'a Type> {
        let (program, params) = (self.program, &self.program[function].params);
        let position = match &arg.name {
            Some(name) => {
                params.iter().position(|it| program[function.file].facts[it.local].name == *name)?
            }
            None => {
                params.iter().position(|it| it.is_rest).map_or(position, |rest| rest.min(position))
            }
        };
        match program.param_types(function).get(position)? {
            Type::List(item) if params[position].is_rest => Some(item),
            ty => Some(ty),
        }
    }

    pub(super) fn bind_arguments(
        &mut self,
        function: DeclRef,
        args: &[Arg],
        bindings: &mut Bindings,
        with_callbacks: bool,
    ) {
        let program = self.program;
        for (position, arg) in args.iter().enumerate() {
            let Some(param) = self
                .param_for(function, position, arg)
                .filter(|it| is_generic(it) || matches!(it, Type::Project(..)))
            else {
                continue;
            };
            match (self.type_of(arg.value), param) {
                (Type::Function(callback), _)
                    if let Some(Type::Signature(_, result)) =
                        program.signature_of(param, function) =>
                {
                    if with_callbacks {
                        program.unify(&result, &self.decl_type(callback), bindings);
                    }
                }
                (actual, _) => program.unify(param, &actual, bindings),
            }
        }
    }

    /// An instance with its type arguments, written or taken from what it is given.
    fn constructed(&mut self, ty: Type, call: &Call, type_args: Vec<Type>) -> Type {
        let program = self.program;
        match &ty {
            Type::Project(class, _) if !type_args.is_empty() => {
                Type::Project(*class, type_args.into())
            }
            Type::Project(class, args)
                if args.is_empty()
                    && program.shape(*class).is_some_and(|it| !it.parameters.is_empty()) =>
            {
                let Some(constructor) = program.constructor(*class, call.args.len()) else {
                    return ty;
                };
                let mut bindings = Bindings::default();
                self.bind_arguments(constructor, &call.args, &mut bindings, true);
                bindings.apply(&program.own_instance(*class))
            }
            Type::List(item) if !item.is_known() && call.args.len() == 1 => {
                Type::list(self.item_of(call.args[0].value))
            }
            _ => ty,
        }
    }

    fn with_use<T>(
        &mut self,
        call: &Call,
        name: &str,
        type_args: &[Type],
        ask: impl FnOnce(&Use<'_>) -> T,
    ) -> T {
        let args: Vec<Type> = call.args.iter().map(|arg| self.type_of(arg.value)).collect();
        let returned = call.args.iter().zip(&args).rev().find_map(|(arg, ty)| match ty {
            Type::Function(function) => Some(self.decl_type(*function)),
            Type::Signature(_, result) => Some((**result).clone()),
            Type::Class(instance) if self.language() == Language::Rust => {
                Some((**instance).clone())
            }
            _ => self.unspelled_function(arg.value),
        });
        let returned = returned.unwrap_or(Type::Unknown);
        ask(&Use { language: self.language(), name, args: &args, type_args, returned })
    }

    /// The receiver, then the outside types whose methods it inherits.
    pub(super) fn library_views(&self, receiver: Type) -> Vec<Type> {
        let class = match receiver.present() {
            Type::Project(class, _) => class,
            Type::Generic(parameter) => {
                return [self.program.bounds(*parameter, parameter.0), vec![receiver]].concat();
            }
            _ => return vec![receiver],
        };
        let bindings = self.program.bindings_of(receiver.present());
        let outside = self.program.ancestors(*class).iter().filter(|it| it.class().is_none());
        let inherited = outside.map(|it| bindings.apply(it));
        inherited.chain(self.program.stand_in(*class, receiver.present())).collect()
    }

    fn implied_result(
        &mut self,
        receiver: Type,
        name: &str,
        call: &Call,
        type_args: &[Type],
    ) -> Type {
        let views = self.library_views(receiver.clone());
        let is_own = receiver.class().is_some() && matches!(receiver.present(), Type::Project(..));
        self.with_use(call, name, type_args, |usage| {
            let own = is_own.then(|| library::method_result(&receiver, usage)).flatten();
            let found = own.or_else(|| {
                views.iter().find_map(|it| {
                    library::method_result(it, usage).or_else(|| library::store_result(it, usage))
                })
            });
            found.unwrap_or(Type::Unknown).bounded()
        })
    }
}
