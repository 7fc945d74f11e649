//! Sorts each rejection, write, gate and route into understood and unread.

use super::{Bearing, Finding, Kind, Share, Understood};
use crate::entry::{EntryPoints, Trigger};
use crate::link::DeclRef;
use crate::model::Gap;
use crate::operation::access::{Strangers, Verdict as AccessVerdict};
use crate::operation::{Behaviour, status_of};
use crate::summary::rule::{Channel, Outcome, Rule, Site};
use crate::summary::world::World;
use crate::term::error_name;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

const OFF_THE_PATH: &str = "no operation's path leads here: it is ruled out, caught, or \
     behind a call that was not followed";

/// What was made of one line: nothing amiss, or the reason and whom it matters to.
type Verdict = Option<(String, Bearing)>;

struct Tally<'w> {
    world: &'w World<'w>,
    lines: BTreeMap<(Kind, u32, u32), Verdict>,
}

pub(super) fn tally(
    world: &World,
    entries: &EntryPoints,
    behaviours: &[Behaviour],
    reached: &[DeclRef],
) -> (Understood, Vec<Finding>) {
    let mut tally = Tally { world, lines: BTreeMap::new() };
    let mut cited = FxHashSet::default();
    for (at, behaviour) in behaviours.iter().enumerate() {
        tally.add_operation(at, behaviour);
        let rules = behaviour.stages.iter().flat_map(|it| &it.rules).chain(&behaviour.rules);
        cited.extend(rules.flat_map(|rule| &rule.sites).map(|(site, _)| *site));
        cited.extend(&behaviour.carried_out);
    }
    reached.iter().for_each(|function| tally.add_function(*function, &cited));
    tally.add_calls(reached);

    let share = |kind: Kind| {
        let own = tally.lines.iter().filter(|((own, ..), _)| *own == kind);
        Share { found: own.clone().filter(|(_, it)| it.is_none()).count(), of: own.count() }
    };
    let routes = entries.entries.iter().filter(|it| matches!(it.trigger, Trigger::Route { .. }));
    let routes = Share { found: routes.clone().count(), of: routes.count() + entries.unread.len() };
    let understood = Understood {
        rejections: share(Kind::Rejection),
        writes: share(Kind::Write),
        gates: share(Kind::Gate),
        routes,
    };
    let lost = |place: &Gap| Finding {
        kind: Kind::Route,
        place: place.clone(),
        bearing: Bearing::On(Vec::new()),
    };
    let unread = tally.lines.into_iter().filter_map(|((kind, file, line), verdict)| {
        let (reason, bearing) = verdict?;
        let file = world.program[crate::link::FileId(file)].source.path.clone();
        Some(Finding { kind, place: Gap { file, line: Some(line), reason }, bearing })
    });
    (understood, entries.unread.iter().map(lost).chain(unread).collect())
}

/// Whether a rule is a decision of the code's, and no mere passing on of a failure.
fn is_decided(rule: &Rule) -> bool {
    rule.outcome.is_rejection()
        && !rule.follows_failure()
        && !matches!(rule.outcome, Outcome::Raise { channel: Channel::Fatal, .. })
}

fn is_write(rule: &Rule) -> bool {
    matches!(&rule.outcome, Outcome::Effect(effect) if effect.kind.is_write())
}

