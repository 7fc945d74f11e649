//! TypeScript and JavaScript imports: relative paths, tsconfig aliases and workspace packages.

use super::{Tree, found_or_outside};
use crate::ir::{DeclId, Language};
use crate::link::paths::{file_name, folder_of, folders_above, join};
use crate::link::{File, FileId, Meaning, ModuleId};
use crate::load::Document;
use rustc_hash::FxHashMap;
use serde_json::Value;

#[derive(Default)]
pub struct Resolver {
    /// By path without its extension; where two files share one, the earlier extension.
    files: FxHashMap<String, (usize, ModuleId)>,
    /// By the folder of the tsconfig or `package.json` that declares them.
    aliases: FxHashMap<String, Aliases>,
    packages: FxHashMap<String, Package>,
}

#[derive(Clone, Default)]
struct Aliases {
    base: Option<String>,
    patterns: Patterns,
}

/// Each has at most one `*`; the targets are paths from the root.
type Patterns = Vec<(String, Vec<String>)>;

struct Package {
    folder: String,
    /// Keyed as in `exports`: `.` and `./sub`.
    entries: Patterns,
}

const EXTENSIONS: [&str; 9] =
    [".d.ts", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".tsx", ".ts"];
const BUILD_FOLDERS: [&str; 7] = ["dist", "build", "lib", "out", "esm", "cjs", "types"];
/// Bounds `extends` chains that loop.
const MAX_CONFIGS: usize = 16;

impl Resolver {
    pub fn new(tree: &mut Tree, files: &[(FileId, &File)], documents: &[Document]) -> Self {
        let mut resolver = Resolver::default();
        for (id, file) in files {
            let module = tree.add(Language::TypeScript);
            tree.place(id.decl(DeclId::MODULE), module);
            let (stem, rank) = without_extension(&file.source.path);
            let entry = resolver.files.entry(stem.to_owned()).or_insert((rank, module));
            if rank > entry.0 {
                *entry = (rank, module);
            }
        }
        let named = |wanted: fn(&str) -> bool| {
            documents.iter().filter(move |it| !files.is_empty() && wanted(file_name(&it.path)))
        };
        named(|name| name == "package.json").for_each(|it| resolver.add_package(it));
        let is_config = |name: &str| {
            name.ends_with(".json")
                && (name.starts_with("tsconfig") || name.starts_with("jsconfig"))
        };
        for config in named(is_config) {
            let found = resolver.read_config(documents, config);
            let aliases = resolver.aliases.entry(folder_of(&config.path).to_owned()).or_default();
            aliases.base = aliases.base.take().or(found.base);
            aliases.patterns.extend(found.patterns);
        }
        resolver
    }

    fn add_package(&mut self, manifest: &Document) {
        let Ok(json) = serde_json::from_str::<Value>(&manifest.text) else { return };
        let folder = folder_of(&manifest.path);
        let mut own = patterns(&json["imports"], folder);
        // What bundlers and framework presets define without a tsconfig that says so.
        for (pattern, targets) in [("@/*", ["src/*", "*"]), ("~/*", ["src/*", "*"])] {
            own.push((pattern.to_owned(), targets.map(|it| join(folder, it)).to_vec()));
        }
        self.aliases.entry(folder.to_owned()).or_default().patterns = own;
        let Some(name) = json["name"].as_str() else { return };
        let mut entries = patterns(&json["exports"], folder);
        entries.retain(|(key, _)| key.starts_with('.'));
        let mut main = Vec::new();
        if entries.is_empty() {
            collect_targets(&json["exports"], folder, &mut main);
        }
        for key in ["source", "main", "module", "types"] {
            collect_targets(&json[key], folder, &mut main);
        }
        main.extend([join(folder, "src"), folder.to_owned()]);
        entries.push((".".to_owned(), main));
        entries.push(("./*".to_owned(), vec![join(folder, "*"), join(folder, "src/*")]));
        self.packages.entry(name.to_owned()).or_insert(Package { folder: folder.into(), entries });
    }

    /// A config's own settings win over those that it extends, and later parents over earlier.
    fn read_config(&self, documents: &[Document], config: &Document) -> Aliases {
        let (mut base, mut paths) = (None, None);
        let mut pending = vec![config];
        for _ in 0..MAX_CONFIGS {
            let Some(config) = pending.pop() else { break };
            let parsed = jsonc_parser::parse_to_serde_value(&config.text, &Default::default());
            let json: Value = parsed.unwrap_or_default();
            let (folder, options) = (folder_of(&config.path), &json["compilerOptions"]);
            base = base.or_else(|| options["baseUrl"].as_str().map(|url| join(folder, url)));
            if paths.is_none() && options["paths"].is_object() {
                paths = Some((options["paths"].clone(), folder));
            }
            let one = std::slice::from_ref(&json["extends"]);
            let parents = json["extends"].as_array().map_or(one, Vec::as_slice);
            let parents = parents.iter().filter_map(Value::as_str);
            pending.extend(parents.filter_map(|it| self.find_config(documents, folder, it)));
        }
        let patterns =
            paths.map(|(paths, folder)| patterns(&paths, base.as_deref().unwrap_or(folder)));
        Aliases { base, patterns: patterns.unwrap_or_default() }
    }

