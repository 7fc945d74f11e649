//! Which rules are behaviour rather than plumbing, and the scenario of each rejection.

use super::scenarios::{Scenarios, fingerprint};
use crate::load::Role;
use crate::mine::phrase::{error_name, message_of, operation_title, scenario_title};
use crate::mine::rule::{Channel, Outcome, Rule, SetRole};
use crate::mine::term::{Digest, Op, Term};
use crate::mine::{run, status};
use crate::model::{EvidenceKind, Scenario, ScenarioKind};
use crate::words;

/// A lifted condition larger than this reads better beside its own function.
const LARGEST_LIFTED: u32 = 150;

impl<'w> Scenarios<'w> {
    /// Whether a rule is behaviour, rather than plumbing or detail.
    pub fn is_printed(&self, rule: &Rule) -> bool {
        let program = self.world.program;
        let when = rule.when();
        let is_nameless = || {
            rule.outcome.terms().iter().all(|error| error_name(error).is_none())
                && !when.contains(|part| {
                    part.label.entity.is_some()
                        && part.op != Op::This
                        && !self.world.is_service_value(part)
                        && rule.depth <= 2
                })
        };
        if rule.depth >= 2
            && rule.outcome.is_rejection()
            && is_nameless()
            && self.status_of(rule) == Some(500)
        {
            return false;
        }
        if program[rule.site().file].source.role != Role::Production
            || when.as_bool() == Some(false)
            || rule.depth > 0 && when.size > LARGEST_LIFTED
        {
            return false;
        }
        if self.is_internal(rule, &when) {
            return false;
        }
        match &rule.outcome {
            Outcome::Invoke { .. } | Outcome::Return(_) => false,
            Outcome::Set { role: SetRole::Plain, target, .. } => {
                let is_in_entity = program.class_of(rule.owner).is_some_and(|class| {
                    self.world.stored.contains(&class)
                        || self.world.is_entity(class)
                            && program[class.file].source.path.contains("domain")
                });
                let is_lazy = |clause: &Term| *clause == target.is_set().not();
                is_in_entity
                    && !(when.conjuncts().iter().any(is_lazy)
                        && !matches!(rule.outcome, Outcome::Set { ref value, .. } if value.is_constant() || value.op == Op::Now))
                    && !self.speaker.noun(target).contains("updated")
            }
            Outcome::Raise { error, channel } => {
                let is_wiring = |clause: &Term| {
                    let (test, holds) = clause.literal();
                    !holds
                        && test.op == Op::IsSet
                        && (test.parts[0]
                            .label
                            .entity
                            .is_some_and(|class| self.world.is_service(class))
                            || *channel == Channel::Fatal)
                };
                let is_passed_on = matches!(
                    error.cause().op,
                    Op::Param { .. }
                        | Op::Cause
                        | Op::Varying(_)
                        | Op::Quoted(_)
                        | Op::Field(_)
                        | Op::Item(_)
                        | Op::Element
                );
                let is_relayed =
                    error.op == Op::Response && !self.is_entry && error.parts[0].holds_param();
                let is_stub =
                    is_relayed || rule.is_unconditional() && (rule.depth > 0 || !self.is_entry);
                !is_passed_on
                    && !is_stub
                    && !when.conjuncts().iter().any(is_wiring)
                    && self.is_callers_fault(rule)
            }
            Outcome::Respond { status, .. } if rule.outcome.is_rejection() => {
                let is_relayed =
                    !self.is_entry && (rule.is_unconditional() || status.holds_param());
                !is_relayed && self.is_callers_fault(rule)
            }
            _ => true,
        }
    }

