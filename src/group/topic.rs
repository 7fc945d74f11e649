//! Reduces a tag, a file name or a path to the words that name a feature.

use super::verbs::is_verb;
use crate::words::{singular, split};
use std::collections::BTreeSet;

/// What a piece of code is in its architecture, which says nothing of the feature.
const ROLES: &[&str] = &[
    "action",
    "adapter",
    "api",
    "app",
    "application",
    "backend",
    "base",
    "blueprint",
    "command",
    "controller",
    "core",
    "ctrl",
    "dao",
    "domain",
    "dto",
    "endpoint",
    "entity",
    "feature",
    "gen",
    "generated",
    "graphql",
    "grpc",
    "handler",
    "http",
    "impl",
    "index",
    "infra",
    "infrastructure",
    "init",
    "interface",
    "internal",
    "java",
    "lib",
    "listener",
    "main",
    "manager",
    "mapper",
    "mod",
    "model",
    "module",
    "mutation",
    "page",
    "pkg",
    "port",
    "repo",
    "repository",
    "resolver",
    "resource",
    "rest",
    "route",
    "router",
    "routing",
    "rpc",
    "schema",
    "serializer",
    "server",
    "service",
    "servlet",
    "spec",
    "src",
    "test",
    "type",
    "url",
    "usecase",
    "view",
    "viewset",
    "web",
];

/// Folders and files of odds and ends.
const GRAB_BAGS: &[&str] =
    &["common", "helper", "misc", "other", "shared", "support", "util", "utility"];

/// Every resource has these operations.
const PLAIN_VERBS: &[&str] = &[
    "add", "all", "create", "crud", "delete", "destroy", "detail", "edit", "fetch", "find", "get",
    "list", "new", "patch", "post", "put", "read", "remove", "retrieve", "save", "set", "show",
    "update",
];

/// Verbs that are not also nouns at the start of a path segment, as `report` is.
const LEADING_VERBS: &[&str] = &[
    "cancel", "change", "confirm", "download", "export", "generate", "resend", "send", "upload",
    "verify",
];

const SIGNING_IN: &[&str] = &[
    "auth",
    "authenticate",
    "authentication",
    "change-password",
    "forgot-password",
    "log-in",
    "log-out",
    "login",
    "logout",
    "password-change-done",
    "password-recovery",
    "password-reset",
    "password-reset-done",
    "register",
    "reset-password",
    "resetpassword",
    "sign-in",
    "sign-out",
    "sign-up",
    "signin",
    "signout",
    "signup",
];

const PROBES: &[&str] = &[
    "alive",
    "health",
    "health-check",
    "healthcheck",
    "healthz",
    "heartbeat",
    "info",
    "live",
    "liveness",
    "livez",
    "metrics",
    "ping",
    "readiness",
    "ready",
    "readyz",
    "status",
    "telemetry",
    "version",
];

const SITE_FILES: &[&str] = &[
    "css",
    "favicon",
    "js",
    "manifest",
    "opensearch",
    "robots",
    "sitemap",
    "static",
    "stylesheets",
];

const SITE_FILE_ENDINGS: &[&str] = &["css", "ico", "js", "png", "svg", "txt", "vcf", "wasm"];

const API_DOCS: &[&str] = &["api-docs", "openapi", "redoc", "swagger", "swagger-ui"];

/// Why an entry point is in its unit, the strongest reason first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    Configured,
    /// An API tag in the source.
    Tag,
    /// It is in a small service, which is one unit.
    Service,
    /// A path that means the same everywhere, such as `/health`.
    Convention,
    /// The handler's class, file or folder.
    Module,
    Path,
    /// It belongs nowhere else.
    Leftover,
}

#[derive(Clone, Debug)]
pub struct Topic {
    /// The words in the singular, joined by `-`. Topics with one key are one unit.
    pub key: String,
    pub words: Vec<String>,
    pub basis: Basis,
}

impl Topic {
    pub fn new(words: Vec<String>, basis: Basis) -> Option<Topic> {
        let key = key_of(&words);
        if basis != Basis::Configured && basis != Basis::Tag && SIGNING_IN.contains(&key.as_str()) {
            return Some(Topic::fixed("auth", basis));
        }
        (!words.is_empty()).then_some(Topic { key, words, basis })
    }

    /// Without its first word, if that is one of `prefixes` and not the only one.
    pub fn without(mut self, prefixes: &BTreeSet<String>) -> Topic {
        if self.words.len() > 1 && prefixes.contains(&self.words[0]) {
            self.words.remove(0);
            self.key = key_of(&self.words);
        }
        self
    }

    pub fn fixed(name: &str, basis: Basis) -> Topic {
        let words: Vec<String> = name.split('-').map(str::to_owned).collect();
        let key = if basis == Basis::Configured { name.to_owned() } else { key_of(&words) };
        Topic { key, words, basis }
    }
}

pub fn key_of(words: &[String]) -> String {
    words.iter().map(|word| singular(word)).collect::<Vec<_>>().join("-")
}

