//! Single files that cannot be read, or only just.

use super::{in_each_language, library_with, survive};

/// Every file must be a gap, for one of these reasons.
fn assert_all_are_gaps(files: &[(&str, impl AsRef<[u8]>)], reasons: &[&str]) {
    let gaps = survive(&library_with(files)).gaps;
    for (path, _) in files {
        let is_named = |reason| gaps.contains(&format!("{path}: {reason}"));
        assert!(reasons.iter().any(is_named), "{path}: {gaps:?}");
    }
}

fn noise(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    blake3::Hasher::new().finalize_xof().fill(&mut bytes);
    bytes
}

const PATHS: [&str; 5] = ["bad/A.java", "bad/a.go", "bad/a.py", "bad/a.rs", "bad/a.ts"];
const TOO_DEEP: &str = "more than 1,000 levels of nesting";
const TOO_LONG: &str = "a chain more than 20,000 levels deep";
const BROKEN: [&str; 3] = ["syntax error", "too intricate to parse", TOO_DEEP];

#[test]
fn a_file_past_the_size_limit() {
    let files = [("bad/a.ts", "x = 1;\n".repeat(600_000))];
    assert_all_are_gaps(&files, &["larger than the limit of 4 MiB"]);
}

#[test]
fn binary_noise() {
    assert_all_are_gaps(&PATHS.map(|path| (path, noise(100_000))), &["binary data, not text"]);
}

#[test]
fn printable_noise() {
    let text: Vec<u8> = noise(8_000).iter().map(|byte| b' ' + byte % 95).collect();
    assert_all_are_gaps(&PATHS.map(|path| (path, &text)), &BROKEN);
}

#[test]
fn thousands_of_unclosed_brackets() {
    for opening in ["(", "[", "{", "f(a, [", "a<"] {
        assert_all_are_gaps(&in_each_language(&opening.repeat(3_000)), &BROKEN);
    }
}

#[test]
fn nesting_past_the_limit() {
    let nested = format!("{}a{}", "f(".repeat(5_000), ")".repeat(5_000));
    assert_all_are_gaps(&in_each_language(&nested), &[TOO_DEEP]);
}

#[test]
fn a_chain_of_100_000_operators() {
    assert_all_are_gaps(&in_each_language(&format!("a{}", " + a".repeat(100_000))), &[TOO_LONG]);
}

#[test]
fn a_chain_of_100_000_calls() {
    assert_all_are_gaps(&in_each_language(&format!("a{}", ".b()".repeat(100_000))), &[TOO_LONG]);
}

#[test]
fn chains_and_nesting_just_inside_the_limits_are_read() {
    for expression in [
        format!("a{}", " + a".repeat(19_000)),
        format!("a{}", ".b()".repeat(9_000)),
        format!("{}a{}", "f(".repeat(900), ")".repeat(900)),
    ] {
        assert_eq!(survive(&library_with(&in_each_language(&expression))).gaps, [""; 0]);
    }
}

#[test]
fn broken_manifests_and_schemas() {
    let names = [
        "package.json",
        "tsconfig.json",
        "pyproject.toml",
        "Cargo.toml",
        "go.mod",
        "pom.xml",
        "schema.sql",
        "schema.prisma",
        "schema.graphql",
        "schema.proto",
    ];
    for opening in ["[", "{\"a\":", "<a>", "a = [", "create table a (b int check ("] {
        let project = library_with(&in_each_language("a"));
        for name in names {
            project.write(&format!("bad/{name}"), opening.repeat(20_000));
        }
        survive(&project);
    }
}

#[cfg(unix)]
#[test]
fn links_that_lead_to_each_other() {
    use std::os::unix::fs::symlink;
    let project = crate::library::library();
    for (target, link) in [("b.ts", "src/a.ts"), ("a.ts", "src/b.ts"), ("..", "src/loans/up")] {
        symlink(target, project.root().join(link)).unwrap();
    }
    let expected = ["src/a.ts", "src/b.ts", "src/loans/up"];
    let expected = expected.map(|path| format!("{path}: a loop of symbolic links"));
    assert_eq!(survive(&project).gaps, expected);
}

#[cfg(unix)]
#[test]
fn pipes_in_the_place_of_files_are_never_opened() {
    let project = library_with(&[("openspec/specs/old/notes.md", "")]);
    let pipes = ["src/a.ts", ".gitignore", "tsconfig.json", "openspec/specs/old/spec.md"];
    let made =
        std::process::Command::new("mkfifo").args(pipes).current_dir(project.root()).status();
    assert!(made.unwrap().success());
    assert_eq!(survive(&project).gaps, ["src/a.ts: a pipe, socket or device, not a file"]);
}

/// Permissions do not bind the superuser, but the longest path that the system opens does.
#[cfg(target_os = "linux")]
#[test]
fn a_file_that_cannot_be_opened() {
    let project = crate::library::library();
    let folder = vec!["d".repeat(99); 20].join("/");
    let name = format!("{}.ts", "f".repeat(200));
    project.write(&format!("inner/{folder}/{name}"), "");
    let room = 4_000 - project.root().as_os_str().len() - folder.len();
    let outer = vec!["d".repeat(49); room / 50].join("/");
    std::fs::create_dir_all(project.root().join(&outer)).unwrap();
    std::fs::rename(project.root().join("inner"), project.root().join(&outer)).unwrap();
    let gaps = survive(&project).gaps;
    assert!(gaps.len() == 1 && gaps[0].contains(&format!("{name}: cannot be read: ")), "{gaps:?}");
}
