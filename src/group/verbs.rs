//! The verbs that operations are named with.

use rustc_hash::FxHashSet;
use std::sync::LazyLock;

/// Each everyday verb, with the words that mean the same.
const SYNONYMS: [(&str, &[&str]); 4] = [
    ("create", &["create", "add", "insert", "new", "post"]),
    (
        "view",
        &[
            "get", "list", "find", "read", "show", "view", "retrieve", "fetch", "load", "display",
            "query", "describe", "look", "serve", "render",
        ],
    ),
    (
        "update",
        &[
            "update", "edit", "change", "modify", "patch", "put", "set", "save", "replace",
            "upsert", "alter", "unset",
        ],
    ),
    ("delete", &["delete", "remove", "destroy", "drop"]),
];

const OTHER_VERBS: &str = "accept acknowledge activate adjust allocate analyse analyze \
     apply approve archive assign attach authenticate authorize ban block book browse build \
     calculate cancel capture charge check claim clean clear clone close compare complete \
     compute configure confirm connect convert copy count deactivate decline deliver deploy \
     detach disable discover dismiss download duplicate enable escalate evaluate exchange \
     execute expire explore export favorite filter finish flush follow format generate grant \
     import invite issue join leave link lock make mark match merge migrate move notify open \
     parse pause pay pin ping place preview process publish purge rate rebuild receive \
     recommend record recover redeem refresh refund regenerate register reindex reissue \
     reject release remind rename renew reopen reorder report request rerun reschedule \
     resend reserve reset resolve restart restore resume retry reverse review revise revoke \
     rotate run scan schedule scroll search select send settle share ship sign skip split \
     star start stop store stream submit subscribe suspend sync terminate test toggle track \
     transfer transition translate trigger unarchive unassign unblock unfavorite unfollow \
     unlink unlock unpin unpublish unsubscribe upgrade upload validate verify vote withdraw \
     write yank";

/// Words that end the object of a verb: "get user by id".
const LINK_WORDS: &[&str] = &[
    "and", "as", "at", "by", "for", "from", "if", "in", "into", "of", "on", "or", "to", "using",
    "via", "with", "when",
];

/// The position of a verb in `SYNONYMS`.
pub fn everyday(verb: &str) -> Option<usize> {
    SYNONYMS.iter().position(|(_, words)| words.contains(&verb))
}

/// `view` for `fetch`; a verb that is not an everyday one stays.
pub fn usual_form(verb: &str) -> &str {
    everyday(verb).map_or(verb, |kind| SYNONYMS[kind].0)
}

pub fn is_verb(word: &str) -> bool {
    static OTHERS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| OTHER_VERBS.split(' ').collect());
    OTHERS.contains(word) || everyday(word).is_some()
}

pub fn is_link_word(word: &str) -> bool {
    LINK_WORDS.contains(&word)
}

/// The noun under which operations with this verb are filed.
pub fn verb_theme(verb: &str) -> &str {
    match (everyday(verb), verb) {
        (Some(kind), _) => ["creation", "viewing", "editing", "removal"][kind],
        (_, "validate" | "check" | "verify" | "ensure" | "is" | "has" | "can") => "checks",
        (_, "calculate" | "compute" | "determine" | "derive") => "calculations",
        _ => verb,
    }
}

/// A verb that is never a noun, as `report` is.
pub fn is_only_verb(word: &str) -> bool {
    let has_ending =
        ["cate", "commend", "eive", "erate", "ify", "ise", "ize", "lete", "ove", "vate"]
            .iter()
            .any(|it| word.ends_with(it));
    is_verb(word)
        && (has_ending || word.strip_prefix("re").is_some_and(is_verb) && word != "review")
}
