//! What a task asks for, as far as its wording says: its statements, its cuts, and its kind.

use super::markdown;
use crate::words;
use crate::words::terms::{is_among, is_grammar, stem};

const METHODS: [(&str, &str); 4] = [
    ("DELETE", "delete remove destroy deletion removal"),
    ("PUT PATCH POST", "update edit change rename modify set replace"),
    ("POST", "create creation add register submit upload"),
    ("GET", "list get show view see fetch read search filter sort count export download return"),
];
const RESTRICTING: &str = "reject refuse limit restrict prevent forbid disallow deny block require \
    validate cap enforce cannot never";
const OPENS_CONDITION: &str =
    "when whenever if unless after before so because until once while who that which";
const EDITING: &str = "touch touching change changing modify modifying edit editing alter altering";
/// Verbs that ask for more of an operation, not for another one.
const ADJUSTING: &str = "set choose specify configure filter sort see use search provide pass pick \
    select have be enter customize customise include override";
const SEALING: &str = "lock freeze seal protect finalize finalise";
const STORED: &str = "field column attribute property";

pub struct Task {
    /// One for each sentence or bullet, the notes' too.
    pub statements: Vec<String>,
    /// What is to be left alone.
    pub cuts: Vec<String>,
    /// The words of the first statement, in lower case.
    words: Vec<String>,
}

pub fn lower_words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

pub fn priority(task: &str) -> &'static str {
    let words = lower_words(task);
    let says = |list: &str| words.iter().any(|word| is_among(list, word));
    let stated = ["P0", "P1", "P2", "P3"].into_iter().find(|level| says(&level.to_lowercase()));
    stated.unwrap_or(match () {
        () if says("outage urgent urgently vulnerability") => "P0",
        () if says("asap crash crashes leak leaks regression") => "P1",
        () if says("cosmetic typo someday") => "P3",
        () => "P2",
    })
}

pub fn sentences(text: &str) -> Vec<String> {
    let mut flowing = String::new();
    for (line, _) in markdown::lines(text).filter(|(_, is_fenced)| !is_fenced) {
        match markdown::bullet(line.trim()) {
            Some(item) => flowing.extend(["\n", item]),
            None if markdown::heading_level(line).is_some() => flowing.push('\n'),
            None if line.trim().starts_with(char::is_lowercase) => {
                flowing.extend([" ", line.trim()])
            }
            None => flowing.extend(["\n", line.trim()]),
        }
    }
    let broken = flowing
        .replace("e.g. ", "e.g., ")
        .replace("i.e. ", "i.e., ")
        .replace(". ", "\n")
        .replace("; ", "\n");
    let sentences = broken.lines().map(|line| line.trim().trim_end_matches(['.', ':']));
    sentences.filter(|it| it.contains(char::is_alphanumeric)).map(str::to_owned).collect()
}

/// Where the part of a sentence starts that says what to leave alone.
fn start_of_cut(sentence: &str) -> Option<usize> {
    let lower = sentence.to_ascii_lowercase();
    let is_left_alone = ["leave ", "keep "].iter().any(|start| lower.starts_with(start))
        && [" alone", " untouched", " unchanged", " as is", " as it is"]
            .iter()
            .any(|end| lower.ends_with(end));
    if is_left_alone || lower.contains("out of scope") || lower.starts_with("no need to ") {
        return Some(0);
    }
    let forbids_editing = |(at, lead): (usize, &str)| {
        is_among(EDITING, lower[at + lead.len()..].split(' ').next()?).then_some(at)
    };
    ["without ", "do not ", "don't "]
        .iter()
        .find_map(|lead| lower.match_indices(lead).find_map(forbids_editing))
}

pub fn keeps_one_plan(text: &str) -> bool {
    let lower = text.to_lowercase();
    ["one plan", "one spec", "single plan", "single spec"]
        .iter()
        .any(|phrase| lower.contains(phrase))
}

