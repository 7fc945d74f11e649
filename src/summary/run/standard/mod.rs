//! The languages' own libraries: collections, optional values, text, numbers and time.

pub mod collections;
mod optionals;
pub mod values;
