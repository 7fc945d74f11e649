//! Next.js: the folder is the path, and the exported name is the method.

use super::imports::imported;
use crate::entry::eval::{Evaluator, Value};
use crate::entry::path::{self, Piece};
use crate::entry::rules::Settings;
use crate::entry::tree::Kind;
use crate::ir::{DeclId, Imported, Name, NodeId};
use crate::link::{FileId, Meaning};

pub fn add(ev: &mut Evaluator) {
    let Some(framework) = ev.rules.framework("next") else { return };
    let program = ev.program;
    for file in program.file_ids().filter(|file| !program.is_test(file.decl(DeclId::MODULE))) {
        let app = program.app_of(file);
        let path = program[file].source.path[app.folder.len()..].trim_start_matches('/');
        let Some((stem, _)) = path.rsplit_once('.') else { continue };
        let stem = format!("/{stem}");
        if let Some((_, below)) = stem.split_once("/app/").filter(|_| stem.ends_with("/route")) {
            let below = below.trim_end_matches("route");
            if !below.split('/').any(|folder| folder.starts_with('_')) {
                let methods =
                    exported(ev, file).into_iter().filter(|(name, _)| *name == name.to_uppercase());
                let handlers =
                    methods.filter_map(|(name, it)| Some((Some(path::method(&name)?), it)));
                add_file(ev, framework, file, below, handlers.collect());
            }
        } else if let Some((_, below)) = stem.split_once("/pages/api/") {
            let default = exported(ev, file).into_iter().filter(|(name, _)| name == "default");
            let below = format!(
                "api/{}",
                below
                    .strip_suffix("index")
                    .filter(|it| it.is_empty() || it.ends_with('/'))
                    .unwrap_or(below)
            );
            add_file(ev, framework, file, &below, default.map(|(_, it)| (None, it)).collect());
        }
    }
}

/// Each exported name and what it means, be it declared here or passed on from elsewhere.
pub fn exported(ev: &Evaluator, file: FileId) -> Vec<(Name, Meaning)> {
    let (facts, module) = (ev.facts(file), file.decl(DeclId::MODULE));
    let own =
        facts.exports.iter().map(|it| (it.name.clone(), ev.program.lookup(module, &it.local)));
    let mut all: Vec<_> = own.collect();
    for import in facts.imports.iter().filter(|import| import.is_reexport) {
        let meaning = imported(ev.program, file, import);
        match import.item {
            Imported::All => {
                all.extend(path::METHODS.map(|it| (it.into(), ev.program.member(&meaning, it))))
            }
            _ => all.push((import.local.clone(), meaning)),
        }
        all.retain(|(_, meaning)| *meaning != Meaning::Unknown);
    }
    all
}

fn add_file<'p>(
    ev: &mut Evaluator<'p>,
    framework: Settings<'p>,
    file: FileId,
    folder: &str,
    handlers: Vec<(Option<&'static str>, Meaning)>,
) {
    for (method, meaning) in handlers {
        let own = match &meaning {
            Meaning::Decl(decl) if decl.file == file => ev.program[*decl].body,
            _ => None,
        };
        let site = file.node(own.or(ev.facts(file)[DeclId::MODULE].body).unwrap_or(NodeId(0)));
        let held = ev.value_of(&meaning).at(site);
        let served = ev.unwrap(&held);
        // An app of another framework that is served from here has its own routes.
        if matches!(served.held.value, Value::Router(_)) {
            continue;
        }
        let function = ev.function_in(&served.held.value).map(|it| ev.working_handler(it));
        let route = ev.tree.add(framework, site, Kind::App);
        ev.tree[route].paths = vec![Piece { text: url(folder), ..Piece::default() }];
        ev.tree[route].methods = method.into_iter().collect();
        ev.tree.wrap(route, served.wrappers);
        ev.give_handler(route, function, None, method.unwrap_or(""), None);
        ev.tree[route].handler.iter_mut().for_each(|handler| handler.is_implied = true);
    }
}

fn url(folder: &str) -> String {
    let is_shown = |it: &&str| !it.is_empty() && !it.starts_with(['(', '@']);
    let segment = |it: &str| match it.starts_with('[') {
        true => format!("/{{{}}}", it.trim_matches(['[', ']', '.'])),
        false => format!("/{}", it.replace("%5F", "_")),
    };
    folder.split('/').filter(is_shown).map(segment).collect()
}
