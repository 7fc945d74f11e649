//! The call graph: every declaration is a node, and every resolved call an edge.

use super::{DeclRef, FileId, Meaning, NodeRef, Program, Type};
use crate::cache::{note_all_files, note_file};
use crate::ir::*;
use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use rayon::prelude::*;

#[derive(Clone, Copy, Debug)]
pub struct CallSite {
    /// The innermost declaration that holds the call.
    pub from: DeclRef,
    /// A callable, or a class that has no constructor of its own.
    pub to: DeclRef,
    /// The callee's name, as it is written.
    pub name: NodeRef,
    /// Whether `to` is an implementation of the method that is named.
    pub is_dispatch: bool,
}

#[derive(Default)]
pub struct CallGraph {
    graph: DiGraph<(), CallSite>,
    /// For each file, the node of its first declaration.
    offsets: Vec<usize>,
}

impl CallGraph {
    pub fn new(program: &Program) -> Self {
        let files = (0..program.files.len() as u32).into_par_iter();
        let sites: Vec<Vec<CallSite>> = files.map(|file| sites_in(program, FileId(file))).collect();
        let mut calls = CallGraph::default();
        for file in &program.files {
            calls.offsets.push(calls.graph.node_count());
            file.facts.decls.iter().for_each(|_| _ = calls.graph.add_node(()));
        }
        for site in sites.into_iter().flatten() {
            if let Some((from, to)) = calls.node(site.from).zip(calls.node(site.to)) {
                calls.graph.add_edge(from, to, site);
            }
        }
        calls
    }

    fn node(&self, decl: DeclRef) -> Option<NodeIndex> {
        Some(NodeIndex::new(self.offsets.get(decl.file.index())? + decl.decl.index()))
    }

    pub(super) fn targets(&self, decl: DeclRef) -> impl Iterator<Item = DeclRef> {
        note_file(decl.file.index());
        self.edges(decl, Direction::Outgoing).map(|site| site.to)
    }

    fn edges(&self, decl: DeclRef, direction: Direction) -> impl Iterator<Item = &CallSite> {
        let edges = self.node(decl).map(|node| self.graph.edges_directed(node, direction));
        edges.into_iter().flatten().map(|edge| &self.graph[edge.id()])
    }
}

fn sites_in(program: &Program, file: FileId) -> Vec<CallSite> {
    let facts = &program[file].facts;
    let mut sites = Vec::new();
    for (id, node) in facts.node_ids().zip(&facts.nodes) {
        let NodeKind::Call(call) = &node.kind else { continue };
        let mut add = |name: NodeId, to: DeclRef| {
            let site = CallSite {
                from: file.decl(node.owner),
                to,
                name: file.node(name),
                is_dispatch: false,
            };
            sites.push(site);
            if program[to].kind.is_callable() && is_virtual(facts, name) {
                let others = program
                    .implementations(to)
                    .iter()
                    .filter(|it| may_receive(program, site.name, **it));
                sites.extend(others.map(|to| CallSite { to: *to, is_dispatch: true, ..site }));
            }
        };
        if let Some(target) = program.called_by(file.node(id)) {
            add(call.callee, target);
        }
        // `orders.map(Order::total)` calls `total` as surely as a closure would.
        if let NodeKind::Member { object, .. } = facts[call.callee].kind
            && matches!(
                program.type_of(file.node(object)),
                Type::List(_) | Type::Optional(_) | Type::Fallible(_)
            )
            && !matches!(
                facts.last_name(call.callee).map(Name::as_str),
                Some("push" | "append" | "add" | "unshift")
            )
        {
            for arg in call.positional().filter(|it| facts.call(*it).is_none()) {
                if let Meaning::Decl(to) = *program.meaning(file.node(arg))
                    && program[to].kind.is_callable()
                    && !program[to].flags.is_property
                {
                    add(arg, to);
                }
            }
        }
    }
    sites
}

