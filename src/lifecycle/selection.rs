//! The states that a row must be in because a query chose it by them.

use super::field::is_same_name;
use crate::term::{Op, Term, positional};
use crate::words;

/// Calls that leave out what their arguments describe, or that widen a query.
const TURNING: &[&str] = &["exclude", "ne", "not", "or"];

/// Calls that run the query which they are given.
const RUNNING: &[&str] = &["exec", "execute", "scalar", "scalars"];

/// The values that the query which gave `row` demands of its field `name`; none if it demands none.
pub fn demanded<'t>(row: &'t Term, name: &str) -> Vec<&'t Term> {
    in_query(row, name).map(each).unwrap_or_default()
}

fn in_query<'t>(row: &'t Term, name: &str) -> Option<&'t Term> {
    let inner = |link: &&'t Term| match link.op {
        Op::Element | Op::Item(_) | Op::Index | Op::Found | Op::Filtered | Op::Call(_) => {
            link.parts.first()
        }
        _ => None,
    };
    let chain = || std::iter::successors(Some(row), inner);
    let widens = |link: &Term| {
        matches!(
            &link.op,
            Op::Call(it)
                if words::has_word(&it.name, &["or", "union"]) && !is_fallback(&it.name)
        )
    };
    chain().find_map(|link| in_call(link, name)).filter(|_| !chain().any(widens))
}

/// `orElseThrow` and `get_object_or_404` only say what happens when nothing is found.
fn is_fallback(name: &str) -> bool {
    !words::has_word(name, &["by", "where", "create"])
}

fn each(value: &Term) -> Vec<&Term> {
    match &value.op {
        Op::List | Op::Tuple => value.parts.iter().collect(),
        Op::Record(_) => {
            value.part_named("in").or(value.part_named("$in")).map(each).unwrap_or_default()
        }
        Op::Call(callee) if matches!(callee.name.as_str(), "In" | "of" | "asList") => {
            value.parts[1..].iter().flat_map(each).collect()
        }
        _ => vec![value],
    }
}

fn in_call<'t>(call: &'t Term, name: &str) -> Option<&'t Term> {
    let Op::Call(callee) = &call.op else { return None };
    if words::has_word(&callee.name, TURNING)
        && !words::has_word(&callee.name, &["404", "fail", "throw"])
    {
        return None;
    }
    let args = &call.parts[1..];
    by_method_name(&callee.name, args, name)
        .or_else(|| by_column(args, name))
        .or_else(|| args.iter().find_map(|it| in_argument(it, name)))
        .or_else(|| {
            in_query(args.first().filter(|_| RUNNING.contains(&callee.name.as_str()))?, name)
        })
}

/// `findByOwnerAndStatus(owner, OPEN)`.
fn by_method_name<'t>(method: &str, args: &'t [Term], name: &str) -> Option<&'t Term> {
    let said = words::split(method);
    let keys = &said[said.iter().position(|it| it == "by")? + 1..];
    let keys =
        keys.windows(2).position(|it| it == ["order", "by"]).map_or(keys, |end| &keys[..end]);
    let is_it = |key: &[String]| {
        is_same_name(&key.strip_suffix(&["in".to_owned()]).unwrap_or(key).concat(), name)
    };
    let keys: Vec<&[String]> = keys.split(|it| it == "and").collect();
    let at = keys.iter().position(|it| is_it(it))?;
    positional(args).nth(at).filter(|_| at == 0 || positional(args).count() == keys.len())
}

/// `where("status", OPEN)`, `where("status", "=", OPEN)` and `Where("status = ?", OPEN)`.
fn by_column<'t>(args: &'t [Term], name: &str) -> Option<&'t Term> {
    let mut said = args.first()?.as_text()?.split_whitespace();
    is_same_name(said.next()?, name).then_some(())?;
    let inline = said.next().map(str::to_lowercase);
    match (&args[1..], inline.as_deref(), said.count()) {
        ([value], None, _) | ([value], Some("=" | "in"), 1) => Some(value),
        ([sign, value], None, _) if sign.as_text().is_some_and(|it| it == "=" || it == "in") => {
            Some(value)
        }
        _ => None,
    }
}

/// `status=OPEN`, `status__in=[…]`, `{ where: { status: OPEN } }` `Order.status == OPEN` and
/// `eq(orders.status, OPEN)`.
fn in_argument<'t>(arg: &'t Term, name: &str) -> Option<&'t Term> {
    let is_column = |it: &Term| match &it.op {
        Op::Global(path, _) => {
            let last = path.rsplit('.').next().unwrap_or(path);
            is_same_name(last.strip_prefix("get").unwrap_or(last), name)
        }
        Op::Field(own) => is_same_name(own, name) && matches!(it.parts[0].op, Op::Global(..)),
        _ => false,
    };
    match &arg.op {
        Op::Named(key) if is_same_name(key.trim_end_matches("__in"), name) => Some(&arg.parts[0]),
        Op::Named(key) if key == "where" => in_argument(&arg.parts[0], name),
        Op::Record(_) | Op::All => arg.parts.iter().find_map(|it| in_argument(it, name)),
        Op::Call(callee) => match (callee.name.as_str(), &arg.parts[..]) {
            ("eq" | "in" | "inArray", [_, column, value]) if is_column(column) => Some(value),
            ("eq" | "in_" | "is_in", [column, value]) if is_column(column) => Some(value),
            ("and" | "eq" | "in", parts) => parts.iter().find_map(|it| in_argument(it, name)),
            _ => None,
        },
        Op::Equal | Op::In if is_column(&arg.parts[0]) => Some(&arg.parts[1]),
        _ => None,
    }
}
