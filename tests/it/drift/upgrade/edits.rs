//! Seeded edits, as people make them, and whether each is still in force after an upgrade.

use super::text::{Block, Section, Spec};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Name,
    Body,
    NameAndBody,
    Dismissal,
    Omission,
}

const KINDS: [Kind; 5] =
    [Kind::Name, Kind::Body, Kind::NameAndBody, Kind::Dismissal, Kind::Omission];

pub struct Edit {
    pub kind: Kind,
    /// In all that it writes, and in no other edit. Its words tell nothing of the rule.
    pub mark: String,
    /// As they were.
    pub block: Block,
    pub scenario: Option<Section>,
}

/// Edits about a third of the scenarios, and a fifth of the blocks.
pub fn apply(specs: &mut [Spec], seed: u64) -> Vec<Edit> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut draw = |one_in: usize, block: &Block, scenario: Option<&Section>| {
        let (kind, mark) = (KINDS[random.usize(..KINDS.len())], format!("ours{}x", random.u32(..)));
        let edit = Edit { kind, mark, block: block.clone(), scenario: scenario.cloned() };
        (random.usize(..one_in) == 0).then_some(edit)
    };
    let mut edits = Vec::new();
    for spec in specs {
        // From the end, so that what is omitted moves nothing that is still to come.
        for at in (0..spec.blocks.len()).rev() {
            let was = spec.blocks[at].clone();
            if let Some(edit) = draw(5, &was, None).filter(|e| e.kind != Kind::Omission || at > 0) {
                let is_unchecked = matches!(edit.kind, Kind::Dismissal | Kind::Omission);
                edit.apply_to_block(spec, at);
                edits.push(edit);
                if is_unchecked {
                    continue;
                }
            }
            let block = &mut spec.blocks[at];
            for (position, scenario) in was.scenarios.iter().enumerate().rev() {
                let Some(edit) = draw(3, &was, Some(scenario)) else { continue };
                if edit.kind != Kind::Omission || block.scenarios.len() > 1 {
                    edit.apply_to_scenario(block, position, edits.len() % 2 == 0);
                    edits.push(edit);
                }
            }
        }
    }
    edits
}

impl Edit {
    fn apply_to_block(&self, spec: &mut Spec, at: usize) {
        if self.kind != Kind::Omission {
            let paragraph = format!("It SHALL be as {} says.", self.mark);
            return self.rewrite(&mut spec.blocks[at].head, &paragraph);
        }
        let block = spec.blocks.remove(at);
        spec.blocks[at - 1].tail += &block.tail;
        spec.header += &self.omitting(block.head.value("id"));
    }

    /// An `omitted` comment is left where the scenario was, or with the block's own comments.
    fn apply_to_scenario(&self, block: &mut Block, at: usize, is_left_there: bool) {
        if self.kind != Kind::Omission {
            let steps = format!("- **WHEN** {} says so\n- **THEN** so be it", self.mark);
            return self.rewrite(&mut block.scenarios[at], &steps);
        }
        let scenario = block.scenarios.remove(at);
        let others = scenario.values("omitted").map(|other| format!("<!-- omitted: {other} -->\n"));
        let above =
            if at > 0 && is_left_there { &mut block.scenarios[at - 1] } else { &mut block.head };
        above.0 += &self.omitting(scenario.rule());
        above.0.extend(others);
    }

    fn omitting(&self, name: Option<&str>) -> String {
        format!("<!-- omitted: {} | {} -->\n\n", name.unwrap(), self.mark)
    }

    fn rewrite(&self, section: &mut Section, body: &str) {
        if matches!(self.kind, Kind::Body | Kind::NameAndBody) {
            section.replace(&section.body(), body);
        }
        if matches!(self.kind, Kind::Name | Kind::NameAndBody) {
            section
                .replace(&format!(": {}\n", section.name()), &format!(": As {} says\n", self.mark));
        }
        if self.kind == Kind::Dismissal {
            section.replace("\n", &format!("\n<!-- dismissed: {} -->\n", self.mark));
        }
    }

    /// `fresh` is what a first mining writes today, where each rule can be read in our words.
    pub fn is_in_force(&self, upgraded: &[Block], fresh: &[Block]) -> bool {
        let mut heirs = upgraded.iter().filter(|block| self.block.is_like(block));
        let Some(scenario) = &self.scenario else {
            return match self.kind {
                Kind::Omission => heirs.next().is_none(),
                _ => heirs.any(|heir| self.is_on(&heir.head)),
            };
        };
        heirs.any(|heir| {
            let Some(today) = fresh.iter().find(|today| heir.is_like(today)) else { return false };
            self.rules_in(heir).iter().any(|rule| is_successor(rule, scenario, today))
        })
    }

    fn is_on(&self, section: &Section) -> bool {
        match self.kind {
            Kind::Dismissal => section.value("dismissed") == Some(&self.mark),
            _ => section.shows(&self.mark) && section.value("dismissed").is_none(),
        }
    }

    /// The rules that it stands over.
    fn rules_in<'a>(&self, block: &'a Block) -> Vec<&'a str> {
        if self.kind != Kind::Omission {
            let edited = block.scenarios.iter().filter(|scenario| self.is_on(scenario));
            return edited.filter_map(Section::rule).collect();
        }
        let comments = block.sections().flat_map(|section| section.values("omitted"));
        let rules =
            comments.filter_map(|comment| comment.strip_suffix(&format!(" | {}", self.mark)));
        rules.filter(|rule| block.scenarios.iter().all(|s| s.rule() != Some(rule))).collect()
    }
}

/// The rule must have the old scenario's name if any has, and else must not contradict its status.
fn is_successor(rule: &str, was: &Section, today: &Block) -> bool {
    let Some(now) = today.scenarios.iter().find(|now| now.rule() == Some(rule)) else {
        return false;
    };
    if today.scenarios.iter().any(|other| other.name() == was.name()) {
        return now.name() == was.name();
    }
    let (statuses, statuses_now) = (was.statuses(), now.statuses());
    statuses.is_empty()
        || statuses_now.is_empty()
        || statuses.iter().any(|s| statuses_now.contains(s))
}

impl std::fmt::Display for Edit {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let scenario = self.scenario.as_ref().map_or("", Section::name);
        write!(f, "{:?} of {}: {scenario}", self.kind, self.block.head.name())
    }
}
