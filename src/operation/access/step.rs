//! What one step on the path does to a caller with no credentials, and to one with no privileges.

use super::demanded::demanded;
use super::formula::{Formula, Tests, Values, is_possible};
use super::traits::{Inputs, Traits, is_opaque_policy, when_lacking};
use crate::library::Part;
use crate::operation::address::is_about_address;
use crate::operation::status_of;
use crate::summary::rule::{Channel, Outcome, Rule};
use crate::summary::world::World;
use crate::term::{Op, Term, error_name};
use crate::words;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Strangers {
    #[default]
    Pass,
    /// It depends on a setting, or on code out of sight.
    InDoubt,
    /// It depends on a test of the path that was not settled.
    InDoubtByPath,
    /// It is named like a gate, but no check was found in it.
    InDoubtByName,
    Refused,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Verdict {
    pub strangers: Strangers,
    pub needs: Vec<String>,
    /// Whether it is where callers sign in: it refuses those whose password is not right.
    pub takes_password: bool,
    /// The positions of the rules that may refuse a stranger, and of those that ask for `needs`.
    pub for_strangers: Vec<usize>,
    pub for_needs: Vec<usize>,
}

pub struct Step<'s> {
    pub world: &'s World<'s>,
    pub rules: &'s [Rule],
    /// The ways past it, if it is middleware.
    pub ways: Option<&'s [Rule]>,
    pub sounds_like_gate: bool,
    /// Whether its file names paths, and none that the route is under.
    pub is_for_other_paths: &'s dyn Fn() -> bool,
    pub inputs: &'s Inputs<'s>,
}

/// How surely an answer is about who the caller is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Refusal {
    Other,
    /// A redirect, which may be to sign in.
    Possible,
    Forbidden,
    Unknown,
}

struct Reading {
    tests: Vec<Term>,
    traits: Vec<Traits>,
    /// For each rule that ends the request: its position, its kind and its condition.
    refusals: Vec<(usize, Refusal, Formula)>,
    way_past: Formula,
}

