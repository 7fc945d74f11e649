//! The program with a summary of each function, and the tables that are about all of it.

use super::dispatch::Dispatch;
use super::outside::Outside;
use super::recall::Slot;
use super::roles::{Part, code_prefixes, part_of};
use super::rule::{Answer, Summary};
use super::vocabulary::type_words;
use crate::cache::{ByFile, Journal, Key, Shared, Subject, Versions, Watched};
use crate::config::Config;
use crate::ir::{DeclId, DeclKind, Mark, NodeId, NodeKind};
use crate::library::Library;
use crate::link::{ByDecl, DeclRef, FileId, Meaning, NodeRef, Program, Type};
use crate::load::Role;
use crate::summary::digest::Digest;
use crate::term::{Label, Sort, Term};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

/// A change in any field makes the next run work everything out again. One that is skipped must
/// instead note its readers, and have a digest in `add_watched`.
#[derive(Serialize)]
pub struct World<'p> {
    #[serde(skip)]
    pub program: &'p Program,
    #[serde(skip)]
    pub library: &'p Library,
    pub outside: Outside,
    #[serde(skip)]
    pub config: &'p Config,
    #[serde(skip)]
    files: ByFile<FileTables<'p>>,
    /// The declarations of each level, from the first.
    #[serde(skip)]
    pub(super) layers: Vec<Vec<DeclRef>>,
    /// The fields and variables that something assigns to.
    #[serde(skip)]
    pub assigned: ByDecl<()>,
    /// The functions that more than one other calls.
    #[serde(skip)]
    pub shared: ByDecl<()>,
    #[serde(skip)]
    pub stored: ByDecl<()>,
    #[serde(skip)]
    pub parts: ByDecl<Part>,
    /// The names of the entities, by the words for one of them.
    pub models: FxHashMap<String, String>,
    /// Abbreviations of modules or tables that most entities' names start with: `Oms` in
    /// `OmsOrder`.
    pub code_prefixes: Vec<String>,
    /// The functions of Rust's `From` impls.
    #[serde(skip)]
    pub conversions: Watched<Vec<DeclRef>>,
    pub dispatch: Dispatch,
    pub wire: crate::declared::wire::Settings,
    #[serde(skip)]
    pub tables: Watched<super::tables::Tables>,
    pub(super) settings_files: Vec<FileId>,
    /// Steps of a request's path, and answers to errors, that routes have in common.
    #[serde(skip)]
    pub steps: Shared<Summary>,
    #[serde(skip)]
    pub answers: Shared<Answer>,
    #[serde(skip)]
    pub sayings: Shared<Said>,
    #[serde(skip)]
    pub(super) journal: Option<Journal>,
}

/// A term in words, with what its speaker noted.
pub struct Said {
    pub text: String,
    pub last_resorts: Vec<(String, bool)>,
}

#[derive(Default)]
struct FileTables<'p> {
    /// By declaration. A function may use only the summaries of lower levels: that cuts cycles
    /// in the same place on any number of threads.
    levels: Vec<u32>,
    summaries: Vec<Slot>,
    marks: FxHashMap<NodeId, &'p Mark>,
}

/// What one file's declarations refer to and write to.
#[derive(Default)]
struct Uses {
    needs: Vec<Vec<DeclRef>>,
    writes: Vec<DeclRef>,
    /// Those of its functions that more than one other calls.
    shared: Vec<DeclRef>,
}

const UNSEEN: u32 = 0;
/// Above every function: for closures that are run alone, once all summaries are there.
pub const TOP_LEVEL: u32 = u32::MAX;