/// The words of a name that can stand in a capability's name.
pub fn words_of(name: &str) -> Vec<String> {
    let mut words = split(name);
    words.retain(|word| !is_version(word));
    words
}

/// The words of a name, each in the singular.
pub fn key_words(name: &str) -> Vec<String> {
    words_of(name).iter().map(|word| singular(word)).collect()
}

fn is_version(word: &str) -> bool {
    let digits = word.strip_prefix('v').unwrap_or(word);
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.len() < digits.len()
        && (rest.is_empty() || rest.starts_with("alpha") || rest.starts_with("beta"))
}

pub fn is_grab_bag(word: &str) -> bool {
    GRAB_BAGS.contains(&singular(word).as_str())
}

/// A side of the product, which says who a feature is for and not what it is.
pub fn is_area(word: &str) -> bool {
    matches!(word, "admin" | "backoffice" | "portal" | "shop" | "storefront")
}

/// Whether a word is a role, a plain verb or the like.
pub fn is_noise(word: &str) -> bool {
    let word = singular(word);
    [ROLES, GRAB_BAGS, PLAIN_VERBS].iter().any(|list| list.contains(&word.as_str()))
}

pub fn is_plain_verb(word: &str) -> bool {
    PLAIN_VERBS.contains(&word)
}

/// The words of a name that say what it is about.
pub fn subject_words(name: &str) -> Vec<String> {
    let mut words = words_of(name);
    words.retain(|word| !is_noise(word));
    words
}

/// A route's fixed segments after its API prefix, each as words.
pub fn resources(path: &str) -> Vec<Vec<String>> {
    let segments: Vec<&str> = path.split('/').filter(|segment| !segment.is_empty()).collect();
    let is_prefix = |segment: &&str| {
        matches!(*segment, "api" | "rest" | "_api" | "-")
            || is_version(segment.split('.').next().unwrap_or(""))
    };
    let head = &segments[..segments.len().saturating_sub(1).min(3)];
    let start = head.iter().rposition(is_prefix).map_or(0, |at| at + 1);
    let fixed =
        segments[start..].iter().filter(|segment| !segment.contains('{') && !is_prefix(segment));
    let without_extension =
        |segment: &&str| words_of(segment.trim_start_matches('.').split('.').next().unwrap_or(""));
    let mut found: Vec<Vec<String>> = fixed
        .map(without_extension)
        .filter(|words| words.iter().any(|word| word.len() > 1))
        .collect();
    if found.len() > 1 && matches!(found[0].join("-").as_str(), "private" | "internal" | "current")
    {
        found.remove(0);
    }
    found
}

/// What a path is about: its first resource, without a verb such as the `edit` of `edit_profile`.
pub fn path_topic(resources: &[Vec<String>]) -> Option<Topic> {
    let words = resources.first()?;
    if matches!(words.join("-").as_str(), "me" | "self") {
        return Some(Topic::fixed("user", Basis::Path));
    }
    let subject = match words.as_slice() {
        [verb, rest @ ..]
            if !rest.is_empty()
                && is_plain_verb(verb)
                && !matches!(verb.as_str(), "post" | "list") =>
        {
            rest.to_vec()
        }
        [verb, object] if LEADING_VERBS.contains(&verb.as_str()) => vec![object.clone()],
        [undoing] => vec![
            undoing
                .strip_prefix("un")
                .filter(|verb| is_verb(verb) && *verb != "read")
                .unwrap_or(undoing)
                .to_owned(),
        ],
        _ => words.clone(),
    };
    Topic::new(subject, Basis::Path)
}

/// Whether a path segment asks after the service itself.
pub fn is_probe(segment: &[String]) -> bool {
    PROBES.contains(&segment.join("-").as_str())
}

/// Probes such as `/health/ready` and `/version`, and the files that every site serves.
pub fn conventional(path: &str, resources: &[Vec<String>]) -> Option<Topic> {
    let is_fixed = !path.contains('{');
    let has_site_ending =
        path.rsplit_once('.').is_some_and(|(_, it)| SITE_FILE_ENDINGS.contains(&it));
    let name = match resources.first()?.join("-").as_str() {
        _ if is_fixed && resources.iter().all(|words| is_probe(words)) => "service-status",
        first if API_DOCS.contains(&first) => "api-docs",
        _ if is_fixed && has_site_ending && resources.len() == 1 => "static-files",
        first if SITE_FILES.contains(&first) => "static-files",
        "index" if resources.len() == 1 => "home",
        _ => return None,
    };
    Some(Topic::fixed(name, Basis::Convention))
}

/// What the units that are the same in every program let people do.
pub fn conventional_goal(key: &str) -> Option<&'static str> {
    Some(match key {
        "api-doc" => "read the API's documentation",
        "health" | "service-status" => "check that the service is up",
        "home" => "open the start page",
        "static-file" => "load the files that the site's pages need",
        _ => return None,
    })
}
