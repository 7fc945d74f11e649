//! Chooses the files of the manifest: as many as the depth allows, most relevant first.

use crate::link::FileId;
use crate::load::is_manifest;
use crate::plan::manifest::{Manifest, ReadFile};
use crate::plan::naming;
use crate::plan::settings::Depth;
use crate::plan::study::Study;
use rustc_hash::FxHashSet;

/// The best of the ranking are read whatever the draft cites.
const ALWAYS_READ: usize = 5;

fn size(depth: Depth) -> (usize, usize) {
    match depth {
        Depth::Shallow => (5, 10),
        Depth::Medium => (20, 30),
        Depth::Deep => (50, 300),
    }
}

impl Study<'_> {
    /// Not if the task was edited since, or a note leads to a file that the manifest lacks.
    pub fn can_draft_from(&self, manifest: &Manifest) -> bool {
        let is_other_task = !manifest.task_input.is_empty()
            && naming::title(&manifest.task_input) != naming::title(&self.input.task);
        let lacks_a_change =
            self.changes.iter().any(|change| !manifest.lists(self.path(change.file)));
        let follows_notes = !self.input.notes.is_empty();
        !manifest.files.is_empty() && if follows_notes { !lacks_a_change } else { !is_other_task }
    }

    /// A revision keeps what was read `so_far`, which earlier drafts cite. The caller stamps the
    /// result.
    pub fn discover(&self, so_far: Option<Manifest>) -> Manifest {
        let mut manifest = so_far.filter(|_| !self.input.notes.is_empty()).unwrap_or_default();
        manifest.task_input = self.input.task.lines().next().unwrap_or_default().to_owned();
        if self.ranking.finds_nothing() && self.operation.is_none() && manifest.files.is_empty() {
            manifest.notes = Some("no relevant code found".to_owned());
            return manifest;
        }
        let earlier = std::mem::replace(&mut manifest.files, self.files_to_read());
        let kept: Vec<ReadFile> =
            earlier.into_iter().filter(|file| !manifest.lists(&file.path)).collect();
        manifest.files.extend(kept);
        manifest.notes = None;
        manifest.observations = self.observations(&manifest);
        manifest
    }

    fn files_to_read(&self) -> Vec<ReadFile> {
        let (fewest, most) = size(self.input.depth);
        let paths =
            |files: &[FileId]| files.iter().map(|file| self.path(*file)).collect::<Vec<_>>();
        let ranked = paths(&self.ranking.order);
        let changing: Vec<FileId> = self.changes.iter().map(|change| change.file).collect();
        let cited = self.files_cited();

        let mut wanted = paths(&changing);
        wanted.extend(
            self.guides.iter().map(|guide| guide.path.as_str()).chain(self.package_manifest()),
        );
        wanted.extend(ranked.iter().take(ALWAYS_READ));
        wanted.extend(cited.iter().map(String::as_str));
        if self.input.depth == Depth::Deep {
            wanted.extend(paths(&self.connected()));
        }
        let (connected, nearby) = (paths(&self.connected()), self.nearby());
        let spare =
            ranked.iter().take(fewest / 2).chain(&connected).chain(&ranked).chain(&nearby).copied();

        let mut seen = FxHashSet::default();
        let mut is_fresh =
            |path: &&str| super::rank::is_citable(path) && seen.insert(path.to_string());
        let mut chosen: Vec<&str> = wanted.into_iter().filter(&mut is_fresh).take(most).collect();
        chosen.extend(spare.filter(is_fresh).take(fewest.saturating_sub(chosen.len())));
        chosen.sort_by_cached_key(|path| {
            ranked.iter().position(|other| other == path).unwrap_or(usize::MAX)
        });
        let entity = self.changes.iter().find(|change| change.why == super::changes::Why::Entity);
        chosen.sort_by_key(|path| entity.is_none_or(|entity| *path != self.path(entity.file)));
        chosen
            .into_iter()
            .filter_map(|path| Some(ReadFile::whole(path, self.text_of(path)?)))
            .collect()
    }

    fn text_of(&self, path: &str) -> Option<&str> {
        let document =
            || self.guides.iter().chain(&self.program.documents).find(|it| it.path == path);
        let source = self.file_at(path).map(|file| self.program[file].source.text.as_str());
        source.or_else(|| document().map(|it| it.text.as_str()))
    }

    /// That of the package which the first change is in.
    fn package_manifest(&self) -> Option<&str> {
        let folder = &self.program.app_of(self.changes.first()?.file).folder;
        let is_own = |path: &&str| {
            let (parent, name) = path.rsplit_once('/').unwrap_or(("", path));
            parent == folder && is_manifest(name)
        };
        self.program.documents.iter().map(|document| document.path.as_str()).find(is_own)
    }

    /// The files that call what changes, and those that it calls, nearest first.
    fn connected(&self) -> Vec<FileId> {
        let places = self.changes.iter().filter_map(|change| change.place);
        let near = |place| {
            self.above(place)
                .into_iter()
                .chain(self.below(place).into_iter().filter(|it| it.1 <= 2))
        };
        let mut functions: Vec<_> = places.flat_map(near).collect();
        functions.sort_by_key(|(_, distance)| *distance);
        functions.into_iter().map(|(function, _)| function.file).collect()
    }

    /// Every source file, by how much of its path it shares with the first change.
    fn nearby(&self) -> Vec<&str> {
        let own = self.changes.first().map_or("", |change| self.path(change.file));
        let mut paths: Vec<&str> =
            self.program.files.iter().map(|file| file.source.path.as_str()).collect();
        paths.sort_by_cached_key(|path| {
            std::cmp::Reverse(
                path.split('/').zip(own.split('/')).take_while(|(a, b)| a == b).count(),
            )
        });
        paths
    }
}
