//! What one more call does to a schema.

use super::*;
use crate::declared::keywords;
use crate::declared::rule::{Choice, Side};
use crate::ir::BinaryOp;

/// After one of these, what is accepted depends on other values or on the caller.
const UNFOLLOWED: [&str; 7] =
    ["when", "alter", "fork", "tailor", "catch", "failover", "conditional"];
/// They say whether a value must be there, whatever became of it since.
const PRESENCE: [&str; 6] =
    ["optional", "nullable", "nullish", "default", "prefault", "notRequired"];

impl Reader {
    /// Nothing if the result is not a schema that we can describe.
    pub(super) fn apply(
        &mut self,
        schema: &mut Schema,
        call: Expr<'_>,
        depth: usize,
    ) -> Option<()> {
        let name = call.true_name().trim_end_matches("Async");
        if matches!(name, "default" | "prefault") {
            schema.field.default = call.arg(0).map(|it| it.at);
        }
        schema.field.is_nullable |= name == "nullish" && schema.field.inner.is_empty();
        match (name, schema.library) {
            _ if schema.stage == Stage::Unknown => {}
            _ if UNFOLLOWED.contains(&name) => schema.forget(),
            ("or", Library::Zod) => match self.schema(call.arg(0)?, depth + 1) {
                Some(other)
                    if other.field.rules
                        == [Rule::Required, Rule::OneOf(vec![Choice::plain("")])] =>
                {
                    schema.field.rules.push(Rule::UnlessEmpty)
                }
                _ => schema.forget(),
            },
            // yup transforms before it checks.
            ("transform", Library::Yup) => schema.field.rules.push(Rule::UnlessEmpty),
            ("transform" | "pipe" | "overwrite", _) => schema.stage = Stage::Transformed,
            ("array", Library::Zod) => {
                let item = std::mem::replace(schema, Schema::new(Library::Zod, call));
                schema.measure = Some(Measure::Items);
                schema.field.hold(item.into_field());
            }
            ("required" | "exist" | "defined", Library::Joi | Library::Yup | Library::Fluent) => {
                require(schema, name, call)
            }
            _ if schema.stage == Stage::Transformed && !PRESENCE.contains(&name) => {}
            ("check", Library::Zod) => call.args().try_for_each(|it| {
                self.apply(schema, it.made(), depth + 1).filter(|_| depth < MAX_NESTING)
            })?,
            ("prop", Library::Fluent) => {
                let field = self.property(call.arg(0)?, call.arg(1).or(call.arg(0))?, depth)?;
                put(&mut schema.field.inner, field);
            }

            ("default", Library::Joi) => {}
            (_, Library::Joi) if joi_method(schema, name, call) => {}
            _ => {
                constrain(schema, name, call);
                return self.reshape(schema, &name.to_ascii_lowercase(), call.arg(0), depth);
            }
        }
        Some(())
    }

