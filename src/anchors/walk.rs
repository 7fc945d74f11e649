//! Reads a test from top to bottom, through its helpers, noting what it does and claims.

use super::Known;
use super::value::{Action, Claim, Subject, Value, formatted};
use crate::ir::*;
use crate::link::{DeclRef, FileId, Meaning, NodeRef, Program, Type};
use rustc_hash::FxHashMap;

/// Bounds on one test: the nodes read, and the helpers and constants open at once.
const MAX_STEPS: u32 = 6000;
const MAX_DEPTH: u32 = 5;
const MOST_TEXTS: usize = 32;

/// What a class's set-up leaves for each of its tests.
#[derive(Default)]
pub struct Fixture {
    fields: FxHashMap<Name, Value>,
    is_signed_in: Option<bool>,
}

fn is_set_up(program: &Program, method: DeclRef) -> bool {
    let (decl, facts) = (&program[method], &program[method.file].facts);
    let mut marks = decl.annotations.iter().filter_map(|mark| facts.last_name(*mark));
    decl.kind.is_callable()
        && (decl.name.to_lowercase().starts_with("setup")
            || marks.any(|it| it.starts_with("Before")))
}

pub struct Walk<'a> {
    pub known: &'a Known<'a>,
    pub test: DeclRef,
    pub file: FileId,
    pub actions: Vec<Action>,
    /// The claims of a `with raises(…)`, which wait for the end of its block.
    pub pending: Vec<Claim>,
    /// Whether a mock is told to fail, so that a failure says nothing about the real code.
    pub fakes_failure: bool,
    /// Whether the test client has been signed in, or out.
    pub is_signed_in: Option<bool>,
    locals: FxHashMap<(FileId, LocalId), Value>,
    fields: FxHashMap<Name, Value>,
    returned: Option<Value>,
    steps: u32,
    depth: u32,
}

impl<'a> Walk<'a> {
    fn new(known: &'a Known<'a>, test: DeclRef, fixture: &Fixture) -> Self {
        Walk {
            known,
            test,
            file: test.file,
            actions: Vec::new(),
            pending: Vec::new(),
            fakes_failure: false,
            is_signed_in: fixture.is_signed_in,
            locals: FxHashMap::default(),
            fields: fixture.fields.clone(),
            returned: None,
            steps: 0,
            depth: 0,
        }
    }

    /// Reads the set-up methods of the test's class, those of its bases first.
    pub fn fixture_of(known: &'a Known<'a>, test: DeclRef) -> Fixture {
        let (program, mut walk) = (known.program, Walk::new(known, test, &Fixture::default()));
        let classes = program.class_of(test).into_iter().flat_map(|class| program.lineage(class));
        for class in Vec::from_iter(classes).into_iter().rev() {
            for &method in program.members(class).iter().filter(|it| is_set_up(program, **it)) {
                walk.steps = 0;
                walk.within(method.file, |walk| walk.run(method));
            }
        }
        // What set-up does is not the test's.
        walk.fields.values_mut().for_each(|value| value.action = None);
        Fixture { fields: walk.fields, is_signed_in: walk.is_signed_in }
    }

    /// Nothing if the test is too long to read to its end.
    pub fn actions_of(known: &'a Known<'a>, test: DeclRef, fixture: &Fixture) -> Vec<Action> {
        let mut walk = Walk::new(known, test, fixture);
        walk.run(test);
        walk.expect_annotated_error();
        walk.actions.iter_mut().for_each(|it| it.sent.fakes_failure = walk.fakes_failure);
        if walk.steps > MAX_STEPS { Vec::new() } else { walk.actions }
    }

