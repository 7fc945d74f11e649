//! The codebase analysis: conventions that were seen, and why each file was read.

use super::{Writer, distinct, shown};
use crate::link::{DeclRef, FileId};
use crate::plan::manifest::ReadFile;
use crate::words::{code, list, some_of};

impl Writer<'_> {
    pub(super) fn observations(&self) -> Vec<String> {
        let guides = self.study.guides.iter().filter_map(|guide| self.cite(&guide.path, 1));
        let guides = guides.map(|at| format!("The project has instructions for agents at {at}."));
        let entity = self
            .study
            .entity()
            .and_then(|it| self.located(it))
            .map(|it| format!("The task's subject is declared as {it}."));
        let seen = [self.framework(), self.middleware(), entity, self.life_cycle()];
        seen.into_iter().flatten().chain(self.namesakes()).chain(guides).collect()
    }

    fn framework(&self) -> Option<String> {
        let study = self.study;
        let reaching = || study.entries_reaching(study.changes.first()?.place?).first().copied();
        let entry = study.operation.map(|it| it.entry).or_else(reaching)?;
        let (at, quoted) =
            (self.line(entry.file, entry.line)?, self.quoted_line(entry.file, entry.line)?);
        Some(format!(
            "Entry points are declared with {}, as in {quoted} at {at}.",
            code(&entry.framework)
        ))
    }

    fn middleware(&self) -> Option<String> {
        let middleware = &self.study.operation?.entry.middleware;
        let last = middleware.last()?;
        let names = distinct(
            middleware.iter().filter(|it| !it.name.starts_with('(')).map(|it| code(&it.name)),
        );
        names.first()?;
        Some(format!(
            "Before the handler run {}; the last is applied at {}.",
            list(&names, "and"),
            self.line(last.file, last.line)?
        ))
    }

    fn life_cycle(&self) -> Option<String> {
        let machine = self.machine()?;
        let at = machine.transitions.iter().find_map(|step| self.cite(&step.file, step.line))?;
        let states: Vec<String> = machine.states.iter().map(|state| code(state)).collect();
        let field = code(&format!("{}.{}", machine.entity, machine.field));
        Some(format!(
            "{field} takes the states {}; it is set, for one, at {at}.",
            some_of(&states, 8)
        ))
    }

    /// Functions that are named after the task's rarer words, and so may do part of it already.
    fn namesakes(&self) -> Option<String> {
        let (study, ranking) = (self.study, &self.study.ranking);
        let places = ranking.order.iter().take(15).flat_map(|file| {
            ranking.readings[file.index()].places.iter().map(|it| (file.decl(it.decl), it))
        });
        let is_other = |decl: DeclRef| {
            !study.trail.contains(&decl) && study.changes.iter().all(|it| it.place != Some(decl))
        };
        let mut named: Vec<(f64, DeclRef)> = places
            .filter(|(decl, place)| {
                study.program[*decl].kind.is_callable()
                    && place.name.exact.count_ones() >= 2
                    && is_other(*decl)
            })
            .map(|(decl, place)| {
                (ranking.share(place.name.exact) * (0.5 + 0.5 * place.name_share), decl)
            })
            .filter(|(score, _)| *score >= 0.25)
            .collect();
        named.sort_by(|a, b| b.0.total_cmp(&a.0));
        let found: Vec<String> =
            named.iter().filter_map(|(_, decl)| self.located(*decl)).take(4).collect();
        (!found.is_empty()).then(|| {
            format!(
                "Named after the task's words, and worth a look before writing more: {}.",
                list(&found, "and")
            )
        })
    }

    /// Which of the task's words a declaration holds, or else its file; the rarest first.
    pub(super) fn words_in(&self, file: FileId, place: Option<DeclRef>) -> String {
        let ranking = &self.study.ranking;
        let reading = &ranking.readings[file.index()];
        let found = place
            .and_then(|decl| Some((decl, reading.places.iter().find(|it| it.decl == decl.decl)?)));
        let (holder, mask) = found
            .map_or(("it".to_owned(), reading.present), |(decl, it)| (self.named(decl), it.body));
        let words: Vec<String> =
            ranking.rarest_words(mask).iter().take(4).map(|word| format!("\"{word}\"")).collect();
        if words.is_empty() {
            "its path is like the task's words".to_owned()
        } else {
            format!("{holder} speaks of {}", list(&words, "and"))
        }
    }

    pub(super) fn files_read(&self) -> Vec<String> {
        let say = |file: &ReadFile| {
            let spans = file.spans().filter(|(first, last)| first <= last);
            let mut ranges: Vec<String> = spans
                .map(|(first, last)| shown(&format!("{}:{first}-{last}", file.path)))
                .collect();
            ranges.extend(ranges.is_empty().then(|| shown(&file.path)));
            let role = self.study.file_at(&file.path).and_then(|file| self.role(file));
            format!(
                "{}{}",
                ranges.join(", "),
                role.map(|role| format!(" — {role}")).unwrap_or_default()
            )
        };
        self.manifest.iter().flat_map(|manifest| &manifest.files).map(say).collect()
    }

    fn role(&self, file: FileId) -> Option<String> {
        let study = self.study;
        if study.changes.iter().any(|change| change.file == file) {
            return Some("**changes**".to_owned());
        }
        if study.program[file].source.role == crate::load::Role::Test {
            return Some("tests".to_owned());
        }
        if let Some(entity) = study.entity().filter(|entity| entity.file == file) {
            return Some(format!("declares {}", self.named(entity)));
        }
        let best = study.ranking.best_functions(study.program, file);
        let (function, words) = best.first()?;
        (words.count_ones() > 1).then(|| self.words_in(file, Some(*function)))
    }
}
