//! What the framework queries found, as rules attached to calls and annotations.

use crate::ir::{DeclKind, FileFacts, Imported, Mark, Name, NodeKind, Target};
use crate::link::{FileId, Meaning, NodeRef, Program};
use crate::load::Role as FileRole;
use rustc_hash::FxHashMap;

/// What a marked call or annotation does. Each is a capture of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Route,
    Group,
    Mount,
    Middleware,
    Option,
    Errors,
    Controller,
    Entry,
}

const ROLES: [(&str, Role); 8] = [
    ("route", Role::Route),
    ("group", Role::Group),
    ("mount", Role::Mount),
    ("middleware", Role::Middleware),
    ("option", Role::Option),
    ("errors", Role::Errors),
    ("controller", Role::Controller),
    ("entry", Role::Entry),
];

/// The `#set!` properties of a pattern. Most hold a list of words.
#[derive(Clone, Copy, Debug)]
pub struct Settings<'p>(&'p Mark);

impl<'p> Settings<'p> {
    pub fn get(self, key: &str) -> Option<&'p str> {
        self.0.setting(key).map(Name::as_str)
    }

    pub fn is(self, key: &str, value: &str) -> bool {
        self.get(key) == Some(value)
    }

    pub fn words(self, key: &str) -> impl Iterator<Item = &'p str> + use<'p> {
        self.get(key).unwrap_or("").split_ascii_whitespace()
    }

    /// The name of the query file.
    pub fn query(self) -> &'p str {
        &self.0.query
    }

    /// Whether one of the paths under `key` is `path` or leads to it.
    pub fn covers(self, key: &str, path: &str) -> bool {
        self.words(key).any(|module| is_within(path, module))
    }

    /// Whether `path` is under `key`: as a whole, or as a name in one of the modules under `from`.
    fn names(self, key: &str, path: &str) -> bool {
        // A framework's middleware packages have a `New` of their own.
        let ends_with = |word: &str| {
            path.strip_suffix(word)
                .is_some_and(|it| it.ends_with('.') && !it.contains("/middleware/"))
        };
        self.words(key).any(|word| word == path || (ends_with(word) && self.covers("from", path)))
    }
}

/// Whether `path` is `module` or something inside it.
pub fn is_within(path: &str, module: &str) -> bool {
    path.strip_prefix(module).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '/']))
}

#[derive(Clone, Copy, Debug)]
pub struct Rule<'p> {
    pub role: Role,
    pub settings: Settings<'p>,
    pub site: NodeRef,
    /// The use of the project's own annotation or decorator that is composed from it.
    pub through: Option<NodeRef>,
}

#[derive(Default)]
pub struct Rules<'p> {
    /// The settings of each `@framework` pattern.
    pub frameworks: Vec<Settings<'p>>,
    /// In path order, then source order.
    pub all: Vec<Rule<'p>>,
    by_site: FxHashMap<NodeRef, std::ops::Range<usize>>,
}

impl<'p> Rules<'p> {
    pub fn collect(program: &'p Program) -> Self {
        let mut rules = Rules::default();
        for file in program.file_ids().filter(|file| program[*file].source.role != FileRole::Test) {
            let start = rules.all.len();
            program[file].facts.marks.iter().for_each(|mark| rules.add(program, file, mark));
            move_to_calls(&program[file].facts, &mut rules.all[start..]);
        }
        rules.all.sort_by_key(|rule| rule.site);
        for (index, rule) in rules.all.iter().enumerate() {
            rules.by_site.entry(rule.site).or_insert(index..index).end = index + 1;
        }
        rules
    }

    fn add(&mut self, program: &Program, file: FileId, mark: &'p Mark) {
        let settings = Settings(mark);
        for (capture, target) in &mark.captures {
            if capture == "framework" && self.framework(settings.query()).is_none() {
                self.frameworks.push(settings);
            }
            let role = ROLES.iter().find(|(name, _)| name == capture);
            if let (Some(&(_, role)), Target::Node(node)) = (role, target) {
                let site = file.node(*node);
                if !program.is_test(file.decl(program[site].owner)) {
                    self.all.push(Rule::new(role, settings, site));
                }
            }
        }
    }

