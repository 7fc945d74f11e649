//! Runs each fuzz target on seeded mutations of realistic inputs.

use fastrand::Rng;
use std::path::Path;

/// What parsers branch on, and what cuts badly.
const PIECES: &[&str] = &[
    "\n",
    "\n\n",
    " ",
    "  ",
    "\t",
    "\r\n",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "<",
    ">",
    "\"",
    "'",
    "`",
    "\\",
    "/",
    ":",
    ",",
    ";",
    ".",
    "*",
    "?",
    "#",
    "-",
    "=",
    "|",
    "@",
    "$",
    "é",
    "😀",
    "\u{1}",
    "\u{2}",
    "```\n",
    "<!--",
    "-->",
    "---\n",
    "### ",
    "99999999999999999999",
];

fn mutated(seed: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut text: Vec<char> = String::from_utf8_lossy(seed).chars().collect();
    for _ in 0..random.usize(1..8) {
        let start = random.usize(..=text.len());
        let end = text.len().min(start + random.usize(..12));
        match random.u8(..4) {
            0 => drop(text.drain(start..end)),
            1 => {
                let (copy, at) = (text[start..end].to_vec(), random.usize(..=text.len()));
                text.splice(at..at, copy);
            }
            _ => drop(text.splice(start..start, PIECES[random.usize(..PIECES.len())].chars())),
        }
    }
    String::from_iter(text).into_bytes()
}

fn each_mutation(seeds: &[impl AsRef<[u8]>], rounds: usize, target: impl Fn(&[u8])) {
    assert!(!seeds.is_empty());
    let mut random = Rng::with_seed(1);
    for seed in seeds.iter().cycle().take(rounds) {
        target(&mutated(seed.as_ref(), &mut random));
    }
}

/// The start of each file of the corpus with this extension.
fn corpus(extension: &str) -> Vec<Vec<u8>> {
    let mut walk = ignore::WalkBuilder::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus"));
    let paths = walk.sort_by_file_path(Path::cmp).build().map(|entry| entry.unwrap().into_path());
    let paths = paths.filter(|path| path.extension().is_some_and(|it| it == extension));
    let start = |bytes: Vec<u8>| bytes[..bytes.len().min(3_000)].to_vec();
    paths.map(|path| start(std::fs::read(path).unwrap())).collect()
}

#[test]
fn specs() {
    each_mutation(&corpus("md"), 500, super::spec);
}

#[test]
fn frontmatter() {
    let seeds = [
        "---\nname: 'it''s' # note\ntext: \"a\\u00e9\\n\n  b\"\n---\nBody",
        "---\nabout: >-2\n  a\n\n    b\nmore: |\n  c\n---\n",
        "---\ntop:\n  a: { v: [1, 'x, y'], w: { z: 2 } }\n  b:\n    - c\n---\n",
    ];
    each_mutation(&seeds, 5_000, super::frontmatter);
}

#[test]
fn citations() {
    let seeds = [
        "## Codebase analysis\n- It checks `src/a.ts:3-9`, and src/b.go:12.\n- No citation\n",
        "## Architecture\n### Decisions + reasoning\n- See (é [b]/c.py:1), \
         https://example.com/a.js and `src/a.ts:19–40`.\n```\nx.rs:1\n```\n",
    ];
    each_mutation(&seeds, 5_000, super::citations);
}

#[test]
fn routes() {
    let seeds = [
        "/a/:id(\\d+)?/{from}-{to}/*rest",
        "/a{/:id}/{n: [0-9]{6}}/<int:id>/<rest..>?<query>",
        r"^a/(?P<id>\w+)\.json/(?:x|y)/[a-z]{2,}/?$",
        "/\u{1}base\u{2}/\u{3}orders/(.*)",
    ];
    each_mutation(&seeds, 10_000, super::route);
}

#[test]
fn lowering() {
    for (grammar, extension) in (0..).zip(["ts", "ts", "ts", "py", "go", "java", "rs"]) {
        let lower = |text: &[u8]| super::lowering(&[&[grammar], text].concat());
        each_mutation(&corpus(extension), 100, lower);
    }
}

#[test]
fn sql() {
    let seeds = [
        "CREATE TYPE m AS ENUM ('a');\nCREATE TABLE j (n INT CHECK (n BETWEEN 1 AND 9), m m \
         UNIQUE);",
        "CREATE TABLE j (l TEXT REFERENCES l (i) ON DELETE CASCADE);\nALTER TABLE j RENAME l TO k;",
        "WITH f AS (SELECT i FROM j LIMIT 3) UPDATE j SET m = CASE WHEN $1 THEN 'a' END \
         WHERE i IN (1)",
        "-- name: Add :one\nINSERT INTO j (n, m) VALUES (:n, 'x') ON CONFLICT (m) DO UPDATE \
         SET n = ?",
    ];
    each_mutation(&seeds, 4_000, super::sql);
}

#[test]
fn documents() {
    let seeds = [
        "<mapper namespace='a.B'><update id='f'>update j <set><if test='a'>n = \
         #{a}</if></set></update></mapper>",
        "jars:\n  path: ${JARS:some}\n  list: [a, {b: c}]\n",
        "jars.path=${a:${jars.path}}\nserver.servlet.context-path: /a\n",
        "openapi: 3.0.0\npaths:\n  /j:\n    get: { operationId: fill }\n  /l:\n    $ref: \
         'openapi.yaml#/paths/~1j'\n",
        "model Jar {\n  id Int @id\n  lid String? @unique @db.VarChar(9)\n  @@map(\"jars\")\n}\n",
        "package a;\nservice Jars { rpc Fill (A) returns (B) { option (google.api.http) = { \
         post: \"/j\" }; } }",
        "<project><dependencies><dependency>\
         <version>${v}</version></dependency></dependencies></project>",
    ];
    for (kind, seed) in (0..).zip(seeds) {
        each_mutation(&[seed], 20, |text| super::documents(&[&[kind], text].concat()));
    }
}

#[test]
fn models() {
    let seed = r#"modules = ["a/b"]
type = [{ names = "Db", extends = "gorm:DB" }]
call = [{ on = "Db", names = "Put", does = "write", change = "create", subject = ["arg 0", "self.x"] }]"#;
    each_mutation(&[seed], 150, super::model);
}

#[test]
fn openapi() {
    let seeds = [
        "openapi: 3.0.0\npaths:\n  /a/{id}:\n    parameters: [&p {name: q, in: query}]\n    \
         get:\n      <<: {parameters: [*p]}\n      responses: {200: {}, 4XX: {}}\n",
        r##"{"swagger": "2.0", "paths": {"/a": {"post": {"parameters": [{"in": "body", "schema": {"$ref": "#/d/A"}}]}}},
        "d": {"A": {"allOf": [{"$ref": "#/d/A"}], "properties": {"b": {}}}}}"##,
    ];
    each_mutation(&seeds, 3_000, super::openapi);
}
