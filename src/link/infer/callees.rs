//! What a call calls.

use super::{Answer, Inference};
use crate::ir::*;
use crate::link::generics::Bindings;
use crate::link::members::{Found, Question, Slot};
use crate::link::names::{Search, Want};
use crate::link::{DeclRef, Meaning, Type, library};
use std::sync::Arc;

pub enum Target<'a> {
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

impl<'a> Inference<'a> {
    pub(super) fn callee(&mut self, call: &'a Call) -> Callee<'a> {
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
                let args = self.type_args(call.callee, call);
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
        let is_method = |it: &Found| {
            matches!(
                it.slot,
                Slot::Decl(decl)
                    if program[decl].kind.is_callable() && !self.is_property(decl)
            )
        };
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
                let decl = self.through_opaque(decl, call.callee);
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

    /// What a function returns as `impl Trait` is one concrete type, so if the trait has only a
    /// blanket implementation, that is the method that runs.
    fn through_opaque(&self, method: DeclRef, callee: NodeId) -> DeclRef {
        let (program, facts) = (self.program, self.facts());
        let (&[only], NodeKind::Member { object, .. }) =
            (program.implementations(method), &facts[callee].kind)
        else {
            return method;
        };
        let is_result = match facts[*object].kind {
            NodeKind::Local(local) => matches!(facts[local].origin, Origin::Let(Some(_))),
            NodeKind::Call(_) | NodeKind::Propagate(_) => true,
            _ => false,
        };
        let is_blanket = program
            .outwards(only)
            .nth(1)
            .is_some_and(|holder| matches!(program.declared_type(holder), Type::Generic(_)));
        if self.language() == Language::Rust && is_result && is_blanket { only } else { method }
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
}
