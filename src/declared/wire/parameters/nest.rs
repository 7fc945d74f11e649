//! The decorated parameters of NestJS's handlers.

use super::*;

pub fn bindings(wire: Wire<'_>, handler: Signature<'_>) -> Vec<(Option<usize>, Binding)> {
    let (program, function) = (wire.program, handler.function);
    let binding = |(at, param): (usize, &Param)| {
        let mut marks = param.annotations.iter().map(|it| Expr::new(program, function.file, *it));
        let source = marks.find(|it| it.is_from("@nestjs"))?;
        let mut own = wire.parameter(handler, param, &Coding::input());
        let place = match source.true_name() {
            "Body" => Place::Body,
            "Query" => Place::Query,
            "Param" => Place::Path,
            "Headers" => Place::Header,
            "UploadedFile" => return Some((None, upload(wire, function, own, Kind::File.into())?)),
            "UploadedFiles" => {
                return Some((None, upload(wire, function, own, Shape::list(Kind::File.into()))?));
            }
            _ => return None,
        };
        let Some(name) = source.arg(0).and_then(Expr::text) else {
            let piped = source.args().filter_map(|pipe| pipe.value().arg(0));
            let mut piped = piped.map(|it| wire.described_by(it.at, &Coding::input()));
            return Some((
                Some(at),
                Binding::Whole(place, piped.find(Shape::is_telling).unwrap_or(own.shape)),
            ));
        };
        own.name = name.into();
        wire.demand_of(&mut own, function, at);
        let pipe = |name: &str| source.args().find(|it| it.true_name() == name);
        let default = pipe("DefaultValuePipe").and_then(|it| it.arg(0));
        let default = default.or(param.default.map(|it| Expr::new(program, function.file, it)));
        own.default = default.and_then(literal);
        // A type binds nobody: only a pipe turns down a missing value.
        let is_parsed = source
            .args()
            .any(|it| it.true_name().starts_with("Parse") && it.flag("optional") != Some(true));
        own.is_required = is_parsed && default.is_none();
        own.shape.is_nullable = false;
        Some((Some(at), Binding::One(place, own)))
    };
    program[function].params.iter().enumerate().filter_map(binding).collect()
}

/// The name of the field is in the handler's `FileInterceptor`.
fn upload(wire: Wire<'_>, function: DeclRef, own: Property, shape: Shape) -> Option<Binding> {
    let mut interceptors = Expr::annotations_of(wire.program, function).flat_map(Expr::args);
    let named =
        interceptors.find(|it| matches!(it.true_name(), "FileInterceptor" | "FilesInterceptor"))?;
    let file = Property::new(named.arg(0)?.text()?, shape, own.file, own.line);
    Some(Binding::Form(Shape::object([file])))
}
