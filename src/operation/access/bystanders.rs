//! Middleware that could not be read, but that the application shows to let strangers by.
//!
//! What stands in front of signing in, or in front of a gate that only some of its routes have,
//! cannot itself refuse everyone who has no credentials.

use super::{Strangers, Verdict, judge};
use crate::entry::{Middleware, Trigger};
use crate::link::FileId;
use crate::model::Level;
use crate::operation::{Behaviour, Stage};
use crate::summary::run::Runner;
use crate::summary::world::World;
use crate::term::{Op, Term};
use crate::words;
use rustc_hash::FxHashSet;

pub fn clear_bystanders(world: &World, behaviours: &mut [Behaviour]) {
    let (mut passed, mut in_doubt) = (FxHashSet::default(), FxHashSet::default());
    for behaviour in behaviours.iter() {
        let asks_who = |it: &Verdict| it.strangers == Strangers::Refused && it.needs.is_empty();
        let before = match signs_in(behaviour) || asks_who(&behaviour.verdict) {
            true => behaviour.stages.len(),
            false => behaviour.stages.iter().rposition(|it| asks_who(&it.verdict)).unwrap_or(0),
        };
        let unread = behaviour.stages.iter().enumerate().filter(|(_, it)| !it.is_read);
        for (at, stage) in unread {
            passed.extend((at < before).then(|| key(stage)));
            in_doubt.extend((behaviour.access.level == Level::Unknown).then(|| key(stage)));
        }
    }
    let mut seen = FxHashSet::default();
    let stages = behaviours.iter().flat_map(|it| &it.stages);
    let bystanders: FxHashSet<_> = stages
        .filter(|it| {
            passed.contains(&key(it)) && in_doubt.contains(&key(it)) && seen.insert(key(it))
        })
        .filter(|it| treats_routes_alike(world, it.middleware))
        .map(key)
        .collect();
    for behaviour in behaviours {
        behaviour.stages.iter_mut().for_each(|it| it.is_bystander = bystanders.contains(&key(it)));
        if behaviour.stages.iter().any(|it| it.is_bystander)
            && behaviour.access.level == Level::Unknown
        {
            judge(world, behaviour);
        }
    }
}

fn key<'e>(stage: &Stage<'e>) -> (FileId, u32, &'e str) {
    (stage.middleware.file, stage.middleware.line, &stage.middleware.name)
}

fn signs_in(behaviour: &Behaviour) -> bool {
    let is_named = |path: &str| {
        let last = words::split(path.trim_end_matches('/').rsplit('/').next().unwrap_or_default());
        ["login", "signin", "signup", "register"].contains(&last.concat().as_str())
    };
    behaviour.access.sign_in.is_some()
        || behaviour.access.checks.is_empty()
            && matches!(
                &behaviour.entries[0].trigger,
                Trigger::Route { path, .. } if is_named(path)
            )
}

/// Whether nothing in it or given to it can make an exception of a route.
fn treats_routes_alike(world: &World, middleware: &Middleware) -> bool {
    let is_exception = |part: &Term| match &part.op {
        Op::Text(text) => text.starts_with(['/', '^']),
        op => matches!(op, Op::Closure(_)),
    };
    let given = middleware.made_at.map(|it| Runner::arguments_at(world, it)).unwrap_or_default();
    let is_about_access = middleware.is_gate || middleware.sounds_like_access(world.program);
    !is_about_access
        && middleware.parameter.is_none()
        && (middleware.external.is_some() || middleware.function.is_some())
        && !given.iter().any(|it| it.contains(is_exception))
}
