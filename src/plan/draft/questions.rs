//! What the task leaves open and the code cannot settle.

use super::{Writer, distinct, label};
use crate::plan::discover::changes::Why;
use crate::words::terms::Terms;
use crate::words::{code, list, some_of};

/// An operation that scores this near to the best could just as well be meant.
const RIVALLING: f64 = 0.85;

impl Writer<'_> {
    pub(super) fn questions(&self) -> Vec<String> {
        let task = &self.study.task;
        let number = task
            .lacks_a_number()
            .then(|| "What is the limit? The task gives no number.".to_owned());
        let questions = [
            self.which_operation(),
            self.which_fellows(),
            self.which_path(),
            self.who_may(),
            self.which_states(),
            number,
            self.which_status(),
            self.existing_records(),
            self.unknown_words(),
        ];
        questions.into_iter().flatten().collect()
    }

    fn which_operation(&self) -> Option<String> {
        let study = self.study;
        let Some(best) = study.operation else {
            let is_guess = study.changes.iter().all(|change| change.why == Why::Words);
            return is_guess.then(|| {
                "Are these the right files? The task fits no operation and names \
                 nothing in the code, so they were chosen by its words. Name a file \
                 or function in a revision to steer the plan."
                    .to_owned()
            });
        };
        let rivals = study.candidates.iter().filter(|it| {
            it.score >= RIVALLING * best.score && it.entry.handler != best.entry.handler
        });
        let rivals = distinct(rivals.map(|it| label(it.entry)));
        (!study.is_new && !rivals.is_empty()).then(|| {
            format!(
                "Does this apply to {} too? The task's words fit about as well there as on {}.",
                some_of(&rivals, 3),
                label(best.entry)
            )
        })
    }

    fn which_path(&self) -> Option<String> {
        let study = self.study;
        study.operation.filter(|_| study.is_new && study.task.route().is_none())?.route()?;
        Some(match self.new_route() {
            Some(route) => format!(
                "Is {} the right route, and what does it answer? The task gives neither.",
                code(&route)
            ),
            None => "Which method and path does the new operation get, and what does it answer?"
                .to_owned(),
        })
    }

    fn who_may(&self) -> Option<String> {
        let study = self.study;
        let entry = study.operation.filter(|_| study.is_new)?.entry;
        let (name, own) = (label(entry), self.gates(entry));
        if own.is_empty() {
            return Some(format!(
                "Who may call it? No gate was found in front of {name}, the pattern."
            ));
        }
        if study.gates_of(entry).iter().any(|gate| study.admits_actor(gate))
            || self.guard_of_actor().is_some()
        {
            return None;
        }
        let standing = format!("{name} stands behind {}", list(&own, "and"));
        if let Some(actor) = study.task.actor().filter(|actor| !actor.starts_with("user")) {
            let mut gates = study.entries.iter().flat_map(|it| study.gates_of(it));
            let known = gates.find(|gate| study.admits_actor(gate)).and_then(|gate| {
                Some(format!(
                    "; there is also {} ({})",
                    code(gate.text),
                    self.cite(&gate.check.file, gate.check.line)?
                ))
            });
            return Some(format!(
                "Is it for \"{actor}\" alone? {standing}{}.",
                known.unwrap_or_default()
            ));
        }
        let others = distinct(
            self.neighbours(entry)
                .into_iter()
                .flat_map(|it| self.gates(it))
                .filter(|it| !own.contains(it)),
        );
        (!others.is_empty()).then(|| {
            format!(
                "Who may call it? {standing}, but operations beside it use {}.",
                some_of(&others, 3)
            )
        })
    }

    fn which_states(&self) -> Option<String> {
        let machine = self
            .machine()
            .filter(|_| self.study.is_new && self.study.task.methods() != Some("GET"))?;
        let states: Vec<String> = machine.states.iter().map(|state| code(state)).collect();
        Some(format!(
            "In which states of {} is it allowed: {}?",
            code(&machine.entity),
            list(&states, "or")
        ))
    }

    fn which_status(&self) -> Option<String> {
        let study = self.study;
        let operation = study.operation.filter(|_| study.task.restricts())?;
        let statuses = self
            .refusals(&operation)
            .into_iter()
            .filter_map(|it| it.status)
            .filter(|it| !matches!(it, 401 | 404));
        let statuses: Vec<String> = distinct(statuses).iter().map(u16::to_string).collect();
        let is_stated = statuses.iter().any(|status| study.task.wish().contains(status.as_str()));
        (!is_stated && statuses.len() > 1).then(|| {
            format!(
                "Which status does the refusal get? The code around it uses {}.",
                list(&statuses, "and")
            )
        })
    }

    fn existing_records(&self) -> Option<String> {
        let entity = self.growing_entity()?;
        Some(format!(
            "Is the field optional, and what value does each existing {} get?",
            self.named(entity)
        ))
    }

    fn unknown_words(&self) -> Option<String> {
        let study = self.study;
        let subject = Terms::new(&study.task.subject());
        let is_new_verb =
            |word: &str| study.is_new && study.task.verb() == Some(crate::words::singular(word));
        let absent = study
            .ranking
            .absent_words()
            .into_iter()
            .filter(|word| subject.matcher().exact(word) != 0 && !is_new_verb(word));
        // A participle tells what goes wrong; it is no name for anything.
        let absent = absent.filter(|word| !word.ends_with("ing") && !word.ends_with("ed"));
        let absent: Vec<String> = absent.map(|word| format!("\"{word}\"")).collect();
        (!absent.is_empty()).then(|| {
            format!(
                "No source file says {}. Is that new, or does the code have another word for it?",
                list(&absent, "or")
            )
        })
    }
}
