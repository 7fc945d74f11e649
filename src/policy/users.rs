//! Which operations consult which policies.

use super::Policy;
use crate::ir::{DeclId, DeclKind, NodeKind};
use crate::link::{DeclRef, Meaning, NodeRef, Program};
use crate::operation::Behaviour;
use crate::summary::world::{World, named_owner};
use crate::term::Op;
use rustc_hash::{FxHashMap, FxHashSet};

/// How many calls may lie between a step of an operation and a policy that it is said to consult.
const FARTHEST: usize = 3;

pub struct Users<'p> {
    program: &'p Program,
    /// Places among the policies, by the functions and classes that lead to them.
    leading: FxHashMap<DeclRef, Vec<usize>>,
}

impl<'p> Users<'p> {
    pub fn new(world: &'p World, policies: &[Policy]) -> Self {
        let program = world.program;
        let mut askers = askers(world, policies);
        let mut leading: FxHashMap<DeclRef, Vec<usize>> = FxHashMap::default();
        for (at, Policy { home, .. }) in policies.iter().enumerate() {
            let mut layer = askers.remove(home).unwrap_or_default();
            // What is registered on start-up is also asked by whatever describes a result.
            let is_registered = home.decl == DeclId::MODULE;
            layer.extend(program.members(*home).iter().chain([home]).filter(|_| !is_registered));
            let mut seen: FxHashSet<DeclRef> = layer.iter().copied().collect();
            for _ in 0..if is_registered { 1 } else { FARTHEST } {
                let callers = layer.iter().flat_map(|it| program.callers(*it));
                layer = callers.filter(|it| seen.insert(*it)).collect();
            }
            seen.into_iter().for_each(|it| leading.entry(it).or_default().push(at));
        }
        Users { program, leading }
    }

    /// Places among the policies, in order.
    pub fn consulted_by(&self, behaviour: &Behaviour) -> Vec<usize> {
        let entry = behaviour.entries[0];
        let mut rules = behaviour.stages.iter().flat_map(|it| &it.rules).chain(&behaviour.rules);
        let may_refuse = rules.any(|it| it.outcome.is_rejection());
        let steps =
            entry.middleware.iter().flat_map(|it| [it.function, it.class]).chain([entry.handler]);
        let steps = steps.flatten().flat_map(|it| [it, named_owner(self.program, it)]);
        let led = steps.filter(|_| may_refuse).filter_map(|it| self.leading.get(&it));
        let mut found: Vec<usize> = led.flatten().copied().collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}

/// By each policy's home, the functions that read its table or ask for one of its registered
/// grants.
fn askers(world: &World, policies: &[Policy]) -> FxHashMap<DeclRef, Vec<DeclRef>> {
    let program = world.program;
    let is_table = |it: &DeclRef| matches!(program[*it].kind, DeclKind::Variable | DeclKind::Field);
    let tables: FxHashSet<DeclRef> = policies.iter().map(|it| it.home).filter(is_table).collect();
    let mut registered: FxHashMap<(&str, Option<DeclRef>), DeclRef> = FxHashMap::default();
    for policy in policies.iter().filter(|it| it.home.decl == DeclId::MODULE) {
        for grant in &policy.grants {
            let classes = grant.subjects.iter().filter_map(|it| match it.op {
                Op::Global(_, Some(class)) => Some(Some(class)),
                _ => None,
            });
            for class in classes.chain(grant.subjects.is_empty().then_some(None)) {
                let actions = grant.actions.iter().filter_map(|it| it.as_text());
                registered.extend(actions.map(|it| ((it.as_str(), class), policy.home)));
            }
        }
    }
    let asked_at = |node: NodeRef| {
        let facts = &program[node.file].facts;
        let Some(call) = facts.call(node.node) else {
            let Meaning::Decl(read) = program.meaning(node) else { return None };
            return tables.get(read).copied();
        };
        let mut args = call.positional();
        let action = args.find_map(|it| match &facts[it].kind {
            NodeKind::Text(action) => Some(action.as_str()),
            _ => None,
        })?;
        let class =
            args.next().and_then(|it| world.label(program.type_of(node.file.node(it))).entity);
        registered.get(&(action, class)).or_else(|| registered.get(&(action, None))).copied()
    };
    let mut askers: FxHashMap<DeclRef, Vec<DeclRef>> = FxHashMap::default();
    let is_wanted = !tables.is_empty() || !registered.is_empty();
    for file in program.file_ids().filter(|it| is_wanted && world.is_read(*it)) {
        for node in program[file].facts.node_ids().map(|it| file.node(it)) {
            let owner = file.decl(program[node].owner);
            if let Some(home) = asked_at(node).filter(|_| owner.decl != DeclId::MODULE) {
                askers.entry(home).or_default().extend([owner, named_owner(program, owner)]);
            }
        }
    }
    askers
}
