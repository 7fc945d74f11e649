//! Go packages, found through the module paths and `replace` lines of each `go.mod`.

use super::{Tree, found_or_outside};
use crate::ir::Language;
use crate::link::apps::go_directives;
use crate::link::paths::{below, closeness, file_name, folder_of, join};
use crate::link::{File, FileId, Meaning, ModuleId};
use crate::load::{Document, Role};
use rustc_hash::FxHashMap;

pub struct Resolver {
    /// What can be imported from each folder.
    packages: FxHashMap<String, ModuleId>,
    /// Module paths with their folders.
    roots: Vec<(String, String)>,
}

impl Resolver {
    pub fn new(tree: &mut Tree, files: &[(FileId, &File)], documents: &[Document]) -> Self {
        let mut by_name = FxHashMap::default();
        let mut packages = FxHashMap::default();
        for (id, file) in files {
            let folder = folder_of(&file.source.path);
            let name = file.facts.package.as_deref().unwrap_or("");
            let package = *by_name.entry((folder, name)).or_insert_with(|| tree.add(Language::Go));
            tree.place_in_package(*id, file, package);
            let is_outside_test = file.source.role == Role::Test && name.ends_with("_test");
            if name != "main" && !is_outside_test {
                packages.entry(folder.to_owned()).or_insert(package);
            }
        }
        let manifests = documents.iter().filter(|it| file_name(&it.path) == "go.mod");
        Resolver { packages, roots: manifests.flat_map(roots).collect() }
    }

    pub fn resolve(&self, from: &str, path: &str) -> Meaning {
        let within = self.roots.iter().filter_map(|(module, folder)| {
            let package = self.packages.get(&join(folder, below(path, module)?))?;
            Some(((module.len(), closeness(from, folder)), *package))
        });
        let found = within.max_by_key(|(rank, _)| *rank).map(|(_, package)| package);
        found_or_outside(found.or_else(|| self.by_ending(path)), path)
    }

    /// When the analysed folder lies below its `go.mod`, only the end of a path can be matched.
    fn by_ending(&self, path: &str) -> Option<ModuleId> {
        let is_standard = !path.split('/').next()?.contains('.');
        if !self.roots.is_empty() {
            return None;
        }
        // A hosted path starts with three parts that name the repository, not a folder.
        let skipped = if is_standard { 0 } else { 2 };
        let mut endings = path.match_indices('/').skip(skipped).map(|(at, _)| &path[at + 1..]);
        if is_standard && STANDARD_GROUPS.iter().any(|group| below(path, group).is_some()) {
            return None;
        }
        endings.find_map(|ending| self.packages.get(ending).copied())
    }
}

const STANDARD_GROUPS: &[&str] = &[
    "archive",
    "compress",
    "container",
    "crypto",
    "database",
    "debug",
    "encoding",
    "go",
    "hash",
    "html",
    "image",
    "io",
    "log",
    "math",
    "mime",
    "net",
    "os",
    "path",
    "runtime",
    "sync",
    "testing",
    "text",
    "unicode",
];

fn roots(manifest: &Document) -> Vec<(String, String)> {
    let folder = folder_of(&manifest.path);
    let own = go_directives(&manifest.text, "module");
    let own = own.iter().map(|words| (words[0].to_owned(), folder.to_owned()));
    let replaced = go_directives(&manifest.text, "replace");
    let replaced = replaced.iter().filter_map(|words| {
        let target = words.last().filter(|target| target.starts_with('.'))?;
        Some((words[0].to_owned(), join(folder, target)))
    });
    own.chain(replaced).collect()
}

/// The name that a package conventionally has: `chi` for `github.com/go-chi/chi/v5`.
pub fn package_name(path: &str) -> &str {
    let is_version = |part: &str| part.strip_prefix('v').is_some_and(|n| n.parse::<u32>().is_ok());
    let last = file_name(if is_version(file_name(path)) { folder_of(path) } else { path });
    match last.rsplit_once('.') {
        Some((name, ending)) if is_version(ending) || ending == "go" => name,
        Some((_, name)) if !last.contains('-') && last != path && last.starts_with("go.") => name,
        _ => last,
    }
}
