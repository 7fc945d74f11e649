//! Groups entry points and files into units, and blocks into the capabilities named after them.
//!
//! An entry point's unit follows from its own tag, handler file and path, so that new code does
//! not move old. Only in a large API do sizes play a part: see `balance`.

mod address;
mod balance;
mod capabilities;
mod entries;
mod files;
mod modules;
mod naming;
mod overrides;
mod prefixes;
mod purpose;
mod services;
mod split;
mod summary;
mod tags;
mod topic;
mod units;
mod verbs;

pub use address::Route;
pub use capabilities::capabilities;
pub use entries::{address_of, is_export, longest_known};
pub use files::Claim;
pub use modules::{file_stem, folders_within, is_aside};
pub use naming::operation_names;
pub use purpose::permissions;
pub use services::is_example;
pub use summary::Summary;
pub use topic::{
    Basis, conventional_goal, is_noise, is_probe, key_of, key_words, path_topic, resources,
    subject_words,
};
pub use units::{Unit, UnitId, Units};
pub use verbs::is_link_word;