impl<'p> World<'p> {
    /// Files for which `is_read` is false are left without summaries.
    pub fn new(
        program: &'p Program,
        library: &'p Library,
        config: &'p Config,
        is_read: &(dyn Fn(FileId) -> bool + Sync),
    ) -> Self {
        let stores = super::tables::Tables::new(program, library);
        let ids: Vec<FileId> = program.file_ids().chain(program.stub_ids()).collect();
        let is_read = |file: FileId| {
            !program.is_stub(file) && program[file].source.role != Role::Test && is_read(file)
        };
        let decls = || {
            ids.iter()
                .filter(|&&file| is_read(file))
                .flat_map(|&file| program[file].facts.decl_ids().map(move |decl| file.decl(decl)))
        };
        let dispatch = Dispatch::new(program, &decls().collect::<Vec<_>>());
        let uses: Vec<Uses> =
            ids.par_iter()
                .map(|&file| {
                    if is_read(file) { uses_of(program, &dispatch, file) } else { Uses::default() }
                })
                .collect();
        let mut files: Vec<FileTables> = ids
            .iter()
            .zip(&uses)
            .map(|(&file, uses)| tables(program, file, uses.needs.len()))
            .collect();
        let layers = layers(program, &uses, &mut files);
        let stored: ByDecl<()> = stores.all.iter().filter_map(|it| it.decl).collect();
        let types: Vec<DeclRef> = decls().filter(|decl| program[*decl].kind.is_type()).collect();
        let parts: Vec<_> = types
            .par_iter()
            .map(|&class| (class, part_of(program, class, stored.contains(&class))))
            .collect();
        let conversions = decls().filter(|decl| program[*decl].name == "from").collect();
        let holds_settings = |file: &FileId| {
            let mut parts = program[*file].source.path.rsplit(['/', '.']).take(3);
            let facts = &program[*file].facts;
            let mut own = facts[crate::ir::DeclId::MODULE].children.iter();
            is_read(*file)
                && (parts.any(|part| part == "settings")
                    || own.any(|it| {
                        matches!(facts[*it].name.as_str(), "ROOT_URLCONF" | "INSTALLED_APPS")
                    }))
        };
        let mut world = World {
            program,
            library,
            outside: Outside::new(program, library, &types),
            config,
            files: files.into(),
            layers,
            assigned: uses.iter().flat_map(|it| &it.writes).copied().collect(),
            shared: uses.iter().flat_map(|it| &it.shared).copied().collect(),
            stored,
            parts: parts.into_iter().collect(),
            models: FxHashMap::default(),
            code_prefixes: Vec::new(),
            conversions: Watched::new(Subject::Conversions, conversions),
            dispatch,
            wire: crate::declared::wire::Settings::new(program),
            tables: Watched::new(Subject::Tables, stores),
            steps: Shared::default(),
            answers: Shared::default(),
            sayings: Shared::default(),
            journal: None,
            settings_files: ids.iter().copied().filter(holds_settings).collect(),
        };
        let classes = decls().filter(|decl| {
            matches!(program[*decl].kind, DeclKind::Class | DeclKind::Interface)
                && world.is_entity(*decl)
        });
        let classes: Vec<DeclRef> = classes.collect();
        world.models = models(program, classes.iter().map(|class| program[*class].name.as_str()));
        world.tables.add_classes(program, classes);
        world.code_prefixes = code_prefixes(&world.models);
        world
    }

    pub(super) fn add_watched(&self, versions: &mut Versions) {
        for (at, file) in self.files.iter().enumerate() {
            versions.add_to_file(at, Key::of_value(&(at, &file.levels)));
        }
        self.assigned.add_to(versions, "assigned");
        self.shared.add_to(versions, "shared");
        self.stored.add_to(versions, "stored");
        self.parts.add_to(versions, "parts");
        versions.add(Subject::Conversions, &*self.conversions);
        versions.add(Subject::Tables, &*self.tables);
    }

    pub(super) fn slot(&self, decl: DeclRef) -> Option<&Slot> {
        self.files[decl.file.index()].summaries.get(decl.decl.index())
    }

    pub fn is_read(&self, file: FileId) -> bool {
        self.program.is_stub(file) || !self.files[file.index()].summaries.is_empty()
    }

    pub fn level(&self, decl: DeclRef) -> u32 {
        self.files[decl.file.0 as usize].levels.get(decl.decl.index()).copied().unwrap_or(TOP_LEVEL)
    }

