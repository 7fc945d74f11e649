//! Rules as scenarios: one for success, and one for each condition under which more happens.

use super::{machines, results};
use crate::entry::{Entry, Trigger};
use crate::library::Part;
use crate::link::DeclRef;
use crate::model::{Basis, Evidence, EvidenceKind, Fingerprint, Scenario, ScenarioKind};
use crate::phrase::stores::{filtered, narrowed};
use crate::phrase::telling::IN_SHORT;
use crate::phrase::{Speaker, Told, scenario_title};
use crate::summary::digest::Digest;
use crate::summary::rule::{Outcome, Rule, SetRole, Site};
use crate::summary::world::{TOP_LEVEL, World};
use crate::term::{Op, Term};
use crate::words;

const LONGEST_NAME: usize = 90;
/// For what a loop does that goes through no collection, and may not run at all.
pub(super) const REPEATED: &str = "as often as needed";
/// Opens the list of fields after a write.
pub(super) const SETTING: &str = " (setting ";

pub struct Scenarios<'w> {
    pub world: &'w World<'w>,
    pub speaker: Speaker<'w>,
    pub entry: Option<&'w Entry>,
    /// False if `entry` is only one that reaches the function.
    pub is_entry: bool,
    pub function: Option<DeclRef>,
    pub declared_at: Site,
    /// What its name says that it returns.
    pub reads: Option<String>,
    /// What its name says that a caller does.
    pub action: Option<String>,
    pub refuses_strangers: bool,
    /// The rules that are printed.
    pub rules: Vec<Rule>,
    pub covers: Vec<Site>,
    /// Each with other names for it, in case its own is taken.
    made: Vec<(Scenario, Vec<String>)>,
}

/// One line after THEN.
pub struct Consequence {
    pub text: String,
    /// A name for a scenario that ends in it.
    pub title: Option<String>,
    pub digest: u64,
    pub evidence: Vec<Evidence>,
    pub status: Option<u16>,
    pub basis: Basis,
}

pub fn fingerprint(condition: u64, outcome: u64) -> Fingerprint {
    Fingerprint { condition: condition as u32, outcome: outcome as u32 }
}

impl<'w> Scenarios<'w> {
    pub fn new(
        world: &'w World<'w>,
        entry: Option<&'w Entry>,
        function: Option<DeclRef>,
        declared_at: Site,
    ) -> Self {
        let speaker = Speaker::new(world, entry.is_some());
        Scenarios {
            world,
            speaker,
            entry,
            is_entry: true,
            function,
            declared_at,
            reads: None,
            action: None,
            refuses_strangers: false,
            rules: Vec::new(),
            covers: Vec::new(),
            made: Vec::new(),
        }
    }

