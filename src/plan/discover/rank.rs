//! Ranks files by how likely a task is to change them.
//!
//! A file's score is a weighted sum of signals, read as a log of odds. The weights of text, paths,
//! symbols and size were fitted to the commits of public repositories (see docs/plans.md).

use super::operations::Operation;
use super::reading::{self, Place, Reading};
use crate::entry::Entry;
use crate::ir::DeclKind;
use crate::link::{DeclRef, File, FileId, Program};
use crate::load::Role;
use crate::model::Mined;
use crate::words::terms::{Mask, Match, Matcher, Terms, bits, is_among};
use rayon::prelude::*;

const FILES_PER_JOB: usize = 256;
/// Code in these folders mentions much and is seldom what a task changes.
const PERIPHERAL: &str = "migration migrations migrate alembic example examples fixtures mock \
    mocks scripts docs benches benchmarks testdata";

pub struct Ranking {
    pub terms: Terms,
    /// By file, tests included.
    pub readings: Vec<Reading>,
    /// The files outside tests that hold some term, best first.
    pub order: Vec<FileId>,
    /// Each term's, pair's and identifier's share of the task. The rarer, the larger; those of the
    /// terms add up to 1.
    weights: Vec<f64>,
    pair_weights: Vec<f64>,
    identifier_weights: Vec<f64>,
    average_length: f64,
    scores: Vec<f64>,
}

/// A path that could break out of a code span is never written into a plan.
pub fn is_citable(path: &str) -> bool {
    !path.contains(|c: char| c.is_control() || c == '`')
}

fn highest(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(0.0, f64::max)
}

impl Ranking {
    pub fn new(program: &Program, entries: &[Entry], mined: &Mined, task: &str) -> Ranking {
        let mut ranking = Ranking::weigh(program, Terms::new(task));
        let mut matcher = ranking.terms.matcher();
        // The `api` of "api: fix paging" names a part of the project.
        let label = task.split_once(": ").filter(|(label, _)| label.len() < 30);
        let label = label.map_or(0, |(label, _)| matcher.exact(label));
        let score = |(file, reading): (&File, &Reading)| {
            ranking.text_score(reading)
                + ranking.path_score(&file.source.path, label, &mut matcher)
                + ranking.symbol_score(file, reading)
                + prior(file, reading)
        };
        let mut scores: Vec<f64> = program.files.iter().zip(&ranking.readings).map(score).collect();
        ranking.add_entries(program, entries, &mut scores);
        ranking.add_rules(program, mined, &mut scores);
        let is_candidate = |file: &FileId| {
            let (source, reading) = (&program[*file].source, &ranking.readings[file.index()]);
            let is_touched =
                reading.counts.iter().any(|count| *count > 0.0) || matcher.exact(&source.path) != 0;
            source.role != Role::Test && is_touched && is_citable(&source.path)
        };
        let mut order: Vec<FileId> = program.file_ids().filter(is_candidate).collect();
        order.sort_by(|a, b| scores[b.index()].total_cmp(&scores[a.index()]));
        (ranking.order, ranking.scores) = (order, scores);
        ranking
    }

    fn weigh(program: &Program, terms: Terms) -> Ranking {
        let read_all = |files: &[File]| {
            let mut matcher = terms.matcher();
            files.iter().map(|file| reading::read(file, &terms, &mut matcher)).collect::<Vec<_>>()
        };
        let readings: Vec<Reading> =
            program.files.par_chunks(FILES_PER_JOB).flat_map_iter(read_all).collect();
        let both = program.files.iter().zip(&readings);
        let counted: Vec<&Reading> =
            both.filter(|(file, _)| file.source.role != Role::Test).map(|(_, it)| it).collect();
        let files = counted.len().max(1) as f64;
        let rarities = |count: usize, holds: fn(&Reading, usize) -> bool| -> Vec<f64> {
            let holders =
                (0..count).map(|at| counted.iter().filter(|it| holds(it, at)).count() as f64);
            holders.map(|n| if n == 0.0 { 0.0 } else { ((files + 1.0) / (n + 0.5)).ln() }).collect()
        };
        let weights = rarities(terms.all.len(), |it, at| it.counts[at] > 0.0);
        let total = weights.iter().sum::<f64>().max(f64::EPSILON);
        let shares =
            |rarities: Vec<f64>| rarities.into_iter().map(|it| (it / total).min(1.0)).collect();
        Ranking {
            weights: shares(weights),
            pair_weights: shares(rarities(terms.pairs.len(), |it, at| it.pairs[at] > 0)),
            identifier_weights: shares(rarities(terms.identifiers.len(), |it, at| {
                it.identifiers[at]
            })),
            average_length: (counted.iter().map(|it| f64::from(it.length)).sum::<f64>() / files)
                .max(1.0),
            order: Vec::new(),
            scores: Vec::new(),
            terms,
            readings,
        }
    }

