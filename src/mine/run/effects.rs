//! Recognises side effects: writes to a store, events, jobs, messages and calls to other systems.

use super::{Call, Runner};
use crate::ir::{Language, Name, NodeId};
use crate::link::{DeclRef, Type};
use crate::mine::rule::{Condition, Effect, EffectKind, Outcome, SetRole, Summary};
use crate::mine::term::{Label, Op, Sort, Term, positional};
use crate::mine::vocabulary::{is_state_name, is_store_word, served_words};
use crate::model::EvidenceKind;
use crate::words;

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
    "signal",
    "signals",
    "outbox",
];
const MAILERS: &[&str] =
    &["email", "emails", "mail", "mailer", "sms", "smtp", "transporter", "message", "msg"];
const HTTP_CLIENTS: &[&str] = &["axios", "httpx", "requests", "superagent", "got", "ky"];
const REMOTE_SUFFIXES: &[&str] = &["client", "gateway", "service", "proxy"];
const CHANGING_VERBS: &[&str] = &[
    "allocate", "approve", "cancel", "charge", "consume", "record", "refund", "reject", "release",
    "reserve", "revoke", "update",
];
const READ_VERBS: &[&str] = &[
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

fn write_kind(verb: &str) -> Option<EffectKind> {
    Some(match verb {
        "create" | "insert" | "add" | "persist" => EffectKind::Create,
        "save" | "store" | "put" | "upsert" | "merge" => EffectKind::Save,
        "update" | "updates" | "patch" | "increment" | "decrement" | "mark" => EffectKind::Update,
        "delete" | "remove" | "destroy" | "purge" | "truncate" => EffectKind::Delete,
        _ => return None,
    })
}

/// The write that an SQL statement makes, and its table.
fn sql_write(text: &str) -> Option<(EffectKind, String)> {
    let code = text.lines().map(|line| line.split("--").next().unwrap_or(line));
    let words: Vec<String> = code
        .flat_map(|line| line.split([' ', '\t', '(', ')', ';']))
        .filter(|word| !word.is_empty())
        .take(400)
        .map(str::to_ascii_lowercase)
        .collect();
    if !matches!(words.first()?.as_str(), "insert" | "update" | "delete" | "with" | "replace") {
        return None;
    }
    let table = |name: &str| {
        name.rsplit('.').next().unwrap_or(name).trim_matches(['"', '`', '[', ']']).to_owned()
    };
    (0..words.len()).find_map(|at| {
        let rest: Vec<&str> = words[at..].iter().take(5).map(String::as_str).collect();
        match rest.as_slice() {
            ["insert" | "replace", "into", name, ..]
            | ["insert", "or", _, "into", name]
            | ["insert", "ignore", "into", name, ..] => Some((EffectKind::Create, table(name))),
            ["delete", "from", name, ..] => Some((EffectKind::Delete, table(name))),
            ["update", name, "set", ..] | ["update", name, _, "set", ..] => {
                Some((EffectKind::Update, table(name)))
            }
            _ => None,
        }
    })
}

/// A call with its name and its receiver split into words.
struct Spoken<'c> {
    call: &'c Call,
    name: Vec<String>,
    /// From the nearest link of the receiver's chain to its start.
    receiver: Vec<String>,
    decl: Option<DeclRef>,
}

impl Spoken<'_> {
    fn verb(&self) -> &str {
        let mut verbs = self.name.iter().skip_while(|word| {
            matches!(word.as_str(), "bulk" | "batch" | "soft" | "hard" | "try" | "async" | "a")
        });
        verbs.next().map_or("", String::as_str)
    }

    fn is_on(&self, names: &[&str]) -> bool {
        self.receiver.iter().any(|word| names.contains(&word.as_str()))
    }

    fn effect(&self, kind: EffectKind, thing: Term) -> Effect {
        Effect { kind, verb: self.verb().into(), thing, is_attempted: false }
    }

    /// What the words after the verb name: `DeleteUserByID` gives the user.
    fn object(&self) -> Option<Term> {
        let after_verb = self.name.iter().skip_while(|word| *word != self.verb()).skip(1);
        let noun = after_verb.take_while(|word| {
            !matches!(
                word.as_str(),
                "by" | "for" | "with" | "from" | "in" | "if" | "and" | "or" | "to"
            )
        });
        let is_filler = |word: &&String| {
            matches!(
                word.as_str(),
                "one"
                    | "many"
                    | "all"
                    | "selective"
                    | "async"
                    | "context"
                    | "list"
                    | "batch"
                    | "columns"
                    | "column"
                    | "persistent"
            )
        };
        let noun: Vec<&str> = noun.filter(|word| !is_filler(word)).map(String::as_str).collect();
        (!noun.is_empty()).then(|| Term::leaf(Op::Global(noun.join("_").into(), self.decl)))
    }
}

