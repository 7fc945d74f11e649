//! Values in normal form: fields of known objects read, arithmetic on constants done, choices
//! between equal values merged.

use super::{Label, Op, Sort, Term, positional};
use crate::ir::{BinaryOp, Name};

impl Term {
    pub fn field(&self, name: &Name, label: Label) -> Term {
        match &self.op {
            Op::Record(class) => {
                // A literal in an ordinary object is only where the field starts.
                let is_fixed = |value: &&Term| {
                    class.is_error
                        || class.decl.is_none()
                        || value.as_status().is_some()
                        || !(value.is_constant() || value.op == Op::List)
                };
                match self.part_named(name).filter(is_fixed) {
                    Some(value) => return value.clone(),
                    None if name == "__class__" || name == "constructor" => {
                        let label = Label { name: Some("__class__".into()), ..Label::default() };
                        return Term::labelled(
                            Op::Global(class.name().into(), class.decl),
                            Vec::new(),
                            label,
                        );
                    }
                    None if class.is_error && name == "name" => return Term::text(class.name()),
                    None if self.is_closed_literal() => return Term::null(),
                    None if let Some(status) = self.foreign_status()
                        && crate::words::has_word(name, &["status", "code"]) =>
                    {
                        return status.clone();
                    }
                    None if let Some(inner) = self.embedded_with(name) => {
                        return inner.field(name, label);
                    }
                    None => {}
                }
            }
            Op::Sentinel(_) | Op::Attempt(_) => return self.parts[0].field(name, label),
            Op::Null => return self.clone(),
            Op::Wrapped if let Some(status) = self.part_named(name) => return status.clone(),
            Op::Global(class, Some(_)) if name == "__name__" => return Term::text(class.clone()),
            Op::Mapped => return self.parts[1].field(name, label),
            Op::Symbol(..) if name == "value" => return self.clone(),
            Op::Choice => {
                let mut present = self.cases().filter(|case| case.op != Op::Null);
                if let (Some(only), None) = (present.next(), present.next()) {
                    return only.clone().inheriting(&self.label).field(name, label);
                }
                if self.cases().all(|case| case.class().is_some())
                    && self.cases().any(|case| case.part_named(name).is_some())
                {
                    return self.map_cases(|case| match case.class() {
                        Some(class)
                            if class.lineage.is_empty()
                                && positional(&case.parts).next().is_none() =>
                        {
                            case.part_named(name).cloned().unwrap_or_else(Term::null)
                        }
                        _ => case.field(name, label.clone()),
                    });
                }
            }
            _ => {}
        }
        if name == "totalElements"
            || matches!(name.as_str(), "length" | "size")
                && self.label.sort != Sort::Object
                && (name == "length" || self.label.sort == Sort::Collection)
        {
            return self.count();
        }
        Term::labelled(Op::Field(name.clone()), vec![self.clone()], label)
    }

    /// The one status that an object was made with, whose class is out of sight: `Problem{404}`.
    pub fn foreign_status(&self) -> Option<&Term> {
        let object = if matches!(self.op, Op::Sentinel(_)) { &self.parts[0] } else { self };
        object
            .class()
            .filter(|it| it.decl.is_none() && it.outside.is_empty() && it.name().len() > 1)?;
        let values = object.parts.iter().map(|it| match it.op {
            Op::Named(_) => &it.parts[0],
            _ => it,
        });
        let mut statuses = values.filter(|it| it.as_status().is_some());
        statuses.next().filter(|_| statuses.next().is_none())
    }

    /// The embedded Go struct that was given this field.
    fn embedded_with(&self, name: &str) -> Option<&Term> {
        let inner = self.class()?.lineage.iter().skip(1).filter_map(|it| self.part_named(it));
        inner.into_iter().find(|it| it.class().is_some() && it.part_named(name).is_some())
    }

