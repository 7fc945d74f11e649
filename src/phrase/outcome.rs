//! Outcomes as the clauses after THEN.

use super::noun::CALLER;
use super::{Speaker, be, without_article};
use crate::ir::Name;
use crate::summary::rule::{Effect, EffectKind, SetRole};
use crate::summary::vocabulary::served_words;
use crate::term::{Op, Sort, Term, positional};
use crate::words;

/// The literal message of an error or a response body, with `…` for its holes.
pub fn message_of(term: &Term) -> Option<String> {
    let mut message = words::between_placeholders(&written_message(term)?).join("…");
    while message.contains("……") {
        message = message.replace("……", "…");
    }
    Some(message)
}

fn written_message(term: &Term) -> Option<String> {
    let is_message = |name: &str| {
        ["message", "detail", "msg", "error", "errors", "reason", "description", "err"]
            .iter()
            .any(|key| name.eq_ignore_ascii_case(key))
    };
    match &term.op {
        Op::Named(name) if name == crate::term::PAGE => None,
        Op::Text(text) => {
            Some(text.to_string()).filter(|text| text.chars().any(char::is_alphabetic))
        }
        Op::Template => {
            let is_unfilled = |format: &&Name| words::between_placeholders(format).len() > 1;
            let text: String = match term.parts.first().and_then(Term::as_text).filter(is_unfilled)
            {
                Some(format) => format.to_string(),
                None => term.parts.iter().map(|part| part.as_text().map_or("…", |it| it)).collect(),
            };
            Some(text).filter(|text| text.contains(char::is_alphabetic))
        }
        Op::Record(_) => {
            let named = term
                .parts
                .iter()
                .filter(|part| matches!(&part.op, Op::Named(name) if is_message(name)))
                .filter(|part| part.parts[0].op != Op::List)
                .find_map(|part| message_of(&part.parts[0]));
            let of_field = || {
                term.parts.iter().find_map(|part| match (&part.op, part.parts.first()) {
                    (Op::Named(field), Some(list)) if list.op == Op::List => {
                        let message = message_of(list)?;
                        let is_whole = message.starts_with(char::is_uppercase)
                            && !message.starts_with("This ");
                        let subject = message.strip_prefix("This field ").unwrap_or(&message);
                        Some(if is_whole { message } else { format!("{field} {subject}") })
                    }
                    _ => None,
                })
            };
            let key = || {
                let is_key = |part: &&Term| {
                    matches!(
                        &part.op,
                        Op::Named(name) if words::last_word(name) == "key"
                    )
                };
                message_of(&term.parts.iter().find(is_key).filter(|_| term.is_error())?.parts[0])
            };
            named
                .or_else(|| {
                    // A code may stand before the sentence.
                    let texts = || positional(&term.parts).filter_map(message_of);
                    texts().find(|text| text.trim().contains(' ')).or_else(|| texts().next())
                })
                .or_else(of_field)
                .or_else(key)
        }
        Op::Sentinel(_) | Op::Wrapped | Op::Tuple | Op::List | Op::Response => {
            term.parts.iter().find_map(message_of)
        }
        Op::Call(_) | Op::Field(_) => {
            term.parts.iter().filter(|part| part.is_error()).find_map(message_of)
        }
        _ => None,
    }
}

