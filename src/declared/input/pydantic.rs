//! Pydantic and SQLModel fields, and FastAPI parameters.

use super::super::expr::enum_choices;
use super::super::fields::measure_of;
use super::super::keywords;
use super::super::rule::{Choice, Measure};
use super::*;
use crate::ir::{NodeKind, Param, TypeRef};
use crate::link::Meaning;

const MARKERS: [&str; 8] =
    ["Field", "Query", "Path", "Body", "Header", "Cookie", "Form", "StringConstraints"];
const MOST_ALIASES: usize = 4;

pub fn is_model(program: &Program, class: DeclRef) -> bool {
    let is_base = |path: &str| {
        path.starts_with("pydantic") || path.starts_with("sqlmodel") || path.starts_with("ninja")
    };
    outside_bases(program, class).any(is_base)
}

pub fn field(program: &Program, field: DeclRef, depth: usize) -> Field {
    let declared = &program[field];
    let default = Expr::body_of(program, field);
    let is_data = !declared.name.starts_with('_')
        && default.is_none_or(|value| value.name() != "Relationship");
    let Some(ty) = declared.ty.as_ref().filter(|_| is_data) else {
        return Field::declared(program, field, Vec::new());
    };
    let measure = measure_of(&program.type_of_decl(field));
    let reading = Reading::of(program, field, Some(ty), default, measure);
    // Before version 2, a field that may be `None` need not be given.
    let is_required = !reading.has_default && !reading.is_nullable;
    let rules = reading.rules.into_iter().chain(is_required.then_some(Rule::Required)).collect();
    Field::declared(program, field, rules).descend(program, field, depth)
}

/// That a parameter is required is part of the signature, and is not repeated.
pub fn parameter(program: &Program, function: DeclRef, param: &Param) -> Field {
    let local = &program[function.file].facts[param.local];
    let default = param.default.map(|node| Expr::new(program, function.file, node));
    let measure = measure_of(program.type_of_local(function.file, param.local));
    let reading = Reading::of(program, function, local.ty.as_ref(), default, measure);
    let rules = if reading.is_injected { Vec::new() } else { reading.rules };
    Field::new(&local.name, rules, function.file, param.line)
}

/// What a type and a default say together.
struct Reading<'p> {
    program: &'p Program,
    measure: Measure,
    rules: Vec<Rule>,
    has_default: bool,
    is_nullable: bool,
    is_injected: bool,
}

impl<'p> Reading<'p> {
    fn of(
        program: &'p Program,
        scope: DeclRef,
        ty: Option<&TypeRef>,
        default: Option<Expr<'p>>,
        measure: Option<Measure>,
    ) -> Self {
        let measure =
            measure.filter(|measure| *measure == Measure::Items).unwrap_or(Measure::Value);
        let mut reading = Reading {
            program,
            measure,
            rules: Vec::new(),
            has_default: false,
            is_nullable: false,
            is_injected: false,
        };
        ty.into_iter().for_each(|ty| reading.ty(scope, ty, MOST_ALIASES));
        match default {
            Some(marker) if MARKERS.contains(&marker.name()) => reading.marker(marker),
            Some(value) => {
                reading.has_default |= !is_ellipsis(value);
                reading.is_injected |= matches!(value.name(), "Depends" | "Security");
            }
            None => {}
        }
        reading
    }

    fn marker(&mut self, marker: Expr<'p>) {
        let default =
            marker.arg(0).or(marker.option("default")).or(marker.option("default_factory"));
        self.has_default |= default.is_some_and(|value| !is_ellipsis(value));
        self.rules.extend(keywords::options(marker, self.measure));
    }

    fn ty(&mut self, scope: DeclRef, ty: &TypeRef, aliases: usize) {
        match ty {
            TypeRef::Annotated(inner, marks) => {
                self.ty(scope, inner, aliases);
                marks.iter().for_each(|node| {
                    self.metadata(Expr::new(self.program, scope.file, *node).value())
                });
            }
            TypeRef::Of(node) => self.constrained(Expr::new(self.program, scope.file, *node)),
            TypeRef::Literal(value) => {
                self.rules.push(Rule::OneOf(vec![Choice::plain(value.as_str())]))
            }
            TypeRef::Union(members) => self.union(scope, members, aliases),
            TypeRef::Named { path, args } => {
                match (ty.last_name().map_or("", |name| name), &args[..]) {
                    ("Optional", [inner]) => {
                        self.is_nullable = true;
                        self.ty(scope, inner, aliases);
                    }
                    (name, _) => {
                        let first = self.program.lookup(scope, &path[0]);
                        match path[1..]
                            .iter()
                            .fold(first, |of, name| self.program.member(&of, name))
                        {
                            Meaning::Decl(decl) => self.declared(decl, aliases),
                            _ if name.contains("Positive") || name.contains("Negative") => {
                                self.rules.extend(keywords::bare(name))
                            }
                            _ => self.rules.extend(keywords::text_format(name)),
                        }
                    }
                }
            }
            TypeRef::Unknown | TypeRef::Null => self.is_nullable = true,
            _ => {}
        }
    }

    fn union(&mut self, scope: DeclRef, members: &[TypeRef], aliases: usize) {
        let present: Vec<&TypeRef> =
            members.iter().filter(|ty| !matches!(ty, TypeRef::Null)).collect();
        self.is_nullable |= present.len() < members.len();
        let literal = |ty: &&TypeRef| match ty {
            TypeRef::Literal(value) => Some(Choice::plain(value.as_str())),
            TypeRef::Of(node) => Expr::new(self.program, scope.file, *node).choice(),
            _ => None,
        };
        match present[..] {
            [only] => self.ty(scope, only, aliases),
            _ => self
                .rules
                .extend(present.iter().map(literal).collect::<Option<_>>().map(Rule::OneOf)),
        }
    }

    fn declared(&mut self, decl: DeclRef, aliases: usize) {
        let declared = &self.program[decl];
        match (declared.kind, &declared.ty, Expr::body_of(self.program, decl)) {
            (DeclKind::Alias, Some(ty), _) if aliases > 0 => self.ty(decl, ty, aliases - 1),
            (DeclKind::Variable, _, Some(value)) if value.call().is_some() => {
                self.constrained(value)
            }
            // An alias such as `Id = int | None`.
            (DeclKind::Variable, ..) => self.is_nullable = true,
            _ => self.rules.extend(enum_choices(self.program, decl).map(Rule::OneOf)),
        }
    }

    /// `constr(min_length=1)` and its kin.
    fn constrained(&mut self, call: Expr<'p>) {
        let is_list = matches!(call.name(), "conlist" | "conset");
        if call.name().starts_with("con") {
            self.rules.extend(keywords::options(
                call,
                if is_list { Measure::Items } else { Measure::Value },
            ));
        }
    }

    fn metadata(&mut self, mark: Expr<'p>) {
        match mark.name() {
            "Depends" | "Security" => self.is_injected = true,
            name if MARKERS.contains(&name) => self.marker(mark),
            _ if mark.is_from("annotated_types") => {
                self.rules.extend(keywords::validator(mark, self.measure))
            }
            _ => {}
        }
    }
}

fn is_ellipsis(value: Expr<'_>) -> bool {
    matches!(value.kind(), NodeKind::Other(_)) && value.source() == "..."
}
