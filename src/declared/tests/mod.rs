//! Tests of each library's declarations, from source text to checks.

mod compiled;
mod python;
mod scripts;

use super::rule::{Amount, Rule};
use super::*;
use crate::extract::{Extractor, Queries};
use crate::grammar::{Role, language_of};
use crate::ir::DeclKind;
use crate::link::{self, DeclRef, File, Program};
use crate::load::{Document, SourceFile};

/// `files` are pairs of path and text, in path order.
pub fn program(files: &[(&str, &str)]) -> Program {
    let (mut sources, mut documents) = (Vec::new(), Vec::new());
    let queries = Queries::default();
    for (path, text) in files {
        let (path, text) = (path.to_string(), text.to_string());
        if let Some(language) = language_of(&path) {
            let source = SourceFile { path, text, language, role: Role::Production };
            let facts = Extractor::default().extract(&queries, &source);
            assert!(facts.problems.is_empty(), "{:?}", facts.problems);
            sources.push(File { source, facts });
        } else {
            documents.push(Document { path, text });
        }
    }
    link::link(sources, Vec::new(), documents)
}

/// The class, schema or function called `Subject` or `subject`.
fn subject(program: &Program) -> DeclRef {
    let mut decls = program
        .file_ids()
        .flat_map(|file| program[file].facts.decl_ids().map(move |id| file.decl(id)));
    decls.find(|decl| program[*decl].name.eq_ignore_ascii_case("subject")).unwrap()
}

pub fn checks(files: &[(&str, &str)], how: &Checking) -> Vec<Check> {
    let program = &program(files);
    let subject = subject(program);
    match program[subject].kind {
        DeclKind::Class => checks_of_type(program, subject, how),
        DeclKind::Variable => {
            checks_of_schema(program, subject.file.node(program[subject].body.unwrap()))
        }
        _ => (0..program[subject].params.len())
            .flat_map(|at| checks_of_param(program, subject, at))
            .collect(),
    }
}

/// `address?.lines[].count: required, value>0`
fn shown(check: &Check) -> String {
    let rule = |rule: &Rule| match rule {
        Rule::Bound(measure, side, Amount::Number(amount)) => {
            let measure = ["value", "chars", "items"][*measure as usize];
            format!("{measure}{}{amount}", [">=", ">", "=", "<=", "<"][*side as usize])
        }
        Rule::Unique { .. } => "unique".into(),
        Rule::Passes(function) => format!("passes({function})"),
        other => other.key().1,
    };
    let brackets = |is_list: bool| if is_list { "[]" } else { "" };
    let step = |(at, (name, is_list)): (usize, &(String, bool))| {
        format!("{name}{}{}.", brackets(*is_list), if at + 1 == check.given { "?" } else { "" })
    };
    let inside: String = check.inside.iter().enumerate().map(step).collect();
    let rules: Vec<String> = check.rules.iter().map(rule).collect();
    format!("{inside}{}{}: {}", check.field, brackets(check.is_of_items), rules.join(", "))
}

/// `expected` has a line for each check.
#[track_caller]
fn demands_when(how: &Checking, files: &[(&str, &str)], expected: &str) {
    let found: Vec<String> = checks(files, how).iter().map(shown).collect();
    let expected: Vec<&str> = expected.lines().map(str::trim).filter(|it| !it.is_empty()).collect();
    assert!(found == expected, "found:\n{}\nexpected:\n{}", found.join("\n"), expected.join("\n"));
}

#[track_caller]
fn demands(path: &str, text: &str, expected: &str) {
    demands_when(&Checking::default(), &[(path, text)], expected);
}
