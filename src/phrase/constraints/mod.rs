//! Tells the declared constraints of stored entities as Invariant blocks.

#[cfg(test)]
mod tests;
mod wording;

use crate::declared::rule::Rule;
use crate::declared::{self, Invariant};
use crate::link::Program;
use crate::model::{Block, BlockKind, Evidence, EvidenceKind, Fingerprint};
use crate::words::capitalize;
use rustc_hash::FxHashMap;
use wording::Wording;

pub fn blocks(program: &Program) -> Vec<Block> {
    let invariants = declared::invariants(program);
    let mut blocks: Vec<Block> = invariants.iter().map(|it| block(program, it)).collect();
    make_ids_unique(&mut blocks);
    blocks
}

fn block(program: &Program, invariant: &Invariant) -> Block {
    let Invariant { entity, fields, stored, validated, places, .. } = invariant;
    let wording = Wording::new(entity, fields);
    let member = fields.iter().map(|field| identifier(field)).collect::<Vec<_>>().join("+");
    let member = if member.is_empty() { "check".into() } else { member };
    let id = format!("{}.{member}", identifier(entity));
    let target = stored.iter().find_map(|rule| match rule {
        Rule::OnDelete { target, .. } | Rule::Owns { target } => Some(identifier(target)),
        _ => None,
    });
    let target = target.filter(|target| target.starts_with(char::is_uppercase) && target != entity);
    let source = &places[0].0;
    let home = invariant.decl.map_or(source, |decl| &program[decl.file].source.path);
    let evidence = |(file, line): &(String, u32)| Evidence {
        kind: EvidenceKind::Invariant,
        file: file.clone(),
        line: *line,
    };
    Block {
        kind: BlockKind::Invariant,
        name: capitalize(&wording.name(&invariant.lead)),
        description: capitalize(&wording.sentence(stored, validated)) + ".",
        app: app_of(program, source),
        entities: [identifier(entity)].into_iter().chain(target).collect(),
        enforced: id.clone(),
        id,
        source: source.clone(),
        handler_file: home.clone(),
        rule: Some(Fingerprint {
            condition: digest(&invariant.subject()),
            outcome: digest(&invariant.meaning()),
        }),
        evidence: places.iter().map(evidence).collect(),
        ..Block::default()
    }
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
