//! The values that a row's sources name, and whether its tests hold.

use crate::entry::Middleware;
use crate::ir::{DeclKind, Name, NodeId, TypeRef};
use crate::library::{Key, Part, RowId, Source, Start, Table, When, http};
use crate::link::{DeclRef, NodeRef, Type};
use crate::summary::rule::Channel;
use crate::summary::run::{Call, Onward, Runner, Slot};
use crate::term::{Label, Op, Sort, Term, named_among, positional};

/// What a row is being applied to.
#[derive(Clone)]
pub struct Scene<'c> {
    pub model: usize,
    pub(in crate::summary::run) call: &'c Call,
    /// The function that `when` asks about, if not the route's handler.
    pub function: Option<DeclRef>,
    /// A parameter's annotations, which then stand in for the function's.
    pub annotations: Option<&'c [NodeRef]>,
    /// The middleware types of which one gives the `step` sources.
    pub behind: &'c [Name],
}

impl<'c> Scene<'c> {
    pub(in crate::summary::run) fn new(row: RowId, call: &'c Call) -> Self {
        Scene { model: row.model, call, function: None, annotations: None, behind: &[] }
    }
}

fn argument(args: &[Term], key: &Key) -> Option<Term> {
    match key {
        Key::At(position) => positional(args).nth(*position).cloned(),
        Key::Last => positional(args).last().cloned(),
        Key::Named(name) => {
            let is_options =
                |arg: &&Term| arg.class().is_some_and(|class| class.lineage.is_empty());
            let in_options =
                || args.iter().rev().filter(is_options).find_map(|it| it.part_named(name));
            named_among(args, name).or_else(in_options).cloned()
        }
    }
}

/// Whether a value is of a kind that a status can be.
fn may_be_status(value: &Term) -> bool {
    match value.op {
        Op::Choice => value.cases().any(may_be_status),
        Op::Number(_) => value.as_status().is_some(),
        Op::Record(_) | Op::List | Op::Tuple | Op::Template | Op::Closure(_) | Op::Response => {
            false
        }
        _ => {
            let is_other = matches!(
                value.label.sort,
                Sort::Text | Sort::Collection | Sort::Object | Sort::Bool
            );
            !(is_other || value.is_constant() || value.is_error() || value.is_condition())
        }
    }
}

fn is_value(value: &Term, wanted: &toml::Value) -> bool {
    match (&value.op, wanted) {
        (Op::Text(own) | Op::Symbol(own, _), toml::Value::String(wanted)) => own == wanted,
        (Op::Global(path, _), toml::Value::String(wanted)) => {
            path.rsplit('.').next() == Some(wanted)
        }
        (Op::Bool(own), toml::Value::Boolean(wanted)) => own == wanted,
        (_, toml::Value::Integer(wanted)) => value.as_number() == Some(*wanted as f64),
        _ => false,
    }
}

impl<'w> Runner<'w> {
    /// The first of these sources that is there.
    pub(super) fn value_from(&mut self, sources: &[Source], scene: &Scene) -> Option<Term> {
        sources.iter().find_map(|source| self.source(source, scene).filter(|it| it.op != Op::Null))
    }

    pub(in crate::summary::run) fn status_from(
        &mut self,
        sources: &[Source],
        scene: &Scene,
    ) -> Option<Term> {
        let (first, others) = sources.split_first()?;
        let own = self.source(first, scene).map(|value| match value.op {
            Op::Response => value.parts[0].clone(),
            Op::Choice if value.cases().any(|case| case.op == Op::Response) => {
                value.map_cases(|case| {
                    case.parts
                        .first()
                        .filter(|_| case.op == Op::Response)
                        .cloned()
                        .unwrap_or_else(Term::null)
                })
            }
            _ => value,
        });
        // The receiver itself, and what stands in an argument's place, may be anything at all.
        let is_bare = first.path.is_empty() && first.start == Start::Receiver;
        let is_sure = |status: &Term| status.op == Op::Choice || status.as_status().is_some();
        let is_built = scene.call.receiver.op == Op::Response;
        match own.filter(may_be_status).filter(|status| !is_bare || is_built || is_sure(status)) {
            Some(status)
                if status.op == Op::Choice && status.cases().any(|case| case.op == Op::Null) =>
            {
                let fallback = self.status_from(others, scene).unwrap_or_else(Term::null);
                Some(status.map_cases(|case| {
                    if case.op == Op::Null { fallback.clone() } else { case.clone() }
                }))
            }
            Some(status) => Some(status),
            None => self.status_from(others, scene),
        }
    }

