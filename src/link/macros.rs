//! The project's own Rust macros, which are found by name alone.

use super::{DeclRef, NodeRef, Program};
use crate::ir::{CallStyle, Language, Name};
use rustc_hash::FxHashMap;

/// The rules of each macro.
pub type Macros = FxHashMap<Name, Vec<DeclRef>>;

impl Program {
    /// The rule that a use of a macro takes: the last with that many arguments.
    pub fn macro_rule(&self, call: NodeRef) -> Option<DeclRef> {
        let facts = &self[call.file].facts;
        let syntax = facts.call(call.node).filter(|syntax| syntax.style == CallStyle::Macro)?;
        let name = facts.last_name(syntax.callee)?.trim_end_matches('!');
        let all = self.macros().get(name)?;
        let home = all.iter().find(|rule| rule.file == call.file).or(all.first())?.file;
        let mut rules = all.iter().filter(|rule| rule.file == home);
        let fitting = rules.clone().rfind(|rule| self[**rule].params.len() == syntax.args.len());
        fitting.or(rules.next_back()).copied()
    }

    pub(super) fn macros(&self) -> &Macros {
        crate::cache::Subject::Macros.note();
        self.macros.get_or_init(|| self.find_macros())
    }

    fn find_macros(&self) -> Macros {
        let mut macros = Macros::default();
        for file in self.file_ids().filter(|file| self[*file].source.language == Language::Rust) {
            for rule in self[file].facts.decl_ids().map(|decl| file.decl(decl)) {
                if let Some(name) =
                    self[rule].name.strip_suffix('!').filter(|_| !self.is_test(rule))
                {
                    macros.entry(name.into()).or_default().push(rule);
                }
            }
        }
        macros
    }
}
