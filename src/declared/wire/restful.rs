//! Flask-RESTful's and Flask-RESTX's request parsers and dictionaries of fields.

use super::*;
use crate::declared::fields::imports;
use crate::declared::keywords::stem;
use crate::declared::rule::Rule;
use crate::ir::DeclId;
use crate::model::Place;

impl Wire<'_> {
    /// The arguments that are added to the parser which `node` names.
    pub fn parser_arguments(self, node: NodeRef, has_body: bool) -> Vec<Binding> {
        let (program, parser) = (self.program, Expr { program: self.program, at: node });
        let user = node.file.decl(program[node].owner);
        let (scope, written) = match (parser.kind(), parser.decl()) {
            (NodeKind::Local(_), _) => (Some(user), parser.source()),
            (_, Some(held)) if program[held].kind == DeclKind::Variable => {
                (Some(held.file.decl(DeclId::MODULE)), program[held].name.as_str())
            }
            (_, Some(held)) if program[held].body.is_some() => {
                (program.class_of(held), program[held].name.as_str())
            }
            _ => (
                program.enclosing_class(user).and_then(|it| program.constructor(it, 0)),
                parser.source(),
            ),
        };
        let body = scope
            .filter(|it| imports(program, it.file, "flask_rest"))
            .and_then(|it| Expr::body_of(program, it));
        let calls = body
            .into_iter()
            .flat_map(Expr::descendants)
            .filter(|it| it.call().is_some() && it.name() == "add_argument");
        let own = calls.filter(|it| it.receiver().is_some_and(|it| it.source() == written));
        own.filter_map(|call| argument(self.reader(&Coding::input()), call, has_body)).collect()
    }
}

fn argument(reader: Reader<'_>, call: Expr<'_>, has_body: bool) -> Option<Binding> {
    let mut shape = call.option("type").map(|it| reader.expression(it)).unwrap_or_default();
    shape.add(call.option("choices").and_then(Expr::choices).map(Rule::OneOf));
    if call.option("action").and_then(Expr::text) == Some("append") {
        shape = Shape::list(shape);
    }
    let mut own = Property::new(call.arg(0)?.text()?, shape, call.at.file, call.line());
    own.default = call.option("default").and_then(literal);
    own.is_required = call.flag("required") == Some(true);
    Some(match call.option("location").and_then(|it| it.items().first()?.text()) {
        Some("files") => {
            Binding::Form(Shape::object([Property { shape: Kind::File.into(), ..own }]))
        }
        Some("form") => Binding::Form(Shape::object([own])),
        Some("args") => Binding::One(Place::Query, own),
        word => Binding::One(
            word.and_then(place_named).unwrap_or(if has_body { Place::Body } else { Place::Query }),
            own,
        ),
    })
}

/// `{"id": fields.Integer}`, or `api.model("Jar", {…})`.
pub fn model(reader: Reader<'_>, value: Expr<'_>) -> Option<Shape> {
    let fields = value.args().last().filter(|_| value.name() == "model").unwrap_or(value);
    let all = fields.properties();
    let is_field = |it: &Expr<'_>| it.outside().is_some_and(|path| path.starts_with("flask_rest"));
    all.iter().any(|(_, it)| is_field(it)).then_some(())?;
    Some(Shape::object(all.into_iter().filter_map(|(key, field)| {
        let shape = field_shape(reader, field);
        let is_required = field.flag("required") == Some(true) || !reader.coding.is_input;
        let own = Property::new(
            key.text()?,
            if reader.coding.is_input { shape } else { shape.nullable() },
            key.at.file,
            key.line(),
        );
        (!reader.coding.is_input || field.flag("readonly") != Some(true))
            .then(|| own.required(is_required))
    })))
}

fn field_shape(reader: Reader<'_>, field: Expr<'_>) -> Shape {
    let Some(inner) = reader.much_deeper() else { return Shape::default() };
    match (stem(field.true_name()).as_str(), field.arg(0)) {
        ("nested", Some(nested)) => inner.expression(nested),
        ("list", Some(item)) => Shape::list(field_shape(inner, item)),
        // It is written as in a mail's header unless it is told otherwise.
        ("datetime", _) => Kind::Text.into(),
        (other, _) => forms::of_stem(other),
    }
}
