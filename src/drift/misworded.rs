//! Reworded text that no longer holds the facts of its rule.

use super::Spec;
use super::align::{align, statements};
use super::contrast::Wording;
use super::finding::{Finding, FindingKind, Subject};
use super::pairing::Pairing;
use crate::library::http;
use crate::words::{self, code, list};

const SMALL_NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve";

#[derive(Clone, Copy, PartialEq)]
enum Bound {
    AtLeast,
    Above,
    AtMost,
    Below,
}

/// The statuses, numbers, states and roles of `ours` that `theirs` drops or contradicts, each in a
/// few words. `ours` is the text that mining gives.
pub fn misworded(ours: &str, theirs: &str) -> Vec<String> {
    let (own, other) = (said(&without_code(ours)), said(theirs));
    let mut faults = Vec::new();
    for (at, word) in own.iter().enumerate().filter(|(_, word)| is_number(word)) {
        let is_status = status(word).is_some() && is_outcome(&own[..at]);
        let is_named = is_status && names_status(&other, word);
        match other.iter().position(|it| it == word) {
            None if is_named || !is_status && has_equal_bound(&own, at, &other) => {}
            None if is_status => faults.push(format!("drops the status {word}")),
            None => faults.push(format!("drops the number {word}")),
            Some(there) if !is_status && is_reversed(&own, at, &other, there) => {
                faults.push(format!("puts the limit {word} on another side"));
            }
            Some(_) => {}
        }
    }
    let has_status = (0..own.len()).any(|at| status(&own[at]).is_some() && is_outcome(&own[..at]));
    let known = said(ours);
    let is_new = |at: &usize| {
        status(&other[*at]).is_some() && is_outcome(&other[..*at]) && !known.contains(&other[*at])
    };
    let new = (0..other.len()).filter(is_new).filter(|_| has_status);
    faults.extend(new.map(|at| format!("gives the status {}", other[at])));
    for name in names(ours).filter(|name| !has_name(&other, name)) {
        faults.push(format!("drops {}", code(name)));
    }
    let mut seen = Vec::new();
    faults.retain(|it| {
        !seen.contains(it) && {
            seen.push(it.clone());
            true
        }
    });
    faults
}

/// Lower-case words, with numbers in digits.
fn said(text: &str) -> Vec<String> {
    let pieces = text.split(|c: char| !c.is_alphanumeric() && !"._,".contains(c));
    let mut all = Vec::new();
    for piece in pieces.map(|piece| piece.trim_matches(['.', ',', '_'])) {
        let plain = piece.replace(',', "");
        match SMALL_NUMBERS.split(' ').position(|it| it.eq_ignore_ascii_case(piece)) {
            Some(number) if number > 1 => all.push(number.to_string()),
            _ if is_number(&plain) => all.push(plain),
            _ => all.extend(words::split(piece)),
        }
    }
    all
}

fn without_code(text: &str) -> String {
    text.split('`').step_by(2).collect::<Vec<_>>().join(" ")
}

fn is_number(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit()) && word.parse::<f64>().is_ok()
}

fn status(word: &str) -> Option<u16> {
    word.parse().ok().filter(|it| http::is_status(*it))
}

/// Whether the words before a number make it a status.
fn is_outcome(before: &[String]) -> bool {
    let tells = |word: &String| {
        ["with", "response", "status", "http", "get", "gets", "answers", "returns", "a"]
            .contains(&&**word)
    };
    before.iter().rev().take(2).any(tells) && bound(before).is_none()
}

/// "not found" for 404.
fn names_status(said: &[String], status: &str) -> bool {
    let mut runs = (1..=3).flat_map(|length| said.windows(length));
    runs.any(|run| http::status_of_reason(&run.concat()) == status.parse().ok())
}

fn bound(before: &[String]) -> Option<Bound> {
    let last: Vec<&str> = before.iter().rev().take(3).map(String::as_str).collect();
    Some(match last[..] {
        ["than", "more" | "greater", "no" | "not"] | ["most", "at", ..] | ["to", "up", ..] => {
            Bound::AtMost
        }
        ["than", "less" | "fewer", "no" | "not"] | ["least", "at", ..] => Bound::AtLeast,
        ["than", "more" | "greater" | "longer", ..] | ["above" | "over" | "exceeds", ..] => {
            Bound::Above
        }
        ["than", "less" | "fewer" | "shorter", ..] | ["below" | "under", ..] => Bound::Below,
        _ => return None,
    })
}

/// A rule may be told by what it refuses or by what it allows, so a bound may turn into its
/// opposite.
fn is_reversed(own: &[String], at: usize, other: &[String], there: usize) -> bool {
    let takes_in_limit = |bound| matches!(bound, Bound::AtLeast | Bound::Below);
    let both = bound(&own[..at]).zip(bound(&other[..there]));
    both.is_some_and(|(a, b)| takes_in_limit(a) != takes_in_limit(b))
}

