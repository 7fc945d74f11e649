//! Names, members and items, and the parts of the request that they read.

use super::Tracer;
use super::value::{Arguments, Object, Value};
use crate::contract::inputs::{Address, ITEM};
use crate::declared::wire::{Coding, Kind, Shape};
use crate::ir::{DeclKind, Language, Name, NodeId, NodeKind};
use crate::library::{Table, http};
use crate::link::{DeclRef, Meaning};
use crate::model::Place;

/// Fields inside one another that are noted in a body.
const LONGEST_PATH: usize = 5;

impl<'w> Tracer<'w> {
    pub(super) fn name(&mut self, name: &Name, node: NodeId) -> Value<'w> {
        match self.program.meaning(self.at(node)) {
            Meaning::Decl(decl) if self.program[*decl].kind == DeclKind::Field => {
                match &self.frame.this {
                    Value::Object(this) if let Some(value) = this.get(name) => value,
                    _ => self.declared(*decl),
                }
            }
            Meaning::Decl(decl) => self.declared(*decl),
            Meaning::External(path) => self.outside_name(path, name, node),
            _ => Value::Unknown,
        }
    }

    fn outside_name(&mut self, path: &Name, name: &Name, node: NodeId) -> Value<'w> {
        let owner = path.rsplit_once('.').map_or("", |(owner, _)| owner);
        if let Some(status) = http::status_named(owner, name) {
            return Value::Number(status.into());
        }
        if let Some(method) = path.strip_prefix("net/http.Method") {
            return Value::Text(method.to_uppercase().into());
        }
        if let Some(stub) = self.world.stub_at(self.language(), path) {
            return self.declared(stub);
        }
        let call = super::rows::Use {
            path: path.clone(),
            ..self.use_of(name, Value::Null, Vec::new(), node)
        };
        self.by_rows(Table::Field, &call).unwrap_or_default()
    }

    /// A class, a function, or a variable whose value is fixed.
    pub(super) fn declared(&mut self, decl: DeclRef) -> Value<'w> {
        let (declared, file) = (&self.program[decl], &self.program[decl.file]);
        let is_fixed = declared.flags.is_constant
            || file.source.language == Language::Python && declared.ty.is_none()
            || declared.kind == DeclKind::Variable && file.source.language != Language::Go;
        match (declared.kind, declared.body) {
            (kind, _) if kind.is_type() => Value::Class(decl),
            (kind, _) if kind.is_callable() => Value::Function(decl, None),
            (DeclKind::Variable | DeclKind::Field, Some(body)) if is_fixed => {
                let is_data = matches!(
                    &file.facts[body].kind,
                    NodeKind::Object(it) if it.is_empty()
                ) || matches!(&file.facts[body].kind, NodeKind::List(it) if it.is_empty());
                match self.evaluate_alone(decl.file.node(body)) {
                    // Other code fills it in.
                    _ if is_data
                        && !self.program.is_stub(decl.file)
                        && declared.kind == DeclKind::Variable =>
                    {
                        Value::Unknown
                    }
                    Value::Null if declared.kind == DeclKind::Variable => Value::Unknown,
                    Value::Later(call) if self.program.is_stub(call.function.file) => {
                        self.forced(&Value::Later(call))
                    }
                    value if value.is_opaque() => Value::Unknown,
                    value => value,
                }
            }
            _ => Value::Unknown,
        }
    }

    pub(super) fn member(&mut self, object: NodeId, name: &Name, node: NodeId) -> Value<'w> {
        let is_static = |decl: DeclRef| {
            !matches!(self.program[decl].kind, DeclKind::Field | DeclKind::Method)
                || self.program[decl].flags.is_static
        };
        match self.program.meaning(self.at(node)) {
            Meaning::External(path) if !self.is_request_variable(object) => {
                return self.outside_name(path, name, node);
            }
            Meaning::Decl(decl) if is_static(*decl) && self.language() != Language::Python => {
                return self.declared(*decl);
            }
            _ => {}
        }
        let owner = self.eval(object);
        let found: Vec<Value<'w>> =
            owner.cases().iter().map(|case| self.member_of(case, name, node)).collect();
        match (Value::either(found), self.program.meaning(self.at(node))) {
            (Value::Unknown, Meaning::Decl(decl)) if is_static(*decl) => self.declared(*decl),
            (value, _) => value,
        }
    }

    /// Whether a path through a library starts at a variable of its that holds the request.
    pub(super) fn is_request_variable(&self, node: NodeId) -> bool {
        let inner = |node: &NodeId| match &self.facts()[*node].kind {
            NodeKind::Member { object, .. } => Some(*object),
            _ => None,
        };
        std::iter::successors(Some(node), inner).any(|it| match self.program.meaning(self.at(it)) {
            Meaning::External(path) => self.holds_request(path),
            _ => false,
        })
    }

    pub(super) fn member_of(&mut self, owner: &Value<'w>, name: &Name, node: NodeId) -> Value<'w> {
        let call = self.use_of(name, owner.clone(), Vec::new(), node);
        match owner {
            Value::Object(object)
                if name == "data"
                    && let Some(class) =
                        object.class.filter(|it| self.route.wire.is_schema_class(*it)) =>
            {
                object
                    .get(name)
                    .filter(|_| self.route.wire.is_form_class(class))
                    .unwrap_or_else(|| Value::Shaped(self.serialized(object, class)))
            }
            Value::Object(object) => {
                object.get(name).unwrap_or_else(|| self.member_of_class(object, owner, name, node))
            }
            Value::Class(_) if name == "class" => owner.clone(),
            Value::Class(class) => self
                .world
                .member(*class, name, None)
                .map(|it| self.declared(it))
                .unwrap_or_default(),
            _ if let Some(value) = self.by_rows(Table::Field, &call) => value,
            Value::Input(address, None)
                if self.language() == Language::TypeScript && name != "length" =>
            {
                self.read(address.below(name), node)
            }
            Value::Later(_) if self.language() == Language::Python && name == "data" => {
                match self.forced(owner) {
                    made @ Value::Object(_) => self.member_of(&made, name, node),
                    _ => Value::Unknown,
                }
            }
            _ => Value::Unknown,
        }
    }

    fn member_of_class(
        &mut self,
        object: &Object<'w>,
        this: &Value<'w>,
        name: &Name,
        node: NodeId,
    ) -> Value<'w> {
        let Some(class) = object.class else { return Value::Unknown };

        let call = self.use_of(name, this.clone(), Vec::new(), node);
        match self.method_of(class, name, None) {
            Some(getter) if self.program[getter].flags.is_property => {
                self.invoke(getter, this.clone(), Arguments::default(), node)
            }
            Some(member)
                if self.language() == Language::Python
                    || self.program[member].kind.is_callable() =>
            {
                self.declared(member)
            }
            _ => self.by_rows(Table::Field, &call).unwrap_or_default(),
        }
    }

    /// What an instance of a serializer or a schema makes of its objects.
    pub(super) fn serialized(&self, object: &Object<'w>, class: DeclRef) -> Shape {
        let one = self.route.wire.class(class, &Coding::default());
        if object.get("many").and_then(|it| it.truth()) == Some(true) {
            Shape::list(one)
        } else {
            one
        }
    }

    pub(super) fn index(&mut self, object: NodeId, index: NodeId, node: NodeId) -> Value<'w> {
        let (owner, key) = (self.eval(object), self.eval(index));
        match (&owner, &key) {
            (Value::Object(object), Value::Text(key)) => object.get(key).unwrap_or_default(),
            (Value::Class(_), _) => owner,
            (Value::List(items), Value::Number(_)) => Value::either(items.borrow().iter().cloned()),
            (_, Value::Number(_)) if let Some(address) = owner.address() => match address.place {
                Place::Body if self.is_script() && address.path.is_empty() => {
                    self.read(address.below(ITEM), node)
                }
                _ => Value::Unknown,
            },
            _ => owner.address().map(|address| self.keyed(address, &key, node)).unwrap_or_default(),
        }
    }

    /// Reads what lies under each of the texts that `key` may be.
    pub(super) fn keyed(&mut self, holder: &Address, key: &Value<'w>, node: NodeId) -> Value<'w> {
        let keys = key.cases().iter().filter_map(Value::text).filter(|it| !it.is_empty());
        let keys: Vec<Name> = keys.filter_map(|key| self.wire_name(holder.place, key)).collect();
        let values: Vec<Value<'w>> =
            keys.iter().map(|key| self.read(holder.below(key), node)).collect();
        Value::either(values)
    }

    /// WSGI has the header `X-Id` under `HTTP_X_ID`, among names that are no headers.
    fn wire_name(&self, place: Place, key: &Name) -> Option<Name> {
        let is_cgi = place == Place::Header
            && self.language() == Language::Python
            && key.contains('_')
            && !key.contains(char::is_lowercase);
        if is_cgi {
            Some(key.strip_prefix("HTTP_")?.replace('_', "-").to_lowercase().into())
        } else {
            Some(key.clone())
        }
    }

    /// Whether this reads from something like `request.files`, which rows do not tell from the
    /// body.
    fn is_among_files(&self, node: NodeId) -> bool {
        let facts = self.facts();
        let holder = match &facts[facts.call(node).map_or(node, |it| it.callee)].kind {
            NodeKind::Member { object, .. } | NodeKind::Index { object, .. } => {
                facts.last_name(*object)
            }
            _ => None,
        };
        holder.is_some_and(|name| name.eq_ignore_ascii_case("files"))
    }

    pub(super) fn read(&mut self, address: Address, node: NodeId) -> Value<'w> {
        let longest = if address.place == Place::Body { LONGEST_PATH } else { 1 };
        if address.path.len() > longest {
            return Value::Unknown;
        }
        let site = self.site(self.at(node));
        self.inputs.read(&address, site);
        if address.place == Place::Body && self.is_among_files(node) {
            self.note_shape(&address, Kind::File.into());
        }
        Value::input(address)
    }
}
