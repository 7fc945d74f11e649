//! Finds the citations in a line: first the manifest's own paths, then whatever looks like a path.

use super::manifest::Manifest;
use std::ops::Range;

const EXTENSIONS: [&str; 24] = [
    "ts", "tsx", "js", "jsx", "mjs", "md", "mdx", "json", "yml", "yaml", "go", "py", "rb", "java",
    "rs", "cs", "html", "css", "sql", "cjs", "mts", "cts", "toml", "xml",
];

pub struct Citation<'t> {
    /// As written, with its line numbers.
    pub text: &'t str,
    pub path: &'t str,
    pub lines: Option<(u64, u64)>,
    pub is_in_manifest: bool,
}

pub struct Finder<'m> {
    longest_first: Vec<&'m str>,
}

fn is_path_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_./-".contains(&byte)
}

fn may_start(line: &[u8], at: usize) -> bool {
    at == 0 || !is_path_byte(line[at - 1])
}

fn may_end(line: &[u8], at: usize) -> bool {
    line.get(at).is_none_or(|next| *next == b'.' || !is_path_byte(*next))
}

impl<'m> Finder<'m> {
    pub fn new(manifest: &'m Manifest) -> Self {
        let paths = manifest.files.iter().map(|file| file.path.as_str());
        let mut longest_first: Vec<&str> = paths.filter(|path| !path.is_empty()).collect();
        longest_first.sort_by_key(|path| std::cmp::Reverse(path.len()));
        Finder { longest_first }
    }

    pub fn citations<'t>(&self, line: &'t str) -> Vec<Citation<'t>> {
        let (known, others) = self.spans(line);
        let known = known.into_iter().map(|span| citation(line, span, true));
        let others = others.into_iter().filter_map(|span| {
            let citation = citation(line, span.clone(), false);
            (citation.lines.is_some() || !is_exception(line, span)).then_some(citation)
        });
        known.chain(others).collect()
    }

    /// Writes `[.]` into what only looks like a file, such as `res.json` or `/openapi.json`. The
    /// enforcer that plans are shared with knows no exceptions.
    pub fn defuse(&self, line: &str) -> String {
        let mut line = line.to_owned();
        while let Some(span) = self.spans(&line).1.pop()
            && let Some(dot) = line[..span.end].rfind('.')
        {
            line.replace_range(dot..=dot, "[.]");
        }
        line
    }

    fn spans(&self, line: &str) -> (Vec<Range<usize>>, Vec<Range<usize>>) {
        let bytes = line.as_bytes();
        let mut remaining = bytes.to_vec();
        let mut known = Vec::new();
        for path in &self.longest_first {
            for (at, _) in line.match_indices(path) {
                let (start, end) =
                    (line[..at].strip_suffix("./").map_or(at, str::len), at + path.len());
                if may_start(bytes, start)
                    && may_end(bytes, end)
                    && remaining[at..end] == bytes[at..end]
                {
                    remaining[start..end].fill(0);
                    known.push(at..end);
                }
            }
        }
        known.sort_by_key(|span| span.start);
        let mut others = Vec::new();
        let mut start = 0;
        for run in remaining.split(|byte| !is_path_byte(*byte)) {
            others.extend(file_like_start(run).map(|length| start..start + length));
            start += run.len() + 1;
        }
        (known, others)
    }
}

/// The length of the longest start of `run` that ends in a known extension.
fn file_like_start(run: &[u8]) -> Option<usize> {
    let mut run = std::str::from_utf8(run).ok()?;
    loop {
        let (before, extension) = run.rsplit_once('.').filter(|(before, _)| !before.is_empty())?;
        if EXTENSIONS.contains(&extension) {
            return Some(run.len());
        }
        run = before;
    }
}

fn citation(line: &str, span: Range<usize>, is_in_manifest: bool) -> Citation<'_> {
    fn number(text: &str, mark: char) -> Option<(u64, &str)> {
        let digits = text.strip_prefix(mark)?;
        let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = &digits[..digits.len() - rest.len()];
        (!digits.is_empty()).then(|| (digits.parse().unwrap_or(u64::MAX), rest))
    }
    let (lines, rest) = match number(&line[span.end..], ':') {
        None => (None, &line[span.end..]),
        Some((first, rest)) => {
            let (last, rest) = number(rest, '-').unwrap_or((first, rest));
            (Some((first, last)), rest)
        }
    };
    let text = &line[span.start..line.len() - rest.len()];
    Citation { text, path: &line[span], lines, is_in_manifest }
}

/// Part of a URL, a call, a route or a product name.
fn is_exception(line: &str, span: Range<usize>) -> bool {
    let (before, found) = (&line[..span.start], &line[span.clone()]);
    let word = line[..span.end].rsplit(char::is_whitespace).next().unwrap_or(found);
    let opens_route =
        before.chars().next_back().is_none_or(|c| c.is_whitespace() || "\"'`".contains(c));
    word.contains("://")
        || line[span.end..].starts_with('(')
        || found.starts_with('/') && opens_route
        || found.starts_with(|c: char| c.is_ascii_uppercase())
            && !found.contains('/')
            && found.ends_with(".js")
}
