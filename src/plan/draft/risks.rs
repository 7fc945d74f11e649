//! What else the change touches: other callers, ways round a new check, and mined rules.

use super::{Writer, distinct, label, title};
use crate::entry::Entry;
use crate::link::DeclRef;
use crate::model::{Block, Scenario};
use crate::words::some_of;

impl Writer<'_> {
    pub(super) fn risks(&self) -> Vec<String> {
        let functions = self.changing_functions();
        let creators = self.creators();
        let callers = functions.iter().filter_map(|function| self.other_callers(*function));
        self.ways_round()
            .into_iter()
            .chain(creators)
            .chain(callers)
            .chain(self.rules_at_risk(&functions))
            .collect()
    }

    fn creators(&self) -> Option<String> {
        let entity = self.growing_entity()?;
        let callers = self.some_callers(&self.callers_of(entity))?;
        Some(format!(
            "{} is constructed by {callers}, which may have to set the new field.",
            self.named(entity)
        ))
    }

    fn is_other_entry(&self, entry: &Entry) -> bool {
        self.study.operation.is_none_or(|own| own.entry.handler != entry.handler)
    }

    fn callers_of(&self, function: DeclRef) -> Vec<DeclRef> {
        let program = self.study.program;
        let handler = self.study.trail.first().copied();
        let is_own = |it: DeclRef| {
            self.study.trail.contains(&it)
                || handler.is_some_and(|own| program.outwards(own).any(|around| around == it))
        };
        program
            .callers(function)
            .filter(|it| *it != function && !program.is_test(*it) && !is_own(*it))
            .collect()
    }

    fn some_callers(&self, callers: &[DeclRef]) -> Option<String> {
        let mut shown: Vec<String> =
            callers.iter().filter_map(|it| self.located(*it)).take(3).collect();
        let rest = callers.len() - shown.len();
        shown.first()?;
        shown.extend((rest > 0).then(|| format!("{rest} more")));
        Some(crate::words::list(&shown, "and"))
    }

    fn other_callers(&self, function: DeclRef) -> Option<String> {
        let callers = self.some_callers(&self.callers_of(function))?;
        let entries =
            self.study.entries_reaching(function).into_iter().filter(|it| self.is_other_entry(it));
        let entries = distinct(entries.map(label));
        let reach = if entries.is_empty() {
            String::new()
        } else {
            format!(", so a change to it reaches {}", some_of(&entries, 4))
        };
        let also = if self.study.operation.is_some() { "also " } else { "" };
        Some(format!("{} is {also}called by {callers}{reach}.", self.named(function)))
    }

    /// Entry points that get to the operation's lower layers without passing the new check.
    fn ways_round(&self) -> Option<String> {
        let study = self.study;
        let home = *self.changing_functions().first().filter(|_| study.task.restricts())?;
        let checked = study.entries_reaching(home);
        let below = study.trail.iter().position(|step| *step == home).map_or(1, |at| at + 1);
        study.trail.iter().skip(below).rev().find_map(|layer| {
            let entries = study.entries_reaching(*layer).into_iter();
            let unchecked = distinct(
                entries
                    .filter(|it| !checked.iter().any(|other| std::ptr::eq(*other, *it)))
                    .map(label),
            );
            unchecked.first()?;
            Some(format!(
                "**A check in {} can be bypassed**: {} is also reached from {}, and \
                 no call of the check was found on the way.",
                self.named(home),
                self.located(*layer)?,
                some_of(&unchecked, 5)
            ))
        })
    }

    fn rules_at_risk(&self, functions: &[DeclRef]) -> Vec<String> {
        let study = self.study;
        let say = |function: &DeclRef| {
            let is_inside = |it: &&Scenario| {
                it.evidence.first().is_some_and(|line| study.holds(*function, line))
            };
            let holders: Vec<&Block> = study
                .mined
                .blocks
                .iter()
                .filter(|block| block.scenarios.iter().any(|it| is_inside(&it)))
                .collect();
            let mut scenarios: Vec<&Scenario> =
                holders.iter().flat_map(|block| &block.scenarios).filter(is_inside).collect();
            // A rule that several operations share counts once, and as tested if it is for any.
            scenarios.sort_by_key(|it| (it.evidence.first(), it.test.is_none()));
            scenarios.dedup_by_key(|it| it.evidence.first());
            let untested = scenarios.iter().filter(|it| it.test.is_none()).count();
            let tests = if untested == scenarios.len() {
                "no test of that was found".to_owned()
            } else if untested == 0 {
                "each has a test".to_owned()
            } else {
                format!("no test was found for {untested}")
            };
            let count = format!(
                "{} mined {}",
                scenarios.len(),
                if scenarios.len() == 1 { "rule" } else { "rules" }
            );
            let titles = distinct(holders.into_iter().map(title));
            titles.first()?;
            Some(format!(
                "{} states {count} of {}; {tests}.",
                self.located(*function)?,
                some_of(&titles, 3)
            ))
        };
        functions.iter().filter_map(say).collect()
    }
}
