//! Which files are mined: the product's own code, as far as `--max-files` allows.

use crate::entry::EntryPoints;
use crate::ir::Language;
use crate::link::{DeclRef, FileId, Program};
use crate::load::Role;
use rustc_hash::FxHashSet;
use std::collections::VecDeque;

/// Code in these folders supports the product without being part of its behaviour.
const SIDELINES: &[&str] = &[
    "alembic",
    "bench",
    "benches",
    "benchmark",
    "benchmarks",
    "client",
    "clients",
    "sdk",
    "demo",
    "dev",
    "docs",
    "e2e",
    "example",
    "examples",
    "fixtures",
    "migration",
    "migrations",
    "mock-data",
    "mocks",
    "public",
    "sandbox",
    "script",
    "scripts",
    "seeds",
    "static",
    "testing",
    "testutil",
    "testutils",
    "tools",
];

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    /// Gives blocks for its rules, reached or not.
    Mined,
    /// Gives rules only where mined code calls it.
    Supporting,
    Deferred,
    Unread,
}

pub struct Reach {
    files: Vec<Standing>,
}

impl Reach {
    pub fn new(program: &Program, entries: &EntryPoints, max_files: Option<usize>) -> Self {
        let order = reading_order(program, entries);
        let served: FxHashSet<(&str, Language)> = order
            .iter()
            .map(|&file| (program.app_of(file).folder.as_str(), program[file].source.language))
            .collect();
        let reached: FxHashSet<FileId> = order.iter().copied().collect();
        let standing = |file: FileId| {
            let source = &program[file].source;
            // Beside a server, scripts that no entry point reaches are a front end or tooling.
            let is_apart = !served.is_empty()
                && source.language == Language::TypeScript
                && !served.contains(&(program.app_of(file).folder.as_str(), source.language));
            let is_view = source.path.ends_with("x")
                || source.path.split('/').any(|folder| matches!(folder, "components" | "hooks"));
            let folders = source.path.rsplit_once('/').map_or("", |(folders, _)| folders);
            let package_root = folders.split("/java/").next().unwrap_or(folders);
            let is_sideline = package_root.split('/').any(|folder| SIDELINES.contains(&folder));
            match source.role {
                Role::Test => Standing::Unread,
                Role::Generated | Role::Library => Standing::Supporting,
                Role::Production if reached.contains(&file) => Standing::Mined,
                Role::Production
                    if is_apart || is_view && source.language == Language::TypeScript =>
                {
                    Standing::Unread
                }
                Role::Production if is_sideline && !served.is_empty() => Standing::Supporting,
                Role::Production => Standing::Mined,
            }
        };
        let mut files: Vec<Standing> = program.file_ids().map(standing).collect();
        let others = program.file_ids().filter(|file| !reached.contains(file));
        let mined: Vec<FileId> = order
            .iter()
            .copied()
            .chain(others)
            .filter(|file| files[file.0 as usize] == Standing::Mined)
            .collect();
        for file in mined.into_iter().skip(max_files.unwrap_or(usize::MAX)) {
            files[file.0 as usize] = Standing::Deferred;
        }
        Reach { files }
    }

    pub fn is_read(&self, file: FileId) -> bool {
        matches!(self.files[file.0 as usize], Standing::Mined | Standing::Supporting)
    }

    pub fn is_mined(&self, file: FileId) -> bool {
        self.files[file.0 as usize] == Standing::Mined
    }

    pub fn is_deferred(&self, file: FileId) -> bool {
        self.files[file.0 as usize] == Standing::Deferred
    }

    pub fn deferred(&self, program: &Program) -> Vec<String> {
        program
            .file_ids()
            .filter(|&file| self.is_deferred(file))
            .map(|file| program[file].source.path.clone())
            .collect()
    }
}

/// The files of the entry points, then those down their call chains, nearest first.
fn reading_order(program: &Program, entries: &EntryPoints) -> Vec<FileId> {
    let handlers = entries.entries.iter().filter_map(|entry| entry.handler);
    let middleware = entries
        .entries
        .iter()
        .flat_map(|entry| &entry.middleware)
        .filter_map(|middleware| middleware.function);
    let mut queue: VecDeque<DeclRef> = handlers.chain(middleware).collect();
    let (mut seen, mut listed, mut order) =
        (FxHashSet::default(), FxHashSet::default(), Vec::new());
    while let Some(function) = queue.pop_front() {
        if seen.insert(function) {
            order.extend(listed.insert(function.file).then_some(function.file));
            queue.extend(program.callees(super::world::named_owner(program, function)));
        }
    }
    order
}
