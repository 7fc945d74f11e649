//! Finds each write of a state, as far up the calls as it is shown: there the most is known of it.

use super::Cause;
use super::field::{Entity, Fields, name_of};
use super::spelling::{outcomes, state_of};
use crate::entry::Trigger;
use crate::ir::DeclKind;
use crate::library::Part;
use crate::link::DeclRef;
use crate::load::Role;
use crate::operation::Behaviour;
use crate::summary::reach::Reach;
use crate::summary::rule::{Effect, Outcome, Rule, SetRole, Site};
use crate::summary::vocabulary::{is_state_name, is_upper_case};
use crate::summary::world::{TOP_LEVEL, World};
use crate::term::{Op, Term};
use rustc_hash::FxHashSet;

pub struct Write<'r> {
    pub entity: Entity,
    pub field: usize,
    pub target: &'r Term,
    pub value: &'r Term,
    pub role: SetRole,
    pub cause: Cause,
    /// Whether the cause is a `POST` route.
    pub is_posted: bool,
    /// All the rules of its cause, in order, and its own place among them.
    pub rules: &'r [Rule],
    pub at: usize,
}

impl Write<'_> {
    pub fn rule(&self) -> &Rule {
        &self.rules[self.at]
    }

    pub fn owner(&self) -> &Term {
        &self.target.parts[0]
    }

    /// If it is a statement, the place of the earlier assignment whose value it only stores.
    fn echoes(&self, earlier: &[Write]) -> Option<usize> {
        let is_row = |it: &Write| matches!(it.owner().op, Op::Global(..));
        let own = earlier.iter().enumerate().rev().take_while(|(_, it)| it.cause == self.cause);
        let mut own = own.filter(|(_, it)| is_row(self) && !is_row(it));
        own.find(|(_, it)| it.field == self.field && it.value == self.value).map(|(at, _)| at)
    }

    /// Which rows the statement that stores it changes, as tests of `Effect::row`.
    pub fn filter<'s>(&'s self, world: &'s World) -> &'s [Term] {
        // A statement that sets the state itself has its tests among the write's conditions.
        let stored =
            self.stores(world).next().filter(|_| !matches!(self.owner().op, Op::Global(..)));
        stored.map_or(&[], |it| it.filter.conjuncts())
    }
}

pub fn is_input(value: &Term) -> bool {
    value.root().op == Op::Request(Part::Body)
}

pub fn stored_by(rule: &Rule) -> Option<&Effect> {
    match &rule.outcome {
        Outcome::Effect(effect) if effect.kind.is_write() => Some(effect),
        _ => None,
    }
}

fn is_of(effect: &Effect, owner: &Term) -> bool {
    effect.thing == *owner || effect.thing.is_selection() && effect.thing.parts[0] == *owner
}

fn sets_state(rule: &&Rule) -> bool {
    matches!(rule.outcome, Outcome::Set { role: SetRole::State | SetRole::InitialState, .. })
}

fn has_method(behaviour: &Behaviour, wanted: &str) -> bool {
    matches!(&behaviour.entries[0].trigger, Trigger::Route { method, .. } if method == wanted)
}

fn is_post(test: &Term) -> bool {
    *test == Term::leaf(Op::Request(Part::Method)).equals(&Term::text("POST"))
}

/// Those of operations come first.
pub fn find<'r>(
    world: &'r World,
    reach: &Reach,
    behaviours: &'r [Behaviour],
    fields: &mut Fields,
) -> Vec<Write<'r>> {
    let functions = functions(world, reach, behaviours);
    let all = || behaviours.iter().map(|it| &it.rules[..]).chain(functions.iter().map(|it| it.1));
    let lifted = all().flatten().filter(sets_state).filter_map(|it| Some((it.via?, it.site())));
    let lifted: FxHashSet<(DeclRef, Site)> = lifted.collect();
    let owners = Owners::new(world, all().flatten());

    // What a query does to the objects that it hands out is not stored.
    let only_reads =
        |it: &Behaviour| has_method(it, "GET") && it.rules.iter().all(|it| stored_by(it).is_none());
    let operations = behaviours.iter().enumerate().filter(|(_, it)| !only_reads(it));
    let operations =
        operations.map(|(at, it)| (Cause::Operation(at), has_method(it, "POST"), &it.rules[..]));
    let others =
        functions.iter().map(|(function, rules)| (Cause::Function(*function), false, *rules));
    let mut writes: Vec<Write> = Vec::new();
    for (cause, is_posted, rules) in operations.chain(others) {
        for (at, rule) in rules.iter().enumerate().filter(|(_, rule)| sets_state(rule)) {
            let Outcome::Set { target, value, role } = &rule.outcome else { continue };
            let Op::Field(name) = &target.op else { continue };
            let is_shown =
                matches!(cause, Cause::Function(it) if lifted.contains(&(it, rule.site())));
            let is_flag = !is_state_name(name) && !matches!(value.op, Op::Symbol(..) | Op::Text(_));
            if is_shown || is_flag {
                continue;
            }
            let Some(entity) = owners.entity(target, value, rules) else { continue };
            let is_posted = is_posted || rule.conditions.iter().any(|it| is_post(&it.term));
            let (field, cause) = (fields.place_of(world, &entity, name), cause.clone());
            let write =
                Write { entity, field, target, value, role: *role, cause, is_posted, rules, at };
            let is_discarded = owners.would_show_storing(&write) && write.is_discarded(world);
            let tests = |it: &Write| it.rule().conditions.len();
            match write.echoes(&writes) {
                _ if is_discarded || owners.is_message(&write) => {}
                // The statement's filter says more than an object that only describes the update.
                Some(at)
                    if writes[at].owner().class().is_some()
                        && tests(&write) > tests(&writes[at]) =>
                {
                    writes[at] = write
                }
                Some(_) => {}
                None => writes.push(write),
            }
        }
    }
    writes
}

