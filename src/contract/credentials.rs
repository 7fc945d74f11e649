//! How a caller's credentials reach an operation, as far as its gates show it.

use crate::library::Part;
use crate::operation::Behaviour;
use crate::term::{Op, Term};
use crate::words;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Credentials {
    Bearer,
    Basic,
    Header(String),
    Cookie(String),
    Query(String),
    #[default]
    Unknown,
}

impl Credentials {
    pub(super) fn of(behaviour: &Behaviour<'_>) -> Credentials {
        let checks = &behaviour.access.checks;
        let mut found = Vec::new();
        for gate in behaviour
            .stages
            .iter()
            .filter(|it| checks.iter().any(|check| check.name == it.middleware.name))
        {
            found.extend(gate.middleware.external.as_deref().and_then(by_scheme));
            let first = gate.rules.iter().find(|it| it.outcome.is_rejection());
            for condition in first.into_iter().flat_map(|it| it.active()) {
                condition.visit(&mut |term| found.extend(by_term(term)));
            }
        }
        found.into_iter().min().unwrap_or_default()
    }
}

/// From the name of a library's middleware, or the word that starts the header.
fn by_scheme(text: &str) -> Option<Credentials> {
    match () {
        _ if words::has_word(text, &["bearer"]) => Some(Credentials::Bearer),
        _ if words::has_word(text, &["basic"]) => Some(Credentials::Basic),
        _ => None,
    }
}

fn by_term(term: &Term) -> Option<Credentials> {
    match (&term.op, term.parts.first().map(|it| &it.op)) {
        (Op::Text(text), _) if text.trim().len() <= "bearer".len() => by_scheme(text),
        (Op::Field(name), Some(Op::Request(Part::Header))) => {
            Some(Credentials::Header(name.to_string()))
        }
        (Op::Field(name), Some(Op::Request(Part::Cookie))) => {
            Some(Credentials::Cookie(name.to_string()))
        }
        (Op::Field(name), Some(Op::Request(Part::Query))) => {
            Some(Credentials::Query(name.to_string()))
        }
        _ => None,
    }
}
