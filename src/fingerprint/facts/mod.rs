//! Rules as facts: one for each way in which something is refused, written, set off or answered.

mod order;
mod writes;

use super::logic::{Cover, Literal, digest_of};
use super::values::{Digester, is_prose};
use super::{lapses, spelling};
use crate::declared::rule::plain_key;
use crate::declared::{Table, default_state};
use crate::ir::{DeclKind, Name, NodeId};
use crate::library::Part;
use crate::link::{DeclRef, Meaning, NodeRef};
use crate::load::Role;
use crate::model::{FactKind, Print};
use crate::operation::access::{arguments, is_privilege, name_of_constant, own_name};
use crate::operation::{Behaviour, Stage, status_of};
use crate::summary::digest::Digest;
use crate::summary::rule::{Channel, Effect, EffectKind, Outcome, Rule, Site};
use crate::summary::run::is_about_rank;
use crate::summary::vocabulary::is_upper_case;
use crate::summary::world::{TOP_LEVEL, World};
use crate::term::{LOCATION, Op, Term, error_name};
use crate::words;
use rustc_hash::{FxHashMap, FxHashSet};

/// A rule with more alternatives than this is one fact.
const MOST_ALTERNATIVES: usize = 6;

/// Of a longer condition, a fact holds only the test that decides.
const MOST_TESTS: usize = 6;

/// A fact, with what it was made from.
pub struct Found<'r> {
    pub print: Print,
    pub label: Name,
    pub site: Site,
    pub subject: Subject<'r>,
}

