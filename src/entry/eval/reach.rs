//! Which declarations can lead to a route, so that the evaluator enters no others.

use crate::entry::rules::{Role, Rule, Rules, Settings};
use crate::ir::*;
use crate::link::{DeclRef, FileId, Meaning, NodeRef, Program, Type};
use crate::load::Role as FileRole;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

#[derive(Default)]
pub struct Reach {
    /// Holds a call that may declare something, or leads to code that surely handles a router.
    relevant: FxHashSet<DeclRef>,
    /// Those of them that lead to code that surely handles a router.
    sure: FxHashSet<DeclRef>,
    /// The relevant ones, with callers before what they call.
    pub order: Vec<DeclRef>,
}

/// Who uses what, as (used, user), and the declarations that make or take a router.
#[derive(Default)]
struct Scan {
    uses: Vec<(DeclRef, DeclRef)>,
    seeds: Vec<DeclRef>,
}

impl Reach {
    pub fn new(program: &Program, rules: &Rules) -> Reach {
        let (mut seeds, mut possible) = (Vec::new(), Vec::new());
        for rule in &rules.all {
            match likelihood(program, rules, rule) {
                Some(true) => seeds.push(holder(program, rule.site)),
                Some(false) => possible.push(holder(program, rule.site)),
                None => {}
            }
        }
        let languages: FxHashSet<_> =
            seeds.iter().chain(&possible).map(|it| program[it.file].source.language).collect();
        let files: Vec<_> = (program.file_ids())
            .filter(|file| program[*file].source.role != FileRole::Test)
            .filter(|file| languages.contains(&program[*file].source.language))
            .collect();
        let scans: Vec<_> = files.par_iter().map(|file| scan(program, rules, *file)).collect();
        let mut uses = Vec::new();
        for scan in scans {
            uses.extend(scan.uses);
            seeds.extend(scan.seeds);
        }
        uses.par_sort_unstable_by_key(|(used, user)| (*used, *user));
        let mut reach = Reach::default();
        seeds.sort();
        seeds.into_iter().for_each(|seed| reach.add_with_users(program, &uses, seed));
        reach.sure = reach.relevant.clone();
        possible.into_iter().for_each(|decl| reach.add_with_parents(program, decl));
        reach
    }

    pub fn has(&self, decl: DeclRef) -> bool {
        self.relevant.contains(&decl)
    }

    pub fn is_sure(&self, decl: DeclRef) -> bool {
        self.sure.contains(&decl)
    }

    fn add_with_users(&mut self, program: &Program, uses: &[(DeclRef, DeclRef)], seed: DeclRef) {
        let mut stack = vec![(seed, false)];
        while let Some((decl, is_done)) = stack.pop() {
            if is_done {
                self.order.push(decl);
            } else if !program.is_test(decl) && self.relevant.insert(decl) {
                stack.push((decl, true));
                let users = &uses[uses.partition_point(|(used, _)| *used < decl)..];
                let users = users.iter().take_while(|(used, _)| *used == decl).map(|it| it.1);
                stack.extend(users.chain(runner(program, decl)).map(|user| (user, false)));
            }
        }
    }

    fn add_with_parents(&mut self, program: &Program, decl: DeclRef) {
        if self.relevant.insert(decl) {
            if let Some(parent) = runner(program, decl) {
                self.add_with_parents(program, parent);
            }
            self.order.push(decl);
        }
    }
}

/// The declaration whose code has to run before this one can.
fn runner(program: &Program, decl: DeclRef) -> Option<DeclRef> {
    let parent = decl.file.decl(program[decl].parent?);
    let is_apart = matches!(program[decl].kind, DeclKind::Function | DeclKind::Method);
    (!is_apart || program[parent].kind.is_callable()).then_some(parent)
}

/// The declaration that runs a node. A decorator is run by the code around what it decorates.
fn holder(program: &Program, node: NodeRef) -> DeclRef {
    let owner = node.file.decl(program[node].owner);
    let facts = &program[node.file].facts;
    let start = program[node].span.start;
    let holds = |it: &NodeId| (facts[*it].span.start..facts[*it].span.end).contains(&start);
    match program[owner].parent {
        Some(parent) if program[owner].annotations.iter().any(holds) => node.file.decl(parent),
        _ => owner,
    }
}