    fn text_score(&self, reading: &Reading) -> f64 {
        let damping = 4.0 * (0.4 + 0.6 * f64::from(reading.length) / self.average_length);
        let counts = reading.counts.iter().map(|count| f64::from(*count));
        let bm25: f64 = counts
            .zip(&self.weights)
            .map(|(count, weight)| weight * count / (count + damping))
            .sum();
        let pairs = reading.pairs.iter().map(|count| f64::from(*count));
        let pairs: f64 = pairs
            .zip(&self.pair_weights)
            .map(|(count, weight)| weight * count / (count + 1.0))
            .sum();
        let spelled = reading.identifiers.iter().zip(&self.identifier_weights);
        let spelled: f64 = spelled.filter(|(is_held, _)| **is_held).map(|(_, weight)| weight).sum();
        3.5 * bm25
            + 2.8 * self.share(reading.present)
            + 1.5 * pairs
            + 2.1 * spelled
            + 0.3 * self.share(reading.in_strings)
    }

    fn path_score(&self, path: &str, label: Mask, matcher: &mut Matcher) -> f64 {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let (in_name, name_share) =
            matcher.name(name.rsplit_once('.').map_or(name, |(stem, _)| stem));
        let (in_folder, _) = matcher.name(folder);
        let (in_parent, parent_share) = matcher.name(folder.rsplit('/').next().unwrap_or(folder));
        let labelled = f64::from(((in_name.exact | in_folder.exact) & label).count_ones())
            / f64::from(label.count_ones().max(1));
        let is_spelled = |it: &String| {
            it.contains('.')
                && path
                    .strip_suffix(it.as_str())
                    .is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
        };
        let is_peripheral = folder.split('/').any(|part| is_among(PERIPHERAL, part));
        1.6 * self.closeness(in_name)
            + 1.3 * name_share
            + 2.6 * self.closeness(in_folder)
            + 2.1 * parent_share * self.share(in_parent.exact).sqrt()
            + 2.5 * labelled
            + 4.0 * f64::from(self.terms.identifiers.iter().any(is_spelled))
            - 1.2 * f64::from(is_peripheral)
    }

    fn symbol_score(&self, file: &File, reading: &Reading) -> f64 {
        let symbols =
            || reading.places.iter().filter(|it| file.facts[it.decl].kind != DeclKind::Field);
        let is_declared = |name: &str| {
            name.split('.')
                .any(|part| part.len() > 3 && symbols().any(|it| file.facts[it.decl].name == part))
        };
        let declared = self.terms.identifiers.iter().zip(&self.identifier_weights);
        let declared: f64 =
            declared.filter(|(name, _)| is_declared(name)).map(|(_, weight)| weight).sum();
        0.6 * self.share(symbols().fold(0, |mask, it| mask | it.name.exact))
            + 1.4 * highest(symbols().map(|it| self.name_fit(it)))
            + 3.8 * declared
    }

    /// Favours the language that serves the entry points, and handlers of routes with the task's
    /// words.
    fn add_entries(&self, program: &Program, entries: &[Entry], scores: &mut [f64]) {
        let mut matcher = self.terms.matcher();
        let (mut fits, mut languages) =
            (vec![0.0; scores.len()], std::collections::BTreeMap::new());
        for entry in entries.iter().filter(|entry| Operation::is_served(entry)) {
            let file = entry.handler.map_or(entry.file, |handler| handler.file);
            fits[file.index()] = self.share(matcher.exact(&entry.label())).max(fits[file.index()]);
            *languages.entry(program[file].source.language).or_insert(0.0) += 1.0;
        }
        let most = highest(languages.values().copied()).max(1.0);
        for ((score, fit), file) in scores.iter_mut().zip(fits).zip(&program.files) {
            *score += 0.5 * fit
                + 3.0 * languages.get(&file.source.language).map_or(0.0, |count| count / most);
        }
    }

