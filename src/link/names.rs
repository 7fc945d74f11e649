//! Follows a name through scopes, imports, re-exports and aliases to what it means.

use super::paths::closeness;
use super::scopes::Binding;
use super::{DeclRef, FileId, Meaning, ModuleId, NodeRef, Program};
use crate::ir::*;
use rustc_hash::FxHashSet;
use smol_str::format_smolstr;

/// One name can be a type, a value and a method at once; its place says which is meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Want {
    /// Also a module, and anything else that starts a path.
    Type,
    Value,
    Call,
}

impl Want {
    pub const ANY: [Want; 3] = [Want::Value, Want::Type, Want::Call];
}

/// Bounds on a chain of re-exports and aliases, and on the imports that one search follows.
const MAX_DEPTH: usize = 64;
const MAX_STEPS: u32 = 2000;

/// One search. It depends on nothing but the program, so any thread gets the same answer.
pub struct Search<'p> {
    program: &'p Program,
    /// The file that asks.
    from: FileId,
    /// The imports and aliases being followed.
    open: Vec<(FileId, Result<ImportId, DeclId>)>,
    steps: u32,
}

impl<'p> Search<'p> {
    pub fn new(program: &'p Program, from: FileId) -> Self {
        Search { program, from, open: Vec::new(), steps: 0 }
    }

