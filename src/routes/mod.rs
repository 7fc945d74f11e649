//! The list of a program's entry points as plain data, which the renderers beside it print.

pub mod access;
pub mod against;
mod openapi;
mod text;

pub use openapi::openapi;
pub use text::text;

use crate::entry::{Entry, EntryPoints, Trigger};
use crate::link::Program;
use crate::model::{Access, Level};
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
    pub access: Access,
    pub prefix_unknown: bool,
    /// Among the program's entry points.
    #[serde(skip)]
    pub position: usize,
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
    pub access: Access,
}

impl Listing {
    pub fn new(program: &Program, found: &EntryPoints, access: &[Access]) -> Listing {
        let mut listing = Listing::default();
        for (position, (entry, access)) in found.entries.iter().zip(access).enumerate() {
            listing.add(program, entry, access.clone(), position);
        }
        listing
    }

    pub fn keep(&mut self, is_wanted: impl Fn(&Access) -> bool) {
        let is_wanted =
            |access: &Access| is_wanted(access) || access.methods.values().any(&is_wanted);
        self.routes.retain(|it| is_wanted(&it.access));
        self.entries.retain(|it| is_wanted(&it.access));
    }

    /// Keeps the entry points of one application. Fails if none has that name.
    pub fn keep_app(&mut self, name: &str) -> anyhow::Result<()> {
        let all = self.routes.iter().map(|it| &it.app).chain(self.entries.iter().map(|it| &it.app));
        let apps: std::collections::BTreeSet<String> =
            all.map(|it| crate::words::printable(it)).collect();
        if !apps.contains(name) {
            let known =
                if apps.is_empty() { "none".to_owned() } else { Vec::from_iter(apps).join(", ") };
            anyhow::bail!(
                "no application with entry points is called `{name}`; there are: {known}"
            );
        }
        self.routes.retain(|it| it.app == name);
        self.entries.retain(|it| it.app == name);
        Ok(())
    }

    fn add(&mut self, program: &Program, entry: &Entry, access: Access, position: usize) {
        let (app, line) = (entry.app.clone(), entry.line);
        let file = program[entry.file].source.path.clone();
        let handler = if entry.handler_name.is_empty() { INLINE } else { &entry.handler_name };
        let checked =
            [&access].into_iter().chain(access.methods.values()).find_map(|it| it.checks.first());
        let suspected = entry.gate().filter(|_| access.level == Level::Unknown);
        let auth = checked
            .map(|it| it.name.clone())
            .or(suspected.map(|gate| gate.name.clone()))
            .or(access.sign_in.clone());
        let handler = handler.to_owned();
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
                access,
                prefix_unknown,
                position,
            }),
            Trigger::Other { kind, name } => {
                let kind = kind.name();
                self.entries.push(OtherEntry {
                    app,
                    kind,
                    name,
                    handler,
                    file,
                    line,
                    auth,
                    access,
                });
            }
        }
    }
}
