//! Where the project meets the library: stubs and modelled types among a class's ancestors.

use super::world::World;
use crate::cache::{Subject, Versions};
use crate::ir::{DeclId, DeclKind, Language, Name, NodeKind};
use crate::library::{Library, Nature, TypeId};
use crate::link::paths::closeness;
use crate::link::{ByDecl, DeclRef, FileId, Meaning, NodeRef, Program, Type};
use crate::load::Role;
use crate::term::{Class, Label, Op, Sort, Term};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use std::sync::OnceLock;

/// Stubs that extend one another without end are cut off here.
const DEEPEST_STUBS: u32 = 16;

#[derive(Serialize)]
pub struct Outside {
    /// The top-level declarations of all stubs by name, each with its model.
    stubs: FxHashMap<Name, Vec<(usize, DeclRef)>>,
    #[serde(skip)]
    heritage: ByDecl<Heritage>,
    languages: Vec<Language>,
    #[serde(skip)]
    assigned: OnceLock<FxHashSet<Name>>,
    /// The words that rows ask about, and that the project's code has.
    pub mentioned: Vec<Name>,
}

/// What a class inherits, if some of that is in a stub or a model.
#[derive(Default, Serialize)]
struct Heritage {
    /// The class and its ancestors, in the order in which members are looked for.
    order: Vec<DeclRef>,
    types: Vec<TypeId>,
}

impl Outside {
    pub fn new(program: &Program, library: &Library, classes: &[DeclRef]) -> Outside {
        let mut stubs: FxHashMap<Name, Vec<(usize, DeclRef)>> = FxHashMap::default();
        let mut classes = classes.to_vec();
        for file in program.stub_ids() {
            let path = &program[file].source.path;
            let is_its = |model: &crate::library::Model| {
                model.stub.as_ref().is_some_and(|it| it.path == *path)
            };
            let Some(model) = library.models.iter().position(is_its) else { continue };
            for decl in program[file].facts[DeclId::MODULE].children.iter().map(|it| file.decl(*it))
            {
                stubs.entry(program[decl].name.clone()).or_default().push((model, decl));
                classes.extend(program[decl].kind.is_type().then_some(decl));
            }
        }
        let mut languages: Vec<Language> = library.models.iter().map(|it| it.language).collect();
        languages.dedup();
        // A script beside a server in another language is its front end, whose globals come last.
        languages.sort_by_key(|it| *it == Language::TypeScript);
        let mut outside = Outside {
            stubs,
            heritage: Default::default(),
            languages,
            assigned: OnceLock::new(),
            mentioned: mentioned(program, library),
        };
        for class in classes {
            let mut heritage = Heritage::default();
            outside.inherit(program, library, class, &mut heritage, 0);
            if !heritage.types.is_empty()
                || heritage.order.iter().any(|it| program.is_stub(it.file))
            {
                outside.heritage.insert(class, heritage);
            }
        }
        outside
    }

    /// A shared ancestor comes after all who share it, as in Python.
    fn inherit(
        &self,
        program: &Program,
        library: &Library,
        class: DeclRef,
        all: &mut Heritage,
        depth: u32,
    ) {
        let add = |all: &mut Heritage, class: DeclRef| {
            all.order.retain(|it| *it != class);
            all.order.push(class);
        };
        add(all, class);
        let language = program[class.file].source.language;
        for ancestor in program.ancestors(class).iter().filter(|_| depth < DEEPEST_STUBS) {
            match ancestor {
                Type::Project(base, _) => add(all, *base),
                Type::External(path, _) => {
                    let known = library.type_at(language, path);
                    let by_name = || self.stub_ending(library, language, path);
                    let stub = self.stub_at(library, language, path);
                    if let Some(stub) = stub.or_else(|| by_name().filter(|_| known.is_none())) {
                        self.inherit(program, library, stub, all, depth + 1);
                    }
                    all.types.extend(known.map_or(&[][..], |id| library.lineage(id)));
                }
                _ => {}
            }
        }
    }

    fn assigned(&self, program: &Program) -> &FxHashSet<Name> {
        Subject::Attributes.note();
        self.assigned.get_or_init(|| {
            let files = program.files.iter().filter(|it| {
                it.source.language == Language::Python && it.source.role == Role::Production
            });
            let names = files.flat_map(|file| {
                file.facts.nodes.iter().filter_map(|node| match node.kind {
                    NodeKind::Assign { target, .. }
                        if let NodeKind::Member { name, .. } = &file.facts[target].kind =>
                    {
                        Some(name.clone())
                    }
                    _ => None,
                })
            });
            names.filter(|it| !super::vocabulary::is_upper_case(it)).collect()
        })
    }

