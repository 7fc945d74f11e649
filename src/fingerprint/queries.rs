//! What a query filters, orders and limits by, in words that are the same however it is spelled.

use crate::declared::rule::plain_key;
use crate::ir::{BinaryOp, Call, FileFacts, LocalId, NodeId, NodeKind, Origin};
use crate::words;
use rustc_hash::FxHashSet;

/// Longer texts are data, and chains are not followed further than this.
const LONGEST_SQL: usize = 20_000;
const LONGEST_CHAIN: usize = 60;

/// A column, value or operator, and the table that it is asked of if that is known.
#[derive(Debug, PartialEq)]
pub struct Criterion {
    pub table: String,
    pub word: String,
}

/// Words that only say how a criterion is written, in SQL or in a library. Most libraries find a
/// row by its `id` without naming it.
fn is_syntax(word: &str) -> bool {
    const WORDS: &str = "and where by is in eq equal equals exact any all as on asc true \
        null isnull none ref raw op q f some case when then else end cast exists text uuid int id";
    word.is_empty() || WORDS.split_whitespace().any(|known| known == word)
}

fn canonical(word: &str) -> String {
    let key = plain_key(word.rsplit('.').next().unwrap_or(word));
    let same = match (word, key.as_str()) {
        ("<", _) | (_, "lessthan" | "before") => "lt",
        (">", _) | (_, "greaterthan" | "morethan" | "after") => "gt",
        ("<=", _) | (_, "le" | "lessthanequal" | "lessthanorequal") => "lte",
        (">=", _) | (_, "ge" | "greaterthanequal" | "morethanorequal") => "gte",
        ("!=" | "<>", _) | (_, "ne" | "neq" | "isnot" | "notin" | "nin" | "exclude") => "not",
        (_, "pk") => "id",
        (_, key) => key,
    };
    same.to_owned()
}

pub fn table_key(name: &str) -> String {
    let name = name.split_whitespace().next().unwrap_or(name);
    words::singular(&plain_key(name.rsplit('.').next().unwrap_or(name)))
}

pub fn is_sql(text: &str) -> bool {
    let mut said = text.split_whitespace().take(400);
    let is_among = |word: &str, all: &[&str]| all.iter().any(|it| word.eq_ignore_ascii_case(it));
    said.next().is_some_and(|verb| is_among(verb, &["select", "update", "delete", "with"]))
        && said.any(|word| is_among(word, &["from", "set"]))
}

/// The criteria of a statement, or of a piece of a filter on `table`.
pub fn of_sql(text: &str, table: &str) -> Vec<Criterion> {
    let (mut table, mut is_filter, mut names_table) = (table.to_owned(), !is_sql(text), false);
    let mut criteria = Vec::new();
    for token in tokens(&text[..text.floor_char_boundary(LONGEST_SQL)]) {
        match token.to_ascii_lowercase().as_str() {
            "from" | "update" => (is_filter, names_table) = (false, true),
            "select" | "set" | "join" | "group" | "returning" | "for" | "union" => {
                is_filter = false
            }
            "where" | "having" | "order" | "limit" | "offset" => is_filter = true,
            _ if std::mem::take(&mut names_table) => table = table_key(token),
            _ if !is_filter || token.starts_with([':', '$', '?', '@', '%', '#']) => {}
            _ => criteria.push(Criterion { table: table.clone(), word: canonical(token) }),
        }
    }
    criteria.retain(|it| !is_syntax(&it.word));
    criteria
}

/// Names, placeholders and comparisons. Quotes and all other marks are dropped.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let class = |c: char| match c {
        '<' | '>' | '=' | '!' => 1,
        _ if c.is_alphanumeric() || "_.:$?@%#{}\"`".contains(c) => 2,
        _ => 0,
    };
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c| class(c) == 0);
        let own = class(rest.chars().next()?);
        let (token, after) = rest.split_at(rest.find(|c| class(c) != own).unwrap_or(rest.len()));
        rest = after;
        Some(token)
    })
}

/// The criteria that a method's name spells out, as in `findByOwnerAndState`.
pub fn of_method_name(name: &str, table: &str) -> Vec<Criterion> {
    let said = words::split(name);
    let Some(by) = said.iter().position(|word| word == "by") else { return Vec::new() };
    let parts = said[by + 1..].split(|word| is_syntax(word) && word != "id" || word == "order");
    let criterion = |part: &[String]| Criterion { table: table_key(table), word: part.concat() };
    let is_operator = |word: &String| matches!(&**word, "not" | "or" | "false" | "desc");
    let parts = parts.flat_map(|part| part.chunk_by(|a, b| !is_operator(a) && !is_operator(b)));
    parts.map(criterion).filter(|it| !is_syntax(&it.word)).collect()
}

