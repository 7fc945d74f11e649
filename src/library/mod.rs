//! What outside code does, by its resolved path: the models under `queries/`.

mod check;
mod files;
mod grant;
pub mod http;
mod machine;
mod rows;
mod source;
mod usage;

pub use grant::GrantRow;
pub use machine::MachineRow;
pub use rows::*;
pub use source::{Key, Source, Start};

use crate::ir::{FileFacts, Imported, Language, Name};
use crate::load::{Document, SourceFile};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use usage::Usage;

pub struct Model {
    pub name: Name,
    path: String,
    pub language: Language,
    pub rows: Rows,
    pub stub: Option<SourceFile>,
    /// Whether the project, or a stub in use, imports the library.
    pub is_imported: bool,
}

/// One name of a `[[type]]` row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TypeId(u32);

struct KnownType {
    name: Name,
    model: usize,
    row: usize,
    /// Itself, then all that it inherits from, nearest first.
    lineage: Vec<TypeId>,
    nature: Option<Nature>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Table {
    Call,
    Clause,
    Field,
    Assign,
    Middleware,
    Annotation,
    Wire,
}

/// A row under one of its names.
struct Listed {
    model: usize,
    row: usize,
    name: Name,
    on: Vec<TypeId>,
}

#[derive(Default)]
pub struct Library {
    pub models: Vec<Model>,
    types: Vec<KnownType>,
    /// Both by the last part of a name.
    types_by_name: FxHashMap<Name, Vec<TypeId>>,
    actions: FxHashMap<Table, FxHashMap<Name, Vec<Listed>>>,
    /// The modules of all models. Only such a path can be what a row calls `default`.
    modules: FxHashSet<Name>,
    usage: Usage,
}

impl Rows {
    fn table(&self, table: Table) -> &[Action] {
        match table {
            Table::Call => &self.call,
            Table::Clause => &self.clause,
            Table::Field => &self.field,
            Table::Assign => &self.assign,
            Table::Middleware => &self.middleware,
            Table::Annotation => &self.annotation,
            Table::Wire => &self.wire,
        }
    }
}

impl Model {
    /// What is left of `path` after one of the library's modules.
    fn rest_of<'p>(&self, path: &'p str) -> Option<&'p str> {
        let rests = self.rows.modules.iter().filter(|module| !module.is_empty());
        let rests = rests.filter_map(|module| match path.strip_prefix(module.as_str())? {
            "" => Some("default"),
            rest => rest.strip_prefix(['.', '/']),
        });
        rests.min_by_key(|rest| rest.len())
    }

    pub fn holds(&self, path: &str) -> bool {
        self.rest_of(path).is_some()
    }

    /// Whether `path` is what this model calls `name`.
    pub fn names(&self, path: &str, name: &str) -> bool {
        let ends_in_it = |rest: &str| {
            let before = rest.strip_suffix(name);
            name == "*" || before.is_some_and(|it| it.is_empty() || it.ends_with(['.', '/']))
        };
        self.rest_of(path).is_some_and(ends_in_it) || path == name && self.gives_bare_names()
    }

    /// A name without a module is built in, or came with an import of everything.
    fn gives_bare_names(&self) -> bool {
        self.rows.modules.iter().any(|module| module.is_empty())
            || self.is_imported && matches!(self.language, Language::Java | Language::Rust)
    }

    pub fn is_imported_by(&self, facts: &FileFacts) -> bool {
        facts.imports.iter().any(|import| {
            let first = import.module.split([':', '.', '/']).next().unwrap_or_default();
            let item = if let Imported::Named(item) = &import.item { item } else { "" };
            self.rows.modules.iter().any(|module| module.starts_with(first))
                && self.holds(&format!("{}.{item}", import.module.replace("::", ".")))
        })
    }

    pub fn package(&self) -> &str {
        self.rows.package.as_ref().or(self.rows.modules.first()).unwrap_or(&self.name)
    }
}

pub fn last_part(path: &str) -> &str {
    path.bytes().rposition(|byte| matches!(byte, b'.' | b'/')).map_or(path, |at| &path[at + 1..])
}

fn first_part(path: &str) -> &str {
    path.bytes().position(|byte| matches!(byte, b'.' | b'/')).map_or(path, |at| &path[..at])
}

/// What these files import, by language and by the first part of the path.
fn imported_paths(files: &[(Language, &FileFacts)]) -> FxHashMap<(Language, Name), Vec<String>> {
    let mut distinct = FxHashSet::default();
    for (language, facts) in files {
        distinct.extend(facts.imports.iter().map(|import| {
            let item = if let Imported::Named(item) = &import.item { item } else { "" };
            (*language, import.module.as_str(), item)
        }));
    }
    let mut paths: FxHashMap<_, Vec<String>> = FxHashMap::default();
    for (language, module, item) in distinct {
        let path = format!("{}.{item}", module.replace("::", "."));
        paths.entry((language, first_part(&path).into())).or_default().push(path);
    }
    paths
}

