//! Groups the constraints of an entity: one invariant for each field or key.

use super::super::rule::{meaning, tidy};
use super::*;

/// All that holds of one field, or of one key or condition over several.
pub struct Invariant {
    pub entity: String,
    pub decl: Option<DeclRef>,
    pub fields: Vec<String>,
    /// What the store itself enforces.
    pub stored: Vec<Rule>,
    /// What binds only when the library's validation runs.
    pub validated: Vec<Rule>,
    /// The rule that it is chiefly about.
    pub lead: Rule,
    /// The paths and lines that declare it; at least one.
    pub places: Vec<(String, u32)>,
}

impl Invariant {
    /// The canonical text of what it is about, which gets fingerprinted.
    pub fn subject(&self) -> String {
        format!("{} {}", table_key(&self.entity), key_of(&self.fields).join(" "))
    }

    /// The canonical text of what it demands, which gets fingerprinted.
    pub fn meaning(&self) -> String {
        format!("{} / {}", meaning(&self.stored), meaning(&self.validated))
    }
}

pub fn of_entity(entity: &Entity) -> Vec<Invariant> {
    let mut groups: Vec<(Vec<String>, Vec<&Constraint>)> = Vec::new();
    for constraint in &entity.constraints {
        let mut key = key_of(&constraint.fields);
        // A key over several fields and a condition on the same ones are different invariants.
        if key.len() != 1 {
            key.push(constraint.rule.key().1);
        }
        match groups.iter_mut().find(|(known, _)| *known == key) {
            Some((_, group)) => group.push(constraint),
            None => groups.push((key, vec![constraint])),
        }
    }
    groups.iter().filter_map(|(_, group)| invariant(entity, group)).collect()
}

fn is_worth_stating(constraint: &Constraint) -> bool {
    let is_surrogate = matches!(&constraint.fields[..], [only] if matches!(
        plain_key(only).as_str(),
        "id" | "uuid" | "pk"
    ));
    match constraint.rule {
        Rule::Required | Rule::UnlessEmpty => false,
        Rule::OnDelete { .. } => true,
        _ => constraint.force != Force::Incidental && !is_surrogate,
    }
}

fn invariant(entity: &Entity, group: &[&Constraint]) -> Option<Invariant> {
    let first = group.iter().find(|constraint| is_worth_stating(constraint))?;
    let rules = |is_validated: bool| {
        let chosen = group
            .iter()
            .filter(|constraint| (constraint.force == Force::Validated) == is_validated);
        tidy(chosen.map(|constraint| constraint.rule.clone()))
    };
    let (stored, mut validated) = (rules(false), rules(true));
    let has_choices = validated.iter().any(|rule| matches!(rule, Rule::OneOf(_)));
    validated.retain(|rule| !(stored.contains(rule) || (has_choices && *rule == Rule::Required)));
    let first_rule = tidy([first.rule.clone()]).pop()?;
    let unique = stored.iter().find(|rule| matches!(rule, Rule::Unique { .. }));
    let lead = unique.cloned().unwrap_or(first_rule);
    let cited = group.iter().filter(|constraint| is_worth_stating(constraint));
    let mut places: Vec<_> = cited.map(|it| (it.path.clone(), it.line)).collect();
    places.dedup();
    Some(Invariant {
        entity: entity.name.clone(),
        decl: entity.decl,
        fields: first.fields.clone(),
        stored,
        validated,
        lead,
        places,
    })
}
