//! The format of the pages under `tests/pages`, and its parser.
//!
//! Each `##` heading is a test, run in a scratch folder of its own. A fenced block whose info
//! string is `LANGUAGE PATH` is a file; files above the first `##` are in every test of the page.
//! Anything else is prose. `PAGE=words cargo test --test it pages` runs the tests whose
//! `path: heading` holds those words. `PAGES=folder` reads the pages from another folder, and
//! `SPECMINE_BIN=path` tests another build of the binary.
//!
//! # Markers
//!
//! `//=`, `#=` or `--=` starts a marker, which is cut from the file. A line may have several. On a
//! line of its own, a marker speaks of the next line of code. Quote a value that has spaces.
//!
//! ```text
//! //= route POST /orders/{id} [auth=NAME|none] [handler=NAME] [KEY=VALUE] [here]
//! //= entry job nightly-billing [handler=NAME] [here]
//! //= def LABEL                      names the symbol declared on this line
//! //= call TARGET [guess|dispatch]   TARGET is a LABEL, a name, `Type.name` or `path:name`
//! //= guard [404] [when="words"] [then="words"] [name="words"] [on="POST /x"] [never="words"]
//! //= uncertainty "words"
//! //= gap ["words"]
//! //= no KIND                        this line has no fact of that kind
//! ```
//!
//! The kinds of rule are `guard`, `authorization`, `transition`, `effect`, `calculation`,
//! `compensation`, `invariant` and `result`. A rule is found where a scenario or block cites the
//! line as that kind. `status=none` asks for no status, and `phrased=true` for no quoted code. An
//! Invariant's sentence is its `then`. `on` looks in the block's id, name and entry points, and
//! `never` in all the words. Keys may repeat. Routes and entries may be marked on any line, unless
//! they say `here`; KEY is any key of their JSON.
//!
//! A marker with no fact fails as **missing**. A fact with no marker fails as **noisy**: a gap
//! always; a route, entry or rule if any marker on the page, `no` included, has its kind; a call if
//! its line has some `call` or `no call` marker (`dispatch` edges only if one there asks for them).
//!
//! # Operations
//!
//! A block whose info string is `operation ENTRY` makes claims, one a line, about the scenarios of
//! that entry point, which must have a Requirement. ENTRY is `POST /jars/{id}`, `rpc Dyeing.Mix`
//! or the like; the names of path parameters and a trailing slash do not count, and a route for
//! any method serves each. `*` is every scenario, and every Invariant with its sentence as `then`.
//!
//! ```text
//! has 400 when="grams|weight"     some scenario fits all that the line gives
//! has 201 then="jar is saved" basis=model
//! lacks 200,204                   no scenario fits
//! gated                           `routes` shows a gate in front of it
//! open                            `routes` shows none
//! ```
//!
//! The status is optional: a number, several with commas for any of them, or `none`. `name`,
//! `when`, `then` and `text` (all three, a line each) are regular expressions that ignore case, and
//! may repeat. `basis` is `source`, `model` or `convention`. Scenarios that no line speaks of are
//! allowed, and a line that starts with `#` is a comment.
//!
//! # Contracts
//!
//! A `contract METHOD PATH` block lists all that the OpenAPI document has the operation take and
//! give. Fields are sorted, `?` marks an optional input, and a type inside itself is only named.
//! Nulls, plain path parameters and the limits of outputs are left out.
//!
//! ```text
//! query page?: integer default=1 minimum=1
//! body: {name: string maxLength=80, tags?: [string]}      or `form:`
//! 201: {id: integer, parent: Jar}
//! ```
//!
//! # Commands
//!
//! In a `console` block, `$ specmine ARGS` is run and `$ cat PATH` is read. Each line below must
//! be part of the output, or must not if it starts with `! `. `[exit N]` is the status, else 0.
//!
//! # Edits
//!
//! `### Drift: …` and `### Quiet: …` each start from the test's files and their mined specs, apply
//! their `diff PATH` blocks, and expect `check` to fail or to pass, and to pass after mining again.
//! In a diff, each run of `-` lines is replaced, wherever it occurs, by the `+` lines after it. An
//! info string `diff OLD NEW` also moves the file. Files, `console` and `operation` blocks may
//! appear there too, and speak of the edited code.

#[derive(Clone, Default)]
pub struct Test {
    pub name: String,
    pub files: Vec<(String, String)>,
    pub markers: Vec<Marker>,
    pub operations: Vec<Operation>,
    /// Each entry point with its lines.
    pub contracts: Vec<(String, Vec<String>)>,
    pub consoles: Vec<String>,
    pub edit: Option<Edit>,
}

#[derive(Clone)]
pub struct Operation {
    pub entry: String,
    /// Written like markers, but in no file.
    pub claims: Vec<Marker>,
}

#[derive(Clone, Default)]
pub struct Edit {
    pub is_drift: bool,
    pub files: Vec<(String, String)>,
    /// The path, the old text and the new.
    pub replacements: Vec<(String, String, String)>,
    pub moves: Vec<(String, String)>,
}

#[derive(Clone)]
pub struct Marker {
    pub file: String,
    pub line: u64,
    /// As written, for messages.
    pub text: String,
    pub is_denial: bool,
    pub kind: String,
    pub words: Vec<String>,
    pub keys: Vec<(String, String)>,
}

const LEADS: [&str; 3] = ["//= ", "#= ", "--= "];

