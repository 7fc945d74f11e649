//! Cross-validation: what looks wrong or could not be followed is flagged, never fixed.

use super::Draft;
use crate::entry::Trigger;
use crate::model::{Level, Machine};
use crate::operation::Behaviour;
use crate::summary::vocabulary::is_state_name;
use crate::summary::world::World;
use crate::words;
use std::collections::BTreeMap;

/// An open route stands out only among at least this many gated ones.
const FEWEST_GATED_SIBLINGS: usize = 3;
/// Routes that must be open for anyone to get in.
const WAYS_IN: &[&str] = &[
    "login", "logout", "signin", "signup", "register", "token", "password", "reset", "recover",
    "recovery", "callback", "webhook", "verify", "confirm", "auth", "oauth", "session", "sessions",
    "health", "public", "invite",
];

pub fn add(world: &World, drafts: &mut [Draft], machines: &[Machine]) {
    machines
        .iter()
        .filter(|machine| is_state_name(&machine.field))
        .for_each(|machine| of_machine(world, drafts, machine));
    of_open_routes(drafts);
    for draft in drafts {
        let Some(function) = draft.function else {
            if let Some(entry) = draft.entry.filter(|entry| entry.handler.is_none()) {
                draft.block.uncertainties.push(format!(
                    "the handler of {} could not be followed",
                    words::code(&entry.label())
                ));
            }
            continue;
        };
        let Some(summary) = world.summary(function) else { continue };
        draft.block.uncertainties.extend(super::comments::at_odds(world, function));
        let name = words::code(&draft.block.enforced);
        if summary.is_cut && draft.entry.is_none() {
            draft
                .block
                .uncertainties
                .push(format!("{name} is too long or too tangled to be read to its end"));
        }
        draft.block.uncertainties.extend(at_odds_with_callee(world, &draft.rules).map(|callee| {
            format!(
                "{name} handles a missing result of {}, whose type says that there always is one",
                words::code(callee)
            )
        }));
    }
}

/// The parts of an operation's path that could not be read.
pub fn of_path(world: &World, behaviour: &Behaviour) -> Vec<String> {
    let unread = behaviour.stages.iter().filter(|it| !it.is_read);
    let names: Vec<String> = unread.map(|it| words::code(&it.middleware.name)).collect();
    let middleware = (!names.is_empty()).then(|| {
        format!("{} may turn requests away, and could not be read", words::list(&names, "and"))
    });
    let cut = behaviour.cuts.first().map(|site| {
        let file = words::code(&world.program[site.file].source.path);
        format!("some code that it reaches in {file} is too large to be read to its end")
    });
    middleware.into_iter().chain(cut).collect()
}

/// A TypeScript or Python function that is declared to return a thing, and that a caller tests for
/// nothing.
fn at_odds_with_callee<'w>(
    world: &'w World,
    rules: &[crate::summary::rule::Rule],
) -> Option<&'w str> {
    use crate::term::Op;
    rules
        .iter()
        .filter(|rule| rule.depth == 0 && rule.outcome.is_rejection())
        .flat_map(|rule| rule.active())
        .find_map(|condition| {
            let (test, holds) = condition.literal();
            let Op::Call(callee) =
                &test.parts.first().filter(|_| test.op == Op::IsSet && !holds)?.op
            else {
                return None;
            };
            let decl = callee.decl.filter(|decl| {
                world.program[decl.file].source.language == crate::ir::Language::Python
                    && world.program[*decl].ty.is_some()
            })?;
            matches!(world.program.type_of_decl(decl), crate::link::Type::Project(..))
                .then(|| world.program[decl].name.as_str())
        })
}

