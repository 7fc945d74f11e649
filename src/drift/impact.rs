//! Whom a change matters to.

use super::finding::Impact;
use crate::model::{Admission, Block, Fact, FactKind, Level};
use crate::spec::Recorded;
use crate::words::{code, list};

pub struct AccessChange {
    pub was: String,
    pub now: String,
    pub impact: Vec<Impact>,
    /// The same for all routes whose access changes alike.
    pub cause: String,
}

/// "the role `admin`".
fn needs(names: &[&crate::ir::Name], are_roles: bool) -> String {
    let noun = if are_roles { "role" } else { "permission" };
    let ending = if names.len() == 1 { "" } else { "s" };
    format!("the {noun}{ending} {}", list(&Vec::from_iter(names.iter().map(|it| code(it))), "and"))
}

/// What follows the name of a route.
pub fn admits(admission: &Admission) -> String {
    match admission.level {
        _ if !admission.needs.is_empty() => {
            format!("needs {}", needs(&Vec::from_iter(&admission.needs), admission.are_roles))
        }
        Level::Public => "is open to anyone".to_owned(),
        Level::SignedIn => "needs a signed-in caller".to_owned(),
        Level::Privileged => "needs a privilege".to_owned(),
        Level::Unknown => "has no check of the caller that could be followed".to_owned(),
    }
}

pub fn of_access(was: &Admission, now: &Admission, entries: &[String]) -> Option<AccessChange> {
    let rank = |it: &Admission| match it.level {
        Level::Public | Level::Unknown => 0,
        Level::SignedIn => 1,
        Level::Privileged => 2,
    };
    let lost: Vec<_> = was.needs.iter().filter(|it| !now.needs.contains(it)).collect();
    let has_gained = now.needs.iter().any(|it| !was.needs.contains(it));
    // Several roles are mostly alternatives, and several permissions all needed.
    let are_alternatives = was.are_roles && rank(was) == rank(now);
    let (is_wider, is_narrower) = if are_alternatives {
        (has_gained, !lost.is_empty())
    } else {
        (!lost.is_empty(), has_gained)
    };
    let impact = [
        (is_wider || rank(now) < rank(was), Impact::AccessLoosened),
        (is_narrower || rank(now) > rank(was), Impact::AccessTightened),
    ];
    let impact: Vec<Impact> = impact.iter().filter(|it| it.0).map(|it| it.1).collect();
    let (route, before, after) = (code(entries.first()?), admits(was), admits(now));
    let after = match () {
        _ if impact.is_empty() => return None,
        _ if !lost.is_empty() && !has_gained && !are_alternatives => {
            format!("no longer needs {}, and {after}", needs(&lost, was.are_roles))
        }
        _ => after,
    };
    let cause = format!("{before} {after}");
    Some(AccessChange {
        was: format!("{route} {before}"),
        now: format!("{route} {after}"),
        impact,
        cause,
    })
}

pub fn of_facts(lost: &[&Recorded], gained: &[&Fact], block: &Block) -> Vec<Impact> {
    use FactKind::*;
    let lost_of = |kind| lost.iter().filter(move |it| it.print.kind == kind).map(|it| it.print);
    let gained_of = |kind| gained.iter().filter(move |it| it.print.kind == kind).map(|it| it.print);
    let (has_lost, has_gained) =
        (|kind| lost_of(kind).next().is_some(), |kind| gained_of(kind).next().is_some());
    // A refusal with more tests refuses fewer callers. With as many, it refuses others.
    let fewest =
        |all: &mut dyn Iterator<Item = crate::model::Print>| all.map(|it| it.tests()).min();
    let (was, now) = (fewest(&mut lost_of(Gate)), fewest(&mut gained_of(Gate)));
    let is_late = gained.iter().any(|it| it.print.kind == Order);
    let is_route = block.watch.admission.is_some();
    let is_demanded = |fact: &&Fact| fact.print.kind == Input && is_required(block, &fact.label);
    let breaks = [Input, Output, Answer].into_iter().any(has_lost)
        || has_gained(Check)
        || gained.iter().any(is_demanded);
    let all = [
        (
            has_gained(Grant) || was.is_some() && now.is_none_or(|now| Some(now) >= was),
            Impact::AccessLoosened,
        ),
        (
            has_lost(Grant) || now.is_some() && was.is_none_or(|was| Some(was) >= now),
            Impact::AccessTightened,
        ),
        (is_route && breaks, Impact::BreaksClients),
        (
            is_late || [Write, Value].into_iter().any(|it| has_lost(it) || has_gained(it)),
            Impact::Data,
        ),
    ];
    all.iter().filter(|it| it.0).map(|it| it.1).collect()
}

fn is_required(block: &Block, input: &str) -> bool {
    block.contract.inputs.iter().any(|item| item.is_required && item.name == input)
}