    pub fn route(&self) -> Option<&'w Entry> {
        self.entry.filter(|entry| matches!(entry.trigger, Trigger::Route { .. }))
    }

    /// The route whose own Requirement this is, rather than one that only reaches the function.
    pub fn own_route(&self) -> Option<&'w Entry> {
        self.route().filter(|_| self.is_entry)
    }

    pub fn evidence(&self, site: Site, kind: EvidenceKind) -> Evidence {
        Evidence { kind, file: self.world.program[site.file].source.path.clone(), line: site.line }
    }

    pub fn digest(&self, term: &Term) -> u64 {
        self.world.digest(term, TOP_LEVEL)
    }

    pub fn push(&mut self, mut scenario: Scenario, names: Vec<String>) {
        let is_phrased = |text: &String| !self.speaker.quotes_code(text);
        scenario.phrased = is_phrased(&scenario.when) && scenario.then.iter().all(is_phrased);
        match self.made.iter_mut().find(|(made, _)| {
            made.rule == scenario.rule
                || (&made.when, &made.then) == (&scenario.when, &scenario.then)
        }) {
            Some((twin, _)) => {
                twin.evidence.extend(scenario.evidence);
                twin.premise.widen(scenario.premise);
                // Rules that read the same must still each be watched.
                if twin.rule != scenario.rule {
                    twin.rule.condition = twin.rule.condition.wrapping_add(scenario.rule.condition);
                }
            }
            None => self.made.push((scenario, names)),
        }
    }

    pub fn add_rules(&mut self, rules: &[Rule], exits: &[Rule]) {
        let is_answer = |rule: &Rule| {
            matches!(rule.outcome, Outcome::Respond { .. }) && !rule.outcome.is_rejection()
        };
        let ends_well = if self.own_route().is_some() {
            // An answer that travels as an error has no status, and follows the work.
            let is_unanswered = |it: &Rule| {
                it.outcome.is_rejection() && it.is_unconditional() && self.status_of(it).is_none()
            };
            rules.iter().any(is_answer)
                || rules.iter().any(is_unanswered) && rules.iter().any(|it| it.outcome.is_change())
        } else {
            !exits.is_empty()
        };
        // Where some path ends well, a rejection with no condition has lost it on the way.
        let is_blanket = |rule: &Rule| {
            rule.outcome.is_rejection()
                && rule.is_unconditional()
                && rule.each.is_none()
                && ends_well
        };
        let all = rules;
        let rules: Vec<Rule> = rules
            .iter()
            .filter(|rule| {
                self.is_printed(rule) && !is_blanket(rule) && !self.is_never_stored(rule, rules)
            })
            .cloned()
            .collect();
        let rules = super::referrals::shorten(rules);
        self.covers.extend(rules.iter().map(Rule::site));
        let (vague, rules): (Vec<Rule>, Vec<Rule>) =
            rules.into_iter().partition(|rule| self.is_only_sometimes(rule));
        let mut cases: Vec<Case> = vec![(Term::bool(true), Vec::new())];
        let mut add = |when: Term, consequence: Consequence| {
            let at = cases.iter().position(|(known, ..)| *known == when).unwrap_or(cases.len());
            if at == cases.len() {
                cases.push((when, Vec::new()));
            }
            let gist_of = gist(&consequence.text);
            let rows = filtered(&consequence.text);
            let is_of_same_rows = |known: &Consequence| {
                rows.is_some_and(|(rows, _)| filtered(&known.text).is_some_and(|it| it.0 == rows))
            };
            let mut lines = cases[at].1.iter_mut();
            match lines.find(|known| gist(&known.text) == gist_of || is_of_same_rows(known)) {
                Some(known) => {
                    if let Some((_, test)) = rows.filter(|(_, test)| !known.text.contains(test)) {
                        known.text = narrowed(&known.text, test);
                        known.digest = known.digest.wrapping_add(consequence.digest);
                    }
                    if consequence.text.contains(SETTING) && !known.text.contains(SETTING) {
                        known.text = consequence.text;
                    }
                    known.evidence.extend(consequence.evidence)
                }
                None => cases[at].1.push(consequence),
            }
        };
        for rule in rules.iter().filter(|rule| !rule.outcome.is_rejection()) {
            if self.add_referred_check(rule) {
                continue;
            }
            let Some(own) = self.consequence(rule) else { continue };
            let write = write_that_tells(rule, &own.text, &rules);
            match write.and_then(|it| Some((it, self.consequence(it)?))) {
                Some((write, mut line)) => {
                    line.evidence.extend(own.evidence);
                    add(write.when(), line);
                }
                None => add(rule.when(), own),
            }
        }
        if let Some(others) = self.other_effects(all, &rules, &vague) {
            add(Term::bool(true), others);
        }
        for (when, consequence) in results::of(self, &rules, exits) {
            add(when, consequence);
        }
        self.rules.extend(rules.iter().chain(&vague).cloned());
        let cases = with_like_ones_merged(without_unserved_methods(cases));
        let has_others = cases.len() > 1;
        for (when, consequences) in cases {
            self.add_case(&when, consequences, has_others);
        }
        rules
            .iter()
            .filter(|rule| rule.outcome.is_rejection())
            .for_each(|rule| self.add_rejection(rule));
        self.cover_formulas(exits);
    }

    fn add_case(&mut self, when: &Term, mut consequences: Vec<Consequence>, has_others: bool) {
        let is_success = when.as_bool() == Some(true);
        let rejects =
            self.rules.iter().any(|rule| rule.outcome.is_rejection()) || !self.made.is_empty();
        let own = self.function.and_then(|function| self.world.summary(function));
        let may_reject = rejects
            || own.is_some_and(|own| {
                own.may_fail || own.rules.iter().any(|rule| rule.outcome.is_rejection())
            })
            || self.is_entry
                && self
                    .function
                    .is_some_and(|handler| self.world.program.callees(handler).next().is_some());
        if consequences.is_empty() {
            let always_rejects = self.rules.iter().any(|rule| {
                rule.outcome.is_rejection() && rule.is_unconditional() && rule.each.is_none()
            });
            if !is_success || has_others || always_rejects || !self.is_entry && rejects {
                return;
            }
            let evidence = vec![self.evidence(self.declared_at, EvidenceKind::Result)];
            let text = match self.own_route() {
                Some(route) if route.handler.is_none() => {
                    "it goes to a handler that could not be followed"
                }
                Some(_) => "the request is handled",
                None => "the operation completes",
            };
            consequences.push(Consequence {
                text: text.to_owned(),
                title: None,
                digest: 0,
                evidence,
                status: None,
                basis: Basis::Source,
            });
        }
        let mut previous = String::new();
        for line in &mut consequences {
            let Some((each, rest)) = line
                .text
                .split_once(", ")
                .filter(|(each, _)| each.starts_with("for each of ") || *each == REPEATED)
            else {
                continue;
            };
            let is_repeated = std::mem::replace(&mut previous, each.to_owned()) == each;
            if is_repeated {
                line.text = format!(
                    "{}, {rest}",
                    if each == REPEATED { "each time" } else { "for each of them" }
                );
            }
        }
        let state = machines::required_state(&self.rules).filter(|_| is_success);
        let subject = if self.own_route().is_some() { "the request" } else { "the call" };
        let whole = |text: String| Told { text, in_full: None };
        let Told { text: clause, in_full } = match (&state, is_success, may_reject) {
            (Some(state), ..) => whole(format!(
                "{} and no other check rejects {subject}",
                self.speaker.clause(state)
            )),
            (None, true, true) => whole(format!("no check rejects {subject}")),
            (None, true, false) => whole(format!("{subject} is made")),
            (None, false, _) => {
                let is_told = consequences.iter().any(|line| line.text.starts_with("for each"));
                self.speaker.tell(when, looped_over(when).filter(|_| !is_told), None)
            }
        };
        let is_undo = consequences
            .iter()
            .flat_map(|line| &line.evidence)
            .any(|cited| cited.kind == EvidenceKind::Compensation);
        let by_outcome = consequences.iter().filter_map(|line| line.title.clone());
        let names = match is_success {
            true => {
                by_outcome.take(1).chain([words::capitalize(&subject[4..]) + " succeeds"]).collect()
            }
            false => {
                let by_clause = scenario_title(&clause);
                let is_method = |it: &Term| it.op == Op::Request(Part::Method);
                let is_short =
                    in_full.is_none() && when.clause_count() <= 2 && !when.contains(is_method);
                let (first, last) = if is_short { (by_clause, None) } else { (None, by_clause) };
                first
                    .into_iter()
                    .chain(by_outcome)
                    .chain(
                        when.demanded_method().map(|it| format!("{} succeeds", words::code(&it))),
                    )
                    .chain(last)
                    .chain(self.deciding_title(when))
                    .collect()
            }
        };
        let scenario = Scenario {
            kind: if is_success {
                ScenarioKind::Success
            } else if is_undo {
                ScenarioKind::Compensation
            } else {
                ScenarioKind::Case
            },
            name: String::new(),
            when: clause,
            in_full,
            status: consequences.iter().find_map(|line| line.status),
            error: None,
            message: None,
            test: None,
            premise: super::premises::premise(when),
            phrased: true,
            basis: consequences.iter().map(|line| line.basis).max().unwrap_or_default(),
            rule: fingerprint(
                self.digest(when),
                Digest::in_any_order("then", consequences.iter().map(|line| line.digest)),
            ),
            evidence: consequences.iter().flat_map(|line| line.evidence.clone()).collect(),
            then: consequences.into_iter().map(|line| line.text).collect(),
        };
        self.push(scenario, names);
    }

    /// The last part of a condition, which is the one that decides, as a name.
    pub(super) fn deciding_title(&self, when: &Term) -> Option<String> {
        let last = when.conjuncts().last()?;
        let title = |test: &Term| {
            let said = self.speaker.clause(test);
            scenario_title(&said).filter(|_| self.speaker.is_plain(&said))
        };
        let first_of_several = || title(last.parts.first().filter(|_| last.op == Op::Any)?);
        title(last).or_else(|| Some(first_of_several()? + ", or the like"))
    }

    /// Success first, then the other cases, the gates and the rejections.
    pub fn finish(mut self) -> (Vec<Scenario>, Vec<Rule>, Vec<Site>) {
        super::alike::merge_rejections(&mut self.made);
        self.made.sort_by_key(|(scenario, _)| scenario.kind as u8);
        let firsts: Vec<Option<String>> =
            self.made.iter().map(|(_, names)| names.first().cloned()).collect();
        let mut scenarios: Vec<Scenario> = Vec::new();
        for (mut scenario, names) in self.made {
            // A message that two rules share names neither.
            let is_shared =
                |name: &String| firsts.iter().flatten().filter(|first| *first == name).count() > 1;
            let is_free = |name: &String| {
                scenarios.iter().all(|other| !other.name.eq_ignore_ascii_case(name))
            };
            let in_full = || shortened(scenario.when.trim_end_matches(IN_SHORT));
            let numbered = || {
                let name = names.first().cloned().unwrap_or_else(in_full);
                let twin = scenarios.iter().find(|it| it.name.eq_ignore_ascii_case(&name));
                let status =
                    scenario.status.filter(|own| twin.is_some_and(|it| it.status != Some(*own)));
                if let Some(name) = status.map(|it| format!("{name} ({it})")).filter(is_free) {
                    return name;
                }
                (2..).map(|number| format!("{name} (case {number})")).find(is_free).unwrap_or(name)
            };
            let name = names
                .iter()
                .find(|name| is_free(name) && !is_shared(name))
                .or_else(|| names.iter().find(|name| is_free(name)))
                .cloned();
            scenario.name = name
                .or_else(|| Some(in_full()).filter(|it| names.is_empty() && is_free(it)))
                .unwrap_or_else(numbered);
            let mut seen = Vec::new();
            scenario.evidence.retain(|cited| {
                !seen.contains(cited) && {
                    seen.push(cited.clone());
                    true
                }
            });
            scenarios.push(scenario);
        }
        (scenarios, self.rules, self.covers)
    }
}