    /// `a.b.c` in `scope`. A first name that resolves nowhere starts an outside path.
    pub fn path<'a>(
        &mut self,
        scope: DeclRef,
        names: impl Iterator<Item = &'a str> + Clone,
        want: Want,
    ) -> Option<Meaning> {
        let mut rest = names.clone().peekable();
        let first = rest.next()?;
        let found =
            self.lookup(scope, first, if rest.peek().is_some() { Want::Type } else { want });
        let start = found.unwrap_or_else(|| Meaning::External(first.into()));
        self.descend(start, rest, want).or_else(|| {
            // Project and library packages share prefixes such as `org`.
            let is_java = self.program.language(scope.file) == Language::Java;
            is_java.then(|| Meaning::External(names.collect::<Vec<_>>().join(".").into()))
        })
    }

    pub fn descend<'a>(
        &mut self,
        mut at: Meaning,
        names: impl Iterator<Item = &'a str>,
        want: Want,
    ) -> Option<Meaning> {
        let mut names = names.peekable();
        while let Some(name) = names.next() {
            at = self.member(&at, name, if names.peek().is_some() { Want::Type } else { want })?;
        }
        Some(at)
    }

    /// What a chain of names means, without working out the type of any value.
    pub fn expression(&mut self, node: NodeRef, want: Want) -> Option<Meaning> {
        let facts = &self.program[node.file].facts;
        let (mut at, mut names) = (node.node, Vec::new());
        while let NodeKind::Member { object, name } = &facts[at].kind {
            names.push(name.as_str());
            at = *object;
        }
        let names = names.into_iter().rev();
        match &facts[at].kind {
            NodeKind::Name(first) => {
                let scope = node.file.decl(facts[at].owner);
                self.path(scope, std::iter::once(first.as_str()).chain(names), want)
            }
            NodeKind::Import(import) => {
                let module = self.import(node.file, *import, want)?;
                self.descend(module, names, want)
            }
            _ => None,
        }
    }

    pub fn lookup(&mut self, scope: DeclRef, name: &str, want: Want) -> Option<Meaning> {
        let program = self.program;
        let (file, language) = (scope.file, program.language(scope.file));
        if language == Language::Rust
            && let Some(found) = self.rust_keyword(scope, name)
        {
            return Some(found);
        }
        let is_packaged = matches!(language, Language::Go | Language::Java);
        let mut in_function = false;
        for at in program.outwards(scope) {
            let kind = program[at].kind;
            let found = if kind.is_type() {
                // A Python method does not see its class's names, but its signature does.
                let sees = language == Language::Java
                    || language == Language::Python && (!in_function || want == Want::Type);
                sees.then(|| program.static_member(at, name, want))
                    .flatten()
                    .filter(|member| *member != scope || language == Language::Java)
                    .map(Meaning::Decl)
            } else if is_packaged && kind == DeclKind::Module {
                let package = program.modules.tree.of_file(file);
                self.bound(at, name, want, true)
                    .or_else(|| self.in_package(package, name, want))
                    .or_else(|| self.through_globs(at, name, want))
            } else if !program.scopes[file.index()].is_binding[at.decl.index()] {
                None
            } else {
                self.bound(at, name, want, true).or_else(|| {
                    let has_globs = language != Language::TypeScript;
                    has_globs.then(|| self.through_globs(at, name, want)).flatten()
                })
            };
            if found.is_some() {
                return found;
            }
            if language == Language::Rust && kind == DeclKind::Namespace {
                break;
            }
            in_function |= kind.is_callable();
        }
        let modules = &program.modules;
        match language {
            _ if want != Want::Type => None,
            Language::Rust => modules.crates.named(name, &program[file].source.path),
            Language::Java => {
                modules.tree[modules.java_root].children.get(name).copied().map(Meaning::Module)
            }
            _ => None,
        }
    }

    fn rust_keyword(&self, scope: DeclRef, name: &str) -> Option<Meaning> {
        let (program, tree) = (self.program, &self.program.modules.tree);
        let own = || program.outwards(scope).find_map(|at| tree.of_scope(at));
        match name {
            "self" => own().map(Meaning::Module),
            "super" => tree[own()?].parent.map(Meaning::Module),
            "crate" | "$crate" => tree.outwards(own()?).last().map(Meaning::Module),
            "Self" => Some(program.enclosing_class(scope).map_or(Meaning::Unknown, Meaning::Decl)),
            _ => None,
        }
    }

    pub fn member(&mut self, of: &Meaning, name: &str, want: Want) -> Option<Meaning> {
        let program = self.program;
        match of {
            Meaning::Unknown => None,
            Meaning::External(path) => Some(Meaning::External(format_smolstr!("{path}.{name}"))),
            Meaning::Module(module) => self.in_module(*module, name, want),
            Meaning::Decl(decl) if program[*decl].kind == DeclKind::Namespace => {
                self.bound(*decl, name, want, true)
            }
            Meaning::Decl(decl) => {
                let found = program.static_member(*decl, name, want).map(Meaning::Decl);
                found.or_else(|| self.beside_default(*decl, name, want))
            }
        }
    }

    /// `module.exports = main; module.exports.helper = …` makes `helper` a member of `main`.
    fn beside_default(&mut self, decl: DeclRef, name: &str, want: Want) -> Option<Meaning> {
        let scopes = &self.program.scopes[decl.file.index()];
        let is_default = scopes.is_common_js
            && scopes.exports["default"].as_ref().is_ok_and(|it| *it == self.program[decl].name);
        is_default.then(|| self.bound(decl.file.decl(DeclId::MODULE), name, want, false)).flatten()
    }

    fn in_module(&mut self, id: ModuleId, name: &str, want: Want) -> Option<Meaning> {
        let module = &self.program.modules.tree[id];
        let child = || module.children.get(name).copied().map(Meaning::Module);
        match module.language {
            Language::Go | Language::Java => self.in_package(id, name, want).or_else(child),
            Language::Rust if name == "super" => module.parent.map(Meaning::Module),
            Language::Rust if name == "self" => Some(Meaning::Module(id)),
            language => {
                let sees_all = language != Language::TypeScript;
                let scopes = || module.scopes();
                let may_be_child = language == Language::Python || want == Want::Type;
                scopes()
                    .find_map(|scope| self.bound(scope, name, want, sees_all))
                    .or_else(|| child().filter(|_| may_be_child))
                    .or_else(|| scopes().find_map(|scope| self.through_globs(scope, name, want)))
            }
        }
    }

    /// Of namesakes in one package, the nearest that is built on Linux and is not a test's.
    fn in_package(&mut self, package: ModuleId, name: &str, want: Want) -> Option<Meaning> {
        let program = self.program;
        let found = match program.modules.tree[package].declared(name)? {
            [only] => *only,
            several => *several.iter().rev().max_by_key(|decl| {
                let path = &program[decl.file].source.path;
                let near = closeness(path, &program[self.from].source.path);
                (near, !program.is_test(**decl), !is_for_other_platform(path))
            })?,
        };
        self.declaration(found, want)
    }

    /// What `scope` itself binds. `sees_all` is false for those who see only what it exports.
    fn bound(&mut self, scope: DeclRef, name: &str, want: Want, sees_all: bool) -> Option<Meaning> {
        let (program, file) = (self.program, scope.file);
        let (scopes, language) = (&program.scopes[file.index()], program.language(file));
        if !sees_all && language == Language::TypeScript {
            return match scopes.exports.get(name) {
                Some(Ok(local)) => self.bound(scope, local, want, true),
                Some(Err(import)) => self.import(file, *import, want),
                None => None,
            };
        }
        let here = scopes.names.get(name)?.iter().filter(|(at, _)| *at == scope.decl);
        let decls = here.clone().filter_map(|(_, binding)| match binding {
            Binding::Decl(decl) => Some(file.decl(*decl)),
            Binding::Import(_) => None,
        });
        let imports = here.filter_map(|(_, binding)| match binding {
            Binding::Import(import) => Some(*import),
            Binding::Decl(_) => None,
        });
        let mut imports = imports.filter(|it| sees_all || program[file].facts[*it].is_reexport);
        match program.best_of(decls, want) {
            // `except ImportError: x = None` is only the fallback of an import.
            Some(decl) if program[decl].kind == DeclKind::Variable => imports
                .find_map(|import| self.import(file, import, want))
                .or_else(|| self.declaration(decl, want)),
            Some(decl) => self.declaration(decl, want),
            None => imports.find_map(|import| self.import(file, import, want)),
        }
    }

    fn declaration(&mut self, at: DeclRef, want: Want) -> Option<Meaning> {
        let (program, decl) = (self.program, &self.program[at]);
        let followed = match decl.kind {
            DeclKind::Namespace => program.modules.tree.of_scope(at).map(Meaning::Module),
            DeclKind::Variable if decl.ty.is_none() => self.aliased(at, want),
            _ => None,
        };
        followed.or(Some(Meaning::Decl(at)))
    }

    /// A variable that only gives another name to a module, type or function.
    fn aliased(&mut self, variable: DeclRef, want: Want) -> Option<Meaning> {
        let program = self.program;
        let value = variable.file.node(program[variable].body?);
        let kind = &program[value].kind;
        if let Some(model) = program.loaded_model(value) {
            return Some(Meaning::Decl(model));
        }
        if !matches!(kind, NodeKind::Name(_) | NodeKind::Member { .. } | NodeKind::Import(_)) {
            return None;
        }
        let found =
            self.follow((variable.file, Err(variable.decl)), |it| it.expression(value, want))?;
        let is_alias = match &found {
            Meaning::Decl(decl) => {
                program[*decl].kind.is_type() || program[*decl].kind.is_callable()
            }
            Meaning::Module(_) => true,
            _ => matches!(kind, NodeKind::Import(_)),
        };
        is_alias.then_some(found)
    }

    fn follow(
        &mut self,
        link: (FileId, Result<ImportId, DeclId>),
        go: impl FnOnce(&mut Self) -> Option<Meaning>,
    ) -> Option<Meaning> {
        self.steps += 1;
        if self.steps > MAX_STEPS || self.open.len() > MAX_DEPTH || self.open.contains(&link) {
            return None;
        }
        self.open.push(link);
        let found = go(self);
        self.open.pop();
        found
    }

    pub fn import(&mut self, file: FileId, id: ImportId, want: Want) -> Option<Meaning> {
        let program = self.program;
        let want = if want == Want::Type { want } else { Want::Value };
        let follow =
            |search: &mut Self| search.follow((file, Ok(id)), |it| it.imported(file, id, want));
        // Only the outermost import is remembered: inside a cycle the answer depends on the way in.
        match program.scopes[file.index()].imported.get(id.index()) {
            Some(cells) if self.open.is_empty() => cells[usize::from(want == Want::Value)]
                .get_or_init(|| follow(&mut Search::new(program, file)))
                .clone(),
            _ => follow(self),
        }
    }

    fn imported(&mut self, file: FileId, id: ImportId, want: Want) -> Option<Meaning> {
        let program = self.program;
        let (import, language) = (&program[file].facts[id], program.language(file));
        let target = &program.scopes[file.index()].targets[id.index()];
        let Imported::Named(name) = &import.item else {
            return self.whole_value(target, want).or_else(|| Some(target.clone()));
        };
        match language {
            // `use anyhow::anyhow` does not hide the crate.
            Language::Rust if want == Want::Type && import.module == import.local => None,
            Language::Rust => self.member(target, name, want),
            Language::Java => self.member(target, name, want).or_else(|| match target {
                Meaning::Decl(_) if want == Want::Type => None,
                Meaning::Decl(_) => self.member(target, name, Want::Call),
                _ => Some(Meaning::External(format_smolstr!("{}.{name}", import.module))),
            }),
            Language::TypeScript if name == "default" => {
                let own =
                    matches!(target, Meaning::Module(_)).then(|| self.member(target, name, want));
                own.flatten().or_else(|| Some(target.clone()))
            }
            _ => self.member(target, name, want).or_else(|| {
                let whole = self.whole_value(target, want);
                whole.and_then(|it| self.member(&it, name, want)).or(Some(Meaning::Unknown))
            }),
        }
    }

    /// What `require` gives for `module.exports = x`, unless `x` is a table of exports.
    fn whole_value(&mut self, target: &Meaning, want: Want) -> Option<Meaning> {
        let Meaning::Module(module) = target else { return None };
        let program = self.program;
        let file = program.modules.tree[*module].scopes().next()?.file;
        if !program.scopes[file.index()].is_common_js {
            return None;
        }
        self.member(target, "default", want).filter(|found| {
            let Meaning::Decl(decl) = found else { return true };
            let value = program[*decl].body.map(|body| &program[decl.file.node(body)].kind);
            !matches!(value, Some(NodeKind::Object(_))) || program[*decl].name != "default"
        })
    }

    /// Searches what the `*` imports of `scope` bring in, and what theirs do.
    fn through_globs(&mut self, scope: DeclRef, name: &str, want: Want) -> Option<Meaning> {
        let (program, tree) = (self.program, &self.program.modules.tree);
        if program.scopes[scope.file.index()].globs.is_empty()
            || name == "default" && program.language(scope.file) == Language::TypeScript
        {
            return None;
        }
        let language = program.language(scope.file);
        let around = program.outwards(scope).find_map(|at| tree.of_scope(at))?;
        let mut seen = FxHashSet::default();
        let mut outside = None;
        let mut pending = vec![(scope, true)];
        while let Some((scope, sees_all)) = pending.pop() {
            let (scopes, facts) = (&program.scopes[scope.file.index()], &program[scope.file].facts);
            let visible = |glob: &&ImportId| {
                facts[**glob].scope == scope.decl && (sees_all || facts[**glob].is_reexport)
            };
            for glob in scopes.globs.iter().filter(visible) {
                let found = match &scopes.targets[glob.index()] {
                    Meaning::Module(id) if matches!(language, Language::Go | Language::Java) => {
                        self.in_package(*id, name, want)
                    }
                    Meaning::Module(id) if seen.insert(*id) => {
                        let sees_all = language == Language::Python
                            || language == Language::Rust
                                && tree.outwards(around).any(|it| it == *id);
                        pending.extend(tree[*id].scopes().map(|it| (it, sees_all)));
                        tree[*id].scopes().find_map(|it| self.bound(it, name, want, sees_all))
                    }
                    class @ Meaning::Decl(_) => self.member(class, name, want),
                    library @ Meaning::External(_) if language == Language::TypeScript => {
                        outside = outside.or(Some(library));
                        None
                    }
                    _ => None,
                };
                if found.is_some() {
                    return found;
                }
            }
        }
        self.member(outside?, name, want)
    }
}

