//! The linked program: every file's facts, and what each name in them means.

use super::{Meaning, Type};
use crate::ir::*;
use crate::load::{Document, Role, SourceFile};
use std::ops::Index;

/// A file's position in path order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DeclRef {
    pub file: FileId,
    pub decl: DeclId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeRef {
    pub file: FileId,
    pub node: NodeId,
}

impl FileId {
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
}

pub struct Program {
    pub files: Vec<File>,
    pub documents: Vec<Document>,
    pub apps: Vec<App>,
}

impl Index<FileId> for Program {
    type Output = File;
    fn index(&self, file: FileId) -> &File {
        &self.files[file.0 as usize]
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

    pub fn is_test(&self, decl: DeclRef) -> bool {
        self[decl.file].source.role == Role::Test || self[decl].flags.is_test
    }

    /// The source text of a node.
    pub fn text(&self, node: NodeRef) -> &str {
        let span = self[node].span;
        self[node.file].source.text.get(span.start as usize..span.end as usize).unwrap_or("")
    }

    pub fn app_of(&self, _file: FileId) -> &App {
        &self.apps[0]
    }

    /// What a `Name`, `Member` or `Import` node refers to. For a `Call`, what is called, after
    /// overloads are chosen: a callable, or the class or variant that it constructs.
    pub fn meaning(&self, _node: NodeRef) -> &Meaning {
        &Meaning::Unknown
    }

    pub fn type_of(&self, _node: NodeRef) -> &Type {
        &Type::Unknown
    }

    pub fn type_of_local(&self, _file: FileId, _local: LocalId) -> &Type {
        &Type::Unknown
    }

    /// A callable's result, or the type of a field or variable, declared or inferred.
    pub fn type_of_decl(&self, _decl: DeclRef) -> Type {
        Type::Unknown
    }

    /// A type as it is written inside `scope`.
    pub fn resolve_type(&self, _scope: DeclRef, _ty: &TypeRef) -> Type {
        Type::Unknown
    }

    /// What `name` means inside `scope`.
    pub fn lookup(&self, _scope: DeclRef, _name: &str) -> Meaning {
        Meaning::Unknown
    }

    /// A member of a module, a type (inherited ones too) or an outside path.
    pub fn member(&self, _of: &Meaning, _name: &str) -> Meaning {
        Meaning::Unknown
    }

    /// A type's own fields, variants and methods, from every `impl` and every file of its package.
    pub fn members(&self, _class: DeclRef) -> &[DeclRef] {
        &[]
    }

    /// The type that a method, constructor, field or variant belongs to.
    pub fn class_of(&self, _member: DeclRef) -> Option<DeclRef> {
        None
    }

    /// What a type directly extends, embeds or implements, outside types included.
    pub fn bases(&self, _class: DeclRef) -> &[Type] {
        &[]
    }

    /// The methods outside tests that override or implement `method`; for a type, its subtypes.
    pub fn implementations(&self, _method: DeclRef) -> &[DeclRef] {
        &[]
    }

    /// The constructor that a call of `class` with this many arguments runs, inherited or its own.
    pub fn constructor(&self, _class: DeclRef, _arguments: usize) -> Option<DeclRef> {
        None
    }

    /// The named functions that a named function and its closures call, exactly or by dispatch.
    pub fn callees(&self, _function: DeclRef) -> impl Iterator<Item = DeclRef> + '_ {
        std::iter::empty()
    }

    pub fn callers(&self, _function: DeclRef) -> impl Iterator<Item = DeclRef> + '_ {
        std::iter::empty()
    }
}
