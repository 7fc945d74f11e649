//! Results that the operations of one run share.

use super::{Key, Reads, Subject};
use rustc_hash::FxHashMap;
use std::sync::{Arc, RwLock};

type Known<T> = (Arc<T>, Box<Reads>);

pub struct Shared<T>(RwLock<FxHashMap<Key, Known<T>>>);

impl<T> Default for Shared<T> {
    fn default() -> Self {
        Shared(RwLock::default())
    }
}

impl<T> Shared<T> {
    /// `key` must tell all that the result depends on, the program aside.
    pub fn get(&self, key: Key, work: impl FnOnce() -> T) -> Arc<T> {
        self.known(key).unwrap_or_else(|| {
            let (result, reads) = Reads::of(work);
            self.keep(key, result, reads)
        })
    }

    /// As `get`, for a key that leaves out the route: work that asks about it is not shared.
    pub fn get_for_any_route(&self, key: Key, work: impl FnOnce() -> T) -> Arc<T> {
        self.known(key).unwrap_or_else(|| {
            let (result, reads) = Reads::of(work);
            let route = Reads::at([Subject::Route.place()].into_iter());
            if reads.meets(&route) { Arc::new(result) } else { self.keep(key, result, reads) }
        })
    }

    fn known(&self, key: Key) -> Option<Arc<T>> {
        let all = self.0.read().ok()?;
        let (result, reads) = all.get(&key)?;
        reads.repeat();
        Some(result.clone())
    }

    fn keep(&self, key: Key, result: T, reads: Reads) -> Arc<T> {
        let result = Arc::new(result);
        if let Ok(mut all) = self.0.write() {
            all.insert(key, (result.clone(), Box::new(reads)));
        }
        result
    }
}