impl Task {
    pub fn new(task: &str, notes: &[String]) -> Task {
        let (mut statements, mut cuts) = (Vec::new(), Vec::new());
        let all = std::iter::once(task).chain(notes.iter().map(String::as_str)).flat_map(sentences);
        for sentence in all.filter(|it| !(keeps_one_plan(it) && it.split(' ').count() <= 6)) {
            let (wish, cut) = sentence.split_at(start_of_cut(&sentence).unwrap_or(sentence.len()));
            let wish = wish
                .trim_end()
                .trim_end_matches(" but")
                .trim_end_matches(" and")
                .trim_end_matches(',');
            statements.extend((!wish.is_empty()).then(|| wish.to_owned()));
            cuts.extend((!cut.is_empty()).then(|| cut.to_owned()));
        }
        if statements.is_empty() {
            statements.push(task.split_whitespace().collect::<Vec<_>>().join(" "));
            cuts.clear();
        }
        let first = &statements[0];
        // The `feat(api): ` of a commit's subject is no part of the sentence.
        let unlabelled = first.split_once(": ").filter(|(label, _)| !label.contains(' '));
        let words = lower_words(unlabelled.map_or(first, |(_, rest)| rest));
        Task { statements, cuts, words }
    }

    /// The text to search by. That an endpoint or a field is wanted says nothing about where.
    pub fn wish(&self) -> String {
        let wish = self.statements.join("\n");
        match () {
            () if self.asks_for_entry_point() => wish.replacen(" endpoint", "", 1),
            () if self.adds_field() => wish.replacen(" field ", " ", 1),
            () => wish,
        }
    }

    fn says(&self, list: &str) -> bool {
        self.main_clause().iter().any(|word| is_among(list, word))
    }

    fn main_clause(&self) -> &[String] {
        let end = self.words.iter().skip(2).position(|word| is_among(OPENS_CONDITION, word));
        &self.words[..end.map_or(self.words.len(), |at| at + 2)]
    }

    /// The words that say what is acted on and how: no actor, and no condition.
    pub fn subject(&self) -> String {
        let clause = if self.asks_for_entry_point() { &self.words } else { self.main_clause() };
        let words = clause.iter().skip(self.verb_position().unwrap_or(0));
        words.filter(|word| !is_among(RESTRICTING, word)).cloned().collect::<Vec<_>>().join(" ")
    }

    /// Of the verb in "let admins pause", "allow users to pause", "users can pause" and "add an
    /// endpoint to pause".
    fn verb_position(&self) -> Option<usize> {
        let after = |list: &str| {
            self.words.iter().take(7).position(|word| is_among(list, word)).map(|at| at + 1)
        };
        let position = match self.words.first()?.as_str() {
            "let" => self.end_of_actor()?,
            "allow" | "enable" | "permit" => after("to")?,
            _ if self.asks_for_entry_point() => after("to that which")?,
            _ => after("can able")?,
        };
        (position..self.words.len()).find(|at| !is_grammar(&self.words[*at]))
    }

    /// In "let space admins lock" a plural ends the actor, and in "let a space admin lock a page"
    /// the verb is the word before the article.
    fn end_of_actor(&self) -> Option<usize> {
        let start = self.words.iter().skip(1).position(|word| !is_grammar(word))? + 1;
        let run = self.words[start..].iter().take(4).take_while(|word| !is_grammar(word)).count();
        let plural = (start..start + run - 1).find(|at| words::is_plural(&self.words[*at]));
        let next = self.words.get(start + run);
        let has_object = run > 1 && next.is_some_and(|word| is_among("a an the their", word));
        Some(plural.map_or(if has_object { start + run - 1 } else { start + 1 }, |at| at + 1))
    }

    /// The actor with the words that qualify it: "space admins".
    pub fn actor_phrase(&self) -> Option<String> {
        let actor = self.actor()?;
        let before = &self.words[..=self.words.iter().position(|word| word == actor)?];
        let is_apart =
            |word: &String| is_grammar(word) || is_among("let allow enable permit", word);
        Some(before.rsplit(is_apart).next()?.join(" "))
    }

    /// The words after "while", "if" and their like.
    pub fn condition(&self) -> String {
        self.words[self.main_clause().len()..].join(" ")
    }

    /// Whether the new state that it asks for is one that stops others from changing the thing.
    pub fn seals(&self) -> bool {
        self.verb().is_some_and(|verb| is_among(SEALING, &verb))
    }

