//! Finds the existing operation nearest to a task, and follows it down through the layers.

use crate::entry::{Entry, EntryKind, Trigger};
use crate::link::DeclRef;
use crate::model::{Block, EvidenceKind, Level, Scenario, ScenarioKind};
use crate::plan::study::Study;
use crate::words::terms::{Mask, Matcher, Terms, bits, is_among};
use rustc_hash::FxHashMap;

/// The least `fit` at which a task is taken to be about an operation.
const CONVINCING_FIT: f64 = 0.3;
/// The least `fit` at which a task names an operation outright.
const NAMING_FIT: f64 = 0.75;
/// A function with more callers than this is a utility, not a layer of one operation.
const MOST_CALLERS: usize = 15;
const MOST_LAYERS: usize = 4;

#[derive(Clone, Copy)]
pub struct Operation<'a> {
    pub entry: &'a Entry,
    pub block: Option<&'a Block>,
    /// How much of the task's subject its path and names spell, from 0 to 1.
    fit: f64,
    /// How well the code behind it holds the task's words, from 0 to 1.
    support: f64,
    pub score: f64,
}

impl<'a> Operation<'a> {
    /// An export is only there to be called; the others are ways in.
    pub fn is_served(entry: &Entry) -> bool {
        !matches!(entry.trigger, Trigger::Other { kind: EntryKind::Export, .. })
    }

    pub(super) fn unranked(entry: &'a Entry, block: &'a Block) -> Self {
        Operation { entry, block: Some(block), fit: 0.0, support: 0.0, score: 0.0 }
    }

    pub fn route(&self) -> Option<(&'a str, &'a str)> {
        match &self.entry.trigger {
            Trigger::Route { method, path, .. } => Some((method, path)),
            Trigger::Other { .. } => None,
        }
    }

    pub fn scenarios(&self, kind: ScenarioKind) -> impl Iterator<Item = &'a Scenario> + use<'a> {
        self.block.into_iter().flat_map(|block| &block.scenarios).filter(move |it| it.kind == kind)
    }

    fn answers_to(&self, methods: &str) -> bool {
        self.route().is_some_and(|(method, _)| is_among(methods, method))
    }

    /// Whether it is the route that a task spells out, whose prefix may have been left off.
    fn is_route(&self, (method, path): (&str, &str)) -> bool {
        self.route().is_some_and(|(own, own_path)| {
            (own == method || own == "ANY") && shape(own_path).ends_with(&shape(path))
        })
    }
}

pub fn is_parameter(segment: &str) -> bool {
    segment.starts_with(['{', ':', '<', '['])
}

fn shape(path: &str) -> Vec<&str> {
    let segments = path.split('?').next().unwrap_or(path).split('/').filter(|it| !it.is_empty());
    segments.map(|segment| if is_parameter(segment) { "{}" } else { segment }).collect()
}

impl<'a> Study<'a> {
    fn names_of(&self, entry: &Entry) -> String {
        let label = entry.label();
        let fixed = label.split([' ', '/']).skip(1).filter(|segment| !is_parameter(segment));
        let handler = entry.handler.filter(|it| !self.program[*it].name.is_empty());
        let handler = handler.map_or("", |it| &self.program[it].name);
        fixed.chain([handler]).collect::<Vec<_>>().join(" ")
    }

