//! clap: each variant of a subcommand enum, with the function that its match arm calls.

use super::imports::{Imports, production_files};
use crate::entry::EntryKind;
use crate::entry::eval::Evaluator;
use crate::entry::handler::subtree;
use crate::entry::others::Other;
use crate::ir::{Arm, DeclKind, Language, NodeKind};
use crate::link::{DeclRef, FileId, Meaning, Program};
use crate::words;
use std::collections::BTreeMap;

pub fn add(ev: &mut Evaluator, imports: &Imports) {
    if !imports.has(Language::Rust, &["clap", "structopt"]) {
        return;
    }
    let program = ev.program;
    let mut commands = BTreeMap::new();
    for file in
        production_files(program).filter(|it| program[*it].source.language == Language::Rust)
    {
        for node in &program[file].facts.nodes {
            let NodeKind::If { arms, .. } = &node.kind else { continue };
            for (variant, handler) in arms.iter().filter_map(|arm| command(program, file, arm)) {
                let best = commands.entry(variant).or_insert(handler);
                *best = std::cmp::max_by_key(handler, *best, |it| size(program, *it));
            }
        }
    }
    for (variant, handler) in commands {
        let name = words::kebab(&program[variant].name);
        let other =
            Other { kind: EntryKind::Cli, name: &name, framework: "clap", handler, site: None };
        ev.add_other(other, Vec::new());
    }
}

fn size(program: &Program, function: DeclRef) -> u32 {
    program[function].end_line.saturating_sub(program[function].line)
}

/// The subcommand that an arm is for, and the largest project function that the arm calls.
fn command(program: &Program, file: FileId, arm: &Arm) -> Option<(DeclRef, DeclRef)> {
    let facts = &program[file].facts;
    let decls = |root| {
        subtree(facts, [root]).into_iter().filter_map(|node| {
            match program.meaning(file.node(node)) {
                Meaning::Decl(decl) => Some(*decl),
                _ => None,
            }
        })
    };
    let variant = decls(arm.condition).find(|it| is_subcommand(program, *it))?;
    let called = decls(arm.body).filter(|it| program[*it].kind.is_callable());
    Some((variant, called.max_by_key(|it| size(program, *it))?))
}

fn is_subcommand(program: &Program, variant: DeclRef) -> bool {
    let parent = program[variant].parent.filter(|_| program[variant].kind == DeclKind::Variant);
    let annotations = parent.map_or(&[][..], |it| &program[variant.file.decl(it)].annotations);
    annotations.iter().map(|it| program.text(variant.file.node(*it))).any(|text| {
        text.contains("derive")
            && ["Subcommand", "Parser", "StructOpt"].iter().any(|it| text.contains(it))
    })
}
