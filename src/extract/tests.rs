//! Tests of the limits on a file, and of which queries are in force.

use super::{Queries, dump};
use crate::ir::Language;
use crate::load::{Document, Role, SourceFile, Sources};

fn problems(path: &'static str, text: String) -> Vec<String> {
    let worker = std::thread::Builder::new().stack_size(256 << 20);
    let facts = worker.spawn(move || dump::facts(path, &text)).unwrap().join().unwrap();
    facts.problems.into_iter().map(|problem| problem.reason).collect()
}

#[test]
fn deep_nesting_is_a_problem() {
    let nested = |depth: usize| format!("x = {}1{}", "f(".repeat(depth), ")".repeat(depth));
    for path in ["a.ts", "a.py"] {
        assert_eq!(problems(path, nested(990)), [""; 0]);
        assert_eq!(problems(path, nested(1_010)), ["more than 1,000 levels of nesting"]);
    }
}

#[test]
fn a_long_chain_is_not_nesting() {
    let chain = |length: usize| format!("x = a{}", " + a".repeat(length));
    assert_eq!(problems("a.ts", chain(5_000)), [""; 0]);
    assert_eq!(problems("a.py", format!("x = a{}", ".b()".repeat(2_000))), [""; 0]);
    assert_eq!(problems("a.ts", chain(30_000)), ["a chain more than 20,000 levels deep"]);
}

#[test]
fn a_query_is_in_force_only_where_its_module_is_named() {
    let text = "; imports: tollbooth\n(call_expression) @guard".to_string();
    let own = [Document { path: "q/typescript/own.scm".into(), text }];
    let is_in_force = |text: &str| {
        let (language, role) = (Language::TypeScript, Role::Production);
        let files = vec![SourceFile { path: "a.ts".into(), text: text.into(), language, role }];
        let sources = Sources { files, ..Sources::default() };
        let digest = |own| Queries::new(&sources, own).unwrap().digest(language);
        digest(&own) != digest(&[])
    };
    assert!(is_in_force("import t from 'tollbooth/router'"));
    assert!(!is_in_force("import t from 'tollbooths'; tollbooth()"));
}
