//! Shiro's filters by path: `addPathDefinition("/api/**", "authc")`, or a map of the same.

use super::imports::production_files;
use crate::entry::Middleware;
use crate::entry::eval::Evaluator;
use crate::entry::path::matches_glob;
use crate::entry::tree::Found;
use crate::ir::{Language, NodeKind};
use crate::link::{FileId, Program};

/// The first pattern that fits a route decides.
pub fn apply(ev: &Evaluator, found: &mut [Found]) {
    let program = ev.program;
    let sets_it_up = |file: &FileId| {
        let source = &program[*file].source;
        source.language == Language::Java && source.text.contains("FilterChainDefinition")
    };
    for file in production_files(program).filter(sets_it_up) {
        let definitions = definitions(program, file);
        for route in found.iter_mut().filter(|it| ev.companions.runs_with(it.home(), file)) {
            let own = definitions.iter().find(|it| matches_glob(it.0, &route.path));
            if let Some((_, filters, line)) = own.filter(|it| !matches!(it.1, "anon" | "logout")) {
                route.middleware.insert(
                    0,
                    Middleware { is_gate: true, ..Middleware::new(*filters, file, *line) },
                );
            }
        }
    }
}

fn definitions(program: &Program, file: FileId) -> Vec<(&str, &str, u32)> {
    let facts = &program[file].facts;
    let definition = |node| {
        let adds = facts.last_name(node).is_some_and(|it| it == "addPathDefinition" || it == "put");
        let [path, filters] = &facts.call(node).filter(|_| adds)?.args[..] else { return None };
        match (&facts[path.value].kind, &facts[filters.value].kind) {
            (NodeKind::Text(path), NodeKind::Text(filters)) if path.starts_with('/') => {
                Some((path.as_str(), filters.as_str(), facts[node].line))
            }
            _ => None,
        }
    };
    facts.node_ids().filter_map(definition).collect()
}
