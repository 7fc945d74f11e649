//! The facts that one block lost and gained, as changes that a reviewer can read.

use super::align::{Alignment, Statement};
use super::contrast::{Wording, differing, shortened};
use super::difference::Difference;
use super::finding::{FindingKind, Impact};
use super::impact;
use crate::analysis::Codebase;
use crate::model::{Block, Fact, FactKind, Print, Spot};
use crate::spec::{Record, Recorded, RuleKind, Section, SpecBlock};
use crate::words::{code, list};

/// More fields than this are counted.
const MOST_LISTED: usize = 6;

/// One edit, as one block shows it.
pub struct Change<'a> {
    pub lost: Vec<&'a Recorded>,
    pub gained: Vec<&'a Fact>,
    pub kind: FindingKind,
    pub scenario: Option<&'a str>,
    pub was: Option<String>,
    pub now: Option<String>,
    pub place: Option<Spot>,
    pub impact: Vec<Impact>,
    /// The same in each block that the edit affects.
    pub cause: String,
    /// How many further rules of the block it changes in the same way.
    pub more: usize,
}

pub struct Teller<'a> {
    pub old: &'a SpecBlock,
    pub record: &'a Record,
    pub new: &'a Block,
    pub statements: &'a [Statement<'a>],
    pub alignment: &'a Alignment,
    /// Today's, and the older one where there is one.
    pub codebases: &'a [&'a Codebase],
    /// The traces that the block lost and gained, in words, for where nothing else differs.
    pub clues: &'a dyn Fn() -> [Option<String>; 2],
}

/// The facts of one edit, and the scenarios that tell them.
#[derive(Default)]
struct Group<'a> {
    lost: Vec<&'a Recorded>,
    gained: Vec<&'a Fact>,
    section: Option<&'a Section>,
    statement: Option<&'a Statement<'a>>,
}

impl Group<'_> {
    fn kinds(&self) -> impl Iterator<Item = FactKind> {
        let lost = self.lost.iter().map(|it| it.print.kind);
        lost.chain(self.gained.iter().map(|it| it.print.kind))
    }

    fn is_only(&self, kind: FactKind) -> bool {
        self.kinds().all(|it| it == kind)
    }

    fn is_about_access(&self) -> bool {
        self.kinds().any(|kind| kind == FactKind::Gate)
            || self.section.and_then(Section::rule).is_some_and(|it| it.kind == RuleKind::Gate)
            || self.statement.is_some_and(|it| it.rule.kind == RuleKind::Gate)
    }
}

/// Facts of these kinds are told together, as a list of fields.
fn is_listed(kind: FactKind) -> bool {
    matches!(kind, FactKind::Value | FactKind::Input | FactKind::Output | FactKind::Check)
}

