//! What `check` compares, taken from each operation's whole behaviour. What is printed, and in
//! which words, changes none of it: scenarios only say where in the spec a fact is kept.

mod contract;
mod facts;
mod lapses;
mod logic;
mod queries;
mod recalled;
mod slice;
mod spelling;
mod traces;
mod usage;
mod values;
mod web;
mod wording;

use crate::entry::Trigger;
use crate::ir::Name;
use crate::link::{DeclRef, Program};
use crate::model::*;
use crate::operation::{Behaviour, settle_function, status_of};
use crate::summary::digest::Digest;
use crate::summary::rule::{Outcome, Rule, Site};
use crate::summary::world::{TOP_LEVEL, World};
use crate::term::Op;
use facts::{Facts, Found, Subject};
use rayon::prelude::*;
use recalled::Recalled;
use rustc_hash::{FxHashMap, FxHashSet};
use traces::{Code, Followed};
use usage::Live;
use web::Web;

const LONGEST_LABEL: usize = 40;

/// What one block stands for.
enum Source<'b> {
    Operation(&'b Behaviour<'b>),
    /// With its rules, and the ways in which it ends well.
    Function(DeclRef, Vec<Rule>, &'b [Rule]),
}

/// Gives each Requirement its `watch`.
pub fn attach<'b>(
    world: &'b World,
    behaviours: &'b [Behaviour<'b>],
    blocks: &mut [Block],
) -> Traces {
    let key = |it: &Behaviour| (it.entries[0].app.clone(), it.entries[0].label());
    let mut operations: FxHashMap<_, Vec<&Behaviour>> = FxHashMap::default();
    behaviours.iter().for_each(|it| operations.entry(key(it)).or_default().push(it));
    let sources: Vec<Option<Source>> =
        blocks.par_iter().map(|block| source_of(world, &operations, block)).collect();
    let found: Vec<Recalled> = sources
        .par_iter()
        .zip(&*blocks)
        .map(|(source, block)| Recalled::new(world, source, block))
        .collect();
    let plain = found.par_iter().zip(&*blocks).map(|(own, block)| {
        own.get(block, 0, |it| {
            let facts = placed(world, &it.found, block);
            let untold = untold(&it.found, &facts);
            (facts, (untold, own_traces(world.program, it)))
        })
    });
    let (facts, unplaced): (Vec<Vec<Fact>>, Vec<_>) = plain.unzip();
    let (untold, calls): (Vec<Untold>, Vec<Piece>) = unplaced.into_iter().unzip();

    let (followed, mut web) = (followed(behaviours), Web::default());
    for ((block, source), facts) in blocks.iter_mut().zip(&sources).zip(facts) {
        block.watch.facts.extend(facts);
        for (fact, words) in contract::facts(world.program, &block.contract) {
            web.traces.words.insert(fact.print, words);
            block.watch.facts.push(fact);
        }
        block.watch.facts.sort_by_key(|fact| fact.print);
        if let Some(Source::Operation(behaviour)) = source {
            let roots = web::roots(world, behaviour).into_iter();
            block.watch.roots = roots.map(|root| web.link(root)).collect();
            block.watch.admission = admission(behaviour, block);
            block.watch.is_cut = !behaviour.cuts.is_empty();
        }
    }
    web.read_all(world, &followed);
    web.traces.words.extend(words_for(world, &found, &untold, blocks));
    let live = std::cell::LazyCell::new(|| Live::new(world.program, &followed.handlers));
    let serves = behaviours.iter().any(|it| matches!(it.entries[0].trigger, Trigger::Route { .. }));
    for ((block, source), calls) in blocks.iter_mut().zip(&sources).zip(calls) {
        match source {
            Some(Source::Operation(_)) => {
                let to = web.traces.pieces.len() as u32;
                web.traces.pieces.push(calls);
                block.watch.roots.push(Link { to, decides: true });
            }
            Some(Source::Function(function, ..)) => match web.places.get(&Code::Decl(*function)) {
                Some(&to) => {
                    block.watch.roots = vec![Link { to, decides: false }];
                    block.watch.usage = Usage::Reached;
                }
                None if serves && !live.has(*function) => block.watch.usage = Usage::Unused,
                None => {}
            },
            None => {}
        }
    }
    let operations = blocks.par_iter_mut().filter(|block| !block.entries.is_empty());
    operations.for_each(|block| block.watch.sketches = sketches(&web.traces, &block.watch.roots));
    web.traces
}

/// A name as one word that is safe in a comment. Empty for what is no name.
fn label(name: &str) -> Name {
    let is_plain = |c: char| c.is_alphanumeric() || "_.-:/".contains(c);
    let is_safe = name.chars().all(is_plain) && !name.contains("--") && !name.ends_with('-');
    let is_shown = is_safe && name.len() <= LONGEST_LABEL && crate::words::printable(name) == name;
    if is_shown { name.into() } else { Name::default() }
}

