//! Finds the tests of a file and names them.

use crate::ir::*;
use crate::link::{DeclRef, FileId, Program};
use crate::load::Role;
use crate::words::printable;

pub struct TestCase {
    /// `TestClass.testMethod()` or `file.test title()`.
    pub name: String,
    pub title: String,
    pub function: DeclRef,
}

const SKIPPING: [&str; 8] =
    ["Disabled", "Ignore", "ignore", "skip", "xfail", "expectedFailure", "todo", "xdescribe"];

/// Those that run: a skipped test shows nothing.
pub fn test_cases(program: &Program, file: FileId) -> Vec<TestCase> {
    let (source, facts) = (&program[file].source, &program[file].facts);
    let base = source.path.rsplit('/').next().unwrap_or_default();
    let stem = base.split('.').next().unwrap_or(base);
    let case = |holder: &str, title: &str, function| TestCase {
        name: printable(&format!("{holder}.{title}()")),
        title: title.to_owned(),
        function: file.decl(function),
    };
    if source.language == Language::TypeScript {
        let mocks_the_server = |import: &Import| {
            matches!(import.module.split('/').next(), Some("msw" | "nock" | "fetch-mock"))
        };
        let is_real = source.role == Role::Test && !facts.imports.iter().any(mocks_the_server);
        let titled = if is_real { titled_tests(facts) } else { Vec::new() };
        return titled.into_iter().map(|(title, function)| case(stem, title, function)).collect();
    }
    let tests = facts.decl_ids().filter(|it| is_test_function(program, file.decl(*it)));
    let named = tests.map(|id| {
        let class = program.class_of(file.decl(id)).map(|class| program[class].name.as_str());
        case(class.unwrap_or(stem), &facts[id].name, id)
    });
    named.collect()
}

fn is_test_function(program: &Program, at: DeclRef) -> bool {
    let (decl, facts) = (&program[at], &program[at.file].facts);
    if !matches!(decl.kind, DeclKind::Function | DeclKind::Method) || !program.is_test(at) {
        return false;
    }
    let marks = |at: DeclRef| program[at].annotations.iter().filter_map(|it| facts.last_name(*it));
    let is_test = match program[at.file].source.language {
        Language::Python => decl.name.starts_with("test"),
        Language::Go => decl.name.starts_with("Test") && decl.name != "TestMain",
        _ => marks(at).any(|mark| mark.ends_with("Test") || mark.ends_with("test")),
    };
    is_test && !program.outwards(at).flat_map(marks).any(|mark| SKIPPING.contains(&mark.as_str()))
}

/// `it("title", () => …)` and `test(…)`.
fn titled_tests(facts: &FileFacts) -> Vec<(&str, DeclId)> {
    let (mut tests, mut skipped) = (Vec::new(), Vec::new());
    for call in facts.node_ids().filter_map(|node| facts.call(node)) {
        let [title, rest @ ..] = &*call.args else { continue };
        let function = rest.iter().find_map(|arg| match facts[arg.value].kind {
            NodeKind::Function(function) => Some(function),
            _ => None,
        });
        let (NodeKind::Text(title), Some(function)) = (&facts[title.value].kind, function) else {
            continue;
        };
        match facts.last_name(call.callee).map_or("", Name::as_str) {
            "it" | "test" | "specify" | "concurrent" | "serial" | "only" => {
                tests.push((title.as_str(), function))
            }
            name if SKIPPING.contains(&name) => skipped.push(facts[function].span),
            _ => {}
        }
    }
    tests.retain(|(_, test)| {
        !skipped.iter().any(|span| (span.start..span.end).contains(&facts[*test].span.start))
    });
    tests
}
