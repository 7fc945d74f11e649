//! Changes to the caller's session. It is no store, but signing in and out is done there.

use crate::ir::NodeId;
use crate::library::Part;
use crate::summary::rule::{Effect, EffectKind, Outcome};
use crate::summary::run::{Call, Runner};
use crate::term::{Op, Term};
use crate::words;

impl Runner<'_> {
    /// Notes a call on the session that ends it, or that puts something in it or takes it out.
    pub fn note_session_call(&mut self, call: &Call) {
        if call.receiver.op != Op::Request(Part::Session) || self.frame.is_stub() {
            return;
        }
        match (&*words::first_word(&call.name).to_lowercase(), call.arg(0)) {
            ("invalidate" | "destroy" | "flush" | "purge", _) | ("clear" | "delete", None) => {
                let effect = Effect::new(EffectKind::Session, "sign out", Term::null());
                self.emit(Outcome::Effect(effect), self.site(call.node));
            }
            ("set" | "insert" | "put" | "remove" | "pop" | "delete", Some(key)) => {
                self.note_session_entry(&call.receiver, key, call.node);
            }
            _ => {}
        }
    }

    /// Notes that the entry of `owner` under `key` changes, if `owner` is the session.
    pub fn note_session_entry(&mut self, owner: &Term, key: &Term, node: NodeId) {
        if owner.op == Op::Request(Part::Session) && !self.frame.is_stub() {
            let key = if key.is_constant() { key.clone() } else { Term::null() };
            let effect = Effect::new(EffectKind::Session, "save", key);
            self.emit(Outcome::Effect(effect), self.site(node));
        }
    }
}