type Case = (Term, Vec<Consequence>);

/// A handler that has a branch for each of its methods runs off its end for any other.
fn without_unserved_methods(mut cases: Vec<Case>) -> Vec<Case> {
    let is_other_method = |when: &Term| {
        when.membership().is_some_and(|it| !it.holds && it.subject.op == Op::Request(Part::Method))
    };
    let is_bare =
        |lines: &[Consequence]| matches!(lines, [only] if only.text == "the response is 200");
    let mut of_methods = cases.iter().filter(|it| it.0.demanded_method().is_some());
    if of_methods.any(|it| it.1.iter().any(|line| line.status == Some(200))) {
        cases.retain(|(when, lines)| !(is_other_method(when) && is_bare(lines)));
    }
    cases
}

/// Several simple conditions under which just the same happens are one scenario, with a list.
fn with_like_ones_merged(cases: Vec<Case>) -> Vec<Case> {
    const FEWEST_ALIKE: usize = 2;
    let outcome = |case: &Case| {
        let texts = case.1.iter().map(|line| line.text.clone());
        let is_effect =
            |line: &Consequence| line.evidence.iter().any(|it| it.kind == EvidenceKind::Effect);
        let is_simple = (1..=2).contains(&case.0.clause_count()) && !case.0.holds_failure();
        (is_simple && case.1.iter().all(is_effect)).then(|| texts.collect::<Vec<_>>())
    };
    let outcomes: Vec<_> = cases.iter().map(outcome).collect();
    let mut merged: Vec<(&Option<Vec<String>>, Case)> = Vec::new();
    for (case, outcome) in cases.into_iter().zip(&outcomes) {
        let is_common = outcome.is_some()
            && outcomes.iter().filter(|it| *it == outcome).count() >= FEWEST_ALIKE;
        let first = merged.iter_mut().find(|it| is_common && it.0 == outcome);
        match first.map(|it| (Term::any([it.1.0.clone(), case.0.clone()]), &mut it.1)) {
            Some((either, first)) if either.as_bool().is_none() => {
                first.0 = either;
                first
                    .1
                    .iter_mut()
                    .zip(case.1)
                    .for_each(|(it, own)| it.evidence.extend(own.evidence));
            }
            _ => merged.push((outcome, case)),
        }
    }
    merged.into_iter().map(|(_, case)| case).collect()
}

