//! Chooses the units that a stakeholder would recognise, and finds the one that a page or a stray
//! file belongs to.

use super::Subject;
use super::report::Located;
use super::slices::file_at;
use super::unit::exports;
use crate::entry::{Entry, EntryKind, Trigger};
use crate::group::{
    self, Claim, Unit, UnitId, file_stem, is_aside, key_of, longest_known, subject_words,
};
use crate::link::FileId;
use crate::link::paths::folder_of;
use crate::load::Role;
use rustc_hash::FxHashMap;

/// Features; and modules that have pages, or exports in a library.
pub fn choose(subject: Subject, page_homes: &[Option<UnitId>]) -> Vec<UnitId> {
    let Subject { program, units, .. } = subject;
    let is_product = |file: FileId| {
        program[file].source.role == Role::Production && !is_aside(&program[file].source.path)
    };
    let serves = |entry: &Entry| {
        !group::is_export(entry)
            && !is_aside(&program[entry.file].source.path)
            && !is_command(entry)
    };
    let is_library = !subject.entries.entries.iter().any(serves);
    let has_code = |unit: &Unit, exported: bool| {
        let offers = |file: &FileId| match exported {
            true => exports(&program[*file]).next().is_some(),
            false => program[*file].facts.decls.iter().any(|decl| decl.flags.is_symbol),
        };
        unit.files.iter().any(|file| is_product(*file) && offers(file))
    };
    let is_recognised = |id: UnitId| {
        let unit = &units.all[id];
        let is_offered = unit.key != "shared" && is_library && has_code(unit, true);
        unit.is_feature || page_homes.contains(&Some(id)) || is_offered
    };
    let mut chosen: Vec<UnitId> = (0..units.all.len()).filter(|id| is_recognised(*id)).collect();
    if chosen.is_empty() {
        chosen = (0..units.all.len()).filter(|id| has_code(&units.all[*id], false)).collect();
    }
    chosen.sort_by_key(|id| &units.all[*id].name);
    chosen
}

fn is_command(entry: &Entry) -> bool {
    matches!(entry.trigger, Trigger::Other { kind: EntryKind::Cli, .. })
}

pub type ByKey<'a> = FxHashMap<&'a str, Vec<UnitId>>;

/// Of the units that share a key, the busiest feature comes first.
pub fn units_by_key<'a>(subject: Subject<'a>) -> ByKey<'a> {
    let all = &subject.units.all;
    let mut ids: Vec<UnitId> = (0..all.len()).collect();
    ids.sort_by_key(|id| (!all[*id].is_feature, std::cmp::Reverse(all[*id].entries.len())));
    let mut by_key = ByKey::default();
    ids.into_iter().for_each(|id| by_key.entry(&all[id].key).or_default().push(id));
    by_key
}

/// The feature in another app that a file is named after: its screens, its client, its tables.
pub fn namesake(subject: Subject, by_key: &ByKey, file: FileId) -> Option<UnitId> {
    let Subject { program, units, .. } = subject;
    let path = &program[file].source.path;
    if units.of_file(file).1 != Claim::Module || is_aside(path) || units.reach(file).is_wide() {
        return None;
    }
    let feature =
        |key: &str| by_key.get(key)?.first().copied().filter(|unit| units.all[*unit].is_feature);
    // The folders above its app, such as `packages`, say nothing of it.
    let above = folder_of(&program.app_of(file).folder);
    let folders = folder_of(path).strip_prefix(above).unwrap_or_default().rsplit('/');
    let by_folder = || folders.clone().find_map(|folder| feature(&key_of(&subject_words(folder))));
    feature(&key_of(&subject_words(file_stem(path)))).or_else(by_folder)
}

/// The feature that a page's path names, else the module that it does.
pub fn page_home(subject: Subject, by_key: &ByKey, page: &Located) -> Option<UnitId> {
    let Subject { program, units, .. } = subject;
    let resources = group::resources(&page.name);
    let topic = group::path_topic(&resources)?;
    let find = |is_fit: &dyn Fn(&Unit) -> bool| {
        let named =
            |key: &str| by_key.get(key)?.iter().copied().find(|unit| is_fit(&units.all[*unit]));
        [&topic.words].into_iter().chain(&resources).find_map(|words| longest_known(words, named))
    };
    let app = &program.app_of(file_at(program, &page.file)?).name;
    find(&|unit| unit.is_feature).or_else(|| find(&|unit| unit.app == *app))
}
