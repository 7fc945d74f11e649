//! Says each term once, however many operations and drafts of a sentence have it.

use super::Speaker;
use crate::cache::Key;
use crate::summary::world::Said;
use crate::term::Term;

/// As what a term is said.
#[derive(Clone, Copy, serde::Serialize)]
pub(super) enum Role {
    Noun,
    Test { holds: bool },
}

impl Speaker<'_> {
    /// `say` is given a speaker that has said nothing yet, so its words are the same for all.
    pub(super) fn once(
        &self,
        term: &Term,
        role: Role,
        say: impl FnOnce(&Speaker) -> String,
    ) -> String {
        let Speaker { world, aliases, is_request, factory, program: _, last_resorts: _ } = self;
        if term.is_constant() || !aliases.borrow().is_empty() {
            return say(self);
        }
        let key = Key::of_value(&(term.spelling(), role, is_request, factory));
        let said = world.sayings.get(key, || {
            let fresh = Speaker { factory: *factory, ..Speaker::new(world, *is_request) };
            let text = say(&fresh);
            Said { text, last_resorts: fresh.last_resorts.take() }
        });
        for (phrase, is_code) in &said.last_resorts {
            self.note_last_resort(phrase.clone(), *is_code);
        }
        said.text.clone()
    }
}
