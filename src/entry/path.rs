//! Paths and methods: every framework's spelling in, one spelling out.

use crate::words;

/// Text that is only known at run time is `HOLE name HOLE_END`.
pub const HOLE: char = '\u{1}';
pub const HOLE_END: char = '\u{2}';
/// Marks text that is only a default: good for a path, but not for deciding a condition.
pub const DEFAULT: char = '\u{3}';

pub const ANY: &str = "ANY";
pub const METHODS: [&str; 9] =
    ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "CONNECT"];

/// The method of exactly this name, in any case.
pub fn method(name: &str) -> Option<&'static str> {
    METHODS.into_iter().find(|method| method.eq_ignore_ascii_case(name))
}

/// The method among the words of `GetMapping`, `http.MethodGet` or `post_with`.
pub fn method_in(name: &str) -> Option<&'static str> {
    words::split(name).iter().find_map(|word| match word.as_str() {
        "del" => Some("DELETE"),
        "all" | "any" => Some(ANY),
        word => method(word),
    })
}

/// One part of a full path, with parameters as `{name}`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Piece {
    pub text: String,
    /// Something that is only known at run time stood before it.
    pub lacks_start: bool,
    /// Something that is only known at run time stands inside it, spelled as a parameter.
    pub has_hole: bool,
}

impl Piece {
    pub fn new(written: &str, is_regex: bool) -> Piece {
        let written = written.replace(DEFAULT, "");
        let mut rest = written.as_str();
        let mut lacks_start = false;
        while let Some(after) = rest.trim_start_matches(['/', '^']).strip_prefix(HOLE) {
            rest = after.split_once(HOLE_END).map_or("", |(_, rest)| rest);
            lacks_start = true;
        }
        let has_hole = rest.contains(HOLE);
        let plain = if is_regex { from_regex(rest) } else { with_parameters(rest) };
        Piece { text: plain.replace(HOLE, "{").replace(HOLE_END, "}"), lacks_start, has_hole }
    }

    pub fn is_unknown(&self) -> bool {
        self.lacks_start || self.has_hole
    }
}

/// `join` is the framework's setting: `concat`, `trim` (no slash at the end) or the default.
pub fn join(prefix: &str, piece: &str, join: Option<&str>) -> String {
    let needs_slash = !piece.is_empty() && (prefix.is_empty() || join != Some("concat"));
    let mut joined = String::with_capacity(prefix.len() + piece.len() + 1);
    for c in prefix.chars().chain(needs_slash.then_some('/')).chain(piece.chars()) {
        if c != '/' || !joined.ends_with('/') {
            joined.push(c);
        }
    }
    if join == Some("trim") && joined.ends_with('/') {
        joined.pop();
    }
    joined
}

/// Whether middleware that is bound to `scope` runs for `path`.
pub fn is_under(path: &str, scope: &str) -> bool {
    let mut segments = path.split('/').filter(|segment| !segment.is_empty());
    scope.split('/').filter(|segment| !segment.is_empty()).all(|wanted| {
        let segment = segments.next();
        match wanted.strip_suffix("{wildcard}") {
            Some(start) => segment.unwrap_or("").starts_with(start),
            None => segment.is_some_and(|it| it == wanted || wanted.starts_with('{')),
        }
    })
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_name_char(c)).unwrap_or(text.len()))
}

/// What stands inside the bracket that opens `text`, and what follows its partner.
pub fn bracketed(text: &str, open: char, close: char) -> (&str, &str) {
    let (mut depth, mut is_escaped) = (0, false);
    for (at, c) in text.char_indices() {
        if !is_escaped {
            depth += i32::from(c == open) - i32::from(c == close);
            if depth == 0 {
                return (&text[1..at], &text[at + 1..]);
            }
        }
        is_escaped = !is_escaped && c == '\\';
    }
    (&text[1..], "")
}

fn push_parameter(path: &mut String, name: &str) {
    path.extend(["{", if name.is_empty() { "wildcard" } else { name }, "}"]);
}

fn with_parameters(mut rest: &str) -> String {
    let mut path = String::new();
    while let Some(c) = rest.chars().next() {
        let after = &rest[c.len_utf8()..];
        let at_boundary = path.is_empty() || path.ends_with(['/', '.', '-', '@', '_', '~']);
        rest = match c {
            '{' => braces(rest, &mut path),
            '<' => {
                let (inside, after) = bracketed(rest, '<', '>');
                push_parameter(&mut path, angle_name(inside));
                after
            }
            ':' if at_boundary && after.starts_with(is_name_char) => {
                let (name, after) = split_name(after);
                push_parameter(&mut path, name);
                past_constraint(after)
            }
            '*' => {
                let (name, after) = split_name(after.trim_start_matches('*'));
                push_parameter(&mut path, name);
                after
            }
            '(' if rest.starts_with("(.*)") => {
                push_parameter(&mut path, "");
                &rest[4..]
            }
            '?' => "",
            '\\' => after.strip_prefix(':').inspect(|_| path.push(':')).unwrap_or(after),
            _ => {
                path.push(c);
                after
            }
        };
    }
    path
}

/// `<int:id>` in Flask and Django, `<id:int>` in Sanic, `<rest..>` in Rocket.
fn angle_name(inside: &str) -> &str {
    const CONVERTERS: [&str; 9] =
        ["int", "str", "path", "uuid", "slug", "float", "alpha", "ymd", "strorempty"];
    match inside.rsplit_once(':') {
        Some((first, last)) if CONVERTERS.contains(&last) && !CONVERTERS.contains(&first) => {
            split_name(first).0
        }
        Some((_, last)) => split_name(last.trim()).0,
        None => split_name(inside).0,
    }
}

