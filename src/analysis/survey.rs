//! All that specs and drift need from an analysis, as plain data that can be cached whole.

use super::hazards::{self, Hazard};
use super::{Aids, Analysis};
use crate::cache::survey_key;
use crate::coverage::Understood;
use crate::ir::{DeclKind, Name, Span};
use crate::link::{DeclRef, File, Program};
use crate::load::{Document, Inputs, Role, SourceFile, Sources};
use crate::model::{Block, Capability, Gap, Level, Traces};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub struct Survey {
    pub capabilities: Vec<Capability>,
    /// For each of `blocks`, in order.
    pub links: Vec<Links>,
    /// The named declarations outside tests, which anchors may name.
    pub symbols: Vec<Symbol>,
    pub traces: Traces,
    pub gaps: Vec<Gap>,
    pub hazards: Vec<Hazard>,
    pub understood: Understood,
    pub entrances: Vec<Entrance>,
    /// By position in `Codebase::files`: where the text holds secrets.
    secrets: Vec<(usize, Vec<Span>)>,
    /// The limit on files, if it left any unread.
    pub max_files: Option<usize>,
}

/// Who may use an entry point. A route for any method has one for each method that differs.
#[derive(Clone, Serialize, Deserialize)]
pub struct Entrance {
    pub app: String,
    /// As in `Block::entries`.
    pub entry: String,
    pub method: Option<String>,
    pub level: Level,
    pub needs: Vec<String>,
    pub checks: Vec<String>,
}

/// Positions in `Survey::blocks`. Unlike a block's own links, they cross capabilities.
#[derive(Default, Serialize, Deserialize)]
pub struct Links {
    pub depends_on: Vec<usize>,
    pub triggers: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct Symbol {
    /// A position in `Codebase::files`.
    pub file: usize,
    /// The type or namespace that it is in, if any.
    pub owner: Name,
    pub name: Name,
    pub line: u32,
    pub end_line: u32,
    pub is_called: bool,
}

/// A survey, with the text that it was made from.
pub struct Codebase {
    pub survey: Survey,
    pub files: Vec<SourceFile>,
    pub documents: Vec<Document>,
}

impl Survey {
    fn new(analysis: &Analysis, capabilities: Vec<Capability>) -> Survey {
        let ids = || capabilities.iter().flat_map(|c| &c.blocks).map(|block| block.id.as_str());
        let positions: FxHashMap<&str, usize> = ids().zip(0..).collect();
        let placed =
            |ids: &[String]| ids.iter().flat_map(|id| positions.get(&**id)).copied().collect();
        let mut links: Vec<Links> = ids().map(|_| Links::default()).collect();
        for block in &analysis.mined().blocks {
            if let Some(&at) = positions.get(block.id.as_str()) {
                let (depends_on, triggers) = (placed(&block.depends_on), placed(&block.triggers));
                links[at] = Links { depends_on, triggers };
            }
        }
        let max_files = analysis.max_files.filter(|_| !analysis.mined().deferred.is_empty());
        let secrets = analysis.program.files.iter().map(|it| it.facts.secrets.clone()).enumerate();
        let mut gaps = analysis.gaps();
        let hazards = hazards::find(&analysis.program, &capabilities, &gaps);
        // A hazard may name the cause of a file's syntax errors.
        gaps.retain(|gap| !hazards.iter().any(|it| it.is_conflict() && it.gap.file == gap.file));
        gaps.extend(hazards.iter().map(|hazard| hazard.gap.clone()));
        gaps.sort();
        gaps.dedup();
        Survey {
            max_files,
            links,
            symbols: symbols(&analysis.program),
            gaps,
            hazards,
            traces: analysis.mined().traces.clone(),
            understood: analysis.paths().coverage.understood,
            entrances: entrances(analysis),
            secrets: secrets.filter(|(_, spans)| !spans.is_empty()).collect(),
            capabilities,
        }
    }

    /// Every block, with the capability that grouping put it in.
    pub fn blocks(&self) -> impl Iterator<Item = (&Capability, &Block)> {
        self.capabilities.iter().flat_map(|group| group.blocks.iter().map(move |b| (group, b)))
    }
}

fn entrances(analysis: &Analysis) -> Vec<Entrance> {
    let mut entrances = Vec::new();
    for (entry, access) in analysis.entries().entries.iter().zip(&analysis.paths().access) {
        let whole = access.methods.is_empty().then_some((None, access));
        let each = access.methods.iter().map(|(method, access)| (Some(method.clone()), access));
        entrances.extend(whole.into_iter().chain(each).map(|(method, access)| Entrance {
            app: entry.app.clone(),
            entry: entry.label(),
            method,
            level: access.level,
            needs: access.needs.clone(),
            checks: access.checks.iter().map(|check| check.name.clone()).collect(),
        }));
    }
    entrances
}

fn symbols(program: &Program) -> Vec<Symbol> {
    let owner = |at: DeclRef| {
        let parent = program.class_of(at).or(program[at].parent.map(|id| at.file.decl(id)));
        parent.map(|parent| program[parent].name.clone()).unwrap_or_default()
    };
    let files = program.file_ids().filter(|&file| program[file].source.role != Role::Test);
    let decls = files.flat_map(|file| program[file].facts.decl_ids().map(move |id| file.decl(id)));
    decls
        .filter(|&at| !program[at].name.is_empty() && program[at].kind != DeclKind::Variant)
        .map(|at| Symbol {
            file: at.file.0 as usize,
            owner: owner(at),
            name: program[at].name.clone(),
            line: program[at].line,
            end_line: program[at].end_line,
            is_called: program[at].kind.is_callable() && program.is_called_outside_tests(at),
        })
        .collect()
}

impl Codebase {
    /// Where nothing has changed since an earlier run, this parses and links nothing.
    pub fn new(inputs: Inputs, aids: &Aids) -> anyhow::Result<Codebase> {
        let cache = aids.cache.as_ref().map(|cache| (cache, survey_key(&inputs)));
        if let Some(survey) = cache.and_then(|(cache, key)| cache.get::<Survey>(key)) {
            let Sources { mut files, documents, .. } = inputs.sources;
            for (file, spans) in &survey.secrets {
                crate::extract::mask_text(&mut files[*file].text, spans);
            }
            return Ok(Codebase { survey, files, documents });
        }
        // Never freed: the process is about to end, and that would only take time.
        let analysis = Box::leak(Box::new(Analysis::new(inputs, aids)?));
        let survey = Survey::new(analysis, analysis.group());
        if let Some((cache, key)) = cache {
            cache.put(key, &survey);
        }
        let program = &mut analysis.program;
        let take_source = |file: &mut File| {
            let text = std::mem::take(&mut file.source.text);
            SourceFile { text, ..file.source.clone() }
        };
        let files = program.files.iter_mut().map(take_source).collect();
        Ok(Codebase { survey, files, documents: std::mem::take(&mut program.documents) })
    }

    /// For a command that needs the analysis too.
    pub fn of(analysis: &Analysis) -> Codebase {
        let program = &analysis.program;
        let files = program.files.iter().map(|file| file.source.clone()).collect();
        let survey = Survey::new(analysis, analysis.capabilities().to_vec());
        Codebase { survey, files, documents: program.documents.clone() }
    }

    /// The text of a source file or a document.
    pub fn text(&self, path: &str) -> Option<&str> {
        let file = self.files.binary_search_by(|file| file.path.as_str().cmp(path));
        let document = || self.documents.iter().find(|document| document.path == path);
        file.ok().map(|at| self.files[at].text.as_str()).or_else(|| Some(&document()?.text))
    }
}