    /// Favours the files that state a rule whose condition has the task's words.
    fn add_rules(&self, program: &Program, mined: &Mined, scores: &mut [f64]) {
        let mut matcher = self.terms.matcher();
        let mut fits = vec![0.0; scores.len()];
        for scenario in mined.blocks.iter().flat_map(|block| &block.scenarios) {
            if let Some(file) = scenario.evidence.first().and_then(|it| file_at(program, &it.file))
            {
                fits[file.index()] =
                    self.share(matcher.exact(&scenario.when)).max(fits[file.index()]);
            }
        }
        scores.iter_mut().zip(fits).for_each(|(score, fit)| *score += 0.5 * fit);
    }

    pub fn share(&self, mask: Mask) -> f64 {
        bits(mask).map(|term| self.weights[term]).sum()
    }

    fn closeness(&self, found: Match) -> f64 {
        self.share(found.exact) + 0.4 * self.share(found.loose & !found.exact)
    }

    fn name_fit(&self, place: &Place) -> f64 {
        self.closeness(place.name) * (0.5 + 0.5 * place.name_share)
    }

    fn body_fit(&self, place: &Place) -> f64 {
        (self.share(place.body) + self.share(place.repeated)) / 2.0
    }

    /// The odds that the task changes this file, over those of the best.
    pub fn likelihood(&self, file: FileId) -> f64 {
        let best = self.order.first().map_or(f64::INFINITY, |best| self.scores[best.index()]);
        (self.scores[file.index()] - best).exp().min(1.0)
    }

    /// With the terms that each holds. Of two that hold as much, the shorter is the more about
    /// them.
    pub fn best_functions(&self, program: &Program, file: FileId) -> Vec<(DeclRef, Mask)> {
        let facts = &program[file].facts;
        let fit = |place: &Place| {
            let lines = facts[place.decl].end_line.saturating_sub(facts[place.decl].line);
            1.5 * self.name_fit(place) + self.body_fit(place) / (1.0 + f64::from(lines) / 300.0)
        };
        let places = self.readings[file.index()].places.iter();
        let mut functions: Vec<&Place> =
            places.filter(|it| facts[it.decl].kind.is_callable()).collect();
        functions.sort_by(|a, b| fit(b).total_cmp(&fit(a)));
        functions.into_iter().map(|place| (file.decl(place.decl), place.body)).collect()
    }

    pub fn rarest_words(&self, mask: Mask) -> Vec<&str> {
        let mut terms: Vec<usize> = bits(mask).collect();
        terms.sort_by(|a, b| self.weights[*b].total_cmp(&self.weights[*a]));
        terms.into_iter().map(|term| self.terms.all[term].word.as_str()).collect()
    }

    pub fn absent_words(&self) -> Vec<&str> {
        let terms = self.terms.all.iter().zip(&self.weights);
        terms.filter(|(_, weight)| **weight == 0.0).map(|(term, _)| term.word.as_str()).collect()
    }

    /// Whether the code holds no more of the task than a stray word, which names nothing in it.
    pub fn finds_nothing(&self) -> bool {
        let is_evidence = |file: &FileId| {
            let reading = &self.readings[file.index()];
            reading.present.count_ones() > 1
                || reading.places.iter().any(|it| it.name.exact != 0 && it.name_share >= 0.5)
        };
        let is_mostly_absent = 2 * self.absent_words().len() > self.terms.all.len();
        self.order.is_empty() || is_mostly_absent && !self.order.iter().any(is_evidence)
    }
}

pub fn file_at(program: &Program, path: &str) -> Option<FileId> {
    let found = program.files.binary_search_by(|file| file.source.path.as_str().cmp(path));
    found.ok().map(|at| FileId(at as u32))
}

/// Files with much logic change most, and generated ones are not edited.
fn prior(file: &File, reading: &Reading) -> f64 {
    0.35 * f64::from(reading.length).ln_1p() + 0.1 * f64::from(reading.branches).ln_1p()
        - 1.5 * f64::from(file.source.role == Role::Generated)
}