impl<'a> Teller<'a> {
    pub fn changes(&self, difference: &Difference<'a>) -> Vec<Change<'a>> {
        let mut rest = Group {
            lost: difference.lost.clone(),
            gained: difference.gained.clone(),
            ..Group::default()
        };
        let mut groups = self.told(&mut rest);
        groups.extend(untold(rest));
        join_halves(&mut groups);
        drop_echoes(&mut groups);
        let access = self.record.admission.as_ref().zip(self.new.watch.admission.as_ref());
        let access = access.and_then(|(was, now)| impact::of_access(was, now, &self.new.entries));
        let mut changes = Vec::new();
        if let Some(access) = access {
            let gates: Vec<Group> = groups.extract_if(.., |it| it.is_about_access()).collect();
            let change = gates.into_iter().map(|it| self.change(it)).reduce(merged);
            changes.extend(change.map(|it| Change {
                was: Some(access.was),
                now: Some(access.now),
                impact: access.impact,
                cause: access.cause,
                scenario: None,
                more: 0,
                ..it
            }));
        }
        for change in groups.into_iter().map(|group| self.change(group)) {
            match changes.iter().position(|it| self.have_one_cause(it, &change)) {
                Some(at) => {
                    let first = merged(changes.remove(at), change);
                    let place = self.new_skip(&first).or(first.place);
                    let cause = place.map_or(first.cause.clone(), |_| format!("{place:?}"));
                    changes.insert(at, Change { place, cause, ..first });
                }
                None => changes.push(change),
            }
        }
        self.join_moved(&mut changes);
        changes
    }

    /// What comes under another condition leaves one scenario and enters another.
    fn join_moved(&self, changes: &mut Vec<Change<'a>>) {
        let is_deed = |kind| matches!(kind, FactKind::Write | FactKind::Effect | FactKind::Value);
        let loses =
            |it: &&Change| it.gained.is_empty() && it.lost.iter().any(|it| is_deed(it.print.kind));
        let gains =
            |it: &&Change| it.lost.is_empty() && it.gained.iter().any(|it| is_deed(it.print.kind));
        let only = |test: &dyn Fn(&&Change) -> bool| {
            let mut all = (0..changes.len()).filter(|at| test(&&changes[*at]));
            all.next().filter(|_| all.next().is_none())
        };
        let Some((loss, gain)) = only(&loses).zip(only(&gains)) else { return };
        let retold =
            |it: &Change| it.now.as_deref().map(|now| now.trim_start_matches("also, ").to_owned());
        let (was, now) = (changes[loss].was.clone(), retold(&changes[gain]));
        if was.is_some() && now.is_some() && was != now {
            let lost = changes.remove(loss);
            let at = gain - usize::from(gain > loss);
            let whole = merged(changes.remove(at), lost);
            let place = self.new_skip(&whole).or(whole.place);
            changes.insert(
                at,
                Change { kind: FindingKind::Changed, was, now, place, more: 0, ..whole },
            );
        }
    }

    /// Takes the facts that scenarios tell out of `rest`.
    fn told(&self, rest: &mut Group<'a>) -> Vec<Group<'a>> {
        let Alignment { kept, changed, adopted, .. } = self.alignment;
        let edited = changed.iter().filter(|(a, b)| !self.are_unrelated(rest, *a, *b));
        let pairs = kept.iter().chain(edited).chain(adopted).map(|(a, b)| (Some(*a), Some(*b)));
        let pairs: Vec<_> = pairs.collect();
        let olds = (1..=self.old.scenarios.len()).map(|at| (Some(at), None));
        let news = (0..self.new.scenarios.len()).map(|at| (None, Some(at)));
        let group = |(old, new): (Option<usize>, Option<usize>)| {
            let (old, teller) =
                (old.filter(|at| *at > 0), new.and_then(|at| self.new.scenarios.get(at)));
            let is_told = |fact: &mut &Fact| {
                fact.told_by.is_some() && fact.told_by == teller.map(|it| it.rule)
            };
            Group {
                lost: rest.lost.extract_if(.., |fact| Some(fact.section) == old).collect(),
                gained: rest.gained.extract_if(.., is_told).collect(),
                section: old.map(|at| &self.old.scenarios[at - 1]),
                statement: new.map(|at| &self.statements[at]),
            }
        };
        let groups = pairs.into_iter().chain(olds).chain(news).map(group);
        groups.filter(|it| it.kinds().next().is_some()).collect()
    }

    /// Whether two scenarios only look like one that was edited, as when one comes into print and
    /// another leaves it.
    fn are_unrelated(&self, all: &Group, old: usize, new: usize) -> bool {
        let Some(scenario) = self.new.scenarios.get(new) else { return false };
        let is_told = |fact: &&Fact| fact.told_by == Some(scenario.rule);
        let recorded = self.record.facts.iter().filter(|it| it.section == old);
        let has_same = |was: &Recorded| {
            self.new.watch.facts.iter().filter(is_told).any(|it| it.print == was.print)
        };
        let has_lost = all.lost.iter().any(|it| it.section == old);
        has_lost != all.gained.iter().any(is_told)
            && recorded.clone().next().is_some()
            && !recorded.into_iter().any(has_same)
    }

    /// The early return that a change's facts depend on, if no unchanged fact does.
    fn new_skip(&self, change: &Change) -> Option<Spot> {
        let skip = change.gained.first()?.after?;
        let is_known = |fact: &Fact| self.record.facts.iter().any(|it| it.print == fact.print);
        let mut after_it = self.new.watch.facts.iter().filter(|it| it.after == Some(skip));
        (!after_it.any(is_known)).then_some(skip)
    }

    fn have_one_cause(&self, a: &Change, b: &Change) -> bool {
        let edit = |it: &'_ Change| {
            let (was, now) = it.was.as_deref().zip(it.now.as_deref())?;
            let [lost, gained] = differing(was, now);
            Some((was[lost].to_owned(), now[gained].to_owned()))
        };
        let skip = |it: &Change| it.gained.first().and_then(|fact| fact.after);
        (a.kind, b.kind) == (FindingKind::Changed, FindingKind::Changed)
            && (edit(a) == edit(b) || skip(a) == skip(b) && self.new_skip(a).is_some())
    }

    fn change(&self, group: Group<'a>) -> Change<'a> {
        let (was, now) = match self.words(&group) {
            (Some(was), Some(now)) => Some(shortened(was, now)).unzip(),
            one => one,
        };
        let kind = match (&was, &now) {
            _ if self.is_sight_of_body(&group) => FindingKind::Unexplained,
            (None, _) => FindingKind::Added,
            (_, None) => FindingKind::Removed,
            _ => FindingKind::Changed,
        };
        let first = group.gained.iter().min_by_key(|fact| fact.print.kind == FactKind::Answer);
        let place = first.map(|fact| fact.place);
        let scenario =
            group.section.map(|it| it.name.as_str()).or(group.statement.map(|it| it.name));
        // Each operation sees a shared rule in its own terms, but on the same line.
        let cause = match (first, group.section.and_then(Section::rule)) {
            (Some(fact), _) if !matches!(fact.print.kind, FactKind::Answer) => format!("{place:?}"),
            (None, Some(rule)) if rule.kind != RuleKind::Success && now.is_none() => {
                format!("{scenario:?} {}", rule.print.outcome)
            }
            _ => format!("{was:?} {now:?}"),
        };
        let impact = match kind {
            FindingKind::Unexplained => Vec::new(),
            _ => impact::of_facts(&group.lost, &group.gained, self.new),
        };
        let Group { lost, gained, .. } = group;
        Change { lost, gained, kind, scenario, was, now, place, impact, cause, more: 0 }
    }

    /// Where all fields of a response come or go at once, it is likelier that its body can now be
    /// followed, or no longer can.
    fn is_sight_of_body(&self, group: &Group) -> bool {
        let had = self.record.facts.iter().any(|it| it.print.kind == FactKind::Output);
        let has = self.new.watch.facts.iter().any(|it| it.print.kind == FactKind::Output);
        group.is_only(FactKind::Output) && had != has && group.kinds().count() > 1
    }

    /// Never the same on both sides.
    fn words(&self, group: &Group) -> (Option<String>, Option<String>) {
        let old = group.section.map(|section| Wording::new(section.body()));
        let new = group.statement.map(|statement| Wording::new(&statement.body));
        let is_retold =
            group.section.zip(group.statement).is_some_and(|(a, b)| a.was_written_as(&b.body));
        if let Some((old, new)) = old.as_ref().zip(new.as_ref()).filter(|_| !is_retold)
            && let Some((was, now)) = old.contrast(new)
        {
            return (Some(was), Some(now));
        }
        let is_whole = old.is_some() != new.is_some();
        let [old, new] = [old, new].map(|side| side.map(|it| it.sentence()));
        let lost = group.lost.iter().map(|it| (it.print, it.label.as_str()));
        let gained = group.gained.iter().map(|it| (it.print, it.label.as_str()));
        let side = |facts: Vec<(Print, &str)>, told: Option<String>| {
            let is_known = facts.iter().all(|(print, _)| self.words_of(*print).is_some());
            let told = told.filter(|_| is_whole || !is_known);
            (!facts.is_empty()).then(|| told.unwrap_or_else(|| self.sentence(&facts)))
        };
        let is_unsaid = |it: &&Recorded| self.words_of(it.print).is_none();
        let is_vague = group.section.is_some() && !is_whole && group.lost.iter().any(is_unsaid);
        match (side(lost.collect(), old), side(gained.collect(), new)) {
            (Some(was), None) if is_vague => (Some(format!("in one more case: {was}")), None),
            (Some(was), Some(now)) if was == now => match (self.clues)() {
                [None, None] => {
                    (Some(was), Some(format!("{now}, but this line decides it otherwise")))
                }
                [lost, gained] => {
                    let with = |text, clue: Option<String>| {
                        clue.map_or(String::clone(text), |it| format!("{text}, using {it}"))
                    };
                    (Some(with(&was, lost)), Some(with(&now, gained)))
                }
            },
            both => both,
        }
    }

    fn words_of(&self, print: Print) -> Option<&'a String> {
        self.codebases.iter().find_map(|codebase| codebase.survey.traces.words.get(&print))
    }

    fn sentence(&self, facts: &[(Print, &str)]) -> String {
        let mut said: Vec<String> = Vec::new();
        for (print, label) in facts {
            let words =
                self.words_of(*print).cloned().unwrap_or_else(|| by_label(print.kind, label));
            said.extend((!said.contains(&words)).then_some(words));
        }
        if said.len() > MOST_LISTED {
            let more = said.drain(MOST_LISTED - 1..).count();
            said.push(format!("{more} more"));
        }
        if said.iter().any(|it| it.contains(", ")) { said.join("; ") } else { list(&said, "and") }
    }
}

/// All that a spec says of a fact that no scenario tells.
fn by_label(kind: FactKind, label: &str) -> String {
    let name = if label.is_empty() { "something".to_owned() } else { code(label) };
    match kind {
        _ if label.parse::<u16>().is_ok() && kind == FactKind::Answer => {
            format!("the response is {label}")
        }
        _ if label.parse::<u16>().is_ok() => format!("a check answers {label}"),
        FactKind::Gate | FactKind::Refusal if label.is_empty() => "a check rejects it".to_owned(),
        FactKind::Gate | FactKind::Refusal => format!("a check rejects it ({name})"),
        FactKind::Check => format!("the input {name} is checked"),
        FactKind::Scope => "what is read depends on the caller's rank".to_owned(),
        FactKind::Order if label.is_empty() => "the request goes on after a check".to_owned(),
        FactKind::Order => format!("{name} is written before a check that may reject"),
        FactKind::Write => format!("{name} is written"),
        FactKind::Value => format!("{name} is set"),
        FactKind::Grant => "a policy grants something".to_owned(),
        FactKind::Effect => format!("{name} is sent or started"),
        FactKind::Answer | FactKind::Result => "a result is given".to_owned(),
        FactKind::Input => format!("it takes {name}"),
        FactKind::Output => format!("it returns {name}"),
    }
}

/// A group for each list of fields, and for each line or label of the other kinds.
fn untold(rest: Group) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for fact in rest.gained {
        let kind = fact.print.kind;
        let fits = |it: &&mut Group| {
            it.is_only(kind) && (is_listed(kind) || it.gained[0].place == fact.place)
        };
        match groups.iter_mut().find(fits) {
            Some(group) => group.gained.push(fact),
            None => groups.push(Group { gained: vec![fact], ..Group::default() }),
        }
    }
    for fact in rest.lost {
        let kind = fact.print.kind;
        let has_label = |it: &Group| {
            let lost = it.lost.iter().map(|it| &it.label);
            lost.chain(it.gained.iter().map(|it| &it.label)).any(|label| *label == fact.label)
        };
        let fitting =
            groups.iter_mut().filter(|it| it.is_only(kind) && (is_listed(kind) || has_label(it)));
        match fitting.min_by_key(|group| group.lost.len()) {
            Some(group) => group.lost.push(fact),
            None => groups.push(Group { lost: vec![fact], ..Group::default() }),
        }
    }
    groups
}

