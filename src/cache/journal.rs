//! The results of a project's last run, each with what it read. After an edit, those that read
//! nothing which changed are still right.
//!
//! The file holds the versions, then each result behind its heading, then a checksum.

use super::reads::{PLACES, Reads, Subject, place_of, place_of_name, place_of_shapes};
use super::{Cache, Key, touch};
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::io::{self, Write};
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use tempfile::NamedTempFile;

/// A result that this many runs in a row had no use for is dropped.
const MOST_IDLE_RUNS: u8 = 8;
/// Results go to disk in pieces of this size, so that they take no memory.
const PIECE_BYTES: usize = 1 << 18;

/// A digest of what stands at each place that work can read.
#[derive(Serialize, Deserialize)]
pub struct Versions(Vec<u64>);

impl Default for Versions {
    fn default() -> Self {
        Versions(vec![0; PLACES])
    }
}

impl Versions {
    /// The order in which digests are added makes no difference.
    pub fn add_to_file(&mut self, file: usize, digest: Key) {
        self.add_at(place_of(file), digest);
    }

    pub fn add_to_shapes(&mut self, file: usize, digest: Key) {
        self.add_at(place_of_shapes(file), digest);
    }

    pub fn add_to_name(&mut self, name: &str, digest: Key) {
        self.add_at(place_of_name(name), digest);
    }

    pub fn add(&mut self, subject: Subject, value: &impl Serialize) {
        self.add_at(subject.place(), Key::of_value(value));
    }

    fn add_at(&mut self, place: usize, digest: Key) {
        self.0[place] = self.0[place].wrapping_add(u128::from_le_bytes(digest.0) as u64);
    }

    fn changes_since(&self, earlier: &Versions) -> Reads {
        Reads::at((0..PLACES).filter(|place| self.0.get(*place) != earlier.0.get(*place)))
    }
}

#[derive(Serialize, Deserialize)]
struct Heading {
    key: Key,
    reads: Reads,
    idle_runs: u8,
    length: usize,
}

struct Kept {
    heading: Heading,
    start: usize,
    is_used: AtomicBool,
}

pub struct Journal {
    cache: Cache,
    project: Key,
    earlier: Vec<u8>,
    kept: FxHashMap<Key, Kept>,
    /// `None` once it is saved, or could not be written.
    next: Mutex<Option<Writer>>,
    has_news: AtomicBool,
}

impl Journal {
    pub fn open(cache: &Cache, project: Key, versions: &Versions) -> Journal {
        let path = cache.path(&project.to_string());
        let earlier = std::fs::read(&path).unwrap_or_default();
        touch(&path);
        let mut checksum = blake3::Hasher::new();
        checksum.update(&project.0);
        let kept = still_right(&earlier, checksum.clone(), versions).unwrap_or_default();
        let writer =
            postcard::to_stdvec(versions).map(|piece| Writer { file: None, piece, checksum });
        let (next, has_news) = (Mutex::new(writer.ok()), AtomicBool::new(false));
        Journal { cache: cache.clone(), project, earlier, kept, next, has_news }
    }

    /// The earlier result for `key`, else that of `work`. The key must tell all that `work` is
    /// given.
    pub fn get<T: Serialize + DeserializeOwned>(&self, key: Key, work: impl FnOnce() -> T) -> T {
        if let Some(kept) = self.kept.get(&key)
            && let Ok(result) = postcard::from_bytes(&self.earlier[kept.range()])
        {
            kept.is_used.store(true, Relaxed);
            kept.heading.reads.repeat();
            return result;
        }
        let (result, reads) = Reads::of(work);
        if let Ok(bytes) = postcard::to_extend(&result, Vec::with_capacity(512)) {
            self.has_news.store(true, Relaxed);
            self.add(&Heading { key, reads, idle_runs: 0, length: bytes.len() }, &bytes);
        }
        result
    }