/// `super.run()` runs that very method.
fn is_virtual(facts: &FileFacts, callee: NodeId) -> bool {
    !matches!(
        facts[callee].kind,
        NodeKind::Member { object, .. }
            if matches!(facts[object].kind, NodeKind::Super)
    )
}

/// An override in a sibling of the receiver's class cannot be the one that runs.
fn may_receive(program: &Program, callee: NodeRef, implementation: DeclRef) -> bool {
    let NodeKind::Member { object, .. } = program[callee].kind else { return true };
    let receiver = match program.type_of(callee.file.node(object)) {
        Type::Class(instance) => instance.class(),
        ty => ty.class(),
    };
    match (receiver, program.class_of(implementation)) {
        (Some(receiver), Some(class))
            if program[receiver].kind == DeclKind::Class
                && program.language(receiver.file) != Language::Go =>
        {
            program.is_subtype(class, receiver)
        }
        _ => true,
    }
}

impl Program {
    /// The code that a call runs: for a construction, the constructor or else the class.
    fn called_by(&self, node: NodeRef) -> Option<DeclRef> {
        let (Meaning::Decl(target), Some(call)) =
            (self.meaning(node), self[node.file].facts.call(node.node))
        else {
            return None;
        };
        if self[*target].kind.is_callable() {
            return Some(*target);
        }
        let has_constructors = !matches!(self.language(node.file), Language::Go | Language::Rust);
        let is_construction =
            has_constructors && call.style != CallStyle::Annotation && self[*target].kind.is_type();
        is_construction.then(|| self.constructor_for(node).unwrap_or(*target))
    }

    /// In file order, and within a file in the order of evaluation.
    pub fn call_sites(&self) -> impl Iterator<Item = &CallSite> {
        note_all_files();
        self.calls.graph.edge_weights()
    }

    /// The named functions that a function and its closures call, exactly or by dispatch.
    /// Each once, in a fixed order.
    pub fn callees(&self, function: DeclRef) -> impl Iterator<Item = DeclRef> + '_ {
        let mut found = Vec::new();
        let mut pending = vec![function];
        while let Some(at) = pending.pop() {
            found.extend(self.calls.targets(at));
            let children = self[at].children.iter().map(|it| at.file.decl(*it));
            pending.extend(children.filter(|it| self[*it].kind == DeclKind::Closure));
        }
        let is_own_closure = |it: DeclRef| {
            self[it].kind == DeclKind::Closure && self.outwards(it).any(|at| at == function)
        };
        found.retain(|it| self[*it].kind.is_callable() && !is_own_closure(*it));
        in_order(found)
    }

    /// The named functions that call `function`; a closure that no function holds stands for
    /// itself.
    pub fn callers(&self, function: DeclRef) -> impl Iterator<Item = DeclRef> + '_ {
        in_order(self.caller_at_each_site(function).collect())
    }

    pub fn is_called_outside_tests(&self, function: DeclRef) -> bool {
        self.caller_at_each_site(function).any(|caller| !self.is_test(caller))
    }

    /// Whether more than one function outside tests calls it.
    pub fn is_shared(&self, function: DeclRef) -> bool {
        let mut callers = self.caller_at_each_site(function).filter(|it| !self.is_test(*it));
        callers.next().is_some_and(|first| callers.any(|other| other != first))
    }

    fn caller_at_each_site(&self, function: DeclRef) -> impl Iterator<Item = DeclRef> + '_ {
        note_all_files();
        self.calls.edges(function, Direction::Incoming).filter_map(|site| {
            let functions = self.outwards(site.from).filter(|it| self[*it].kind.is_callable());
            functions.reduce(
                |inner, outer| if self[inner].kind == DeclKind::Closure { outer } else { inner },
            )
        })
    }
}

fn in_order(mut decls: Vec<DeclRef>) -> std::vec::IntoIter<DeclRef> {
    decls.sort_unstable();
    decls.dedup();
    decls.into_iter()
}
