//! The linked program: every file's facts, and what each name in them means.

use super::classes::DeclLinks;
use super::members::{Found, Slot};
use super::names::{Search, Want};
use super::{Meaning, ModuleId, Type};
use crate::cache::{ByFile, Watched};
use crate::ir::*;
use crate::load::{Document, Role, SourceFile};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::ops::Index;

/// A file's position in path order.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub struct FileId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct DeclRef {
    pub file: FileId,
    pub decl: DeclId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct NodeRef {
    pub file: FileId,
    pub node: NodeId,
}

impl FileId {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn decl(self, decl: DeclId) -> DeclRef {
        DeclRef { file: self, decl }
    }

    pub fn node(self, node: NodeId) -> NodeRef {
        NodeRef { file: self, node }
    }
}

pub struct File {
    pub source: SourceFile,
    pub facts: FileFacts,
}

/// A package or service: a folder with a manifest.
pub struct App {
    pub name: String,
    /// Empty for the root.
    pub folder: String,
    /// What its manifest depends on, as spelled there.
    pub dependencies: Vec<String>,
    pub(super) requirements: Vec<super::apps::Requirement>,
    /// The positions of the repository's apps that are among them.
    pub(super) uses: Vec<usize>,
}

/// Each part notes who reads it, and has a digest in `versions`.
pub struct Program {
    pub files: ByFile<File>,
    /// The stubs of libraries. Their ids follow those of `files`, and they are in no call graph.
    pub(super) stubs: Vec<File>,
    pub documents: Vec<Document>,
    /// Sorted by folder; the first is the root.
    pub apps: Vec<App>,
    pub(super) app_of_file: Vec<usize>,
    pub(super) modules: Watched<super::modules::Modules>,
    pub(super) scopes: ByFile<super::scopes::Scopes>,
    pub(super) decls: ByFile<Vec<DeclLinks>>,
    /// By name, the Rust methods that belong to no project type, each with its `impl`.
    pub(super) extensions: Watched<FxHashMap<Name, Vec<(DeclRef, DeclRef)>>>,
    pub(super) models: Watched<super::models::Models>,
    pub(super) macros: std::sync::OnceLock<super::macros::Macros>,
    pub(super) tables: ByFile<super::infer::Table>,
    pub(super) calls: super::graph::CallGraph,
}

impl Index<FileId> for Program {
    type Output = File;
    fn index(&self, file: FileId) -> &File {
        self.files.get(file.index()).unwrap_or_else(|| &self.stubs[file.index() - self.files.len()])
    }
}

impl Index<DeclRef> for Program {
    type Output = Decl;
    fn index(&self, at: DeclRef) -> &Decl {
        &self[at.file].facts[at.decl]
    }
}

impl Index<NodeRef> for Program {
    type Output = Node;
    fn index(&self, at: NodeRef) -> &Node {
        &self[at.file].facts[at.node]
    }
}

