//! The little grammar that sentences need: plurals, articles, participles and lists.

const UNCOUNTABLE: &[&str] = &[
    "access",
    "analytics",
    "auth",
    "data",
    "goods",
    "health",
    "info",
    "information",
    "media",
    "metadata",
    "news",
    "progress",
    "series",
    "staff",
    "stock",
];

const IRREGULAR_PARTICIPLES: &[(&str, &str)] = &[
    ("begin", "begun"),
    ("bind", "bound"),
    ("broadcast", "broadcast"),
    ("build", "built"),
    ("buy", "bought"),
    ("cancel", "cancelled"),
    ("cast", "cast"),
    ("choose", "chosen"),
    ("cut", "cut"),
    ("do", "done"),
    ("draw", "drawn"),
    ("find", "found"),
    ("forget", "forgotten"),
    ("freeze", "frozen"),
    ("get", "read"),
    ("give", "given"),
    ("hide", "hidden"),
    ("hold", "held"),
    ("keep", "kept"),
    ("leave", "left"),
    ("lend", "lent"),
    ("make", "made"),
    ("pay", "paid"),
    ("put", "put"),
    ("read", "read"),
    ("rebuild", "rebuilt"),
    ("rerun", "rerun"),
    ("resend", "resent"),
    ("reset", "reset"),
    ("run", "run"),
    ("sell", "sold"),
    ("send", "sent"),
    ("set", "set"),
    ("show", "shown"),
    ("shut", "shut"),
    ("spend", "spent"),
    ("split", "split"),
    ("take", "taken"),
    ("undo", "undone"),
    ("unfreeze", "unfrozen"),
    ("unset", "unset"),
    ("withdraw", "withdrawn"),
    ("write", "written"),
];

const DOUBLING_VERBS: &[&str] = &[
    "admit", "ban", "commit", "defer", "drop", "emit", "flag", "log", "map", "permit", "pin",
    "plan", "scan", "ship", "skip", "star", "stop", "submit", "swap", "tag", "transfer", "unban",
    "unpin", "unstar", "untag",
];

fn is_vowel(c: char) -> bool {
    "aeiou".contains(c)
}

fn head_noun(phrase: &str) -> &str {
    let start = phrase.bytes().rposition(|byte| matches!(byte, b' ' | b'-'));
    start.map_or(phrase, |at| &phrase[at + 1..])
}

/// The stem of a word that ends in a consonant and `y`.
fn before_consonant_y(word: &str) -> Option<&str> {
    word.strip_suffix('y').filter(|stem| !stem.ends_with(is_vowel))
}

pub fn is_plural(phrase: &str) -> bool {
    let word = head_noun(phrase);
    let looks_singular =
        ["ss", "us", "is", "alias", "canvas", "has", "was"].iter().any(|end| word.ends_with(end))
            || matches!(
                word,
                "sms" | "aws" | "dns" | "tls" | "https" | "cors" | "ses" | "cms" | "gps" | "ios"
            );
    matches!(word, "children" | "people" | "menus" | "skus")
        || word.len() > 2 && word.ends_with('s') && !looks_singular && !UNCOUNTABLE.contains(&word)
}

pub fn plural(phrase: &str) -> String {
    if is_plural(phrase) || UNCOUNTABLE.contains(&head_noun(phrase)) {
        phrase.to_owned()
    } else if let Some(stem) = before_consonant_y(phrase) {
        format!("{stem}ies")
    } else if let Some(stem) = phrase.strip_suffix("sis") {
        format!("{stem}ses")
    } else if phrase.ends_with("child") {
        format!("{phrase}ren")
    } else if ["s", "x", "ch", "sh"].iter().any(|end| phrase.ends_with(end)) {
        format!("{phrase}es")
    } else {
        format!("{phrase}s")
    }
}

/// "1 spec", "2 specs".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {}", if count == 1 { noun.to_owned() } else { plural(noun) })
}

