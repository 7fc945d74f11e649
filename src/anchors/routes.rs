//! Which route a test's request goes to.

use crate::entry::{Entry, EntryPoints, Trigger};
use crate::ir::{Language, NodeKind};
use crate::link::{FileId, Program};
use rustc_hash::FxHashMap;

/// Stands in a text for a part that is known only when the test runs.
pub const HOLE: char = '\u{0}';

pub struct Routes<'a> {
    /// By their number of segments.
    by_length: FxHashMap<usize, Vec<Route<'a>>>,
    /// The paths that Django's `reverse` and Flask's `url_for` give for a name.
    by_name: FxHashMap<&'a str, Vec<&'a str>>,
}

struct Route<'a> {
    position: usize,
    app: &'a str,
    language: Language,
    method: &'a str,
    path: &'a str,
    segments: Vec<Segment<'a>>,
}

enum Segment<'a> {
    Word(&'a str),
    /// What stands before and after its parameters.
    Around(&'a str, &'a str),
}

impl<'a> Routes<'a> {
    pub fn new(program: &'a Program, entries: &'a EntryPoints) -> Self {
        let mut routes = Routes { by_length: FxHashMap::default(), by_name: FxHashMap::default() };
        let mut names = FxHashMap::default();
        for (position, entry) in entries.entries.iter().enumerate() {
            let Trigger::Route { method, path, .. } = &entry.trigger else { continue };
            let language = program[entry.file].source.language;
            let route = Route {
                position,
                app: &entry.app,
                language,
                method,
                path,
                segments: segments(path).map(Segment::new).collect(),
            };
            routes.by_length.entry(route.segments.len()).or_default().push(route);
            if language == Language::Python {
                let in_file =
                    names.entry(entry.file).or_insert_with(|| route_names(program, entry.file));
                let name =
                    in_file.get(&entry.line).copied().unwrap_or_else(|| function_name(entry));
                routes.by_name.entry(name).or_default().push(path);
            }
        }
        routes
    }

    /// The path of the one route with this name, with a hole for each parameter.
    pub fn reversed(&self, name: &str) -> Option<String> {
        let paths = self.by_name.get(name.rsplit([':', '.']).next()?)?;
        let filled = |segment: &str| {
            if segment.contains('{') { HOLE.to_string() } else { segment.to_owned() }
        };
        let is_one = paths.iter().all(|path| *path == paths[0]);
        is_one.then(|| paths[0].split('/').map(filled).collect::<Vec<_>>().join("/"))
    }

    /// The position among the entries of the route that serves a request, if just one can. A test
    /// in another language is a client's, and what answers it is most likely a mock.
    pub fn serving(&self, method: &str, url: &str, app: &str, language: Language) -> Option<usize> {
        let path = path_of(url)?;
        let asked: Vec<&str> = segments(path).collect();
        let serves = |route: &&Route<'_>| {
            (route.method == method
                || route.method == "ANY" && !matches!(method, "OPTIONS" | "HEAD"))
                && route.language == language
                && route.segments.iter().zip(&asked).all(|(own, asked)| own.fits(asked))
        };
        let rank = |route: &Route<'_>| {
            let literals =
                route.segments.iter().filter(|it| matches!(it, Segment::Word(_))).count();
            (
                route.app == app,
                literals,
                route.method == method,
                route.path.ends_with('/') == path.ends_with('/'),
            )
        };
        let found: Vec<&Route<'_>> =
            self.by_length.get(&asked.len())?.iter().filter(serves).collect();
        let best = found.iter().map(|route| rank(route)).max()?;
        match found.into_iter().filter(|route| rank(route) == best).collect::<Vec<_>>()[..] {
            [only] => Some(only.position),
            _ => None,
        }
    }
}

fn function_name(entry: &Entry) -> &str {
    entry.handler_name.rsplit('.').next().unwrap_or_default()
}

/// The `name=` of each call in a file, by the call's line.
fn route_names(program: &Program, file: FileId) -> FxHashMap<u32, &str> {
    let facts = &program[file].facts;
    let named =
        facts.node_ids().filter_map(|node| match &facts[facts.call(node)?.named("name")?].kind {
            NodeKind::Text(name) => Some((facts[node].line, name.as_str())),
            _ => None,
        });
    named.collect()
}

/// Without the origin, which may be a hole, and without the query.
pub fn path_of(url: &str) -> Option<&str> {
    let url = url.split(['?', '#']).next()?;
    let path = match url.split_once("://") {
        Some((_, rest)) => &rest[rest.find('/')?..],
        None => url.trim_start_matches(HOLE),
    };
    path.starts_with('/').then_some(path)
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|segment| !segment.is_empty())
}

impl<'a> Segment<'a> {
    fn new(written: &'a str) -> Self {
        match (written.find('{'), written.rfind('}')) {
            (Some(start), Some(end)) => Segment::Around(&written[..start], &written[end + 1..]),
            _ => Segment::Word(written),
        }
    }

    /// A hole is taken for the value of a parameter, never for a word of the path.
    fn fits(&self, asked: &str) -> bool {
        match *self {
            Segment::Word(word) => word == asked,
            Segment::Around(start, end) => asked.starts_with(start) && asked.ends_with(end),
        }
    }
}
