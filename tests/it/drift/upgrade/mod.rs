//! The corpus specs as the last release wrote them, which `tests/released` holds, under this build.

mod cases;
mod edits;
mod text;

use crate::project::{Project, files_under};
use rayon::prelude::*;
use std::fs;
use std::path::{Path, PathBuf};
use text::{Block, Spec};

const SEEDS: u64 = 4;
const LEAST_IN_FORCE_PERCENT: usize = 95;

fn source_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

fn services() -> Vec<String> {
    let folders = fs::read_dir(source_path("tests/released")).unwrap();
    folders.map(|folder| folder.unwrap().file_name().into_string().unwrap()).collect()
}

fn released_specs(service: &str) -> Vec<Spec> {
    let spec = |path: &PathBuf| {
        let name = path.file_stem().unwrap().display();
        Spec::new(&format!("openspec/specs/{name}/spec.md"), &fs::read_to_string(path).unwrap())
    };
    files_under(&source_path("tests/released").join(service)).iter().map(spec).collect()
}

/// The service's code, with these specs and no others.
fn project(service: &str, specs: &[Spec]) -> Project {
    let (project, top) = (Project::new(&[]), source_path("corpus").join(service));
    for path in files_under(&top).iter().filter(|path| !path.starts_with(top.join("openspec"))) {
        project.write(path.strip_prefix(&top).unwrap().to_str().unwrap(), fs::read(path).unwrap());
    }
    specs.iter().for_each(|spec| project.write(&spec.path, spec.text()));
    project
}

fn blocks(project: &Project) -> Vec<Block> {
    project.specs().iter().flat_map(|(path, text)| Spec::new(path, text).blocks).collect()
}

/// As if no condition had kept its digest. The same rule still has the same fingerprint everywhere.
fn scramble(specs: &mut [Spec]) {
    for block in specs.iter_mut().flat_map(|spec| &mut spec.blocks) {
        for section in block.scenarios.iter_mut().chain([&mut block.head]) {
            if let Some(rule) = section.rule().map(str::to_owned) {
                let scrambled = u64::from_str_radix(&rule, 16).unwrap() ^ 0x05a5_a5a0_0000;
                section.replace(&rule, &format!("{scrambled:012x}"));
            }
        }
    }
}

/// After which the specs must be enforced, true, and settled.
fn mine_again(project: &Project) {
    let before = project.succeed(&["check", "--strict"]);
    assert!(before.contains("Not enforced until mined again"), "{before}");
    project.succeed(&["mine", "--all"]);
    // The edits here are scribbles, which keep no facts.
    let (findings, code) = super::check(project);
    assert!(code == 0 && findings.iter().all(|it| it.starts_with("misworded")), "{findings:?}");
    assert!(!project.succeed(&["check"]).contains("Not enforced"));
    let specs = project.specs();
    assert_eq!(project.run(&["mine", "--all"]).stderr, "");
    assert_eq!(project.specs(), specs);
}

#[test]
fn untouched_specs_pass_and_keep_their_ids() {
    services().par_iter().for_each(|service| {
        let specs = released_specs(service);
        let project = project(service, &specs);
        mine_again(&project);
        let now = blocks(&project);
        for was in specs.iter().flat_map(|spec| &spec.blocks) {
            let id = was.head.value("id");
            let stands = now.iter().any(|now| now.head.value("id") == id && was.is_like(now));
            assert!(stands, "{service}: {id:?} is gone, or names other code");
        }
    });
}

/// The number of edits, and those that are no longer in force.
fn edited_and_upgraded(service: &str, seed: u64, fresh: &[Block]) -> (usize, Vec<String>) {
    let mut specs = released_specs(service);
    if seed % 2 == 1 {
        scramble(&mut specs);
    }
    let edits = edits::apply(&mut specs, seed);
    let project = project(service, &specs);
    mine_again(&project);
    let (text, upgraded) = (String::from_iter(project.specs().into_values()), blocks(&project));
    for edit in &edits {
        let times = if edit.kind == edits::Kind::NameAndBody { 2 } else { 1 };
        assert!(
            text.matches(&edit.mark).count() >= times,
            "{service}, seed {seed}: {edit} is lost"
        );
    }
    let undone = edits.iter().filter(|edit| !edit.is_in_force(&upgraded, fresh));
    (edits.len(), undone.map(|edit| format!("{service}, seed {seed}: {edit}")).collect())
}

#[test]
fn edits_stay_in_force_and_no_word_is_lost() {
    let of_service = |service: &String| -> Vec<(usize, Vec<String>)> {
        let unmined = project(service, &[]);
        unmined.succeed(&["mine", "--all"]);
        let fresh = blocks(&unmined);
        (0..SEEDS).map(|seed| edited_and_upgraded(service, seed, &fresh)).collect()
    };
    let (counts, undone): (Vec<usize>, Vec<_>) = services().par_iter().flat_map(of_service).unzip();
    let (total, undone) = (counts.iter().sum::<usize>(), undone.concat());
    let in_force = total - undone.len();
    let tally = format!("{in_force} of {total} edits are in force\n{}", undone.join("\n"));
    println!("{tally}");
    assert!(total > 300 && in_force * 100 >= total * LEAST_IN_FORCE_PERCENT, "{tally}");
}