    fn find_config<'a>(
        &self,
        all: &'a [Document],
        folder: &str,
        name: &str,
    ) -> Option<&'a Document> {
        let path = match self.package_of(name) {
            Some((package, rest)) => join(&package.folder, rest),
            None => join(folder, name),
        };
        let at = |path: &str| all.binary_search_by(|it| (*it.path).cmp(path)).ok();
        let found = at(&path).or_else(|| at(&format!("{path}.json")));
        Some(&all[found.or_else(|| at(&join(&path, "tsconfig.json")))?])
    }

    pub fn resolve(&self, from: &str, written: &str) -> Meaning {
        let found = if written.starts_with('.') {
            self.file(&join(folder_of(from), written))
        } else {
            self.aliased(from, written).or_else(|| self.in_workspace(written))
        };
        found_or_outside(found, written)
    }

    fn file(&self, path: &str) -> Option<ModuleId> {
        let found = self.files.get(path).or_else(|| self.files.get(without_extension(path).0));
        found.or_else(|| self.files.get(&join(path, "index"))).map(|(_, module)| *module)
    }

    fn aliased(&self, from: &str, written: &str) -> Option<ModuleId> {
        folders_above(from).filter_map(|folder| self.aliases.get(folder)).find_map(|aliases| {
            let mapped = expand(&aliases.patterns, written).find_map(|path| self.file(&path));
            mapped.or_else(|| self.file(&join(aliases.base.as_ref()?, written)))
        })
    }

    fn package_of<'a>(&self, written: &'a str) -> Option<(&Package, &'a str)> {
        let slash = written.match_indices('/').nth(usize::from(written.starts_with('@')));
        let (name, rest) = written.split_at(slash.map_or(written.len(), |(at, _)| at));
        Some((self.packages.get(name)?, rest))
    }

    fn in_workspace(&self, written: &str) -> Option<ModuleId> {
        let (package, rest) = self.package_of(written)?;
        expand(&package.entries, &format!(".{rest}")).find_map(|path| {
            // Manifests name build output, which is not read: look for its source.
            let inner = path.strip_prefix(&package.folder).unwrap_or(&path).split('/');
            let inner = inner.skip_while(|part| part.is_empty() || BUILD_FOLDERS.contains(part));
            let inner = inner.collect::<Vec<_>>().join("/");
            let sources = [format!("src/{inner}"), inner].map(|it| join(&package.folder, &it));
            self.file(&path).or_else(|| sources.iter().find_map(|source| self.file(source)))
        })
    }
}

/// The path without its extension, and a rank that is higher for a better source.
fn without_extension(path: &str) -> (&str, usize) {
    let mut extensions = EXTENSIONS.iter().enumerate();
    extensions.find_map(|(rank, it)| Some((path.strip_suffix(it)?, rank))).unwrap_or((path, 0))
}

fn patterns(table: &Value, folder: &str) -> Patterns {
    let entry = |(pattern, value): (&String, &Value)| {
        let mut targets = Vec::new();
        collect_targets(value, folder, &mut targets);
        (pattern.clone(), targets)
    };
    table.as_object().into_iter().flatten().map(entry).collect()
}

/// Every path in a target, a list of them or a table of conditions.
fn collect_targets(value: &Value, folder: &str, targets: &mut Vec<String>) {
    match value {
        Value::String(path) => targets.push(join(folder, path)),
        Value::Array(items) => items.iter().for_each(|it| collect_targets(it, folder, targets)),
        Value::Object(table) => table.values().for_each(|it| collect_targets(it, folder, targets)),
        _ => {}
    }
}

/// The targets of the patterns that match, the most specific first; of two alike, the later.
fn expand<'a>(patterns: &'a Patterns, written: &'a str) -> impl Iterator<Item = String> + 'a {
    let matched = |(pattern, targets): &'a (String, Vec<String>)| match pattern.split_once('*') {
        Some((start, end)) => Some((written.strip_prefix(start)?.strip_suffix(end)?, targets)),
        None => (pattern == written).then_some(("", targets)),
    };
    let mut matches: Vec<_> = patterns.iter().rev().filter_map(matched).collect();
    matches.sort_by_key(|(star, _)| star.len());
    matches
        .into_iter()
        .flat_map(|(star, targets)| targets.iter().map(move |it| it.replace('*', star)))
}