    pub(in crate::plan) fn choose_operation(&mut self) {
        self.candidates = self.rank_operations();
        let Some(&best) = self.candidates.first() else { return };
        let verb_is_served = || {
            let verb = Terms::new(&self.task.verb().unwrap_or_default());
            verb.matcher().exact(&self.names_of(best.entry)) != 0
                || best.fit > 0.6
                    && self.task.methods().is_some_and(|it| it != "GET" && best.answers_to(it))
        };
        self.is_new = match self.task.route() {
            Some(route) => !best.is_route(route),
            None => {
                self.task.asks_for_entry_point()
                    || !self.task.only_adjusts() && !self.task.restricts() && !verb_is_served()
            }
        };
        let is_certain = self.task.route().is_some() || self.task.asks_for_entry_point();
        // The words of a condition may lead to other code than that of the operation which is
        // named.
        let is_named = best.fit >= NAMING_FIT || self.kinship(best.block) > 0.0;
        let is_supported = self.is_new || best.support >= 0.2 || self.task.restricts() && is_named;
        let is_convincing = best.fit >= CONVINCING_FIT && is_supported;
        // A new field belongs to its entity, not to whichever operation has the entity's name.
        let is_about_entity = self.task.adds_field() && self.entity().is_some();
        self.operation = (is_certain || is_convincing && !is_about_entity).then_some(best);
        self.is_new &= self.operation.is_some();
    }

