//! A call that is made for what it does, where what it does cannot be seen. That it is made is
//! still part of the behaviour.

use crate::ir::{Language, NodeKind};
use crate::link::DeclRef;
use crate::model::Basis;
use crate::summary::rule::{Effect, EffectKind, Outcome, Rule, Summary};
use crate::summary::run::{Call, Runner};
use crate::summary::vocabulary::{is_service_name, is_verb, served_words};
use crate::term::{Op, Sort, Term};
use crate::words;

/// What changes something beyond the function that asks for it.
const ACTIONS: &str = "activate add approve archive assign ban broadcast cancel charge \
     create deactivate delete disable dispatch emit enable enqueue grant invite notify \
     publish purge record refund register reject remove revoke save schedule send subscribe \
     sync trigger unregister unsubscribe update upload";
/// What mostly changes only a value at hand, unless a request is made for it.
const CHANGES: &str = "attach change clear detach edit insert invalidate modify move rename \
    reset restore set upsert";
/// What is about how the program runs, not about what it does.
const MACHINERY: &str = "attribute attributes builder cache cookie cookies counter error errors \
    filter header headers listener logger metric metrics model params \
    query registry request response span stats telemetry";

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|it| it == word)
}

impl Runner<'_> {
    pub fn unseen_step(
        &self,
        call: &Call,
        callee: Option<DeclRef>,
        summary: Option<&Summary>,
    ) -> Option<Effect> {
        let shows_itself = summary.is_some_and(|it| {
            it.answers || it.rules.iter().any(|rule| !rule.outcome.is_rejection())
        });
        if shows_itself
            || self.frame.is_stub()
            || self.is_answering()
            || !self.is_for_effect(call, callee)
        {
            return None;
        }
        let service = self.service_called(call, callee)?;
        let (said, served) = (words::split(&call.name), words::split(&service));
        let is_audit =
            served.iter().any(|it| it == "audit") && said.first().is_some_and(|it| it == "log");
        // The system that it is about may come first: `ldap_add_user`.
        let verb = said.iter().take(2).find(|it| is_verb(it) || is_among(ACTIONS, it));
        let acts = is_audit || verb.is_some_and(|it| is_among(ACTIONS, it));
        let only_reads =
            said.first().is_some_and(|it| super::effects::READ_VERBS.contains(&it.as_str()));
        if !acts || only_reads || said.iter().chain(&served).any(|it| is_among(MACHINERY, it)) {
            return None;
        }
        let owner = (!service.is_empty()).then(|| Term::global(service));
        let called = Term::new(Op::Global(call.name.clone(), callee), owner.into_iter().collect());
        Some(Effect::new(EffectKind::Outgoing, "call", called))
    }

    /// Keeps a handler's call that is named as a change, in case no change is seen at all.
    pub fn note_guess(&mut self, call: &Call, callee: Option<DeclRef>) {
        let is_handler = self.request.is_some_and(|it| it.method.is_some())
            && self.frame.depth == 0
            && !self.frame.is_stub()
            && !self.is_answering();
        let receiver = &call.receiver;
        let is_local = matches!(receiver.label.sort, Sort::Collection | Sort::Text)
            || matches!(receiver.op, Op::Record(_) | Op::Response | Op::Request(_) | Op::Schema(_))
            || !self.world.types_of(receiver).is_empty() && receiver.op != Op::This;
        if !is_handler || is_local || callee.is_some_and(|it| self.program.is_stub(it.file)) {
            return;
        }
        // A message that is sent to an actor or a bus says what it asks for.
        let message = call.args.first().and_then(|it| match &it.op {
            Op::Record(class) if class.decl.is_some() => class.lineage.first(),
            Op::Symbol(name, _) => Some(name),
            _ => None,
        });
        let is_sent = words::last_word(&call.name) == "send" || call.name == "dispatch";
        let name = message.filter(|_| is_sent).unwrap_or(&call.name);
        let said = words::split(name);
        let acts = said.iter().take(2).any(|it| is_among(ACTIONS, it) || is_among(CHANGES, it));
        let only_reads =
            said.first().is_some_and(|it| super::effects::READ_VERBS.contains(&it.as_str()));
        let service = match &receiver.op {
            Op::Field(name) => Some(name),
            Op::This | Op::Null => None,
            _ => receiver.label.name.as_ref(),
        };
        let served = service.map(|it| words::split(it)).unwrap_or_default();
        let class = callee.and_then(|it| self.program.class_of(it));
        let only_makes = class.is_some_and(|it| self.program[it].name.ends_with("Factory"));
        if !acts
            || only_reads
            || only_makes
            || said.len() + served.len() < 2 && message.is_none()
            || said.iter().chain(&served).any(|it| is_among(MACHINERY, it))
        {
            return;
        }
        let owner = service.filter(|_| said.len() == 1).map(|it| Term::global(it.clone()));
        let called = Term::new(Op::Global(name.clone(), callee), owner.into_iter().collect());
        self.guess(Effect::new(EffectKind::Outgoing, "call", called), call);
    }

    /// An effect that is told only if the operation is seen to have no other.
    pub fn guess(&mut self, effect: Effect, call: &Call) {
        let step = Outcome::Effect(effect);
        let first_rule = self.found.rules.len();
        self.emit_rule(Rule { basis: Basis::Convention, ..self.rule(step, self.site(call.node)) });
        self.found.guesses.extend(self.found.rules.drain(first_rule..));
    }

    /// Whether nothing is made of the call's result, but to pass on its error.
    fn is_for_effect(&self, call: &Call, callee: Option<DeclRef>) -> bool {
        let is_statement = self.frame.statement.is_some_and(|it| {
            it == call.node
                || matches!(
                    self.frame.facts[it].kind,
                    NodeKind::Propagate(inner) if inner == call.node
                )
        });
        is_statement || callee.is_some_and(|it| self.go_results(it) == Some(1))
    }

    /// The name of the service that is called; none at all for a function of another file.
    fn service_called(&self, call: &Call, callee: Option<DeclRef>) -> Option<String> {
        let receiver = &call.receiver;
        // A helper beside its caller comes and goes with refactoring.
        if callee.is_some_and(|it| it.file == self.frame.file && self.program[it].body.is_some())
            || receiver.label.sort == Sort::Collection
        {
            return None;
        }
        if let Some(class) =
            callee.and_then(|it| self.program.class_of(it)).or(receiver.label.entity)
        {
            let is_injected = self.world.is_service(class) && !self.program.is_stub(class.file);
            return is_injected.then(|| self.program[class].name.to_string());
        }
        let is_of_domain = |it: &Term| {
            it.label.entity.is_some_and(|class| self.world.is_entity(class))
                || self.world.is_plumbing(it)
        };
        if callee.is_some() {
            // In Go, a function that is given the framework's context mostly keeps something in it.
            let is_request = |it: &Term| it.op == Op::Request(crate::library::Part::Request);
            if self.frame.language == Language::Go && call.args.iter().any(is_request) {
                return None;
            }
            return (self.frame.language != Language::Python || call.args.iter().any(is_of_domain))
                .then(String::new)
                .filter(|_| words::split(&call.name).len() > 1);
        }
        let name = match &receiver.op {
            Op::Field(name) => name,
            Op::Global(name, Some(_)) => name,
            _ => receiver.label.name.as_ref()?,
        };
        let is_service = is_service_name(name)
            && (name.ends_with("ervice") || !served_words(name).is_empty())
            && receiver.label.outside.is_none();
        is_service.then(|| name.to_string())
    }
}
