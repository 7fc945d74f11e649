//! Events, jobs, mail, requests to other systems, and signing in and out.

use super::Scene;
use crate::library::{Action, Announcement};
use crate::summary::rule::{Effect, EffectKind, Outcome};
use crate::summary::run::Runner;
use crate::term::{Op, Term};

impl Runner<'_> {
    pub(super) fn announce(&mut self, row: &Action, scene: &Scene) -> Option<Term> {
        let call = scene.call;
        let is_name = |it: &Term| {
            it.is_constant()
                || it.label.entity.is_some()
                || matches!(it.op, Op::Record(_) | Op::Global(..))
        };
        let mut given =
            row.subject.iter().filter_map(|it| self.value_from(std::slice::from_ref(it), scene));
        let first = given.next();
        let subject = first.clone().filter(is_name).or_else(|| given.find(is_name)).or(first);
        let named = |otherwise: &str| subject.clone().unwrap_or_else(|| Term::global(otherwise));
        let effect = match row.kind? {
            Announcement::Event => {
                let verb = if call.name.starts_with("emit") { "emit" } else { "publish" };
                Effect::new(EffectKind::Event, verb, named("event"))
            }
            Announcement::Job => Effect::new(EffectKind::Job, "enqueue", named("job")),
            Announcement::Email => Effect::new(EffectKind::Message, "send", Term::global("email")),
            Announcement::SignIn => Effect::new(EffectKind::Session, "sign in", Term::null()),
            Announcement::SignOut => Effect::new(EffectKind::Session, "sign out", Term::null()),
            Announcement::SessionSaved => Effect::new(EffectKind::Session, "save", Term::null()),
            Announcement::FileWritten => Effect::new(EffectKind::File, "write", Term::null()),
            Announcement::FileMoved => Effect::new(EffectKind::File, "move", Term::null()),
            Announcement::FileDeleted => Effect::new(EffectKind::File, "delete", Term::null()),
            Announcement::Request => {
                let spelled = match subject.as_ref().map(|it| &it.op) {
                    Some(Op::Text(name) | Op::Symbol(name, _) | Op::Global(name, _)) => name,
                    _ => &call.name,
                };
                let changes = |it: &&str| crate::words::has_word(spelled, &[it]);
                let method = ["post", "put", "patch", "delete"].into_iter().find(changes)?;
                let request = Term::global(format!("outgoing {} request", method.to_uppercase()));
                Effect::new(EffectKind::Outgoing, "send", request)
            }
        };
        self.emit(Outcome::Effect(effect), self.site(call.node));
        let value = call.as_term(None);
        self.failures.calls.push(value.clone());
        Some(value)
    }
}
