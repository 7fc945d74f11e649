//! A rule's text taken apart, to say just how two versions of it differ.

use crate::spec::inert;
use std::ops::Range;

/// Past this many bytes, only a few words are kept on each side of a difference.
const LONGEST_WHOLE: usize = 240;
const CONTEXT: usize = 8;

/// A rule's text taken apart: its WHEN, and its THEN and each AND. Other prose is one outcome.
pub(super) struct Wording {
    when: Option<String>,
    outcomes: Vec<String>,
}

impl Wording {
    pub fn new(body: &str) -> Wording {
        let mut steps: Vec<String> = Vec::new();
        for line in body.lines() {
            let bullet = line.strip_prefix(['-', '*', '+']).filter(|rest| rest.starts_with(' '));
            match (bullet, steps.last_mut()) {
                (None, Some(step)) => *step += &format!(" {}", line.trim()),
                _ => steps.push(bullet.unwrap_or(line).trim().to_owned()),
            }
        }
        let mut wording = Wording { when: None, outcomes: Vec::new() };
        for step in &steps {
            let (first, rest) = step.split_once(' ').unwrap_or((step, ""));
            match first.trim_matches(['*', '_']) {
                "WHEN" if wording.when.is_none() => wording.when = Some(inert(rest)),
                "THEN" | "AND" => wording.outcomes.push(inert(rest)),
                _ => wording.outcomes.push(inert(step)),
            }
        }
        wording
    }

    pub fn sentence(&self) -> String {
        let outcomes = self.outcomes.join(" and ");
        self.when.as_ref().map_or(outcomes.clone(), |when| format!("when {when}, {outcomes}"))
    }

    /// Both in words, without the steps that they have in common. None if that is all of them.
    pub fn contrast(&self, new: &Wording) -> Option<(String, String)> {
        let only_in = |a: &Wording, b: &Wording| {
            let own = a.outcomes.iter().filter(|outcome| !b.outcomes.contains(outcome));
            own.cloned().collect::<Vec<_>>().join(" and ")
        };
        let (lost, gained) = (only_in(self, new), only_in(new, self));
        Some(match (self.when == new.when, lost.is_empty(), gained.is_empty()) {
            (true, true, true) => return None,
            (true, true, false) => (self.outcomes.join(" and "), format!("also, {gained}")),
            (true, false, true) => (lost, "this no longer happens".to_owned()),
            (true, false, false) => (lost, gained),
            (false, true, true) => {
                let when = |w: &Wording| format!("when {}", w.when.as_deref().unwrap_or("it runs"));
                (when(self), when(new))
            }
            (false, ..) => (self.sentence(), new.sentence()),
        })
    }
}

/// Long texts without most of what they start and end with alike.
pub fn shortened(was: String, now: String) -> (String, String) {
    if was.len().max(now.len()) <= LONGEST_WHOLE {
        return (was, now);
    }
    let [lost, gained] = differing(&was, &now);
    let around = |text: &str, part: Range<usize>| {
        let (before, after) = (words(&text[..part.start]), words(&text[part.end..]));
        let (from, to) = (before.len().saturating_sub(CONTEXT), after.len().min(CONTEXT));
        let (open, close) =
            (if from > 0 { "… " } else { "" }, if to < after.len() { "…" } else { "" });
        [open, &before[from..].concat(), &text[part], &after[..to].concat(), close].concat()
    };
    (around(&was, lost), around(&now, gained))
}

/// Each with the space after it. A code span is one word.
fn words(text: &str) -> Vec<&str> {
    let mut is_code = false;
    let ends_word = move |c: char| {
        is_code ^= c == '`';
        !is_code && c == ' '
    };
    text.split_inclusive(ends_word).collect()
}

/// Where two texts differ: each without the words that start and end both.
pub fn differing(was: &str, now: &str) -> [Range<usize>; 2] {
    let (a, b) = (words(was), words(now));
    let is_same = |(a, b): &(&&str, &&str)| a.trim_end() == b.trim_end();
    let start = a.iter().zip(&b).take_while(is_same).count();
    let end = a[start..].iter().rev().zip(b[start..].iter().rev()).take_while(is_same).count();
    [a, b].map(|all| {
        let from = all[..start].concat().len();
        from..from + all[start..all.len() - end].concat().trim_end().len()
    })
}

#[cfg(test)]
mod tests {
    use super::Wording;

    fn contrast(was: &str, now: &str) -> (String, String) {
        Wording::new(was).contrast(&Wording::new(now)).unwrap()
    }

    #[test]
    fn only_what_differs_is_said() {
        let was = "* __WHEN__ it is\n  at least 3\n* **THEN** it is saved\n* **AND** mail is sent";
        let limit = "- **WHEN** it is at least 5\n- **THEN** it is saved\n- **AND** mail is sent";
        let effect = "- **WHEN** it is at least 3\n- **THEN** it is saved";
        let limits = ("when it is at least 3".into(), "when it is at least 5".into());
        assert_eq!(contrast(was, limit), limits);
        assert_eq!(contrast(was, effect), ("mail is sent".into(), "this no longer happens".into()));
    }
}
