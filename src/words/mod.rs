//! Identifiers as English, and repository text made safe to print.

mod among;
mod english;
mod format;
mod identifier;
mod quote;
mod secret;
pub mod terms;

pub use among::*;
pub use english::*;
pub use format::*;
pub use identifier::*;
pub use quote::*;
pub use secret::*;