    /// An object whose keys are all written out. An empty one is mostly there to be filled.
    fn is_closed_literal(&self) -> bool {
        self.class().is_some_and(|class| class.lineage.is_empty())
            && self.label.source.is_some()
            && !self.parts.is_empty()
            && positional(&self.parts).next().is_none()
    }

    /// The object with these fields set.
    pub fn with_fields(&self, fields: &[Term]) -> Term {
        let is_kept = |old: &&Term| {
            !matches!(old.op, Op::Named(_)) || fields.iter().all(|new| new.op != old.op)
        };
        let parts = fields.iter().chain(self.parts.iter().filter(is_kept)).cloned().collect();
        Term::labelled(self.op.clone(), parts, self.label.clone())
    }

    pub fn index(&self, key: &Term, label: Label) -> Term {
        match (&self.op, &key.op) {
            (Op::Record(_), Op::Text(name) | Op::Symbol(name, _) | Op::Sentinel(name))
                if self.part_named(name).is_some() =>
            {
                self.field(name, label)
            }
            (Op::Record(_), Op::Global(name, Some(_))) if self.part_named(name).is_some() => {
                self.field(name, label)
            }
            _ if self.lacks_key(key) => Term::null(),
            // A key of one letter says less than the constant that holds it.
            (_, Op::Text(name)) if name.len() == 1 && key.label.name.is_some() => {
                Term::labelled(Op::Index, vec![self.clone(), key.clone()], label)
            }
            (Op::List, _)
                if self.parts.len() == 1
                    && key.as_number() == Some(0.0)
                    && self.parts[0].class().is_some() =>
            {
                self.parts[0].clone()
            }
            (_, Op::Text(name)) => {
                Term::labelled(Op::Field(name.clone()), vec![self.clone()], label)
            }
            _ => Term::labelled(Op::Index, vec![self.clone(), key.clone()], label),
        }
    }

    pub fn item(&self, position: u32, label: Label) -> Term {
        match &self.op {
            Op::Record(class)
                if class.lineage.iter().any(|it| it == "NamedTuple")
                    && let Some(field) = self.parts.get(position as usize) =>
            {
                return field.parts.first().unwrap_or(field).clone();
            }
            Op::Tuple | Op::List | Op::Record(_) => {
                if let Some(part) = positional(&self.parts).nth(position as usize) {
                    return part.clone();
                }
            }
            // A pair that was taken for a response may still be taken apart.
            Op::Response => return self.parts[usize::from(position > 0)].clone(),
            Op::Choice if self.cases().all(|case| matches!(case.op, Op::Tuple | Op::Response)) => {
                return self
                    .map_cases(|case| case.item(position, label.clone()))
                    .inheriting(&label);
            }
            _ => {}
        }
        Term::labelled(Op::Item(position), vec![self.clone()], label)
    }

    pub fn element(&self) -> Term {
        let label = Label { entity: self.label.entity, ..Label::default() };
        Term::labelled(Op::Element, vec![self.clone()], label)
    }

    /// Those of its kind that some unstated filter selects.
    pub fn selection(&self) -> Term {
        Term::labelled(Op::Filtered, vec![self.clone(), Term::bool(true)], self.label.clone())
    }

    /// What a lookup in `store` finds by these keys.
    pub fn found(store: &Term, keys: Vec<Term>, entity: Option<crate::link::DeclRef>) -> Term {
        let callee = super::Callee { name: "find".into(), decl: None };
        let label = Label { entity, sort: Sort::Object, ..Label::default() };
        Term::labelled(Op::Call(callee.into()), [vec![store.clone()], keys].concat(), label)
    }

    pub fn is_selection(&self) -> bool {
        self.op == Op::Filtered && self.parts[1].as_bool() == Some(true)
    }

    /// The name in Java's `Order.class`.
    pub fn class_literal(&self) -> Option<&Name> {
        match (&self.op, self.parts.first().map(|owner| &owner.op)) {
            (Op::Field(field), Some(Op::Global(class, _))) if field == "class" => Some(class),
            _ => None,
        }
    }

