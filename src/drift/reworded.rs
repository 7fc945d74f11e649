//! Capabilities in the words that their specs have, wherever those still stand for the same rule.

use super::Plan;
use crate::model::{Block, Capability};
use crate::spec::{Rule, SpecBlock, inert, parse_steps};

impl Plan<'_> {
    pub fn in_their_words(&self) -> Vec<Capability> {
        let reworded = |(name, _): (&str, _)| {
            let mut capability = self.model(name);
            let spec = self.pairing.specs.iter().find(|spec| spec.name == name);
            let Some(document) = spec.map(|spec| &spec.document) else { return capability };
            capability.purpose = document.purpose().map(inert).unwrap_or_default();
            for block in &mut capability.blocks {
                let written = document.blocks.iter().find(|it| it.id() == Some(&block.id));
                written.into_iter().for_each(|written| take_words(written, block));
            }
            capability
        };
        self.capabilities().map(reworded).collect()
    }
}

fn take_words(written: &SpecBlock, block: &mut Block) {
    let head = &written.head;
    // A paragraph that was reworded from another than today's may no longer be true.
    if !head.has_our_body() && head.was_written_as(&block.description) && !head.body().is_empty() {
        block.description = inert(head.body());
    }
    for scenario in &mut block.scenarios {
        let print = Rule::of(scenario).print;
        let mut sections = written.scenarios.iter();
        let Some(section) = sections.find(|it| it.rule().is_some_and(|it| it.print == print))
        else {
            continue;
        };
        if !section.has_our_name() {
            scenario.name = inert(&section.name);
        }
        if let Some(steps) = parse_steps(section.body()).filter(|_| !section.has_our_body()) {
            (scenario.when, scenario.then) = steps;
        }
    }
}
