//! Fastify: plugins that share their parent's scope, and folders of plugins that load themselves.

use crate::entry::eval::{Evaluator, Held, Use, Value, positional};
use crate::entry::handler::subtree;
use crate::entry::path::Piece;
use crate::entry::tree::RouterId;
use crate::ir::{DeclId, Name, NodeKind};
use crate::link::{DeclRef, FileId, Meaning, NodeRef, Program};
use crate::load::Role;
use rustc_hash::FxHashMap;

/// A plugin's function, and whether `fastify-plugin` has lifted it out of a scope of its own.
pub fn plugin(ev: &mut Evaluator, value: &Value) -> (Value, bool) {
    let value = ev.resolve(value);
    match ev.heap.call(&value) {
        Some((Value::External(path), args)) if path.starts_with("fastify-plugin") => {
            (positional(&args).next().map(|it| it.value.clone()).unwrap_or_default(), true)
        }
        _ => (value, false),
    }
}

/// Registers each file under `dir` at the path of its folder. Tells whether the plugin is autoload.
pub fn autoload<'p>(ev: &mut Evaluator<'p>, group: RouterId, plugin: &Held, it: &Use<'p>) -> bool {
    let is_autoload = matches!(&plugin.value, Value::External(path)
        if path.starts_with("@fastify/autoload") || path.starts_with("fastify-autoload"));
    let dir = ev.named(&it.args, "dir").filter(|_| is_autoload);
    let Some(folder) = dir.and_then(|dir| folder(ev, &dir)) else { return is_autoload };
    let options = ev.named(&it.args, "options");
    let prefix =
        options.and_then(|it| ev.property(&it.value, "prefix")).and_then(|it| ev.text_in(&it));
    let is_flat =
        ev.named(&it.args, "dirNameRoutePrefix").is_some_and(|it| it.value == Value::Bool(false));
    let program = ev.program;
    let files: Vec<_> = (program.file_ids())
        .filter_map(|file| Some((file, program[file].source.path.strip_prefix(&folder)?)))
        .filter(|(file, name)| {
            !program.is_test(file.decl(DeclId::MODULE)) && !name.ends_with(".d.ts")
        })
        .map(|(file, name)| (file, name.rsplit_once('/').unwrap_or(("", name))))
        .collect();
    let is_hooks = |name: &str| name.to_lowercase().replace(['_', '-'], "").contains("autohooks.");
    let loader = Loader { parent: it.router.unwrap_or(group), site: it.rule.site };
    for &(file, (below, name)) in files.iter().filter(|(_, (_, name))| !is_hooks(name)) {
        let has_index = files.iter().any(|(_, it)| it.0 == below && it.1.starts_with("index."));
        if has_index && !name.starts_with("index.") {
            continue;
        }
        let scope = ev.tree.group(group, it.rule.site);
        let own = ev.value_of(&program.lookup(file.decl(DeclId::MODULE), "autoPrefix")).plain();
        let below_path =
            if is_flat { String::new() } else { format!("/{below}").replace("/_", "/:") };
        let path =
            [prefix.clone(), Some(below_path), own].into_iter().flatten().collect::<Vec<_>>();
        ev.tree[scope].paths = vec![Piece::new(&path.join("/"), false)];
        for (hooks, _) in files.iter().filter(|(_, it)| is_hooks(it.1) && below.starts_with(it.0)) {
            Loader { parent: scope, ..loader }.load(ev, *hooks, scope);
        }
        loader.load(ev, file, scope);
    }
    true
}

#[derive(Clone, Copy)]
struct Loader {
    parent: RouterId,
    site: NodeRef,
}

impl Loader {
    fn load(self, ev: &mut Evaluator, file: FileId, scope: RouterId) {
        let exports = &ev.facts(file).exports;
        let Some(export) = exports.iter().find(|export| export.name == "default") else { return };
        let value = ev.value_of(&ev.program.lookup(file.decl(DeclId::MODULE), &export.local));
        let (function, shares_parent) = plugin(ev, &value);
        let router = Value::Router(if shares_parent { self.parent } else { scope });
        ev.call_now(&function, vec![router.at(self.site).positional()], self.site);
    }
}

/// The folder that `path.join(__dirname, "routes")` names, with a slash at its end.
fn folder(ev: &mut Evaluator, dir: &Held) -> Option<String> {
    let facts = ev.facts(dir.site.file);
    let mut literals = subtree(facts, [dir.site.node]);
    literals.sort_by_key(|node| facts[*node].span.start);
    let texts = literals.into_iter().filter_map(|node| match &facts[node].kind {
        NodeKind::Text(text) => Some(text.as_str()),
        _ => None,
    });
    let mut parts: Vec<_> = ev.program[dir.site.file].source.path.split('/').collect();
    parts.pop();
    let mut is_named = false;
    for part in texts.flat_map(|text| text.split('/')) {
        is_named = true;
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            part => parts.push(part),
        }
    }
    is_named.then(|| parts.join("/") + "/")
}

/// The functions that `app.decorate("name", …)` hangs on an app, for its plugins to use.
pub fn decorations(program: &Program) -> FxHashMap<Name, DeclRef> {
    let is_likely = |file: &FileId| {
        program[*file].source.role == Role::Production
            && program[*file].source.text.contains("decorate")
    };
    let of_file = |file: FileId| {
        let facts = &program[file].facts;
        facts.node_ids().filter_map(move |node| {
            let call = facts
                .call(node)
                .filter(|_| facts.last_name(node).is_some_and(|it| it == "decorate"))?;
            let [name, given] = &call.args[..] else { return None };
            let NodeKind::Text(name) = &facts[name.value].kind else { return None };
            match (&facts[given.value].kind, program.meaning(file.node(given.value))) {
                (NodeKind::Function(closure), _) => Some((name.clone(), file.decl(*closure))),
                (_, Meaning::Decl(it)) if program[*it].kind.is_callable() => {
                    Some((name.clone(), *it))
                }
                _ => None,
            }
        })
    };
    program.file_ids().filter(is_likely).flat_map(of_file).collect()
}
