//! The agent skills of a project and its user, as a manifest, a name list or a Markdown section.

use crate::frontmatter;
use crate::load::SkillFolder;
use rustc_hash::FxHashSet;
use serde::Serialize;

const FRAMEWORK_PREFIX: &str = "gsd-";
const PUNCTUATION_ORDER: &str = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";

/// Labels in scan order. A label is its folder, below the project or, from `Global` on, the home.
const ROOTS: [(&str, Scope); 9] = [
    (".claude/skills", Scope::Project),
    (".agents/skills", Scope::Project),
    (".cursor/skills", Scope::Project),
    (".github/skills", Scope::Project),
    (".codex/skills", Scope::Project),
    ("~/.claude/skills", Scope::Global),
    ("~/.codex/skills", Scope::Global),
    (".claude/get-shit-done/skills", Scope::ImportOnly),
    (".claude/commands/gsd", Scope::LegacyCommands),
];

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scope {
    Project,
    Global,
    ImportOnly,
    LegacyCommands,
}

#[derive(Serialize)]
struct Skill {
    name: String,
    description: String,
    triggers: Vec<String>,
    path: String,
    file_path: String,
    root: &'static str,
    scope: Scope,
    installed: bool,
    deprecated: bool,
}

#[derive(Serialize)]
struct Root {
    root: &'static str,
    path: String,
    scope: Scope,
    present: bool,
    deprecated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    skill_count: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    command_count: Option<usize>,
}

/// Both lists are in scan order.
#[derive(Default)]
pub struct Inventory {
    skills: Vec<Skill>,
    roots: Vec<Root>,
}

#[derive(Serialize)]
struct Manifest<'a> {
    skills: Vec<&'a Skill>,
    roots: &'a [Root],
    installation: Installation,
    counts: Counts,
}

#[derive(Serialize)]
struct Installation {
    gsd_skills_installed: bool,
    legacy_claude_commands_installed: bool,
}

#[derive(Serialize)]
struct Counts {
    skills: usize,
    roots: usize,
}

impl Inventory {
    /// `read` is given a scope and a folder relative to that scope's top.
    pub fn scan(read: impl Fn(Scope, &str) -> SkillFolder) -> Inventory {
        let mut inventory = Inventory::default();
        for (root, scope) in ROOTS {
            let folder = read(scope, root.trim_start_matches("~/"));
            let (commands, skills) = match (folder.contents, scope) {
                (Some(contents), Scope::LegacyCommands) => (Some(contents.markdown_files), None),
                (contents, _) => (None, contents.map(|contents| contents.skills)),
            };
            inventory.roots.push(Root {
                root,
                path: folder.path.to_string_lossy().into_owned(),
                scope,
                present: folder.is_present,
                deprecated: matches!(scope, Scope::ImportOnly | Scope::LegacyCommands),
                skill_count: skills.as_ref().map(Vec::len),
                command_count: commands,
            });
            let skills = skills.into_iter().flatten();
            inventory.skills.extend(skills.map(|(name, bytes)| skill(name, &bytes, root, scope)));
        }
        inventory
    }

    pub fn manifest(&self) -> impl Serialize {
        let mut skills: Vec<&Skill> = self.skills.iter().collect();
        skills.sort_by_cached_key(|skill| (skill.root, dictionary_order(&skill.name)));
        let installation = Installation {
            gsd_skills_installed: skills.iter().any(|it| it.name.starts_with(FRAMEWORK_PREFIX)),
            legacy_claude_commands_installed: self
                .roots
                .iter()
                .any(|it| it.command_count > Some(0)),
        };
        let counts = Counts { skills: skills.len(), roots: self.roots.len() };
        Manifest { skills, roots: &self.roots, installation, counts }
    }

    pub fn names(&self) -> String {
        self.first_of_each_name(|skill| skill.installed)
            .map(|it| format!("{}\n", it.name))
            .collect()
    }

    pub fn markdown(&self) -> String {
        let is_own =
            |it: &Skill| it.scope == Scope::Project && !it.path.starts_with(FRAMEWORK_PREFIX);
        let cell = |text: &str| text.replace('|', "\\|").replace('\n', " ");
        let row = |Skill { name, description, root, file_path, .. }: &Skill| {
            format!("| {} | {} | `{root}/{file_path}` |\n", cell(name), cell(description))
        };
        let rows: String = self.first_of_each_name(is_own).map(row).collect();
        let table = if rows.is_empty() {
            "No project skills found. Add skills to any of: `.claude/skills/`, \
             `.agents/skills/`, `.cursor/skills/`, `.github/skills/`, or \
             `.codex/skills/` with a `SKILL.md` index file.\n"
        } else {
            "| Skill | Description | Path |\n|-------|-------------|------|\n"
        };
        format!(
            "<!-- GSD:skills-start source:skills/ -->\n\n## Project Skills\n\n\
             {table}{rows}<!-- GSD:skills-end -->\n"
        )
    }

    fn first_of_each_name(&self, keep: impl Fn(&Skill) -> bool) -> impl Iterator<Item = &Skill> {
        let mut seen = FxHashSet::default();
        self.skills.iter().filter(move |skill| keep(skill) && seen.insert(&skill.name))
    }
}

fn skill(folder: String, bytes: &[u8], root: &'static str, scope: Scope) -> Skill {
    let text = frontmatter::normalize(bytes);
    let (keys, body) = frontmatter::split(&text);
    Skill {
        name: keys.value("name").unwrap_or_else(|| folder.clone()),
        description: keys.prose("description").unwrap_or_default(),
        triggers: body.lines().filter_map(trigger).map(str::to_owned).collect(),
        file_path: format!("{folder}/SKILL.md"),
        path: folder,
        root,
        scope,
        installed: scope != Scope::ImportOnly,
        deprecated: scope == Scope::ImportOnly,
    }
}

fn trigger(line: &str) -> Option<&str> {
    fn after<'t>(word: &str, text: &'t str) -> Option<&'t str> {
        let (start, rest) = text.split_at_checked(word.len())?;
        start.eq_ignore_ascii_case(word).then_some(rest)
    }
    let spaced = after("trigger", line)?.strip_prefix([' ', '\t'])?;
    Some(after("when:", spaced.trim_start_matches([' ', '\t']))?.trim()).filter(|it| !it.is_empty())
}

fn dictionary_order(name: &str) -> (Vec<(u8, usize)>, Vec<bool>) {
    let rank = |c: char| match PUNCTUATION_ORDER.find(c) {
        Some(position) => (0, position),
        None if c.is_ascii_alphanumeric() => (1, c as usize),
        None => (2, c as usize),
    };
    let ranks = name.chars().flat_map(char::to_lowercase).map(rank).collect();
    (ranks, name.chars().map(char::is_uppercase).collect())
}
