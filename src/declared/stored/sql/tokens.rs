//! Splits SQL into statements of tokens, in any of the common dialects.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A keyword, a number or a bare name.
    Word,
    QuotedName,
    Text,
    Symbol,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    /// Without its quotes.
    pub text: &'a str,
    pub line: u32,
}

impl Token<'_> {
    pub fn is(&self, word: &str) -> bool {
        matches!(self.kind, Kind::Word | Kind::Symbol) && self.text.eq_ignore_ascii_case(word)
    }

    pub fn is_name(&self) -> bool {
        self.kind == Kind::QuotedName
            || (self.kind == Kind::Word && !self.text.starts_with(|c: char| c.is_ascii_digit()))
    }
}

/// The tokens of `sql`. Statements that only move data are passed over.
pub fn tokens(sql: &str) -> Vec<Token<'_>> {
    split(sql, true)
}

pub fn all_tokens(sql: &str) -> Vec<Token<'_>> {
    split(sql, false)
}

fn split(sql: &str, skips_data: bool) -> Vec<Token<'_>> {
    let (mut tokens, mut rest, mut line) = (Vec::<Token<'_>>::new(), sql, 1);
    let mut is_data = false;
    while let Some(first) = rest.chars().next() {
        let (length, token) = next(rest, first);
        if let Some((kind, text)) = token {
            let token = Token { kind, text, line };
            is_data |=
                skips_data && tokens.last().is_none_or(|last| last.is(";")) && token.is("insert");
            is_data &= !token.is(";");
            tokens.extend((!is_data).then_some(token));
        }
        line += rest[..length].bytes().filter(|byte| *byte == b'\n').count() as u32;
        rest = &rest[length..];
    }
    tokens
}

/// The length of what `rest` starts with, and its token unless it is space or a comment.
fn next(rest: &str, first: char) -> (usize, Option<(Kind, &str)>) {
    let through = |from: usize, end: &str| {
        rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len())
    };
    let run = |belongs: fn(char) -> bool| rest.find(|c| !belongs(c)).unwrap_or(rest.len());
    let inside =
        |kind, length: usize| (length, Some((kind, rest.get(1..length - 1).unwrap_or(""))));
    let whole = |kind, length: usize| (length, Some((kind, &rest[..length])));
    match first {
        _ if first.is_whitespace() => (run(char::is_whitespace), None),
        _ if rest.starts_with("--") || rest.starts_with("# ") => (through(1, "\n"), None),
        _ if rest.starts_with("/*") => (through(2, "*/"), None),
        '"' | '`' => inside(Kind::QuotedName, through(1, &rest[..1])),
        '\'' => inside(Kind::Text, text_length(rest)),
        '$' => match rest[1..].find(|c: char| !c.is_alphabetic() && c != '_') {
            Some(at) if rest[1 + at..].starts_with('$') => {
                whole(Kind::Text, through(at + 2, &rest[..at + 2]))
            }
            _ => whole(Kind::Symbol, 1),
        },
        '0'..='9' => whole(Kind::Word, run(|c| c.is_alphanumeric() || c == '.' || c == '_')),
        _ if first.is_alphabetic() || first == '_' => {
            whole(Kind::Word, run(|c| c.is_alphanumeric() || c == '_'))
        }
        ':' => whole(Kind::Symbol, run(|c| c == ':')),
        '<' | '>' | '=' | '!' | '~' | '|' => whole(Kind::Symbol, run(|c| "<>=!~|".contains(c))),
        _ => whole(Kind::Symbol, first.len_utf8()),
    }
}

/// A quote is escaped by doubling it, or in MySQL by a backslash.
fn text_length(rest: &str) -> usize {
    let bytes = rest.as_bytes();
    let mut at = 1;
    while at < bytes.len() {
        match (bytes[at], bytes.get(at + 1), bytes.get(at + 2)) {
            (b'\\', Some(b'\''), Some(b')' | b',' | b';')) => at += 1,
            (b'\'' | b'\\', Some(b'\''), _) | (b'\\', Some(b'\\'), _) => at += 2,
            (b'\'', ..) => return at + 1,
            _ => at += 1,
        }
    }
    rest.len()
}

