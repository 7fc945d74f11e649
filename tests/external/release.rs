//! The Action's installer, the hook and the GitLab recipe, against a release served on loopback.

use crate::library::*;
use crate::project::{Project, binary};
use crate::tools::source_path;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::{Command, Output};

const DOWNLOADS: &str = "releases/download/v1.2.3";

/// The URL of a repository with the release v1.2.3, whose program runs the one under test.
fn serve_release() -> (Project, String) {
    let name = format!("specmine-v1.2.3-{}-unknown-linux-gnu", std::env::consts::ARCH);
    let program = format!("#!/bin/sh\nexec '{}' \"$@\"\n", binary().display());
    let site = Project::new(&[(&format!("{DOWNLOADS}/{name}/specmine"), &program)]);
    let pack = format!(
        "cd {DOWNLOADS} && chmod +x {name}/specmine && tar -czf {name}.tar.gz {name} && \
         sha256sum *.tar.gz >SHA256SUMS"
    );
    assert!(shell(&site, &pack).status.success());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, root) = (format!("http://{}", listener.local_addr().unwrap()), site.root());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let body = std::fs::read(root.join(&head[0].split(' ').nth(1).unwrap()[1..]));
            let (status, body) = body.map_or((404, Vec::new()), |body| (200, body));
            let length = body.len();
            let head = format!("HTTP/1.0 {status} -\r\nContent-Length: {length}\r\n\r\n");
            stream.write_all(&[head.as_bytes(), &body].concat()).ok();
        }
    });
    (site, url)
}

/// `cargo` only says what it was asked.
fn shell(project: &Project, script: &str) -> Output {
    let script = format!("cargo() {{ echo \"cargo $*\"; }}; export -f cargo\n{script}");
    let mut bash = Command::new("bash");
    bash.args(["-ec", &script]).current_dir(project.root()).env("no_proxy", "127.0.0.1");
    bash.env("SPECMINE_CACHE_DIR", project.cache()).output().unwrap()
}

fn says(output: &Output, text: &str) -> bool {
    [&output.stdout, &output.stderr].iter().any(|it| String::from_utf8_lossy(it).contains(text))
}

fn spoil_checksum(site: &Project) {
    let sums = format!("{DOWNLOADS}/SHA256SUMS");
    site.write(&sums, "0".repeat(64) + &site.read(&sums)[64..]);
}

#[test]
fn the_installer_takes_only_a_release_that_matches_its_checksum() {
    let ((site, url), project) = (serve_release(), mined_library());
    let installer = source_path("tools/install-release");
    let install = |tag: &str, folder: &str| {
        shell(&project, &format!("'{}' {url} {tag} {folder}", installer.display()))
    };
    assert!(install("v1.2.3", "../good").status.success());
    assert!(says(&shell(&project, "../good/bin/specmine check"), "No drift"));
    assert_eq!(["v9.9.9", "main"].map(|tag| install(tag, "../none").status.code()), [Some(3); 2]);
    spoil_checksum(&site);
    let spoilt = install("v1.2.3", "../bad");
    assert!(spoilt.status.code() == Some(1) && says(&spoilt, "checksum"), "{spoilt:?}");
    assert!(!project.root().join("../bad").exists());
}

#[test]
fn the_gitlab_recipe_builds_only_if_there_is_no_release() {
    let ((site, url), project) = (serve_release(), mined_library());
    let recipe =
        crate::ci::recipe(".gitlab-ci.yml").replace("https://github.com/OWNER/specmine", &url);
    let script = recipe.split_once("    - |\n").unwrap().1.replace("\n    - ", "\n");
    let run = |tag: &str| {
        shell(&project, &format!("rm -rf .specmine\n{}", script.replace("REVISION", tag)))
    };
    let released = run("v1.2.3");
    assert!(says(&released, "No drift") && !says(&released, "cargo"), "{released:?}");
    assert!(says(&run("v9.9.9"), "cargo install --locked"));
    spoil_checksum(&site);
    let spoilt = run("v1.2.3");
    assert!(
        !spoilt.status.success() && says(&spoilt, "FAILED") && !says(&spoilt, "cargo"),
        "{spoilt:?}"
    );
}

#[test]
fn the_hook_takes_a_release_or_builds_with_the_lock_file() {
    let ((_site, url), project, clone) = (serve_release(), mined_library(), Project::new(&[]));
    let copy = format!("cp -R '{}' .", source_path("tools").display());
    assert!(shell(&clone, &copy).status.success());
    clone.commit();
    clone.git(&["remote", "add", "origin", &url]);
    let hook = format!("'{}/tools/pre-commit-hook'", clone.root().display());
    assert!(says(&shell(&project, &hook), "cargo install --locked"));
    clone.git(&["tag", "v1.2.3"]);
    assert!(says(&shell(&project, &hook), "No drift"));
}
