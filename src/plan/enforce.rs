//! The citation enforcer: a plan may speak only of files and lines in its manifest.

use super::citations::{Citation, Finder};
use super::manifest::Manifest;
use super::markdown;
use crate::frontmatter;
use serde::Serialize;

const CHECKED: [&str; 4] =
    ["## Codebase analysis", "## Architecture", "## Endpoint", "## Endpoints"];
const DECISIONS: &str = "### Decisions + reasoning";

#[derive(Debug, Serialize)]
pub struct Violation {
    pub section: &'static str,
    pub kind: &'static str,
    /// The citation or the claim.
    pub text: String,
}

pub fn enforce(plan: &str, manifest: &Manifest) -> Vec<Violation> {
    let finder = Finder::new(manifest);
    let mut violations = Vec::new();
    let (mut section, mut is_in_decisions) = (None, false);
    // The open bullet's violation, which a citation on one of its lines takes back.
    let mut claim: Option<Violation> = None;
    for (line, is_fenced) in markdown::lines(frontmatter::split(plan).1) {
        if !is_fenced {
            let checked = CHECKED.into_iter().find(|heading| *heading == line.trim());
            let level = checked.map(|_| 2).or(markdown::heading_level(line));
            if level.is_some() || markdown::bullet(line).is_some() {
                violations.extend(claim.take());
            }
            if level == Some(2) {
                section = checked;
            }
            if level.is_some_and(|level| level <= 3) {
                is_in_decisions = line.trim() == DECISIONS;
            }
        }
        let Some(section) = section else { continue };
        if let Some(text) = markdown::bullet(line).filter(|_| is_in_decisions && !is_fenced) {
            claim =
                Some(Violation { section, kind: "uncited-claim", text: text.trim().to_owned() });
        }
        for citation in finder.citations(line) {
            claim = claim.filter(|_| citation.lines.is_none());
            let text = citation.text.to_owned();
            violations.extend(fault(&citation, manifest).map(|kind| Violation {
                section,
                kind,
                text,
            }));
        }
    }
    violations.extend(claim);
    violations
}

fn fault(citation: &Citation, manifest: &Manifest) -> Option<&'static str> {
    if !citation.is_in_manifest {
        return Some("unknown-path");
    }
    let (first, last) = citation.lines?;
    (!manifest.covers(citation.path, first, last)).then_some("out-of-range")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn manifest() -> Manifest {
        let json = r#"{"files": [{"path": "src/a.ts", "ranges": ["1-5", 6, "9-12"]},
            {"path": "app/[id]/page.tsx"}, {"path": "Makefile", "lines": 3}], "observations": 7}"#;
        serde_json::from_str(json).unwrap()
    }

    fn faults(plan: &str) -> Vec<String> {
        enforce(plan, &manifest()).iter().map(|it| format!("{} {}", it.kind, it.text)).collect()
    }

    #[test]
    fn paths_must_match_whole_and_lines_must_have_been_read() {
        let line = "src/a.ts:2-6. ./Makefile:99 a.ts SRC/a.ts lib/src/a.ts src/a.tsx:1 \
             src/a.ts:5-9 Makefile:3-2";
        assert_eq!(
            faults(&format!("## Endpoint\n{line}")),
            [
                "out-of-range src/a.ts:5-9",
                "out-of-range Makefile:3-2",
                "unknown-path a.ts",
                "unknown-path SRC/a.ts",
                "unknown-path lib/src/a.ts",
                "unknown-path src/a.tsx:1",
            ]
        );
    }

    #[test]
    fn an_exception_ends_with_a_line_number() {
        let plan =
            "## Endpoints\nNext.js `/a.json` http://h:1/b.html res.json(x) Next.js:3 /a.json:4";
        assert_eq!(faults(plan), ["unknown-path Next.js:3", "unknown-path /a.json:4"]);
    }

    #[test]
    fn a_fence_holds_no_heading_or_bullet_and_every_section_is_checked() {
        let plan = "## Architecture\n### Decisions + reasoning\n- cited below\n```\n## \
             Risks\n- code\nsrc/a.ts:1 one.go\n```\n2. bare src/a.ts\n  - nested\n\
             ### Other\n- free\n## Risks\ntwo.go\n## Architecture  \nthree.go";
        assert_eq!(
            faults(plan),
            ["unknown-path one.go", "uncited-claim bare src/a.ts", "unknown-path three.go"]
        );
    }

    #[test]
    fn defused_text_holds_only_manifest_paths() {
        let line = Finder::new(&manifest()).defuse("res.json() /a.js.json app/[id]/page.tsx:3");
        assert_eq!(line, "res[.]json() /a[.]js[.]json app/[id]/page.tsx:3");
    }
}
