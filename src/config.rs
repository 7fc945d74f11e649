//! The settings of `specmine.toml`.

use crate::words::nearest;
use anyhow::{Context, anyhow, bail};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub const FILE_NAME: &str = "specmine.toml";

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// If not empty, only what these globs match is read.
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    /// A folder of the project's own query files, laid out as ours are.
    pub queries: Option<String>,
    pub functions: Functions,
    /// An error's name and the HTTP status that it ends in.
    pub statuses: BTreeMap<String, u16>,
    /// A capability's name and its members: route prefixes (`/orders`) and file globs.
    pub capabilities: BTreeMap<String, Vec<String>>,
    /// A name in the code, and the product's own term for it.
    pub words: BTreeMap<String, String>,
    pub check: Severities,
}

/// The project's own functions, by name, where their bodies do not show what they are.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Functions {
    pub auth: Vec<String>,
    pub guard: Vec<String>,
    pub effect: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Off,
}

/// How `check` treats each kind of finding.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Severities {
    pub changed: Severity,
    pub removed: Severity,
    pub added: Severity,
    pub broken_anchor: Severity,
    pub unreadable: Severity,
    pub unexplained: Severity,
    pub misworded: Severity,
    pub moved: Severity,
    pub stale: Severity,
}

impl Default for Severities {
    fn default() -> Self {
        Severities {
            changed: Severity::Error,
            removed: Severity::Error,
            added: Severity::Error,
            broken_anchor: Severity::Error,
            unreadable: Severity::Error,
            unexplained: Severity::Warning,
            misworded: Severity::Warning,
            moved: Severity::Warning,
            stale: Severity::Warning,
        }
    }
}

impl Config {
    pub fn parse(text: &str) -> anyhow::Result<Config> {
        let config: Config = toml::from_str(text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let line = text.bytes().take(offset).filter(|&b| b == b'\n').count() + 1;
            anyhow!("line {line}: {}", with_nearest_name(error.message()))
        })?;
        config.validate()?;
        Ok(config)
    }

    fn validate(&self) -> anyhow::Result<()> {
        Globs::new(&self.include).context("in `include`")?;
        Globs::new(&self.exclude).context("in `exclude`")?;
        for (error, status) in &self.statuses {
            if !(100..600).contains(status) {
                bail!("`statuses.{error}` is {status}, which is no HTTP status");
            }
        }
        let is_plain = |c: char| c.is_alphanumeric() || " '-".contains(c);
        for (name, term) in &self.words {
            let (name, has_word) = (crate::words::code(name), name.contains(char::is_alphanumeric));
            if !has_word {
                bail!("the key {name} in `words` is no name");
            }
            let is_term = term.starts_with(char::is_alphanumeric) && !term.contains("--");
            if !is_term || !term.chars().all(is_plain) {
                bail!(
                    "the term for {name} in `words` must be words, with no marks but `'` and `-`"
                );
            }
        }
        for (name, members) in &self.capabilities {
            if !is_kebab_case(name) {
                bail!("the capability name `{name}` is not in kebab case, as `order-returns` is");
            }
            let globs: Vec<_> = members.iter().filter(|m| !m.starts_with('/')).cloned().collect();
            Globs::new(&globs).with_context(|| format!("in `capabilities.{name}`"))?;
        }
        Ok(())
    }
}

pub fn is_kebab_case(name: &str) -> bool {
    let is_allowed = |c: char| c.is_alphanumeric() && !c.is_uppercase();
    name.split('-').all(|word| !word.is_empty() && word.chars().all(is_allowed))
}

/// Serde quotes the unknown name first, then every known one.
fn with_nearest_name(message: &str) -> String {
    let mut names = message.split('`').skip(1).step_by(2);
    let what = match message {
        _ if message.starts_with("unknown field") => "key",
        _ if message.starts_with("unknown variant") => "value",
        _ => return message.to_owned(),
    };
    let unknown = names.next().unwrap_or_default();
    match nearest(unknown, names) {
        Some(known) => format!("unknown {what} `{unknown}`; did you mean `{known}`?"),
        None => message.to_owned(),
    }
}

/// Globs over root-relative paths. One that matches a folder matches all that is in it, and one
/// without a `/` matches at any depth, as in `.gitignore`.
pub struct Globs {
    set: GlobSet,
    patterns: Vec<String>,
}

impl Globs {
    pub fn new(patterns: &[String]) -> anyhow::Result<Globs> {
        let mut set = GlobSetBuilder::new();
        let mut plain = Vec::new();
        for pattern in patterns {
            let pattern = pattern.trim_end_matches('/');
            let depth = if pattern.contains('/') { "" } else { "**/" };
            let pattern = pattern.trim_start_matches("./").trim_start_matches('/');
            for inside in ["", "/**"] {
                let glob = format!("{depth}{pattern}{inside}");
                let built = GlobBuilder::new(&glob).literal_separator(true).build();
                set.add(built.map_err(|error| anyhow!("`{pattern}`: {}", error.kind()))?);
            }
            plain.push(format!("{pattern}/"));
        }
        Ok(Globs { set: set.build()?, patterns: plain })
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    pub fn matches(&self, path: &str) -> bool {
        !self.is_empty() && self.set.is_match(path)
    }

    /// Whether some glob spells out this folder's path, without wildcards.
    pub fn names_folder(&self, folder: &str) -> bool {
        let mut rests = self.patterns.iter().filter_map(|pattern| pattern.strip_prefix(folder));
        rests.any(|rest| rest.starts_with('/'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error(text: &str) -> String {
        format!("{:#}", Config::parse(text).unwrap_err())
    }

    #[test]
    fn an_unknown_name_points_to_the_nearest() {
        assert_eq!(error("\nexlude = []"), "line 2: unknown key `exlude`; did you mean `exclude`?");
        assert!(error("[check]\nbroken_anchor = 'off'").contains("mean `broken-anchor`?"));
        assert!(error("[check]\nmoved = 'warn'").contains("mean `warning`?"));
    }

    #[test]
    fn bad_values_are_named() {
        assert!(error("exclude = ['a[']").contains("`a[`"));
        assert!(error("[statuses]\nOops = 42").contains("statuses.Oops"));
        assert!(error("[capabilities]\n'../up' = []").contains("kebab case"));
    }

    #[test]
    fn globs_cover_folders() {
        let globs = Globs::new(&["legacy".into(), "src/*.gen.ts".into()]).unwrap();
        assert!(globs.matches("app/legacy/a.py") && globs.matches("src/api.gen.ts"));
        assert!(!globs.matches("src/deep/api.gen.ts"));
    }
}
