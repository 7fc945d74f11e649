//! Finds feature flags: names given to a flag library, and settings that are spelled as switches.

use super::report::Located;
use crate::ir::{FileFacts, NodeId, NodeKind};
use crate::link::Program;
use crate::load::Role;
use crate::words::split;
use rayon::prelude::*;

/// In lower case without underscores. The first string argument is the flag.
const FLAG_FUNCTIONS: [&str; 11] = [
    "isfeatureenabled",
    "featureenabled",
    "usefeatureflag",
    "useflag",
    "getfeatureflag",
    "featureflag",
    "boolvariation",
    "flagisactive",
    "switchisactive",
    "getbooleanvalue",
    "checkgate",
];

/// Each flag once, where it is first read.
pub fn find(program: &Program) -> Vec<Located> {
    let sources = program.files.par_iter().filter(|file| file.source.role == Role::Production);
    let in_file = |file: &crate::link::File| {
        let flag = |node| {
            Some(Located {
                name: flag_at(&file.facts, node)?.to_owned(),
                file: file.source.path.clone(),
                line: file.facts[node].line,
            })
        };
        file.facts.node_ids().filter_map(flag).collect::<Vec<_>>()
    };
    let mut flags: Vec<Located> = sources.flat_map_iter(in_file).collect();
    flags.sort();
    flags.dedup_by(|a, b| a.name == b.name);
    flags
}

fn flag_at(facts: &FileFacts, node: NodeId) -> Option<&str> {
    match &facts[node].kind {
        NodeKind::Text(name) | NodeKind::Member { name, .. } => {
            is_switch(name).then_some(name.as_str())
        }
        NodeKind::Call(call) => {
            let name = call.positional().take(2).find_map(|arg| match &facts[arg].kind {
                NodeKind::Text(text) if !text.contains(' ') && text.len() < 60 => {
                    Some(text.as_str())
                }
                _ => None,
            })?;
            let function = split(facts.last_name(node)?).concat();
            let is_of_flags = || match facts[call.callee].kind {
                NodeKind::Member { object, .. } => facts.last_name(object).is_some_and(|owner| {
                    split(owner).iter().any(|word| {
                        matches!(
                            word.as_str(),
                            "flags" | "features" | "feature" | "unleash" | "toggles"
                        )
                    })
                }),
                _ => false,
            };
            let is_test = FLAG_FUNCTIONS.contains(&function.as_str())
                || matches!(function.as_str(), "isenabled" | "enabled" | "isactive" | "ison")
                    && is_of_flags();
            is_test.then_some(name)
        }
        _ => None,
    }
}

/// `FEATURE_X`, `ENABLE_X` or `X_ENABLED`.
fn is_switch(name: &str) -> bool {
    let is_marked =
        ["FEATURE_", "ENABLE_", "DISABLE_", "FF_"].iter().any(|start| name.starts_with(start))
            || name.ends_with("_ENABLED");
    is_marked
        && !name.ends_with('_')
        && name
            .bytes()
            .all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
}
