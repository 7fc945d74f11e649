//! The results of calls and of arithmetic as noun phrases.

use super::Speaker;
use super::noun::spelled_duration;
use crate::ir::BinaryOp;
use crate::summary::vocabulary::result_name;
use crate::term::{Callee, Op, Sort, Term, positional};
use crate::words;

pub(super) const NORMALISED: &str = "a normalised form of ";

impl Speaker<'_> {
    pub(super) fn call(&self, term: &Term, callee: &Callee) -> String {
        let (receiver, name) = (&term.parts[0], callee.name.as_str());
        let args: Vec<&Term> =
            term.parts[1..].iter().filter(|arg| !self.world.is_plumbing(arg)).collect();
        let subject = if self.world.is_service_value(receiver) {
            args.first().copied()
        } else {
            Some(receiver)
        };
        if let Some(given) = self.request_call(term, callee) {
            return given;
        }
        let key = positional(&term.parts[1..]).find_map(Term::as_text);
        let plain = words::split(name).join("_");
        match (plain.as_str(), subject, key) {
            ("getattr", _, Some(key)) if term.parts.len() > 2 => {
                self.noun(&Term::new(Op::Field(key.clone()), vec![term.parts[1].clone()]))
            }
            (name, Some(text), _) if name.starts_with("normali") || name.starts_with("sanitiz") => {
                format!("{NORMALISED}{}", self.noun(args.first().copied().unwrap_or(text)))
            }
            ("slugify", Some(text), _) => format!("a slug of {}", self.noun(text)),
            _ if let Some(text) = self.trimmed(term) => self.noun(text),
            ("lower" | "to_lower_case" | "to_lower" | "to_lowercase", Some(text), _) => {
                format!("{} in lower case", self.noun(text))
            }
            ("upper" | "to_upper_case" | "to_upper" | "to_uppercase", Some(text), _) => {
                format!("{} in upper case", self.noun(text))
            }
            ("min" | "max", _, _) if self.operands(term).len() == 2 => {
                format!(
                    "the {} of {}",
                    if plain == "min" { "smaller" } else { "larger" },
                    words::list(&self.operands(term), "and")
                )
            }
            ("round" | "floor" | "ceil" | "set_scale" | "quantize", Some(value), _) => {
                format!(
                    "{}, rounded{}",
                    self.noun(value),
                    if plain == "floor" {
                        " down"
                    } else if plain == "ceil" {
                        " up"
                    } else {
                        ""
                    }
                )
            }
            ("sum", Some(values), _) if values.op == Op::Projected => format!(
                "the sum of {} over {}",
                self.noun(&values.parts[1]),
                self.noun(&values.parts[0])
            ),
            (name, Some(text), _)
                if term.label.sort != Sort::Bool
                    && !crate::summary::run::is_parser(name)
                    && name.contains("hash")
                    && !name.contains("by_hash")
                    && !matches!(words::last_word(name).as_str(), "set" | "map" | "code")
                    || name.contains("password") && term.label.formula.is_some() =>
            {
                format!("a hash of {}", self.noun(args.first().copied().unwrap_or(text)))
            }
            ("uuid4" | "new_v4" | "get_uuid" | "random_uuid" | "new_uuid", _, _)
                if args.is_empty() && self.world.is_service_value(receiver) =>
            {
                "a new UUID".to_owned()
            }
            ("num_seconds" | "total_seconds" | "seconds" | "to_seconds", Some(span), _)
                if args.is_empty() =>
            {
                format!("{} (in seconds)", self.noun(span))
            }
            ("split", Some(text), Some(gap))
                if term
                    .label
                    .name
                    .as_deref()
                    .is_none_or(|name| matches!(name, "parts" | "split" | "tokens")) =>
            {
                match gap.as_str() {
                    " " => format!("the words of {}", self.noun(text)),
                    _ => {
                        format!("the parts of {} (split at {})", self.noun(text), words::code(gap))
                    }
                }
            }
            _ if super::field::is_claims(term) => "the token".to_owned(),
            _ if term.label.entity.is_none()
                && term.label.name.as_deref() == Some("count")
                && self.is_row_count(term) =>
            {
                "the number of records changed".to_owned()
            }
            ("elapsed", Some(start), _) => format!("the time since {}", self.noun(start)),
            ("keys" | "key_set", Some(map), _) if args.is_empty() => self.noun(map),
            (name, ..)
                if name.starts_with("count")
                    && term
                        .label
                        .name
                        .as_deref()
                        .is_none_or(|name| name == "count" || name.len() <= 3)
                    && self.reads_store(term) =>
            {
                format!(
                    "the number of matching {}",
                    words::plural(&self.found_noun(&term.relabel(|label| label.name = None)))
                )
            }
            _ if let Some(row) = self.keyed_row(term) => row,
            _ if let Some(own) = self.own_name(term) => own,
            ("strip_prefix" | "removeprefix" | "trim_prefix", Some(text), Some(prefix)) => {
                format!("{} (without the prefix {})", self.noun(text), words::code(prefix))
            }
            ("substring" | "slice" | "replace_first", Some(text), _) => {
                format!("a part of {}", self.noun(text))
            }
            _ if term.label.entity.is_some() => self.variable(term),
            _ if self.is_lookup(term) => {
                format!("the {}", self.found_noun(term)).replace("the record", "the query result")
            }
            (
                "parse_int" | "parse_float" | "atoi" | "parse_uint" | "parse" | "parse_long"
                | "from_string" | "from_str" | "from_i32" | "parse_from_str",
                Some(text),
                _,
            ) => self.noun(text),
            _ if let Some(source) = self.source_of(term) => source,
            _ => self.result_of(term, callee, &args),
        }
    }

    /// The text that a call strips of its blanks.
    pub(super) fn trimmed<'t>(&self, call: &'t Term) -> Option<&'t Term> {
        let Op::Call(callee) = &call.op else { return None };
        let trims = matches!(
            &*callee.name,
            "trim" | "strip" | "TrimSpace" | "trimToEmpty" | "trimToNull" | "stripToNull"
        );
        let at = usize::from(self.world.is_service_value(&call.parts[0]));
        call.parts.get(at).filter(|_| trims)
    }

    /// An outside call as it is written, unless it only reads something of a plain value.
    pub(super) fn source_of(&self, call: &Term) -> Option<String> {
        let Op::Call(callee) = &call.op else { return None };
        let receiver = &call.parts[0];
        let only_reads = (call.parts.len() == 1 || super::clarity::is_untyped_getter(call))
            && !self.world.is_service_value(receiver)
            && (receiver.label.name.is_some() || !self.is_obscure(receiver));
        let source = call.label.source.filter(|_| callee.decl.is_none() && !only_reads)?;
        Some(self.quote(self.program.text(source)))
    }

    fn operands(&self, call: &Term) -> Vec<String> {
        let receiver =
            call.parts.first().filter(|receiver| !matches!(receiver.op, Op::Null | Op::Global(..)));
        receiver.into_iter().chain(&call.parts[1..]).map(|operand| self.noun(operand)).collect()
    }

    fn result_of(&self, term: &Term, callee: &Callee, args: &[&Term]) -> String {
        let receiver = &term.parts[0];
        let is_action = words::split(&callee.name).first().is_some_and(|verb| {
            crate::summary::vocabulary::is_verb(verb)
                && !matches!(verb.as_str(), "get" | "calculate" | "compute" | "count")
        });
        let own = result_name(&callee.name).filter(|_| !is_action);
        let mut inputs: Vec<String> = args.iter().take(3).map(|arg| self.noun(arg)).collect();
        let head = match (own, self.world.is_service_value(receiver)) {
            (Some(own), false) => self.noun(&Term::new(Op::Field(own), vec![receiver.clone()])),
            (Some(own), true) => format!("the {}", words::humanize(&own)),
            (None, is_service) => {
                inputs.splice(0..0, (!is_service).then(|| self.noun(receiver)));
                self.last_resort(format!("the result of {}", words::code(&callee.name)))
            }
        };
        // The name of a question is no noun for its answer.
        if matches!(words::first_word(&callee.name).as_str(), "can" | "is" | "has" | "should") {
            self.last_resort(head.clone());
        }
        if inputs.is_empty() || inputs.iter().map(String::len).sum::<usize>() > 70 {
            head
        } else {
            format!("{head} for {}", words::list(&inputs, "and"))
        }
    }

    pub(super) fn arithmetic(&self, term: &Term, op: BinaryOp) -> String {
        let operand = |part: &Term| match &part.op {
            // Sums and differences read from left to right.
            Op::Arithmetic(BinaryOp::Add | BinaryOp::Subtract)
                if matches!(op, BinaryOp::Add | BinaryOp::Subtract)
                    && std::ptr::eq(part, &term.parts[0])
                    && part.label.name.is_none() =>
            {
                self.noun(part)
            }
            Op::Arithmetic(inner)
                if !(*inner == op && matches!(op, BinaryOp::Add | BinaryOp::Multiply)) =>
            {
                match self.own_name(part) {
                    Some(own) if part.size > 14 => own,
                    _ => format!("({})", self.noun(part)),
                }
            }
            _ => self.noun(part),
        };
        let (left, right) = (operand(&term.parts[0]), operand(&term.parts[1]));
        match op {
            BinaryOp::Multiply if term.parts[0].as_number() == Some(-1.0) => {
                format!("minus {right}")
            }
            BinaryOp::Multiply
                if let Op::Duration(unit) = term.parts[1].op
                    && spelled_duration(unit).starts_with("1 ") =>
            {
                format!("{left} in {}s", &spelled_duration(unit)[2..])
            }
            BinaryOp::Subtract if term.parts[0].op == Op::Now && !is_span(&term.parts[1]) => {
                format!("the time since {right}")
            }
            BinaryOp::Subtract if term.parts[1].op == Op::Now => format!("the time until {left}"),
            BinaryOp::Add => format!("{left} plus {right}"),
            BinaryOp::Subtract => format!("{left} minus {right}"),
            BinaryOp::Multiply => format!("{left} times {right}"),
            // Python joins paths with `/`.
            BinaryOp::Divide
                if matches!(words::last_word(&left).as_str(), "directory" | "folder" | "path") =>
            {
                format!("{right} in {left}")
            }
            BinaryOp::Divide => format!("{left} divided by {right}"),
            BinaryOp::FloorDivide => format!("{left} divided by {right}, rounded down"),
            BinaryOp::Remainder => format!("the remainder of {left} divided by {right}"),
            BinaryOp::Power => format!("{left} to the power of {right}"),
            BinaryOp::Range | BinaryOp::RangeInclusive => {
                format!("the range from {left} to {right}")
            }
            _ => format!("{left} {} {right}", self.quote(bit_operator(op).unwrap_or("?"))),
        }
    }

    pub(super) fn template(&self, term: &Term) -> String {
        let holes: Vec<String> = term
            .parts
            .iter()
            .filter(|part| part.as_text().is_none())
            .map(|part| self.noun(part))
            .collect();
        format!("a text made of {}", words::list(&holes, "and"))
    }

    pub(super) fn choice(&self, term: &Term) -> String {
        match term.parts.as_slice() {
            [test, first, fallback]
                if matches!(test.op, Op::IsSet | Op::Truthy) && test.parts[0] == *first =>
            {
                format!("{} (or else {})", self.noun(first), self.noun(fallback))
            }
            [test, fallback, first]
                if test.op == Op::Not && test.parts[0].parts.first() == Some(first) =>
            {
                format!("{} (or else {})", self.noun(first), self.noun(fallback))
            }
            parts => {
                let cases: Vec<String> = parts
                    .chunks_exact(2)
                    .map(|case| format!("{} if {}", self.noun(&case[1]), self.clause(&case[0])))
                    .collect();
                let otherwise = self.noun(&parts[parts.len() - 1]);
                self.last_resort(format!("({}, else {otherwise})", cases.join(", ")))
            }
        }
    }
}

fn is_span(term: &Term) -> bool {
    term.contains(|part| matches!(part.op, Op::Duration(_))) || term.as_number().is_some()
}

pub(super) fn bit_operator(op: BinaryOp) -> Option<&'static str> {
    Some(match op {
        BinaryOp::BitAnd => "&",
        BinaryOp::BitOr => "|",
        BinaryOp::BitXor => "^",
        BinaryOp::ShiftLeft => "<<",
        BinaryOp::ShiftRight => ">>",
        _ => return None,
    })
}
