//! Gathers what is known of each unit in the report.

use super::Subject;
use super::choice::{choose, namesake, page_home, units_by_key};
use super::report::{Located, Project};
use super::spelling::spelled;
use crate::entry::Entry;
use crate::group::{self, Basis, Unit, UnitId, address_of, key_of, longest_known, subject_words};
use crate::link::{FileId, Program};
use crate::load::Role;
use crate::model::Block;
use crate::words::{capitalize, join, ranked, split};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

pub struct Slice<'a> {
    pub unit: &'a Unit,
    pub name: String,
    /// The unit's words as its code spells them: "API keys" for `/apikeys`.
    pub words: Vec<String>,
    pub entries: Vec<&'a Entry>,
    /// The Requirement of each entry point.
    pub served: Vec<Option<&'a Block>>,
    /// Its own source files, and those that hold its handlers.
    pub files: BTreeSet<FileId>,
    pub tests: Vec<FileId>,
    pub pages: Vec<Located>,
    pub flags: Vec<Located>,
    /// The Requirements of its entry points; failing those, of its files.
    pub blocks: Vec<&'a Block>,
    /// The commonest first.
    pub entities: Vec<&'a str>,
}

pub struct Slices<'a> {
    pub subject: Subject<'a>,
    pub program: &'a Program,
    /// By name.
    pub all: Vec<Slice<'a>>,
    of_file: Vec<Option<usize>>,
    pub unplaced_pages: Vec<Located>,
}

impl<'a> Slices<'a> {
    pub fn new(subject: Subject<'a>, project: &Project) -> Self {
        let Subject { program, units, entries, .. } = subject;
        let by_key = units_by_key(subject);
        let page_homes: Vec<Option<UnitId>> =
            project.pages.iter().map(|page| page_home(subject, &by_key, page)).collect();
        let chosen = choose(subject, &page_homes);
        let position: FxHashMap<UnitId, usize> =
            chosen.iter().enumerate().map(|(at, unit)| (*unit, at)).collect();
        let slice = |id: &UnitId| {
            let unit = &units.all[*id];
            let entries: Vec<&Entry> =
                unit.entries.iter().map(|at| &entries.entries[*at]).collect();
            Slice {
                unit,
                name: String::new(),
                words: Vec::new(),
                files: entries.iter().map(|entry| handler_file(entry)).collect(),
                entries,
                served: Vec::new(),
                tests: Vec::new(),
                pages: Vec::new(),
                flags: Vec::new(),
                blocks: Vec::new(),
                entities: Vec::new(),
            }
        };
        let home = |file| {
            position
                .get(&units.of_file(file).0)
                .or_else(|| position.get(&namesake(subject, &by_key, file)?))
                .copied()
        };
        let (all, of_file) =
            (chosen.iter().map(slice).collect(), program.file_ids().map(home).collect());
        let mut slices = Slices { subject, program, all, of_file, unplaced_pages: Vec::new() };
        for (page, home) in project.pages.iter().zip(page_homes) {
            match home.and_then(|unit| position.get(&unit)) {
                Some(&at) => slices.all[at].pages.push(page.clone()),
                None => slices.unplaced_pages.push(page.clone()),
            }
        }
        slices.place_tests_by_calls();
        slices.gather_files(&project.feature_flags);
        slices.gather_blocks();
        slices.drop_ubiquitous_entities();
        slices.name();
        slices
    }

    pub fn of_file(&self, file: FileId) -> Option<usize> {
        self.of_file[file.index()]
    }

