//! Source, settings and specs give the same result however and wherever they were saved.

use super::library_with;
use crate::library::{LOANS, SERVICE};
use crate::project::{Project, files_under};
use std::fs;

const WAYS: [fn(&str) -> Vec<u8>; 5] = [
    |text| text.replace('\n', "\r\n").into(),
    |text| format!("\u{feff}{text}").into(),
    |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    |text| text.replace('\n', "\r\n").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    |text| encoding_rs::WINDOWS_1252.encode(text).0.into(),
];

fn accented() -> Project {
    let project = library_with(&[
        (
            "fees/règles d'été.py",
            "def fee(days):\n    if days > 30:\n        raise ValueError('Délai dépassé')\n",
        ),
        ("db/schema.sql", "-- Prêts\ncreate table loans (\n  fine int check (fine >= 0)\n);\n"),
        ("prd.md", "# Bibliothèque\n\n## Features\n\n- Renew loans\n- Réserver un livre\n"),
    ]);
    project.replace(SERVICE, "Someone is waiting", "Déjà réservé");
    project
}

fn save_again(project: &Project, folder: &str, way: fn(&str) -> Vec<u8>) {
    for path in files_under(&project.root().join(folder)) {
        fs::write(&path, way(&fs::read_to_string(&path).unwrap())).unwrap();
    }
}

fn results(project: &Project) -> [String; 2] {
    let scope = ["scope", "--existing-prd", "prd.md", "--format", "json"];
    [project.succeed(&["mine", "--all", "--format", "json"]), project.succeed(&scope)]
}

#[test]
fn source_settings_and_a_prd_in_any_encoding() {
    let clean = results(&accented());
    for wanted in ["Déjà réservé", "Délai dépassé", "fees/règles d'été.py"] {
        assert!(clean[0].contains(wanted), "{wanted}");
    }
    for way in WAYS {
        let project = accented();
        save_again(&project, "", way);
        assert_eq!(results(&project), clean);
    }
}

#[test]
fn specs_in_any_encoding_pass_the_check_and_are_left_alone() {
    for way in WAYS {
        let project = accented();
        project.succeed(&["mine", "--all"]);
        save_again(&project, "openspec", way);
        let saved = fs::read(project.root().join(LOANS)).unwrap();
        project.succeed(&["check", "--strict"]);
        project.succeed(&["mine", "--all"]);
        assert!(fs::read(project.root().join(LOANS)).unwrap() == saved);
    }
}

#[test]
fn a_folder_with_spaces_and_accents() {
    let project = accented();
    project.succeed(&["mine", "--all"]);
    let moved = Project::new(&[]);
    let folder = "Mes projets/bibliothèque [2] #1";
    for path in files_under(&project.root()) {
        let relative = path.strip_prefix(project.root()).unwrap().display().to_string();
        if !relative.starts_with("openspec") {
            moved.write(&format!("{folder}/{relative}"), fs::read(path).unwrap());
        }
    }
    moved.succeed(&["mine", folder, "--all", "--out", "openspec/specs"]);
    assert_eq!(moved.specs(), project.specs());
    moved.succeed(&["check", folder, "--specs", "openspec/specs", "--strict"]);
}