/// The rules of each mined function that is not a handler.
fn functions<'w>(
    world: &'w World,
    reach: &Reach,
    behaviours: &[Behaviour],
) -> Vec<(DeclRef, &'w [Rule])> {
    let program = world.program;
    let handlers: FxHashSet<DeclRef> =
        behaviours.iter().filter_map(|it| it.entries[0].handler).collect();
    let files = program.file_ids().filter(|file| reach.is_mined(*file));
    let decls = files.flat_map(|file| program[file].facts.decl_ids().map(move |it| file.decl(it)));
    let summarised =
        decls.filter_map(|it| Some((it, &world.summary_below(it, TOP_LEVEL)?.rules[..])));
    summarised.filter(|(it, rules)| !rules.is_empty() && !handlers.contains(it)).collect()
}

/// Decides whose field is written, and whether that is a stored entity at all.
struct Owners<'w> {
    world: &'w World<'w>,
    /// The classes that some code is seen to store.
    written: FxHashSet<DeclRef>,
}

impl<'w> Owners<'w> {
    fn new<'r>(world: &'w World<'w>, rules: impl Iterator<Item = &'r Rule>) -> Self {
        let written = rules.filter_map(|it| stored_by(it)?.thing.label.entity).collect();
        Owners { world, written }
    }

    fn entity(&self, target: &Term, value: &Term, rules: &[Rule]) -> Option<Entity> {
        let (world, owner) = (self.world, &target.parts[0]);
        let Some(entity) = Entity::of_value(world, owner) else {
            let is_stored = rules.iter().filter_map(stored_by).any(|it| is_of(it, owner));
            let by_name = || name_of(owner).filter(|_| is_stored).map(|it| Entity::undeclared(it));
            return owner
                .label
                .entity
                .is_none()
                .then(|| self.holder_of(target, value).or_else(by_name))?;
        };
        // Where a project declares no store, what its objects remember is all the storage there is.
        let is_kept = entity.is_stored(world)
            || entity
                .class
                .is_some_and(|it| self.written.contains(&it) || !self.declares_stores(it));
        is_kept.then_some(entity)
    }

    /// Whether an object that is not seen to be stored is known not to be. A factory that nothing
    /// calls leaves that to others, and a store that is not understood shows nothing.
    fn would_show_storing(&self, write: &Write) -> bool {
        matches!(write.cause, Cause::Operation(_))
            && write.entity.class.is_some_and(|it| self.written.contains(&it))
    }

    /// A generated namesake of an entity, such as a message of its API, that is not itself stored.
    fn is_message(&self, write: &Write) -> bool {
        let (world, owner) = (self.world, write.owner());
        let is_generated =
            |class: DeclRef| world.program[class.file].source.role == Role::Generated;
        matches!(owner.op, Op::Record(_))
            && owner.label.entity.is_some_and(|it| is_generated(it) && !world.is_stored(it))
            && write
                .stores(world)
                .all(|it| it.fields().all(|(_, value)| !value.contains(|it| it == write.value)))
    }

    fn declares_stores(&self, class: DeclRef) -> bool {
        let folder = &self.world.program.app_of(class.file).folder;
        let is_near = |path: &str| path.starts_with(folder.as_str());
        let tables = &self.world.tables.all;
        tables.iter().any(|it| is_near(&it.path)) || tables.len() > FEW_TABLES
    }

    /// The one stored class that has the field with the enum of `value`, or the constant that it
    /// is.
    fn holder_of(&self, target: &Term, value: &Term) -> Option<Entity> {
        let (world, program) = (self.world, self.world.program);
        let state = outcomes(world, value).iter().find_map(|(_, it)| state_of(world, it))?;
        let Op::Field(name) = &target.op else { return None };
        let has_it = |class: &&DeclRef| {
            let is_of_enum = |field: &DeclRef| {
                program[*field].kind == DeclKind::Field
                    && world.label(&program.type_of_decl(*field)).entity == state.enumeration
            };
            let fields = program.members_named(**class, name);
            match state.enumeration {
                Some(states) => {
                    fields.iter().any(is_of_enum)
                        || program[states].parent.is_some_and(|it| states.file.decl(it) == **class)
                }
                None => {
                    let constant = value.label.name.as_ref().unwrap_or(&state.name);
                    !fields.is_empty()
                        && is_upper_case(constant)
                        && !program.members_named(**class, constant).is_empty()
                }
            }
        };
        let mut holders = world.stored.iter().filter(has_it);
        let only = holders.next().filter(|_| holders.next().is_none())?;
        Entity::of_class(world, *only)
    }
}

/// With more than this many, a repository stores its entities in tables, whichever package they are
/// in.
const FEW_TABLES: usize = 8;
