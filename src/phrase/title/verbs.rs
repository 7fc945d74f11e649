//! Which words of a name say what is done.

use crate::summary::vocabulary::is_verb;
use crate::words;

/// Verbs that name operations, and that tell nothing about what a call does to a store.
const OF_OPERATIONS: &str = "abort adopt allow announce answer append ask audit backup \
     bookmark browse bump capture choose classify cleanup combine compress consent crawl \
     decrease decrypt deduplicate demote deploy detect discard discover disburse duplicate \
     echo eject embed empty encrypt enroll enter erase exchange exclude expand extract force \
     forbid forget forward give identify ignore impersonate include increase ingest initiate \
     inspect introspect kick kill lookup manage match monitor obtain offer override persist \
     pick ping play poll print provision prune pull rank react reassign recognize reconcile \
     redo reindex remind repair repay replay respond reverse rollback scrape setup snooze \
     suggest swap transcribe transform translate trash try wait waive wipe \
     abandon acquire advance amend annotate appeal appoint assess associate attend borrow \
     broadcast buy calibrate cast circulate conclude consolidate continue contribute delegate \
     derive determine diagnose discharge disclose dispute dissolve distribute donate downgrade \
     downvote endorse enforce enrich enrol establish estimate evict exempt explain explore \
     forfeit fulfil fulfill hire inject integrate interrupt introduce lend locate moderate \
     negotiate nominate omit optimise overwrite participate postpone predict prolong protect \
     provide prove purchase quit raise rearrange recommend relocate replenish replicate \
     rescind resize restrict retire retract seal sell shorten shrink shuffle simulate solve \
     stock substitute surrender synchronise truncate unregister upvote vacate warn";

/// Verbs that, beside another or in the plural, are more often nouns: `tag_merge`,
/// `report-templates`.
const NOUNS_TOO: &str = "answer audit backup book bookmark build call change charge check \
     claim consent download embed empty exchange export filter flag forward import index \
     invite issue like link list log login match merge monitor note offer pay pin place play \
     poll post preview push query queue rank rate record refresh release reply report \
     request review scan schedule search set setup share store sync tag test track transfer \
     transition trash trigger upload view vote watch appeal broadcast cast dispute estimate \
     purchase stock";

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

pub fn is_action(word: &str) -> bool {
    let is_known = |word: &str| is_verb(word) || is_in(OF_OPERATIONS, word);
    let is_prefixed = |prefix: &&str| {
        word.strip_prefix(prefix)
            .is_some_and(|it| (it.len() > 3 || *prefix == "un") && is_known(it))
    };
    is_known(word)
        || ["re", "un", "de"].iter().any(is_prefixed)
        || word.len() > 6 && (word.ends_with("ize") || word.ends_with("ify"))
}

pub fn is_noun_too(word: &str) -> bool {
    is_in(NOUNS_TOO, word)
}

/// A verb as a reader would have it.
pub fn usual(verb: &str) -> &str {
    match verb {
        "destroy" | "del" | "rm" => "delete",
        "retrieve" => "show",
        "ls" => "list",
        "init" => "initialize",
        "gen" => "generate",
        "calc" => "calculate",
        verb => verb,
    }
}

/// A name with its verb first: `account_create` is "create account". None if it has no verb.
pub fn verb_first(name: &[String], only_reads: bool) -> Option<Vec<String>> {
    // `unFollow`
    if let [prefix, verb, rest @ ..] = name
        && matches!(prefix.as_str(), "un" | "re")
        && is_action(verb)
    {
        return Some([&[format!("{prefix}{verb}")], rest].concat());
    }
    let head = name.iter().position(|word| words::is_preposition(word)).unwrap_or(name.len());
    let verbs = || (0..head).filter(|&at| is_action(usual(&name[at])));
    let is_sure = |at: &usize| !is_noun_too(&name[*at]);
    let lists = |at: &usize| matches!(name[*at].as_str(), "list" | "search");
    let at = match verbs().next()? {
        // `genList` lists, whatever `gen` is short for.
        0 if only_reads && usual(&name[0]) != name[0] && lists(&(head - 1)) => head - 1,
        // `requestResetPassword` resets nothing yet.
        0 if is_sure(&0) || lists(&0) || name[0] == "request" && head > 2 => 0,
        0 => verbs().find(|at| is_sure(at) || lists(at) && only_reads).unwrap_or(0),
        _ => verbs().find(|at| is_sure(at) || lists(at) || !only_reads)?,
    };
    let rest = name.iter().enumerate().filter(|(other, _)| *other != at).map(|(_, word)| word);
    Some([usual(&name[at]).to_owned()].into_iter().chain(rest.cloned()).collect())
}
