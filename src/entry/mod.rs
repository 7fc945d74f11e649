//! Finds routes and other entry points by running set-up code forwards, within a budget.
//!
//! Queries mark the calls and annotations that may matter (`rules`). The evaluator (`eval`) runs
//! the code around them, and each mark that it meets on a real router grows the `tree` (`apply`).
//! Annotated `controllers` join the same tree, which is then walked once for the full paths.

mod apply;
mod companions;
mod composed;
mod controllers;
mod declared;
mod decorators;
mod documents;
mod errors;
mod eval;
mod exports;
mod frameworks;
mod gate;
mod handler;
mod injected;
mod middleware;
mod others;
mod path;
mod points;
mod route;
mod rules;
mod select;
mod tasks;
#[cfg(test)]
mod tests;
mod tree;
mod unread;
mod wrappers;

pub use path::matches_glob;
#[cfg(any(test, feature = "fuzzing"))]
pub use path::{Piece, is_under, join as join_paths};
pub use points::*;

use crate::config::Config;
use crate::link::{DeclRef, Program};
use eval::Evaluator;
use rules::Rules;
use tree::Found;

pub fn find(program: &Program, config: &Config) -> EntryPoints {
    let rules = Rules::collect(program);
    let mut ev = Evaluator::new(program, config, &rules);
    ev.run();
    let annotated = controllers::annotated(&ev);
    let nest = controllers::add_all(&mut ev, &annotated);
    ev.add_declared_entries(&annotated);
    frameworks::nest::Nest::guard_resolvers(&mut ev);
    frameworks::add_conventions(&mut ev);
    ev.tree.hoist();
    let (mut found, cut) = ev.tree.flatten();
    if let Some(site) = cut {
        ev.gap(site, "routers are nested too many times over; some routes are missing");
    }
    nest.finish(program, &mut found);
    frameworks::surround(&mut ev, &annotated, &mut found);
    let unread = unread::find(&mut ev, &found);
    ev.entries.extend(found.into_iter().map(|found| route_entry(program, found)));
    exports::add(&mut ev);
    tasks::add(&mut ev);
    ev.gaps.extend(ev.settings_files.take().into_iter().flat_map(|files| files.gaps));
    ev.gaps.sort();
    ev.gaps.dedup();
    EntryPoints { entries: in_order(ev.entries), gaps: ev.gaps, unread }
}

fn route_entry(program: &Program, found: Found) -> Entry {
    let Found { method, path, prefix_unknown, handler, written_at: site, .. } = found;
    Entry {
        app: program.app_of(handler.controller.map_or(site.file, |it| it.file)).name.clone(),
        trigger: Trigger::Route { method: method.to_owned(), path, prefix_unknown },
        framework: found.framework.to_owned(),
        handler: handler.function,
        controller: handler.controller,
        handler_name: handler.name,
        file: site.file,
        line: program[site].line,
        declared_by: (!handler.is_implied).then_some(found.site),
        view: handler.view,
        middleware: found.middleware,
        error_handlers: found.error_handlers,
        advice: found.advice,
    }
}

/// Of entries that are the same but for their middleware, the one that was seen best stays.
fn in_order(mut entries: Vec<Entry>) -> Vec<Entry> {
    fn key(entry: &Entry) -> (&str, Option<EntryKind>, &str, &str, Option<DeclRef>) {
        let (kind, name, method) = match &entry.trigger {
            Trigger::Route { method, path, .. } => (None, path, method.as_str()),
            Trigger::Other { kind, name } => (Some(*kind), name, ""),
        };
        (&entry.app, kind, name, method, entry.handler)
    }
    let fullness = |entry: &Entry| std::cmp::Reverse(entry.middleware.len());
    entries.sort_by(|a, b| key(a).cmp(&key(b)).then(fullness(a).cmp(&fullness(b))));
    entries.dedup_by(|a, b| key(a) == key(b));
    entries
}
