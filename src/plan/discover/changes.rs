//! Which files a task would change, and in which declaration.

use crate::ir::DeclKind;
use crate::link::{DeclRef, FileId};
use crate::load::Role;
use crate::model::ScenarioKind;
use crate::plan::study::Study;
use crate::words::terms::Terms;

/// A ranked file is named as changing only if it is at least this likely, next to the best.
const LIKELY: f64 = 0.4;
const MOST_BY_WORDS: usize = 3;
const MUCH_OF_A_TASK: f64 = 0.4;

#[derive(Clone, Copy)]
pub struct Change {
    pub file: FileId,
    pub place: Option<DeclRef>,
    pub why: Why,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Why {
    Named,
    Handler,
    Registration,
    /// A step of the operation's trail.
    Layer,
    /// Where the operation's other checks are.
    Checks,
    Entity,
    Words,
}

impl Study<'_> {
    pub(in crate::plan) fn find_changes(&self) -> Vec<Change> {
        let mut changes = self.in_operation();
        changes
            .extend(self.entity().filter(|_| self.task.adds_field()).map(|it| at(it, Why::Entity)));
        let named =
            self.ranking.order.iter().filter(|file| self.is_spelled(**file, &self.ranking.terms));
        let named: Vec<Change> = named.map(|file| self.in_file(*file, Why::Named)).collect();
        // A name that many files declare singles out none of them.
        changes.extend(
            named.iter().filter(|_| named.len() <= 2 * self.ranking.terms.identifiers.len()),
        );
        let cuts = Terms::new(&self.task.cuts.join("\n"));
        changes.retain(|change| self.may_change(change.file, &cuts));
        if changes.is_empty() || self.operation.is_some() && !self.is_new && !self.task.restricts()
        {
            changes.extend(self.richest_callee().filter(|it| self.may_change(it.file, &cuts)));
            changes.extend(self.by_words(&cuts));
        }
        let mut seen = rustc_hash::FxHashSet::default();
        changes.retain(|change| seen.insert(change.file));
        changes
    }

    fn in_operation(&self) -> Vec<Change> {
        let Some(operation) = self.operation else { return Vec::new() };
        let entry = operation.entry;
        let registration = Change { file: entry.file, place: None, why: Why::Registration };
        let Some((&handler, layers)) = self.trail.split_first() else { return vec![registration] };
        if self.is_new {
            let own = [at(handler, Why::Handler), registration];
            return own
                .into_iter()
                .chain(layers.iter().map(|layer| at(*layer, Why::Layer)))
                .collect();
        }
        if self.task.restricts() {
            return vec![
                self.home_of_checks().map_or(at(handler, Why::Handler), |it| at(it, Why::Checks)),
            ];
        }
        let layers = layers.iter().filter(|it| {
            self.task.adds_field() || self.ranking.likelihood(it.file) >= LIKELY / 2.0
        });
        let registration =
            self.task.removes().then_some(registration).filter(|_| self.task.route().is_some());
        [at(handler, Why::Handler)]
            .into_iter()
            .chain(registration)
            .chain(layers.map(|it| at(*it, Why::Layer)))
            .collect()
    }

    /// The operation's own function that states most of its refusals.
    pub(in crate::plan) fn home_of_checks(&self) -> Option<DeclRef> {
        let refusals =
            self.operation?.scenarios(ScenarioKind::Rejection).filter_map(|it| it.evidence.first());
        let refusals: Vec<_> = refusals.collect();
        let own = self.below(*self.trail.first()?).into_iter().map(|(function, _)| function);
        let own =
            own.filter(|it| self.trail.contains(it) || self.program.callers(*it).count() <= 4);
        let counted =
            own.map(|it| (refusals.iter().filter(|line| self.holds(it, line)).count(), it));
        counted.filter(|(count, _)| *count > 0).max_by_key(|(count, _)| *count).map(|(_, it)| it)
    }

