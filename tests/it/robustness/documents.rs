//! Schemas, mappers, settings and API descriptions that are damaged or built to exhaust a reader.

use super::{library_with, survive};
use fastrand::Rng;

const SQL: &str = "CREATE TYPE mood AS ENUM ('a', 'b');
CREATE TABLE \"jars\" (id SERIAL PRIMARY KEY, size INT NOT NULL DEFAULT 1 CHECK (size BETWEEN 1 AND 9),
  lid VARCHAR(20) UNIQUE REFERENCES lids (id) ON DELETE CASCADE, mood mood);
ALTER TABLE jars ADD CONSTRAINT fits CHECK (length(lid) > 2), RENAME COLUMN size TO volume;
-- name: FillJar :exec
WITH few AS (SELECT id FROM jars LIMIT 3) UPDATE jars SET mood = CASE WHEN $1 THEN 'a' END WHERE id IN (1, 2);
-- name: AddJar :one
INSERT INTO jars (size, lid) VALUES ($1, 'x') ON CONFLICT (lid) DO UPDATE SET size = 2; /* $$ */
";
const MAPPER: &str = "<?xml version=\"1.0\"?><!DOCTYPE mapper PUBLIC \"-//m\" \"m.dtd\">
<mapper namespace=\"a.JarMapper\"><update id=\"fill\">update jars <set><if test=\"a\">size = #{a},</if>
mood = 'b'</set><where>id in <foreach open=\"(\" close=\")\">#{id}</foreach><![CDATA[ and size < 3]]></where></update></mapper>";
const OPENAPI: &str = "openapi: 3.0.0\nservers:\n  - url: http://a/b\npaths:\n  /jars/{id}:
    get: &a { operationId: fill, responses: { '200': { description: x } } }\n    put: *a
  /lids:\n    $ref: 'openapi.yaml#/paths/~1jars~1{id}'\n";
