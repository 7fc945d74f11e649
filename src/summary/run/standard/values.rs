//! What standard libraries compute: comparisons, conversions, durations and the clock.

use crate::ir::{BinaryOp, Language, Name};
use crate::summary::run::{Call, Runner};
use crate::summary::vocabulary::is_upper_case;
use crate::term::{Label, Op, Sort, Term};
use crate::words;

const SECOND: u64 = 1000;
const UNITS: &[(&str, u64)] = &[
    ("milli", 1),
    ("sec", SECOND),
    ("minute", 60 * SECOND),
    ("mins", 60 * SECOND),
    ("hour", 3600 * SECOND),
    ("day", 86_400 * SECOND),
    ("week", 604_800 * SECOND),
];

/// Methods that give their receiver back in another wrapping.
const SAME_VALUE: &[&str] = &[
    "as_deref",
    "as_mut",
    "as_ref",
    "as_slice",
    "as_str",
    "borrow",
    "borrow_mut",
    "clone",
    "deref",
    "doubleValue",
    "getTime",
    "intValue",
    "into",
    "into_inner",
    "lock",
    "longValue",
    "naive_utc",
    "to_owned",
    "to_str",
    "to_string",
    "toString",
    "valueOf",
    "String",
    "UTC",
    "as_bytes",
    "booleanValue",
    "as_u16",
    "await",
    "Unix",
    "to_vec",
    "timestamp",
    "as_path",
    "into_owned",
];

/// Functions that give their argument back in another type.
const CONVERSIONS: &[&str] = &[
    "Number",
    "String",
    "BigInt",
    "Decimal",
    "BigDecimal",
    "byte",
    "float",
    "float32",
    "float64",
    "int",
    "int32",
    "int64",
    "str",
    "string",
    "uint",
    "uint32",
    "uint64",
    "Date",
    "cast",
];

fn unit_in(name: &str) -> Option<u64> {
    let words = words::split(name);
    UNITS
        .iter()
        .find(|(unit, _)| words.last().is_some_and(|word| word.starts_with(unit)))
        .map(|(_, millis)| *millis)
}

fn duration(amount: &Term, unit: u64) -> Term {
    Term::arithmetic(BinaryOp::Multiply, amount, &Term::leaf(Op::Duration(unit)))
}

pub fn outside_value(path: &Name, label: Label) -> Term {
    let (owner, name) = path.rsplit_once('.').unwrap_or(("", path));
    if let Some(status) = crate::library::http::status_named(owner, name) {
        return Term::number(f64::from(status));
    }
    match (owner.rsplit(['.', '/']).next().unwrap_or(owner), name) {
        ("time", _) if let Some(unit) = unit_in(name) => Term::leaf(Op::Duration(unit)),
        ("BigDecimal" | "BigInteger" | "Decimal", "ZERO") => Term::number(0.0),
        ("BigDecimal" | "BigInteger" | "Decimal", "ONE") => Term::number(1.0),
        ("http", _) if let Some(method) = name.strip_prefix("Method") => {
            Term::text(method.to_uppercase())
        }
        ("Boolean", "TRUE" | "FALSE") => Term::bool(name == "TRUE"),
        (owner, _)
            if owner.starts_with(char::is_uppercase)
                && is_upper_case(name)
                && !name.contains("MAX")
                && !name.contains("MIN") =>
        {
            Term::leaf(Op::Symbol(name.into(), None))
        }
        _ => Term::labelled(Op::Global(path.clone(), None), Vec::new(), label),
    }
}

