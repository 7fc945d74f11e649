//! Tells whether a piece of middleware turns away callers who are not signed in or not allowed.

use super::Middleware;
use super::eval::Evaluator;
use super::handler::nodes_within;
use crate::ir::{BinaryOp, FileFacts, NodeId, NodeKind};
use crate::link::{DeclRef, Meaning, NodeRef, Program};
use crate::words;
use rustc_hash::FxHashSet;

/// Words of middleware that lets everyone in, or refuses for other reasons.
const NOT_A_GATE: &str = "optional maybe try soft lax anonymous guest public exempt skip cors csrf \
    xsrf origin limit limiter ratelimit throttle throttler log logger logging recover recovery \
    error errors exception metrics trace tracing router routes initialize helmet captcha host \
    maintenance";
const ABOUT_ACCESS: &str = "auth authn authz authenticate authenticated authentication \
    authenticator authorize authorized authorization authorizer authorise authed jwt expressjwt \
    bearer oauth oauth2 oidc permission permissions permit role roles admin admins superuser staff \
    rbac acl casbin guard secured protect protected apikey httpbasic httpbearer";
const DEMANDS: &str =
    "require requires required ensure must only needs is has verify check restrict";
const DEMANDED: &str = "login logged signin signed user session token key scope scopes access \
    owner member authority";
const REFUSALS: [&str; 10] = [
    "unauthorized",
    "unauthorised",
    "unauthenticated",
    "forbidden",
    "denied",
    "notauthenticated",
    "notauthorized",
    "authenticationfailed",
    "401",
    "403",
];
/// Arguments that make a gate let strangers through.
const LENIENT: [&str; 6] = [
    "credentialsrequired:false",
    "auto_error=false",
    "optional=true",
    "optional:true",
    "passthrough:true",
    "permitall",
];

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
    let has = |list: &str| list.split(' ').any(|listed| words.iter().any(|word| word == listed));
    let is_about_user = (has("current") && has("user")) || (has("api") && has("key"));
    match (has(ABOUT_ACCESS) || is_about_user, has(DEMANDS)) {
        _ if has(NOT_A_GATE) || (has("allow") && has("any")) => Sound::Open,
        (true, true) => Sound::Demand,
        (false, true) if has(DEMANDED) => Sound::Demand,
        (true, false) => Sound::Access,
        _ => Sound::Neutral,
    }
}

impl Evaluator<'_> {
    /// `made_at` is the call that made the middleware, whose options may soften it.
    pub fn is_gate(&mut self, it: &Middleware, made_at: NodeRef) -> bool {
        if self.is_configured_gate(it) {
            return true;
        }
        let text = self.program.text(made_at);
        if text.len() < 600
            && it.function.is_none_or(|it| {
                it.file != made_at.file || self.program[it].line != self.program[made_at].line
            })
        {
            let options = text.to_lowercase().replace(' ', "");
            if LENIENT.iter().any(|lenient| options.contains(lenient)) {
                return false;
            }
        }
        let outside =
            it.external.as_deref().map(|path| path.rsplit(['.', '/']).next().unwrap_or(path));
        let sound = match sound(&it.name) {
            Sound::Neutral => outside.map_or(Sound::Neutral, sound),
            sound => sound,
        };
        let Some(function) = it.function else { return sound >= Sound::Access };
        match sound {
            Sound::Open => false,
            Sound::Demand => true,
            _ => *self.verdicts.entry((function, sound == Sound::Access)).or_insert_with(|| {
                let depth = if sound == Sound::Access { 3 } else { 1 };
                is_check(self.program, function, sound)
                    || refuses(self.program, function, depth, &mut FxHashSet::default())
            }),
        }
    }

    fn is_configured_gate(&self, it: &Middleware) -> bool {
        let last = it.name.rsplit(['.', ':']).next().unwrap_or("");
        let own = it.function.map(|function| self.program[function].name.as_str());
        let listed = &self.config.functions.auth;
        listed.iter().any(|name| *name == it.name || name == last || Some(name.as_str()) == own)
    }
}

/// A method whose `false` the framework answers with 403, or one about access that throws.
fn is_check(program: &Program, function: DeclRef, sound: Sound) -> bool {
    let facts = &program[function.file].facts;
    let throws = || {
        let nodes = nodes_within(facts, function.decl);
        nodes.iter().any(|node| matches!(facts[*node].kind, NodeKind::Throw(Some(_))))
    };
    matches!(
        program[function].name.as_str(),
        "canActivate" | "has_permission" | "has_object_permission"
    ) || (sound == Sound::Access && throws())
}

/// Whether a function, or one that it calls, answers 401 or 403 or sends the caller to sign in.
fn refuses(
    program: &Program,
    function: DeclRef,
    depth: u32,
    seen: &mut FxHashSet<DeclRef>,
) -> bool {
    if !seen.insert(function) || seen.len() > 64 {
        return false;
    }
    let facts = &program[function.file].facts;
    let nodes = nodes_within(facts, function.decl);
    let mut compared = FxHashSet::default();
    for node in &nodes {
        match facts[*node].kind {
            NodeKind::Binary { op: BinaryOp::Equal | BinaryOp::NotEqual, left, right }
            | NodeKind::Is { value: left, class: right } => compared.extend([left, right]),
            _ => {}
        }
    }
    let is_refusal =
        |node: &NodeId| !compared.contains(node) && is_refusal(program, function, facts, *node);
    nodes.iter().any(is_refusal)
        || (depth > 0
            && nodes.iter().any(|node| match program.meaning(function.file.node(*node)) {
                Meaning::Decl(it) if program[*it].kind.is_callable() => {
                    refuses(program, *it, depth - 1, seen)
                }
                _ => false,
            }))
}

fn is_refusal(program: &Program, function: DeclRef, facts: &FileFacts, node: NodeId) -> bool {
    match &facts[node].kind {
        NodeKind::Number(name) => name == "401" || name == "403",
        NodeKind::Name(name) | NodeKind::Member { name, .. } => {
            let name = name.to_lowercase().replace('_', "");
            REFUSALS.iter().any(|refusal| name.contains(refusal))
        }
        NodeKind::Call(_)
            if facts.last_name(node).is_some_and(|it| it.to_lowercase().contains("redirect")) =>
        {
            let text = program.text(function.file.node(node)).to_lowercase();
            text.contains("login") || text.contains("signin")
        }
        _ => false,
    }
}
