//! Lowers functions, lambdas and classes.

use super::*;
use crate::extract::script::call;

impl<'a> Lowering<'a, '_> {
    pub(super) fn definition(&mut self, whole: Flat<'a>, out: &mut Vec<NodeId>) {
        let part = whole.field("definition").unwrap_or(whole);
        let decorators: Vec<Flat<'a>> =
            whole.children().filter(|part| part.is("decorator")).collect();
        let Some(name) = part.field("name").filter(|_| !is_marked(&decorators, &["overload"]))
        else {
            return;
        };
        let kind = match self.builder.decl().kind {
            _ if part.is("class_definition") => DeclKind::Class,
            DeclKind::Class if name.text() == "__init__" => DeclKind::Constructor,
            DeclKind::Class => DeclKind::Method,
            _ => DeclKind::Function,
        };
        let decl = match kind {
            DeclKind::Class => self.class(name, part, &decorators),
            _ => self.function(kind, Some(name), part, &decorators),
        };
        if kind == DeclKind::Function && self.is_in_function() {
            let value = self.add(NodeKind::Function(decl), part);
            self.bind(name, value, part, out);
        } else {
            self.frame.settled.insert(name.text());
            out.push(self.add(NodeKind::Define(decl), whole));
        }
    }

    pub(super) fn lambda(&mut self, part: Flat<'a>) -> DeclId {
        self.function(DeclKind::Closure, None, part, &[])
    }

    pub(super) fn function(
        &mut self,
        kind: DeclKind,
        name: Option<Flat<'a>>,
        part: Flat<'a>,
        decorators: &[Flat<'a>],
    ) -> DeclId {
        const PROPERTIES: [&str; 5] = [
            "property",
            "cached_property",
            "hybrid_property",
            "computed_field",
            "abstractproperty",
        ];
        let (decl, scope) =
            script::open_decl(self.builder, kind, name.map_or("", Flat::text), name, part);
        self.builder.decl().annotations = self.expressions(decorators.iter().copied()).into();
        self.generics(part);
        let flags = &mut self.builder.decl().flags;
        flags.is_static = is_marked(decorators, &["staticmethod", "classmethod"]);
        flags.is_property = is_marked(decorators, &PROPERTIES);
        let mut parameters = part.children_of("parameters").peekable();
        // Pydantic hands a validator its class only if it asks for it.
        let is_validator = |mark: &Flat<'_>| {
            ["@field_validator(", "@validator("].iter().any(|it| mark.text().starts_with(it))
        };
        let takes_only_values = decorators.iter().any(is_validator)
            && parameters.peek().is_some_and(|first| !matches!(first.text(), "cls" | "self"));
        let has_receiver = matches!(kind, DeclKind::Method | DeclKind::Constructor)
            && !is_marked(decorators, &["staticmethod"])
            && !takes_only_values;
        let receiver = parameters.next_if(|first| has_receiver && !first.text().starts_with('*'));
        let receiver =
            receiver.map_or(self.frame.receiver, |part| part.first().unwrap_or(part).text());
        self.parameters(parameters);
        self.builder.decl().ty = part.field("return_type").map(|ty| self.ty(ty));
        let outer = std::mem::replace(&mut self.frame, Frame { receiver, ..Frame::default() });
        self.builder.decl().body = part.field("body").map(|body| self.function_body(body));
        self.frame = outer;
        self.builder.close_decl(scope);
        decl
    }

    fn function_body(&mut self, body: Flat<'a>) -> NodeId {
        if body.is("block") {
            self.declare_for_closures(body);
            return self.block(body);
        }
        let value = self.expression(body);
        let result = self.add(NodeKind::Return(Some(value)), body);
        self.builder.block(vec![result], body)
    }

    /// Defaults and types are read first: in `def f(db=db)` the second `db` is the outer one.
    fn parameters(&mut self, parts: impl Iterator<Item = Flat<'a>>) {
        let read = |part: Flat<'a>| {
            let ty = part.field("type").map(|ty| self.ty(ty));
            (part, ty, part.field("value").map(|default| self.expression(default)))
        };
        let is_parameter =
            |part: &Flat<'a>| !part.kind().ends_with("separator") && !part.is("ERROR");
        let parameters: Vec<_> = parts.filter(is_parameter).map(read).collect();
        for (part, ty, default) in parameters {
            let name = part.below(|_| true).find(|inner| inner.is("identifier")).unwrap_or(part);
            let param = self.builder.push_param(name.text(), ty, name.line());
            (param.default, param.is_rest) = (default, part.text().starts_with('*'));
        }
    }

    fn class(&mut self, name: Flat<'a>, part: Flat<'a>, decorators: &[Flat<'a>]) -> DeclId {
        let (decl, scope) =
            script::open_decl(self.builder, DeclKind::Class, name.text(), Some(name), part);
        self.builder.decl().annotations = self.expressions(decorators.iter().copied()).into();
        self.generics(part);
        for base in part.children_of("superclasses") {
            if let (Some(keyword), Some(value)) = (base.field("name"), base.field("value")) {
                let callee = self.add(NodeKind::Name(keyword.text().into()), keyword);
                let option = call(CallStyle::Annotation, callee, [self.expression(value)]);
                let option = self.add(option, base);
                self.builder.decl().annotations.push(option);
            } else {
                let base = self.ty(base);
                self.builder.decl().bases.push(base);
            }
        }
        let frame = Frame { receiver: self.frame.receiver, ..Frame::default() };
        let outer = std::mem::replace(&mut self.frame, frame);
        self.builder.decl().body = Some(self.body(part));
        self.frame = outer;
        self.builder.close_decl(scope);
        decl
    }
}

fn is_marked(decorators: &[Flat<'_>], names: &[&str]) -> bool {
    let mut expressions = decorators.iter().filter_map(|decorator| decorator.first());
    expressions.any(|expression| names.contains(&last_segment(expression.text())))
}
