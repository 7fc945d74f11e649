//! Reads the arguments of declarations, with constants replaced by their values.

use super::rule::Amount;
use crate::ir::*;
use crate::link::{DeclRef, FileId, Meaning, NodeRef, Program};

/// Names followed, or operators entered, to reach one value.
const MAX_STEPS: usize = 8;
/// Lists that are joined into one.
const MOST_LISTS: usize = 32;

#[derive(Clone, Copy)]
pub struct Expr<'p> {
    pub program: &'p Program,
    pub at: NodeRef,
}

impl<'p> Expr<'p> {
    pub fn new(program: &'p Program, file: FileId, node: NodeId) -> Self {
        Expr { program, at: file.node(node) }
    }

    /// The initial value of a field or variable.
    pub fn body_of(program: &'p Program, decl: DeclRef) -> Option<Self> {
        program[decl].body.map(|body| Expr::new(program, decl.file, body))
    }

    pub fn annotations_of(
        program: &'p Program,
        decl: DeclRef,
    ) -> impl Iterator<Item = Self> + Clone {
        program[decl].annotations.iter().map(move |node| Expr::new(program, decl.file, *node))
    }

    pub fn to(self, node: NodeId) -> Self {
        Expr::new(self.program, self.at.file, node)
    }

    pub fn facts(self) -> &'p FileFacts {
        &self.program[self.at.file].facts
    }

    pub fn kind(self) -> &'p NodeKind {
        &self.program[self.at].kind
    }

    pub fn line(self) -> u32 {
        self.program[self.at].line
    }

    pub fn source(self) -> &'p str {
        self.program.text(self.at)
    }

    /// The last name in `a`, `a.b` or `a.b(…)`.
    pub fn name(self) -> &'p str {
        self.facts().last_name(self.at.node).map_or("", |name| name)
    }

    pub fn call(self) -> Option<&'p Call> {
        self.facts().call(self.at.node)
    }

    /// The `a` of `a.b` or `a.b(…)`.
    pub fn receiver(self) -> Option<Self> {
        match self.call().map_or(self, |call| self.to(call.callee)).kind() {
            NodeKind::Member { object, .. } => Some(self.to(*object)),
            _ => None,
        }
    }

    /// The project's declaration that it names or calls.
    pub fn decl(self) -> Option<DeclRef> {
        match self.program.meaning(self.at) {
            Meaning::Decl(decl) => Some(*decl),
            _ => None,
        }
    }

    /// The path of what it is or calls, if that is outside the project.
    pub fn outside(self) -> Option<&'p str> {
        let callee = self.call().map_or(self, |call| self.to(call.callee));
        match self.program.meaning(callee.at) {
            Meaning::External(path) => Some(path),
            _ => None,
        }
    }

    /// Its name, past any alias that an import gave it.
    pub fn true_name(self) -> &'p str {
        self.outside().and_then(|path| path.rsplit_once('.')).map_or(self.name(), |(_, name)| name)
    }

    /// Whether it is, or calls, something in an outside package or module.
    pub fn is_from(self, package: &str) -> bool {
        self.outside().is_some_and(|path| is_within(path, package))
    }

    pub fn is_in(self, packages: &[&str]) -> bool {
        packages.iter().any(|package| self.is_from(package))
    }

    /// Its value, taking a variable for what it starts as: Go has no constant slices or patterns.
    pub fn initial(self) -> Self {
        let value = self.value();
        let variable = value.decl().filter(|it| self.program[*it].kind == DeclKind::Variable);
        variable.and_then(|it| Expr::body_of(self.program, it)).map_or(value, Expr::value)
    }

    /// Its value; for a call of a function that only returns an expression, the value of that.
    pub fn made(self) -> Self {
        let returned = |call: &Self| {
            let function = call.decl().filter(|it| self.program[*it].kind.is_callable());
            let body = Expr::body_of(self.program, function.filter(|_| call.call().is_some())?)?;
            let is_lone =
                matches!(body.kind(), NodeKind::Block { statements, .. } if statements.len() == 1);
            body.last_return().filter(|_| is_lone).map(Expr::value)
        };
        std::iter::successors(Some(self.value()), returned).take(MAX_STEPS).last().unwrap_or(self)
    }

    /// It and all that is in it, closures included.
    pub fn descendants(self) -> Vec<Self> {
        let (mut all, mut next) = (vec![self], 0);
        while let Some(node) = all.get(next).copied() {
            node.kind().for_each_child(|child| all.push(self.to(child)));
            if let NodeKind::Function(closure) = node.kind() {
                all.extend(self.facts()[*closure].body.map(|body| self.to(body)));
            }
            next += 1;
        }
        all
    }

    /// The expression that a name, a member of a literal or a cast stands for.
    pub fn value(self) -> Self {
        self.value_within(MAX_STEPS)
    }

    fn value_within(self, steps: usize) -> Self {
        match steps.checked_sub(1) {
            Some(left) => self.step(left).map_or(self, |next| next.value_within(left)),
            None => self,
        }
    }

    fn step(self, steps: usize) -> Option<Self> {
        match self.kind() {
            NodeKind::Cast { value, .. } => Some(self.to(*value)),
            NodeKind::Call(_) if self.name() == "freeze" && self.decl().is_none() => self.arg(0),
            NodeKind::Local(local) => match self.facts()[*local] {
                Local { is_reassigned: true, .. } => None,
                Local { origin: Origin::Let(Some(value)) | Origin::Alias(value), .. } => {
                    Some(self.to(value))
                }
                _ => None,
            },
            NodeKind::Item { tuple, position } => {
                self.to(*tuple).value_within(steps / 2).own_items()?.nth(*position as usize)
            }
            NodeKind::Name(_) => self.held_value(),
            NodeKind::Member { object, name } => self.held_value().or_else(|| {
                let mut properties = self.to(*object).value_within(steps / 2).own_properties();
                properties.find(|(key, _)| key.text() == Some(name)).map(|(_, value)| value)
            }),
            _ => None,
        }
    }

    fn held_value(self) -> Option<Self> {
        let decl = self.decl()?;
        let declared = &self.program[decl];
        let is_fixed = match (declared.kind, self.program[decl.file].source.language) {
            (DeclKind::Variant, _)
            | (DeclKind::Variable, Language::Python | Language::TypeScript) => true,
            // With a type, it is the default of a setting.
            (DeclKind::Field, Language::Python) => {
                declared.ty.is_none() || declared.flags.is_constant
            }
            (DeclKind::Field | DeclKind::Variable, _) => declared.flags.is_constant,
            _ => false,
        };
        Expr::body_of(self.program, decl).filter(|_| is_fixed)
    }

    pub fn args(self) -> impl Iterator<Item = Self> + use<'p> {
        self.call().into_iter().flat_map(Call::positional).map(move |node| self.to(node))
    }

    pub fn arg(self, index: usize) -> Option<Self> {
        self.args().nth(index)
    }

    /// The keys and values of an object; for a call, its named arguments and those of its objects.
    pub fn options(self) -> Vec<(&'p str, Self)> {
        let keyed = |object: Self| {
            object.properties().into_iter().filter_map(|(key, value)| Some((key.text()?, value)))
        };
        let Some(call) = self.call() else { return keyed(self).collect() };
        let named =
            call.args.iter().filter_map(|arg| Some((arg.name.as_deref()?, self.to(arg.value))));
        named.chain(self.args().flat_map(keyed)).collect()
    }

    pub fn option(self, name: &str) -> Option<Self> {
        self.options().into_iter().rfind(|(key, _)| *key == name).map(|(_, value)| value)
    }

    /// The value of an option that is plainly true or false, or the string `"true"` or `"false"`.
    pub fn flag(self, name: &str) -> Option<bool> {
        self.option(name)?.truth()
    }

    pub fn truth(self) -> Option<bool> {
        match self.value().kind() {
            NodeKind::Bool(value) => Some(*value),
            NodeKind::Text(text) => text.parse().ok(),
            _ => None,
        }
    }

    pub fn own_properties(self) -> impl Iterator<Item = (Self, Self)> + use<'p> {
        let properties: &[Property] = match self.kind() {
            NodeKind::Object(properties) => properties,
            _ => &[],
        };
        properties.iter().map(move |p| (self.to(p.key.unwrap_or(p.value)), self.to(p.value)))
    }

    /// The keys and values of an object, and of the objects spread directly into it.
    pub fn properties(self) -> Vec<(Self, Self)> {
        let expand = |(key, value): (Self, Self)| match value.kind() {
            NodeKind::Spread(inner) => value.to(*inner).value().own_properties().collect(),
            _ => vec![(key, value)],
        };
        self.value().own_properties().flat_map(expand).collect()
    }

    /// Whether it is an object literal all of whose keys are known.
    pub fn is_plain_object(self) -> bool {
        let is_known = |(key, value): (Self, Self)| match value.kind() {
            NodeKind::Spread(inner) => {
                let inner = value.to(*inner).value();
                matches!(inner.kind(), NodeKind::Object(_))
                    && inner.own_properties().all(|(key, _)| key.text().is_some())
            }
            _ => key.text().is_some(),
        };
        matches!(self.value().kind(), NodeKind::Object(_))
            && self.value().own_properties().all(is_known)
    }

    pub fn own_items(self) -> Option<impl Iterator<Item = Self> + use<'p>> {
        match self.kind() {
            NodeKind::List(items) | NodeKind::Tuple(items) => {
                Some(items.iter().map(move |item| self.to(*item)))
            }
            _ => None,
        }
    }

    /// The items of a list, and of those spread or added to it; anything else is a list of itself.
    pub fn items(self) -> Vec<Self> {
        self.joined_items(&mut { MOST_LISTS }).unwrap_or_else(|| vec![self])
    }

    fn joined_items(self, lists: &mut usize) -> Option<Vec<Self>> {
        *lists = lists.checked_sub(1)?;
        let value = self.value();
        match value.kind() {
            NodeKind::Binary { op: BinaryOp::Add, left, right } => {
                let sides =
                    [value.to(*left), value.to(*right)].map(|it| (it, it.joined_items(lists)));
                let is_list = sides.iter().any(|(_, items)| items.is_some());
                let items = sides.into_iter().flat_map(|(side, items)| items.unwrap_or(vec![side]));
                is_list.then(|| items.collect())
            }
            NodeKind::Call(_) if matches!(value.outside(), Some("list" | "tuple")) => {
                value.arg(0)?.joined_items(lists)
            }
            _ => {
                let expanded = |item: Self| match item.kind() {
                    NodeKind::Spread(inner) => {
                        item.to(*inner).joined_items(lists).unwrap_or(vec![item])
                    }
                    _ => vec![item],
                };
                Some(value.own_items()?.flat_map(expanded).collect())
            }
        }
    }

    /// The strings of a list; nothing unless all are known.
    pub fn texts(self) -> Option<Vec<&'p str>> {
        self.items().into_iter().map(Expr::text).collect()
    }

    pub fn text(self) -> Option<&'p str> {
        match self.value().kind() {
            NodeKind::Text(text) => Some(text),
            _ => None,
        }
    }

    /// A string, or the last name of anything else: `"CASCADE"` and `models.CASCADE` read alike.
    pub fn word(self) -> &'p str {
        self.text().unwrap_or_else(|| self.name())
    }

    pub fn words(self) -> Vec<String> {
        self.items().into_iter().map(|item| item.word().to_owned()).collect()
    }

    /// What a closure of one expression returns.
    pub fn result(self) -> Option<Self> {
        let NodeKind::Function(decl) = self.kind() else { return None };
        Expr::returned_by(self.program, self.at.file.decl(*decl))
    }

    /// What the last statement of a function returns.
    pub fn returned_by(program: &'p Program, function: DeclRef) -> Option<Self> {
        Expr::body_of(program, function)?.last_return()
    }

    fn last_return(self) -> Option<Self> {
        let NodeKind::Block { statements, .. } = self.kind() else { return None };
        match self.to(*statements.last()?).kind() {
            NodeKind::Return(value) => value.map(|value| self.to(value)),
            _ => None,
        }
    }

    /// A regular expression: a literal, a string, or either handed to `RegExp` or `re.compile`.
    pub fn pattern(self) -> Option<&'p str> {
        let value = self.value();
        let inner = value.arg(0).filter(|_| matches!(value.name(), "RegExp" | "compile"));
        match inner.map_or(value, Expr::value).kind() {
            NodeKind::Pattern(source) | NodeKind::Text(source) => Some(source),
            _ => None,
        }
    }

    /// The pattern that is handed to Go's `MustCompile` or Rust's `Regex::new` somewhere in it.
    pub fn compiled_pattern(self) -> Option<&'p str> {
        let nodes = self.initial().descendants();
        let mut calls = nodes.into_iter().filter(|it| it.is_in(&["regexp", "regex"]));
        calls.find_map(|call| call.arg(0)?.text())
    }

    pub fn number(self) -> Option<f64> {
        self.number_within(MAX_STEPS).filter(|number| number.is_finite())
    }

    fn number_within(self, steps: usize) -> Option<f64> {
        let value = self.value();
        let inner = |node: NodeId| value.to(node).number_within(steps.checked_sub(1)?);
        match value.kind() {
            NodeKind::Number(digits) | NodeKind::Text(digits) => digits.parse().ok(),
            NodeKind::Negate(positive) => inner(*positive).map(|number| -number),
            NodeKind::Call(call) if matches!(value.name(), "Decimal" | "D") => {
                inner(call.positional().next()?)
            }
            NodeKind::Binary { op, left, right } => {
                let (left, right) = (inner(*left)?, inner(*right)?);
                match op {
                    BinaryOp::Add => Some(left + right),
                    BinaryOp::Subtract => Some(left - right),
                    BinaryOp::Multiply => Some(left * right),
                    BinaryOp::Power => Some(left.powf(right)),
                    BinaryOp::ShiftLeft => Some(left * right.exp2()),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// A limit: a number, or the name of a setting.
    pub fn amount(self) -> Option<Amount> {
        self.number().map(Amount::Number).or_else(|| {
            let value = self.value();
            let is_named = matches!(value.kind(), NodeKind::Name(_) | NodeKind::Member { .. });
            let named = if is_named { value } else { self };
            let is_setting = is_named
                || (named.decl().is_some()
                    && value.own_items().is_none()
                    && named.call().is_none());
            is_setting.then(|| Amount::Named(named.name().into()))
        })
    }
}

/// Whether an outside path is `package` or something in it.
pub fn is_within(path: &str, package: &str) -> bool {
    path.strip_prefix(package).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '/']))
}
