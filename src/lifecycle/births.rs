//! Whether a write is to an entity that is new, to one that was there, or to one that is never
//! stored.

use super::field::Entity;
use super::writes::{Write, is_input, stored_by};
use crate::summary::rule::{Effect, EffectKind, SetRole};
use crate::summary::world::World;
use crate::term::{Op, Sort, Term};

impl Write<'_> {
    /// Whether `effect` stores the object that is written to. A statement names only a table.
    pub fn is_stored_by(&self, world: &World, effect: &Effect) -> bool {
        let (owner, thing) = (self.owner(), &effect.thing);
        let is_nameless = matches!(owner.op, Op::Record(_))
            || matches!(thing.op, Op::Global(..) | Op::Record(_))
            || thing.is_selection();
        thing == owner
            || is_nameless && Entity::of_value(world, thing).is_some_and(|it| it == self.entity)
    }

    /// The writes that store it, from here on.
    pub fn stores<'s>(&'s self, world: &'s World) -> impl Iterator<Item = &'s Effect> {
        self.rules[self.at..].iter().filter_map(stored_by).filter(|it| self.is_stored_by(world, it))
    }

    /// Whether it is to an object that is made here and goes nowhere, such as a sample or a reply.
    /// One that another entity holds may be stored with that.
    pub fn is_discarded(&self, world: &World) -> bool {
        let program = world.program;
        let holds_it = |effect: &Effect| match effect.thing.label.entity {
            Some(class) => program.members(class).iter().any(|member| {
                let held = world.label(&program.type_of_decl(*member));
                held.sort == Sort::Collection && held.entity == self.owner().label.entity
            }),
            None => Entity::of_value(world, &effect.thing).is_none(),
        };
        let mut later = self.rules[self.at..].iter().filter_map(stored_by);
        matches!(self.owner().op, Op::Record(_))
            && !later.any(|it| self.is_stored_by(world, it) || holds_it(it))
    }

    /// Whether the entity is new, so that the write gives it its first state.
    pub fn is_birth(&self, world: &World) -> bool {
        let owner = self.owner();
        let is_blank = matches!(owner.op, Op::Record(_));
        let mut later = self.stores(world).peekable();
        if self.role == SetRole::InitialState {
            let is_update = |it: &Effect| it.kind == EffectKind::Update;
            return !(is_blank && later.peek().is_some() && later.all(is_update));
        }
        // What is tested for its state has one already.
        let tests_it = |it: &Term| it.membership().is_some_and(|it| it.subject == *self.target);
        if !is_blank && self.rule().conditions.iter().any(|it| tests_it(&it.term)) {
            return false;
        }
        let is_fresh = is_blank || is_given(owner) && self.is_posted;
        let is_made = match later.next() {
            Some(it) if it.kind == EffectKind::Create && it.verb != "save" => {
                it.thing == *owner && !matches!(owner.op, Op::Global(..))
                    || is_blank
                    || is_given(owner)
            }
            Some(it) => matches!(it.kind, EffectKind::Create | EffectKind::Save) && is_fresh,
            None => false,
        };
        let mut earlier = self.rules[..self.at].iter().filter_map(stored_by);
        is_made && earlier.all(|it| it.thing != *owner)
    }
}

/// Whether the object was decoded from what the caller sent.
fn is_given(object: &Term) -> bool {
    let object = if object.op == Op::Element { &object.parts[0] } else { object };
    is_input(object)
        || matches!(object.op, Op::Varying(_) | Op::Param { .. }) && object.parts.is_empty()
}
