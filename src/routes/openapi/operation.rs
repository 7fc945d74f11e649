//! One operation: its parameters, body, responses and security.

use super::Subject;
use super::schemas::Schemas;
use crate::contract::{Body, Credentials};
use crate::declared::wire::{Kind, Property, Shape, Wire};
use crate::model::{Level, Place, ScenarioKind};
use crate::words;
use serde_json::{Map, Value, json};
use std::collections::{BTreeMap, BTreeSet};

/// OpenAPI says these in other ways, and ignores them as parameters.
const RESERVED_HEADERS: [&str; 3] = ["accept", "content-type", "authorization"];
const MISFIT: &str = "the input does not fit its declared types";

pub struct Writer<'w> {
    wire: Wire<'w>,
    schemas: Schemas<'w>,
    schemes: BTreeMap<String, Value>,
}

impl<'w> Writer<'w> {
    pub fn new(wire: Wire<'w>) -> Self {
        Writer { wire, schemas: Schemas::new(wire), schemes: BTreeMap::new() }
    }

    /// Gives the shared types their names, also in the references of `operations`.
    pub fn components<'v>(
        self,
        operations: impl Iterator<Item = &'v mut Value>,
    ) -> BTreeMap<&'static str, BTreeMap<String, Value>> {
        let all = [("schemas", self.schemas.finish(operations)), ("securitySchemes", self.schemes)];
        all.into_iter().filter(|(_, it)| !it.is_empty()).collect()
    }

    /// `path_names` has each parameter's name in the document, and then in the route.
    pub fn operation<'n>(
        &mut self,
        subject: Subject<'_>,
        method: &str,
        path_names: impl Iterator<Item = (&'n String, &'n String)>,
    ) -> Value {
        let Subject { route, description, told } = subject;
        let place = format!("{}:{}", route.file, route.line);
        let mut operation = json!({ "responses": self.responses(subject), "x-source": place });
        if let Some((capability, block)) = told {
            (operation["summary"], operation["tags"]) =
                (block.name.as_str().into(), json!([capability.name]));
        }
        let mut parameters = Vec::new();
        for (name, own) in path_names {
            let declared = description
                .parameters
                .iter()
                .find(|(place, it)| *place == Place::Path && it.name == own);
            parameters.push(self.parameter(Place::Path, name, declared.map(|(_, it)| it)));
        }
        for (place, property) in
            description.parameters.iter().filter(|(place, _)| *place != Place::Path)
        {
            if *place != Place::Header
                || !RESERVED_HEADERS.iter().any(|it| property.name.eq_ignore_ascii_case(it))
            {
                parameters.push(self.parameter(*place, &property.name, Some(property)));
            }
        }
        if !parameters.is_empty() {
            operation["parameters"] = parameters.into();
        }
        let takes_body = route.method != "ANY" || matches!(method, "POST" | "PUT" | "PATCH");
        if let Some(body) = description.body.as_ref().filter(|_| takes_body) {
            operation["requestBody"] = self.body(body);
        }
        let access = route.access.methods.get(method).unwrap_or(&route.access);
        match access.level {
            Level::Public => operation["security"] = json!([]),
            Level::Unknown => {}
            _ => {
                operation["security"] =
                    json!([{ self.scheme(&description.credentials): access.needs }])
            }
        }
        if let Some(auth) = &route.auth {
            operation["x-auth"] = auth.as_str().into();
        }
        if route.prefix_unknown {
            operation["x-prefix-unknown"] = true.into();
        }
        operation
    }

    fn parameter(&mut self, place: Place, name: &str, property: Option<&Property>) -> Value {
        let schema = property.map_or_else(
            || json!({ "type": "string" }),
            |property| {
                // All that is in an address or a header is text, and none of it is null.
                let mut shape = Shape { is_nullable: false, ..property.shape.clone() };
                if self.wire.opened(&shape).kind == Kind::Any {
                    shape.kind = Kind::Text;
                }
                self.schemas.property(&Property { shape, ..property.clone() })
            },
        );
        let mut parameter = json!({ "name": name, "in": place, "schema": schema });
        if place == Place::Path || property.is_some_and(|it| it.is_required) {
            parameter["required"] = true.into();
        }
        parameter
    }

    fn body(&mut self, body: &Body) -> Value {
        let opened = self.wire.opened(&body.shape);
        let medium = match (body.is_form, &opened.kind) {
            (true, _) if opened.properties().iter().any(|it| it.shape.holds_file()) => {
                "multipart/form-data"
            }
            (true, _) => "application/x-www-form-urlencoded",
            (false, Kind::Any | Kind::Text) => "*/*",
            (false, _) => "application/json",
        };
        let mut described =
            json!({ "content": { medium: { "schema": self.schemas.schema(&body.shape) } } });
        if opened.properties().iter().any(|it| it.is_required) && !body.shape.is_nullable {
            described["required"] = true.into();
        }
        described
    }

    fn responses(&mut self, subject: Subject<'_>) -> Value {
        let description = subject.description;
        let scenarios = subject.told.iter().flat_map(|(_, block)| &block.scenarios);
        let stated =
            scenarios.clone().filter_map(|it| it.status).chain(description.misfits.iter().copied());
        let stated = stated.filter(|it| !description.of_other_methods.contains(it));
        let statuses: BTreeSet<Option<u16>> =
            stated.map(Some).chain(description.responses.keys().copied()).collect();
        let mut responses = Map::new();
        for status in
            statuses.iter().filter(|it| it.is_none_or(|status| (100..600).contains(&status)))
        {
            let own = scenarios.clone().filter(|it| {
                it.status == *status && (status.is_some() || it.kind == ScenarioKind::Success)
            });
            let mut conditions: Vec<&str> = own.map(|it| it.when.as_str()).collect();
            conditions.extend(status.filter(|it| description.misfits.contains(it)).map(|_| MISFIT));
            conditions.dedup();
            let mut response = json!({ "description": described(*status, &conditions) });
            if let Some(Some(shape)) = description.responses.get(status) {
                response["content"] =
                    json!({ "application/json": { "schema": self.schemas.schema(shape) } });
            }
            responses.insert(status.map_or("2XX".to_owned(), |it| it.to_string()), response);
        }
        if !statuses.iter().any(|it| it.is_none_or(|status| status < 400)) {
            responses.insert("default".into(), json!({ "description": "Not described" }));
        }
        responses.into()
    }

    fn scheme(&mut self, credentials: &Credentials) -> String {
        let key = |place: &str, name: &str| {
            (
                format!("{place}-{}", words::kebab(name)),
                json!({ "type": "apiKey", "in": place, "name": name }),
            )
        };
        let (name, scheme) = match credentials {
            Credentials::Bearer => {
                ("bearer".to_owned(), json!({ "type": "http", "scheme": "bearer" }))
            }
            Credentials::Basic => {
                ("basic".to_owned(), json!({ "type": "http", "scheme": "basic" }))
            }
            Credentials::Header(name) => key("header", name),
            Credentials::Cookie(name) => key("cookie", name),
            Credentials::Query(name) => key("query", name),
            Credentials::Unknown => {
                let description =
                    "The caller must be signed in. How the credentials are sent could not be read.";
                (
                    "signed-in".to_owned(),
                    json!({ "type": "http", "scheme": "unknown", "description": description }),
                )
            }
        };
        let name = super::schemas::component_name(&name);
        self.schemes.entry(name.clone()).or_insert(scheme);
        name
    }
}

fn described(status: Option<u16>, conditions: &[&str]) -> String {
    match conditions {
        [] if status.is_none_or(|it| it < 400) => "The request succeeds.".to_owned(),
        [] => "The request is rejected.".to_owned(),
        [only] => format!("When {only}."),
        _ => conditions
            .iter()
            .fold("When one of these holds:\n".to_owned(), |text, it| text + "\n- " + it),
    }
}
