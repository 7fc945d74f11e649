//! Turns the constraints of entities into Invariant blocks: one for each field or key.

use super::super::rule::{meaning, tidy};
use super::wording::Wording;
use super::*;
use crate::model::{BlockKind, Evidence, EvidenceKind, Fingerprint};
use crate::words::capitalize;

pub fn blocks(program: &Program, entities: Vec<Entity>) -> Vec<Block> {
    let mut blocks = Vec::new();
    for entity in &entities {
        let mut groups: Vec<(Vec<String>, Vec<&Constraint>)> = Vec::new();
        for constraint in &entity.constraints {
            let mut key = key_of(&constraint.fields);
            // A key over several fields and a condition on the same ones are different sentences.
            if key.len() != 1 {
                key.push(constraint.rule.key().1);
            }
            match groups.iter_mut().find(|(known, _)| *known == key) {
                Some((_, group)) => group.push(constraint),
                None => groups.push((key, vec![constraint])),
            }
        }
        blocks.extend(groups.iter().filter_map(|(_, group)| block(program, entity, group)));
    }
    make_ids_unique(&mut blocks);
    blocks
}

fn is_worth_a_block(constraint: &Constraint) -> bool {
    let is_surrogate = matches!(&constraint.fields[..], [only] if matches!(plain_key(only).as_str(), "id" | "uuid" | "pk"));
    match constraint.rule {
        Rule::Required | Rule::UnlessEmpty => false,
        Rule::OnDelete { .. } => true,
        _ => constraint.force != Force::Incidental && !is_surrogate,
    }
}

fn block(program: &Program, entity: &Entity, group: &[&Constraint]) -> Option<Block> {
    let first = group.iter().find(|constraint| is_worth_a_block(constraint))?;
    let rules = |is_validated: bool| {
        let chosen = group
            .iter()
            .filter(|constraint| (constraint.force == Force::Validated) == is_validated);
        tidy(chosen.map(|constraint| constraint.rule.clone()))
    };
    let (stored, mut validated) = (rules(false), rules(true));
    let has_choices = validated.iter().any(|rule| matches!(rule, Rule::OneOf(_)));
    validated.retain(|rule| !(stored.contains(rule) || (has_choices && *rule == Rule::Required)));
    let wording = Wording::new(&entity.name, &first.fields);
    let lead = tidy([first.rule.clone()]).pop()?;
    let lead = stored.iter().find(|rule| matches!(rule, Rule::Unique { .. })).unwrap_or(&lead);
    let member = first.fields.iter().map(|field| identifier(field)).collect::<Vec<_>>().join("+");
    let member = if member.is_empty() { "check".into() } else { member };
    let id = format!("{}.{member}", identifier(&entity.name));
    let cited = group.iter().filter(|constraint| is_worth_a_block(constraint));
    let mut evidence: Vec<Evidence> = cited
        .map(|c| Evidence { kind: EvidenceKind::Invariant, file: c.path.clone(), line: c.line })
        .collect();
    evidence.dedup();
    let target = stored.iter().find_map(|rule| match rule {
        Rule::OnDelete { target, .. } | Rule::Owns { target } => Some(identifier(target)),
        _ => None,
    });
    let target =
        target.filter(|target| target.starts_with(char::is_uppercase) && *target != entity.name);
    let home = entity.decl.map_or(&first.path, |decl| &program[decl.file].source.path);
    Some(Block {
        kind: BlockKind::Invariant,
        name: capitalize(&wording.name(lead)),
        description: capitalize(&wording.sentence(&stored, &validated)) + ".",
        app: app_of(program, &first.path),
        entities: [identifier(&entity.name)].into_iter().chain(target).collect(),
        enforced: id.clone(),
        id,
        source: first.path.clone(),
        handler_file: home.clone(),
        rule: Some(Fingerprint {
            condition: digest(&format!(
                "{} {}",
                table_key(&entity.name),
                key_of(&first.fields).join(" ")
            )),
            outcome: digest(&format!("{} / {}", meaning(&stored), meaning(&validated))),
        }),
        evidence,
        ..Block::default()
    })
}

fn digest(text: &str) -> u32 {
    let [a, b, c, d, ..] = *blake3::hash(text.as_bytes()).as_bytes();
    u32::from_le_bytes([a, b, c, d])
}

/// A quoted SQL name may hold anything.
fn identifier(name: &str) -> String {
    name.replace(|c: char| !c.is_alphanumeric() && c != '_', "_")
}

fn app_of(program: &Program, path: &str) -> String {
    let holds = |folder: &str| {
        folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
    };
    let apps = program.apps.iter().filter(|app| holds(&app.folder));
    apps.max_by_key(|app| app.folder.len()).map_or(String::new(), |app| app.name.clone())
}

/// Namesakes in different folders take as much of their path as tells them apart; two blocks on
/// the same fields of one entity are told apart by what they demand.
fn make_ids_unique(blocks: &mut [Block]) {
    let mut by_id: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (index, block) in blocks.iter().enumerate() {
        by_id.entry(block.id.clone()).or_default().push(index);
    }
    for clash in by_id.into_values().filter(|indexes| indexes.len() > 1) {
        let paths: Vec<String> =
            clash.iter().map(|index| blocks[*index].handler_file.clone()).collect();
        for (index, path) in clash.into_iter().zip(&paths) {
            let block = &mut blocks[index];
            let segments = path.rsplit_once('.').map_or(path.as_str(), |(stem, _)| stem).split('/');
            let is_common = |segment: &&str| {
                paths.iter().all(|other| other.split(['/', '.']).any(|s| s == *segment))
            };
            let own: String = segments
                .filter(|segment| !is_common(segment))
                .map(|s| identifier(s) + ".")
                .collect();
            block.id.insert_str(0, &own);
            if let Some(rule) =
                block.rule.filter(|_| paths.iter().filter(|other| *other == path).count() > 1)
            {
                block.id += &format!(".{:04x}", rule.outcome & 0xffff);
            }
        }
    }
}
