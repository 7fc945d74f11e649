//! The fields that a write sets, and their values.

use super::Scene;
use super::filters::column_name;
use crate::declared::rule::plain_key;
use crate::library::{Action, Start};
use crate::summary::rule::{Condition, Effect, EffectKind, Outcome, SetRole, Site};
use crate::summary::run::{Call, Runner, Slot};
use crate::summary::vocabulary::is_state_name;
use crate::term::{Op, Sort, Term};
use crate::words;

/// `bind(x)`, `bind("name", x)` or `bind(1, x)`.
pub fn bound(given: Term) -> Vec<Term> {
    match (&given.op, &given.parts[..]) {
        (Op::Tuple, [name, value]) if let Some(name) = name.as_text() => {
            vec![Term::named(name.clone(), value.clone())]
        }
        (Op::Tuple, [position, value]) if position.as_number().is_some() => vec![value.clone()],
        (Op::Tuple, all) => all.to_vec(),
        _ => vec![given],
    }
}

/// Whether a library makes the object of what it is given, and does not store it yet.
fn is_made(object: &Term) -> bool {
    matches!(&object.op, Op::Call(callee) if callee.decl.is_none()
        && matches!(callee.name.as_str(), "create" | "build" | "ActiveModel"))
}

/// The fields of `new Loom({ … })`, where a library has made that model.
pub fn of_new_model(object: &Term) -> Option<Vec<Term>> {
    let (Op::Call(callee), [nothing, given]) = (&object.op, &object.parts[..]) else { return None };
    let mut fields = Vec::new();
    fields_in(given, &mut fields);
    (callee.name.starts_with(char::is_uppercase) && nothing.op == Op::Null).then_some(fields)
}

/// Each field that `given` sets as a `Named`. An object that is not known yet stays whole.
fn fields_in(given: &Term, all: &mut Vec<Term>) {
    let unknown = |name: &str| Term::named(name, Effect::unknown_value());
    match (&given.op, &given.parts[..]) {
        (Op::Named(name), [inner]) if matches!(name.as_str(), "$set" | "defaults") => {
            fields_in(inner, all)
        }
        (Op::Named(operator), [inner]) if operator.starts_with('$') => {
            let change =
                |by: &Term| Term::new(Op::Tuple, vec![Term::text(operator.clone()), by.clone()]);
            all.extend(inner.parts.iter().filter_map(|it| match &it.op {
                Op::Named(name) => Some(Term::named(name.clone(), change(&it.parts[0]))),
                _ => None,
            }))
        }
        // SeaORM wraps each value.
        (Op::Named(name), [inner])
            if matches!(&inner.op, Op::Call(callee) if callee.name == "Set")
                && inner.parts.len() == 2 =>
        {
            all.push(Term::named(name.clone(), inner.parts[1].clone()))
        }
        (Op::Named(_) | Op::Param { .. }, _) => all.push(given.clone()),
        (Op::Tuple, [column, value])
            if value.op != Op::Tuple
                && let Some(name) = column_name(column) =>
        {
            let value = match (&value.op, &value.parts[..]) {
                (Op::Call(callee), [_, constant]) if callee.name == "value" => constant,
                _ => value,
            };
            all.push(Term::named(name, value.clone()))
        }
        (Op::Call(_), [_, made_of @ ..]) if is_made(given) => {
            made_of.iter().for_each(|it| fields_in(it, all))
        }
        (Op::Call(callee), [column, value]) if callee.name == "eq" => {
            all.extend(column_name(column).map(|name| Term::named(name, value.clone())))
        }
        (Op::Text(_), _) => all.extend(column_name(given).map(unknown)),
        (Op::Record(_), parts) => parts
            .iter()
            .filter(|it| matches!(it.op, Op::Named(_)))
            .for_each(|it| fields_in(it, all)),
        (Op::Tuple | Op::List | Op::Rest, parts) => parts.iter().for_each(|it| fields_in(it, all)),
        (Op::Element, [spread]) | (Op::Projected, [_, spread]) => fields_in(spread, all),
        _ => {}
    }
}

