//! Resolves types as they are written.

use super::generics::Bindings;
use super::names::{Search, Want};
use super::{DeclRef, Meaning, NodeRef, Parameter, Program, Type, library};
use crate::ir::*;
use std::sync::Arc;

/// Aliases can loop or double; one type may follow this many.
const MAX_ALIASES: u32 = 32;

struct Resolver<'p> {
    program: &'p Program,
    aliases: u32,
    /// The declaration whose own parameter or result is being resolved.
    signature: Option<DeclRef>,
}

impl Program {
    fn resolver(&self, signature: Option<DeclRef>) -> Resolver<'_> {
        Resolver { program: self, aliases: 0, signature }
    }

    /// A type as it is written inside `scope`.
    pub fn resolve_type(&self, scope: DeclRef, ty: &TypeRef) -> Type {
        self.resolver(None).written(scope, ty)
    }

    /// What the name of a type refers to, with aliases left as they are.
    pub fn type_meaning(&self, scope: DeclRef, path: &[Name]) -> Meaning {
        let mut search = Search::new(self, scope.file);
        search.path(scope, path.iter().map(Name::as_str), Want::Type).unwrap_or(Meaning::Unknown)
    }

    /// The type parameters of a class, an alias or a function, in order.
    pub fn parameters_of(&self, decl: DeclRef) -> Vec<Parameter> {
        match self.shape(decl).filter(|shape| !shape.parameters.is_empty()) {
            Some(shape) => shape.parameters.clone(),
            None => (0..self[decl].generics.len() as u32).map(|at| Parameter(decl, at)).collect(),
        }
    }

    /// The type that an expression names: the class in `isinstance(x, Order)`, Python's
    /// `list[Order]`.
    pub fn type_named_by(&self, node: NodeRef) -> Type {
        self.resolver(None).expression(node)
    }

    /// The instances of a type or an alias.
    pub(super) fn instance_of(&self, decl: DeclRef) -> Type {
        self.resolver(None).applied(Meaning::Decl(decl), self.language(decl.file), Vec::new())
    }

    /// The written result or type of a declaration; for an `impl`, the type that it is for.
    pub(super) fn declared_type(&self, at: DeclRef) -> &Type {
        let decl = &self[at];
        let written = if decl.kind == DeclKind::Impl { &decl.receiver } else { &decl.ty };
        let Some(written) = written else { return &Type::Unknown };
        self.links(at).ty.get_or_init(|| match self.resolver(Some(at)).written(at, written) {
            Type::List(yielded) if self.has_annotation(at, "contextmanager") => (*yielded).clone(),
            ty => ty,
        })
    }

    pub(super) fn has_annotation(&self, at: DeclRef, ending: &str) -> bool {
        let mut names =
            self[at].annotations.iter().filter_map(|it| self[at.file].facts.last_name(*it));
        names.any(|name| name.ends_with(ending))
    }

    pub(super) fn param_types(&self, function: DeclRef) -> &[Type] {
        self.links(function).params.get_or_init(|| {
            let written = |param: &Param| self[function.file].facts[param.local].ty.as_ref();
            let resolve = |param| {
                written(param)
                    .map_or(Type::Unknown, |it| self.resolver(Some(function)).written(function, it))
            };
            self[function].params.iter().map(resolve).collect()
        })
    }

    /// A class as its own methods see it.
    pub(super) fn own_instance(&self, class: DeclRef) -> Type {
        match self.shape(class) {
            Some(shape) if !shape.parameters.is_empty() => {
                Type::Project(class, shape.parameters.iter().copied().map(Type::Generic).collect())
            }
            _ => Type::instance(class),
        }
    }

    /// The `X` of Python's `T = TypeVar("T", bound=X)`.
    pub(super) fn type_variable_bound(&self, variable: DeclRef) -> Option<Type> {
        let call = self[variable.file].facts.call(self[variable].body?)?;
        Some(self.type_named_by(variable.file.node(call.named("bound")?)))
    }
}

