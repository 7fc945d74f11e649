//! A description as flat lists, for specs and for comparing.

use super::keywords::{limits, type_name};
use crate::declared::wire::{Kind, Property, Shape, Wire};
use crate::model::{Contract, Item, Place};
use crate::operation::Behaviour;
use crate::summary::world::World;

/// Objects inside one another whose fields are listed.
const MAX_DEPTH: usize = 3;
/// A level of nested fields that would make a body longer than this is left out as a whole, so that
/// one more field never pushes another one out.
const MOST_ITEMS: usize = 120;

pub fn contract<'w>(world: &'w World<'w>, behaviour: &'w Behaviour<'w>) -> Contract {
    let Some(description) = super::describe_for(world, behaviour, None) else {
        return Contract::default();
    };
    let (wire, entry) = (super::wire(world), behaviour.entries[0]);
    let whole = |shape: &Shape| Property::new("", shape.clone(), entry.file, entry.line);
    let mut inputs: Vec<Item> =
        description.parameters.iter().map(|(place, it)| item(wire, *place, &it.name, it)).collect();
    inputs.extend(description.body.iter().flat_map(|body| fields(wire, whole(&body.shape))));
    let mut outputs: Vec<Item> = Vec::new();
    for shape in description.responses.values().flatten() {
        let new: Vec<Item> = fields(wire, whole(shape))
            .into_iter()
            .filter(|new| outputs.iter().all(|old| old.name != new.name))
            .collect();
        outputs.extend(new.into_iter().map(|it| Item { is_required: false, default: None, ..it }));
    }
    Contract { inputs, outputs }
}

fn fields(wire: Wire<'_>, body: Property) -> Vec<Item> {
    let mut level = children(wire, "", &body.shape, 0);
    if level.is_empty() {
        return Vec::from_iter(body.shape.is_telling().then(|| item(wire, Place::Body, "", &body)));
    }
    let mut items = Vec::new();
    for depth in 1..=MAX_DEPTH {
        items.extend(level.iter().map(|(name, it)| item(wire, Place::Body, name, it)));
        let below = level
            .iter()
            .filter(|_| depth < MAX_DEPTH)
            .flat_map(|(name, it)| children(wire, name, &it.shape, 0));
        level = below.take(MOST_ITEMS).collect();
        if items.len() + level.len() >= MOST_ITEMS {
            break;
        }
    }
    items
}

/// The fields of a value, of its items or of its alternatives, each with its path.
fn children(wire: Wire<'_>, path: &str, shape: &Shape, depth: usize) -> Vec<(String, Property)> {
    match wire.opened(shape).kind {
        _ if depth > MAX_DEPTH => Vec::new(),
        Kind::List(item) => children(wire, &format!("{path}[]"), &item, depth + 1),
        Kind::Object(properties) => {
            let dot = if path.is_empty() { "" } else { "." };
            properties.iter().map(|it| (format!("{path}{dot}{}", it.name), it.clone())).collect()
        }
        Kind::Either(parts) => {
            let mut all: Vec<(String, Property)> = Vec::new();
            for (name, property) in parts.iter().flat_map(|it| children(wire, path, it, depth + 2))
            {
                if all.iter().all(|(old, _)| *old != name) {
                    all.push((name, property.required(false)));
                }
            }
            all
        }
        _ => Vec::new(),
    }
}

fn item(wire: Wire<'_>, place: Place, name: &str, property: &Property) -> Item {
    let shape = wire.opened(&property.shape);
    let ty = match &shape.kind {
        Kind::File => "file".to_owned(),
        Kind::List(item) if let Some(name) = type_name(&wire.opened(item).kind) => {
            format!("array of {name}")
        }
        kind => type_name(kind).unwrap_or_default().to_owned(),
    };
    Item {
        place,
        name: name.to_owned(),
        ty,
        is_required: property.is_required || place == Place::Path,
        default: property
            .default
            .as_ref()
            .filter(|_| !crate::words::names_a_secret(name))
            .map(ToString::to_string),
        limits: limits(&shape)
            .into_iter()
            .map(|(keyword, value)| format!("{keyword} {value}"))
            .collect(),
        file: wire.program[property.file].source.path.clone(),
        line: property.line,
    }
}
