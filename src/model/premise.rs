//! The part of a scenario's condition that the request alone decides.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Premise {
    #[default]
    Unknown,
    SignedIn,
    /// The method is one of these.
    Method(Vec<String>),
    /// The body or the query has this key.
    Has(String),
    /// The body or the query has this key, with one of these values.
    Is(String, Vec<String>),
    /// The value under this key is a number below this one.
    Below(String, i64),
    /// The text under this key has fewer characters than this.
    Shorter(String, i64),
    Not(Box<Premise>),
    All(Vec<Premise>),
    Any(Vec<Premise>),
}

impl Premise {
    pub fn stranger() -> Premise {
        Premise::Not(Box::new(Premise::SignedIn))
    }

    /// For a scenario that now stands for another too.
    pub fn widen(&mut self, other: Premise) {
        if let Premise::Any(parts) = self {
            parts.push(other);
        } else if *self != other {
            *self = Premise::Any(vec![std::mem::take(self), other]);
        }
    }
}
