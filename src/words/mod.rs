//! Identifiers as English, and repository text made safe to print.

mod english;
mod identifier;
mod quote;

pub use english::*;
pub use identifier::*;
pub use quote::*;
