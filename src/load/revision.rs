//! A commit as a `Store`, read straight from git with no checkout.

use super::checkout::{PARTIAL, UNFETCHED};
use super::{Child, ChildKind, Git, Store, check_size};
use anyhow::Context;
use rustc_hash::FxHashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{ChildStdin, ChildStdout, Stdio};
use std::sync::Mutex;

pub struct Revision {
    folders: FxHashMap<String, Vec<Child>>,
    blobs: FxHashMap<String, String>,
    /// By path: those that are fetched, each at the commit that this one names.
    submodules: Vec<(String, Revision)>,
    reader: std::process::Child,
    pipes: Mutex<(ChildStdin, BufReader<ChildStdout>)>,
}

impl Revision {
    /// The part of `commit` that lies in the folder where `git` runs.
    pub fn open(git: &Git, commit: &str) -> anyhow::Result<Revision> {
        let listing = git.output(&["ls-tree", "-r", "-z", commit])?;
        let mut reader = git.command(&["cat-file", "--batch"]);
        let reader = reader.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut reader = reader.spawn().context("cannot run git")?;
        let (stdin, stdout) = reader.stdin.take().zip(reader.stdout.take()).context("no pipes")?;
        let mut revision = Revision {
            folders: FxHashMap::from_iter([(String::new(), Vec::new())]),
            blobs: FxHashMap::default(),
            submodules: Vec::new(),
            reader,
            pipes: Mutex::new((stdin, BufReader::new(stdout))),
        };
        for (about, path) in listing.split('\0').filter_map(|entry| entry.split_once('\t')) {
            let blob = about.rsplit(' ').next().unwrap_or_default();
            let kind = match about.split(' ').next() {
                Some("120000") => ChildKind::Skipped("it is a symbolic link"),
                Some("160000") => revision.open_submodule(git, path, blob),
                _ => ChildKind::File,
            };
            revision.blobs.insert(path.to_owned(), blob.to_owned());
            revision.add(path, kind);
        }
        Ok(revision)
    }

    fn open_submodule(&mut self, git: &Git, path: &str, commit: &str) -> ChildKind {
        let Some(Ok(revision)) = git.submodule(path).map(|git| Revision::open(&git, commit)) else {
            return ChildKind::OddFolder(UNFETCHED);
        };
        self.submodules.push((path.to_owned(), revision));
        ChildKind::Folder
    }

    /// The submodule that holds a path, and the path in it.
    fn submodule_of<'a>(&self, path: &'a str) -> Option<(&Revision, &'a str)> {
        self.submodules.iter().find_map(|(top, revision)| {
            let rest = path.strip_prefix(top)?;
            Some((revision, if rest.is_empty() { rest } else { rest.strip_prefix('/')? }))
        })
    }

    fn add(&mut self, path: &str, kind: ChildKind) {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        if !self.folders.contains_key(folder) {
            self.add(folder, ChildKind::Folder);
        }
        let child = Child { name: name.to_owned(), kind };
        self.folders.entry(folder.to_owned()).or_default().push(child);
    }

    fn read_blob(&self, blob: &str) -> io::Result<Result<Vec<u8>, String>> {
        let mut pipes = self.pipes.lock().map_err(|_| io::ErrorKind::BrokenPipe)?;
        let (requests, replies) = &mut *pipes;
        requests.write_all(format!("{blob}\n").as_bytes())?;
        let mut header = String::new();
        replies.read_line(&mut header)?;
        let Some(Ok(size)) = header.trim_end().rsplit(' ').next().map(str::parse::<u64>) else {
            return Ok(Err(PARTIAL.to_owned()));
        };
        // A line end follows the content.
        let mut content = replies.take(size + 1);
        if let Err(reason) = check_size(size) {
            io::copy(&mut content, &mut io::sink())?;
            return Ok(Err(reason));
        }
        let mut bytes = vec![0; size as usize + 1];
        content.read_exact(&mut bytes)?;
        bytes.pop();
        Ok(Ok(bytes))
    }
}

impl Store for Revision {
    fn list(&self, folder: &str) -> Result<Vec<Child>, String> {
        if let Some((submodule, folder)) = self.submodule_of(folder) {
            return submodule.list(folder);
        }
        self.folders.get(folder).cloned().ok_or_else(|| "is not in that revision".to_owned())
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        if let Some((submodule, path)) = self.submodule_of(path) {
            return submodule.read(path);
        }
        let blob = self.blobs.get(path).ok_or("is not in that revision")?;
        self.read_blob(blob).map_err(|error| match error.kind() {
            // Git gives up at the first object that it cannot fetch.
            io::ErrorKind::BrokenPipe => PARTIAL.to_owned(),
            _ => format!("cannot be read from git: {error}"),
        })?
    }

    fn tracks(&self, _: &str) -> Result<bool, &'static str> {
        Ok(true)
    }
}

impl Drop for Revision {
    fn drop(&mut self) {
        // It only reads, and would otherwise wait for requests for as long as we live.
        self.reader.kill().and_then(|()| self.reader.wait()).ok();
    }
}
