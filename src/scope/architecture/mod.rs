//! Lays a reference architecture over the code, and finds the dependencies that go against it.

mod roles;
mod uses;

use super::infrastructure;
use super::report::{Architecture, UncertainArea, Unit};
use super::slices::Slices;
use crate::link::FileId;
use crate::link::paths::folder_of;
use roles::Role;
use std::collections::BTreeMap;
use uses::Use;

impl Architecture {
    fn layer(self, role: Role) -> Option<&'static str> {
        use {Architecture::*, Role::*};
        Some(match (self, role) {
            (Architecture::None, _) | (Layered | Mvc, Wiring) => return Option::None,
            (Layered, Delivery | View) => "presentation",
            (Layered, UseCase | Port | Entity) => "business",
            (Layered, Storage) => "data",
            (Mvc, Delivery) => "controller",
            (Mvc, View) => "view",
            (Mvc, _) => "model",
            (Clean, Entity) => "entities",
            (Clean, UseCase | Port) => "use cases",
            (Clean, Wiring) => "frameworks",
            (Hexagonal, Entity | UseCase) => "domain",
            (Hexagonal, Port) => "ports",
            (Clean | Hexagonal, _) => "adapters",
        })
    }

    /// The rule that a dependency breaks.
    fn forbids(self, from: Role, to: Role) -> Option<&'static str> {
        use {Architecture::*, Role::*};
        Some(match (self, from, to) {
            (Layered, UseCase | Port | Entity | Storage, Delivery | View)
            | (Layered, Storage, UseCase) => "a layer uses only the one below it",
            (Layered, Delivery | View, Storage) => {
                "presentation reaches data only through the business layer"
            }
            (Mvc, UseCase | Port | Entity | Storage, Delivery | View) => {
                "the model knows neither controllers nor views"
            }
            (Mvc, View, Delivery) => "a view does not call controllers",
            (Clean, Entity, UseCase | Port)
            | (Clean, Entity | UseCase | Port, Delivery | View | Storage)
            | (Clean, Entity | UseCase | Port | Delivery | View | Storage, Wiring) => {
                "dependencies point inwards"
            }
            (Hexagonal, Entity | UseCase | Port, Delivery | View | Storage | Wiring) => {
                "the domain and its ports know no adapter"
            }
            _ => return Option::None,
        })
    }
}

/// Gives each unit its layers. One area for each file and each folder that it should not use.
pub fn apply(
    slices: &Slices,
    architecture: Architecture,
    units: &mut [Unit],
) -> Vec<UncertainArea> {
    if architecture == Architecture::None {
        return Vec::new();
    }
    let uses = uses::find(slices.program);
    let roles = roles::find(slices, &uses, architecture == Architecture::Hexagonal);
    let layer = |file: FileId| architecture.layer(roles[file.index()]?);
    for (slice, unit) in slices.all.iter().zip(units) {
        let layers = unit.layers.insert(BTreeMap::new());
        for file in &slice.files {
            layers
                .entry(layer(*file).unwrap_or("unclassified"))
                .or_default()
                .push(slices.path(*file).to_owned());
        }
    }
    let mut areas = Vec::new();
    for file in slices.program.file_ids() {
        let (Some(role), Some(own_layer)) = (roles[file.index()], layer(file)) else { continue };
        let mut report = |line: u32, what: String, rule: &str| {
            let path = slices.path(file);
            let reason = format!(
                "Against the architecture: {path} ({own_layer}) depends on {what}, but {rule}."
            );
            let action = "Depend on an interface that the inner side owns, or move the code \
                 to the layer that it belongs in.";
            let area = UncertainArea::new(
                format!("{path}:{line}"),
                reason,
                action,
                slices.of_file(file).into_iter().collect(),
            );
            areas.push(UncertainArea { file: Some(path.to_owned()), line: Some(line), ..area });
        };
        let mut broken: BTreeMap<(&str, &str), Vec<(&Use, &str)>> = BTreeMap::new();
        for used in &uses[file.index()] {
            if let Some((rule, target_layer)) = roles[used.file.index()]
                .and_then(|to| architecture.forbids(role, to))
                .zip(layer(used.file))
            {
                broken
                    .entry((folder_of(slices.path(used.file)), target_layer))
                    .or_default()
                    .push((used, rule));
            }
        }
        for ((_, target_layer), found) in broken {
            let (first, rule) = found[0];
            let in_code = found.iter().map(|(used, _)| *used).find(|used| !used.is_import);
            let used_at = in_code
                .filter(|used| used.line != first.line)
                .map_or(String::new(), |used| format!(", used at line {}", used.line));
            report(
                first.line,
                format!("{} ({target_layer}{used_at})", slices.path(in_code.unwrap_or(first).file)),
                rule,
            );
        }
        let is_core = matches!(architecture, Architecture::Clean | Architecture::Hexagonal)
            && matches!(role, Role::Entity | Role::UseCase | Role::Port);
        if let Some(import) = slices.program[file]
            .facts
            .imports
            .iter()
            .find(|import| is_core && infrastructure::of_import(import).is_some())
        {
            report(
                import.line,
                format!("the library {}", import.module),
                "the core knows no infrastructure",
            );
        }
    }
    areas
}
