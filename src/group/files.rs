//! Finds the feature that each file belongs to: by its handlers, its name, or who calls it.

use super::entries::{Placed, longest_known};
use super::modules::{file_stem, folders_within};
use super::topic::{Basis, is_noise, key_of, subject_words, words_of};
use super::units::{Unit, UnitId};
use crate::link::paths::{file_name, folder_of};
use crate::link::{DeclRef, FileId, Program};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// Why a file is in its unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    Configured,
    Handlers,
    Folder,
    Name,
    /// Only this unit's entry points lead to most of it.
    Calls,
    /// No feature claims it, so it is in the unit of its module.
    Module,
}

/// The units whose entry points lead to some code. Past a few, which ones no longer matters.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reach {
    units: [UnitId; Reach::MANY],
    count: usize,
    /// Of a file: the unit that alone leads to most of the functions that any unit leads to.
    main: Option<UnitId>,
}

impl Reach {
    const MANY: usize = 4;

    pub fn units(&self) -> &[UnitId] {
        &self.units[..self.count]
    }

    pub fn is_wide(&self) -> bool {
        self.count == Self::MANY
    }

    /// Whether that was news.
    fn add(&mut self, unit: UnitId) -> bool {
        let is_new = !self.is_wide() && !self.units().contains(&unit);
        if is_new {
            self.units[self.count] = unit;
            self.count += 1;
        }
        is_new
    }
}

/// For each file. A function is visited a few times at most, however many units there are.
pub fn reach(program: &Program, placed: &[Placed], of_entry: &[UnitId]) -> Vec<Reach> {
    let mut functions: FxHashMap<DeclRef, Reach> = FxHashMap::default();
    let mut files = vec![Reach::default(); program.files.len()];
    for it in placed {
        let unit = of_entry[it.index];
        let mut pending: Vec<DeclRef> = it.entry.handler.into_iter().collect();
        while let Some(function) = pending.pop() {
            if functions.entry(function).or_default().add(unit) {
                files[function.file.0 as usize].add(unit);
                pending.extend(program.callees(function));
            }
        }
    }
    let mut callers: FxHashMap<FileId, Vec<Option<UnitId>>> = FxHashMap::default();
    for (function, reach) in functions.iter().filter(|(it, _)| !files[it.file.index()].is_wide()) {
        let only = (reach.count == 1).then_some(reach.units[0]);
        callers.entry(function.file).or_default().push(only);
    }
    for (file, callers) in callers {
        let is_main = |unit: &&UnitId| {
            callers.iter().filter(|only| **only == Some(**unit)).count() * 4 >= callers.len() * 3
        };
        let reach = &mut files[file.index()];
        reach.main = reach.units().iter().find(is_main).copied();
    }
    files
}

pub struct Claims<'a> {
    program: &'a Program,
    units: &'a [Unit],
    by_key: FxHashMap<&'a str, Vec<UnitId>>,
    /// By app.
    services: FxHashMap<&'a str, UnitId>,
    /// How many handlers each unit has in a file.
    handlers: FxHashMap<FileId, BTreeMap<UnitId, usize>>,
    /// The unit of a folder that is named after it or holds its handlers alone.
    folders: FxHashMap<&'a str, Option<UnitId>>,
}

impl<'a> Claims<'a> {
    pub fn new(
        program: &'a Program,
        units: &'a [Unit],
        placed: &[Placed],
        of_entry: &[UnitId],
    ) -> Self {
        let mut claims = Claims {
            program,
            units,
            by_key: FxHashMap::default(),
            services: FxHashMap::default(),
            handlers: FxHashMap::default(),
            folders: FxHashMap::default(),
        };
        for (id, unit) in units.iter().enumerate() {
            claims.by_key.entry(&unit.key).or_default().push(id);
            claims.services.extend((unit.basis == Basis::Service).then_some((&*unit.app, id)));
        }
        for it in placed {
            let unit = of_entry[it.index];
            *claims.handlers.entry(it.file).or_default().entry(unit).or_default() += 1;
            let path = &program[it.file].source.path;
            for folder in path.match_indices('/').map(|(end, _)| &path[..end]) {
                let owner = claims.folders.entry(folder).or_insert(Some(unit));
                *owner = owner.filter(|owner| *owner == unit);
            }
        }
        claims
    }

