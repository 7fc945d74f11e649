//! The words of a task or a question that are worth searching for, and where a text holds them.

use crate::words;
use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;

/// A set of terms is a bit mask, which bounds what a very long task can cost.
const MOST_TERMS: usize = 64;
/// "auth" finds "authentication", but "art" does not find "article".
const SHORTEST_PREFIX: usize = 4;

const GRAMMAR: &str = "a about after again against all already also always an and another \
     any are as at be because been before being both but by can cannot could did didn do \
     does doesn don due during each either etc even every for from had has have how however \
     i if in inside instead into is isn it its itself just ll longer may me might more most \
     much must my need needs never no not now of on once one only onto or other our out over \
     own per please properly correctly rather re same shall should so some still such than \
     that the their them then there these they this those through to too unless until up \
     upon us ve very via want wants was we were what when whenever where whether which while \
     who whose why will with within without won would yet you your";
/// They say that something changes, not what.
const OF_ANY_TASK: &str = "ability able add added adding adds allow allowed allowing allows avoid \
    bug bugs change changed changes ensure feat feature fix fixed fixes fixing implement \
    implemented improve improved introduce issue issues let lets made make makes making new \
    possible prevent support supports use used uses using";

pub type Mask = u64;

pub struct Term {
    /// As the task has it, in lower case.
    pub word: String,
    stem: String,
}

pub struct Terms {
    pub all: Vec<Term>,
    /// Terms that are neighbours in the task, as one mask for each pair.
    pub pairs: Vec<Mask>,
    /// The stem of two neighbours written as one word, with their mask.
    joined: Vec<(String, Mask)>,
    /// What the task spells as code: `maxRetries`, `user_id`, `routes.ts`.
    pub identifiers: Vec<String>,
}

/// The terms that one word stands for.
#[derive(Clone, Copy, Default)]
pub struct Match {
    pub exact: Mask,
    /// One is the start or the end of the other.
    pub loose: Mask,
}

/// Matches words against terms, remembering each answer.
pub struct Matcher<'t> {
    terms: &'t Terms,
    known: FxHashMap<Box<str>, Match>,
    word: String,
}

pub fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

pub fn is_grammar(word: &str) -> bool {
    is_among(GRAMMAR, word)
}

pub fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(&words::singular(word)).into_owned()
}

pub fn bits(mask: Mask) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(mask), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|rest| *rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

/// Calls `found` with each word and its offset. Unlike `words::split` it allocates nothing, since
/// it reads every file. Digits are dropped, and in scripts without spaces a character is a word.
pub fn each_word<'a>(text: &'a str, mut found: impl FnMut(usize, &'a str)) {
    let (mut start, mut previous) = (None, ' ');
    let is_wide = |c: char| c >= '\u{2e80}';
    let mut chars = text.char_indices().peekable();
    while let Some((at, c)) = chars.next() {
        let opens_word = c.is_uppercase()
            && (previous.is_lowercase()
                || chars.peek().is_some_and(|(_, next)| next.is_lowercase() && *next != 's'));
        if let Some(from) = start
            && (!c.is_alphabetic() || opens_word || is_wide(c) || is_wide(previous))
        {
            found(from, &text[from..at]);
            start = None;
        }
        start = start.or(c.is_alphabetic().then_some(at));
        previous = c;
    }
    start.into_iter().for_each(|from| found(from, &text[from..]));
}

impl Terms {
    pub fn new(task: &str) -> Terms {
        let mut terms = Terms { all: vec![], pairs: vec![], joined: vec![], identifiers: vec![] };
        let mut previous: Option<(String, Mask)> = None;
        for token in task.split_whitespace().filter(|token| !token.contains("://")) {
            terms.identifiers.extend(identifiers(token).take(MOST_TERMS - terms.identifiers.len()));
            each_word(token, |_, word| {
                let word = word.to_lowercase();
                let mask = terms.add(&word);
                if let Some((before, other)) = previous.take().filter(|_| terms.joined.len() < 256)
                {
                    terms.joined.push((stem(&(before + &word)), mask | other));
                    terms.pairs.extend(Some(mask | other).filter(|pair| pair.count_ones() == 2));
                }
                previous = Some((word, mask));
            });
        }
        terms.pairs.sort_unstable();
        terms.pairs.dedup();
        terms
    }

