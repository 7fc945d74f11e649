//! `cargo bench -- FOLDER…` times each stage of `mine --all` beside bare parsing, and beside the
//! indexers that are installed. It works on a copy, and reports the best of a few rounds.

use anyhow::{Context, Result, ensure};
use cpu_time::ProcessTime;
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;
use tree_sitter::{Language, Parser};

const ROUNDS: usize = 3;
const SKIPPED: [&str; 4] = ["node_modules", "vendor", "dist", "target"];
/// How each builds its index in the current folder, and how it brings that up to date.
const PEERS: [[&[&str]; 2]; 2] = [
    [&["codegraph", "init", "--yes"], &["codegraph", "sync"]],
    [&["code-graph-mcp", "incremental-index"]; 2],
];

/// What stops the peers from reporting, updating themselves and downloading a model.
const OFFLINE: [&str; 3] =
    ["DO_NOT_TRACK", "CODE_GRAPH_NO_AUTO_UPDATE", "CODE_GRAPH_DISABLE_MODEL_DOWNLOAD"];

/// CPU seconds by stage, in the order in which they ran.
type Stages = Vec<(String, f64)>;

struct Source {
    path: PathBuf,
    language: Language,
    text: Vec<u8>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    file: PathBuf,
    line: usize,
}

fn main() -> Result<()> {
    let given = std::env::args().skip(1).filter(|argument| !argument.starts_with("--"));
    let mut folders: Vec<PathBuf> = given.map(PathBuf::from).collect();
    if folders.is_empty() {
        folders.push(Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus"));
    }
    folders.iter().try_for_each(|folder| measure(folder).context(folder.display().to_string()))
}

fn measure(folder: &Path) -> Result<()> {
    let paths = files_in(folder)?;
    let sources: Vec<Source> = paths.iter().filter_map(|path| source(folder, path)).collect();
    ensure!(!sources.is_empty(), "no supported source");
    let lines = sources.iter().flat_map(|source| &source.text).filter(|&&b| b == b'\n').count();
    let busy = most_shared_rule(folder)?;
    let mut floor = f64::MAX;
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        floor = floor.min(parse(&sources)?);
        let scratch = copy(folder, &paths)?;
        rounds.push(each_run(&scratch, &sources, &busy, |_| mine(&scratch))?);
    }
    let best = [0, 1, 2, 3].map(|run| {
        let runs = rounds.iter().map(|round| &round[run]);
        runs.min_by(|a, b| total(a).total_cmp(&total(b))).expect("there are rounds")
    });

    println!("\n{}: {} files, {lines} lines; CPU seconds", folder.display(), sources.len());
    println!("{:16}{:>8}{:>8}{:>8}{:>8}", "", "cold", "warm", "edit", "busy");
    let row = |name: &str, figure: &dyn Fn(&Stages) -> f64| {
        println!("{name:16}{}", best.map(|stages| format!("{:8.3}", figure(stages))).concat());
    };
    for (name, _) in best[0] {
        row(name, &|stages| stages.iter().find(|it| it.0 == *name).map_or(0.0, |it| it.1));
    }
    row("total", &total);
    row("× bare parsing", &|stages| total(stages) / floor);
    println!("{:16}{floor:8.3}", "bare parsing");
    for [build, update] in PEERS {
        let (name, scratch) = (build[0], copy(folder, &paths)?);
        let run = |is_cold| peer(if is_cold { build } else { update }, &scratch);
        match each_run(&scratch, &sources, &busy, run) {
            Ok(runs) => println!("{name:16}{}", runs.map(|it| format!("{it:8.3}")).concat()),
            Err(reason) => println!("{name:16}{reason}"),
        }
    }
    println!("The busy edit is at {}:{}.", busy.file.display(), busy.line);
    Ok(())
}

fn total(stages: &Stages) -> f64 {
    stages.iter().map(|(_, seconds)| seconds).sum()
}

/// Relative paths, without what is hidden, ignored or built.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.require_git(false).filter_entry(|it| !SKIPPED.iter().any(|name| it.file_name() == *name));
    let mut paths = Vec::new();
    for entry in walk.sort_by_file_path(Path::cmp).build() {
        let entry = entry?;
        if entry.file_type().is_some_and(|kind| kind.is_file()) {
            paths.push(entry.path().strip_prefix(folder)?.to_owned());
        }
    }
    Ok(paths)
}

fn source(folder: &Path, path: &Path) -> Option<Source> {
    let language = match path.extension()?.to_str()? {
        _ if path.to_string_lossy().contains(".min.") => return None,
        "ts" | "mts" | "cts" => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        "tsx" | "js" | "jsx" | "mjs" | "cjs" => tree_sitter_typescript::LANGUAGE_TSX,
        "py" => tree_sitter_python::LANGUAGE,
        "go" => tree_sitter_go::LANGUAGE,
        "java" => tree_sitter_java::LANGUAGE,
        "rs" => tree_sitter_rust::LANGUAGE,
        _ => return None,
    };
    let text = fs::read(folder.join(path)).ok()?;
    Some(Source { path: path.to_owned(), language: language.into(), text })
}

