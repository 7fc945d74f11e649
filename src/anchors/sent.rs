//! What a test's request is known to hold, and whether that meets a scenario's premise.

use crate::model::Premise;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Sent {
    pub method: Option<&'static str>,
    pub is_signed_in: Option<bool>,
    /// The keys and values of its body and query, in order.
    pub texts: Vec<Rc<str>>,
    /// Whether those are all that it holds.
    pub is_whole: bool,
    /// Whether a mock is told to fail, so that only a message shows which refusal is met.
    pub fakes_failure: bool,
}

impl Sent {
    /// None if it cannot be told.
    pub fn meets(&self, premise: &Premise) -> Option<bool> {
        let settled_by = |parts: &[Premise], decisive: bool| {
            let each: Vec<Option<bool>> = parts.iter().map(|part| self.meets(part)).collect();
            match each.contains(&Some(decisive)) {
                true => Some(decisive),
                false => (!each.contains(&None)).then_some(!decisive),
            }
        };
        let position = |key: &str| self.texts.iter().position(|text| &**text == key);
        let value_of = |key: &str| {
            self.texts.get(position(key)? + 1).filter(|it| !it.contains(super::routes::HOLE))
        };
        let absent = self.is_whole.then_some(false);
        match premise {
            Premise::Unknown => None,
            Premise::SignedIn => self.is_signed_in,
            Premise::Method(methods) => {
                self.method.map(|own| methods.iter().any(|it| it.eq_ignore_ascii_case(own)))
            }
            Premise::Has(key) => position(key).map(|_| true).or(absent),
            Premise::Is(key, values) => match position(key) {
                Some(at) => {
                    let value = self.texts.get(at + 1)?;
                    values.iter().any(|it| **it == **value).then_some(true).or(absent)
                }
                None => None,
            },
            Premise::Below(key, limit) => Some(value_of(key)?.parse::<i64>().ok()? < *limit),
            Premise::Shorter(key, limit) => Some((value_of(key)?.chars().count() as i64) < *limit),
            Premise::Not(inner) => self.meets(inner).map(|holds| !holds),
            Premise::All(parts) => settled_by(parts, false),
            Premise::Any(parts) => settled_by(parts, true),
        }
    }
}
