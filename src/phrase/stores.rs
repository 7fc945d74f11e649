//! What a write sets and in which rows, and what limits a read.

use super::Speaker;
use crate::summary::rule::Effect;
use crate::summary::vocabulary::is_state_name;
use crate::term::{Op, Term};
use crate::words;

/// More tests than this are a query's business.
const MOST_TESTS: usize = 3;
const MOST_WORDS: usize = 16;
const MOST_FIELDS: usize = 8;
const INCLUDED: &str = " are included";
/// How the test of the rows that are included may start.
const RELATIVES: [&str; 3] = [" whose ", " that are ", " for which "];
const LONGEST_VALUE: usize = 30;

impl Speaker<'_> {
    /// "name and role to `member`": the fields that a write sets, but for those that every write
    /// does.
    pub fn written_fields(&self, effect: &Effect) -> Option<String> {
        let mut fields: Vec<String> = Vec::new();
        for (field, value) in effect.fields().filter(|_| effect.kind.is_write()) {
            let name = words::printable(&words::humanize(field));
            // "Is active to true" is no English.
            let name = name.strip_prefix("is ").map_or(name.clone(), str::to_owned);
            // A state has a line of its own.
            let is_told = !is_state_name(field) && !words::names_a_secret(field);
            let said = match value.op {
                _ if matches!(
                    name.as_str(),
                    "" | "id" | "created at" | "updated at" | "update fields"
                ) =>
                {
                    continue;
                }
                Op::Bool(flag) => format!("{name} to {flag}"),
                Op::Number(_) | Op::Symbol(..) | Op::Now if is_told => {
                    format!("{name} to {}", self.noun(value))
                }
                Op::Text(ref text) if is_told && (1..=LONGEST_VALUE).contains(&text.len()) => {
                    format!("{name} to {}", self.noun(value))
                }
                Op::Call(_) if name.contains("password") && is_hash(value) => {
                    format!("{name} to a hash")
                }
                _ => name,
            };
            fields.extend((!fields.contains(&said)).then_some(said));
        }
        let valued: Vec<String> =
            fields.iter().filter_map(|it| Some(it.rsplit_once(" to ")?.0.to_owned())).collect();
        fields.retain(|it| !valued.contains(it));
        // "a and b to true" would seem to set both.
        fields.sort_by_key(|it| !it.contains(" to "));
        // Past that, it is the whole row.
        (1..=2 * MOST_FIELDS).contains(&fields.len()).then(|| words::some_of(&fields, MOST_FIELDS))
    }

    /// ", where the status is `OPEN`". That a row is found by its key goes without saying.
    pub fn written_rows(&self, effect: &Effect) -> Option<String> {
        let is_many = effect.thing.is_selection();
        effect.filter.as_bool().is_none().then_some(())?;
        let noun = self.thing(if is_many { &effect.thing.parts[0] } else { &effect.thing });
        let own = noun.rsplit("'s ").next().unwrap_or(&noun);
        let name = super::without_article(own).replace(' ', "_");
        let row = &Term::global(&name).relabel(|it| {
            (it.name, it.sort) = (Some(name.as_str().into()), crate::term::Sort::Object)
        });
        let is_telling = |test: &&Term| {
            Effect::tested_column(test).is_some_and(|(column, is_fixed)| {
                (is_fixed || is_many || names_an_owner(column))
                    && !column.eq_ignore_ascii_case("id")
            })
        };
        let tests = effect.filter.conjuncts().iter().filter(is_telling);
        let said: Vec<String> =
            tests.filter_map(|it| self.plain_test(&Effect::about(it, row))).collect();
        (1..=MOST_TESTS)
            .contains(&said.len())
            .then(|| format!(", where {}", words::list(&said, "and")))
    }

    fn plain_test(&self, test: &Term) -> Option<String> {
        let said = without_echo(self.clause(test));
        // A table that is named like settings is still a table.
        let is_plain = self.is_plain(&said) && !said.starts_with("the setting ");
        (is_plain && said.split(' ').count() <= MOST_WORDS).then_some(said)
    }

    pub fn filter(&self, subject: &Term, filter: &Term) -> String {
        let noun = self.found_noun(subject);
        match limit_in(filter) {
            Some(limit) => {
                format!("at most {} {} are included", self.noun(limit), words::plural(&noun))
            }
            None => {
                let (one, rows) = (format!("the {noun}"), words::plural(&noun));
                let test = without_echo(self.clause(filter)).replace("the item", &one);
                let starts = [
                    (format!("{one}'s "), RELATIVES[0]),
                    (format!("the {rows}' "), RELATIVES[0]),
                    (format!("{one} is "), RELATIVES[1]),
                    (format!("the {rows} are "), RELATIVES[1]),
                ];
                let own = starts
                    .iter()
                    .filter(|_| filter.clause_count() == 1)
                    .find_map(|(start, relative)| Some((*relative, test.strip_prefix(start)?)));
                let (relative, test) = own.unwrap_or((RELATIVES[2], &test));
                format!("only {rows}{relative}{test}{INCLUDED}")
            }
        }
    }

    /// Whether a limit on a read is a rule: a fixed one, or one that keeps rows to their owner.
    /// Others only repeat what the caller asks for.
    pub fn is_limit_told(&self, filter: &Term) -> bool {
        if let Some(limit) = limit_in(filter) {
            return limit.as_number() > Some(1.0);
        }
        let sides = &filter.literal().0.parts;
        let is_column = |it: &&Term| matches!(it.op, Op::Field(_)) && it.parts[0].op == Op::Element;
        let is_fixed =
            |it: &Term| it.is_constant() || it.op == Op::Now || it.is_list_of_constants();
        let Some(Op::Field(column)) = sides.iter().find(is_column).map(|it| &it.op) else {
            return false;
        };
        sides.iter().filter(|it| !is_column(it)).all(is_fixed)
            || names_an_owner(column) && self.plain_test(filter).is_some()
    }
}