/// Looks through `a.compareTo(b) < 0` and `xs.indexOf(x) == -1`.
pub fn compared(left: Term, right: Term, op: BinaryOp) -> (Term, Term) {
    use BinaryOp::*;
    if let (Op::Call(callee), [_, first, second]) = (&left.op, left.parts.as_slice())
        && callee.name == "ConstantTimeCompare"
        && right.as_number().is_some()
    {
        return (
            Term::choice([(first.equals(second), Term::number(1.0))], Term::number(0.0)),
            right,
        );
    }
    if let (Op::Choice, [found, position, _]) = (&left.op, left.parts.as_slice())
        && matches!(&position.op, Op::Call(callee) if callee.name == "findIndex")
        && matches!(
            (right.as_number(), op),
            (Some(-1.0), Equal | NotEqual | Greater) | (Some(0.0), Less | GreaterOrEqual)
        )
    {
        return (Term::choice([(found.clone(), Term::number(0.0))], Term::number(-1.0)), right);
    }
    let (Op::Call(callee), [.., receiver, argument]) = (&left.op, left.parts.as_slice()) else {
        return (left, right);
    };
    let is_free = matches!(left.parts[0].op, Op::Global(_, None));
    if left.parts.len() > 2 + usize::from(is_free) {
        return (left, right);
    }
    match (callee.name.as_str(), right.as_number(), op) {
        (
            "compareTo" | "Cmp" | "Compare",
            Some(0.0),
            Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual,
        ) => (receiver.clone(), argument.clone()),
        ("indexOf" | "Index" | "find", Some(-1.0), Equal | NotEqual | Greater)
        | ("indexOf" | "Index" | "find", Some(0.0), Less | GreaterOrEqual) => (
            Term::choice([(argument.is_in(receiver), Term::number(0.0))], Term::number(-1.0)),
            right,
        ),
        _ => (left, right),
    }
}

