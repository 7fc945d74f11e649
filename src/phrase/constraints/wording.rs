//! The name and the sentence of an Invariant.

use crate::declared::rule::{Action, Amount, Measure, Rule, Side, plain_key};
use crate::phrase::demands::{demands, scope_of_unique};
use crate::words::{
    humanize, indefinite, is_plural, join, list, plural, possessive, singular, split,
};

/// An entity and some of its fields, in words.
pub struct Wording {
    entity: String,
    fields: Vec<String>,
}

fn noun(name: &str) -> String {
    let mut words = split(name.rsplit('.').next().unwrap_or(name));
    if words.len() > 1 && matches!(words[0].as_str(), "abstract" | "tbl") {
        words.remove(0);
    }
    if words.len() > 1
        && matches!(words[words.len() - 1].as_str(), "entity" | "model" | "schema" | "table")
    {
        words.pop();
    }
    singular(&join(&words))
}

/// `author_id` is the author.
fn referent(field: &str) -> String {
    let words = humanize(field);
    let name = words.strip_suffix(" id").or(words.strip_suffix(" UUID")).unwrap_or(&words);
    if name.ends_with(" by") { format!("\"{name}\" user") } else { name.to_owned() }
}

impl Wording {
    pub fn new(entity: &str, fields: &[String]) -> Self {
        Wording { entity: noun(entity), fields: fields.to_vec() }
    }

    fn listed(&self) -> String {
        let words = if self.fields.len() == 1 { humanize } else { referent };
        list(&self.fields.iter().map(|field| words(field)).collect::<Vec<_>>(), "and")
    }

    /// What the entity calls the `target` that it refers to.
    fn role(&self, target: &str) -> String {
        match &self.fields[..] {
            [only] if target.is_empty() || plain_key(only) != "id" => referent(only),
            _ => noun(target),
        }
    }

    /// It has no number in it, so that it outlives a change of the limit.
    pub fn name(&self, rule: &Rule) -> String {
        let (entity, fields) = (&self.entity, self.listed());
        let subject = if fields.starts_with(entity.as_str()) {
            fields.clone()
        } else if entity.ends_with(&format!(" {fields}")) {
            entity.clone()
        } else {
            format!("{entity} {fields}")
        };
        let (is, has) = if is_plural(&fields) { ("are", "have") } else { ("is", "has") };
        match rule {
            Rule::Unique { .. } if self.fields.len() > 1 => format!("one {entity} per {fields}"),
            Rule::Unique { .. } => format!("{subject} {is} unique"),
            Rule::OnDelete { target, action } => {
                let referent = self.role(target);
                match action {
                    Action::Cascade => {
                        format!("{} are deleted with their {referent}", plural(entity))
                    }
                    Action::Clear => format!("{} outlive their {referent}", plural(entity)),
                    Action::Refuse => {
                        format!("{} keep their {referent} from deletion", plural(entity))
                    }
                }
            }
            Rule::Owns { .. } => format!("{fields} {is} deleted with the {entity}"),
            Rule::Version => format!("concurrent {entity} changes are detected"),
            Rule::OneOf(_) => format!("{subject} {has} fixed choices"),
            Rule::Bound(Measure::Value, Side::AtLeast, amount)
                if *amount == Amount::Number(0.0) =>
            {
                format!("{subject} {is} not negative")
            }
            Rule::Bound(Measure::Value, ..) => format!("{subject} {is} within limits"),
            Rule::Bound(..) => format!("{subject} {has} a limited length"),
            Rule::NotEmpty | Rule::NotBlank => format!("{subject} {is} not empty"),
            _ if self.fields.is_empty() => format!("{entity} is consistent"),
            _ if self.fields.len() > 1 => format!("{subject} agree"),
            _ => format!("{subject} {is} well formed"),
        }
    }

    pub fn sentence(&self, stored: &[Rule], validated: &[Rule]) -> String {
        let one = indefinite(&self.entity);
        if let ([_, _, ..], [unique @ Rule::Unique { .. }]) = (&self.fields[..], stored) {
            return format!(
                "no two {} SHALL have the same {}{}",
                plural(&self.entity),
                self.listed(),
                scope_of_unique(unique)
            );
        }
        let subject = if self.fields.len() == 1 {
            format!("{} {}", possessive(&one), self.listed())
        } else {
            one
        };
        let is_telling = |rules: &[Rule]| {
            rules.iter().any(|rule| {
                *rule != Rule::Required && !demands(std::slice::from_ref(rule)).is_empty()
            })
        };
        let mut clauses = Vec::new();
        match (demands(stored), demands(validated)) {
            _ if !is_telling(stored) && !is_telling(validated) => {}
            (always, checked) if checked.is_empty() => {
                clauses.push(format!("{subject} SHALL {always}"))
            }
            (always, checked) if always.is_empty() => {
                clauses.push(format!("when validated, {subject} SHALL {checked}"))
            }
            (always, checked) => clauses
                .push(format!("{subject} SHALL {always}; when validated, it SHALL also {checked}")),
        }
        clauses.extend(stored.iter().filter_map(|rule| self.consequence(rule)));
        clauses.join("; ")
    }

    fn consequence(&self, rule: &Rule) -> Option<String> {
        let (one, many) = (indefinite(&self.entity), plural(&self.entity));
        let field = referent(&self.fields.join(" "));
        Some(match rule {
            Rule::OnDelete { target, action } => {
                let field = self.role(target);
                let target = if target.is_empty() { field.clone() } else { noun(target) };
                let (a_target, is_plain) =
                    (indefinite(&target), target.ends_with(&field) && target != self.entity);
                match action {
                    Action::Cascade if is_plain => {
                        format!("deleting {a_target} SHALL delete its {many}")
                    }
                    Action::Cascade => {
                        format!("deleting {a_target} SHALL delete the {many} whose {field} it is")
                    }
                    Action::Clear => format!(
                        "deleting {a_target} SHALL clear the {field} of the {many} that refer to it"
                    ),
                    Action::Refuse if is_plain => {
                        format!("{a_target} SHALL NOT be deleted while it has {many}")
                    }
                    Action::Refuse => {
                        format!("{a_target} SHALL NOT be deleted while it is the {field} of {one}")
                    }
                }
            }
            Rule::Owns { .. } => format!("deleting {one} SHALL delete its {field}"),
            Rule::Version => format!(
                "a change to {one} SHALL be refused if its {field} has changed since it was read"
            ),
            _ => return None,
        })
    }
}