fn of_machine(world: &World, drafts: &mut [Draft], machine: &Machine) {
    let moves = || machine.transitions.iter().filter(|transition| !transition.initial);
    let is_guarded =
        moves().filter(|transition| !transition.from.is_empty()).count() * 2 > moves().count();
    let subject =
        format!("the {}'s {}", words::humanize(&machine.entity), words::humanize(&machine.field));
    let mut note = |by: &crate::model::Transition, text: String| {
        let cites = |draft: &&mut Draft| {
            draft.block.name == by.by && draft.rules.iter().any(|rule| rule.site().line == by.line)
        };
        drafts
            .iter_mut()
            .find(cites)
            .into_iter()
            .for_each(|draft| draft.block.uncertainties.push(text.clone()));
    };
    for open in moves().filter(|transition| is_guarded && transition.from.is_empty()) {
        note(
            open,
            format!(
                "\"{}\" sets {subject} to {} with no check of the state before that \
                 could be traced",
                open.by,
                words::code(&open.to)
            ),
        );
    }
    for first in moves().take(1).filter(|_| is_guarded && machine.chosen_by.is_empty()) {
        let is_set = |state: &&String| {
            machine.transitions.iter().any(|transition| transition.to == **state)
                || is_mentioned_as_value(world, state)
        };
        for state in machine.states.iter().filter(|state| !is_set(state)) {
            note(first, format!("no code sets {subject} to {}", words::code(state)));
        }
    }
}

/// Whether a state is used other than in a comparison, which may be a write that was not traced.
fn is_mentioned_as_value(world: &World, state: &str) -> bool {
    use crate::ir::NodeKind;
    let production = world.program.files.iter().filter(|file| {
        file.source.role != crate::load::Role::Test && file.source.text.contains(state)
    });
    production.map(|file| &file.facts).any(|facts| {
        let names_it = |node: &crate::ir::NodeId| {
            facts.last_name(*node).is_some_and(|name| name == state)
                || matches!(&facts[*node].kind, NodeKind::Text(text) if text == state)
        };
        let is_default = facts
            .decls
            .iter()
            .flat_map(|decl| &decl.params)
            .any(|param| param.default.as_ref().is_some_and(names_it))
            || facts
                .decls
                .iter()
                .any(|decl| decl.name != state && decl.body.as_ref().is_some_and(names_it));
        is_default
            || facts.nodes.iter().any(|node| {
                let mut found = false;
                if !matches!(
                    node.kind,
                    NodeKind::Binary { .. }
                        | NodeKind::Is { .. }
                        | NodeKind::List(_)
                        | NodeKind::Tuple(_)
                ) {
                    node.kind.for_each_child(|child| found |= names_it(&child));
                }
                found
            })
    })
}

/// A route that changes something without the gate that the others in its file have.
fn of_open_routes(drafts: &mut [Draft]) {
    let mut siblings: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (at, draft) in drafts.iter().enumerate() {
        if let Some(Trigger::Route { method, .. }) = draft.entry.map(|entry| &entry.trigger)
            && !matches!(method.as_str(), "GET" | "HEAD" | "OPTIONS" | "ANY")
        {
            siblings.entry(draft.block.handler_file.clone()).or_default().push(at);
        }
    }
    for routes in siblings.into_values() {
        let (gated, open): (Vec<usize>, Vec<usize>) = routes
            .into_iter()
            .filter(|&at| drafts[at].level != Level::Unknown)
            .partition(|&at| drafts[at].level != Level::Public);
        let Some(gate) = gated
            .first()
            .and_then(|&at| drafts[at].entry?.gate())
            .filter(|_| gated.len() >= FEWEST_GATED_SIBLINGS * open.len())
        else {
            continue;
        };
        for at in open {
            let block = &mut drafts[at].block;
            let checks_caller =
                block.scenarios.iter().any(|scenario| matches!(scenario.status, Some(401 | 403)));
            let is_way_in = words::split(&format!("{} {}", block.entries[0], block.name))
                .iter()
                .any(|word| WAYS_IN.contains(&word.as_str()))
                || block.name == "Create user";
            if !checks_caller && !is_way_in {
                block.uncertainties.push(format!(
                    "{} has no gate, while other routes in its file pass {}",
                    words::code(&block.entries[0]),
                    words::code(&gate.name)
                ));
            }
        }
    }
}
