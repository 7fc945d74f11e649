//! What must hold for any input to the parsers that we wrote. Each function panics if it does not.
//!
//! The targets in `fuzz/` call these through the `fuzzing` feature, and so do the seeded tests.

#[cfg(test)]
mod tests;

use crate::analysis::{Aids, Analysis};
use crate::config::Config;
use crate::entry::{Piece, is_under, join_paths};
use crate::extract::{Extractor, Queries};
use crate::ir::Language;
use crate::library::Library;
use crate::load::{self, Inputs, Role, SourceFile, Sources, decode};
use crate::plan::{Manifest, enforce};
use crate::spec::Document;
use crate::{declared, frontmatter, grammar, link};
use std::sync::LazyLock;

/// No line of a spec is lost, and what is written reads back as itself.
pub fn spec(bytes: &[u8]) {
    let text = decode(bytes.to_vec());
    let document = Document::parse(&text);
    let written = document.to_string();
    assert!(filled_lines(&written).eq(filled_lines(&text)), "{text:?} became {written:?}");
    let again = Document::parse(&written);
    assert_eq!(again.blocks.len(), document.blocks.len(), "{text:?}");
    assert_eq!(again.to_string(), written, "{text:?}");
}

fn filled_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.trim().is_empty())
}

/// The body is the end of the text, and every value at every depth is trimmed and not empty.
pub fn frontmatter(bytes: &[u8]) {
    let text = frontmatter::normalize(bytes);
    let (top, body) = frontmatter::split(&text);
    assert!(text.ends_with(body), "{text:?}");
    let mut pending = vec![top];
    while let Some(mapping) = pending.pop() {
        for entry in mapping.entries() {
            for value in [mapping.value(entry.key), mapping.prose(entry.key)].iter().flatten() {
                assert!(!value.is_empty() && value.trim() == value, "{text:?}");
            }
            pending.push(entry.children());
        }
    }
}

/// Whatever is read as a document has the operations and inputs that it has itself.
pub fn openapi(bytes: &[u8]) {
    let Ok(document) = crate::load::openapi::parse(bytes) else { return };
    let text = crate::routes::against::compare(&document, &document).text();
    assert!(text.starts_with("The document and the code agree"), "{text}");
}

/// Every violation quotes the plan.
pub fn citations(bytes: &[u8]) {
    static MANIFEST: LazyLock<Manifest> = LazyLock::new(|| {
        let files = r#"[{"path": "src/a.ts", "ranges": ["1-20"]}, {"path": "é [b]/c.py"}]"#;
        serde_json::from_str(&format!(r#"{{"files": {files}}}"#)).expect("it is valid")
    });
    let text = frontmatter::normalize(bytes);
    for violation in enforce(&text, &MANIFEST) {
        assert!(text.contains(&violation.text), "{text:?}");
    }
}

/// No marker of ours is left in a path, and a joined path lies under its prefix.
pub fn route(bytes: &[u8]) {
    let written = String::from_utf8_lossy(bytes);
    for is_regex in [false, true] {
        let piece = Piece::new(&written, is_regex).text;
        assert!(!piece.contains(['\u{1}', '\u{2}', '\u{3}']), "{written:?}");
        let path = join_paths("/api/", &piece, None);
        assert!(path.starts_with("/api/") && !path.contains("//"), "{written:?}");
        assert!(is_under(&path, "/api"), "{written:?}");
    }
}

/// The first byte chooses the grammar. No front end panics, and what it makes lies in the text.
pub fn lowering(bytes: &[u8]) {
    const PATHS: [&str; 7] = ["a.ts", "a.tsx", "a.js", "a.py", "a.go", "A.java", "a.rs"];
    static QUERIES: LazyLock<Queries> = LazyLock::new(Queries::default);
    let Some((choice, bytes)) = bytes.split_first() else { return };
    let path = PATHS[usize::from(*choice) % PATHS.len()];
    let language = grammar::language_of(path).expect("a known extension");
    let text = decode(bytes.to_vec());
    let file = SourceFile { path: path.into(), text, language, role: Role::Production };
    let facts = Extractor::default().extract(&QUERIES, &file);
    let text = &file.text;
    for problem in &facts.problems {
        assert!(!problem.reason.starts_with("a bug"), "{}: {path} {text:?}", problem.reason);
    }
    let lines = 1..=text.matches('\n').count() as u32 + 1;
    for node in &facts.nodes {
        let is_inside = lines.contains(&node.line) && node.span.end as usize <= text.len();
        assert!(is_inside && node.owner.index() < facts.decls.len(), "{node:?}: {path} {text:?}");
    }
}

fn document(path: &str, bytes: &[u8]) -> load::Document {
    load::Document { path: path.into(), text: decode(bytes.to_vec()) }
}

/// As a query, a condition and a schema. Each constraint cites a line of the text.
pub fn sql(bytes: &[u8]) {
    let schema = document("db/schema.sql", bytes);
    let text = schema.text.clone();
    declared::statements(&text);
    declared::sql_condition(&text);
    let program = link::link(Vec::new(), Vec::new(), vec![schema]);
    declared::NamedQueries::new(&program);
    let lines = 1..=text.matches('\n').count() as u32 + 1;
    for invariant in declared::invariants(&program) {
        assert!(invariant.places.iter().all(|(_, line)| lines.contains(line)), "{text:?}");
    }
}

/// The first byte chooses the kind of document. The route beside it is never silently lost.
pub fn documents(bytes: &[u8]) {
    const PATHS: [&str; 7] = [
        "JarMapper.xml",
        "application.yml",
        "application.properties",
        "openapi.yaml",
        "schema.prisma",
        "jars.proto",
        "pom.xml",
    ];
    const CONTROLLER: &str = r#"import org.springframework.web.bind.annotation.*;
        @RestController class Jars implements JarsApi {
            @Override public void fill() {}
            @PostMapping("/jars/${jars.path:all}") void post() {}
        }"#;
    let Some((choice, bytes)) = bytes.split_first() else { return };
    let documents = vec![document(PATHS[usize::from(*choice) % PATHS.len()], bytes)];
    let (path, text) = ("Jars.java".into(), CONTROLLER.into());
    let files = vec![SourceFile { path, text, language: Language::Java, role: Role::Production }];
    let sources = Sources { files, documents, ..Sources::default() };
    let inputs =
        Inputs { sources, user_queries: Vec::new(), config: Config::default(), max_files: None };
    let aids = Aids { cache: None, progress: indicatif::ProgressBar::hidden() };
    let analysis = Analysis::new(inputs, &aids).expect("the models are ours");
    declared::invariants(&analysis.program);
    declared::NamedQueries::new(&analysis.program);
    let has_route = analysis.entries().entries.iter().any(|it| it.label().starts_with("POST"));
    assert!(has_route || !analysis.gaps().is_empty(), "{:?}", analysis.program.documents);
}

/// A user's model either loads, or is refused with the name of its file.
pub fn model(bytes: &[u8]) {
    let model = document("queries/go/own.toml", bytes);
    if let Err(error) = Library::new(&[Language::Go], std::slice::from_ref(&model)) {
        assert!(format!("{error:#}").contains(&model.path), "{error:#}: {:?}", model.text);
    }
}