    pub fn at(&self, site: NodeRef) -> &[Rule<'p>] {
        self.by_site.get(&site).map_or(&[], |range| &self.all[range.clone()])
    }

    pub fn framework(&self, query: &str) -> Option<Settings<'p>> {
        self.frameworks.iter().copied().find(|framework| framework.query() == query)
    }

    /// The framework whose router a call of `path` makes, and whether that router is a whole app.
    pub fn creator(&self, path: &str) -> Option<(Settings<'p>, bool)> {
        self.frameworks.iter().find_map(|&framework| {
            let is_app = framework.names("apps", path);
            (is_app || framework.names("routers", path)).then_some((framework, is_app))
        })
    }

    /// The framework whose routers have the outside type `path`, and whether they are apps.
    pub fn router_type(&self, path: &str) -> Option<(Settings<'p>, bool)> {
        let named = self.frameworks.iter().copied().find(|it| it.names("types", path));
        named.map(|framework| (framework, false)).or_else(|| self.creator(path))
    }
}

/// A mark on a method stands for its call, or, if it is not called there, for the bound method.
fn move_to_calls(facts: &FileFacts, rules: &mut [Rule]) {
    let is_member = |rule: &Rule| matches!(facts[rule.site.node].kind, NodeKind::Member { .. });
    if rules.iter().any(is_member) {
        let calls: FxHashMap<_, _> =
            facts.node_ids().filter_map(|it| Some((facts.call(it)?.callee, it))).collect();
        for rule in rules {
            if is_member(rule)
                && let Some(call) = calls.get(&rule.site.node)
            {
                rule.site.node = *call;
            }
        }
    }
}

impl<'p> Rule<'p> {
    pub fn new(role: Role, settings: Settings<'p>, site: NodeRef) -> Self {
        Rule { role, settings, site, through: None }
    }

    /// Where it stands on a declaration.
    pub fn written(&self) -> NodeRef {
        self.through.unwrap_or(self.site)
    }

    /// Whether it describes the declaration that it stands on, and is never run.
    pub fn is_declarative(&self) -> bool {
        self.settings.is("on", "declaration")
    }

    /// Whether what is called here comes from a module under the rule's `from`.
    pub fn is_imported(&self, program: &Program) -> bool {
        let facts = &program[self.site.file].facts;
        let callee = facts.call(self.site.node).map_or(self.site.node, |call| call.callee);
        let meaning = |node| program.meaning(self.site.file.node(node));
        if matches!(meaning(callee), Meaning::External(path) if self.settings.covers("from", path))
        {
            return true;
        }
        let mut first = callee;
        while let NodeKind::Member { object, .. } = facts[first].kind {
            first = object;
        }
        // A name that nothing binds may have come through a glob import.
        let is_unbound = match (&facts[first].kind, meaning(first)) {
            (NodeKind::Name(name), Meaning::External(path)) => name == path,
            (NodeKind::Name(_), Meaning::Unknown) => true,
            // A constant of the same name hides no annotation.
            (NodeKind::Name(name), Meaning::Decl(it))
                if self.is_declarative()
                    && matches!(program[*it].kind, DeclKind::Variant | DeclKind::Field) =>
            {
                let mut imports = facts.imports.iter().filter(|it| it.local == *name);
                return imports.any(|it| self.settings.covers("from", &it.module))
                    || self.is_glob_imported(program);
            }
            _ => false,
        };
        let needs_no_import = first == callee && self.settings.is("unqualified", "true");
        is_unbound && (needs_no_import || self.is_glob_imported(program))
    }

    fn is_glob_imported(&self, program: &Program) -> bool {
        program[self.site.file].facts.imports.iter().any(|import| {
            let module = import.module.replace("::", ".");
            import.item == Imported::All && self.settings.covers("from", &module)
        })
    }
}
