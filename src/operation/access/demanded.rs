//! The names of the roles and permissions that a test asks for.

use super::traits::{finds_caller, is_key_of_caller, is_privilege, own_name};
use crate::link::Program;
use crate::summary::vocabulary::is_upper_case;
use crate::term::{Op, Sort, Term};

/// As the code names them: its constants, or with none its flag or predicate.
pub fn demanded(program: &Program, test: &Term) -> Vec<String> {
    let mut names = Names { program, constants: Vec::new(), flags: Vec::new() };
    names.gather(test, false);
    let Names { constants, flags, .. } = names;
    if constants.is_empty() { flags.into_iter().take(1).collect() } else { constants }
}

struct Names<'p> {
    program: &'p Program,
    constants: Vec<String>,
    flags: Vec<String>,
}

impl Names<'_> {
    fn gather(&mut self, term: &Term, is_compared: bool) {
        let name = own_name(term).map(|name| match term.op {
            Op::Global(..) => name.rsplit('.').next().unwrap_or(name),
            _ => name.split('(').next().unwrap_or(name),
        });
        let follows_another = self.flags.len() + self.constants.len() > 0;
        match (name, &term.op) {
            (_, Op::Number(_)) => {
                self.constants.extend(term.label.name.as_deref().map(str::to_owned))
            }
            (Some(name), op)
                if self.is_constant(term, name)
                    && (is_compared
                        || follows_another && matches!(op, Op::Symbol(..))
                        || !is_key_of_caller(name)) =>
            {
                self.constants.push(name.trim_matches('.').to_owned());
            }
            (Some(name), _) if is_privilege(name) => self.flags.push(name.to_owned()),
            _ => {}
        }
        // How the caller was found is no part of what is asked of them.
        let is_asked = |(at, part): &(usize, &Term)| match (&term.op, &part.op) {
            (Op::Index, _) if *at == 1 => !matches!(term.parts[0].op, Op::Request(_)),
            (Op::Choice, _) => !part.is_condition() && bears_on_privilege(part),
            (_, Op::Call(_) | Op::Choice) => {
                !finds_caller(part) && (term.is_condition() || bears_on_privilege(part))
            }
            _ => true,
        };
        for (_, part) in term.parts.iter().enumerate().filter(is_asked) {
            self.gather(
                part,
                matches!(term.op, Op::In | Op::Equal) || is_compared && term.op == Op::List,
            );
        }
    }

    fn is_constant(&self, term: &Term, name: &str) -> bool {
        match &term.op {
            Op::Text(text) => text.chars().any(char::is_alphabetic) && !text.contains('%'),
            Op::Symbol(..) => true,
            Op::Global(_, Some(decl)) if self.program[*decl].kind.is_callable() => {
                term.parts.is_empty()
            }
            Op::Global(_, decl) => {
                term.label.sort != Sort::Class
                    && is_upper_case(name)
                    && decl.is_none_or(|it| !self.program[it].kind.is_type())
            }
            _ => false,
        }
    }
}

fn bears_on_privilege(term: &Term) -> bool {
    term.contains(|it| own_name(it).is_some_and(is_privilege))
}
