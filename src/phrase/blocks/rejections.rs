//! The scenario of each rejection.

use super::scenarios::{Scenarios, fingerprint};
use crate::library::http;
use crate::model::{EvidenceKind, Scenario, ScenarioKind};
use crate::phrase::message::of_error_name;
use crate::phrase::{Reason, Told, function_title, message_of, scenario_title};
use crate::summary::digest::Digest;
use crate::summary::rule::{Outcome, Rule};
use crate::term::{Op, error_name};
use crate::words;

impl Scenarios<'_> {
    pub fn status_of(&self, rule: &Rule) -> Option<u16> {
        crate::operation::status_of(self.world, rule)
    }

    /// A check that is too long to repeat is one rejection here. False for any other rule.
    pub(super) fn add_referred_check(&mut self, rule: &Rule) -> bool {
        let Outcome::Refer(check) = rule.outcome else { return false };
        let title = function_title(self.world.program, check);
        if !["Check", "Auth", "Validate", "Verify", "Ensure", "Assert"]
            .iter()
            .any(|verb| title.starts_with(verb))
        {
            return false;
        }
        let (when, fails) = (rule.when(), format!("a check of \"{title}\" fails"));
        let scenario = Scenario {
            kind: ScenarioKind::Rejection,
            name: String::new(),
            when: if rule.is_unconditional() {
                fails.clone()
            } else {
                format!("{}, and {fails}", self.speaker.tell(&when, None, None).text)
            },
            in_full: None,
            then: vec!["it is rejected as that Requirement says".to_owned()],
            status: None,
            error: None,
            message: None,
            test: None,
            premise: super::premises::premise(&when),
            phrased: true,
            basis: rule.basis,
            rule: fingerprint(self.digest(&when), Digest::of_text("referred check")),
            evidence: self.evidence_of(rule, EvidenceKind::Guard),
        };
        self.push(scenario, vec![words::capitalize(&fails)]);
        true
    }

    /// A rejection's message or error, as a clause.
    pub(super) fn stated_cause(&self, rule: &Rule) -> Option<String> {
        let error = *rule.outcome.terms().last()?;
        let name = error_name(error).filter(|name| !is_generic_error(name));
        let is_of_caller = refuses_caller(self.status_of(rule), name.as_deref());
        let (message, error) = (message_of(error), name.as_deref());
        Reason { message: message.as_deref(), error, is_of_caller, ..Reason::default() }.stated()
    }

    /// The WHEN of a rejection.
    pub(super) fn condition_of(&self, rule: &Rule) -> Told {
        let (when, status) = (&rule.when(), self.status_of(rule));
        let error = rule.outcome.terms().last().copied();
        let name = error.and_then(error_name).filter(|name| !is_generic_error(name));
        let message = error.and_then(message_of);
        let reason = &Reason {
            message: message.as_deref(),
            error: name.as_deref(),
            check: Some(self.world.program[rule.owner].name.as_str()).filter(|_| rule.depth > 0),
            is_of_caller: refuses_caller(status, name.as_deref()),
            status,
            action: self.action.as_deref(),
        };
        let is_stranger = |it: &crate::term::Term| self.speaker.says_nobody_is_signed_in(it);
        if self.refuses_strangers && reason.is_of_caller && when.conjuncts().iter().any(is_stranger)
        {
            let told = self.speaker.tell(when, None, Some(reason));
            // That nothing else lets a stranger in is what the operation's access says.
            return match told.in_full {
                Some(_) => Told { text: "the caller is not signed in".into(), ..told },
                None => told,
            };
        }
        match rule.each.as_ref().filter(|each| each.op != Op::Null) {
            Some(each) if when.as_bool().is_some() => {
                self.speaker.tell(&each.is_empty().not(), None, Some(reason))
            }
            Some(each) if when.contains(|part| *part == each.element()) => {
                let inside = when.given([&each.is_empty().not(), &each.is_set()].into_iter());
                self.speaker.tell(&inside, Some(each), Some(reason))
            }
            _ if when.as_bool().is_some() => {
                Told { text: "the request is made".into(), in_full: None }
            }
            _ => self.speaker.tell(when, None, Some(reason)),
        }
    }

    pub(super) fn add_rejection(&mut self, rule: &Rule) {
        let Some(&error) = rule.outcome.terms().last() else { return };
        let (when, status) = (rule.when(), self.status_of(rule));
        let (name, message) =
            (error_name(error).filter(|name| !is_generic_error(name)), message_of(error));
        let is_refusal_of_caller = refuses_caller(status, name.as_deref());
        let Told { text: clause, in_full } = self.condition_of(rule);
        let is_request = self.own_route().is_some() || status.is_some();
        let mut then = match status {
            Some(status) => refusal(status) + &super::results::target(rule).unwrap_or_default(),
            None if rule.answer.as_ref().is_some_and(|it| it.is_lost) => {
                "the request gets no answer, as nothing catches the error".to_owned()
            }
            None => format!("the {} is rejected", if is_request { "request" } else { "call" }),
        };
        match (&name, status) {
            (Some(name), Some(_)) if is_carrier(name) => {}
            (Some(name), None) if rule.answer.as_ref().is_some_and(|it| it.is_lost) => {
                then += &format!(" ({})", words::code(name));
            }
            (Some(name), Some(_)) => then += &format!(" ({})", words::code(name)),
            (Some(name), None) => then += &format!(" with {}", words::code(name)),
            (None, _) => {}
        }
        for (condition, other) in rule.answer.iter().flat_map(|answer| &answer.otherwise) {
            let is_sayable = condition.clause_count() <= 2 && !self.speaker.is_obscure(condition);
            let case = if is_sayable {
                format!("if {}", self.speaker.clause(condition))
            } else {
                "for some requests".to_owned()
            };
            then += &format!(", or answered with {other} {case}");
        }
        let is_invalid = when.contains(|part| matches!(part.op, Op::Invalid(_)));
        let message = message.filter(|message| !message.contains('/') || message.contains(' '));
        let by_message = message
            .as_deref()
            .and_then(|message| message.split(". ").next())
            .map(|message| {
                message.strip_suffix(": …").filter(|it| it.contains(' ')).unwrap_or(message)
            })
            .map(|message| message.trim_end_matches(['.', '!']))
            .filter(|message| {
                words::is_plain_phrase(message) && http::status_of_reason(message).is_none()
            });
        // A message that cannot be the title still tells the reader what the rule is for.
        if let Some(message) = message.as_deref().filter(|message| {
            by_message.is_none()
                && is_telling(message)
                && name.as_deref().is_none_or(|name| words::split(name) != words::split(message))
        }) {
            then += &format!(", saying {}", words::code(message));
        }
        let by_error = name
            .as_deref()
            .filter(|name| words::split(name).len() <= 3 || of_error_name(name).is_some())
            .map(error_title)
            .filter(|title| title.contains(' ') && !is_vague(title));
        let names = (is_invalid.then(|| "Input is invalid".to_owned()).into_iter())
            .chain(by_message.map(words::capitalize))
            .chain(scenario_title(&clause).filter(|title| title.len() <= 56))
            .chain(by_error)
            .chain(scenario_title(&clause))
            .chain(
                clause
                    .rsplit(", and ")
                    .next()
                    .filter(|_| in_full.is_some())
                    .and_then(scenario_title),
            )
            .chain(self.deciding_title(&when));
        let kind =
            if is_refusal_of_caller { EvidenceKind::Authorization } else { EvidenceKind::Guard };
        let outcome =
            Digest::in_order(error_name(error).as_deref().unwrap_or(""), status.map(u64::from));
        let names = names.collect();
        let scenario = Scenario {
            kind: ScenarioKind::Rejection,
            name: String::new(),
            when: clause,
            in_full,
            then: vec![then],
            status,
            error: error_name(error).map(String::from),
            message,
            test: None,
            premise: super::premises::premise(&when),
            phrased: true,
            basis: rule.basis,
            rule: fingerprint(self.digest(&when), outcome),
            evidence: self.evidence_of(rule, kind),
        };
        self.push(scenario, names);
    }
}