    /// The verb of something that someone is to become able to do.
    pub fn verb(&self) -> Option<String> {
        self.verb_position().map(|at| words::singular(&self.words[at]))
    }

    /// Who is to become able to do it.
    pub fn actor(&self) -> Option<&str> {
        let before =
            &self.words[..self.verb_position().filter(|_| !self.asks_for_entry_point())?];
        let is_actor =
            |word: &&String| !is_grammar(word) && !is_among("let allow enable permit able", word);
        before.iter().rfind(is_actor).map(String::as_str)
    }

    pub fn only_adjusts(&self) -> bool {
        self.verb().is_none_or(|verb| is_among(ADJUSTING, &verb))
    }

    /// "Add an endpoint that …", but not "add a limit to the endpoint".
    pub fn asks_for_entry_point(&self) -> bool {
        let mut object =
            self.words.iter().take_while(|word| !is_among("to in on for of that which", word));
        object.next().is_some_and(|verb| is_among("add create expose provide implement new", verb))
            && object.last().is_some_and(|noun| is_among("endpoint route api command", noun))
    }

    pub fn restricts(&self) -> bool {
        self.says(RESTRICTING)
            || self.says("only") && self.says("can may allow")
            || self.says("not") && self.says("must allow")
    }

    pub fn adds_field(&self) -> bool {
        self.says("add store record") && self.says(STORED)
    }

    pub fn removes(&self) -> bool {
        self.words.first().is_some_and(|verb| is_among("remove drop", verb))
    }

    pub fn lacks_a_number(&self) -> bool {
        let wish = self.wish();
        let is_number = |word: &String| {
            word.contains(|c: char| c.is_ascii_digit())
                || is_among(
                    "one two three four five six seven eight nine ten twelve twenty \
                     hundred configurable",
                    word,
                )
        };
        self.says("limit cap maximum minimum throttle expire timeout quota many")
            && !lower_words(&wish).iter().any(is_number)
    }

    /// The HTTP methods that the task's verb suggests, likeliest first, with spaces between.
    pub fn methods(&self) -> Option<&'static str> {
        let of_verb = |word: &String| {
            let is_listed = |verbs: &str| verbs.split(' ').any(|verb| stem(verb) == stem(word));
            METHODS.iter().find(|(_, verbs)| is_listed(verbs)).map(|(methods, _)| *methods)
        };
        match self.verb() {
            Some(verb) => of_verb(&verb),
            // The first word says what happens to the code, not what a caller does.
            None => self.main_clause().iter().skip(1).find_map(of_verb),
        }
    }

    /// A route that is spelled out: `POST /orders/:id/cancel`.
    pub fn route(&self) -> Option<(&str, &str)> {
        self.statements.iter().find_map(|statement| {
            let tokens = statement
                .split_whitespace()
                .map(|token| token.trim_matches(['`', '"', ',', '(', ')']));
            let is_route = |(method, path): &(&str, &str)| {
                is_among("GET POST PUT PATCH DELETE", method) && path.starts_with('/')
            };
            tokens.clone().zip(tokens.skip(1)).find(is_route)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_are_told_from_wishes() {
        let task = Task::new(
            "Don't send mail twice, without changing the queue.\n- Log it\nLeave cron alone.",
            &[],
        );
        assert_eq!(task.statements, ["Don't send mail twice", "Log it"]);
        assert_eq!(task.cuts, ["without changing the queue", "Leave cron alone"]);
    }

    #[test]
    fn the_actor_is_not_the_subject() {
        for text in [
            "Let an admin pause a feed",
            "Allow an admin to pause a feed when it fails",
            "An admin can pause a feed",
        ] {
            let task = Task::new(text, &[]);
            assert_eq!(
                (task.actor(), task.subject().as_str()),
                (Some("admin"), "pause a feed"),
                "{text}"
            );
        }
        assert!(Task::new("Add an endpoint that counts feeds", &[]).asks_for_entry_point());
        assert!(!Task::new("Add a limit to the feed endpoint", &[]).asks_for_entry_point());
    }
}
