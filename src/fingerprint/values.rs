//! Digests of conditions and values that no name changes, nor how the code is cut into functions.
//!
//! They are coarse on purpose. A field is known by its name and not by how its object was found, a
//! lookup by its keys, and a library call by what goes into it. Traces watch what that leaves out.

use super::logic::Cover;
use crate::declared::rule::plain_key;
use crate::ir::Name;
use crate::library::Part;
use crate::link::DeclRef;
use crate::summary::digest::Digest;
use crate::summary::world::{TOP_LEVEL, World};
use crate::term::{Op, Rewriter, Sort, Term, named_among, positional};
use crate::words;
use rustc_hash::FxHashMap;

/// How many calls deep a function's result is put in place of its call, and how large that may be.
const DEEPEST_CALL: usize = 6;
const LARGEST_RESULT: u32 = 600;
/// A choice with more cases than this is known by its values alone.
const MOST_CASES: usize = 12;

pub struct Digester<'w> {
    world: &'w World<'w>,
    /// The names of the route's parameters, which are known by their order.
    path: Vec<String>,
    open_calls: Vec<DeclRef>,
    /// Each digest, and whether its value is in doubt.
    values: FxHashMap<u64, (u64, bool)>,
    /// How often a value was met that is not followed, so that its digest may change with how the
    /// code is written.
    doubts: u32,
    /// What stands for each test in a fact: its own digest, or its outline if it is in doubt.
    pub steady: FxHashMap<u64, u64>,
    covers: FxHashMap<(u64, bool), Cover>,
    /// The library calls that were met and are not understood.
    pub unread: Vec<Term>,
}

fn tagged(tag: &str, text: &str) -> u64 {
    Digest::in_order(tag, [Digest::of_text(text)])
}

const DERIVED: &str = "derived";

fn is_derived(value: &Term) -> bool {
    match &value.op {
        Op::Item(_) | Op::Attempt(_) | Op::Wrapped => is_derived(&value.parts[0]),
        // What is read from a part of the request is that part.
        Op::Call(_) => !matches!(value.parts[0].op, Op::Request(_)),
        _ => false,
    }
}

/// Whether a library's method runs or narrows a query.
pub fn is_query_verb(name: &str) -> bool {
    let verb = words::first_word(name);
    matches!(&*verb, "where" | "filter" | "find" | "select" | "query" | "fetch" | "execute")
        || matches!(&*verb, "first" | "exists" | "count" | "scalar" | "exclude")
}

/// Whether a text is for people to read.
pub fn is_prose(text: &str) -> bool {
    text.trim().contains(' ') || !text.is_ascii()
}

impl<'w> Digester<'w> {
    pub fn new(world: &'w World<'w>, route: &str) -> Self {
        let names = route.split('{').skip(1).filter_map(|piece| piece.split('}').next());
        Digester {
            world,
            path: names.map(plain_key).collect(),
            open_calls: Vec::new(),
            values: FxHashMap::default(),
            doubts: 0,
            steady: FxHashMap::default(),
            covers: FxHashMap::default(),
            unread: Vec::new(),
        }
    }

    /// The condition, or its opposite unless `holds`.
    pub fn cover(&mut self, term: &Term, holds: bool) -> Cover {
        if let Some(known) = self.covers.get(&(term.identity(), holds)) {
            return known.clone();
        }
        let cover = match &term.op {
            Op::Bool(value) => Cover::fixed(*value == holds),
            Op::Not => self.cover(&term.parts[0], !holds),
            Op::Predicate => self.cover(&term.parts[1], holds),
            Op::All | Op::Any => {
                let parts = super::spelling::needed(&term.parts, term.op == Op::All);
                let parts = parts.into_iter().map(|part| self.cover(part, holds)).collect();
                Cover::junction((term.op == Op::All) == holds, parts)
            }
            _ if let Some(usual) = self.respelled(term, holds) => self.cover(&usual, holds),
            _ if !term.is_condition() => self.cover(&term.truthy(), holds),
            _ => self.opened_test(term, holds).unwrap_or_else(|| self.noted_test(term, holds)),
        };
        self.covers.insert((term.identity(), holds), cover.clone());
        cover
    }

    fn respelled(&self, test: &Term, holds: bool) -> Option<Term> {
        super::spelling::usual(test, holds, |it| self.is_lookup(it))
    }