fn refuses_caller(status: Option<u16>, error: Option<&str>) -> bool {
    let says_so = |name: &str| {
        ["Forbidden", "Unauthori", "Permission", "Denied"].iter().any(|word| name.contains(word))
    };
    matches!(status, Some(401 | 403)) || error.is_some_and(says_so)
}

pub fn refusal(status: u16) -> String {
    match status {
        ..300 => format!("the request is turned down in a {status} response"),
        304 => "the response is 304".to_owned(),
        300..400 => format!("the request is turned down with a {status} redirect"),
        500.. => format!("the request fails with {status}"),
        _ => format!("the request is rejected with {status}"),
    }
}

/// Names that say no more than the status does.
fn is_generic_error(name: &str) -> bool {
    let is_generic = |word: &String| {
        matches!(
            word.as_str(),
            "create" | "err" | "error" | "exception" | "http" | "resp" | "response" | "status"
        )
    };
    words::split(name).iter().all(is_generic)
}

/// Names of errors that only carry a status.
fn is_carrier(name: &str) -> bool {
    words::split(name)
        .iter()
        .all(|word| matches!(word.as_str(), "api" | "app" | "custom") || is_generic_error(word))
}

/// Whether a message says more than the status does.
fn is_telling(message: &str) -> bool {
    http::status_of_reason(message).is_none()
        && (message.trim().contains([' ', '.', '_']) || !message.is_ascii())
        && message.chars().filter(|c| c.is_alphabetic()).count() > 3
}

fn is_vague(title: &str) -> bool {
    let vague = [
        "api",
        "app",
        "application",
        "web",
        "runtime",
        "argument",
        "business",
        "custom",
        "domain",
        "http",
        "illegal",
        "input",
        "internal",
        "operation",
        "server",
        "service",
        "state",
        "user",
    ];
    http::status_of_reason(title).is_some()
        || words::split(title).iter().all(|word| vague.contains(&word.as_str()))
}

fn error_title(name: &str) -> String {
    let mut words = words::split(name);
    words.retain(|word| !matches!(word.as_str(), "error" | "err" | "exception"));
    words::capitalize(&words::join(&words))
}
