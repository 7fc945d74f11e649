//! The services of `.proto` files, with the HTTP routes that their options ask of a gateway.

use crate::entry::path;
use crate::link::Program;

pub struct Rpc<'p> {
    pub service: &'p str,
    pub name: &'p str,
    /// Each method and path of its `google.api.http` option.
    pub routes: Vec<(&'static str, String)>,
}

pub fn rpcs(program: &Program) -> Vec<Rpc<'_>> {
    let protos = program.documents.iter().filter(|it| it.path.ends_with(".proto"));
    protos.flat_map(|it| read(&it.text)).collect()
}

fn read(text: &str) -> Vec<Rpc<'_>> {
    let tokens = tokens(text);
    let (mut all, mut service, mut depth) = (Vec::<Rpc>::new(), None, 0_usize);
    for (at, token) in tokens.iter().enumerate() {
        match (*token, &tokens[at + 1..]) {
            ("{", _) => depth += 1,
            ("}", _) => {
                depth = depth.saturating_sub(1);
                service = service.filter(|_| depth > 0);
            }
            ("service", [name, "{", ..]) if depth == 0 => service = Some(*name),
            ("rpc", [name, "(", ..]) if depth == 1 => {
                all.extend(service.map(|service| Rpc { service, name, routes: Vec::new() }));
            }
            (word, [":" | "=", quoted, ..]) if depth > 1 && service.is_some() => {
                if let (Some(method), Some(path), Some(rpc)) =
                    (path::method(word), quoted.strip_prefix("\"/"), all.last_mut())
                {
                    rpc.routes.push((method, template(path.trim_end_matches('"'))));
                }
            }
            _ => {}
        }
    }
    all
}

/// Words, quoted texts and single marks, without comments.
fn tokens(text: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let through = |end: &str| rest[1..].find(end).map_or(rest.len(), |at| 1 + at + end.len());
        let length = match first {
            '/' if rest.starts_with("//") => through("\n"),
            '/' if rest.starts_with("/*") => through("*/"),
            '"' => through("\""),
            _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        tokens.extend((first != '/').then(|| &rest[..length]));
        rest = rest[length..].trim_start();
    }
    tokens
}

/// `/v1/shelves/{shelves}/books/{name}` for `v1/{book.name=shelves/*/books/*}`.
fn template(written: &str) -> String {
    let mut parts = written.split('{');
    let mut path = format!("/{}", parts.next().unwrap_or(""));
    for part in parts {
        let (variable, after) = part.split_once('}').unwrap_or((part, ""));
        let (field, pattern) = variable.split_once('=').unwrap_or((variable, "*"));
        let field = field.rsplit('.').next().unwrap_or(field);
        let segments: Vec<_> = pattern.split('/').collect();
        let last = segments.iter().rposition(|it| it.starts_with('*'));
        let spelled = |(at, segment): (usize, &&str)| match segment.starts_with('*') {
            true if Some(at) == last || at == 0 => format!("{{{field}}}"),
            true => format!("{{{}}}", segments[at - 1]),
            false => (*segment).to_owned(),
        };
        path += &segments.iter().enumerate().map(spelled).collect::<Vec<_>>().join("/");
        path += after;
    }
    path
}
