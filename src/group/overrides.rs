//! The capabilities that `specmine.toml` names.

use crate::config::{Config, Globs};

pub struct Overrides<'c> {
    /// Route prefixes, the longest first, each with its capability.
    prefixes: Vec<(&'c str, &'c str)>,
    globs: Vec<(Globs, &'c str)>,
}

impl<'c> Overrides<'c> {
    pub fn new(config: &'c Config) -> Self {
        let (mut prefixes, mut globs) = (Vec::new(), Vec::new());
        for (name, members) in &config.capabilities {
            let (routes, files): (Vec<&String>, Vec<&String>) =
                members.iter().partition(|it| it.starts_with('/'));
            prefixes.extend(
                routes.into_iter().map(|route| (route.trim_end_matches('/'), name.as_str())),
            );
            // Parsing the configuration has already refused a bad glob.
            let files: Vec<String> = files.into_iter().cloned().collect();
            globs.extend(Globs::new(&files).ok().map(|set| (set, name.as_str())));
        }
        prefixes.sort_by_key(|(prefix, _)| std::cmp::Reverse(prefix.len()));
        Overrides { prefixes, globs }
    }

    pub fn of_route(&self, path: &str) -> Option<&'c str> {
        let covers = |prefix: &str| {
            path.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        self.prefixes.iter().find(|(prefix, _)| covers(prefix)).map(|(_, name)| *name)
    }

    pub fn of_file(&self, path: &str) -> Option<&'c str> {
        self.globs.iter().find(|(globs, _)| globs.matches(path)).map(|(_, name)| *name)
    }
}