    pub(super) fn add_watched(&self, program: &Program, versions: &mut Versions) {
        self.heritage.add_to(versions, "heritage");
        versions.add(Subject::Attributes, self.assigned(program));
    }

    /// An add-on's `NestedModelSerializer` is taken to be a `ModelSerializer`.
    fn stub_ending(&self, library: &Library, language: Language, path: &str) -> Option<DeclRef> {
        let name = crate::library::last_part(path);
        let starts: Vec<usize> = name.match_indices(char::is_uppercase).map(|it| it.0).collect();
        let mut endings = starts.get(1..starts.len().checked_sub(1)?)?.iter();
        let is_python = |it: &&(usize, DeclRef)| {
            language == Language::Python && library.models[it.0].language == language
        };
        endings.find_map(|at| Some(self.stubs.get(&name[*at..])?.iter().find(is_python)?.1))
    }

    fn stub_at(&self, library: &Library, language: Language, path: &str) -> Option<DeclRef> {
        let name = crate::library::last_part(path);
        let is_its = |(model, _): &&(usize, DeclRef)| {
            library.models[*model].language == language && library.models[*model].names(path, name)
        };
        self.stubs.get(name)?.iter().find(is_its).map(|(_, decl)| *decl)
    }
}

fn mentioned(program: &Program, library: &Library) -> Vec<Name> {
    let rows = library.models.iter().filter(|it| it.is_imported).flat_map(|it| it.rows.actions());
    let code = || program.files.iter().filter(|it| it.source.role == Role::Production);
    let mut words: Vec<Name> = rows.filter_map(|it| it.when.mentioned.clone()).collect();
    words.dedup();
    words.retain(|word| code().any(|it| it.source.text.contains(word.as_str())));
    words
}

