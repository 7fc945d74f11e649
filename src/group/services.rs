//! Makes one unit of each small service, and of each example app.
//!
//! A team that cuts its system into services has already said what the features are.

use super::entries::Placed;
use super::modules::{Modules, is_aside};
use super::topic::{Basis, Topic, words_of};
use crate::link::{App, Program};
use std::collections::BTreeMap;

/// With fewer services than this, "service" is only a word in a name.
const SEVERAL: usize = 3;
/// A service with more routes, fields and RPCs holds several features.
const SMALL_SERVICE: usize = 20;

pub fn gather(program: &Program, modules: &Modules, all: &mut [Placed]) {
    let mut sizes: BTreeMap<&str, usize> = BTreeMap::new();
    for placed in all.iter() {
        *sizes.entry(&placed.entry.app).or_default() += usize::from(placed.is_api());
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
        for placed in all.iter_mut().filter(|it| it.entry.app == app.name) {
            if placed.topic.basis > Basis::Service {
                placed.topic = topic.clone();
            }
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
