//! Finds what is wrong with a model beyond its syntax, so that a row never fails in silence.

use super::Library;
use super::rows::{Action, Failing, Rows, Verb, When};
use crate::ir::Name;

pub fn faults(library: &Library, model: usize) -> Option<String> {
    let own = &library.models[model];
    let rows = &own.rows;
    if rows.modules.is_empty() && rows.serves.is_empty() {
        return Some("it needs `modules`: the import paths that the library is under".to_owned());
    }
    let is_unknown = |name: &&Name| {
        !matches!(name.as_str(), "" | "*" | "error" | "path")
            && library.type_named(model, name).is_none()
    };
    if let Some(name) = types_named(rows).find(is_unknown) {
        return Some(format!("no `[[type]]` row has the name `{name}`"));
    }
    let is_unlisted = |name: &&Name| !library.has_annotation(model, name);
    let mut annotations =
        tests(rows).flat_map(|when| when.annotated.iter().chain(&*when.not_annotated));
    if let Some(name) = annotations.find(is_unlisted) {
        return Some(format!("no `[[annotation]]` row has the name `{name}`"));
    }
    let runs = rows.actions().any(|row| row.run.is_some())
        || rows.uncaught.iter().any(|row| row.run.is_some())
        || !(rows.view.is_empty() && rows.advice.is_empty());
    if runs && own.stub.is_none() {
        return Some("`run` needs a stub with the model's name beside it".to_owned());
    }
    if rows
        .machine
        .iter()
        .any(|row| row.names.is_empty() || row.to.is_empty() && row.initial.is_empty())
    {
        return Some("a `[[machine]]` row needs `names`, and `to` or `initial`".to_owned());
    }
    if rows.grant.iter().any(|row| row.names.is_empty()) {
        return Some("a `[[grant]]` row needs `names`".to_owned());
    }
    let mut named = [&rows.call, &rows.clause, &rows.field, &rows.assign, &rows.middleware]
        .into_iter()
        .flatten();
    named.find_map(|row| {
        let name = row.names.first().map_or("", Name::as_str);
        missing_key(row).map(|key| format!("the row for `{name}` needs `{key}`"))
    })
}

fn missing_key(row: &Action) -> Option<&'static str> {
    let lacks_error = row.error.is_none() && row.value.is_empty();
    Some(match row.does {
        _ if row.names.is_empty() => "names",
        Verb::Read | Verb::Put if row.part.is_none() => "part",
        Verb::Put if row.key.is_empty() => "key",
        Verb::Put | Verb::Call | Verb::Import if row.value.is_empty() => "value",
        Verb::SetStatus if row.status.is_empty() => "status",
        Verb::Validate if row.fails == Failing::Sends && row.status.is_empty() => "status",
        Verb::Error | Verb::Raise if lacks_error => "error",
        Verb::Write | Verb::Hook if row.change.is_none() => "change",
        Verb::Announce if row.kind.is_none() => "kind",
        Verb::Model if row.subject.is_empty() => "subject",
        Verb::Run if row.run.is_none() => "run",
        _ => return None,
    })
}

fn tests(rows: &Rows) -> impl Iterator<Item = &When> {
    let answers = rows.result.iter().chain(&rows.uncaught).map(|row| &row.when);
    rows.actions().map(|row| &row.when).chain(rows.step.iter().map(|row| &row.when)).chain(answers)
}

fn types_named(rows: &Rows) -> impl Iterator<Item = &Name> {
    let mut names: Vec<&Name> = rows.r#type.iter().flat_map(|row| row.extends.iter()).collect();
    for row in rows.actions() {
        names.extend(
            [&row.on, &row.catches, &row.r#type, &row.not_before]
                .into_iter()
                .flat_map(|it| it.iter()),
        );
        names.extend(row.gives.iter().chain(&row.error));
    }
    names.extend(rows.step.iter().flat_map(|row| row.params.iter().chain(&row.error)));
    names.extend(rows.result.iter().chain(&rows.uncaught).flat_map(|row| row.class.iter()));
    names.extend(rows.advice.iter().flat_map(|row| row.class.iter()));
    for when in tests(rows) {
        names.extend(when.is.0.iter().flat_map(|(_, types)| types.iter()));
        names.extend(when.takes.iter().chain(&*when.returns).chain(&*when.behind));
    }
    names.into_iter()
}