fn parse(sources: &[Source]) -> Result<f64> {
    let mut parser = Parser::new();
    let start = ProcessTime::try_now()?;
    for source in sources {
        parser.set_language(&source.language)?;
        std::hint::black_box(parser.parse(&source.text, None));
    }
    Ok(start.try_elapsed()?.as_secs_f64())
}

/// A scratch folder with the files under `repo`.
fn copy(folder: &Path, paths: &[PathBuf]) -> Result<TempDir> {
    let scratch = TempDir::new()?;
    for path in paths {
        let target = scratch.path().join("repo").join(path);
        fs::create_dir_all(target.parent().context("a file has a folder")?)?;
        fs::write(target, fs::read(folder.join(path))?)?;
    }
    Ok(scratch)
}

/// The line in a function's body whose rule the most operations have.
fn most_shared_rule(folder: &Path) -> Result<Place> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_specmine"));
    let output = command.args(["mine", "--no-cache", "--format", "json"]).arg(folder).output()?;
    let model: Value = serde_json::from_slice(&output.stdout)?;
    let mut counts: BTreeMap<Place, usize> = BTreeMap::new();
    let blocks = items(&model["capabilities"]).flat_map(|it| items(&it["blocks"]));
    for scenario in blocks.flat_map(|it| items(&it["scenarios"])) {
        let cited = &scenario["evidence"][0];
        if let (Some(file), Some(line)) = (cited["file"].as_str(), cited["line"].as_u64())
            && cited["kind"] == "guard"
        {
            *counts.entry(Place { file: file.into(), line: line as usize }).or_default() += 1;
        }
    }
    Ok(counts.into_iter().max_by_key(|(_, count)| *count).context("no rule was found")?.0)
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// Moves the code from a line on, which counts as a change to all that reads the file.
fn add_line(scratch: &TempDir, Place { file, line }: &Place) -> Result<()> {
    let path = scratch.path().join("repo").join(file);
    let text = fs::read(&path)?;
    let start = text.split_inclusive(|byte| *byte == b'\n').take(line - 1).map(<[u8]>::len).sum();
    Ok(fs::write(path, [&text[..start], b"\n", &text[start..]].concat())?)
}

/// Runs cold, warm, after an edit of an ordinary file, and after one at `busy`.
fn each_run<T>(
    scratch: &TempDir,
    sources: &[Source],
    busy: &Place,
    run: impl Fn(bool) -> Result<T>,
) -> Result<[T; 4]> {
    let (cold, warm) = (run(true)?, run(false)?);
    add_line(scratch, &Place { file: sources[sources.len() / 2].path.clone(), line: 1 })?;
    let edit = run(false)?;
    add_line(scratch, busy)?;
    Ok([cold, warm, edit, run(false)?])
}

fn mine(scratch: &TempDir) -> Result<Stages> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_specmine"));
    command.args(["mine", "repo", "--all", "--out", "specs"]).current_dir(scratch);
    let output =
        command.env("SPECMINE_CACHE_DIR", "cache").env("SPECMINE_TIMINGS", "1").output()?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{stderr}");
    let stage = |line: &str| {
        let mut words = line.strip_prefix("timing ")?.split(' ');
        Some((words.next()?.to_owned(), words.next()?.parse().ok()?))
    };
    Ok(stderr.lines().filter_map(stage).collect())
}

/// The shell's `times` ends with the user and system time of its children, as `0m1.5s 0m0.2s`.
fn peer(command: &[&str], scratch: &TempDir) -> Result<f64> {
    const NOT_FOUND: i32 = 127;
    let mut shell = Command::new("sh");
    shell.args(["-c", "\"$@\" >/dev/null && times", "sh"]).args(command);
    shell.envs(OFFLINE.map(|name| (name, "1")));
    let output = shell.current_dir(scratch.path().join("repo")).output()?;
    ensure!(output.status.code() != Some(NOT_FOUND), "not installed");
    ensure!(output.status.success(), "failed with {}", output.status);
    let seconds = |time: &str| {
        let (minutes, seconds) = time.strip_suffix('s')?.split_once('m')?;
        Some(minutes.parse::<f64>().ok()? * 60.0 + seconds.parse::<f64>().ok()?)
    };
    let times = String::from_utf8(output.stdout)?;
    let used: Option<f64> = times.split_whitespace().skip(2).map(seconds).sum();
    used.context("`times` printed something else")
}
