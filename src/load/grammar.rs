//! Languages and roles by file name.

use super::Role;
use crate::ir::Language;

pub fn language_of(path: &str) -> Option<Language> {
    Some(match path.rsplit_once('.')?.1 {
        "ts" | "tsx" | "mts" | "cts" | "js" | "jsx" | "mjs" | "cjs" => Language::TypeScript,
        "py" => Language::Python,
        "go" => Language::Go,
        "java" => Language::Java,
        "rs" => Language::Rust,
        _ => return None,
    })
}

pub fn role_of(_: Language, path: &str, _: &str) -> Role {
    let marks = ["/test/", "/tests/", "_test.", ".test.", ".spec."];
    let path = format!("/{path}");
    if marks.iter().any(|mark| path.contains(mark)) { Role::Test } else { Role::Production }
}
