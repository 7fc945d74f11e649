//! Outside calls that have no row: what the languages' own libraries do with input, maps and lists.

use super::Tracer;
use super::rows::Use;
use super::value::{Arguments, Object, Value};
use crate::contract::inputs::Address;
use crate::declared::rule::{Format, Rule};
use crate::declared::wire::{Coding, Kind, Shape, parsed};
use crate::ir::{CallStyle, DeclKind, Language, Name, NodeKind};
use crate::library::Table;
use crate::link::{Meaning, NodeRef, Type};
use crate::model::Place;
use crate::words;
use std::rc::Rc;

/// They give their receiver or their argument, as far as its form on the wire goes.
const NEUTRAL: [&str; 44] = [
    "Ok",
    "Some",
    "clone",
    "into",
    "into_inner",
    "into_response",
    "unwrap",
    "expect",
    "map_err",
    "ok_or",
    "ok_or_else",
    "context",
    "with_context",
    "as_ref",
    "as_str",
    "collect",
    "toList",
    "to_vec",
    "copy",
    "dict",
    "to_dict",
    "list",
    "model_dump",
    "jsonable_encoder",
    "asdict",
    "stringify",
    "dumps",
    "Marshal",
    "MarshalIndent",
    "loads",
    "resolve",
    "trim",
    "strip",
    "TrimSpace",
    "lower",
    "toLowerCase",
    "ToLower",
    "decode",
    "ReadAll",
    "MaxBytesReader",
    "fromEntries",
    "completedFuture",
    "just",
    "orElseThrow",
];
/// A function with one of these words in its name makes a typed value of the input that it is
/// given.
const DECODING: [&str; 12] = [
    "unmarshal",
    "decode",
    "bind",
    "parse",
    "read",
    "from",
    "load",
    "loads",
    "deserialize",
    "convert",
    "validate",
    "plain",
];

/// The type that a function of this name turns a text into.
pub fn conversion(name: &str) -> Option<Shape> {
    Some(match name {
        "parseInt" | "parseLong" | "int" | "Atoi" | "ParseInt" | "ParseUint" => {
            Kind::Integer.into()
        }
        "parseFloat" | "parseDouble" | "float" | "Number" | "ParseFloat" => Kind::Number.into(),
        "parseBoolean" | "ParseBool" => Kind::Bool.into(),
        "UUID" => Shape::from(Kind::Text).with(Rule::Is(Format::Uuid)),
        // Tidying a text is no promise of a type: a change in it must not read as one.
        "trim" | "strip" | "TrimSpace" | "lower" | "toLowerCase" => Shape::default(),
        _ => return None,
    })
}