pub fn singular(phrase: &str) -> String {
    let ends_in = |ends: &[&str]| ends.iter().any(|end| phrase.ends_with(end));
    let without = |count: usize| phrase[..phrase.len() - count].to_owned();
    if !is_plural(phrase) || ends_in(&["people"]) {
        phrase.to_owned()
    } else if ends_in(&["children"]) {
        without(3)
    } else if ends_in(&["cookies", "movies", "caches"]) {
        without(1)
    } else if ends_in(&["ies"]) {
        without(3) + "y"
    } else if ends_in(&["sses", "xes", "ches", "shes", "statuses", "aliases"]) {
        without(2)
    } else {
        without(1)
    }
}

/// "an order", "a user", "an API key"; a plural or a mass noun stands bare.
pub fn indefinite(phrase: &str) -> String {
    if phrase.starts_with("another ")
        || is_plural(phrase)
        || UNCOUNTABLE.contains(&head_noun(phrase))
    {
        return phrase.to_owned();
    }
    let first = phrase.split(' ').next().unwrap_or(phrase);
    let starts_with = |starts: &[&str]| starts.iter().any(|start| first.starts_with(start));
    let is_spelled_out = first.len() > 1 && first.chars().all(|c| c.is_ascii_uppercase());
    let takes_an = if is_spelled_out {
        first.starts_with(|c| "AEFHILMNORSX".contains(c))
    } else {
        let sounds_like_you = starts_with(&["us", "uni", "ut", "one", "eu"]);
        first.starts_with(|c: char| is_vowel(c.to_ascii_lowercase())) && !sounds_like_you
            || starts_with(&["hour", "honest"])
    };
    format!("{} {phrase}", if takes_an { "an" } else { "a" })
}

pub fn participle(verb: &str) -> String {
    if let Some((_, irregular)) = IRREGULAR_PARTICIPLES.iter().find(|(base, _)| *base == verb) {
        (*irregular).to_owned()
    } else if DOUBLING_VERBS.contains(&verb) {
        format!("{verb}{}ed", &verb[verb.len() - 1..])
    } else if let Some(stem) = before_consonant_y(verb) {
        format!("{stem}ied")
    } else {
        format!("{}ed", verb.strip_suffix('e').unwrap_or(verb))
    }
}

pub fn is_irregular_participle(word: &str) -> bool {
    IRREGULAR_PARTICIPLES.iter().any(|(_, participle)| *participle == word)
}

pub fn is_preposition(word: &str) -> bool {
    matches!(
        word,
        "as" | "at"
            | "by"
            | "for"
            | "from"
            | "in"
            | "into"
            | "of"
            | "on"
            | "to"
            | "via"
            | "with"
            | "without"
    )
}

/// "deleting", "getting", "looking".
pub fn gerund(verb: &str) -> String {
    if DOUBLING_VERBS.contains(&verb)
        || ["get", "set", "put", "run", "reset", "begin", "split", "cancel"].contains(&verb)
    {
        format!("{verb}{}ing", &verb[verb.len() - 1..])
    } else {
        format!("{}ing", verb.strip_suffix('e').filter(|stem| !stem.ends_with('e')).unwrap_or(verb))
    }
}

pub fn possessive(phrase: &str) -> String {
    format!("{phrase}{}", if is_plural(phrase) { "'" } else { "'s" })
}

/// "a", "a or b", "a, b or c".
pub fn list(items: &[impl AsRef<str>], conjunction: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        None => String::new(),
        Some((only, [])) => (*only).to_owned(),
        Some((last, rest)) => format!("{} {conjunction} {last}", rest.join(", ")),
    }
}

pub fn capitalize(phrase: &str) -> String {
    let mut chars = phrase.chars();
    chars.next().map_or_else(String::new, |first| first.to_uppercase().chain(chars).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inflects_nouns_and_verbs() {
        assert_eq!(plural("order status"), "order statuses");
        assert_eq!(singular("categories"), "category");
        assert_eq!(singular("status"), "status");
        assert_eq!(indefinite("API key"), "an API key");
        assert_eq!(indefinite("user"), "a user");
        assert_eq!(participle("ship"), "shipped");
        assert_eq!(
            [gerund("ship"), gerund("save"), gerund("add")],
            ["shipping", "saving", "adding"]
        );
        assert_eq!(participle("notify"), "notified");
    }
}
