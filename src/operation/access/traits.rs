//! What a single test is about: the caller, what they sent, or a setting.

use crate::ir::Name;
use crate::library::Part;
use crate::link::{DeclRef, Program};
use crate::summary::vocabulary::is_upper_case;
use crate::term::{Op, Sort, Term};
use crate::words;
use rustc_hash::FxHashMap;
use std::cell::RefCell;

// Where a value comes from settles what it is. These only sort what is kept in a session, a header
// or an opaque call, and what a refusal with 401 or 403 has already shown to be about access.
const CALLER: &[&str] = &[
    "account",
    "actor",
    "apikey",
    "auth",
    "authed",
    "authenticate",
    "authenticated",
    "authentication",
    "authorization",
    "bearer",
    "caller",
    "claim",
    "credential",
    "identity",
    "jwt",
    "logged",
    "login",
    "principal",
    "session",
    "signed",
    "token",
    "uid",
    "user",
    "username",
    "viewer",
    "anonymous",
];
const PRIVILEGE: &[&str] = &[
    "ability",
    "acl",
    "admin",
    "administrator",
    "authority",
    "can",
    "cannot",
    "enforce",
    "group",
    "moderator",
    "perm",
    "permi",
    "permission",
    "permitted",
    "privilege",
    "role",
    "scope",
    "staff",
    "superuser",
    "superadmin",
];
const SETTING: &[&str] = &[
    "cfg",
    "conf",
    "config",
    "configuration",
    "disabled",
    "enabled",
    "env",
    "environ",
    "environment",
    "getenv",
    "option",
    "opt",
    "setting",
];
/// Tests with these words hold for someone who lacks what they are about.
const LACKING: &[&str] = &[
    "anonymous",
    "blank",
    "cannot",
    "denied",
    "deny",
    "empty",
    "guest",
    "missing",
    "nil",
    "none",
    "null",
    "unauthenticated",
];

#[derive(Default)]
pub struct Traits {
    /// It reads what only a caller with credentials has.
    pub has_credential: bool,
    /// It reads the request or something kept with it, though not what.
    pub has_request: bool,
    pub has_input: bool,
    pub has_body: bool,
    pub names_caller: bool,
    pub names_privilege: bool,
    pub is_setting: bool,
    /// Anyone can get a token against forgery, or name an origin or a user agent.
    pub is_about_forgery: bool,
}

/// The parameters of the handler that hold what the caller sent.
pub struct Inputs {
    pub handler: Option<DeclRef>,
    /// The route, as its label.
    pub path: String,
    pub positions: Vec<u32>,
}

fn says(name: &str, list: &[&str]) -> bool {
    words::split(name)
        .iter()
        .any(|word| list.contains(&word.as_str()) || list.contains(&words::singular(word).as_str()))
}

/// Whether a name is about the caller, a privilege, forgery, the body and a setting.
fn topics(name: &str) -> [bool; 5] {
    thread_local!(static KNOWN: RefCell<FxHashMap<Name, [bool; 5]>> = RefCell::default());
    let lists = [
        CALLER,
        PRIVILEGE,
        &["csrf", "xsrf", "csrftoken", "captcha", "origin", "agent"],
        &["body", "password"],
        SETTING,
    ];
    KNOWN.with_borrow_mut(|known| {
        *known.entry(name.into()).or_insert_with(|| lists.map(|list| says(name, list)))
    })
}

fn own_name(term: &Term) -> Option<&str> {
    match &term.op {
        Op::Field(name) | Op::Global(name, _) | Op::Symbol(name, _) | Op::Named(name) => Some(name),
        Op::Call(callee) => Some(&callee.name),
        Op::Text(text) if !text.contains(' ') => Some(text),
        _ => None,
    }
}

impl Traits {
    pub fn of(test: &Term, inputs: &Inputs) -> Traits {
        let mut traits = Traits::default();
        let mut names_setting = false;
        test.visit(&mut |part| {
            traits.note_origin(part, inputs);
            for name in own_name(part).into_iter().chain(part.label.name.as_deref()) {
                let [caller, privilege, forgery, body, setting] = topics(name);
                traits.names_caller |= caller;
                traits.names_privilege |= privilege;
                traits.is_about_forgery |= forgery;
                traits.has_body |= body;
                names_setting |= setting;
            }
        });
        traits.has_input |= traits.has_body;
        let is_of_request = traits.has_credential || traits.has_request || traits.has_input;
        traits.is_setting =
            !is_of_request && (names_setting || !(traits.names_caller || traits.names_privilege));
        traits.has_credential &= !traits.is_about_forgery;
        traits
    }

