//! Invariants that a constructor proves: it checks a field that nothing writes afterwards.

use super::scenarios::fingerprint;
use super::{Draft, operation};
use crate::ir::{DeclKind, Name, NodeKind};
use crate::link::{DeclRef, Meaning};
use crate::model::{Block, BlockKind, Evidence, EvidenceKind};
use crate::phrase::Speaker;
use crate::summary::reach::Reach;
use crate::summary::rule::Rule;
use crate::summary::world::{TOP_LEVEL, World};
use crate::term::{Label, Op, Rewriter, Sort, Term};
use crate::words;
use std::collections::BTreeMap;

pub fn of_constructors<'e>(world: &World, reach: &Reach) -> Vec<Draft<'e>> {
    let program = world.program;
    let decls = program
        .file_ids()
        .filter(|&file| reach.is_mined(file))
        .flat_map(|file| program[file].facts.decl_ids().map(move |decl| file.decl(decl)));
    let constructs = |decl: &DeclRef| {
        program[*decl].kind == DeclKind::Constructor || program[*decl].name == "__post_init__"
    };
    decls
        .filter(constructs)
        .flat_map(|constructor| of_constructor(world, constructor).unwrap_or_default())
        .collect()
}

fn of_constructor<'e>(world: &World, constructor: DeclRef) -> Option<Vec<Draft<'e>>> {
    let program = world.program;
    let summary = world
        .summary(constructor)
        .filter(|summary| summary.rules.iter().any(|rule| rule.outcome.is_rejection()))?;
    let class = program.class_of(constructor).filter(|class| !world.is_service(*class))?;
    if program
        .members(class)
        .iter()
        .any(|member| program[*member].kind == DeclKind::Constructor && *member != constructor)
    {
        return None;
    }
    let this = Term::labelled(
        Op::This,
        Vec::new(),
        Label { entity: Some(class), sort: Sort::Object, ..Label::default() },
    );
    let mut as_fields = Rewriter::of_params(|term| {
        let stored = summary.fields.iter().find(|field| {
            matches!(term.op, Op::Param { .. }) && field.parts.first() == Some(term)
        })?;
        let Op::Named(name) = &stored.op else { return None };
        Some(this.field(name, Label { name: None, ..term.label.clone() }))
    });
    let mut by_field: BTreeMap<Name, Vec<(Term, &Rule)>> = BTreeMap::new();
    for rule in
        summary.rules.iter().filter(|rule| rule.outcome.is_rejection() && rule.each.is_none())
    {
        let holds = as_fields.rewrite(&rule.when()).not();
        let mut fields = Vec::new();
        holds.visit(&mut |part| match &part.op {
            Op::Field(name) if part.parts[0].op == Op::This => fields.push(name.clone()),
            _ => {}
        });
        // What a field refers to may change under it; only its own value is fixed.
        let is_changeable = |part: &Term| {
            matches!(
                part.op,
                Op::Param { .. } | Op::Now | Op::Call(_) | Op::Varying(_) | Op::Quoted(_)
            ) || matches!(part.op, Op::Field(_)) && part.parts[0].op != Op::This
                || part.label.sort == Sort::Collection
        };
        let is_only_present = holds.op == Op::IsSet
            && holds.parts[0].label.entity.is_none_or(|class| world.is_service(class));
        if !holds.contains(is_changeable)
            && !is_only_present
            && fields.iter().all(|field| is_written_once(world, class, field, constructor))
        {
            fields.first().into_iter().for_each(|field| {
                by_field.entry(field.clone()).or_default().push((holds.clone(), rule))
            });
        }
    }
    Some(
        by_field
            .into_iter()
            .map(|(field, checks)| invariant(world, constructor, class, &field, &checks))
            .collect(),
    )
}

/// No other function assigns to the field, nor to one of its name on a value of unknown type.
fn is_written_once(world: &World, class: DeclRef, field: &str, constructor: DeclRef) -> bool {
    let program = world.program;
    let has_setters = program[class.file]
        .facts
        .annotation(&program[class].annotations, "Data")
        .or(program[class.file].facts.annotation(&program[class].annotations, "Setter"))
        .is_some();
    let is_written_elsewhere = |file: crate::link::FileId| {
        let facts = &program[file].facts;
        facts.nodes.iter().any(|node| match node.kind {
            NodeKind::Assign { target, .. }
                if file.decl(node.owner) != constructor
                    && !matches!(facts[target].kind, NodeKind::Local(_))
                    && facts.last_name(target).is_some_and(|name| name == field) =>
            {
                !matches!(
                    program.meaning(file.node(target)),
                    Meaning::Decl(written)
                        if program.class_of(*written) != Some(class)
                )
            }
            _ => false,
        })
    };
    let may_write = |file: &crate::link::FileId| {
        program[*file].source.role != crate::load::Role::Test
            && program[*file].source.language == program[class.file].source.language
    };
    let is_final = matches!(
        program.member(&Meaning::Decl(class), field),
        Meaning::Decl(field) if program[field].flags.is_constant
    );
    is_final || !has_setters && !program.file_ids().filter(may_write).any(is_written_elsewhere)
}

fn invariant<'e>(
    world: &World,
    constructor: DeclRef,
    class: DeclRef,
    field: &str,
    checks: &[(Term, &Rule)],
) -> Draft<'e> {
    let program = world.program;
    let holds = Term::all(checks.iter().map(|(holds, _)| holds.clone()));
    let clause = Speaker::new(world, false).clause(&holds);
    let (class, source) = (&program[class].name, program[constructor.file].source.path.clone());
    let cited = |(_, rule): &(Term, &Rule)| Evidence {
        kind: EvidenceKind::Invariant,
        file: program[rule.site().file].source.path.clone(),
        line: rule.site().line,
    };
    let block = Block {
        kind: BlockKind::Invariant,
        id: format!("{class}.{field}"),
        name: crate::phrase::scenario_title(&clause).unwrap_or_else(|| {
            words::capitalize(&format!(
                "{} {} is valid",
                words::humanize(class),
                words::humanize(field)
            ))
        }),
        description: format!("It SHALL always hold that {clause}."),
        app: program.app_of(constructor.file).name.clone(),
        entities: vec![class.to_string()],
        enforced: operation::anchor(program, constructor),
        handler_file: source.clone(),
        source,
        rule: Some(fingerprint(world.digest(&holds, TOP_LEVEL), 0)),
        evidence: checks.iter().map(cited).collect(),
        ..Block::default()
    };
    let covers = checks.iter().map(|(_, rule)| rule.site()).collect();
    Draft { block, covers, ..Draft::default() }
}
