//! The folder of specs on disk, and the date and commit that go into them.

use super::writing::{inside, shown, write_inside};
use crate::drift::{self, Spec};
use crate::load::{Git, decode};
use crate::spec::{Document, Fault, Stamp};
use anyhow::{Context, bail};
use rayon::prelude::*;
use std::fs;
use std::path::{Path, PathBuf};

const DEFAULT: &str = "openspec/specs";
const FILE: &str = "spec.md";
/// Where a spec goes once the code has none of its Requirements. OpenSpec does not read it.
pub const RETIRED_FILE: &str = "retired.md";
/// Capabilities may nest; this ends a loop of links.
const DEEPEST: usize = 6;

pub struct SpecFolder {
    root: PathBuf,
    path: PathBuf,
    is_default: bool,
}

impl SpecFolder {
    /// `given` replaces `openspec/specs`.
    pub fn new(root: &Path, given: Option<PathBuf>) -> SpecFolder {
        let is_default = given.is_none();
        SpecFolder {
            root: root.into(),
            path: given.unwrap_or_else(|| root.join(DEFAULT)),
            is_default,
        }
    }

    /// Relative to the analysed folder, if it is in there.
    pub fn shown(&self) -> String {
        shown(self.path.strip_prefix(&self.root).unwrap_or(&self.path))
    }

    pub fn shown_spec(&self, name: &str) -> String {
        format!("{}/{name}/{FILE}", self.shown())
    }

    /// Sorted by name. One that cannot be read has a fault, so that nothing overwrites it.
    pub fn read(&self) -> anyhow::Result<Vec<Spec>> {
        let mut names = Vec::new();
        if self.path.exists() {
            self.find("", &mut names)?;
        }
        names.sort();
        let read = |name: String| {
            let document = read_document(&self.path.join(&name).join(FILE));
            Spec { path: self.shown_spec(&name), name, document }
        };
        let mut specs: Vec<Spec> = names.into_par_iter().map(read).collect();
        drift::fault_shared_ids(&mut specs);
        Ok(specs)
    }

    fn find(&self, name: &str, names: &mut Vec<String>) -> anyhow::Result<()> {
        let folder = self.path.join(name);
        let failed = || format!("cannot read the folder {}", shown(&folder));
        for entry in fs::read_dir(&folder).with_context(failed)? {
            let entry = entry.with_context(failed)?;
            let own = entry.file_name().to_string_lossy().into_owned();
            if own == FILE && !name.is_empty() {
                names.push(name.to_owned());
            } else if !own.starts_with('.') && entry.path().is_dir() {
                let below = if name.is_empty() { own } else { format!("{name}/{own}") };
                // A link to another capability's folder would give each of its ids twice.
                let is_alias = entry.path().is_symlink() && inside(&self.path, &below).is_ok();
                if !is_alias && below.split('/').count() <= DEEPEST {
                    self.find(&below, names)?;
                }
            }
        }
        Ok(())
    }

    /// A project may leave its planning to an OpenSpec store, which only this machine's OpenSpec
    /// can find. A local folder of specs would hide that store from it.
    pub fn refuse_store(&self) -> anyhow::Result<()> {
        let is_local =
            ["specs", "changes"].iter().any(|it| self.root.join("openspec").join(it).exists());
        let files = ["openspec/config.yaml", "openspec/config.yml"];
        for file in files.iter().filter(|_| self.is_default && !is_local) {
            let text = fs::read(self.root.join(file)).map(decode).unwrap_or_default();
            if let Some(store) = text.lines().find_map(|line| line.strip_prefix("store:")) {
                bail!(
                    "{file} keeps this project's specs in the OpenSpec store {}, which specmine \
                     cannot find\nName its specs folder: `mine --out DIR`, `check --specs DIR`.",
                    crate::words::code(store.trim())
                );
            }
        }
        Ok(())
    }

    /// The default folder is the repository's own choice, so it too must stay inside.
    fn checked(&self) -> anyhow::Result<&Path> {
        if self.is_default {
            self.refuse_store()?;
            inside(&self.root, DEFAULT)?;
        }
        Ok(&self.path)
    }

    pub fn write(&self, name: &str, document: &Document, is_new: bool) -> anyhow::Result<()> {
        let relative = format!("{name}/{FILE}");
        if is_new && inside(self.checked()?, &relative)?.exists() {
            bail!("{} is a link to another spec, which is left alone", self.shown_spec(name));
        }
        write_inside(self.checked()?, &relative, document.to_file())
    }

    pub fn retire(&self, name: &str, document: &Document) -> anyhow::Result<()> {
        let relative = format!("{name}/{RETIRED_FILE}");
        let earlier = fs::read(inside(self.checked()?, &relative)?).map(decode).unwrap_or_default();
        write_inside(&self.path, &relative, format!("{earlier}{document}"))?;
        let removed = fs::remove_file(inside(&self.path, name)?.join(FILE));
        removed.with_context(|| format!("cannot remove {}", self.shown_spec(name)))
    }
}

fn read_document(path: &Path) -> Document {
    let unreadable = |why: String| {
        let fault = Fault { line: 1, reason: format!("it cannot be read: {why}") };
        Document { faults: vec![fault], ..Document::default() }
    };
    if !path.is_file() {
        return unreadable("not a file".to_owned());
    }
    match fs::read(path) {
        Err(error) => unreadable(error.kind().to_string()),
        Ok(bytes) => {
            let has_bom = bytes.starts_with("\u{feff}".as_bytes());
            let first_line = bytes.split(|&b| b == b'\n').next().unwrap_or_default();
            let has_crlf = first_line.ends_with(b"\r");
            let text = decode(bytes);
            if text.contains('\0') {
                return unreadable("binary data, not text".to_owned());
            }
            Document { has_bom, has_crlf, ..Document::parse(&text) }
        }
    }
}

pub fn now() -> anyhow::Result<jiff::Timestamp> {
    Ok(match std::env::var("SOURCE_DATE_EPOCH").ok().filter(|value| !value.is_empty()) {
        None => jiff::Timestamp::now(),
        Some(value) => {
            (value.trim().parse().ok().and_then(|s| jiff::Timestamp::from_second(s).ok()))
                .with_context(|| {
                    format!("SOURCE_DATE_EPOCH is `{value}`, not a number of seconds")
                })?
        }
    })
}

pub fn stamp(git: &Git, revision: &str) -> anyhow::Result<Stamp> {
    let date = now()?.to_zoned_datetime(jiff::tz::TimeZone::UTC).date().to_string();
    Ok(Stamp { date, commit: git.commit(revision).map(|hash| hash.chars().take(7).collect()) })
}
