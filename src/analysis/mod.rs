//! The pipeline. Each stage runs once, when something first asks for its result.

mod hazards;
mod mine;
pub mod stopwatch;
mod survey;

pub use hazards::Hazard;
pub use survey::*;

use crate::cache::{Cache, Key, Packs, facts_key, journal_key};
use crate::config::Config;
use crate::entry::{self, EntryPoints};
use crate::extract::{Extractor, Queries};
use crate::group::Units;
use crate::ir::Language;
use crate::library::Library;
use crate::link::{self, File, Program};
use crate::load::{Document, Inputs, Role, SourceFile, Sources};
use crate::model::{Capability, Gap, Mined};
use crate::{group, spec};
use indicatif::ProgressBar;
use mine::{Miner, Paths};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::OnceLock;

/// What helps a run along and never changes its result.
pub struct Aids {
    pub cache: Option<Cache>,
    pub progress: ProgressBar,
}

pub struct Analysis {
    pub program: Program,
    pub library: Library,
    pub config: Config,
    /// What was not code, or not read. Its files and documents have moved into `program`.
    pub sources: Sources,
    pub max_files: Option<usize>,
    /// Where the results of the last run on this project are.
    journal: Option<(Cache, Key)>,
    entries: OnceLock<EntryPoints>,
    paths: OnceLock<Paths>,
    mined: OnceLock<Mined>,
    units: OnceLock<Units>,
    capabilities: OnceLock<Vec<Capability>>,
}

impl Analysis {
    /// Extracts and links. Only a bad query or model fails: a bad source file becomes a gap.
    pub fn new(inputs: Inputs, aids: &Aids) -> anyhow::Result<Analysis> {
        let queries = Queries::new(&inputs.sources, &inputs.user_queries)?;
        let digests = query_digests(&inputs.sources.files, &queries);
        let journal = aids.cache.clone().map(|cache| (cache, journal_key(&inputs, &digests)));
        let Inputs { mut sources, user_queries, config, max_files } = inputs;
        let files = extract(std::mem::take(&mut sources.files), &queries, aids);
        let (library, stubs) = library_for(&files, &user_queries, &queries)?;
        stopwatch::lap("extract");
        let program = link::link(files, stubs, std::mem::take(&mut sources.documents));
        stopwatch::lap("link");
        Ok(Analysis {
            program,
            library,
            config,
            sources,
            max_files,
            journal,
            entries: OnceLock::new(),
            paths: OnceLock::new(),
            mined: OnceLock::new(),
            units: OnceLock::new(),
            capabilities: OnceLock::new(),
        })
    }

    pub fn entries(&self) -> &EntryPoints {
        let find = || stopwatch::after("entry", entry::find(&self.program, &self.config));
        self.entries.get_or_init(find)
    }

    fn miner(&self) -> Miner<'_> {
        let Analysis { program, library, config, max_files, journal, .. } = self;
        Miner { program, library, entries: self.entries(), config, max_files: *max_files, journal }
    }

    pub fn mined(&self) -> &Mined {
        self.mined.get_or_init(|| {
            let (paths, mined) = stopwatch::after("mine", self.miner().mine());
            self.paths.get_or_init(|| paths);
            crate::load::trace_rows(self.library.usage());
            mined
        })
    }

    /// What each entry point takes and gives, in full. A caller that needs `mined` too asks for
    /// this first.
    pub fn descriptions(&self) -> Vec<crate::contract::Description> {
        let (paths, (mined, descriptions)) = stopwatch::after("mine", self.miner().describe());
        self.paths.get_or_init(|| paths);
        self.mined.get_or_init(|| mined);
        descriptions
    }

    /// These come with `mined`, so a caller that needs both asks for that first.
    pub fn paths(&self) -> &Paths {
        self.paths.get_or_init(|| stopwatch::after("paths", self.miner().paths()))
    }

    pub fn units(&self) -> &Units {
        let find = || Units::find(&self.program, self.entries(), self.mined(), &self.config);
        self.units.get_or_init(|| stopwatch::after("units", find()))
    }

    pub fn capabilities(&self) -> &[Capability] {
        self.capabilities.get_or_init(|| self.group())
    }

    /// The capabilities, made afresh for a caller that wants to own them.
    pub fn group(&self) -> Vec<Capability> {
        let (entries, units, mined) = (self.entries(), self.units(), self.mined());
        let grouped = group::capabilities(&self.program, entries, units, mined, spec::line_count);
        stopwatch::after("capabilities", grouped)
    }

    /// The gaps of the stages that have run, sorted.
    pub fn gaps(&self) -> Vec<Gap> {
        let mut gaps = self.sources.gaps.clone();
        // A fault in a test costs an anchor at most, and test data is often broken on purpose.
        for file in self.program.files.iter().filter(|file| file.source.role != Role::Test) {
            gaps.extend(file.facts.problems.iter().map(|problem| Gap {
                file: file.source.path.clone(),
                line: problem.line,
                reason: problem.reason.clone(),
            }));
        }
        gaps.extend(self.entries.get().into_iter().flat_map(|found| found.gaps.clone()));
        gaps.sort();
        gaps.dedup();
        gaps
    }
}

