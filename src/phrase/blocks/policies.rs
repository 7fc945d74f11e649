//! Each policy as a Requirement of its own, to which the operations that consult it refer.

use super::scenarios::{Scenarios, fingerprint};
use super::{Draft, operation};
use crate::ir::{DeclId, DeclKind};
use crate::link::paths::file_name;
use crate::link::{DeclRef, Program};
use crate::model::{
    Block, EvidenceKind, Fact, FactKind, Print, Scenario, ScenarioKind, Spot, Watch,
};
use crate::operation::Behaviour;
use crate::phrase::{Speaker, scenario_title};
use crate::policy::{Grant, GrantKind, Policy, Users};
use crate::summary::digest::Digest;
use crate::summary::rule::{Rule, Site};
use crate::summary::world::World;
use crate::term::{Op, Term};
use crate::words;
use rustc_hash::FxHashSet;

/// Words of a policy's name that only say that it is one.
const FILLERS: &[&str] = &[
    "ability",
    "acl",
    "all",
    "build",
    "by",
    "casl",
    "create",
    "define",
    "factory",
    "for",
    "get",
    "has",
    "index",
    "is",
    "map",
    "of",
    "per",
    "perm",
    "permission",
    "policy",
    "right",
    "rule",
    "service",
    "to",
];
/// An operation that consults more policies than this names only the first.
const MOST_NAMED: usize = 3;

pub fn draft<'e>(world: &World, policy: &Policy) -> Draft<'e> {
    let (program, home) = (world.program, policy.home);
    let declared_at = Site { file: home.file, line: program[home].line };
    let mut scenarios = Scenarios::new(world, None, None, declared_at);
    let mut cases: Vec<Vec<usize>> = Vec::new();
    for (at, grant) in
        policy.grants.iter().enumerate().filter(|it| it.1.when.as_bool() != Some(false))
    {
        let is_alike = |case: &&mut Vec<usize>| {
            let first = &policy.grants[case[0]];
            (&first.role, &first.when) == (&grant.role, &grant.when)
        };
        match cases.iter_mut().find(is_alike) {
            Some(case) => case.push(at),
            None => cases.push(vec![at]),
        }
    }
    let mut facts: Vec<Fact> =
        cases.iter().flat_map(|case| add_case(&mut scenarios, policy, case)).collect();
    facts.sort_by_key(|fact| fact.print);
    facts.dedup_by_key(|fact| fact.print);
    let (source, enforced) = (program[home.file].source.path.clone(), enforced(program, home));
    let unread = policy.unread.iter().take(1).map(|_| {
        format!(
            "{} in {} could not be read",
            words::counted(policy.unread.len(), "grant"),
            words::code(&enforced)
        )
    });
    let block = Block {
        id: format!("{}.policy", enforced.trim_end_matches("()")),
        name: name(program, home),
        description: "The system SHALL decide who may do what as listed below.".to_owned(),
        app: program.app_of(home.file).name.clone(),
        entities: entities(world, policy),
        evidence: vec![scenarios.evidence(declared_at, EvidenceKind::Entry)],
        uncertainties: unread.collect(),
        enforced,
        handler_file: source.clone(),
        source,
        scenarios: scenarios.finish().0,
        watch: Watch { facts, ..Watch::default() },
        ..Block::default()
    };
    let methods = program.members(home).iter().filter_map(|it| world.summary(*it));
    let covers = methods.flat_map(|it| &it.exits).map(Rule::site).collect();
    Draft { block, covers, ..Draft::default() }
}

