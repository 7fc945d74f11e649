//! Says terms in English. Every word comes from the code or from a fixed phrase. A clause says all
//! of its term, by a last resort if need be; `telling` then sums up those that needed one.

pub mod blocks;
mod body;
mod checks;
mod clarity;
mod clause;
pub mod constraints;
mod contract;
pub mod demands;
mod failure;
mod field;
mod flags;
mod glossary;
mod join;
mod library;
mod lookup;
mod message;
mod noun;
mod outcome;
mod people;
mod predicate;
mod quality;
mod repeats;
mod request;
mod result;
mod simplify;
mod statement;
mod stores;
mod telling;
mod title;
mod variable;

pub use demands::violation;
pub use outcome::message_of;
pub use telling::{Reason, Told};
pub use title::{function_title, scenario_title, summary_sentence};

use crate::link::{DeclRef, Program};
use crate::summary::world::World;
use crate::term::{Op, Term};
use crate::words;
use std::cell::RefCell;

pub struct Speaker<'p> {
    world: &'p World<'p>,
    program: &'p Program,
    /// The phrases of last resort that were made, each with whether it quotes code.
    last_resorts: RefCell<Vec<(String, bool)>>,
    /// Nouns that tell things of one kind apart, for the condition being told.
    aliases: RefCell<Vec<(Term, String)>>,
    /// Whether the scalar parameters are what a request gave.
    is_request: bool,
    /// The function that made the closure being described: its parameters are what it demands.
    pub factory: Option<DeclRef>,
}

impl<'p> Speaker<'p> {
    pub fn new(world: &'p World<'p>, is_request: bool) -> Self {
        Speaker {
            world,
            program: world.program,
            last_resorts: RefCell::default(),
            aliases: RefCell::default(),
            is_request,
            factory: None,
        }
    }

    fn quote(&self, source: &str) -> String {
        self.note_last_resort(words::code(source), true)
    }

    /// A phrase that is true, but that means little without the code.
    fn last_resort(&self, phrase: String) -> String {
        self.note_last_resort(phrase, false)
    }

    fn note_last_resort(&self, phrase: String, is_code: bool) -> String {
        let mut known = self.last_resorts.borrow_mut();
        if known.iter().all(|(other, _)| *other != phrase) {
            known.push((phrase.clone(), is_code));
        }
        phrase
    }

    /// Whether something that this speaker said is free of last resorts.
    pub fn is_plain(&self, said: &str) -> bool {
        self.last_resorts.borrow().iter().all(|(phrase, _)| !said.contains(phrase))
    }

    pub fn quotes_code(&self, said: &str) -> bool {
        self.last_resorts.borrow().iter().any(|(phrase, is_code)| *is_code && said.contains(phrase))
    }

    /// What the term's type is called in a sentence, without an article.
    fn type_noun(&self, term: &Term) -> Option<String> {
        let class = match (term.label.entity?, &term.root().op) {
            (class, _) if words::last_word(&self.program[class].name) != "mixin" => class,
            // What an inherited finder gives is of the class that it was called on.
            (_, Op::Global(_, Some(own))) if self.program[*own].kind.is_type() => *own,
            _ => return None,
        };
        Some(self.class_noun(class)).filter(|noun| !noun.is_empty())
    }

    fn class_noun(&self, class: DeclRef) -> String {
        let name = self
            .world
            .module_of_model(class)
            .map_or_else(|| self.program[class].name.to_string(), words::singular);
        let mut own = crate::summary::vocabulary::type_words(&name);
        // A stored `LeaveRequest` is a thing itself, not the input that makes a leave.
        let last = words::last_word(&self.program[class].name);
        let is_stored = self.world.stored.contains(&class);
        if is_stored
            && !matches!(
                last.as_str(),
                "entity"
                    | "model"
                    | "row"
                    | "record"
                    | "do"
                    | "po"
                    | "dto"
                    | "table"
                    | "schema"
                    | "db"
            )
            && self.world.module_of_model(class).is_none()
            && own.last() != Some(&last)
        {
            own.push(last);
        }
        let noun = words::join(self.world.without_code_prefix(&own));
        // A model is often named after its table.
        if is_stored && !noun.ends_with("settings") { words::singular(&noun) } else { noun }
    }
}

fn be(subject: &str, holds: bool) -> String {
    let head =
        [" for ", " by "].iter().fold(subject, |it, word| it.split(word).next().unwrap_or(it));
    let is_many = words::is_plural(head)
        && !head.contains(['`', '('])
        && ![" of ", " plus ", " minus ", " times "].iter().any(|word| head.contains(word));
    format!("{subject} {}{}", if is_many { "are" } else { "is" }, if holds { "" } else { " not" })
}

fn without_article(noun: &str) -> &str {
    noun.strip_prefix("the given ").or_else(|| noun.strip_prefix("the ")).unwrap_or(noun)
}
