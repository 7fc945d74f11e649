//! Keeps behaviours, and what is made of them, from one run to the next.

use super::Behaviour;
use crate::cache::Key;
use crate::entry::{Entry, Middleware};
use crate::summary::world::World;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::sync::LazyLock;

impl<'e> Behaviour<'e> {
    pub(super) fn of(world: &World, entries: Vec<&'e Entry>) -> Self {
        let chain = &entries[0].middleware;
        let work = || {
            let behaviour = Behaviour::new(world, entries.clone());
            let place = |stage: &super::Stage| {
                let found = chain.iter().position(|it| std::ptr::eq(it, stage.middleware));
                found.expect("a stage is one of the first entry's middleware")
            };
            (behaviour.stages.iter().map(place).collect::<Vec<_>>(), behaviour)
        };
        let (places, mut behaviour) = world.recall_by_key(&entries, work);
        for (stage, at) in behaviour.stages.iter_mut().zip(places) {
            stage.middleware = &chain[at];
        }
        Behaviour { entries, ..behaviour }
    }

    /// A digest of all of it, since passes over all operations may have changed it.
    pub fn key(&self) -> Key {
        let chain: Vec<&Middleware> = self.stages.iter().map(|it| it.middleware).collect();
        Key::of_value(&(&self.entries, chain, self))
    }

    /// What `work` makes of it: the last run's result, if it and all that `work` read are the same.
    #[track_caller]
    pub fn recall<T: Serialize + DeserializeOwned>(
        &self,
        world: &World,
        work: fn(&World, &Self) -> T,
    ) -> T {
        world.recall_by_key(&self.key(), || work(world, self))
    }
}

/// Stands in while a stage is read from the cache.
pub(super) fn no_middleware() -> &'static Middleware {
    static NONE: LazyLock<Middleware> = LazyLock::new(Middleware::default);
    &NONE
}

/// The JSON form of `Access` leaves fields out, so the cache has a form of its own.
pub(super) mod whole_access {
    use crate::model::{Access, AccessCheck, Level};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    struct Whole(Level, Vec<String>, Vec<AccessCheck>, Option<String>, Vec<(String, Whole)>);

    fn whole(Access { level, needs, checks, sign_in, methods }: Access) -> Whole {
        let methods = methods.into_iter().map(|(method, own)| (method, whole(own))).collect();
        Whole(level, needs, checks, sign_in, methods)
    }

    fn access(Whole(level, needs, checks, sign_in, methods): Whole) -> Access {
        let methods = methods.into_iter().map(|(method, own)| (method, access(own))).collect();
        Access { level, needs, checks, sign_in, methods }
    }

    pub fn serialize<S: Serializer>(access: &Access, to: S) -> Result<S::Ok, S::Error> {
        whole(access.clone()).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Access, D::Error> {
        Whole::deserialize(from).map(access)
    }
}