    fn source(&mut self, source: &Source, scene: &Scene) -> Option<Term> {
        let (call, world) = (scene.call, self.world);
        let options_of =
            |made_at: NodeRef, key| argument(&Runner::arguments_at(world, made_at), key);
        let start = match &source.start {
            Start::Number(number) => Term::number(*number),
            Start::Bool(flag) => Term::bool(*flag),
            Start::Text(text) => Term::text(text.clone()),
            Start::Arg(key) => argument(&call.args, key)?,
            Start::Args(first) => Term::new(Op::Tuple, call.args.get(*first..)?.to_vec()),
            Start::Receiver => call.receiver.clone(),
            Start::Request => self.the_request(scene.model),
            Start::Pending => self.values.reply(&Slot::Status),
            Start::Name => Term::number(http::status_in_name(&call.name)?.into()),
            Start::Declared => self.declared_status(scene)?,
            Start::Route(key) => options_of(self.request?.entry().declared_by?, key)?,
            Start::Step(key) => {
                options_of(self.step_in_front(scene.model, scene.behind)?.made_at?, key)?
            }
            Start::Forwarded => match &self.request?.onward {
                Onward::Fails(error, Channel::Forwarded) => error.clone(),
                _ => return None,
            },
        };
        source.path.iter().try_fold(start, |value, key| match (key, &value.op) {
            (Key::Named(name), Op::Record(class))
                if class.lineage.is_empty() || class.decl.is_none() && !class.is_error =>
            {
                value.part_named(name).cloned()
            }
            (Key::Named(_), _)
                if value.is_constant()
                    && value.class().is_none()
                    && !matches!(value.op, Op::Symbol(..)) =>
            {
                None
            }
            (Key::Named(name), _) => {
                Some(self.read_field(&value, name, Label::default(), call.node))
            }
            (_, Op::Tuple | Op::List | Op::Record(_) | Op::Response) => argument(&value.parts, key),
            _ => None,
        })
    }

    /// The request, with the type that a model gives it.
    pub(in crate::summary::run) fn the_request(&self, model: usize) -> Term {
        let library = self.world.library;
        let serving = self.request.map(|it| library.serving(self.frame.language, it.framework));
        let models =
            [&library.models[model]].into_iter().chain(serving.into_iter().flatten().rev());
        let mut rows = models.flat_map(|model| &model.rows.r#type);
        let outside = rows.find_map(|row| {
            let id = library.type_named(row.id.model, row.names.first()?)?;
            (library.nature(id) == Some(crate::library::Nature::Request)).then_some(id)
        });
        Term::labelled(
            Op::Request(Part::Request),
            Vec::new(),
            Label { outside, ..Label::default() },
        )
    }

    /// The status that an annotation declares for an error's class, or else for the function.
    fn declared_status(&mut self, scene: &Scene) -> Option<Term> {
        let value = &scene.call.receiver;
        let variant = match &value.op {
            Op::Symbol(name, Some(class)) => self.world.member(*class, name, None),
            _ => value.class().and_then(|class| class.decl),
        };
        let class = self
            .world
            .exact_class(value)
            .or(value.label.entity.filter(|_| value.label.sort != Sort::Collection));
        let mut holders: Vec<DeclRef> = variant.into_iter().collect();
        holders.extend(class.map(|class| self.world.lineage(class)).unwrap_or_default());
        let mut marks: Vec<NodeRef> =
            holders.into_iter().flat_map(|it| self.annotations_on(it)).collect();
        if !value.is_error() {
            marks.extend(
                self.function_asked_about(scene)
                    .map(|it| self.annotations_around(it))
                    .unwrap_or_default(),
            );
        }
        marks.into_iter().find_map(|mark| {
            let (world, path) = (self.world, &self.world.path_of(mark)?);
            let rows = world.library.rows_at(Table::Annotation, self.frame.language, path);
            let row = rows.into_iter().find(|row| !row.status.is_empty())?;
            let call =
                Call::new(NodeId(0), path.clone(), Term::null(), Runner::arguments_at(world, mark));
            let status = self.status_from(&row.status, &Scene::new(row.id, &call))?;
            world.library.note_use(row.id);
            Some(status)
        })
    }

    fn annotations_on(&self, decl: DeclRef) -> impl Iterator<Item = NodeRef> + use<'w> {
        self.program[decl].annotations.iter().map(move |node| decl.file.node(*node))
    }

