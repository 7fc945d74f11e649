//! The modules that a NestJS app is made of, and the providers in them that serve the whole app.

use crate::entry::errors::Caught;
use crate::entry::eval::{Argument, Evaluator, Held, Value};
use crate::entry::tree::{Item, Layer, RouterId};
use crate::link::{DeclRef, NodeRef, Program};
use rustc_hash::FxHashSet;
use std::collections::VecDeque;

/// Dynamic modules may import each other without end.
const MAX_MODULES: usize = 2000;

#[derive(Default)]
pub struct Contents {
    /// Its modules and their controllers.
    pub classes: FxHashSet<DeclRef>,
    pub providers: Vec<Held>,
    /// Every import was a module of the project's or of a library.
    pub is_complete: bool,
}

impl Contents {
    /// What `NestFactory.create(AppModule)` leads to.
    pub fn of_app(ev: &mut Evaluator, creation: NodeRef) -> Contents {
        let args = ev.arguments_of(creation);
        let mut pending: VecDeque<_> = ev.select(&args, "0").into();
        let mut contents = Contents { is_complete: !pending.is_empty(), ..Contents::default() };
        for _ in 0..MAX_MODULES {
            let Some(held) = pending.pop_front() else { break };
            let args = match ev.resolve(&held.value) {
                Value::Class(module) if contents.classes.insert(module) => {
                    annotation_arguments(ev, module, "Module")
                }
                Value::Class(_) => continue,
                // What `SomeModule.forRoot()` returns.
                Value::Object(_) => vec![held.positional()],
                other => {
                    contents.is_complete &= ev.origin(&other).is_some();
                    continue;
                }
            };
            pending.extend(listed(ev, &args, "module"));
            pending.extend(listed(ev, &args, "imports"));
            contents.providers.extend(listed(ev, &args, "providers"));
            let controllers = listed(ev, &args, "controllers");
            contents.classes.extend(controllers.iter().filter_map(|it| ev.class_in(&it.value)));
        }
        contents
    }
}

pub fn listed(ev: &mut Evaluator, args: &[Argument], name: &str) -> Vec<Held> {
    ev.named(args, name).map(|it| ev.leaves(&it)).unwrap_or_default()
}

pub fn annotation_arguments(ev: &mut Evaluator, decl: DeclRef, name: &str) -> Vec<Argument> {
    let annotation = ev.facts(decl.file).annotation(&ev.program[decl].annotations, name);
    annotation.map(|node| ev.arguments_of(decl.file.node(node))).unwrap_or_default()
}

/// The class that a node decorates or is written in.
pub fn module_at(program: &Program, site: NodeRef) -> Option<DeclRef> {
    let facts = &program[site.file].facts;
    let decorated = facts.decl_ids().find(|it| facts[*it].annotations.contains(&site.node));
    program.enclosing_class(site.file.decl(decorated.unwrap_or(program[site].owner)))
}

/// `{ provide: APP_GUARD, useClass: AuthGuard }` comes before what `useGlobalGuards` adds.
pub fn add_providers(ev: &mut Evaluator, app: RouterId, providers: &[Held]) {
    let mut items = Vec::new();
    for provider in providers {
        let Some(token) = ev.property(&provider.value, "provide").map(|it| ev.name_of(it.site))
        else {
            continue;
        };
        let stage = match token {
            "APP_GUARD" => "guard",
            "APP_INTERCEPTOR" => "interceptor",
            "APP_PIPE" => "pipe",
            "APP_FILTER" => "",
            _ => continue,
        };
        let Some(held) = provided(ev, &provider.value) else { continue };
        match stage {
            "" => items.extend(ev.catchers(&held.value, Caught::default())),
            _ => items.extend(
                ev.middleware_at(&held, stage).into_iter().map(Layer::new).map(Item::Middleware),
            ),
        }
    }
    ev.tree[app].items.splice(0..0, items);
}

fn provided(ev: &mut Evaluator, provider: &Value) -> Option<Held> {
    ["useClass", "useExisting", "useValue"].iter().find_map(|it| ev.property(provider, it)).or_else(
        || {
            let factory = ev.property(provider, "useFactory")?;
            let made = ev.call_now(&factory.value, Vec::new(), factory.site);
            let site = ev.made_at(&made).unwrap_or(factory.site);
            Some(made.at(site))
        },
    )
}
