//! Terms as bytes, for the cache.

use super::{Data, Term};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::cell::RefCell;

/// A value in which a term that stands in several places is written once, and shared again when
/// it is read. Outside one, a term is only part of a key, and is written as its digest.
pub struct Compact<T>(pub T);

thread_local! {
    /// Inside a `Compact`, the terms so far, by their spelling.
    static WRITTEN: RefCell<Option<FxHashMap<u64, u32>>> = const { RefCell::new(None) };
    static READ: RefCell<Vec<Term>> = const { RefCell::new(Vec::new()) };
}

#[derive(Serialize, Deserialize)]
enum Form<Own> {
    /// It takes the next number, after its parts.
    First(Own),
    Again(u32),
}

impl<T: Serialize> Serialize for Compact<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        WRITTEN.set(Some(FxHashMap::default()));
        let result = self.0.serialize(to);
        WRITTEN.set(None);
        result
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Compact<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let result = T::deserialize(from);
        READ.with_borrow_mut(Vec::clear);
        result.map(Compact)
    }
}

impl Serialize for Term {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if WRITTEN.with_borrow(Option::is_none) {
            return self.spelling().to_le_bytes().serialize(to);
        }
        let Data { op, parts, label, identity, size, holds, spelling } = &**self;
        let own = (op, parts, label, identity.to_le_bytes(), size, holds);
        if let Some(number) = WRITTEN.with_borrow(|all| all.as_ref()?.get(spelling).copied()) {
            return Form::<()>::Again(number).serialize(to);
        }
        let result = Form::First(own).serialize(to);
        WRITTEN
            .with_borrow_mut(|all| all.as_mut().map(|all| all.insert(*spelling, all.len() as u32)));
        result
    }
}

impl<'de> Deserialize<'de> for Term {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        match Form::deserialize(from)? {
            Form::First((op, parts, label, identity, size, holds)) => {
                let identity = u64::from_le_bytes(identity);
                let term = Term::shared((op, parts, label, identity, size, holds));
                READ.with_borrow_mut(|all| all.push(term.clone()));
                Ok(term)
            }
            Form::Again(number) => READ
                .with_borrow(|all| all.get(number as usize).cloned())
                .ok_or_else(|| serde::de::Error::custom("no such term")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::term::Op;
    use std::sync::Arc;

    #[test]
    fn terms_come_back_equal_labelled_and_shared() {
        let total = Term::global("total").relabel(|label| label.name = Some("sum".into()));
        let pair = Term::new(Op::Tuple, vec![total.clone(), total]);
        let terms = vec![pair.clone(), pair.hollow(), pair];
        let bytes = postcard::to_stdvec(&Compact(&terms)).unwrap();
        let Compact::<Vec<Term>>(read) = postcard::from_bytes(&bytes).unwrap();
        assert_eq!(format!("{read:?}"), format!("{terms:?}"));
        assert!(Arc::ptr_eq(&read[0].parts[0].0, &read[2].parts[1].0));
    }
}