impl Program {
    pub fn file_ids(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.files.len() as u32).map(FileId)
    }

    pub fn stub_ids(&self) -> impl Iterator<Item = FileId> + use<> {
        (self.files.len()..self.files.len() + self.stubs.len()).map(|at| FileId(at as u32))
    }

    pub fn is_stub(&self, file: FileId) -> bool {
        file.index() >= self.files.len()
    }

    pub fn is_test(&self, decl: DeclRef) -> bool {
        self[decl.file].source.role == Role::Test || self[decl].flags.is_test
    }

    /// The source text of a node.
    pub fn text(&self, node: NodeRef) -> &str {
        let span = self[node].span;
        self[node.file].source.text.get(span.start as usize..span.end as usize).unwrap_or("")
    }

    pub fn app_of(&self, file: FileId) -> &App {
        &self.apps[self.app_of_file[file.index()]]
    }

    pub(super) fn language(&self, file: FileId) -> Language {
        self[file].source.language
    }

    /// Whether types are optional in the file's language.
    pub(super) fn is_script(&self, file: FileId) -> bool {
        matches!(self.language(file), Language::TypeScript | Language::Python)
    }

    pub(super) fn links(&self, at: DeclRef) -> &DeclLinks {
        &self.decls[at.file.index()][at.decl.index()]
    }

    pub(super) fn links_mut(&mut self, at: DeclRef) -> &mut DeclLinks {
        &mut self.decls[at.file.index()][at.decl.index()]
    }

    /// The declaration and those around it, innermost first.
    pub fn outwards(&self, from: DeclRef) -> impl Iterator<Item = DeclRef> + '_ {
        std::iter::successors(Some(from), |at| Some(at.file.decl(self[*at].parent?)))
    }

    /// The type that `this` is an instance of inside `scope`.
    pub fn enclosing_class(&self, scope: DeclRef) -> Option<DeclRef> {
        self.outwards(scope).find_map(|at| match self[at].kind {
            DeclKind::Class | DeclKind::Interface | DeclKind::Enum => Some(at),
            _ => self.class_of(at),
        })
    }

    /// The files of a module: one, or those of a Go or Java package.
    pub fn files_of(&self, module: ModuleId) -> impl Iterator<Item = FileId> + '_ {
        self.modules.tree[module].scopes().map(|scope| scope.file)
    }

    /// What a `Name`, `Member` or `Import` node refers to. For a `Call`, what is called, after
    /// overloads are chosen: a callable, or the class or variant that it constructs. The callee
    /// of an accessor that a record or Lombok generates means the field.
    pub fn meaning(&self, node: NodeRef) -> &Meaning {
        &self.tables[node.file.index()].answer(node.node).0
    }

    pub fn type_of(&self, node: NodeRef) -> &Type {
        &self.tables[node.file.index()].answer(node.node).1
    }

    pub fn type_of_local(&self, file: FileId, local: LocalId) -> &Type {
        self.tables[file.index()].local(local)
    }

    /// A callable's result, or the type of a field or variable, declared or inferred.
    pub fn type_of_decl(&self, decl: DeclRef) -> Type {
        let of_callback = || self.tables[decl.file.index()].callback_results.get(&decl.decl);
        let inferred = self.links(decl).ty.get().or_else(of_callback);
        inferred.unwrap_or_else(|| self.declared_type(decl)).clone()
    }

    /// What `name` means inside `scope`.
    pub fn lookup(&self, scope: DeclRef, name: &str) -> Meaning {
        let mut search = Search::new(self, scope.file);
        let found = Want::ANY.into_iter().find_map(|want| search.lookup(scope, name, want));
        found.unwrap_or_else(|| Meaning::External(name.into()))
    }

    /// A member of a module, a type (inherited ones too) or an outside path.
    pub fn member(&self, of: &Meaning, name: &str) -> Meaning {
        let home = match of {
            Meaning::Module(module) => self.files_of(*module).next(),
            _ => None,
        };
        let mut search = Search::new(self, home.unwrap_or(FileId(0)));
        Want::ANY
            .into_iter()
            .find_map(|want| search.member(of, name, want))
            .unwrap_or(Meaning::Unknown)
    }

    /// A type's own fields, variants and methods, from every `impl` and every file of its package.
    pub fn members(&self, class: DeclRef) -> &[DeclRef] {
        self.shape(class).map_or(&[], |shape| &shape.members)
    }

    /// The type that a method, constructor, field or variant belongs to.
    pub fn class_of(&self, member: DeclRef) -> Option<DeclRef> {
        self.links(member).class
    }

    /// What a type directly extends, embeds or implements, outside types included.
    pub fn bases(&self, class: DeclRef) -> &[Type] {
        self.shape(class).map_or(&[], |shape| &shape.bases)
    }

    /// The methods outside tests that override or implement `method`; for a type, its subtypes.
    pub fn implementations(&self, method: DeclRef) -> &[DeclRef] {
        &self.links(method).implementations
    }

    /// A function, then the Java methods that it implements, whose annotations it inherits.
    pub fn declarations_of(&self, function: DeclRef) -> Vec<DeclRef> {
        let own = &self[function];
        let class =
            self.class_of(function).filter(|_| self.language(function.file) == Language::Java);
        let bases = class.into_iter().flat_map(|class| self.lineage(class).skip(1));
        let named = bases.flat_map(|base| self.members_named(base, &own.name)).copied();
        let inherited = named.filter(|it| self[*it].params.len() == own.params.len());
        [function].into_iter().chain(inherited).collect()
    }

    /// Whether `class` is `ancestor`, inherits from it or satisfies it.
    pub fn is_subtype(&self, class: DeclRef, ancestor: DeclRef) -> bool {
        self.lineage(class).any(|it| it == ancestor)
            || self.implementations(ancestor).binary_search(&class).is_ok()
    }

    /// The constructors of `class`, or else those of the nearest ancestor that has any.
    fn constructors(&self, class: DeclRef) -> Vec<DeclRef> {
        let own = |class: DeclRef| -> Vec<DeclRef> {
            self.members(class)
                .iter()
                .copied()
                .filter(|it| self[*it].kind == DeclKind::Constructor)
                .collect()
        };
        self.lineage(class).map(own).find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// The constructor that a call of `class` with this many arguments runs, inherited or its own.
    pub fn constructor(&self, class: DeclRef, arguments: usize) -> Option<DeclRef> {
        let mut all = self.constructors(class).into_iter();
        if self.is_script(class.file) {
            all.next_back()
        } else {
            all.find(|it| self.takes(*it, arguments))
        }
    }

    /// The constructor that this call of a class runs, chosen by the types of its arguments too.
    pub fn constructor_for(&self, node: NodeRef) -> Option<DeclRef> {
        let (Meaning::Decl(class), call) =
            (self.meaning(node), self[node.file].facts.call(node.node)?)
        else {
            return None;
        };
        if self.is_script(class.file) {
            return self.constructor(*class, call.args.len());
        }
        let found = |it| Found { slot: Slot::Decl(it), owner: Type::Unknown };
        let candidates: Vec<Found> = self.constructors(*class).into_iter().map(found).collect();
        let args: Vec<Type> =
            call.args.iter().map(|it| self.type_of(node.file.node(it.value)).clone()).collect();
        match self.best_overloads(&candidates, &args, false)[..] {
            [(only, _)] => Some(only),
            _ => None,
        }
    }
}