    /// A test of a call or of a choice, as the tests that it comes to.
    fn opened_test(&mut self, test: &Term, holds: bool) -> Option<Cover> {
        let with = |value: &Term| match (&test.op, test.parts.get(1)) {
            (Op::Truthy, _) => Some(value.truthy()),
            (Op::IsSet, _) => Some(value.is_set()),
            (Op::Empty, _) => Some(value.is_empty()),
            (Op::Equal, Some(other)) if other.is_constant() => Some(value.equals(other)),
            (Op::In, Some(list)) => Some(value.is_in(list)),
            (Op::Is, Some(class)) => Some(value.is_a(class)),
            _ => None,
        };
        let subject = test.parts.first()?;
        if subject.op == Op::Choice && subject.cases().count() <= MOST_CASES {
            let mut cases = Vec::new();
            for (when, value) in subject.guarded_cases() {
                let parts = vec![self.cover(&when, true), self.cover(&with(&value)?, holds)];
                cases.push(Cover::all(parts));
            }
            return Some(Cover::any(cases));
        }
        self.in_callee(subject, |this, result| Some(this.cover(&with(result)?, holds)))?
    }

    /// The outline of a test is its kind, and the constant that it compares with.
    fn noted_test(&mut self, test: &Term, holds: bool) -> Cover {
        let doubts = self.doubts;
        let mut cover = self.test(test, holds);
        let is_sure = self.doubts == doubts && !matches!(test.op, Op::Fails | Op::Exhausted);
        let constants = test.parts.iter().enumerate().filter(|(_, it)| it.is_constant());
        let constants: Vec<u64> =
            constants.flat_map(|(at, it)| [at as u64, self.value(it)]).collect();
        let outline = Digest::in_order("outline", constants);
        for (digest, _) in cover.0.iter_mut().flatten() {
            // One in doubt is kept apart from a sure one that has the same ingredients.
            *digest = digest.wrapping_add(u64::from(!is_sure));
            self.steady.insert(*digest, if is_sure { *digest } else { outline });
        }
        cover
    }

    /// The digest of a value, unless that is in doubt.
    pub fn sure_value(&mut self, term: &Term) -> Option<u64> {
        let doubts = self.doubts;
        Some(self.value(term)).filter(|_| self.doubts == doubts)
    }

    fn test(&mut self, test: &Term, holds: bool) -> Cover {
        if let Some(listed) = test.membership().filter(|it| it.values.len() <= 6) {
            let subject = self.value(&listed.subject);
            let each = |value: &Term| {
                Cover::test(Digest::in_any_order("equal", [subject, self.value(value)]), holds)
            };
            return Cover::junction(!holds, listed.values.iter().map(each).collect());
        }
        let subject = test.parts.first().unwrap_or(test);
        let digest = match &test.op {
            Op::Empty => return Cover::test(self.of_truth(subject), !holds),
            Op::Truthy => self.of_truth(subject),
            // A missing object reads the same whether it is tested as null or as falsy.
            Op::IsSet if self.is_object(subject) => self.of_truth(subject),
            Op::IsSet if is_derived(subject) => self.of_truth(subject),
            Op::IsSet => Digest::in_order("set", [self.value(subject)]),
            Op::Equal => Digest::in_any_order("equal", self.each(test)),
            Op::Less { .. } => Digest::in_order("less", self.each(test)),
            Op::In => Digest::in_order("in", self.each(test)),
            Op::Is => Digest::in_order("is", self.each(test)),
            Op::Exists => Digest::in_order("exists", self.each(test)),
            Op::Refuses => Digest::in_order("refuses", self.each(test)),
            // Each declared check is a fact of its own.
            Op::Invalid(_) => Digest::in_any_order("invalid", self.each(test)),
            Op::Fails if matches!(&subject.op, Op::Call(it) if it.decl.is_none()) => {
                Digest::in_order("fails", [self.value(subject)])
            }
            _ => Digest::of_text("fails"),
        };
        Cover::test(digest, holds)
    }

    fn is_object(&self, value: &Term) -> bool {
        match value.label.sort {
            Sort::Object => true,
            Sort::Unknown => matches!(value.op, Op::Call(_) | Op::Request(_) | Op::Item(_)),
            _ => false,
        }
    }

    /// A library's predicate is known by its name too.
    fn of_truth(&mut self, value: &Term) -> u64 {
        let name = match &value.op {
            Op::Call(it) if it.decl.is_none() && value.label.sort == Sort::Bool => &it.name,
            // A call is known by what goes into it, but to test it is not to test that.
            _ if is_derived(value) => DERIVED,
            _ => "",
        };
        let name = if self.is_lookup(value) { DERIVED } else { name };
        Digest::in_order("truthy", [Digest::of_text(name), self.value(value)])
    }

