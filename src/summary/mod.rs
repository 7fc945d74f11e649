//! What each function rejects, changes and gives, as rules over terms. No English.

pub mod digest;
mod dispatch;
mod hooks;
pub mod outside;
pub mod reach;
mod recall;
pub mod roles;
pub mod rule;
pub mod run;
pub mod tables;
pub mod vocabulary;
pub mod world;