    /// A text after a method that changes its case.
    pub fn in_case(&self, method: &str) -> Option<Term> {
        match method {
            "lower" | "toLowerCase" => Some(Term::text(self.as_text()?.to_lowercase())),
            "upper" | "toUpperCase" => Some(Term::text(self.as_text()?.to_uppercase())),
            _ => None,
        }
    }

    pub fn count(&self) -> Term {
        Term::labelled(
            Op::Count,
            vec![self.clone()],
            Label { sort: Sort::Number, ..Label::default() },
        )
    }

    /// The error under any context that was added to it.
    pub fn cause(&self) -> Term {
        match self.op {
            Op::Wrapped => self.parts[0].cause(),
            Op::Param { .. } | Op::Caught(_) => Term::new(Op::Cause, vec![self.clone()]),
            _ => self.clone(),
        }
    }

    pub fn arithmetic(op: BinaryOp, left: &Term, right: &Term) -> Term {
        use BinaryOp::*;
        match (op, &left.op, &right.op) {
            (Add, Op::Text(_) | Op::Template, _) | (Add, _, Op::Text(_) | Op::Template) => {
                return Term::template(vec![left.clone(), right.clone()]);
            }
            (BitAnd, ..) if left.is_condition() && right.is_condition() => {
                return Term::all([left.clone(), right.clone()]);
            }
            (BitOr, ..) if left.is_condition() && right.is_condition() => {
                return Term::any([left.clone(), right.clone()]);
            }
            // Python joins paths with `/`.
            (Divide, _, _)
                if left.op == Op::Template
                    || right.as_text().is_some()
                    || right.label.sort == Sort::Text =>
            {
                return Term::template(vec![left.clone(), Term::text("/"), right.clone()]);
            }
            (Remainder, Op::Text(format), Op::Record(_)) => {
                let mut pieces = format.split("%(");
                let start = pieces.next().map(Term::text);
                let filled = pieces.flat_map(|piece| {
                    let (key, rest) =
                        piece.split_once(")s").or(piece.split_once(")d")).unwrap_or(("", piece));
                    [
                        right.part_named(key).cloned().unwrap_or_else(|| Term::global(key)),
                        Term::text(rest),
                    ]
                });
                return Term::template(start.into_iter().chain(filled).collect());
            }
            (Remainder, Op::Text(_), Op::Tuple) => return Term::formatted(left, &right.parts),
            (Remainder, Op::Text(_), _) => {
                return Term::formatted(left, std::slice::from_ref(right));
            }
            (Multiply, Op::Duration(millis), Op::Number(times))
            | (Multiply, Op::Number(times), Op::Duration(millis)) => {
                let millis = *millis as f64 * f64::from_bits(*times);
                if millis >= 0.0 {
                    return Term::leaf(Op::Duration(millis as u64));
                }
            }
            (Add, Op::Duration(a), Op::Duration(b)) => {
                return Term::leaf(Op::Duration(a.saturating_add(*b)));
            }
            _ => {}
        }
        let folded = left.as_number().zip(right.as_number()).and_then(|(a, b)| match op {
            Add => Some(a + b),
            Subtract => Some(a - b),
            Multiply => Some(a * b),
            Power => Some(a.powf(b)),
            ShiftLeft => Some(a * b.exp2()),
            // Languages disagree on a division that leaves a remainder.
            Divide | FloorDivide if b != 0.0 && a % b == 0.0 => Some(a / b),
            _ => None,
        });
        folded.map_or_else(
            || Term::new(Op::Arithmetic(op), vec![left.clone(), right.clone()]),
            Term::number,
        )
    }

