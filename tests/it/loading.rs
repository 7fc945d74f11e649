//! Which files are read, and what becomes of those that cannot be.

use crate::project::{Project, items};

/// The files that were read: each is made of binary noise, so each shows as a gap.
fn read_of<'a>(paths: &[&'a str], others: &[(&str, &str)]) -> Vec<&'a str> {
    let project = Project::new(others);
    project.write("main.py", "pass\n");
    for path in paths {
        project.write(path, [1; 64]);
    }
    let gaps = gaps(&project);
    paths.iter().copied().filter(|path| gaps.iter().any(|(file, _)| file == path)).collect()
}

fn gaps(project: &Project) -> Vec<(String, String)> {
    let model = project.json(&["mine", "--all"]);
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    items(&model["gaps"]).iter().map(|gap| (text(&gap["file"]), text(&gap["reason"]))).collect()
}

#[test]
fn gitignore_is_honoured_without_git() {
    let ignores =
        [(".gitignore", "out/\r\n*.gen.ts\r\n"), ("api/.gitignore", "!keep.gen.ts\n/a.ts")];
    let paths = ["out/a.ts", "b.gen.ts", "api/keep.gen.ts", "api/a.ts", "api/deep/a.ts"];
    assert_eq!(read_of(&paths, &ignores), ["api/keep.gen.ts", "api/deep/a.ts"]);
}

#[test]
fn dependencies_and_output_are_skipped() {
    let paths = [
        "node_modules/a/index.js",
        "vendor/github.com/a/b/b.go",
        "web/dist/index.js",
        "web/build/static/main.js",
        "target/debug/build/out.rs",
        "env/lib/a.py",
        "web/static/vendor/chart.js",
        "web/src/vendor/jquery.js",
        "web/src/chart.min.js",
    ];
    assert_eq!(read_of(&paths, &[("env/pyvenv.cfg", ""), ("web/package.json", "{}")]), [""; 0]);
}

#[test]
fn source_packages_with_those_names_are_read() {
    let paths = [
        "build/build.go",
        "shop/vendor/__init__.py",
        "src/main/java/com/shop/build/Build.java",
        "src/target/mod.rs",
        "src/vendor/vendor.controller.ts",
        "app/api/vendor/[id]/route.js",
    ];
    assert_eq!(read_of(&paths, &[]), paths);
}

#[test]
fn include_and_exclude_choose_files() {
    let config = "include = ['main.py', 'api', 'vendor/ours']\nexclude = ['api/legacy']";
    let paths = ["api/a.ts", "api/legacy/a.ts", "web/a.ts", "vendor/ours/a.js", "vendor/b/a.js"];
    assert_eq!(read_of(&paths, &[("specmine.toml", config)]), ["api/a.ts", "vendor/ours/a.js"]);
}

#[test]
fn a_minified_script_is_skipped_by_its_content() {
    let bundle = "function(a){if(a){return;b(}};".repeat(200);
    assert_eq!(gaps(&Project::new(&[("main.py", "pass\n"), ("app.js", &bundle)])), []);
}

#[cfg(unix)]
#[test]
fn odd_files_are_gaps_and_the_run_goes_on() {
    use std::os::unix::fs::symlink;
    let project = Project::new(&[("main.py", "pass\n"), ("big.py", &"x = 1\n".repeat(800_000))]);
    symlink(".", project.root().join("loop")).unwrap();
    symlink("gone.py", project.root().join("link.py")).unwrap();
    symlink("main.py", project.root().join("twin.py")).unwrap();
    let made = std::process::Command::new("mkfifo").arg(project.root().join("pipe.py")).status();
    assert!(made.unwrap().success());
    let listed: Vec<_> =
        gaps(&project).iter().map(|(file, why)| format!("{file}: {why}")).collect();
    let expected = [
        "big.py: larger than the limit of 4 MiB",
        "link.py: a broken symbolic link",
        "loop: a loop of symbolic links",
        "pipe.py: a pipe, socket or device, not a file",
    ];
    assert_eq!(listed, expected);
    assert!(project.run(&["mine", "--all"]).stderr.contains("4 gaps"));
    assert_eq!(project.run(&["mine", "--all", "--quiet"]).stderr, "");
}
