//! What the manifests above a file say about a package, and which apps build on which.

use super::manifest::{Kind, Requirement, Version, normal_name};
use crate::link::paths::{closeness, folders_above};
use crate::link::{App, FileId, Program};
use rustc_hash::{FxHashMap, FxHashSet};

impl Program {
    /// The lowest major and minor version that the nearest manifest which names `package` allows.
    /// A Java package is an artifact, or `spring-boot`; a Go module's path has no `/v2`.
    pub fn version_of(&self, file: FileId, package: &str) -> Option<(u32, u32)> {
        for app in self.apps_above(file) {
            let named: Vec<_> = self.requirements(app, file, package).collect();
            let lowest = named.iter().filter_map(|it| match it.version {
                Version::From(major, minor) => Some((major, minor)),
                _ => None,
            });
            let lowest = lowest.max();
            if lowest.is_some() || named.iter().any(|it| matches!(it.version, Version::Any)) {
                return lowest;
            }
        }
        None
    }

    /// Whether a manifest above the file, or that of an app which it builds on, requires `package`.
    pub fn depends_on(&self, file: FileId, package: &str) -> bool {
        let mut apps = self.apps_above(file).chain(self.apps_used_by(self.app_of(file)));
        apps.any(|app| self.requirements(app, file, package).any(|it| it.kind != Kind::Pinned))
    }

    /// An app, and then those of the repository that it depends on, nearest first.
    pub fn apps_used_by<'p>(&'p self, app: &'p App) -> Vec<&'p App> {
        let mut all = vec![app];
        let (mut seen, mut next) = (FxHashSet::default(), 0);
        while let Some(&user) = all.get(next) {
            let used = user.uses.iter().filter(|it| seen.insert(**it)).map(|it| &self.apps[*it]);
            all.extend(used.filter(|it| it.folder != app.folder));
            next += 1;
        }
        all
    }

    fn apps_above(&self, file: FileId) -> impl Iterator<Item = &App> {
        let at = |folder: &str| self.apps.binary_search_by(|app| (*app.folder).cmp(folder)).ok();
        folders_above(&self[file].source.path).filter_map(at).map(|it| &self.apps[it])
    }

    fn requirements<'p>(
        &self,
        app: &'p App,
        file: FileId,
        package: &str,
    ) -> impl Iterator<Item = &'p Requirement> + use<'p> {
        let language = self.language(file);
        let package = normal_name(language, package);
        app.requirements.iter().filter(move |it| it.language == language && it.package == package)
    }
}

/// The positions of the apps that each app's own manifest depends on.
pub fn uses(apps: &[App]) -> Vec<Vec<usize>> {
    // A Gradle accessor spells `order-core` as `orderCore`.
    let plain = |name: &str| name.to_lowercase().replace(['-', '_'], "");
    let names: FxHashMap<_, _> =
        apps.iter().enumerate().map(|(at, app)| (plain(&app.name), at)).collect();
    let folders: Vec<_> = apps.iter().map(|app| format!("/{}", plain(&app.folder))).collect();
    let provider = |user: usize, need: &Requirement| match need.kind {
        Kind::Used => names.get(&plain(&need.package)).copied(),
        Kind::Project => {
            let path =
                format!("/{}", plain(need.spelled.trim_start_matches(':')).replace(':', "/"));
            let fitting = (0..apps.len()).filter(|at| folders[*at].ends_with(&path));
            fitting.max_by_key(|at| closeness(&folders[*at], &folders[user]))
        }
        Kind::Pinned | Kind::Implied => None,
    };
    let used_by =
        |user: usize| apps[user].requirements.iter().filter_map(|it| provider(user, it)).collect();
    (0..apps.len()).map(used_by).collect()
}
