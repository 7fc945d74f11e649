//! What names and members hold: variables, modules, fields, and values that were put off.

use super::*;
use crate::entry::frameworks::fastify;
use crate::link::{Meaning, Type};

/// The members through which a router hands itself out.
const ROUTER_VIEWS: [&str; 10] = [
    "0",
    "urls",
    "registry",
    "router",
    "routes",
    "Router",
    "RouterGroup",
    "ServeHTTP",
    "handle",
    "fetch",
];

/// How many calls that only return another call's result are followed.
const MAX_HOPS: usize = 32;

impl<'p> Evaluator<'p> {
    pub fn value_of(&mut self, meaning: &Meaning) -> Value {
        match meaning {
            Meaning::Unknown => Value::Unknown,
            Meaning::Module(module) => Value::Module(*module),
            Meaning::External(path) => Value::External(path.clone()),
            Meaning::Decl(decl) => match self.program[*decl].kind {
                kind if kind.is_callable() => Value::function(*decl, None, Value::Unknown),
                DeclKind::Variable | DeclKind::Field | DeclKind::Variant => self.global(*decl),
                _ => Value::Class(*decl),
            },
        }
    }

    pub(super) fn is_instance_member(&self, decl: DeclRef) -> bool {
        let declared = &self.program[decl];
        matches!(declared.kind, DeclKind::Field | DeclKind::Method) && !declared.flags.is_static
    }

    fn global(&mut self, decl: DeclRef) -> Value {
        self.run_module(decl.file);
        self.initialize(decl)
    }

    pub(super) fn initialize(&mut self, decl: DeclRef) -> Value {
        if let Some(held) = self.globals.get(&decl) {
            return held.value.clone();
        }
        let Some(body) = self.program[decl].body else { return Value::Unknown };
        let site = decl.file.node(body);
        // A constant that is defined through itself reads this.
        self.globals.insert(decl, Value::Unknown.at(site));
        let module = self.runs.get(&decl.file.decl(DeclId::MODULE)).copied();
        let frame = self.new_frame(decl, module, Value::Unknown);
        let value = self.apart(0, 0, |this| this.eval(At { file: decl.file, frame }, body));
        self.globals.insert(decl, value.clone().at(site));
        value
    }

    /// The object (unless the member is a plain path) and the value of `object.name`.
    pub(super) fn member_at(
        &mut self,
        at: At,
        site: NodeRef,
        object: NodeId,
        name: &Name,
    ) -> (Option<Held>, Value) {
        let meaning = self.program.meaning(site);
        let is_path = match meaning {
            Meaning::Unknown => false,
            Meaning::Decl(decl) => {
                let of_variable = matches!(self.program.meaning(at.file.node(object)),
                    Meaning::Decl(it) if self.program[*it].kind == DeclKind::Variable);
                !self.is_instance_member(*decl) && !of_variable
            }
            Meaning::Module(_) | Meaning::External(_) => true,
        };
        let object_kind = &self.facts(at.file)[object].kind;
        let is_base = matches!((object_kind, meaning), (NodeKind::Super, Meaning::External(_)));
        if is_path && !is_base && !matches!(object_kind, NodeKind::Call(_) | NodeKind::Local(_)) {
            return (None, self.value_of(meaning));
        }
        let mut object = self.eval(at, object).at(at.file.node(object));
        let value = match (object_kind, meaning) {
            (NodeKind::Super, Meaning::Decl(decl)) => Value::function(*decl, None, self.this(at)),
            (NodeKind::Super, _) => match self.router_in(&object.value) {
                Some(router) => {
                    object.value = Value::Router(router);
                    self.member(object.value.clone(), name, site)
                }
                None => Value::Unknown,
            },
            _ => self.member(object.value.clone(), name, site),
        };
        (Some(object), value)
    }

    /// `site` is what the linker's answer is asked of, where the object gives none.
    pub fn member(&mut self, object: Value, name: &Name, site: NodeRef) -> Value {
        let object = self.peek(&object);
        if let Some(value) = self.own_member(&object, name, site) {
            return value;
        }
        match self.program.meaning(site) {
            Meaning::Decl(decl)
                if self.program[*decl].kind.is_callable()
                    && !self.program[*decl].flags.is_property
                    && self.program[*decl].name == *name =>
            {
                Value::function(*decl, None, object)
            }
            _ => self.heap.later(site, Work::Member(object, name.clone()), None),
        }
    }