    /// Those of a function, of the methods that it implements, and of its classes.
    pub(super) fn annotations_around(&self, function: DeclRef) -> Vec<NodeRef> {
        let served_by = self
            .request
            .and_then(|it| it.entry().controller.filter(|_| it.entry().handler == Some(function)));
        let classes = served_by
            .or(self.program.class_of(function))
            .map(|it| self.world.lineage(it))
            .unwrap_or_default();
        let name = &self.program[function].name;
        let inherited = classes.iter().flat_map(|class| self.program.members_named(*class, name));
        let holders =
            [function].into_iter().chain(inherited.copied()).chain(classes.iter().copied());
        let mut marks: Vec<NodeRef> = holders.flat_map(|it| self.annotations_on(it)).collect();
        // An annotation of the project's own stands for those that it has itself.
        let composed = marks.iter().filter_map(|mark| match self.program.meaning(*mark) {
            crate::link::Meaning::Decl(own) if self.program[*own].kind == DeclKind::Interface => {
                Some(*own)
            }
            _ => None,
        });
        marks.extend(composed.flat_map(|own| self.annotations_on(own)).collect::<Vec<_>>());
        marks
    }

    fn function_asked_about(&self, scene: &Scene) -> Option<DeclRef> {
        let owner =
            || self.request.inspect(|_| crate::cache::Subject::Route.note()).map(|it| it.owner);
        scene.function.or_else(owner).or(Some(self.frame.function))
    }

