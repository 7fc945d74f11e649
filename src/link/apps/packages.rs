//! What the manifests above a file say about a package, and which apps build on which.

use super::manifest::{Kind, Requirement, Version, normal_name};
use crate::link::paths::folders_above;
use crate::link::{App, FileId, Program};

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
        let mut next = 0;
        while let Some(&user) = all.get(next) {
            for used in self
                .apps
                .iter()
                .filter(|it| user.requirements.iter().any(|need| need.is_met_by(it)))
            {
                if all.iter().all(|it| it.folder != used.folder) {
                    all.push(used);
                }
            }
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

impl Requirement {
    fn is_met_by(&self, app: &App) -> bool {
        match self.kind {
            Kind::Used => self.package.eq_ignore_ascii_case(&app.name) || self.spelled == app.name,
            Kind::Project => {
                // An accessor spells `order-core` as `orderCore`.
                let plain = |it: &str| it.to_lowercase().replace(['-', '_'], "");
                let path = plain(self.spelled.trim_start_matches(':')).replace(':', "/");
                format!("/{}", plain(&app.folder)).ends_with(&format!("/{path}"))
            }
            Kind::Pinned | Kind::Implied => false,
        }
    }
}
