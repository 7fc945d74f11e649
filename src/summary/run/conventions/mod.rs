//! What names usually mean, where no model and no body says more. Rules from here have the basis
//! `convention`.

mod announcements;
mod effects;
mod foreign;
pub mod logging;
pub mod queries;
pub mod refusals;
mod sessions;
mod spoken;
mod steps;
mod stores;
mod written;
