//! Reads `probes/SERVICE.toml`: the requests to send, and where in the source each is decided.
//!
//! `[places."FILE"]` maps a name to snippets. A snippet stands for the one line of the file that
//! holds it, with the block indented under that line. A name may have snippets in several files.
//! `framework` lists the names of places that have no line, since the framework decides there.
//!
//! Each of `[[routes]]` has an `entry` and its `probes`. A probe may give a `path` (if the entry
//! has parameters), a `user` to sign in as, a JSON `body`, and the `place` that rejects it; without
//! a place it is meant to succeed. No probe states a status: the running service supplies that.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::{fmt, fs};

use serde::Deserialize;

use super::project_path;

#[derive(Clone, Default)]
pub struct Probe {
    pub entry: String,
    pub method: String,
    pub path: String,
    pub user: Option<String>,
    pub body: Option<serde_json::Value>,
    pub place: Option<Place>,
}

#[derive(Clone)]
pub struct Place {
    pub name: String,
    /// Empty for a place in the framework.
    pub spans: Vec<Span>,
}

#[derive(Clone)]
pub struct Span {
    pub file: String,
    pub lines: RangeInclusive<usize>,
}

impl fmt::Display for Probe {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let user = self.user.as_deref().unwrap_or("nobody");
        let place = self.place.as_ref().map_or("success", |place| &place.name);
        write!(f, "{} {} as {user} ({place})", self.method, self.path)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProbeFile {
    #[serde(default)]
    framework: Vec<String>,
    places: BTreeMap<String, BTreeMap<String, Vec<String>>>,
    routes: Vec<Route>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Route {
    entry: String,
    probes: Vec<Request>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    path: Option<String>,
    user: Option<String>,
    body: Option<serde_json::Value>,
    place: Option<String>,
}

pub fn load(service: &str) -> Vec<Probe> {
    let text = read(&format!("tests/external/probes/{service}.toml"));
    let file: ProbeFile =
        toml::from_str(&text).unwrap_or_else(|error| panic!("{service}.toml: {error}"));
    let places = locate_places(service, &file);
    let place_named = |name: String| {
        let spans = places.get(&name).unwrap_or_else(|| panic!("{service}.toml: no place {name}"));
        Place { name, spans: spans.clone() }
    };

    let mut probes = Vec::new();
    for route in file.routes {
        let (method, pattern) = route.entry.split_once(' ').expect("an entry reads METHOD /path");
        probes.extend(route.probes.into_iter().map(|request| Probe {
            entry: route.entry.clone(),
            method: method.to_owned(),
            path: request.path.unwrap_or_else(|| pattern.to_owned()),
            user: request.user,
            body: request.body,
            place: request.place.map(place_named),
        }));
    }
    probes
}

pub fn read(relative: &str) -> String {
    fs::read_to_string(project_path(relative)).unwrap_or_else(|error| panic!("{relative}: {error}"))
}

fn locate_places(service: &str, probe_file: &ProbeFile) -> BTreeMap<String, Vec<Span>> {
    let mut places: BTreeMap<String, Vec<Span>> =
        probe_file.framework.iter().map(|name| (name.clone(), Vec::new())).collect();
    for (file, named) in &probe_file.places {
        let source = read(&format!("corpus/{service}/{file}"));
        for (name, snippets) in named {
            places.entry(name.clone()).or_default().extend(snippets.iter().map(|snippet| {
                let lines = block_at(&source, snippet)
                    .unwrap_or_else(|| panic!("{file}: not exactly one line holds `{snippet}`"));
                Span { file: file.clone(), lines }
            }));
        }
    }
    places
}

/// The numbers of the only line that holds `snippet` and of the lines indented under it.
fn block_at(source: &str, snippet: &str) -> Option<RangeInclusive<usize>> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let lines = || (1..).zip(source.lines()).filter(|(_, line)| !line.trim().is_empty());
    let mut holders = lines().filter(|(_, line)| line.contains(snippet));
    let (Some((first, head)), None) = (holders.next(), holders.next()) else {
        return None;
    };
    let block = lines()
        .skip_while(|(number, _)| *number <= first)
        .take_while(|(_, line)| indent(line) > indent(head));
    Some(first..=block.last().map_or(first, |(number, _)| number))
}

#[test]
fn a_snippet_stands_for_one_line_and_its_block() {
    let source = "def f():\n    if a:\n        log()\n\n        raise A\n\n    if b: raise B\n";
    assert_eq!(block_at(source, "if a"), Some(2..=5));
    assert_eq!(block_at(source, "if b"), Some(7..=7));
    assert_eq!(block_at(source, "raise"), None);
    assert_eq!(block_at(source, "if c"), None);
}
