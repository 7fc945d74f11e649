//! Embeds the files under `queries/`, so that adding a query or a model needs no Rust, and names
//! the build for the cache.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    name_build()?;
    embed_queries()
}

/// By content, so that a binary that is installed afresh finds the cache of its twin.
fn name_build() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    let mut paths = ["src", "queries", "grammars", "Cargo.lock"].map(PathBuf::from).to_vec();
    for path in &paths {
        println!("cargo::rerun-if-changed={}", path.display());
    }
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(sorted_entries(&path)?);
        } else {
            (fs::read(&path)?, path).hash(&mut hasher);
        }
    }
    println!("cargo::rustc-env=SPECMINE_BUILD={:016x}", hasher.finish());
    Ok(())
}

fn embed_queries() -> io::Result<()> {
    let (mut queries, mut models) = (String::new(), String::new());
    for folder in sorted_entries(Path::new("queries"))?.iter().filter(|path| path.is_dir()) {
        for file in sorted_entries(folder)?.iter().filter(|path| path.is_file()) {
            let path = file.to_string_lossy().replace('\\', "/");
            let text = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {path:?})");
            let list = if path.ends_with(".scm") { &mut queries } else { &mut models };
            writeln!(list, "({path:?}, include_str!({text})),").map_err(io::Error::other)?;
        }
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("queries.rs"), format!("&[{queries}]"))?;
    fs::write(out.join("models.rs"), format!("&[{models}]"))
}

fn sorted_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| entry.map(|entry| entry.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