const CONTROLLER: &str = "package a;
import org.springframework.web.bind.annotation.*;
interface JarMapper { void fill(int a); }
@RestController class Jars implements JarsApi {
  JarMapper mapper;
  @Override public void fill() {}
  @PostMapping(\"${jars.path}\") void post(int a) { mapper.fill(a); }
}";
const QUERIES: &str = "package a
type Queries struct{}
type Store interface { FillJar(id int) error; AddJar(id int) error }
func Fill(store Store) error { store.AddJar(1); return store.FillJar(1) }
";
const SEEDS: [(&str, &str); 10] = [
    ("schema.sql", SQL),
    ("JarMapper.xml", MAPPER),
    ("openapi.yaml", OPENAPI),
    ("application.yml", "jars:\n  path: \"${JARS:/jars}\"\n  list: [a, {b: c}]\n---\nx: |\n  y\n"),
    (
        "application.properties",
        "jars.path=${a:${jars.path}}\n# x\nserver.servlet.context-path: /a\n",
    ),
    (
        "schema.prisma",
        "model Jar {\n  id Int @id\n  lid String? @unique @db.VarChar(9)\n  @@map(\"jars\")\n}\n",
    ),
    (
        "jars.proto",
        "package a.v1;\nservice Jars { rpc Fill (A) returns (B) { option (google.api.http) \
         = { post: \"/j\" }; } }\n",
    ),
    (
        "pom.xml",
        "<project><artifactId>a</artifactId><dependencies><dependency>\
         <version>${v}</version></dependency></dependencies></project>",
    ),
    (
        "package.json",
        "{\"name\": \"a\", \"exports\": {\".\": \"./a.js\"}, \"dependencies\": \
         {\"express\": \"^4.1\"}}",
    ),
    (
        "Cargo.toml",
        "[package]\nname = \"a\"\n[dependencies]\naxum = { version = \"0.7\", package = \"b\" }\n",
    ),
];
const PIECES: [&str; 16] = [
    "(",
    ")",
    "'",
    "\"",
    ",",
    ";",
    "\n",
    "<",
    ">",
    "{",
    "}",
    "$",
    "é",
    "\u{a0}",
    "--",
    "99999999999999999999",
];

fn mutated(seed: &str, random: &mut Rng) -> String {
    let mut text: Vec<char> = seed.chars().collect();
    for _ in 0..random.usize(1..5) {
        let start = random.usize(..=text.len());
        let end = text.len().min(start + random.usize(..10));
        match random.u8(..8) {
            0 => text.truncate(start),
            1..4 => drop(text.drain(start..end)),
            _ => drop(text.splice(start..start, PIECES[random.usize(..PIECES.len())].chars())),
        }
    }
    String::from_iter(text)
}

/// The documents in a folder of their own, with code that makes specmine read them.
fn app(
    folder: &str,
    documents: impl Iterator<Item = (&'static str, String)>,
) -> Vec<(String, String)> {
    let code = [("Jars.java", CONTROLLER.to_owned()), ("jars.go", QUERIES.to_owned())];
    let renamed = |text: String| text.replace("JarMapper", &format!("{folder}Mapper"));
    documents.chain(code).map(|(name, text)| (format!("{folder}/{name}"), renamed(text))).collect()
}

fn gaps_of(files: &[(String, String)]) -> Vec<String> {
    let files: Vec<_> = files.iter().map(|(path, text)| (path.as_str(), text)).collect();
    survive(&library_with(&files)).gaps
}

#[test]
fn seeded_damage_costs_only_the_document() {
    let mut random = Rng::with_seed(1);
    let damaged = |number: usize| {
        let documents = SEEDS.iter().map(|(name, seed)| (*name, mutated(seed, &mut random)));
        app(&format!("Jar{number}"), documents)
    };
    let gaps = gaps_of(&Vec::from_iter((0..200).flat_map(damaged)));
    assert!(gaps.iter().all(|gap| !gap.contains("a bug")), "{gaps:?}");
}

#[test]
fn a_document_past_a_limit_is_a_gap() {
    let nested = format!("{}{}", "<a>".repeat(500_000), "</a>".repeat(500_000));
    let entity = format!("<!DOCTYPE mapper [<!ENTITY e \"{}\">]>", "x".repeat(1 << 20));
    let expanding = format!("{entity}<mapper namespace=\"a\">{}</mapper>", "&e;".repeat(500_000));
    let tables = (0..5_001).map(|at| format!("CREATE TABLE a{at} (b INT);\n")).collect();
    let documents = [
        ("JarMapper.xml", nested.clone()),
        ("LidMapper.xml", expanding),
        ("pom.xml", nested),
        ("schema.sql", tables),
    ];
    let gaps = gaps_of(&app("bad", documents.into_iter()));
    for gap in [
        "bad/JarMapper.xml: more than 200,000 tags",
        "bad/LidMapper.xml: its entities may expand to more than 4 MiB",
        "bad/schema.sql: more than 5,000 tables",
        "bad/pom.xml: more than 200,000 tags",
    ] {
        assert!(gaps.contains(&gap.to_owned()), "{gaps:?}");
    }
}

#[test]
fn deep_and_self_referring_documents_end() {
    let deep = |open: &str, close: &str| open.repeat(200_000) + "1" + &close.repeat(200_000);
    let references = (0..20_000).map(|at| format!("  /a{at}: {{ $ref: 'openapi.yaml#/x' }}\n"));
    let columns = (0..100_000).map(|at| format!("c{at} INT NOT NULL UNIQUE, "));
    let sql = format!(
        "CREATE TABLE a (b INT CHECK {0});\n-- name: FillJar\nUPDATE a SET b = {0} WHERE {0};
        -- name: AddJar\nDELETE FROM a WHERE {1};",
        deep("(", ")"),
        deep("NOT ", ""),
    );
    let documents = [
        ("schema.sql", sql),
        ("wide.sql", format!("CREATE TABLE b ({}z INT);", String::from_iter(columns))),
        ("JarMapper.xml", format!("{}{}", "<a>".repeat(99_000), "</a>".repeat(99_000))),
        ("openapi.yaml", format!("openapi: 3.0.0\npaths:\n{}", String::from_iter(references))),
        ("application.yml", deep("[", "]")),
        ("application.properties", format!("jars.path={}", deep("${a:", "}"))),
        ("jars.proto", format!("service A {}", deep("{", "}"))),
        ("package.json", deep("[", "]")),
        ("tsconfig.json", deep("[", "]")),
        ("Cargo.toml", format!("a = {}", deep("[", "]"))),
    ];
    let gaps = gaps_of(&app("bad", documents.into_iter()));
    assert!(gaps.iter().all(|gap| gap.starts_with("bad/")), "{gaps:?}");
}

#[test]
fn settings_are_read_past_a_build_value_and_a_fault_in_them_is_a_gap() {
    let with = |settings: &str| {
        library_with(&[("a/Jars.java", CONTROLLER), ("a/application.yml", settings)])
    };
    let routes = with("version: @project.version@\njars:\n  path: /pots\n").succeed(&["routes"]);
    assert!(routes.contains("/pots"), "{routes}");
    let gaps = survive(&with("jars:\n  size: [1\n  path: /pots\n")).gaps;
    let gap = "a/application.yml: not valid YAML; the settings from here on were not read";
    assert!(gaps.contains(&gap.to_owned()), "{gaps:?}");
}