    fn each(&mut self, term: &Term) -> Vec<u64> {
        term.parts.iter().map(|part| self.value(part)).collect()
    }

    pub fn value(&mut self, term: &Term) -> u64 {
        if let Some(&(known, is_in_doubt)) = self.values.get(&term.identity()) {
            self.doubts += u32::from(is_in_doubt);
            return known;
        }
        let doubts = self.doubts;
        let digest = self.of_value(term);
        self.values.insert(term.identity(), (digest, self.doubts > doubts));
        digest
    }

    fn of_value(&mut self, term: &Term) -> u64 {
        match &term.op {
            _ if term.is_condition() => self.of_condition(term).digest(),
            Op::Null => Digest::of_text("null"),
            Op::Now => Digest::of_text("now"),
            Op::Number(bits) => Digest::in_order("number", [*bits]),
            Op::Duration(millis) => Digest::in_order("duration", [*millis]),
            Op::Text(text) => tagged("text", text),
            Op::Sentinel(_) if term.parts[0].is_constant() => self.value(&term.parts[0]),
            Op::Symbol(name, _) | Op::Sentinel(name) => tagged("text", name),
            Op::Request(part) => tagged("request", &format!("{part:?}")),
            Op::Field(name) => self.of_field(name, &term.parts[0]),
            Op::Param { function, index } => self.of_param(*function, *index),
            Op::Count => Digest::in_order("count", self.each(term)),
            Op::Arithmetic(op) if term.op.is_unordered() => {
                let mut parts = self.each(term);
                parts.sort_unstable();
                Digest::in_order(&format!("{op:?}"), parts)
            }
            Op::Arithmetic(op) => Digest::in_order(&format!("{op:?}"), self.each(term)),
            Op::Choice if term.cases().count() <= MOST_CASES => self.of_choice(term),
            Op::Wrapped | Op::Cause | Op::Attempt(_) | Op::Objection(..) => {
                self.value(&term.parts[0])
            }
            _ => self.in_callee(term, |this, result| this.value(result)).unwrap_or_else(|| {
                let mut leaves = Vec::new();
                self.add_leaves(term, false, &mut leaves);
                leaves.sort_unstable();
                leaves.dedup();
                if let [only] = leaves[..] { only } else { Digest::in_order("of", leaves) }
            }),
        }
    }

    /// A condition that is part of a value.
    fn of_condition(&mut self, condition: &Term) -> Cover {
        let cover = self.cover(condition, true);
        let is_sure = cover.0.iter().flatten().all(|(it, _)| self.steady.get(it) == Some(it));
        self.doubts += u32::from(!is_sure);
        cover
    }

    fn of_choice(&mut self, choice: &Term) -> u64 {
        let mut cases: FxHashMap<u64, Vec<Cover>> = FxHashMap::default();
        for (when, value) in choice.guarded_cases() {
            let (value, when) = (self.value(&value), self.of_condition(&when));
            cases.entry(value).or_default().push(when);
        }
        if let [only] = Vec::from_iter(cases.keys())[..] {
            return *only;
        }
        let case = |(value, whens)| Digest::in_order("case", [value, Cover::any(whens).digest()]);
        Digest::in_any_order("choice", cases.into_iter().map(case))
    }

    fn of_field(&mut self, name: &Name, object: &Term) -> u64 {
        let mut key = plain_key(if name == "pk" && !matches!(object.op, Op::Request(_)) {
            "id"
        } else {
            name
        });
        match &object.op {
            Op::Request(Part::Path)
                if let Some(at) = self.path.iter().position(|it| *it == key) =>
            {
                return Digest::in_order("path", [at as u64]);
            }
            Op::Request(_) => return Digest::in_order(&key, [self.value(object)]),
            // `owner.id` is `ownerId`.
            Op::Field(owner) if key == "id" => key = plain_key(owner) + "id",
            // The id of a row that one key finds is as good as that key.
            Op::Call(_) if key == "id" && self.is_lookup(object) => {
                let (doubts, mut keys) = (self.doubts, Vec::new());
                self.add_leaves(object, true, &mut keys);
                if let ([only], true) = (&keys[..], doubts == self.doubts) {
                    return *only;
                }
                self.doubts = doubts;
            }
            _ => {}
        }
        tagged("field", &key)
    }

