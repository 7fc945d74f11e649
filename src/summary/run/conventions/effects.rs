//! Decides whether a call has a side effect, and records it.

use super::spoken::Spoken;
use super::stores::write_kind;
use crate::ir::Language;
use crate::link::DeclRef;
use crate::model::EvidenceKind;
use crate::summary::rule::{Condition, Effect, EffectKind, Outcome, SetRole, Summary};
use crate::summary::run::{Call, Runner};
use crate::term::{Op, Sort, Term};
use crate::words;

const REMOTE_SUFFIXES: &[&str] = &["client", "gateway", "service", "proxy"];
const CHANGING_VERBS: &[&str] = &[
    "allocate", "approve", "cancel", "charge", "consume", "record", "refund", "reject", "release",
    "reserve", "revoke", "update",
];
pub(super) const READ_VERBS: &[&str] = &[
    "build",
    "can",
    "check",
    "close",
    "count",
    "decode",
    "describe",
    "do",
    "encode",
    "exists",
    "fetch",
    "find",
    "format",
    "generate",
    "get",
    "has",
    "is",
    "list",
    "load",
    "lookup",
    "new",
    "parse",
    "query",
    "read",
    "resolve",
    "retrieve",
    "search",
    "sign",
    "supports",
    "to",
    "translate",
    "validate",
    "verify",
    "with",
    "request",
    "execute",
    "instant",
    "on",
    "connect",
];

