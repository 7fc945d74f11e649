//! Where a project keeps its plans and their state. Nothing is written anywhere else.

use crate::cli::writing::{inside, shown, write_inside};
use crate::frontmatter;
use crate::load::{self, Document, Folder};
use crate::plan::{Input, Layer, Manifest, STATE_FOLDER, Settings, is_id};
use anyhow::{Context, bail, ensure};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

const SETTINGS: &str = ".shipwrights.yml";
const OLDER_SETTINGS: &str = ".shipwright.yml";
const GUIDES: [&str; 2] = ["CLAUDE.md", "AGENTS.md"];

pub struct Store {
    pub root: PathBuf,
    pub settings: Settings,
}

/// A plan on disk.
pub struct Plan {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Plan {
    pub fn text(&self) -> String {
        frontmatter::normalize(&self.bytes)
    }

    pub fn key(&self, key: &str) -> Option<String> {
        frontmatter::split(&self.text()).0.value(key)
    }

    pub fn status(&self) -> String {
        self.key("status").unwrap_or_else(|| "without a status".to_owned())
    }

    pub fn revisions(&self) -> u32 {
        self.key("revisions").and_then(|count| count.parse().ok()).unwrap_or(0)
    }
}

impl Store {
    pub fn open(root: PathBuf, warnings: &mut Vec<String>) -> anyhow::Result<Store> {
        Folder::open(&root)?;
        let name = [SETTINGS, OLDER_SETTINGS].into_iter().find(|name| root.join(name).exists());
        if name == Some(OLDER_SETTINGS) {
            warnings.push(format!("{OLDER_SETTINGS} is the older name; rename it to {SETTINGS}"));
        }
        let keys = name.map(|name| layers(&root.join(name), &mut Vec::new())).transpose()?;
        let settings =
            Settings::new(&keys.unwrap_or_default()).context(name.unwrap_or(SETTINGS))?;
        for folder in [STATE_FOLDER, &settings.output].into_iter().filter(|it| *it != ".") {
            let path = inside(&root, folder)?;
            ensure!(
                !path.ancestors().any(Path::is_file),
                "{folder} cannot be a folder: a file is in the way"
            );
        }
        Ok(Store { root, settings })
    }

    pub fn state_path(id: &str, ending: &str) -> String {
        format!("{STATE_FOLDER}/{id}.{ending}")
    }

    pub fn plan_path(&self, name: &str) -> String {
        shown(&Path::new(&self.settings.output).join(name))
    }

    pub fn read(&self, path: &str) -> anyhow::Result<Option<Vec<u8>>> {
        match load::read_file(&self.root.join(path)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => read.map(Some).with_context(|| format!("cannot read {path}")),
        }
    }

    pub fn write_state(
        &self,
        id: &str,
        ending: &str,
        content: impl AsRef<[u8]>,
    ) -> anyhow::Result<()> {
        write_inside(&self.root.join(STATE_FOLDER), &format!("{id}.{ending}"), content.as_ref())
    }

    pub fn write_plan(&self, plan: &Plan) -> anyhow::Result<()> {
        write_inside(&self.root.join(&self.settings.output), &plan.name, &plan.bytes)
    }

    /// The first name in byte order that `fits`.
    fn first_in(&self, folder: &str, fits: impl Fn(&str) -> bool) -> Option<String> {
        let entries = std::fs::read_dir(self.root.join(folder)).ok()?.flatten();
        entries
            .filter_map(|entry| entry.file_name().into_string().ok())
            .filter(|name| fits(name))
            .min()
    }

    fn plan_name(&self, id: &str) -> Option<String> {
        let start = format!("{id}-");
        self.first_in(&self.settings.output, |name| {
            name.starts_with(&start) && name.ends_with(".md")
        })
    }

    pub fn is_taken(&self, id: &str) -> bool {
        let start = format!("{id}.");
        self.plan_name(id)
            .or_else(|| self.first_in(STATE_FOLDER, |name| name.starts_with(&start)))
            .is_some()
    }

    pub fn find_plan(&self, id: &str) -> anyhow::Result<Option<Plan>> {
        ensure!(
            is_id(id),
            "`{id}` is not a plan's id; give it in full, as in S-2026-03-04-7c1e\n\
             Each file in {} starts with its id.",
            self.settings.output
        );
        let Some(name) = self.plan_name(id) else { return Ok(None) };
        Ok(self.read(&self.plan_path(&name))?.map(|bytes| Plan { name, bytes }))
    }

    pub fn plan(&self, id: &str) -> anyhow::Result<Plan> {
        let output = &self.settings.output;
        match self.find_plan(id)? {
            Some(plan) => Ok(plan),
            None if self.is_taken(id) => {
                bail!("{id} has no plan in {output} yet; run `specmine plan resume {id}`")
            }
            None => bail!("unknown id: there is no {id}-*.md in {output}"),
        }
    }

    /// With the file's bytes.
    pub fn input(&self, id: &str) -> anyhow::Result<(Input, Vec<u8>)> {
        let path = Store::state_path(id, "input.md");
        let bytes = self.read(&path)?.with_context(|| format!("unknown id: there is no {path}"))?;
        let input = Input::parse(&frontmatter::normalize(&bytes), &self.settings);
        Ok((input.with_context(|| format!("{path} has no task under `## Task`"))?, bytes))
    }

    pub fn manifest(&self, path: &str) -> anyhow::Result<Option<Manifest>> {
        let parse = |bytes: Vec<u8>| serde_json::from_str(&frontmatter::normalize(&bytes));
        let manifest = self.read(path)?.map(parse).transpose();
        manifest.with_context(|| format!("{path} is not a manifest"))
    }

    /// The project's instructions for agents.
    pub fn guides(&self) -> Vec<Document> {
        let read = |name: &str| {
            let text = load::decode(load::read_file(&inside(&self.root, name).ok()?).ok()?);
            Some(Document { path: name.to_owned(), text })
        };
        GUIDES.into_iter().filter_map(read).collect()
    }
}

fn layers(path: &Path, children: &mut Vec<PathBuf>) -> anyhow::Result<Layer> {
    let name = shown(path);
    let bytes = load::read_file(path).with_context(|| format!("cannot read {name}"))?;
    let real = path.canonicalize()?;
    ensure!(!children.contains(&real), "`extends` goes round in a cycle through {name}");
    children.push(real);
    let layer = Layer::parse(&load::decode(bytes)).context(name.clone())?;
    match layer.parent().context(name)? {
        Some(parent) => Ok(layer.over(layers(&path.with_file_name("").join(parent), children)?)),
        None => Ok(layer),
    }
}