/// The models of the project's languages, and the stubs of the libraries that it imports.
fn library_for(
    files: &[File],
    user_files: &[Document],
    queries: &Queries,
) -> anyhow::Result<(Library, Vec<File>)> {
    let mut languages: Vec<_> = files.iter().map(|file| file.source.language).collect();
    languages.sort_unstable();
    languages.dedup();
    let mut library = Library::new(&languages, user_files)?;
    let needed_by = |library: &mut Library, files: &[File]| {
        let code = files.iter().filter(|file| file.source.role != Role::Test);
        library
            .note_imports(&code.map(|file| (file.source.language, &file.facts)).collect::<Vec<_>>())
    };
    let mut stubs: Vec<File> = Vec::new();
    let mut needed = needed_by(&mut library, files);
    while !needed.is_empty() {
        let read = |source| File { facts: Extractor::default().extract(queries, &source), source };
        let new: Vec<File> = needed.into_par_iter().map(read).collect();
        for stub in &new {
            if let Some(problem) = stub.facts.problems.first() {
                let (path, line) = (&stub.source.path, problem.line.unwrap_or(1));
                anyhow::bail!("{path}:{line}: {}", problem.reason);
            }
        }
        needed = needed_by(&mut library, &new);
        stubs.extend(new);
    }
    Ok((library, stubs))
}

/// `collect` keeps path order on any number of threads.
fn extract(sources: Vec<SourceFile>, queries: &Queries, aids: &Aids) -> Vec<File> {
    aids.progress.set_length(sources.len() as u64);
    aids.progress.reset();
    let cached = aids.cache.as_ref().map(|cache| {
        let keys = facts_keys(&sources, queries);
        (Packs::open(cache, &keys), keys)
    });
    let extract_one = |extractor: &mut Extractor, (at, source): (usize, SourceFile)| {
        let mut extract = || extractor.extract(queries, &source);
        let facts = match &cached {
            Some((packs, keys)) => packs.facts(keys[at], extract),
            None => extract(),
        };
        aids.progress.inc(1);
        let mut source = source;
        crate::extract::mask_text(&mut source.text, &facts.secrets);
        File { source, facts }
    };
    let sources = sources.into_par_iter().enumerate().with_max_len(16);
    let files = sources.map_init(Extractor::default, extract_one).collect();
    if let Some((packs, _)) = cached {
        packs.save();
    }
    files
}

fn query_digests(sources: &[SourceFile], queries: &Queries) -> BTreeMap<Language, [u8; 32]> {
    let mut digests = BTreeMap::new();
    for source in sources {
        digests.entry(source.language).or_insert_with(|| queries.digest(source.language));
    }
    digests
}

fn facts_keys(sources: &[SourceFile], queries: &Queries) -> Vec<Key> {
    let digests = query_digests(sources, queries);
    sources.par_iter().map(|source| facts_key(source, &digests[&source.language])).collect()
}