impl Step<'_> {
    /// With `method`, for a route that takes any.
    pub fn verdict(&self, method: Option<&str>) -> Verdict {
        let says_nothing = |rule: &Rule| {
            self.kind_of(rule) == Refusal::Other
                && !matches!(status_of(self.world, rule), Some(401 | 403))
        };
        if self.rules.iter().all(says_nothing) {
            return Verdict::default();
        }
        let reading = self.read();
        let given: Values = reading.tests.iter().map(|test| of_method(test, method?)).collect();
        let (strangers, for_strangers) = self.for_stranger(&reading, &given);
        let (needs, for_needs) = self.for_plain_user(&reading, &given);
        let is_for_password = |(_, kind, it): &(usize, Refusal, Formula)| {
            *kind == Refusal::Unknown
                && it.tests().iter().any(|(at, _)| reading.traits[*at].has_body)
        };
        let takes_password = self.sounds_like_gate && reading.refusals.iter().any(is_for_password);
        Verdict { takes_password, strangers, needs, for_strangers, for_needs }
    }

    fn kind_of(&self, rule: &Rule) -> Refusal {
        let is_middleware = self.ways.is_some();
        let error = || match &rule.outcome {
            Outcome::Raise { error, .. } => {
                error_name(error).map(|it| words::split(&it).concat()).unwrap_or_default()
            }
            _ => String::new(),
        };
        let is_named = |any: &[&str]| any.iter().any(|it| error().contains(it));
        match status_of(self.world, rule) {
            _ if is_for_some_items(rule)
                || matches!(rule.outcome, Outcome::Raise { channel: Channel::Fatal, .. }) =>
            {
                Refusal::Other
            }
            Some(401) => Refusal::Unknown,
            Some(403) => Refusal::Forbidden,
            Some(301..=303 | 307 | 308) if is_middleware && self.sounds_like_gate => {
                Refusal::Unknown
            }
            Some(301..=303 | 307 | 308) => Refusal::Possible,
            _ if !rule.outcome.is_rejection() => Refusal::Other,
            None if is_named(&["unauth", "authenticat", "notlogin", "notlogged"]) => {
                Refusal::Unknown
            }
            None if is_named(&["forbidden", "denied", "authoriz", "permission"]) => {
                Refusal::Forbidden
            }
            None | Some(..=300) if self.sounds_like_gate => Refusal::Unknown,
            _ if is_middleware
                || rule
                    .active()
                    .last()
                    .is_some_and(|it| it.contains(|part| part.op == Op::Request(Part::Caller))) =>
            {
                Refusal::Possible
            }
            _ => Refusal::Other,
        }
    }

    fn read(&self) -> Reading {
        let mut tests = Tests::new(self.world);
        let mut refusals = Vec::new();
        let mut answers = Vec::new();
        for (at, rule) in self.rules.iter().enumerate() {
            let kind = self.kind_of(rule);
            // A rejection with no condition, beside a way past, has lost its condition.
            let is_sure =
                !is_for_some_items(rule) && (!rule.is_unconditional() || self.rules.len() == 1);
            if rule.outcome.is_rejection() && is_sure
                || kind == Refusal::Possible && is_for_lack_of_caller(rule, self.inputs)
            {
                refusals.push((at, kind, tests.all(rule.active())));
            } else if matches!(rule.outcome, Outcome::Respond { .. })
                && !rule.outcome.is_rejection()
            {
                answers.push(rule);
            }
        }
        let ways = self.ways.map_or(answers, |ways| ways.iter().collect());
        let way_past = match ways.is_empty() {
            true => Formula::Fixed(true),
            false => Formula::any(
                ways.iter().map(|way| tests.all(way.conditions.iter().map(|it| &it.term))),
            ),
        };
        let traits = tests.all.iter().map(|test| Traits::of(test, self.inputs)).collect();
        Reading { tests: tests.all, traits, refusals, way_past }
    }

    /// What a refusal finds missing is a credential, unless the caller chooses it freely.
    fn missing_credentials(&self, reading: &Reading) -> Vec<Term> {
        let mut missing = Vec::new();
        for (rule, kind, condition) in &reading.refusals {
            let is_401 = status_of(self.world, &self.rules[*rule]) == Some(401);
            for (at, value) in condition.tests() {
                let (test, it) = (&reading.tests[at], &reading.traits[at]);
                let is_credential = match kind {
                    _ if it.is_setting || it.is_about_forgery || is_about_address(test) => false,
                    Refusal::Unknown if self.ways.is_some() => {
                        let is_sent_along = it.has_credential || it.has_request || !it.has_body;
                        is_sent_along
                            && (it.names_caller
                                || (it.has_request || it.has_input && is_401)
                                    && is_last(condition, at))
                    }
                    Refusal::Unknown if it.has_credential && !it.has_body && is_401 => true,
                    Refusal::Unknown => {
                        !it.has_input
                            && (it.names_caller
                                || it.has_request
                                    && test.op == Op::IsSet
                                    && is_last(condition, at)
                                    && matches!(test.parts[0].op, Op::Field(_)))
                            && !is_of_stored_input(test)
                    }
                    Refusal::Forbidden | Refusal::Possible => {
                        !it.has_input
                            && it.names_caller
                            && matches!(test.op, Op::IsSet | Op::Truthy | Op::Empty)
                            && is_named_for_caller(test, self.inputs)
                    }
                    Refusal::Other => false,
                };
                if is_credential && when_lacking(test) == Some(value) {
                    missing.push(test.parts[0].clone());
                }
            }
        }
        missing
    }

    fn for_stranger(&self, reading: &Reading, given: &Values) -> (Strangers, Vec<usize>) {
        let missing = self.missing_credentials(reading);
        let (mut sure, mut likely) = (given.clone(), given.clone());
        let privileges = reading.privileges(self);
        for (at, (test, traits)) in reading.tests.iter().zip(&reading.traits).enumerate() {
            let is_missing = test.parts.first().is_some_and(|it| missing.contains(it));
            if is_missing || traits.has_credential || test.contains(|part| missing.contains(part)) {
                likely[at] = when_lacking(test);
                sure[at] = likely[at].filter(|_| {
                    is_missing || !(traits.has_input && is_opaque_policy(test, self.inputs))
                });
            }
        }
        for (at, value) in privileges {
            (sure[at], likely[at]) = (Some(value), Some(value));
        }
        let is_decided = |condition: &Formula| {
            condition
                .tests()
                .iter()
                .any(|(at, value)| likely[*at] == Some(*value) && given[*at].is_none())
        };
        let met: Vec<&(usize, Refusal, Formula)> = reading
            .refusals
            .iter()
            .filter(|(_, kind, condition)| {
                *kind != Refusal::Other
                    && condition.value(&likely) != Ok(false)
                    && (is_decided(condition)
                        || *kind >= Refusal::Forbidden && condition.tests().is_empty())
            })
            .collect();
        // Middleware that answers 401 for nothing but the lack of one thing asks for a credential.
        let is_for_a_lack = |(rule, _, condition): &(usize, Refusal, Formula)| {
            status_of(self.world, &self.rules[*rule]) == Some(401)
                && self.ways.is_some()
                && matches!(condition.tests()[..], [(at, false)]
                    if reading.tests[at].op == Op::IsSet && !reading.traits[at].has_input)
        };
        // A list of checks that is not known may hold one for the caller.
        let asks_in_loop = |rule: &Rule| {
            let lacks_caller = |it: &Term| {
                let (test, holds) = it.literal();
                !holds
                    && test.op == Op::Truthy
                    && test.parts[0].root().op == Op::Request(Part::Caller)
            };
            matches!(status_of(self.world, rule), Some(401 | 403))
                && is_for_some_items(rule)
                && rule.active().all(lacks_caller)
                && !rule.is_unconditional()
        };
        // A 401 that hangs on one test, of nothing that the caller chooses, is no sign of an open
        // door.
        let is_unexplained = |(rule, _, condition): &&(usize, Refusal, Formula)| {
            status_of(self.world, &self.rules[*rule]) == Some(401)
                && self.ways.is_none()
                && matches!(condition.tests()[..], [(at, _)] if likely[at].is_none()
                    && !(reading.traits[at].has_input || reading.traits[at].is_setting))
        };
        let doubtful = || {
            let unexplained = reading.refusals.iter().find(is_unexplained).map(|it| it.0);
            unexplained.or_else(|| self.rules.iter().position(asks_in_loop))
        };
        let verdict = match () {
            _ if met.is_empty() && reading.refusals.iter().any(is_for_a_lack) => Strangers::Refused,
            _ if met.is_empty()
                && let Some(at) = doubtful() =>
            {
                return (Strangers::InDoubt, vec![at]);
            }
            _ if met.is_empty() => Strangers::Pass,
            _ if !reading.can_pass(&sure) => Strangers::Refused,
            // A check that is there for something else, such as forgery, may look at credentials
            // too.
            _ if !self.sounds_like_gate
                && met.iter().all(|(_, kind, it)| {
                    *kind != Refusal::Unknown
                        && !it
                            .tests()
                            .iter()
                            .any(|(at, value)| likely[*at] == Some(*value) && is_last(it, *at))
                }) =>
            {
                Strangers::Pass
            }
            _ => self.doubt(reading, &met, likely),
        };
        (verdict, met.iter().map(|(at, ..)| *at).collect())
    }

    /// Whether strangers would be refused if all that is not theirs to choose went against them.
    fn doubt(
        &self,
        reading: &Reading,
        met: &[&(usize, Refusal, Formula)],
        mut values: Values,
    ) -> Strangers {
        let mut doubt = Strangers::InDoubt;
        for (at, value) in met.iter().flat_map(|(.., condition)| condition.tests()) {
            let (test, traits) = (&reading.tests[at], &reading.traits[at]);
            let is_theirs = traits.has_input
                || is_about_method(test)
                || self.ways.is_none() && !traits.is_setting;
            let asks_matcher =
                |it: &Term| matches!(&it.op, Op::Call(callee) if callee.name.starts_with("match"));
            if values[at].is_none()
                && value
                && !self.sounds_like_gate
                && test.contains(asks_matcher)
                && traits.has_request
                && (self.is_for_other_paths)()
            {
                values[at] = Some(false);
            }
            if values[at].is_none() && !is_theirs {
                // What has to be switched on is off by default, unless it is there to be a gate.
                let is_opt_in = traits.is_setting
                    && !self.sounds_like_gate
                    && matches!(test.op, Op::Truthy | Op::IsSet | Op::Empty)
                    && !matches!(test.parts[0].op, Op::Call(_));
                values[at] = if is_opt_in { when_lacking(test) } else { Some(value) };
                let is_opaque = test.op == Op::Truthy
                    && !traits.names_caller
                    && matches!(test.parts[0].op, Op::Call(_))
                    && test.parts[0].parts.iter().any(|it| it.op == Op::Request(Part::Request));
                if is_about_address(test) || is_opaque {
                    doubt = Strangers::InDoubtByPath;
                }
            }
        }
        if reading.can_pass(&values) { Strangers::Pass } else { doubt }
    }

    fn for_plain_user(&self, reading: &Reading, given: &Values) -> (Vec<String>, Vec<usize>) {
        let mut values = given.clone();
        let privileges = reading.privileges(self);
        privileges.iter().for_each(|(at, value)| values[*at] = Some(*value));
        if privileges.is_empty() || reading.can_pass(&values) || !reading.can_pass(given) {
            return Default::default();
        }
        let is_always_met = |condition: &Formula| condition.value(&values) == Ok(true);
        let asks = |condition: &Formula| {
            condition.value(&values) != Ok(false)
                && condition.tests().iter().any(|it| privileges.contains(it))
        };
        let mut asking: Vec<_> = reading
            .refusals
            .iter()
            .filter(|(_, kind, it)| *kind != Refusal::Other && asks(it))
            .collect();
        if asking.iter().any(|(_, kind, _)| *kind == Refusal::Forbidden) {
            let is_known = |at: usize| status_of(self.world, &self.rules[at]).is_some();
            asking.retain(|(at, kind, _)| *kind == Refusal::Forbidden || is_known(*at));
        }
        if asking.iter().any(|(.., it)| is_always_met(it)) {
            asking.retain(|(.., it)| is_always_met(it));
        }
        let tests =
            asking.iter().flat_map(|(.., it)| it.tests()).filter(|it| privileges.contains(it));
        let mut needs: Vec<String> = Vec::new();
        for name in tests.flat_map(|(at, _)| demanded(self.world.program, &reading.tests[at])) {
            needs.extend((!needs.contains(&name)).then_some(name));
        }
        (needs, asking.iter().map(|(at, ..)| *at).collect())
    }
}