    /// The last middleware of one of these types in front of the handler.
    fn step_in_front(&self, model: usize, types: &[Name]) -> Option<&'w Middleware> {
        let library = self.world.library;
        self.request?.entry().middleware.iter().rfind(|step| {
            let outside =
                step.external.as_ref().and_then(|path| library.type_at(self.frame.language, path));
            let value =
                Term::null().relabel(|label| (label.outside, label.entity) = (outside, step.class));
            self.world.has_type(&value, model, types)
        })
    }

    pub(in crate::summary::run) fn fits(&mut self, when: &When, scene: &Scene) -> bool {
        self.fits_values(when, scene)
            && self.fits_setting(when, scene)
            && self.fits_function(when, scene)
    }

    fn fits_values(&mut self, when: &When, scene: &Scene) -> bool {
        let mut value = |source: &Source| self.source(source, scene);
        let is_on = |value: Option<Term>| {
            value.is_some_and(|it| it.op != Op::Null && it.as_bool() != Some(false))
        };
        let starts = |text: &Term, start: &Name| {
            let first = if text.op == Op::Template { &text.parts[0] } else { text };
            first.as_text().is_some_and(|text| text.starts_with(start.as_str()))
        };
        let are_there = when.args.is_none_or(|count| positional(&scene.call.args).count() == count)
            && when.has.iter().all(|source| is_on(value(source)))
            && !when.lacks.iter().any(|source| is_on(value(source)))
            && when.equals.0.iter().all(|(source, wanted)| {
                value(source).is_some_and(|own| wanted.iter().any(|it| is_value(&own, it)))
            })
            && when.starts.0.iter().all(|(source, wanted)| {
                value(source).is_some_and(|own| wanted.iter().any(|it| starts(&own, it)))
            });
        let is_earlier_call =
            |link: &Term| matches!(&link.op, Op::Call(callee) if when.after.contains(&callee.name));
        are_there
            && (when.after.is_empty()
                || super::stores::links(&scene.call.receiver).any(is_earlier_call))
            && when.is.0.iter().all(|(source, types)| {
                self.source(source, scene).is_some_and(|own| {
                    let is_asked = |name: &str| types.iter().any(|it| it.ends_with(name));
                    self.world.has_type(&own, scene.model, types)
                        || matches!(own.op, Op::Caught(_)) && is_asked("builtins:Error")
                        || own.as_status().is_some() && is_asked("StatusCode")
                })
            })
    }

    fn fits_setting(&self, when: &When, scene: &Scene) -> bool {
        let file = self.request.map_or(self.frame.owner.file, |request| request.home);
        let package = self.world.library.models[scene.model].package();
        let method = self.request.and_then(|request| request.method.as_ref());
        when.version.is_none_or(|test| test.allows(self.program.version_of(file, package)))
            && (when.with.is_empty()
                || when.with.iter().any(|it| self.program.depends_on(file, it)))
            && !when.without.iter().any(|package| self.program.depends_on(file, package))
            && when.mentioned.as_ref().is_none_or(|it| self.world.outside.mentioned.contains(it))
            && (when.method.is_empty() || method.is_some_and(|own| when.method.contains(own)))
            && (when.behind.is_empty() || self.step_in_front(scene.model, &when.behind).is_some())
    }

    fn fits_function(&self, when: &When, scene: &Scene) -> bool {
        let Some(function) = self.function_asked_about(scene) else { return false };
        let decl = &self.program[function];
        let has_one = |names: &[Name]| {
            let marks =
                scene.annotations.map_or_else(|| self.annotations_around(function), <[_]>::to_vec);
            self.marked_as(&marks, scene.model, names).is_some()
        };
        let is_one = |ty: &Type, names: &[Name]| {
            self.world.has_type(
                &Term::null().relabel(|label| *label = self.world.label(ty)),
                scene.model,
                names,
            )
        };
        let takes = |param: &crate::ir::Param| {
            is_one(self.program.type_of_local(function.file, param.local), &when.takes)
        };
        when.is_async.is_none_or(|wanted| decl.flags.is_async == wanted)
            && (when.annotated.is_empty() || has_one(&when.annotated))
            && (when.not_annotated.is_empty() || !has_one(&when.not_annotated))
            && (when.within.is_empty()
                || self
                    .marked_as(&self.annotations_around(function), scene.model, &when.within)
                    .is_some())
            && (when.takes.is_empty() || decl.params.iter().any(takes))
            && (when.returns.is_empty()
                || self.result_types(function).iter().any(|ty| is_one(ty, &when.returns)))
    }

    /// The first of these annotations that is one that a row of `model` names.
    pub(super) fn marked_as(
        &self,
        marks: &[NodeRef],
        model: usize,
        names: &[Name],
    ) -> Option<NodeRef> {
        let is_one = |path: &Name| {
            names.iter().any(|name| self.world.library.is_annotation(model, name, path))
        };
        marks.iter().copied().find(|mark| self.world.path_of(*mark).as_ref().is_some_and(is_one))
    }

    /// The types that a function's result is made of, when it does not fail.
    fn result_types(&self, function: DeclRef) -> Vec<Type> {
        let mut types = vec![self.program.type_of_decl(function)];
        let written = self.program[function].ty.as_ref();
        types.extend(written.map(|ty| self.wrappers_of(function, ty)).unwrap_or_default());
        let mut next = 0;
        while let Some(ty) = types.get(next).cloned().filter(|_| next < 32) {
            match ty {
                Type::Fallible(both) => types.push(both.0.clone()),
                Type::Optional(inner) => types.push((*inner).clone()),
                Type::External(_, parts) | Type::Tuple(parts) | Type::AnyOf(parts) => {
                    types.extend(parts.iter().cloned())
                }
                _ => {}
            }
            next += 1;
        }
        types
    }

    /// The outside types that a written type is wrapped in, outermost first. Linking drops some.
    pub(super) fn wrappers_of(&self, scope: DeclRef, ty: &TypeRef) -> Vec<Type> {
        let layers = std::iter::successors(Some(ty), |ty| match ty {
            TypeRef::Named { args, .. } => args.first(),
            TypeRef::Annotated(inner, _) => Some(inner),
            _ => None,
        });
        let outside = layers.filter_map(|ty| {
            let TypeRef::Named { path, .. } = ty else { return None };
            let (first, rest) = path.split_first()?;
            let start = self.program.lookup(scope, first);
            match rest.iter().fold(start, |of, name| self.program.member(&of, name)) {
                crate::link::Meaning::External(path) => {
                    Some(Type::External(path, Default::default()))
                }
                _ => None,
            }
        });
        outside.collect()
    }
}