impl World<'_> {
    /// The class or function that stands for what is at an outside path.
    pub fn stub_at(&self, language: Language, path: &str) -> Option<DeclRef> {
        self.outside.stub_at(self.library, language, path)
    }

    /// What a row of `model` names in its stub: a declaration, or a method in `Class.method`.
    pub fn stub_named(&self, model: usize, name: &str) -> Option<DeclRef> {
        if let Some((class, method)) = name.split_once('.') {
            return self.member(self.stub_named(model, class)?, method, None);
        }
        let mut named = self.outside.stubs.get(name)?.iter();
        named.find(|(own, _)| *own == model).map(|(_, decl)| *decl)
    }

    pub(super) fn label_of_outside(&self, path: &str) -> Label {
        let languages = || self.outside.languages.iter().copied();
        let outside = languages().find_map(|language| self.library.type_at(language, path));
        let stub = languages().find_map(|language| self.stub_at(language, path));
        let entity = stub.filter(|stub| self.program[*stub].kind.is_type());
        Label { outside, entity, ..Label::default() }
    }

    /// The class and its ancestors, those in stubs too, nearest first.
    pub fn lineage(&self, class: DeclRef) -> Vec<DeclRef> {
        match self.outside.heritage.get(&class) {
            Some(heritage) => heritage.order.clone(),
            None => self.program.lineage(class).collect(),
        }
    }

    pub fn extends_stub(&self, class: DeclRef) -> bool {
        let heritage = self.outside.heritage.get(&class);
        heritage.is_some_and(|it| it.order.iter().any(|it| self.program.is_stub(it.file)))
    }

    /// The member that an instance of `class` has; with `after`, the one that `super` finds there.
    pub fn member(&self, class: DeclRef, name: &str, after: Option<DeclRef>) -> Option<DeclRef> {
        let order = self.lineage(class);
        let start = match after {
            Some(after) => order.iter().position(|it| *it == after)? + 1,
            None => 0,
        };
        order[start..].iter().find_map(|class| {
            let named = self.program.members_named(*class, name).iter();
            named.max_by_key(|it| !self.program[**it].flags.is_static).copied()
        })
    }

    pub fn types_of_class(&self, class: DeclRef) -> &[TypeId] {
        self.outside.heritage.get(&class).map_or(&[], |heritage| &heritage.types)
    }

    /// The modelled types that a value has, nearest first.
    pub fn types_of<'a>(&'a self, value: &'a Term) -> &'a [TypeId] {
        match (value.class(), value.label.outside, value.label.entity) {
            (Some(class), ..) if !class.outside.is_empty() => &class.outside,
            (_, Some(id), _) => self.library.lineage(id),
            (_, _, Some(class)) if value.label.sort != Sort::Collection => {
                self.types_of_class(class)
            }
            _ => &[],
        }
    }

    pub fn nature_of(&self, value: &Term) -> Option<Nature> {
        self.types_of(value).iter().find_map(|id| self.library.type_row(*id).is)
    }

    /// Whether a value has one of the types that a row of `model` names.
    pub fn has_type(&self, value: &Term, model: usize, names: &[Name]) -> bool {
        let mut named = names.iter().filter_map(|name| self.library.type_named(model, name));
        named.any(|id| self.types_of(value).contains(&id))
    }

    /// The outside path of an annotation, a decorator or a call.
    pub fn path_of(&self, node: NodeRef) -> Option<Name> {
        let (program, facts) = (self.program, &self.program[node.file].facts);
        let callee = facts.call(node.node).map_or(node, |call| node.file.node(call.callee));
        match (program.meaning(node), program.meaning(callee), &facts[callee.node].kind) {
            (Meaning::External(path), ..) | (_, Meaning::External(path), _) => Some(path.clone()),
            // An attribute that comes with a derive has no import.
            (_, Meaning::Unknown, NodeKind::Name(name))
                if program[node.file].source.language == Language::Rust =>
            {
                Some(name.clone())
            }
            (_, Meaning::Unknown, NodeKind::Member { object, name }) => {
                let Meaning::Decl(holder) = program.meaning(node.file.node(*object)) else {
                    return None;
                };
                let Meaning::External(maker) =
                    program.meaning(holder.file.node(program[*holder].body?))
                else {
                    return None;
                };
                Some(format!("{maker}.{name}").into())
            }
            _ => None,
        }
    }

    /// The class of an object that is made from a project's class or variant.
    pub fn class(&self, decl: DeclRef) -> Class {
        let program = self.program;
        let owner = program.class_of(decl).filter(|_| program[decl].kind == DeclKind::Variant);
        let class = owner.unwrap_or(decl);
        let mut lineage: Vec<Name> =
            owner.map(|_| program[decl].name.clone()).into_iter().collect();
        lineage.push(program[class].name.clone());
        lineage.extend(program.ancestors(class).iter().filter_map(|ancestor| match ancestor {
            Type::Project(base, _) => Some(program[*base].name.clone()),
            Type::External(path, _) => path.rsplit('.').next().map(Name::from),
            _ => None,
        }));
        lineage.extend_from_slice(self.dispatch.interfaces_of(class));
        let outside = self.types_of_class(class).to_vec();
        lineage.extend(outside.iter().map(|id| Name::from(self.library.type_name(*id))));
        let is_error = outside.iter().any(|id| self.library.nature(*id) == Some(Nature::Error))
            || super::dispatch::is_go_error_type(program, class)
            || lineage
                .iter()
                .any(|name| super::vocabulary::is_error_name(name) || name == "ErrorResult");
        Class { lineage, decl: Some(decl), outside, is_error }
    }

    /// The class that a value is known to be of, and of no subclass.
    pub fn exact_class(&self, value: &Term) -> Option<DeclRef> {
        let decl = match &value.op {
            Op::Symbol(_, owner) => (*owner)?,
            Op::Global(_, decl) => decl.filter(|it| self.program[*it].kind.is_type())?,
            _ => value.class()?.decl?,
        };
        match self.program[decl].kind {
            DeclKind::Variant => self.program.class_of(decl),
            _ => Some(decl),
        }
    }

    /// Whether set-up code gives some object an attribute of this name: `manager.login_view = …`.
    pub fn is_assigned_somewhere(&self, name: &str) -> bool {
        self.outside.assigned(self.program).contains(name)
    }

    /// The top-level variable of this name in the settings module that is nearest to `from`.
    pub fn setting(&self, name: &str, from: FileId) -> Option<DeclRef> {
        let program = self.program;
        let path = |file: FileId| program[file].source.path.as_str();
        let declared = self.settings_files.iter().filter_map(|&file| {
            let facts = &program[file].facts;
            let mut own = facts[DeclId::MODULE].children.iter();
            own.find(|it| facts[**it].name == name).map(|it| file.decl(*it))
        });
        let near = |file: FileId| closeness(path(file), path(from));
        let nearest = self.settings_files.iter().copied().max_by_key(|file| near(*file))?;
        // Another project's settings, beside this one's, do not count.
        let is_own = |file: FileId| near(file) > 0 || near(nearest) == 0;
        declared.rev().filter(|decl| is_own(decl.file)).max_by_key(|decl| near(decl.file))
    }
}
