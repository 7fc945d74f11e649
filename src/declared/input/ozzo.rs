//! ozzo-validation and its forks: `ValidateStruct(&r, Field(&r.Name, Required, Length(5, 50)))`.

use super::go_tags::{input_name, underlying};
use super::*;
use crate::declared::fields::measure_of;
use crate::declared::keywords;
use crate::declared::rule::{Amount, Measure, Side};
use crate::ir::NodeKind;
use crate::link::Meaning;

const PACKAGES: [&str; 4] = [
    "github.com/go-ozzo/ozzo-validation",
    "github.com/invopop/validation",
    "github.com/jellydator/validation",
    "github.com/pocketbase/ozzo-validation",
];

/// Spreads, slices and `append`s inside one another, and the rules in each.
const MAX_LISTS: usize = 6;
const MOST_RULES: usize = 12;

/// What the type's `Validate` method returns.
pub fn fields_of_type(program: &Program, class: DeclRef) -> Vec<Field> {
    let Meaning::Decl(method) = program.member(&Meaning::Decl(class), "Validate") else {
        return Vec::new();
    };
    Expr::returned_by(program, method).map_or(Vec::new(), fields)
}

pub fn fields(call: Expr<'_>) -> Vec<Field> {
    let is_struct = call.is_in(&PACKAGES) && call.name().starts_with("ValidateStruct");
    let listed = call.args().filter(|it| is_struct && it.is_in(&PACKAGES) && it.name() == "Field");
    listed.filter_map(field).collect()
}

fn field(call: Expr<'_>) -> Option<Field> {
    let (program, member) = (call.program, call.arg(0)?);
    let name = match member.decl() {
        Some(decl) => input_name(program, decl)?,
        None => member.name(),
    };
    let ty = underlying(program, program.type_of(member.at));
    let mut field =
        Field::at(name, rules(call.args().skip(1).flat_map(|it| listed(it, MAX_LISTS)), &ty), call);
    if let (Type::List(item), Some(each)) = (&ty, call.args().find(|it| it.name() == "Each")) {
        field.each = rules(each.args(), item);
        field.each.retain(|rule| *rule != Rule::Required);
    }
    Some(field)
}

/// A rule, or those of a shared slice: `nameRules...`, `append([]Rule{Required}, nameRules...)`.
fn listed(rules: Expr<'_>, lists: usize) -> Vec<Expr<'_>> {
    let value = rules.initial();
    let parts = match value.kind() {
        _ if lists == 0 => return Vec::new(),
        NodeKind::Spread(slice) => return listed(value.to(*slice).initial(), lists - 1),
        NodeKind::List(_) => value.items(),
        _ if value.outside() == Some("append") => value.args().collect(),
        _ => return vec![value],
    };
    parts.into_iter().take(MOST_RULES).flat_map(|part| listed(part, lists - 1)).collect()
}

/// Every rule but `Required` lets an empty value pass.
fn rules<'p>(listed: impl Iterator<Item = Expr<'p>>, ty: &Type) -> Vec<Rule> {
    let is_skip = |rule: &Expr<'_>| {
        rule.name() == "Skip" || rule.receiver().is_some_and(|it| it.name() == "Skip")
    };
    let mut rules: Vec<Rule> =
        listed.take_while(|it| !is_skip(it)).flat_map(|it| rule(it, measure_of(ty))).collect();
    if !rules.iter().any(|rule| matches!(rule, Rule::NotEmpty | Rule::NotZero)) {
        rules.push(Rule::UnlessEmpty);
    }
    rules
}

fn rule(written: Expr<'_>, measure: Option<Measure>) -> Vec<Rule> {
    let (mut call, mut is_open) = (written.value(), false);
    while let ("Error" | "ErrorObject" | "Exclusive", Some(inner)) = (call.name(), call.receiver())
    {
        is_open |= call.name() == "Exclusive";
        call = inner;
    }
    let bound = |measure: Measure, side: Side, index: usize| {
        Some(Rule::Bound(measure, side, call.arg(index)?.amount()?))
    };
    let choices = || call.args().map(Expr::choice).collect::<Option<Vec<_>>>();
    let rule = match (call.name(), measure) {
        _ if !call.is_in(&PACKAGES) => None,
        ("Required", Some(Measure::Value)) => return vec![Rule::Required, Rule::NotZero],
        ("Required", _) => return vec![Rule::Required, Rule::NotEmpty],
        ("NotNil", _) => Some(Rule::Required),
        ("NilOrNotEmpty", _) => Some(Rule::NotEmpty),
        ("Length" | "RuneLength", _) => {
            let counted = measure.filter(|it| *it == Measure::Items).unwrap_or(Measure::Characters);
            let limits = [bound(counted, Side::AtLeast, 0), bound(counted, Side::AtMost, 1)];
            // A maximum of 0 stands for none.
            let is_limit = |rule: &Rule| !matches!(rule, Rule::Bound(_, _, Amount::Number(0.0)));
            return limits.into_iter().flatten().filter(is_limit).collect();
        }
        ("Min", Some(Measure::Value)) => {
            bound(Measure::Value, if is_open { Side::Above } else { Side::AtLeast }, 0)
        }
        ("Max", Some(Measure::Value)) => {
            bound(Measure::Value, if is_open { Side::Below } else { Side::AtMost }, 0)
        }
        ("In", _) => choices().map(Rule::OneOf),
        ("NotIn", _) => choices().map(Rule::NoneOf),
        ("Match", _) => {
            call.arg(0).and_then(Expr::compiled_pattern).map(|it| Rule::Matches(it.into()))
        }
        ("By", _) => call.arg(0).map(|function| Rule::Passes(function.name().into())),
        (name, _) => keywords::format(name.trim_end_matches("Format")),
    };
    Vec::from_iter(rule)
}
