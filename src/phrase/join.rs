//! Joins clauses into one, so that it stays clear how far each "and" and "or" reaches.

use crate::words;

/// Says a subject that several clauses in a row share only once.
pub fn joined(mut clauses: Vec<String>, conjunction: &str) -> String {
    clauses.dedup();
    let runs = clauses.chunk_by(|first, second| share_subject(first, second));
    let said: Vec<String> = runs.map(|run| of_one_subject(run, conjunction)).collect();
    match (said.iter().any(|clause| is_compound(clause) || clause.contains(", ")), conjunction) {
        (false, _) => words::list(&said, conjunction),
        (true, "and") => said.join(", and "),
        (true, _) => said.join("; or "),
    }
}

/// Says what holds alike of several subjects only once: "the start or the end is missing".
pub fn alternatives(clauses: Vec<String>) -> String {
    let mut groups: Vec<(Vec<&str>, &str)> = Vec::new();
    for clause in &clauses {
        let is_lone = |(subject, _): &(&str, &str)| {
            clauses.iter().filter(|other| other.starts_with(subject)).count() == 1
        };
        match split(clause).filter(is_lone) {
            None => groups.push((Vec::new(), clause)),
            Some((subject, said)) => match groups.iter_mut().find(|it| it.1 == said) {
                Some((subjects, _)) => subjects.push(subject),
                None => groups.push((vec![subject], said)),
            },
        }
    }
    let said = |(subjects, said): &(Vec<&str>, &str)| {
        format!("{} {said}", words::list(subjects, "or")).trim_start().to_owned()
    };
    joined(groups.iter().map(said).collect(), "or")
}

/// Alternatives inside a longer clause: their start is marked, unless one subject holds them
/// together.
pub fn either(alternatives: Vec<String>) -> String {
    let has_one_subject = alternatives.windows(2).all(|pair| share_subject(&pair[0], &pair[1]));
    let said = joined(alternatives, "or");
    if has_one_subject { said } else { format!("either {said}") }
}

fn is_compound(clause: &str) -> bool {
    clause.contains(" or ") || clause.contains(" and ")
}

fn of_one_subject(run: &[String], conjunction: &str) -> String {
    let [first, _, ..] = run else { return run.concat() };
    let mut said: Vec<&str> = run.iter().filter_map(|clause| Some(split(clause)?.1)).collect();
    // "is `A` or is `B`" is "is `A` or `B`".
    let is_name = |rest: &&str| {
        rest.starts_with("is `") && rest.matches('`').count() == 2 && rest.ends_with('`')
    };
    if conjunction == "or" && said.iter().all(is_name) {
        said.iter_mut().skip(1).for_each(|rest| *rest = &rest["is ".len()..]);
    }
    let list = match said.iter().any(|rest| is_compound(rest)) {
        true => said.join(&format!(", {conjunction} ")),
        false => words::list(&said, conjunction),
    };
    format!("{} {list}", split(first).map_or("", |(subject, _)| subject))
}

fn share_subject(first: &str, second: &str) -> bool {
    let Some(((own, said), (other, _))) = split(first).zip(split(second)) else { return false };
    // "The title is given" goes on as "the given title".
    own == other
        || said.ends_with(" given") && own.strip_prefix("the ") == other.strip_prefix("the given ")
}

/// The subject of a simple clause, and what is said of it.
fn split(clause: &str) -> Option<(&str, &str)> {
    const VERBS: [&str; 6] =
        [" is ", " are ", " does not ", " starts with ", " ends with ", " contains "];
    let first_verb = |text: &str| {
        let mut spaces = text.bytes().enumerate().filter(|(_, byte)| *byte == b' ').map(|it| it.0);
        spaces.find(|at| VERBS.iter().any(|verb| text[*at..].starts_with(verb)))
    };
    let at = first_verb(clause)?;
    let (subject, said) = (&clause[..at], &clause[at + 1..]);
    let is_simple = subject.starts_with("the ")
        && subject.matches('`').count().is_multiple_of(2)
        && !subject.contains(',')
        && !subject.contains(" where ")
        && first_verb(said).is_none();
    is_simple.then_some((subject, said))
}
