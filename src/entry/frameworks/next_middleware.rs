//! Next.js's `middleware.ts`, or `proxy.ts`, and the routes that its `matcher` takes in.

use super::imports::production_files;
use super::next::exported;
use crate::entry::Middleware;
use crate::entry::eval::Evaluator;
use crate::entry::tree::Found;
use crate::ir::{DeclId, Language};
use crate::link::{FileId, Meaning};
use regex::bytes::RegexBuilder;

const PLACES: [&str; 4] = ["middleware", "src/middleware", "proxy", "src/proxy"];
const LARGEST_REGEX: usize = 1 << 18;

pub fn apply(ev: &mut Evaluator, found: &mut [Found]) {
    let program = ev.program;
    for file in
        production_files(program).filter(|it| program[*it].source.language == Language::TypeScript)
    {
        let folder = &program.app_of(file).folder;
        let path = program[file].source.path[folder.len()..].trim_start_matches('/');
        let is_own = |route: &Found| {
            route.framework == "next" && program.app_of(route.site.file).folder == *folder
        };
        if !path.rsplit_once('.').is_some_and(|(stem, _)| PLACES.contains(&stem))
            || !found.iter().any(is_own)
        {
            continue;
        }
        let exports = exported(ev, file);
        let export = |names: &[&str]| {
            exports.iter().find(|(name, _)| names.contains(&name.as_str())).map(|it| &it.1)
        };
        let chain = export(&["middleware", "proxy", "default"]).and_then(|it| chain(ev, file, it));
        let (Some(chain), Some(matchers)) = (chain, matchers(ev, export(&["config"]))) else {
            continue;
        };
        for route in found.iter_mut().filter(|route| is_own(route)) {
            if matchers.is_empty() || matchers.iter().any(|it| takes_in(it, &route.path)) {
                route.middleware.splice(0..0, chain.clone());
            }
        }
    }
}

fn chain(ev: &mut Evaluator, file: FileId, export: &Meaning) -> Option<Vec<Middleware>> {
    let (site, line) = match export {
        Meaning::Decl(decl) => (decl.file.node(ev.program[*decl].body?), ev.program[*decl].line),
        _ => (file.node(ev.facts(file)[DeclId::MODULE].body?), 1),
    };
    let held = ev.value_of(export).at(site);
    let served = ev.unwrap(&held);
    let own =
        Middleware { name: "middleware".into(), site: None, line, ..ev.describe(&served.held) };
    let all = served.wrappers.into_iter().chain([own]);
    Some(all.map(|it| Middleware { is_gate: false, ..it }).collect())
}

/// Empty for every path; `None` if they are not known.
fn matchers(ev: &mut Evaluator, config: Option<&Meaning>) -> Option<Vec<String>> {
    let config = config.map(|it| ev.value_of(it)).unwrap_or_default();
    let listed = ev.property(&config, "matcher").map(|it| ev.leaves(&it)).unwrap_or_default();
    let source = |held: &crate::entry::eval::Held| {
        let source = ev.property(&held.value, "source");
        ev.text_in(source.as_ref().unwrap_or(held))
    };
    listed.iter().map(source).collect()
}

/// A matcher is a path with `:name*` parameters and groups, one of which may start with `(?!…)`.
fn takes_in(matcher: &str, path: &str) -> bool {
    let is_match = |pattern: String| {
        let regex = RegexBuilder::new(&pattern).unicode(false).size_limit(LARGEST_REGEX).build();
        regex.is_ok_and(|it| it.is_match(path.as_bytes()))
    };
    let Some((before, excluded, after)) = split_lookahead(matcher) else {
        return is_match(format!("^{}/?$", without_parameters(matcher)));
    };
    let mut excluded = excluded.to_owned();
    while let Some((start, _, end)) = split_lookahead(&excluded) {
        excluded = format!("{start}{end}");
    }
    let start = without_parameters(before.trim_end_matches('('));
    !is_match(format!("^{start}(?:{excluded})"))
        && is_match(format!("^{}/?$", without_parameters(&format!("{before}{after}"))))
}

fn split_lookahead(pattern: &str) -> Option<(&str, &str, &str)> {
    let start = pattern.find("(?!")?;
    let (inside, after) = crate::entry::path::bracketed(&pattern[start..], '(', ')');
    Some((&pattern[..start], inside.get(2..)?, after))
}

fn without_parameters(matcher: &str) -> String {
    let mut parts = matcher.split("/:");
    let mut pattern = parts.next().unwrap_or("").to_owned();
    for part in parts {
        let rest = part.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        pattern += &match rest.starts_with('(') {
            true => format!("/{rest}"),
            false => format!("(?:/[^/]+){rest}"),
        };
    }
    pattern
}
