//! Puts the rules of a path in their last form, once it is known which of them are rejections.

use crate::summary::rule::{Channel, Condition, Outcome, Rule, Site};
use crate::summary::world::World;
use crate::term::{Op, Term, error_name};
use crate::words;

/// The status that a rule answers with. Off any route's path, only an error's own is known.
pub fn status_of(world: &World, rule: &Rule) -> Option<u16> {
    match (&rule.outcome, &rule.answer) {
        (Outcome::Raise { error, .. }, Some(answer))
            if answer.status.is_none() && !answer.is_lost =>
        {
            carried_status(world, &error.cause())
        }
        (_, Some(answer)) => answer.status,
        (Outcome::Respond { status, .. }, _) => status.as_status(),
        (Outcome::Raise { channel: Channel::Fatal, .. }, _) => None,
        (Outcome::Raise { error, .. }, _) => {
            let configured =
                error_name(error).and_then(|name| world.config.statuses.get(name.as_str()));
            let error = error.cause();
            configured.copied().or_else(|| match error.op {
                Op::Response => error.parts[0].as_status(),
                Op::Record(ref class) if !class.outside.is_empty() => {
                    let own = ["status", "status_code", "statusCode", "code"]
                        .iter()
                        .find_map(|it| error.part_named(it)?.as_status());
                    own.filter(|status| (400..500).contains(status))
                }
                _ => None,
            })
        }
        _ => None,
    }
}

/// The HTTP status that an error has in a field or a method of that name. Where the way to the
/// response was lost, an error that says this is taken at its word.
fn carried_status(world: &World, error: &Term) -> Option<u16> {
    let object = if matches!(error.op, Op::Sentinel(_)) { &error.parts[0] } else { error };
    let names_status = |name: &str| words::has_word(name, &["status", "http"]);
    let in_field = object.parts.iter().find_map(|part| match &part.op {
        Op::Named(name) if names_status(name) => part.parts[0].as_status(),
        _ => None,
    });
    let by_method = || {
        let members = world.program.members(object.class()?.decl?).iter();
        let mut named = members.filter(|it| names_status(&world.program[**it].name));
        named.find_map(|it| world.summary(*it)?.value.as_ref()?.as_status())
    };
    let foreign = || error.foreign_status()?.as_status();
    in_field.or_else(by_method).or_else(foreign).filter(|status| *status >= 400)
}

/// The rules of a function that is told on its own.
pub fn settle_function(rules: &[Rule]) -> Vec<Rule> {
    rules.iter().flat_map(by_cause).collect()
}

pub fn settle(mut rules: Vec<Rule>, exits: &mut [Rule]) -> Vec<Rule> {
    let is_late = |rule: &&Rule| {
        matches!(rule.outcome, Outcome::Respond { .. }) && rule.outcome.is_rejection()
    };
    let refusals_in = |rules: &[Rule]| -> Vec<(Site, Term)> {
        let refusals = rules.iter().filter(is_late).filter(|it| it.each.is_none());
        refusals.map(|it| (it.site(), it.when())).collect()
    };
    // Refusals first: until then each has the tests of all those before it.
    let refusals = refusals_in(&rules);
    if !refusals.is_empty() {
        let rejections = rules.iter_mut().filter(|it| it.outcome.is_rejection());
        rejections.for_each(|rule| take_for_granted(rule, &refusals));
        let refusals = refusals_in(&rules);
        let others = rules.iter_mut().filter(|it| !it.outcome.is_rejection()).chain(exits);
        others.for_each(|rule| take_for_granted(rule, &refusals));
    }
    settle_function(&rules)
}

/// A condition whose opposite is certain to be refused goes without saying.
fn take_for_granted(rule: &mut Rule, refusals: &[(Site, Term)]) {
    let (is_rejection, own) = (rule.outcome.is_rejection(), rule.site());
    let last = rule.conditions.iter().rposition(|it| !it.passed);
    for at in 0..rule.conditions.len() {
        let condition = &rule.conditions[at];
        // Of two refusals on the two sides of one test, each needs its side.
        if condition.passed
            || is_rejection
                && (condition.skip.is_none() || Some(at) == last)
                && !is_valid(condition)
        {
            continue;
        }
        let opposite = condition.term.not();
        let before = rule.conditions[..at].iter().map(|it| &it.term);
        let known = before.chain(opposite.conjuncts());
        let mut others = refusals
            .iter()
            .filter(|(site, when)| (*site != own || !is_rejection) && when.as_bool().is_none());
        if others.any(|(_, when)| when.given(known.clone()).as_bool() == Some(true)) {
            rule.conditions[at].passed = true;
        }
    }
}

fn is_valid(condition: &Condition) -> bool {
    matches!(condition.term.literal(), (test, false) if matches!(test.op, Op::Invalid(_)))
}

/// A rule about invalid input, as one for the declared checks and one for each validator's
/// objection.
fn by_cause(rule: &Rule) -> Vec<Rule> {
    let is_it = |it: &Condition| {
        !it.passed && matches!(it.term.op, Op::Invalid(_)) && !it.term.parts.is_empty()
    };
    let Some(at) = rule.conditions.iter().position(is_it).filter(|_| rule.outcome.is_rejection())
    else {
        return vec![rule.clone()];
    };
    let mut others = rule.clone();
    let invalid = others.conditions.remove(at).term;
    let has_checks =
        matches!(&invalid.op, Op::Invalid(it) if !it.checks.is_empty() || it.is_malformed);
    let declared = has_checks.then(|| others.under(&Term::leaf(invalid.op.clone()))).flatten();
    let objected = invalid.parts.iter().filter_map(|objection| {
        let (Op::Objection(file, line), [when, error, calls @ ..]) =
            (&objection.op, &objection.parts[..])
        else {
            return None;
        };
        let mut rule = others.under(when)?;
        rule.sites = vec![(Site { file: *file, line: *line }, None)];
        for call in calls {
            if let Op::Objection(file, line) = call.op {
                rule.cite(Site { file, line }, None);
            }
        }
        let words: Vec<Term> =
            crate::term::positional(&error.parts).chain(&error.parts).cloned().collect();
        match &mut rule.outcome {
            Outcome::Raise { error, .. } if error.op != Op::Response => {
                *error = Term::new(error.op.clone(), words)
            }
            Outcome::Raise { error, .. } => {
                *error = Term::response(error.parts[0].clone(), Term::object(words))
            }
            Outcome::Respond { body, .. } => *body = Term::object(words),
            _ => {}
        }
        Some(rule)
    });
    declared.into_iter().chain(objected).collect()
}
