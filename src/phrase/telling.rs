//! Chooses how much of a condition a WHEN says. One that cannot be said plainly is summed up, in
//! the project's own words where it has some, and the sentence shows that it is a summary.

use super::message;
use super::noun::REQUEST;
use super::simplify::factored;
use super::{Speaker, without_article};
use crate::library::Part;
use crate::term::{Op, Term};
use crate::words;

/// Ends a clause that stands for a longer one.
pub const IN_SHORT: &str = " (in short)";
/// Ends a clause that leaves tests out.
pub const AMONG_OTHERS: &str = ", among other conditions";
const MOST_WORDS: usize = 34;
/// How many words of the condition itself stay beside a summary of the rest.
const MOST_WORDS_KEPT: usize = 22;
const MOST_WORDS_BESIDE_REASON: usize = 14;
const MOST_SUBJECTS: usize = 2;
const LONGEST_SUBJECT: usize = 6;

pub struct Told {
    pub text: String,
    /// The whole condition, if `text` only sums it up.
    pub in_full: Option<String>,
}

/// What the project itself says about a rejection.
#[derive(Default)]
pub struct Reason<'r> {
    pub message: Option<&'r str>,
    pub error: Option<&'r str>,
    /// The name of the function that makes the check.
    pub check: Option<&'r str>,
    /// Whether it is the caller who is refused, rather than what is asked.
    pub is_of_caller: bool,
    pub status: Option<u16>,
    /// What the operation lets a caller do: "delete a page".
    pub action: Option<&'r str>,
}

impl Reason<'_> {
    pub(super) fn stated(&self) -> Option<String> {
        let by_error = || message::of_error_name(self.error?);
        let said = self.message.and_then(message::as_clause).or_else(by_error)?;
        let is_denial = self.is_of_caller && !said.contains(" them") && !said.contains(" their ");
        Some(if is_denial { said.replacen("caller tries to", "caller may not", 1) } else { said })
    }

    fn by_check(&self) -> Option<String> {
        let by_name = || message::of_check_name(self.check?, self.is_of_caller);
        let by_status = self.status.and_then(message::of_status).map(str::to_owned);
        let is_of_right = |said: &String| said.starts_with("the caller");
        let by_action = || {
            let action = self.action.filter(|_| self.is_of_caller)?;
            Some(format!("the caller is not allowed to {action}"))
        };
        by_name().filter(is_of_right).or(by_status).or_else(by_action).or_else(by_name)
    }
}

impl Speaker<'_> {
    /// `each` is the collection whose elements `when` may speak of. A rejection has a `reason`.
    pub fn tell(&self, when: &Term, each: Option<&Term>, reason: Option<&Reason>) -> Told {
        let when = factored(&self.with_predicates_chosen(when));
        self.telling_apart(&when, || {
            let teller =
                Teller { speaker: self, each, reason, stated: reason.and_then(Reason::stated) };
            let whole = teller.say(&when);
            match teller.is_plain(&when, &whole) && (is_list(&when) || fits(&whole, MOST_WORDS)) {
                true => Told { text: whole, in_full: None },
                false => Told { text: teller.sum_up(&when), in_full: Some(whole) },
            }
        })
    }

    /// The things that a reader knows, among those that a term is about.
    fn subjects(&self, term: &Term, found: &mut Vec<String>) {
        let is_thing = term.label.entity.is_some_and(|class| self.world.is_entity(class));
        let is_given = self.is_request
            && matches!(term.root().op, Op::Param { .. } | Op::Request(_))
            && matches!(term.op, Op::Param { .. } | Op::Request(_) | Op::Field(_))
            && !self.world.is_plumbing(term)
            && !matches!(term.op, Op::Field(_) if term.parts[0].op == Op::Request(Part::Caller))
            && !self.world.is_service_value(term)
            && !term.contains(|part| matches!(part.op, Op::Call(_)));
        let by_type = || self.type_noun(term).map(|kind| format!("the {kind}"));
        let noun = match is_given {
            true => Some(self.noun(term)),
            false => by_type().filter(|_| is_thing && !term.is_condition()),
        };
        let noun = noun.filter(|noun| {
            self.is_plain(noun)
                && fits(noun, LONGEST_SUBJECT)
                && noun.starts_with("the ")
                && noun != REQUEST
                && noun.matches('\'').count() <= 1
        });
        match noun.as_deref().map(|noun| noun.trim_end_matches("'s id")) {
            Some(noun) if found.iter().any(|it| without_article(it) == without_article(noun)) => {}
            Some(noun) => found.push(noun.to_owned()),
            None if term.op == Op::Predicate => self.subjects(&term.parts[0], found),
            None => term.parts.iter().for_each(|part| self.subjects(part, found)),
        }
    }
}

