//! Recognises events, jobs and messages.

use super::spoken::Spoken;
use crate::ir::Language;
use crate::summary::rule::{Effect, EffectKind};
use crate::summary::run::Runner;
use crate::term::{Op, Sort, Term, positional};

const EVENT_SOURCES: &[&str] = &[
    "broker",
    "bus",
    "channel",
    "dispatcher",
    "emitter",
    "event",
    "events",
    "hub",
    "kafka",
    "notifier",
    "producer",
    "publisher",
    "rabbit",
    "outbox",
];

const MAILERS: &[&str] = &["email", "emails", "mail", "mailer", "sms", "smtp", "transporter"];

impl Runner<'_> {
    /// Events, jobs and messages.
    pub fn announcement(&self, spoken: &Spoken) -> Option<Effect> {
        let call = spoken.call;
        let is_on_entity =
            call.receiver.label.entity.is_some_and(|class| self.world.is_entity(class));
        if is_on_entity && spoken.decl.is_some() && spoken.verb() != "enqueue" {
            return None;
        }
        let mut values = positional(&call.args).filter(|arg| !self.world.is_plumbing(arg));
        let says =
            |names: &[&str]| spoken.name.iter().skip(1).any(|word| names.contains(&word.as_str()));
        let named_or_first = |values: &mut dyn Iterator<Item = &Term>| {
            let values: Vec<&Term> = values.collect();
            let telling = values.iter().find(|value| {
                value.class().is_some_and(|class| !class.lineage.is_empty())
                    || matches!(value.op, Op::Text(_) | Op::Symbol(..))
            });
            telling.or(values.last()).map(|value| (*value).clone())
        };
        // Django's `message.send()`.
        let sends_itself = self.frame.language == Language::Python
            && spoken.is_on(&["message", "msg"])
            && call.arg(0).is_none();
        let (kind, thing) = match spoken.verb() {
            "enqueue" | "delay" | "apply" | "defer"
                if call.receiver.op != Op::Null
                    && (spoken.verb() != "apply" || call.name == "apply_async")
                    && (spoken.verb() == "enqueue" || self.frame.language == Language::Python)
// A query set's `defer("column")` only loads it later.
&& (spoken.verb() != "defer" || call.arg(0).is_none()) =>
            {
                let is_queue = (spoken.is_on(&["queue", "jobs", "client", "scheduler"])
                    || call.receiver.op == Op::This
                        && !call.args.iter().all(|arg| self.world.is_plumbing(arg)))
                    && call.receiver.class().is_none();
                (
                    EffectKind::Job,
                    if is_queue { named_or_first(&mut values)? } else { call.receiver.clone() },
                )
            }
            "create" | "start" if spoken.is_on(&["saga"]) => {
                (EffectKind::Job, values.next()?.clone())
            }
            "set" if call.name.to_ascii_lowercase().replace('_', "") == "setcookie" => {
                (EffectKind::Save, Term::global("cookie"))
            }
            "add"
                if call.name == "add_task"
                    || spoken.is_on(&["queue"])
                        && call.receiver.label.sort != Sort::Collection
                        && self.frame.language == Language::TypeScript =>
            {
                (
                    EffectKind::Job,
                    values
                        .next()
                        .filter(|job| matches!(job.op, Op::Text(_) | Op::Global(..)))
                        .unwrap_or(&call.receiver)
                        .clone(),
                )
            }
            "send"
                if says(&[
                    "mail",
                    "email",
                    "emails",
                    "sms",
                    "notification",
                    "invite",
                    "invitation",
                ]) =>
            {
                (EffectKind::Message, spoken.object()?)
            }
            "send" if (spoken.is_on(MAILERS) || sends_itself) && !spoken.is_on(EVENT_SOURCES) => {
                (EffectKind::Message, Term::global(spoken.message_noun()))
            }
            "send"
                if spoken.is_on(&["signal", "signals"]) && spoken.decl.is_none()
                    || call.named("sender").is_some() =>
            {
                (EffectKind::Event, call.receiver.clone())
            }
            "emit" | "publish" | "broadcast" | "fire" | "dispatch" | "trigger" | "notify"
            | "send" | "produce" | "raise" | "register" => {
                let is_plain =
                    matches!(call.name.as_str(), "emit" | "publishEvent" | "registerEvent")
                        && call.receiver.op != Op::Null;
                if !(is_plain || spoken.is_on(EVENT_SOURCES) && spoken.verb() != "register") {
                    return None;
                }
                let own_name =
                    spoken.object().filter(|_| !says(&["event", "events", "async", "message"]));
                (EffectKind::Event, own_name.or_else(|| named_or_first(&mut values))?)
            }
            _ => return None,
        };
        Some(spoken.effect(kind, thing))
    }
}
