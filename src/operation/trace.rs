//! Prints the behaviours whose entry point has the text in `SPECMINE_TRACE_OPERATION`, as terms.

use super::{Behaviour, status_of};
use crate::summary::rule::Rule;
use crate::summary::world::World;

pub(super) fn print(world: &World, behaviours: &[Behaviour]) {
    let Ok(wanted) = std::env::var("SPECMINE_TRACE_OPERATION") else { return };
    let is_wanted = |it: &&Behaviour| it.entries.iter().any(|it| it.label().contains(&wanted));
    for behaviour in behaviours.iter().filter(is_wanted) {
        eprintln!("operation {:?}", behaviour.entries[0].label());
        for stage in &behaviour.stages {
            let (name, verdict) = (&stage.middleware.name, &stage.verdict);
            eprintln!("  stage {name:?}, read: {}, {verdict:?}", stage.is_read);
            print_rules(world, stage.rules.iter().chain(&stage.ways));
        }
        eprintln!("  handler, {:?}", behaviour.verdict);
        print_rules(world, behaviour.rules.iter().chain(&behaviour.exits));
    }
}

fn print_rules<'r>(world: &World, rules: impl Iterator<Item = &'r Rule>) {
    for rule in rules {
        let in_full = format!("{:?}", rule.outcome);
        let kind = in_full.split([' ', '(']).next().unwrap_or_default();
        let terms: Vec<String> = rule.outcome.terms().iter().map(|it| it.to_string()).collect();
        let tests: Vec<String> = rule.active().map(|it| it.to_string()).collect();
        let (site, status) = (rule.site(), status_of(world, rule));
        let file = &world.program[site.file].source.path;
        let (terms, tests) = (terms.join(", "), tests.join(" && "));
        eprintln!("    {file:?}:{} {status:?} if {tests} then {kind} {terms}", site.line);
    }
}
