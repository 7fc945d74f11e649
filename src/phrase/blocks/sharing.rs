//! States in one place what many operations share. The function that holds such rules gets a
//! Requirement of its own, and each operation keeps one scenario for each status that they give.

use super::Draft;
use super::gates::names_only_middleware;
use crate::link::DeclRef;
use crate::model::{Evidence, Scenario, ScenarioKind};
use crate::operation::Behaviour;
use crate::phrase::message::of_check_name;
use crate::phrase::scenario_title;
use crate::summary::rule::{Outcome, Rule, SetRole, Site};
use crate::summary::world::World;
use crate::words;
use rustc_hash::{FxHashMap, FxHashSet};

/// A check on this many operations, and on half of an application's, is the application's own.
const FEWEST_FOR_ALL: usize = 10;
/// With this many operations, not even one scenario on each repeats what all middleware asks.
const FEWEST_FOR_LARGE: usize = 40;
/// A line that this many operations reach from afar is one of a pipeline that they all go through.
const FEWEST_FOR_PIPELINE: usize = 100;
/// The same for a side effect, which says less of an operation than a rejection does.
const FEWEST_FOR_SIDE_EFFECT: usize = 25;
/// A helper is told apart if it gives so many rejections to each of so many operations.
const FEWEST_RULES: usize = 4;
const FEWEST_USERS: usize = 3;
const LONGEST_NAME: usize = 50;
const MOST_NAMED: usize = 4;

/// Scenarios of one operation, by position, whose rules `function` holds.
pub struct Share {
    draft: usize,
    scenarios: Vec<usize>,
    pub function: DeclRef,
    is_for_all: bool,
    /// A field that a pipeline sets for its own use, which no operation needs to tell.
    is_bookkeeping: bool,
}

/// `drafts` are those of `behaviours`, in order.
pub fn find(world: &World, behaviours: &[Behaviour], drafts: &mut [Draft]) -> Vec<Share> {
    let mut shares = of_all(world, behaviours, drafts);
    for share in &shares {
        let mut stages = behaviours[share.draft].stages.iter();
        let gates = &mut drafts[share.draft].gates;
        let is_stage = stages.any(|it| it.middleware.function == Some(share.function));
        gates.extend((is_stage && !gates.contains(&share.function)).then_some(share.function));
    }
    let taken: FxHashSet<(usize, usize)> =
        shares.iter().map(|it| (it.draft, it.scenarios[0])).collect();
    shares.extend(of_helpers(world, drafts, &taken));
    shares
}

fn rejections<'d>(draft: &'d Draft) -> impl Iterator<Item = (usize, &'d Scenario)> {
    let all = draft.block.scenarios.iter().enumerate();
    all.filter(|(_, it)| matches!(it.kind, ScenarioKind::Gate | ScenarioKind::Rejection))
}

/// Different checks may be summed up in the same words.
fn in_full(scenario: &Scenario) -> &str {
    scenario.in_full.as_ref().unwrap_or(&scenario.when)
}

fn is_at(world: &World, cited: &Evidence, site: Site) -> bool {
    cited.line == site.line && cited.file == world.program[site.file].source.path
}

fn rule_of<'d>(world: &World, draft: &'d Draft, scenario: &Scenario) -> Option<&'d Rule> {
    let cited = scenario.evidence.first()?;
    draft.rules.iter().find(|rule| rule.depth > 0 && is_at(world, cited, rule.site()))
}

