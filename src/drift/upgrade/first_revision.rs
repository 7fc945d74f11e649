//! How revision 1 made the digests that can still be read today. Users' specs hold its results,
//! so this is a frozen copy: nothing here may follow the miner.

use crate::model::Fingerprint;
use crate::spec::{Rule, RuleKind, Section};

/// The condition of what happens when no check rejects.
const ALWAYS: u32 = 0x8d_26a4;

pub fn is_unconditional(rule: Rule) -> bool {
    rule.print.condition == ALWAYS
}

/// In a function that served several methods, the plain outcome of each was a case of its own.
/// For such a case, the methods that it was about.
pub fn methods_of(case: &Section) -> Option<Vec<&'static str>> {
    const METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];
    let named = |verb: &str| {
        METHODS
            .into_iter()
            .find(|method| case.was_named(&format!("Request's method {verb} `{method}`")))
    };
    let others = |method| METHODS.into_iter().filter(|other| *other != method).collect();
    named("is").map(|method| vec![method]).or_else(|| named("is not").map(others))
}

/// The statuses and the error that a gate or a rejection ended in. A digest cannot be undone, so
/// this tries every status with each of `errors`, and with none.
pub fn ending<'a>(rule: Rule, errors: &[&'a str]) -> Option<(Vec<u16>, Option<&'a str>)> {
    let statuses = || std::iter::once(vec![]).chain((200..512).map(|status| vec![status]));
    let gives = |tag: &str, statuses: &[u16]| outcome(tag, statuses) == rule.print.outcome;
    match rule.kind {
        RuleKind::Gate => {
            let pairs = (300..430).flat_map(|other| [vec![other, 403], vec![401, other]]);
            let found = statuses().chain(pairs).find(|statuses| gives("statuses", statuses));
            found.map(|statuses| (statuses, None))
        }
        RuleKind::Rejection => errors.iter().copied().map(Some).chain([None]).find_map(|error| {
            Some((statuses().find(|status| gives(error.unwrap_or_default(), status))?, error))
        }),
        _ => None,
    }
}

fn outcome(tag: &str, statuses: &[u16]) -> u32 {
    let add_byte = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let add_status = |hash: u64, status: &u16| mix(hash.rotate_left(7) ^ u64::from(*status));
    let of_tag = mix(tag.bytes().fold(0xcbf2_9ce4_8422_2325, add_byte));
    let outcome = statuses.iter().fold(of_tag, add_status) as u32;
    Rule::new(RuleKind::Other, Fingerprint { condition: 0, outcome }).print.outcome
}

fn mix(mut value: u64) -> u64 {
    value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn released_fingerprints_give_up_their_status_and_error() {
        let read = |rule| ending(Rule::parse(rule).unwrap(), &["ErrForbidden", "ErrNotFound"]);
        assert_eq!(read("30d2513ea6f6"), Some((vec![401], None)));
        assert_eq!(read("45e0025d8323"), Some((vec![404], Some("ErrNotFound"))));
        assert_eq!(read("4fd686ae6ec7"), None);
        assert!(is_unconditional(Rule::parse("68d26a4b6e0e").unwrap()));
    }
}