pub fn tests(page: &str) -> Vec<Test> {
    let mut shared = Test::default();
    let mut tests: Vec<Test> = Vec::new();
    let mut unedited = 0;
    let mut lines = page.lines();
    while let Some(line) = lines.next() {
        let is_drift = line.starts_with("### Drift: ");
        if let Some(name) = line.strip_prefix("## ") {
            unedited = tests.len();
            tests.push(Test { name: name.to_owned(), ..shared.clone() });
        } else if is_drift || line.starts_with("### Quiet: ") {
            let base = &tests[unedited];
            tests.push(Test {
                name: format!("{}: {}", base.name, &line[4..]),
                files: base.files.clone(),
                edit: Some(Edit { is_drift, ..Edit::default() }),
                ..Test::default()
            });
        } else if line.starts_with("```") {
            let info = line.trim_start_matches('`');
            let fence = &line[..line.len() - info.len()];
            let body: Vec<&str> = lines.by_ref().take_while(|line| *line != fence).collect();
            add_block(tests.last_mut().unwrap_or(&mut shared), &words(info), &body);
        }
    }
    // A heading that only holds the files for its edits is no test itself.
    let has_edits = |at: usize| tests.get(at + 1).is_some_and(|next| next.edit.is_some());
    let is_test = |(at, test): &(usize, &Test)| test.says_something() || !has_edits(*at);
    tests.iter().enumerate().filter(is_test).map(|(_, test)| test.clone()).collect()
}

impl Test {
    pub fn says_something(&self) -> bool {
        let claims = self.markers.len() + self.operations.len() + self.consoles.len();
        claims + self.contracts.len() > 0 || self.edit.is_some()
    }
}

fn add_block(test: &mut Test, info: &[String], body: &[&str]) {
    match (info, &mut test.edit) {
        ([kind], _) if kind == "console" => test.consoles.push(body.join("\n")),
        ([kind, entry @ ..], _) if kind == "contract" => {
            test.contracts.push((entry.join(" "), body.iter().map(|it| (*it).to_owned()).collect()))
        }
        ([kind, entry @ ..], _) if kind == "operation" => {
            let lines = body.iter().filter(|line| !line.is_empty() && !line.starts_with('#'));
            let claims = lines.map(|line| marker("", 0, line)).collect();
            test.operations.push(Operation { entry: entry.join(" "), claims });
        }
        ([kind, path, moved @ ..], Some(edit)) if kind == "diff" => {
            add_replacements(edit, path, body);
            edit.moves.extend(moved.first().map(|to| (path.clone(), to.clone())));
        }
        ([_, path], Some(edit)) => edit.files.push((path.clone(), body.join("\n") + "\n")),
        ([_, path], None) => {
            test.markers.retain(|marker| marker.file != *path);
            let text = cut_markers(path, body, &mut test.markers);
            test.files.push((path.clone(), text));
        }
        _ => {}
    }
}

fn add_replacements(edit: &mut Edit, path: &str, body: &[&str]) {
    for hunk in body.chunk_by(|a, b| a.starts_with('-') && b.starts_with('-') || b.starts_with('+'))
    {
        let side = |sign: char| {
            hunk.iter().filter_map(|line| line.strip_prefix(sign)).collect::<Vec<_>>().join("\n")
        };
        if hunk[0].starts_with('-') {
            edit.replacements.push((path.to_owned(), side('-'), side('+')));
        }
    }
}

fn cut_markers(path: &str, body: &[&str], markers: &mut Vec<Marker>) -> String {
    let mut text = String::new();
    let mut waiting: Vec<&str> = Vec::new();
    for (index, line) in body.iter().enumerate() {
        let lead = LEADS.iter().filter_map(|lead| Some((line.find(lead)?, *lead))).min();
        let mut parts = line.split(lead.map_or("\n", |(_, lead)| lead));
        let code = parts.next().unwrap_or_default();
        waiting.extend(parts);
        if !code.trim().is_empty() || index + 1 == body.len() {
            markers.extend(waiting.drain(..).map(|text| marker(path, index as u64 + 1, text)));
        }
        text += if lead.is_some() { code.trim_end() } else { code };
        text.push('\n');
    }
    text
}

fn marker(file: &str, line: u64, text: &str) -> Marker {
    let text = text.trim();
    let mut all = words(text.strip_prefix("no ").unwrap_or(text)).into_iter();
    let kind = all.next().unwrap_or_default();
    let (mut words, mut keys) = (Vec::new(), Vec::new());
    for word in all {
        match word.split_once('=').filter(|(key, _)| key.chars().all(char::is_alphabetic)) {
            Some((key, value)) => keys.push((key.to_owned(), value.to_owned())),
            None => words.push(word),
        }
    }
    let is_denial = text.starts_with("no ");
    Marker { file: file.to_owned(), line, text: text.to_owned(), is_denial, kind, words, keys }
}

/// Splits at spaces outside double quotes, and drops the quotes. `\"` is a quote.
pub fn words(text: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut is_quoted = false;
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '"' => is_quoted = !is_quoted,
            ' ' if !is_quoted => words.push(String::new()),
            '\\' => words.last_mut().unwrap().push(chars.next_if_eq(&'"').unwrap_or(c)),
            _ => words.last_mut().unwrap().push(c),
        }
    }
    words.retain(|word| !word.is_empty());
    words
}
