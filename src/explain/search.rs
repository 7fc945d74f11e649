//! The blocks that plain words are about.

use super::find::Index;
use super::{Match, is_about_access};
use crate::model::{Block, Change, Scenario};
use crate::words::terms::{Mask, Matcher, Terms, bits, is_among};

/// They say what kind of answer is wanted, not what it is about.
const ASKING: &str =
    "operation operations endpoint endpoints route routes rule rules happens happen";
/// A match that scores less than this share of the best is left out.
const NEAR_THE_BEST: f64 = 0.7;

/// Where a block holds the terms.
struct Holding {
    /// In its name and entry points, with the share of the name's words that are terms.
    title: (Mask, f64),
    /// In one of its writes, as a verb and an entity.
    write: Mask,
    /// In each scenario.
    scenarios: Vec<Mask>,
    anywhere: Mask,
}

/// Best first, each with the scenarios that hold the words; after "who", those that refuse a
/// caller.
pub fn search(query: &str, index: &Index) -> Vec<Match> {
    let words = query.split_whitespace().filter(|word| !is_among(ASKING, &word.to_lowercase()));
    let terms = Terms::new(&Vec::from_iter(words).join(" "));
    let mut matcher = terms.matcher();
    let held: Vec<_> = index.blocks().map(|it| (it, holding(it.1, &mut matcher))).collect();
    let known = held.iter().fold(0, |mask, (_, holding)| mask | holding.anywhere);
    if 2 * known.count_ones() as usize <= terms.all.len() {
        return Vec::new();
    }
    let rarity = |term: usize| {
        let holders = held.iter().filter(|(_, it)| it.anywhere >> term & 1 == 1).count();
        (2.0 + held.len() as f64 / holders.max(1) as f64).ln()
    };
    let weights: Vec<f64> = (0..terms.all.len()).map(rarity).collect();
    let weight = |mask: Mask| bits(mask).map(|term| weights[term]).sum::<f64>();
    let share = |mask: Mask| (weight(mask) / weight(known)).powi(2);
    let score = |Holding { title, write, scenarios, anywhere }: &Holding| {
        let rule = scenarios.iter().map(|mask| share(*mask)).fold(0.0, f64::max);
        share(*anywhere) * (1.0 + share(title.0) * (1.0 + 2.0 * title.1) + share(*write) + rule)
    };
    let mut scored: Vec<_> = held.iter().map(|(found, it)| (score(it), *found, it)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let least = scored.first().map_or(0.0, |best| best.0 * NEAR_THE_BEST);
    // A block that does just what was asked is an answer, whatever it is called.
    let does_it = |holding: &Holding| known.count_ones() > 1 && holding.write == known;
    let is_exact = |it: &Holding| does_it(it) || known.count_ones() > 1 && it.title == (known, 1.0);
    let has_exact = scored.iter().any(|(_, _, holding)| is_exact(holding));
    scored.retain(|(score, _, holding)| is_exact(holding) || !has_exact && *score >= least);
    let asks_who = query.split_whitespace().next().is_some_and(|it| it.eq_ignore_ascii_case("who"));
    let matched = scored.into_iter().map(|(_, (capability, block), holding)| {
        let beyond_title = |mask: &Mask| weight(mask & !holding.title.0);
        let best = holding.scenarios.iter().map(beyond_title).fold(0.0, f64::max);
        let is_shown = |(scenario, mask): &(&Scenario, &Mask)| match asks_who {
            true => is_about_access(scenario),
            false => beyond_title(mask) >= best,
        };
        let shown = block.scenarios.iter().zip(&holding.scenarios).filter(is_shown);
        let scenarios = shown.map(|(scenario, _)| scenario.clone()).collect();
        index.matched(capability, Block { scenarios, ..block.clone() })
    });
    matched.collect()
}

fn holding(block: &Block, matcher: &mut Matcher) -> Holding {
    let (name, precision) = matcher.name(block.name.split(" (").next().unwrap_or_default());
    let title = block.entries.iter().fold(name.exact, |mask, entry| mask | matcher.exact(entry));
    let of_write = |write: &crate::model::Write| {
        let (entity, share) = matcher.name(&write.entity);
        let verbs = match write.change {
            Change::Create => "write create insert",
            Change::Save => "write create update edit save",
            Change::Update => "write update edit",
            Change::Delete => "write delete remove",
        };
        if share < 1.0 { 0 } else { entity.exact | matcher.exact(verbs) }
    };
    let write = block.writes.iter().map(of_write).max_by_key(|it| it.count_ones()).unwrap_or(0);
    let of_scenario = |it: &Scenario| {
        let texts =
            [&it.name, &it.when].into_iter().chain(&it.then).chain(&it.message).chain(&it.in_full);
        texts.fold(0, |mask, text| mask | matcher.exact(text))
    };
    let scenarios: Vec<Mask> = block.scenarios.iter().map(of_scenario).collect();
    let own = title | write | matcher.exact(&block.description);
    let anywhere = scenarios.iter().fold(own, |all, mask| all | mask);
    Holding { title: (title, precision), write, scenarios, anywhere }
}
