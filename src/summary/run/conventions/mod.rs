//! What names usually mean, where no model and no body says more. Rules from here have the basis
//! `convention`.

mod announcements;
mod builders;
mod effects;
pub mod logging;
pub mod queries;
mod spoken;
pub(super) mod statements;
mod stores;
mod written;
