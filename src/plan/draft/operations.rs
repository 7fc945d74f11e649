//! The operations that a task must reach, what each does today, and the guards to copy.

use super::spec::is_about_input;
use super::{Writer, distinct, label, title};
use crate::explain::Lines;
use crate::model::{Block, Change, Level, Scenario, ScenarioKind};
use crate::plan::discover::operations::Operation;
use crate::words::terms::Terms;
use crate::words::{code, counted, list, some_of};

const MOST_FELLOWS: usize = 8;

impl Writer<'_> {
    /// The operation that changes or is followed, then its fellows.
    pub(super) fn operations(&self) -> Vec<String> {
        let study = self.study;
        let is_certain = study.task.restricts() || study.task.seals();
        let lead = |it: &Operation| match is_certain && it.route().is_some() {
            true => "Needs the check too",
            false => "May need a check",
        };
        let pattern = study.operation.filter(|own| {
            study.fellows.iter().all(|fellow| !std::ptr::eq(fellow.entry, own.entry))
        });
        let fellows = study.fellows.iter().take(MOST_FELLOWS).map(|it| (lead(it), *it));
        let say = |(lead, operation): (&str, Operation)| {
            let at = self.line(operation.entry.file, operation.entry.line)?;
            Some(format!("{lead}: {} ({at}) {}.", label(operation.entry), self.today(&operation)))
        };
        pattern.map(|it| ("Today", it)).into_iter().chain(fellows).filter_map(say).collect()
    }

    /// Who may call it, how it refuses and what it writes.
    fn today(&self, operation: &Operation) -> String {
        let access = self.study.access_of(operation.entry);
        let who = match access.level {
            Level::Public => operation.route().map(|_| "is open to anyone".to_owned()),
            Level::SignedIn => Some("is for signed-in callers".to_owned()),
            Level::Privileged => Some(format!(
                "needs {}",
                some_of(&Vec::from_iter(access.needs.iter().map(|it| code(it))), 3)
            )),
            Level::Unknown => Some("has a gate that could not be read".to_owned()),
        };
        let guards: Vec<&Scenario> = operation.scenarios(ScenarioKind::Rejection).collect();
        let mut statuses = distinct(guards.iter().filter_map(|it| it.status));
        statuses.sort_unstable();
        let statuses: Vec<String> = statuses.iter().map(u16::to_string).collect();
        let guards = match statuses.is_empty() {
            _ if guards.is_empty() => "has no guard".to_owned(),
            true => format!("has {}", counted(guards.len(), "guard")),
            false => format!("has {} ({})", counted(guards.len(), "guard"), statuses.join(", ")),
        };
        let writes = operation.block.iter().flat_map(|block| &block.writes).map(|write| {
            let verb = match write.change {
                Change::Create => "creates",
                Change::Save => "saves",
                Change::Update => "updates",
                Change::Delete => "deletes",
            };
            format!("{verb} {}", code(&write.entity))
        });
        let facts = who.into_iter().chain([guards]).chain(distinct(writes).into_iter().take(4));
        list(&Vec::from_iter(facts), "and")
    }

    pub(super) fn which_fellows(&self) -> Option<String> {
        let study = self.study;
        let names = distinct(study.fellows.iter().map(|it| label(it.entry)));
        let (entity, all) = (code(study.stored?), some_of(&names, MOST_FELLOWS));
        (!names.is_empty()).then(|| match study.is_new {
            true => format!(
                "Which of the operations that change {entity} must refuse afterwards: {all}?"
            ),
            false => format!("Is any other way to the same write of {entity} exempt: {all}?"),
        })
    }

    /// The refusal that speaks most of these words, apart from the entity's own name.
    fn guard_about(
        &self,
        words: &str,
        is_wanted: fn(&Scenario) -> bool,
    ) -> Option<(&Block, &Scenario)> {
        let study = self.study;
        let terms = Terms::new(words);
        let mut matcher = terms.matcher();
        let of_entity = matcher.exact(study.stored.unwrap_or_default());
        let own = study.operation?.block?;
        let blocks =
            study.mined.blocks.iter().filter(|it| it.app == own.app && !it.entries.is_empty());
        let guards = blocks.flat_map(|block| block.scenarios.iter().map(move |it| (block, it)));
        let guards = guards.filter(|(_, it)| is_wanted(it) && !is_about_input(it));
        let ranked = guards.filter_map(|(block, it)| {
            let said = matcher.exact(it.message.as_deref().unwrap_or_default());
            let held = ((matcher.exact(&it.when) | said) & !of_entity).count_ones();
            let is_near = block.handler_file == own.handler_file;
            let rank = (held, is_near, std::cmp::Reverse(it.when.len()));
            (held > 0).then_some((rank, block, it))
        });
        ranked.max_by_key(|(rank, ..)| *rank).map(|(_, block, scenario)| (block, scenario))
    }

    /// The check of the caller that is about the task's actor.
    pub(super) fn guard_of_actor(&self) -> Option<String> {
        let task = &self.study.task;
        let actor = task.actor().filter(|actor| !actor.starts_with("user"))?;
        let phrase = task.actor_phrase()?;
        let (block, guard) = self.guard_about(&phrase, |it| it.status == Some(403))?;
        let said = format!("{} {}", guard.when, guard.message.as_deref().unwrap_or_default());
        (Terms::new(actor).matcher().exact(&said) != 0).then_some(())?;
        let (on, how) = (title(block), self.guard_line(guard)?);
        Some(format!("**Copy the check for \"{phrase}\" from {on}**: {how}."))
    }

    /// The operation's last guard for the form of the new one, and any that knows its condition.
    pub(super) fn guards_to_copy(&self, operation: &Operation) -> Vec<String> {
        if !self.study.task.restricts() || self.study.is_new {
            return Vec::new();
        }
        let own = operation.scenarios(ScenarioKind::Rejection).filter(|it| !is_about_input(it));
        let is_in_trail = |it: &&Scenario| {
            let holds = |line| self.study.trail.iter().any(|step| self.study.holds(*step, line));
            it.evidence.first().is_some_and(holds)
        };
        let form = own.filter(is_in_trail).last().and_then(|guard| {
            Some(format!("**Copy the form of its last guard**: {}.", self.guard_line(guard)?))
        });
        let is_refusal = |it: &Scenario| it.kind == ScenarioKind::Rejection;
        let alike = self.guard_about(&self.study.task.condition(), is_refusal);
        let alike = alike.and_then(|(block, guard)| {
            let (on, rule) = (title(block), self.rule(guard)?);
            Some(format!("**See how {on} tests a like condition**: {rule}."))
        });
        form.into_iter().chain(alike).collect()
    }

    fn guard_line(&self, guard: &Scenario) -> Option<String> {
        let evidence = guard.evidence.first()?;
        let lines =
            Lines::new(&self.study.program[self.study.file_at(&evidence.file)?].source.text);
        let statement =
            lines.statement(evidence.line, evidence.kind).filter_map(|it| lines.shown(it));
        let quoted = code(&Vec::from_iter(statement).join(" "));
        let status = guard.status.map(|it| format!(", which answers {it}")).unwrap_or_default();
        Some(format!("{quoted} ({}){status}", self.source_of(guard)?))
    }
}
