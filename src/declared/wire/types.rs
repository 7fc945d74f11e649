//! From types, as written or as inferred, to shapes.

use super::*;
use crate::declared::rule::Choice;
use crate::ir::BinaryOp;
use crate::link::{Meaning, Parameter};

/// Types inside one another, aliases and bases that are followed for one shape.
const MAX_DEPTH: u8 = 20;

#[derive(Clone, Copy)]
pub struct Reader<'r> {
    pub wire: Wire<'r>,
    pub program: &'r Program,
    pub coding: &'r Coding,
    /// What the type parameters in scope stand for.
    pub bound: &'r [(Parameter, Shape)],
    pub depth: u8,
}

impl<'r> Reader<'r> {
    pub fn deeper(self) -> Option<Self> {
        (self.depth < MAX_DEPTH).then_some(Reader { depth: self.depth + 1, ..self })
    }

    /// For what does not nest by itself, such as an alias or a flattened field: two of them in
    /// each of a chain of types would double the work at every step.
    pub fn much_deeper(self) -> Option<Self> {
        self.deeper()?.deeper()
    }

    pub fn language(self, scope: DeclRef) -> Language {
        self.program[scope.file].source.language
    }

    /// The type of a field, or the result of a function.
    pub fn declared(self, decl: DeclRef) -> Shape {
        match &self.program[decl].ty {
            Some(ty) => self.written(decl, ty),
            None => self.inferred(self.language(decl), &self.program.type_of_decl(decl)),
        }
    }

    /// The same for a member that `class` may inherit from a generic base.
    pub fn member(self, class: DeclRef, member: DeclRef) -> Shape {
        let owner = self.program.class_of(member).filter(|owner| *owner != class);
        let given = self.program.ancestors(class).iter().find_map(|ancestor| match ancestor {
            Type::Project(base, args) if Some(*base) == owner => Some((*base, args)),
            _ => None,
        });
        let Some((base, args)) = given else { return self.declared(member) };
        let args = args.iter().map(|arg| self.inferred(self.language(class), arg));
        let bound: Vec<_> = self.program.parameters_of(base).into_iter().zip(args).collect();
        Reader { bound: &bound, ..self }.declared(member)
    }

    pub fn expanded(self, named: &Named) -> Shape {
        let (program, class) = (self.program, named.decl);
        let parameters = program.parameters_of(class);
        let bound: Vec<_> = parameters.into_iter().zip(named.args.iter().cloned()).collect();
        let coding = Coding { is_partial: false, ..named.coding.clone() };
        let reader = Reader { bound: &bound, coding: &coding, ..self };
        let shape = match (program[class].kind, self.language(class)) {
            (DeclKind::Alias, _) => reader.declared(class),
            (_, Language::TypeScript) => typescript::class(reader, class),
            (_, Language::Java) => jackson::class(reader, class),
            (_, Language::Go) => go::class(reader, class),
            (_, Language::Rust) => serde::class(reader, class),
            (_, Language::Python) if coding.tag.as_deref() == Some("filter") => {
                filters::class(reader, class)
            }
            (_, Language::Python) => match input::python::library_of(program, class) {
                Some(input::python::Library::Pydantic) | None => pydantic::class(reader, class),
                Some(_) => forms::class(reader, class),
            },
        };
        if named.coding.is_partial { shape.partial() } else { shape }
    }

    pub fn opened(self, shape: Shape) -> Shape {
        let (Kind::Named(named), Some(inner)) = (&shape.kind, self.much_deeper()) else {
            return shape;
        };
        let mut opened = inner.opened(inner.expanded(named));
        opened.add(shape.rules);
        if shape.is_nullable { opened.nullable() } else { opened }
    }

    fn parameter(self, parameter: Parameter) -> Shape {
        let found = self.bound.iter().find(|(own, _)| *own == parameter);
        found.map(|(_, shape)| shape.clone()).unwrap_or_default()
    }

