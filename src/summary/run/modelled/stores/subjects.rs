//! Which stored entity a value is, or is the table or a query of.

use super::Scene;
use crate::ir::{Language, NodeKind};
use crate::library::{Action, Nature, Start};
use crate::link::{DeclRef, Meaning, NodeRef, Type};
use crate::summary::run::{Call, Runner};
use crate::term::{Op, Sort, Term};

/// Calls further back in a chain than this are not looked at.
const LONGEST_CHAIN: usize = 24;

/// A value and those that it was called or read on, from the last to the first.
pub fn links(value: &Term) -> impl Iterator<Item = &Term> {
    let earlier = |it: &'_ Term| match it.op {
        Op::Call(_) | Op::Field(_) | Op::Attempt(_) => Some(0),
        // What a query has after a branch is what it had before, and more.
        Op::Choice => Some(it.parts.len() - 1),
        _ => None,
    };
    std::iter::successors(Some(value), move |it| it.parts.get(earlier(it)?)).take(LONGEST_CHAIN)
}

impl Runner<'_> {
    /// The first of a row's `subject` and `table` that is something stored.
    pub(super) fn subject_of(&mut self, row: &Action, scene: &Scene) -> Option<Term> {
        let call = scene.call;
        if call.receiver.label.sort == Sort::Collection && !row.is_typed() && !row.links {
            return None;
        }
        let (mut arguments, mut open) = (Vec::new(), None);
        for source in row.subject.iter() {
            let Some(value) = self.value_from(std::slice::from_ref(source), scene) else {
                continue;
            };
            let is_receiver = source.start == Start::Receiver;
            let node =
                call.label.source.filter(|_| is_receiver).and_then(|it| self.receiver_node(it));
            let found = match row.links {
                true => self.owner_of_links(&value, node).or_else(|| self.untyped_owner(&value)),
                false => self.stored_row(&value, node),
            };
            if found.is_some() {
                return found;
            }
            open = open.or_else(|| self.open_model(&value).filter(|_| row.change.is_some()));
            let may_be_row = !is_receiver || value.op == Op::This && row.change.is_some();
            arguments.extend((may_be_row && row.is_typed()).then_some(value));
        }
        let table = self.value_from(&row.table, scene);
        if let Some(name) = table.as_ref().and_then(|it| table_name(it, row.when.generated)) {
            return Some(self.world.row_of(name));
        }
        // The library takes nothing but what it stores, whether or not a schema says so.
        let is_entity = |class: &DeclRef| self.world.is_entity(*class);
        let given = arguments.into_iter().find_map(|it| {
            match self.world.exact_class(&it).filter(is_entity) {
                Some(class) if self.only_names_its_class(&it) => {
                    Some(self.world.row_of_class(class))
                }
                _ if it.label.entity.as_ref().is_some_and(is_entity) => Some(it),
                _ => Some(it).filter(|it| {
                    matches!(it.op, Op::Param { .. }) && row.change.is_some()
                        || it.op == Op::This && self.world.nature_of(it) == Some(Nature::Entity)
                }),
            }
        });
        open.or(given)
    }

    /// `node` is where the value is written, for a type that terms do not keep.
    pub(super) fn stored_row(&mut self, value: &Term, node: Option<NodeRef>) -> Option<Term> {
        let world = self.world;
        let is_stored = |class: &DeclRef| world.is_stored(*class);
        let value = match value.op {
            Op::List if value.label.entity.is_none() => value.parts.first()?,
            _ => value,
        };
        if let Some(class) = world.exact_class(value).filter(is_stored)
            && self.only_names_its_class(value)
        {
            return Some(world.row_of_class(class));
        }
        if value.label.entity.as_ref().is_some_and(is_stored) {
            return Some(value.clone());
        }
        let of_own_class = || {
            let store = value.label.entity.or_else(|| self.store_at_start(value))?;
            self.program.entity_of_store(&Type::Project(store, Default::default()))
        };
        if let Some(class) = node.and_then(|it| self.rows_at(it)).or_else(of_own_class) {
            return Some(world.row_of_class(class));
        }
        let mut found = None;
        for link in links(value) {
            found = self.table_at(link);
            let is_own_method = matches!(&link.op, Op::Call(callee) if callee.decl.is_some());
            let is_member = matches!(&link.op, Op::Field(name) if self.clauses(name).is_empty());
            if found.is_some() || is_own_method || is_member && !is_table_itself(&link.parts[0]) {
                break;
            }
        }
        found
    }

    /// The class whose inherited method starts a chain, as in `lambdaUpdate().eq(…)`.
    fn store_at_start(&self, chain: &Term) -> Option<DeclRef> {
        let start = chain.root();
        match &start.op {
            _ if self.frame.language != Language::Java || !matches!(chain.op, Op::Call(_)) => None,
            Op::Call(callee) if callee.decl.is_none() => {
                self.program.enclosing_class(self.frame.function)
            }
            _ => links(chain).find_map(|it| it.label.entity),
        }
    }

    /// Go has no values for classes, and passes an empty struct.
    fn only_names_its_class(&self, value: &Term) -> bool {
        value.parts.is_empty() && (value.class().is_none() || self.frame.language == Language::Go)
    }

    /// The table that one link of a chain names.
    fn table_at(&mut self, link: &Term) -> Option<Term> {
        let world = self.world;
        let is_rust = self.frame.language == Language::Rust;
        match &link.op {
            Op::Global(_, Some(class)) if world.is_stored(*class) => {
                return Some(world.row_of_class(*class));
            }
            Op::Global(_, Some(holder)) if let Some(row) = self.row_held_by(*holder) => {
                return Some(row);
            }
            Op::Field(name) if let Some(row) = self.row_kept_in(&link.parts[0], name) => {
                return Some(row);
            }
            Op::Field(name) | Op::Global(name, _)
                if self.frame.language == Language::TypeScript
                    && link.label.entity.is_none()
                    && link.label.sort != Sort::Collection
                    && world.tables.named(name).is_some_and(|it| it.is_client_member) =>
            {
                return Some(world.row_of(name));
            }
            Op::Call(callee)
                if is_rust
                    && link.parts.len() == 1
                    && world.tables.named(&callee.name).is_some_and(|it| it.is_client_member) =>
            {
                return Some(world.row_of(&callee.name));
            }
            // What a macro makes has no declaration, and is known by the module that it is in.
            Op::Global(..) | Op::Field(_) if is_rust && is_table_itself(link) => {
                let name = table_name(link, false).filter(|it| world.tables.named(it).is_some());
                return name.map(|it| world.row_of(it));
            }
            Op::Global(path, None) => {
                let (model, manager) = path.rsplit_once('.')?;
                let is_manager = self.clauses(manager).iter().any(|it| !it.table.is_empty());
                return is_manager.then(|| world.row_of(last_name(model)));
            }
            _ => {}
        }
        if let Some(call) = self.link_as_call(link)
            && let Some(row) = self.clause_of(&call)
            && let Some(found) = self.subject_of(row, &Scene::new(row.id, &call))
        {
            return Some(found);
        }
        let made_at = link.label.source?;
        let callee = made_at.file.node(self.program[made_at.file].facts.call(made_at.node)?.callee);
        match self.program.meaning(callee) {
            _ if matches!(self.program[callee].kind, NodeKind::Local(_)) => {
                let call = Call { name: "call".into(), ..self.link_as_call(link)? };
                let row = self.clause_of(&call).filter(|_| call.args.len() == 1)?;
                self.subject_of(row, &Scene::new(row.id, &call))
            }
            Meaning::Decl(holder) if let Some(row) = self.row_held_by(*holder) => Some(row),
            _ if is_rust && matches!(link.op, Op::Record(_)) => {
                let module = &self.program[self.receiver_node(made_at)?].kind;
                let (NodeKind::Name(name) | NodeKind::Member { name, .. }) = module else {
                    return None;
                };
                world.tables.named(name).map(|_| world.row_of(name))
            }
            _ => Some(world.row_of_class(self.rows_at(self.receiver_node(made_at)?)?)),
        }
    }

    /// A variable that holds a model, as `model("Jar", schema)` or `pgTable("jars", …)` makes one.
    pub(super) fn row_held_by(&self, holder: DeclRef) -> Option<Term> {
        Some(self.world.row_of(&self.world.tables.declared_by(holder)?.entity))
    }

    /// The entity of a repository or a query, by the types along its chain.
    fn rows_at(&self, node: NodeRef) -> Option<DeclRef> {
        let chain = std::iter::successors(Some(node), |it| self.receiver_node(*it));
        let mut typed = chain.take(LONGEST_CHAIN).map(|it| self.program.type_of(it));
        let ty = typed.find(|it| it.is_known())?;
        self.program.entity_of_store(ty).filter(|it| !self.world.is_service(*it))
    }

    /// `order.tags`, as a change to the order's links.
    fn owner_of_links(&self, value: &Term, node: Option<NodeRef>) -> Option<Term> {
        let is_relation = matches!(self.program.type_of(node?), Type::External(..))
            && self.rows_at(node?).is_some();
        let owner = value.parts.first().filter(|_| is_relation && matches!(value.op, Op::Field(_)));
        owner.filter(|it| it.label.entity.is_some_and(|class| self.world.is_stored(class))).cloned()
    }

    /// The same for a row whose class is a library's, so that its relations are not declared.
    fn untyped_owner(&mut self, value: &Term) -> Option<Term> {
        let (Op::Field(name), [row]) = (&value.op, &value.parts[..]) else { return None };
        let is_relation = crate::words::is_plural(name) && row.label.entity.is_none();
        (is_relation && matches!(row.op, Op::Call(_))).then(|| self.stored_row(row, None))?
    }

    /// What a call is made on.
    pub(in crate::summary::run) fn receiver_node(&self, call: NodeRef) -> Option<NodeRef> {
        let facts = &self.program[call.file].facts;
        facts.nodes.get(call.node.index())?;
        match facts[facts.call(call.node)?.callee].kind {
            NodeKind::Member { object, .. } => Some(call.file.node(object)),
            _ => None,
        }
    }
}