pub fn of_column(table: &str, column: &str) -> Vec<Criterion> {
    let criterion = Criterion { table: table_key(table), word: canonical(column) };
    Vec::from_iter(Some(criterion).filter(|it| !is_syntax(&it.word)))
}

/// `eq(looms.owner, …)` or `.eq(Loom::getOwner, …)`, which may be made far from its query.
fn of_test(facts: &FileFacts, name: &str, call: &Call) -> Option<Vec<Criterion>> {
    let operator = canonical(name);
    let is_test = matches!(
        &*operator,
        "eq" | "not" | "lt" | "lte" | "gt" | "gte" | "like" | "in" | "inarray"
    );
    let column = call.positional().find_map(|it| match &facts[it].kind {
        NodeKind::Member { object, name } if let NodeKind::Name(table) = &facts[*object].kind => {
            Some((table, name))
        }
        _ => None,
    });
    let (table, column) = column.filter(|_| is_test && call.args.len() > 1)?;
    let mut criteria = of_column(table, column.strip_prefix("get").unwrap_or(column));
    criteria.extend(of_column(table, operator.trim_end_matches("array")));
    Some(criteria)
}

/// What a local starts with, and the keys that its function gives it later.
fn add_words_of_local(
    facts: &FileFacts,
    local: LocalId,
    found: &mut Vec<String>,
    locals: &mut Vec<LocalId>,
) {
    let Origin::Let(Some(first)) = facts[local].origin else { return };
    let is_object = |node: &NodeId| matches!(facts[*node].kind, NodeKind::Object(_));
    let cases = match &facts[first].kind {
        NodeKind::If { arms, otherwise } => {
            arms.iter().map(|it| it.body).chain(otherwise.iter().map(|it| it.body)).collect()
        }
        _ => vec![first],
    };
    if !cases.iter().all(is_object) {
        return;
    }
    cases.into_iter().for_each(|it| add_words(facts, it, found, locals));
    let body = facts[facts[local].owner].body;
    for node in body.map(|it| facts.all_within(it)).unwrap_or_default() {
        let NodeKind::Assign { target, .. } = facts[node].kind else { continue };
        let (object, key) = match &facts[target].kind {
            NodeKind::Member { object, name } => (object, name),
            NodeKind::Index { object, index } if let NodeKind::Text(key) = &facts[*index].kind => {
                (object, key)
            }
            _ => continue,
        };
        if matches!(facts[*object].kind, NodeKind::Local(it) if it == local) {
            found.extend(key_words(key));
        }
    }
}

