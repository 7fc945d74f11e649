//! Django, SQLAlchemy and SQLModel models.

use super::super::fields::{
    all_fields, child, children, held_type, is_instance_field, outside_bases,
};
use super::super::input::django_model_rules;
use super::super::keywords;
use super::super::rule::Choice;
use super::*;

pub fn entity(program: &Program, class: DeclRef) -> Option<Entity> {
    let is_django = |base: &str| {
        base.starts_with("django.")
            && (base.contains(".models.") || base.contains("auth.base_user"))
    };
    let own = || children(program, class).filter(|field| is_instance_field(&program[*field]));
    let calls = || {
        own().filter_map(|field| {
            Some((field, Expr::body_of(program, field).filter(|value| value.call().is_some())?))
        })
    };
    let is_table = Expr::annotations_of(program, class).any(|mark| mark.name() == "table");
    let mut entity = Entity::of_class(program, class);
    let is_model_field =
        |call: Expr<'_>| call.is_from("django.db.models") && !call.name().ends_with("Manager");
    let is_model =
        |base: &str| is_django(base) && (base.ends_with("Model") || base.ends_with("User"));
    if outside_bases(program, class).any(is_model)
        || calls().any(|(_, call)| {
            is_model_field(call) && call.name().ends_with("Field") && !is_expression(program, class)
        })
    {
        calls().for_each(|(field, call)| django_field(&mut entity, field, call));
        child(program, class, "Meta")
            .into_iter()
            .for_each(|meta| django_meta(&mut entity, program, meta));
    } else if is_table {
        for field in all_fields(program, class) {
            Expr::body_of(program, field)
                .into_iter()
                .for_each(|call| sqlmodel_field(&mut entity, field, call));
        }
        table_options(&mut entity, program, class);
    } else if child(program, class, "__tablename__").is_some()
        || calls().any(|(_, call)| is_column(call))
    {
        calls().for_each(|(field, call)| sqlalchemy_field(&mut entity, field, call));
        table_options(&mut entity, program, class);
    } else {
        return None;
    }
    Some(entity)
}

/// A query expression names the type of its result with a field.
fn is_expression(program: &Program, class: DeclRef) -> bool {
    child(program, class, "output_field").is_some()
}

fn django_field(entity: &mut Entity, field: DeclRef, call: Expr<'_>) {
    let (program, kind) = (call.program, call.name());
    let is_relation =
        matches!(kind, "ForeignKey" | "OneToOneField" | "ParentalKey" | "TreeForeignKey");
    if !is_relation && !kind.ends_with("Field") {
        return;
    }
    // The database enforces the length of a `varchar` and the sign of a positive integer.
    let is_stored = |rule: &Rule| match rule {
        Rule::Bound(Measure::Characters, Side::AtMost, _) => {
            kind != "TextField" && call.option("max_length").is_some()
        }
        _ => {
            kind.starts_with("Positive") && *rule == Rule::bound(Measure::Value, Side::AtLeast, 0.0)
        }
    };
    let (mut stored, validated): (Vec<Rule>, Vec<Rule>) =
        django_model_rules(call).into_iter().partition(is_stored);
    if call.flag("unique") == Some(true) || kind == "OneToOneField" {
        stored.push(Rule::UNIQUE);
    }
    if let (true, Some(target), Some(action)) =
        (is_relation, call.arg(0).or(call.option("to")), call.option("on_delete").or(call.arg(1)))
    {
        let target = match target.word() {
            "self" => &entity.name,
            "AUTH_USER_MODEL" | "get_user_model" => "User",
            name => name.rsplit('.').next().unwrap_or(name),
        };
        stored.extend(Rule::on_delete(target, action.name()));
    }
    let only_its_type = validated.iter().all(|rule| matches!(rule, Rule::Is(_) | Rule::Required));
    let is_mentioned = !only_its_type || (!stored.is_empty() && !is_relation);
    entity.add_to_field(program, field, stored, Force::Stored);
    entity.add_to_field(
        program,
        field,
        validated.into_iter().filter(|_| is_mentioned),
        Force::Validated,
    );
}

