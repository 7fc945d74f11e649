//! Loops that are run one element at a time: those of stubs, and those over written lists of
//! classes or tables of errors.

use super::{Break, Call, Flow, Runner};
use crate::ir::{Language, Loop, NodeId};
use crate::term::{Op, Term};

const LONGEST_TABLE: usize = 64;

impl Runner<'_> {
    pub(super) fn is_unrolled(&self, list: &Term) -> bool {
        let is_class = |element: &Term| {
            self.world.exact_class(element).is_some_and(|it| self.world.extends_stub(it))
        };
        let is_written = |list: &Term| {
            matches!(list.op, Op::List | Op::Tuple)
                && list.parts.iter().all(|it| it.op != Op::Element)
                && (self.frame.is_stub()
                    || list.parts.iter().any(is_class)
                    || self.is_about_errors(list))
        };
        list.alternatives()
            .iter()
            .all(|(_, case)| is_written(case) || case.op == Op::Null && self.frame.is_stub())
    }

    /// Whether each element is, or holds, an error or the class of one.
    pub(super) fn is_about_errors(&self, list: &Term) -> bool {
        let names_error = |it: &Term| match it.op {
            Op::Global(_, Some(class)) if self.program[class].kind.is_type() => {
                self.world.class(class).is_error
            }
            Op::Sentinel(_) => true,
            _ => self.is_answering() && it.is_error(),
        };
        (1..=LONGEST_TABLE).contains(&list.parts.len())
            && list.parts.iter().filter(|it| it.contains(names_error)).count() * 2
                > list.parts.len()
    }

    /// What going through a table of errors gives, as a list.
    pub(super) fn listed(&self, over: &Term) -> Option<Term> {
        let (table, has_pairs) = match (&over.op, over.parts.first()) {
            (Op::Call(callee), Some(table))
                if matches!(callee.name.as_str(), "items" | "entries" | "entrySet") =>
            {
                (table, true)
            }
            _ => (over, self.frame.language != Language::Python),
        };
        let element = |(key, value): (&Term, &Term)| match self.frame.language {
            Language::Java => Term::object(vec![
                Term::named("key", key.clone()),
                Term::named("value", value.clone()),
            ]),
            _ if has_pairs => Term::new(Op::Tuple, vec![key.clone(), value.clone()]),
            _ => key.clone(),
        };
        let list = Term::new(Op::List, table.keyed_entries()?.into_iter().map(element).collect());
        self.is_about_errors(&list).then_some(list)
    }

    /// False if the loop is not one of those.
    pub(super) fn run_unrolled(&mut self, node: NodeId, each: &Loop, over: &Term) -> bool {
        let listed = self.listed(over);
        let is_paired = listed.is_some() && self.frame.language == Language::Go;
        let over = listed.as_ref().unwrap_or(over);
        if !(self.is_unrolled(over) && (each.item.is_some() || is_paired)) {
            return false;
        }
        self.for_each_case(over, self.site(node), &mut |run, list| {
            let (start, outer) = (run.path.conditions.len(), std::mem::take(&mut run.path.breaks));
            let mut ended = Vec::new();
            for element in list.parts.iter().filter(|_| matches!(list.op, Op::List | Op::Tuple)) {
                let turn = run.path.conditions.len();
                if let Some(key) = each.key.filter(|_| is_paired) {
                    run.bind(key, element.parts[0].clone());
                }
                if let Some(item) = each.item {
                    run.bind(item, if is_paired { &element.parts[1] } else { element }.clone());
                }
                run.eval(each.body);
                ended.extend(run.path.breaks.extract_if(.., |it| it.ends_loop));
                let skipped = std::mem::take(&mut run.path.breaks);
                run.rejoin(skipped, turn);
            }
            run.rejoin(ended, start);
            run.path.breaks = outer;
        });
        true
    }

    /// Goes on from each place that was left as well as from here. `start` is where they parted.
    fn rejoin(&mut self, left: Vec<Break>, start: usize) {
        if left.is_empty() {
            return;
        }
        self.path.leaves = self.path.leaves.saturating_sub(left.len() as u32);
        let here = (self.path.flow == Flow::Goes)
            .then(|| (self.path.conditions.clone(), self.values.slots.clone()));
        let ways = left.into_iter().map(|it| (it.path, it.slots)).chain(here);
        let ways: Vec<_> = ways
            .map(|(path, slots)| (Term::all(path.into_iter().skip(start).map(|it| it.term)), slots))
            .collect();
        let Some(((_, last), earlier)) = ways.split_last() else { return };
        self.values.slots.clone_from(last);
        for (when, slots) in earlier.iter().rev() {
            for (slot, value) in slots {
                let later = self.values.slot(slot).cloned().or_else(|| slot.at_first());
                let later = later.unwrap_or_else(|| value.clone());
                self.values.set(slot.clone(), Term::choice([(when.clone(), value.clone())], later));
            }
        }
        self.path.conditions.truncate(start);
        self.path.flow = Flow::Goes;
        let fork = self.path.new_fork();
        self.assume(&Term::any(ways.into_iter().map(|(when, _)| when)), fork, None);
    }

    /// `find` or `some` over a written list of errors.
    pub(super) fn search_unrolled(
        &mut self,
        list: &Term,
        test: &Term,
        call: &Call,
    ) -> Option<Term> {
        let is_search = matches!(call.name.as_str(), "find" | "some" | "any" | "anyMatch");
        if !(is_search && list.op == Op::List && self.is_about_errors(list)) {
            return None;
        }
        let passes = |it: &Term| (self.call_value(test, vec![it.clone()], call.node), it.clone());
        let cases = list.parts.iter().map(passes).map(|(test, it)| (test.truthy(), it));
        Some(match call.name.as_str() {
            "find" => Term::choice(cases.collect::<Vec<_>>(), Term::null()),
            _ => Term::any(cases.map(|(test, _)| test)),
        })
    }
}