impl Speaker<'_> {
    pub fn write(&self, target: &Term, value: &Term, role: SetRole) -> String {
        let field = self.noun(target).replacen(
            "the new ",
            if role == SetRole::State { "the " } else { "the new " },
            1,
        );
        match (&value.op, role) {
            (_, SetRole::InitialState) => {
                format!("{} starts as {}", field.replace("the new ", "the "), self.noun(value))
            }
            (Op::Null, _) => format!("{} cleared", be(&field, true)),
            (Op::Bool(on), _) => {
                let flag =
                    Term::new(Op::Truthy, vec![target.relabel(|label| label.sort = Sort::Bool)]);
                self.clause(&if *on { flag } else { flag.not() })
                    .replacen(" is not ", " is no longer ", 1)
                    .replacen(" is ", if *on { " is now " } else { " is " }, 1)
            }
            (
                Op::Arithmetic(op @ (crate::ir::BinaryOp::Add | crate::ir::BinaryOp::Subtract)),
                _,
            ) if value.parts[0] == *target => {
                format!(
                    "{field} {} {} by {}",
                    if words::is_plural(&field) { "go" } else { "goes" },
                    if *op == crate::ir::BinaryOp::Add { "up" } else { "down" },
                    self.noun(&value.parts[1])
                )
            }
            _ if self.says_nothing(target, value) => format!("{} set", be(&field, true)),
            _ => format!(
                "{field} {} {}",
                if words::is_plural(&field) { "become" } else { "becomes" },
                self.formula(value)
            ),
        }
    }

    /// Whether naming the new value would only repeat the field's name, or show library code.
    fn says_nothing(&self, target: &Term, value: &Term) -> bool {
        let said = self.formula(value);
        let repeats = said == self.noun(target)
            || matches!(
                &target.op,
                Op::Field(name)
                    if words::humanize(name).ends_with(said.trim_start_matches("the "))
            );
        repeats || !self.is_plain(&said)
    }

    /// A value by how it is computed, rather than by the name that it is given.
    pub fn formula(&self, value: &Term) -> String {
        let is_computed = value.label.formula.is_some() && value.size <= 40;
        if is_computed {
            self.noun(&value.relabel(|label| (label.name, label.entity) = (None, None)))
        } else {
            self.noun(value)
        }
    }

    pub fn effect(&self, effect: &Effect) -> String {
        let thing = &effect.thing;
        // Code that catches a failed write mostly reports it, in a way that was not followed.
        let is_attempted = effect.is_attempted && !effect.kind.is_write();
        let done = |subject: &str, verb: &str| match is_attempted {
            true => format!(
                "an attempt is made to {} {subject}{}",
                first_word(verb),
                &verb[first_word(verb).len()..]
            ),
            false => format!(
                "{} {}{}",
                be(subject, true),
                words::participle(first_word(verb)),
                &verb[first_word(verb).len()..]
            ),
        };
        let plain = || self.thing(thing);
        match effect.kind {
            EffectKind::Create if thing.is_selection() => {
                done(plain().trim_start_matches("the matching "), &effect.verb)
            }
            EffectKind::Create if plain().contains('\'') => done(&plain(), &effect.verb),
            EffectKind::Create if effect.verb != "save" => done(
                &words::indefinite(without_article(&plain()).trim_start_matches("new ")),
                &effect.verb,
            ),
            EffectKind::Update | EffectKind::Delete => {
                done(&plain().replacen("the new ", "the ", 1), &effect.verb)
            }
            kind if kind.is_write() => {
                done(&plain().replacen("the new ", "a new ", 1), &effect.verb)
            }
            EffectKind::File => done("a file", &effect.verb),
            EffectKind::Session if effect.is_slight() => match effect.thing.as_text() {
                Some(key) => format!("the session's {} is changed", words::code(key)),
                None => done("the session", &effect.verb),
            },
            EffectKind::Session => done("the user", &effect.verb),
            EffectKind::Event => {
                let verb = if matches!(effect.verb.as_str(), "notify" | "produce" | "register") {
                    "publish"
                } else {
                    &effect.verb
                };
                done(&self.named_thing("event", thing), verb)
            }
            EffectKind::Job if matches!(effect.verb.as_str(), "create" | "start") => {
                done(&self.named_thing("saga", thing), "start")
            }
            EffectKind::Job
                if thing.label.entity.is_some_and(|class| self.world.is_entity(class))
                    && thing.class().is_none() =>
            {
                done(&plain(), "queue")
            }
            EffectKind::Job => done(&self.named_thing("job", thing), "queue"),
            EffectKind::Outgoing if effect.verb == "call" => {
                self.remote_call(thing, effect.is_attempted)
            }
            EffectKind::Outgoing if effect.verb != "send" => {
                done(&self.named_thing("function", thing), "call")
            }
            _ => done(
                &words::indefinite(without_article(&plain())).replace("a mail", "an email"),
                "send",
            ),
        }
    }

    /// What a write is done to.
    pub fn thing(&self, thing: &Term) -> String {
        let noun = self.named_by_code(thing);
        let is_machinery = thing.label.entity.is_some_and(|class| self.world.is_service(class))
            || matches!(without_article(&noun), "context" | "client" | "database" | "model")
                && thing.label.entity.is_none();
        if self.is_plain(&noun) && !is_machinery && thing.op != Op::Null {
            return noun;
        }
        // A client or a repository is named after what it stores.
        let model = |name: &str| {
            let own = words::singular(&served_words(name).join(" "));
            self.world.models.contains_key(&own).then(|| words::humanize(&own))
        };
        let stored = thing.find(&mut |part| match &part.op {
            Op::Field(name) | Op::Global(name, _) => model(name),
            Op::Call(callee) => model(&callee.name),
            _ => model(&self.program[part.label.entity?].name),
        });
        format!("the {}", stored.as_deref().unwrap_or("record"))
    }

    fn named_by_code(&self, thing: &Term) -> String {
        if thing.is_selection() {
            let kind = self.type_noun(thing).unwrap_or_else(|| match self.thing(&thing.parts[0]) {
                noun if matches!(thing.parts[0].op, Op::Call(_)) && noun.contains(['`', '(']) => {
                    "record".to_owned()
                }
                noun => without_article(noun.rsplit("'s ").next().unwrap_or(&noun)).to_owned(),
            });
            return format!("the matching {}", words::plural(kind.trim_start_matches("matching ")));
        }
        let is_one = thing.label.sort == Sort::Object;
        match (
            &thing.op,
            self.type_noun(thing).map(|class| if is_one { words::singular(&class) } else { class }),
        ) {
            (Op::Global(..), Some(class)) => format!("the {class}"),
            (Op::Global(name, _), None) if name.contains(' ') => format!("the {name}"),
            (Op::Global(name, _), None) => {
                let own = words::split(name.rsplit('.').next().unwrap_or(name));
                let is_marked = own.len() > 1 && matches!(&*own[0], "table" | "tb" | "tbl" | "t");
                let own = &own[usize::from(is_marked)..];
                format!("the {}", words::join(self.world.without_code_prefix(own)))
            }
            (Op::Record(_), Some(class)) => format!("the new {class}"),
            (_, Some(class))
                if thing.label.sort == Sort::Collection && !matches!(thing.op, Op::Element) =>
            {
                format!("the {}", words::plural(&class))
            }
            (
                Op::Call(_) | Op::Choice | Op::Varying(_) | Op::Param { .. } | Op::Mapped,
                Some(class),
            ) if thing.label.sort != Sort::Collection && self.noun(thing) != CALLER => {
                format!("the {class}")
            }
            _ => Some(self.noun(thing))
                .filter(|noun| noun != CALLER)
                .unwrap_or_else(|| "the signed-in user".to_owned()),
        }
    }

    fn named_thing(&self, kind: &str, thing: &Term) -> String {
        let class = thing
            .label
            .entity
            .filter(|_| thing.label.sort == Sort::Object)
            .map(|class| &self.program[class].name);
        let name = match &thing.op {
            Op::Text(name) | Op::Symbol(name, _) | Op::Field(name)
                if class.is_none() || thing.is_constant() =>
            {
                Some(name.as_str())
            }
            Op::Global(path, _) => path.rsplit('.').next(),
            Op::Record(class) => class.lineage.first().map(Name::as_str),
            _ => class
                .map(Name::as_str)
                .filter(|class| class.to_ascii_lowercase().contains(kind) || kind != "event"),
        };
        let is_variety = |part: &&Term| {
            part.as_text().is_some_and(|text| text.len() < 40 && !text.contains(' '))
                || matches!(part.op, Op::Symbol(..))
        };
        let variety = thing
            .parts
            .iter()
            .filter(|_| matches!(thing.op, Op::Record(_)))
            .map(|part| {
                part.parts.first().filter(|_| matches!(part.op, Op::Named(_))).unwrap_or(part)
            })
            .find(is_variety);
        // An envelope such as `ApiEvent` holds the variant that says what happened.
        let variant = || {
            thing.parts.iter().find_map(|part| {
                part.find(&mut |inner| match &inner.op {
                    Op::Record(class) if class.lineage.len() > 1 => Some(&class.lineage)
                        .filter(|names| words::has_word(&names[1], &[kind]))
                        .map(|names| words::code(&names[0])),
                    _ => None,
                })
            })
        };
        if let Some(variant) = variant().filter(|_| variety.is_none() && thing.class().is_some()) {
            return format!("the {kind} {variant}");
        }
        let is_envelope = |name: &str| {
            ["event", "events", "message", "job", "task"]
                .contains(&name.to_ascii_lowercase().as_str())
        };
        match (name.filter(|name| !is_envelope(name) || thing.is_constant()), variety) {
            (None, Some(variety)) => format!("the {kind} {}", self.noun(variety)),
            (Some(name), Some(variety)) => {
                format!("the {kind} {} ({})", words::code(name), self.noun(variety))
            }
            (Some(name), None) => format!("the {kind} {}", words::code(name)),
            (None, _)
                if name.is_none()
                    && let noun = self.noun(thing)
                    && noun.contains(kind)
                    && self.is_plain(&noun) =>
            {
                noun
            }
            (None, _) => words::indefinite(kind),
        }
    }

    fn remote_call(&self, called: &Term, is_attempted: bool) -> String {
        let name_of = |term: &Term| {
            if let Op::Global(name, _) = &term.op { words::split(name) } else { Vec::new() }
        };
        let mut action = name_of(called);
        action.retain(|word| !matches!(word.as_str(), "make" | "command" | "async"));
        let mut service = called.parts.first().map(name_of).unwrap_or_default();
        service.retain(|word| !matches!(word.as_str(), "i" | "proxy"));
        match (service.is_empty(), is_attempted) {
            (true, _) => format!("the step \"{}\" is run", words::join(&action)),
            (false, false) => {
                format!("the {} is asked to {}", words::join(&service), words::join(&action))
            }
            (false, true) => format!(
                "an attempt is made to have the {} {}",
                words::join(&service),
                words::join(&action)
            ),
        }
    }
}

fn first_word(verb: &str) -> &str {
    verb.split(' ').next().unwrap_or(verb)
}