    fn of_class(self, class: DeclRef, args: Vec<Shape>) -> Shape {
        Shape::named(class, args, self.coding)
    }

    pub fn inferred(self, language: Language, ty: &Type) -> Shape {
        let Some(inner) = self.deeper() else { return Shape::default() };
        let all =
            |parts: &[Type]| Vec::from_iter(parts.iter().map(|it| inner.inferred(language, it)));
        match ty {
            Type::Text => Kind::Text.into(),
            Type::Number => Kind::Number.into(),
            Type::Bool => Kind::Bool.into(),
            Type::Project(class, _) if self.program.is_stub(class.file) => Shape::default(),
            Type::Project(class, args) => self.of_class(*class, all(args)),
            Type::External(path, args) => outside::shape(language, path, &all(args)),
            Type::List(item) => Shape::list(inner.inferred(language, item)),
            Type::Map(entry) => Shape::map(inner.inferred(language, &entry.1)),
            Type::Optional(value) => inner.inferred(language, value).nullable(),
            Type::Fallible(both) => inner.inferred(language, &both.0),
            Type::Tuple(parts) if language == Language::Go => {
                parts.first().map(|it| inner.inferred(language, it)).unwrap_or_default()
            }
            Type::Generic(parameter) => self.parameter(*parameter),
            Type::AnyOf(parts) => Shape::either(all(parts)),
            _ => Shape::default(),
        }
    }

    pub fn written(self, scope: DeclRef, ty: &TypeRef) -> Shape {
        let Some(inner) = self.deeper() else { return Shape::default() };
        let language = self.language(scope);
        match ty {
            TypeRef::Named { path, args } => inner.named(scope, path, args),
            TypeRef::List(item) if item.last_name().is_some_and(|it| it == "byte") => {
                Kind::Text.into()
            }
            TypeRef::List(item) => Shape::list(inner.written(scope, item)),
            TypeRef::Map(_, value) => Shape::map(inner.written(scope, value)),
            TypeRef::Tuple(parts) if language == Language::Go && !parts.is_empty() => {
                inner.written(scope, &parts[0])
            }
            TypeRef::Tuple(parts) if parts.is_empty() => Kind::Null.into(),
            TypeRef::Tuple(parts) if language == Language::Rust => {
                let body = parts.last().filter(|it| it.last_name().is_some_and(|it| it == "Json"));
                body.map(|it| inner.written(scope, it)).unwrap_or_default()
            }
            TypeRef::Tuple(_) => Shape::list(Shape::default()),
            TypeRef::Union(parts) => Shape::either(parts.iter().map(|it| inner.written(scope, it))),
            TypeRef::Intersection(parts) if language == Language::TypeScript => {
                typescript::intersection(inner, parts.iter().map(|it| inner.written(scope, it)))
            }
            TypeRef::Object(members) if language == Language::Go => {
                go::anonymous(inner, scope, members)
            }
            TypeRef::Object(members) => typescript::object_type(inner, scope, members),
            TypeRef::Literal(text) => Shape::one_of(vec![Choice::plain(text.as_str())], false),
            TypeRef::Null => Kind::Null.into(),
            TypeRef::Annotated(ty, _) => self.written(scope, ty),
            TypeRef::Of(node) => inner.expression(Expr::new(self.program, scope.file, *node)),
            TypeRef::Intersection(_) | TypeRef::Function { .. } | TypeRef::Unknown => {
                Shape::default()
            }
        }
    }