    fn add(&self, heading: &Heading, bytes: &[u8]) {
        if let Ok(mut next) = self.next.lock() {
            next.take_if(|writer| writer.add(&self.cache, heading, bytes).is_err());
        }
    }

    /// With nothing new, the earlier file stays: its results are right for its own versions.
    pub fn save(self) {
        if !self.has_news.load(Relaxed) {
            return;
        }
        for kept in self.kept.values() {
            let was_used = kept.is_used.load(Relaxed);
            let idle_runs = if was_used { 0 } else { kept.heading.idle_runs + 1 };
            if idle_runs < MOST_IDLE_RUNS {
                self.add(&Heading { idle_runs, ..kept.heading }, &self.earlier[kept.range()]);
            }
        }
        if let Ok(Some(writer)) = self.next.into_inner() {
            writer.finish(&self.cache, self.project).ok();
        }
    }
}

impl Kept {
    fn range(&self) -> Range<usize> {
        self.start..self.start + self.heading.length
    }
}

fn still_right(
    file: &[u8],
    mut checksum: blake3::Hasher,
    versions: &Versions,
) -> Option<FxHashMap<Key, Kept>> {
    let (body, sum) = file.split_last_chunk::<{ blake3::OUT_LEN }>()?;
    (checksum.update(body).finalize() == *sum).then_some(())?;
    let (earlier, mut rest) = postcard::take_from_bytes::<Versions>(body).ok()?;
    let (changes, mut kept) = (versions.changes_since(&earlier), FxHashMap::default());
    while !rest.is_empty() {
        let (heading, after) = postcard::take_from_bytes::<Heading>(rest).ok()?;
        rest = after.get(heading.length..)?;
        if !heading.reads.meets(&changes) {
            let start = body.len() - after.len();
            kept.insert(heading.key, Kept { heading, start, is_used: AtomicBool::new(false) });
        }
    }
    Some(kept)
}

struct Writer {
    file: Option<NamedTempFile>,
    piece: Vec<u8>,
    checksum: blake3::Hasher,
}

impl Writer {
    fn add(&mut self, cache: &Cache, heading: &Heading, bytes: &[u8]) -> io::Result<()> {
        let piece = std::mem::take(&mut self.piece);
        self.piece = postcard::to_extend(heading, piece).map_err(io::Error::other)?;
        self.piece.extend_from_slice(bytes);
        if self.piece.len() >= PIECE_BYTES {
            self.file = Some(self.write_piece(cache)?);
        }
        Ok(())
    }

    fn write_piece(&mut self, cache: &Cache) -> io::Result<NamedTempFile> {
        let mut file = self.file.take().map_or_else(|| cache.new_file(), Ok)?;
        file.write_all(&self.piece)?;
        self.checksum.update(&self.piece);
        self.piece.clear();
        Ok(file)
    }

    fn finish(mut self, cache: &Cache, project: Key) -> io::Result<()> {
        let mut file = self.write_piece(cache)?;
        file.write_all(self.checksum.finalize().as_bytes())?;
        cache.keep(file, &project.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cache::ByFile;

    #[test]
    fn only_work_that_read_a_change_is_done_again() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache { folder: folder.path().to_owned() };
        let run = |texts: [&str; 2]| {
            let (files, mut versions) = (ByFile::from(texts.to_vec()), Versions::default());
            (0..2).for_each(|at| versions.add_to_file(at, Key::of_value(&texts[at])));
            let (journal, mut done) = (Journal::open(&cache, Key::of(&[]), &versions), Vec::new());
            for at in 0..2 {
                let work = || {
                    done.push(at);
                    files[at].to_uppercase()
                };
                assert_eq!(journal.get(Key::of_value(&at), work), texts[at].to_uppercase());
            }
            journal.save();
            done
        };
        assert_eq!(run(["a", "b"]), [0, 1]);
        assert_eq!(run(["a", "b"]), [0; 0]);
        assert_eq!(run(["a", "c"]), [1]);
        assert_eq!(run(["d", "c"]), [0]);
    }
}