    pub fn mark(&self, node: NodeRef) -> Option<&'p Mark> {
        self.files[node.file.0 as usize].marks.get(&node.node).copied()
    }

    /// The fingerprint of a term, as seen from a function at `level`.
    pub fn digest(&self, term: &Term, level: u32) -> u64 {
        let body_of =
            |decl: DeclRef| self.summary_below(decl, level).map_or(0, |summary| summary.digest);
        Digest { world: self, body_of: &body_of }.of(term)
    }

    pub fn label(&self, ty: &Type) -> Label {
        let of = |sort: Sort| Label { sort, ..Label::default() };
        match ty {
            Type::Text => of(Sort::Text),
            Type::Number => of(Sort::Number),
            Type::Bool => of(Sort::Bool),
            Type::Project(decl, _) => {
                let is_object =
                    matches!(self.program[*decl].kind, DeclKind::Class | DeclKind::Interface);
                Label {
                    entity: Some(*decl),
                    ..of(if is_object { Sort::Object } else { Sort::Unknown })
                }
            }
            Type::External(path, _) => self.label_of_outside(path),
            Type::AllOf(parts) | Type::AnyOf(parts) => {
                let outside = parts.iter().find_map(|part| self.label(part).outside);
                Label { outside, ..Label::default() }
            }
            Type::List(element) => {
                Label { sort: Sort::Collection, outside: None, ..self.label(element) }
            }
            Type::Map(entry) => {
                Label { sort: Sort::Collection, outside: None, ..self.label(&entry.1) }
            }
            Type::Optional(inner) => match self.label(inner) {
                label if label.sort == Sort::Object => label,
                label => Label { sort: Sort::OptionalScalar, ..label },
            },
            Type::Fallible(both) => self.label(&both.0),
            Type::Tuple(parts)
                if parts.len() == 2
                    && (is_go_error(&parts[1])
                        || parts[1] == Type::Bool && matches!(parts[0], Type::Project(..))) =>
            {
                self.label(&parts[0])
            }
            _ => Label::default(),
        }
    }
}

/// Of several types with the same words, the shortest name is the entity itself.
fn models<'n>(
    program: &'n Program,
    classes: impl Iterator<Item = &'n str>,
) -> FxHashMap<String, String> {
    let schemas = program.documents.iter().filter(|document| document.path.ends_with(".prisma"));
    let in_schemas = schemas
        .flat_map(|schema| schema.text.lines())
        .filter_map(|line| line.strip_prefix("model ")?.split_whitespace().next());
    let mut names: Vec<&str> = classes.chain(in_schemas).collect();
    names.sort_by_key(|name| std::cmp::Reverse((name.len(), *name)));
    names
        .into_iter()
        .map(|name| (crate::words::singular(&type_words(name).join(" ")), name.to_owned()))
        .collect()
}

pub fn is_go_error(ty: &Type) -> bool {
    matches!(ty, Type::External(name, _) if name == "error")
}

/// The declaration that is summarised for code in `decl`: closures run inside their function.
pub fn named_owner(program: &Program, mut decl: DeclRef) -> DeclRef {
    while let (DeclKind::Closure, Some(parent)) = (program[decl].kind, program[decl].parent) {
        if parent == DeclId::MODULE || program[decl].flags.is_member {
            break;
        }
        decl = decl.file.decl(parent);
    }
    decl
}

/// A template's step is followed into at most this many subclasses.
pub const MOST_STEPS: usize = 40;

fn is_summarised(program: &Program, decl: DeclRef) -> bool {
    use DeclKind::*;
    let found = &program[decl];
    (matches!(found.kind, Function | Method | Constructor | Field | Variable)
        || found.flags.is_member)
        && found.body.is_some()
        && !found.flags.is_test
}

fn tables(program: &Program, file: FileId, decls: usize) -> FileTables<'_> {
    let marks = program[file].facts.marks.iter();
    FileTables {
        levels: vec![UNSEEN; decls],
        summaries: (0..decls).map(|_| Slot::new()).collect(),
        marks: marks
            .filter_map(|mark| {
                Some((mark.node("guard").or_else(|| mark.node("transition"))?, mark))
            })
            .collect(),
    }
}

