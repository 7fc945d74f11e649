//! As much Markdown as plans need: code fences, headings and sections.

#[derive(Default)]
struct Fences {
    /// The character and length of the fence that is open.
    open: Option<(char, usize)>,
}

impl Fences {
    /// Whether the next line is a fence or inside one.
    fn hides(&mut self, line: &str) -> bool {
        let line = line.trim();
        let was_open = self.open.is_some();
        if let Some(mark) = line.chars().next().filter(|c| matches!(c, '`' | '~')) {
            let rest = line.trim_start_matches(mark);
            let length = line.len() - rest.len();
            self.open = match self.open {
                None => {
                    (length >= 3 && (mark == '~' || !rest.contains('`'))).then_some((mark, length))
                }
                Some(open) => {
                    (mark != open.0 || length < open.1 || !rest.is_empty()).then_some(open)
                }
            };
        }
        was_open || self.open.is_some()
    }
}

/// Each line, and whether it is in a code fence.
pub fn lines(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let mut fences = Fences::default();
    text.lines().map(move |line| (line, fences.hides(line)))
}

pub fn leaves_fence_open(text: &str) -> bool {
    let mut fences = Fences::default();
    text.lines().for_each(|line| _ = fences.hides(line));
    fences.open.is_some()
}

pub fn fenced(text: &str, language: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end_matches('\n'))
}

/// The number of `#` that make the line a heading.
pub fn heading_level(line: &str) -> Option<usize> {
    let rest = line.trim_start_matches('#');
    (rest.starts_with(' ') && rest.len() < line.len()).then(|| line.len() - rest.len())
}

/// The first section under `heading`, with that line, up to the next heading as high.
pub fn section(text: &str, heading: &str) -> Option<String> {
    let level = heading_level(heading)?;
    let mut lines =
        lines(text).skip_while(|(line, is_fenced)| *is_fenced || line.trim_end() != heading);
    lines.next()?;
    let is_inside = |(line, is_fenced): &(&str, bool)| {
        *is_fenced || heading_level(line).is_none_or(|other| other > level)
    };
    let body: Vec<&str> = lines.take_while(is_inside).map(|(line, _)| line).collect();
    Some(format!("{heading}\n{}", body.join("\n").trim_end()))
}

/// What follows the mark of a top-level bullet.
pub fn bullet(line: &str) -> Option<&str> {
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    if unnumbered.len() < line.len() {
        return unnumbered.strip_prefix(". ");
    }
    line.strip_prefix("- ").or_else(|| line.strip_prefix("* "))
}
