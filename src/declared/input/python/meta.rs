//! The options of a form, serializer or schema, which its `Meta` holds.

use super::*;
use crate::declared::fields::{child, lineage};
use crate::ir::{DeclKind, NodeKind};

/// The nearest `Meta`, or for a generic view the view itself.
#[derive(Clone, Copy)]
pub struct Meta<'p> {
    program: &'p Program,
    holder: Option<DeclRef>,
}

/// The field names that an option lists.
pub enum Listed<'p> {
    Absent,
    All,
    /// Those that could be read, and whether that is all of them.
    Names(Vec<Expr<'p>>, bool),
}

impl<'p> Meta<'p> {
    pub fn of(program: &'p Program, class: DeclRef) -> Self {
        let holder = match library_of(program, class) {
            Some(Library::DjangoView) => Some(class),
            _ => lineage(program, class).find_map(|owner| child(program, owner, "Meta")),
        };
        Meta { program, holder }
    }

    pub fn option(self, name: &str) -> Option<Expr<'p>> {
        let option = lineage(self.program, self.holder?)
            .find_map(|owner| child(self.program, owner, name))?;
        Expr::body_of(self.program, option).filter(|it| !matches!(it.kind(), NodeKind::Null))
    }

    pub fn listed(self, name: &str) -> Listed<'p> {
        match self.option(name) {
            None => Listed::Absent,
            Some(all) if all.text() == Some("__all__") || all.name() == "ALL_FIELDS" => Listed::All,
            Some(list) => {
                let (names, unknown): (Vec<_>, Vec<_>) =
                    list.items().into_iter().partition(|it| it.text().is_some());
                Listed::Names(names, unknown.is_empty())
            }
        }
    }

    /// The expression for the model: `model`, or the start of `queryset = Order.objects.all()`.
    pub fn named_model(self) -> Option<Expr<'p>> {
        let mut chain = std::iter::successors(self.option("queryset"), |it| it.receiver());
        let named =
            self.option("model").or_else(|| chain.find(|it| it.name() == "objects")?.receiver());
        named.map(Expr::value)
    }

    pub fn model(self) -> Option<DeclRef> {
        let named = self.named_model()?;
        let class = named.decl().filter(|model| self.program[*model].kind == DeclKind::Class);
        class.or_else(|| stock::configured_user(named))
    }
}

impl Listed<'_> {
    pub fn surely_has(&self, name: &str) -> bool {
        match self {
            Listed::Absent => false,
            Listed::All => true,
            Listed::Names(names, _) => names.iter().any(|it| it.text() == Some(name)),
        }
    }

    pub fn may_have(&self, name: &str) -> bool {
        matches!(self, Listed::Names(_, false)) || self.surely_has(name)
    }
}

/// The model of a model form, a model serializer, an automatic schema or a generic editing view.
pub fn model_of(program: &Program, class: DeclRef) -> Option<DeclRef> {
    Meta::of(program, class).model()
}
