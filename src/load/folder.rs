//! A folder on disk as a `Store`.

use super::checkout::{Checkout, is_worktree};
use super::{Child, ChildKind, Store, check_size};
use anyhow::{Context, bail};
use std::fs::{self, DirEntry};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub struct Folder {
    root: PathBuf,
    checkout: OnceLock<Checkout>,
}

impl Folder {
    pub fn open(path: &Path) -> anyhow::Result<Folder> {
        let shown = path.display();
        let root = path.canonicalize().with_context(|| format!("cannot open {shown}"))?;
        if !root.is_dir() {
            bail!("{shown} is a file; give the folder that holds the project");
        }
        Ok(Folder { root, checkout: OnceLock::new() })
    }

    fn checkout(&self) -> &Checkout {
        self.checkout.get_or_init(|| Checkout::of(&self.root))
    }

    fn kind_of(&self, entry: &DirEntry) -> io::Result<ChildKind> {
        let kind = entry.file_type()?;
        Ok(if kind.is_dir() && is_worktree(&entry.path()) {
            ChildKind::Skipped("it is another worktree of a repository")
        } else if kind.is_dir() {
            ChildKind::Folder
        } else if kind.is_file() {
            ChildKind::File
        } else if kind.is_symlink() {
            self.kind_of_link(&entry.path())
        } else {
            ChildKind::OddFile("a pipe, socket or device, not a file")
        })
    }

    /// Links are never followed: their target is either read in its own place, or not ours.
    fn kind_of_link(&self, link: &Path) -> ChildKind {
        const LOOP: ChildKind = ChildKind::OddFolder("a loop of symbolic links");
        const OUTSIDE: &str = "a symbolic link that leaves the analysed folder";
        match link.canonicalize() {
            Ok(target) if link.starts_with(&target) => LOOP,
            Ok(target) if target.starts_with(&self.root) => {
                ChildKind::Skipped("it is a symbolic link; its target is read instead")
            }
            Ok(target) if target.is_dir() => ChildKind::OddFolder(OUTSIDE),
            Ok(_) => ChildKind::OddFile(OUTSIDE),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                ChildKind::OddFile("a broken symbolic link")
            }
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                ChildKind::OddFile(OUTSIDE)
            }
            Err(_) => LOOP,
        }
    }

    fn child(&self, entry: io::Result<DirEntry>) -> io::Result<Child> {
        let entry = entry?;
        Ok(match entry.file_name().into_string() {
            Ok(name) => Child { name, kind: self.kind_of(&entry)? },
            Err(name) => Child {
                name: name.to_string_lossy().into_owned(),
                kind: ChildKind::OddFile("its name is not valid UTF-8"),
            },
        })
    }
}

impl Store for Folder {
    fn list(&self, folder: &str) -> Result<Vec<Child>, String> {
        let entries = fs::read_dir(self.root.join(folder)).map_err(unreadable)?;
        let children: io::Result<Vec<Child>> = entries.map(|entry| self.child(entry)).collect();
        let mut children = children.map_err(unreadable)?;
        self.checkout().complete(folder, &mut children);
        Ok(children)
    }

    fn tracks(&self, path: &str) -> Result<bool, &'static str> {
        self.checkout().tracks(path)
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        let file = fs::File::open(self.root.join(path)).map_err(unreadable)?;
        let size = file.metadata().map_err(unreadable)?.len();
        check_size(size)?;
        let mut bytes = Vec::with_capacity(size as usize);
        file.take(size).read_to_end(&mut bytes).map_err(unreadable)?;
        Ok(bytes)
    }
}

fn unreadable(error: io::Error) -> String {
    format!("cannot be read: {}", error.kind())
}