impl Library {
    /// Fails with the file and the cause if a model is bad.
    pub fn new(languages: &[Language], user_files: &[Document]) -> anyhow::Result<Library> {
        let mut models = files::models(languages, user_files)?;
        let usage = Usage::number(&mut models);
        let modules = models.iter().flat_map(|it| it.rows.modules.iter().cloned()).collect();
        let mut library = Library { models, modules, usage, ..Library::default() };
        library.index_types();
        for model in 0..library.models.len() {
            library.index_actions(model);
        }
        for (at, model) in library.models.iter().enumerate() {
            if let Some(fault) = check::faults(&library, at) {
                anyhow::bail!("{}: {fault}", model.path);
            }
        }
        Ok(library)
    }

    /// Notes the libraries that these files import, and gives the stubs that are newly needed.
    pub fn note_imports(&mut self, files: &[(Language, &FileFacts)]) -> Vec<SourceFile> {
        let imported = imported_paths(files);
        let needed =
            self.models.iter_mut().filter(|model| !model.is_imported).filter_map(|model| {
                let near =
                    |module: &Name| imported.get(&(model.language, first_part(module).into()));
                let is_imported =
                    model.rows.modules.iter().filter_map(near).flatten().any(|it| model.holds(it));
                model.is_imported = is_imported;
                model.stub.clone().filter(|_| model.is_imported)
            });
        needed.collect()
    }