    /// Of all that the operation runs, the function that holds most of the task, if that is much.
    fn richest_callee(&self) -> Option<Change> {
        let share = |function: DeclRef| {
            let place = self.ranking.readings[function.file.index()]
                .places
                .iter()
                .find(|it| it.decl == function.decl);
            place.map_or(0.0, |it| self.ranking.share(it.body))
        };
        let below = self.below(*self.trail.first()?).into_iter().skip(1);
        let (share, function) =
            below.map(|(it, _)| (share(it), it)).max_by(|a, b| a.0.total_cmp(&b.0))?;
        (share >= MUCH_OF_A_TASK).then(|| at(function, Why::Words))
    }

    fn by_words(&self, cuts: &Terms) -> Vec<Change> {
        let reached = self.trail.first().map(|handler| self.below(*handler));
        let is_reached = |file: FileId| {
            reached.as_ref().is_none_or(|all| all.iter().any(|(it, _)| it.file == file))
        };
        let files = self.ranking.order.iter().copied().filter(|file| self.may_change(*file, cuts));
        let files: Vec<FileId> = files.take(MOST_BY_WORDS).collect();
        let least = files.first().map_or(0.0, |best| LIKELY * self.ranking.likelihood(*best));
        let likely = files
            .into_iter()
            .filter(|file| self.ranking.likelihood(*file) >= least && is_reached(*file));
        likely.map(|file| self.in_file(file, Why::Words)).collect()
    }

    fn in_file(&self, file: FileId, why: Why) -> Change {
        let best =
            self.ranking.best_functions(self.program, file).first().map(|(function, _)| *function);
        Change { file, place: self.spelled_in(file, &self.ranking.terms).or(best), why }
    }

    fn may_change(&self, file: FileId, cuts: &Terms) -> bool {
        self.program[file].source.role == Role::Production && !self.is_spelled(file, cuts)
    }

    /// Whether the text names the file, its folder or something that it declares.
    fn is_spelled(&self, file: FileId, terms: &Terms) -> bool {
        let path = format!("/{}/", self.path(file));
        let is_path = |name: &String| {
            name.contains(['.', '/'])
                && path.contains(&format!("/{}/", name.trim_start_matches("./").trim_matches('/')))
                && !name.starts_with('/')
        };
        terms.identifiers.iter().any(is_path) || self.spelled_in(file, terms).is_some()
    }

    fn spelled_in(&self, file: FileId, terms: &Terms) -> Option<DeclRef> {
        let is_spelled = |decl: &DeclRef| {
            let own = &self.program[*decl];
            let fits = |name: &String| {
                *name == own.name || name.ends_with(own.name.as_str()) && *name == self.name(*decl)
            };
            !own.name.is_empty()
                && own.kind != DeclKind::Field
                && terms.identifiers.iter().any(fits)
        };
        self.program[file].facts.decl_ids().map(|id| file.decl(id)).find(is_spelled)
    }

    /// The type with fields that the task's subject names.
    pub(in crate::plan) fn entity(&self) -> Option<DeclRef> {
        let subject = Terms::new(&self.task.subject());
        let mut matcher = subject.matcher();
        let language = self.program
            [self.trail.first().map(|it| it.file).or(self.ranking.order.first().copied())?]
        .source
        .language;
        let files =
            self.ranking.order.iter().filter(|it| self.program[**it].source.language == language);
        let places = files.flat_map(|file| {
            self.ranking.readings[file.index()].places.iter().map(|it| file.decl(it.decl))
        });
        let types = places.filter(|it| {
            self.program[*it].kind.is_type()
                && self.program[it.file].source.role == Role::Production
        });
        let sized = types.filter_map(|class| {
            let (found, share) = matcher.name(&self.program[class].name);
            let fields = self
                .program
                .members(class)
                .iter()
                .filter(|it| self.program[**it].kind == DeclKind::Field)
                .count();
            (share >= 1.0 && fields > 1).then_some(((found.exact.count_ones(), fields), class))
        });
        sized.max_by_key(|(size, _)| *size).map(|(_, class)| class)
    }
}

fn at(place: DeclRef, why: Why) -> Change {
    Change { file: place.file, place: Some(place), why }
}
