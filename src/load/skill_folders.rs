//! Reads one folder of skills.

use super::project_specs::read_named;
use std::fs;
use std::path::{Path, PathBuf};

pub struct SkillFolder {
    pub path: PathBuf,
    pub is_present: bool,
    /// None unless it is a folder that can be listed.
    pub contents: Option<SkillContents>,
}

pub struct SkillContents {
    /// Each subfolder's name with its `SKILL.md`, in byte order.
    pub skills: Vec<(String, Vec<u8>)>,
    /// How many `.md` files lie directly in it.
    pub markdown_files: usize,
}

impl SkillFolder {
    pub fn read(path: PathBuf) -> SkillFolder {
        SkillFolder { is_present: path.exists(), contents: contents(&path), path }
    }
}

fn contents(folder: &Path) -> Option<SkillContents> {
    let mut contents = SkillContents { skills: Vec::new(), markdown_files: 0 };
    for entry in fs::read_dir(folder).ok()?.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        contents.markdown_files += usize::from(name.ends_with(".md") && entry.path().is_file());
        contents.skills.extend(read_named(&entry.path(), "SKILL.md").map(|bytes| (name, bytes)));
    }
    contents.skills.sort();
    Some(contents)
}