impl Runner<'_> {
    pub(in crate::summary::run::modelled) fn values_given(
        &mut self,
        row: &Action,
        scene: &Scene,
    ) -> Vec<Term> {
        let (call, mut all) = (scene.call, Vec::new());
        if let (true, Op::Field(relation)) = (row.links, &call.receiver.op) {
            all.push(Term::named(relation.clone(), Effect::unknown_value()));
        } else if row.values.first().is_some_and(|it| it.start == Start::Name) {
            let field = words::split(&call.name).into_iter().skip(1).filter(|it| it != "nillable");
            let value = call.arg(0).cloned().unwrap_or_else(Term::null);
            all.push(Term::named(field.collect::<Vec<_>>().join("_"), value));
        } else if let Some(given) = self.value_from(&row.values, scene) {
            let is_list = row.as_list && given.op == Op::Tuple;
            let each = if is_list { &given.parts[..] } else { std::slice::from_ref(&given) };
            each.iter().for_each(|it| fields_in(it, &mut all));
        }
        for field in all.iter_mut().filter(|_| row.amounts) {
            if let Op::Named(name) = &field.op {
                let change = vec![Term::text(call.name.clone()), field.parts[0].clone()];
                *field = Term::named(name.clone(), Term::new(Op::Tuple, change));
            }
        }
        all
    }

    /// Adds the fields that this function has given the object that is being stored.
    pub(in crate::summary::run) fn add_assigned(&self, effect: &mut Effect) {
        // A method of a base class was called on the class of the entity.
        if let (Op::Global(_, Some(class)), Sort::Class) =
            (&effect.thing.op, effect.thing.label.sort)
            && effect.kind.is_write()
            && self.world.is_stored(*class)
        {
            effect.thing = self.world.row_of_class(*class);
        }
        if !matches!(effect.kind, EffectKind::Create | EffectKind::Save | EffectKind::Update) {
            return;
        }
        let mut given = Vec::new();
        if matches!(effect.thing.op, Op::Record(_)) && effect.kind != EffectKind::Update {
            fields_in(&effect.thing, &mut given);
        }
        for (slot, value) in &self.values.slots {
            if let Slot::Field(field) = slot
                && let (Op::Field(name), [owner]) = (&field.op, &field.parts[..])
                && *owner == effect.thing
                && !name.is_empty()
                && !name.starts_with('_')
            {
                given.retain(|it| it.op != Op::Named(name.clone()));
                fields_in(&Term::named(name.clone(), value.clone()), &mut given);
            }
        }
        for field in given {
            match effect.values.iter_mut().find(|it| it.op == field.op) {
                Some(own) if own.parts[0] == Effect::unknown_value() => *own = field,
                Some(_) => {}
                None => effect.values.push(field),
            }
        }
    }

    /// What a new object's fields are worked out from is a rule once that object is stored.
    pub(in crate::summary::run) fn note_computed(&mut self, effect: &Effect, call: &Call) {
        let is_new = effect.kind.is_write() && matches!(effect.thing.op, Op::Record(_));
        for field in effect.thing.parts.iter().filter(|_| is_new) {
            let (Op::Named(name), [value]) = (&field.op, &field.parts[..]) else { continue };
            // A constructor's argument has no line of its own.
            let made_at = effect.thing.label.source.unwrap_or_else(|| self.at(call.node));
            let own = crate::summary::run::writes::is_formula(value).then_some(made_at);
            let Some(formula) = value.label.formula.or(own) else { continue };
            let value = value.relabel(|it| it.formula = Some(formula));
            let site = Site { file: formula.file, line: self.program[formula].line };
            let target = Term::new(Op::Field(name.clone()), vec![effect.thing.clone()]);
            self.emit(Outcome::Set { target, value, role: SetRole::Formula }, site);
        }
    }

    /// `update(id, { status: Paid })` is a transition as much as an assignment is.
    pub(in crate::summary::run) fn note_values(
        &mut self,
        effect: &Effect,
        site: Site,
        call: &Call,
    ) {
        let row = if effect.thing.is_selection() { &effect.thing.parts[0] } else { &effect.thing };
        for (field, value) in effect.fields() {
            let is_chosen = value.is_constant() && value.op != Op::Null
                || matches!(value.op, Op::Param { .. } | Op::Choice)
                || crate::summary::run::writes::is_fixed_state(value);
            let role = match value.op {
                _ if is_chosen && is_state_name(field) => match effect.kind {
                    EffectKind::Create => SetRole::InitialState,
                    EffectKind::Save if is_made(row) => SetRole::InitialState,
                    _ => SetRole::State,
                },
                Op::Now if field.to_ascii_lowercase().starts_with("deleted") => SetRole::State,
                _ if value.label.formula.is_some() => SetRole::Formula,
                _ => continue,
            };
            let target = Term::new(Op::Field(field.clone()), vec![row.clone()]);
            let is_own = |test: &&Term| {
                let column = |it: &Term| Effect::column_in(it).map(|it| plain_key(it));
                let is_field = |it: &Term| column(it) == Some(plain_key(field));
                test.membership().is_some_and(|it| is_field(&it.subject))
                    || test.op == Op::Equal && test.parts.iter().any(is_field)
            };
            let before = effect.filter.conjuncts().iter().filter(is_own).map(|test| {
                let term = Effect::about(test, row);
                Condition { passed: true, ..Condition::new(term) }
            });
            let own_line = self.line_of_key(call, field).filter(|_| role == SetRole::Formula);
            let outcome = Outcome::Set { target, value: value.clone(), role };
            let mut rule = self.rule(outcome, own_line.unwrap_or(site));
            rule.conditions = before.collect();
            self.line_of_key(call, field).into_iter().for_each(|line| rule.cite(line, None));
            self.emit_rule(rule);
        }
    }
}