fn django_meta(entity: &mut Entity, program: &Program, meta: DeclRef) {
    let option = |name: &str| Expr::body_of(program, child(program, meta, name)?);
    if let Some(table) = option("db_table").and_then(Expr::text) {
        entity.table = table.into();
    }
    if let Some(together) = option("unique_together") {
        let is_one_key = together.items().first().is_some_and(|first| first.text().is_some());
        let keys = if is_one_key { vec![together] } else { together.items() };
        keys.into_iter().for_each(|key| entity.add_key(&key.words(), key));
    }
    for constraint in option("constraints").into_iter().flat_map(Expr::items) {
        let condition = constraint.option("condition").or(constraint.option("check"));
        match (constraint.name(), constraint.option("fields"), condition) {
            ("UniqueConstraint", Some(fields), _) => {
                let unique = Rule::Unique { ignores_case: false, condition: condition.map(as_sql) };
                entity.add(&fields.words(), [unique], Force::Stored, place(constraint));
            }
            ("CheckConstraint", _, Some(condition)) => match lookups(condition) {
                Some(rules) => rules.into_iter().for_each(|(field, rule)| {
                    entity.add(&[field], [rule], Force::Stored, place(constraint))
                }),
                None => entity.add(
                    &[],
                    [Rule::Satisfies(condition.source().into())],
                    Force::Stored,
                    place(constraint),
                ),
            },
            _ => {}
        }
    }
}

/// `Q(price__gte=0, kind__in=[…])`
fn lookups(condition: Expr<'_>) -> Option<Vec<(String, Rule)>> {
    let rule = |(key, value): (&str, Expr<'_>)| {
        let (field, lookup) = key.split_once("__")?;
        Some((field.to_owned(), keywords::valued(lookup, value, Measure::Value)?))
    };
    let is_plain = condition.name() == "Q" && condition.arg(0).is_none();
    is_plain.then(|| condition.options().into_iter().map(rule).collect())?
}

fn is_column(call: Expr<'_>) -> bool {
    let is_orm = || {
        call.is_from("sqlalchemy")
            || call.receiver().is_some_and(|namespace| matches!(namespace.name(), "db" | "sa"))
    };
    call.name() == "mapped_column" || (call.name() == "Column" && is_orm())
}

fn sqlalchemy_field(entity: &mut Entity, field: DeclRef, call: Expr<'_>) {
    let program = call.program;
    if matches!(call.name(), "relationship" | "Relationship") {
        let cascade = call.option("cascade").and_then(Expr::text).unwrap_or("");
        let owns = cascade.split(',').any(|word| matches!(word.trim(), "all" | "delete"))
            || call.flag("cascade_delete") == Some(true);
        let held =
            held_type(&program.type_of_decl(field)).map(|(class, _)| program[class].name.as_str());
        let target = call.arg(0).map(Expr::word).or(held).unwrap_or(&program[field].name).into();
        return entity.add_to_field(
            program,
            field,
            owns.then_some(Rule::Owns { target }),
            Force::Stored,
        );
    }
    if !matches!(call.name(), "Column" | "mapped_column") {
        return;
    }
    let name = &program[field].name;
    entity.name_column(name, call.arg(0).and_then(Expr::text));
    let mut rules = Vec::from_iter((call.flag("unique") == Some(true)).then_some(Rule::UNIQUE));
    rules.extend((call.flag("nullable") == Some(false)).then_some(Rule::Required));
    for part in call.args() {
        match part.name() {
            "String" | "Unicode" | "VARCHAR" => {
                let length = part.arg(0).or(part.option("length")).and_then(Expr::number);
                entity.add_length(name, length, (place(call).0, program[field].line));
            }
            "Enum" => {
                let listed = || part.args().map(|value| value.text().map(Choice::plain)).collect();
                rules.extend(part.arg(0).and_then(Expr::choices).or_else(listed).map(Rule::OneOf));
            }
            "ForeignKey" => rules.extend(foreign_key(part.arg(0), part)),
            "CheckConstraint" => part
                .arg(0)
                .and_then(Expr::text)
                .into_iter()
                .for_each(|sql| entity.add_check(sql, part)),
            _ => {}
        }
    }
    entity.add_to_field(program, field, rules, Force::Stored);
}

