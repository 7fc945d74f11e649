//! A call as words, which is all that its effect can be guessed from.

use crate::link::{DeclRef, Type};
use crate::summary::rule::{Effect, EffectKind};
use crate::summary::run::{Call, Runner};
use crate::term::{Op, Sort, Term};
use crate::words;

/// A call with its name and its receiver split into words.
pub struct Spoken<'c> {
    pub call: &'c Call,
    pub name: Vec<String>,
    /// From the nearest link of the receiver's chain to its start.
    pub receiver: Vec<String>,
    pub decl: Option<DeclRef>,
}

impl Spoken<'_> {
    pub fn verb(&self) -> &str {
        let mut verbs = self.name.iter().skip_while(|word| {
            matches!(word.as_str(), "bulk" | "batch" | "soft" | "hard" | "try" | "async" | "a")
        });
        verbs.next().map_or("", String::as_str)
    }

    pub fn is_on(&self, names: &[&str]) -> bool {
        self.receiver.iter().any(|word| names.contains(&word.as_str()))
    }

    pub fn effect(&self, kind: EffectKind, thing: Term) -> Effect {
        Effect::new(kind, self.verb(), thing)
    }

    /// "welcome_email", for `mailer.sendWelcome()`.
    pub fn message_noun(&self) -> String {
        let medium = if self.is_on(&["sms"]) { "SMS" } else { "email" };
        match self.object().as_ref().map(|object| &object.op) {
            Some(Op::Global(name, _))
                if self.is_on(&["message", "msg"]) || name.contains("message") =>
            {
                name.to_string()
            }
            Some(Op::Global(name, _)) => format!("{name}_{medium}"),
            _ => medium.to_owned(),
        }
    }

    /// What the words after the verb name: `DeleteUserByID` gives the user.
    pub fn object(&self) -> Option<Term> {
        let after_verb = self.name.iter().skip_while(|word| *word != self.verb()).skip(1);
        let noun = after_verb.take_while(|word| {
            !matches!(
                word.as_str(),
                "by" | "for" | "with" | "from" | "in" | "if" | "and" | "or" | "to" | "as"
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
                    | "object"
                    | "objects"
                    | "raw"
            )
        };
        let noun: Vec<&str> = noun.filter(|word| !is_filler(word)).map(String::as_str).collect();
        (!noun.is_empty()).then(|| Term::leaf(Op::Global(noun.join("_").into(), self.decl)))
    }
}

impl Runner<'_> {
    pub fn receiver_words(&self, call: &Call) -> Vec<String> {
        let mut found = Vec::new();
        if let Some(crate::ir::NodeKind::Member { object, .. }) =
            self.frame.facts.call(call.node).map(|syntax| &self.frame.facts[syntax.callee].kind)
        {
            let ty = self.program.type_of(self.at(*object));
            // A list in a local is no store, whatever it is called.
            if matches!(ty, Type::List(_) | Type::Map(_))
                && matches!(self.frame.facts[*object].kind, crate::ir::NodeKind::Local(_))
            {
                return found;
            }
            if let Type::External(path, _) = ty {
                found.extend(words::split(path.rsplit(['.', '/']).next().unwrap_or(path)));
            }
            found.extend(
                self.frame.facts.last_name(*object).into_iter().flat_map(|name| words::split(name)),
            );
            // A client that sits in a constant is known by the constant's name.
            let mut root = *object;
            while let crate::ir::NodeKind::Member { object, .. } = self.frame.facts[root].kind {
                root = object;
            }
            if let (crate::ir::NodeKind::Name(name), None) =
                (&self.frame.facts[root].kind, call.receiver.label.entity)
            {
                found.extend(words::split(name));
            }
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
}