    fn index_types(&mut self) {
        for (model, own) in self.models.iter().enumerate() {
            for (row, listed) in own.rows.r#type.iter().enumerate() {
                for name in listed.names.iter().cloned() {
                    let id = TypeId(self.types.len() as u32);
                    self.types_by_name.entry(last_part(&name).into()).or_default().push(id);
                    self.types.push(KnownType {
                        name,
                        model,
                        row,
                        lineage: vec![id],
                        nature: None,
                    });
                }
            }
        }
        for at in 0..self.types.len() {
            let mut lineage = self.types[at].lineage.clone();
            let mut next = 0;
            while let Some(&id) = lineage.get(next) {
                let bases = self.type_row(id).extends.iter();
                let bases: Vec<_> =
                    bases.filter_map(|it| self.type_named(self.model_of(id), it)).collect();
                for base in bases {
                    lineage.extend((!lineage.contains(&base)).then_some(base));
                }
                next += 1;
            }
            self.types[at].nature = lineage.iter().find_map(|id| self.type_row(*id).is);
            self.types[at].lineage = lineage;
        }
    }

    fn index_actions(&mut self, model: usize) {
        use Table::*;
        for table in [Call, Clause, Field, Assign, Middleware, Annotation, Wire] {
            for (row, action) in self.models[model].rows.table(table).iter().enumerate() {
                let on: Vec<_> =
                    action.on.iter().filter_map(|it| self.type_named(model, it)).collect();
                for name in action.names.iter() {
                    let listed = Listed { model, row, name: name.clone(), on: on.clone() };
                    let by_name = self.actions.entry(table).or_default();
                    by_name.entry(last_part(name).into()).or_default().push(listed);
                }
            }
        }
    }

    /// The model that `OTHER:name` is in, if not `model` itself, and the name there.
    fn qualified<'n>(&self, model: usize, name: &'n str) -> Option<(usize, &'n str)> {
        let Some((other, name)) = name.split_once(':') else { return Some((model, name)) };
        let language = self.models[model].language;
        Some((self.models.iter().position(|it| it.name == other && it.language == language)?, name))
    }

    /// A type as a row of `model` names it.
    pub fn type_named(&self, model: usize, name: &str) -> Option<TypeId> {
        let (model, name) = self.qualified(model, name)?;
        let mut all = self.types_by_name.get(last_part(name))?.iter().copied();
        all.find(|id| self.model_of(*id) == model && self.types[id.0 as usize].name == name)
    }

    /// The names under which a row about `path` may be listed.
    fn names_for<'p>(&self, path: &'p str) -> impl Iterator<Item = &'p str> + use<'p> {
        [last_part(path)].into_iter().chain(self.modules.contains(path).then_some("default"))
    }

    /// The type at an outside path. The longest name that fits is the one that is meant.
    pub fn type_at(&self, language: Language, path: &str) -> Option<TypeId> {
        let fits = |id: &TypeId| {
            let known = &self.types[id.0 as usize];
            let model = &self.models[known.model];
            model.language == language && model.names(path, &known.name)
        };
        let named = self.names_for(path).filter_map(|name| self.types_by_name.get(name));
        let all = named.flatten().copied().filter(fits);
        all.min_by_key(|id| std::cmp::Reverse(self.types[id.0 as usize].name.len()))
    }

    pub fn type_name(&self, id: TypeId) -> &str {
        last_part(&self.types[id.0 as usize].name)
    }

    pub fn type_row(&self, id: TypeId) -> &TypeRow {
        let known = &self.types[id.0 as usize];
        &self.models[known.model].rows.r#type[known.row]
    }

    pub fn model_of(&self, id: TypeId) -> usize {
        self.types[id.0 as usize].model
    }

    pub fn lineage(&self, id: TypeId) -> &[TypeId] {
        &self.types[id.0 as usize].lineage
    }

    pub fn nature(&self, id: TypeId) -> Option<Nature> {
        self.types[id.0 as usize].nature
    }

    /// Whether the response can be sent through a value of these types.
    pub fn can_send(&self, types: &[TypeId]) -> bool {
        types.iter().any(|id| match self.type_row(*id).is {
            Some(Nature::Request) => {
                let rows = self.models[self.model_of(*id)].rows.call.iter();
                let mut on =
                    rows.filter(|row| row.does == Verb::Send).flat_map(|row| row.on.iter());
                on.any(|on| *on == self.types[id.0 as usize].name)
            }
            nature => nature == Some(Nature::Reply),
        })
    }

    fn listed(&self, table: Table, name: &str) -> &[Listed] {
        self.actions.get(&table).and_then(|rows| rows.get(name)).map_or(&[], Vec::as_slice)
    }

    fn action(&self, table: Table, listed: &Listed) -> &Action {
        &self.models[listed.model].rows.table(table)[listed.row]
    }

    /// The rows about the function, variable or annotation at an outside path.
    pub fn rows_at(&self, table: Table, language: Language, path: &str) -> Vec<&Action> {
        let fits = |listed: &&Listed| {
            let model = &self.models[listed.model];
            model.language == language && listed.on.is_empty() && model.names(path, &listed.name)
        };
        let named = self.names_for(path).chain(["*"]).map(|name| self.listed(table, name));
        let rows = named.flatten().filter(fits).map(|it| self.action(table, it));
        rows.filter(|row| row.on.is_empty()).collect()
    }

    /// The rows about a member of a value with these types, nearest first, then those for any.
    pub fn rows_on(
        &self,
        table: Table,
        language: Language,
        types: &[TypeId],
        name: &str,
    ) -> Vec<&Action> {
        let mut rows = Vec::new();
        for listed in [self.listed(table, name), self.listed(table, "*")] {
            for id in types {
                let own = listed.iter().filter(|it| it.on.contains(id));
                rows.extend(own.map(|it| self.action(table, it)));
            }
        }
        let ours = self.listed(table, name).iter().filter(|it| {
            let model = &self.models[it.model];
            model.language == language && (model.is_imported || model.gives_bare_names())
        });
        rows.extend(
            ours.map(|it| self.action(table, it)).filter(|row| row.on.iter().any(|on| on == "*")),
        );
        rows
    }

    /// The clauses of this name, in the query builders that the project uses.
    pub fn clauses(&self, language: Language, name: &str) -> Vec<&Action> {
        let is_used = |it: &&Listed| {
            // Rust needs no import, and values for SQL add to nothing but SQL.
            let binds = !self.action(Table::Clause, it).binds.is_empty();
            (self.models[it.model].is_imported || binds)
                && self.models[it.model].language == language
        };
        let listed = self.listed(Table::Clause, name).iter().filter(is_used);
        listed.map(|it| self.action(Table::Clause, it)).collect()
    }

    /// Whether a library in use writes a loaded row that was changed, without being told to.
    pub fn tracks_changes(&self, language: Language) -> bool {
        let mut used = self.models.iter().filter(|it| it.is_imported && it.language == language);
        used.any(|it| it.rows.tracks_changes)
    }

    fn has_annotation(&self, model: usize, name: &str) -> bool {
        self.qualified(model, name).is_some_and(|(model, name)| {
            self.listed(Table::Annotation, last_part(name))
                .iter()
                .any(|it| it.model == model && it.name == name)
        })
    }

    /// Whether `path` is the annotation that a row of `model` calls `name`.
    pub fn is_annotation(&self, model: usize, name: &str, path: &str) -> bool {
        let Some((model, name)) = self.qualified(model, name) else { return false };
        let is_it = self.models[model].names(path, name);
        let rows = self.listed(Table::Annotation, last_part(name)).iter();
        for listed in rows.filter(|it| is_it && it.model == model && it.name == name) {
            self.note_use(self.action(Table::Annotation, listed).id);
        }
        is_it
    }

    /// The models that serve a framework's requests; the framework's own comes last, as the others
    /// add to it.
    pub fn serving(&self, language: Language, framework: &str) -> Vec<&Model> {
        let serves = |model: &&Model| {
            model.language == language && model.rows.serves.iter().any(|it| it == framework)
        };
        let mut models: Vec<&Model> = self.models.iter().filter(serves).collect();
        models.sort_by_key(|model| model.name == framework);
        models
    }

    pub fn note_use(&self, row: RowId) {
        self.usage.note(row);
    }

    /// `python/django call 3` for each row, with whether this run has used it.
    pub fn usage(&self) -> impl Iterator<Item = (String, bool)> {
        self.usage.rows(&self.models)
    }
}
