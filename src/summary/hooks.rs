//! The functions that a store calls when it writes an entity: a model's hooks, and receivers of
//! signals.

use crate::declared::Table;
use crate::ir::{DeclId, Language, NodeId};
use crate::library::{self, Change, Library, Verb};
use crate::link::{DeclRef, Meaning, Program};
use crate::load::Role;

/// The entity's class, the change that sets the hook off, and the hook.
pub type Hook = (DeclRef, Change, DeclRef);

pub fn hooks(program: &Program, library: &Library, tables: &[Table]) -> Vec<Hook> {
    let finder = Finder { program, library };
    let mut all = Vec::new();
    for class in tables.iter().filter_map(|it| it.decl) {
        let methods = program.lineage(class).flat_map(|it| program.members(it));
        for &method in methods.filter(|it| program[**it].kind.is_callable()) {
            let marked =
                program[method].annotations.iter().filter_map(|it| finder.change_at(method, *it));
            all.extend(marked.chain(finder.change_named(method)).map(|it| (class, it, method)));
        }
    }
    for file in program.file_ids() {
        let (source, facts) = (&program[file].source, &program[file].facts);
        if source.language == Language::Python && source.role == Role::Production {
            let functions = facts[DeclId::MODULE].children.iter().map(|it| file.decl(*it));
            all.extend(functions.flat_map(|it| finder.signals_of(it)));
        }
    }
    all.dedup();
    all.sort_by_key(|(class, ..)| *class);
    all
}

struct Finder<'p> {
    program: &'p Program,
    library: &'p Library,
}

impl Finder<'_> {
    /// The change that the annotation or the signal at `node` stands for.
    fn change_at(&self, function: DeclRef, node: NodeId) -> Option<Change> {
        let file = &self.program[function.file];
        let named = file.facts.call(node).map_or(node, |call| call.callee);
        let Meaning::External(path) = self.program.meaning(function.file.node(named)) else {
            return None;
        };
        self.change_of(self.library.rows_at(library::Table::Annotation, file.source.language, path))
    }

    /// Go has no annotations, so there a hook is known by its name.
    fn change_named(&self, method: DeclRef) -> Option<Change> {
        let (language, name) =
            (self.program[method.file].source.language, &self.program[method].name);
        self.change_of(self.library.rows_on(library::Table::Annotation, language, &[], name))
    }

    fn change_of(&self, rows: Vec<&library::Action>) -> Option<Change> {
        let row = rows.into_iter().find(|it| it.does == Verb::Hook)?;
        self.library.note_use(row.id);
        row.change
    }

    /// `@receiver(post_save, sender=Jar)`.
    fn signals_of(&self, function: DeclRef) -> Vec<Hook> {
        let facts = &self.program[function.file].facts;
        let hook = |mark: &NodeId| {
            let call = facts.call(*mark)?;
            let sender = function.file.node(call.named("sender")?);
            let Meaning::Decl(class) = self.program.meaning(sender) else { return None };
            Some((*class, self.change_at(function, call.positional().next()?)?, function))
        };
        self.program[function].annotations.iter().filter_map(hook).collect()
    }
}
