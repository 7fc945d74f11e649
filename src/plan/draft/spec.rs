//! Acceptance, cuts, edge cases and the journey: the task's statements, and the rules around them.

use super::{Writer, distinct, label, title};
use crate::model::{Block, BlockKind, Scenario, ScenarioKind};
use crate::words::{capitalize, code, printable, some_of};

const MOST_OWN_CASES: usize = 5;
const MOST_RELATED_CASES: usize = 4;
const MOST_INVARIANTS: usize = 3;
/// A longer condition is a parser's inner workings, not an edge case that anyone can weigh.
const LONGEST_CONDITION: usize = 150;
const HERE_TOO: &str = "Should that hold here too?";

fn sentence(text: &str) -> String {
    let text = printable(text);
    let starts_with_word =
        text.split(' ').next().is_some_and(|word| word.chars().all(char::is_lowercase));
    format!("{}.", if starts_with_word { capitalize(&text) } else { text })
}

impl Writer<'_> {
    pub(super) fn acceptance(&self, hard_rules: &[String]) -> Vec<String> {
        let mut bullets: Vec<String> =
            self.study.task.statements.iter().map(|it| sentence(it)).collect();
        if let Some(operation) = self.study.operation {
            let name = label(operation.entry);
            let gates =
                operation.scenarios(ScenarioKind::Gate).filter_map(|it| self.rule(it)).take(2);
            if self.study.is_new {
                bullets.extend(gates.map(|rule| format!("As on {name}: {rule}.")));
                let missing = operation
                    .scenarios(ScenarioKind::Rejection)
                    .filter(|it| it.status == Some(404));
                bullets.extend(
                    missing
                        .filter_map(|it| self.rule(it))
                        .take(1)
                        .map(|rule| format!("As on {name}: {rule}.")),
                );
            } else if !self.study.task.removes() {
                bullets.extend(self.outcome().map(|outcome| {
                    format!("Where the task does not apply, {name} works as today: {outcome}.")
                }));
                bullets.extend(gates.map(|rule| format!("{name} keeps its gate: {rule}.")));
            }
        }
        bullets.extend(
            hard_rules.iter().map(|rule| format!("Hard rule of the project: {}", printable(rule))),
        );
        bullets
    }

    /// What the operation does when nothing stands in its way.
    fn outcome(&self) -> Option<String> {
        let study = self.study;
        let success = study.operation?.scenarios(ScenarioKind::Success).next()?;
        // The miner's words for an outcome that it could not work out.
        if success.status.is_none() && success.then == ["the request is handled"] {
            return None;
        }
        let own = success
            .evidence
            .iter()
            .find(|line| study.trail.iter().any(|it| study.holds(*it, line)));
        let at = match own {
            Some(line) => self.cite(&line.file, line.line),
            None => study.trail.first().and_then(|it| self.line(it.file, study.program[*it].line)),
        };
        Some(format!("{} ({})", some_of(&success.then, 4), at?))
    }

    pub(super) fn out_of_scope(&self) -> Vec<String> {
        let study = self.study;
        let cuts = study.task.cuts.iter().map(|cut| sentence(&cut.replacen("without ", "", 1)));
        let untouched = study.operation.and_then(|operation| {
            let entry = operation.entry;
            let affected: Vec<_> = self
                .changing_functions()
                .into_iter()
                .flat_map(|it| study.entries_reaching(it))
                .collect();
            let is_apart = |other: &&crate::entry::Entry| {
                !affected.iter().any(|it| std::ptr::eq(*it, *other))
                    && !study.fellows.iter().any(|it| std::ptr::eq(it.entry, *other))
                    && (study.is_new || other.handler != entry.handler)
            };
            let others = distinct(self.neighbours(entry).into_iter().filter(is_apart).map(label));
            let file = self.mention(study.path(entry.handler?.file))?;
            (!others.is_empty()).then(|| {
                format!("The other operations of {file} stay as they are: {}.", some_of(&others, 4))
            })
        });
        cuts.chain(untouched).collect()
    }

    pub(super) fn edge_cases(&self) -> Vec<String> {
        let study = self.study;
        let own = self.own_cases();
        let say = |scenario: &&Scenario| {
            Some(match study.operation.filter(|_| study.is_new) {
                Some(pattern) => {
                    format!("On {}: {}. {HERE_TOO}", label(pattern.entry), self.rule(scenario)?)
                }
                None => format!("Today, {}.", self.rule(scenario)?),
            })
        };
        let mut bullets: Vec<String> = own.iter().filter_map(say).take(MOST_OWN_CASES).collect();
        if let Some(entity) = self.entity() {
            let is_about =
                |block: &&Block| block.entities.first().is_some_and(|first| first == entity);
            let blocks: Vec<&Block> = study.mined.blocks.iter().filter(is_about).collect();
            bullets.extend(self.related_cases(&blocks, &own));
            bullets.extend(self.invariants(&blocks));
        }
        distinct(bullets)
    }

    /// The refusals of the operation, and the rules stated in what changes; the task's words first.
    fn own_cases(&self) -> Vec<&Scenario> {
        let study = self.study;
        let functions = self.changing_functions();
        let is_inside = |it: &&Scenario| {
            it.evidence
                .first()
                .is_some_and(|line| functions.iter().any(|at| study.holds(*at, line)))
        };
        let mut cases: Vec<&Scenario> = match study.operation.and_then(|operation| operation.block)
        {
            Some(block) => block.scenarios.iter().collect(),
            None => study
                .mined
                .blocks
                .iter()
                .flat_map(|block| &block.scenarios)
                .filter(is_inside)
                .collect(),
        };
        cases.retain(|case| match case.kind {
            ScenarioKind::Success | ScenarioKind::Gate => false,
            // A 500 that only the framework chose may still be a refusal of the code's.
            _ if case.status >= Some(500) && case.basis == crate::model::Basis::Source => false,
            _ if case.when.len() > LONGEST_CONDITION => false,
            // A new operation shares the pattern's look-up and permission, not its input or its
            // work.
            _ if study.is_new => {
                case.kind == ScenarioKind::Rejection && matches!(case.status, Some(401 | 403 | 409))
            }
            _ => true,
        });
        let mut seen = rustc_hash::FxHashSet::default();
        cases.retain(|case| seen.insert(case.evidence.first().map(|it| (&it.file, it.line))));
        let mut matcher = study.ranking.terms.matcher();
        cases.sort_by_cached_key(|case| {
            let share = study.ranking.share(matcher.exact(&case.when));
            (
                !case.phrased,
                is_about_input(case),
                -(share * 4.0) as i32,
                case.kind != ScenarioKind::Rejection,
            )
        });
        cases
    }

    /// Guards that the entity's other operations have and this one lacks.
    fn related_cases(&self, blocks: &[&Block], own: &[&Scenario]) -> Vec<String> {
        let Some(operation) = self.study.operation else { return Vec::new() };
        let known: Vec<&Scenario> = operation
            .block
            .iter()
            .flat_map(|it| &it.scenarios)
            .chain(own.iter().copied())
            .collect();
        let is_known = |it: &Scenario| {
            let is_shown = |other: &Scenario| {
                !self.study.is_new
                    || other.status == Some(404)
                    || own.iter().any(|case| case.when == other.when)
            };
            known.iter().any(|other| {
                (other.when == it.when || other.evidence.first() == it.evidence.first())
                    && is_shown(other)
            })
        };
        let mut matcher = self.study.ranking.terms.matcher();
        let mut guards: Vec<(&Scenario, Vec<String>)> = Vec::new();
        for block in
            blocks.iter().filter(|it| it.app == operation.entry.app && !it.entries.is_empty())
        {
            let is_business_rule = |it: &&Scenario| {
                it.kind == ScenarioKind::Rejection
                    && it.phrased
                    && it.when.len() <= LONGEST_CONDITION
                    && !it.when.contains(" is given")
                    && !matches!(it.status, Some(401 | 404 | 500..))
                    && !is_about_input(it)
            };
            for scenario in
                block.scenarios.iter().filter(is_business_rule).filter(|it| !is_known(it))
            {
                match guards.iter_mut().find(|(known, _)| {
                    known.when == scenario.when
                        || known.evidence.first() == scenario.evidence.first()
                }) {
                    Some((_, titles)) => titles.push(title(block)),
                    None => guards.push((scenario, vec![title(block)])),
                }
            }
        }
        let mut weight = |(scenario, titles): &(&Scenario, Vec<String>)| {
            titles.len().min(3)
                + matcher.exact(&scenario.when).count_ones() as usize
                + usize::from(matches!(scenario.status, Some(403 | 409)))
        };
        guards.retain(|guard| weight(guard) > 2);
        guards.sort_by_cached_key(|guard| std::cmp::Reverse(weight(guard)));
        let say = |(scenario, titles): &(&Scenario, Vec<String>)| {
            Some(format!(
                "On {}: {}. {HERE_TOO}",
                some_of(&distinct(titles.clone()), 2),
                self.rule(scenario)?
            ))
        };
        guards.iter().filter_map(say).take(MOST_RELATED_CASES).collect()
    }

    /// Those about the entity that speak of something else in the task too.
    fn invariants(&self, blocks: &[&Block]) -> Vec<String> {
        let mut matcher = self.study.ranking.terms.matcher();
        let of_entity = matcher.exact(self.entity().unwrap_or_default());
        let invariants = blocks.iter().filter(|block| block.kind == BlockKind::Invariant);
        let near = invariants.filter(|block| matcher.exact(&block.name) & !of_entity != 0);
        let say = |block: &&Block| {
            let evidence = block.evidence.first()?;
            Some(format!(
                "{} ({}).",
                block.description.trim_end_matches('.'),
                self.cite(&evidence.file, evidence.line)?
            ))
        };
        near.filter_map(say).take(MOST_INVARIANTS).collect()
    }

    pub(super) fn journey(&self) -> Vec<String> {
        let study = self.study;
        let change = format!("The change: {}", sentence(&study.task.statements[0]));
        let Some(operation) = study.operation else {
            let function = self.changing_functions().first().copied();
            let entries = function.map(|it| study.entries_reaching(it)).unwrap_or_default();
            let entries = distinct(entries.into_iter().map(label));
            let start =
                (!entries.is_empty()).then(|| format!("It starts at {}.", some_of(&entries, 3)));
            let arrival = function
                .and_then(|it| self.located(it))
                .map(|it| format!("The code reaches {it}."));
            return start.into_iter().chain(arrival).chain([change]).collect();
        };
        let target = match study.is_new {
            true => self.new_route().map_or("the new operation".to_owned(), |it| code(&it)),
            false => label(operation.entry),
        };
        let audience = operation.block.and_then(|block| Some(block.audience.as_ref()?.plural()));
        let callers = study.task.actor_phrase().map(|it| crate::words::plural(&it)).or(audience);
        let mut steps =
            vec![format!("{} use {target}.", capitalize(callers.as_deref().unwrap_or("callers")))];
        let gates = self.gates(operation.entry);
        steps.extend(
            (!gates.is_empty())
                .then(|| format!("The request passes {}.", crate::words::list(&gates, "and"))),
        );
        if study.is_new && study.task.verb().is_some() {
            steps.push(format!("The new handler does its work: {}.", study.task.subject()));
        } else {
            steps.push(change);
        }
        let lead = if study.task.restricts() { "If nothing refuses it" } else { "As today" };
        steps.extend(
            self.outcome().filter(|_| !study.is_new).map(|outcome| format!("{lead}, {outcome}.")),
        );
        steps
    }
}

/// Whether a refusal is about the form of a request, not the state of things.
pub(super) fn is_about_input(scenario: &Scenario) -> bool {
    let words = crate::plan::task::lower_words(&scenario.when);
    let of_input = "given body parameter parsed parse malformed input query form payload";
    matches!(scenario.status, Some(400 | 422) | None)
        && words.iter().any(|word| crate::words::terms::is_among(of_input, word))
}