impl Resolver<'_> {
    fn all(&mut self, scope: DeclRef, types: &[TypeRef]) -> Vec<Type> {
        types.iter().map(|ty| self.written(scope, ty)).collect()
    }

    fn written(&mut self, scope: DeclRef, ty: &TypeRef) -> Type {
        match ty {
            TypeRef::Named { path, args } => self.named(scope, path, args),
            TypeRef::List(item) => Type::list(self.written(scope, item)),
            TypeRef::Map(key, value) => {
                Type::map(self.written(scope, key), self.written(scope, value))
            }
            // Rust's `&(impl A + B)` is only in parentheses.
            TypeRef::Tuple(parts)
                if parts.len() == 1
                    && self.program.language(scope.file) == Language::Rust
                    && !matches!(self.program[scope].kind, DeclKind::Class | DeclKind::Variant) =>
            {
                self.written(scope, &parts[0])
            }
            TypeRef::Tuple(parts) => Type::Tuple(self.all(scope, parts).into()),
            TypeRef::Union(parts) => Type::any_of(self.all(scope, parts)),
            TypeRef::Intersection(parts) => all_of(self.all(scope, parts)),
            TypeRef::Function { params, result } => Type::Signature(
                self.all(scope, params).into(),
                Arc::new(self.written(scope, result)),
            ),
            TypeRef::Object(members) => Type::Record(
                members.iter().map(|(name, ty)| (name.clone(), self.written(scope, ty))).collect(),
            ),
            TypeRef::Literal(_) => Type::Text,
            TypeRef::Null => Type::optional(Type::Unknown),
            TypeRef::Annotated(inner, _) => self.written(scope, inner),
            TypeRef::Of(node) => self.type_of_name(scope.file.node(*node)),
            TypeRef::Unknown => Type::Unknown,
        }
    }

    /// `typeof X`, for a class or a function.
    fn type_of_name(&mut self, node: NodeRef) -> Type {
        match Search::new(self.program, node.file).expression(node, Want::Value) {
            Some(Meaning::Decl(it)) if self.program[it].kind.is_callable() => Type::Function(it),
            Some(Meaning::Decl(it)) if self.program[it].kind.is_type() => {
                Type::Class(Arc::new(Type::instance(it)))
            }
            _ => Type::Unknown,
        }
    }

    fn named(&mut self, scope: DeclRef, path: &[Name], args: &[TypeRef]) -> Type {
        let (program, language) = (self.program, self.program.language(scope.file));
        match path {
            [only] if let Some(primitive) = library::primitive(language, only) => return primitive,
            [only] if only == "Self" => return self.self_type(scope),
            [only] if let Some(generic) = self.parameter(scope, only) => {
                return Type::Generic(generic);
            }
            [first, name] if first == "Self" => return self.associated(scope, name),
            [first, ..] if self.parameter(scope, first).is_some() => return Type::Unknown,
            _ => {}
        }
        // A `use` in a Rust function's body does not reach its signature.
        let is_signature = self.signature == Some(scope) && language == Language::Rust;
        let start =
            program[scope].parent.filter(|_| is_signature).map_or(scope, |it| scope.file.decl(it));
        let found =
            Search::new(program, scope.file).path(start, path.iter().map(Name::as_str), Want::Type);
        let args = self.all(scope, args);
        self.applied(found.unwrap_or(Meaning::Unknown), language, args)
    }

    fn parameter(&self, scope: DeclRef, name: &str) -> Option<Parameter> {
        let program = self.program;
        let declares = |at: DeclRef| {
            if let Some(position) = program[at].generics.iter().position(|it| it.name == name) {
                return Some(Parameter(at, position as u32));
            }
            // A Go method names its type's parameters afresh: `func (r *Ring[T])`.
            let Some(TypeRef::Named { args, .. }) = &program[at].receiver else { return None };
            let position =
                args.iter().position(|it| it.last_name().is_some_and(|it| it == name))?;
            program[at]
                .kind
                .is_callable()
                .then_some(Parameter(program.class_of(at)?, position as u32))
        };
        let mut found = program.outwards(scope).filter_map(declares);
        // Rust cannot shadow one: an inner mention only adds bounds.
        if program.language(scope.file) == Language::Rust { found.last() } else { found.next() }
    }

    fn self_type(&mut self, scope: DeclRef) -> Type {
        let program = self.program;
        let holds = |at: &DeclRef| {
            matches!(
                program[*at].kind,
                DeclKind::Impl | DeclKind::Class | DeclKind::Interface | DeclKind::Enum
            )
        };
        let Some(holder) = program.outwards(scope).find(holds) else { return Type::Unknown };
        match &program[holder].receiver {
            Some(receiver) => self.through_alias(|it| it.written(holder, receiver)),
            None => Type::Generic(Parameter(holder, Parameter::SELF)),
        }
    }

    /// `Self::Output` inside the `impl` that defines it.
    fn associated(&mut self, scope: DeclRef, name: &str) -> Type {
        let program = self.program;
        let holder = program.outwards(scope).find(|at| program[*at].kind == DeclKind::Impl);
        let mut items =
            holder.iter().flat_map(|it| &program[*it].children).map(|it| scope.file.decl(*it));
        let alias =
            items.find(|it| program[*it].kind == DeclKind::Alias && program[*it].name == name);
        self.applied(alias.map_or(Meaning::Unknown, Meaning::Decl), Language::Rust, Vec::new())
    }

    fn through_alias(&mut self, resolve: impl FnOnce(&mut Self) -> Type) -> Type {
        self.aliases += 1;
        if self.aliases > MAX_ALIASES { Type::Unknown } else { resolve(self) }
    }

    fn applied(&mut self, meaning: Meaning, language: Language, args: Vec<Type>) -> Type {
        let at = match meaning {
            Meaning::Decl(at) => at,
            Meaning::External(name) => return library::named_type(language, name, args),
            Meaning::Unknown | Meaning::Module(_) => return Type::Unknown,
        };
        let decl = &self.program[at];
        match (decl.kind, &decl.ty, decl.body) {
            // As below, without resolving every member first.
            (DeclKind::Alias, Some(TypeRef::Object(_)), _) if language == Language::TypeScript => {
                Type::Project(at, args.into())
            }
            (DeclKind::Alias, Some(ty), _) => {
                let mut bindings = Bindings::default();
                bindings.bind_in_order(at, &args);
                for (position, generic) in (0..).zip(&decl.generics).skip(args.len()) {
                    let default = generic
                        .default
                        .as_ref()
                        .map(|ty| self.through_alias(|it| it.written(at, ty)));
                    bindings.bind(
                        Parameter(at, position),
                        &bindings.apply(&default.unwrap_or(Type::Unknown)),
                    );
                }
                let target = self.through_alias(|it| it.written(at, ty));
                // A named object type is a type of the project's, as an interface is.
                if matches!(target, Type::Record(_)) && language == Language::TypeScript {
                    return Type::Project(at, args.into());
                }
                bindings.apply(&target)
            }
            (DeclKind::Class | DeclKind::Interface | DeclKind::Enum, ..) if args.is_empty() => {
                Type::instance(at)
            }
            (DeclKind::Class | DeclKind::Interface | DeclKind::Enum, ..) => {
                Type::Project(at, args.into())
            }
            (DeclKind::Variant, ..) => {
                self.program.class_of(at).map_or(Type::Unknown, Type::instance)
            }
            (DeclKind::Variable, _, Some(value)) if language == Language::Python => {
                self.through_alias(|it| it.python_alias(at, at.file.node(value)))
            }
            _ => Type::Unknown,
        }
    }

    fn python_alias(&mut self, variable: DeclRef, value: NodeRef) -> Type {
        let facts = &self.program[value.file].facts;
        let Some(call) = facts.call(value.node) else { return self.expression(value) };
        match facts.last_name(call.callee).map(Name::as_str) {
            Some("TypeVar") => Type::Generic(Parameter(variable, 0)),
            Some("NewType") => call
                .positional()
                .nth(1)
                .map_or(Type::Unknown, |it| self.expression(value.file.node(it))),
            _ => Type::Unknown,
        }
    }

    fn expression(&mut self, node: NodeRef) -> Type {
        let (program, file) = (self.program, node.file);
        let (scope, language) = (file.decl(program[node].owner), program.language(file));
        let find = |head| {
            Search::new(program, file).expression(head, Want::Type).unwrap_or(Meaning::Unknown)
        };
        let mut each = |parts: &[NodeId]| -> Vec<Type> {
            parts.iter().map(|part| self.expression(file.node(*part))).collect()
        };
        match &program[node].kind {
            NodeKind::Null => Type::optional(Type::Unknown),
            NodeKind::Name(name) | NodeKind::Text(name) => {
                self.named(scope, std::slice::from_ref(name), &[])
            }
            NodeKind::Member { .. } => self.applied(find(node), language, Vec::new()),
            NodeKind::Binary { op: BinaryOp::BitOr, left, right } => {
                Type::any_of(each(&[*left, *right]))
            }
            NodeKind::Tuple(parts) => Type::any_of(each(parts)),
            NodeKind::Index { object, index } => {
                let args = match &program[file.node(*index)].kind {
                    NodeKind::Tuple(parts) => each(parts),
                    _ => each(&[*index]),
                };
                self.applied(find(file.node(*object)), language, args)
            }
            _ => Type::Unknown,
        }
    }
}

/// What kind of container an outside type is. One that only wraps its argument gives `Text`.
pub fn container(language: Language, path: &str, arguments: usize) -> Type {
    match library::named_type(language, path.into(), vec![Type::Text; arguments]) {
        Type::Text if arguments == 0 => Type::Unknown,
        other => other,
    }
}

/// Marker traits and inline additions say little beside a project type.
fn all_of(mut parts: Vec<Type>) -> Type {
    let is_own = |it: &Type| matches!(it, Type::Project(..) | Type::Generic(_) | Type::AllOf(_));
    parts.retain(Type::is_known);
    if parts.iter().any(is_own) {
        parts.retain(is_own);
    } else if parts.iter().any(|it| !matches!(it, Type::External(..))) {
        parts.retain(|it| !matches!(it, Type::External(..)));
    } else {
        parts.truncate(1);
    }
    if parts.len() > 1 { Type::AllOf(parts.into()) } else { parts.pop().unwrap_or(Type::Unknown) }
}
