//! Django: modules named by text, the root URL configuration, and management commands.

use super::django_settings;
use crate::entry::EntryKind;
use crate::entry::eval::{Evaluator, Held, Value};
use crate::entry::handler::method;
use crate::entry::others::Other;
use crate::entry::tree::Kind;
use crate::ir::{DeclId, DeclKind, Language};
use crate::link::{FileId, Meaning, Program};

/// The `urlpatterns` of the module in `include("shop.urls")`, `include(urls)` or
/// `include(("shop.urls", "shop"))`.
pub fn included(ev: &mut Evaluator, target: &Held) -> Option<Held> {
    if ev.language(target.site.file) != Language::Python {
        return None;
    }
    let first = ev.items(&target.value).and_then(|items| items.into_iter().next());
    let patterns = match ev.force(&first.as_ref().unwrap_or(target).value) {
        module @ Value::Module(_) => ev.member(module, &"urlpatterns".into(), target.site),
        name => named(ev, &format!("{}.urlpatterns", name.plain()?), target.site.file)?,
    };
    Some(patterns.at(target.site))
}

/// The value at a dotted path, as an import in `from` would find it.
pub fn named(ev: &mut Evaluator, dotted: &str, from: FileId) -> Option<Value> {
    let (module, name) = dotted.rsplit_once('.')?;
    let module = ev.program.module_named(from.decl(DeclId::MODULE), module);
    let member = matches!(module, Meaning::Module(_)).then(|| ev.program.member(&module, name))?;
    Some(ev.value_of(&member))
}

pub fn add(ev: &mut Evaluator) {
    if ev.rules.framework("django").is_some() {
        mark_roots(ev);
        add_commands(ev);
    }
}

/// Patterns that `ROOT_URLCONF` does not lead to are left with an unknown prefix.
fn mark_roots(ev: &mut Evaluator) {
    for setting in django_settings::variables(ev.program, "ROOT_URLCONF") {
        let (file, module) = (setting.file, ev.value_of(&Meaning::Decl(setting)));
        let Some(module) = ev.force(&module).plain() else { continue };
        let patterns = named(ev, &format!("{module}.urlpatterns"), file).unwrap_or_default();
        let site = file.node(crate::ir::NodeId(0));
        for held in ev.leaves(&patterns.at(site)) {
            if let Some(router) = ev.router_in(&held.value) {
                ev.tree[router].kind = Kind::App;
            }
        }
    }
}

fn add_commands(ev: &mut Evaluator) {
    let program: &Program = ev.program;
    for file in program.file_ids() {
        let command = program[file].source.path.split_once("management/commands/");
        let Some(name) = command.and_then(|(_, name)| name.strip_suffix(".py")) else { continue };
        if let Meaning::Decl(class) = program.lookup(file.decl(DeclId::MODULE), "Command")
            && program[class].kind == DeclKind::Class
            && !program.is_test(class)
            && let Some(handler) = method(program, class, "handle")
        {
            let other =
                Other { kind: EntryKind::Cli, name, framework: "django", handler, site: None };
            ev.add_other(other, Vec::new());
        }
    }
}