    /// A format string with its placeholders filled in order.
    pub fn formatted(format: &Term, values: &[Term]) -> Term {
        let pieces = format.as_text().map(|text| crate::words::between_placeholders(text));
        let Some(pieces) = pieces.filter(|pieces| pieces.len() == values.len() + 1) else {
            return Term::new(Op::Template, [format].into_iter().chain(values).cloned().collect());
        };
        let filled =
            pieces.iter().zip(values).flat_map(|(text, value)| [Term::text(*text), value.clone()]);
        let filled = filled.chain([Term::text(pieces[values.len()])]);
        Term::template(
            filled.filter(|part| part.as_text().is_none_or(|text| !text.is_empty())).collect(),
        )
    }

    pub fn template(pieces: Vec<Term>) -> Term {
        let mut parts: Vec<Term> = Vec::new();
        let flat = pieces.iter().flat_map(|piece| {
            if piece.op == Op::Template { &piece.parts[..] } else { std::slice::from_ref(piece) }
        });
        for piece in flat {
            let text = piece
                .as_text()
                .map(Name::to_string)
                .or_else(|| piece.as_number().map(|number| number.to_string()));
            match (text, parts.last().and_then(Term::as_text)) {
                (Some(text), Some(before)) if before.len() + text.len() < 4000 => {
                    let joined = Term::text(format!("{before}{text}"));
                    parts.pop();
                    parts.push(joined);
                }
                (Some(text), _) => parts.push(Term::text(text)),
                (None, _) => parts.push(piece.clone()),
            }
        }
        match parts.as_slice() {
            [] => Term::text(""),
            [only] if only.as_text().is_some() => only.clone(),
            _ => {
                Term::labelled(Op::Template, parts, Label { sort: Sort::Text, ..Label::default() })
            }
        }
    }

    /// The value of the first case whose condition holds, else `fallback`.
    pub fn choice(cases: impl IntoIterator<Item = (Term, Term)>, mut fallback: Term) -> Term {
        let mut parts = Vec::new();
        for (condition, value) in cases {
            match condition.as_bool() {
                Some(false) => {}
                Some(true) => {
                    fallback = value;
                    break;
                }
                None => parts.extend([condition, value]),
            }
        }
        while parts.last() == Some(&fallback) {
            parts.truncate(parts.len() - 2);
        }
        if parts.is_empty() {
            return fallback;
        }
        let mut label = fallback.label.clone();
        label.name = None;
        if fallback.op == Op::Choice {
            parts.extend(fallback.parts.iter().cloned());
        } else {
            parts.push(fallback);
        }
        let choice = Term::labelled(Op::Choice, parts, label);
        if choice.op == Op::Choice && choice.cases().all(Term::is_condition) {
            let condition = choice.truthy();
            if condition.op != Op::Truthy {
                return condition;
            }
        }
        choice
    }

    /// The values that a `Choice` chooses between.
    pub fn cases(&self) -> impl Iterator<Item = &Term> {
        self.parts.iter().skip(1).step_by(2).chain(self.parts.last())
    }

    /// Each value of a `Choice` with the whole condition under which it is chosen.
    pub fn guarded_cases(&self) -> Vec<(Term, Term)> {
        let mut earlier: Vec<Term> = Vec::new();
        let mut cases = Vec::new();
        for case in self.parts.chunks(2) {
            let own = case.get(1).map(|_| case[0].clone());
            cases.push((
                Term::all(earlier.iter().cloned().chain(own)),
                case[case.len() - 1].clone(),
            ));
            earlier.extend(case.get(1).map(|_| case[0].not()));
        }
        cases
    }

    /// Each value that this may be, past choices within choices, with its condition.
    pub fn alternatives(&self) -> Vec<(Term, Term)> {
        if self.op != Op::Choice {
            return vec![(Term::bool(true), self.clone())];
        }
        let inner = |(when, case): (Term, Term)| {
            let cases = case.alternatives().into_iter();
            cases.map(move |(inner, value)| (Term::all([when.clone(), inner]), value))
        };
        let all = self.guarded_cases().into_iter().flat_map(inner);
        all.filter(|(when, _)| when.as_bool() != Some(false)).collect()
    }

