//! Settles units where a repository has several apps: a small service or an example app is one
//! unit, and the packages of one server share theirs.
//!
//! A team that cuts its system into services has already said what the features are.

use super::entries::Placed;
use super::modules::{Modules, is_aside};
use super::topic::{Basis, Topic, words_of};
use crate::link::{App, Program};
use std::collections::{BTreeMap, BTreeSet};

/// With fewer services than this, "service" is only a word in a name.
const SEVERAL: usize = 3;
/// A service with more routes, fields and RPCs holds several features.
const SMALL_SERVICE: usize = 20;

pub fn gather(program: &Program, modules: &Modules, all: &mut [Placed]) {
    let mut sizes: BTreeMap<&str, usize> = BTreeMap::new();
    for placed in all.iter() {
        *sizes.entry(placed.app).or_default() += usize::from(placed.is_api());
    }
    let serving: Vec<&App> =
        program.apps.iter().filter(|it| sizes.contains_key(&*it.name)).collect();
    let has_services = serving.iter().filter(|app| is_service(app)).count() >= SEVERAL;
    for app in serving.iter().filter(|_| serving.len() > 1) {
        let is_small_service =
            has_services && is_service(app) && sizes[&*app.name] <= SMALL_SERVICE;
        if !is_small_service && !is_example(app) {
            continue;
        }
        let Some(topic) = Topic::new(modules.short_app_name(&app.name), Basis::Service) else {
            continue;
        };
        for placed in all.iter_mut().filter(|it| it.app == app.name) {
            if placed.topic.basis > Basis::Service {
                placed.topic = topic.clone();
            }
        }
    }
}

/// Routes with one tag are one unit across packages, if one app that serves routes holds them all.
pub fn join_packages<'a>(program: &'a Program, all: &mut [Placed<'a>]) {
    let serving: BTreeSet<&str> = all.iter().filter(|it| it.is_route()).map(|it| it.app).collect();
    let mut tagged: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for placed in all.iter().filter(|it| it.topic.basis == Basis::Tag) {
        tagged.entry(placed.topic.key.clone()).or_default().insert(placed.app);
    }
    for (key, packages) in tagged.into_iter().filter(|(_, packages)| packages.len() > 1) {
        let holds_all = |server: &&App| {
            let holds = |name: &&str| {
                server.name == *name || server.dependencies.iter().any(|it| it == name)
            };
            serving.contains(&*server.name) && packages.iter().all(holds)
        };
        let Some(server) = program.apps.iter().find(holds_all) else { continue };
        for placed in all.iter_mut().filter(|it| it.topic.key == key && packages.contains(it.app)) {
            placed.app = &server.name;
        }
    }
}

fn is_service(app: &App) -> bool {
    let is_sign = |word: &str| {
        matches!(word.trim_end_matches('s'), "service" | "microservice" | "svc" | "gateway")
    };
    words_of(&app.folder).iter().any(|word| is_sign(word) || word.ends_with("service"))
}

/// An app that shows or tries the product, beside the product itself.
pub fn is_example(app: &App) -> bool {
    let name = words_of(&app.folder).pop();
    let is_named_so = name.is_some_and(|last| matches!(&*last, "demo" | "example" | "sample"));
    is_named_so || is_aside(&app.folder) && app.folder.contains("example")
}