/// Whether a marked call surely counts, or only may; `None` for a plain look-alike.
fn likelihood(program: &Program, rules: &Rules, rule: &Rule) -> Option<bool> {
    if rule.is_declarative() {
        return None;
    }
    if rule.is_imported(program) {
        return Some(true);
    }
    if let Meaning::Decl(own) = program.meaning(rule.site)
        && program[*own].kind.is_callable()
        && (program[*own].body.is_some() || !program.implementations(*own).is_empty())
    {
        return None;
    }
    let file = rule.site.file;
    let facts = &program[file].facts;
    let call = facts.call(rule.site.node);
    let (NodeKind::Member { object, .. } | NodeKind::Index { object, .. }) =
        facts[call.map_or(rule.site.node, |call| call.callee)].kind
    else {
        return (rule.role == Role::Entry).then_some(false);
    };
    let ty = program.type_of(file.node(object));
    if router_framework(program, rules, ty).is_some() {
        return Some(true);
    }
    let is_field = call.is_none() && program[file].source.language != Language::Python;
    if is_field || matches!(ty, Type::Text | Type::List(_) | Type::Map(_)) {
        return None;
    }
    let could_be_route = |call: &Call| {
        let is_literal = |arg: &Arg| is_plain_data(&facts[arg.value].kind);
        let starts_with_path = call.args.first().is_some_and(
            |arg| matches!(&facts[arg.value].kind, NodeKind::Text(text) if text.starts_with('/')),
        );
        let is_chained = matches!(facts[object].kind, NodeKind::Call(_));
        let is_decorator = program[file].source.language == Language::Python
            && (starts_with_path || is_decorator(facts, rule.site.node));
        is_decorator || call.args.iter().skip(usize::from(!is_chained)).any(|arg| !is_literal(arg))
    };
    (rule.role != Role::Route || call.is_none_or(could_be_route)).then_some(false)
}

fn is_plain_data(kind: &NodeKind) -> bool {
    use NodeKind::*;
    matches!(kind, Null | Bool(_) | Number(_) | Text(_) | Template(_))
}

fn is_decorator(facts: &FileFacts, node: NodeId) -> bool {
    let owner = &facts[facts[node].owner];
    let later = owner.children.partition_point(|it| facts[*it].span.end < facts[node].span.start);
    let next = owner.children.get(later).map(|child| &facts[*child]);
    next.into_iter().chain([owner]).any(|decl| decl.annotations.contains(&node))
}

/// The framework of which `ty` is a router, itself or through a base, and whether it is an app.
pub fn router_framework<'p>(
    program: &Program,
    rules: &Rules<'p>,
    ty: &Type,
) -> Option<(Settings<'p>, bool)> {
    match ty {
        Type::External(path, _) => rules.router_type(path),
        Type::Optional(inner) => router_framework(program, rules, inner),
        Type::Project(class, _) => {
            outside_bases(program, *class).iter().find_map(|path| rules.router_type(path))
        }
        _ => None,
    }
}

/// A class and then its bases in the project, nearest first.
pub fn lineage(program: &Program, class: DeclRef) -> Vec<DeclRef> {
    let mut all = vec![class];
    let mut next = 0;
    while let Some(&class) = all.get(next) {
        for base in program.bases(class) {
            if let Type::Project(base, _) = base
                && !all.contains(base)
            {
                all.push(*base);
            }
        }
        next += 1;
    }
    all
}

pub fn outside_bases(program: &Program, class: DeclRef) -> Vec<&Name> {
    let bases = lineage(program, class).into_iter().flat_map(|class| program.bases(class));
    bases
        .filter_map(|base| match base {
            Type::External(path, _) => Some(path),
            _ => None,
        })
        .collect()
}

fn scan(program: &Program, rules: &Rules, file: FileId) -> Scan {
    let facts = &program[file].facts;
    let mut scan = Scan::default();
    for node in facts.node_ids().filter(|node| facts.call(*node).is_some()) {
        let node = file.node(node);
        match program.meaning(node) {
            Meaning::Decl(used) => {
                let user = holder(program, node);
                scan.uses.push((*used, user));
                if program[*used].body.is_none() {
                    scan.uses.extend(program.implementations(*used).iter().map(|it| (*it, user)));
                }
            }
            Meaning::External(path) if rules.creator(path).is_some() => {
                scan.seeds.push(holder(program, node));
            }
            _ => {}
        }
    }
    for decl in facts.decl_ids().map(|decl| file.decl(decl)) {
        let is_router =
            |ty: &Type| matches!(ty, Type::External(path, _) if rules.router_type(path).is_some());
        if program[decl].kind == DeclKind::Class && program.bases(decl).iter().any(is_router) {
            scan.seeds.push(decl);
            let subclasses = program.implementations(decl);
            scan.seeds.extend(subclasses);
        }
    }
    scan
}
