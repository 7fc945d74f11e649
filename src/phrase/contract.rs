//! What an operation takes and returns, in a sentence each. The OpenAPI document has the rest.

use crate::model::{Contract, Item, Place};
use crate::words::{code, list};

/// OpenSpec finds a longer paragraph too long.
const LONGEST_PARAGRAPH: usize = 500;
const MOST_NAMES: usize = 8;

/// The paragraph with these sentences after it, with as many names in them as fit.
pub fn added_to(paragraph: &str, contract: &Contract) -> String {
    let with = |most| {
        let sentences = [takes(&contract.inputs, most), returns(&contract.outputs, most)];
        sentences.into_iter().flatten().fold(paragraph.to_owned(), |text, it| text + " " + &it)
    };
    let mut fitting = (2..=MOST_NAMES).rev().map(with).filter(|it| it.len() <= LONGEST_PARAGRAPH);
    fitting.next().unwrap_or_else(|| paragraph.to_owned())
}

/// The fields at the top of a body, or at the top of each of its items.
fn own_name(item: &Item) -> Option<&str> {
    let name = item.name.strip_prefix("[].").unwrap_or(&item.name);
    Some(name).filter(|it| !it.is_empty() && (item.place != Place::Body || !it.contains('.')))
}

fn names(names: Vec<&str>, most: usize) -> String {
    // "And 1 more" is no shorter than the name.
    let shown = if names.len() > most { most - 1 } else { most };
    let mut all: Vec<String> = names.iter().take(shown).map(|it| code(it)).collect();
    all.extend((names.len() > shown).then(|| format!("{} more", names.len() - shown)));
    list(&all, "and")
}

fn takes(inputs: &[Item], most: usize) -> Option<String> {
    let of_place = |place: Place| {
        let own = inputs.iter().filter(|it| it.place == place);
        let named = |is_required| {
            Vec::from_iter(
                own.clone().filter(|it| it.is_required == is_required).filter_map(own_name),
            )
        };
        let listed = match (named(true), named(false)) {
            (required, optional) if required.is_empty() && optional.is_empty() => return None,
            (required, optional) if required.is_empty() => names(optional, most),
            (required, optional) if optional.is_empty() => {
                format!("{} (required)", names(required, most))
            }
            (required, optional) => {
                format!("{} (required), and also {}", names(required, most), names(optional, most))
            }
        };
        Some(match place {
            Place::Query => format!("a query with {listed}"),
            Place::Body if own.clone().any(|it| it.name.starts_with("[]")) => {
                format!("a list of items with {listed}")
            }
            Place::Body => format!("a body with {listed}"),
            _ => format!("headers with {listed}"),
        })
    };
    let is_demanded = |place: &Place| {
        *place != Place::Header || inputs.iter().any(|it| it.place == *place && it.is_required)
    };
    let parts: Vec<String> = [Place::Query, Place::Header, Place::Body]
        .into_iter()
        .filter(is_demanded)
        .filter_map(of_place)
        .collect();
    (!parts.is_empty()).then(|| format!("It takes {}.", parts.join("; and ")))
}

fn returns(outputs: &[Item], most: usize) -> Option<String> {
    let is_list = outputs.iter().all(|it| it.name.starts_with("[]"));
    let own: Vec<&str> = outputs
        .iter()
        .filter(|it| it.name.starts_with("[]") == is_list)
        .filter_map(own_name)
        .collect();
    let holder = if is_list { "a list of items with " } else { "" };
    (!own.is_empty()).then(|| format!("It returns {holder}{}.", names(own, most)))
}