impl Runner<'_> {
    pub(super) fn effect_of(
        &self,
        call: &Call,
        decl: Option<DeclRef>,
        summary: Option<&Summary>,
    ) -> Option<Effect> {
        if let Some(effect) = self
            .written_by_statement(call)
            .filter(|_| decl.is_none() || summary.is_none_or(|summary| summary.rules.is_empty()))
        {
            return Some(effect);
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
        let may_act = crate::mine::vocabulary::is_verb(&verb)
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

    fn receiver_words(&self, call: &Call) -> Vec<String> {
        let mut found = Vec::new();
        if let Some(crate::ir::NodeKind::Member { object, .. }) =
            self.facts.call(call.node).map(|syntax| &self.facts[syntax.callee].kind)
        {
            if let Type::External(path, _) = self.program.type_of(self.at(*object)) {
                found.extend(words::split(path.rsplit(['.', '/']).next().unwrap_or(path)));
            }
            found.extend(
                self.facts.last_name(*object).into_iter().flat_map(|name| words::split(name)),
            );
        }
        let mut link = &call.receiver;
        for _ in 0..6 {
            let own = match &link.op {
                Op::Field(name) => Some(name.as_str()),
                Op::Global(path, _) => path.rsplit(['.', '/']).next(),
                Op::Call(callee) => Some(callee.name.as_str()),
                _ => None,
            };
            let is_root = link.op == Op::This && !std::ptr::eq(link, &call.receiver);
            let class = link
                .label
                .entity
                .filter(|_| link.label.sort != Sort::Collection && !is_root)
                .map(|class| self.program[class].name.as_str());
            found.extend(
                own.into_iter()
                    .chain(link.label.name.as_deref())
                    .chain(class)
                    .flat_map(words::split),
            );
            // What a store hands out is no longer the store.
            let is_thing = link.label.entity.is_some_and(|class| !self.world.is_service(class))
                && link.label.sort == Sort::Object;
            match (&link.op, link.parts.first()) {
                (Op::Field(_) | Op::Call(_), Some(next)) if !is_thing => link = next,
                _ => break,
            }
        }
        found
    }

    fn written_by_statement(&self, call: &Call) -> Option<Effect> {
        let effect = |kind: EffectKind, table: &str| {
            let verb = match kind {
                EffectKind::Create => "create",
                EffectKind::Delete => "delete",
                _ => "update",
            };
            Effect {
                kind,
                verb: verb.into(),
                thing: Term::global(words::singular(table)),
                is_attempted: false,
            }
        };
        if call.path.starts_with("diesel")
            || call.path.starts_with("sqlalchemy")
            || call.path.starts_with("sqlmodel")
        {
            let kind = write_kind(call.name.split('_').next()?).filter(|_| {
                matches!(call.name.as_str(), "insert_into" | "insert" | "update" | "delete")
            })?;
            let subject = call.arg(0)?;
            let table = subject.find(&mut |part| match &part.op {
                Op::Global(path, _) => {
                    path.rsplit('.').find(|name| !matches!(*name, "table" | "dsl")).map(Name::from)
                }
                Op::Field(name) if name == "table" => {
                    if let Op::Global(table, _) = &part.parts[0].op {
                        Some(table.clone())
                    } else {
                        None
                    }
                }
                _ => None,
            });
            return Some(match (subject.label.entity, table) {
                (None, Some(table)) => effect(kind, &table),
                _ => Effect { thing: subject.clone(), ..effect(kind, "") },
            });
        }
        let text = positional(&call.args).take(3).find_map(|arg| {
            if arg.op == Op::Template { arg.parts[0].as_text() } else { arg.as_text() }
                .filter(|text| text.len() > 16)
        })?;
        let is_formatting =
            matches!(call.name.as_str(), "Sprintf" | "format" | "Errorf" | "New" | "text");
        sql_write(text).filter(|_| !is_formatting).map(|(kind, table)| effect(kind, &table))
    }

    fn store_write(&self, spoken: &Spoken, shows_effects: bool) -> Option<Effect> {
        let call = spoken.call;
        let is_either = spoken.name.windows(2).any(|pair| pair[0] == "or" && pair[1] == "create")
            || spoken.name.windows(2).any(|pair| pair[0] == "and" && pair[1] == "update");
        let kind = if is_either { EffectKind::Save } else { write_kind(spoken.verb())? };
        let class = spoken.decl.and_then(|decl| self.program.class_of(decl));
        let is_store_class = class.is_some_and(|class| self.world.is_store(class));
        let is_on_store = spoken.receiver.iter().any(|word| is_store_word(word) && word != "pool")
            || spoken
                .receiver
                .windows(2)
                .any(|pair| matches!(pair[0].as_str(), "entity" | "query") && pair[1] == "manager");
        let model = match call.receiver.op {
            Op::Global(_, Some(class)) => Some(class),
            _ => call.receiver.label.entity,
        };
        let is_on_model = spoken.name.len() <= 2
            && spoken.verb() != "add"
            && call.receiver.label.sort != Sort::Collection
            && model.is_some_and(|class| self.world.stored.contains(&class));
        let has_only_keywords = positional(&call.args).all(|arg| arg.op == Op::Element);
        let is_active_record = match (self.language, call.name.as_str()) {
            (_, _) if call.receiver.op == Op::Null || !call.path.is_empty() => false,
            (
                Language::Python,
                "save" | "delete" | "asave" | "adelete" | "create" | "get_or_create"
                | "update_or_create" | "bulk_create",
            ) => has_only_keywords || call.name == "bulk_create",
            (Language::Python, "update") => {
                has_only_keywords && matches!(call.receiver.op, Op::Call(_))
            }
            (Language::TypeScript, "save" | "destroy") => call.args.is_empty(),
            _ => false,
        };
        let is_write = match spoken.decl {
            Some(decl) => {
                is_store_class
                    || !shows_effects
                        && (is_on_store && self.program[decl].body.is_none()
                            || is_on_model && spoken.name.len() == 1)
                    || shows_effects
                        && self.takes_connection(call)
                        && call
                            .receiver
                            .label
                            .entity
                            .is_some_and(|class| !self.world.is_service(class))
                        && spoken.name.len() == 1
            }
            None => is_on_store && !self.only_builds(spoken) || is_on_model || is_active_record,
        };
        let verb = match (spoken.verb(), kind) {
            _ if is_either => "store",
            ("add" | "put" | "merge" | "upsert" | "persist", _)
                if spoken.name.len() == 1 || spoken.decl.is_none() =>
            {
                "save"
            }
            ("insert", _) => "create",
            ("destroy", _) => "delete",
            ("updates" | "patch" | "mark", _) => "update",
            (verb, _) => verb,
        };
        is_write.then(|| Effect {
            kind,
            verb: verb.into(),
            thing: self.written_thing(spoken),
            is_attempted: false,
        })
    }

    fn takes_connection(&self, call: &Call) -> bool {
        call.args.iter().any(|arg| self.world.is_plumbing(arg))
    }

    /// TypeORM's `create` and `merge` only make objects, and a web session is no database.
    fn only_builds(&self, spoken: &Spoken) -> bool {
        let is_repository =
            spoken.is_on(&["repository", "repo", "manager"]) && !spoken.is_on(&["prisma"]);
        self.language == Language::TypeScript
            && is_repository
            && matches!(spoken.call.name.as_str(), "create" | "merge")
            || spoken.is_on(&["session"]) && spoken.is_on(&["request", "req"])
            || spoken.name.iter().any(|word| {
                matches!(
                    word.as_str(),
                    "query"
                        | "builder"
                        | "select"
                        | "where"
                        | "order"
                        | "listener"
                        | "criteria"
                        | "index"
                        | "filter"
                        | "group"
                )
            })
            || self.language == Language::Go && spoken.verb() == "add"
    }

    fn written_thing(&self, spoken: &Spoken) -> Term {
        let call = spoken.call;
        let is_thing = |term: &&Term| {
            term.label.entity.is_some_and(|class| {
                !self.world.is_service(class)
                    && self.program[class].kind != crate::ir::DeclKind::Enum
            })
        };
        let values = || {
            call.args
                .iter()
                .map(|arg| if matches!(arg.op, Op::Named(_)) { &arg.parts[0] } else { arg })
                .filter(|arg| !self.world.is_plumbing(arg))
        };
        let class_named = |term: &Term| match term.op {
            Op::Global(_, Some(class))
                if self.program[class].kind.is_type() && !self.world.is_service(class) =>
            {
                Some(term.relabel(|label| label.entity = Some(class)))
            }
            _ => None,
        };
        let receiver = &call.receiver;
        let held_by = || {
            let stored = receiver
                .label
                .entity
                .into_iter()
                .flat_map(|class| self.program.bases(class))
                .find_map(|base| match base {
                    Type::Project(_, args) | Type::External(_, args) => {
                        args.first().and_then(|arg| self.world.label(arg).entity)
                    }
                    _ => None,
                })?;
            Some(Term::labelled(
                Op::Global(self.program[stored].name.clone(), Some(stored)),
                Vec::new(),
                Label { entity: Some(stored), ..Label::default() },
            ))
        };
        let served = || {
            let names = receiver.find(&mut |link| {
                let own = if let Op::Field(name) | Op::Global(name, _) = &link.op {
                    name.rsplit('.').next()
                } else {
                    None
                };
                let class = link
                    .label
                    .entity
                    .filter(|_| link.op != Op::This || std::ptr::eq(link, receiver))
                    .map(|class| self.program[class].name.as_str());
                own.into_iter().chain(class).map(served_words).find(|words| {
                    !words.is_empty() && !words.iter().all(|word| is_store_word(word))
                })
            })?;
            Some(Term::global(words::singular(&names.join("_"))))
        };
        let named_in_chain = || receiver.find(&mut |link| class_named(link));
        let is_related = matches!(receiver.op, Op::Field(_))
            && self.language == Language::Python
            && call.name != "save"
            && call.name != "delete";
        (spoken.object().filter(|_| spoken.decl.is_some()))
            .or_else(|| is_related.then(|| named_in_chain().or_else(served)).flatten())
            .or_else(|| {
                Some(receiver)
                    .filter(is_thing)
                    .filter(|receiver| {
                        (!matches!(receiver.op, Op::Call(_))
                            && receiver.label.sort != Sort::Collection)
                            || values().next().is_none()
                    })
                    .cloned()
            })
            .or_else(|| {
                values()
                    .next()
                    .filter(is_thing)
                    .filter(|first| first.label.sort != Sort::Unknown)
                    .cloned()
                    .filter(|_| named_in_chain().is_none())
            })
            .or_else(named_in_chain)
            .or_else(|| values().find_map(class_named))
            .or_else(|| {
                values().find(is_thing).filter(|_| receiver.label.sort == Sort::Collection).cloned()
            })
            .or_else(held_by)
            .or_else(|| {
                Some(receiver)
                    .filter(|receiver| {
                        values().next().is_none()
                            && receiver.op != Op::Null
                            && !matches!(receiver.op, Op::Global(..))
                    })
                    .cloned()
            })
            .or_else(served)
            .or_else(|| values().next().filter(|first| first.label.name.is_some()).cloned())
            .unwrap_or_else(|| Term::global("record"))
    }

    /// Events, jobs and messages.
    fn announcement(&self, spoken: &Spoken) -> Option<Effect> {
        let call = spoken.call;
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
        let (kind, thing) = match spoken.verb() {
            "enqueue" | "delay" | "apply" | "defer"
                if call.receiver.op != Op::Null
                    && (spoken.verb() != "apply" || call.name == "apply_async") =>
            {
                let is_queue = spoken.is_on(&["queue", "jobs", "client", "scheduler"])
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
                        && self.language == Language::TypeScript =>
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
            "send" if spoken.is_on(MAILERS) && !spoken.is_on(EVENT_SOURCES) => (
                EffectKind::Message,
                spoken.object().unwrap_or_else(|| {
                    Term::global(if spoken.is_on(&["sms"]) { "SMS" } else { "email" })
                }),
            ),
            "send" if spoken.is_on(&["signal", "signals"]) || call.named("sender").is_some() => {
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

    /// A statement such as `product.update_rating()`, on an object whose class is not known.
    fn unseen_change(&self, spoken: &Spoken) -> Option<Effect> {
        let (call, receiver) = (spoken.call, &spoken.call.receiver);
        let is_untyped = self.language == Language::Python
            && spoken.decl.is_none()
            && call.path.is_empty()
            && self.statement == Some(call.node);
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
        let is_http = spoken.is_on(HTTP_CLIENTS)
            || spoken.is_on(&["rest"]) && spoken.is_on(&["template"])
            || call.owner_name() == "http";
        if is_http && matches!(spoken.verb(), "post" | "put" | "patch" | "delete") {
            return Some(Effect {
                verb: "send".into(),
                ..spoken.effect(
                    EffectKind::Outgoing,
                    Term::global(format!("outgoing {} request", spoken.verb().to_uppercase())),
                )
            });
        }
        // Only an interface of the project's own proves that the receiver is another system.
        let class = self.program.class_of(spoken.decl?)?;
        let is_http_client = self.program[class].name == "Client";
        let is_remote = !is_http_client
            && words::split(&self.program[class].name)
                .last()
                .is_some_and(|last| REMOTE_SUFFIXES.contains(&last.as_str()));
        let acts =
            crate::mine::vocabulary::is_verb(spoken.verb()) && !READ_VERBS.contains(&spoken.verb());
        let called = Term::new(
            Op::Global(call.name.clone(), spoken.decl),
            vec![Term::global(self.program[class].name.clone())],
        );
        (is_remote && acts && self.program[spoken.decl?].body.is_none())
            .then(|| Effect { verb: "call".into(), ..spoken.effect(EffectKind::Outgoing, called) })
    }

    /// Records an effect in place of the same one as its callee spells it out.
    pub(super) fn emit_effect(
        &mut self,
        effect: Effect,
        call: &Call,
        lifted: Option<(DeclRef, usize)>,
    ) {
        let (callee, first_rule) =
            lifted.map_or((None, self.rules.len()), |(callee, first)| (Some(callee), first));
        let is_detail = |outcome: &Outcome| match outcome {
            Outcome::Effect(inner) => inner.kind == effect.kind || inner.kind.is_write(),
            Outcome::Filter { .. } | Outcome::Set { role: SetRole::Plain, .. } => true,
            _ => false,
        };
        let details: Vec<_> = self
            .rules
            .extract_if(first_rule.., |rule| rule.via == callee && is_detail(&rule.outcome))
            .collect();
        let mut rule = self.rule(Outcome::Effect(effect.clone()), self.site(call.node));
        for detail in &details {
            self.carried_out.push(detail.site());
            if matches!(detail.outcome, Outcome::Effect(_)) && detail.depth == 1 {
                rule.cite(detail.site(), Some(EvidenceKind::Effect));
            }
        }
        self.emit_rule(rule);
        if effect.kind.is_write() {
            self.note_written_fields(&effect, call);
        }
    }

    /// `update(id, { status: Paid })` is a transition as much as an assignment is.
    fn note_written_fields(&mut self, effect: &Effect, call: &Call) {
        let in_objects = call
            .args
            .iter()
            .filter(|arg| arg.class().is_some_and(|class| class.lineage.is_empty()))
            .flat_map(|object| &object.part_named("data").unwrap_or(object).parts);
        for part in call.args.iter().chain(in_objects) {
            let Op::Named(field) = &part.op else { continue };
            let value = &part.parts[0];
            let role = match value.op {
                Op::Symbol(..) | Op::Text(_) if is_state_name(field) => {
                    if effect.kind == EffectKind::Create {
                        SetRole::InitialState
                    } else {
                        SetRole::State
                    }
                }
                Op::Now if field.to_ascii_lowercase().starts_with("deleted") => SetRole::State,
                _ if value.label.formula.is_some() => SetRole::Formula,
                _ => continue,
            };
            let target = Term::new(Op::Field(field.clone()), vec![effect.thing.clone()]);
            let site = self.line_of_key(call, field).unwrap_or_else(|| self.site(call.node));
            self.emit(Outcome::Set { target, value: value.clone(), role }, site);
        }
    }

    /// `byId[key] = entity`, where the map outlives the call.
    pub(super) fn store_in_map(&mut self, map: &Term, value: Term, node: NodeId) {
        let is_entity = value.label.entity.is_some_and(|class| self.world.is_entity(class))
            && value.label.sort == Sort::Object;
        let is_cache = matches!(&map.op, Op::Field(name) | Op::Global(name, _) if name.to_ascii_lowercase().contains("cache"));
        if is_entity && !is_cache && matches!(map.root().op, Op::This | Op::Global(..)) {
            self.emit(
                Outcome::Effect(Effect {
                    kind: EffectKind::Save,
                    verb: "save".into(),
                    thing: value,
                    is_attempted: false,
                }),
                self.site(node),
            );
        }
    }

    /// A step of a saga that is declared with a builder.
    pub(super) fn saga_step(&mut self, call: &Call) -> Option<Term> {
        let undoes = words::split(&call.name).iter().any(|word| word.starts_with("compensat"));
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
            Outcome::Effect(Effect {
                kind: EffectKind::Outgoing,
                verb: "call".into(),
                thing,
                is_attempted: false,
            }),
            self.site(call.node),
        );
        let later_step = Term::new(Op::Fails, vec![Term::global("a later step")]);
        rule.conditions.extend(undoes.then(|| Condition::new(later_step)));
        self.emit_rule(rule);
        Some(call.receiver.clone())
    }
}