    pub fn facts(&self) -> &'a FileFacts {
        &self.known.program[self.file].facts
    }

    pub fn language(&self) -> Language {
        self.known.program[self.file].source.language
    }

    pub fn act(&mut self, subject: Subject) -> Value {
        self.actions.push(Action { subject, claims: Vec::new(), sent: Default::default() });
        Value::of(self.last_action())
    }

    pub fn last_action(&self) -> Option<usize> {
        self.actions.len().checked_sub(1)
    }

    /// JUnit 4's `@Test(expected = …)` and Rust's `#[should_panic]`.
    fn expect_annotated_error(&mut self) {
        let (facts, marks) = (self.facts(), &self.known.program[self.test].annotations);
        let expected =
            facts.annotation(marks, "Test").and_then(|it| facts.call(it)?.named("expected"));
        let error = expected.and_then(|class| self.value(class).error).map(Claim::Error);
        let claim = error.or(facts.annotation(marks, "should_panic").map(|_| Claim::Fails));
        claim.into_iter().for_each(|claim| self.claim(self.last_action(), claim));
    }

    fn within(&mut self, file: FileId, read: impl FnOnce(&mut Self) -> Value) -> Value {
        if self.depth >= MAX_DEPTH {
            return Value::default();
        }
        let home = std::mem::replace(&mut self.file, file);
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        self.file = home;
        value
    }

    /// Reads a function's body, and gives what it returns last.
    fn run(&mut self, function: DeclRef) -> Value {
        let outer = self.returned.take();
        self.known.program[function].body.into_iter().for_each(|body| drop(self.value(body)));
        std::mem::replace(&mut self.returned, outer).unwrap_or_default()
    }

    /// Calls a helper of the tests.
    pub fn enter(&mut self, helper: DeclRef, call: &Call, args: &[Value]) -> Value {
        self.within(helper.file, |walk| {
            let mut positional = call.args.iter().zip(args).filter(|(arg, _)| arg.name.is_none());
            for param in &walk.known.program[helper].params {
                let name = &walk.facts()[param.local].name;
                let named =
                    call.args.iter().zip(args).find(|(arg, _)| arg.name.as_ref() == Some(name));
                let given = named.or_else(|| positional.next()).map(|(_, value)| value.clone());
                let value = given.or_else(|| Some(walk.value(param.default?)));
                walk.locals.insert((helper.file, param.local), value.unwrap_or_default());
            }
            walk.run(helper)
        })
    }

    /// The value of something that is set up outside the test. What that does is not the test's.
    fn constant(&mut self, node: NodeRef) -> Value {
        let actions = std::mem::take(&mut self.actions);
        let Value { text, code, method, texts, .. } =
            self.within(node.file, |walk| walk.value(node.node));
        self.actions = actions;
        Value { text, code, method, texts, ..Value::default() }
    }

    pub fn value(&mut self, node: NodeId) -> Value {
        self.steps += 1;
        if self.steps > MAX_STEPS {
            return Value::default();
        }
        self.evaluate(node)
    }

    fn evaluate(&mut self, node: NodeId) -> Value {
        match &self.facts()[node].kind {
            NodeKind::Null => Value { is_null: true, ..Value::default() },
            NodeKind::Text(text) | NodeKind::Pattern(text) => Value::text(text.as_str()),
            NodeKind::Number(digits) => {
                let code = digits.parse().ok().filter(|it| (100..600).contains(it));
                Value { code, ..Value::text(digits.as_str()) }
            }
            NodeKind::Template(parts) => {
                Value::text(parts.iter().map(|it| self.value(*it).shown()).collect::<String>())
            }
            NodeKind::Local(local) => self.local(*local),
            NodeKind::Name(name) => self.named(node, name, Value::default()),
            NodeKind::Member { object, name } => match self.facts()[*object].kind {
                NodeKind::This if let Some(value) = self.field(name) => value,
                _ => {
                    let object = self.value(*object);
                    self.named(node, name, object)
                }
            },
            NodeKind::Call(call) => self.call(node, call),
            NodeKind::Function(closure) => {
                let before = self.actions.len();
                let value = self.run(self.file.decl(*closure));
                Value {
                    action: self.last_action().filter(|last| *last >= before).or(value.action),
                    ..value
                }
            }
            NodeKind::Not(inner) => {
                let Value { action, mut implies, .. } = self.value(*inner);
                implies.iter_mut().for_each(|both| both.reverse());
                Value { implies, ..Value::of(action) }
            }
            NodeKind::Binary { op, left, right } => {
                let (left, right) = (self.value(*left), self.value(*right));
                match (op, &left.text) {
                    (BinaryOp::Add, _) if left.text.is_some() || right.text.is_some() => {
                        Value::text(left.shown() + &right.shown())
                    }
                    (BinaryOp::Remainder, Some(format)) if right.text.is_some() => {
                        formatted(format, &[right])
                    }
                    (BinaryOp::Remainder, Some(format)) => formatted(format, &[]),
                    _ => self.condition(*op, left, right),
                }
            }
            NodeKind::Object(properties) => self.object(properties),
            NodeKind::Is { value, class } => self.class_test(*value, *class),
            NodeKind::Cast { value, .. }
            | NodeKind::Item { tuple: value, .. }
            | NodeKind::Payload { value, .. } => self.value(*value),
            NodeKind::Propagate(value) => {
                let value = self.value(*value);
                self.claim(value.action, Claim::Succeeds);
                value
            }
            _ => self.statement(node),
        }
    }

    fn statement(&mut self, node: NodeId) -> Value {
        let facts = self.facts();
        match &facts[node].kind {
            NodeKind::Let { local, value: Some(value) } => {
                let value = self.value(*value);
                self.locals.insert((self.file, *local), value);
            }
            NodeKind::Assign { target, op, value } => {
                let is_function = matches!(facts[*value].kind, NodeKind::Function(_));
                let mut value = self.value(*value);
                if op.is_some() {
                    value = Value::text(self.value(*target).shown() + &value.shown());
                }
                match &facts[*target].kind {
                    NodeKind::Local(local) => drop(self.locals.insert((self.file, *local), value)),
                    NodeKind::Index { object, index }
                        if let NodeKind::Local(local) = facts[*object].kind =>
                    {
                        let key = self.value(*index).text;
                        let whole = self.locals.entry((self.file, local)).or_default();
                        whole.is_whole &= key.is_some();
                        whole.texts.splice(0..0, key.into_iter().chain([value.shown().into()]));
                    }
                    NodeKind::Member { name, .. } if name == "side_effect" => {
                        self.fakes_failure |= !is_function
                    }
                    NodeKind::Member { object, name }
                        if matches!(facts[*object].kind, NodeKind::This) =>
                    {
                        self.fields.insert(name.clone(), value);
                    }
                    _ => {}
                }
            }
            NodeKind::Return(Some(value)) => self.returned = Some(self.value(*value)),
            NodeKind::Block { statements, value } => return self.block(statements, *value),
            NodeKind::If { arms, otherwise: None }
                if arms.len() == 1 && self.fails_the_test(arms[0].body) =>
            {
                for (action, claim) in self.value(arms[0].condition).implied(false) {
                    self.claim(*action, claim.clone());
                }
            }
            NodeKind::Try { body, catches, .. } if !catches.is_empty() => {
                // Whatever is caught here, the calls were not shown to succeed.
                let before = self.actions.len();
                self.value(*body);
                (before..self.actions.len())
                    .for_each(|action| self.claim(Some(action), Claim::Fails));
            }
            kind => return self.parts(kind),
        }
        Value::default()
    }

    /// Its texts are each key followed by its value, or by what that holds.
    fn object(&mut self, properties: &[Property]) -> Value {
        let mut whole = Value { is_whole: true, ..Value::default() };
        for Property { key, value } in properties {
            let (key, value) = (key.and_then(|key| self.value(key).text), self.value(*value));
            whole.is_whole &= key.is_some() && whole.texts.len() < MOST_TEXTS;
            whole.action = whole.action.or(value.action);
            whole.error = whole.error.take().or(value.error);
            whole
                .texts
                .extend(key.into_iter().chain(value.text).chain(value.texts.into_iter().take(8)));
            whole.texts.truncate(MOST_TEXTS);
        }
        whole
    }

    /// Anything else keeps the texts and the origin of its parts.
    fn parts(&mut self, kind: &NodeKind) -> Value {
        let mut whole = Value::default();
        kind.for_each_child(|child| {
            let part = self.value(child);
            whole.action = whole.action.or(part.action);
            whole.error = whole.error.take().or(part.error);
            if part.text.is_some() || !part.texts.is_empty() {
                whole.texts.extend(part.text.into_iter().chain(part.texts));
                whole.texts.truncate(MOST_TEXTS);
            }
        });
        whole
    }

    fn block(&mut self, statements: &[NodeId], value: Option<NodeId>) -> Value {
        for statement in statements {
            let is_body = matches!(self.facts()[*statement].kind, NodeKind::Block { .. });
            let waiting = if is_body { std::mem::take(&mut self.pending) } else { Vec::new() };
            let before = self.actions.len();
            self.value(*statement);
            if let Some(last) = self.last_action().filter(|last| *last >= before) {
                self.actions[last].claims.extend(waiting);
            }
        }
        value.map(|value| self.value(value)).unwrap_or_default()
    }

    /// Go's `if … { t.Fatal(…) }`.
    fn fails_the_test(&self, body: NodeId) -> bool {
        let facts = self.facts();
        let NodeKind::Block { statements, .. } = &facts[body].kind else { return false };
        let mut calls = statements
            .iter()
            .filter(|it| facts.call(**it).is_some())
            .filter_map(|it| facts.last_name(*it));
        calls.any(|name| {
            matches!(
                name.as_str(),
                "Fatal" | "Fatalf" | "Error" | "Errorf" | "Fail" | "FailNow" | "fail"
            )
        })
    }

    fn local(&mut self, id: LocalId) -> Value {
        if let Some(value) = self.locals.get(&(self.file, id)) {
            return value.clone();
        }
        let local = &self.facts()[id];
        match local.origin {
            Origin::Alias(value) => self.value(value),
            Origin::Let(Some(value)) if !local.is_reassigned => {
                self.constant(self.file.node(value))
            }
            _ => Value::default(),
        }
    }

    /// `self.url`: what the test or its set-up has assigned, or else what its own class declares.
    fn field(&mut self, name: &Name) -> Option<Value> {
        if let Some(value) = self.fields.get(name) {
            return Some(value.clone());
        }
        let program = self.known.program;
        let mut classes = program.lineage(program.class_of(self.test)?);
        let field = *classes.find_map(|class| program.members_named(class, name).first())?;
        let value = program[field].body.filter(|_| program[field].kind == DeclKind::Field)?;
        Some(self.constant(field.file.node(value)))
            .filter(|it| it.text.is_some() || it.code.is_some())
    }

    /// A name, or a member of `object`.
    fn named(&mut self, node: NodeId, name: &Name, object: Value) -> Value {
        let program = self.known.program;
        let meaning = program.meaning(self.file.node(node));
        if let Some(constant) = self.well_known(meaning, name, &object) {
            return constant;
        }
        match *meaning {
            Meaning::Decl(decl)
                if object.action.is_none()
                    && matches!(program[decl].kind, DeclKind::Variable | DeclKind::Field) =>
            {
                let is_plain =
                    matches!(program.type_of(self.file.node(node)), Type::Text | Type::Number);
                let value = program[decl].body.filter(|_| is_plain);
                value.map(|value| self.constant(decl.file.node(value))).unwrap_or_default()
            }
            _ => self.derived(name, object),
        }
    }
}