    /// Whether a rule is about how the code works rather than about what the system does.
    fn is_internal(&self, rule: &Rule, when: &Term) -> bool {
        let is_fixed = |part: &Term| {
            part.is_constant()
                || part.is_error() && !part.holds_failure()
                || part.op == Op::List && part.parts.is_empty()
        };
        let is_undecided = |clause: &Term| {
            let test = clause.literal().0;
            matches!(test.op, Op::Is | Op::Equal)
                && is_fixed(&test.parts[0])
                && (test.op == Op::Is || is_fixed(&test.parts[1]))
        };
        if when.conjuncts().iter().any(is_undecided) {
            return true;
        }
        let is_obscure = self.speaker.is_obscure(when)
            || rule.each.as_ref().is_some_and(|each| {
                self.speaker.is_obscure(each) && when.contains(|part| *part == each.element())
            });
        let is_own = self.is_entry && rule.depth == 0;
        let is_of_domain =
            || rule.depth <= u8::from(self.is_entry) && self.speaker.is_about_entity(when);
        match &rule.outcome {
            Outcome::Raise { channel: Channel::Fatal, .. }
                if is_obscure || when.literal().0.op == Op::Is =>
            {
                true
            }
            outcome if outcome.is_rejection() => {
                let status = self.status_of(rule);
                let is_refusal = status.is_some_and(|status| status < 500);
                let is_fault = outcome
                    .terms()
                    .iter()
                    .filter_map(|error| error_name(error))
                    .any(|name| name.starts_with("Internal"));
                !is_refusal
                    && (is_fault && rule.depth > 0 && self.route().is_some()
                        || is_obscure
                            && !is_own
                            && !is_of_domain()
                            && !(self.is_entry && rule.depth == 1))
            }
            Outcome::Set { role: SetRole::State | SetRole::InitialState, .. } => {
                is_obscure && !is_own && !is_of_domain()
            }
            Outcome::Set { target, .. } => {
                self.speaker.is_obscure(target) || is_obscure && !is_own && !is_of_domain()
            }
            Outcome::Effect(_) => {
                is_obscure
                    && !rule.follows_failure()
                    && !is_own
                    && !is_of_domain()
                    && !(self.is_entry && rule.depth == 1)
            }
            _ => false,
        }
    }

    /// After an untraced failure, only a client error or a failed parse is a rule.
    fn is_callers_fault(&self, rule: &Rule) -> bool {
        let is_about_error = |term: &Term| {
            term.literal().0.parts.first().is_some_and(|subject| {
                subject
                    .label
                    .name
                    .as_deref()
                    .is_some_and(|name| matches!(name, "err" | "error" | "e" | "exc"))
                    && matches!(subject.op, Op::Param { .. } | Op::Varying(_) | Op::Cause)
            })
        };
        if rule
            .active()
            .any(|term| is_about_error(term) || term.contains(|part| part.op == Op::Cause))
        {
            return false;
        }
        if !rule.follows_failure() {
            return true;
        }
        let when = rule.when();
        let is_parsing = when.contains(|part| {
            matches!(part.op, Op::Fails)
                && matches!(&part.parts[0].op, Op::Call(callee) if run::is_parser(&callee.name))
        });
        let is_singled_out = when.contains(|part| part.op != Op::Fails && part.is_failure_test());
        let is_named = rule
            .outcome
            .terms()
            .iter()
            .any(|error| error.class().is_some_and(|class| class.decl.is_some()));
        match self.status_of(rule) {
            Some(status) => status < 500,
            None => {
                is_singled_out
                    || is_parsing && rule.depth <= 1
                    || is_named
                        && rule.depth <= 1
                        && matches!(rule.outcome, Outcome::Raise { channel: Channel::Returned, .. })
                        && self.world.program[rule.owner.file].source.language
                            == crate::ir::Language::TypeScript
            }
        }
    }

    pub fn status_of(&self, rule: &Rule) -> Option<u16> {
        match &rule.outcome {
            Outcome::Respond { status, .. } => status.as_status(),
            Outcome::Raise { channel: Channel::Fatal, .. } => None,
            Outcome::Raise { error, .. } => status::of_error(self.world, self.route(), error),
            _ => None,
        }
    }

