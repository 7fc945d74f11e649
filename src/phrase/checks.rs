//! Clauses for a call that checks something, and whose name makes no statement.

use super::{Speaker, be};
use crate::term::{Op, Term};
use crate::words;

impl Speaker<'_> {
    /// The last resort for a predicate: name it, with what it is asked about.
    pub(super) fn check(&self, call: &Term, passes: bool) -> String {
        let Op::Call(callee) = &call.op else {
            return self.last_resort(format!("{} {passes}", be(&self.noun(call), true)));
        };
        let is_subject =
            |part: &&Term| !self.world.is_plumbing(part) && !self.world.is_service_value(part);
        let receiver = call.parts.first().filter(is_subject);
        let args = call.parts[1..].iter().filter(|arg| !self.world.is_plumbing(arg));
        let inputs: Vec<String> =
            receiver.into_iter().chain(args).map(|input| self.noun(input)).collect();
        // What is checked against says less than the check's own name, and is often long.
        let is_brief = |input: &&String| self.is_plain(input) && !input.contains(" for ");
        let brief: Vec<&String> = inputs.iter().filter(is_brief).collect();
        let about = if brief.is_empty() {
            String::new()
        } else {
            format!(" for {}", words::list(&brief, "and"))
        };
        let mut name = words::split(&callee.name);
        name.truncate(
            name.iter().skip(1).position(|it| it == "and").map_or(name.len(), |at| at + 1),
        );
        let outcome = if passes { "passes" } else { "fails" };
        match name.split_first() {
            // `check_username_is_taken`.
            Some((verb, [thing @ .., is, quality]))
                if verb == "check" && is == "is" && !thing.is_empty() =>
            {
                format!("{} {quality}", be(&format!("the {}", words::join(thing)), passes))
            }
            Some((verb, checked)) if is_check_verb(verb) => {
                let checked: Vec<&String> = checked
                    .iter()
                    .filter(|word| !matches!(word.as_str(), "valid" | "is" | "has"))
                    .collect();
                match words::join(&checked).as_str() {
                    "" if verb == "authenticate" && inputs.is_empty() => {
                        format!("{} signed in", be(super::noun::CALLER, passes))
                    }
                    "" if verb.starts_with("auth") => format!(
                        "the {} check {outcome}{about}",
                        if verb == "authenticate" { "sign-in" } else { "authorization" }
                    ),
                    "" if verb == "validate" && call.parts.len() == 1 => {
                        format!("{} valid", be(&self.noun(&call.parts[0]), passes))
                    }
                    "" if verb == "verify" && receiver.is_some() => {
                        format!("the {} check {outcome}", super::without_article(&inputs[0]))
                    }
                    "" => self.last_resort(format!("the check {outcome}{about}")),
                    "auth" => format!("the sign-in check {outcome}{about}"),
                    checked => format!("the {checked} check {outcome}{about}"),
                }
            }
            _ if let Some(source) = self.source_of(call) => format!("{source} is {passes}"),
            _ => self.last_resort(format!(
                "the \"{}\" test is {}{about}",
                words::join(&name),
                if passes { "met" } else { "not met" }
            )),
        }
    }
}

pub(super) fn is_check_verb(verb: &str) -> bool {
    matches!(
        verb,
        "check"
            | "verify"
            | "validate"
            | "compare"
            | "require"
            | "ensure"
            | "authorize"
            | "authenticate"
    )
}