    fn note_origin(&mut self, term: &Term, inputs: &Inputs) {
        let holder = term.parts.first().map(|it| &it.op);
        let key = own_name(term).or_else(|| own_name(term.parts.get(1)?));
        match (&term.op, holder) {
            (Op::Request(Part::Caller), _) => self.has_credential = true,
            (Op::Request(Part::Body), _) => self.has_body = true,
            (Op::Request(Part::Path | Part::Query), _) => self.has_input = true,
            (Op::Request(Part::Method | Part::Url), _) => {}
            (Op::Param { function, index }, _)
                if Some(*function) == inputs.handler && inputs.positions.contains(index) =>
            {
                self.has_input = true;
            }
            (Op::Request(_) | Op::Param { .. }, _) => self.has_request = true,
            (
                Op::Field(_) | Op::Index,
                Some(Op::Request(Part::Header | Part::Cookie | Part::Session | Part::State)),
            ) => {
                self.has_credential |= key.is_some_and(|key| {
                    says(key, CALLER)
                        || key.to_lowercase().replace(['-', '_'], "").contains("apikey")
                });
            }
            (Op::Field(name), _) if matches!(name.as_str(), "query" | "params") => {
                self.has_input = true
            }
            _ => {}
        }
    }
}

/// The value of a test of something that the caller does not have.
pub fn when_lacking(test: &Term) -> Option<bool> {
    let subject = test.parts.first()?;
    let is_lack = |term: &Term| {
        own_name(term).is_some_and(|name| says(name, LACKING) != says(name, &["not", "non"]))
    };
    match test.op {
        Op::Empty | Op::Fails | Op::Refuses => Some(true),
        Op::Truthy => Some(is_lack(subject)),
        Op::Equal | Op::Is => Some(test.parts.get(1).is_some_and(is_lack)),
        Op::IsSet | Op::In | Op::Exists => Some(false),
        _ => None,
    }
}

/// Whether a test hands the caller and something else to code out of sight, which may let anyone see that.
pub fn is_opaque_policy(test: &Term, inputs: &Inputs) -> bool {
    matches!((&test.op, &test.parts[..]), (Op::Truthy, [call]) if matches!(call.op, Op::Call(_))
        && !Traits::of(&call.parts[0], inputs).has_credential)
}

/// The roles and permissions that a test asks for, as the code names them.
pub fn demanded(program: &Program, test: &Term) -> Vec<String> {
    let (mut constants, mut flags) = (Vec::new(), Vec::new());
    gather(program, test, &mut constants, &mut flags);
    if constants.is_empty() { flags.into_iter().take(1).collect() } else { constants }
}

fn gather(program: &Program, term: &Term, constants: &mut Vec<String>, flags: &mut Vec<String>) {
    let name = own_name(term).map(|name| match term.op {
        Op::Global(..) => name.rsplit('.').next().unwrap_or(name),
        _ => name,
    });
    let is_constant = match &term.op {
        Op::Text(text) => text.chars().any(char::is_alphabetic) && !text.contains('%'),
        Op::Symbol(..) => true,
        Op::Global(_, Some(decl)) if program[*decl].kind.is_callable() => term.parts.is_empty(),
        Op::Global(_, decl) => {
            term.label.sort != Sort::Class
                && name.is_some_and(is_upper_case)
                && decl.is_none_or(|it| !program[it].kind.is_type())
        }
        Op::Number(_) => {
            constants.extend(term.label.name.as_ref().map(|it| it.to_string()));
            false
        }
        _ => false,
    };
    let is_key = |name: &&str| {
        words::split(name).iter().all(|word| {
            says(word, CALLER) || says(word, &["id", "key", "context", "current", "role"])
        })
    };
    match name {
        Some(name)
            if is_constant
                && (flags.len() + constants.len() > 0 && matches!(term.op, Op::Symbol(..))
                    || !is_key(&name)) =>
        {
            constants.push(name.trim_matches('.').to_owned())
        }
        Some(name) if says(name, PRIVILEGE) => flags.push(name.to_owned()),
        _ => {}
    }
    // How the caller was found is no part of what is asked of them.
    let is_asked = |part: &&Term| {
        part.is_constant()
            || !matches!(part.op, Op::Call(_) | Op::Choice)
            || bears_on_privilege(term, part)
    };
    for part in term.parts.iter().filter(is_asked) {
        gather(program, part, constants, flags);
    }
}

fn bears_on_privilege(outer: &Term, part: &Term) -> bool {
    outer.is_condition()
        || part.contains(|it| own_name(it).is_some_and(|name| says(name, PRIVILEGE)))
}