    fn rank_operations(&self) -> Vec<Operation<'a>> {
        let subject = Terms::new(&format!(
            "{} {}",
            self.task.subject(),
            self.task.route().map_or("", |it| it.1)
        ));
        let mut matcher = subject.matcher();
        let entries: Vec<&Entry> =
            self.entries.iter().filter(|entry| Operation::is_served(entry)).collect();
        let matches: Vec<_> =
            entries.iter().map(|entry| matcher.name(&self.names_of(entry))).collect();
        let weight = |term: usize| {
            let holders = matches
                .iter()
                .filter(|(found, _)| (found.exact | found.loose) >> term & 1 == 1)
                .count();
            // A word that no operation has may be just what is new, so it counts for little.
            if holders == 0 {
                0.6
            } else {
                (2.0 + entries.len() as f64 / holders as f64).ln().sqrt()
            }
        };
        let weights: Vec<f64> = (0..subject.all.len()).map(weight).collect();
        let share = |mask: Mask| {
            bits(mask).map(|term| weights[term]).sum::<f64>() / weights.iter().sum::<f64>().max(1.0)
        };
        let blocks: FxHashMap<(&str, &str), &Block> = (self.mined.blocks.iter())
            .flat_map(|block| {
                block.entries.iter().map(move |label| ((block.app.as_str(), label.as_str()), block))
            })
            .collect();
        let (reach, methods) = (self.reach_of_best_places(), self.task.methods());
        let mut operations = Vec::new();
        for (entry, (found, precision)) in entries.into_iter().zip(matches.iter().copied()) {
            let fit = (share(found.exact) + 0.6 * share(found.loose & !found.exact))
                * (0.6 + 0.4 * precision);
            let reached = entry.handler.and_then(|it| reach.get(&it)).copied().unwrap_or(0.0);
            let likelihood =
                self.ranking.likelihood(entry.handler.map_or(entry.file, |it| it.file));
            let block = blocks.get(&(entry.app.as_str(), entry.label().as_str())).copied();
            let mut operation =
                Operation { entry, block, fit, support: reached.max(likelihood), score: 0.0 };
            operation.score = fit
                + 0.25 * reached
                + 0.15 * likelihood
                + self.likeness(&operation, methods)
                + self.kinship(block)
                + self.welcome(entry);
            let is_wanted =
                fit > 0.0 || self.task.route().is_some() || self.task.asks_for_entry_point();
            operations.extend(is_wanted.then_some(operation));
        }
        operations.sort_by(|a, b| b.score.total_cmp(&a.score));
        operations
    }

    /// An operation for the task's actor is a better pattern, and one for other roles a worse one.
    fn welcome(&self, entry: &'a Entry) -> f64 {
        if self.task.verb().is_none() {
            0.0
        } else if self.gates_of(entry).iter().any(|gate| self.admits_actor(gate)) {
            0.2
        } else if self.access_of(entry).level == Level::Privileged {
            -0.15
        } else {
            0.0
        }
    }

    /// What an operation's method and the shape of its path add to its score.
    fn likeness(&self, operation: &Operation, methods: Option<&str>) -> f64 {
        let is_action = operation.route().is_some_and(|(_, path)| {
            matches!(
                shape(path)[..],
                [.., "{}", last] if last != "{}" && !crate::words::is_plural(last)
            )
        });
        let points = |holds: bool, points: f64| if holds { points } else { 0.0 };
        let is_own_verb = self.task.verb().is_some() && methods.is_none();
        match (self.task.route(), methods) {
            (Some(route), _) if operation.is_route(route) => 5.0,
            (Some((method, path)), _) => {
                let is_alike = operation.route().is_some_and(|(_, own)| {
                    shape(own)
                        .iter()
                        .rev()
                        .zip(shape(path).iter().rev())
                        .all(|(a, b)| (*a == "{}") == (*b == "{}"))
                });
                points(operation.answers_to(method), 0.3) + points(is_alike, 0.2)
            }
            (None, Some(methods)) => {
                points(operation.answers_to(methods), 0.2)
                    + points(operation.answers_to(&methods[..methods.len().min(9)]), 0.1)
            }
            (None, None) => {
                points(
                    (is_own_verb || self.task.restricts())
                        && operation.answers_to("POST PUT PATCH ANY"),
                    0.2,
                ) + points(is_own_verb && is_action, 0.2)
            }
        }
    }

    /// For each function, how near it is to calling one of those that hold the task's words best.
    fn reach_of_best_places(&self) -> FxHashMap<DeclRef, f64> {
        let mut reach = FxHashMap::default();
        for &file in self.ranking.order.iter().take(5) {
            for (place, _) in self.ranking.best_functions(self.program, file).into_iter().take(2) {
                for (caller, distance) in self.above(place) {
                    let nearness = self.ranking.likelihood(file) * 0.75_f64.powi(distance as i32);
                    let known = reach.entry(caller).or_insert(0.0);
                    *known = nearness.max(*known);
                }
            }
        }
        reach
    }

    pub(in crate::plan) fn follow_operation(&self) -> Vec<DeclRef> {
        let Some(operation) = self.operation else { return Vec::new() };
        let mut trail = Vec::from_iter(operation.entry.handler);
        let own_words = Terms::new(&self.names_of(operation.entry));
        let mut matcher = own_words.matcher();
        while let Some(&at) = trail.last().filter(|_| trail.len() < MOST_LAYERS) {
            let callees =
                self.program.callees(at).filter(|it| !trail.contains(it) && self.is_layer(*it));
            let scored = callees.map(|callee| {
                (self.share_of_work(callee, &operation, &own_words, &mut matcher), callee)
            });
            match scored.filter(|(score, _)| *score >= 0.6).max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((_, callee)) => trail.push(callee),
                None => break,
            }
        }
        trail
    }

    fn is_layer(&self, function: DeclRef) -> bool {
        let callers = self.program.callers(function).filter(|it| !self.program.is_test(*it));
        self.program[function].body.is_some()
            && self.program[function.file].source.role == crate::load::Role::Production
            && callers.count() <= MOST_CALLERS
    }

    /// A layer is named after the operation, states its rules, or makes its change.
    fn share_of_work(
        &self,
        function: DeclRef,
        operation: &Operation,
        own_words: &Terms,
        matcher: &mut Matcher,
    ) -> f64 {
        let name = &self.program[function].name;
        let (found, precision) = matcher.name(name);
        let recall = f64::from(found.exact.count_ones()) / own_words.all.len().max(1) as f64;
        let cited = operation
            .block
            .into_iter()
            .flat_map(|block| &block.scenarios)
            .flat_map(|it| &it.evidence);
        let kinds: Vec<EvidenceKind> =
            cited.filter(|it| self.holds(function, it)).map(|it| it.kind).collect();
        let changes_state = kinds
            .iter()
            .any(|kind| matches!(kind, EvidenceKind::Effect | EvidenceKind::Transition));
        let is_check = crate::words::split(name)
            .iter()
            .any(|word| is_among("validate exists is has check new", word));
        recall + 0.5 * precision + 0.1 * kinds.len().min(3) as f64 + 0.4 * f64::from(changes_state)
            - 0.4 * f64::from(is_check)
    }
}
