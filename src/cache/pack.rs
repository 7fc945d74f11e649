//! Files' facts, packed into one file a run, because thousands of small files are slow.
//!
//! A pack is the length of its index, the index of keys and sizes, and the sealed facts.

use super::key::{BUILD, Key};
use super::{Cache, seal, touch, unseal};
use crate::ir::FileFacts;
use rustc_hash::{FxHashMap, FxHashSet};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// Only the packs that were used last are searched.
const MOST_SEARCHED: usize = 128;
/// When a project's facts lie in more packs than this, they are written again as one.
const MOST_SCATTERED: usize = 16;

type Index = Vec<(Key, u32)>;

/// The cached facts that one run wants, and those that it adds.
pub struct Packs<'a> {
    cache: &'a Cache,
    files: Vec<Mutex<File>>,
    places: FxHashMap<Key, Place>,
    added: Mutex<Vec<(Key, Vec<u8>)>>,
}

struct Place {
    pack: usize,
    offset: u64,
    size: u32,
}

impl<'a> Packs<'a> {
    pub fn open(cache: &'a Cache, wanted: &[Key]) -> Packs<'a> {
        let mut wanted: FxHashSet<Key> = wanted.iter().copied().collect();
        let (mut files, mut places) = (Vec::new(), FxHashMap::default());
        for path in newest_packs(cache) {
            if wanted.is_empty() {
                break;
            }
            let Some((file, index, mut offset)) = read_index(&path) else { continue };
            let found_before = places.len();
            for (key, size) in index {
                if wanted.remove(&key) {
                    places.insert(key, Place { pack: files.len(), offset, size });
                }
                offset += u64::from(size);
            }
            if places.len() > found_before {
                touch(&path);
                files.push(Mutex::new(file));
            }
        }
        Packs { cache, files, places, added: Mutex::default() }
    }

    /// The cached facts, else those that `extract` finds.
    pub fn facts(&self, key: Key, extract: impl FnOnce() -> FileFacts) -> FileFacts {
        let cached = self.read(key).and_then(|sealed| Some((unseal(key, &sealed)?, sealed)));
        let (facts, sealed) = match cached {
            Some((facts, _)) if self.files.len() <= MOST_SCATTERED => return facts,
            Some(found) => found,
            None => {
                let facts = extract();
                let sealed = seal(key, &facts);
                (facts, sealed)
            }
        };
        if let Ok(mut added) = self.added.lock() {
            added.push((key, sealed));
        }
        facts
    }

    fn read(&self, key: Key) -> Option<Vec<u8>> {
        let place = self.places.get(&key)?;
        let mut file = self.files[place.pack].lock().ok()?;
        file.seek(SeekFrom::Start(place.offset)).ok()?;
        let mut sealed = vec![0; place.size as usize];
        file.read_exact(&mut sealed).ok()?;
        Some(sealed)
    }

    pub fn save(self) {
        let added = self.added.into_inner().unwrap_or_default();
        if added.is_empty() {
            return;
        }
        let index: Index = added.iter().map(|(key, sealed)| (*key, sealed.len() as u32)).collect();
        let index = seal(index_key(), &index);
        let length = (index.len() as u32).to_le_bytes();
        let mut parts: Vec<&[u8]> = vec![&length, &index];
        parts.extend(added.iter().map(|(_, sealed)| sealed.as_slice()));
        self.cache.write(&format!("{BUILD}-{}", Key::of(&[&index])), &parts).ok();
    }
}

fn index_key() -> Key {
    Key::of(&[])
}

fn newest_packs(cache: &Cache) -> impl Iterator<Item = PathBuf> {
    let is_pack = |path: &PathBuf| {
        path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(BUILD))
    };
    cache.files().into_iter().map(|(path, _)| path).filter(is_pack).take(MOST_SEARCHED)
}

/// The open pack, its index, and where its facts begin.
fn read_index(path: &Path) -> Option<(File, Index, u64)> {
    let mut file = File::open(path).ok()?;
    let mut length = [0; 4];
    file.read_exact(&mut length).ok()?;
    let length = u64::from(u32::from_le_bytes(length));
    let mut sealed = Vec::new();
    (&file).take(length).read_to_end(&mut sealed).ok()?;
    Some((file, unseal(index_key(), &sealed)?, 4 + length))
}
