//! The units of a program, and their names.

use super::entries::{self, Address, Placed, address_of, is_export};
use super::files::{self, Claim, Claims, Reach};
use super::modules::Modules;
use super::naming::code_prefix;
use super::overrides::Overrides;
use super::topic::{Basis, Topic, key_of, key_words};
use crate::config::Config;
use crate::entry::EntryPoints;
use crate::link::{FileId, Program};
use crate::load::Role;
use crate::model::Mined;
use crate::words::{is_plural, singular};
use std::collections::{BTreeMap, BTreeSet};

pub type UnitId = usize;

#[derive(Debug)]
pub struct Unit {
    /// In kebab case, and unique.
    pub name: String,
    /// What it is about, in the singular; units of different apps may share it.
    pub key: String,
    /// `name` without an app's prefix.
    pub words: Vec<String>,
    pub app: String,
    pub basis: Basis,
    /// Whether it has entry points other than exports, or is configured. Otherwise it is a module.
    pub is_feature: bool,
    /// Positions in `EntryPoints::entries`.
    pub entries: Vec<usize>,
    /// Tests too.
    pub files: Vec<FileId>,
}

/// Every entry point and every file is in exactly one unit.
#[derive(Debug)]
pub struct Units {
    pub all: Vec<Unit>,
    pub of_entry: Vec<UnitId>,
    of_file: Vec<(UnitId, Claim)>,
    reach: Vec<Reach>,
}

/// Makes a unit when its topic is first met. A configured one spans apps.
#[derive(Default)]
struct Registry {
    units: Vec<Unit>,
    ids: BTreeMap<(String, String), UnitId>,
}

impl Registry {
    fn unit(&mut self, app: &str, topic: &Topic, is_feature: bool) -> UnitId {
        let scope = if topic.basis == Basis::Configured { "/" } else { app };
        let id = *self.ids.entry((scope.to_owned(), topic.key.clone())).or_insert(self.units.len());
        if id == self.units.len() {
            self.units.push(Unit {
                name: String::new(),
                key: key_of(&topic.words),
                words: topic.words.clone(),
                app: app.to_owned(),
                basis: topic.basis,
                is_feature,
                entries: Vec::new(),
                files: Vec::new(),
            });
        }
        self.units[id].basis = self.units[id].basis.min(topic.basis);
        id
    }

    /// What would have had a configured capability's name joins it.
    fn configured_or(
        &mut self,
        config: &Config,
        app: &str,
        topic: &Topic,
        is_feature: bool,
    ) -> UnitId {
        let same = config
            .capabilities
            .keys()
            .map(|name| Topic::fixed(name, Basis::Configured))
            .find(|it| key_of(&it.words) == topic.key);
        match same.filter(|_| topic.basis != Basis::Configured) {
            Some(configured) => self.unit(app, &configured, true),
            None => self.unit(app, topic, is_feature),
        }
    }
}

impl Units {
    pub fn find(program: &Program, entries: &EntryPoints, mined: &Mined, config: &Config) -> Units {
        let overrides = Overrides::new(config);
        let modules = Modules::new(program);
        let mut placed = entries::place(program, &entries.entries, &overrides, &modules);
        let written = written_by_address(mined);
        super::balance::balance(&mut placed, &|it| {
            written.get(&address_of(program, it.entry)).cloned().unwrap_or_default()
        });
        let mut registry = Registry::default();
        let mut of_entry = vec![0; entries.entries.len()];
        for it in &placed {
            of_entry[it.index] = registry.configured_or(config, it.app, &it.topic, true);
            prefer_plural(&mut registry.units[of_entry[it.index]], it);
        }
        let reach = files::reach(program, &placed, &of_entry);
        let claims = Claims::new(program, &registry.units, &placed, &of_entry);
        let claimed: Vec<_> =
            program.file_ids().zip(&reach).map(|(file, reach)| claims.of(file, reach)).collect();
        let prefixes = code_prefixes(&placed);
        let serving: BTreeSet<&str> =
            placed.iter().map(|it| program.app_of(it.file).name.as_str()).collect();
        let mut of_file = Vec::new();
        for (file, claimed) in program.file_ids().zip(claimed) {
            let app = program.app_of(file).name.as_str();
            of_file.push(match (overrides.of_file(&program[file].source.path), claimed) {
                (Some(name), _) => (
                    registry.unit(app, &Topic::fixed(name, Basis::Configured), true),
                    Claim::Configured,
                ),
                (None, Some(claimed)) => claimed,
                (None, None) => {
                    let topic = modules.topic(file, serving.contains(app)).without(&prefixes);
                    (registry.configured_or(config, app, &topic, false), Claim::Module)
                }
            });
        }
        let mut units = Units { all: registry.units, of_entry, of_file, reach };
        units.gather(program, entries);
        units.name(program, &modules);
        units
    }

