//! Calls that check input against its declared rules and the project's own validators.

use super::Scene;
use crate::declared::{self, Check, Checking, Validator};
use crate::ir::DeclKind;
use crate::library::{Action, Part};
use crate::link::{DeclRef, NodeRef};
use crate::summary::rule::{Channel, Outcome, Rule};
use crate::summary::run::{Call, Flow, Runner, Slot};
use crate::term::{Op, Term, Validation};

impl Runner<'_> {
    pub(super) fn validate(&mut self, row: &Action, scene: &Scene) -> Option<Term> {
        let subject = self.value_from(&row.subject, scene);
        let class = subject.as_ref().and_then(|it| self.world.exact_class(it).or(it.label.entity));
        let (mut checks, mut objections) = (Vec::new(), Vec::new());
        if let Some(class) = class.filter(|class| !self.program.is_stub(class.file)) {
            let how = self.checking(row, scene);
            checks = declared::checks_of_type(self.program, class, &how);
            let instance = subject.as_ref().filter(|it| !matches!(it.op, Op::Global(..)));
            objections = self.objections(class, instance, row, scene);
        }
        let schema = self.value_from(&row.schema, scene);
        checks.extend(schema.as_ref().map(|schema| self.checks_of(schema)).unwrap_or_default());
        if row.subject.is_empty() && row.schema.is_empty() && !row.malformed {
            checks = self.checks_in_front();
        }
        if row.fails == crate::library::Failing::True
            && row.subject.is_empty()
            && row.schema.is_empty()
        {
            objections.extend(self.complaints());
            self.values.set(Slot::Complaint, Term::null());
        }
        let is_unknown = checks.is_empty() && objections.is_empty();
        let is_for_anything = row.on.iter().any(|on| on == "*");
        if is_unknown
            && (is_for_anything && !row.malformed || !row.schema.is_empty() && schema.is_none())
        {
            return None;
        }
        let invalid = Term::new(
            Op::Invalid(Validation { checks, is_malformed: row.malformed }.into()),
            objections,
        );
        let value = self.value_from(&row.value, scene).unwrap_or_else(Term::null);
        let error = self.error_of(row, scene);
        Some(self.fail_when(&invalid, error, value, row, scene))
    }

    pub(super) fn checking(&mut self, row: &Action, scene: &Scene) -> Checking {
        let groups = self.value_from(&row.groups, scene).map(|groups| match groups.op {
            Op::List => groups.parts.clone(),
            _ => vec![groups],
        });
        let name = |group: &Term| group.class_literal().or(group.as_text()).cloned();
        Checking {
            partial: self
                .value_from(&row.partial, scene)
                .is_some_and(|it| it.as_bool() == Some(true)),
            groups: groups.iter().flatten().filter_map(name).collect(),
            tag: row.tag.clone(),
            shape_only: row.shape_only,
        }
    }

    fn checks_of(&self, schema: &Term) -> Vec<Check> {
        let node = match schema.op {
            Op::Schema(node) => Some(node),
            Op::Global(_, Some(decl)) if self.program[decl].kind.is_type() => {
                return declared::checks_of_type(self.program, decl, &Checking::default());
            }
            Op::Global(_, Some(decl)) => self.program[decl].body.map(|body| decl.file.node(body)),
            _ => schema.label.source,
        };
        let checks =
            node.map(|node| declared::checks_of_schema(self.program, node)).unwrap_or_default();
        if checks.is_empty() { self.checks_in_front() } else { checks }
    }

    /// The checks of the schemas that the route's middleware is, or is made with.
    fn checks_in_front(&self) -> Vec<Check> {
        let chain = self.request.map_or(&[][..], |request| &request.entry().middleware);
        let mut checks: Vec<Check> = Vec::new();
        for made_at in chain.iter().filter_map(|step| step.made_at.or(step.site)) {
            let call = self.program[made_at.file].facts.call(made_at.node);
            let args = call
                .into_iter()
                .flat_map(|call| &call.args)
                .map(|arg| made_at.file.node(arg.value));
            let nodes: Vec<NodeRef> = [made_at].into_iter().chain(args).collect();
            for check in
                nodes.into_iter().flat_map(|node| declared::checks_of_schema(self.program, node))
            {
                checks.extend((!checks.contains(&check)).then_some(check));
            }
        }
        if checks.is_empty() { self.checks_of_parameters() } else { checks }
    }

    /// Runs the validators of a class. The errors that the library catches become objections.
    pub(super) fn objections(
        &mut self,
        class: DeclRef,
        instance: Option<&Term>,
        row: &Action,
        scene: &Scene,
    ) -> Vec<Term> {
        if row.shape_only || self.path.flow != Flow::Goes {
            return Vec::new();
        }
        let outer = std::mem::take(&mut self.path.conditions);
        let (first_rule, slots) = (self.found.rules.len(), self.values.slots.clone());
        let mut objections = Vec::new();
        for validator in declared::validators_of_type(self.program, class) {
            self.values.set(Slot::Complaint, Term::null());
            self.run_validator(&validator, instance, scene.call);
            objections
                .extend(self.complaints().into_iter().filter(|it| it.parts[0].as_bool().is_none()));
            (self.path.flow, self.values.slots) = (Flow::Goes, slots.clone());
            self.path.conditions.clear();
        }
        self.path.conditions = outer;
        for rule in self.found.rules.split_off(first_rule.min(self.found.rules.len())) {
            let Outcome::Raise { error, .. } = &rule.outcome else { continue };
            if row.catches.is_empty() || self.world.has_type(error, scene.model, &row.catches) {
                objections.extend(self.objection(&rule, error));
            } else {
                self.emit_rule(rule);
            }
        }
        objections
    }

    /// The complaints that may have been made so far, each with its condition.
    fn complaints(&self) -> Vec<Term> {
        let cases = self.values.reply(&Slot::Complaint).alternatives().into_iter();
        let made = cases.filter(|(_, it)| matches!(it.op, Op::Objection(..)));
        made.map(|(when, it)| {
            Term::new(it.op.clone(), vec![when, Term::error("error", vec![it.parts[1].clone()])])
        })
        .collect()
    }

    fn objection(&self, rule: &Rule, error: &Term) -> Option<Term> {
        let active = rule.conditions.iter().filter(|it| !self.path.is_passed(it));
        let (when, site) = (Term::all(active.map(|it| it.term.clone())), rule.site());
        let when = match rule.each.as_ref().filter(|each| each.op != Op::Null) {
            Some(each) => Term::exists(each, &when),
            None => when,
        };
        let is_fatal = matches!(rule.outcome, Outcome::Raise { channel: Channel::Fatal, .. })
            && rule.depth > 0;
        let calls =
            rule.sites[1..].iter().map(|(it, _)| Term::leaf(Op::Objection(it.file, it.line)));
        let is_told = when.as_bool().is_none() && !is_fatal;
        let parts = [when, error.clone()].into_iter().chain(calls).collect();
        is_told.then(|| Term::new(Op::Objection(site.file, site.line), parts))
    }

    fn run_validator(&mut self, validator: &Validator, instance: Option<&Term>, call: &Call) {
        let (function, body) = (validator.function, Term::leaf(Op::Request(Part::Body)));
        let decl = &self.program[function];
        let value = match validator.fields.is_empty() {
            true => body.clone(),
            false => body.field(&validator.fields.join("_or_").into(), Default::default()),
        };
        let is_method = decl.kind == DeclKind::Method;
        // A function that is no method may be given the form before the field.
        let before =
            (!is_method && decl.params.len() == 2).then(|| instance.unwrap_or(&body).clone());
        let args = before.into_iter().chain([value, Term::leaf(Op::Rest)]).collect();
        let receiver = if is_method { instance.unwrap_or(&body).clone() } else { Term::null() };
        let call = Call::new(call.node, decl.name.clone(), receiver, args);
        if self.can_enter(function) && decl.body.is_some() {
            let ran = self.call_in_place(&call, function);
            self.found.rules.extend(ran.raises);
        }
    }
}
