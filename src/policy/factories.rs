//! Makes one policy of a function and the helpers that it chooses between.

use super::{Grant, Policy};
use crate::link::{DeclRef, Meaning};
use crate::summary::run::{Runner, with_arguments};
use crate::summary::world::{World, named_owner};
use crate::term::Term;
use std::collections::BTreeMap;

/// How many calls above a grant its conditions are looked for.
const HIGHEST: usize = 3;

pub fn joined(world: &World, found: Vec<Policy>) -> Vec<Policy> {
    let mut policies: BTreeMap<DeclRef, Policy> = BTreeMap::new();
    found.into_iter().for_each(|it| merge(&mut policies, it));
    for _ in 0..HIGHEST {
        let mut helpers: BTreeMap<DeclRef, Vec<DeclRef>> = BTreeMap::new();
        for home in policies.keys() {
            only_caller(world, *home)
                .into_iter()
                .for_each(|it| helpers.entry(it).or_default().push(*home));
        }
        helpers.retain(|caller, own| own.len() > 1 || policies.contains_key(caller));
        for (caller, own) in helpers {
            lift(world, caller, &own, &mut policies);
        }
    }
    policies.into_values().collect()
}

fn merge(policies: &mut BTreeMap<DeclRef, Policy>, mut new: Policy) {
    match policies.get_mut(&new.home) {
        Some(known) => {
            known.grants.append(&mut new.grants);
            known.unread.append(&mut new.unread);
        }
        None => _ = policies.insert(new.home, new),
    }
}

fn only_caller(world: &World, function: DeclRef) -> Option<DeclRef> {
    let program = world.program;
    let callers = program.callers(function).filter(|it| !program.is_test(*it));
    let mut callers = callers.map(|it| named_owner(program, it));
    let first = callers.next().filter(|it| *it != function && program[*it].kind.is_callable())?;
    callers.all(|it| it == first).then_some(first)
}

/// A helper whose call is never reached keeps a policy of its own.
fn lift(
    world: &World,
    caller: DeclRef,
    helpers: &[DeclRef],
    policies: &mut BTreeMap<DeclRef, Policy>,
) {
    let (program, facts) = (world.program, &world.program[caller.file].facts);
    let helper_at = |node| match program.meaning(node) {
        Meaning::Decl(called) if helpers.contains(called) => Some(*called),
        _ => None,
    };
    let calls =
        facts.node_ids().filter(|it| facts.call(*it).is_some()).map(|it| caller.file.node(it));
    let seen =
        Runner::calls_among(world, caller, calls.filter(|it| helper_at(*it).is_some()).collect());
    let mut lifted = Vec::new();
    for seen in &seen {
        let Some(policy) = helper_at(seen.node).and_then(|it| policies.get(&it)) else { continue };
        let bind = |term: &Term| with_arguments(program, policy.home, &seen.call, term);
        let all = |terms: &[Term]| terms.iter().map(bind).collect();
        let lift = |grant: &Grant| Grant {
            role: grant.role.as_ref().map(bind),
            when: Term::all([seen.when.clone(), bind(&grant.when)]),
            actions: all(&grant.actions),
            subjects: all(&grant.subjects),
            limits: all(&grant.limits),
            ..*grant
        };
        let grants = policy.grants.iter().map(lift).collect();
        lifted.push(Policy {
            unread: policy.unread.clone(),
            ..Policy::new(caller, grants, policy.basis)
        });
    }
    policies.retain(|home, _| seen.iter().all(|it| helper_at(it.node) != Some(*home)));
    lifted.into_iter().for_each(|it| merge(policies, it));
}
