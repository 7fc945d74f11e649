//! The facts of a write: its table, its rows and its values.

use super::*;
use crate::operation::writes;

impl<'w: 'r, 'r> Facts<'w, 'r> {
    /// Where only the name of a variable says what is written, that is no part of a fact.
    pub(super) fn target(&self, effect: &Effect) -> String {
        let unnamed = || {
            let thing = effect.thing.relabel(|label| label.name = None);
            writes::target(self.world, &Effect::new(effect.kind, &effect.verb, thing))
        };
        self.world.stored_as(&effect.thing).or_else(unnamed).map(|it| it.0).unwrap_or_default()
    }

    pub(super) fn add_write(&mut self, rule: &'r Rule, effect: &'r Effect) {
        let target = self.target(effect);
        let verb = if effect.kind == EffectKind::Delete { "delete" } else { "write" };
        let filter = self.rows_of(effect);
        let table = match target.is_empty() {
            true => self.digester.value(&effect.thing),
            false => Digest::of_text(&words::singular(&plain_key(&target))),
        };
        let when = self.condition(rule);
        self.add_each(
            FactKind::Write,
            Digest::in_order(verb, [table, filter]),
            &when,
            &target,
            rule,
        );
        for field in effect.named_values() {
            if let Op::Named(name) = &field.op {
                self.add_value(rule, name, &field.parts[0], Subject::Field(rule, field));
            }
        }
        let is_new = effect.kind == EffectKind::Create
            || effect.kind == EffectKind::Save && effect.thing.class().is_some();
        if let Some(table) = self.world.tables.named(&target).filter(|_| is_new) {
            self.add_defaults(rule, effect, table);
        }
    }

    /// A row that was found by its key is the row that a statement picks by that key.
    fn rows_of(&mut self, write: &Effect) -> u64 {
        let is_id = |it: &Term| {
            Effect::column_in(it).is_some_and(|it| matches!(&*plain_key(it), "id" | "pk"))
        };
        match (&write.filter.op, &write.filter.parts[..]) {
            (Op::Equal, [column, key] | [key, column]) if is_id(column) => self.digester.value(key),
            (Op::Bool(_), _) if self.digester.is_lookup(&write.thing) => {
                self.digester.value(&Term::new(Op::Field("id".into()), vec![write.thing.clone()]))
            }
            _ => self.digester.cover(&write.filter, true).digest(),
        }
    }

    /// What a new row holds in the fields that its write leaves out.
    fn add_defaults(&mut self, rule: &Rule, effect: &Effect, table: &'r Table) {
        let program = self.world.program;
        let fields = table.decl.into_iter().flat_map(|it| program.members(it));
        let in_class = fields.filter(|it| {
            program[**it].kind == DeclKind::Field && !is_upper_case(&program[**it].name)
        });
        let in_class = in_class
            .filter_map(|it| Some((&*program[*it].name, default_state(program, *it)?.name)));
        let in_schema = table.defaults.iter().map(|it| (&*it.field, it.value.as_str().into()));
        for (field, value) in in_class.chain(in_schema) {
            let key = plain_key(field);
            if effect.fields().all(|(given, _)| plain_key(given) != key) {
                let print =
                    Print::new(FactKind::Value, Digest::in_order(&key, [Digest::of_text(&value)]));
                self.add(print, field, rule.site(), Subject::Default(field, value));
            }
        }
    }

    pub(super) fn add_value(
        &mut self,
        rule: &'r Rule,
        field: &str,
        value: &Term,
        subject: Subject<'r>,
    ) {
        // How the time is written down for a store is no behaviour.
        let is_now = matches!(value.op, Op::Call(_) | Op::Choice)
            && value.contains(|it| it.op == Op::Now)
            && !value
                .contains(|it| matches!(it.op, Op::Arithmetic(_) | Op::Duration(_) | Op::Null))
            && !value.holds_param();
        let value = if is_now { &Term::leaf(Op::Now) } else { value };
        // `{ decrement: 1 }` and `{ increment: 1 }` hold the same.
        let operator = match (&value.op, &value.parts[..]) {
            (Op::Record(class), [only])
                if class.decl.is_none()
                    && let Op::Named(name) = &only.op =>
            {
                Some(Digest::of_text(name))
            }
            _ => None,
        };
        let parts = [self.digester.sure_value(value).unwrap_or_default(), self.outlines(rule)];
        let parts = parts.into_iter().chain(operator).chain(self.is_past_writes.then_some(1));
        let print = Print::new(FactKind::Value, Digest::in_order(&plain_key(field), parts));
        self.add(print, field, rule.site(), subject);
    }
}