/// `drafts` start with those of `behaviours`, and end with those of `policies`.
pub fn refer(world: &World, policies: &[Policy], behaviours: &[Behaviour], drafts: &mut [Draft]) {
    if policies.is_empty() {
        return;
    }
    let users = Users::new(world, policies);
    let (others, own) = drafts.split_at_mut(drafts.len() - policies.len());
    for (behaviour, draft) in behaviours.iter().zip(others) {
        let mut names: Vec<String> = Vec::new();
        for policy in users.consulted_by(behaviour).into_iter().map(|at| &own[at].block) {
            draft.block.depends_on.push(policy.id.clone());
            let name = format!("\"{}\"", policy.name);
            names.extend((!names.contains(&name)).then_some(name));
        }
        if !names.is_empty() {
            draft.block.description +=
                &format!(" Access follows {}.", words::some_of(&names, MOST_NAMED));
        }
    }
}

fn stem(program: &Program, home: DeclRef) -> &str {
    let name = file_name(&program[home.file].source.path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

fn enforced(program: &Program, home: DeclRef) -> String {
    match program[home].kind {
        _ if home.decl == DeclId::MODULE => words::printable(stem(program, home)),
        kind if kind.is_callable() => operation::anchor(program, home),
        _ => operation::anchor(program, home).trim_end_matches("()").to_owned(),
    }
}

fn name(program: &Program, home: DeclRef) -> String {
    let holder = program.class_of(home).filter(|_| program[home].kind == DeclKind::Method);
    let own = &program[holder.unwrap_or(home)].name;
    let mut said = words::split(if own.is_empty() { stem(program, home) } else { own });
    said.retain(|word| {
        !FILLERS.contains(&word.as_str()) && !FILLERS.contains(&words::singular(word).as_str())
    });
    said.pop_if(|last| last == "access");
    let about = words::singular(&words::join(&said));
    words::printable(&words::capitalize(format!("{about} access policy").trim_start()))
}

fn entities(world: &World, policy: &Policy) -> Vec<String> {
    let subjects = policy.grants.iter().flat_map(|it| &it.subjects);
    let classes = subjects.filter_map(|it| world.tables.class_named(constant(it)?));
    let names = classes.map(|it| world.program[it].name.to_string());
    words::ranked(names).into_iter().take(MOST_NAMED).collect()
}

fn constant(term: &Term) -> Option<&str> {
    match &term.op {
        Op::Text(name) | Op::Symbol(name, _) => Some(name),
        Op::Global(path, _) => path.rsplit('.').next(),
        _ => None,
    }
}

/// `case` holds the places of the grants that one role has under one condition. Gives what
/// `check` compares.
fn add_case(scenarios: &mut Scenarios, policy: &Policy, case: &[usize]) -> Vec<Fact> {
    let (speaker, first) = (&scenarios.speaker, &policy.grants[case[0]]);
    let grants = || case.iter().map(|at| &policy.grants[*at]);
    let role = first.role.as_ref().map(|it| format!("the role is {}", listed(speaker, it, "or")));
    let told = first.when.as_bool().is_none().then(|| speaker.tell(&first.when, None, None));
    let with_role = |clause: Option<&String>| {
        let parts: Vec<&str> = role.iter().chain(clause).map(String::as_str).collect();
        if parts.is_empty() { "anyone asks".to_owned() } else { parts.join(" and ") }
    };
    let when = with_role(told.as_ref().map(|it| &it.text));
    let then = lines(speaker, grants());
    let by_outcome = scenario_title(then[0].trim_start_matches("the caller "));
    let by_condition =
        scenario_title(&when).filter(|_| told.as_ref().is_none_or(|it| it.in_full.is_none()));
    let names = match then.len() == 1 && first.role.is_none() {
        true => [by_outcome, by_condition],
        false => [by_condition, by_outcome],
    };
    let condition = [&first.when].into_iter().chain(&first.role).map(|it| scenarios.digest(it));
    let condition = Digest::in_order("policy", condition);
    let of_grant = |at: &usize| {
        let grant = &policy.grants[*at];
        digests(scenarios, policy, *at).into_iter().map(move |it| (grant, it))
    };
    let outcomes: Vec<(&Grant, u64)> = case.iter().flat_map(of_grant).collect();
    let rule =
        fingerprint(condition, Digest::in_any_order("grants", outcomes.iter().map(|it| it.1)));
    let scenario = Scenario {
        kind: ScenarioKind::Case,
        name: String::new(),
        in_full: told.as_ref().and_then(|it| it.in_full.as_ref()).map(|it| with_role(Some(it))),
        when,
        then,
        status: None,
        error: None,
        message: None,
        test: None,
        premise: Default::default(),
        phrased: true,
        basis: policy.basis,
        rule,
        evidence: grants()
            .map(|it| scenarios.evidence(it.site, EvidenceKind::Authorization))
            .collect(),
    };
    scenarios.push(scenario, names.into_iter().flatten().collect());
    let fact = |(grant, outcome): (&Grant, u64)| {
        let digest = Digest::in_order("granted", [condition, outcome]);
        Fact {
            print: match grant.kind {
                GrantKind::Denies => {
                    Print::of_gate(digest, grant.when.clause_count() + grant.limits.len())
                }
                _ => Print::new(FactKind::Grant, digest),
            },
            label: Default::default(),
            place: Spot { file: grant.site.file.0, line: grant.site.line },
            after: None,
            told_by: Some(rule),
        }
    };
    outcomes.into_iter().map(fact).collect()
}

/// One for each action on each subject, so that regrouping grants changes nothing. A later grant
/// overrules an earlier one, so a denial is also known by the grants that follow it.
fn digests(scenarios: &Scenarios, policy: &Policy, at: usize) -> Vec<u64> {
    let pairs = |grant: &Grant| {
        let each = |terms: &[Term]| {
            let all = terms
                .iter()
                .map(|it| constant(it).map_or_else(|| scenarios.digest(it), Digest::of_text));
            all.chain(terms.is_empty().then_some(0)).collect::<Vec<_>>()
        };
        let limits =
            Digest::in_any_order("limits", grant.limits.iter().map(|it| scenarios.digest(it)));
        let (kind, subjects) = (format!("{:?}", grant.kind), each(&grant.subjects));
        let of_action = |action| {
            Vec::from_iter(subjects.iter().map(|it| Digest::in_order(&kind, [action, *it, limits])))
        };
        each(&grant.actions).into_iter().flat_map(of_action).collect::<Vec<_>>()
    };
    let grant = &policy.grants[at];
    let overrules = |it: &&Grant| {
        grant.kind == GrantKind::Denies
            && it.kind == GrantKind::Allows
            && it.subjects.iter().any(|it| grant.subjects.contains(it))
    };
    let later =
        Digest::in_any_order("later", policy.grants[at..].iter().filter(overrules).flat_map(pairs));
    pairs(grant).into_iter().map(|it| Digest::in_order("grant", [it, later])).collect()
}

fn listed(speaker: &Speaker, value: &Term, conjunction: &str) -> String {
    let items = if value.op == Op::List { &value.parts[..] } else { std::slice::from_ref(value) };
    quoted(speaker, items, conjunction)
}

fn quoted(speaker: &Speaker, values: &[Term], conjunction: &str) -> String {
    let each = values.iter().map(|it| constant(it).map_or_else(|| speaker.noun(it), words::code));
    words::list(&each.collect::<Vec<_>>(), conjunction)
}

/// Neighbours that differ only in their actions, or only in their subjects, share a line.
fn lines<'g>(speaker: &Speaker, grants: impl Iterator<Item = &'g Grant>) -> Vec<String> {
    let mut joined: Vec<Grant> = Vec::new();
    for grant in grants {
        let alike = joined.iter_mut().rev().take_while(|it| it.kind == grant.kind);
        let mut alike = alike.filter(|it| it.limits == grant.limits);
        match alike.find(|it| it.actions == grant.actions || it.subjects == grant.subjects) {
            Some(same) if same.actions == grant.actions => {
                same.subjects.extend(grant.subjects.clone())
            }
            Some(same) => same.actions.extend(grant.actions.clone()),
            None => joined.push(grant.clone()),
        }
    }
    for terms in joined.iter_mut().flat_map(|it| [&mut it.actions, &mut it.subjects]) {
        let mut seen = FxHashSet::default();
        terms.retain(|it| seen.insert(it.identity()));
    }
    joined.iter().map(|it| line(speaker, it)).collect()
}

fn line(speaker: &Speaker, grant: &Grant) -> String {
    let (actions, subjects) = (&grant.actions[..], &grant.subjects[..]);
    match grant.kind {
        GrantKind::Admits => "the request is allowed".to_owned(),
        GrantKind::AdmitsToObject => "access to the object is allowed".to_owned(),
        GrantKind::Inherits => {
            format!("the caller may also do all that {} may", quoted(speaker, subjects, "or"))
        }
        GrantKind::Holds => match actions.len() {
            0 => "the caller has no permissions".to_owned(),
            1 => format!("the caller has the permission {}", quoted(speaker, actions, "and")),
            _ => format!("the caller has the permissions {}", quoted(speaker, actions, "and")),
        },
        GrantKind::Allows if actions.is_empty() => {
            format!("the caller may do nothing with {}", quoted(speaker, subjects, "or"))
        }
        GrantKind::Allows => format!("the caller may {}", deed(speaker, grant, "and")),
        GrantKind::Denies => format!("the caller may not {}", deed(speaker, grant, "or")),
    }
}

/// "read and update pages where …". What is no plain word stays quoted.
fn deed(speaker: &Speaker, grant: &Grant, conjunction: &str) -> String {
    let plain = |term: &Term| {
        let name = constant(term).filter(|it| it.chars().all(|c| c.is_alphabetic() || c == '_'))?;
        Some(words::humanize(name)).filter(|it| !it.is_empty() && words::printable(name) == name)
    };
    let verbs: Option<Vec<String>> = grant.actions.iter().map(plain).collect();
    let has_object =
        |verb: &String| verb.contains(' ') && !verb.ends_with(" own") && !verb.ends_with(" any");
    let verbs = match verbs {
        Some(verbs) if verbs.iter().any(has_object) => words::list(&verbs, conjunction) + " for",
        Some(verbs) => words::list(&verbs, conjunction),
        None => format!("do {} to", quoted(speaker, &grant.actions, conjunction)),
    };
    let thing = |subject: &Term| match plain(subject) {
        Some(noun) if noun == "all" => "everything".to_owned(),
        Some(noun) => words::plural(&words::singular(&noun)),
        None => quoted(speaker, std::slice::from_ref(subject), conjunction),
    };
    let mut things: Vec<String> = grant.subjects.iter().map(thing).collect();
    things.extend(things.is_empty().then(|| "anything".to_owned()));
    let limits: String = grant.limits.iter().map(|it| limit(speaker, it)).collect();
    format!("{verbs} {}{limits}", words::list(&things, conjunction))
}

fn limit(speaker: &Speaker, value: &Term) -> String {
    let demand = |part: &Term| match (&part.op, part.parts.first()) {
        (Op::Named(field), Some(wanted)) if wanted.class().is_some() => {
            format!("{} matches {}", words::code(field), speaker.noun(wanted))
        }
        (Op::Named(field), Some(wanted)) => {
            format!("{} is {}", words::code(field), speaker.noun(wanted))
        }
        _ => format!("fields match {}", speaker.noun(part)),
    };
    match value.op {
        Op::Record(_) => format!(
            " whose {}",
            words::list(&Vec::from_iter(value.parts.iter().map(demand)), "and")
        ),
        Op::List | Op::Text(_) => format!(" ({} only)", listed(speaker, value, "and")),
        _ => format!(" as far as {} allows", speaker.noun(value)),
    }
}
