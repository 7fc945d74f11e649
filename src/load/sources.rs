//! The decoded files of a folder or a revision.

use crate::config::Config;
pub use crate::grammar::Role;
use crate::ir::Language;
use crate::model::Gap;

/// Everything that the result depends on.
pub struct Inputs {
    pub sources: Sources,
    pub user_queries: Vec<Document>,
    pub config: Config,
    pub max_files: Option<usize>,
}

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
    /// Files and folders that were left out on purpose.
    pub skipped: Vec<Skipped>,
}

#[derive(Clone, Debug)]
pub struct Skipped {
    pub path: String,
    pub reason: &'static str,
}

impl Sources {
    /// Why `path`, or a folder above it, was not read.
    pub fn why_skipped(&self, path: &str) -> Option<&str> {
        let covers = |above: &str| {
            path.strip_prefix(above).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let skipped = self.skipped.iter().find(|skipped| covers(&skipped.path));
        let gap = || self.gaps.iter().find(|gap| covers(&gap.file)).map(|gap| gap.reason.as_str());
        let is_other = self.other_paths.iter().any(|other| other == path);
        skipped.map(|skipped| skipped.reason).or_else(gap).or(is_other.then_some(UNSUPPORTED))
    }
}

const UNSUPPORTED: &str = "it is not in a supported language";

/// `text` is UTF-8 with LF line ends and no byte-order mark, however the file was saved.
#[derive(Clone, Debug)]
pub struct SourceFile {
    pub path: String,
    pub text: String,
    pub language: Language,
    pub role: Role,
}

#[derive(Clone, Debug)]
pub struct Document {
    pub path: String,
    pub text: String,
}
