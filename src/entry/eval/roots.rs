//! Where running starts: modules first, then each relevant function that nothing has reached.

use super::reach::router_framework;
use super::*;
use crate::entry::rules::{Role, Settings};
use crate::entry::tree::Kind;
use crate::link::{Meaning, Type};

/// Steps for one starting point, so that one endless helper leaves some for the others.
const ROOT_STEPS: u64 = 400_000;

impl<'p> Evaluator<'p> {
    pub fn run(&mut self) {
        let mut order = std::mem::take(&mut self.reach.order);
        // A function that takes a router is best run by whoever has one to give.
        order.sort_by_cached_key(|it| (!self.runs_on_load(*it), self.takes_router(*it)));
        for decl in order {
            let Some(body) = self.program[decl].body else { continue };
            if self.runs.contains_key(&decl) {
                continue;
            }
            let site = decl.file.node(body);
            self.tree.is_started = self.runs_on_load(decl) || self.program[decl].name == "main";
            let routers = self.tree.ids().len();
            self.root_floor = self.steps_left.saturating_sub(ROOT_STEPS);
            self.apart(self.root_floor, 0, |this| {
                this.run_alone(decl, site);
                this.run_waiting();
            });
            let is_set_up = self.reach.is_sure(decl) || self.tree.ids().len() > routers;
            if self.steps_left == 0 || (self.steps_left <= self.root_floor && is_set_up) {
                self.gap(site, "the set-up code here is too long to follow; routes may be missing");
            }
            if self.steps_left == 0 {
                break;
            }
        }
        self.root_floor = 0;
        self.steps_left += BASE_STEPS;
    }

    /// Runs a script's top-level statements, once.
    pub fn run_module(&mut self, file: FileId) {
        let module = file.decl(DeclId::MODULE);
        let is_script = matches!(self.language(file), Language::TypeScript | Language::Python);
        if !is_script || self.runs.contains_key(&module) || self.program.is_test(module) {
            return;
        }
        let frame = self.new_frame(module, None, Value::Unknown);
        self.runs.insert(module, frame);
        if let Some(body) = self.program[module].body {
            self.apart(self.root_floor, 0, |this| this.eval(At { file, frame }, body));
        }
    }

    fn run_alone(&mut self, decl: DeclRef, site: NodeRef) {
        self.run_module(decl.file);
        let declared = &self.program[decl];
        match declared.kind {
            _ if self.runs.contains_key(&decl) => {}
            DeclKind::Variable => drop(self.initialize(decl)),
            DeclKind::Field => {
                let this = self.instance_for(decl);
                let field = self.member(this, &declared.name, site);
                self.force(&field);
            }
            DeclKind::Constructor => {
                let args = self.assumed_arguments(decl, site);
                self.program.class_of(decl).map(|class| self.construct(class, args, site));
            }
            kind if kind.is_callable() => {
                let closure = Closure { decl, frame: None, this: self.instance_for(decl) };
                let args = self.assumed_arguments(decl, site);
                self.invoke(&closure, args, site);
            }
            _ => {}
        }
    }

    fn run_waiting(&mut self) {
        while !self.waiting.is_empty() {
            for closure in std::mem::take(&mut self.waiting) {
                let Value::Function(closure) = closure else { continue };
                let is_top_level = self.program[closure.decl].parent == Some(DeclId::MODULE)
                    && self.program[closure.decl].kind != DeclKind::Closure;
                if let Some(body) = self.program[closure.decl].body
                    && !is_top_level
                    && !self.runs.contains_key(&closure.decl)
                {
                    let site = closure.decl.file.node(body);
                    let args = self.assumed_arguments(closure.decl, site);
                    self.invoke(&closure, args, site);
                }
            }
        }
    }

    /// An object on which to call a member that nothing was seen to call.
    pub(super) fn instance_for(&mut self, member: DeclRef) -> Value {
        let Some(class) = self.program.class_of(member) else { return Value::Unknown };
        if let Some(instance) = self.instances.get(&class) {
            return instance.clone();
        }
        match self.program[member].body {
            Some(body) if !matches!(self.language(class.file), Language::Go | Language::Rust) => {
                let work = Work::Call(Value::Class(class), [].into());
                let instance = self.heap.later(member.file.node(body), work, None);
                self.instances.insert(class, instance.clone());
                instance
            }
            _ => Value::Unknown,
        }
    }

    fn runs_on_load(&self, decl: DeclRef) -> bool {
        decl.decl == DeclId::MODULE
            || (self.language(decl.file) == Language::Go && self.program[decl].name == "init")
    }