pub enum Subject<'r> {
    Rule(&'r Rule),
    /// One field of a write, and its value.
    Field(&'r Rule, &'r Term),
    Check(&'r crate::declared::Check),
    /// A write, and the refusal after it.
    Order(&'r Effect, &'r Rule),
    /// A refusal that stops nothing.
    Idle(&'r Rule),
    /// A field that a new row has by default, and its value.
    Default(&'r str, Name),
    /// A role that gets in.
    Role(&'r str),
    /// Middleware whose checks are out of sight.
    Stage(&'r Stage<'r>),
}

pub struct Facts<'w, 'r> {
    world: &'w World<'w>,
    pub digester: Digester<'w>,
    pub found: Vec<Found<'r>>,
    /// Tests whose opposite alone ends the operation, and which therefore go without saying.
    granted: FxHashSet<Literal>,
    /// The answer that is given unless something else is.
    usual_answer: Option<(bool, u16)>,
    /// Whether the rule at hand comes after the last write, so that what it sets is not stored.
    is_past_writes: bool,
    /// The whole digests of the facts that have one outline.
    alike: FxHashMap<u64, Vec<u64>>,
}

impl<'r> Subject<'r> {
    pub fn rule(&self) -> Option<&'r Rule> {
        match *self {
            Subject::Rule(rule)
            | Subject::Field(rule, _)
            | Subject::Order(_, rule)
            | Subject::Idle(rule) => Some(rule),
            _ => None,
        }
    }
}

/// Whether a rule ends the operation by a decision of the code's, and not by a fault.
pub fn is_refusal(world: &World, rule: &Rule) -> bool {
    let is_passed_on = |error: &Term| error_name(error).is_none() && !error.is_error();
    match (&rule.outcome, status_of(world, rule)) {
        (outcome, _) if !outcome.is_rejection() => false,
        (_, Some(..500)) => true,
        _ if rule.active().any(is_fault) => false,
        (Outcome::Raise { channel: Channel::Fatal, .. }, _) => false,
        (Outcome::Raise { error, .. }, _) => error.op == Op::Response || !is_passed_on(error),
        _ => true,
    }
}

/// To refuse because a step went well is a decision.
fn is_fault(test: &Term) -> bool {
    let went_well = test.op == Op::Not && test.parts[0].op == Op::Fails;
    test.holds_failure() && !went_well || test.op == Op::Exhausted
}

pub fn is_redirect(rule: &Rule) -> bool {
    matches!(
        &rule.outcome,
        Outcome::Respond { status, .. }
            if matches!(status.as_status(), Some(300..400))
    )
}

/// Whether a write has the field that `set` gives a value.
fn stores(write: &Rule, set: &Rule) -> bool {
    matches!((&write.outcome, &set.outcome), (Outcome::Effect(write), Outcome::Set { target, .. })
        if write.fields().any(|(name, _)| matches!(&target.op, Op::Field(it) if it == name)))
}

/// Whether an answer is empty, and its status.
fn answer_of(rule: &Rule) -> Option<(bool, u16)> {
    let Outcome::Respond { status, body, .. } = &rule.outcome else { return None };
    let is_empty = body.op == Op::Null || body.op == Op::List && body.parts.is_empty();
    let is_plain = !rule.outcome.is_rejection() && !is_redirect(rule);
    Some((is_empty, status.as_status()?)).filter(|_| is_plain)
}

impl<'w: 'r, 'r> Facts<'w, 'r> {
    pub fn new(world: &'w World<'w>, route: &str) -> Self {
        let (digester, granted) = (Digester::new(world, route), FxHashSet::default());
        let alike = FxHashMap::default();
        Facts {
            world,
            digester,
            found: Vec::new(),
            granted,
            usual_answer: None,
            is_past_writes: false,
            alike,
        }
    }

    pub fn add_operation(&mut self, behaviour: &'r Behaviour<'r>) {
        let of_stages = behaviour.stages.iter().flat_map(|stage| &stage.rules);
        let rules: Vec<&Rule> = of_stages.chain(&behaviour.rules).collect();
        self.add_rules(&rules);
        self.add_order(&rules);
        behaviour.stages.iter().for_each(|stage| self.add_stage(stage));
        self.add_idle_refusals(behaviour);
    }

    /// A role may be handed to a gate in ways that no condition shows.
    pub fn add_roles(&mut self, behaviour: &'r Behaviour<'r>) {
        let entry = behaviour.entries[0];
        for role in &behaviour.access.needs {
            let site = Site { file: entry.file, line: entry.line };
            self.add(Print::of_gate(Digest::of_text(role), 0), role, site, Subject::Role(role));
        }
    }

    pub fn add_rules(&mut self, rules: &[&'r Rule]) {
        let program = self.world.program;
        let is_ours = |rule: &&&Rule| {
            let file = rule.site().file;
            program[file].source.role == Role::Production
                || program.is_stub(file)
                || rule.basis == crate::model::Basis::Model
        };
        for rule in rules.iter().filter(|it| it.outcome.is_rejection() || is_redirect(it)) {
            if let Cover(cubes) = self.digester.cover(&Term::all(rule.active().cloned()), true)
                && rule.each.is_none()
            {
                // Tests in doubt share their digests with others.
                let is_sure = |test: &u64| self.digester.steady.get(test) == Some(test);
                let alone = cubes.iter().filter(|cube| cube.len() == 1 && is_sure(&cube[0].0));
                self.granted.extend(alone.map(|cube| (cube[0].0, !cube[0].1)));
            }
        }
        self.usual_answer = rules.iter().filter_map(|rule| answer_of(rule)).min();
        let is_write =
            |it: &&Rule| matches!(&it.outcome, Outcome::Effect(it) if it.kind.is_write());
        let last_write = rules.iter().rposition(is_write);
        for (at, rule) in rules.iter().enumerate().filter(|(_, it)| is_ours(it)) {
            if rules.get(at + 1).is_some_and(|next| self.only_makes_way(rule, next)) {
                continue;
            }
            self.is_past_writes =
                last_write.is_some_and(|last| at > last && !stores(rules[last], rule));
            self.add_rule(rule);
        }
    }

    /// Two guards for `!row` and `row.owner != me` are the one for `!row || row.owner != me`.
    fn only_makes_way(&self, rule: &Rule, next: &Rule) -> bool {
        let ([test], [other]) =
            (&Vec::from_iter(rule.active())[..], &Vec::from_iter(next.active())[..])
        else {
            return false;
        };
        let answer = |it: &Rule| {
            (status_of(self.world, it), it.outcome.terms().last().and_then(|it| error_name(it)))
        };
        rule.outcome.is_rejection()
            && next.outcome.is_rejection()
            && spelling::needed([*test, *other], false) == [*other]
            && answer(rule) == answer(next)
    }

    pub fn add_rule(&mut self, rule: &'r Rule) {
        match &rule.outcome {
            _ if is_refusal(self.world, rule) || is_redirect(rule) => self.add_refusal(rule),
            Outcome::Respond { .. } => self.add_answer(rule),
            Outcome::Effect(effect) if effect.kind.is_write() => self.add_write(rule, effect),
            Outcome::Effect(effect) => self.add_effect(rule, effect),
            Outcome::Set { target, value, .. } if let Op::Field(name) = &target.op => {
                self.add_value(rule, name, value, Subject::Rule(rule));
            }
            Outcome::Filter { subject, filter } if subject.op == Op::Null => {
                self.add_scope(rule, filter)
            }
            Outcome::Return(value) if !rule.follows_failure() => {
                let (value, when) = (self.digester.value(value), self.condition(rule));
                self.add_each(FactKind::Result, value, &when, "", rule);
            }
            _ => {}
        }
    }

    /// Of two refusals on the two sides of one test, each keeps its side.
    fn condition(&mut self, rule: &Rule) -> Cover {
        let filter = rule.each.as_ref().map(spelling::filter_of);
        let tests = rule.active().chain(&filter).flat_map(Term::conjuncts);
        let tests: Vec<Term> = tests.cloned().collect();
        let needed = spelling::needed(&tests, true).into_iter();
        let mut covers: Vec<Cover> = needed.map(|it| self.digester.cover(it, true)).collect();
        let Cover(mut cubes) = Cover::all(covers.clone());
        // Two tests that differ may have one digest. The rule stays watched, by the last.
        if cubes.is_empty() {
            cubes = covers.pop().map(|it| it.0).unwrap_or_default();
        }
        let ends = rule.outcome.is_rejection() || is_redirect(rule);
        let short = |cube: Vec<Literal>| {
            let rest = Vec::from_iter(cube.iter().copied().filter(|it| !self.granted.contains(it)));
            Cover(vec![if ends && rest.is_empty() { cube } else { rest }])
        };
        Cover::any(cubes.into_iter().map(short).collect())
    }

    fn add(&mut self, print: Print, label: &str, site: Site, subject: Subject<'r>) {
        self.found.push(Found { print, label: super::label(label), site, subject });
    }

    /// One fact for each alternative, so that `a || b` is the same as two guards.
    fn add_each(
        &mut self,
        kind: FactKind,
        outcome: u64,
        when: &Cover,
        label: &str,
        rule: &'r Rule,
    ) {
        let sealed = (when.0.len() > MOST_ALTERNATIVES).then(|| self.sealed(when));
        let Cover(cubes) = sealed.as_ref().unwrap_or(when);
        for cube in cubes {
            let digest = Digest::in_order("fact", [outcome, digest_of(cube)]);
            let print = match kind {
                FactKind::Gate => Print::of_gate(digest, cube.len()),
                FactKind::Refusal | FactKind::Result => {
                    let outline = Digest::in_order("fact", [outcome, self.outline(cube, rule)]);
                    let whole = Digest::in_order("whole", [digest, self.looked_up(rule)]);
                    Print::new(kind, self.counted(outline, whole))
                }
                _ => {
                    Print::new(kind, Digest::in_order("fact", [outcome, self.outline(cube, rule)]))
                }
            };
            self.add(print, label, rule.site(), Subject::Rule(rule));
        }
    }

    /// Many alternatives as one test, which is steady if all of theirs are.
    fn sealed(&mut self, when: &Cover) -> Cover {
        let (digest, steady) = (when.digest(), &mut self.digester.steady);
        if when.0.iter().flatten().all(|(test, _)| steady.get(test) == Some(test)) {
            steady.insert(digest, digest);
        }
        Cover::test(digest, true)
    }

    /// The digest of those tests of a condition that no refactoring changes. Of the others, only
    /// the one that decides counts, by its outline.
    fn outline(&mut self, cube: &[Literal], rule: &Rule) -> u64 {
        let filter = rule.each.as_ref().map(spelling::filter_of);
        let last = rule.active().last().or(filter.as_ref()).map(|it| self.digester.cover(it, true));
        let decides = |it: &Literal| last.iter().flat_map(|it| &it.0).any(|own| own.contains(it));
        let steady = |&(test, holds): &Literal| {
            let own = self.digester.steady.get(&test).copied().unwrap_or_default();
            (decides(&(test, holds)) || own == test && cube.len() <= MOST_TESTS)
                .then_some((own, holds))
        };
        let mut kept: Vec<Literal> = cube.iter().filter_map(steady).collect();
        kept.sort_unstable();
        digest_of(&kept)
    }

    fn outlines(&mut self, rule: &Rule) -> u64 {
        let Cover(cubes) = self.condition(rule);
        let each: Vec<u64> = cubes.iter().map(|cube| self.outline(cube, rule)).collect();
        Digest::in_any_order("any", each)
    }

    /// The entities that the deciding test looks up, since a lookup's digest has only its keys.
    fn looked_up(&self, rule: &Rule) -> u64 {
        let mut classes = Vec::new();
        rule.active().last().into_iter().for_each(|test| {
            test.visit(&mut |part| {
                classes.extend(part.label.entity.filter(|_| matches!(part.op, Op::Call(_))));
            });
        });
        let names = classes.iter().map(|it| Digest::of_text(&self.world.program[*it].name));
        Digest::in_any_order("entities", names)
    }

    /// Tells apart the facts that have one outline, so that each one that comes or goes is seen.
    fn counted(&mut self, outline: u64, whole: u64) -> u64 {
        let alike = self.alike.entry(outline).or_default();
        let rank = alike.iter().position(|it| *it == whole).unwrap_or(alike.len());
        alike.extend((rank == alike.len()).then_some(whole));
        outline.wrapping_add(rank as u64)
    }

    fn add_refusal(&mut self, rule: &'r Rule) {
        let status = status_of(self.world, rule);
        let error = rule.outcome.terms().last().and_then(|error| error_name(error));
        // A library's class for a status says no more than the status.
        let is_own = |error: &&Term| {
            error.cause().class().is_none_or(|class| class.decl.is_some())
                || matches!(error.cause().op, Op::Sentinel(_))
        };
        let is_told = status.is_none() || rule.outcome.terms().last().is_some_and(is_own);
        let name = error.as_deref().filter(|_| is_told).unwrap_or("");
        // An answer of 200 has its own code inside.
        let code = |error: &&Term| error.find(&mut |it| it.as_status().filter(|it| *it >= 400));
        let code = rule.outcome.terms().last().filter(|_| status == Some(200)).and_then(code);
        let outcome = Digest::in_order(name, status.into_iter().chain(code).map(u64::from));
        let label = status.map_or(name.to_owned(), |status| status.to_string());
        let kind = if let Some(401 | 403) = status { FactKind::Gate } else { FactKind::Refusal };
        let when = self.condition(rule);
        self.add_each(kind, outcome, &when, &label, rule);
        if let Outcome::Respond { body, .. } = &rule.outcome
            && let Op::Named(name) = &body.op
            && name == LOCATION
        {
            let target = self.digester.sure_value(&body.parts[0]).unwrap_or_default();
            let print = Print::new(FactKind::Value, Digest::in_order(LOCATION, [target]));
            self.add(print, LOCATION, rule.site(), Subject::Field(rule, body));
        }
        for test in rule.active() {
            test.find(&mut |part| {
                let Op::Invalid(validation) = &part.op else { return None::<()> };
                for check in &validation.checks {
                    let print = Print::new(FactKind::Check, Digest::of_text(&check.meaning));
                    let site = Site { file: check.file, line: check.line };
                    let field = check.inside.first().map_or(&check.field, |outer| &outer.0);
                    self.add(print, field, site, Subject::Check(check));
                }
                None
            });
        }
    }

    /// That callers of some rank only get their own rows, or those with a fixed value.
    fn add_scope(&mut self, rule: &'r Rule, key: &Term) {
        let mut ranks: Vec<&Term> = rule.active().filter(|it| is_about_rank(it)).collect();
        // Whoever is asked for a role is signed in.
        let is_of_role = |test: &&Term| {
            let name = |it: &Term| own_name(it).is_some_and(is_privilege);
            test.parts.iter().any(|it| name(it) || it.parts.iter().any(name))
        };
        if ranks.iter().any(is_of_role) {
            ranks.retain(is_of_role);
        }
        let ranks = Term::all(ranks.into_iter().cloned());
        let is_person = |it: &Term| {
            let asks_of_it = |test: &Term| test.parts.first() == Some(it) && !test.is_condition();
            it.op == Op::Request(Part::Caller)
                || it.label.entity.is_some() && ranks.contains(asks_of_it)
        };
        let is_theirs = |key: &Term| {
            let mut owners = std::iter::successors(Some(key), |it| {
                it.parts.first().filter(|_| it.parts.len() == 1)
            });
            owners.any(is_person)
        };
        let key = match key.is_constant() {
            true => self.digester.value(key),
            false if is_theirs(key) || key.parts.iter().any(is_theirs) => 0,
            false => return,
        };
        if ranks.as_bool().is_none() {
            let digest =
                Digest::in_order("scope", [key, self.digester.cover(&ranks, true).digest()]);
            self.add(Print::new(FactKind::Scope, digest), "", rule.site(), Subject::Rule(rule));
        }
    }

    fn add_answer(&mut self, rule: &'r Rule) {
        let Some(answer) = answer_of(rule).filter(|_| !rule.follows_failure()) else { return };
        // Ending with nothing more to say is no answer of its own.
        let is_nothing =
            matches!(&rule.outcome, Outcome::Respond { body, .. } if body.op == Op::Null);
        let is_usual = self
            .usual_answer
            .is_some_and(|usual| usual == answer || usual.1 == answer.1 && is_nothing);
        let when = if is_usual { Cover::fixed(true) } else { self.condition(rule) };
        self.add_each(FactKind::Answer, answer.1.into(), &when, &answer.1.to_string(), rule);
    }

    fn add_effect(&mut self, rule: &'r Rule, effect: &Effect) {
        let thing = &effect.thing;
        // A step that is only known by its name comes and goes as code is cut into functions.
        if matches!(thing.op, Op::Global(_, Some(step))
            if effect.verb == "call" && self.world.program[step].body.is_some())
        {
            return;
        }
        let name = match &thing.op {
            Op::Text(name) if !is_prose(name) => name,
            Op::Symbol(name, _) => name,
            Op::Record(class) if effect.kind == EffectKind::Event => class.name(),
            _ => "",
        };
        // An event of a general class says in its first constants which one it is.
        let varieties = thing.parts.iter().filter(|part| part.size <= 2 && !name.is_empty());
        let varieties = varieties.filter_map(|part| part.find(&mut Term::as_text));
        let varieties = varieties.filter(|it| !is_prose(it)).map(|it| Digest::of_text(it));
        let what = Digest::in_any_order(&format!("{:?} {name}", effect.kind), varieties);
        let when = self.condition(rule);
        self.add_each(FactKind::Effect, what, &when, name, rule);
    }

    /// A gate whose checks are out of sight is known by what it is given, and unless its code is
    /// the project's, by its name.
    fn add_stage(&mut self, stage: &'r Stage<'r>) {
        let middleware = stage.middleware;
        if !stage.verdict.is_gate() && stage.is_read {
            return;
        }
        let is_seen =
            stage.rules.iter().any(|rule| is_refusal(self.world, rule) || is_redirect(rule));
        let mut given = arguments(self.world, middleware);
        given.retain(|it| name_of_constant(self.world, it).is_some());
        given.retain(|it| !matches!(it.op, Op::Global(_, Some(_))) || !is_seen);
        // An expression has been read into the rules.
        given.retain(|it| !is_seen || it.as_text().is_none_or(|it| !it.contains('(')));
        let is_in_rules = |value: &Term| {
            stage.rules.iter().flat_map(Rule::active).any(|test| test.contains(|it| it == value))
        };
        if is_seen && given.iter().all(is_in_rules) {
            return;
        }
        let name = match (&middleware.external, middleware.function) {
            (_, Some(_)) => "",
            (Some(path), _) => path.rsplit('.').next().unwrap_or(path),
            (None, None) => &middleware.name,
        };
        let given: Vec<u64> = given.iter().map(|it| self.digester.value(it)).collect();
        let digest = Digest::in_any_order(name, given);
        let print = match stage.verdict.is_gate() {
            true => Print::of_gate(digest, 0),
            false => Print::new(FactKind::Refusal, digest),
        };
        let site = Site { file: middleware.file, line: middleware.line };
        self.add(print, &middleware.name, site, Subject::Stage(stage));
    }
}
