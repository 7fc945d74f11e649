//! Entities that calls define: Mongoose schemas, Sequelize models and Drizzle tables.

use super::super::fields::imports;
use super::super::keywords;
use super::*;
use crate::ir::NodeKind;
use crate::words::capitalize;

pub fn entities(program: &Program, file: FileId) -> Vec<Entity> {
    let (has_mongoose, has_drizzle) =
        (imports(program, file, "mongoose"), imports(program, file, "drizzle-orm"));
    // A Sequelize model often gets the library as a parameter.
    let has_sequelize = program[file].source.text.contains("equelize");
    if !(has_mongoose || has_drizzle || has_sequelize) {
        return Vec::new();
    }
    let nodes = program[file].facts.node_ids().map(|node| Expr::new(program, file, node));
    let calls: Vec<Expr<'_>> = nodes.filter(|expr| expr.call().is_some()).collect();
    let entity = |call: &Expr<'_>| match call.name() {
        "model" if has_mongoose => mongoose(*call),
        "define" if has_sequelize => sequelize(call.arg(0)?.text()?, call.arg(1)?, call.arg(2)),
        "init" if has_sequelize => {
            let class = call
                .receiver()?
                .decl()
                .or_else(|| program.class_of(file.decl(program[call.at].owner)))?;
            let entity = sequelize(&program[class].name, call.arg(0)?, call.arg(1))?;
            Some(Entity { decl: Some(class), ..entity })
        }
        "pgTable" | "mysqlTable" | "sqliteTable" if has_drizzle => drizzle(*call),
        _ => None,
    };
    let held = |call: &Expr<'_>| {
        let mut entity = entity(call)?;
        add_defaults(&mut entity, *call);
        Some(Entity { holder: Some(file.decl(program[call.at].owner)), ..entity })
    };
    calls.iter().filter_map(held).collect()
}

/// A default is an option of a field, or a call in the chain that builds it.
fn add_defaults(entity: &mut Entity, definition: Expr<'_>) {
    let schemas = definition.args().map(|it| it.value().arg(0).unwrap_or(it));
    for (key, field) in schemas.flat_map(Expr::properties) {
        let mut chain = std::iter::successors(Some(field), |it| it.receiver());
        let chained = chain.find(|it| it.name() == "default").and_then(|it| it.arg(0));
        let given =
            chained.or_else(|| field.option("default")).or_else(|| field.option("defaultValue"));
        if let Some((name, value)) = key.text().zip(given.and_then(Expr::state)) {
            entity.add_default(name, &value.name, place(key));
        }
    }
}

/// `model("User", schema)`
fn mongoose(model: Expr<'_>) -> Option<Entity> {
    let schema = model.arg(1)?.value();
    let mut entity = Entity::new(&capitalize(model.arg(0)?.text()?), place(schema).0);
    for (key, options) in schema.arg(0).filter(|_| schema.name() == "Schema")?.properties() {
        entity.fields.extend(key.text().map(str::to_owned));
        if let Some(name) = key.text().filter(|_| options.option("type").is_some()) {
            mongoose_field(&mut entity, name, options, place(key));
        }
    }
    let calls =
        schema.facts().node_ids().map(|node| schema.to(node)).filter(|call| call.call().is_some());
    for index in calls.filter(|call| call.name() == "index" && call.flag("unique") == Some(true)) {
        let is_ours = index.receiver().is_some_and(|receiver| receiver.value().at == schema.at);
        if is_ours && index.option("partialFilterExpression").is_none() {
            let keys = index.arg(0).map_or(Vec::new(), Expr::options);
            entity.add_key(
                &keys.into_iter().map(|(key, _)| key.to_owned()).collect::<Vec<_>>(),
                index,
            );
        }
    }
    Some(entity)
}