fn source_of<'b>(
    world: &'b World,
    operations: &FxHashMap<(String, String), Vec<&'b Behaviour<'b>>>,
    block: &Block,
) -> Option<Source<'b>> {
    let program = world.program;
    // A policy comes with its facts.
    let is_code = block.kind == BlockKind::Requirement && block.watch.facts.is_empty();
    let declared = block.evidence.first().filter(|_| is_code)?;
    if let Some(entry) = block.entries.first() {
        let all = operations.get(&(block.app.clone(), entry.clone()))?;
        let is_its = |it: &&&Behaviour| {
            it.entries[0].line == declared.line
                && program[it.entries[0].file].source.path == declared.file
        };
        return all.iter().find(is_its).or(all.first()).map(|it| Source::Operation(it));
    }
    let at = program.files.binary_search_by(|file| file.source.path.cmp(&declared.file)).ok()?;
    let file = crate::link::FileId(at as u32);
    let on_its_line = program[file].facts.decl_ids().map(|decl| file.decl(decl));
    let on_its_line = on_its_line
        .filter(|it| program[*it].line == declared.line && program[*it].kind.is_callable());
    let summaries = on_its_line.filter_map(|it| Some((it, world.summary(it)?)));
    let (function, summary) = summaries.min_by_key(|(_, summary)| summary.rules.is_empty())?;
    Some(Source::Function(function, settle_function(&summary.rules), &summary.exits))
}

fn facts_of<'b>(world: &'b World, source: &'b Option<Source<'b>>, block: &Block) -> Facts<'b, 'b> {
    let mut facts = Facts::new(world, block.entries.first().map_or("", String::as_str));
    match source {
        Some(Source::Operation(behaviour)) => {
            facts.add_operation(behaviour);
            if has_roles(block) {
                facts.add_roles(behaviour);
            }
        }
        Some(Source::Function(_, rules, exits)) => {
            let cited = block.scenarios.iter().flat_map(|scenario| &scenario.evidence);
            let is_told =
                |rule: &Rule| cited.clone().any(|it| is_at(world.program, it, rule.site()));
            let computes = exits.iter().any(is_told)
                && cited.clone().any(|it| it.kind == EvidenceKind::Calculation);
            let own = rules.iter().filter(|rule| rule.depth == 0 || is_told(rule));
            facts.add_rules(&Vec::from_iter(own.chain(exits.iter().filter(|_| computes))));
        }
        None => {}
    }
    facts
}

fn is_at(program: &Program, evidence: &Evidence, site: Site) -> bool {
    evidence.line == site.line && evidence.file == program[site.file].source.path
}

/// The facts as plain data, each with the scenario that tells it.
fn placed(world: &World, found: &[Found], block: &Block) -> Vec<Fact> {
    let program = world.program;
    let place = |site: Site| {
        (!program.is_stub(site.file)).then_some(Spot { file: site.file.0, line: site.line })
    };
    let fact = |found: &Found| {
        let rule = found.subject.rule();
        let sites =
            [found.site].into_iter().chain(rule.iter().flat_map(|it| &it.sites).map(|it| it.0));
        let active = rule.iter().flat_map(|it| &it.conditions).filter(|it| !it.passed);
        Fact {
            print: found.print,
            label: found.label.clone(),
            place: sites.filter_map(place).next().unwrap_or(Spot { file: u32::MAX, line: 1 }),
            after: active.filter_map(|it| place(it.skip?)).next_back(),
            told_by: teller(world, found, block),
        }
    };
    let mut facts: Vec<Fact> = found.iter().map(fact).collect();
    facts.sort_by_key(|fact| (fact.print, fact.told_by.is_none()));
    facts.dedup_by_key(|fact| fact.print);
    facts
}

fn teller(world: &World, found: &Found, block: &Block) -> Option<Fingerprint> {
    let rule = match found.subject {
        Subject::Field(..)
        | Subject::Order(..)
        | Subject::Idle(_)
        | Subject::Default(..)
        | Subject::Role(_) => return None,
        ref subject => subject.rule(),
    };
    let refuses = rule.is_none_or(|rule| rule.outcome.is_rejection());
    let mut tellers: Vec<&Scenario> = block.scenarios.iter().collect();
    tellers.retain(|it| {
        refuses == matches!(it.kind, ScenarioKind::Gate | ScenarioKind::Rejection)
            && it.evidence.iter().any(|cited| is_at(world.program, cited, found.site))
    });
    // One line gives several scenarios where its function is called in several ways.
    if let (Some(rule), [_, _, ..]) = (rule, &tellers[..]) {
        let (condition, status) =
            (world.digest(&rule.when(), TOP_LEVEL) as u32, status_of(world, rule));
        tellers.sort_by_key(|it| (it.rule.condition != condition, it.status != status));
    }
    tellers.first().map(|scenario| scenario.rule)
}

