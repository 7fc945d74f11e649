//! Effects whose conditions are too tangled or too far down to print. A spec that left them out
//! would say that the operation changes less than it does.

use super::scenarios::{Consequence, Scenarios};
use crate::load::Role;
use crate::operation::writes::target;
use crate::phrase::telling::{AMONG_OTHERS, IN_SHORT};
use crate::summary::rule::{Effect, EffectKind, Outcome, Rule};
use crate::term::{Op, Term};
use crate::words;

const MOST_NAMED: usize = 6;

impl Scenarios<'_> {
    /// Whether an effect's condition, once summed up, would not tell when it happens.
    pub(super) fn is_only_sometimes(&self, rule: &Rule) -> bool {
        let Outcome::Effect(effect) = &rule.outcome else { return false };
        let when = rule.when();
        if when.as_bool().is_some() || rule.follows_failure() && effect.kind.is_write() {
            return false;
        }
        let told = self.speaker.tell(&when, None, None).text;
        let decides =
            || when.conjuncts().last().is_some_and(|it| told.contains(&self.speaker.clause(it)));
        let is_given = |it: &Term| matches!(it.op, Op::Request(_) | Op::Param { .. } | Op::This);
        let is_internal = rule.depth > 0
            && !when.contains(is_given)
            && !self.speaker.is_about_entity(&when)
            && !told.contains("the setting ");
        is_internal || told.ends_with(IN_SHORT) || told.ends_with(AMONG_OTHERS) && !decides()
    }

    /// One line for the `vague` effects, and for those in `all` that none of `told` has.
    pub(super) fn other_effects(
        &self,
        all: &[Rule],
        told: &[Rule],
        vague: &[Rule],
    ) -> Option<Consequence> {
        let is_told = |rule: &Rule| {
            told.iter().any(|it| match it.outcome {
                Outcome::Refer(callee) => rule.via == Some(callee),
                _ => it.sites == rule.sites,
            })
        };
        let is_untold = |rule: &&Rule| {
            let Outcome::Effect(effect) = &rule.outcome else { return false };
            let is_known = match effect.kind {
                EffectKind::Event | EffectKind::Job | EffectKind::Message => true,
                kind => kind.is_write() && target(self.world, effect).is_some(),
            };
            self.is_entry
                && is_known
                && !rule.follows_failure()
                && self.world.program[rule.site().file].source.role == Role::Production
                && !is_told(rule)
                && rule.when().as_bool() != Some(false)
        };
        let (mut said, mut lines): (Vec<String>, Vec<Consequence>) = Default::default();
        for rule in
            all.iter().filter(is_untold).chain(vague.iter().filter(|it| !it.follows_failure()))
        {
            let Outcome::Effect(effect) = &rule.outcome else { continue };
            let text = self.speaker.effect(&Effect { is_attempted: false, ..effect.clone() });
            if self.speaker.is_plain(&text) {
                lines.extend(self.consequence(rule));
                said.extend((!said.contains(&text)).then_some(text));
            }
        }
        let rest = said.split_off(said.len().min(MOST_NAMED)).len();
        said.extend(
            (rest > 0).then(|| format!("there is more ({})", words::counted(rest, "change"))),
        );
        let text = format!("in some cases, {}", words::list(&said, "and"));
        let evidence = lines.iter().flat_map(|it| it.evidence.clone()).collect();
        let basis = lines.iter().map(|it| it.basis).max()?;
        Some(Consequence { text, title: None, evidence, basis, ..lines.swap_remove(0) })
    }
}
