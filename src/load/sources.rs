//! The decoded files of a folder or a revision.

use crate::ir::Language;
use crate::model::Gap;

/// Each list is sorted by path. Paths are relative to the analysed folder, with `/`.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    pub files: Vec<SourceFile>,
    /// Text that is not code but tells about it: manifests, tsconfig, SQL, Prisma, protobuf and
    /// GraphQL schemas, READMEs, compose files.
    pub documents: Vec<Document>,
    /// Every other path that is not ignored.
    pub other_paths: Vec<String>,
    pub gaps: Vec<Gap>,
}

/// `text` is UTF-8 with LF line ends and no byte-order mark, however the file was saved.
#[derive(Clone, Debug)]
pub struct SourceFile {
    pub path: String,
    pub text: String,
    pub language: Language,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Production,
    /// Gives test anchors only.
    Test,
    /// Gives symbols and routes, never rules.
    Generated,
}

#[derive(Clone, Debug)]
pub struct Document {
    pub path: String,
    pub text: String,
}