    /// A parameter is known by its place among those of its type, so that renaming it, or adding
    /// one of another type, changes nothing.
    fn of_param(&self, function: DeclRef, index: u32) -> u64 {
        let (program, index) = (self.world.program, index as usize);
        let params = &program[function].params;
        let type_at = |at: usize| program.type_of_local(function.file, params[at].local);
        let rank = (0..index).filter(|at| type_at(*at) == type_at(index)).count();
        Digest::in_order("param", [rank as u64])
    }

    /// All that goes into a value. With `keys_only`, constants and options are left out.
    fn add_leaves(&mut self, term: &Term, keys_only: bool, leaves: &mut Vec<u64>) {
        let is_unfollowed = match &term.op {
            Op::Varying(_) | Op::Appended | Op::Closure(_) | Op::Failure => true,
            Op::Quoted(_) => term.parts.first().is_none_or(|pattern| pattern.as_text().is_none()),
            Op::Global(..) => term.holds_unfollowed(),
            _ => false,
        };
        self.doubts += u32::from(is_unfollowed);
        match &term.op {
            Op::Null | Op::This | Op::Closure(_) | Op::Next | Op::Rest | Op::Schema(_) => {}
            Op::Request(Part::Request | Part::Reply | Part::State) => {}
            _ if keys_only && (term.is_constant() || matches!(term.op, Op::Global(..))) => {}
            // Traces watch what a statement selects by.
            Op::Text(text) if super::queries::is_sql(text) => {}
            Op::Text(text) if text.contains('?') && text.contains(['+', '-', '*', '/']) => {
                leaves.push(tagged("text", &text.split_whitespace().collect::<String>()));
            }
            Op::Text(text) if is_prose(text) && !text.contains(['^', '\\', '(']) => {}
            Op::Global(..) => self.add_global(term, leaves),
            Op::Varying(_) | Op::Appended if term.label.sort != Sort::Number => {}
            // A parameter that was not given is named here.
            Op::Varying(_) if term.parts.iter().any(|part| part.as_text().is_some()) => {}
            Op::Element if term.parts[0].op == Op::Filtered => {
                self.add_leaves(&term.parts[0].parts[0].element(), keys_only, leaves);
            }
            Op::Field(_) if self.is_equipment(term) => {}
            Op::Field(name) if keys_only && name.ends_with("objects") => {}
            Op::Field(_) if keys_only && matches!(term.root().op, Op::Global(..)) => {}
            Op::Param { .. } if self.is_equipment(term) => {}
            Op::Record(class) if class.is_error => leaves.push(tagged("text", class.name())),
            Op::Call(callee) => {
                let inner = |this: &mut Self, result: &Term| {
                    this.add_leaves(result, keys_only, leaves);
                };
                if self.in_callee(term, inner).is_none() {
                    let keys_only = keys_only || self.is_lookup(term);
                    self.unread.extend((!keys_only && callee.decl.is_none()).then(|| term.clone()));
                    if let Some(function) = callee.decl.filter(|_| !keys_only) {
                        self.doubts += 1;
                        self.add_defaults(function, term, leaves);
                    }
                    let is_module = matches!(term.parts[0].op, Op::Global(_, None));
                    // What a query starts from is a table, however the code comes by it.
                    let is_table =
                        keys_only && !term.parts[0].contains(|it| matches!(it.op, Op::Call(_)));
                    let parts = term.parts.iter().skip(usize::from(is_module || is_table));
                    parts.for_each(|part| self.add_leaves(part, keys_only, leaves));
                }
            }
            Op::Choice if keys_only || term.cases().count() > MOST_CASES => {
                term.cases().for_each(|case| self.add_leaves(case, keys_only, leaves));
            }
            Op::Field(_) | Op::Param { .. } | Op::Request(_) | Op::Now | Op::Choice => {
                leaves.push(self.value(term));
            }
            Op::Count | Op::Arithmetic(_) if !keys_only => leaves.push(self.value(term)),
            _ if term.is_constant() || term.is_condition() && !keys_only => {
                leaves.push(self.value(term));
            }
            _ => term.parts.iter().for_each(|part| self.add_leaves(part, keys_only, leaves)),
        }
    }