/// The criteria that a call of a library's method adds to a query. None if it narrows none.
pub fn of_call(facts: &FileFacts, call: &Call) -> Option<Vec<Criterion>> {
    let name = facts.last_name(call.callee)?;
    if let Some(criteria) = of_test(facts, name, call) {
        return Some(criteria);
    }
    let said = words::split(name);
    let has = |wanted: &[&str]| said.iter().any(|word| wanted.contains(&word.as_str()));
    // Whether rows that are only marked as deleted are meant.
    if has(&["unscoped", "soft"]) || said == ["with", "deleted"] {
        return Some(of_column("", name));
    }
    let options = call.args.iter().flat_map(|arg| match &facts[arg.value].kind {
        NodeKind::Object(all) => &all[..],
        _ => &[],
    });
    let is_criterion = |key: NodeId| {
        matches!(&facts[key].kind, NodeKind::Text(key) if matches!(
            &**key,
            "where" | "take" | "limit" | "orderBy" | "order"
        ))
    };
    let options = options.filter(|it| it.key.is_some_and(is_criterion));
    let mut parts: Vec<NodeId> = options.map(|it| it.value).collect();
    let mut found = Vec::new();
    let is_on_rows = matches!(
        facts[call.callee].kind,
        NodeKind::Member { object, .. }
            if facts.last_name(object).is_some_and(|it| it == "objects")
    );
    let is_filter_text = |arg: &crate::ir::Arg| match &facts[arg.value].kind {
        NodeKind::Text(text) => text.contains(" ?"),
        _ => false,
    };
    let is_object = |node: NodeId| match facts[node].kind {
        NodeKind::Local(it) if let Origin::Let(Some(first)) = facts[it].origin => {
            matches!(facts[first].kind, NodeKind::Object(_) | NodeKind::If { .. })
        }
        ref kind => matches!(kind, NodeKind::Object(_)),
    };
    let is_type = |node: NodeId| match &facts[node].kind {
        NodeKind::Name(it) => it.starts_with(char::is_uppercase),
        _ => false,
    };
    let narrows = has(&["where", "having", "filter", "exclude", "limit"])
        || has(&["order"]) && (said.len() == 1 || has(&["by"]))
        || has(&["find"]) && call.args.iter().all(|it| is_object(it.value))
        || matches!(name.as_str(), "list" | "find" | "count" | "stream")
            && matches!(facts[call.callee].kind, NodeKind::Member { object, .. } if is_type(object))
            && call
                .positional()
                .next()
                .is_some_and(|it| matches!(facts[it].kind, NodeKind::Text(_)))
        || matches!(name.as_str(), "Or" | "setMaxResults")
        || is_on_rows && name == "get"
        || is_shortcut(name)
        || has(&["first", "take", "last", "find", "delete"])
            && call.args.iter().any(is_filter_text);
    let takes_closure =
        call.args.iter().any(|it| matches!(facts[it.value].kind, NodeKind::Function(_)));
    if parts.is_empty() && narrows && !takes_closure {
        parts.extend(call.args.iter().map(|arg| arg.value));
        found.extend(call.args.iter().filter_map(|arg| arg.name.as_deref()).flat_map(key_words));
        found.extend(has(&["not", "exclude"]).then(|| "not".to_owned()));
        found.extend((said[0] == "or").then(|| "or".to_owned()));
    }
    parts.first()?;
    let (mut locals, mut seen) = (Vec::new(), FxHashSet::default());
    parts.into_iter().for_each(|part| add_words(facts, part, &mut found, &mut locals));
    // Each is read once, since one may hold itself, or another many times over.
    while let Some(local) = locals.pop() {
        if seen.insert(local) {
            add_words_of_local(facts, local, &mut found, &mut locals);
        }
    }
    found.retain(|word| !is_syntax(word));
    let table = if found.is_empty() { String::new() } else { table_of(facts, call) };
    Some(found.into_iter().map(|word| Criterion { table: table.clone(), word }).collect())
}

/// Django's lookups that take the model first.
fn is_shortcut(function: &str) -> bool {
    function.starts_with("get_") && function.ends_with("_or_404")
}

/// `owner__name__gt` is a path and an operator.
fn key_words(key: &str) -> impl Iterator<Item = String> {
    key.split("__").map(canonical)
}

/// Columns, operators and literals. What a column is compared with at run time is no part of them.
/// The locals that it meets are added to `locals`.
fn add_words(facts: &FileFacts, node: NodeId, found: &mut Vec<String>, locals: &mut Vec<LocalId>) {
    let is_class = |node: NodeId| {
        matches!(
            &facts[node].kind,
            NodeKind::Name(name) | NodeKind::Member { name, .. }
                if name.starts_with(char::is_uppercase)
        )
    };
    match &facts[node].kind {
        NodeKind::Text(text) => found.extend(of_sql(text, "").into_iter().map(|it| it.word)),
        NodeKind::Number(number) if number != "0" && number != "1" => {
            found.push(number.to_string())
        }
        // What is spread into several queries is mostly a helper's, whose values its callers give.
        NodeKind::Spread(inner) if matches!(facts[*inner].kind, NodeKind::Local(_)) => {}
        NodeKind::Local(local) => locals.push(*local),
        NodeKind::Bool(false) => found.push("false".to_owned()),
        NodeKind::Member { object, name } if is_class(*object) => found.push(canonical(name)),
        NodeKind::Member { .. } | NodeKind::Index { .. } => {}
        NodeKind::Object(properties) => {
            for property in properties {
                let key = property.key.map(|key| &facts[key].kind);
                if let Some(NodeKind::Text(key) | NodeKind::Member { name: key, .. }) = key {
                    found.extend(key_words(key));
                }
                add_words(facts, property.value, found, locals);
            }
        }
        NodeKind::Call(call) => {
            let name = facts.last_name(call.callee).map(|it| canonical(it)).unwrap_or_default();
            let is_test = matches!(
                &*name,
                "eq" | "in" | "isnull" | "lt" | "lte" | "gt" | "gte" | "not" | "like"
            );
            if let (true, NodeKind::Member { object, .. }) = (is_test, &facts[call.callee].kind) {
                let is_column =
                    !matches!(facts[*object].kind, NodeKind::Local(_) | NodeKind::Call(_));
                found
                    .extend(facts.last_name(*object).filter(|_| is_column).map(|it| canonical(it)));
            }
            if is_test || is_syntax(&name) || name == "or" {
                found.push(name);
                found.extend(
                    call.args.iter().filter_map(|it| it.name.as_deref()).flat_map(key_words),
                );
                call.args.iter().for_each(|arg| add_words(facts, arg.value, found, locals));
            }
        }
        kind => {
            let operator = match kind {
                NodeKind::Binary { op: BinaryOp::Less, .. } => "lt",
                NodeKind::Binary { op: BinaryOp::LessOrEqual, .. } => "lte",
                NodeKind::Binary { op: BinaryOp::Greater, .. } => "gt",
                NodeKind::Binary { op: BinaryOp::GreaterOrEqual, .. } => "gte",
                NodeKind::Binary { op: BinaryOp::NotEqual, .. } => "not",
                NodeKind::Binary { op: BinaryOp::BitOr, .. } => "or",
                _ => "",
            };
            found.push(operator.to_owned());
            if !matches!(kind, NodeKind::If { .. }) {
                kind.for_each_child(|child| add_words(facts, child, found, locals));
            }
        }
    }
}