impl Runner<'_> {
    pub fn effect_of(
        &self,
        call: &Call,
        decl: Option<DeclRef>,
        summary: Option<&Summary>,
    ) -> Option<Effect> {
        if self.frame.is_stub() && decl.is_none() {
            return None;
        }
        if let Some(statement) = super::queries::prepared_statement(call).filter(|_| decl.is_none())
        {
            let spoken = Spoken { call, name: words::split(statement), receiver: Vec::new(), decl };
            let kind = write_kind(spoken.verb())?;
            return Some(Effect {
                verb: super::stores::spoken_verb(&spoken).into(),
                ..spoken.effect(kind, spoken.object()?)
            });
        }
        let is_configured = self
            .world
            .config
            .functions
            .effect
            .iter()
            .any(|effect| effect.rsplit('.').next() == Some(&call.name));
        let verb = words::first_word(&call.name);
        let may_write = ["reate", "pdate"].iter().any(|part| call.name.contains(part));
        let may_act = crate::summary::vocabulary::is_verb(&verb)
            || write_kind(&verb).is_some()
            || matches!(
                verb.as_str(),
                "bulk"
                    | "batch"
                    | "soft"
                    | "hard"
                    | "try"
                    | "asave"
                    | "adelete"
                    | "delay"
                    | "defer"
                    | "broadcast"
                    | "fire"
                    | "produce"
                    | "raise"
            );
        if !(is_configured || may_write || may_act && !READ_VERBS.contains(&verb.as_str())) {
            return None;
        }
        let spoken = Spoken {
            call,
            name: words::split(&call.name),
            receiver: self.receiver_words(call),
            decl,
        };
        // A function that shows its own effects needs none guessed from its name.
        let shows_effects = summary.is_some_and(|summary| {
            summary
                .rules
                .iter()
                .any(|rule| matches!(rule.outcome, Outcome::Effect(_) | Outcome::Refer(_)))
        });
        (self.store_write(&spoken, shows_effects))
            .or_else(|| self.announcement(&spoken))
            .or_else(|| self.outgoing(&spoken).filter(|_| !shows_effects))
            .or_else(|| self.unseen_change(&spoken))
            .or_else(|| {
                is_configured
                    .then(|| spoken.effect(EffectKind::Outgoing, Term::global(call.name.clone())))
            })
    }

    /// A statement such as `product.update_rating()`, on an object whose class is not known.
    fn unseen_change(&self, spoken: &Spoken) -> Option<Effect> {
        let (call, receiver) = (spoken.call, &spoken.call.receiver);
        let is_untyped = self.frame.language == Language::Python
            && spoken.decl.is_none()
            && call.path.is_empty()
            && self.frame.statement == Some(call.node);
        let is_thing = matches!(receiver.op, Op::Field(_) | Op::Param { .. } | Op::Element)
            && !matches!(receiver.root().op, Op::Global(..))
            && !self.world.is_plumbing(receiver)
            && receiver.label.sort != Sort::Collection;
        let object = spoken
            .object()
            .filter(|_| is_untyped && is_thing && CHANGING_VERBS.contains(&spoken.verb()))?;
        let Op::Global(object, _) = &object.op else { return None };
        Some(spoken.effect(
            EffectKind::Update,
            Term::new(Op::Field(object.clone()), vec![receiver.clone()]),
        ))
    }

    fn outgoing(&self, spoken: &Spoken) -> Option<Effect> {
        let call = spoken.call;
        // Only an interface of the project's own proves that the receiver is another system.
        let class = self.program.class_of(spoken.decl?)?;
        let is_transport =
            self.program[class].name == "Client" || spoken.is_on(&["redis", "cache"]);
        let is_own_impl = |method: &DeclRef| {
            self.program
                .class_of(*method)
                .is_some_and(|own| self.program[own].name.ends_with("Impl"))
        };
        let is_remote = !is_transport
            && !self.program.implementations(spoken.decl?).iter().any(is_own_impl)
            && words::split(&self.program[class].name)
                .last()
                .is_some_and(|last| REMOTE_SUFFIXES.contains(&last.as_str()));
        let acts = crate::summary::vocabulary::is_verb(spoken.verb())
            && !READ_VERBS.contains(&spoken.verb());
        let called = Term::new(
            Op::Global(call.name.clone(), spoken.decl),
            vec![Term::global(self.program[class].name.clone())],
        );
        (is_remote && acts && self.program[spoken.decl?].body.is_none())
            .then(|| Effect { verb: "call".into(), ..spoken.effect(EffectKind::Outgoing, called) })
    }

    /// Records an effect in place of the same one as its callee spells it out.
    pub fn emit_effect(&mut self, effect: Effect, call: &Call, first_rule: Option<usize>) {
        let first_rule = first_rule.unwrap_or(usize::MAX).min(self.found.rules.len());
        let nearest = self.frame.depth + 1;
        let is_shown =
            |rule: &crate::summary::rule::Rule| matches!(rule.outcome, Outcome::Effect(_));
        if effect.verb == "call" && self.found.rules[first_rule..].iter().any(is_shown) {
            return;
        }
        if effect.kind.is_write()
            && let Some(inner) = self.keep_known_writes(first_rule, call)
        {
            let values = super::written::fields_given(call).cloned().collect();
            let given = Effect { kind: effect.kind, values, ..inner };
            return self.note_values(&given, self.site(call.node), call);
        }
        let mut effect = Effect {
            values: super::written::fields_given(call)
                .filter(|it| matches!(it.op, Op::Named(_)))
                .filter(|_| effect.kind.is_write() && effect.kind != EffectKind::Delete)
                .cloned()
                .collect(),
            ..effect
        };
        let (program, world) = (self.program, self.world);
        let is_detail = |rule: &crate::summary::rule::Rule| match &rule.outcome {
            Outcome::Effect(inner) => inner.kind == effect.kind || inner.kind.is_write(),
            Outcome::Filter { .. } => true,
            // What a callback has an entity do is no part of storing it.
            Outcome::Set { role: SetRole::Plain, .. } => {
                !(call.args.iter().any(|it| matches!(it.op, Op::Closure(_)))
                    && program.class_of(rule.owner).is_some_and(|it| world.is_entity(it)))
            }
            _ => false,
        };
        let details: Vec<_> =
            self.found.rules.extract_if(first_rule.., |rule| is_detail(rule)).collect();
        let is_bulk = !effect.thing.is_selection() && self.is_bulk(&effect, call)
            || details.iter().any(|detail| {
                matches!(
                    &detail.outcome,
                    Outcome::Effect(inner)
                        if inner.thing.is_selection() && inner.kind == effect.kind
                            && detail.depth == nearest && details.len() == 1
                )
            });
        let thing = if is_bulk { effect.thing.selection() } else { effect.thing.clone() };
        let given = effect.clone();
        self.note_computed(&effect, call);
        self.add_assigned(&mut effect);
        let mut rule = self.rule(Outcome::Effect(Effect { thing, ..effect }), self.site(call.node));
        rule.basis = crate::model::Basis::Convention;
        for detail in &details {
            self.found.carried_out.push(detail.site());
            if matches!(detail.outcome, Outcome::Effect(_)) && detail.depth == nearest {
                rule.cite(detail.site(), Some(EvidenceKind::Effect));
            }
        }
        self.emit_rule(rule);
        if given.kind.is_write() {
            self.note_values(&given, self.site(call.node), call);
        }
    }

    /// Where a callee was seen to write known tables, its name adds nothing. Gives the last such
    /// write.
    fn keep_known_writes(&mut self, first_rule: usize, call: &Call) -> Option<Effect> {
        let (site, world, mut last) = (self.site(call.node), self.world, None);
        for rule in &mut self.found.rules[first_rule..] {
            if let Outcome::Effect(effect) = &rule.outcome
                && effect.kind.is_write()
                && world.stored_as(&effect.thing).is_some()
            {
                last = Some(effect.clone());
                rule.cite(site, Some(EvidenceKind::Effect));
                rule.depth = self.frame.depth;
            }
        }
        last
    }

    /// A step of a saga that is declared with a builder.
    pub fn saga_step(&mut self, call: &Call) -> Option<Term> {
        let undoes = call.name.contains("ompensat")
            && words::split(&call.name).iter().any(|word| word.starts_with("compensat"));
        if !undoes && !matches!(call.name.as_str(), "invokeParticipant" | "invokeLocal") {
            return None;
        }
        let step = call.args.iter().find(|arg| matches!(arg.op, Op::Field(_) | Op::Global(..)))?;
        let (Op::Field(name) | Op::Global(name, _)) = &step.op else { return None };
        let owner = step
            .parts
            .first()
            .and_then(|owner| owner.label.entity)
            .map(|class| Term::global(self.program[class].name.clone()));
        let thing = Term::new(
            Op::Global(name.clone(), None),
            owner.filter(|_| step.parts[0].op != Op::This).into_iter().collect(),
        );
        let mut rule = self.rule(
            Outcome::Effect(Effect::new(EffectKind::Outgoing, "call", thing)),
            self.site(call.node),
        );
        let later_step = Term::new(Op::Fails, vec![Term::global("a later step")]);
        rule.conditions.extend(undoes.then(|| Condition::new(later_step)));
        self.emit_rule(rule);
        Some(call.receiver.clone())
    }
}