fn braces<'t>(text: &'t str, path: &mut String) -> &'t str {
    let (inside, after) = bracketed(text, '{', '}');
    if inside.starts_with(['/', '.', ':']) {
        // An optional part, as Express 5 writes it.
        path.push_str(&with_parameters(inside));
    } else if inside != "$" {
        let name = inside.trim().trim_start_matches('*');
        let end = name.find(|c| !is_name_char(c) && c != '-').unwrap_or(name.len());
        push_parameter(path, &name[..end]);
    }
    after.trim_start_matches('*')
}

/// Skips the pattern and the modifier of `:id(\d+)?`, `:id{[0-9]+}` or `:id<int>`.
fn past_constraint(text: &str) -> &str {
    let after = match text.chars().next() {
        Some('(') => bracketed(text, '(', ')').1,
        Some('{') if !text[1..].starts_with(['/', '.']) => bracketed(text, '{', '}').1,
        Some('<') => bracketed(text, '<', '>').1,
        _ => text,
    };
    after.trim_start_matches(['?', '*', '+'])
}

fn from_regex(mut rest: &str) -> String {
    let mut path = String::new();
    while let Some(c) = rest.chars().next() {
        let after = &rest[c.len_utf8()..];
        rest = match c {
            '^' | '$' | '?' => after,
            '(' => regex_group(rest, &mut path),
            '[' => regex_class(bracketed(rest, '[', ']').1, &mut path),
            '.' if after.starts_with(['*', '+']) => regex_class(after, &mut path),
            '\\' if after.starts_with(['d', 'w', 'S']) => regex_class(&after[1..], &mut path),
            '\\' if after.starts_with(['A', 'Z']) => &after[1..],
            '\\' => {
                let mut escaped = after.chars();
                path.extend(escaped.next());
                escaped.as_str()
            }
            _ => {
                path.push(c);
                after
            }
        };
    }
    path
}

fn regex_class<'t>(quantified: &'t str, path: &mut String) -> &'t str {
    if !path.ends_with('}') {
        push_parameter(path, "");
    }
    match quantified.starts_with('{') {
        true => bracketed(quantified, '{', '}').1,
        false => quantified.trim_start_matches(['*', '+', '?']),
    }
}

fn regex_group<'t>(text: &'t str, path: &mut String) -> &'t str {
    let (inside, after) = bracketed(text, '(', ')');
    if let Some(named) = inside.strip_prefix("?P<").or_else(|| inside.strip_prefix("?<")) {
        push_parameter(path, split_name(named).0);
    } else if let Some(plain) = inside.strip_prefix("?:").filter(|plain| !plain.contains('|')) {
        path.push_str(&from_regex(plain));
    } else if !inside.starts_with("?!") && !inside.starts_with("?=") {
        push_parameter(path, "");
    }
    after.trim_start_matches(['*', '+', '?'])
}

/// Whether a pattern such as `/orders/*/lines/**` takes in every request of a route.
pub fn matches_glob(pattern: &str, route: &str) -> bool {
    fn fits(pattern: &[&str], route: &[&str]) -> bool {
        match (pattern, route) {
            ([any, rest @ ..], _) if *any == "**" || any.starts_with("{*") => {
                (0..=route.len()).any(|at| fits(rest, &route[at..]))
            }
            ([wanted, rest @ ..], [own, more @ ..]) => {
                let is_like =
                    |(start, end): (&str, &str)| own.starts_with(start) && own.ends_with(end);
                (wanted == own
                    || wanted.starts_with('{')
                    || wanted.split_once('*').is_some_and(is_like))
                    && fits(rest, more)
            }
            _ => pattern.is_empty() && route.is_empty(),
        }
    }
    let [pattern, route] =
        [pattern, route].map(|it| it.split('/').filter(|it| !it.is_empty()).collect::<Vec<_>>());
    pattern.iter().filter(|it| **it == "**").count() <= 4 && fits(&pattern, &route)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_parameter_becomes_braces() {
        for (written, expected) in [
            ("/a/:id(\\d+)/:from-:to/:rest*", "/a/{id}/{from}-{to}/{rest}"),
            ("/a/:id{[0-9]{2}}/b", "/a/{id}/b"),
            ("/a{/:id}", "/a/{id}"),
            ("/a/{id: [0-9]{6}}/{*rest}", "/a/{id}/{rest}"),
            ("/a/{path...}", "/a/{path}"),
            ("/a/{$}", "/a/"),
            ("/a/<int:id>/<path:path>/<n:int>", "/a/{id}/{path}/{n}"),
            ("/a/<rest..>?<query>", "/a/{rest}"),
            ("/a/**", "/a/{wildcard}"),
            ("/jobs:batch", "/jobs:batch"),
        ] {
            assert_eq!(Piece::new(written, false).text, expected);
        }
    }

    #[test]
    fn a_regular_expression_becomes_a_template() {
        assert_eq!(
            Piece::new(r"^a/(?P<id>\w+)\.json/(\d+)/?$", true).text,
            "a/{id}.json/{wildcard}/"
        );
    }

    #[test]
    fn an_unknown_start_is_left_off_and_noted() {
        let piece = Piece::new("/\u{1}base\u{2}/orders", false);
        assert_eq!((piece.text.as_str(), piece.lacks_start), ("/orders", true));
    }
}