/// An edit may also decide whether a rule is told, so that its halves are in different groups.
fn join_halves(groups: &mut Vec<Group>) {
    let is_loss = |it: &Group| it.gained.is_empty() && it.statement.is_none();
    let is_gain = |it: &Group| it.lost.is_empty() && it.section.is_none();
    let only = |groups: &[Group], test: &dyn Fn(&Group) -> bool| {
        let mut all = (0..groups.len()).filter(|at| test(&groups[*at]));
        all.next().filter(|_| all.next().is_none())
    };
    for kind in [FactKind::Gate, FactKind::Refusal, FactKind::Result] {
        let loss = only(groups, &|it| it.is_only(kind) && is_loss(it));
        let gain = only(groups, &|it| it.is_only(kind) && is_gain(it));
        if let Some((loss, gain)) = loss.zip(gain)
            && (groups[loss].section.is_none() || groups[gain].statement.is_none())
        {
            let Group { lost, section, .. } = std::mem::take(&mut groups[loss]);
            (groups[gain].lost, groups[gain].section) = (lost, section);
            groups.remove(loss);
        }
    }
}

/// Drops what only follows from another change: the values of a write that came or went, the checks
/// of an input that did, and the order of either.
fn drop_echoes(groups: &mut Vec<Group>) {
    let lost = || groups.iter().flat_map(|it| &it.lost);
    let gained = || groups.iter().flat_map(|it| &it.gained);
    let has_lost = |kind| lost().any(|it| it.print.kind == kind);
    let is_echo = |group: &Group| {
        let follows = |kind, is_same: &dyn Fn(&Fact, &Fact) -> bool| {
            (group.lost.is_empty() || has_lost(kind))
                && group
                    .gained
                    .iter()
                    .all(|own| gained().any(|it| it.print.kind == kind && is_same(own, it)))
        };
        group.is_only(FactKind::Order) && groups.iter().any(|it| !it.is_only(FactKind::Order))
            || group.is_only(FactKind::Value)
                && group.section.is_none()
                && group.statement.is_none()
                && follows(FactKind::Write, &|a, b| a.place == b.place)
            || group.is_only(FactKind::Check)
                && follows(FactKind::Input, &|a, b| a.label == b.label)
    };
    let mut echoes = Vec::from_iter(groups.iter().map(is_echo)).into_iter();
    groups.retain(|_| echoes.next() == Some(false));
}

fn merged<'a>(mut first: Change<'a>, other: Change<'a>) -> Change<'a> {
    first.lost.extend(other.lost);
    first.gained.extend(other.gained);
    first.impact.extend(other.impact);
    first.impact.sort_unstable();
    first.impact.dedup();
    let kind = if first.kind == other.kind { first.kind } else { FindingKind::Changed };
    Change { kind, place: first.place.or(other.place), more: first.more + 1, ..first }
}