/// `column` is `"users.id"` or `User.id`, and `options` has the `ondelete`.
fn foreign_key(column: Option<Expr<'_>>, options: Expr<'_>) -> Option<Rule> {
    let column = column?;
    let table = column.text().unwrap_or(column.source()).rsplit('.').nth(1)?;
    Rule::on_delete(table, options.option("ondelete")?.word())
}

fn sqlmodel_field(entity: &mut Entity, field: DeclRef, call: Expr<'_>) {
    sqlalchemy_field(entity, field, call.option("sa_column").unwrap_or(call));
    if call.name() == "Field" {
        let is_stored =
            |rule: &Rule| matches!(rule, Rule::Bound(Measure::Characters, Side::AtMost, _));
        let (mut stored, validated): (Vec<Rule>, Vec<Rule>) =
            keywords::options(call, Measure::Value).partition(is_stored);
        stored.extend((call.flag("unique") == Some(true)).then_some(Rule::UNIQUE));
        stored.extend(foreign_key(call.option("foreign_key"), call));
        entity.add_to_field(call.program, field, stored, Force::Stored);
        entity.add_to_field(call.program, field, validated, Force::Validated);
    }
}

fn table_options(entity: &mut Entity, program: &Program, class: DeclRef) {
    let option = |name: &str| Expr::body_of(program, child(program, class, name)?);
    if let Some(table) = option("__tablename__").and_then(Expr::text) {
        entity.table = table.into();
    }
    for item in option("__table_args__").into_iter().flat_map(Expr::items) {
        let columns = |skipped: usize| {
            let name = |column: Expr<'_>| {
                column
                    .text()
                    .or(column.call().is_some().then_some(""))
                    .unwrap_or(column.name())
                    .to_owned()
            };
            item.args().skip(skipped).map(name).collect::<Vec<_>>()
        };
        let is_whole = !item.options().iter().any(|(name, _)| name.ends_with("_where"));
        match item.name() {
            "UniqueConstraint" | "PrimaryKeyConstraint" => entity.add_key(&columns(0), item),
            "Index" if item.flag("unique") == Some(true) && is_whole => {
                entity.add_key(&columns(1), item)
            }
            "CheckConstraint" => item
                .arg(0)
                .and_then(Expr::text)
                .into_iter()
                .for_each(|sql| entity.add_check(sql, item)),
            _ => {}
        }
    }
    let key_column = |field: DeclRef| {
        Expr::body_of(program, field)
            .filter(|call| call.flag("primary_key") == Some(true))
            .map(|call| (program[field].name.to_string(), call))
    };
    let (key, columns): (Vec<String>, Vec<Expr<'_>>) =
        children(program, class).filter_map(key_column).unzip();
    if key.len() > 1 && !key.iter().any(|column| column == "id") {
        entity.add_key(&key, columns[0]);
    }
    if let Some(version) = option("__mapper_args__").and_then(|args| args.option("version_id_col"))
    {
        entity.add(&[version.name().into()], [Rule::Version], Force::Stored, place(version));
    }
}

/// `Q(owner__isnull=True)` as `owner IS NULL`. Any other condition stays as it is written.
fn as_sql(condition: Expr) -> String {
    let test = |(lookup, value): (&str, Expr)| match (lookup.split_once("__"), value.truth()) {
        (Some((field, "isnull")), Some(true)) => Some(format!("{field} IS NULL")),
        (Some((field, "isnull")), Some(false)) => Some(format!("{field} IS NOT NULL")),
        (None, _) => Some(format!("{lookup} = {}", value.source())),
        _ => None,
    };
    let tests: Option<Vec<String>> = condition.options().into_iter().map(test).collect();
    let is_plain = condition.name() == "Q" && condition.args().next().is_none();
    let tests = tests.filter(|all| is_plain && !all.is_empty());
    tests.map_or_else(|| condition.source().to_owned(), |all| all.join(" AND "))
}