impl Program {
    /// Of declarations that share a name in one scope, the one that is meant. Of overloads and
    /// redefinitions in a script, that is the last: the implementation.
    fn best_of(&self, decls: impl Iterator<Item = DeclRef>, want: Want) -> Option<DeclRef> {
        let rank = |at: DeclRef| {
            let kind = self[at].kind;
            let is_value = kind.is_callable() || kind == DeclKind::Variable;
            let fit = match (want, kind) {
                (_, DeclKind::Class | DeclKind::Enum) => 2,
                (Want::Type, _) if !is_value => 1 + u8::from(kind != DeclKind::Namespace),
                (Want::Value | Want::Call, _) if is_value => 1 + u8::from(kind.is_callable()),
                (_, DeclKind::Alias) => 0,
                _ if self.language(at.file) == Language::Rust => return None,
                _ => 0,
            };
            let is_redefinable = kind.is_callable() && self.is_script(at.file);
            Some((fit, if is_redefinable { i64::from(at.decl.0) } else { -i64::from(at.decl.0) }))
        };
        decls.filter_map(|at| Some((rank(at)?, at))).max().map(|(_, at)| at)
    }
}

/// Go builds `name_windows.go` only for that system.
pub fn is_for_other_platform(path: &str) -> bool {
    const OTHERS: [&str; 10] = [
        "windows", "darwin", "freebsd", "openbsd", "netbsd", "plan9", "js", "wasm", "other", "stub",
    ];
    let ending = path.strip_suffix(".go").and_then(|stem| stem.rsplit_once('_'));
    ending.is_some_and(|(_, system)| OTHERS.contains(&system))
}