fn followed(behaviours: &[Behaviour]) -> Followed {
    let mut sites = FxHashSet::default();
    for behaviour in behaviours {
        let rules = behaviour.stages.iter().flat_map(|it| &it.rules).chain(&behaviour.rules);
        sites.extend(rules.flat_map(|rule| &rule.sites).map(|(site, _)| *site));
        sites.extend(&behaviour.carried_out);
    }
    let handlers = behaviours.iter().filter_map(|it| it.entries[0].handler).collect();
    Followed { sites, handlers }
}

fn has_roles(block: &Block) -> bool {
    matches!(block.audience, Some(Audience::Role(_) | Audience::Admins))
}

fn admission(behaviour: &Behaviour, block: &Block) -> Option<Admission> {
    let Trigger::Route { .. } = behaviour.entries[0].trigger else { return None };
    let needs = behaviour.access.needs.iter().map(|need| label(&need.replace(' ', "_")));
    let mut needs: Vec<Name> = needs.filter(|need| !need.is_empty()).collect();
    needs.sort_unstable();
    needs.dedup();
    let are_roles = !needs.is_empty() && has_roles(block);
    Some(Admission { level: behaviour.access.level, needs, are_roles })
}

/// The facts that no scenario spells out, each with its place among those found.
type Untold = Vec<(usize, Print)>;

fn untold(found: &[Found], placed: &[Fact]) -> Untold {
    let is_spelled_out = |found: &Found| {
        let at = placed.binary_search_by_key(&found.print, |fact| fact.print);
        found.print.kind == FactKind::Refusal
            && at.is_ok_and(|at| placed[at].told_by.is_some())
            && found.subject.rule().is_some_and(|rule| rule.when().clause_count() == 1)
    };
    let untold = found.iter().enumerate().filter(|(_, it)| !is_spelled_out(it));
    untold.map(|(at, it)| (at, it.print)).collect()
}

/// Each fact is put in words once, however many operations have it.
fn words_for(
    world: &World,
    found: &[Recalled],
    untold: &[Untold],
    blocks: &[Block],
) -> Vec<(Print, String)> {
    let (mut seen, mut wanted) = (FxHashSet::default(), Vec::new());
    for (block, own) in untold.iter().enumerate() {
        wanted.extend(own.iter().filter(|(_, print)| seen.insert(*print)).map(|it| (block, *it)));
    }
    let in_words = |(block, (at, print)): (usize, (usize, Print))| {
        (print, found[block].get(&blocks[block], at, |it| wording::of(world, &it.found[at])))
    };
    wanted.into_par_iter().map(in_words).collect()
}

/// The library calls that an operation's conditions and stored values go through, and the fields
/// that its writes set.
fn own_traces(program: &Program, facts: &Facts) -> Piece {
    let trace = |call: &crate::term::Term| {
        let (Op::Call(callee), Some(node)) = (&call.op, call.label.source) else { return None };
        let syntax =
            program[node.file].facts.call(node.node).filter(|_| !program.is_stub(node.file))?;
        // A function that a local or a constant holds goes by their name.
        let is_named = match program[node.file].facts[syntax.callee].kind {
            crate::ir::NodeKind::Member { .. } => true,
            _ => matches!(program.meaning(node), crate::link::Meaning::External(_)),
        };
        is_named.then(|| Trace {
            kind: TraceKind::Other,
            digits: digits_of(Digest::of_text(&callee.name)),
            place: Spot { file: node.file.0, line: program[node].line },
            label: callee.name.clone(),
            always_counts: true,
        })
    };
    let calls = facts.digester.unread.iter().filter_map(trace);
    Piece {
        traces: calls
            .chain(
                facts
                    .found
                    .iter()
                    .filter(|it| !program.is_stub(it.site.file))
                    .filter_map(stored_field)
                    .flatten(),
            )
            .collect(),
        links: Vec::new(),
    }
}

/// A field that a write is given is as good as assigned.
fn stored_field(found: &Found) -> Option<[Trace; 2]> {
    let value = match found.subject {
        Subject::Field(rule, field) if rule.outcome.is_change() => field.parts.first()?,
        Subject::Rule(Rule { outcome: Outcome::Set { value, .. }, .. }) => value,
        _ => return None,
    };
    let stored = Trace {
        kind: TraceKind::Store,
        digits: digits_of(Digest::of_text(&traces::store_key(&found.label, value.as_bool()))),
        place: Spot { file: found.site.file.0, line: found.site.line },
        label: found.label.clone(),
        always_counts: true,
    };
    let digits = digits_of(Digest::of_text(&crate::declared::rule::plain_key(&found.label)));
    Some([Trace { kind: TraceKind::Other, digits, ..stored.clone() }, stored])
}

fn sketches(traces: &Traces, roots: &[Link]) -> Vec<(TraceKind, Sketch)> {
    let mut all = TraceKind::ALL.map(|kind| (kind, Sketch::default()));
    for trace in traces.of(roots) {
        let (_, sketch) = &mut all[trace.kind as usize];
        *sketch = sketch.with(trace.digits);
    }
    all.into_iter().filter(|(_, sketch)| *sketch != Sketch::default()).collect()
}
