//! Makes one scenario of the rejections that a caller cannot tell apart.

use crate::model::{Scenario, ScenarioKind};
use crate::phrase::message::as_clause;
use crate::phrase::telling::IN_SHORT;

/// Fewer are each worth their lines.
const FEWEST_ALIKE: usize = 3;
const MOST_WORDS: usize = 34;

/// `made` has each scenario with its possible names.
pub fn merge_rejections(made: &mut Vec<(Scenario, Vec<String>)>) {
    let mut at = 0;
    while let Some((first, _)) = made.get(at) {
        let is_alike = |it: &Scenario| {
            it.kind == ScenarioKind::Rejection
                && (it.status, &it.then, &it.message) == (first.status, &first.then, &first.message)
        };
        let alike: Vec<usize> = (at..made.len()).filter(|it| is_alike(&made[*it].0)).collect();
        let whens =
            Vec::from_iter(alike.iter().map(|it| made[*it].0.when.trim_end_matches(IN_SHORT)));
        let is_listed = alike.iter().all(|it| made[*it].0.in_full.is_none())
            && whens.iter().map(|it| it.split(' ').count()).sum::<usize>() <= MOST_WORDS;
        let stated = first.message.as_deref().and_then(as_clause);
        if let Some(stated) = stated.filter(|_| alike.len() >= FEWEST_ALIKE) {
            let listed = whens.join("; or ");
            let whole =
                alike.iter().map(|it| made[*it].0.in_full.as_ref().unwrap_or(&made[*it].0.when));
            let whole = Vec::from_iter(whole.map(String::as_str)).join("; or ");
            for other in alike[1..].iter().rev() {
                let (other, _) = made.remove(*other);
                made[at].0.absorb(other);
            }
            let merged = &mut made[at].0;
            (merged.when, merged.in_full) =
                if is_listed { (listed, None) } else { (stated + IN_SHORT, Some(whole)) };
        }
        at += 1;
    }
}
