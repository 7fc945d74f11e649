//! Matches a route's path against the globs and regular expressions that middleware tests.

use super::is_about_address;
use crate::entry::matches_glob;
use crate::library::Part;
use crate::term::{Op, Term};
use regex::bytes::RegexBuilder;

/// Stands for a parameter of the path. Patterns take digits wherever they take anything.
const SAMPLE: &str = "1";
const LARGEST_REGEX: usize = 1 << 18;

fn is_pattern(text: &str) -> bool {
    text.starts_with(['/', '^']) && text.len() > 1
}

pub fn has_pattern(term: &Term) -> bool {
    term.contains(|part| part.as_text().is_some_and(|it| is_pattern(it)))
}

/// The result of a library's matcher that is given the request or its path, and only constants.
pub fn matched(test: &Term, (method, path): (&str, &str)) -> Option<bool> {
    let (Op::Truthy | Op::IsSet, [call]) = (&test.op, &test.parts[..]) else { return None };
    let is_matcher = |part: &Term| {
        matches!(&part.op, Op::Call(callee) if callee.decl.is_none()
            && (callee.name.to_lowercase().contains("match")
                || ["test", "search", "exec"].contains(&callee.name.as_str())))
    };
    let takes_request = |part: &Term| {
        is_matcher(part) && part.parts.iter().any(|it| it.op == Op::Request(Part::Request))
    };
    if !(is_about_address(call) && call.contains(is_matcher) || call.contains(takes_request)) {
        return (is_about_address(test) && is_elsewhere(test, path)).then_some(false);
    }
    let (mut each, mut is_simple) = (Vec::new(), true);
    call.visit(&mut |part| match &part.op {
        Op::Text(text) if is_pattern(text) => each.push(fits(text, path)),
        Op::Text(text) | Op::Symbol(text, _) => is_simple &= text.eq_ignore_ascii_case(method),
        Op::Param { .. } | Op::Varying(_) | Op::Element => each.push(None),
        Op::Record(class) if class.name().starts_with("Negated") => each.push(None),
        Op::Call(callee) if callee.name == "not" => each.push(None),
        _ => {}
    });
    let each: Vec<bool> =
        each.into_iter().collect::<Option<_>>().filter(|it: &Vec<_>| !it.is_empty())?;
    match each.contains(&true) {
        true => is_simple.then_some(true),
        false => Some(false),
    }
}

/// `None` where the pattern may be about the part of the path below a mount.
fn fits(pattern: &str, path: &str) -> Option<bool> {
    let segments = path.split('/').map(|it| if it.starts_with('{') { SAMPLE } else { it });
    let sample = segments.collect::<Vec<_>>().join("/");
    let is_regex = pattern.contains(['^', '$', '\\', '[', '(', '|', '+']) || pattern.contains(".*");
    let regex = match is_regex {
        true => {
            Some(RegexBuilder::new(pattern).unicode(false).size_limit(LARGEST_REGEX).build().ok()?)
        }
        false => None,
    };
    let holds = |path: &str| match &regex {
        Some(regex) => regex.is_match(path.as_bytes()),
        None => matches_glob(pattern, path),
    };
    let mut tails = sample.match_indices('/').skip(1).map(|(at, _)| &sample[at..]);
    match holds(&sample) {
        true => Some(true),
        false => (!tails.any(holds)).then_some(false),
    }
}

/// Whether a matcher is given patterns of which none can be about this path.
pub fn is_elsewhere(test: &Term, path: &str) -> bool {
    let mut starts = Vec::new();
    test.visit(&mut |part| {
        let pattern = part
            .as_text()
            .map(|it| it.trim_start_matches('^').replace("\\/", "/"))
            .filter(|it| it.starts_with('/'));
        starts.extend(pattern.and_then(|it| {
            Some(it.split(|c: char| !c.is_alphanumeric() && !"/-_".contains(c)).next()?.to_owned())
        }));
    });
    !starts.is_empty() && starts.iter().all(|start| !path.contains(start.trim_end_matches('/')))
}
