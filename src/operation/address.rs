//! Settles the tests that middleware makes of the request's path, since the route tells that.

use crate::entry::{Entry, Trigger};
use crate::library::Part;
use crate::summary::rule::Summary;
use crate::term::{Op, Rewriter, Term};

pub fn settle(summary: &mut Summary, entries: &[&Entry]) {
    let path_of = |entry: &&'_ Entry| match &entry.trigger {
        Trigger::Route { path, .. } => Some(path.clone()),
        _ => None,
    };
    let Some(paths) = entries.iter().map(path_of).collect::<Option<Vec<String>>>() else { return };
    let settled = |test: &Term| {
        let mut each =
            paths.iter().filter(|_| is_about_address(test)).map(|path| holds_at(test, path));
        let first = each.next()??;
        each.all(|other| other == Some(first)).then(|| Term::bool(first))
    };
    summary.settle_tests(&settled);
}

pub fn is_about_address(term: &Term) -> bool {
    term.contains(|part| part.op == Op::Request(Part::Url))
}

fn is_address(term: &Term) -> bool {
    match &term.op {
        Op::Field(name) => name.to_lowercase().contains("path") && is_address(&term.parts[0]),
        Op::Call(callee)
            if callee.name.to_lowercase().contains("path") && term.parts.len() == 1 =>
        {
            is_address(&term.parts[0])
        }
        op => *op == Op::Request(Part::Url),
    }
}

fn holds_at(test: &Term, path: &str) -> Option<bool> {
    let (name, operands) = match (&test.op, &test.parts[..]) {
        (Op::Exists, [items, each]) if matches!(items.op, Op::List | Op::Tuple) => {
            let element = items.element();
            let for_item = |item: &Term| {
                let own = Rewriter::of_all(|it: &Term| (*it == element).then(|| item.clone()))
                    .rewrite(each);
                own.map_tests(&|test| holds_at(test, path).map(Term::bool))
            };
            return Term::any(items.parts.iter().map(for_item)).as_bool();
        }
        (Op::Equal, operands) => ("equal".to_owned(), operands),
        (Op::In, [text, address]) if is_address(address) => {
            return Some(path.contains(text.as_text()?.as_str()));
        }
        (Op::In, [_, _]) => ("equal".to_owned(), &test.parts[..]),
        (Op::Truthy, [call]) if let Op::Call(callee) = &call.op => {
            (callee.name.to_lowercase().replace('_', ""), &call.parts[..])
        }
        _ => return None,
    };
    if !["equal", "startswith", "hasprefix", "endswith", "hassuffix", "includes", "contains"]
        .iter()
        .any(|it| name.starts_with(it))
    {
        return is_elsewhere(test, path).then_some(false);
    }
    let [.., address, wanted] = operands else { return None };
    let texts = if matches!(wanted.op, Op::List | Op::Tuple) {
        &wanted.parts[..]
    } else {
        std::slice::from_ref(wanted)
    };
    let each = texts.iter().map(|text| compare(&name, path, text.as_text()?));
    let each: Vec<Option<bool>> = each.collect();
    let known = each.iter().copied().find(|it| *it != Some(false)).unwrap_or(Some(false));
    known.filter(|_| is_address(address) && !each.is_empty())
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

/// `None` where a parameter may make it so, or where the test may be of the part below a mount.
fn compare(test: &str, path: &str, text: &str) -> Option<bool> {
    let (fixed, has_parameter) =
        path.split_once('{').map_or((path, false), |(start, _)| (start, true));
    let is_open = has_parameter && text.starts_with(fixed) && text != fixed;
    let holds = match test {
        "equal" | "equals" => path.trim_end_matches('/') == text.trim_end_matches('/'),
        "startswith" | "hasprefix" => fixed.starts_with(text),
        "endswith" | "hassuffix" => path.ends_with(text),
        "includes" | "contains" => path.contains(text),
        _ => return None,
    };
    let may_be_below_mount = text.len() > 1
        && match test {
            "equal" | "equals" => path.ends_with(text),
            _ => path.contains(text),
        };
    (holds || !(is_open && fixed.len() > 1 || may_be_below_mount)).then_some(holds)
}
