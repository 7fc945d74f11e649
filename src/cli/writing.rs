//! Writes that are atomic and stay inside their output folder, links included.

use anyhow::{Context, bail};
use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

/// Replaces `folder/relative` in one step, so that a run killed at any moment leaves it whole.
pub fn write_inside(folder: &Path, relative: &str, text: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let path = inside(folder, relative)?;
    replace(&path, text.as_ref())
        .with_context(|| format!("cannot write {}", shown(&folder.join(relative))))
}

/// Where `folder/relative` really is, unless a link or a `..` takes it out of `folder`.
pub fn inside(folder: &Path, relative: &str) -> anyhow::Result<PathBuf> {
    let top = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    let mut path = top.clone();
    for component in Path::new(relative).components() {
        path.push(component);
        let target = if path.is_symlink() { path.canonicalize().ok() } else { Some(path.clone()) };
        match target {
            Some(target)
                if matches!(component, Component::Normal(_)) && target.starts_with(&top) =>
            {
                path = target
            }
            _ => bail!(
                "{} leads out of {}, so nothing is written there",
                shown(&folder.join(relative)),
                shown(folder)
            ),
        }
    }
    Ok(path)
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Made as any new file is, and not with a temporary file's narrow permissions.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    if let Ok(existing) = fs::metadata(path) {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}

pub fn shown(path: &Path) -> String {
    let short = path.strip_prefix(".").ok().filter(|rest| !rest.as_os_str().is_empty());
    short.unwrap_or(path).display().to_string().replace(std::path::MAIN_SEPARATOR, "/")
}
