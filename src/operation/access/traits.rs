//! What a single test is about: the caller, what they sent, or a setting.

use crate::entry::Entry;
use crate::ir::Name;
use crate::library::Part;
use crate::link::Program;
use crate::term::{Op, Term};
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

pub struct Inputs<'i> {
    pub program: &'i Program,
    pub entry: &'i Entry,
    /// The parameters of the handler that hold what the caller sent.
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

pub fn is_privilege(name: &str) -> bool {
    topics(name)[1]
}

pub fn is_about_forgery(name: &str) -> bool {
    says(name, &["csrf", "xsrf", "csurf"])
}

/// Whether a constant only says where the caller is kept.
pub fn is_key_of_caller(name: &str) -> bool {
    let said = words::split(name);
    said.iter().all(|it| says(it, CALLER) || says(it, &["id", "key", "context", "current", "role"]))
}

/// Whether a call works out who sent the request.
pub fn finds_caller(term: &Term) -> bool {
    matches!(&term.op, Op::Call(callee) if matches!(topics(&callee.name), [true, false, ..]))
        && term.parts.iter().any(|it| it.op == Op::Request(Part::Request))
}

/// A group is a role where it is asked for by name, and so is any member of an enum that has an
/// `Admin`.
fn names_role(test: &Term, program: &Program) -> bool {
    let is_among_roles = |part: &Term| match part.op {
        Op::Symbol(_, Some(all)) => program.members(all).iter().any(|it| {
            words::split(&program[*it].name).last().is_some_and(|it| it.starts_with("admin"))
        }),
        _ => false,
    };
    let is_groups = |part: &Term| matches!(&part.op, Op::Field(name) if name == "groups");
    let is_name = |part: &Term| part.as_text().is_some();
    matches!(test.op, Op::Equal | Op::Less { .. } | Op::In | Op::Is)
        && test.parts.iter().any(|it| is_among_roles(it) || it.parts.iter().any(is_among_roles))
        || test.size < 12 && test.contains(is_groups) && test.contains(is_name)
}

pub fn own_name(term: &Term) -> Option<&str> {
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
        traits.note(test, inputs);
        traits.names_privilege |= names_role(test, inputs.program);
        traits.has_input |= traits.has_body;
        let is_of_request = traits.has_credential || traits.has_request || traits.has_input;
        traits.is_setting = !is_of_request
            && (traits.is_setting || !(traits.names_caller || traits.names_privilege));
        traits.has_credential &= !traits.is_about_forgery;
        traits
    }

    fn note(&mut self, term: &Term, inputs: &Inputs) {
        self.note_origin(term, inputs);
        for name in own_name(term).into_iter().chain(term.label.name.as_deref()) {
            let [caller, privilege, forgery, body, setting] = topics(name);
            self.names_caller |= caller;
            self.names_privilege |= privilege;
            self.is_about_forgery |= forgery;
            self.has_body |= body;
            // `can(Manage, Settings)` is about settings, and does not read one.
            self.is_setting |= setting && !matches!(term.op, Op::Symbol(..));
        }
        let is_helper = |part: &&Term| finds_caller(term) && !part.contains(is_sent);
        term.parts.iter().filter(|it| !is_helper(it)).for_each(|it| self.note(it, inputs));
    }

    fn note_origin(&mut self, term: &Term, inputs: &Inputs) {
        let holder = term.parts.first().map(|it| &it.op);
        let key = own_name(term).or_else(|| own_name(term.parts.get(1)?));
        match (&term.op, holder) {
            (Op::Request(Part::Caller), _) => self.has_credential = true,
            (Op::Request(Part::Body), _) => self.has_body = true,
            // What an OAuth provider sends back signs the caller in, as a password does.
            (Op::Field(name), Some(Op::Request(Part::Query))) if name == "code" => {
                self.has_body = true
            }
            (Op::Request(Part::Path | Part::Query), _) => self.has_input = true,
            (Op::Request(Part::Method | Part::Url), _) => {}
            (Op::Param { function, index }, _)
                if Some(*function) == inputs.entry.handler && inputs.positions.contains(index) =>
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
            // However the headers were come by, this is the one that HTTP has for credentials.
            (Op::Call(_) | Op::Index, _) if term.parts.iter().skip(1).any(is_authorization) => {
                self.has_credential = true;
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

/// Whether a test hands the caller and something else to code out of sight, which may let anyone
/// see that.
pub fn is_opaque_policy(test: &Term, inputs: &Inputs) -> bool {
    matches!((&test.op, &test.parts[..]), (Op::Truthy, [call]) if matches!(call.op, Op::Call(_))
        && !Traits::of(&call.parts[0], inputs).has_credential)
}

fn is_sent(term: &Term) -> bool {
    matches!(term.op, Op::Request(_))
}

fn is_authorization(term: &Term) -> bool {
    term.as_text().is_some_and(|it| it.eq_ignore_ascii_case("authorization"))
}
