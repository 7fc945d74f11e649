//! State machines as a table for a terminal, and as a Mermaid diagram.

use super::{Machine, States, Transition};
use crate::words::{list, mermaid_text, printable, some_of};
use anstyle::Style;
use std::collections::BTreeMap;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
/// One long list of states does not push every other row apart.
const WIDEST: usize = 40;
const MOST_CAUSES: usize = 2;

pub fn text(states: &States) -> String {
    if states.machines.is_empty() {
        return "No status transitions found.\n".to_owned();
    }
    states.machines.iter().map(table).collect::<Vec<_>>().join("\n")
}

fn table(machine: &Machine) -> String {
    let origin = |it: &Transition| match it.from.is_empty() {
        _ if it.initial => "(new)".to_owned(),
        true => "(any)".to_owned(),
        false => it.from.join(", "),
    };
    // One line of code that many operations reach is one row.
    let mut alike: Vec<(&Transition, Vec<&str>)> = Vec::new();
    for it in &machine.transitions {
        let is_same = |own: &Transition| {
            (&own.from, &own.to, own.initial, &own.file, own.line)
                == (&it.from, &it.to, it.initial, &it.file, it.line)
        };
        match alike.iter_mut().find(|(own, _)| is_same(own)) {
            Some((_, causes)) => causes.push(&it.by),
            None => alike.push((it, vec![&it.by])),
        }
    }
    let row = |(it, causes): &(&Transition, Vec<&str>)| {
        [origin(it), it.to.clone(), some_of(causes, MOST_CAUSES)]
    };
    let rows: Vec<[String; 3]> = alike.iter().map(row).collect();
    let width = |at: usize| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0);
    let [a, b, c] = [0, 1, 2].map(|at| width(at).min(WIDEST));
    let mut text = format!("{BOLD}{}.{}{BOLD:#}\n", machine.entity, machine.field);
    for ([from, to, by], (it, _)) in rows.iter().zip(&alike) {
        let place = format!("{}:{}", printable(&it.file), it.line);
        text += &format!("  {from:a$} -> {to:b$}  {by:c$}  {DIM}{place}{DIM:#}\n");
    }
    let untouched = machine.untouched();
    if !machine.chosen_by.is_empty() {
        text += &format!(
            "  The caller gives the state in {}.\n",
            some_of(&machine.chosen_by, MOST_CAUSES)
        );
    } else if !untouched.is_empty() {
        text += &format!("  No transition was found to or from {}.\n", list(&untouched, "or"));
    }
    text
}

/// One diagram. With several machines, each is a box of its own in it.
pub fn mermaid(states: &States) -> String {
    let mut lines = vec!["stateDiagram-v2".to_owned()];
    for (at, machine) in states.machines.iter().enumerate() {
        let inside = diagram(machine, &format!("m{at}")).into_iter();
        if states.machines.len() == 1 {
            lines.extend(inside.map(|line| format!("  {line}")));
            continue;
        }
        let title = mermaid_text(&format!("{}.{}", machine.entity, machine.field));
        lines.push(format!("  state \"{title}\" as m{at} {{"));
        lines.extend(inside.map(|line| format!("    {line}")));
        lines.push("  }".to_owned());
    }
    lines.join("\n") + "\n"
}

fn diagram(machine: &Machine, prefix: &str) -> Vec<String> {
    let id = |state: &String| {
        let at = machine.states.iter().position(|known| known == state);
        format!("{prefix}s{}", at.unwrap_or_default())
    };
    let declare = |name: &str, id: &str| format!("state \"{}\" as {id}", mermaid_text(name));
    let mut lines: Vec<String> = machine.states.iter().map(|it| declare(it, &id(it))).collect();
    let any = format!("{prefix}any");
    if machine.transitions.iter().any(|it| it.from.is_empty() && !it.initial) {
        lines.push(declare("any state", &any));
    }
    let mut arrows: BTreeMap<(String, String), Vec<String>> = BTreeMap::new();
    for transition in &machine.transitions {
        let origins = match transition.from.is_empty() {
            _ if transition.initial => vec!["[*]".to_owned()],
            true => vec![any.clone()],
            false => transition.from.iter().map(id).collect(),
        };
        let by = mermaid_text(&transition.by.replace('`', ""));
        for origin in origins {
            let names = arrows.entry((origin, id(&transition.to))).or_default();
            if !names.contains(&by) {
                names.push(by.clone());
            }
        }
    }
    let arrow = |((from, to), names): ((String, String), Vec<String>)| {
        format!("{from} --> {to}: {}", names.join(", "))
    };
    lines.extend(arrows.into_iter().map(arrow));
    lines
}
