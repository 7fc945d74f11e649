//! Tells whether a piece of middleware turns away callers who are not signed in or not allowed.

use super::Middleware;
use super::eval::Evaluator;
use super::handler::{nodes_within, subtree};
use crate::ir::{Arg, BinaryOp, FileFacts, NodeId, NodeKind};
use crate::link::{DeclRef, Meaning, NodeRef, Program};
use crate::words;
use rustc_hash::FxHashSet;

/// Words of middleware that lets everyone in, or refuses for other reasons.
const NOT_A_GATE: &str = "optional maybe try soft lax anonymous guest public exempt skip cors csrf \
    xsrf origin limit limiter ratelimit throttle throttler log logger logging recover recovery \
    error errors exception metrics trace tracing router routes initialize helmet captcha host \
    maintenance agent if set populate attach append inject no not without ignore disable disabled";
const ABOUT_ACCESS: &str = "auth authn authz authenticate authenticated authentication \
     authenticator authorize authorized authorization authorizer authorise authed jwt \
     expressjwt bearer oauth oauth2 oidc permission permissions permit role roles admin \
     admins superuser staff rbac acl casbin basicauth keyauth jwtware echojwt secured \
     protect protected apikey httpbasic httpbearer";
const DEMANDS: &str = "require requires required ensure must only needs restrict";
/// Words of middleware that may only look, and leave refusing to others.
const LOOKS: &str = "is has verify check validate";
const DEMANDED: &str = "login logged signin signed user session token key scope scopes access \
    owner member authority";
const CALLER: &str = "user users role roles permission permissions admin session token auth claims \
    principal owner member staff superuser";
const UNKNOWN_CALLER: [&str; 6] = [
    "401",
    "unauthorized",
    "unauthorised",
    "unauthenticated",
    "notauthenticated",
    "authenticationfailed",
];
const FORBIDDEN: [&str; 4] = ["403", "forbidden", "denied", "notauthorized"];
/// Arguments that make a gate let strangers through.
const LENIENT: [&str; 7] = [
    "required:false",
    "required=false",
    "auto_error=false",
    "optional=true",
    "optional:true",
    "passthrough:true",
    "permitall",
];

/// A refusal under more conditions than this is for a special case, not for every stranger.
const MAX_NESTING: u32 = 2;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sound {
    Open,
    Neutral,
    /// Speaks of access: `authMiddleware`.
    Access,
    /// Demands it: `requireLogin`.
    Demand,
}

/// What a name alone suggests.
pub fn sound(name: &str) -> Sound {
    let words = words::split(name);
    let has =
        |list: &str| list.split_ascii_whitespace().any(|it| words.iter().any(|word| word == it));
    let is_about_user = (has("current") && has("user")) || (has("api") && has("key"));
    match (has(ABOUT_ACCESS) || is_about_user, has(DEMANDS)) {
        _ if has(NOT_A_GATE) || (has("allow") && has("any")) => Sound::Open,
        (true, true) => Sound::Demand,
        (false, true) if has(DEMANDED) => Sound::Demand,
        (true, false) => Sound::Access,
        (false, false) if has(LOOKS) && has(DEMANDED) => Sound::Access,
        _ => Sound::Neutral,
    }
}

impl Evaluator<'_> {
    /// `made_at` is the call that made the middleware, whose options may soften it.
    pub fn is_gate(&mut self, it: &Middleware, made_at: Option<NodeRef>) -> bool {
        if self.is_configured_gate(it) {
            return true;
        }
        if made_at.is_some_and(|call| is_lenient(self.program, call)) {
            return false;
        }
        let outside = it.external.as_deref().and_then(package_and_name);
        let sound = match sound(&it.name) {
            Sound::Neutral => outside.map_or(Sound::Neutral, sound),
            sound => sound,
        };
        let program = self.program;
        match (it.function, sound) {
            (Some(function), Sound::Access | Sound::Neutral) => {
                let verdict = self.verdicts.entry((function, sound == Sound::Access));
                *verdict.or_insert_with(|| turns_away(program, function, sound))
            }
            _ => sound >= Sound::Access,
        }
    }

    fn is_configured_gate(&self, it: &Middleware) -> bool {
        let last = it.name.rsplit(['.', ':']).next().unwrap_or("");
        let own = it.function.map(|function| self.program[function].name.as_str());
        let listed = &self.config.functions.auth;
        listed.iter().any(|name| *name == it.name || name == last || Some(name.as_str()) == own)
    }
}

/// The last folder of an outside path that is not a version, with all that follows it.
fn package_and_name(path: &str) -> Option<&str> {
    let is_version = |rest: &str| {
        rest.strip_prefix('v').is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()))
    };
    let mut tails = path.rmatch_indices('/').map(|(at, _)| &path[at + 1..]).chain([path]);
    tails.find(|tail| !is_version(tail))
}

fn is_lenient(program: &Program, call: NodeRef) -> bool {
    let facts = &program[call.file].facts;
    let is_function = |arg: &Arg| matches!(facts[arg.value].kind, NodeKind::Function(_));
    facts.call(call.node).is_some_and(|it| !it.args.iter().any(is_function)) && {
        let options = program.text(call).to_lowercase().replace(' ', "");
        LENIENT.iter().any(|lenient| options.contains(lenient))
    }
}