impl Tally<'_> {
    /// A line is understood only if it is for each operation that it is in.
    fn note(&mut self, kind: Kind, site: Site, operation: usize, fault: Option<String>) {
        let verdict = self.lines.entry((kind, site.file.0, site.line)).or_default();
        match (verdict, fault) {
            (Some((_, Bearing::On(operations))), Some(_)) => operations.push(operation),
            (verdict, Some(reason)) => *verdict = Some((reason, Bearing::On(vec![operation]))),
            (_, None) => {}
        }
    }

    fn note_unseen(&mut self, kind: Kind, site: Site, function: DeclRef, reason: String) {
        let verdict = Some((reason, Bearing::Through(function)));
        self.lines.entry((kind, site.file.0, site.line)).or_insert(verdict);
    }

    fn add_operation(&mut self, at: usize, behaviour: &Behaviour) {
        let (world, entry) = (self.world, behaviour.entries[0]);
        let is_route = matches!(entry.trigger, Trigger::Route { .. });
        for stage in &behaviour.stages {
            let middleware = stage.middleware;
            let fault = (!stage.is_read).then(|| match &middleware.external {
                Some(path) => {
                    format!("`{path}` may check the caller, and no model says what it does")
                }
                None => format!(
                    "`{}` may check the caller, and its code could not be followed",
                    middleware.name
                ),
            });
            let fault = fault.or_else(|| in_doubt(&stage.verdict, &middleware.name));
            if fault.is_some() || !stage.rules.is_empty() {
                self.note(
                    Kind::Gate,
                    Site { file: middleware.file, line: middleware.line },
                    at,
                    fault,
                );
            }
        }
        for rule in behaviour.stages.iter().flat_map(|it| &it.rules).chain(&behaviour.rules) {
            if is_decided(rule) {
                let fault = (is_route && status_of(world, rule).is_none()).then(|| no_status(rule));
                self.note(Kind::Rejection, rule.site(), at, fault);
            } else if is_write(rule) {
                let is_known = matches!(
                    &rule.outcome,
                    Outcome::Effect(it)
                        if crate::operation::writes::target(world, it).is_some()
                );
                let fault = (!is_known).then(|| "what it writes is not known".to_owned());
                self.note(Kind::Write, rule.site(), at, fault);
            }
        }
        let is_open = behaviour.access.level == crate::model::Level::Unknown;
        if let Some(fault) = in_doubt(&behaviour.verdict, "the handler").filter(|_| is_open) {
            self.note(
                Kind::Gate,
                behaviour.rules[behaviour.verdict.for_strangers[0]].site(),
                at,
                Some(fault),
            );
        }
        for site in &behaviour.cuts {
            self.note(
                Kind::Cut,
                *site,
                at,
                Some("the code from here on is too large to be read to its end".into()),
            );
        }
        if entry.handler.is_none() && entry.view.is_none() {
            let site = Site { file: entry.file, line: entry.line };
            self.note(Kind::Call, site, at, Some("the handler could not be followed".into()));
        }
    }

    fn add_function(&mut self, function: DeclRef, cited: &FxHashSet<Site>) {
        let Some(summary) = self.world.summary(function) else { return };
        for rule in summary.rules.iter().filter(|it| it.depth == 0 && !cited.contains(&it.site())) {
            if is_decided(rule) || is_write(rule) {
                let kind = if is_write(rule) { Kind::Write } else { Kind::Rejection };
                self.note_unseen(kind, rule.site(), function, OFF_THE_PATH.to_owned());
            }
        }
    }

    /// Calls of a method that several classes implement, and that may hide a rule.
    fn add_calls(&mut self, reached: &[DeclRef]) {
        let (world, program) = (self.world, self.world.program);
        let reached: FxHashSet<DeclRef> = reached.iter().copied().collect();
        let has_rules = |it: &DeclRef| {
            let rules = world.summary(*it).map_or(&[][..], |summary| &summary.rules);
            rules.iter().any(|rule| is_decided(rule) || is_write(rule))
        };
        for call in program.call_sites().filter(|it| !it.is_dispatch && reached.contains(&it.from))
        {
            let implementations = program.implementations(call.to);
            if program[call.to].body.is_none()
                && world.dispatch.target(program, call.name, call.to) == call.to
                && implementations.iter().any(has_rules)
            {
                let (name, count) = (&program[call.to].name, implementations.len());
                let site = Site { file: call.name.file, line: program[call.name].line };
                let reason =
                    format!("which of the {count} implementations of `{name}` runs is not known");
                self.note_unseen(Kind::Call, site, call.from, reason);
            }
        }
    }
}

fn in_doubt(verdict: &AccessVerdict, name: &str) -> Option<String> {
    let cause = match verdict.strangers {
        Strangers::InDoubt => "a setting, or on code out of sight",
        Strangers::InDoubtByPath => "a test of the path that could not be settled",
        Strangers::InDoubtByName => {
            return Some(format!("{name} is named like a gate, but no check was found in it"));
        }
        Strangers::Pass | Strangers::Refused => return None,
    };
    Some(format!("whether {name} refuses a caller with no credentials depends on {cause}"))
}

fn no_status(rule: &Rule) -> String {
    match &rule.outcome {
        Outcome::Raise { .. } if rule.answer.as_ref().is_some_and(|it| it.is_lost) => {
            "nothing catches this error, so the request gets no answer".to_owned()
        }
        Outcome::Raise { error, .. } if let Some(name) = error_name(error) => {
            format!("the status that `{name}` ends in is not known")
        }
        _ => "its status is not known".to_owned(),
    }
}
