//! Results kept between runs, outside the repository and keyed by content alone.
//!
//! There are three levels: each file's facts, a journal of what was mined, and the whole survey.
//! The cache never fails a run and never changes a result: what is missing, damaged or cannot be
//! written is computed again. Files appear by rename and are never edited, so runs may share the
//! folder.

mod journal;
mod key;
mod pack;
mod reads;
mod shared;

pub use journal::{Journal, Versions};
pub use key::{Key, facts_key, journal_key, survey_key};
pub use pack::Packs;
pub use reads::{ByFile, Reads, Subject, Watched, note_all_files, note_file, note_name};
pub use shared::Shared;

use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use tempfile::NamedTempFile;

/// Past this, the files that were used longest ago are deleted.
const MOST_BYTES: u64 = 512 << 20;
const MOST_FILES: usize = 2000;
const CHECKSUM_BYTES: usize = 8;
/// The folder may be the user's own choice, so only files with this ending are ever deleted.
const ENDING: &str = ".specmine";

#[derive(Clone)]
pub struct Cache {
    folder: PathBuf,
}

impl Cache {
    /// In `$SPECMINE_CACHE_DIR`, else in the user's cache folder, if there is one.
    pub fn locate() -> Option<Cache> {
        let variable = |name| std::env::var_os(name).filter(|v| !v.is_empty()).map(PathBuf::from);
        let in_home = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
        let of_user = || {
            let named = variable("XDG_CACHE_HOME").or_else(|| variable("LOCALAPPDATA"));
            Some(named.or_else(|| Some(variable("HOME")?.join(in_home)))?.join("specmine"))
        };
        Some(Cache { folder: variable("SPECMINE_CACHE_DIR").or_else(of_user)? })
    }

    pub fn get<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        let path = self.path(&key.to_string());
        let value = unseal(key, &fs::read(&path).ok()?)?;
        touch(&path);
        Some(value)
    }

    pub fn put(&self, key: Key, value: &impl Serialize) {
        self.write(&key.to_string(), &[&seal(key, value)]).ok();
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}{ENDING}"))
    }

    fn write(&self, name: &str, parts: &[&[u8]]) -> io::Result<()> {
        let mut file = self.new_file()?;
        let mut buffered = io::BufWriter::with_capacity(1 << 18, &mut file);
        parts.iter().try_for_each(|part| buffered.write_all(part))?;
        buffered.into_inner()?;
        self.keep(file, name)
    }

    fn new_file(&self) -> io::Result<NamedTempFile> {
        fs::create_dir_all(&self.folder)?;
        tempfile::Builder::new().suffix(ENDING).tempfile_in(&self.folder)
    }

    fn keep(&self, file: NamedTempFile, name: &str) -> io::Result<()> {
        file.persist(self.path(name))?;
        self.trim(MOST_BYTES);
        Ok(())
    }

    /// Our files with their sizes, the most recently used first.
    fn files(&self) -> Vec<(PathBuf, u64)> {
        let described = |entry: io::Result<fs::DirEntry>| {
            let entry = entry.ok().filter(|e| e.file_name().to_string_lossy().ends_with(ENDING))?;
            let metadata = entry.metadata().ok().filter(fs::Metadata::is_file)?;
            Some((metadata.modified().ok()?, entry.path(), metadata.len()))
        };
        let entries = fs::read_dir(&self.folder).into_iter().flatten();
        let mut files: Vec<_> = entries.filter_map(described).collect();
        files.sort();
        files.into_iter().rev().map(|(_, path, size)| (path, size)).collect()
    }

    fn trim(&self, most_bytes: u64) {
        let mut total = 0;
        for (count, (path, size)) in self.files().into_iter().enumerate() {
            total += size;
            if total > most_bytes || count >= MOST_FILES {
                fs::remove_file(path).ok();
            }
        }
    }
}

fn touch(path: &Path) {
    let file = fs::File::options().write(true).open(path);
    file.and_then(|file| file.set_modified(SystemTime::now())).ok();
}

/// The checksum covers the key, so bytes that are whole but in the wrong place fail it too.
fn checksum(key: Key, bytes: &[u8]) -> blake3::Hash {
    blake3::Hasher::new().update(&key.0).update(bytes).finalize()
}

fn seal(key: Key, value: &impl Serialize) -> Vec<u8> {
    let mut bytes = postcard::to_stdvec(value).unwrap_or_default();
    bytes.extend_from_slice(&checksum(key, &bytes).as_bytes()[..CHECKSUM_BYTES]);
    bytes
}

fn unseal<T: DeserializeOwned>(key: Key, sealed: &[u8]) -> Option<T> {
    let (bytes, sum) = sealed.split_last_chunk::<CHECKSUM_BYTES>()?;
    checksum(key, bytes).as_bytes().starts_with(sum).then(|| postcard::from_bytes(bytes).ok())?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trimming_keeps_what_was_used_last_and_what_is_not_ours() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache { folder: folder.path().to_owned() };
        fs::write(folder.path().join("notes.txt"), [0; 500]).unwrap();
        let (used, unused) = (Key([1; 16]), Key([2; 16]));
        for key in [used, unused] {
            cache.put(key, &"x".repeat(100));
            let file = fs::File::options().write(true).open(cache.path(&key.to_string()));
            file.unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        }
        cache.get::<String>(used).unwrap();
        cache.trim(150);
        assert!(cache.get::<String>(used).is_some() && cache.get::<String>(unused).is_none());
        assert!(folder.path().join("notes.txt").exists());
    }
}
