//! The values that a list, a range, a dictionary or an enum allows.

use super::expr::Expr;
use super::rule::Choice;
use crate::ir::*;
use crate::link::{DeclRef, Program};

const LONGEST_RANGE: f64 = 1_000.0;

impl Expr<'_> {
    /// The values of a list, a range, the keys of a dictionary or an enum; nothing unless all
    /// are known. Of a pair of value and label, the value counts.
    pub fn choices(self) -> Option<Vec<Choice>> {
        let mut value = self.value();
        if matches!(value.name(), "tuple" | "list" | "values" | "choices") {
            value = value.arg(0).or(value.receiver())?.value();
        }
        match value.kind() {
            NodeKind::Each { item, over, filter: None, value: each } => {
                let first = *value.to(*each).items().first()?;
                let is_item = matches!(first.kind(), NodeKind::Local(local) if local == item);
                value.to(*over).value().range().filter(|_| is_item)
            }
            NodeKind::Object(_)
                if self.program[self.at.file].source.language == Language::Python =>
            {
                value.properties().into_iter().map(|(key, _)| key.choice()).collect()
            }
            NodeKind::Object(_) => {
                value.properties().into_iter().map(|(_, item)| item.choice()).collect()
            }
            NodeKind::List(_) | NodeKind::Tuple(_) => {
                let choice =
                    |item: Self| match item.value().own_items().map(Vec::from_iter).as_deref() {
                        Some([first, label]) if label.value().own_items().is_none() => {
                            first.choice()
                        }
                        Some(_) => None,
                        None => item.choice(),
                    };
                value.items().into_iter().map(choice).collect()
            }
            _ => value.range().or_else(|| enum_choices(self.program, value.decl()?)),
        }
    }

    fn range(self) -> Option<Vec<Choice>> {
        let bounds: Vec<f64> = self.args().map(Expr::number).collect::<Option<_>>()?;
        let (from, to) = match bounds[..] {
            [to] if self.name() == "range" => (0.0, to),
            [from, to] if self.name() == "range" => (from, to),
            _ => return None,
        };
        let numbers = (to - from <= LONGEST_RANGE).then_some(from as i64..to as i64)?;
        Some(numbers.map(|number| Choice::plain(number.to_string())).collect())
    }

    pub fn choice(self) -> Option<Choice> {
        if let Some(text) = self.text() {
            return Some(Choice::plain(text));
        }
        let Some(value) = self.number().map(|number| number.to_string()) else {
            return self.truth().map(|truth| Choice::plain(truth.to_string()));
        };
        let shown = if self.name().is_empty() { value.clone() } else { self.name().into() };
        Some(Choice { value, shown })
    }
}

/// The members of an enum, or of a Python class that extends one.
pub fn enum_choices(program: &Program, class: DeclRef) -> Option<Vec<Choice>> {
    let declared = &program[class];
    let is_enum_base = |name: &Name| name.ends_with("Enum") || name.ends_with("Choices");
    if declared.kind != DeclKind::Enum
        && !declared.bases.iter().filter_map(TypeRef::last_name).any(is_enum_base)
    {
        return None;
    }
    let kind = if declared.kind == DeclKind::Enum { DeclKind::Variant } else { DeclKind::Field };
    let members = declared.children.iter().map(|member| class.file.decl(*member));
    let members =
        members.filter(|m| program[*m].kind == kind && !program[*m].name.starts_with('_'));
    let is_stored_by_name =
        matches!(program[class.file].source.language, Language::Java | Language::Rust);
    let choice = |member: DeclRef| {
        let name = program[member].name.as_str();
        let body = Expr::body_of(program, member).filter(|_| !is_stored_by_name);
        match body.and_then(|body| body.items().first().copied()) {
            Some(value) if value.text().is_some() => value.choice(),
            Some(value) if value.number().is_some() => {
                value.choice().map(|c| Choice { shown: name.into(), ..c })
            }
            _ => Some(Choice::plain(name)),
        }
    };
    members.map(choice).collect()
}