    /// To leave an argument out is to give its default.
    fn add_defaults(&mut self, function: DeclRef, call: &Term, leaves: &mut Vec<u64>) {
        let program = self.world.program;
        let Some(summary) = self.world.summary_below(function, TOP_LEVEL) else { return };
        let args = &call.parts[1..];
        let left_out = program[function].params.iter().zip(&summary.defaults);
        for (param, default) in left_out.skip(positional(args).count()) {
            let is_given = named_among(args, &program[function.file].facts[param.local].name);
            if let (None, Some(default)) = (is_given, default) {
                self.add_leaves(default, false, leaves);
            }
        }
    }

    /// A project's variable is known by what it starts with, and an outside name by itself.
    fn add_global(&mut self, global: &Term, leaves: &mut Vec<u64>) {
        match &global.op {
            _ if global.holds_unfollowed() => {}
            Op::Global(name, None) => {
                leaves.push(tagged("text", name.rsplit('.').next().unwrap_or(name)));
            }
            Op::Global(_, Some(decl)) if self.may_open(*decl) => {
                let is_value = !self.world.program[*decl].kind.is_callable();
                let summary = self.world.summary_below(*decl, TOP_LEVEL).filter(|_| is_value);
                let start = summary.and_then(|it| it.value.as_ref());
                if let Some(start) = start.filter(|it| it.is_constant()) {
                    leaves.push(self.value(start));
                } else if let Some(start) = start.filter(|it| it.size <= 12) {
                    self.open_calls.push(*decl);
                    self.add_leaves(start, false, leaves);
                    self.open_calls.pop();
                }
            }
            _ => {}
        }
    }

    /// Services, connections and contexts, by their type or by where they are kept.
    fn is_equipment(&self, term: &Term) -> bool {
        let is_own = matches!(term.op, Op::Field(_)) && term.parts[0].op == Op::This;
        match term.label.entity {
            Some(class) => self.world.is_service(class),
            None if term.label.outside.is_some() => true,
            None => is_own && matches!(term.label.sort, Sort::Unknown | Sort::Object),
        }
    }

    pub fn is_lookup(&self, term: &Term) -> bool {
        let Op::Call(callee) = &term.op else { return false };
        let is_of_store = |decl: DeclRef| {
            self.world.program.class_of(decl).is_some_and(|class| self.world.is_store(class))
        };
        term.label.entity.is_some_and(|class| self.world.is_entity(class))
            && term.label.sort != Sort::Unknown
            || callee.decl.map_or_else(|| is_query_verb(&callee.name), is_of_store)
            || callee.decl.is_none() && self.is_query(&term.parts[0])
    }

    fn is_query(&self, term: &Term) -> bool {
        match &term.op {
            Op::Call(it) if it.decl.is_none() => {
                is_query_verb(&it.name) || self.is_query(&term.parts[0])
            }
            Op::Field(name) => name == "objects",
            _ => false,
        }
    }

    fn may_open(&self, function: DeclRef) -> bool {
        self.open_calls.len() < DEEPEST_CALL && !self.open_calls.contains(&function)
    }

    /// Runs `work` on what a call of the project's function gives, in the caller's terms.
    fn in_callee<T>(&mut self, call: &Term, work: impl FnOnce(&mut Self, &Term) -> T) -> Option<T> {
        let Op::Call(callee) = &call.op else { return None };
        let function = callee.decl.filter(|it| self.may_open(*it) && !self.is_lookup(call))?;
        let (program, summary) =
            (self.world.program, self.world.summary_below(function, TOP_LEVEL)?);
        let result = summary.value.as_ref().filter(|it| it.size <= LARGEST_RESULT)?;
        let (receiver, args) = call.parts.split_first()?;
        let argument = |index: usize| {
            let name = &program[function.file].facts[program[function].params[index].local].name;
            let given = positional(args).nth(index).or_else(|| named_among(args, name));
            given.or(summary.defaults.get(index).and_then(Option::as_ref)).cloned()
        };
        let bind = |term: &Term| match term.op {
            Op::Param { function: owner, index } if owner == function => {
                Some(argument(index as usize).unwrap_or_else(Term::null).inheriting(&term.label))
            }
            Op::This if receiver.op != Op::Null => Some(receiver.clone()),
            _ => None,
        };
        let result = Rewriter::of_params(bind).rewrite(result);
        // What is not followed there says less than the arguments do.
        if result.is_constant() || matches!(result.root().op, Op::Varying(_) | Op::Appended) {
            return None;
        }
        self.open_calls.push(function);
        let done = work(self, &result);
        self.open_calls.pop();
        Some(done)
    }
}