/// "at least 3" is "more than 2", and "1" may be "one" or "a".
fn has_equal_bound(own: &[String], at: usize, other: &[String]) -> bool {
    let Ok(limit) = own[at].parse::<i64>() else { return false };
    let edge = |bound, limit: i64| {
        limit.saturating_add(i64::from(matches!(bound, Bound::Above | Bound::AtMost)))
    };
    let is_equal = |there: usize| {
        let theirs = bound(&other[..there]).zip(other[there].parse().ok());
        let both = theirs.zip(bound(&own[..at]));
        both.is_some_and(|((theirs, number), ours)| edge(theirs, number) == edge(ours, limit))
    };
    let is_word = |it: &String| match limit {
        0 => {
            matches!(&**it, "zero" | "no" | "negative" | "positive" | "nothing" | "none" | "empty")
        }
        1 => matches!(&**it, "one" | "once" | "single" | "a"),
        _ => false,
    };
    (0..other.len()).any(is_equal) || other.iter().any(is_word)
}

/// The code spans that are values: states and roles, but no routes, errors, messages or types.
fn names(text: &str) -> impl Iterator<Item = &str> {
    let pieces: Vec<&str> = text.split('`').collect();
    let mut is_value = false;
    (1..pieces.len()).step_by(2).filter_map(move |at| {
        let before = pieces[at - 1].trim_end_matches(' ');
        let last = before.rsplit(' ').next().unwrap_or(before);
        let goes_on = matches!(before.trim_start_matches([',', ' ']), "" | "or" | "and" | "nor");
        let leads = [
            "is",
            "not",
            "becomes",
            "role",
            "roles",
            "permission",
            "permissions",
            "granted",
            "neither",
            "from",
            "to",
        ];
        is_value = leads.contains(&last) || goes_on && is_value;
        Some(pieces[at]).filter(|name| is_value && !name.contains([' ', '/', '(']))
    })
}

fn has_name(said: &[String], name: &str) -> bool {
    let parts = words::split(name);
    let telling = parts
        .iter()
        .filter(|it| parts.len() == 1 || !matches!(&***it, "role" | "status" | "state"));
    // "admins" and "administrator" name `admin`; "unpaid" does not name `Paid`.
    telling.into_iter().all(|part| said.iter().any(|word| word.starts_with(part.as_str())))
}

/// A warning for each reworded text, under a rule that stands, that has lost one of its facts.
pub fn findings(pairing: &Pairing) -> Vec<Finding> {
    let mut findings = Vec::new();
    for old in pairing.old.iter().filter(|old| old.block.miner() == Some(crate::model::MINER)) {
        let (spec, block): (&Spec, _) = (&pairing.specs[old.spec], old.block);
        let is_reworded = block.sections().any(|it| !it.has_our_body() && it.body_at().is_some());
        let is_checked =
            is_reworded && !block.head.is_dismissed() && spec.document.faults.is_empty();
        let Some(new) = old.partner.filter(|_| is_checked).map(|at| pairing.new[at].block) else {
            continue;
        };
        let (now, sections) = (statements(new), Vec::from_iter(block.sections()));
        let alignment = align(&spec.document, block, &now);
        let scenarios = alignment.kept.iter().map(|(a, b)| (sections[*a], now[*b].body.as_str()));
        let paragraph = (new.rule.is_none() && !alignment.differs())
            .then_some((&block.head, &*new.description));
        for (section, ours) in scenarios.chain(paragraph).filter(|(it, _)| !it.has_our_body()) {
            let mut texts = vec![section.name.as_str(), section.body()];
            // A paragraph sums up, and may leave a detail to its scenarios.
            let is_paragraph = std::ptr::eq(section, &block.head) && new.rule.is_none();
            texts.extend(block.scenarios.iter().filter(|_| is_paragraph).map(|it| it.body()));
            let faults = misworded(ours, &texts.join("\n"));
            if !faults.is_empty() {
                let place = (spec.path.as_str(), section.line);
                let finding = Finding::new(FindingKind::Misworded, Subject::of(spec, block), place);
                let now = format!("the text {}", list(&faults, "and"));
                let finding = finding.saying(Some(Wording::new(ours).sentence()), Some(now));
                findings.push(Finding { is_mendable: false, ..finding.of(&section.name) });
            }
        }
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::misworded;

    const OURS: &str = "WHEN the loan's status is `Open` or `OnHold` and its renewals is at \
         least 3 THEN the request is rejected with 409 (`LoanError`)";

    #[test]
    fn other_words_for_the_same_facts_pass() {
        for theirs in [
            "An open or on-hold loan that was renewed three times gets a 409.",
            "An open loan, or one on hold, with more than 2 renewals is a conflict.",
        ] {
            assert_eq!(misworded(OURS, theirs), [""; 0], "{theirs}");
        }
    }

    #[test]
    fn each_lost_fact_is_named() {
        let theirs = "An open loan with more than 3 renewals is rejected with 403.";
        let faults = [
            "puts the limit 3 on another side",
            "drops the status 409",
            "gives the status 403",
            "drops `OnHold`",
        ];
        assert_eq!(misworded(OURS, theirs), faults);
    }
}
