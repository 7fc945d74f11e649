//! Seeded services in five languages. However one is named, cut into functions or grown, `check`
//! finds only the guard that was added or removed.

use super::properties::Random;
use crate::project::{Project, items};

const SEEDS: u64 = 4;
/// Names that suggest another role than the one that they get.
const MISLEADING: &str = "repo ctx db session tx client config store cache user error status conn \
    request result data service queue token admin";

/// In each text, `$NAME` stands for a function, `$IT` for the order, and `$BODY` for statements.
struct Language {
    manifest: (&'static str, &'static str),
    path: &'static str,
    /// With `$FIELDS`, `$HELPERS`, and a local or parameter in each of `$A`, `$B` and `$C`.
    service: &'static str,
    field: &'static str,
    /// `$TEST` is refused with `$STATUS`.
    guard: &'static str,
    helper: &'static str,
    call: &'static str,
    predicate: &'static str,
}

const LANGUAGES: [Language; 5] = [
    Language {
        manifest: ("package.json", r#"{"dependencies": {"express": "5", "http-errors": "2"}}"#),
        path: "app.js",
        service: "const app = require('express')();\nconst createError = require('http-errors');\n\
            const knex = require('knex')({});\n$HELPERS\n\
            app.post('/orders/:id', async ($A, $B) => {\n\
            const $IT = await knex('orders').where('id', $A.params.id).first();\n$BODY\
            await knex('orders').where('id', $IT.id).delete();\n$B.sendStatus(204);\n});\n",
        field: "",
        guard: "if ($TEST) throw createError($STATUS);\n",
        helper: "function $NAME($IT) {\n$BODY}\n",
        call: "$NAME($IT);\n",
        predicate: "function $NAME($IT) { return $TEST; }\n",
    },
    Language {
        manifest: ("requirements.txt", "fastapi\n"),
        path: "main.py",
        service: "import shelve\nfrom fastapi import FastAPI, HTTPException\napp = \
             FastAPI()\nclass Order:\n$FIELDS\ndef load(key) -> Order:\n    return \
             shelve.open('orders')[key]\n$HELPERS\n@app.post('/orders/{$A}')\ndef \
             place($A: int):\n    $IT = load($A)\n$BODY    return None\n",
        field: "    $NAME: int\n",
        guard: "    if $TEST:\n        raise HTTPException($STATUS)\n",
        helper: "def $NAME($IT):\n$BODY",
        call: "    $NAME($IT)\n",
        predicate: "def $NAME($IT):\n    return $TEST\n",
    },
    Language {
        manifest: ("go.mod", "module shop\n"),
        path: "main.go",
        service: "package main\nimport (\"encoding/json\"\n\"net/http\")\ntype Order \
             struct {\n$FIELDS}\n$HELPERS\nfunc check($B http.ResponseWriter, $IT \
             Order) bool {\n$BODYreturn true\n}\nfunc place($B http.ResponseWriter, \
             $A *http.Request) {\nvar $C Order\n\
             json.NewDecoder($A.Body).Decode(&$C)\nif !check($B, $C) { return }\n\
             $B.WriteHeader(204)\n}\nfunc main() { http.HandleFunc(\"POST /orders\", \
             place) }\n",
        field: "$NAME int\n",
        guard: "if $TEST {\n$B.WriteHeader($STATUS)\nreturn false\n}\n",
        helper: "func $NAME($B http.ResponseWriter, $IT Order) bool {\n$BODYreturn true\n}\n",
        call: "if !$NAME($B, $IT) { return false }\n",
        predicate: "func $NAME($IT Order) bool { return $TEST }\n",
    },
    Language {
        manifest: ("pom.xml", "<project/>"),
        path: "Orders.java",
        service: "import org.springframework.http.HttpStatusCode;\n\
            import org.springframework.web.bind.annotation.*;\n\
            import org.springframework.web.server.ResponseStatusException;\n\
            class Order {\n$FIELDS}\n@RestController class Orders {\n$HELPERS\n\
            @PostMapping(\"/orders\") void place(@RequestBody Order $IT) {\n$BODY}\n}\n",
        field: "public int $NAME;\n",
        guard: "if ($TEST) throw new ResponseStatusException(HttpStatusCode.valueOf($STATUS));\n",
        helper: "void $NAME(Order $IT) {\n$BODY}\n",
        call: "$NAME($IT);\n",
        predicate: "boolean $NAME(Order $IT) { return $TEST; }\n",
    },
    Language {
        manifest: ("Cargo.toml", "[package]\nname = 'shop'\n[dependencies]\naxum = '0.8'\n"),
        path: "src/main.rs",
        service: "use axum::{Json, Router, http::StatusCode, routing::post};\n\
             #[derive(serde::Deserialize, Clone, Copy)]\nstruct Order {\n$FIELDS}\n\
             $HELPERS\nasync fn place(Json($IT): Json<Order>) -> Result<(), \
             StatusCode> {\n$BODYOk(())\n}\nfn main() { axum::serve(listener(), \
             Router::new().route(\"/orders\", post(place))); }\n",
        field: "$NAME: u32,\n",
        guard: "if $TEST { return Err(StatusCode::CONFLICT); }\n",
        helper: "fn $NAME($IT: Order) -> Result<(), StatusCode> {\n$BODYOk(())\n}\n",
        call: "$NAME($IT)?;\n",
        predicate: "fn $NAME($IT: Order) -> bool { $TEST }\n",
    },
];

/// More than any service here has guards.
const FIELDS: usize = 48;

struct Writer<'a> {
    language: &'a Language,
    random: Random,
    names: Vec<&'static str>,
    helpers: String,
    functions: usize,
}

