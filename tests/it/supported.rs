//! `docs/libraries.md` is made from the models. `REFRESH=1 cargo test --test it supported` writes
//! it.

use crate::project::files_under;
use std::fs;
use std::path::Path;
use toml::{Table, Value};

const INTRODUCTION: &str = "# Supported libraries

specmine knows these libraries from the [models](models.md) in `queries/`, from which this page is
generated. A model covers the commonly used parts of its libraries. `specmine coverage` lists the libraries
in your project that have none, and [frameworks](frameworks.md) says which routes are found.
";
const LANGUAGES: [(&str, &str); 5] = [
    ("typescript", "TypeScript and JavaScript"),
    ("python", "Python"),
    ("go", "Go"),
    ("java", "Java"),
    ("rust", "Rust"),
];
/// What a model is said to know if it has a row of one of these kinds, or with one of these verbs.
const TOPICS: [(&str, &str); 11] = [
    ("responses", "send build set-status result view"),
    ("errors", "raise error uncaught advice"),
    ("middleware", "middleware"),
    ("access", "demand grant"),
    ("request input", "parameter"),
    ("validation", "validate"),
    ("lookups", "find clause"),
    ("writes", "write commit"),
    ("messages and outgoing calls", "announce"),
    ("state machines", "machine"),
    ("settings", "setting"),
];

/// The items of a list, or the one value that stands for a list.
fn each(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn row(path: &Path) -> String {
    let model: Table = toml::from_str(&fs::read_to_string(path).unwrap()).unwrap();
    let verbs = model.values().flat_map(each).filter_map(|row| row.get("does")?.as_str());
    let has: Vec<&str> = model.keys().map(String::as_str).chain(verbs).collect();
    let known = TOPICS.iter().filter(|(_, signs)| signs.split(' ').any(|it| has.contains(&it)));
    let mut topics: Vec<&str> = known.map(|(topic, _)| *topic).collect();
    if topics.is_empty() {
        topics.push("types and values");
    }
    let shown = |module: &Value| match module.as_str().unwrap() {
        "" => "built-in names".to_owned(),
        module => format!("`{module}`"),
    };
    let modules: Vec<String> = each(&model["modules"]).iter().map(shown).collect();
    let name = path.file_stem().unwrap().to_string_lossy();
    format!("| {name} | {} | {} |\n", modules.join(", "), topics.join(", "))
}

#[test]
fn the_page_of_libraries_is_current() {
    let top = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut page = INTRODUCTION.to_owned();
    for (folder, language) in LANGUAGES {
        page += &format!("\n## {language}\n\n| Model | Modules | What it knows |\n|---|---|---|\n");
        let files = files_under(&top.join("queries").join(folder));
        let models = files.iter().filter(|it| it.extension().is_some_and(|end| end == "toml"));
        page.extend(models.map(|it| row(it)));
    }
    let path = top.join("docs/libraries.md");
    if std::env::var_os("REFRESH").is_some() {
        fs::write(&path, &page).unwrap();
    }
    assert!(page.contains("| gorm | `gorm.io/gorm`"));
    let is_current = fs::read_to_string(path).unwrap().lines().eq(page.lines());
    assert!(is_current, "run `REFRESH=1 cargo test --test it supported`");
}
