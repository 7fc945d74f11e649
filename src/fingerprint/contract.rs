//! What an operation takes and gives, as one fact for each outermost field.

use crate::link::Program;
use crate::model::{Contract, Fact, FactKind, Item, Place, Print, Spot};
use crate::summary::digest::Digest;
use crate::words::{code, list};
use std::collections::BTreeMap;

/// Each fact with its words. No caller sees what a path's parameters are called.
pub fn facts(program: &Program, contract: &Contract) -> Vec<(Fact, String)> {
    let mut fields: BTreeMap<_, Vec<&Item>> = BTreeMap::new();
    let inputs = contract.inputs.iter().filter(|item| !is_sent_unasked(item));
    let inputs = inputs.map(|item| (FactKind::Input, item));
    let outputs = contract.outputs.iter().filter(|item| !item.name.is_empty());
    for (kind, item) in inputs.chain(outputs.map(|item| (FactKind::Output, item))) {
        let name = if item.place == Place::Path { "" } else { item.outermost() };
        fields.entry((kind, item.place, name)).or_default().push(item);
    }
    let fact = |((kind, place, name), mut items): ((FactKind, Place, &str), Vec<&Item>)| {
        if place != Place::Path {
            items.sort_by_key(|item| &item.name);
        }
        let each = items.iter().map(|item| {
            let Item { name, ty, is_required, default, .. } = item;
            let name = if place == Place::Path { "" } else { name };
            // Without declared types, whether a text is seen to be one depends on how it is used.
            let ty = if ty.is_empty() || kind == FactKind::Input && is_unchecked(item) {
                "string"
            } else {
                ty
            };
            Digest::of_text(&format!("{name} {ty} {is_required} {default:?}"))
        });
        let print = Print::new(kind, Digest::in_order(&format!("{place:?}"), each));
        let file = program.files.binary_search_by(|file| file.source.path.cmp(&items[0].file));
        let spot = Spot { file: file.map_or(u32::MAX, |at| at as u32), line: items[0].line };
        let fact =
            Fact { print, label: super::label(name), place: spot, after: None, told_by: None };
        (fact, words(kind, place, &items))
    };
    fields.into_iter().map(fact).collect()
}

/// TypeScript's types check nothing in a body. Where a schema does, its checks are facts too.
fn is_unchecked(item: &Item) -> bool {
    item.place == Place::Body && !item.is_required && item.file.ends_with(".ts")
}

/// A header that browsers and proxies send by themselves asks nothing of a client.
fn is_sent_unasked(item: &Item) -> bool {
    let name = item.name.to_ascii_lowercase();
    item.place == Place::Header
        && !item.is_required
        && (matches!(
            &*name,
            "user-agent" | "referer" | "referrer" | "host" | "origin" | "x-real-ip"
        ) || name.starts_with("accept")
            || name.starts_with("x-forwarded"))
}

fn words(kind: FactKind, place: Place, items: &[&Item]) -> String {
    let each = |item: &&Item| {
        let ty = Some(item.ty.clone()).filter(|ty| !ty.is_empty());
        let is_required = item.is_required && place != Place::Path;
        let default = item.default.as_ref().map(|value| format!("by default {}", code(value)));
        let traits = [ty, is_required.then(|| "required".to_owned()), default];
        let traits = Vec::from_iter(traits.into_iter().flatten()).join(" and ");
        let name = if item.name.is_empty() { "a body".to_owned() } else { code(&item.name) };
        if traits.is_empty() { name } else { format!("{name} ({traits})") }
    };
    let within = match place {
        Place::Path => " in the path",
        Place::Query => " in the query",
        Place::Header => " as a header",
        Place::Cookie => " as a cookie",
        Place::Body => "",
    };
    let verb = if kind == FactKind::Input { "takes" } else { "returns" };
    format!("it {verb} {}{within}", list(&Vec::from_iter(items.iter().map(each)), "and"))
}