struct Teller<'t> {
    speaker: &'t Speaker<'t>,
    each: Option<&'t Term>,
    reason: Option<&'t Reason<'t>>,
    /// The rejection's message or error, as a clause.
    stated: Option<String>,
}

impl Teller<'_> {
    fn say(&self, condition: &Term) -> String {
        match self.each.filter(|each| condition.contains(|part| *part == each.element())) {
            Some(each) => self.speaker.for_some(each, condition, true),
            None => self.speaker.clause(condition),
        }
    }

    /// The project's own words are preferred to a clause that leans on the names of locals.
    fn is_plain(&self, condition: &Term, said: &str) -> bool {
        // An awkward noun is a smaller loss than the limit that it is held to.
        let has_limit = condition.clause_count() == 1
            && matches!(condition.literal().0.op, Op::Less { .. })
            && condition.literal().0.parts.iter().any(|it| it.as_number().is_some_and(|n| n > 1.0));
        (self.speaker.is_plain(said) || has_limit && !self.speaker.quotes_code(said))
            && nesting(condition) <= 2
            && !is_circular(said)
            // A limiter's own state says less than its status does.
            && !(self.reason.is_some_and(|it| it.status == Some(429))
                && self.speaker.is_obscure(condition)
                && !has_number(std::slice::from_ref(condition)))
            && !(self.reason.is_some() && said.contains(super::failure::UNKNOWN_ERROR))
            && !(self.stated.is_some()
                && (self.speaker.leans_on_locals(condition) || is_roundabout(condition, said)))
    }

    fn sum_up(&self, when: &Term) -> String {
        let parts = match when.op {
            Op::All | Op::Any => self.speaker.needed_parts(when),
            _ => vec![when],
        };
        let own_words = self.stated.clone().or_else(|| self.reason?.by_check());
        let (kept, rest) = self.keep(&parts, MOST_WORDS_KEPT);
        let keeps_last = parts.last().is_some_and(|last| kept.contains(last));
        match own_words {
            Some(own) if when.op == Op::Any && (self.stated.is_some() || kept.is_empty()) => {
                own + IN_SHORT
            }
            Some(own) if when.op == Op::Any && !rest.is_empty() => {
                format!("{}; or {own}{IN_SHORT}", self.say(&Term::any(kept)))
            }
            None if when.op == Op::Any && !kept.is_empty() && !rest.is_empty() => {
                format!("{}; or {}", self.say(&Term::any(kept)), self.vaguely(&rest, true))
            }
            _ if when.op == Op::Any && rest.is_empty() => self.say(&Term::any(kept)),
            _ if rest.is_empty() => self.say(&Term::all(kept)),
            Some(own) if !keeps_last || self.stated.is_some() && !has_number(&kept) => {
                let outer = &parts[..parts.len() - usize::from(keeps_last)];
                let (kept, _) = self.keep(outer, MOST_WORDS_BESIDE_REASON);
                match kept.is_empty() {
                    true => own + IN_SHORT,
                    false => format!("{}, and {own}{IN_SHORT}", self.say(&Term::all(kept))),
                }
            }
            _ if kept.is_empty() => self.vaguely(&rest, false),
            _ if keeps_last && self.reason.is_some_and(|it| it.is_of_caller) => {
                format!(
                    "{}, and nothing else lets the caller in{IN_SHORT}",
                    self.say(&Term::all(kept))
                )
            }
            _ if keeps_last || self.reason.is_none() => {
                format!("{}{AMONG_OTHERS}", self.say(&Term::all(kept)))
            }
            _ => format!("{}, and {}", self.say(&Term::all(kept)), self.vaguely(&rest, true)),
        }
    }

    /// The plain parts that fit in so many words, and the others. The last part is the one that
    /// decides, so it is tried first.
    fn keep(&self, parts: &[&Term], mut room: usize) -> (Vec<Term>, Vec<Term>) {
        let (mut kept, mut rest) = (Vec::new(), Vec::new());
        for &part in parts.iter().rev() {
            let said = self.say(part);
            let is_needed = matches!(part.op, Op::Invalid(_))
                || part.clause_count() == 1
                    && part.contains(|it| it.op == Op::Request(Part::Method));
            let is_simple = self.is_plain(part, &said) && nesting(part) <= 1;
            if self.speaker.is_plain(&said) && is_needed || is_simple && fits(&said, room) {
                room = room.saturating_sub(said.split(' ').count());
                kept.insert(0, part.clone());
            } else {
                rest.insert(0, part.clone());
            }
        }
        (kept, rest)
    }

    fn vaguely(&self, parts: &[Term], is_further: bool) -> String {
        let further = if is_further { "further " } else { "" };
        match self.reason {
            Some(reason) if reason.is_of_caller => {
                let otherwise = if is_further { "otherwise " } else { "" };
                format!("the caller is {otherwise}not allowed{IN_SHORT}")
            }
            Some(reason) if matches!(reason.status, Some(400 | 422)) => {
                let mut given =
                    self.subjects(parts).into_iter().filter(|it| it.starts_with("the given "));
                let input = given.next().unwrap_or_else(|| "the input".to_owned());
                format!("{} acceptable{IN_SHORT}", super::be(&input, false))
            }
            Some(reason) if reason.status == Some(404) => {
                format!("nothing is found{}{IN_SHORT}", self.about(parts, "for"))
            }
            Some(_) => format!("a {further}check{} fails{IN_SHORT}", self.about(parts, "of")),
            None => format!("a {further}condition{} holds{IN_SHORT}", self.about(parts, "on")),
        }
    }

    fn subjects(&self, parts: &[Term]) -> Vec<String> {
        let mut subjects = Vec::new();
        parts.iter().rev().for_each(|part| self.speaker.subjects(part, &mut subjects));
        subjects.truncate(MOST_SUBJECTS);
        subjects
    }

    fn about(&self, parts: &[Term], preposition: &str) -> String {
        let subjects = self.subjects(parts);
        match subjects.is_empty() {
            true => String::new(),
            false => format!(" {preposition} {}", words::list(&subjects, "and")),
        }
    }
}

