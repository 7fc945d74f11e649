//! A change as a line after THEN, with the source lines behind it.

use super::scenarios::{Consequence, REPEATED, SETTING, Scenarios};
use crate::ir::NodeKind;
use crate::model::{Evidence, EvidenceKind};
use crate::phrase::{function_title, scenario_title};
use crate::summary::digest::Digest;
use crate::summary::rule::{Effect, EffectKind, Outcome, Rule, SetRole, Site};
use crate::summary::vocabulary::served_words;
use crate::summary::world::TOP_LEVEL;
use crate::term::{Op, Term};
use crate::words;

impl Scenarios<'_> {
    pub(super) fn consequence(&self, rule: &Rule) -> Option<Consequence> {
        let of = |tag: &str| {
            Digest::in_order(tag, rule.outcome.terms().into_iter().map(|term| self.digest(term)))
        };
        let (text, kind, digest) = match &rule.outcome {
            Outcome::Set { target, value, role } => {
                let kind = if *role == SetRole::Formula {
                    EvidenceKind::Calculation
                } else if *role == SetRole::Plain {
                    EvidenceKind::Effect
                } else {
                    EvidenceKind::Transition
                };
                let field = if let Op::Field(name) = &target.op { name.as_str() } else { "" };
                (
                    self.speaker.write(target, value, *role),
                    kind,
                    Digest::in_order(
                        field,
                        (*role != SetRole::Plain || value.is_constant())
                            .then(|| self.digest(value)),
                    ),
                )
            }
            Outcome::Effect(effect) => {
                let class =
                    effect.thing.label.entity.map(|class| self.world.program[class].name.as_str());
                let thing = match (&effect.thing.op, class) {
                    (Op::Record(class), _) if effect.kind == EffectKind::Event => {
                        let varieties = effect.thing.parts.iter().filter_map(|part| {
                            part.find(&mut |inner| inner.as_text().filter(|_| part.size <= 2))
                        });
                        Digest::in_any_order(
                            class.name(),
                            varieties.map(|text| Digest::of_text(text)),
                        )
                    }
                    (Op::Symbol(..), _) | (_, None) => self.digest(&effect.thing),
                    (_, Some(class)) => Digest::of_text(class),
                };
                let kind = if matches!(
                    effect.kind,
                    EffectKind::Create | EffectKind::Save | EffectKind::Update
                ) {
                    "write".to_owned()
                } else {
                    format!("{:?}", effect.kind)
                };
                let effect = &self.with_thing_named(effect, rule);
                let fields = self.speaker.written_fields(effect);
                let fields = fields.map(|fields| format!("{SETTING}{fields})")).unwrap_or_default();
                (
                    self.speaker.effect(effect)
                        + &fields
                        + &self.speaker.written_rows(effect).unwrap_or_default(),
                    EvidenceKind::Effect,
                    Digest::in_order(&kind, [thing]),
                )
            }
            Outcome::Filter { subject, filter } => {
                let fields = filter
                    .find(&mut |part| {
                        if let Op::Field(name) = &part.op { Some(name.clone()) } else { None }
                    })
                    .unwrap_or_default();
                let wanted = filter.literal().0.parts.get(1).map(|value| self.digest(value));
                (
                    self.speaker.filter(subject, filter),
                    EvidenceKind::Guard,
                    Digest::in_order(
                        &fields,
                        wanted.into_iter().chain([u64::from(filter.literal().1)]),
                    ),
                )
            }
            Outcome::Refer(callee) => {
                let title = function_title(self.world.program, *callee);
                let rules = self.world.summary(*callee).map_or(&[][..], |it| &it.rules);
                let acts = rules.iter().any(|it| matches!(it.outcome, Outcome::Effect(_)));
                let kind = if acts { EvidenceKind::Effect } else { EvidenceKind::Result };
                (format!("the rules of \"{title}\" apply"), kind, of("refer"))
            }
            _ => return None,
        };
        let kind = if rule.follows_failure() { EvidenceKind::Compensation } else { kind };
        let title = text.split(SETTING).next().and_then(|it| it.split(", where ").next());
        let title =
            title.filter(|_| !matches!(rule.outcome, Outcome::Filter { .. } | Outcome::Refer(_)));
        let title = title.filter(|it| self.speaker.is_plain(it)).and_then(scenario_title);
        let each = rule.each.as_ref().filter(|each| {
            !matches!(each.op, Op::Null | Op::List | Op::Tuple)
                && !matches!(&each.op, Op::Call(callee) if callee.name == "range")
        });
        let text = match each.map(|each| self.speaker.items(each)) {
            Some(items) if !self.speaker.is_plain(&items) || items.split(' ').count() > 12 => {
                format!("{REPEATED}, {text}")
            }
            Some(items) => format!("for each of {items}, {text}"),
            None => text,
        };
        let is_in_open_loop = rule.each.as_ref().is_some_and(|each| each.op == Op::Null);
        let text = if is_in_open_loop { format!("{REPEATED}, {text}") } else { text };
        Some(Consequence {
            text,
            title,
            digest,
            evidence: self.evidence_of(rule, kind),
            status: None,
            basis: rule.basis,
        })
    }

    /// A write to something with no known type is to the model that its function is named after.
    fn with_thing_named(&self, effect: &Effect, rule: &Rule) -> Effect {
        let program = self.world.program;
        let is_unnamed = effect.kind.is_write()
            && matches!(
                &*self.speaker.thing(&effect.thing),
                "the record" | "the data" | "the given data"
            );
        let class = program.class_of(rule.owner).map(|class| program[class].name.as_str());
        let mut names = class
            .into_iter()
            .chain(program[rule.owner.file].source.path.rsplit(['/', '.']).take(3));
        let model = |name: &str| {
            Some(words::singular(&served_words(name).join(" ")))
                .filter(|it| self.world.models.contains_key(it))
        };
        let is_in_store =
            program.class_of(rule.owner).is_some_and(|class| self.world.is_store(class));
        match (is_unnamed && is_in_store).then(|| names.find_map(model)).flatten() {
            Some(model) => Effect { thing: Term::global(model), ..effect.clone() },
            None => effect.clone(),
        }
    }

    /// The lines that a rule cites, and those of the formulas and early returns in it.
    pub fn evidence_of(&self, rule: &Rule, kind: EvidenceKind) -> Vec<Evidence> {
        let cited = rule.sites.iter().map(|&(site, own)| {
            (
                site,
                own.filter(|own| {
                    *own != EvidenceKind::Guard || kind != EvidenceKind::Authorization
                })
                .unwrap_or(kind),
            )
        });
        let is_change = rule.outcome.is_change();
        let skips = rule
            .conditions
            .iter()
            .filter(|condition| !condition.passed && is_change)
            .filter_map(|condition| Some((condition.skip?, EvidenceKind::Guard)));
        let formulas =
            self.formulas(rule).into_iter().map(|site| (site, EvidenceKind::Calculation));
        let mut declared = Vec::new();
        for term in rule.active().filter(|_| rule.outcome.is_rejection()) {
            term.visit(&mut |part| {
                let Op::Invalid(validation) = &part.op else { return };
                let lines = validation
                    .checks
                    .iter()
                    .map(|check| Site { file: check.file, line: check.line });
                let asked = part.label.source.map(|it| self.site_of(it));
                declared.extend(lines.chain(asked).map(|site| (site, EvidenceKind::Guard)));
            });
        }
        let all = cited.chain(skips).chain(formulas).chain(declared);
        all.filter(|(site, _)| !self.world.program.is_stub(site.file))
            .map(|(site, kind)| self.evidence(site, kind))
            .collect()
    }

    pub(super) fn site_of(&self, node: crate::link::NodeRef) -> Site {
        Site { file: node.file, line: self.world.program[node].line }
    }

    fn formulas(&self, rule: &Rule) -> Vec<Site> {
        let computed = match &rule.outcome {
            Outcome::Set { value, .. } | Outcome::Return(value) => Some(value),
            _ => None,
        };
        // A value that a call works out is cited where that call is.
        let made_at =
            computed.filter(|it| matches!(it.op, Op::Call(_))).and_then(|it| it.label.source);
        let is_own =
            |node: &crate::link::NodeRef| node.file == rule.site().file && rule.outcome.is_change();
        let mut sites = Vec::from_iter(made_at.filter(is_own).map(|node| self.site_of(node)));
        for term in rule.active().chain(computed) {
            term.visit(&mut |part| {
                let Some(formula) = part.label.formula else { return };
                let (node, owner) = (
                    &self.world.program[formula],
                    formula.file.decl(self.world.program[formula].owner),
                );
                match (&node.kind, self.world.summary_below(owner, TOP_LEVEL)) {
                    (NodeKind::Block { .. }, Some(table)) => {
                        sites.extend(table.exits.iter().map(Rule::site))
                    }
                    // A sum that is only given a name on the way to a test is part of that test.
                    _ if owner == rule.owner && computed.is_none() => {}
                    _ => sites.push(Site { file: formula.file, line: node.line }),
                }
            });
        }
        sites
    }

    pub(super) fn cover_formulas(&mut self, exits: &[Rule]) {
        let results = exits.iter().filter(|_| !self.is_entry);
        let sites: Vec<Site> =
            self.rules.iter().chain(results).flat_map(|rule| self.formulas(rule)).collect();
        self.covers.extend(sites);
    }
}
