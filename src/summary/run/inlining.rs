//! Decides whether a callee's result says more than the call does.

use super::{Call, Runner};
use crate::link::DeclRef;
use crate::summary::rule::{Outcome, Summary};
use crate::summary::vocabulary::{is_lookup_name, is_plumbing_name, result_name};
use crate::term::{Label, Op, Sort, Term};

impl Runner<'_> {
    /// What a function that ran in place gave, or `None` where the call says it better.
    pub(super) fn told_result(
        &self,
        value: Term,
        call: &Call,
        callee: DeclRef,
        summary: Option<&Summary>,
    ) -> Option<Term> {
        let is_known = |case: &Term| {
            matches!(
                case.op,
                Op::Record(_) | Op::Response | Op::Request(_) | Op::Attempt(_) | Op::Closure(_)
            ) || self.world.exact_class(case).is_some()
                || case.is_error()
        };
        let is_kept = self.frame.is_stub()
            || self.is_answering()
            || value.alternatives().iter().any(|(_, case)| is_known(case));
        match summary.filter(|_| !is_kept) {
            Some(summary) if self.hides_its_workings(callee, summary, &value) => None,
            Some(summary) => {
                let opaque = call.as_term(Some(callee));
                Some(named_condition(self.inlined(value, call, &opaque), &opaque, summary))
            }
            None => Some(value.inheriting(&Label { source: None, ..call.label.clone() })),
        }
    }

    /// How a store finds things is its own business: the call says it better.
    pub(super) fn hides_its_workings(
        &self,
        callee: DeclRef,
        summary: &Summary,
        value: &Term,
    ) -> bool {
        let is_query = matches!(
            &value.op,
            Op::Call(inner)
                if inner.decl.is_none() && matches!(value.parts[0].op, Op::Call(_))
        );
        let is_in_store =
            self.program.class_of(callee).is_some_and(|class| self.world.is_store(class));
        let uses_callback =
            summary.rules.iter().any(|rule| matches!(rule.outcome, Outcome::Invoke { .. }));
        if value.is_schema() {
            return false;
        }
        let only_reads = summary.rules.iter().all(|rule| !rule.outcome.is_rejection());
        let result = self.world.label(&self.program.type_of_decl(callee));
        let is_search = result.entity.is_some()
            && value.op == Op::Choice
            && (value.contains(|part| part.op == Op::Exists)
                || value.cases().any(|case| case.op == Op::Index));
        let params = &self.program[callee].params;
        let reads_context = matches!(
            params.as_slice(),
            [only]
                if is_plumbing_name(&self.program[callee.file].facts[only.local].name)
        ) && self.program[callee].name.to_ascii_lowercase().contains("user");
        let name = &self.program[callee].name;
        let is_builder_step =
            value.op == Op::This && name.starts_with(['w', 'W']) && !params.is_empty();
        let normalises = ["ormali", "lugify", "aniti"].iter().any(|part| name.contains(part));
        let loses_keys = matches!(&value.op, Op::Call(inner) if inner.decl.is_none())
            && !params.is_empty()
            && is_lookup_name(name)
            && !value.contains(|part| {
                matches!(part.op, Op::Param { .. }) && !self.world.is_plumbing(part)
            });
        let hands_over = matches!(value.op, Op::Call(_))
            && value.parts.iter().any(|part| matches!(part.op, Op::Closure(_)))
            && value.parts.len() == 2
            && !matches!(value.parts[0].op, Op::Global(..) | Op::Null);
        hands_over
            || is_builder_step
            || loses_keys
            || normalises
            || (is_in_store
                || is_search
                || reads_context
                || is_query && value.label.sort != Sort::Text)
                && only_reads
            || uses_callback && !value.is_condition() && value.op != Op::Null
    }

    /// The callee's result in place of the call, where that says more than the call does.
    pub(super) fn inlined(&self, value: Term, call: &Call, opaque: &Term) -> Term {
        let is_own_detail = |part: &Term| {
            matches!(part.op, Op::Varying(_) | Op::Quoted(_))
                && !opaque.contains(|given| given == part)
        };
        let is_structure = matches!(
            value.op,
            Op::Record(_) | Op::Response | Op::Tuple | Op::Wrapped | Op::Sentinel(_)
        ) || value.is_schema()
            || value.op == Op::Choice
                && value.size < 200
                && value.cases().all(|case| case.op == Op::Tuple)
            || value.op == Op::Choice && value.cases().any(carries_status);
        let is_too_deep =
            value.is_condition() && value.clause_count() > 4 || value.size > 90 + opaque.size;
        // The route settles a test of the path, however long that is.
        let is_too_deep = is_too_deep
            && !(value.is_condition()
                && value.contains(|it| it.op == Op::Request(crate::library::Part::Url)));
        let is_thing = |case: &&Term| {
            !case.is_constant()
                && !case.is_error()
                && case.op != Op::Response
                && case.label.formula.is_none()
        };
        let is_tangled = match value.op {
            Op::Choice => {
                value.label.formula.is_none()
                    && value.cases().filter(is_thing).count() > 1
                    && !value.cases().any(|case| case.op == Op::Response || case.is_error())
            }
            Op::Field(_) => value.root().op == Op::Choice,
            _ => false,
        };
        if !is_structure
            && (is_too_deep
                || is_tangled
                || value.holds_unfollowed() && value.contains(is_own_detail))
        {
            return opaque
                .clone()
                .inheriting(&Label { formula: value.label.formula, ..Label::default() });
        }
        let is_given = call.args.contains(&value) || value == call.receiver;
        if value.is_constant()
            || value.is_condition()
            || is_given
            || matches!(value.op, Op::Field(_) | Op::Count | Op::Now)
        {
            return value.inheriting(&call.label);
        }
        value.relabel(|label| {
            let is_thing = call.label.entity.is_some() && call.label.sort == Sort::Object;
            label.name =
                if is_thing { None } else { result_name(&call.name).or(label.name.take()) };
            label.entity = call.label.entity.or(label.entity);
            label.sort =
                if call.label.sort == Sort::Unknown { label.sort } else { call.label.sort };
        })
    }
}

