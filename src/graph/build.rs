//! Lists the symbols and calls of a program's code outside tests.

use super::{Call, Graph, Resolution, Symbol};
use crate::ir::*;
use crate::link::{DeclRef, Meaning, NodeRef, Program, Type};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

struct Edge {
    from: DeclRef,
    to: DeclRef,
    name: NodeRef,
    resolution: Resolution,
}

impl Graph {
    pub fn new(program: &Program) -> Graph {
        let resolved = program.call_sites().map(|site| Edge {
            from: site.from,
            to: site.to,
            name: site.name,
            resolution: if site.is_dispatch { Resolution::Dispatch } else { Resolution::Exact },
        });
        let mut edges: Vec<Edge> = resolved.chain(guesses(program)).collect();
        edges.retain(|edge| !program.is_test(edge.from) && !program.is_test(edge.to));

        let mut listed: BTreeSet<DeclRef> = edges.iter().map(|edge| edge.to).collect();
        listed.extend(declarations(program).filter(|it| program[*it].flags.is_symbol));
        for edge in &mut edges {
            let module = edge.from.file.decl(DeclId::MODULE);
            edge.from =
                program.outwards(edge.from).find(|it| listed.contains(it)).unwrap_or(module);
            listed.insert(edge.from);
        }

        let mut taken = FxHashSet::default();
        let symbols: BTreeMap<DeclRef, Symbol> =
            listed.into_iter().map(|at| (at, symbol(program, at, &mut taken))).collect();
        let call = |edge: Edge| Call {
            from: symbols[&edge.from].id.clone(),
            to: symbols[&edge.to].id.clone(),
            name: written_name(program, edge.name).to_owned(),
            file: program[edge.name.file].source.path.clone(),
            line: program[edge.name].line,
            resolution: edge.resolution,
        };
        let mut calls: Vec<(DeclRef, Call)> =
            edges.into_iter().map(|it| (it.from, call(it))).collect();
        calls.sort();
        calls.dedup();
        let calls = calls.into_iter().map(|(_, call)| call).collect();
        Graph { symbols: symbols.into_values().collect(), calls }
    }
}

fn declarations(program: &Program) -> impl Iterator<Item = DeclRef> + '_ {
    let all = program
        .file_ids()
        .flat_map(|file| program[file].facts.decl_ids().map(move |it| file.decl(it)));
    all.filter(|decl| !program.is_test(*decl))
}

fn written_name(program: &Program, callee: NodeRef) -> &str {
    let facts = &program[callee.file].facts;
    match facts[callee.node].kind {
        NodeKind::Index { object, .. } => written_name(program, callee.file.node(object)),
        NodeKind::Super => "super",
        // `make()()`: the function that is returned has no name here.
        NodeKind::Call(_) => "()",
        NodeKind::This => program.text(callee),
        _ => facts.last_name(callee.node).map_or("", Name::as_str),
    }
}

fn symbol(program: &Program, at: DeclRef, taken: &mut FxHashSet<String>) -> Symbol {
    let (decl, file) = (&program[at], &program[at.file].source.path);
    let holder = |it: DeclRef| match program[it].receiver.as_ref().and_then(TypeRef::last_name) {
        Some(receiver) => [program[it].name.as_str(), receiver.as_str()],
        None => [program[it].name.as_str(), ""],
    };
    let mut names: Vec<&str> =
        program.outwards(at).flat_map(holder).filter(|it| !it.is_empty()).collect();
    names.reverse();
    if decl.name.is_empty() && decl.kind != DeclKind::Module {
        names.push("<anonymous>");
    }
    let plain = if names.is_empty() { file.clone() } else { format!("{file}#{}", names.join(".")) };
    let spellings = [plain.clone(), format!("{plain}@{}", decl.line)];
    let free = spellings.into_iter().find(|id| taken.insert(id.clone()));
    Symbol {
        id: free.unwrap_or_else(|| format!("{plain}@{}.{}", decl.line, at.decl.0)),
        name: names.last().map_or_else(|| file.clone(), |name| (*name).to_owned()),
        kind: kind_name(decl.kind),
        file: file.clone(),
        line: decl.line,
        end_line: decl.end_line,
        exported: decl.flags.is_exported,
    }
}

fn kind_name(kind: DeclKind) -> &'static str {
    match kind {
        DeclKind::Module | DeclKind::Namespace => "module",
        DeclKind::Class | DeclKind::Impl => "class",
        DeclKind::Interface => "interface",
        DeclKind::Enum => "enum",
        DeclKind::Variant => "variant",
        DeclKind::Alias => "type",
        DeclKind::Function | DeclKind::Closure => "function",
        DeclKind::Method => "method",
        DeclKind::Constructor => "constructor",
        DeclKind::Field => "field",
        DeclKind::Variable => "variable",
    }
}

/// A method call on a value of unknown type is guessed to mean the app's only method of that
/// name. One word is too little to go by: `get` and `close` are mostly a library's.
fn guesses(program: &Program) -> Vec<Edge> {
    let key = |at: DeclRef| (&program.app_of(at.file).folder, program[at.file].source.language);
    let mut methods = FxHashMap::default();
    // What implements a library's interface shares its name with many methods out of sight.
    let is_own = |at: &DeclRef| {
        let holder = &program[at.file].facts[program[*at].parent.unwrap_or(DeclId::MODULE)];
        let overrides =
            program[at.file].facts.annotation(&program[*at].annotations, "Override").is_some();
        !overrides && (holder.kind != DeclKind::Impl || holder.bases.is_empty())
    };
    for at in
        declarations(program).filter(|it| program[*it].kind == DeclKind::Method).filter(is_own)
    {
        let entry = methods.entry((key(at), &program[at].name));
        entry.and_modify(|only| *only = None).or_insert(Some(at));
    }
    let guess = |node: NodeRef| {
        let facts = &program[node.file].facts;
        let name = node.file.node(facts.call(node.node)?.callee);
        let NodeKind::Member { object, name: method } = &program[name].kind else { return None };
        let from = node.file.decl(program[node].owner);
        let to = (*methods.get(&(key(from), method))?)?;
        let is_open = *program.meaning(name) == Meaning::Unknown
            && *program.type_of(node.file.node(*object)) == Type::Unknown
            && crate::words::split(method).len() > 1;
        is_open.then_some(Edge { from, to, name, resolution: Resolution::Guess })
    };
    let nodes = program
        .file_ids()
        .flat_map(|file| program[file].facts.node_ids().map(move |it| file.node(it)));
    nodes.filter_map(guess).collect()
}
