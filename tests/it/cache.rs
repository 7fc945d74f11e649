//! The cache and the number of threads never change a result.

use crate::library::*;
use crate::project::{Project, files_under};
use std::fs;

fn results(project: &Project, flags: &[&str]) -> Vec<String> {
    let run = |command: &[&str]| project.succeed(&[command, &["--format", "json"], flags].concat());
    vec![run(&["mine", "--all"]), run(&["routes"]), run(&["graph"])]
}

#[test]
fn cold_warm_and_damaged_caches_give_the_same_bytes() {
    let project = library();
    let expected = results(&project, &["--no-cache", "--jobs", "1"]);
    assert!(expected[0].contains("Too many renewals") && !project.cache().exists());
    let damages: [fn(&mut Vec<u8>); 5] = [
        |_| {},
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.iter_mut().skip(200).step_by(97).for_each(|byte| *byte ^= 1),
        |bytes| bytes.fill(0xff),
        Vec::clear,
    ];
    for (damage, jobs) in damages.iter().flat_map(|damage| [(damage, "1"), (damage, "8")]) {
        for path in files_under(&project.cache()) {
            let mut bytes = fs::read(&path).unwrap();
            damage(&mut bytes);
            fs::write(path, bytes).unwrap();
        }
        assert_eq!(results(&project, &["--jobs", jobs]), expected);
        assert!(!files_under(&project.cache()).is_empty());
    }
}

#[test]
fn every_input_is_part_of_the_key() {
    let project = library();
    let edits: [fn(&Project); 4] = [
        raise_the_limit,
        |project| project.replace("specmine.toml", "shelves =", "furniture ="),
        |project| project.replace("package.json", "library", "archive"),
        |project| fs::rename(project.root().join(APP), project.root().join("src/main.ts")).unwrap(),
    ];
    for edit in edits {
        let before = results(&project, &[]);
        edit(&project);
        let after = results(&project, &[]);
        assert_ne!(after, before);
        assert_eq!(after, results(&project, &["--no-cache"]));
    }
}

#[test]
fn another_checkout_finds_the_cache_warm() {
    let (first, second) = (library(), library());
    first.succeed(&["mine", "--all"]);
    let cached = files_under(&first.cache());
    let mut run = second.command(&["mine", "--all"]);
    assert!(run.env("SPECMINE_CACHE_DIR", first.cache()).output().unwrap().status.success());
    assert_eq!(files_under(&first.cache()), cached);
    assert_eq!(second.specs(), first.specs());
}

#[test]
fn runs_can_share_a_cache_at_the_same_time() {
    let project = library();
    let expected = results(&project, &["--no-cache"]);
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| assert_eq!(results(&project, &[]), expected));
        }
    });
}

#[test]
fn a_cache_that_cannot_be_written_is_no_error() {
    let project = library();
    fs::write(project.cache(), "a file, not a folder").unwrap();
    assert_eq!(results(&project, &[]), results(&project, &["--no-cache"]));
}
