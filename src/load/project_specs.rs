//! Finds the `spec.md` files at the fixed locations and under the project's anchors.

use super::walk::join;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

const ANCHORS: &str = ".agents/sdd/spec-anchors.toml";
const NEVER_ENTERED: [&str; 6] = ["node_modules", ".git", "dist", ".turbo", ".next", "coverage"];
const ROOT_NAME: &str = "repo";

pub struct SpecFile {
    pub folder: String,
    /// What the location says that it is called.
    pub name: String,
    pub is_guess: bool,
    pub bytes: Vec<u8>,
}

struct Search<'r> {
    root: &'r Path,
    found: BTreeMap<String, SpecFile>,
}

/// Sorted by folder.
pub fn spec_files(root: &Path, warnings: &mut Vec<String>) -> Vec<SpecFile> {
    let mut search = Search { root, found: BTreeMap::new() };
    search.fixed_locations();
    let anchors = anchors(root).unwrap_or_else(|reason| {
        warnings.push(format!("{ANCHORS} is ignored: {reason}"));
        Vec::new()
    });
    for anchor in anchors.iter().filter(|anchor| !anchor.trim().is_empty()) {
        let segments = anchor.trim().split(['/', '\\']).filter(|it| !matches!(*it, "" | "."));
        let segments: Vec<&str> = segments.collect();
        if segments.contains(&"..") {
            warnings.push(format!("{ANCHORS}: {anchor:?} is skipped, because it holds `..`"));
        } else {
            search.anchor(&segments);
        }
    }
    search.found.into_values().collect()
}

fn anchors(root: &Path) -> Result<Vec<String>, String> {
    #[derive(serde::Deserialize)]
    struct File {
        #[serde(default)]
        anchors: Vec<String>,
    }
    let is_absent = |kind| matches!(kind, ErrorKind::NotFound | ErrorKind::NotADirectory);
    let bytes = match read_file(&root.join(ANCHORS)) {
        Err(error) if is_absent(error.kind()) => return Ok(Vec::new()),
        read => read.map_err(|error| error.to_string())?,
    };
    let file = toml::from_str::<File>(&super::decode(bytes));
    file.map(|file| file.anchors).map_err(|error| error.message().replace('\n', "; "))
}

/// Follows links, but never opens a pipe or a device, which could block for ever.
pub fn read_file(path: &Path) -> std::io::Result<Vec<u8>> {
    if fs::metadata(path)?.is_file() {
        fs::read(path)
    } else {
        Err(std::io::Error::other("not a file"))
    }
}

/// The file of exactly this name, also where the file system ignores case.
pub(super) fn read_named(folder: &Path, name: &str) -> Option<Vec<u8>> {
    let entry = fs::read_dir(folder).ok()?.flatten().find(|entry| entry.file_name() == name)?;
    read_file(&entry.path()).ok()
}

fn last_segment(folder: &str) -> &str {
    folder.rsplit('/').next().unwrap_or(folder)
}

impl Search<'_> {
    fn fixed_locations(&mut self) {
        for name in self.real_folders(".agents/specs") {
            self.add(&join(".agents/specs", &name), &name, false);
        }
        let mut pending = vec![String::new()];
        while let Some(folder) = pending.pop() {
            for child in self.entered(&folder) {
                match (last_segment(&child), folder.as_str()) {
                    (".agents", "") => self.add(".agents/spec", ROOT_NAME, false),
                    (".agents", _) => self.add(&join(&child, "spec"), last_segment(&folder), true),
                    _ => pending.push(child),
                }
            }
        }
    }

    /// Each step maps the folders matched so far, with what they captured, to the next ones.
    fn anchor(&mut self, segments: &[&str]) {
        let mut matched = BTreeMap::from([(String::new(), None::<String>)]);
        for &segment in segments {
            let mut next = BTreeMap::new();
            for (folder, project) in matched {
                let folders = match segment {
                    "*" | "<project>" => self.entered(&folder),
                    "**" => self.at_any_depth(folder),
                    _ => BTreeSet::from([join(&folder, segment)]),
                };
                for folder in folders {
                    let captured =
                        (segment == "<project>").then(|| last_segment(&folder).to_owned());
                    next.entry(folder).or_insert(captured.or_else(|| project.clone()));
                }
            }
            matched = next;
        }
        for (folder, project) in matched {
            match project {
                Some(project) => self.add(&folder, &project, false),
                None if folder.is_empty() => self.add(".", ROOT_NAME, false),
                None => self.add(&folder, last_segment(&folder), true),
            }
        }
    }

    fn at_any_depth(&self, top: String) -> BTreeSet<String> {
        let (mut folders, mut pending) = (BTreeSet::new(), vec![top]);
        while let Some(folder) = pending.pop() {
            pending.extend(self.entered(&folder));
            folders.insert(folder);
        }
        folders
    }

    /// The names of the folders in `folder` that are no links.
    fn real_folders(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten();
        let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        folders.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }

    /// The paths of the folders in `folder` that the walk enters.
    fn entered(&self, folder: &str) -> BTreeSet<String> {
        let is_checkout = |path: &str| self.root.join(path).join(".git").symlink_metadata().is_ok();
        let names = self.real_folders(folder).into_iter();
        let names = names.filter(|name| !NEVER_ENTERED.contains(&name.as_str()));
        names.map(|name| join(folder, &name)).filter(|path| !is_checkout(path)).collect()
    }

    fn add(&mut self, folder: &str, name: &str, is_guess: bool) {
        if !self.found.contains_key(folder)
            && let Some(bytes) = read_named(&self.root.join(folder), "spec.md")
        {
            let file =
                SpecFile { folder: folder.to_owned(), name: name.to_owned(), is_guess, bytes };
            self.found.insert(folder.to_owned(), file);
        }
    }
}
