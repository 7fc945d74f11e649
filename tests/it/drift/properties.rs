//! Seeded random edits: harmless ones change no fingerprint, and mining never loses human text.

use super::accept;
use crate::library::*;
use crate::pages::shared_files;
use crate::project::Project;
use std::collections::BTreeSet;

const SEEDS: u64 = 8;

/// A drift page, and the locals, parameters, functions, constants and files in it.
const RENAMABLE: [(&str, &[&str]); 5] = [
    ("express", &["loan", "isWanted", "MAX_RENEWALS", "policy", "service", "requireMember", "req"]),
    ("fastapi", &["visit", "cancellation_fee", "cancel_visit", "models", "VISITS"]),
    ("net-http", &["p", "ok", "s", "Ship", "shipParcel", "service", "mux", "err"]),
    ("spring", &["membership", "memberships", "freeze", "MembershipController"]),
    ("axum", &["all", "auction", "STEP", "bid", "place_bid", "app"]),
];

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ (mixed >> 31)) as usize % bound
    }

    pub fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) == 0
    }
}

fn fingerprints(files: &[(String, String)]) -> BTreeSet<String> {
    let project = Project::new(&[]);
    files.iter().for_each(|(path, text)| project.write(path, text));
    project.succeed(&["mine", "--all"]);
    let rule = |line: &str| Some(line.strip_prefix("<!-- rule: ")?[1..12].to_owned());
    project.specs().values().flat_map(|spec| spec.lines().filter_map(rule)).collect()
}

/// Replaces a whole word. Strings are left alone, except for the paths of imports.
fn rename(text: &str, old: &str, new: &str) -> String {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut renamed = String::new();
    for (at, piece) in text.split_inclusive('"').enumerate() {
        let is_code = at % 2 == 0 || piece.starts_with("./");
        for word in piece.split_inclusive(|c| !is_word(c)) {
            let bare = word.trim_end_matches(|c| !is_word(c));
            renamed.extend([if is_code && bare == old { new } else { bare }, &word[bare.len()..]]);
        }
    }
    renamed
}

/// Blank lines, comments, and line breaks after opening brackets.
fn reformat(path: &str, text: &str, random: &mut Random) -> String {
    let comment = if path.ends_with(".py") { "# A note." } else { "// A note." };
    let mut lines = Vec::new();
    for line in text.lines() {
        let indent = &line[..line.len() - line.trim_start().len()];
        match random.below(6) {
            0 => lines.extend([String::new(), line.to_owned()]),
            1 => lines.extend([format!("{indent}{comment}"), line.to_owned()]),
            2 if !line.contains("()") => {
                lines.push(line.replacen('(', &format!("(\n{indent}    "), 1))
            }
            _ => lines.push(line.to_owned()),
        }
    }
    lines.join(if random.one_in(2) { "\r\n" } else { "\n" }) + "\n"
}

/// Moves one top-level function to the end of its file.
fn move_a_function(text: &str, random: &mut Random) -> String {
    let starts = ["def ", "func ", "fn ", "pub fn ", "async fn ", "function ", "export function "];
    let mut chunks: Vec<&str> =
        text.trim_end().split("\n\n").map(|c| c.trim_matches('\n')).collect();
    let is_function = |at: &usize| starts.iter().any(|start| chunks[*at].starts_with(start));
    let functions: Vec<usize> = (0..chunks.len()).filter(is_function).collect();
    if !functions.is_empty() {
        let moved = chunks.remove(functions[random.below(functions.len())]);
        chunks.push(moved);
    }
    chunks.join("\n\n") + "\n"
}

#[test]
fn renaming_reformatting_and_moving_change_no_fingerprint() {
    for (page, names) in RENAMABLE {
        let original = shared_files(&format!("drift/{page}.md"));
        let expected = fingerprints(&original);
        assert!(expected.len() >= 3, "{page} has too few rules to show anything");
        for seed in 0..SEEDS {
            let random = &mut Random(seed);
            let renames = names.iter().filter(|_| random.one_in(2));
            let renames: Vec<_> =
                renames.zip('a'..).map(|(old, c)| (old, format!("{}z{c}", &old[..1]))).collect();
            let mut files = original.clone();
            let is_code = |path: &str| {
                [".ts", ".py", ".go", ".java", ".rs"].iter().any(|e| path.ends_with(e))
            };
            for (path, text) in files.iter_mut().filter(|(path, _)| is_code(path)) {
                for (old, new) in &renames {
                    *path = path.replace(&format!("/{old}."), &format!("/{new}."));
                    *text = rename(text, old, new);
                }
                *text = reformat(path, &move_a_function(text, random), random);
            }
            assert_eq!(fingerprints(&files), expected, "{page}, seed {seed}: {renames:?}");
        }
    }
}

/// Rewords, or adds to, a few lines of a spec, and gives back the words that it put in.
fn scribble(spec: &str, random: &mut Random, round: usize) -> (String, Vec<String>) {
    let (mut lines, mut words) = (Vec::new(), Vec::new());
    let mut is_in_comment = false;
    for (at, line) in spec.lines().enumerate() {
        let word = format!("human{round}x{at}x");
        let is_ours = ["###", "- **", "The system"].iter().any(|start| line.starts_with(start));
        let is_gap = line.is_empty() && at > 3;
        is_in_comment = (is_in_comment || line.starts_with("<!--")) && !line.contains("-->");
        lines.push(match random.below(16) {
            _ if is_in_comment => line.to_owned(),
            0..=2 if is_ours => format!("{line} {word}"),
            0 if is_gap => format!("\nA remark --> {word}.\n"),
            1 if is_gap => format!("\n<!-- {word} -->\n"),
            2 if is_gap => format!("\n> {word}\n"),
            3 if is_gap => format!("\n```\n### Requirement: {word}\n\n```\n"),
            4 if is_gap => format!("\n<!-- uncertainty: {word} -->\n"),
            _ => line.to_owned(),
        });
        words.extend(lines[at].contains(&word).then_some(word));
    }
    (lines.join("\n") + "\n", words)
}

#[test]
fn mining_again_never_loses_human_text() {
    let all_edits: [fn(&Project); 7] = [
        raise_the_limit,
        rename_renew,
        remove_closing,
        |project| add_route(project, NEW_LOAN_ROUTE),
        |project| project.replace(SERVICE, HOLDS_GUARD, ""),
        |project| project.replace(SERVICE, "402", "403"),
        |project| project.replace(SERVICE, "= LoanStatus.Renewed", "= LoanStatus.Open"),
    ];
    for seed in 0..SEEDS {
        let random = &mut Random(seed);
        let project = library();
        project.succeed(&["mine", "--all", "--layout", ["openspec", "flat"][seed as usize % 2]]);
        let mut edits = all_edits.to_vec();
        let mut written = Vec::new();
        for round in 0..4 {
            let (spec, words) = scribble(&project.read(LOANS), random, round);
            project.write(LOANS, spec);
            written.extend(words);
            edits.remove(random.below(edits.len()))(&project);
            accept(&project);
            let spec = project.read(LOANS);
            let lost: Vec<_> = written.iter().filter(|word| !spec.contains(*word)).collect();
            assert!(lost.is_empty(), "seed {seed}, round {round} lost {lost:?}:\n{spec}");
        }
        assert!(!written.is_empty());
    }
}