impl Reading {
    fn can_pass(&self, values: &Values) -> bool {
        let barred: Vec<&Formula> = self.refusals.iter().map(|(.., it)| it).collect();
        is_possible(&self.way_past, &barred, values)
    }

    /// The tests of a role or a permission, each with its value for someone who has none.
    fn privileges(&self, step: &Step) -> Vec<(usize, bool)> {
        let refusals = self.refusals.iter().filter(|(_, kind, _)| *kind != Refusal::Other);
        let tests = refusals.flat_map(|(_, kind, condition)| {
            condition.tests().into_iter().map(move |it| (*kind, it))
        });
        let is_one = |(kind, (at, value)): &(Refusal, (usize, bool))| {
            let (test, it) = (&self.tests[*at], &self.traits[*at]);
            let is_ranked = matches!(test.op, Op::Less { .. })
                || test.op == Op::Truthy
                    && test.parts[0].parts.iter().any(|it| matches!(it.op, Op::Symbol(..)));
            let is_of_two_things = test.op == Op::Equal
                && !test.parts.iter().any(|it| {
                    it.is_constant()
                        || matches!(it.root().op, Op::Global(..))
                            && !Traits::of(it, step.inputs).names_caller
                });
            it.names_privilege
                && !(it.has_input && !(step.ways.is_some() && it.has_credential)
                    || it.is_setting
                    || is_of_two_things
                    || test.op == Op::Fails)
                && (*kind >= Refusal::Forbidden || it.has_credential || it.names_caller)
                && (is_ranked || when_lacking(test) == Some(*value))
        };
        tests.filter(is_one).map(|(_, test)| test).collect()
    }
}

