//! Says what a capability is for, and for whom.

use super::capabilities::is_requirement;
use super::naming::operation_names;
use super::summary::Summary;
use super::topic::{conventional_goal, is_noise, key_words};
use super::verbs::is_verb;
use crate::model::{Audience, Block};
use crate::words::{capitalize, code, join, list, ranked, some_of};
use std::collections::BTreeSet;

/// OpenSpec rejects a shorter one.
const SHORTEST_PURPOSE: usize = 50;
const SHOWN: usize = 3;
/// With more, a `home` is a feature and not only the start page.
const FEW_OPERATIONS: usize = 4;

/// A capability's one-line description and its purpose.
pub fn describe(name: &str, subject: &[String], blocks: &[&Block]) -> (String, String) {
    let served: Vec<&Block> =
        blocks.iter().copied().filter(|block| !block.entries.is_empty()).collect();
    let (description, mut purpose) = by_operations(name, subject, &served).unwrap_or_else(|| {
        let rules = format!("rules of {}", some_of(&owners(blocks), SHOWN));
        (format!("The {rules}."), format!("Holds the {rules}."))
    });
    let entities = spoken_entities(name, blocks);
    if !entities.is_empty() && !served.is_empty() {
        purpose += &format!(" Works on {}.", list(&entities, "and"));
    }
    let sources = ranked(blocks.iter().map(|block| code(&block.source)));
    if purpose.len() < SHORTEST_PURPOSE {
        purpose += &format!(" The code that enforces this is in {}.", some_of(&sources, 2));
    }
    (description, purpose)
}

/// None if there is no entry point, or their names say nothing.
fn by_operations(name: &str, subject: &[String], served: &[&Block]) -> Option<(String, String)> {
    let all_are = |kinds: &[&str]| {
        served.iter().all(|block| kinds.iter().any(|kind| block.entries[0].starts_with(kind)))
    };
    let is_conventional = served.len() <= FEW_OPERATIONS && !all_are(&["export "]);
    let (brief, what) = match conventional_goal(&key_words(name).join("-")) {
        Some(goal) if is_conventional => (goal.to_owned(), goal.to_owned()),
        _ => Summary::of(&operation_names(served), subject).map(|it| (it.up_to(2), it.up_to(4)))?,
    };
    let (brief, who) = (capitalize(&brief), list(&audiences(served), "and"));
    let is_partly_open = served.iter().any(|block| block.audience.is_none());
    Some(match () {
        _ if all_are(&["job ", "consumer "]) => (
            format!("{brief}."),
            format!("Holds the rules that apply when the system is to {what}."),
        ),
        _ if all_are(&["cli "]) => {
            (format!("{brief}."), format!("Lets operators {what} from the command line."))
        }
        _ if who.is_empty() => (format!("{brief}."), format!("Lets callers {what}.")),
        _ if is_partly_open => (
            format!("{brief}, partly for {who} only."),
            format!("Lets callers {what}. Some of this is only for {who}."),
        ),
        _ => (format!("{brief}, for {who}."), format!("Lets {who} {what}.")),
    })
}

/// The classes and modules that the blocks' ids name, the commonest first.
fn owners(blocks: &[&Block]) -> Vec<String> {
    let owner = |block: &&Block| code(block.id.rsplit_once('.').map_or(&*block.id, |(it, _)| it));
    ranked(blocks.iter().map(owner))
}

/// The entities that the capability or an operation is named after. The rest are mostly plumbing.
fn spoken_entities(name: &str, blocks: &[&Block]) -> Vec<String> {
    let names = blocks.iter().filter(|block| is_requirement(block)).map(|block| &*block.name);
    let spoken: BTreeSet<String> = names.chain([name]).flat_map(key_words).collect();
    let is_spoken = |entity: &&String| {
        key_words(entity).last().is_some_and(|head| spoken.contains(head) && !is_noise(head))
    };
    let entities = blocks.iter().flat_map(|block| block.entities.iter().take(2));
    ranked(entities.filter(is_spoken)).into_iter().take(SHOWN).map(|it| code(it)).collect()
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
