//! Conditions as clauses.

use super::join::{alternatives, either, joined};
use super::noun::{CALLER, REQUEST};
use super::result::NORMALISED;
use super::simplify::{as_two_cases, with_texts_known};
use super::{Speaker, be, without_article};
use crate::ir::BinaryOp;
use crate::term::{Op, Sort, Term, Validation};
use crate::words;

const MOST_LISTED: usize = 8;
impl Speaker<'_> {
    pub fn clause(&self, condition: &Term) -> String {
        let condition = &self.with_predicates_chosen(condition);
        match condition.op {
            Op::All if condition.parts.iter().filter(|part| part.is_failure_test()).count() > 1 => {
                // Tests that narrow one error down end in the one that says it all.
                let (failures, others): (Vec<&Term>, Vec<&Term>) =
                    condition.parts.iter().partition(|part| part.is_failure_test());
                let narrowest =
                    failures.iter().rfind(|part| part.op != Op::Fails).or(failures.last());
                self.clause(&Term::all(others.into_iter().chain(narrowest.copied()).cloned()))
            }
            Op::All if let Some(cases) = as_two_cases(condition) => self.clause(&cases),
            Op::All => joined(self.said_parts(condition), "and"),
            Op::Any => alternatives(self.said_parts(condition)),
            _ => {
                let (test, holds) = condition.literal();
                let role = super::repeats::Role::Test { holds };
                // A test of a value that was tidied is a test of that value.
                self.once(test, role, |speaker| speaker.test(test, holds).replace(NORMALISED, ""))
            }
        }
    }

    fn said_parts(&self, condition: &Term) -> Vec<String> {
        let condition = &with_texts_known(condition);
        let (is_all, mut parts) = (condition.op == Op::All, self.telling_parts(condition));
        // Code that finds out who the caller is starts by seeing that this is not known yet.
        if is_all && parts.iter().any(|it| tests_bearer(it)) {
            parts.retain(|it| tests_bearer(it) || !self.says_nobody_is_signed_in(it));
        }
        let said = |part: &&Term| match part.op {
            Op::Any if parts.len() > 1 => either(self.said_parts(part)),
            Op::Invalid(_) if parts.len() > 1 && is_all => match self.clause(part) {
                causes if causes.contains("; or ") => format!("either {causes}"),
                only => only,
            },
            _ => self.clause(part),
        };
        parts.iter().map(said).collect()
    }

    fn test(&self, test: &Term, holds: bool) -> String {
        let parts = &test.parts;
        match &test.op {
            Op::Equal => self.equal(&parts[0], &parts[1], holds),
            Op::Less { .. }
                if parts[0].as_number() == Some(0.0)
                    && let Some(said) = self.changes_nothing(&parts[1], !holds) =>
            {
                said
            }
            Op::Less { flipped } => self.less(&parts[0], &parts[1], *flipped, holds),
            Op::In => self.member(&parts[0], &parts[1], holds),
            Op::IsSet => self.present(&parts[0], holds),
            Op::Truthy => self.truthy(&parts[0], holds),
            Op::Empty if self.is_lookup(&parts[0]) => self.found(&parts[0], !holds),
            Op::Empty
                if let Op::Call(callee) = &parts[0].op
                    && callee.name == "validate"
                    && let Some(checked) = parts[0].parts.get(1) =>
            {
                format!(
                    "{} {} validation",
                    self.noun(checked),
                    if holds { "passes" } else { "does not pass" }
                )
            }
            Op::Empty if let Some(kind) = self.noun(&parts[0]).strip_suffix(" repository") => {
                format!("{} {} is stored", if holds { "no" } else { "some" }, without_article(kind))
            }
            Op::Empty if self.trimmed(&parts[0]).is_some() => {
                format!("{} blank", be(&self.noun(&parts[0]), holds))
            }
            Op::Empty => format!("{} empty", be(&self.noun(&parts[0]), holds)),
            Op::Is if test.is_failure_test() => self.fails_with(&parts[0], &parts[1], holds),
            Op::Is => {
                let (noun, kind) = (self.noun(&parts[0]), self.kind(&parts[1]));
                // To assert that the user is a `User` is to ask whether there is one.
                match noun.ends_with(&format!(" {}", without_article(&kind))) {
                    true => self.present(&parts[0], holds),
                    false => format!("{} {kind}", be(&noun, holds)),
                }
            }
            Op::Predicate => self.named_test(&parts[0], holds),
            Op::Exists => self.for_some(&parts[0], &parts[1], holds),
            Op::Fails => self.fails(&parts[0], holds),
            Op::Exhausted => {
                if holds { "every attempt fails" } else { "an attempt succeeds" }.to_owned()
            }
            Op::Refuses => self.check(&parts[0], !holds),
            Op::Invalid(validation) if holds => self.invalid(validation, parts),
            Op::Invalid(_) => "the input is valid".to_owned(),
            _ => self.last_resort(format!("{} true", be(&self.noun(test), holds))),
        }
    }

    fn invalid(&self, validation: &Validation, objections: &[Term]) -> String {
        let malformed = validation.is_malformed.then(|| "the request is malformed".to_owned());
        let broken = validation.checks.iter().map(super::demands::violation);
        let objected =
            objections.iter().filter_map(|it| it.parts.first()).map(|when| self.clause(when));
        let causes: Vec<String> = malformed.into_iter().chain(broken).chain(objected).collect();
        if causes.is_empty() {
            "the input does not pass validation".to_owned()
        } else {
            alternatives(causes)
        }
    }

    /// That some element passes a test, or that none does.
    pub fn for_some(&self, collection: &Term, test: &Term, holds: bool) -> String {
        let is_its_own = |part: &Term| {
            part.op == Op::Element && part.parts[0] == *collection
                || matches!(part.op, Op::Varying(_))
        };
        let (inside, outside): (Vec<Term>, Vec<Term>) =
            test.conjuncts().iter().cloned().partition(|clause| clause.contains(is_its_own));
        if holds && !inside.is_empty() && !outside.is_empty() {
            return format!(
                "{}, and {}",
                self.clause(&Term::all(outside)),
                self.for_some(collection, &Term::all(inside), true)
            );
        }
        let (among, said) = (self.items(collection), self.clause(test));
        let id_owner = |side: &Term| {
            matches!(&side.op, Op::Field(name) if name.eq_ignore_ascii_case("id") || name == "uuid")
                .then(|| side.parts[0].clone())
        };
        if test.op == Op::Equal
            && let Some((one, other)) = id_owner(&test.parts[0]).zip(id_owner(&test.parts[1]))
            && is_its_own(&one) != is_its_own(&other)
            && one.label.entity == other.label.entity
            && one.label.entity.is_some()
        {
            return self.member(if is_its_own(&one) { &other } else { &one }, collection, holds);
        }

        let element = test.find(&mut |part| {
            (part.op == Op::Element && part.parts[0] == *collection).then(|| self.noun(part))
        });
        let one = if holds { "one" } else { "none" };
        let one = match words::is_plural(&among) {
            true => format!("{one} of {among}"),
            false => format!("{} entry in {among}", if holds { "an" } else { "no" }),
        };
        let element = element.filter(|noun| said.matches(noun.as_str()).count() == 1);
        // "the request contains none of `a` and `b`"
        if let Some(start) = element.as_deref().and_then(|element| said.strip_suffix(element))
            && test.literal().1
            && test.clause_count() == 1
            && collection.op == Op::List
        {
            return format!("{start}{} of {among}", if holds { "one" } else { "none" });
        }
        let quality = element.and_then(|element| said.strip_prefix(&element)).filter(|rest| {
            [" is ", " has ", " does "].iter().any(|verb| rest.starts_with(verb))
                && test.clause_count() == 1
        });
        quality.map_or_else(|| format!("for {one}, {said}"), |quality| format!("{one}{quality}"))
    }

    /// A class or variant, as what a value is.
    fn kind(&self, class: &Term) -> String {
        let Op::Global(path, decl) = &class.op else { return self.noun(class) };
        match path.rsplit('.').next().unwrap_or(path) {
            "str" | "string" | "String" => "a text".to_owned(),
            "int" | "int64" => "a whole number".to_owned(),
            "float" | "float64" | "number" => "a number".to_owned(),
            "bool" | "boolean" => "a yes-or-no value".to_owned(),
            "dict" | "object" => "an object".to_owned(),
            "list" | "Array" => "a list".to_owned(),
            name if decl.is_some_and(|class| self.world.is_entity(class)) => {
                words::indefinite(&words::humanize(name))
            }
            name if decl.is_some() => format!("of the type {}", words::code(name)),
            name => self.last_resort(format!("of the type {}", words::code(name))),
        }
    }

    fn equal(&self, left: &Term, right: &Term, holds: bool) -> String {
        if left.holds_failure() && matches!(left.op, Op::Failure | Op::Cause) {
            return self.fails_with(left, right, holds);
        }
        if left.holds_failure()
            && matches!(&left.op, Op::Call(callee) if callee.name == "constraint")
        {
            return format!(
                "the database constraint {} is {}",
                self.noun(right),
                if holds { "violated" } else { "not violated" }
            );
        }
        let is_password = |term: &Term| {
            matches!(
                &term.op,
                Op::Field(name) if words::humanize(name).contains("password")
            )
        };
        let is_hash = |term: &Term| {
            matches!(
                &term.op,
                Op::Call(callee) if callee.name.to_ascii_lowercase().contains("hash")
            ) || term.label.name.as_ref().is_some_and(|name| name.starts_with("hash_"))
        };
        if is_hash(left) && is_password(right) || is_hash(right) && is_password(left) {
            return format!("the password is {}", if holds { "correct" } else { "wrong" });
        }
        if let Some((whole, factor)) =
            divisibility(left, right).or_else(|| divisibility(right, left))
        {
            return format!("{} a multiple of {}", be(&self.noun(whole), holds), self.noun(factor));
        }
        if right.as_number() == Some(0.0)
            && let Some(said) = self.changes_nothing(left, holds)
        {
            return said;
        }
        let (subject, value) = match right.op {
            Op::Text(ref text)
                if text.starts_with(words::MASK) || is_secret(left) && !is_scheme(text) =>
            {
                (self.noun(left), "a fixed secret".to_owned())
            }
            _ => (self.noun(left), self.noun(right)),
        };
        if subject == value {
            let (one, other) = (self.told_apart(left), self.told_apart(right));
            let other = match one == other {
                true => self.last_resort("that of the other one".to_owned()),
                false => other,
            };
            return format!("{} {other}", be(&one, holds));
        }
        // "The task's name is the name" would read as a truism.
        let repeats = matches!(right.op, Op::Param { .. })
            && !value.starts_with("the given ")
            && subject.ends_with(&format!(" {}", without_article(&value)));
        let value = if repeats { self.told_apart(right) } else { value };
        format!("{} {value}", be(&subject, holds))
    }

    fn changes_nothing(&self, count: &Term, holds: bool) -> Option<String> {
        self.is_row_count(count).then(|| match &count.op {
            Op::Call(callee) if callee.decl.is_some() => {
                rows_changed(!holds).replacen("the write", &self.doing(count, callee), 1)
            }
            _ => rows_changed(!holds),
        })
    }

    /// Whether a value is the count of rows that a write gives back.
    pub(super) fn is_row_count(&self, count: &Term) -> bool {
        let counts_rows = |name: &str| {
            let name = name.to_ascii_lowercase();
            name.contains("affected") || name == "rowcount"
        };
        let call = if matches!(count.op, Op::Item(0)) { &count.parts[0] } else { count };
        match &call.op {
            Op::Field(name) => counts_rows(name),
            Op::Call(callee) if counts_rows(&callee.name) => true,
            Op::Call(callee) => {
                matches!(
                    words::first_word(&callee.name).as_str(),
                    "update" | "delete" | "insert" | "execute"
                ) && (self.reads_store(call)
                    || call.root().label.entity.is_some_and(|class| self.world.is_store(class))
                    || callee.name == "execute")
            }
            _ => false,
        }
    }

    /// For two values that would read the same.
    fn told_apart(&self, term: &Term) -> String {
        let noun = self.noun(term);
        if let Op::Field(field) = &term.op
            && let Some(owner) =
                self.own_name(&term.parts[0]).filter(|owner| !noun.starts_with(owner.as_str()))
        {
            return format!("{} {}", words::possessive(&owner), words::humanize(field));
        }
        match term.root().op {
            Op::Param { .. } | Op::Varying(_) => format!("the given {}", without_article(&noun)),
            _ => format!("the stored {}", without_article(&noun)),
        }
    }

    fn less(&self, smaller: &Term, larger: &Term, flipped: bool, holds: bool) -> String {
        let is_fixed = |term: &Term| term.is_constant() || term.op == Op::Now;
        let larger_first =
            if is_fixed(smaller) != is_fixed(larger) { is_fixed(smaller) } else { flipped };
        let (subject, other) = if larger_first { (larger, smaller) } else { (smaller, larger) };
        let is_moment = |term: &Term| match &term.op {
            Op::Field(name) => {
                words::split(name).last().is_some_and(|last| {
                    matches!(last.as_str(), "at" | "date" | "until" | "time" | "on")
                }) && term.label.sort != Sort::Number
            }
            Op::Arithmetic(_) => {
                term.parts[0].op == Op::Now
                    && term.parts[1].contains(|part| matches!(part.op, Op::Duration(_)))
            }
            op => *op == Op::Now,
        };
        if let (Op::Count, Some(_)) = (&subject.op, other.as_number())
            && let Some(text) = self.counted(&subject.parts[0]).strip_prefix("characters in ")
        {
            let (is, limit) = (be(text, true), self.noun(other));
            return match (larger_first, holds) {
                (false, true) => format!("{is} shorter than {limit} characters"),
                (false, false) => format!("{is} at least {limit} characters long"),
                (true, true) => format!("{is} longer than {limit} characters"),
                (true, false) => format!("{is} at most {limit} characters long"),
            };
        }
        let subject_is = be(&self.noun(subject), true);
        let relation = match (larger_first, holds) {
            (false, true) if other.op == Op::Now => return format!("{subject_is} in the past"),
            (false, false) if other.op == Op::Now => {
                return format!("{subject_is} not in the past");
            }
            (true, true) if other.op == Op::Now => return format!("{subject_is} in the future"),
            (true, false) if other.op == Op::Now => {
                return format!("{subject_is} not in the future");
            }
            (first, holds) if (is_moment(subject) || is_moment(other)) && !other.is_constant() => {
                ["not before", "before", "not after", "after"]
                    [usize::from(first) * 2 + usize::from(holds)]
            }
            (false, true) => "less than",
            (false, false) => "at least",
            (true, true) => "more than",
            (true, false) => "at most",
        };
        format!("{subject_is} {relation} {}", self.noun(other))
    }

    fn member(&self, value: &Term, collection: &Term, holds: bool) -> String {
        if value.holds_failure() && matches!(value.op, Op::Failure | Op::Cause) {
            return self.fails_with(value, collection, holds);
        }
        let is_listed = matches!(collection.op, Op::List | Op::Tuple)
            && (collection.parts.len() <= MOST_LISTED || collection.label.name.is_none());
        if is_listed {
            let mut listed = self.nouns(&collection.parts);
            if listed.len() > 2 * MOST_LISTED {
                listed.truncate(MOST_LISTED);
                let others = collection.parts.len() - MOST_LISTED;
                listed.push(format!("one of {others} other values"));
            }
            return format!("{} {}", be(&self.noun(value), holds), words::list(&listed, "or"));
        }
        let container = self.noun(collection);
        if let (REQUEST, Some(key)) = (container.as_str(), value.as_text()) {
            return format!("{} is {}given", words::code(key), if holds { "" } else { "not " });
        }
        let verb = match (words::is_plural(&container), holds) {
            (true, true) => "include",
            (true, false) => "do not include",
            (false, true) => "contains",
            (false, false) => "does not contain",
        };
        format!("{container} {verb} {}", self.noun(value))
    }

    pub(super) fn present(&self, value: &Term, holds: bool) -> String {
        if let Some(said) = self.pattern_test(value, holds) {
            return said;
        }
        if let (Op::Call(callee), [text, part]) = (&value.op, value.parts.as_slice())
            && let Some((does, does_not)) = match callee.name.as_str() {
                "strip_prefix" => Some(("starts with", "does not start with")),
                "strip_suffix" => Some(("ends with", "does not end with")),
                "split_once" | "rsplit_once" => Some(("contains", "does not contain")),
                _ => None,
            }
        {
            return format!(
                "{} {} {}",
                self.noun(text),
                if holds { does } else { does_not },
                self.noun(part)
            );
        }
        if let Some(said) = self.has_happened(value, holds) {
            return said;
        }
        let noun = match (self.noun(value), &value.label.name) {
            (noun, Some(name)) if noun == REQUEST => format!("the given {}", words::humanize(name)),
            (noun, _) => noun,
        };
        match () {
            // What an authenticator gives may be a token's rights, with nobody signed in.
            _ if noun == CALLER && value.label.name.as_deref() == Some("auth") => {
                format!("{} authenticated", be(REQUEST, holds))
            }
            _ if noun == CALLER && !self.is_callers_row(value) => {
                format!("the caller is {}", if holds { "signed in" } else { "not signed in" })
            }
            _ if self.is_lookup(value) => self.found(value, holds),
            _ if value.op == Op::Choice && value.cases().all(|case| self.is_lookup(case)) => {
                format!("{} found", be(&noun, holds))
            }
            _ if value.op == Op::Index && value.parts[1].as_number().is_none() => {
                self.member(&value.parts[1], &value.parts[0], holds)
            }
            _ if self.is_request
                && matches!(value.op, Op::Param { .. })
                && !noun.starts_with("the given ") =>
            {
                format!("{} given", be(&noun, holds))
            }
            _ if noun.starts_with("the given ") => {
                format!("{} given", be(&noun.replacen("given ", "", 1), holds))
            }
            _ if noun.starts_with('`') && matches!(value.op, Op::Call(_)) => {
                format!("{noun} gives {}", if holds { "a result" } else { "nothing" })
            }
            _ if noun.ends_with(" header") || noun.ends_with(" cookie") => {
                format!("{noun} is {}", if holds { "sent" } else { "missing" })
            }
            _ => format!("{} set", be(&noun, holds)),
        }
    }
}

