//! The stored fields that hold a state: one for each, however the code and its SQL name them.

use super::{Cause, Step};
use crate::declared::rule::{has_same_key, plain_key};
use crate::declared::{State, default_state, members_of, states_of_field, table_key};
use crate::ir::{DeclKind, Name};
use crate::link::DeclRef;
use crate::summary::vocabulary::is_state_name;
use crate::summary::world::World;
use crate::term::{Op, Term};
use crate::words;

/// `NewOrder` and `OrderChangeset` describe a write of an order.
const DESCRIBING: &[&str] = &["changes", "changeset", "create", "insert", "new", "patch", "update"];

#[derive(Clone, PartialEq)]
pub struct Entity {
    pub name: String,
    pub class: Option<DeclRef>,
}

impl Entity {
    /// A class that mirrors a stored one, or a table, stands for that.
    pub fn of_class(world: &World, class: DeclRef) -> Option<Entity> {
        let own = world.module_of_model(class).unwrap_or(&world.program[class].name);
        let itself = || Entity { name: words::capitalize(own), class: Some(class) };
        if world.is_stored(class) {
            return Some(itself());
        }
        let is_entity = world.is_entity(class) && !world.program.is_stub(class.file);
        let described = || {
            let mut said = words::split(own);
            said.retain(|word| !DESCRIBING.contains(&word.as_str()));
            Entity::of_table(world, &said.join("_"))
        };
        Entity::of_table(world, own).or_else(described).or_else(|| is_entity.then(itself))
    }

    pub fn of_table(world: &World, name: &str) -> Option<Entity> {
        let table = world.tables.named(name)?;
        let of_class = table.decl.and_then(|it| world.module_of_model(it)).map(words::capitalize);
        let class = world.tables.class_named(name);
        let mirror = class.filter(|_| table.decl.is_none() && table.holder.is_none());
        let name = of_class.or(mirror.map(|it| world.program[it].name.to_string()));
        Some(Entity { name: name.unwrap_or_else(|| table.entity.clone()), class })
    }

    /// The entity that a value is one of: by its type, else by a name that is an entity's.
    pub fn of_value(world: &World, value: &Term) -> Option<Entity> {
        let value = if value.is_selection() { &value.parts[0] } else { value };
        if let Some(class) = value.label.entity {
            return Entity::of_class(world, class);
        }
        let name = name_of(value)?;
        Entity::of_table(world, name)
            .or_else(|| Entity::of_class(world, world.tables.class_named(name)?))
    }

    /// An entity that nothing declares, known only by what a stored value is called.
    pub fn undeclared(name: &str) -> Entity {
        let said = words::singular(&words::split(name).join(" "));
        Entity { name: said.split(' ').map(words::capitalize).collect(), class: None }
    }

    pub fn is_stored(&self, world: &World) -> bool {
        let heirs = self.class.iter().flat_map(|it| world.program.implementations(*it));
        world.tables.named(&self.name).is_some()
            || heirs.chain(&self.class).any(|it| world.is_stored(*it))
    }
}

pub fn name_of(value: &Term) -> Option<&Name> {
    match &value.op {
        Op::Global(name, _) | Op::Field(name) => Some(name),
        Op::Filtered | Op::Element if value.label.name.is_none() => name_of(&value.parts[0]),
        _ => value.label.name.as_ref(),
    }
}

pub struct Field {
    pub entity: String,
    pub class: Option<DeclRef>,
    pub name: Name,
    /// The declared ones first, in their order.
    pub states: Vec<State>,
    pub steps: Vec<Step>,
    /// The operations whose callers may give it any state.
    pub choosers: Vec<Cause>,
    /// The state that it starts in when nothing is said, with the file and line that say so.
    default: Option<(State, String, u32)>,
}

impl Field {
    fn new(world: &World, entity: &Entity, name: &Name) -> Field {
        let program = world.program;
        let classes = entity.class.into_iter().flat_map(|it| program.lineage(it));
        let declared = classes.flat_map(|it| program.members(it)).copied().find(|it| {
            program[*it].kind == DeclKind::Field && is_same_name(&program[*it].name, name)
        });
        let in_code = declared.and_then(|it| {
            let path = program[it.file].source.path.clone();
            Some((default_state(program, it)?, path, program[it].line))
        });
        let table = world.tables.named(&entity.name);
        let in_schema = || {
            let given = table?.defaults.iter().find(|it| is_same_name(&it.field, name))?;
            Some((State::named(given.value.as_str()), given.path.clone(), given.line))
        };
        let listed = || {
            let (_, listed) = table?.choices.iter().find(|(field, _)| is_same_name(field, name))?;
            let state = |(shown, value): &(String, String)| State {
                value: Some(value.as_str().into()),
                ..State::named(shown.as_str())
            };
            Some(listed.iter().map(state).collect())
        };
        let typed = declared.map(|it| states_of_field(program, it)).filter(|it| !it.is_empty());
        let mut field = Field {
            entity: entity.name.clone(),
            class: entity.class,
            name: declared.map_or(name, |it| &program[it].name).clone(),
            states: typed.or_else(listed).unwrap_or_default(),
            steps: Vec::new(),
            choosers: Vec::new(),
            default: in_code.or_else(in_schema),
        };
        // A bare number may stand for a member of an enum that has not been met yet.
        let is_named = |it: &State| it.name.parse::<f64>().is_err();
        if let Some((state, ..)) =
            field.default.clone().filter(|it| is_named(&it.0) && field.states.is_empty())
        {
            field.admit(world, &state);
        }
        field
    }