    pub fn of_file(&self, file: FileId) -> (UnitId, Claim) {
        self.of_file[file.0 as usize]
    }

    pub fn reach(&self, file: FileId) -> &Reach {
        &self.reach[file.0 as usize]
    }

    fn gather(&mut self, program: &Program, entries: &EntryPoints) {
        for (file, (unit, _)) in program.file_ids().zip(&self.of_file) {
            self.all[*unit].files.push(file);
        }
        for (index, entry) in entries.entries.iter().enumerate() {
            if is_export(entry) {
                self.of_entry[index] =
                    self.of_file(entry.handler.map_or(entry.file, |it| it.file)).0;
            }
            self.all[self.of_entry[index]].entries.push(index);
        }
    }

    /// Features choose first, and a module yields to them, so that no helper renames a feature.
    fn name(&mut self, program: &Program, modules: &Modules) {
        let rank = |unit: &Unit| {
            let has_code =
                unit.files.iter().any(|file| program[*file].source.role == Role::Production);
            (unit.basis != Basis::Configured, !unit.is_feature, !unit.is_feature && !has_code)
        };
        let mut sharing: BTreeMap<_, Vec<UnitId>> = BTreeMap::new();
        for (id, unit) in self.all.iter().enumerate() {
            sharing.entry((rank(unit), unit.key.clone())).or_default().push(id);
        }
        let (mut taken, mut taken_keys) = (BTreeSet::new(), BTreeSet::new());
        for ((_, key), ids) in sharing {
            let is_alone = taken_keys.insert(key) && ids.len() == 1;
            for id in ids {
                let unit = &mut self.all[id];
                let bare = unit.words.join("-");
                let short = prefixed(&modules.short_app_name(&unit.app), &unit.words);
                let folder = program
                    .apps
                    .iter()
                    .find(|app| app.name == unit.app)
                    .map_or("", |app| &app.folder);
                let long = prefixed(
                    &super::topic::words_of(&format!("{folder} {}", unit.app)),
                    &unit.words,
                );
                let plain = (is_alone || unit.basis == Basis::Configured).then_some(bare);
                let mut name = plain
                    .into_iter()
                    .chain([short])
                    .find(|name| !taken.contains(name))
                    .unwrap_or(long);
                while !taken.insert(name.clone()) {
                    name.push_str("-module");
                }
                unit.name = name;
            }
        }
    }
}

/// The keys of the entities that each entry point writes.
fn written_by_address(mined: &Mined) -> BTreeMap<Address<'_>, Vec<String>> {
    let mut written = BTreeMap::new();
    for block in mined.blocks.iter().filter(|it| !it.writes.is_empty()) {
        let keys: BTreeSet<String> =
            block.writes.iter().map(|it| key_words(&it.entity).join("-")).collect();
        for label in &block.entries {
            let address = (block.app.as_str(), label.clone(), block.handler_file.as_str());
            written.insert(address, Vec::from_iter(keys.iter().cloned()));
        }
    }
    written
}

fn code_prefixes(placed: &[Placed]) -> BTreeSet<String> {
    let of = |it: &Placed| code_prefix(it.surroundings[0], &key_words(&it.entry.label()));
    placed.iter().filter(|it| it.is_route()).filter_map(of).collect()
}

/// `admin-brands`; but the `orders` of the app `order` stay `orders`.
fn prefixed(app: &[String], words: &[String]) -> String {
    let is_said = |word: &String, among: &[String]| {
        among.iter().any(|other| singular(other) == singular(word))
    };
    if app.len() > words.len() && words.iter().all(|word| is_said(word, app)) {
        return app.join("-");
    }
    let prefix = app.iter().filter(|word| !is_said(word, words));
    prefix.chain(words).map(String::as_str).collect::<Vec<_>>().join("-")
}

/// `OrderController` serves `orders` if a path says so.
fn prefer_plural(unit: &mut Unit, placed: &Placed) {
    let Some(last) = unit.words.last_mut().filter(|_| unit.basis != Basis::Configured) else {
        return;
    };
    let mut said = placed.resources.iter().flatten().chain(placed.topic.words.last());
    if let Some(plural) = said.find(|word| is_plural(word) && singular(word) == *last) {
        last.clone_from(plural);
    }
}