fn is_last(condition: &Formula, test: usize) -> bool {
    match condition {
        Formula::All(parts) => {
            parts.last().is_some_and(|last| last.tests().iter().any(|(at, _)| *at == test))
        }
        _ => true,
    }
}

/// Whether the thing tested is itself called after the caller, not just something in it.
fn is_named_for_caller(test: &Term, inputs: &Inputs) -> bool {
    let subject = &test.parts[0];
    let alone = Term::labelled(
        subject.op.clone(),
        subject.parts.iter().filter(|it| it.is_constant()).cloned().collect(),
        subject.label.clone(),
    );
    Traits::of(&alone, inputs).names_caller
}

/// Whether a test rests on a variable that something out of sight has filled, as a decoder does.
fn is_of_stored_input(test: &Term) -> bool {
    test.contains(|part| {
        matches!(&part.op, Op::Field(name) if name.to_lowercase().contains("password"))
            || matches!(part.op, Op::Field(_))
                && matches!(part.parts[0].op, Op::Varying(_) | Op::Record(_))
    })
}

fn is_for_lack_of_caller(rule: &Rule, inputs: &Inputs) -> bool {
    let mut active = rule.active();
    // A redirect that comes once the input has been accepted is the success.
    let follows_input = rule.conditions.iter().any(|it| {
        it.term.contains(|part| matches!(part.op, Op::Invalid(_) | Op::Request(Part::Body)))
    });
    active.next().filter(|_| active.next().is_none() && !follows_input).is_some_and(|only| {
        let (test, holds) = only.literal();
        let traits = Traits::of(test, inputs);
        traits.has_credential && !traits.has_input && when_lacking(test) == Some(holds)
    })
}

pub fn is_about_method(test: &Term) -> bool {
    test.parts.first().is_some_and(|it| it.op == Op::Request(Part::Method))
}

pub fn of_method(test: &Term, method: &str) -> Option<bool> {
    let tested = test.membership().filter(|_| is_about_method(test))?;
    Some(
        tested
            .values
            .iter()
            .any(|it| it.as_text().is_some_and(|it| it.eq_ignore_ascii_case(method))),
    )
}

/// Whether it is inside a loop that may not run at all.
fn is_for_some_items(rule: &Rule) -> bool {
    rule.each.as_ref().is_some_and(|it| it.op != Op::List || it.parts.is_empty())
}
