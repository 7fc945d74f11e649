//! What the standard libraries do with lists, sets, maps and streams.

use crate::ir::{BinaryOp, Language, LocalId, NodeId, NodeKind};
use crate::summary::run::{Call, Runner, Slot};
use crate::term::{Callee, Label, Op, Sort, Term};

pub fn adds_element(method: &str) -> bool {
    matches!(
        method,
        "push"
            | "append"
            | "add"
            | "insert"
            | "extend"
            | "addAll"
            | "put"
            | "unshift"
            | "push_back"
    )
}

/// Whether this is a collection that the running function started empty or from a literal.
pub fn is_built_here(value: &Term) -> bool {
    matches!(value.op, Op::List | Op::Appended)
        || value.op == Op::Choice && value.cases().any(is_built_here)
        || matches!(value.op, Op::Varying(_)) && value.parts.first().is_some_and(is_built_here)
}

fn collection_of(op: Op, source: &Term, detail: Term, label: &Label) -> Term {
    let sort = if op == Op::Found { Sort::Object } else { Sort::Collection };
    let entity = if op == Op::Projected { detail.label.entity } else { source.label.entity };
    Term::labelled(
        op,
        vec![source.clone(), detail],
        Label { sort, entity: entity.or(label.entity), ..Label::default() },
    )
}

/// The total that a loop builds, if each turn adds something to what the last one left.
pub fn summed(over: &Term, (start, running): (&Term, &Term), after_turn: &Term) -> Option<Term> {
    let add = Op::Arithmetic(BinaryOp::Add);
    let (over, turn) = match after_turn.parts.as_slice() {
        [test, turn, kept] if after_turn.op == Op::Choice && kept == running => {
            (collection_of(Op::Filtered, over, test.clone(), &Label::default()), turn)
        }
        _ => (over.clone(), after_turn),
    };
    let [before, added] = turn.parts.as_slice() else { return None };
    if turn.op != add
        || before != running
        || added.contains(|part| part == running)
        || start.as_number().is_none()
    {
        return None;
    }
    let total = sum(&collection_of(Op::Projected, &over, added.clone(), &Label::default()));
    Some(
        if start.as_number() == Some(0.0) {
            total
        } else {
            Term::new(add, vec![start.clone(), total])
        }
        .inheriting(&turn.label),
    )
}

fn sum(values: &Term) -> Term {
    // A term that was cut for its size has no parts.
    if values.parts.get(1).and_then(Term::as_number) == Some(1.0) {
        return values.parts[0].count();
    }
    let callee = Callee { name: "sum".into(), decl: None };
    Term::labelled(
        Op::Call(callee.into()),
        vec![Term::null(), values.clone()],
        Label { sort: Sort::Number, ..Label::default() },
    )
}

