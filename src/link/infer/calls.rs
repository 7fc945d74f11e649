//! What a call calls, and what it gives back.

use super::{Answer, Inference};
use crate::ir::*;
use crate::link::generics::{Bindings, is_generic};
use crate::link::library::{self, Use};
use crate::link::members::{Found, Question, Slot};
use crate::link::names::{Search, Want};
use crate::link::{DeclRef, Meaning, Type};
use std::sync::Arc;

enum Target<'a> {
    Unknown,
    /// `skipped` arguments come before those that its parameters take.
    Function {
        decl: DeclRef,
        bindings: Bindings,
        skipped: usize,
    },
    /// A class or variant, with the type that it makes.
    Construction(Type),
    /// A function value of this `Signature`.
    Value(Type),
    /// An outside function.
    Outside(Name),
    /// A method that the project does not declare.
    Implied {
        receiver: Type,
        name: &'a str,
    },
}

/// The answer for the callee's node, and what is called.
type Callee<'a> = (Answer, Target<'a>);

const BUILDER: &str = "lombok.Builder";

impl<'a> Inference<'a> {
    pub(super) fn call(&mut self, node: NodeId, call: &'a Call) -> Answer {
        let (mut answer, target) = self.callee(call);
        let (program, scope) = (self.program, self.scope(node));
        let type_args: Vec<Type> =
            call.type_args.iter().map(|it| program.resolve_type(scope, it)).collect();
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
                }
                (Meaning::Decl(decl), bindings.apply(&result))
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
        result
    }

    fn callee(&mut self, call: &'a Call) -> Callee<'a> {
        let (program, scope) = (self.program, self.scope(call.callee));
        let is_plain = call.style == CallStyle::Plain;
        let wants: &[Want] = match call.style {
            CallStyle::Plain if self.language() == Language::Java => &[Want::Call],
            CallStyle::Plain => &[Want::Call, Want::Type],
            _ if program.is_script(self.file) => &[Want::Value],
            _ => &[Want::Type, Want::Value],
        };
        let answer = match &self.facts()[call.callee].kind {
            NodeKind::Name(name) if name == "Self" => self.name(call.callee, name),
            NodeKind::Name(name) => {
                let mut search = Search::new(program, self.file);
                let found = wants.iter().find_map(|want| search.lookup(scope, name, *want));
                match found {
                    // A macro is no namesake function of the project's.
                    Some(Meaning::Decl(_) | Meaning::Module(_))
                        if call.style == CallStyle::Macro =>
                    {
                        (Meaning::External(name.clone()), Type::Unknown)
                    }
                    Some(Meaning::Decl(method))
                        if is_plain && self.language() == Language::Java =>
                    {
                        return self.method(self.implicit_receiver(scope, method), name, call);
                    }
                    Some(meaning) => self.value_of(meaning),
                    None if is_plain
                        && self.language() == Language::Java
                        && let Some(class) = program.enclosing_class(scope)
                        && !name.starts_with("to")
                        && !name.starts_with("requireNonNull") =>
                    {
                        let target =
                            Target::Implied { receiver: program.own_instance(class), name };
                        return ((Meaning::External(name.clone()), Type::Unknown), target);
                    }
                    None => (Meaning::External(name.clone()), Type::Unknown),
                }
            }
            NodeKind::Member { object, name } => {
                let (meaning, ty) = self.answer(*object);
                match self.in_path(*object, &meaning, name, wants) {
                    Some(found) => self.value_of(found),
                    None if is_plain => {
                        let receiver = self.module_value(&meaning).unwrap_or(ty);
                        match self.method(receiver, name, call) {
                            (_, Target::Implied { .. })
                                if let Some(export) = self.beside(&meaning, name) =>
                            {
                                export
                            }
                            callee => return callee,
                        }
                    }
                    None => self.member(call.callee, *object, name),
                }
            }
            NodeKind::Super | NodeKind::This if is_plain => {
                let ty = self.type_of(call.callee);
                let instance =
                    if let Type::Class(instance) = &ty { (**instance).clone() } else { ty.clone() };
                let is_construction =
                    matches!(ty, Type::Class(_)) || program[scope].kind == DeclKind::Constructor;
                let target = if is_construction {
                    Target::Construction(instance)
                } else {
                    self.called_value(&ty, scope)
                };
                return ((Meaning::Unknown, ty), target);
            }
            _ => self.answer(call.callee),
        };
        let target = self.called(&answer, call);
        (answer, target)
    }

    fn called(&mut self, (meaning, ty): &Answer, call: &Call) -> Target<'a> {
        let is_result = self.facts().call(call.callee).is_some();
        match meaning {
            Meaning::External(path)
                if !is_result && matches!(call.style, CallStyle::New | CallStyle::Literal) =>
            {
                let scope = self.scope(call.callee);
                let args =
                    call.type_args.iter().map(|it| self.program.resolve_type(scope, it)).collect();
                Target::Construction(library::named_type(self.language(), path.clone(), args))
            }
            Meaning::External(path) if !is_result => Target::Outside(path.clone()),
            Meaning::Decl(it) if !is_result && self.program[*it].kind == DeclKind::Variant => {
                Target::Construction(ty.clone())
            }
            _ => self.called_value(ty, self.scope(call.callee)),
        }
    }

    fn called_value(&mut self, ty: &Type, scope: DeclRef) -> Target<'a> {
        let function = |decl| Target::Function { decl, bindings: Bindings::default(), skipped: 0 };
        match ty.present() {
            Type::Function(decl) => function(*decl),
            Type::Class(instance) => Target::Construction((**instance).clone()),
            Type::Project(class, _)
                if let Some(method) =
                    self.program.static_member(*class, "__call__", Want::Call) =>
            {
                function(method)
            }
            _ => self.program.signature_of(ty, scope).map_or(Target::Unknown, Target::Value),
        }
    }

    fn method(&mut self, receiver: Type, name: &'a str, call: &'a Call) -> Callee<'a> {
        let (program, scope) = (self.program, self.scope(call.callee));
        let found = program.find(&receiver, Question { name, want: Want::Call, scope });
        let is_method = |it: &Found| matches!(it.slot, Slot::Decl(decl) if program[decl].kind.is_callable() && !self.is_property(decl));
        if !found.is_empty() && !found.iter().any(is_method) {
            let answer = self.read(&found, &receiver, name);
            let target = self.called(&answer, call);
            return (answer, target);
        }
        let (instance, through_class) = match &receiver {
            Type::Class(instance) => (&**instance, true),
            instance => (instance, false),
        };
        match self.choose(&found, call, through_class)[..] {
            [] => (super::NOTHING, Target::Implied { receiver, name }),
            [(decl, owner)] => {
                let skipped = usize::from(through_class && program.takes_receiver(decl));
                let bindings = program.bindings_in(decl, owner, instance);
                (
                    (Meaning::Decl(decl), Type::Function(decl)),
                    Target::Function { decl, bindings, skipped },
                )
            }
            // The choice is open, but overloads mostly agree on their result.
            [(first, _), ref others @ ..] => {
                let result = program.declared_type(first);
                let agree = others.iter().all(|(other, _)| program.declared_type(*other) == result);
                let signature = Type::Signature(Arc::default(), Arc::new(result.clone()));
                (super::NOTHING, if agree { Target::Value(signature) } else { Target::Unknown })
            }
        }
    }

    fn choose<'f>(
        &mut self,
        found: &'f [Found],
        call: &Call,
        through_class: bool,
    ) -> Vec<(DeclRef, &'f Type)> {
        let program = self.program;
        let methods = found.iter().filter_map(|it| match it.slot {
            Slot::Decl(decl) if program[decl].kind.is_callable() => Some((decl, &it.owner)),
            _ => None,
        });
        let mut methods: Vec<(DeclRef, &Type)> = methods.collect();
        match (self.language(), &methods[..]) {
            (_, []) => {}
            (Language::Go, _) => methods.truncate(1),
            // The last of a script's overloads is the implementation.
            (Language::TypeScript | Language::Python, _) => {
                let best = methods.iter().max_by_key(|(it, _)| {
                    (program[*it].flags.is_static == through_class, program[*it].body.is_some())
                });
                methods = best.copied().into_iter().collect();
            }
            (Language::Java, [(only, _)]) if program.takes(*only, call.args.len()) => {}
            (Language::Rust, [(only, _)])
                if !matches!(&*program[*only].name, "from" | "try_from") =>
            {
                let receiver = usize::from(through_class && program.takes_receiver(*only));
                let is_reachable = through_class || !program[*only].flags.is_static;
                if !is_reachable || program[*only].params.len() + receiver != call.args.len() {
                    methods.clear();
                }
            }
            _ => {
                let args: Vec<Type> = call.args.iter().map(|arg| self.type_of(arg.value)).collect();
                methods = program.best_overloads(found, &args, through_class);
            }
        }
        methods
    }

    /// The parameter that takes an argument, with its type.
    fn param_for(&self, function: DeclRef, position: usize, arg: &Arg) -> Option<&'a Type> {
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

    fn bind_arguments(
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

    /// The result of `Order::new`, or of a reference to a record's or Lombok's accessor.
    fn unspelled_function(&mut self, arg: NodeId) -> Option<Type> {
        let NodeKind::Member { object, name } = &self.facts()[arg].kind else { return None };
        let Type::Class(instance) = self.type_of(*object) else { return None };
        match &**name {
            "new" | "from" | "default" => Some((*instance).clone()),
            _ if self.language() == Language::Java => {
                let field = accessed_field(name, 0).unwrap_or_else(|| name.to_string());
                Some(self.access(&instance, &field, self.scope(arg))?.1)
            }
            _ => None,
        }
    }

    /// A Java accessor or builder that a record or Lombok generates: the field, and the result.
    fn accessor(
        &mut self,
        receiver: &Type,
        name: &str,
        call: &Call,
        scope: DeclRef,
    ) -> Option<Answer> {
        if self.language() != Language::Java {
            return None;
        }
        let builder = |built: &Type| Type::External(BUILDER.into(), Arc::new([built.clone()]));
        let mut field = |of: &Type, name: &str| {
            let found = self.program.find(of, Question { name, want: Want::Value, scope });
            let is_field = matches!(found.first()?.slot, Slot::Decl(it) if self.program[it].kind == DeclKind::Field);
            is_field.then(|| self.read(&found, of, name))
        };
        match (receiver, name, call.args.len()) {
            (Type::Class(built), "builder", 0) => Some((Meaning::Unknown, builder(built))),
            (Type::Project(..), "toBuilder", 0) => Some((Meaning::Unknown, builder(receiver))),
            (Type::External(it, built), "build", 0) if it == BUILDER => {
                Some((Meaning::Unknown, built[0].clone()))
            }
            (Type::External(it, built), ..) if it == BUILDER => {
                Some((field(&built[0], name).map_or(Meaning::Unknown, |it| it.0), receiver.clone()))
            }
            (Type::Project(..) | Type::Generic(_), _, count @ (0 | 1)) => {
                let by_prefix = accessed_field(name, count).and_then(|it| field(receiver, &it));
                let (meaning, ty) = by_prefix.or_else(|| field(receiver, name))?;
                Some((meaning, if count == 0 { ty } else { receiver.clone() }))
            }
            _ => None,
        }
    }

    /// The receiver, then the outside types whose methods it inherits.
    fn library_views(&self, receiver: Type) -> Vec<Type> {
        let Type::Project(class, _) = receiver.present() else { return vec![receiver] };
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

    /// The type that a call gives to a parameter of a closure among its arguments.
    pub(super) fn callback_param(&mut self, closure: DeclId, position: usize) -> Type {
        let Some(&(node, at)) = self.table().outline.callbacks.get(&closure) else {
            return Type::Unknown;
        };
        let Some(call) = self.facts().call(node) else { return Type::Unknown };
        let (program, language) = (self.program, self.language());
        let (decl, mut bindings, skipped) = match self.callee(call).1 {
            Target::Function { decl, bindings, skipped } => (Some(decl), bindings, skipped.min(at)),
            Target::Construction(ty) => (
                ty.class().and_then(|it| program.constructor(it, call.args.len())),
                program.bindings_of(&ty),
                0,
            ),
            Target::Implied { receiver, name } => {
                let mut views =
                    std::iter::once(receiver.clone()).chain(self.library_views(receiver));
                let param = views.find_map(|it| {
                    library::callback_params(language, &it, name).into_iter().nth(position)
                });
                return param.unwrap_or(Type::Unknown);
            }
            // `sorted(orders, key=lambda order: …)`, `slices.ContainsFunc(orders, …)`
            Target::Outside(name)
                if matches!(&*name, "sorted" | "min" | "max" | "filter" | "map") =>
            {
                let other = call.args.iter().enumerate().find(|(other, _)| *other != at);
                return other.map_or(Type::Unknown, |(_, arg)| self.item_of(arg.value));
            }
            _ => return Type::Unknown,
        };
        let Some(decl) = decl else { return Type::Unknown };
        let param = self.param_for(decl, at - skipped, &call.args[at]);
        let Some(Type::Signature(params, _)) = param.and_then(|it| program.signature_of(it, decl))
        else {
            return Type::Unknown;
        };
        let Some(ty) = params.get(position) else { return Type::Unknown };
        if is_generic(ty) {
            let scope = self.scope(node);
            let type_args: Vec<Type> =
                call.type_args.iter().map(|it| program.resolve_type(scope, it)).collect();
            bindings.bind_in_order(decl, &type_args);
            self.bind_arguments(decl, &call.args[skipped..], &mut bindings, false);
        }
        bindings.apply(ty)
    }
}

/// `status` for `getStatus()` and `setStatus(x)`.
fn accessed_field(method: &str, arguments: usize) -> Option<String> {
    let prefixes: &[&str] = if arguments == 0 { &["get", "is"] } else { &["set", "with"] };
    let mut rest = prefixes.iter().find_map(|prefix| method.strip_prefix(prefix))?.chars();
    Some(rest.next().filter(char::is_ascii_uppercase)?.to_lowercase().chain(rest).collect())
}