/// Whether a clause follows the code's way to an answer, where the project's message has the
/// answer.
fn is_roundabout(condition: &Term, said: &str) -> bool {
    const DETOURS: &[&str] = &[
        " arises",
        " fails",
        " flag is",
        "entry in ",
        "for none of ",
        "for one of ",
        "looking up ",
        "of the type ",
        "the entry for ",
        "the first of ",
        "the other service",
        "the query result",
        "no record ",
        "the value ",
    ];
    let owners = |part: &str| part.matches("'s ").count();
    let is_far = said.split([',', ';']).flat_map(|it| it.split(" is ")).any(|it| owners(it) > 1);
    let is_setting = said.starts_with("the setting ");
    !has_number(std::slice::from_ref(condition))
        && !condition
            .contains(|it| matches!(it.op, Op::Invalid(_) | Op::Symbol(..) | Op::Exhausted))
        && !is_setting
        && (is_far || DETOURS.iter().any(|detour| said.contains(detour)))
}

/// Whether two values came out in the same words: "the user is not a user".
fn is_circular(said: &str) -> bool {
    let clauses =
        said.split([',', ';']).flat_map(|it| it.split(" and ")).flat_map(|it| it.split(" or "));
    let mut sides = clauses.filter_map(|it| it.split_once(" is not ").or(it.split_once(" is ")));
    sides.any(|(subject, other)| without_article(subject.trim()) == without_article(other))
}

fn has_number(parts: &[Term]) -> bool {
    parts.iter().any(|part| part.contains(|it| it.as_number().is_some_and(|number| number > 1.0)))
}

fn fits(text: &str, most_words: usize) -> bool {
    text.split(' ').count() <= most_words
}

/// Alternatives that each stand alone read well however many they are.
fn is_list(condition: &Term) -> bool {
    match condition.op {
        Op::Invalid(_) => true,
        Op::Any => condition.parts.iter().all(|part| part.clause_count() <= 1),
        _ => false,
    }
}

/// How many levels of "and" and "or" a reader must keep in mind.
fn nesting(condition: &Term) -> usize {
    match condition.op {
        Op::All | Op::Any => 1 + condition.parts.iter().map(nesting).max().unwrap_or(0),
        Op::Not => nesting(&condition.parts[0]),
        Op::Exists => nesting(&condition.parts[1]),
        _ => 0,
    }
}
