//! Each way to install gives a program that mines and checks a repository.

use crate::library::*;
use crate::project::Project;
use crate::tools::{installed, run, source_path};
use std::path::{Path, PathBuf};
use std::process::Command;

const PACKAGE: &str = concat!("specmine-", env!("CARGO_PKG_VERSION"));

/// Builds share the dependencies that these tests were built with, but keep their results apart.
fn builder(program: impl AsRef<std::ffi::OsStr>, folder: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).env("CARGO_BUILD_BUILD_DIR", source_path("target"));
    command.env("CARGO_TARGET_DIR", source_path("target/install"));
    command
}

#[track_caller]
fn succeed(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}\n{}", String::from_utf8_lossy(&output.stderr));
}

fn cargo_install(scratch: &Project, source: &[&str]) -> PathBuf {
    let mut cargo = builder("cargo", &scratch.root());
    cargo.args(["install", "--locked", "--debug", "--root", "."]).env("CARGO_INCREMENTAL", "0");
    succeed(cargo.args(source));
    scratch.root().join("bin/specmine")
}

#[track_caller]
fn mines_and_checks(program: &Path) {
    let project = library();
    let status = |args: &[&str]| {
        let mut command = Command::new(program);
        command.args(args).arg("--no-cache").current_dir(project.root()).env_clear();
        command.output().unwrap().status.code()
    };
    assert_eq!([&["mine", "--all"][..], &["check"], &["report"]].map(status), [Some(0); 3]);
    assert!(project.read(LOANS).contains("### Requirement: Renew loan"));
    raise_the_limit(&project);
    assert_eq!(status(&["check"]), Some(1));
}

#[test]
fn from_the_packaged_crate() {
    let scratch = Project::new(&[]);
    let package = ["package", "--locked", "--allow-dirty", "--no-verify"];
    succeed(builder("cargo", &source_path("")).args(package));
    let archive = source_path(&format!("target/install/package/{PACKAGE}.crate"));
    succeed(Command::new("tar").arg("-xzf").arg(archive).current_dir(scratch.root()));
    mines_and_checks(&cargo_install(&scratch, &["--path", PACKAGE]));
}

#[test]
fn from_a_git_url() {
    let (repository, scratch) = (Project::new(&[]), Project::new(&[]));
    repository.git(&["init", "--quiet"]);
    repository.git(&["--work-tree", env!("CARGO_MANIFEST_DIR"), "add", "--all"]);
    repository.git(&["commit", "--quiet", "--message", "The sources as they are now"]);
    let url = format!("file://{}", repository.root().display());
    mines_and_checks(&cargo_install(&scratch, &["--git", &url, "specmine"]));
}

#[test]
fn from_the_wheel() {
    let scratch = Project::new(&[]);
    let mut maturin = builder(installed("bin/maturin"), &source_path(""));
    succeed(maturin.args(["build", "--profile", "dev", "--out"]).arg(scratch.root().join("dist")));
    let mut pip = Command::new(installed("python/bin/pip"));
    pip.args(["install", "--no-index", "--find-links", "dist", "--target", "site", "specmine"]);
    succeed(pip.current_dir(scratch.root()));
    mines_and_checks(&scratch.root().join("site/bin/specmine"));
}

#[test]
fn the_release_workflow_is_well_formed() {
    let workflow = ".github/workflows/release.yml";
    let project = Project::new(&[(workflow, include_str!("../../.github/workflows/release.yml"))]);
    project.commit();
    run("actionlint", &[workflow], &project);
}