impl Runner<'_> {
    /// Whether all the members of a value are known.
    fn is_whole(&self, value: &Term) -> bool {
        self.is_view(value)
            || self.is_answering() && value.is_error()
            || self.frame.is_stub() && self.world.exact_class(value).is_some()
    }

    fn lacks_member(&self, value: &Term, name: &str) -> bool {
        let class = self.world.exact_class(value).or(value.label.entity);
        self.is_whole(value)
            && class.is_none_or(|class| self.world.member(class, name, None).is_none())
    }

    pub fn plain_call(&mut self, call: &Call) -> Option<Term> {
        let (receiver, name, owner) =
            (&call.receiver, call.name.trim_end_matches('!'), call.owner_name());
        let is_free = receiver.op == Op::Null || matches!(receiver.op, Op::Global(_, None));
        let compute = |op: BinaryOp, other: &Term| {
            Term::arithmetic(op, receiver, other).inheriting(&call.label)
        };
        let now = || Term::leaf(Op::Now);
        Some(match (name, call.args.as_slice()) {
            ("now" | "Now" | "utcnow" | "today" | "now_utc" | "currentTimeMillis", _)
                if is_free =>
            {
                now()
            }
            ("Date" | "time", []) if is_free => now(),
            (_, []) if is_free && words::last_word(name) == "now" => now(),
            ("Since", [time]) if is_free => Term::arithmetic(BinaryOp::Subtract, &now(), time),
            ("Until", [time]) if is_free => Term::arithmetic(BinaryOp::Subtract, time, &now()),
            ("timedelta", [only]) => match &only.op {
                Op::Named(unit) => duration(&only.parts[0], unit_in(unit)?),
                _ => duration(only, unit_in("days")?),
            },
            (_, [amount]) if matches!(owner, "Duration" | "TimeDelta" | "Period") => {
                duration(amount, unit_in(name)?)
            }
            (
                "equals"
                | "eq"
                | "Equal"
                | "isEqual"
                | "compare_digest"
                | "timingSafeEqual"
                | "constant_time_compare",
                [first, second],
            ) if is_free => first.equals(second),
            ("equals" | "Equal" | "isEqual" | "ct_eq", [other]) => receiver.equals(other),
            ("equalsIgnoreCase" | "EqualFold" | "eq_ignore_ascii_case", [.., last])
                if let Some(first) = [receiver].into_iter().chain(&call.args).nth_back(1)
                    && let [Some(first), Some(last)] = [first, last].map(Term::as_text) =>
            {
                Term::bool(first.eq_ignore_ascii_case(last))
            }
            // Query builders have these too, on columns.
            ("eq" | "ne", [other])
                if self.frame.language == Language::Rust
                    && !matches!(receiver.root().op, Op::Global(..)) =>
            {
                if name == "eq" {
                    receiver.equals(other)
                } else {
                    receiver.equals(other).not()
                }
            }
            ("Sprintf" | "format" | "Sprint", [_, ..]) if is_free => {
                Term::formatted(&call.args[0], &call.args[1..])
            }
            ("format" | "formatted", _) if receiver.as_text().is_some() => {
                Term::formatted(receiver, &call.args)
            }
            ("replace", [old, new])
                if self.frame.language == Language::Python
                    && let [Some(text), Some(old), Some(new)] =
                        [receiver, old, new].map(Term::as_text) =>
            {
                Term::text(text.replace(old.as_str(), new))
            }
            ("_" | "gettext" | "gettext_lazy" | "_l" | "lazy_gettext", [text, ..]) => text.clone(),
            ("of", [_, ..]) if owner.ends_with("Map") => Term::table(call.args.chunks(2))?,
            ("entry", [_, _]) if owner == "Map" || owner.is_empty() && is_free => {
                Term::new(Op::Tuple, call.args.clone())
            }
            ("ofEntries", [_, ..]) if is_free => {
                Term::table(call.args.iter().map(|pair| &pair.parts[..]))?
            }
            ("asList" | "of" | "singletonList" | "singleton", items) if is_free => Term::labelled(
                Op::List,
                items.to_vec(),
                Label { sort: Sort::Collection, ..call.label.clone() },
            ),
            ("emptyList" | "ArrayList" | "LinkedList" | "HashSet" | "Set" | "set" | "list", [])
                if is_free =>
            {
                Term::labelled(Op::List, Vec::new(), call.label.clone())
            }
            ("new", []) if matches!(owner, "Vec" | "HashSet" | "BTreeSet") => {
                Term::labelled(Op::List, Vec::new(), call.label.clone())
            }
            ("new" | "from" | "valueOf" | "pin", [value])
                if matches!(
                    owner,
                    "Box"
                        | "Arc"
                        | "Rc"
                        | "String"
                        | "Cow"
                        | "BigDecimal"
                        | "Long"
                        | "Integer"
                        | "u64"
                        | "i64"
                        | "u32"
                        | "i32"
                        | "f64"
                        | "usize"
                ) =>
            {
                value.clone()
            }
            ("assign", [error, fields])
                if owner == "Object" && error.is_error() && fields.class().is_some() =>
            {
                error.with_fields(&fields.parts)
            }
            ("Map", [entries])
                if is_free && entries.op == Op::List && !entries.parts.is_empty() =>
            {
                Term::table(entries.parts.iter().map(|pair| &pair.parts[..]))?
            }
            ("getClass", []) if receiver.is_error() => {
                receiver.field(&"__class__".into(), Label::default())
            }
            ("isInstance", [value]) if receiver.class_literal().is_some() => {
                value.is_a(&receiver.parts[0])
            }
            ("type", [value]) if is_free => value.field(&"__class__".into(), Label::default()),
            ("getattr", [object, field, fallback @ ..]) if is_free => {
                let name = field.as_text()?;
                let value = match &object.op {
                    Op::Global(path, None) => {
                        self.modelled_variable(&format!("{path}.{name}").into(), name, call.node)
                    }
                    _ => None,
                };
                let value = value.unwrap_or_else(|| {
                    self.read_field(object, name, call.label.clone(), call.node)
                });
                let is_lacking = value.op == Op::Null
                    || matches!(value.op, Op::Field(_)) && self.lacks_member(object, name);
                fallback.first().filter(|_| is_lacking).cloned().unwrap_or(value)
            }
            ("hasattr", [object, field]) if is_free && self.is_whole(object) => {
                let value = self.read_field(object, field.as_text()?, Label::default(), call.node);
                Term::bool(
                    !(matches!(value.op, Op::Field(_))
                        || object.is_error() && value.op == Op::Null),
                )
            }
            (_, []) if let Some(text) = receiver.in_case(name) => text,
            // A status is the same status as a number and as a library's type.
            ("valueOf" | "resolve" | "from_u16" | "fromStatusCode" | "from_code", [status])
                if is_free && (status.as_status().is_some() || owner.contains("Status")) =>
            {
                status.clone()
            }
            ("Decimal" | "BigDecimal", [text])
                if let Some(number) = text.as_text().and_then(|text| text.parse().ok()) =>
            {
                Term::number(number)
            }
            // Each of these gives something else every time.
            ("next" | "pop" | "shift" | "recv", [])
                if !is_free
                    && !matches!(receiver.op, Op::Filtered)
                    && receiver.label.name.is_some() =>
            {
                Term::labelled(Op::Quoted(self.at(call.node)), Vec::new(), call.label.clone())
            }
            ("bool" | "Boolean", [value]) if receiver.op == Op::Null => value.truthy(),
            ("int" | "float", [value]) if receiver.op == Op::Null => {
                self.failures.calls.push(call.as_term(None));
                value.clone()
            }
            (_, [.., value])
                if receiver.op == Op::Null
                    && CONVERSIONS.contains(&name)
                    && (call.args.len() == 1 || name == "cast") =>
            {
                value.clone()
            }
            _ if is_free => return None,
            ("Before" | "isBefore" | "before" | "lt" | "isLessThan" | "LessThan", [other]) => {
                Term::less(receiver, other, false)
            }
            ("After" | "isAfter" | "after" | "gt" | "isGreaterThan" | "GreaterThan", [other]) => {
                Term::less(other, receiver, true)
            }
            ("Add" | "plus" | "saturating_add" | "checked_add", [other])
                if !is_store_call(receiver) =>
            {
                compute(BinaryOp::Add, other)
            }
            (
                "Sub"
                | "minus"
                | "subtract"
                | "saturating_sub"
                | "checked_sub"
                | "signed_duration_since"
                | "duration_since",
                [other],
            ) => compute(BinaryOp::Subtract, other),
            ("add", [other])
                if self.frame.language == Language::Java
                    && self.frame.statement != Some(call.node)
                    && receiver.label.sort != Sort::Collection
                    && matches!(
                        receiver.op,
                        Op::Field(_) | Op::Arithmetic(_) | Op::Varying(_) | Op::Number(_)
                    )
                    && !call.path.starts_with("java.util") =>
            {
                compute(BinaryOp::Add, other)
            }
            ("multiply" | "Mul" | "times" | "saturating_mul", [other]) => {
                compute(BinaryOp::Multiply, other)
            }
            ("divide" | "Div", [other, ..]) => compute(BinaryOp::Divide, other),
            (_, [amount]) if name.starts_with("plus") => {
                compute(BinaryOp::Add, &duration(amount, unit_in(name)?))
            }
            (_, [amount]) if name.starts_with("minus") => {
                compute(BinaryOp::Subtract, &duration(amount, unit_in(name)?))
            }
            (_, [])
                if SAME_VALUE.contains(&name)
                    || matches!(name, "value" | "getStatusCode")
                        && receiver.as_number().is_some() =>
            {
                receiver.clone()
            }
            ("read" | "write", []) if self.frame.language == Language::Rust => receiver.clone(),
            _ => return None,
        })
    }
}

/// `Add` is also how wait groups, headers and sets grow.
fn is_store_call(receiver: &Term) -> bool {
    receiver.label.name.as_ref().is_some_and(|name| name == "wg")
        || receiver.label.sort == Sort::Collection
}
