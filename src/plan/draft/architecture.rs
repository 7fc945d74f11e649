//! The files that change, the endpoint, and the conventions that decide how it is built.

use super::spec::is_about_input;
use super::{Writer, distinct, label};
use crate::entry::Entry;
use crate::ir::DeclKind;
use crate::link::DeclRef;
use crate::load::Role;
use crate::model::{Scenario, ScenarioKind};
use crate::plan::discover::changes::{Change, Why};
use crate::plan::discover::operations::{Operation, is_parameter};
use crate::words::{code, list, some_of};

impl Writer<'_> {
    pub(super) fn changes(&self) -> Vec<String> {
        let say = |change: &Change| {
            Some(format!(
                "{} — {}",
                self.mention(self.study.path(change.file))?,
                self.reason(change)
            ))
        };
        self.study.changes.iter().filter_map(say).collect()
    }

    fn reason(&self, change: &Change) -> String {
        let study = self.study;
        let operation = study.operation.map(|it| label(it.entry)).unwrap_or_default();
        let place = change.place.map_or("it".to_owned(), |place| self.named(place));
        match (change.why, study.is_new) {
            (Why::Handler, true) => format!("add the handler, beside that of {operation}"),
            (Why::Handler, false) => format!("{place} handles {operation}"),
            (Why::Registration, true) => format!("register the new operation, beside {operation}"),
            (Why::Registration, false) => format!("registers {operation}"),
            (Why::Layer, true) => {
                format!("add a counterpart of {place}, unless that can be reused")
            }
            (Why::Layer, false) => format!("{place} does the work of {operation}"),
            (Why::Checks, _) => {
                format!("add the check to {place}, beside the others of {operation}")
            }
            (Why::Entity, _) => format!("add the field to {place}"),
            (Why::Named, _) => format!(
                "the task names {}",
                self.named_by_task(change).map_or("it".to_owned(), |it| self.named(it))
            ),
            (Why::Words, _) => format!("likely: {}", self.words_in(change.file, change.place)),
        }
    }

    fn named_by_task(&self, change: &Change) -> Option<DeclRef> {
        let names = &self.study.ranking.terms.identifiers;
        change.place.filter(|place| {
            names.iter().any(|name| name.ends_with(self.study.program[*place].name.as_str()))
        })
    }

    /// The route that the task spells out, or else one shaped like the pattern's.
    pub(super) fn new_route(&self) -> Option<String> {
        let task = &self.study.task;
        if let Some((method, path)) = task.route() {
            return Some(format!("{method} {path}"));
        }
        let ((method, path), verb) = (self.study.operation?.route()?, task.verb()?);
        let segments: Vec<&str> = path.trim_end_matches('/').split('/').collect();
        let subject = segments
            .iter()
            .rposition(|segment| is_parameter(segment))
            .filter(|at| at + 2 >= segments.len())?;
        // An action on a thing is a POST, unless the pattern is one that says otherwise.
        let method = if subject + 1 < segments.len() && matches!(method, "PUT" | "PATCH") {
            method
        } else {
            "POST"
        };
        task.methods()
            .is_none()
            .then(|| format!("{method} {}/{verb}", segments[..=subject].join("/")))
    }

    pub(super) fn endpoint(&self) -> Vec<String> {
        let Some(operation) = self.study.operation.filter(|it| it.route().is_some()) else {
            return Vec::new();
        };
        let (entry, name) = (operation.entry, label(operation.entry));
        let declared =
            self.line(entry.file, entry.line).map(|at| format!(" ({at})")).unwrap_or_default();
        let shape = match (self.study.is_new, self.new_route()) {
            (false, _) => format!("Changed: {name}{declared}."),
            (true, Some(route)) if self.study.task.route().is_some() => {
                format!("New: {}, modelled on {name}{declared}.", code(&route))
            }
            (true, Some(route)) => {
                format!("New, as a proposal: {}, shaped like {name}{declared}.", code(&route))
            }
            (true, None) => {
                format!("New, with its path still open. The nearest is {name}{declared}.")
            }
        };
        [shape].into_iter().chain(self.operations()).collect()
    }

    pub(super) fn decisions(&self) -> Vec<String> {
        let Some(operation) = self.study.operation else {
            let starts =
                self.study.changes.iter().take(2).filter_map(|change| self.starting_point(change));
            return starts
                .chain(self.stored_field())
                .chain(self.migration())
                .chain(self.constants())
                .collect();
        };
        let decisions = [
            self.pattern(&operation),
            self.place_of_check(),
            self.gate(&operation),
            self.guard_of_actor(),
            self.validation(&operation),
            self.errors(&operation),
            self.states(),
            self.stored_field(),
            self.migration(),
            self.constants(),
        ];
        decisions.into_iter().flatten().chain(self.guards_to_copy(&operation)).collect()
    }

    fn starting_point(&self, change: &Change) -> Option<String> {
        let place = change.place.filter(|_| change.why != Why::Entity)?;
        let at = self.line(place.file, self.study.program[place].line)?;
        let entries = distinct(self.study.entries_reaching(place).into_iter().map(label));
        let reached = if entries.is_empty() {
            String::new()
        } else {
            format!(", and it is reached from {}", some_of(&entries, 3))
        };
        let why = if self.named_by_task(change).is_some() {
            "the task names it".to_owned()
        } else {
            self.words_in(change.file, Some(place))
        };
        Some(format!("**Start in {}**: {why} ({at}){reached}.", self.named(place)))
    }

    fn pattern(&self, operation: &Operation) -> Option<String> {
        let (entry, name) = (operation.entry, label(operation.entry));
        let steps: Vec<String> =
            self.study.trail.iter().map_while(|step| self.located(*step)).collect();
        let path = match &steps[..] {
            [] => format!("it is declared at {}", self.line(entry.file, entry.line)?),
            [only] => format!("its work is done in {only}"),
            _ => format!("it runs {}", steps.join(" → ")),
        };
        Some(match self.study.is_new {
            true => format!("**Follow {name}**: it is the nearest existing operation, and {path}."),
            false => {
                format!("**Change {name}**: it is the operation nearest to the task, and {path}.")
            }
        })
    }

    fn place_of_check(&self) -> Option<String> {
        let study = self.study;
        let home = study.changes.iter().find(|change| change.why == Why::Checks)?.place?;
        let refusals: Vec<&Scenario> =
            study.operation?.scenarios(ScenarioKind::Rejection).collect();
        let inside = refusals
            .iter()
            .filter(|it| it.evidence.first().is_some_and(|line| study.holds(home, line)))
            .count();
        let at = self.line(home.file, study.program[home].line)?;
        Some(format!(
            "**Check in {}**: it states {inside} of the operation's {} refusals ({at}).",
            self.named(home),
            refusals.len()
        ))
    }

    pub(super) fn gates(&self, entry: &Entry) -> Vec<String> {
        distinct(self.study.gates_of(entry).iter().map(|it| code(it.text)))
    }

    fn gate(&self, operation: &Operation) -> Option<String> {
        let entry = operation.entry;
        let last = self.study.gates_of(entry).pop()?.check;
        let (gates, neighbours) = (self.gates(entry), self.neighbours(entry));
        let sharing = neighbours.iter().filter(|it| self.gates(it) == gates).count();
        let custom = match neighbours.len() {
            0 | 1 => String::new(),
            all if all == sharing => ", like every operation in its file".to_owned(),
            all => format!("; that holds for {sharing} of the {all} operations in its file"),
        };
        let verb = if self.study.is_new { "Stand behind" } else { "Stay behind" };
        let at = self.cite(&last.file, last.line)?;
        Some(format!("**{verb} {}**: {} does ({at}){custom}.", list(&gates, "and"), label(entry)))
    }

    fn validation(&self, operation: &Operation) -> Option<String> {
        let study = self.study;
        if study.task.restricts()
            || study.is_new && study.task.methods().is_none_or(|it| it == "DELETE")
        {
            return None;
        }
        let checks = operation
            .scenarios(ScenarioKind::Rejection)
            .filter(|it| matches!(it.status, Some(400 | 422)));
        let held: Vec<(DeclRef, &Scenario)> =
            checks.filter_map(|it| Some((self.holder_of(it)?, it))).collect();
        let count = |holder: DeclRef| held.iter().filter(|(other, _)| *other == holder).count();
        let &(holder, scenario) = held.iter().rev().max_by_key(|(holder, _)| count(*holder))?;
        let (at, status) = (self.source_of(scenario)?, scenario.status?);
        Some(format!(
            "**Validate input as {} does**: it holds most input checks of {} \
             ({at}), and they answer {status}.",
            self.named(holder),
            label(operation.entry)
        ))
    }

    /// The function, type or schema that states a rule.
    fn holder_of(&self, scenario: &Scenario) -> Option<DeclRef> {
        let (study, evidence) = (self.study, scenario.evidence.first()?);
        let file = study.file_at(&evidence.file)?;
        let is_holder = |it: &DeclRef| {
            let is_own =
                !study.program[*it].name.is_empty() && study.program[*it].kind != DeclKind::Field;
            (is_own || study.trail.contains(it)) && study.holds(*it, evidence)
        };
        study.program[file].facts.decl_ids().map(|id| file.decl(id)).filter(is_holder).last()
    }

    /// The operation's own refusals, or else those of its neighbours.
    pub(super) fn refusals<'o>(&'o self, operation: &Operation<'o>) -> Vec<&'o Scenario> {
        let file = operation.block.map(|block| &block.handler_file);
        let beside =
            self.study.mined.blocks.iter().filter(|block| Some(&block.handler_file) == file);
        let all = operation.block.into_iter().chain(beside).flat_map(|block| &block.scenarios);
        all.filter(|it| {
            it.kind == ScenarioKind::Rejection && it.status.is_none_or(|status| status < 500)
        })
        .collect()
    }

    fn errors(&self, operation: &Operation) -> Option<String> {
        let mut refusals = self.refusals(operation);
        let mut seen = rustc_hash::FxHashSet::default();
        refusals.retain(|it| {
            (it.status.is_some() || it.error.is_some())
                && !is_about_input(it)
                && seen.insert(it.status)
        });
        let example = |it: &&Scenario| {
            let how = match &it.error {
                Some(error) => format!("{} ({})", code(error), self.source_of(it)?),
                None => self.quoted_refusal(it)?,
            };
            Some(it.status.map_or(how.clone(), |status| format!("{status} by {how}")))
        };
        let examples: Vec<String> = refusals.iter().filter_map(example).take(3).collect();
        let handler = operation.entry.error_handlers.first().and_then(|it| {
            let function = &self.study.program[it.function];
            let name = if function.name.is_empty() {
                "a handler".to_owned()
            } else {
                self.named(it.function)
            };
            Some(format!(
                "; {name} ({}) turns errors into responses",
                self.line(it.function.file, function.line)?
            ))
        });
        (!examples.is_empty()).then(|| {
            format!(
                "**Refuse as the code around it does**: {}{}.",
                examples.join("; "),
                handler.unwrap_or_default()
            )
        })
    }

    /// A guard that opens a block refuses on the line below.
    fn quoted_refusal(&self, scenario: &Scenario) -> Option<String> {
        let evidence = scenario.evidence.first()?;
        let file = self.study.file_at(&evidence.file)?;
        let opens_block =
            self.quoted_line(file, evidence.line)?.trim_end_matches('`').ends_with(['{', ':']);
        let line = evidence.line + u32::from(opens_block);
        Some(format!("{} ({})", self.quoted_line(file, line)?, self.line(file, line)?))
    }

    fn states(&self) -> Option<String> {
        let machine =
            self.machine().filter(|_| self.study.is_new && self.study.task.methods().is_none())?;
        let say = |step: &crate::model::Transition| {
            let from: Vec<String> = step.from.iter().map(|state| code(state)).collect();
            let from = if from.is_empty() { "any state".to_owned() } else { list(&from, "or") };
            Some(format!("{from} → {} ({})", code(&step.to), self.cite(&step.file, step.line)?))
        };
        let steps = distinct(
            machine.transitions.iter().filter(|step| !step.initial).filter_map(say).take(6),
        );
        let field = code(&format!("{}.{}", machine.entity, machine.field));
        (!steps.is_empty()).then(|| {
            format!("**Fit the life cycle of {field}**: today it goes {}.", steps.join("; "))
        })
    }

    pub(super) fn growing_entity(&self) -> Option<DeclRef> {
        self.study.changes.iter().find(|change| change.why == Why::Entity)?.place
    }

    fn stored_field(&self) -> Option<String> {
        let (program, entity) = (self.study.program, self.growing_entity()?);
        let fields =
            program.members(entity).iter().filter(|it| program[**it].kind == DeclKind::Field);
        let last = *fields.max_by_key(|it| {
            program[**it].body.is_some() || !program[**it].annotations.is_empty()
        })?;
        let (quoted, at) = (
            self.quoted_line(last.file, program[last].line)?,
            self.line(last.file, program[last].line)?,
        );
        Some(format!(
            "**Declare the field on {}**: its others are written like {quoted} ({at}).",
            self.named(entity)
        ))
    }

    /// The last migration that mentions the entity, in the folder of migrations nearest to it.
    fn migration(&self) -> Option<String> {
        let (program, entity) = (self.study.program, self.growing_entity()?);
        let (own, name) = (self.study.path(entity.file), program[entity].name.to_lowercase());
        let code = program
            .files
            .iter()
            .filter(|it| it.source.role != Role::Test)
            .map(|it| (&it.source.path, &it.source.text));
        let all = code.chain(program.documents.iter().map(|it| (&it.path, &it.text)));
        let migrations =
            all.filter(|(path, _)| path.contains("migrat") || path.contains("alembic/"));
        let mentions = migrations.filter_map(|(path, text)| {
            Some((path, text.lines().position(|line| line.to_lowercase().contains(&name))?))
        });
        let nearness =
            |path: &str| path.split('/').zip(own.split('/')).take_while(|(a, b)| a == b).count();
        let (path, line) = mentions.max_by_key(|(path, _)| nearness(path))?;
        Some(format!(
            "**Add a migration**: {} has had them before, as at {}.",
            self.named(entity),
            self.cite(path, line as u32 + 1)?
        ))
    }

    /// Settings and limits that are named after much of the task.
    fn constants(&self) -> Option<String> {
        let (program, ranking) = (self.study.program, &self.study.ranking);
        let places = ranking.order.iter().take(10).flat_map(|file| {
            ranking.readings[file.index()].places.iter().map(|it| (file.decl(it.decl), it))
        });
        let is_setting = |decl: DeclRef| {
            let value = program[decl].body.map(|node| &program[decl.file.node(node)].kind);
            matches!(program[decl].kind, DeclKind::Variable | DeclKind::Field)
                && matches!(value, Some(crate::ir::NodeKind::Number(_)))
        };
        let named =
            places.filter(|(decl, place)| is_setting(*decl) && place.name.exact.count_ones() >= 2);
        let say = |(decl, _): (DeclRef, _)| {
            Some(format!(
                "{} ({})",
                self.quoted_line(decl.file, program[decl].line)?,
                self.line(decl.file, program[decl].line)?
            ))
        };
        let found: Vec<String> = named.filter_map(say).take(2).collect();
        (!found.is_empty()).then(|| {
            format!(
                "**Look at the existing value first**: there is already {}.",
                list(&found, "and")
            )
        })
    }
}
