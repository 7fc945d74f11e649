//! Embeds `queries/LANGUAGE/NAME.scm`, so that adding a query file needs no Rust.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=queries");
    let mut list = String::from("&[\n");
    for folder in sorted_entries(Path::new("queries"))?.iter().filter(|path| path.is_dir()) {
        for file in sorted_entries(folder)? {
            if file.extension().is_some_and(|extension| extension == "scm") {
                let path = file.to_string_lossy().replace('\\', "/");
                let text = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {path:?})");
                writeln!(list, "({path:?}, include_str!({text})),").map_err(io::Error::other)?;
            }
        }
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("queries.rs"), list + "]")
}

fn sorted_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| entry.map(|entry| entry.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