    pub(super) fn own_member(
        &mut self,
        object: &Value,
        name: &Name,
        site: NodeRef,
    ) -> Option<Value> {
        match object {
            Value::Object(id) => self.field(*id, name, site),
            Value::List(list) => {
                Some(self.heap.lists[*list].get(name.parse::<usize>().ok()?)?.value.clone())
            }
            Value::Class(class) => self.declared_member(&Meaning::Decl(*class), name),
            Value::Module(module) => {
                let module = Meaning::Module(*module);
                self.declared_member(&module, name).or_else(|| {
                    let default = self.declared_member(&module, "default")?;
                    Some(self.member(default, name, site))
                })
            }
            Value::External(path) if name == "default" => Some(Value::External(path.clone())),
            Value::External(path) if path.len() < 200 => {
                Some(Value::External(format!("{path}.{name}").into()))
            }
            Value::Router(_) if ROUTER_VIEWS.contains(&name.as_str()) => Some(object.clone()),
            Value::Router(app)
                if name == "config" && self.language(site.file) == Language::Python =>
            {
                Some(self.config_of(*app))
            }
            Value::Router(_) if self.language(site.file) == Language::TypeScript => {
                let all = self.decorations.get_or_init(|| fastify::decorations(self.program));
                all.get(name).map(|it| Value::function(*it, None, object.clone()))
            }
            Value::Text(_) if name == "value" => Some(object.clone()),
            _ => None,
        }
    }

    fn declared_member(&mut self, of: &Meaning, name: &str) -> Option<Value> {
        let member = self.program.member(of, name);
        (member != Meaning::Unknown).then(|| self.value_of(&member))
    }

    fn field(&mut self, id: usize, name: &Name, site: NodeRef) -> Option<Value> {
        let object = &self.heap.objects[id];
        if let Some(held) = object.get(name) {
            return Some(held.value.clone());
        }
        if object.sources.is_some() {
            return name
                .starts_with(char::is_uppercase)
                .then(|| self.config_value(id, name, site))?;
        }
        let Some(class) = object.class else {
            let is_complete =
                self.language(site.file) == Language::TypeScript && !object.is_partial;
            return is_complete.then_some(Value::Null);
        };
        let Meaning::Decl(member) = self.program.member(&Meaning::Decl(class), name) else {
            return object.router.and_then(|it| self.own_member(&Value::Router(it), name, site));
        };
        let declared = &self.program[member];
        let this = Value::Object(id);
        if declared.flags.is_property {
            return Some(self.call_now(&Value::function(member, None, this), Vec::new(), site));
        }
        if declared.kind.is_callable() {
            return Some(Value::function(member, None, this));
        }
        if declared.flags.is_static {
            return Some(self.global(member));
        }
        let Some(body) = declared.body else {
            let is_text = self.program.type_of_decl(member) == Type::Text;
            let zero = (object.is_literal && is_text).then(|| Value::text("").as_default());
            return self.annotated_default(member).or(zero);
        };
        self.heap.objects[id].set(name, Value::Unknown.at(site));
        let frame = self.new_frame(member, None, this);
        self.runs.insert(member, frame);
        let value = self.eval(At { file: member.file, frame }, body).as_default();
        self.heap.objects[id].set(name, value.clone().at(member.file.node(body)));
        Some(value)
    }

    /// A value as far as it is known already.
    pub fn peek(&self, value: &Value) -> Value {
        let mut value = value;
        for _ in 0..MAX_HOPS {
            let Value::Later(later) = value else { break };
            match &self.heap.laters[*later].result {
                Some(Value::Unknown) | None => break,
                Some(result) => value = result,
            }
        }
        value.clone()
    }

    /// Works a value out. What stays unknown keeps its last call or member, to be asked about.
    pub fn force(&mut self, value: &Value) -> Value {
        let mut value = value.clone();
        for _ in 0..MAX_HOPS {
            let Some(next) = self.advance(&value) else { break };
            value = next;
        }
        value
    }