/// The rows and the test in "only jars whose lid is shut are included".
pub(super) fn filtered(sentence: &str) -> Option<(&str, &str)> {
    let said = sentence.strip_suffix(INCLUDED)?;
    Some(said.split_at(RELATIVES.iter().filter_map(|it| said.find(it)).min()?))
}

/// The same sentence with one more test.
pub(super) fn narrowed(sentence: &str, test: &str) -> String {
    format!("{} and{test}{INCLUDED}", sentence.trim_end_matches(INCLUDED))
}

fn is_hash(value: &Term) -> bool {
    const HASHERS: &[&str] = &["argon2", "bcrypt", "encode", "encrypt", "hash", "hashpw", "scrypt"];
    value.contains(|part| match &part.op {
        Op::Call(callee) => words::has_word(&callee.name, HASHERS),
        Op::Global(path, None) => words::has_word(path, HASHERS),
        _ => false,
    })
}

/// "the jar's owner id is the owner id" says less than it seems to.
fn without_echo(test: String) -> String {
    match test.split_once(" is the ") {
        Some((field, value)) if field.ends_with(value) => format!("{field} is the given one"),
        _ => test,
    }
}

fn limit_in(filter: &Term) -> Option<&Term> {
    match filter.literal() {
        (test, false) if matches!(test.op, Op::Less { .. }) && test.parts[1].op == Op::Count => {
            Some(&test.parts[0])
        }
        _ => None,
    }
}

fn names_an_owner(column: &str) -> bool {
    const OWNERS: [&str; 11] = [
        "account",
        "author",
        "creator",
        "customer",
        "organization",
        "owner",
        "team",
        "tenant",
        "uid",
        "user",
        "workspace",
    ];
    let said = words::split(column);
    matches!(&said[..], [owner] | [owner, _] if OWNERS.contains(&owner.as_str()))
        && said.get(1).is_none_or(|it| matches!(it.as_str(), "id" | "uuid"))
}