/// What most routes have alike, but for the first rejection with each status.
fn of_all(world: &World, behaviours: &[Behaviour], drafts: &[Draft]) -> Vec<Share> {
    let mut operations: FxHashMap<&str, usize> = FxHashMap::default();
    let mut users: FxHashMap<(&str, &str, &[String]), usize> = FxHashMap::default();
    let mut reached: FxHashMap<Site, usize> = FxHashMap::default();
    for draft in drafts {
        *operations.entry(&draft.block.app).or_default() += 1;
        for (_, it) in rejections(draft) {
            *users.entry((&draft.block.app, in_full(it), &it.then)).or_default() += 1;
        }
        let far = draft.rules.iter().filter(|rule| rule.depth >= 2).map(Rule::site);
        far.collect::<FxHashSet<_>>()
            .into_iter()
            .for_each(|it| *reached.entry(it).or_default() += 1);
    }
    let mut shares = Vec::new();
    for (at, (draft, behaviour)) in drafts.iter().zip(behaviours).enumerate() {
        let (app, mut told) = (draft.block.app.as_str(), Vec::new());
        let is_in_pipeline = |rule: &Rule| {
            let is_rejection = rule.outcome.is_rejection();
            let fewest = if is_rejection { FEWEST_FOR_PIPELINE } else { FEWEST_FOR_SIDE_EFFECT };
            rule.depth >= 2 && reached.get(&rule.site()) >= Some(&fewest)
        };
        let is_common = |it: &Scenario| match it.kind {
            ScenarioKind::Success => false,
            ScenarioKind::Case | ScenarioKind::Compensation => {
                it.then.len() == 1 && rule_of(world, draft, it).is_some_and(is_in_pipeline)
            }
            ScenarioKind::Gate | ScenarioKind::Rejection => {
                let users = users[&(app, in_full(it), &it.then[..])];
                users >= FEWEST_FOR_ALL && users * 2 >= operations[app]
                    || rule_of(world, draft, it).is_some_and(is_in_pipeline)
            }
        };
        let is_large = operations[app] >= FEWEST_FOR_LARGE;
        let stage_of = |scenario: &Scenario| {
            let cites =
                |rule: &Rule| scenario.evidence.iter().any(|it| is_at(world, it, rule.site()));
            let stage = behaviour.stages.iter().find(|stage| stage.rules.iter().any(cites));
            stage?.middleware.function.filter(|it| !world.program.is_stub(it.file))
        };
        let all = draft.block.scenarios.iter().enumerate();
        let mut common: Vec<(usize, &Scenario)> = all.filter(|it| is_common(it.1)).collect();
        common.sort_by_key(|(_, it)| {
            (
                it.kind != ScenarioKind::Gate,
                it.status.is_none(),
                it.in_full.is_some(),
                it.when.len(),
            )
        });
        for (position, scenario) in common {
            let is_gate = scenario.kind == ScenarioKind::Gate;
            let is_answer = match scenario.status {
                _ if !is_gate && scenario.kind != ScenarioKind::Rejection => false,
                None => told.is_empty(),
                // A redirect by middleware that is no gate is a detour, not this operation's
                // answer.
                Some(300..400) => is_gate && told.is_empty(),
                // To name the middleware again would add nothing to the paragraph.
                Some(_) if names_only_middleware(&scenario.when) => is_gate && told.is_empty(),
                // What the project's middleware asks of every request is told once.
                Some(status) if stage_of(scenario).is_some() && !is_gate && is_large => {
                    matches!(status, 401 | 403)
                }
                Some(status) => status < 500,
            };
            if is_answer && !told.contains(&scenario.status) {
                told.push(scenario.status);
                continue;
            }
            let function =
                stage_of(scenario).or_else(|| Some(rule_of(world, draft, scenario)?.owner));
            shares.extend(function.map(|function| Share {
                draft: at,
                scenarios: vec![position],
                function,
                is_for_all: true,
                is_bookkeeping: rule_of(world, draft, scenario).is_some_and(|it| {
                    matches!(it.outcome, Outcome::Set { role: SetRole::Plain, .. })
                }),
            }));
        }
    }
    shares
}

/// The rejections of each large function that several operations call.
fn of_helpers(world: &World, drafts: &[Draft], taken: &FxHashSet<(usize, usize)>) -> Vec<Share> {
    let mut taken = taken.clone();
    let mut shares = Vec::new();
    let by_owner: fn(&Rule) -> Option<DeclRef> = |rule| Some(rule.owner);
    for holder in [|rule: &Rule| rule.via, by_owner] {
        let mut found: Vec<Share> = Vec::new();
        for (at, draft) in drafts.iter().enumerate() {
            let first = found.len();
            for (position, scenario) in rejections(draft).filter(|it| !taken.contains(&(at, it.0)))
            {
                let Some(function) = rule_of(world, draft, scenario).and_then(holder) else {
                    continue;
                };
                match found[first..].iter_mut().find(|it| it.function == function) {
                    Some(share) => share.scenarios.push(position),
                    None => found.push(Share {
                        draft: at,
                        scenarios: vec![position],
                        function,
                        is_for_all: false,
                        is_bookkeeping: false,
                    }),
                }
            }
        }
        found.retain(|it| {
            it.scenarios.len() >= FEWEST_RULES && !world.program.is_stub(it.function.file)
        });
        // A helper that is told what to check, such as a length, has no rules of its own.
        let mut users: FxHashMap<(DeclRef, &str), usize> = FxHashMap::default();
        let key =
            |it: &Share, at: usize| (it.function, &*drafts[it.draft].block.scenarios[at].when);
        for share in &found {
            share.scenarios.iter().for_each(|at| *users.entry(key(share, *at)).or_default() += 1);
        }
        found.retain(|it| {
            let common = it.scenarios.iter().filter(|at| users[&key(it, **at)] >= FEWEST_USERS);
            common.count() * 2 > it.scenarios.len()
        });
        taken.extend(found.iter().flat_map(|it| it.scenarios.iter().map(|at| (it.draft, *at))));
        shares.append(&mut found);
    }
    shares
}

