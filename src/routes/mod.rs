//! The list of a program's entry points as plain data, which the renderers beside it print.

mod openapi;
mod text;

pub use openapi::openapi;
pub use text::text;

use crate::entry::{Entry, EntryPoints, Trigger};
use crate::link::Program;
use serde::Serialize;

/// What a handler without a name is called.
const INLINE: &str = "(inline)";

/// Both lists are sorted by app, then by path or name.
#[derive(Debug, Default, Serialize)]
pub struct Listing {
    pub routes: Vec<Route>,
    pub entries: Vec<OtherEntry>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Route {
    pub app: String,
    pub method: String,
    pub path: String,
    pub handler: String,
    pub file: String,
    pub line: u32,
    pub framework: String,
    pub middleware: Vec<String>,
    pub auth: Option<String>,
    pub prefix_unknown: bool,
}

#[derive(Debug, Serialize)]
pub struct OtherEntry {
    pub app: String,
    pub kind: &'static str,
    pub name: String,
    pub handler: String,
    pub file: String,
    pub line: u32,
    pub auth: Option<String>,
}

impl Listing {
    pub fn new(program: &Program, found: &EntryPoints) -> Listing {
        let mut listing = Listing::default();
        found.entries.iter().for_each(|entry| listing.add(program, entry));
        listing
    }

    fn add(&mut self, program: &Program, entry: &Entry) {
        let (app, line) = (entry.app.clone(), entry.line);
        let file = program[entry.file].source.path.clone();
        let handler = if entry.handler_name.is_empty() { INLINE } else { &entry.handler_name };
        let (handler, auth) = (handler.to_owned(), entry.gate().map(|gate| gate.name.clone()));
        match entry.trigger.clone() {
            Trigger::Route { method, path, prefix_unknown } => self.routes.push(Route {
                app,
                method,
                path,
                handler,
                file,
                line,
                framework: entry.framework.clone(),
                middleware: entry.middleware.iter().map(|it| it.name.clone()).collect(),
                auth,
                prefix_unknown,
            }),
            Trigger::Other { kind, name } => {
                let kind = kind.name();
                self.entries.push(OtherEntry { app, kind, name, handler, file, line, auth });
            }
        }
    }
}