/// A run of tokens that is read from its start.
#[derive(Clone, Copy)]
pub struct Cursor<'t, 'a>(pub &'t [Token<'a>]);

impl<'t, 'a> Cursor<'t, 'a> {
    pub fn line(&self) -> u32 {
        self.0.first().map_or(1, |token| token.line)
    }

    pub fn next(&mut self) -> Option<Token<'a>> {
        self.0.split_off_first().copied()
    }

    /// Takes the words of `phrase` if they come next.
    pub fn eat(&mut self, phrase: &str) -> bool {
        let mut ahead = *self;
        let is_next =
            phrase.split(' ').all(|word| ahead.next().is_some_and(|token| token.is(word)));
        if is_next {
            *self = ahead;
        }
        is_next
    }

    pub fn eat_any(&mut self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.eat(phrase))
    }

    /// Moves past the next `phrase` outside brackets, if there is one.
    pub fn seek(&mut self, phrase: &str) -> bool {
        let mut ahead = *self;
        while !ahead.0.is_empty() {
            if ahead.eat(phrase) {
                *self = ahead;
                return true;
            }
            ahead.skip();
        }
        false
    }

    /// Moves past one token or one bracketed group.
    pub fn skip(&mut self) {
        if self.group().is_none() {
            self.next();
        }
    }

    /// A name, without its schema.
    pub fn name(&mut self) -> Option<&'a str> {
        let mut name = self.0.first().filter(|token| token.is_name()).and_then(|_| self.next())?;
        while self.eat(".") {
            name = self.next()?;
        }
        Some(name.text)
    }

    /// What is inside the brackets that come next.
    pub fn group(&mut self) -> Option<Cursor<'t, 'a>> {
        self.0.first().filter(|token| token.is("(") || token.is("["))?;
        let mut depth = 0;
        let end = self.0.iter().position(|token| {
            depth += nesting(token);
            depth == 0
        })?;
        let inside = Cursor(&self.0[1..end]);
        self.0 = &self.0[end + 1..];
        Some(inside)
    }

    /// The parts between each `separator` that is outside brackets.
    pub fn split(self, separator: &str) -> Vec<Cursor<'t, 'a>> {
        let (mut depth, mut is_in_between) = (0, false);
        let is_separator = |token: &Token<'_>| {
            depth += nesting(token);
            is_in_between |= token.is("between");
            depth == 0
                && token.is(separator)
                && !(token.is("and") && std::mem::take(&mut is_in_between))
        };
        self.0.split(is_separator).map(Cursor).collect()
    }

    /// The tokens as one line of SQL.
    pub fn spelled(self) -> String {
        let mut sql = String::new();
        let mut previous: Option<&Token<'_>> = None;
        for token in self.0 {
            let is_call = |name: &Token<'_>| {
                token.is("(")
                    && name.kind == Kind::Word
                    && !["and", "or", "in", "not"].iter().any(|word| name.is(word))
            };
            let is_tight = [")", ",", "::", ".", "]"].iter().any(|mark| token.is(mark))
                || previous.is_none_or(|last| {
                    ["(", "::", ".", "["].iter().any(|mark| last.is(mark)) || is_call(last)
                });
            let quote = if token.kind == Kind::Text { "'" } else { "" };
            sql.extend([if is_tight { "" } else { " " }, quote, token.text, quote]);
            previous = Some(token);
        }
        sql
    }
}

fn nesting(token: &Token<'_>) -> i32 {
    let is_any = |brackets: [&str; 3]| i32::from(brackets.iter().any(|it| token.is(it)));
    is_any(["(", "[", "{"]) - is_any([")", "]", "}"])
}