    /// The result of one call or member that was put off.
    pub fn advance(&mut self, value: &Value) -> Option<Value> {
        let Value::Later(id) = *value else { return None };
        if self.heap.laters[id].result.is_none() && self.step() {
            let Later { site, work, .. } = self.heap.laters[id].clone();
            self.heap.laters[id].result = Some(Value::Unknown);
            self.heap.laters[id].result = Some(self.within(VALUE_STEPS, |this| match work {
                Work::Call(callee, args) => this.call_now(&callee, args.to_vec(), site),
                Work::Member(object, name) => this.member_now(&object, &name, site),
            }));
        }
        self.heap.laters[id].result.clone().filter(|result| *result != Value::Unknown)
    }

    fn member_now(&mut self, object: &Value, name: &Name, site: NodeRef) -> Value {
        let object = self.force(object);
        if let Some(value) = self.own_member(&object, name, site) {
            return value;
        }
        match self.program.meaning(site) {
            _ if name == "0" && !matches!(object, Value::Later(_)) => object,
            Meaning::Decl(field)
                if let Some(value) = self.positional_field(&object, *field, site) =>
            {
                value
            }
            // Whichever instance it is, the field's default is the best that we know.
            Meaning::Decl(field) if self.program[*field].name == *name => {
                let annotated = self.annotated_default(*field);
                annotated.unwrap_or_else(|| self.value_of(&Meaning::Decl(*field)).as_default())
            }
            _ => Value::Unknown,
        }
    }

    /// A field of `{"GET", "/orders"}`, a Go literal that names neither its type nor its fields.
    fn positional_field(&mut self, object: &Value, field: DeclRef, site: NodeRef) -> Option<Value> {
        let class =
            self.program.class_of(field).filter(|_| self.language(field.file) == Language::Go)?;
        let mut fields = self
            .program
            .members(class)
            .iter()
            .filter(|it| self.program[**it].kind == DeclKind::Field);
        let position = fields.position(|it| *it == field)?;
        matches!(object, Value::List(_) | Value::Object(_))
            .then(|| self.own_member(object, &position.to_string().into(), site))?
    }

    /// `force`, and then past a JavaScript module to what it exports by default.
    pub fn resolve(&mut self, value: &Value) -> Value {
        match self.force(value) {
            Value::Module(module) => {
                match self.declared_member(&Meaning::Module(module), "default") {
                    Some(default) => self.force(&default),
                    None => Value::Module(module),
                }
            }
            value => value,
        }
    }

    pub fn router_in(&mut self, value: &Value) -> Option<RouterId> {
        match self.resolve(value) {
            Value::Router(router) => Some(router),
            Value::Object(object) => self.heap.objects[object].router,
            _ => None,
        }
    }

    /// A decorated Python function is whatever its outermost decorator makes of it.
    fn decorator_of(&self, value: &Value) -> Option<NodeRef> {
        let Value::Function(function) = value else { return None };
        let first = self.program[function.decl].annotations.first()?;
        (self.language(function.decl.file) == Language::Python)
            .then(|| function.decl.file.node(*first))
    }

    /// The outside path that a chain of calls and members starts from: `celery.Celery.task`.
    pub fn origin(&mut self, value: &Value) -> Option<String> {
        let mut names = Vec::new();
        let mut value = value.clone();
        for _ in 0..200 {
            value = self.resolve(&value);
            if let Some((object, name)) = self.heap.member(&value) {
                names.push(name);
                value = object;
            } else if let Some((callee, _)) = self.heap.call(&value) {
                value = callee;
            } else if let Some(decorator) = self.decorator_of(&value).filter(|_| !names.is_empty())
            {
                value = self.evaluate(decorator).value;
            } else {
                break;
            }
        }
        let start = match &value {
            Value::External(path) => path,
            Value::Object(object) => {
                *outside_bases(self.program, self.heap.objects[*object].class?).first()?
            }
            _ => return None,
        };
        Some(names.iter().rev().fold(start.to_string(), |path, name| format!("{path}.{name}")))
    }
}