fn turns_away(program: &Program, function: DeclRef, sound: Sound) -> bool {
    let facts = &program[function.file].facts;
    let mut signs = Signs::default();
    signs.gather(program, function, if sound == Sound::Access { 3 } else { 2 }, 0);
    // The framework answers 403 when one of these returns false.
    let is_check = ["canActivate", "has_permission", "has_object_permission"]
        .contains(&&*program[function].name);
    if sound == Sound::Access {
        let throws = |node: &NodeId| matches!(facts[*node].kind, NodeKind::Throw(Some(_)));
        return is_check
            || signs.asks_who
            || signs.forbids
            || nodes_within(facts, function.decl).iter().any(throws);
    }
    signs.asks_who || ((is_check || signs.forbids) && signs.knows_caller)
}

/// What a function and those that it calls show of refusing a request.
#[derive(Default)]
struct Signs {
    /// Answers 401, or sends the caller to sign in.
    asks_who: bool,
    /// Answers 403.
    forbids: bool,
    /// Speaks of a user, a role or a token.
    knows_caller: bool,
    seen: FxHashSet<DeclRef>,
}

impl Signs {
    /// `nesting` counts the conditions around the call of `function`.
    fn gather(&mut self, program: &Program, function: DeclRef, depth: u32, nesting: u32) {
        if self.seen.len() > 64 || !self.seen.insert(function) {
            return;
        }
        let facts = &program[function.file].facts;
        let mut stack: Vec<_> =
            program[function].body.iter().map(|body| (*body, nesting)).collect();
        while let Some((node, nesting)) = stack.pop() {
            let site = function.file.node(node);
            self.note(program, site);
            if let Meaning::Decl(callee) = program.meaning(site)
                && program[*callee].kind.is_callable()
                && depth > 0
            {
                self.gather(program, *callee, depth - 1, nesting);
            }
            if let Some(rule) = program.macro_rule(site) {
                self.gather(program, rule, 0, nesting);
            }
            let deeper = |body: NodeId| (nesting < MAX_NESTING).then_some((body, nesting + 1));
            match &facts[node].kind {
                // To compare a status is not to answer with it.
                NodeKind::Binary { op: BinaryOp::Equal | BinaryOp::NotEqual, left, right }
                | NodeKind::Is { value: left, class: right } => {
                    let sides = subtree(facts, [*left, *right]);
                    self.knows_caller |= sides.into_iter().any(|side| names_caller(facts, side));
                }
                NodeKind::If { arms, otherwise } => {
                    stack.extend(arms.iter().map(|arm| (arm.condition, nesting)));
                    let bodies =
                        arms.iter().map(|arm| arm.body).chain(otherwise.iter().map(|it| it.body));
                    stack.extend(bodies.filter_map(deeper));
                }
                NodeKind::Try { body, catches, .. } => {
                    stack.push((*body, nesting));
                    stack.extend(catches.iter().filter_map(|catch| deeper(catch.body)));
                }
                NodeKind::Function(inner) => {
                    stack.extend(facts[*inner].body.map(|it| (it, nesting)))
                }
                kind => kind.for_each_child(|child| stack.push((child, nesting))),
            }
        }
    }

    fn note(&mut self, program: &Program, site: NodeRef) {
        let facts = &program[site.file].facts;
        match &facts[site.node].kind {
            NodeKind::Number(name) | NodeKind::Name(name) | NodeKind::Member { name, .. } => {
                let is_number = matches!(facts[site.node].kind, NodeKind::Number(_));
                let name = name.to_lowercase().replace('_', "");
                let is_in = |list: &[&str]| {
                    list.iter().any(|it| if is_number { name == *it } else { name.contains(it) })
                };
                self.asks_who |= is_in(&UNKNOWN_CALLER);
                self.forbids |= is_in(&FORBIDDEN);
                self.knows_caller |= names_caller(facts, site.node);
            }
            NodeKind::Call(_)
                if facts.last_name(site.node).is_some_and(|it| it.contains("edirect")) =>
            {
                let text = program.text(site).to_lowercase();
                self.asks_who |= text.contains("login") || text.contains("signin");
            }
            _ => {}
        }
    }
}

fn names_caller(facts: &FileFacts, node: NodeId) -> bool {
    let words = facts.last_name(node).map(|name| words::split(name)).unwrap_or_default();
    words.iter().any(|word| CALLER.split(' ').any(|listed| listed == word))
}

/// The paths for which middleware starts by stepping aside: `if (url.startsWith("/login")) return`.
pub fn skipped_paths(program: &Program, function: DeclRef) -> Vec<String> {
    let facts = &program[function.file].facts;
    let body = program[function].body.map(|body| &facts[body].kind);
    let Some(NodeKind::Block { statements, .. }) = body else { return Vec::new() };
    let mut paths = Vec::new();
    for statement in statements.iter().take(4) {
        let NodeKind::If { arms, otherwise: None } = &facts[*statement].kind else { continue };
        let [arm] = &arms[..] else { continue };
        let (test, body) = (subtree(facts, [arm.condition]), subtree(facts, [arm.body]));
        let narrows = |node: &NodeId| {
            matches!(
                facts[*node].kind,
                NodeKind::Not(_) | NodeKind::Binary { op: BinaryOp::And | BinaryOp::NotEqual, .. }
            )
        };
        let mut signs = Signs::default();
        body.iter().for_each(|node| signs.note(program, function.file.node(*node)));
        let returns = body.iter().any(|node| matches!(facts[*node].kind, NodeKind::Return(_)));
        if returns
            && body.len() < 16
            && !signs.asks_who
            && !signs.forbids
            && !test.iter().any(narrows)
        {
            paths.extend(test.iter().filter_map(|node| match &facts[*node].kind {
                NodeKind::Text(text) if text.starts_with('/') && text.len() > 1 => {
                    Some(text.to_string())
                }
                _ => None,
            }));
        }
    }
    paths
}
