//! Compares specs with the code, for `check` and `report`: the parts that need git or a second run.

use super::{Context, Target};
use crate::analysis::Codebase;
use crate::config::Config;
use crate::drift::{self, Comparison, History, Scope, Spec};
use crate::load::{Git, Inputs};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

/// With a warning if git lacks the history that it needs.
pub fn compare(
    specs: &[Spec],
    codebase: &Codebase,
    config: &Config,
    scope: Scope,
    target: &Target,
    context: &Context,
) -> anyhow::Result<(Comparison, Option<String>)> {
    let git = &Git::at(&context.root(target));
    let mut history = GitHistory { git, known: BTreeMap::new(), missing: BTreeSet::new() };
    let stale = drift::stale(specs, codebase, &mut history);
    let mut comparison = drift::compare(specs, codebase, config, scope, stale);
    if scope == Scope::Adopted {
        confirm_under_limits(&mut comparison, specs, target, context)?;
    }
    Ok((comparison, history.warning()))
}

fn confirm_under_limits(
    comparison: &mut Comparison,
    specs: &[Spec],
    target: &Target,
    context: &Context,
) -> anyhow::Result<()> {
    let mut by_limit: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
    for spec in specs.iter().filter(|_| !comparison.findings.is_empty()) {
        if let Some(limit) = spec.document.max_files() {
            by_limit.entry(limit).or_default().push(&spec.name);
        }
    }
    for (limit, names) in by_limit {
        let inputs = Inputs { max_files: Some(limit), ..context.inputs(target)? };
        let config = inputs.config.clone();
        let codebase = context.survey(inputs)?;
        comparison
            .confirm(&names, &drift::compare(specs, codebase, &config, Scope::Adopted, vec![]));
    }
    Ok(())
}

struct GitHistory<'a> {
    git: &'a Git,
    known: BTreeMap<(String, String), Vec<RangeInclusive<u32>>>,
    missing: BTreeSet<String>,
}

impl History for GitHistory<'_> {
    fn changed_lines(&mut self, commit: &str, file: &str) -> Vec<RangeInclusive<u32>> {
        if self.missing.contains(commit) {
            return Vec::new();
        }
        let ask = || {
            self.git.changed_lines(commit, file).unwrap_or_else(|| {
                self.missing.insert(commit.to_owned());
                Vec::new()
            })
        };
        self.known.entry((commit.to_owned(), file.to_owned())).or_insert_with(ask).clone()
    }
}

impl GitHistory<'_> {
    fn warning(&self) -> Option<String> {
        let cause = self.git.resolve(self.missing.first()?).err()?;
        Some(format!("cannot tell whether hand-written blocks are stale: {cause}"))
    }
}
