//! Fingerprints of terms: the same for the same behaviour on every machine and in every release,
//! whatever locals, parameters, functions and files are called.

use crate::link::DeclRef;
use crate::summary::vocabulary::is_query_option;
use crate::summary::world::World;
use crate::term::{Op, Sort, Term, mix};

/// FNV-1a with a final mix. Written out because its results are stored in specs.
pub struct Digest<'p> {
    pub world: &'p World<'p>,
    /// What a project function computes, for one whose body was too long to put in its place.
    pub body_of: &'p dyn Fn(DeclRef) -> u64,
}

impl Digest<'_> {
    pub fn of_text(text: &str) -> u64 {
        let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        mix(text.bytes().fold(0xcbf2_9ce4_8422_2325, step))
    }

    pub fn in_order(tag: &str, parts: impl IntoIterator<Item = u64>) -> u64 {
        parts.into_iter().fold(Self::of_text(tag), |hash, part| mix(hash.rotate_left(7) ^ part))
    }

    pub fn in_any_order(tag: &str, parts: impl IntoIterator<Item = u64>) -> u64 {
        let mut parts: Vec<u64> = parts.into_iter().collect();
        parts.sort_unstable();
        parts.dedup();
        Self::in_order(tag, parts)
    }

    pub fn of(&self, term: &Term) -> u64 {
        if term.holds_predicate() {
            return self.of(&term.spelled_out(&|_| true));
        }
        let parts = || term.parts.iter().map(|part| self.of(part));
        let named = |tag: &str, name: &str| {
            Self::in_order(tag, [Self::of_text(name)].into_iter().chain(parts()))
        };
        match &term.op {
            Op::Bool(value) => Self::in_order("bool", [u64::from(*value)]),
            Op::Number(bits) => Self::in_order("number", [*bits]),
            Op::Duration(millis) => Self::in_order("duration", [*millis]),
            Op::Item(position) => Self::in_order("item", parts().chain([u64::from(*position)])),
            Op::Text(text) => named("text", text),
            Op::Symbol(name, _) => named("symbol", name),
            // Where an object came from is no part of a rule about one of its fields.
            Op::Field(name)
                if term.parts[0].label.entity.is_some()
                    && !matches!(
                        term.parts[0].op,
                        Op::Field(_) | Op::Param { .. } | Op::Element
                    ) =>
            {
                Self::in_order(
                    "field",
                    [Self::of_text(name), self.of_type("object", &term.parts[0])],
                )
            }
            Op::Field(name) => named("field", name),
            Op::Named(name) => named("named", name),
            Op::Sentinel(name) => Self::in_order("sentinel", [Self::of_text(name)]),
            Op::Invalid(validation) => {
                let checks = validation.checks.iter().map(|check| Self::of_text(&check.meaning));
                Self::in_any_order("invalid", checks.chain(parts()))
            }
            Op::Objection(..) => term.parts.first().map_or(0, |when| self.of(when)),
            Op::Request(part) => Self::in_order("request", [Self::of_text(&format!("{part:?}"))]),
            Op::Global(_, Some(decl)) if !self.world.program[*decl].kind.is_type() => {
                self.of_type("global", term)
            }
            Op::Global(..) if term.holds_unfollowed() => self.of_type("varying", term),
            Op::Global(name, _) => named("global", name),
            Op::Record(class) if class.is_error => {
                Self::in_order("error", [Self::of_text(class.name())])
            }
            Op::Record(class) if class.decl.is_some() => {
                let is_fixed = |part: &&Term| part.parts.first().unwrap_or(part).is_constant();
                Self::in_any_order(
                    class.name(),
                    term.parts.iter().filter(is_fixed).map(|part| self.of(part)),
                )
            }
            Op::Record(class) => Self::in_any_order(class.name(), parts()),
            Op::Param { function, index } => self.of_param(*function, *index, term),
            Op::Call(callee) => self.of_call(term, &callee.name, callee.decl),
            Op::Varying(_) | Op::Appended if term.label.sort == Sort::Number => {
                Self::in_any_order("varying", parts())
            }
            Op::Varying(_) | Op::Appended => self.of_type("varying", term),
            Op::Arithmetic(op) if term.op.is_unordered() => {
                Self::in_any_order(&format!("{op:?}"), parts())
            }
            Op::Arithmetic(op) => Self::in_order(&format!("{op:?}"), parts()),
            // A missing object reads the same whether it is tested as null or as falsy.
            Op::IsSet | Op::Truthy if term.parts[0].label.entity.is_some() => {
                Self::in_order("set", parts())
            }
            Op::Wrapped | Op::Cause | Op::Attempt(_) => self.of(&term.parts[0]),
            Op::List => Self::in_any_order("list", parts()),
            op if op.is_unordered() => Self::in_any_order(tag(op), parts()),
            op => Self::in_order(tag(op), parts()),
        }
    }

    fn of_type(&self, tag: &str, term: &Term) -> u64 {
        Self::in_order(
            tag,
            term.label
                .entity
                .filter(|class| self.world.is_entity(*class))
                .map(|entity| Self::of_text(&self.world.program[entity].name)),
        )
    }

    /// A parameter is known by its type and its place among those of the same type, so that
    /// renaming it, or adding one of another type, changes nothing.
    fn of_param(&self, function: DeclRef, index: u32, term: &Term) -> u64 {
        let params = &self.world.program[function].params;
        let type_at = |at: usize| self.world.program.type_of_local(function.file, params[at].local);
        let rank = (0..index as usize).filter(|&at| type_at(at) == type_at(index as usize)).count();
        Self::in_order("param", [self.of_type("type", term), rank as u64])
    }

    /// How a lookup is written is no behaviour: it is known by what it finds and by its keys.
    fn of_call(&self, term: &Term, name: &str, decl: Option<DeclRef>) -> u64 {
        let args = term.parts[1..].iter().filter(|arg| !self.world.is_plumbing(arg));
        let args = args.filter(|arg| !matches!(&arg.op, Op::Named(name) if is_query_option(name)));
        let args = args.map(|arg| self.of_argument(arg));
        let receiver = &term.parts[0];
        let is_service = self.world.is_service_value(receiver);
        let receiver = (!is_service).then(|| self.of(receiver));
        match decl {
            Some(decl) => {
                let body = [(self.body_of)(decl)];
                Self::in_order(
                    "call",
                    [self.of_type("result", term)]
                        .into_iter()
                        .chain(body)
                        .chain(receiver)
                        .chain(args),
                )
            }
            None => Self::in_order(name, receiver.into_iter().chain(args)),
        }
    }

    fn of_argument(&self, arg: &Term) -> u64 {
        match &arg.op {
            Op::Record(class) if class.lineage.is_empty() => {
                let is_option =
                    |part: &&Term| matches!(&part.op, Op::Named(name) if is_query_option(name));
                Self::in_any_order(
                    "options",
                    arg.parts.iter().filter(|part| !is_option(part)).map(|part| self.of(part)),
                )
            }
            Op::Text(text) => {
                // Only the filter of a query decides whether it finds something.
                let lower = text.to_ascii_lowercase();
                let filter = lower
                    .rsplit_once("where")
                    .filter(|_| lower.contains("select"))
                    .map(|(_, filter)| filter);
                filter.map_or_else(
                    || self.of(arg),
                    |filter| Self::in_order("sql", filter.split_whitespace().map(Self::of_text)),
                )
            }
            _ => self.of(arg),
        }
    }
}

fn tag(op: &Op) -> &'static str {
    match op {
        Op::Null => "null",
        Op::Template => "template",
        Op::Tuple => "tuple",
        Op::Response => "response",
        Op::This => "this",
        Op::Now => "now",
        Op::Index => "index",
        Op::Element => "element",
        Op::Count => "count",
        Op::Choice => "choice",
        Op::Mapped => "mapped",
        Op::Filtered => "filtered",
        Op::Found => "found",
        Op::Projected => "projected",
        Op::Fails | Op::Failed(_) => "fails",
        Op::Failure | Op::Caught(_) => "failure",
        Op::Not => "not",
        Op::All => "all",
        Op::Any => "any",
        Op::Equal => "equal",
        Op::Less { .. } => "less",
        Op::In => "in",
        Op::IsSet => "set",
        Op::Truthy => "truthy",
        Op::Empty => "empty",
        Op::Is => "is",
        Op::Refuses => "refuses",
        Op::Exhausted => "exhausted",
        Op::Exists => "exists",
        _ => "other",
    }
}