/// A class or a path, rather than an object.
pub fn is_table_itself(value: &Term) -> bool {
    match value.op {
        Op::Field(_) => value.label.entity.is_none() && is_table_itself(&value.parts[0]),
        Op::Global(_, decl) => decl.is_none() || value.label.sort != Sort::Object,
        _ => false,
    }
}

pub fn last_name(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

/// `"shop.jars as j"`, `Tables.JARS`, `jars::table` or `jar::Entity`. A generated client has a
/// member for each table.
fn table_name(value: &Term, is_member: bool) -> Option<&str> {
    let is_filler = |name: &str| matches!(name, "table" | "dsl" | "Entity" | "objects");
    let name = links(value).find_map(|link| match &link.op {
        Op::Text(text) => text.split(' ').next().map(last_name),
        Op::Global(path, _) | Op::Symbol(path, _) => {
            let name = path.rsplit('.').find(|it| !is_filler(it))?;
            let bare = ["Table", "TABLE_", "_TABLE"]
                .iter()
                .find_map(|it| name.strip_prefix(it).or(name.strip_suffix(it)));
            Some(bare.unwrap_or(name))
        }
        Op::Field(name) if !is_filler(name) && (is_member || is_table_itself(link)) => Some(name),
        _ => None,
    })?;
    Some(name).filter(|it| !it.is_empty() && it.chars().all(|it| it.is_alphanumeric() || it == '_'))
}