    pub fn path(&self, file: FileId) -> &'a str {
        &self.program[file].source.path
    }

    pub fn is_test(&self, file: FileId) -> bool {
        self.program[file].source.role == Role::Test
    }

    pub fn is_example(&self, slice: &Slice) -> bool {
        let app = self.program.apps.iter().find(|app| app.name == slice.unit.app);
        slice.unit.basis == Basis::Service && app.is_some_and(group::is_example)
    }

    /// A test that is named after nothing belongs to the unit that gets most of its calls.
    fn place_tests_by_calls(&mut self) {
        let mut called: FxHashMap<FileId, Vec<usize>> = FxHashMap::default();
        for site in self.program.call_sites() {
            if self.is_test(site.from.file)
                && self.of_file(site.from.file).is_none()
                && !self.is_test(site.to.file)
            {
                called.entry(site.from.file).or_default().extend(self.of_file(site.to.file));
            }
        }
        for (file, targets) in called {
            let has_majority =
                |best: &usize| targets.iter().filter(|at| *at == best).count() * 2 > targets.len();
            self.of_file[file.index()] =
                ranked(targets.iter().copied()).first().copied().filter(has_majority);
        }
    }

    fn gather_files(&mut self, flags: &[Located]) {
        for file in self.program.file_ids() {
            match self.of_file(file) {
                Some(at) if self.is_test(file) => self.all[at].tests.push(file),
                Some(at) => drop(self.all[at].files.insert(file)),
                None => {}
            }
        }
        for flag in flags {
            let words = subject_words(&flag.name);
            let named = longest_known(&words, |key| {
                self.all.iter().position(|slice| slice.unit.key == key)
            });
            if let Some(at) = named.or_else(|| self.of_file(file_at(self.program, &flag.file)?)) {
                self.all[at].flags.push(flag.clone());
            }
        }
    }

    fn gather_blocks(&mut self) {
        let mut by_address = FxHashMap::default();
        let mut by_file: Vec<Vec<&Block>> = vec![Vec::new(); self.all.len()];
        for block in self.subject.mined.blocks.iter().filter(|block| !block.scenarios.is_empty()) {
            let address = |label: &String| (&*block.app, label.clone(), &*block.handler_file);
            by_address.extend(block.entries.iter().map(|label| (address(label), block)));
            if let Some(at) =
                file_at(self.program, &block.source).and_then(|file| self.of_file(file))
            {
                by_file[at].push(block);
            }
        }
        for (slice, of_files) in self.all.iter_mut().zip(by_file) {
            let block_of =
                |entry: &&Entry| by_address.get(&address_of(self.program, entry)).copied();
            slice.served = slice.entries.iter().map(block_of).collect();
            // A handler that serves many routes is named after its first, which may be elsewhere.
            let own = slice.entries.iter().zip(&slice.served).filter_map(|(entry, block)| {
                block.filter(|block| block.entries[0] == entry.label())
            });
            slice.blocks = own.collect();
            if slice.served.iter().all(Option::is_none) {
                slice.blocks = of_files;
            }
            slice.entities = ranked(
                slice
                    .blocks
                    .iter()
                    .flat_map(|block| block.entities.iter().take(2))
                    .map(String::as_str),
            );
        }
    }

    /// An envelope that every response comes in, or the caller, tells no unit from another.
    fn drop_ubiquitous_entities(&mut self) {
        let mut users: FxHashMap<&str, usize> = FxHashMap::default();
        self.all
            .iter()
            .flat_map(|slice| &slice.entities)
            .for_each(|entity| *users.entry(entity).or_default() += 1);
        let most = (self.all.len() / 3).max(4);
        for slice in &mut self.all {
            let key = &slice.unit.key;
            slice
                .entities
                .retain(|entity| users[entity] <= most || key_of(&subject_words(entity)) == *key);
        }
    }

    fn name(&mut self) {
        let mut seen = BTreeSet::new();
        for slice in &mut self.all {
            let spell = |words: &[String]| -> Vec<String> {
                let said = words.iter().filter(|word| *word != "impl" || words.len() == 1);
                said.flat_map(|word| spelled(self.program, &slice.files, word)).collect()
            };
            slice.words = spell(&slice.unit.words);
            slice.name = capitalize(&join(&spell(&split(&slice.unit.name))));
            if slice.unit.name == "app" && !slice.unit.is_feature {
                slice.name = "Top level".to_owned();
            }
            // Abbreviations are spelled out in names, so two capabilities can read alike.
            if !seen.insert(slice.name.clone()) {
                slice.name = format!("{} ({})", slice.name, slice.unit.name);
            }
        }
    }
}

pub fn handler_file(entry: &Entry) -> FileId {
    entry.controller.or(entry.handler).map_or(entry.file, |handler| handler.file)
}

pub fn file_at(program: &Program, path: &str) -> Option<FileId> {
    let position =
        program.files.binary_search_by(|file| file.source.path.as_str().cmp(path)).ok()?;
    Some(FileId(position as u32))
}