/// The collection of an element that a condition speaks of without saying which.
fn looped_over(condition: &Term) -> Option<&Term> {
    match condition.op {
        Op::Element => condition.parts.first().filter(|collection| collection.op != Op::Null),
        Op::Exists
        | Op::Filtered
        | Op::Found
        | Op::Projected
        | Op::Varying(_)
        | Op::Record(_)
        | Op::Predicate
        | Op::Call(_) => None,
        _ => condition.parts.iter().find_map(looped_over),
    }
}

/// What is left of a THEN when two ways of saying one change are made alike.
fn gist(text: &str) -> String {
    let mut articles = ["a new ", "the new ", "the "].into_iter();
    let text = articles.find_map(|it| text.strip_prefix(it)).unwrap_or(text);
    let text = text.split(SETTING).next().unwrap_or(text);
    text.replace("` is raised", "` is published").replace(" is updated", " is saved")
}

/// The write that names a field, where the line for setting that field would say no more.
fn write_that_tells<'r>(set: &Rule, line: &str, rules: &'r [Rule]) -> Option<&'r Rule> {
    let Outcome::Set { target, value, role } = &set.outcome else {
        return None;
    };
    let Op::Field(name) = &target.op else { return None };
    let is_shown = *role == SetRole::Plain && value.as_bool().is_some();
    rules.iter().find(|write| {
        matches!(&write.outcome, Outcome::Effect(it) if it.fields().any(|(field, _)| field == name))
            && (line.ends_with(" is set") || is_shown && write.when() == set.when())
    })
}

/// The start of a clause, cut between words and outside code spans.
fn shortened(clause: &str) -> String {
    let is_outside_code = |at: &usize| clause[..*at].matches('`').count().is_multiple_of(2);
    let cut = clause
        .match_indices(' ')
        .map(|(at, _)| at)
        .filter(is_outside_code)
        .take_while(|at| *at <= LONGEST_NAME)
        .last();
    words::capitalize(
        &cut.filter(|_| clause.len() > LONGEST_NAME)
            .map_or_else(|| clause.to_owned(), |at| format!("{}…", &clause[..at])),
    )
}