    pub fn is_of(&self, entity: &Entity) -> bool {
        match (self.class, entity.class) {
            (Some(own), Some(other)) => own == other,
            _ => table_key(&self.entity) == table_key(&entity.name),
        }
    }

    pub fn place_of(&self, state: &State) -> Option<usize> {
        let mut states = self.states.iter();
        states
            .clone()
            .position(|it| it.name == state.name)
            .or_else(|| states.position(|it| it.is(state)))
    }

    pub fn has_enumeration(&self, class: DeclRef) -> bool {
        self.states.iter().any(|it| it.enumeration == Some(class))
    }

    /// Adds a state with the others of its enum. Their names replace the bare values that spell
    /// them.
    pub fn admit(&mut self, world: &World, state: &State) {
        let unseen = state.enumeration.filter(|it| !self.has_enumeration(*it));
        let members = unseen.map(|it| members_of(world.program, it)).unwrap_or_default();
        for new in members.iter().chain([state]) {
            match self.place_of(new) {
                Some(at) if is_bare(&self.states[at]) && !is_bare(new) => {
                    self.states[at] = new.clone()
                }
                Some(_) => {}
                None => self.states.push(new.clone()),
            }
        }
    }

    /// Adds a transition. Two ways through one cause to one write are one transition.
    pub fn add(&mut self, step: Step) {
        let is_same = |it: &&mut Step| {
            (it.to, it.is_initial, &it.cause) == (step.to, step.is_initial, &step.cause)
                && (matches!(step.cause, Cause::Declared(_)) || it.line == step.line)
                && it.file == step.file
        };
        let Some(same) = self.steps.iter_mut().find(is_same) else { return self.steps.push(step) };
        if same.from.is_empty() || step.from.is_empty() {
            return same.from.clear();
        }
        same.from.extend(step.from);
        same.from.sort_unstable();
        same.from.dedup();
    }

    /// Whether transitions that are known already lead from each of `step`'s origins to its end.
    pub fn shows(&self, step: &Step) -> bool {
        let alike =
            || self.steps.iter().filter(|it| (it.to, it.is_initial) == (step.to, step.is_initial));
        match step.from.is_empty() {
            true => alike().any(|it| it.from.is_empty()),
            false => step.from.iter().all(|from| alike().any(|it| it.from.contains(from))),
        }
    }

    /// An enum under another name is a state only if a change of it depends on what it was.
    pub fn is_machine(&self) -> bool {
        let is_telling = |step: &Step| is_state_name(&self.name) || !step.from.is_empty();
        // A record of some other thing's state never changes.
        let is_own = words::split(&self.name).len() == 1;
        self.steps.iter().any(|it| is_telling(it) && (is_own || !it.is_initial))
    }

    /// Names bare numbers by the enum that is called after the field, if that has all of them.
    pub fn name_numbers(&mut self, world: &World, enumerations: &[DeclRef]) {
        if self.states.is_empty()
            || !self.states.iter().all(|it| is_bare(it) && it.number().is_some())
        {
            return;
        }
        let (entity, name) = (plain_key(&self.entity), plain_key(&self.name));
        let last = words::last_word(&self.name);
        let is_its = |class: &&DeclRef| {
            let own = plain_key(&world.program[**class].name);
            let own = own.strip_suffix("enum").unwrap_or(&own);
            own == format!("{entity}{name}")
                || own == name && name != last
                || own == format!("{entity}{last}")
                    && entity.ends_with(name.trim_end_matches(&last))
        };
        let mut all = enumerations.iter().filter(is_its).map(|it| members_of(world.program, *it));
        let has_all = |members: &Vec<State>| {
            self.states.iter().all(|own| members.iter().any(|it| it.is(own)))
        };
        if let Some(members) = all.find(has_all) {
            self.states = members;
        }
    }

    pub fn add_default(&mut self) {
        let Some((state, file, line)) = self.default.take() else { return };
        if self.place_of(&state).is_none() && self.states.iter().all(is_bare) {
            self.states.push(state.clone());
        }
        let Some(to) = self.place_of(&state) else { return };
        let step = Step {
            from: Vec::new(),
            to,
            is_initial: true,
            is_by_machine: false,
            cause: Cause::Default,
            file,
            line,
        };
        if !self.shows(&step) {
            self.steps.push(step);
        }
    }
}

fn is_bare(state: &State) -> bool {
    state.enumeration.is_none() && state.value.as_ref().is_none_or(|it| *it == state.name)
}

pub fn is_same_name(first: &str, second: &str) -> bool {
    has_same_key(first, second)
}

#[derive(Default)]
pub struct Fields(Vec<Field>);

impl Fields {
    pub fn place_of(&mut self, world: &World, entity: &Entity, name: &Name) -> usize {
        let known = self.0.iter().position(|it| is_same_name(&it.name, name) && it.is_of(entity));
        known.unwrap_or_else(|| {
            self.0.push(Field::new(world, entity, name));
            self.0.len() - 1
        })
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Field> {
        self.0.iter_mut()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Field> {
        self.0.iter()
    }
}

impl IntoIterator for Fields {
    type Item = Field;
    type IntoIter = std::vec::IntoIter<Field>;
    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl std::ops::Index<usize> for Fields {
    type Output = Field;
    fn index(&self, at: usize) -> &Field {
        &self.0[at]
    }
}

impl std::ops::IndexMut<usize> for Fields {
    fn index_mut(&mut self, at: usize) -> &mut Field {
        &mut self.0[at]
    }
}
