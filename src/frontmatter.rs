//! Reads frontmatter line by line, because much of it in the wild is not valid YAML.

/// The lines under a key, or those between the two `---`.
#[derive(Default)]
pub struct Mapping<'t> {
    entries: Vec<Entry<'t>>,
}

pub struct Entry<'t> {
    pub key: &'t str,
    /// What follows the colon on the key's own line.
    rest: &'t str,
    below: Vec<&'t str>,
}

/// File contents as the contracts want them read: no byte-order mark, LF, valid UTF-8.
pub fn normalize(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    text.strip_prefix('\u{feff}').unwrap_or(&text).replace("\r\n", "\n")
}

/// The frontmatter and the body of normalised text. Without frontmatter, all is body.
pub fn split(text: &str) -> (Mapping<'_>, &str) {
    let mut lines = text.split_inclusive('\n');
    let start = lines.next().filter(|first| is_fence(first)).map(str::len);
    if let Some(start) = start {
        let mut end = start;
        for line in lines {
            if is_fence(line) {
                return (Mapping::new(text[start..end].lines(), 0), &text[end + line.len()..]);
            }
            end += line.len();
        }
    }
    (Mapping::default(), text)
}

pub fn is_fence(line: &str) -> bool {
    line.trim_end() == "---"
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

fn is_filler(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with('#')
}

impl<'t> Mapping<'t> {
    fn new(lines: impl Iterator<Item = &'t str>, column: usize) -> Self {
        let mut entries: Vec<Entry> = Vec::new();
        for line in lines {
            if indent(line) > column || line.trim().is_empty() {
                entries.last_mut().into_iter().for_each(|entry| entry.below.push(line));
            } else if !is_filler(line) {
                entries.push(Entry::new(line));
            }
        }
        Mapping { entries }
    }

    /// `{ a: b, c: { d: e } }`, from after its first brace.
    fn flow(text: &'t str) -> Self {
        let (mut entries, mut depth, mut start, mut quote) = (Vec::new(), 0, 0, None);
        let mut previous = '{';
        for (at, c) in text.char_indices() {
            match (c, quote) {
                (_, Some(open)) => quote = quote.filter(|_| c != open || previous == '\\'),
                ('"' | '\'', _) if "{[,:".contains(previous) => quote = Some(c),
                ('{' | '[', _) => depth += 1,
                (',' | '}', _) if depth == 0 => {
                    entries.push(Entry::new(&text[start..at]));
                    start = at + 1;
                    if c == '}' {
                        break;
                    }
                }
                ('}' | ']', _) => depth -= 1,
                _ => {}
            }
            previous = if c == ' ' { previous } else { c };
        }
        Mapping { entries }
    }

    /// The last entry with this key.
    pub fn get(&self, key: &str) -> Option<&Entry<'t>> {
        self.entries.iter().rfind(|entry| entry.key == key)
    }

    pub fn value(&self, key: &str) -> Option<String> {
        self.get(key)?.text(true)
    }

    /// As `value`, but ` #` starts no comment.
    pub fn prose(&self, key: &str) -> Option<String> {
        self.get(key)?.text(false)
    }

    /// Each key once, where it first stands, with its last value.
    pub fn entries(&self) -> impl Iterator<Item = &Entry<'t>> {
        let mut seen = rustc_hash::FxHashSet::default();
        let first = self.entries.iter().filter(move |it| !it.key.is_empty() && seen.insert(it.key));
        first.filter_map(|entry| self.get(entry.key))
    }
}

impl<'t> Entry<'t> {
    /// A line that is no `key: value` has the empty key, and keeps what is under it to itself.
    fn new(line: &'t str) -> Self {
        let (key, rest) = line.split_once(':').unwrap_or(("", line));
        Entry { key: key.trim().trim_matches(['"', '\'']), rest: rest.trim(), below: Vec::new() }
    }