/// Takes out of the operations what the functions' own Requirements turned out to state.
pub fn fold(shares: &[Share], drafts: &mut [Draft]) {
    let homes = drafts.iter().filter(|it| it.entry.is_none()).filter_map(|draft| {
        let cited = draft.block.scenarios.iter().flat_map(|it| &it.evidence);
        let lines: FxHashSet<(String, u32)> = cited.map(|it| (it.file.clone(), it.line)).collect();
        Some((draft.function?, (draft.block.name.clone(), lines)))
    });
    let homes: FxHashMap<DeclRef, _> = homes.collect();
    let mut by_draft: Vec<&Share> = shares.iter().collect();
    by_draft.sort_by_key(|it| it.draft);
    for shares in by_draft.chunk_by(|a, b| a.draft == b.draft) {
        let block = &mut drafts[shares[0].draft].block;
        let (mut gone, mut also) = (Vec::new(), Vec::new());
        for share in shares {
            gone.extend(share.scenarios.iter().filter(|_| share.is_bookkeeping));
            let Some((home, lines)) = homes.get(&share.function) else { continue };
            let is_stated = |at: &usize| {
                block.scenarios[*at]
                    .evidence
                    .iter()
                    .any(|it| lines.contains(&(it.file.clone(), it.line)))
            };
            let stated: Vec<usize> = share.scenarios.iter().copied().filter(is_stated).collect();
            if share.is_for_all {
                let name = format!("\"{home}\"");
                also.extend((!stated.is_empty() && !also.contains(&name)).then_some(name));
                gone.extend(stated);
            } else {
                gone.extend(merge(&mut block.scenarios, stated, home));
            }
        }
        let mut positions = 0..;
        block.scenarios.retain(|_| positions.next().is_some_and(|at| !gone.contains(&at)));
        if !also.is_empty() {
            block.description += &format!(" The rules of {} apply too.", words::list(&also, "and"));
        }
    }
}

/// Makes one scenario of those with the same status. Gives the positions that it has taken in.
fn merge(scenarios: &mut [Scenario], mut positions: Vec<usize>, home: &str) -> Vec<usize> {
    positions.sort_by_key(|at| scenarios[*at].status);
    let alike = positions.chunk_by(|a, b| scenarios[*a].status == scenarios[*b].status);
    let alike: Vec<&[usize]> = alike.filter(|alike| alike.len() > 1).collect();
    for alike in &alike {
        let all: Vec<Scenario> = alike.iter().map(|at| scenarios[*at].clone()).collect();
        let is_of_caller = matches!(all[0].status, Some(401 | 403));
        let own_words =
            of_check_name(home, true).filter(|it| is_of_caller && it.starts_with("the caller"));
        let broken = format!("a rule of \"{home}\" is broken");
        let name = scenario_title(own_words.as_ref().unwrap_or(&broken));
        let name = name.unwrap_or_else(|| "A shared rule is broken".to_owned());
        let is_taken = scenarios.iter().any(|it| it.name == name);
        let merged = &mut scenarios[alike[0]];
        merged.name = match merged.status.filter(|_| is_taken) {
            Some(status) => format!("{name} with {status}"),
            None => name,
        };
        merged.when = match own_words {
            Some(own_words) => format!("{own_words}, by the rules of \"{home}\""),
            None => broken + &examples(&all),
        };
        merged.in_full = Some(Vec::from_iter(all.iter().map(|it| &*it.when)).join("; or "));
        if all.iter().any(|it| it.then != merged.then) {
            merged.then = vec![match merged.status {
                Some(status) => super::rejections::refusal(status),
                None => "it is rejected as that Requirement says".to_owned(),
            }];
            (merged.error, merged.message) = (None, None);
        }
        all.into_iter().skip(1).for_each(|other| merged.absorb(other));
    }
    alike.iter().flat_map(|alike| &alike[1..]).copied().collect()
}

/// A few of the scenarios, by those of their names that are short and whole.
fn examples(scenarios: &[Scenario]) -> String {
    let is_whole = |name: &&str| name.len() <= LONGEST_NAME && !name.contains(['…', '(', '"']);
    let names = scenarios.iter().map(|it| it.name.as_str()).filter(is_whole);
    let names: Vec<String> = names.take(MOST_NAMED).map(|name| format!("\"{name}\"")).collect();
    match names.len() {
        0 => String::new(),
        count if count == scenarios.len() => format!(": {}", words::list(&names, "or")),
        _ => format!(", such as {}", words::list(&names, "or")),
    }
}