    fn add(&mut self, word: &str) -> Mask {
        if word.len() < 2 || is_grammar(word) || is_among(OF_ANY_TASK, word) {
            return 0;
        }
        let stem = stem(word);
        let at = self.all.iter().position(|term| term.stem == stem).unwrap_or(self.all.len());
        if at == MOST_TERMS {
            return 0;
        }
        if at == self.all.len() {
            self.all.push(Term { word: word.to_owned(), stem });
        }
        1 << at
    }

    pub fn matcher(&self) -> Matcher<'_> {
        Matcher { terms: self, known: FxHashMap::default(), word: String::new() }
    }

    fn compare(&self, word: &str) -> Match {
        let stem = stem(word);
        let mut found = Match::default();
        for (at, term) in self.all.iter().enumerate() {
            let (short, long) = if stem.len() < term.stem.len() {
                (&stem, &term.stem)
            } else {
                (&term.stem, &stem)
            };
            if short == long {
                found.exact |= 1 << at;
            } else if short.len() >= SHORTEST_PREFIX
                && (long.starts_with(short.as_str()) || long.ends_with(short.as_str()))
            {
                found.loose |= 1 << at;
            }
        }
        let joined = self.joined.iter().filter(|(both, _)| *both == stem);
        found.exact = joined.fold(found.exact, |mask, (_, pair)| mask | pair);
        found
    }

    /// The term that two words in a row spell together: `WebSocket` for "websocket".
    pub fn spelled_by(&self, first: &str, second: &str) -> Mask {
        let spells = |Term { word, .. }: &Term| {
            word.split_at_checked(first.len()).is_some_and(|(start, end)| {
                start.eq_ignore_ascii_case(first)
                    && end.len() > 1
                    && end.trim_end_matches('s').eq_ignore_ascii_case(second.trim_end_matches('s'))
            })
        };
        self.all.iter().position(spells).map_or(0, |at| 1 << at)
    }
}

fn identifiers(token: &str) -> impl Iterator<Item = String> {
    let is_quoted = token.contains('`');
    let parts = token.split(|c: char| !c.is_alphanumeric() && !"_-./".contains(c));
    let is_code = move |part: &&str| {
        let has_hump = part
            .as_bytes()
            .windows(2)
            .any(|it| it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase());
        part.len() > 3
            && part.contains(char::is_alphabetic)
            && (is_quoted || has_hump || part.contains(['_', '-', '.', '/']))
    };
    parts.map(|part| part.trim_end_matches(['.', '-'])).filter(is_code).map(str::to_owned)
}

impl Matcher<'_> {
    pub fn word(&mut self, word: &str) -> Match {
        self.word.clear();
        self.word.push_str(word);
        self.word.make_ascii_lowercase();
        if let Some(found) = self.known.get(self.word.as_str()) {
            return *found;
        }
        let found = self.terms.compare(&word.to_lowercase());
        self.known.insert(self.word.as_str().into(), found);
        found
    }

    /// The terms in a name or a sentence, and the share of its words that are terms.
    pub fn name(&mut self, name: &str) -> (Match, f64) {
        let (mut all, mut words, mut matched, mut previous) = (Match::default(), 0, 0, "");
        each_word(name, |_, word| {
            let found = self.word(word);
            let spelled = self.terms.spelled_by(previous, word);
            all.exact |= found.exact | spelled;
            all.loose |= found.loose;
            matched += i32::from(found.exact != 0) + 2 * i32::from(spelled != 0 && words > 0);
            (words, previous) = (words + 1, word);
        });
        (all, (f64::from(matched) / f64::from(words.max(1))).min(1.0))
    }

    pub fn exact(&mut self, text: &str) -> Mask {
        self.name(text).0.exact
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_term_is_found_in_any_form() {
        let terms = Terms::new("Allow retrying of failed web hooks over a websocket (#12)");
        let found = |name: &str| -> Vec<&str> {
            bits(terms.matcher().exact(name)).map(|at| terms.all[at].word.as_str()).collect()
        };
        assert_eq!(found("MAX_RETRIES"), ["retrying"]);
        assert_eq!(found("webhooks.py"), ["web", "hooks"]);
        assert_eq!(found("openWebSocket"), ["web", "websocket"]);
        assert!(found("allowList").is_empty());
    }
}