    pub fn children(&self) -> Mapping<'t> {
        let first = self.below.iter().find(|line| !is_filler(line));
        let opening =
            if is_filler(self.rest) { first.map_or("", |it| it.trim()) } else { self.rest };
        match opening.strip_prefix('{') {
            Some(flow) => Mapping::flow(flow),
            None => Mapping::new(self.below.iter().copied(), first.map_or(0, |line| indent(line))),
        }
    }

    fn text(&self, has_comments: bool) -> Option<String> {
        let text =
            self.block().or_else(|| self.quoted()).unwrap_or_else(|| self.plain(has_comments));
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    }

    fn lines(&self) -> impl Iterator<Item = &'t str> {
        std::iter::once(self.rest).chain(self.below.iter().map(|line| line.trim()))
    }

    fn plain(&self, has_comments: bool) -> String {
        let uncommented = |line: &'t str| {
            let ends = [" #", "\t#"].into_iter().filter_map(|mark| line.find(mark));
            let end = if line.starts_with('#') { Some(0) } else { ends.min() };
            end.filter(|_| has_comments).map_or(line, |end| line[..end].trim_end())
        };
        self.lines().map(uncommented).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
    }

    fn block(&self) -> Option<String> {
        let header = self.rest.split(" #").next()?.trim_end();
        let options = header.strip_prefix(['|', '>'])?;
        if options.len() > 2 || !options.chars().all(|c| matches!(c, '-' | '+' | '1'..='9')) {
            return None;
        }
        let stated = options.chars().find_map(|c| c.to_digit(10)).map(|digit| digit as usize);
        let first = self.below.iter().find(|line| !line.trim().is_empty());
        let margin = stated.or(first.map(|line| indent(line))).unwrap_or(0);
        let own = self.below.iter().filter(|line| indent(line) >= margin || !line.contains('#'));
        let lines: Vec<&str> = own.map(|line| &line[margin.min(indent(line))..]).collect();
        Some(if header.starts_with('|') { lines.join("\n") } else { fold(&lines) })
    }

    fn quoted(&self) -> Option<String> {
        let joined = self.lines().collect::<Vec<_>>().join("\n");
        let mut chars = joined.trim_start().chars().peekable();
        let quote = chars.next().filter(|c| matches!(c, '"' | '\''))?;
        let mut text = String::new();
        loop {
            match chars.next()? {
                '\'' if quote == '\'' && chars.next_if_eq(&'\'').is_some() => text.push('\''),
                c if c == quote => break,
                '\\' if quote == '"' => unescape(&mut chars, &mut text)?,
                '\n' if chars.peek() != Some(&'\n') => text.push(' '),
                '\n' => text.extend(std::iter::from_fn(|| chars.next_if_eq(&'\n'))),
                c => text.push(c),
            }
        }
        chars.collect::<String>().lines().all(is_filler).then_some(text)
    }
}

/// YAML's `>`: a single break between two lines that are not indented further is a space.
fn fold(lines: &[&str]) -> String {
    let (mut text, mut blanks, mut previous) = (String::new(), 0, None);
    for &line in lines {
        if line.is_empty() {
            blanks += 1;
            continue;
        }
        let is_folded = previous.is_some_and(|previous| indent(previous) + indent(line) == 0);
        match (is_folded, blanks) {
            (true, 0) => text.push(' '),
            _ => text += &"\n".repeat(blanks + usize::from(!is_folded)),
        }
        text += line;
        (blanks, previous) = (0, Some(line));
    }
    text
}

fn unescape(chars: &mut impl Iterator<Item = char>, text: &mut String) -> Option<()> {
    let letter = chars.next()?;
    let mut hex = |digits: usize| {
        u32::from_str_radix(&chars.by_ref().take(digits).collect::<String>(), 16).ok()
    };
    let code = match letter {
        '\n' => return Some(()),
        '0' => 0,
        'a' => 7,
        'b' => 8,
        't' => 9,
        'n' => 10,
        'v' => 11,
        'f' => 12,
        'r' => 13,
        'e' => 27,
        'N' => 0x85,
        '_' => 0xa0,
        'L' => 0x2028,
        'P' => 0x2029,
        'x' => hex(2)?,
        'u' => hex(4)?,
        'U' => hex(8)?,
        '"' | '\\' | '/' | ' ' | '\t' => letter.into(),
        _ => {
            text.push('\\');
            letter.into()
        }
    };
    text.push(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER));
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name(lines: &str) -> Option<String> {
        split(&format!("---\n{lines}\n--- \nname: body\n")).0.value("name")
    }

    #[test]
    fn reads_every_style_of_value() {
        for (lines, expected) in [
            ("name: a: b # note\n  c", "a: b c"),
            ("name: first\nname: last", "last"),
            ("name: 'it''s' # note", "it's"),
            ("name: \"a\\u00e9\\n\n  b\"", "aé\n b"),
            ("name: \"a\" and \"b\"", "\"a\" and \"b\""),
            ("name: >+\n  a\n  b\n\n  c\n    d\n  e", "a b\nc\n  d\ne"),
            ("name: |-\n  name: x\n  # kept\nother: y", "name: x\n# kept"),
            ("name:\n  below", "below"),
        ] {
            assert_eq!(name(lines).as_deref(), Some(expected), "{lines}");
        }
        assert_eq!(name("name: ''\nother:\n  name: inner"), None);
        assert_eq!(split("---\nname: open\n").0.value("name"), None);
    }

    #[test]
    fn children_are_direct_at_any_indent() {
        let text = "---\ntop:\n    a:\n     deep:\n       v: no\n     v: 1\n    b: { w: \
             'x, v: 9', v: 2 }\n---";
        let gates = split(text).0.get("top").unwrap().children();
        let values: Vec<_> = gates.entries().filter_map(|it| it.children().value("v")).collect();
        assert_eq!(values, ["1", "2"]);
    }
}
