//! What a framework checks before it calls a handler, because of how its parameters are declared.

use super::Scene;
use crate::declared::{self, Check, Checking};
use crate::ir::{NodeId, Param, TypeRef};
use crate::library::{Action, Checked, Part, Verb};
use crate::link::{DeclRef, Meaning, NodeRef, Type};
use crate::summary::rule::Site;
use crate::summary::run::{Call, Runner};
use crate::term::{Label, Op, Term, Validation};

/// An alias of an alias of … is followed this far.
const MOST_ALIASES: usize = 4;

/// What one row demands, of all the parameters that it fits.
struct Demand<'r> {
    row: &'r Action,
    call: Call,
    site: Site,
    checks: Vec<Check>,
    objections: Vec<Term>,
}

impl Runner<'_> {
    pub(in crate::summary::run) fn check_parameters(
        &mut self,
        function: DeclRef,
        rows: &[&Action],
    ) {
        let (of_route, rows): (Vec<&Action>, Vec<&Action>) =
            rows.iter().partition(|row| !row.schema.is_empty());
        for row in of_route {
            let call = Call::new(NodeId(0), Default::default(), Term::null(), Vec::new());
            let scene = Scene { behind: &row.when.behind, ..Scene::new(row.id, &call) };
            if self.fits(&row.when, &scene) && self.validate(row, &scene).is_some() {
                self.world.library.note_use(row.id);
            }
        }
        let mut demands: Vec<Demand> = Vec::new();
        for (at, param) in self.program[function].params.iter().enumerate() {
            let site = Site { file: function.file, line: param.line };
            self.frame.shown_at = Some(site);
            for &row in &rows {
                let Some(call) = self.binding(row, function, at) else { continue };
                let scene = Scene { behind: &row.when.behind, ..Scene::new(row.id, &call) };
                if !matches!(row.does, Verb::Nothing | Verb::Validate) {
                    let value = self.apply(row, &scene).unwrap_or_else(Term::null);
                    self.propagate(&value, site);
                    continue;
                }
                self.world.library.note_use(row.id);
                let (checks, objections) = self.demanded(row, function, at, &scene);
                match demands
                    .iter_mut()
                    .find(|it| it.row.error == row.error && *it.row.status == *row.status)
                {
                    Some(demand) => {
                        let new: Vec<Check> =
                            checks.into_iter().filter(|it| !demand.checks.contains(it)).collect();
                        demand.checks.extend(new);
                        demand.objections.extend(objections);
                    }
                    None if checks.is_empty() && objections.is_empty() && !row.malformed => {}
                    None => {
                        demands.push(Demand { row, call: call.clone(), site, checks, objections })
                    }
                }
            }
        }
        for Demand { row, call, site, checks, objections } in demands {
            self.frame.shown_at = Some(site);
            let scene = Scene { behind: &row.when.behind, ..Scene::new(row.id, &call) };
            let invalid = Term::new(
                Op::Invalid(Validation { checks, is_malformed: row.malformed }.into()),
                objections,
            );
            let error = self.error_of(row, &scene);
            let value = self.fail_when(&invalid, error, Term::null(), row, &scene);
            self.propagate(&value, site);
        }
    }

    pub(in crate::summary::run) fn parameter_value(
        &mut self,
        function: DeclRef,
        at: usize,
        rows: &[&Action],
    ) -> Option<Term> {
        let is_whole = |row: &&&Action| {
            matches!(row.part, Some(Part::Request | Part::Reply | Part::Caller | Part::Session))
        };
        rows.iter().filter(is_whole).find_map(|row| {
            let call = self.binding(row, function, at)?;
            let gives = row
                .gives
                .as_ref()
                .and_then(|name| self.world.library.type_named(row.id.model, name));
            Some(self.typed(Term::leaf(Op::Request(row.part?)), gives, call.node))
        })
    }

    /// If a row fits a parameter: its value as the receiver, and the arguments of its annotation.
    fn binding(&mut self, row: &Action, function: DeclRef, at: usize) -> Option<Call> {
        let (params, model) = (&self.program[function].params, row.id.model);
        let type_at = |at: usize| self.program.type_of_local(function.file, params[at].local);
        let of_type =
            |ty: &Type| Term::global("parameter").relabel(|label| *label = self.world.label(ty));
        let is_one = |ty: &Type, names| self.world.has_type(&of_type(ty), model, names);
        if at + 1 < params.len() && is_one(type_at(at + 1), &row.not_before) {
            return None;
        }
        let written = self.program[function.file].facts[params[at].local].ty.as_ref();
        let mut layers = written.map(|ty| self.wrappers_of(function, ty)).unwrap_or_default();
        layers.push(type_at(at).clone());
        let layer = layers.iter().position(|ty| is_one(ty, &row.r#type));
        let takes_failure = matches!(type_at(at), Type::Optional(_) | Type::Fallible(_));
        if !row.r#type.is_empty() && (layer.is_none() || takes_failure) {
            return None;
        }
        let declarations = self.program.declarations_of(function);
        let marks =
            declarations.iter().flat_map(|it| self.marks_of(*it, &self.program[*it].params[at]));
        let marks: Vec<NodeRef> = marks.collect();
        let args = match self.marked_as(&marks, model, &row.when.annotated) {
            Some(mark) => Runner::arguments_at(self.world, mark),
            None => layer.and_then(|at| layers.get(at + 1)).map(of_type).into_iter().collect(),
        };
        let call = Call::new(NodeId(0), Default::default(), of_type(type_at(at)), args);
        let scene = Scene {
            function: Some(function),
            annotations: Some(&marks),
            behind: &row.when.behind,
            ..Scene::new(row.id, &call)
        };
        self.fits(&row.when, &scene).then(|| call.clone())
    }

    fn demanded(
        &mut self,
        row: &Action,
        function: DeclRef,
        at: usize,
        scene: &Scene,
    ) -> (Vec<Check>, Vec<Term>) {
        let (mut checks, mut objections) = (Vec::new(), Vec::new());
        if let Some(class) = self.checked_class(function, at).filter(|_| row.checks != Checked::Own)
        {
            checks = declared::checks_of_type(self.program, class, &self.checking(row, scene));
            objections = self.objections(class, None, row, scene);
        }
        if row.checks != Checked::Type {
            let declarations = self.program.declarations_of(function).into_iter();
            let mut own = declarations.map(|it| declared::checks_of_param(self.program, it, at));
            checks.extend(own.find(|checks| !checks.is_empty()).unwrap_or_default());
        }
        (checks, objections)
    }

    /// The project's type inside whatever wraps a parameter.
    fn checked_class(&self, function: DeclRef, at: usize) -> Option<DeclRef> {
        let own =
            self.program.type_of_local(function.file, self.program[function].params[at].local);
        let mut layers = std::iter::successors(Some(own), |ty| match ty {
            Type::External(_, args) => args.first(),
            _ => None,
        });
        layers.find_map(|ty| match self.world.label(ty) {
            Label { entity: Some(class), .. } if !self.program.is_stub(class.file) => Some(class),
            _ => None,
        })
    }

    /// A parameter's annotations, its default, and those in its type, past aliases.
    fn marks_of(&self, function: DeclRef, param: &Param) -> Vec<NodeRef> {
        let own = param.annotations.iter().copied().chain(param.default);
        let mut marks: Vec<NodeRef> = own.map(|node| function.file.node(node)).collect();
        let (mut scope, mut ty) =
            (function, self.program[function.file].facts[param.local].ty.as_ref());
        for _ in 0..MOST_ALIASES {
            match ty {
                Some(TypeRef::Annotated(inner, nodes)) => {
                    marks.extend(nodes.iter().map(|node| scope.file.node(*node)));
                    ty = Some(inner);
                }
                Some(TypeRef::Named { path, .. })
                    if let Some((first, rest)) = path.split_first() =>
                {
                    let start = self.program.lookup(scope, first);
                    let named = rest.iter().fold(start, |of, name| self.program.member(&of, name));
                    let Meaning::Decl(alias) = named else { break };
                    (scope, ty) = (alias, self.program[alias].ty.as_ref());
                }
                _ => break,
            }
        }
        marks
    }

    /// The checks of the running function's annotated parameters, whose outcome it asks for itself.
    pub(super) fn checks_of_parameters(&self) -> Vec<Check> {
        let function = self.frame.function;
        let is_marked = |at: &usize| !self.program[function].params[*at].annotations.is_empty();
        let marked = (0..self.program[function].params.len()).filter(is_marked);
        let classes = marked.filter_map(|at| self.checked_class(function, at));
        let checks = classes
            .map(|class| declared::checks_of_type(self.program, class, &Checking::default()));
        checks.rev().find(|checks| !checks.is_empty()).unwrap_or_default()
    }
}
