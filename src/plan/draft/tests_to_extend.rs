//! The test plan: the tests that already reach this code, and the cases that have none.

use super::{Writer, distinct, label};
use crate::link::{DeclRef, FileId};
use crate::load::Role;
use crate::model::ScenarioKind;
use crate::words::terms::Terms;
use crate::words::{code, some_of};

impl Writer<'_> {
    pub(super) fn tests(&self) -> Vec<String> {
        let study = self.study;
        let places = study
            .changes
            .iter()
            .filter_map(|change| change.place)
            .chain(study.trail.iter().copied());
        let functions = distinct(places.filter(|place| study.program[*place].kind.is_callable()));
        let mut bullets: Vec<String> =
            functions.iter().filter_map(|function| self.direct_tests(*function)).take(3).collect();
        let is_handler_tested =
            study.trail.first().is_some_and(|it| self.direct_tests(*it).is_some());
        bullets.extend(self.anchored_tests().filter(|_| !is_handler_tested));
        if bullets.is_empty() {
            let names: Vec<String> =
                functions.iter().map(|function| self.named(*function)).collect();
            bullets.extend((!names.is_empty()).then(|| {
                format!(
                    "No test was found that directly calls {}.",
                    crate::words::list(&names, "or")
                )
            }));
        }
        let nearest = self.nearest_test_file().and_then(|file| self.mention(study.path(file)));
        let nearest = nearest
            .filter(|path| !bullets.iter().any(|bullet| bullet.contains(path.trim_matches('`'))));
        bullets.extend(nearest.map(|path| format!("Nearest by name and words: {path}.")));
        bullets.extend(self.manual_check());
        bullets
    }

    /// Tests in a file named after the function's own are about it; others may only use it to set
    /// up.
    fn direct_tests(&self, function: DeclRef) -> Option<String> {
        let (study, program) = (self.study, self.study.program);
        let tests: Vec<DeclRef> =
            program.callers(function).filter(|it| program.is_test(*it)).collect();
        let own = Terms::new(&format!("{} {}", study.path(function.file), program[function].name));
        let mut matcher = own.matcher();
        let mut nearness = |it: DeclRef| {
            matcher.exact(study.path(it.file)).count_ones()
                + matcher.exact(&program[it].name).count_ones()
        };
        let best = *tests.iter().rev().max_by_key(|it| nearness(**it))?;
        let at = self.line(best.file, program[best].line)?;
        let name = match program[best].name.is_empty() {
            true => format!("the tests at {at}"),
            false => format!("{} ({at})", self.named(best)),
        };
        let more = if tests.len() > 1 {
            format!(", one of {} that call", tests.len())
        } else {
            ", which calls".to_owned()
        };
        let verb = if study.is_new { "model the new test on" } else { "extend" };
        Some(format!("Unit: {verb} {name}{more} {}.", self.named(function)))
    }

    /// The tests that the miner tied to the operation's scenarios.
    fn anchored_tests(&self) -> Option<String> {
        let operation = self.study.operation?;
        let block = operation.block?;
        let tests =
            block.scenarios.iter().filter_map(|it| it.test.as_ref()).chain(&block.verified_by);
        let tests = distinct(tests.map(|test| code(test)));
        tests.first()?;
        let verb =
            if self.study.is_new { "model the new tests on those" } else { "extend the tests" };
        Some(format!("Integration: {verb} of {}: {}.", label(operation.entry), some_of(&tests, 3)))
    }

    fn nearest_test_file(&self) -> Option<FileId> {
        let (study, ranking) = (self.study, &self.study.ranking);
        let change = study.changes.first()?;
        let own = &study.program[change.file].source;
        let name = change.place.map_or("", |place| &study.program[place].name);
        let stem = own.path.rsplit_once('.').map_or(&*own.path, |(stem, _)| stem);
        let names = Terms::new(&format!(
            "{} {name}",
            stem.rsplit('/').take(2).collect::<Vec<_>>().join(" ")
        ));
        let (mut of_change, mut of_task) = (names.matcher(), ranking.terms.matcher());
        let is_test = |file: &FileId| {
            study.program[*file].source.role == Role::Test
                && study.program[*file].source.language == own.language
        };
        let scored = study.program.file_ids().filter(is_test).map(|file| {
            let path = study.path(file);
            let likeness =
                f64::from(of_change.exact(path).count_ones()) / names.all.len().max(1) as f64;
            let base = of_change.name(path.rsplit('/').next().unwrap_or(path)).1;
            (
                likeness
                    + base
                    + ranking.share(of_task.exact(path))
                    + ranking.share(ranking.readings[file.index()].present),
                file,
            )
        });
        scored
            .filter(|(score, _)| *score >= 1.0)
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, file)| file)
    }

    fn manual_check(&self) -> Option<String> {
        let operation = self.study.operation.filter(|_| self.study.is_new)?;
        let (status, gate) = operation
            .scenarios(ScenarioKind::Gate)
            .filter_map(|it| Some((it.status?, it)))
            .last()?;
        Some(format!("Manual: see that the new operation answers {status} when {}.", gate.when))
    }
}