fn uses_of(program: &Program, dispatch: &Dispatch, file: FileId) -> Uses {
    let facts = &program[file].facts;
    let shared = facts.decl_ids().map(|it| file.decl(it)).filter(|it| program.is_shared(*it));
    let needs = vec![Vec::new(); facts.decls.len()];
    let mut uses = Uses { needs, writes: Vec::new(), shared: shared.collect() };
    for id in facts.node_ids() {
        let owner = || named_owner(program, file.decl(facts[id].owner));
        match (&facts[id].kind, program.meaning(file.node(id))) {
            (NodeKind::Assign { target, .. }, _) => {
                if let Meaning::Decl(written) = program.meaning(file.node(*target)) {
                    uses.writes.push(*written);
                }
            }
            (NodeKind::Call(call), Meaning::Decl(class)) if program[*class].kind.is_type() => {
                let needs = &mut uses.needs[owner().decl.index()];
                needs.extend(program.constructor(*class, call.args.len()));
            }
            (kind, Meaning::Decl(used)) => {
                let needs = &mut uses.needs[owner().decl.index()];
                let target = dispatch.target(program, file.node(id), *used);
                needs.push(target);
                // Which step of a template runs is known where the template is called.
                let others = program.implementations(*used);
                let is_open = target == *used && matches!(kind, NodeKind::Call(_));
                let is_own = program.class_of(*used) == program.class_of(owner());
                needs.extend(
                    others.iter().filter(|_| is_open && is_own && others.len() <= MOST_STEPS),
                );
            }
            (NodeKind::Call(_), _) if let Some(rule) = program.macro_rule(file.node(id)) => {
                uses.needs[owner().decl.index()].push(rule)
            }
            (NodeKind::Call(_), _)
                if let Some(used) = dispatch.behind_library(program, file.node(id)) =>
            {
                uses.needs[owner().decl.index()].push(used)
            }
            // A function may run the callbacks among the options that it gives.
            (NodeKind::Function(member), _)
                if facts[*member].flags.is_member && program[owner()].kind.is_callable() =>
            {
                uses.needs[owner().decl.index()].push(file.decl(*member))
            }
            (NodeKind::Super, _) => {
                let parents = super::run::parent_constructors(program, owner());
                uses.needs[owner().decl.index()].extend(parents);
            }
            _ => {}
        }
    }
    uses
}

/// Gives each declaration a level above all that it needs, and lists them by level.
fn layers(program: &Program, uses: &[Uses], files: &mut [FileTables]) -> Vec<Vec<DeclRef>> {
    const ENTERED: u32 = TOP_LEVEL;
    let needs = |decl: DeclRef| &uses[decl.file.0 as usize].needs[decl.decl.index()];
    let level = |files: &[FileTables], decl: DeclRef| {
        files[decl.file.0 as usize]
            .levels
            .get(decl.decl.index())
            .copied()
            .filter(|_| is_summarised(program, decl))
    };
    let mut layers: Vec<Vec<DeclRef>> = Vec::new();
    let roots = program
        .file_ids()
        .flat_map(|file| program[file].facts.decl_ids().map(move |decl| file.decl(decl)));
    for root in roots {
        let mut stack = vec![(root, 0)];
        while let Some((decl, next)) = stack.pop() {
            if next == 0 {
                if level(files, decl) != Some(UNSEEN) {
                    continue;
                }
                files[decl.file.0 as usize].levels[decl.decl.index()] = ENTERED;
            }
            if let Some(&needed) = needs(decl).get(next) {
                stack.extend([(decl, next + 1), (needed, 0)]);
                continue;
            }
            let below = needs(decl)
                .iter()
                .filter_map(|&needed| level(files, needed))
                .filter(|&level| level != ENTERED);
            let own = below.max().unwrap_or(0) + 1;
            files[decl.file.0 as usize].levels[decl.decl.index()] = own;
            layers.resize_with(layers.len().max(own as usize), Vec::new);
            layers[own as usize - 1].push(decl);
        }
    }
    // Closures get their summaries on demand, and those must never be seen from below.
    for level in
        files.iter_mut().flat_map(|file| &mut file.levels).filter(|level| **level == UNSEEN)
    {
        *level = TOP_LEVEL;
    }
    layers
}
