//! Does what the rows of libraries' models say, as far as that is about data.

use super::Tracer;
use super::value::{Arguments, Status, Value};
use crate::contract::inputs::Address;
use crate::declared::wire::{Binding, Coding, Kind, Shape};
use crate::ir::{Call, DeclId, Language, Name, NodeId, NodeKind};
use crate::library::{Action, Key, Nature, Part, Source, Start, Table, TypeId, Verb, When, http};
use crate::link::{Meaning, Type};
use crate::model::Place;
use crate::words;
use std::rc::Rc;

/// A call of outside code, or a read of one of its fields.
pub struct Use<'w> {
    pub name: Name,
    /// Empty for a member of a value.
    pub path: Name,
    pub receiver: Value<'w>,
    pub args: Arguments<'w>,
    pub node: NodeId,
    pub call: Option<&'w Call>,
}

pub fn place_of(part: Part) -> Option<Place> {
    Some(match part {
        Part::Path => Place::Path,
        Part::Query => Place::Query,
        Part::Header => Place::Header,
        Part::Cookie => Place::Cookie,
        Part::Body => Place::Body,
        _ => return None,
    })
}

impl<'w> Tracer<'w> {
    pub(super) fn use_of(
        &self,
        name: &Name,
        receiver: Value<'w>,
        args: Vec<Value<'w>>,
        node: NodeId,
    ) -> Use<'w> {
        Use {
            name: name.clone(),
            path: Name::default(),
            receiver,
            args: Arguments::of(args),
            node,
            call: None,
        }
    }

    /// Whether a library's variable at this path is the request.
    pub(super) fn holds_request(&self, path: &str) -> bool {
        let rows = self.world.library.rows_at(Table::Field, self.route.language, path);
        rows.iter().any(|row| row.part == Some(Part::Request))
    }

    /// The types that a value has in models.
    pub(super) fn types_of(&self, value: &Value<'w>) -> &'w [TypeId] {
        let (world, program) = (self.world, self.program);
        let of_type = |ty: &Type| match world.label(ty) {
            label if let Some(id) = label.outside => world.library.lineage(id),
            label => label.entity.map_or(&[][..], |class| world.types_of_class(class)),
        };
        match value {
            Value::Outside(id) | Value::Input(_, Some(id)) => world.library.lineage(*id),
            Value::Response(own) => own.outside.map_or(&[], |id| world.library.lineage(id)),
            Value::Object(object) => object.class.map_or(&[], |class| world.types_of_class(class)),
            Value::Written(scope, ty) => of_type(&program.resolve_type(*scope, ty)),
            Value::Later(call) => of_type(program.type_of(call.at)),
            // What outside code makes is a request to another service, if it is one at all.
            Value::Typed(node)
                if !matches!(program[*node].kind, NodeKind::Call(_) | NodeKind::Item { .. })
                    || matches!(program.meaning(*node), Meaning::Decl(_)) =>
            {
                of_type(program.type_of(*node))
            }
            Value::Either(cases) => cases
                .iter()
                .map(|it| self.types_of(it))
                .find(|it| !it.is_empty())
                .unwrap_or_default(),
            _ => &[],
        }
    }

    /// What the first row that fits gives. A `wire` row comes before any other.
    pub(super) fn by_rows(&mut self, table: Table, used: &Use<'w>) -> Option<Value<'w>> {
        let (library, language, types) =
            (self.world.library, self.language(), self.types_of(&used.receiver));
        let class = library
            .type_at(language, &used.path)
            .filter(|_| table == Table::Call && !used.path.is_empty());
        let tables = [Table::Wire, table].into_iter().skip(usize::from(table == Table::Assign));
        let mut rows = tables.flat_map(|table| {
            let mut rows = if types.is_empty() {
                Vec::new()
            } else {
                library.rows_on(table, language, types, &used.name)
            };
            rows.retain(|row| row.on.iter().all(|on| on != "*"));
            if !used.path.is_empty() {
                rows.extend(library.rows_at(table, language, &used.path));
            }
            if let Some(class) = class {
                rows.retain(|row| row.names.iter().all(|name| name != "*"));
                rows.extend(library.rows_on(table, language, library.lineage(class), "new"));
            }
            rows.into_iter().map(move |row| (table, row))
        });
        let (table, row) = rows.find(|(_, row)| self.fits(&row.when, row.id.model, used))?;
        if table == Table::Wire {
            library.note_use(row.id);
        }
        let gives = row.gives.as_ref().and_then(|name| library.type_named(row.id.model, name));
        self.apply(row, used, gives.or(class))
    }

    fn fits(&self, when: &When, model: usize, used: &Use<'w>) -> bool {
        let value = |source: &Source| self.source(source, used);
        let is_on = |source: &Source| value(source).is_some_and(|it| it.truth() != Some(false));
        let has_type = |own: Value<'w>, names: &[Name]| {
            names
                .iter()
                .filter_map(|it| self.world.library.type_named(model, it))
                .any(|id| self.types_of(&own).contains(&id))
        };
        let is_text = |own: Value<'w>, wanted: &[toml::Value]| {
            wanted.iter().any(|it| it.as_str() == own.text().map(Name::as_str))
        };
        when.args.is_none_or(|count| used.args.positional.len() == count)
            && when.has.iter().all(is_on)
            && !when.lacks.iter().any(is_on)
            && when
                .equals
                .0
                .iter()
                .all(|(source, wanted)| value(source).is_some_and(|own| is_text(own, wanted)))
            && when
                .is
                .0
                .iter()
                .all(|(source, names)| value(source).is_some_and(|own| has_type(own, names)))
            && when.starts.0.is_empty()
            && (when.method.is_empty()
                || self.route.method.is_some_and(|own| when.method.iter().any(|it| it == own)))
    }

    fn source(&self, source: &Source, used: &Use<'w>) -> Option<Value<'w>> {
        let start = match &source.start {
            Start::Number(number) => Value::Number(*number),
            Start::Bool(flag) => Value::Bool(*flag),
            Start::Text(text) => Value::Text(text.clone()),
            Start::Arg(Key::At(position)) => used.args.positional.get(*position)?.clone(),
            Start::Arg(Key::Last) => used.args.positional.last()?.clone(),
            Start::Arg(Key::Named(name)) => used.args.named(name)?,
            Start::Receiver => used.receiver.clone(),
            Start::Name => Value::Number(http::status_in_name(&used.name)?.into()),
            _ => return None,
        };
        source.path.iter().try_fold(start, |value, key| match (value, key) {
            (Value::Object(object), Key::Named(name)) => object.get(name),
            _ => None,
        })
    }

    fn first_of(&self, sources: &[Source], used: &Use<'w>) -> Option<Value<'w>> {
        sources.iter().find_map(|source| self.source(source, used))
    }

    fn status_from(&self, sources: &[Source], used: &Use<'w>) -> Option<Status> {
        sources.iter().find_map(|source| match (&source.start, self.source(source, used)) {
            (Start::Pending, _) => Some(self.pending).filter(|it| *it != Status::Usual),
            (Start::Number(200.0), _) => None,
            (_, Some(Value::Response(own))) => Some(own.status),
            (Start::Receiver, Some(value)) => {
                Some(value.status()).filter(|it| *it != Status::Unknown)
            }
            (_, Some(Value::Object(_) | Value::List(_) | Value::Text(_) | Value::Null) | None) => {
                None
            }
            (_, Some(value)) => Some(value.status()),
        })
    }

    fn body_from(&self, row: &Action, used: &Use<'w>) -> Option<Value<'w>> {
        let is_other_medium = ["xml", "yaml", "toml", "html", "proto"]
            .iter()
            .any(|it| used.name.to_lowercase().contains(it));
        let is_status = |(name, _): &(Name, Value<'w>)| {
            row.status
                .iter()
                .any(|it| matches!(&it.start, Start::Arg(Key::Named(own)) if own == name))
        };
        let is_of_keywords = used.name == "jsonify" && used.args.positional.is_empty();
        match self.first_of(&row.body, used) {
            _ if is_other_medium => Some(Value::Shaped(Kind::Text.into())),
            _ if is_of_keywords => Some(Value::object(
                used.args.named.iter().filter(|it| !is_status(it)).cloned(),
                self.at(used.node),
            )),
            Some(Value::Text(format)) if format.trim() == "%s" => {
                used.args.positional.last().cloned()
            }
            body => body,
        }
    }

    fn apply(&mut self, row: &Action, used: &Use<'w>, gives: Option<TypeId>) -> Option<Value<'w>> {
        let library = self.world.library;
        let typed = gives
            .filter(|id| !matches!(library.nature(*id), Some(Nature::Schema | Nature::Error)))
            .map(Value::Outside);
        Some(match row.does {
            Verb::Read => self.read_part(row, used, gives)?,
            Verb::Give => match (
                self.first_of(&row.value, used).unwrap_or_else(|| used.receiver.clone()),
                typed,
            ) {
                (Value::Input(address, own), _) => Value::Input(address, gives.or(own)),
                (value @ (Value::Response(_) | Value::Object(_)), _) | (value, None) => value,
                (_, Some(typed)) => typed,
            },
            Verb::Build => {
                let (old_status, old_body) = match &used.receiver {
                    Value::Response(old) => (old.status, old.body.clone()),
                    _ => (Status::Usual, Value::Null),
                };
                let (status, body) = (
                    self.status_from(&row.status, used).unwrap_or(old_status),
                    self.body_from(row, used).unwrap_or(old_body),
                );
                let body =
                    if let Value::Response(inner) = &body { inner.body.clone() } else { body };
                Value::response(
                    status,
                    body,
                    gives.or(self.types_of(&used.receiver).first().copied()),
                )
            }
            Verb::SetStatus | Verb::Send => {
                self.pending = self.status_from(&row.status, used).unwrap_or(self.pending);
                if let Some(body) = self.body_from(row, used).filter(|_| !row.refuses) {
                    self.send(self.pending, body, self.at(used.node));
                }
                if row.does == Verb::Send { Value::Null } else { used.receiver.clone() }
            }
            Verb::Validate => self.validate(row, used)?,
            Verb::Error | Verb::Raise => Value::Failure,
            // Only a stub takes a setting's value as fixed.
            Verb::Setting if self.program.is_stub(self.frame.function.file) => {
                let key = self.first_of(&row.key, used);
                let name = key.as_ref().and_then(Value::text).unwrap_or(&used.name);
                let setting = self
                    .world
                    .setting(name, self.route.entry.file)
                    .and_then(|it| Some(it.file.node(self.program[it].body?)));
                setting.map_or(Value::Null, |it| self.evaluate_alone(it))
            }
            Verb::Import => self.imported(&self.first_of(&row.value, used)?),
            Verb::Nothing
                if self.leads_to_request(&used.receiver)
                    || matches!(used.receiver, Value::Null) =>
            {
                typed?
            }
            _ => return None,
        })
    }

    fn imported(&mut self, value: &Value<'w>) -> Value<'w> {
        let dotted = match value {
            Value::List(items) => {
                return Value::list(
                    items.borrow().clone().iter().map(|it| self.imported(it)).collect(),
                );
            }
            Value::Text(dotted) => dotted,
            _ => return value.clone(),
        };
        let Some((module, name)) = dotted.rsplit_once('.') else { return Value::Unknown };
        let module = self.program.module_named(self.route.entry.file.decl(DeclId::MODULE), module);
        match self.program.member(&module, name) {
            Meaning::Decl(decl) => self.declared(decl),
            _ => self
                .world
                .stub_at(self.language(), dotted)
                .map(|it| self.declared(it))
                .unwrap_or_default(),
        }
    }

    fn read_part(
        &mut self,
        row: &Action,
        used: &Use<'w>,
        gives: Option<TypeId>,
    ) -> Option<Value<'w>> {
        let Some(place) = place_of(row.part?) else {
            return match row.part? {
                Part::Method => self.route.method.map(|it| Value::Text(it.into())),
                _ => gives
                    .map(Value::Outside)
                    .or((row.part == Some(Part::Request)).then(|| used.receiver.clone())),
            };
        };
        let is_named = |wanted: &[&str]| words::has_word(&used.name, wanted);
        self.inputs.is_form |=
            place == Place::Body && is_named(&["form", "post", "files", "file", "part"]);
        let Some(key) = self.first_of(&row.key, used) else {
            return Some(Value::Input(Rc::new(Address::whole(place)), gives));
        };
        let value = self.keyed(&Address::whole(place), &key, used.node);
        self.note_getter(&value, used);
        Some(value)
    }

    fn validate(&mut self, row: &Action, used: &Use<'w>) -> Option<Value<'w>> {
        let subject =
            self.first_of(&row.subject, used).or_else(|| self.first_of(&row.schema, used))?;
        let given = used.args.all().chain([&used.receiver]).find_map(Value::address).cloned();
        let is_form = matches!(
            &subject,
            Value::Object(it)
                if it.class.is_some_and(|it| self.route.wire.is_form_class(it))
        );
        let address = match (row.part.and_then(place_of), given) {
            (Some(place), _) => Address::whole(place),
            (None, Some(given)) => given,
            (None, None) if row.malformed && self.language() == Language::Go => {
                Address::whole(Place::Body)
            }
            (None, None) if is_form && !self.inputs.has(Place::Query) => {
                Address::whole(Place::Body)
            }
            (None, None) => return None,
        };
        let is_partial = self.first_of(&row.partial, used).and_then(|it| it.truth()) == Some(true);
        let coding = Coding {
            is_partial,
            tag: row.tag.clone().filter(|_| row.part.is_some()),
            ..Coding::input()
        };
        // A binder also fills in the fields that are tagged for the query, where no body is
        // expected.
        if row.part.is_none()
            && self.language() == Language::Go
            && self.route.method == Some("DELETE")
        {
            self.decode(
                &Address::whole(Place::Query),
                &subject,
                Some(Coding::tagged("query")),
                used.node,
            );
        }
        self.decode(&address, &subject, Some(coding), used.node);
        Some(Value::Unknown)
    }

    /// Notes that the input at `address` is read as a value like `target`. False if that tells
    /// nothing.
    pub(super) fn decode(
        &mut self,
        address: &Address,
        target: &Value<'w>,
        coding: Option<Coding>,
        node: NodeId,
    ) -> bool {
        let mut coding = coding.unwrap_or_else(Coding::input);
        let mut is_form = false;
        if let Value::Object(object) = target {
            coding.is_partial |= object.get("partial").and_then(|it| it.truth()) == Some(true);
            is_form = object.class.is_some_and(|it| self.route.wire.is_form_class(it));
        }
        let shape = self.input_shape(target, &coding);
        let opened = self.route.wire.opened(&shape);
        if !opened.is_telling()
            || matches!(opened.kind, Kind::Map(_))
            || matches!(&opened.kind, Kind::Object(fields) if fields.is_empty())
            || address.path.is_empty() && opened.is_scalar()
        {
            return false;
        }
        if address.path.is_empty() {
            self.inputs.bind(if is_form && address.place == Place::Body {
                Binding::Form(shape)
            } else {
                Binding::Whole(address.place, shape)
            });
        } else {
            self.read(address.clone(), node);
            self.note_shape(address, shape);
        }
        true
    }

    pub(super) fn note_shape(&mut self, address: &Address, shape: Shape) {
        if let Some(read) = self
            .inputs
            .noted(address)
            .filter(|it| !it.shape.is_telling() || it.shape.kind == Kind::Text)
        {
            read.shape = shape;
        }
    }
}