    /// The calls that change which fields there are, and which must be given.
    pub(super) fn reshape(
        &mut self,
        schema: &mut Schema,
        name: &str,
        argument: Option<Expr<'_>>,
        depth: usize,
    ) -> Option<()> {
        let field = &mut schema.field;
        let keys = argument.map(keys);
        let is_listed = |field: &Field| match &keys {
            Some(keys) => keys.as_ref().map(|keys| keys.contains(&field.name.as_str())),
            None => Some(true),
        };
        let mut added = Vec::new();
        match name {
            "optional" | "exactoptional" | "undefinedable" | "readonlyoptional" | "nullish"
            | "default" | "prefault" | "notrequired" => field.make_optional(),
            "nullable" => field.is_nullable = true,
            "nonoptional" => field.rules.push(Rule::Required),
            "partial" => field
                .inner
                .iter_mut()
                .filter(|it| is_listed(it) != Some(false))
                .for_each(Field::make_optional),
            "deeppartial" => field.inner.iter_mut().for_each(Field::make_all_optional),
            "required" => field
                .inner
                .iter_mut()
                .filter(|it| is_listed(it) == Some(true))
                .for_each(|it| it.rules.push(Rule::Required)),
            "pick" => field.inner.retain(|it| is_listed(it) == Some(true)),
            "omit" => field.inner.retain(|it| is_listed(it) == Some(false)),
            "strict" if schema.library == Library::Zod => field.rules.push(Rule::Closed),
            "passthrough" | "strip" | "loose" | "catchall" => {
                field.rules.retain(|rule| *rule != Rule::Closed)
            }
            "exclude" | "extract" => field.rules.retain(|rule| !matches!(rule, Rule::OneOf(_))),
            "unwrap" | "keyof" => schema.forget(),
            "extend" if schema.library == Library::Fluent => {
                added = self.schema(argument?, depth + 1)?.field.inner
            }
            "extend" | "safeextend" | "keys" | "shape" | "append" => {
                added = argument.map_or(added, |it| self.shape(it, depth + 1))
            }
            "merge" | "and" | "concat" => added = self.schema(argument?, depth + 1)?.field.inner,
            "items" | "of" => {
                field.is_list = true;
                if let Some(item) = argument.and_then(|it| self.schema(it, depth + 1)) {
                    field.hold(item.into_field());
                }
            }
            _ => {}
        }
        added.into_iter().for_each(|field| put(&mut schema.field.inner, field));
        Some(())
    }
}

/// The names in `{ a: true }` or `["a"]`.
fn keys(mask: Expr<'_>) -> Option<Vec<&str>> {
    match mask.value().kind() {
        NodeKind::Object(_) => mask.properties().into_iter().map(|(key, _)| key.text()).collect(),
        _ => mask.texts(),
    }
}

fn require(schema: &mut Schema, name: &str, call: Expr<'_>) {
    let field = &mut schema.field;
    if schema.library == Library::Fluent {
        // On an object it speaks of the properties that it lists, or else of the last one.
        let listed = call
            .arg(0)
            .and_then(Expr::texts)
            .or_else(|| Some(vec![field.inner.last()?.name.as_str()]));
        if let Some(names) =
            listed.map(|names| names.into_iter().map(str::to_owned).collect::<Vec<_>>())
        {
            return field
                .inner
                .iter_mut()
                .filter(|it| names.contains(&it.name))
                .for_each(|it| it.rules.push(Rule::Required));
        }
    }
    field.rules.push(Rule::Required);
    if schema.library == Library::Yup
        && name == "required"
        && schema.measure == Some(Measure::Characters)
    {
        field.rules.push(if schema.stage == Stage::Trimmed {
            Rule::NotBlank
        } else {
            Rule::NotEmpty
        });
    }
}

/// The methods that only Joi has, or has with its own meaning. False for any other.
fn joi_method(schema: &mut Schema, name: &str, call: Expr<'_>) -> bool {
    let listed: Vec<Expr<'_>> = call
        .args()
        .flat_map(Expr::items)
        .filter(|it| !matches!(it.kind(), NodeKind::Null))
        .collect();
    schema.field.is_nullable |= name == "allow";
    let rules = &mut schema.field.rules;
    match name {
        "valid" | "equal" | "only" if !listed.is_empty() => {
            // A listed value is accepted whatever else is demanded.
            rules.retain(|rule| matches!(rule, Rule::Required | Rule::UnlessEmpty));
            rules.extend(one_of(&listed));
            schema.rejects_empty = false;
        }
        "invalid" | "disallow" | "not" => rules.extend(one_of(&listed).and_then(Rule::opposite)),
        "allow" | "empty" if listed.iter().all(|it| it.text() == Some("")) => {
            rules.extend((!listed.is_empty()).then_some(Rule::UnlessEmpty))
        }
        "allow" | "empty" => {
            rules.retain(|rule| *rule == Rule::Required);
            (schema.stage, schema.rejects_empty) = (Stage::Transformed, false);
        }
        "forbidden" => {
            schema.forget();
            schema.field.rules.push(Rule::Absent);
        }
        "or" | "xor" => rules.extend(
            listed
                .iter()
                .map(|it| Some(it.text()?.to_owned()))
                .collect::<Option<_>>()
                .map(Rule::Either),
        ),
        "truncate" => rules.retain(|rule| !matches!(rule, Rule::Bound(_, Side::AtMost, _))),
        "pattern" | "regex" if schema.measure == Some(Measure::Characters) => {
            let matches = call.arg(0).and_then(Expr::pattern).map(|it| Rule::Matches(it.into()));
            rules.extend(if call.flag("invert") == Some(true) {
                matches.and_then(Rule::opposite)
            } else {
                matches
            });
        }
        "min" if call.arg(0).and_then(Expr::number) == Some(0.0) && schema.rejects_empty => {
            schema.rejects_empty = false
        }
        // Of several item schemas, any may match.
        "items" if call.args().count() > 1 => schema.field.is_list = true,
        "pattern" | "and" | "nand" | "with" | "without" | "strip" | "strict" | "extract" => {}
        _ => return false,
    }
    true
}