    pub fn of(&self, file: FileId, reach: &Reach) -> Option<(UnitId, Claim)> {
        let by_name = self.by_name(file, reach);
        if let Some(counts) = self.handlers.get(&file) {
            let busiest =
                counts.iter().rev().max_by_key(|(_, count)| **count).map(|(unit, _)| *unit);
            return by_name
                .filter(|unit| counts.contains_key(unit))
                .or(busiest)
                .map(|unit| (unit, Claim::Handlers));
        }

        let in_folder = |unit| (unit, Claim::Folder);
        (self.by_service(file).or_else(|| self.by_home(file)).map(in_folder))
            .or(by_name.map(|unit| (unit, Claim::Name)))
            .or_else(|| self.by_folder_name(file, reach).map(in_folder))
            .or(reach.main.map(|unit| (unit, Claim::Calls)))
            .or_else(|| self.by_app(file, reach).map(in_folder))
    }

    /// Code laid out by feature: a folder above the file has this unit's handlers, no other's, and
    /// its name.
    fn by_home(&self, file: FileId) -> Option<UnitId> {
        let mut folder = folder_of(&self.program[file].source.path);
        while !folder.is_empty() {
            if let Some(owner) = self.folders.get(folder) {
                let unit = (*owner)?;
                let words = words_of(folder.rsplit('/').next()?);
                if longest_known(&words, |key| (key == self.units[unit].key).then_some(()))
                    .is_some()
                {
                    return Some(unit);
                }
            }
            folder = folder_of(folder);
        }
        None
    }

    /// The unit that is the file's whole app, or the service whose API or contracts that app holds.
    fn by_service(&self, file: FileId) -> Option<UnitId> {
        let app = &self.program.app_of(file).name;
        let owner = ["-api", "-contracts", "-client"].iter().find_map(|end| app.strip_suffix(end));
        self.services.get(app.as_str()).or_else(|| self.services.get(owner?)).copied()
    }

    /// The rest of a service that is named after one of its units.
    fn by_app(&self, file: FileId, reach: &Reach) -> Option<UnitId> {
        let app = self.program.app_of(file);
        let name = Some(file_name(&app.folder)).filter(|_| !reach.is_wide())?;
        let at_home = |key: &str| {
            self.by_key.get(key)?.iter().copied().find(|unit| self.units[*unit].app == app.name)
        };
        let words = words_of(name);
        words
            .last()
            .filter(|last| *last == "service")
            .and_then(|_| longest_known(&subject_words(name), at_home))
    }

    fn by_name(&self, file: FileId, reach: &Reach) -> Option<UnitId> {
        let stem = file_stem(&self.program[file].source.path);
        let mut words = words_of(stem);
        // `PostService` is about posts, but `OrderService` is not about services.
        let first = words
            .first()
            .cloned()
            .filter(|first| is_noise(first) && subject_words(stem).is_empty() && words.len() > 1);
        words.retain(|word| !is_noise(word));
        let whole = || self.named(&key_of(&words_of(stem)), file, reach);
        whole()
            .or_else(|| longest_known(&words, |key| self.named(key, file, reach)))
            .or_else(|| self.named(&key_of(&[first?]), file, reach))
    }

    fn by_folder_name(&self, file: FileId, reach: &Reach) -> Option<UnitId> {
        folders_within(self.program, file)
            .rev()
            .find_map(|name| self.named(&key_of(&subject_words(name)), file, reach))
    }

    /// The unit with this key in the file's app; in a library, one elsewhere that calls into it.
    fn named(&self, key: &str, file: FileId, reach: &Reach) -> Option<UnitId> {
        let candidates = self.by_key.get(key)?.iter().copied();
        let app = &self.program.app_of(file).name;
        let at_home = candidates.clone().find(|unit| self.units[*unit].app == *app);
        let is_library = || self.units.iter().all(|unit| unit.app != *app);
        at_home.or_else(|| {
            candidates.clone().find(|unit| reach.units().contains(unit) && is_library())
        })
    }
}