impl Runner<'_> {
    /// The collection that a loop over `over` goes through.
    pub fn iterated(&self, over: &Term) -> Term {
        match &over.op {
            Op::Call(callee)
                if matches!(
                    callee.name.as_str(),
                    "enumerate" | "zip" | "items" | "entries" | "entrySet"
                ) =>
            {
                let source = if matches!(over.parts[0].op, Op::Null | Op::Global(..)) {
                    over.parts.get(1)
                } else {
                    over.parts.first()
                };
                source.unwrap_or(over).clone()
            }
            _ => over.clone(),
        }
    }

    pub fn element_of(&self, over: &Term) -> Term {
        match &over.op {
            Op::Call(callee) if callee.name == "zip" && over.parts[0].op == Op::Null => {
                Term::new(Op::Tuple, over.parts[1..].iter().map(Term::element).collect())
            }
            Op::Call(callee)
                if matches!(callee.name.as_str(), "enumerate" | "items" | "entries") =>
            {
                let source = self.iterated(over);
                Term::new(Op::Tuple, vec![over.element(), source.element()])
            }
            _ => over.element(),
        }
    }

    pub fn comprehension(
        &mut self,
        node: NodeId,
        item: LocalId,
        over: NodeId,
        filter: Option<NodeId>,
        value: NodeId,
    ) -> Term {
        let over = self.eval(over);
        if filter.is_none() && self.is_unrolled(&over) {
            return self.for_cases(&over, self.site(node), &mut |run, list| {
                let mut each = |element: &Term| {
                    run.bind(item, element.clone());
                    run.eval(value)
                };
                Term::new(Op::List, list.parts.iter().map(&mut each).collect())
            });
        }
        let source = self.iterated(&over);
        let (mut test, mut result) = (Term::bool(true), Term::null());
        self.repeat(node, Some(&source), |run| {
            run.bind(item, run.element_of(&over));
            test = filter.map_or_else(|| Term::bool(true), |filter| run.condition(filter));
            run.when(&test.clone(), run.site(node), |run| result = run.eval(value));
            Term::null()
        });
        let label = self.label_of(node);
        match (test.as_bool(), result == source.element()) {
            (Some(true), true) => source,
            (Some(true), false) => collection_of(Op::Projected, &source, result, &label),
            (_, true) => collection_of(Op::Filtered, &source, test, &label),
            _ => collection_of(
                Op::Projected,
                &collection_of(Op::Filtered, &source, test, &label),
                result,
                &label,
            ),
        }
    }

    /// What `function` gives for each element.
    fn for_each(&mut self, source: &Term, function: &Term, call: &Call) -> Term {
        let result = self.repeat(call.node, Some(source), |run| {
            run.call_value(function, vec![source.element()], call.node)
        });
        match result.op {
            // Collecting results stops at the first error, which the caller then passes on.
            Op::Attempt(_) if self.frame.language == Language::Rust => {
                self.propagate(&result, self.site(call.node))
            }
            _ => result,
        }
    }

    pub fn collection_call(&mut self, call: &Call) -> Option<Term> {
        // `len(xs)` and `slices.Contains(xs, x)` take the collection as their first argument.
        let is_free = call.receiver.op == Op::Null
            || matches!(
                call.owner_name(),
                "slices"
                    | "strings"
                    | "lo"
                    | "Array"
                    | "Object"
                    | "Arrays"
                    | "CollectionUtils"
                    | "CollUtil"
                    | "StringUtils"
                    | "StrUtil"
                    | "Strings"
                    | "ObjectUtils"
            );
        let (source, first) =
            if is_free { (call.arg(0)?, call.arg(1)) } else { (&call.receiver, call.arg(0)) };
        let function = first.filter(|first| {
            matches!(first.op, Op::Closure(_) | Op::Global(_, Some(_)) | Op::Param { .. })
                && first.label.entity.is_none()
        });
        let function = function.filter(|function| {
            !matches!(function.op, Op::Param { .. })
                && !matches!(
                    function.op,
                    Op::Global(_, Some(decl)) if !self.program[decl].kind.is_callable()
                )
        });
        // `repository::delete`
        let is_bound = |it: &&Term| matches!(it.op, Op::Field(_)) && call.name == "forEach";
        let function = function.or(first.filter(is_bound));
        Some(match (call.name.as_str(), first, function) {
            ("len" | "size" | "length" | "count" | "Len" | "RuneCountInString", None, _) => {
                source.count()
            }
            ("isEmpty" | "is_empty" | "isNullOrEmpty", None, _) if !is_free => source.is_empty(),
            ("isEmpty" | "isNullOrEmpty", None, _) => {
                source.relabel(|label| label.sort = Sort::OptionalScalar).not()
            }
            ("isNotEmpty" | "hasLength", None, _) => {
                source.relabel(|label| label.sort = Sort::OptionalScalar).truthy()
            }
            ("hasText" | "isNotBlank", None, _) => self.has_text(source, call),
            ("isBlank", None, _) => self.has_text(source, call).not(),
            ("exists", None, _)
                if !is_free
                    && matches!(source.op, Op::Call(_))
                    && self.frame.language == Language::Python =>
            {
                source.is_empty().not()
            }
            (
                "includes" | "contains" | "Contains" | "has" | "containsKey" | "contains_key",
                Some(member),
                None,
            ) => member.is_in(source),
            ("sum", None, _) if source.op == Op::Projected => sum(source),
            ("reduce", _, Some(function)) => {
                let running = Term::leaf(Op::Varying(self.at(call.node)));
                let turn = self.repeat(call.node, Some(source), |run| {
                    run.call_value(function, vec![running.clone(), source.element()], call.node)
                });
                summed(source, (call.arg(1)?, &running), &turn)?
            }
            ("get" | "pop", Some(key), None)
                if source.op == Op::Rest
                    && let Some(given) = source.part_named(key.as_text()?) =>
            {
                given.clone()
            }
            ("get", Some(key), None)
                if matches!(source.op, Op::Request(_)) && key.as_text().is_some() =>
            {
                self.current(source.index(key, call.label.clone()))
            }
            ("get" | "getOrDefault", Some(key), _) if self.is_table(source) => {
                source.entry_or(key, &call.arg(1).cloned().unwrap_or_else(Term::null))
            }
            ("any", None, _) if source.op == Op::Projected => {
                Term::exists(&source.parts[0], &source.parts[1])
            }
            ("all", None, _) if source.op == Op::Projected => {
                Term::exists(&source.parts[0], &source.parts[1].not()).not()
            }
            ("pop", None, _)
                if self.frame.language == Language::Rust
                    && !is_free
                    && let Some(local) = self.local_receiver(call) =>
            {
                let rest = self.varying(local, Some(call.node), Vec::new());
                self.values.set(Slot::Local(self.frame.file, local), rest);
                let any = collection_of(Op::Found, source, Term::bool(true), &call.label);
                Term::labelled(Op::Mapped, vec![any, call.as_term(None)], call.label.clone())
            }
            ("findFirst" | "findAny" | "next" | "first", _, _) if source.op == Op::Filtered => {
                collection_of(Op::Found, &source.parts[0], source.parts[1].clone(), &call.label)
            }
            (
                "stream" | "iter" | "into_iter" | "iter_mut" | "toList" | "to_vec" | "collect"
                | "cloned" | "copied" | "rev" | "chars" | "values",
                _,
                None,
            ) if !is_free
                && (first.is_none() || self.frame.language == Language::Java)
                && !matches!(source.op, Op::Call(_) if call.name == "values") =>
            {
                source.clone()
            }
            ("all", None, _) if !is_free => source.clone(),
            (
                "list" | "set" | "tuple" | "frozenset" | "sorted" | "from" | "values" | "stream"
                | "Set",
                None,
                _,
            ) if is_free => source.clone(),
            ("ArrayList" | "HashSet" | "LinkedHashSet" | "LinkedList" | "TreeSet", None, _)
                if is_free && source.label.sort == Sort::Collection =>
            {
                source.clone()
            }
            ("removeAll" | "difference_update", Some(others), None) if !is_free => {
                self.narrow_local(call, source.element().is_in(others).not())?
            }
            ("retainAll" | "intersection_update", Some(others), None) if !is_free => {
                self.narrow_local(call, source.element().is_in(others))?
            }
            ("append", Some(_), _) if is_free => self.appended(source, call),
            (name, Some(_), None) if adds_element(name) && is_built_here(source) => {
                self.add_to_local(call)?
            }
            (name, _, Some(function)) => self.higher_order(name, source, function, call)?,
            _ => return None,
        })
    }

    /// Whether an object literal is written out in full, and nothing adds to it.
    fn is_table(&self, value: &Term) -> bool {
        let is_constant =
            value.label.name.as_deref().is_some_and(crate::summary::vocabulary::is_upper_case);
        value.class().is_some_and(|class| class.lineage.is_empty())
            && (is_constant
                || self.frame.is_stub()
                || self.is_answering() && !value.parts.is_empty()
                || value.keyed_entries().is_some())
    }

    fn has_text(&self, text: &Term, call: &Call) -> Term {
        let callee = Callee { name: "isBlank".into(), decl: None };
        Term::labelled(
            Op::Call(callee.into()),
            vec![text.clone()],
            Label { sort: Sort::Bool, ..call.label.clone() },
        )
        .not()
    }

    fn higher_order(
        &mut self,
        name: &str,
        source: &Term,
        function: &Term,
        call: &Call,
    ) -> Option<Term> {
        if let Some(found) = self.search_unrolled(source, function, call) {
            return Some(found);
        }
        let mut each = || self.for_each(source, function, call);
        Some(match name {
            "some" | "any" | "anyMatch" | "ContainsFunc" | "ContainsBy" => {
                Term::exists(source, &each())
            }
            "noneMatch" => Term::exists(source, &each()).not(),
            "every" | "all" | "allMatch" => Term::exists(source, &each().not()).not(),
            "filter" | "Filter" => {
                collection_of(Op::Filtered, source, each().truthy(), &call.label)
            }
            "findIndex" => Term::choice(
                [(Term::exists(source, &each().truthy()), call.as_term(None))],
                Term::number(-1.0),
            ),
            "find" | "findLast" | "position" => {
                collection_of(Op::Found, source, each().truthy(), &call.label)
            }
            "map" | "mapToInt" | "mapToLong" | "mapToDouble" | "Map" => {
                collection_of(Op::Projected, source, each(), &call.label)
            }
            "forEach" | "for_each" | "try_for_each" | "flatMap" | "flat_map" | "filter_map"
            | "peek" => {
                each();
                call.as_term(None)
            }
            _ => return None,
        })
    }

    fn appended(&self, source: &Term, call: &Call) -> Term {
        let added = call.args.last().cloned().unwrap_or_else(Term::null);
        let entity = source.label.entity.or(added.label.entity);
        Term::labelled(Op::Appended, vec![added], Label { entity, ..source.label.clone() })
    }

    /// The variable that a method is called on.
    fn local_receiver(&self, call: &Call) -> Option<LocalId> {
        let facts = self.frame.facts;
        let NodeKind::Member { object, .. } = facts[facts.call(call.node)?.callee].kind else {
            return None;
        };
        if let NodeKind::Local(local) = facts[object].kind { Some(local) } else { None }
    }

    /// Leaves in a variable's collection only the elements for which `stays` holds.
    fn narrow_local(&mut self, call: &Call, stays: Term) -> Option<Term> {
        let local = self.local_receiver(call)?;
        let rest = collection_of(Op::Filtered, &call.receiver, stays, &Label::default());
        self.values.set(Slot::Local(self.frame.file, local), rest);
        Some(call.as_term(None))
    }

    fn add_to_local(&mut self, call: &Call) -> Option<Term> {
        let local = self.local_receiver(call)?;
        // Adding a whole collection may add nothing, and adding to a set says whether it was new.
        let longer = match call.name.as_str() {
            "extend" | "addAll" => {
                self.varying(local, Some(call.node), vec![call.receiver.clone()])
            }
            _ => self.appended(&call.receiver, call),
        };
        self.values.set(Slot::Local(self.frame.file, local), longer);
        Some(call.as_term(None))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_that_were_cut_for_their_size_are_summed() {
        let values = Term::global("weights").hollow();
        assert_eq!(sum(&values).parts[1], values);
    }
}