/// Literals, or a single reference to another field.
fn one_of(listed: &[Expr<'_>]) -> Option<Rule> {
    if let [reference] = listed
        && reference.name() == "ref"
    {
        return Some(Rule::SameAs(reference.arg(0)?.text()?.into()));
    }
    let choices = listed.iter().map(|value| match value.kind() {
        NodeKind::Spread(all) => value.to(*all).choices(),
        _ => value.choice().map(|one| vec![one]).or_else(|| value.choices()),
    });
    choices.collect::<Option<Vec<_>>>().map(|all| Rule::OneOf(all.concat()))
}

/// The calls that demand something of the value.
fn constrain(schema: &mut Schema, name: &str, call: Expr<'_>) {
    let (rules, first) = (&mut schema.field.rules, call.arg(0));
    let listed = || {
        first
            .into_iter()
            .flat_map(Expr::items)
            .filter(|it| !matches!(it.kind(), NodeKind::Null))
            .collect::<Vec<_>>()
    };
    match name {
        "trim" => schema.stage = Stage::Trimmed,
        "oneOf" | "equals" if schema.library == Library::Yup => rules.extend(one_of(&listed())),
        "notOneOf" => rules.extend(one_of(&listed()).and_then(Rule::opposite)),
        "format" if schema.library == Library::Fluent => {
            rules.extend(first.and_then(|it| keywords::format(it.word())))
        }
        "length" => rules.extend(
            schema
                .measure
                .zip(first.and_then(Expr::amount))
                .map(|(it, n)| Rule::Bound(it, Side::Exactly, n)),
        ),
        "refine" | "superRefine" | "check" | "custom" | "test" | "external" => refine(schema, call),
        _ if schema.measure.is_none() && keywords::limit(name, Measure::Value).is_some() => {}
        _ => {
            let found = keywords::validator(call, schema.measure.unwrap_or(Measure::Value));
            let is_one_character =
                [Rule::bound(Measure::Characters, Side::AtLeast, 1.0), Rule::NotEmpty]
                    .iter()
                    .any(|it| found.contains(it));
            rules.extend(
                (is_one_character && schema.stage == Stage::Trimmed).then_some(Rule::NotBlank),
            );
            rules.extend(
                (call.flag("excludeEmptyString") == Some(true)).then_some(Rule::UnlessEmpty),
            );
            rules.extend(found);
        }
    }
}

/// A callback: known by its name, unless it only compares two fields.
fn refine(schema: &mut Schema, call: Expr<'_>) {
    let is_callback =
        |it: &Expr<'_>| it.text().is_none() && !matches!(it.value().kind(), NodeKind::Object(_));
    let callback = call.args().find(is_callback);
    if let Some(test) = callback.and_then(Expr::result)
        && let NodeKind::Binary { op: BinaryOp::Equal, left, right } = test.kind()
    {
        let (left, right) = (test.to(*left).name(), test.to(*right).name());
        let inner = &mut schema.field.inner;
        if inner.iter().any(|it| it.name == left)
            && let Some(second) = inner.iter_mut().find(|it| it.name == right)
        {
            return second.rules.push(Rule::SameAs(left.into()));
        }
    }
    schema.field.rules.push(Rule::Passes(callback.map_or("", Expr::name).into()));
}