impl<'w> Tracer<'w> {
    pub(super) fn unmodelled(&mut self, used: &Use<'w>) -> Value<'w> {
        if let Some(parser) = self.parser_of(used) {
            let arguments = self.route.wire.parser_arguments(parser, self.route.has_body());
            arguments.into_iter().for_each(|it| self.inputs.bind(it));
            return Value::Unknown;
        }
        let is_function = used.name.starts_with("Marshal") && !used.args.positional.is_empty()
            || !used.path.is_empty()
            || matches!(used.receiver, Value::Null);
        let subject = if is_function { used.args.at(0) } else { used.receiver.clone() };
        if let Some(value) = self
            .of_input(used, &subject)
            .or_else(|| self.of_collection(used))
            .or_else(|| self.of_schema(used))
        {
            return value;
        }
        let item = match used.name.as_str() {
            "then" => used.receiver.clone(),
            _ if used.args.all().any(|it| matches!(it, Value::Function(..))) => {
                self.item_of(&used.receiver, used.node)
            }
            _ => Value::Unknown,
        };
        let made =
            self.run_callbacks(&used.args, item, used.node).or_else(|| self.mapped_by_name(used));
        match (used.name.as_str(), made, &subject) {
            ("Err", ..) => Value::Failure,
            ("map" | "Map", Some(made), _) if self.maps_items(used) => Value::list(vec![made]),
            ("map" | "then" | "and_then" | "thenApply" | "flatMap", Some(made), _)
                if !self.maps_items(used) =>
            {
                made
            }
            ("orElse" | "unwrap_or", _, Value::Response(_)) => {
                Value::either([subject, used.args.at(0)])
            }
            ("orElseGet" | "unwrap_or_else", Some(made), Value::Response(_)) => {
                Value::either([subject, made])
            }
            // A tree of JSON has the keys of the text that it was parsed from.
            (name, ..)
                if self.language() == Language::Java
                    && words::has_word(name, &["json", "tree", "value"])
                    && let Some(whole) = whole_body(used) =>
            {
                whole
            }
            ("getattr", ..) if let Value::Text(name) = used.args.at(1) => {
                self.member_of(&subject, &name, used.node)
            }
            ("parse", _, Value::Input(..)) if used.path.starts_with("JSON") => subject,
            (_, _, Value::Response(_)) if !is_function => subject,
            // Their own type is then the call's.
            ("into" | "collect", _, Value::Object(_) | Value::Later(_))
            | (_, _, Value::Typed(_) | Value::Written(..))
                if !self.is_script()
                    && !matches!(used.name.as_str(), "Ok" | "Marshal" | "MarshalIndent") =>
            {
                Value::Unknown
            }
            (name, ..)
                if NEUTRAL.contains(&name)
                    && used
                        .args
                        .named
                        .iter()
                        .all(|(name, _)| !matches!(name.as_str(), "exclude" | "include")) =>
            {
                if name == "MaxBytesReader" { used.args.at(1) } else { subject }
            }
            _ => Value::Unknown,
        }
    }

    fn parser_of(&self, used: &Use<'w>) -> Option<NodeRef> {
        match self.facts()[used.call.filter(|_| used.name == "parse_args")?.callee].kind {
            NodeKind::Member { object, .. } => Some(self.at(object)),
            _ => None,
        }
    }

    /// Whether `map` is that of a collection, and not that of a result or an optional.
    fn maps_items(&self, used: &Use<'w>) -> bool {
        self.language() == Language::TypeScript && used.name == "map"
            || matches!(used.receiver, Value::List(_))
            || matches!(self.program.type_of(self.at(used.node)), Type::List(_))
    }

    /// `result.map(Json)` and `found.map(ResponseEntity::ok)`.
    fn mapped_by_name(&mut self, used: &Use<'w>) -> Option<Value<'w>> {
        let function = used.call.filter(|_| used.name == "map")?.positional().next()?;
        let Meaning::External(path) = self.program.meaning(self.at(function)) else { return None };
        let inner = self.use_of(
            self.facts().last_name(function)?,
            Value::Null,
            vec![used.receiver.clone()],
            used.node,
        );
        self.by_rows(Table::Call, &Use { path: path.clone(), ..inner })
    }

    fn of_input(&mut self, used: &Use<'w>, subject: &Value<'w>) -> Option<Value<'w>> {
        let address =
            [&used.receiver].into_iter().chain(used.args.all()).find_map(Value::address)?.clone();
        let is_getter = matches!(
            words::first_word(&used.name).as_str(),
            "get" | "getlist" | "has" | "pop" | "contains" | "opt"
        );
        let has_key = used.args.at(0).cases().iter().any(|it| it.text().is_some());
        if let Some(holder) = used.receiver.address().filter(|_| is_getter && has_key) {
            let value = self.keyed(holder, &used.args.at(0), used.node);
            self.note_getter(&value, used);
            return Some(value);
        }
        if let Some(shape) = conversion(&used.name)
            .filter(|_| !address.path.is_empty() && subject.address().is_some())
        {
            self.note_shape(&address, shape);
            return Some(subject.clone());
        }
        if !words::has_word(&used.name, &DECODING) {
            return None;
        }
        let written = used
            .call
            .and_then(|it| it.type_args.first())
            .map(|ty| Value::Written(self.frame.function, ty));
        let others = used
            .args
            .all()
            .chain([&used.receiver])
            .filter(|it| it.address().is_none() && !it.is_constant())
            .cloned();
        let result = (self.language() == Language::Rust).then(|| Value::Typed(self.at(used.node)));
        let is_of_form = self.language() == Language::Go
            && (address.place == Place::Query || self.inputs.is_form);
        let coding = if is_of_form { Coding::tagged("schema") } else { Coding::input() };
        let targets: Vec<Value<'w>> = written.into_iter().chain(others).chain(result).collect();
        let target = targets
            .into_iter()
            .find(|it| self.decode(&address, it, Some(coding.clone()), used.node))?;
        Some(match target {
            Value::Class(class) => Value::Shaped(self.route.wire.class(class, &Coding::default())),
            _ => Value::Unknown,
        })
    }

    /// What the name and the arguments of a call such as `getInt("page", 1)` say about its input.
    pub(super) fn note_getter(&mut self, value: &Value<'w>, used: &Use<'w>) {
        let Value::Input(address, _) = value else { return };
        let is_named = |wanted: &[&str]| words::has_word(&used.name, wanted);
        let converter = used.call.and_then(|it| self.facts().last_name(it.named("type")?));
        let shape = match () {
            _ if let Some(shape) = converter.and_then(|name| conversion(name)) => Some(shape),
            _ if is_named(&["int", "integer", "long"]) => Some(Kind::Integer.into()),
            _ if is_named(&["float", "double"]) => Some(Kind::Number.into()),
            _ if is_named(&["bool", "boolean"]) => Some(Kind::Bool.into()),
            _ if is_named(&["file", "part"]) => Some(Kind::File.into()),
            _ if is_named(&["array", "getlist", "all", "values", "queries"]) => {
                Some(Shape::list(Kind::Text.into()))
            }
            _ => None,
        };
        shape.into_iter().for_each(|shape| self.note_shape(address, shape));
        let default = used.args.named("default").unwrap_or_else(|| used.args.at(1));
        if let Some(read) =
            self.inputs.noted(address).filter(|it| it.default.is_none() && used.path.is_empty())
        {
            read.default = default
                .text()
                .filter(|it| !it.is_empty())
                .map(|text| parsed(text, &read.shape))
                .or(default.literal());
        }
    }

    /// `schema.dump(user)`.
    fn of_schema(&mut self, used: &Use<'w>) -> Option<Value<'w>> {
        let wire = self.route.wire;
        let shape = match (&used.receiver, used.name.as_str()) {
            (Value::Object(schema), "dump" | "dumps" | "jsonify") => {
                self.serialized(schema, schema.class.filter(|it| wire.is_schema_class(*it))?)
            }
            (Value::Class(class), "model_validate" | "from_orm" | "parse_obj" | "default") => {
                wire.class(*class, &Coding::default())
            }
            _ => return None,
        };
        let is_many = used.args.named("many").and_then(|it| it.truth()) == Some(true)
            && !matches!(shape.kind, Kind::List(_));
        Some(Value::Shaped(if is_many { Shape::list(shape) } else { shape }))
    }

    fn of_collection(&mut self, used: &Use<'w>) -> Option<Value<'w>> {
        let (at, args) = (self.at(used.node), &used.args);
        let is_made =
            used.call.is_some_and(|it| matches!(it.style, CallStyle::New | CallStyle::Literal));
        Some(match (&used.receiver, used.name.as_str()) {
            (Value::Object(object), "put" | "set" | "insert" | "setdefault" | "addProperty")
                if object.class.is_none() =>
            {
                let key = args.at(0).text().cloned();
                object.set(key.clone(), key.map(|_| args.at(1)).unwrap_or_default(), at, false);
                used.receiver.clone()
            }
            (Value::Object(object), "update" | "putAll") if object.class.is_none() => {
                spread_into(object, args, at);
                Value::Null
            }
            (Value::Object(object), "pop" | "remove") => {
                object.removed.borrow_mut().extend(args.at(0).text().cloned());
                Value::Unknown
            }
            (Value::Object(object), "get")
                if object.class.is_none() && self.program.is_stub(at.file) =>
            {
                object
                    .get(args.at(0).text()?)
                    .or(args.positional.get(1).cloned())
                    .unwrap_or(Value::Null)
            }
            (Value::List(items), "push" | "append" | "add") => {
                items.borrow_mut().extend(args.positional.last().cloned());
                Value::Null
            }
            (Value::List(_), "filter" | "sort" | "slice" | "reverse") => used.receiver.clone(),
            (_, "dict") if used.path == "dict" && !args.named.is_empty() => merged(args, at),
            (_, "assign") if used.path == "Object.assign" => merged(args, at),
            (_, "of" | "singletonMap") if used.path.contains("Map") => {
                let pairs = args
                    .positional
                    .chunks_exact(2)
                    .map(|pair| Some((pair[0].text()?.clone(), pair[1].clone())));
                Value::object(pairs.collect::<Option<Vec<(Name, Value<'w>)>>>()?, at)
            }
            (_, name)
                if is_made
                    && args.positional.is_empty()
                    && (name.ends_with("Map")
                        || matches!(name, "H" | "JSONObject" | "JsonObject")) =>
            {
                merged(args, at)
            }
            (Value::Class(class), "values") if self.program[*class].kind == DeclKind::Enum => {
                let members = self.program.members(*class).iter().map(|it| &self.program[*it]);
                Value::list(
                    members
                        .filter(|it| it.kind == DeclKind::Variant)
                        .map(|it| Value::Text(it.name.clone()))
                        .collect(),
                )
            }
            (Value::Text(_), "name") => used.receiver.clone(),
            (_, "createObjectNode") => merged(args, at),
            _ => return None,
        })
    }
}

fn spread_into<'w>(object: &Object<'w>, args: &Arguments<'w>, at: NodeRef) {
    args.positional.iter().for_each(|it| object.set(None, it.clone(), at, false));
    args.named
        .iter()
        .for_each(|(name, value)| object.set(Some(name.clone()), value.clone(), at, false));
}

fn merged<'w>(args: &Arguments<'w>, at: NodeRef) -> Value<'w> {
    let object = Object::default();
    spread_into(&object, args, at);
    Value::Object(Rc::new(object))
}

fn whole_body<'w>(used: &Use<'w>) -> Option<Value<'w>> {
    let address = [&used.receiver].into_iter().chain(used.args.all()).find_map(Value::address)?;
    (*address == Address::whole(Place::Body)).then(|| Value::input(address.clone()))
}
