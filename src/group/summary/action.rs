//! Reads a verb and its object out of an operation's name.

use super::subject::{Kind, Subject, singulars};
use crate::group::topic::{is_area, is_noise};
use crate::group::verbs::{everyday, is_link_word, is_only_verb, is_verb, usual_form};
use crate::words::{is_plural, join, plural, singular, split};

const LONGEST_OBJECT: usize = 4;

const FILLERS: &str = "a all an batch bulk handle id management many me my one only single the";

/// Words before a verb that name a step of it: "confirm create ticket".
const PHASES: &str = "begin cancel complete confirm do finish generate handle perform request undo";

/// The ways of getting into an account, each with the forms in which names have it.
pub const SIGNING: [(&str, &[&str]); 4] = [
    ("sign up", &["signup", "sign up", "register"]),
    ("log in", &["login", "log in", "signin", "sign in", "authenticate"]),
    ("log out", &["logout", "log out", "signout", "sign out"]),
    ("recover a password", &["forgot"]),
];

pub enum Action {
    /// A position in `SIGNING`.
    Signing(usize),
    /// The object is empty if the verb stands alone.
    On { verb: String, object: Vec<String> },
}

/// A brand stays one word, though its capitals would part it.
pub fn words_in(name: &str) -> Vec<String> {
    let brands = ["git hub", "git lab", "graph ql", "web authn"];
    let rejoin = |text: String, brand: &str| text.replace(brand, &brand.replace(' ', ""));
    split(&brands.into_iter().fold(split(name).join(" "), rejoin))
}

/// None if the name has no verb, or says nothing with it.
pub fn read(words: &[String], subject: &Subject) -> Option<Action> {
    let words = without_phases(words);
    signing(words).map(Action::Signing).or_else(|| {
        let (verb, object) = verb_and_object(words, subject)?;
        Some(Action::On { verb, object })
    })
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn signing(words: &[String]) -> Option<usize> {
    let phrase = format!(" {} ", words.join(" "));
    let is_step = |word: &&String| is_among("account auth finish sso start submit view", word);
    let is_bare = words.iter().filter(|word| !is_step(word)).count() == 1;
    let is_said = |form: &&str| {
        let takes_objects = matches!(*form, "register" | "authenticate");
        phrase.contains(&format!(" {form} ")) && (!takes_objects || is_bare)
    };
    SIGNING.iter().position(|(_, forms)| forms.iter().any(is_said))
}

/// "create ticket" for "confirm create ticket".
fn without_phases(mut words: &[String]) -> &[String] {
    let is_step =
        |word: &str| word != "request" && is_among(PHASES, word) || everyday(word).is_some();
    while let [phase, next, ..] = words
        && match phase.as_str() {
            "submit" => is_only_verb(next),
            phase => is_among(PHASES, phase) && (is_step(next) || is_only_verb(next)),
        }
    {
        words = &words[1..];
    }
    words
}

/// A name's verb and the words that go with it.
fn verb_and_rest(words: &[String]) -> Option<(&String, &[String])> {
    let ((first, after), (last, before)) = (words.split_first()?, words.split_last()?);
    // "order create" is as common as "create order", but "publish post" is no "post publish".
    let is_trailing = match is_verb(first) {
        true => {
            everyday(first).is_none() && everyday(last).is_some() && !is_among("new post set", last)
        }
        false => everyday(last).is_some() || is_among("export import merge search", last),
    };
    if is_trailing { Some((last, before)) } else { is_verb(first).then_some((first, after)) }
}

fn verb_and_object(words: &[String], subject: &Subject) -> Option<(String, Vec<String>)> {
    let (said, rest) = verb_and_rest(words)?;
    let rest = rest.strip_prefix(&["up".to_owned()]).unwrap_or(rest);
    // To add a user to a group is not to create one.
    let verb = if is_among("add remove", said) { said } else { usual_form(said) }.to_owned();
    let is_move = is_among("add remove", said) && rest.iter().any(|it| is_among("to from", it));
    let object = object_in(rest, &verb, subject);
    let is_many = said == "list" || object.last().is_some_and(|last| is_plural(last));
    let counted = |mut words: Vec<String>| {
        if let Some(last) = words.last_mut().filter(|last| is_many && !is_mass_noun(last)) {
            *last = plural(last);
        }
        words
    };
    if !subject.is_meant_by(&object) || is_move && singulars(&object) != subject.key {
        return (object.len() <= LONGEST_OBJECT && object != [verb.as_str()])
            .then(|| (verb, counted(object)));
    }
    // An area is only a thing where a name says so: "delete admin", but not "migrate".
    let is_area_alone = is_area(&subject.key.join(" ")) && object.is_empty();
    let stands_alone = match subject.kind {
        Kind::Thing if !is_area_alone => {
            return (!subject.key.contains(&verb)).then(|| (verb, counted(subject.words.clone())));
        }
        Kind::Means => !is_among("view submit", &verb),
        Kind::Thing | Kind::Other => everyday(&verb).is_none() && !is_among("submit run", &verb),
    };
    stands_alone.then_some((verb, Vec::new()))
}

/// The words after a verb that name what it is done to.
fn object_in(rest: &[String], verb: &str, subject: &Subject) -> Vec<String> {
    let is_filler = |word: &str| {
        let is_shorthand = word.len() <= 2 && join(&[word]) == word;
        is_among(FILLERS, word)
            || (is_area(word) || is_shorthand) && !subject.words.iter().any(|own| own == word)
            || word.starts_with(|c: char| c.is_ascii_digit())
            || verb == "view" && is_among("item info data", word)
    };
    let mut named: Vec<&String> =
        rest.iter().take_while(|word| !is_link_word(word)).filter(|it| !is_filler(it)).collect();
    named.dedup();
    // A place or a means only says where the object is: "discover watchlist".
    if subject.kind != Kind::Thing && named.len() > 1 && subject.key == [singular(named[0])] {
        named.remove(0);
    }
    // Roles and plain verbs are the code's words, unless they are all there is to name the object.
    let is_telling = |at: usize| {
        let word = named[at];
        !is_noise(word)
            || subject.key.contains(&singular(word))
            || is_plural(word)
            || at + 1 < named.len() && everyday(word).is_none()
            || subject.kind == Kind::Other && named.len() == 1 && everyday(word).is_none()
    };
    (0..named.len()).filter(|at| is_telling(*at)).map(|at| named[at].clone()).collect()
}

/// Also a word too short to be more than an abbreviation.
pub fn is_mass_noun(phrase: &str) -> bool {
    let head = phrase.rsplit(' ').next().unwrap_or(phrase);
    let ends = ["able", "ared", "content", "history", "ing", "leave", "maintenance", "success"];
    head.len() <= 2 || ends.iter().any(|end| head.ends_with(end))
}
