//! Says what a capability is for, and for whom.

use super::capabilities::is_requirement;
use super::naming::operation_names;
use super::summary::Summary;
use super::topic::key_words;
use super::verbs::is_verb;
use crate::model::{Audience, Block};
use crate::tally::ranked;
use crate::words::{capitalize, code, join, list, split};
use std::collections::BTreeSet;

const SHORTEST_PURPOSE: usize = 50;

/// A capability's one-line description and its purpose.
pub fn describe(name: &str, subject: &[String], blocks: &[&Block]) -> (String, String) {
    let requirements: Vec<&Block> =
        blocks.iter().copied().filter(|block| is_requirement(block)).collect();
    let served: Vec<&Block> =
        requirements.iter().copied().filter(|block| !block.entries.is_empty()).collect();
    let operations = if served.is_empty() { &requirements } else { &served };
    let whole = Summary::of(&operation_names(operations), subject);
    let summary = |most| whole.as_ref().map(|it| it.up_to(most));
    let topic = join(&split(name));
    let gated = audiences(&served);
    let is_partly_open = served.iter().any(|block| block.audience.is_none());
    let who = list(&gated, "and");
    let what = summary(2).unwrap_or_else(|| format!("the rules of {topic}"));
    let description = match (gated.is_empty(), is_partly_open) {
        (true, _) => format!("{}.", capitalize(&what)),
        (false, false) => format!("{}, for {who}.", capitalize(&what)),
        (false, true) => format!("{}, partly for {who} only.", capitalize(&what)),
    };
    let is_requested = served.iter().any(|block| {
        !block.entries[0].starts_with("job ") && !block.entries[0].starts_with("consumer ")
    });
    let mut purpose = match summary(4) {
        Some(what) if !is_requested => {
            format!("Holds the rules that apply when the system is to {what}.")
        }
        Some(what) if gated.is_empty() => format!("Lets callers {what}."),
        Some(what) if is_partly_open => {
            format!("Lets callers {what}. Some of this is only for {who}.")
        }
        Some(what) => format!("Lets {who} {what}."),
        None => format!("Holds the rules that the code enforces for {topic}."),
    };
    let entities = ranked(blocks.iter().flat_map(|block| block.entities.iter().take(2)));
    let entities: Vec<String> = entities.into_iter().take(4).map(|entity| code(entity)).collect();
    if !entities.is_empty() {
        purpose += &format!(" Works on {}.", list(&entities, "and"));
    }
    if let Some(block) = operations.first().filter(|_| purpose.len() < SHORTEST_PURPOSE) {
        purpose += &format!(" The code for it is in {}.", code(&block.source));
    }
    if purpose.len() < SHORTEST_PURPOSE {
        purpose += " Each requirement is one operation of that code.";
    }
    (description, purpose)
}

/// The two commonest audiences. Those who need different permissions count as one.
fn audiences(served: &[&Block]) -> Vec<String> {
    let all: Vec<&Audience> = served.iter().filter_map(|block| block.audience.as_ref()).collect();
    let permitted = permissions(&all);
    let has_signed_in = all.contains(&&Audience::SignedIn);
    let phrases = all.iter().map(|audience| match audience {
        Audience::Permitted(_) if has_signed_in => Audience::SignedIn.plural(),
        Audience::Permitted(_) => match &permitted {
            Some(permissions) => format!("users with {permissions}"),
            None => "users with the right permissions".to_owned(),
        },
        other => other.plural(),
    });
    ranked(phrases).into_iter().take(2).collect()
}

/// "the refund permission" or "invoice permissions", if the audiences' permissions share a word.
pub fn permissions(audiences: &[&Audience]) -> Option<String> {
    let names = audiences.iter().flat_map(|audience| match audience {
        Audience::Permitted(names) => names.as_slice(),
        _ => &[],
    });
    let names = ranked(names);
    if let [only] = names.as_slice() {
        return Some(format!("the {only} permission"));
    }
    let nouns = |name: &&String| {
        let is_noun = |word: &String| {
            !is_verb(word) && !matches!(word.as_str(), "all" | "manage" | "me" | "my")
        };
        key_words(name).into_iter().filter(is_noun).collect::<BTreeSet<_>>()
    };
    let commonest = ranked(names.iter().flat_map(nouns)).into_iter().next()?;
    let sharers = names.iter().filter(|name| nouns(name).contains(&commonest)).count();
    (sharers * 2 > names.len()).then(|| format!("{} permissions", join(&[commonest])))
}
