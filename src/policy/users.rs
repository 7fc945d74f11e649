//! Which operations consult which policies.

use super::Policy;
use crate::ir::{DeclId, DeclKind};
use crate::link::{DeclRef, Meaning, Program};
use crate::operation::Behaviour;
use crate::summary::world::{World, named_owner};
use crate::term::{Op, Term};
use rustc_hash::{FxHashMap, FxHashSet};

/// How many calls may lie between a step of an operation and a policy that it is said to consult.
const FARTHEST: usize = 3;

pub struct Users<'p> {
    program: &'p Program,
    policies: &'p [Policy],
    /// Places among the policies, by the functions and classes that lead to them.
    leading: FxHashMap<DeclRef, Vec<usize>>,
}

impl<'p> Users<'p> {
    pub fn new(world: &'p World, policies: &'p [Policy]) -> Self {
        let program = world.program;
        let mut readers = readers(world, policies);
        let mut leading: FxHashMap<DeclRef, Vec<usize>> = FxHashMap::default();
        for (at, policy) in
            policies.iter().enumerate().filter(|it| it.1.home.decl != DeclId::MODULE)
        {
            let mut layer = readers.remove(&policy.home).unwrap_or_default();
            layer.extend(program.members(policy.home).iter().chain([&policy.home]));
            let mut seen: FxHashSet<DeclRef> = layer.iter().copied().collect();
            for _ in 0..FARTHEST {
                let callers = layer.iter().flat_map(|it| program.callers(*it));
                layer = callers.filter(|it| seen.insert(*it)).collect();
            }
            seen.into_iter().for_each(|it| leading.entry(it).or_default().push(at));
        }
        Users { program, policies, leading }
    }

    /// Places among the policies, in order.
    pub fn consulted_by(&self, behaviour: &Behaviour) -> Vec<usize> {
        let entry = behaviour.entries[0];
        let rules = behaviour.stages.iter().flat_map(|it| &it.rules).chain(&behaviour.rules);
        let refusals: Vec<_> = rules.filter(|it| it.outcome.is_rejection()).collect();
        let steps =
            entry.middleware.iter().flat_map(|it| [it.function, it.class]).chain([entry.handler]);
        let steps = steps.flatten().flat_map(|it| [it, named_owner(self.program, it)]);
        let led = steps.filter_map(|it| self.leading.get(&it)).flatten().copied();
        let mut found: Vec<usize> = led.filter(|_| !refusals.is_empty()).collect();
        let tests = || refusals.iter().flat_map(|it| it.active());
        for (at, policy) in self.policies.iter().enumerate() {
            let is_asked = |test: &Term| test.contains(|it| self.asks(policy, it));
            found.extend(
                (policy.home.decl == DeclId::MODULE && tests().any(is_asked)).then_some(at),
            );
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Grants that are registered on start-up are asked for by their action and their subject.
    fn asks(&self, policy: &Policy, call: &Term) -> bool {
        let Op::Call(_) = call.op else { return false };
        let is_given = |subject: &Term| match subject.op {
            Op::Global(_, Some(class)) => {
                call.parts.last().is_some_and(|it| it.label.entity == Some(class))
            }
            _ => call.parts.contains(subject),
        };
        policy.grants.iter().any(|grant| {
            grant.actions.iter().any(|it| call.parts.contains(it))
                && (grant.subjects.is_empty() || grant.subjects.iter().any(is_given))
        })
    }
}

/// The functions that read each table.
fn readers(world: &World, policies: &[Policy]) -> FxHashMap<DeclRef, Vec<DeclRef>> {
    let program = world.program;
    let is_table = |it: &DeclRef| matches!(program[*it].kind, DeclKind::Variable | DeclKind::Field);
    let tables = policies.iter().map(|it| it.home).filter(is_table);
    let mut readers: FxHashMap<DeclRef, Vec<DeclRef>> = tables.map(|it| (it, Vec::new())).collect();
    let is_wanted = !readers.is_empty();
    for file in program.file_ids().filter(|it| is_wanted && world.is_read(*it)) {
        for node in program[file].facts.node_ids().map(|it| file.node(it)) {
            if let Meaning::Decl(read) = program.meaning(node)
                && let Some(own) = readers.get_mut(read)
            {
                let owner = file.decl(program[node].owner);
                own.extend([owner, named_owner(program, owner)]);
            }
        }
    }
    readers
}