/// Keeps a predicate's name beside its body, unless that is a test or two of plain values.
pub(super) fn named_condition(value: Term, call: &Term, callee: &Summary) -> Term {
    let is_own_call = |part: &Term| {
        matches!(
            part.op,
            Op::Call(_) | Op::Index | Op::Predicate | Op::Request(crate::library::Part::Session)
        ) && !call.contains(|given| given == part)
    };
    // A Python predicate may fall off its end, or give a value that is only tested for truth.
    let is_named_so = matches!(&call.op, Op::Call(called) if matches!(
        crate::words::first_word(&called.name).as_str(),
        "is" | "has" | "can"
    ));
    let value = if is_named_so && value.op == Op::Choice && value.cases().any(Term::is_condition) {
        value.truthy()
    } else {
        value
    };
    let reports_failure =
        value.holds_attempt() || value.holds_failure() && !callee.rules.is_empty();
    if value.is_condition()
        && !reports_failure
        && (value.clause_count() > 2 || value.contains(is_own_call))
    {
        Term::predicate(&call.relabel(|label| label.sort = Sort::Bool), &value)
            .inheriting(&value.label)
    } else {
        value
    }
}

/// A response, or a result that has a status in it for its caller to answer with.
fn carries_status(value: &Term) -> bool {
    let is_status = |part: &Term| part.parts.first().unwrap_or(part).as_status().is_some();
    let is_response =
        |part: &Term| matches!(part.op, Op::Named(_)) && part.parts[0].op == Op::Response;
    value.op == Op::Response
        || matches!(value.op, Op::Record(_))
            && value.parts.iter().any(|it| is_status(it) || is_response(it))
}
