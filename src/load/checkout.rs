//! What git knows about a folder on disk: the files that it tracks, and those that are not there.

use super::{Child, ChildKind, Git, classify};
use crate::grammar;
use rustc_hash::FxHashMap;
use std::path::Path;

pub const UNFETCHED: &str =
    "a submodule that is not fetched; run `git submodule update --init --recursive`";
const SPARSE: &str = "left out of this sparse checkout; add it with `git sparse-checkout add`";
pub const PARTIAL: &str = "its content is missing from this partial clone, and cannot be fetched";
const DISTRUSTED: &str = "a .gitignore file lists it, and git will not say whether it is tracked, \
    as another user owns the repository; add that to git's `safe.directory`";

/// Whether this reason for a gap means that the code exists, and this checkout lacks it.
pub fn is_absence(reason: &str) -> bool {
    [UNFETCHED, SPARSE, PARTIAL].contains(&reason)
}

#[derive(Default)]
pub struct Checkout {
    /// Sorted.
    tracked: Vec<String>,
    /// By folder, what git has there and the disk does not.
    absent: FxHashMap<String, Vec<Child>>,
    is_distrusted: bool,
}

impl Checkout {
    /// Empty outside a repository, and without git.
    pub fn of(root: &Path) -> Checkout {
        let git = Git::at(root);
        let mut checkout = Checkout::default();
        if !git.is_in_a_repository() {
            return checkout;
        }
        match git.output(&["ls-files", "-z", "-t", "--stage"]) {
            Ok(listing) => checkout.take(root, &listing),
            Err(error) => checkout.is_distrusted = error.to_string().contains("safe.directory"),
        }
        checkout
    }

    fn take(&mut self, root: &Path, listing: &str) {
        for (about, path) in listing.split('\0').filter_map(|entry| entry.split_once('\t')) {
            let is_read = || grammar::language_of(path).is_some() || classify::is_manifest(path);
            let is_empty = || root.join(path).read_dir().map_or(true, |mut it| it.next().is_none());
            if about.contains(" 160000 ") && is_empty() {
                self.note_absent(root, path, ChildKind::OddFolder(UNFETCHED));
            } else if about.starts_with('S') && is_read() && !root.join(path).exists() {
                self.note_absent(root, path, ChildKind::OddFile(SPARSE));
            }
            self.tracked.push(path.to_owned());
        }
        self.tracked.sort_unstable();
    }

    /// A missing folder is named once, for all that is in it.
    fn note_absent(&mut self, root: &Path, path: &str, kind: ChildKind) {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let siblings = self.absent.get(folder);
        if siblings.and_then(|it| it.last()).is_some_and(|last| last.name == name) {
            return;
        } else if !root.join(folder).exists() {
            return self.note_absent(root, folder, ChildKind::OddFolder(SPARSE));
        }
        let child = Child { name: name.to_owned(), kind };
        self.absent.entry(folder.to_owned()).or_default().push(child);
    }

    /// Adds to what the disk holds in a folder.
    pub fn complete(&self, folder: &str, children: &mut Vec<Child>) {
        let Some(absent) = self.absent.get(folder) else { return };
        children.retain(|child| absent.iter().all(|other| other.name != child.name));
        children.extend(absent.iter().cloned());
    }

    pub fn tracks(&self, path: &str) -> Result<bool, &'static str> {
        if self.is_distrusted {
            return Err(DISTRUSTED);
        }
        let from = |start: &str| self.tracked.get(self.tracked.partition_point(|it| **it < *start));
        let inside = format!("{path}/");
        Ok(from(path).is_some_and(|it| it == path)
            || from(&inside).is_some_and(|it| it.starts_with(&inside)))
    }
}

/// A linked worktree's `.git` is a file that points to `worktrees/NAME` in the repository.
pub fn is_worktree(folder: &Path) -> bool {
    let link = folder.join(".git");
    let text = link.is_file().then(|| std::fs::read_to_string(link).ok()).flatten();
    text.is_some_and(|text| text.trim_end().rsplit(['/', '\\']).nth(1) == Some("worktrees"))
}
