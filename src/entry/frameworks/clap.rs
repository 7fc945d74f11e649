//! clap: each variant of a subcommand enum, with the function that its match arm calls.

use super::imports::{Imports, production_files};
use crate::entry::EntryKind;
use crate::entry::eval::Evaluator;
use crate::entry::handler::subtree;
use crate::entry::others::Other;
use crate::ir::{Arm, DeclKind, Language, NodeKind};
use crate::link::{DeclRef, FileId, Meaning, Program};
use crate::words;
use std::collections::{BTreeMap, BTreeSet};

pub fn add(ev: &mut Evaluator, imports: &Imports) {
    if !imports.has(Language::Rust, &["clap", "structopt"]) {
        return;
    }
    let program = ev.program;
    let mut arms = Vec::new();
    for file in
        production_files(program).filter(|it| program[*it].source.language == Language::Rust)
    {
        for node in &program[file].facts.nodes {
            if let NodeKind::If { arms: own, .. } = &node.kind {
                arms.extend(own.iter().filter_map(|arm| Command::read(program, file, arm)));
            }
        }
    }
    // What many arms call is a helper, and what holds arms itself only passes the command on.
    let mut uses: BTreeMap<DeclRef, usize> = BTreeMap::new();
    arms.iter().flat_map(|arm| &arm.called).for_each(|it| *uses.entry(*it).or_default() += 1);
    let dispatchers: BTreeSet<_> = arms.iter().map(|arm| arm.owner).collect();
    let mut commands: BTreeMap<DeclRef, Vec<DeclRef>> = BTreeMap::new();
    for arm in &arms {
        commands
            .entry(arm.variant)
            .or_default()
            .extend(arm.called.iter().filter(|it| uses[it] <= 2));
    }
    for (variant, called) in commands {
        let size = |it: &DeclRef| program[*it].end_line.saturating_sub(program[*it].line);
        if let Some(handler) =
            called.into_iter().max_by_key(size).filter(|it| !dispatchers.contains(it))
        {
            let name = &name(program, variant);
            ev.add_other(
                Other { kind: EntryKind::Cli, name, framework: "clap", handler, site: None },
                Vec::new(),
            );
        }
    }
}

/// A match arm for a subcommand.
struct Command {
    variant: DeclRef,
    owner: DeclRef,
    called: BTreeSet<DeclRef>,
}

impl Command {
    fn read(program: &Program, file: FileId, arm: &Arm) -> Option<Command> {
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
        let called = decls(arm.body).filter(|it| program[*it].kind.is_callable()).collect();
        Some(Command { variant, owner: file.decl(facts[arm.condition].owner), called })
    }
}

/// `user add` for `UserCommands::Add`.
fn name(program: &Program, variant: DeclRef) -> String {
    const GENERIC: [&str; 10] = [
        "command",
        "commands",
        "subcommand",
        "subcommands",
        "sub",
        "cmd",
        "cli",
        "action",
        "args",
        "opt",
    ];
    let group = program.class_of(variant).map(|it| words::split(&program[it].name));
    let group: Vec<_> =
        group.into_iter().flatten().filter(|it| !GENERIC.contains(&it.as_str())).collect();
    format!("{} {}", group.join("-"), words::kebab(&program[variant].name)).trim().to_owned()
}

fn is_subcommand(program: &Program, variant: DeclRef) -> bool {
    let parent = program[variant].parent.filter(|_| program[variant].kind == DeclKind::Variant);
    let annotations = parent.map_or(&[][..], |it| &program[variant.file.decl(it)].annotations);
    annotations.iter().map(|it| program.text(variant.file.node(*it))).any(|text| {
        text.contains("derive")
            && ["Subcommand", "Parser", "StructOpt"].iter().any(|it| text.contains(it))
    })
}
