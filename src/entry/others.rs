//! Entry points that queries mark and that are not routes: commands, jobs, consumers, resolvers.

use super::eval::{Evaluator, Held, Use, Value, lineage, positional};
use super::rules::{Role, Rule};
use super::{Entry, EntryKind, Middleware, Trigger};
use crate::link::{DeclRef, NodeRef};

const KINDS: [EntryKind; 5] =
    [EntryKind::Graphql, EntryKind::Rpc, EntryKind::Cli, EntryKind::Job, EntryKind::Consumer];

/// An entry point that is not a route, as its finder sees it.
pub struct Other<'a> {
    pub kind: EntryKind,
    pub name: &'a str,
    pub framework: &'a str,
    pub handler: DeclRef,
    /// Where it is declared, if that is not at its handler.
    pub site: Option<NodeRef>,
}

impl<'p> Evaluator<'p> {
    /// A marked call, such as `cron.schedule("0 0 * * *", cleanUp)`. `None` leaves it a plain call.
    pub fn entry(&mut self, it: Use<'p>, callee: &Value) -> Option<Value> {
        let mut handlers = match self.subjects(&it, "handler") {
            Ok(handlers) => handlers,
            Err(pending) => return Some(pending),
        };
        let held = handlers.pop()?;
        let served = self.unwrap(&held);
        let function = self.function_in(&served.held.value).or_else(|| {
            self.method_of(&served.held.value, &["Run", "Handle", "ProcessTask", "run", "Execute"])
        });
        let handler = self.working_handler(function?);
        let name = self.entry_name(&it, callee, handler);
        self.add_marked(&it.rule, &name, handler, served.wrappers);
        it.decorated.map(|held| held.value)
    }

    pub fn add_declared_entries(&mut self, annotated: &[(DeclRef, Vec<Rule<'p>>)]) {
        for (decl, rules) in annotated {
            for rule in rules.iter().filter(|rule| rule.role == Role::Entry) {
                let names: Vec<_> = rule.settings.words("method").collect();
                let handler = match self.program[*decl].kind.is_callable() {
                    true => Some(*decl),
                    false => self.method_of(&Value::Class(*decl), &names),
                };
                if let Some(handler) = handler {
                    let it = self.declared_use(*rule);
                    let name = self.entry_name(&it, &Value::Unknown, *decl);
                    self.add_marked(rule, &name, handler, Vec::new());
                }
            }
        }
    }

    /// An entry point for each function in an object, named after its key.
    pub fn add_each(&mut self, object: &Held, kind: EntryKind, framework: &str, prefix: &str) {
        for (key, held) in self.fields(&object.value) {
            let inner =
                ["resolve", "subscribe"].iter().find_map(|it| self.property(&held.value, it));
            let served = self.unwrap(inner.as_ref().unwrap_or(&held));
            if let Some(handler) = self.function_in(&served.held.value) {
                let (name, site) = (&format!("{prefix}{key}"), Some(held.site));
                self.add_other(Other { kind, name, framework, handler, site }, served.wrappers);
            }
        }
    }

    fn add_marked(&mut self, rule: &Rule, name: &str, handler: DeclRef, wrappers: Vec<Middleware>) {
        if let Some(kind) = KINDS.into_iter().find(|kind| rule.settings.is("kind", kind.name())) {
            let (framework, site) = (rule.settings.query(), Some(rule.site));
            self.add_other(Other { kind, name, framework, handler, site }, wrappers);
        }
    }

    pub fn add_other(&mut self, other: Other, mut middleware: Vec<Middleware>) {
        let Other { kind, name, framework, handler, site } = other;
        let owner = self.program.class_of(handler).map(|class| lineage(self.program, class));
        let mut is_public = false;
        if matches!(kind, EntryKind::Graphql | EntryKind::Rpc) {
            for decl in owner.unwrap_or_default().into_iter().rev().chain([handler]) {
                let declared = self.declared(decl, None);
                is_public |= declared.is_public;
                middleware.extend(declared.middleware);
            }
        }
        middleware.retain(|it| !(is_public && it.is_gate));
        let (file, line) = match site {
            Some(site) => (site.file, self.program[site].line),
            None => (handler.file, self.program[handler].line),
        };
        self.entries.push(Entry {
            app: self.program.app_of(file).name.clone(),
            trigger: Trigger::Other { kind, name: name.to_owned() },
            framework: framework.to_owned(),
            handler: Some(handler),
            controller: None,
            handler_name: self.handler_name(Some(handler), ""),
            file,
            line,
            declared_by: site,
            view: None,
            middleware,
            error_handlers: Vec::new(),
            advice: Vec::new(),
        });
    }

    /// What the `name` selectors find, or the argument of the `named-by` call earlier in the chain,
    /// or the handler's own name, or the text of the first argument.
    fn entry_name(&mut self, it: &Use<'p>, callee: &Value, handler: DeclRef) -> String {
        let mut named = self.pick(it, "name");
        named.extend(self.chained_name(it, callee));
        let leaves: Vec<_> = named.iter().flat_map(|held| self.leaves(held)).collect();
        let own = &self.program[handler].name;
        let first = positional(&it.args).next().cloned();
        let name = (leaves.iter().find_map(|held| self.label(held)))
            .or_else(|| (!own.is_empty()).then(|| own.to_string()))
            .or_else(|| first.and_then(|held| self.label(&held)))
            .unwrap_or_else(|| self.program.app_of(handler.file).name.clone());
        // A command's usage line goes on to list its arguments.
        match it.rule.settings.is("kind", "cli") {
            true => name.split_whitespace().next().unwrap_or("").to_owned(),
            false => name,
        }
    }

    fn label(&mut self, held: &Held) -> Option<String> {
        match self.force(&held.value) {
            Value::Class(class) => Some(self.program[class].name.to_string()),
            value => value.plain().filter(|text| !text.is_empty()),
        }
    }

    fn chained_name(&mut self, it: &Use<'p>, callee: &Value) -> Option<Held> {
        let wanted = it.rule.settings.get("named-by")?;
        let mut value = self.heap.member(callee)?.0;
        loop {
            let (callee, args) = self.heap.call(&value)?;
            match self.heap.member(&callee) {
                Some((object, name)) if name != wanted => value = object,
                _ => return positional(&args).next().cloned(),
            }
        }
    }
}
