//! Notes what a piece of work reads, so that its result can be used again until that changes.
//!
//! The program and the tables about it are held in the containers here, which note each access
//! for the running thread. Work that is recorded must therefore stay on one thread, and may share
//! results with other work only through `Shared`.

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use std::cell::Cell;
use std::hash::BuildHasher;
use std::ops::{Deref, DerefMut, Index, IndexMut};

/// Beyond this many, files share places: an edit then also redoes the readers of a few others.
const FILE_PLACES: usize = 1024;
/// A search for a member goes through many types, and need not read the rest of their files.
const SHAPE_PLACES: usize = 256;
/// A search that finds no declaration of a name depends on no one file.
const NAME_PLACES: usize = 128;
const SUBJECTS_START: usize = FILE_PLACES + SHAPE_PLACES + NAME_PLACES;
const WORDS: usize = SUBJECTS_START / 64 + 1;
pub(super) const PLACES: usize = WORDS * 64;

/// What is read and belongs to no one file.
#[derive(Clone, Copy)]
pub enum Subject {
    /// All that has no place of its own. Every piece of work is taken to read it.
    General,
    Modules,
    /// The members that a type has from outside its declaration.
    Members,
    Macros,
    Tables,
    Conversions,
    Attributes,
    /// The route being served. Work that does not read it is the same for every route.
    Route,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Reads([u64; WORDS]);

thread_local! {
    static CURRENT: [Cell<u64>; WORDS] = const { [const { Cell::new(0) }; WORDS] };
}

#[inline]
fn note(place: usize) {
    CURRENT.with(|words| words[place / 64].update(|word| word | 1 << (place % 64)));
}

#[inline]
pub(super) fn place_of(file: usize) -> usize {
    file % FILE_PLACES
}

#[inline]
pub(super) fn place_of_shapes(file: usize) -> usize {
    FILE_PLACES + file % SHAPE_PLACES
}

pub(super) fn place_of_name(name: &str) -> usize {
    FILE_PLACES + SHAPE_PLACES + FxBuildHasher.hash_one(name) as usize % NAME_PLACES
}

pub fn note_name(name: &str) {
    note(place_of_name(name));
}

#[inline]
pub fn note_file(file: usize) {
    note(place_of(file));
}

pub fn note_all_files() {
    CURRENT.with(|words| words[..WORDS - 1].iter().for_each(|word| word.set(u64::MAX)));
}

impl Subject {
    #[inline]
    pub(super) fn place(self) -> usize {
        SUBJECTS_START + self as usize
    }

    #[inline]
    pub fn note(self) {
        note(self.place());
    }
}

impl Reads {
    /// What `work` gives, and what it read. That counts for the caller too.
    pub fn of<T>(work: impl FnOnce() -> T) -> (T, Reads) {
        struct Outer(Reads);
        impl Drop for Outer {
            fn drop(&mut self) {
                self.0.repeat();
            }
        }
        let _outer = Outer(Reads(CURRENT.with(|words| words.each_ref().map(Cell::take))));
        Subject::General.note();
        let result = work();
        (result, Reads(CURRENT.with(|words| words.each_ref().map(Cell::get))))
    }

    /// Whoever uses a result has read all that its work did.
    pub fn repeat(&self) {
        CURRENT.with(|words| {
            for (word, own) in words.iter().zip(self.0) {
                word.set(word.get() | own);
            }
        });
    }

    pub(super) fn at(places: impl Iterator<Item = usize>) -> Reads {
        let mut reads = Reads::default();
        places.for_each(|place| reads.0[place / 64] |= 1 << (place % 64));
        reads
    }

    pub(super) fn meets(&self, other: &Reads) -> bool {
        self.0.iter().zip(other.0).any(|(own, other)| own & other != 0)
    }
}

/// One item for each file. Going through them all reads every file.
#[derive(Default)]
pub struct ByFile<T>(Vec<T>);

impl<T> ByFile<T> {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn get(&self, file: usize) -> Option<&T> {
        note_file(file);
        self.0.get(file)
    }

    /// For a reader of no more than the members and ancestors of the file's types.
    #[inline]
    pub fn for_shapes(&self, file: usize) -> &T {
        note(place_of_shapes(file));
        &self.0[file]
    }
}

impl<T> From<Vec<T>> for ByFile<T> {
    fn from(items: Vec<T>) -> Self {
        ByFile(items)
    }
}

impl<T> Index<usize> for ByFile<T> {
    type Output = T;

    #[inline]
    fn index(&self, file: usize) -> &T {
        note_file(file);
        &self.0[file]
    }
}

impl<T> IndexMut<usize> for ByFile<T> {
    fn index_mut(&mut self, file: usize) -> &mut T {
        &mut self.0[file]
    }
}

impl<T> Deref for ByFile<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        note_all_files();
        &self.0
    }
}

impl<T> DerefMut for ByFile<T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}

impl<'a, T> IntoIterator for &'a ByFile<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// A value any use of which reads a subject.
#[derive(Clone, Copy)]
pub struct Watched<T>(Subject, T);

impl<T> Watched<T> {
    pub fn new(subject: Subject, value: T) -> Self {
        Watched(subject, value)
    }
}

impl<T> Deref for Watched<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.0.note();
        &self.1
    }
}

impl<T> DerefMut for Watched<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inner_work_counts_for_the_outer_even_if_it_panics() {
        let files = ByFile::from(vec!['a', 'b', 'c', 'd']);
        let file = |at: usize| Reads::at([place_of(at)].into_iter());
        let (inner, outer) = Reads::of(|| {
            assert_eq!(files[0], 'a');
            assert!(std::panic::catch_unwind(|| Reads::of(|| assert_eq!(files[1], 'x'))).is_err());
            Reads::of(|| files[2]).1
        });
        assert_eq!([0, 1, 2, 3].map(|at| inner.meets(&file(at))), [false, false, true, false]);
        assert_eq!([0, 1, 2, 3].map(|at| outer.meets(&file(at))), [true, true, true, false]);
        assert!(Reads::of(|| files.iter().count()).1.meets(&file(3)));
    }
}
