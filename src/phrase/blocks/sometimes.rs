//! Effects whose conditions are too tangled or too far down to print. A spec that left them out
//! would say that the operation changes less than it does.

use super::scenarios::{Consequence, Scenarios};
use crate::load::Role;
use crate::operation::writes::target;
use crate::summary::rule::{Effect, EffectKind, Outcome, Rule};
use crate::words;

const MOST_NAMED: usize = 6;

impl Scenarios<'_> {
    /// One line for the effects in `all` that none of `told` has.
    pub(super) fn other_effects(&self, all: &[Rule], told: &[Rule]) -> Option<Consequence> {
        let is_told = |rule: &Rule| {
            told.iter().any(|it| match it.outcome {
                Outcome::Refer(callee) => rule.via == Some(callee),
                _ => it.sites == rule.sites,
            })
        };
        let (mut said, mut lines): (Vec<String>, Vec<Consequence>) = Default::default();
        for rule in all.iter().filter(|it| self.is_entry && !it.follows_failure()) {
            let Outcome::Effect(effect) = &rule.outcome else { continue };
            let is_known = match effect.kind {
                EffectKind::Event | EffectKind::Job | EffectKind::Message => true,
                kind => kind.is_write() && target(self.world, effect).is_some(),
            };
            let is_own = self.world.program[rule.site().file].source.role == Role::Production;
            if !is_known || !is_own || is_told(rule) || rule.when().as_bool() == Some(false) {
                continue;
            }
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
