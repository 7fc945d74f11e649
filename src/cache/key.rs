//! What each cached result depends on, as a digest.

use crate::ir::Language;
use crate::load::{Inputs, SourceFile};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;

/// A digest of our own source, queries and grammars, from `build.rs`.
pub(super) const BUILD: &str = env!("SPECMINE_BUILD");

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key(pub(super) [u8; 16]);

impl Key {
    pub(super) fn of(parts: &[&[u8]]) -> Key {
        let mut hasher = blake3::Hasher::new();
        for part in [BUILD.as_bytes()].iter().chain(parts) {
            hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
        }
        let mut key = [0; 16];
        hasher.finalize_xof().fill(&mut key);
        Key(key)
    }

    pub fn of_value(value: &impl Serialize) -> Key {
        let bytes = postcard::to_extend(value, Vec::with_capacity(128));
        let digest = blake3::hash(&bytes.expect("plain data can be serialised"));
        Key(std::array::from_fn(|at| digest.as_bytes()[at]))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:032x}", u128::from_be_bytes(self.0))
    }
}

/// Long inputs hash fastest on their own, from an aligned start.
fn content(text: &str) -> [u8; 32] {
    blake3::hash(text.as_bytes()).into()
}

/// The extension chooses the grammar; the rest of the path plays no part.
pub fn facts_key(file: &SourceFile, queries: &[u8; 32]) -> Key {
    let extension = file.path.rsplit('.').next().unwrap_or_default();
    Key::of(&[queries, extension.as_bytes(), &[file.role as u8], &content(&file.text)])
}

/// Which of our queries apply follows from the sources, so they need not be chosen to know this.
pub fn survey_key(inputs: &Inputs) -> Key {
    inputs_key(inputs, |file| content(&file.text))
}

/// The same across edits of source files, as long as they need the same queries.
pub fn journal_key(inputs: &Inputs, queries: &BTreeMap<Language, [u8; 32]>) -> Key {
    let roles: Vec<u8> = inputs.sources.files.iter().map(|file| file.role as u8).collect();
    Key::of_value(&(inputs_key(inputs, |file| queries[&file.language]), roles))
}

fn inputs_key(inputs: &Inputs, digest: impl Fn(&SourceFile) -> [u8; 32] + Sync) -> Key {
    let sources = &inputs.sources;
    let files = sources.files.par_iter().map(|file| (&file.path, digest(file)));
    let documents = sources.documents.par_iter().chain(&inputs.user_queries);
    let documents = documents.map(|document| (&document.path, content(&document.text)));
    let contents: Vec<_> = files.chain(documents).collect();
    let all = (contents, &sources.other_paths, &sources.gaps, &inputs.config, inputs.max_files);
    Key::of(&[&postcard::to_stdvec(&all).expect("plain data can be serialised")])
}