/// A value may come with its message: `min: [0, "too low"]`.
pub fn mongoose_field(entity: &mut Entity, name: &str, options: Expr<'_>, place: (&str, u32)) {
    let mut rules = Vec::new();
    for (key, value) in options.options() {
        let first = value.items().first().copied().unwrap_or(value);
        match key {
            "unique" if first.truth() == Some(true) => {
                entity.add(&[name.into()], [Rule::UNIQUE], Force::Stored, place)
            }
            "required" if first.truth() == Some(true) => rules.push(Rule::Required),
            "enum" => rules.extend(
                value
                    .option("values")
                    .filter(|_| value.call().is_none())
                    .unwrap_or(value)
                    .choices()
                    .map(Rule::OneOf),
            ),
            _ => rules.extend(keywords::valued(key, first, Measure::Value)),
        }
    }
    entity.add(&[name.into()], rules, Force::Validated, place);
}

fn sequelize(name: &str, attributes: Expr<'_>, options: Option<Expr<'_>>) -> Option<Entity> {
    let mut entity = Entity::new(&capitalize(name), place(attributes).0);
    let attributes = Some(attributes.properties()).filter(|attributes| !attributes.is_empty())?;
    let mut shared_keys: Vec<(&str, Vec<String>, Expr<'_>)> = Vec::new();
    for (key, attribute) in attributes {
        let Some(field) = key.text() else { continue };
        sequelize_field(&mut entity, field, attribute, place(key));
        if let Some(shared) = attribute.option("unique").and_then(Expr::text) {
            match shared_keys.iter_mut().find(|(name, ..)| *name == shared) {
                Some((_, fields, _)) => fields.push(field.into()),
                None => shared_keys.push((shared, vec![field.into()], key)),
            }
        }
    }
    shared_keys.into_iter().for_each(|(_, fields, at)| entity.add_key(&fields, at));
    let option = |name: &str| options?.option(name);
    option("tableName")
        .and_then(Expr::text)
        .into_iter()
        .for_each(|table| entity.table = table.into());
    for index in option("indexes").into_iter().flat_map(Expr::items) {
        if index.flag("unique") == Some(true) && index.option("where").is_none() {
            entity.add_key(&index.option("fields").map_or(Vec::new(), Expr::words), index);
        }
    }
    Some(entity)
}

fn sequelize_field(entity: &mut Entity, field: &str, attribute: Expr<'_>, place: (&str, u32)) {
    let ty = attribute.option("type").unwrap_or(attribute);
    entity.name_column(field, attribute.option("field").and_then(Expr::text));
    let mut stored = Vec::new();
    match ty.name() {
        "STRING" => entity.add_length(field, ty.arg(0).and_then(Expr::number), place),
        "ENUM" => {
            let listed = attribute
                .option("values")
                .or(ty.option("values"))
                .or(ty.arg(0))
                .and_then(Expr::choices);
            stored
                .extend(listed.or_else(|| ty.args().map(Expr::choice).collect()).map(Rule::OneOf));
        }
        _ => {}
    }
    let is_unique =
        |unique: Expr<'_>| unique.truth() == Some(true) || unique.option("msg").is_some();
    stored.extend(attribute.option("unique").is_some_and(is_unique).then_some(Rule::UNIQUE));
    stored.extend((attribute.flag("allowNull") == Some(false)).then_some(Rule::Required));
    let target = attribute.option("references").and_then(|reference| reference.option("model"));
    stored.extend(
        target
            .zip(attribute.option("onDelete"))
            .and_then(|(to, action)| Rule::on_delete(to.word(), action.word())),
    );
    entity.add(&[field.into()], stored, Force::Stored, place);
    let validators = attribute.option("validate").map_or(Vec::new(), Expr::options);
    entity.add(
        &[field.into()],
        validators.into_iter().flat_map(sequelize_validator),
        Force::Validated,
        place,
    );
}

fn sequelize_validator((name, value): (&str, Expr<'_>)) -> Vec<Rule> {
    let args = value.option("args").unwrap_or(value).items();
    let rule = |name, index: usize, measure| keywords::valued(name, *args.get(index)?, measure);
    match name {
        _ if value.truth() == Some(false) || matches!(value.kind(), NodeKind::Function(_)) => {
            Vec::new()
        }
        "len" => [rule("min", 0, Measure::Characters), rule("max", 1, Measure::Characters)]
            .into_iter()
            .flatten()
            .collect(),
        "is" => Vec::from_iter(rule("matches", 0, Measure::Value)),
        _ => Vec::from_iter(rule(name, 0, Measure::Value).or_else(|| keywords::bare(name))),
    }
}

/// The calls of `a().b().c()`, last first.
fn chain(last: Expr<'_>) -> impl Iterator<Item = Expr<'_>> {
    std::iter::successors(Some(last.value()), |call| call.receiver())
        .filter(|call| call.call().is_some())
}

/// The same, first first.
pub fn calls_of(last: Expr<'_>) -> Vec<Expr<'_>> {
    let calls = std::iter::successors(Some(last), |call| call.receiver());
    let mut calls: Vec<Expr<'_>> = calls.take_while(|call| call.call().is_some()).collect();
    calls.reverse();
    calls
}

fn drizzle(table: Expr<'_>) -> Option<Entity> {
    let name = table.arg(0)?.text()?;
    let mut entity =
        Entity { table: name.into(), ..Entity::new(&sql::type_name(name), place(table).0) };
    for (key, column) in table.arg(1)?.properties() {
        let Some(field) = key.text() else { continue };
        let mut rules = Vec::new();
        for call in chain(column) {
            match call.name() {
                "unique" => rules.push(Rule::UNIQUE),
                "notNull" => rules.push(Rule::Required),
                "references" => {
                    let target = call.arg(0).and_then(Expr::result).and_then(Expr::receiver);
                    let target =
                        target.map(|table| table.value().arg(0).map_or(table.name(), Expr::word));
                    rules.extend(
                        target
                            .zip(call.option("onDelete"))
                            .and_then(|(to, action)| Rule::on_delete(to, action.word())),
                    );
                }
                "varchar" => entity.add_length(
                    field,
                    call.option("length").and_then(Expr::number),
                    place(key),
                ),
                "mysqlEnum" => {
                    rules.extend(call.args().last().and_then(Expr::choices).map(Rule::OneOf))
                }
                _ => {
                    let maker = call
                        .call()
                        .map(|made| call.to(made.callee).value())
                        .filter(|maker| maker.name() == "pgEnum");
                    rules.extend(maker.and_then(|maker| maker.arg(1)?.choices()).map(Rule::OneOf));
                }
            }
        }
        entity.name_column(field, chain(column).last().and_then(|first| first.arg(0)?.text()));
        entity.add(&[field.into()], rules, Force::Stored, place(key));
    }
    let extras = table.arg(2).and_then(Expr::result);
    let extras = extras
        .into_iter()
        .flat_map(|all| all.properties().into_iter().map(|(_, value)| value).chain(all.items()));
    extras.for_each(|extra| drizzle_key(&mut entity, extra));
    Some(entity)
}

fn drizzle_key(entity: &mut Entity, extra: Expr<'_>) {
    let named = |name: &str| chain(extra).find(|call| call.name() == name);
    let columns: Vec<Expr<'_>> =
        match (named("primaryKey"), named("unique").or(named("uniqueIndex")), named("on")) {
            (Some(key), ..) => {
                key.option("columns").map_or_else(|| key.args().collect(), Expr::items)
            }
            (_, Some(_), Some(on)) if named("where").is_none() => on.args().collect(),
            _ => return,
        };
    if columns.iter().all(|column| column.call().is_none()) {
        entity.add_key(
            &columns.iter().map(|column| column.name().to_owned()).collect::<Vec<_>>(),
            extra,
        );
    }
}