/// The word before the credentials in an `Authorization` header.
fn is_scheme(text: &str) -> bool {
    ["bearer", "basic"].iter().any(|scheme| text.trim().eq_ignore_ascii_case(scheme))
}

/// Whether a value is named as a secret. A plain field of one, such as a token's type, is none.
fn is_secret(term: &Term) -> bool {
    let own = if let Op::Field(name) | Op::Text(name) | Op::Global(name, _) = &term.op {
        Some(name)
    } else {
        None
    };
    own.into_iter().chain(&term.label.name).any(|name| words::names_a_secret(name))
        || !matches!(&term.op, Op::Field(name) if matches!(
            words::last_word(name).as_str(),
            "type" | "kind" | "role" | "status" | "state" | "scope"
        )) && term.parts.iter().any(is_secret)
}

/// Whether a test is of a field of the user that the request's credentials lead to.
fn tests_bearer(test: &Term) -> bool {
    let is_credential =
        |it: &Term| matches!(&it.op, Op::Field(name) if name.eq_ignore_ascii_case("authorization"));
    test.contains(|it| {
        matches!(it.op, Op::Field(_))
            && matches!(it.parts[0].op, Op::Call(_))
            && it.parts[0].contains(is_credential)
    })
}

pub(super) fn rows_changed(any: bool) -> String {
    format!("the write changes {} stored record", if any { "a" } else { "no" })
}

/// The two sides of `a % b == 0`, or of `a / b * b == a`.
fn divisibility<'t>(computed: &'t Term, other: &'t Term) -> Option<(&'t Term, &'t Term)> {
    let (Op::Arithmetic(op), [first, factor]) = (&computed.op, computed.parts.as_slice()) else {
        return None;
    };
    match op {
        BinaryOp::Remainder => (other.as_number() == Some(0.0)).then_some((first, factor)),
        BinaryOp::Multiply => {
            let divides =
                matches!(first.op, Op::Arithmetic(BinaryOp::Divide | BinaryOp::FloorDivide));
            (divides && first.parts[0] == *other && first.parts[1] == *factor)
                .then_some((other, factor))
        }
        _ => None,
    }
}
