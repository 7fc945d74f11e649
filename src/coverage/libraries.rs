//! The calls that a function makes into the project's dependencies that have no model.

use crate::ir::{Language, NodeKind};
use crate::library::Library;
use crate::link::{DeclRef, FileId, Meaning, Program};

/// Each such call in a file: the function that makes it, and the library.
pub fn unmodelled_calls(
    program: &Program,
    library: &Library,
    file: FileId,
) -> Vec<(DeclRef, String)> {
    let (facts, language) = (&program[file].facts, program[file].source.language);
    let calls = facts.nodes.iter().filter_map(|node| {
        let NodeKind::Call(call) = &node.kind else { return None };
        let Meaning::External(path) = program.meaning(file.node(call.callee)) else { return None };
        let mut models = library.models.iter().filter(|model| model.language == language);
        let name = package_of(path, language, &program.app_of(file).dependencies)?;
        (!models.any(|model| model.holds(path))).then(|| (file.decl(node.owner), name))
    });
    calls.collect()
}

/// The library that an outside path is in, unless that comes with the language.
fn package_of(path: &str, language: Language, dependencies: &[String]) -> Option<String> {
    let plain = |name: &str| name.to_lowercase().replace('-', "_");
    let first = plain(path.split('.').next()?);
    let holds = |name: &&String| match language {
        Language::Python => {
            plain(name).trim_start_matches("python_").trim_start_matches("py")
                == first.trim_start_matches("py")
        }
        Language::Rust => plain(name) == first,
        _ => path
            .strip_prefix(name.as_str())
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '/'])),
    };
    if language == Language::Java {
        let package: Vec<&str> =
            path.split('.').take_while(|it| it.starts_with(char::is_lowercase)).take(3).collect();
        return (package.len() > 1 && package[0] != "java").then(|| package.join("."));
    }
    dependencies.iter().filter(holds).max_by_key(|name| name.len()).cloned()
}