/// What the chain of calls starts from: `knex("looms")`, `Loom.objects`, `db.loom`, `query(Loom)`.
fn table_of(facts: &FileFacts, call: &Call) -> String {
    if facts.last_name(call.callee).is_some_and(|it| is_shortcut(it)) {
        let model = call.positional().next().and_then(|it| facts.last_name(it));
        return model.map(|it| table_key(it)).unwrap_or_default();
    }
    let NodeKind::Member { object, .. } = facts[call.callee].kind else { return String::new() };
    let (mut node, mut table) = (object, "");
    for _ in 0..LONGEST_CHAIN {
        node = match &facts[node].kind {
            NodeKind::Call(link) => {
                let verb =
                    facts.last_name(link.callee).map(|it| words::split(it)).unwrap_or_default();
                let is_source =
                    |word: &String| matches!(&**word, "from" | "table" | "query" | "model");
                let is_first = !matches!(facts[link.callee].kind, NodeKind::Member { .. });
                let given =
                    link.positional().next().filter(|_| is_first || verb.iter().any(is_source));
                let given = given.map(|it| &facts[it].kind);
                if let Some(NodeKind::Text(name) | NodeKind::Name(name)) = given {
                    return table_key(name);
                }
                match facts[link.callee].kind {
                    NodeKind::Member { object, .. } => object,
                    _ => break,
                }
            }
            NodeKind::Member { object, name } => {
                let is_own = matches!(facts[*object].kind, NodeKind::This);
                if table.is_empty() && !is_own && !matches!(&**name, "objects" | "query" | "table")
                {
                    table = name;
                }
                *object
            }
            NodeKind::Name(name) if table.is_empty() && name.starts_with(char::is_uppercase) => {
                return table_key(name);
            }
            NodeKind::Local(local) if let Origin::Let(Some(first)) = facts[*local].origin => first,
            _ => break,
        };
    }
    table_key(table)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn said(criteria: Vec<Criterion>) -> String {
        Vec::from_iter(criteria.iter().map(|it| format!("{}.{}", it.table, it.word))).join(" ")
    }

    #[test]
    fn a_filter_reads_the_same_in_any_spelling() {
        let sql = "SELECT l.a, b FROM looms l WHERE l.shed_id = $1 AND state = 'Idle'";
        assert_eq!(said(of_sql(sql, "")), "loom.shedid loom.state loom.idle");
        assert_eq!(said(of_method_name("findByShedIdAndState", "Loom")), "loom.shedid loom.state");
    }

    #[test]
    fn no_seeded_text_is_too_odd() {
        let pieces = ["select ", "from ", "where ", "é", "'", "<=", ":a", "(", "\u{0}", "x.", " "];
        for seed in 0..2000u64 {
            let piece = |at| pieces[crate::term::mix(seed * 16 + at) as usize % pieces.len()];
            let text: String = (0..16).map(piece).collect();
            assert!(of_sql(&text, "").iter().all(|it| !it.word.is_empty()), "{text}");
        }
    }
}
