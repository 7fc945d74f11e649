//! A plan's id, title and slug.

use sha2::{Digest, Sha256};

const LONGEST_SLUG: usize = 60;

/// The first id for this task and day that is not taken.
pub fn allocate_id(task: &str, date: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut hashed = task.to_owned();
    let mut attempt = 0;
    loop {
        let digest = Sha256::digest(hashed.as_bytes());
        let id = format!("S-{date}-{:02x}{:02x}", digest[0], digest[1]);
        if !is_taken(&id) {
            return id;
        }
        attempt += 1;
        hashed = format!("{task}\n{attempt}");
    }
}

pub fn is_id(text: &str) -> bool {
    let is_number =
        |part: &str, digits| part.len() == digits && part.bytes().all(|b| b.is_ascii_digit());
    match text.split('-').collect::<Vec<_>>()[..] {
        ["S", year, month, day, ending] => {
            is_number(year, 4)
                && is_number(month, 2)
                && is_number(day, 2)
                && !ending.is_empty()
                && ending.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit())
        }
        _ => false,
    }
}

pub fn title(task: &str) -> &str {
    let line = task.lines().next().unwrap_or_default();
    let ends_sentence = |at: &usize| line[at + 1..].chars().next().is_none_or(char::is_whitespace);
    let end = line.match_indices('.').map(|(at, _)| at).find(ends_sentence);
    line[..end.unwrap_or(line.len())].trim()
}

pub fn slug(task: &str) -> String {
    let title: String = title(task).to_lowercase().chars().map(unaccented).collect();
    let words = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut slug = words.collect::<Vec<_>>().join("-");
    slug.truncate(LONGEST_SLUG);
    if slug.is_empty() { "untitled" } else { slug.trim_end_matches('-') }.to_owned()
}

/// A slug is ASCII, so a Latin letter with a mark goes in as its plain form.
fn unaccented(letter: char) -> String {
    const PLAIN: &str = "àáâãäåāăą:a çćč:c ďđð:d èéêëēėęě:e ğ:g ìíîïīı:i łľ:l ñńň:n òóôõöøōő:o ř:r \
        śšşș:s ťţț:t ùúûüūůű:u ýÿ:y źżž:z ß:ss æ:ae œ:oe þ:th";
    let mut groups = PLAIN.split(' ').filter_map(|group| group.split_once(':'));
    groups.find(|(marked, _)| marked.contains(letter)).map_or(letter.into(), |it| it.1.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_come_from_the_task() {
        let first = allocate_id("abc", "2026-03-04", |_| false);
        assert_eq!(first, "S-2026-03-04-ba78");
        assert_eq!(
            allocate_id("abc", "2026-03-04", |id| id == first),
            allocate_id("abc\n1", "2026-03-04", |_| false)
        );
        assert!(is_id("S-2026-03-04-z") && !is_id("S-2026") && !is_id("S-2026-03-04-../x"));
    }

    #[test]
    fn titles_end_at_a_sentence() {
        assert_eq!(title("Ship v2.1 now. Then rest"), "Ship v2.1 now");
        assert_eq!(slug("  Ship v2.1, (now)!\nmore"), "ship-v2-1-now");
        assert_eq!(slug(&format!("{} b", "a".repeat(59))), "a".repeat(59));
        assert_eq!(slug("Größe prüfen"), "grosse-prufen");
        assert_eq!(slug("日本語"), "untitled");
    }
}