    fn named(self, scope: DeclRef, path: &[Name], args: &[TypeRef]) -> Shape {
        let (program, language) = (self.program, self.language(scope));
        if let [only] = path
            && let Some(shape) = outside::primitive(language, only)
        {
            return shape;
        }
        let shapes = || Vec::from_iter(args.iter().map(|arg| self.written(scope, arg)));
        let bare = TypeRef::Named { path: path.into(), args: Box::default() };
        let resolved = program.resolve_type(scope, &bare);
        let meaning = program.type_meaning(scope, path);
        match (&meaning, &resolved) {
            (Meaning::Decl(alias), _) if program[*alias].kind == DeclKind::Alias => {
                self.alias(*alias, shapes())
            }
            (_, Type::Generic(parameter)) if parameter.1 == Parameter::SELF => {
                self.of_class(parameter.0, Vec::new())
            }
            (_, Type::Generic(parameter)) => self.parameter(*parameter),
            (_, Type::Project(class, _)) if !program.is_stub(class.file) => {
                self.of_class(*class, shapes())
            }
            (Meaning::Decl(variable), _) => match Expr::body_of(program, *variable) {
                Some(value) if !resolved.is_known() => self.expression(value),
                _ => self.inferred(language, &resolved),
            },
            (Meaning::External(path), _) => {
                let shapes = shapes();
                let utility = (language == Language::TypeScript)
                    .then(|| typescript::utility(self, path, &shapes))
                    .flatten();
                utility.unwrap_or_else(|| outside::shape(language, path, &shapes))
            }
            _ => Shape::default(),
        }
    }

    /// Only in TypeScript is an alias how objects get their names.
    fn alias(self, alias: DeclRef, args: Vec<Shape>) -> Shape {
        let is_plain = matches!(self.program[alias].ty, Some(TypeRef::List(_)));
        if self.language(alias) == Language::TypeScript && !is_plain {
            return self.of_class(alias, args);
        }
        let bound: Vec<_> = self.program.parameters_of(alias).into_iter().zip(args).collect();
        let Some(inner) = self.much_deeper() else { return Shape::default() };
        Reader { bound: &bound, ..inner }.declared(alias)
    }

    /// A type that is written as an expression, as Python's may be, or a schema.
    pub fn expression(self, value: Expr<'_>) -> Shape {
        let Some(inner) = self.deeper() else { return Shape::default() };
        let language = self.program[value.at.file].source.language;
        if language == Language::TypeScript
            && let Some(shape) = schemas::shape(self, value)
        {
            return shape;
        }
        if language == Language::Python
            && let Some(shape) = restful::model(inner, value)
        {
            return shape;
        }
        let class = value.decl().filter(|it| self.program[*it].kind.is_type());
        match value.kind() {
            NodeKind::Null => Kind::Null.into(),
            NodeKind::Binary { op: BinaryOp::BitOr, left, right } => {
                Shape::either([left, right].map(|it| inner.expression(value.to(*it))))
            }
            NodeKind::List(items) if items.len() == 1 => {
                Shape::list(inner.expression(value.to(items[0])))
            }
            NodeKind::Index { object, index } => {
                let args = value.to(*index).items().into_iter();
                let args: Vec<Shape> = args.map(|it| inner.expression(it)).collect();
                match self.program.meaning(value.to(*object).at) {
                    Meaning::Decl(class) if self.program[*class].kind == DeclKind::Class => {
                        self.of_class(*class, args)
                    }
                    Meaning::External(path) => outside::shape(language, path, &args),
                    _ => Shape::default(),
                }
            }
            NodeKind::Call(_) if language == Language::Python => match class {
                Some(class) if value.flag("many") == Some(true) => {
                    Shape::list(self.of_class(class, Vec::new()))
                }
                Some(class) => self.of_class(class, Vec::new()),
                None => pydantic::constrained(inner, value),
            },
            NodeKind::Member { object, name } if name == "class" => {
                inner.expression(value.to(*object))
            }
            _ => match (class, value.outside()) {
                (Some(alias), _) if self.program[alias].kind == DeclKind::Alias => {
                    self.alias(alias, Vec::new())
                }
                (Some(class), _) => self.of_class(class, Vec::new()),
                (_, Some(path)) => outside::primitive(language, path)
                    .unwrap_or_else(|| outside::shape(language, path, &[])),
                _ if value.value().at != value.at => inner.expression(value.value()),
                _ => Shape::default(),
            },
        }
    }
}
