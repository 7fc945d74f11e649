//! Groups entry points and files into units, and blocks into the capabilities named after them.
//!
//! An entry point's unit follows from its own tag, handler file and path, so that new code does
//! not move old. Only in a large API do sizes play a part: see `balance`.

mod balance;
mod capabilities;
mod entries;
mod files;
mod modules;
mod overrides;
mod split;
mod summary;
mod tags;
mod topic;
mod units;

pub use capabilities::capabilities;
pub use entries::{is_export, longest_known};
pub use files::Claim;
pub use modules::{file_stem, folders_within};
pub use summary::{is_link_word, operation_name, ranked, summarise};
pub use topic::{Basis, is_noise, key_of, key_words, path_topic, resources, subject_words};
pub use units::{Unit, UnitId, Units};