    /// A check that is too long to repeat is one rejection here. False for any other rule.
    pub(super) fn add_referred_check(&mut self, rule: &Rule) -> bool {
        let Outcome::Refer(check) = rule.outcome else { return false };
        let title = operation_title(self.world.program, Some(check), None, None);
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
                format!("{}, and {fails}", self.speaker.clause(&when))
            },
            then: vec!["it is rejected as that Requirement says".to_owned()],
            status: None,
            error: None,
            message: None,
            test: None,
            phrased: self.speaker.take_phrased(),
            rule: fingerprint(self.digest(&when), Digest::of_text("referred check")),
            evidence: self.evidence_of(rule, EvidenceKind::Guard),
        };
        self.push(scenario, vec![words::capitalize(&fails)]);
        true
    }

    pub(super) fn add_rejection(&mut self, rule: &Rule) {
        let Some(&error) = rule.outcome.terms().last() else { return };
        let (when, status) = (rule.when(), self.status_of(rule));
        let (name, message) =
            (error_name(error).filter(|name| !is_generic_error(name)), message_of(error));
        let clause = match rule.each.as_ref().filter(|each| each.op != Op::Null) {
            Some(each) if when.as_bool().is_some() => self.speaker.clause(&each.is_empty().not()),
            Some(each) if when.contains(|part| *part == each.element()) => {
                let inside = when.given([&each.is_empty().not(), &each.is_set()].into_iter());
                self.speaker.for_some(each, &inside, true)
            }
            _ if when.as_bool().is_some() => "the request is made".to_owned(),
            _ => self.speaker.clause(&when),
        };
        let is_request = self.route().is_some() && self.is_entry || status.is_some();
        let mut then = match status {
            Some(status) if status < 300 => {
                format!("the request is turned down in a {status} response")
            }
            Some(status) if status < 400 => {
                format!("the request is turned down with a {status} redirect")
            }
            Some(status) if status >= 500 => format!("the request fails with {status}"),
            Some(status) => format!("the request is rejected with {status}"),
            None => format!("the {} is rejected", if is_request { "request" } else { "call" }),
        };
        match (&name, status) {
            (Some(name), Some(_)) if is_carrier(name) => {}
            (Some(name), Some(_)) => then += &format!(" ({})", words::code(name)),
            (Some(name), None) => then += &format!(" with {}", words::code(name)),
            (None, _) => {}
        }
        let is_invalid = when.contains(|part| matches!(part.op, Op::Stated { .. }));
        let message = message.filter(|message| !message.contains('/') || message.contains(' '));
        let by_message = message
            .as_deref()
            .and_then(|message| message.split(". ").next())
            .map(|message| message.trim_end_matches(['.', '!']))
            .filter(|message| {
                words::is_plain_phrase(message) && run::status_of_reason(message).is_none()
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
            .map(error_title)
            .filter(|title| title.contains(' ') && !is_vague(title));
        let names = (is_invalid.then(|| "Input is invalid".to_owned()).into_iter())
            .chain(by_message.map(words::capitalize))
            .chain(scenario_title(&clause).filter(|title| title.len() <= 56))
            .chain(by_error)
            .chain(scenario_title(&clause))
            .chain(
                when.conjuncts()
                    .iter()
                    .rev()
                    .filter_map(|part| scenario_title(&self.speaker.clause(part))),
            )
            .chain(scenario_title(&then));
        let is_refusal_of_caller = matches!(status, Some(401 | 403))
            || name.as_deref().is_some_and(|name| {
                ["Forbidden", "Unauthori", "Permission", "Denied"]
                    .iter()
                    .any(|word| name.contains(word))
            });
        let kind =
            if is_refusal_of_caller { EvidenceKind::Authorization } else { EvidenceKind::Guard };
        let outcome =
            Digest::in_order(error_name(error).as_deref().unwrap_or(""), status.map(u64::from));
        let names = names.collect();
        let scenario = Scenario {
            kind: ScenarioKind::Rejection,
            name: String::new(),
            when: clause,
            then: vec![then],
            status,
            error: error_name(error).map(String::from),
            message,
            test: None,
            phrased: self.speaker.take_phrased(),
            rule: fingerprint(self.digest(&when), outcome),
            evidence: self.evidence_of(rule, kind),
        };
        self.push(scenario, names);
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
    run::status_of_reason(message).is_none()
        && (message.trim().contains([' ', '.', '_']) || !message.is_ascii())
        && message.chars().filter(|c| c.is_alphabetic()).count() > 3
}

fn is_vague(title: &str) -> bool {
    let vague = [
        "api",
        "app",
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
    run::status_of_reason(title).is_some()
        || words::split(title).iter().all(|word| vague.contains(&word.as_str()))
}

fn error_title(name: &str) -> String {
    let mut words = words::split(name);
    words.retain(|word| !matches!(word.as_str(), "error" | "err" | "exception"));
    words::capitalize(&words::join(&words))
}