    pub fn map_cases(&self, change: impl Fn(&Term) -> Term) -> Term {
        let cases = self.parts.chunks_exact(2).map(|case| (case[0].clone(), change(&case[1])));
        Term::choice(cases, change(&self.parts[self.parts.len() - 1]))
    }

    /// Fills the holes in this term's label from another.
    pub fn inheriting(self, other: &Label) -> Term {
        let own = &self.label;
        let takes_name = own.name.is_none()
            && other.name.is_some()
            && !self.is_constant()
            && !self.is_condition();
        let takes_entity = own.entity.is_none() && other.entity.is_some();
        let takes_sort =
            own.sort == Sort::Unknown && other.sort != Sort::Unknown && !self.is_constant();
        let takes_formula = own.formula.is_none() && other.formula.is_some();
        let takes_outside = own.outside.is_none() && other.outside.is_some() && !self.is_constant();
        if !(takes_name || takes_entity || takes_sort || takes_formula || takes_outside) {
            return self;
        }
        self.relabel(|label| {
            if takes_name {
                label.name = other.name.clone();
            }
            if takes_sort {
                label.sort = other.sort;
            }
            label.entity = label.entity.or(other.entity);
            label.outside = label.outside.or(other.outside.filter(|_| takes_outside));
            label.formula = label.formula.or(other.formula);
        })
    }

    /// This term with new parts, normalised again.
    pub(super) fn rebuild(&self, parts: Vec<Term>) -> Term {
        let label = || self.label.clone();
        let rebuilt = match &self.op {
            Op::Not => parts[0].not(),
            Op::All => Term::all(parts),
            Op::Any => Term::any(parts),
            Op::Equal => parts[0].equals(&parts[1]),
            Op::Less { flipped } => Term::less(&parts[0], &parts[1], *flipped),
            Op::In => parts[0].is_in(&parts[1]),
            Op::IsSet => parts[0].is_set(),
            Op::Truthy => parts[0].truthy(),
            Op::Empty => parts[0].is_empty(),
            Op::Is => parts[0].is_a(&parts[1]),
            Op::Exists => Term::exists(&parts[0], &parts[1]),
            Op::Predicate => Term::predicate(&parts[0], &parts[1]),
            Op::Cause => parts[0].cause(),
            // A Java callback that turns out to be `User::getLimit` only reads that field.
            Op::Call(_)
                if let [callback, owner] = parts.as_slice()
                    && let Some(field) = getter_field(callback) =>
            {
                owner.field(&field, label())
            }
            Op::Call(callee)
                if let [only] = &parts[..]
                    && let Some(text) = only.in_case(&callee.name) =>
            {
                text
            }
            Op::Field(name) => parts[0].field(name, label()),
            Op::Index if parts.len() == 3 => parts[0].entry_or(&parts[1], &parts[2]),
            Op::Index => parts[0].index(&parts[1], label()),
            Op::Item(position) => parts[0].item(*position, label()),
            Op::Arithmetic(op) => Term::arithmetic(*op, &parts[0], &parts[1]),
            Op::Template => Term::template(parts),
            Op::Choice => {
                let cases = parts.chunks_exact(2).map(|case| (case[0].truthy(), case[1].clone()));
                Term::choice(cases, parts[parts.len() - 1].clone())
            }
            op => return Term::labelled(op.clone(), parts, label()),
        };
        rebuilt.inheriting(&self.label)
    }
}

fn getter_field(method: &Term) -> Option<Name> {
    let (Op::Global(name, Some(_)), [_]) = (&method.op, method.parts.as_slice()) else {
        return None;
    };
    let field = name
        .strip_prefix("get")
        .filter(|rest| rest.starts_with(|c: char| c.is_ascii_uppercase()))?;
    Some((field[..1].to_lowercase() + &field[1..]).into())
}
