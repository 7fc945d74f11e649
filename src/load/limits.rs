//! Limits on documents, past which their readers would take too long or too much memory.

use super::LARGEST_FILE;

/// The XML parser recurses for each level, and a tag can open one.
const MOST_TAGS: usize = 200_000;
/// How many references the XML parser follows from inside one entity.
const NESTED_REFERENCES: usize = 255;
/// Each statement searches the tables so far.
const MOST_TABLES: usize = 5_000;

/// Why a document is not read, if it is past a limit.
pub fn excess(path: &str, text: &str) -> Option<&'static str> {
    match path.rsplit('.').next()? {
        "xml" if text.matches('<').count() > MOST_TAGS => Some("more than 200,000 tags"),
        "xml" if most_expansion(text) > LARGEST_FILE as usize => {
            Some("its entities may expand to more than 4 MiB")
        }
        "sql" if has_too_many_tables(text) => Some("more than 5,000 tables"),
        _ => None,
    }
}

/// As if every reference were to the longest entity, and each of its own references too.
fn most_expansion(xml: &str) -> usize {
    let (mut longest, mut nests, mut rest) = (0, false, xml);
    while let Some((_, declaration)) = rest.split_once("<!ENTITY") {
        let Some(quote) = declaration.find(['"', '\'']) else { break };
        let (mark, quoted) = declaration[quote..].split_at(1);
        let (value, after) = quoted.split_once(mark).unwrap_or((quoted, ""));
        // A declaration in a comment could hide a real one inside its quotes.
        if value.contains("<!ENTITY") {
            return usize::MAX;
        }
        (longest, nests, rest) = (value.len().max(longest), nests || value.contains('&'), after);
    }
    let each = longest * if nests { NESTED_REFERENCES } else { 1 };
    each.saturating_mul(xml.matches('&').count())
}

fn has_too_many_tables(sql: &str) -> bool {
    let words = sql.split(|c: char| !c.is_ascii_alphabetic()).filter(|it| !it.is_empty());
    let creates_table = |(before, word): &(&str, &str)| {
        word.eq_ignore_ascii_case("table")
            && ["create", "unlogged"].iter().any(|it| before.eq_ignore_ascii_case(it))
    };
    sql.len() > MOST_TABLES * "create table a()".len()
        && words.clone().zip(words.skip(1)).filter(creates_table).nth(MOST_TABLES).is_some()
}