    fn takes_router(&self, decl: DeclRef) -> bool {
        self.program[decl].params.iter().any(|it| self.parameter_framework(decl, it).is_some())
    }

    fn assumed_arguments(&mut self, decl: DeclRef, site: NodeRef) -> Vec<Argument> {
        let params = self.program[decl].params.iter();
        let routers: Vec<_> = params.map(|it| (it, self.parameter_framework(decl, it))).collect();
        let given = routers.iter().rposition(|(_, it)| it.is_some()).map_or(0, |last| last + 1);
        let argument = |(_, framework): &(&Param, Option<(Settings<'p>, bool)>)| {
            let router = framework.map(|it| Value::Router(assume(&mut self.tree, it, site)));
            router.unwrap_or_default().at(site).positional()
        };
        routers[..given].iter().map(argument).collect()
    }

    /// A parameter is a router by its type or, without one, by its name and a route that it gets.
    fn parameter_framework(&self, decl: DeclRef, param: &Param) -> Option<(Settings<'p>, bool)> {
        let ty = self.program.type_of_local(decl.file, param.local);
        if *ty != Type::Unknown {
            return router_framework(self.program, self.rules, ty);
        }
        let name = &self.facts(decl.file)[param.local].name;
        let named = |it: &&Settings| it.words("names").any(|word| word == name);
        let mut candidates = self.rules.frameworks.iter().filter(named).copied().peekable();
        candidates.peek()?;
        let candidates: Vec<_> =
            candidates.filter(|it| self.gets_route(decl, param, *it)).collect();
        let dependencies = &self.program.app_of(decl.file).dependencies;
        let is_declared = |it: &&Settings| dependencies.iter().any(|name| it.covers("from", name));
        // Python's plugin hooks are handed the application itself.
        let is_app = name == "app" && self.language(decl.file) == Language::Python;
        candidates.iter().find(is_declared).or(candidates.first()).map(|it| (*it, is_app))
    }

    fn gets_route(&self, decl: DeclRef, param: &Param, framework: Settings) -> bool {
        let facts = self.facts(decl.file);
        let rules =
            &self.rules.all[self.rules.all.partition_point(|it| it.site.file < decl.file)..];
        rules.iter().take_while(|it| it.site.file == decl.file).any(|rule| {
            let Some(call) = facts.call(rule.site.node) else { return false };
            let NodeKind::Member { object, .. } = facts[call.callee].kind else { return false };
            let has_path = call.args.first().is_some_and(|arg| match &facts[arg.value].kind {
                NodeKind::Text(text) => text.starts_with('/'),
                kind => matches!(kind, NodeKind::Object(_)),
            });
            let has_path =
                has_path || rule.role == Role::Mount && call.named("url_prefix").is_some();
            let is_client = rule.role == Role::Route
                && self.language(decl.file) != Language::Python
                && call.args.len() == 1
                && matches!(facts[call.args[0].value].kind, NodeKind::Text(_));
            rule.settings.query() == framework.query()
                && matches!(facts[object].kind, NodeKind::Local(local) if local == param.local)
                && has_path
                && !is_client
        })
    }

    /// The router that a receiver is, by its value or else by its type.
    pub fn receiver_router(&mut self, receiver: &Held) -> Option<RouterId> {
        if let Some(router) = self.router_in(&receiver.value) {
            return Some(router);
        }
        let site = receiver.site;
        let framework = router_framework(self.program, self.rules, self.program.type_of(site))?;
        let assume = |tree: &mut Tree<'p>| assume(tree, framework, site);
        Some(match (&self.program[site].kind, self.program.meaning(site)) {
            (NodeKind::Local(local), _) => {
                *self.assumed.entry((site.file, *local)).or_insert_with(|| assume(&mut self.tree))
            }
            (NodeKind::Call(_), _) => assume(&mut self.tree),
            (_, Meaning::Decl(decl)) => match self.globals.get(decl).map(|it| &it.value) {
                Some(Value::Router(router)) => *router,
                _ => {
                    let router = assume(&mut self.tree);
                    self.globals.insert(*decl, Value::Router(router).at(site));
                    router
                }
            },
            _ => assume(&mut self.tree),
        })
    }
}

/// A router that came from code that we could not follow, so that another run may see it better.
fn assume<'p>(
    tree: &mut Tree<'p>,
    (framework, is_app): (Settings<'p>, bool),
    site: NodeRef,
) -> RouterId {
    let router = tree.add(framework, site, if is_app { Kind::App } else { Kind::Part });
    tree[router].is_started = false;
    router
}