fn field(at: usize) -> String {
    format!("Gauge{}{}", char::from(b'A' + (at / 26) as u8), char::from(b'a' + (at % 26) as u8))
}

impl Writer<'_> {
    fn any_name(&mut self) -> &'static str {
        self.names[self.random.below(self.names.len())]
    }

    fn function(&mut self, template: &str, it: &str, inside: &str) -> String {
        self.functions += 1;
        let verb = ["check", "get", "save", "is", "find", "run"][self.random.below(6)];
        let name = format!("{verb}Part{}", self.functions);
        let text = template.replace("$BODY", inside).replace("$TEST", inside);
        self.helpers += &text.replace("$NAME", &name).replace("$IT", it);
        name
    }

    fn guard(&mut self, at: usize, it: &str) -> String {
        let (limit, own) = (7 + at, self.any_name());
        let test = |it: &str, way: usize| match way {
            0 => format!("{limit} < {it}.{}", field(at)),
            _ => format!("{it}.{} > {limit}", field(at)),
        };
        let test = match self.random.below(4) {
            3 => format!("{}({it})", self.function(self.language.predicate, own, &test(own, 1))),
            way => test(it, way),
        };
        self.language.guard.replace("$TEST", &test).replace("$STATUS", ["409", "422"][at % 2])
    }

    /// The guards in order, with some runs of them in helpers.
    fn body(&mut self, mut guards: &[usize], it: &str, depth: usize) -> String {
        let mut text = String::new();
        while !guards.is_empty() {
            let is_helper = depth < 3 && self.random.one_in(3);
            let count = if is_helper { 1 + self.random.below(guards.len()) } else { 1 };
            let run = guards.split_off(..count).unwrap();
            text += &if is_helper {
                let own = self.any_name();
                let inside = self.body(run, own, depth + 1);
                let name = self.function(self.language.helper, own, &inside);
                self.language.call.replace("$NAME", &name).replace("$IT", it)
            } else {
                self.guard(run[0], it)
            };
        }
        text
    }
}

fn service(language: &Language, guards: &[usize], seed: u64) -> String {
    let (mut random, mut names) = (Random(seed), Vec::from_iter(MISLEADING.split_whitespace()));
    let [a, b, c] = [(); 3].map(|()| names.remove(random.below(names.len())));
    let mut writer = Writer { language, random, names, helpers: String::new(), functions: 0 };
    let it = writer.any_name();
    let body = writer.body(guards, it, 0);
    let fields: String =
        (0..FIELDS).map(|at| language.field.replace("$NAME", &field(at))).collect();
    let fills =
        [("$FIELDS", &*fields), ("$HELPERS", &writer.helpers), ("$BODY", &body), ("$IT", it)];
    let fills = fills.into_iter().chain([("$A", a), ("$B", b), ("$C", c)]);
    fills.fold(language.service.to_owned(), |text, (key, value)| text.replace(key, value))
}

fn mined(language: &Language, text: &str) -> Project {
    let project = Project::new(&[language.manifest, (language.path, text)]);
    project.succeed(&["mine", "--all"]);
    project
}

/// The kinds of the findings for this code, but for `moved`.
fn kinds(project: &Project, language: &Language, text: &str) -> Vec<String> {
    project.write(language.path, text);
    let report = project.json(&["check"]);
    let kinds = items(&report["findings"]).iter().map(|it| it["kind"].as_str().unwrap().to_owned());
    kinds.filter(|kind| kind != "moved").collect()
}

#[track_caller]
fn assert_finds(project: &Project, language: &Language, text: &str, expected: &[&str]) {
    assert_eq!(
        kinds(project, language, text),
        expected,
        "{}\n{text}",
        project.run(&["check"]).stdout
    );
}

#[test]
fn no_name_and_no_cut_into_functions_is_drift() {
    let guards = Vec::from_iter(0..7);
    for language in &LANGUAGES {
        let project = mined(language, &service(language, &guards, 0));
        for seed in 1..=SEEDS {
            assert_finds(&project, language, &service(language, &guards, seed), &[]);
            let mut fewer = guards.clone();
            fewer.remove(seed as usize % guards.len());
            assert_finds(&project, language, &service(language, &fewer, seed), &["removed"]);
        }
    }
}

#[test]
fn an_operation_grows_past_each_limit_of_printing_with_one_finding_a_guard() {
    for (language, seed) in LANGUAGES.iter().zip(0..) {
        for count in [31, 32, 44] {
            let guards = Vec::from_iter(0..=count);
            let project = mined(language, &service(language, &guards[..count], seed));
            assert_finds(&project, language, &service(language, &guards, seed), &["added"]);
        }
    }
}
