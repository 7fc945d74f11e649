//! Rust's `?`: what an error has been turned into by the time that the handler returns it.

use super::Path;
use crate::ir::{Language, TypeRef};
use crate::link::{DeclRef, Type};
use crate::summary::run::{Request, Step};
use crate::term::{Op, Term};

const MOST_CONVERSIONS: usize = 4;

impl Path<'_> {
    pub(super) fn as_handler_returns(&self, mut error: Term) -> Term {
        let world = self.world();
        let wanted = match world.program.type_of_decl(self.request.owner) {
            Type::Fallible(both) => world.label(&both.1).entity,
            _ => None,
        };
        for _ in (0..MOST_CONVERSIONS).filter(|_| self.language == Language::Rust) {
            let class = world.exact_class(&error);
            let is_there =
                class.is_some_and(|class| Some(class) == wanted || self.answers_itself(class));
            match self.converted(&error, wanted).filter(|_| !is_there) {
                Some(converted) => error = converted,
                None => break,
            }
        }
        error
    }

    /// Whether a class has a method by which the framework turns it into a response.
    fn answers_itself(&self, class: DeclRef) -> bool {
        let rows = self.models.iter().flat_map(|model| &model.rows.uncaught);
        rows.flat_map(|row| row.call.iter())
            .any(|name| self.world().member(class, name, None).is_some())
    }

    /// Through a `From` impl, or into the variant that holds such an error.
    fn converted(&self, error: &Term, wanted: Option<DeclRef>) -> Option<Term> {
        let (world, program) = (self.world(), self.world().program);
        let is_its_type = |ty: &Type| {
            let label = world.label(ty);
            match (world.exact_class(error), ty) {
                (Some(class), _) => label.entity == Some(class),
                (None, Type::External(path, _)) => match label.outside {
                    Some(id) => world.types_of(error).contains(&id),
                    None => error
                        .class()
                        .is_some_and(|class| path.rsplit('.').next() == Some(class.name())),
                },
                _ => false,
            }
        };
        let takes_it = |from: &&DeclRef| {
            program[**from]
                .params
                .first()
                .is_some_and(|it| is_its_type(program.type_of_local(from.file, it.local)))
        };
        let conversions: Vec<DeclRef> =
            world.conversions.iter().filter(takes_it).copied().collect();
        let direct =
            conversions.iter().find(|from| wanted.is_some() && program.class_of(**from) == wanted);
        let holds_it = |variant: &&DeclRef| {
            let payload = if let Some(TypeRef::Tuple(payload)) = &program[**variant].ty {
                &payload[..]
            } else {
                &[]
            };
            matches!(payload, [only] if is_its_type(&program.resolve_type(**variant, only)))
        };
        if direct.is_none()
            && let Some(variant) = wanted.and_then(|it| program.members(it).iter().find(holds_it))
        {
            let class = crate::term::Class { is_error: true, ..world.class(*variant) };
            return Some(Term::new(Op::Record(class.into()), vec![error.clone()]));
        }
        let takes_any = |from: &&DeclRef| {
            let ty =
                program[**from].params.first().map(|it| program.type_of_local(from.file, it.local));
            wanted.is_some()
                && program.class_of(**from) == wanted
                && matches!(ty, Some(Type::Generic(_)))
        };
        let only = conversions.first().filter(|_| conversions.len() == 1);
        let from = direct.or(only).or_else(|| world.conversions.iter().find(takes_any))?;
        let request = Request { is_answering: true, known: Vec::new(), ..self.request.clone() };
        let summary = request.run(&Step::new(*from, vec![Some(error.clone())]));
        let mut made = summary.exits.iter().flat_map(super::results::endings).map(|it| it.value);
        let first = made.next()?;
        (made.all(|other| other.op == first.op) && first != *error).then_some(first)
    }
}
