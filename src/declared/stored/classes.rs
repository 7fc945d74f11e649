//! Entities that annotations describe: JPA, JDO, Spring Data, TypeORM and NestJS's Mongoose
//! schemas.

use super::super::fields::{all_fields, held_type, imports};
use super::super::input::bean_rules;
use super::*;
use crate::ir::NodeKind;

pub fn java_entity(program: &Program, class: DeclRef) -> Option<Entity> {
    let marks = Expr::annotations_of(program, class);
    let is_entity = |mark: Expr<'_>| {
        matches!(mark.name(), "Entity" | "PersistenceCapable" | "Document" | "Table" | "TableName")
    };
    marks.clone().any(is_entity).then_some(())?;
    let mut entity = Entity::of_class(program, class);
    for mark in marks {
        let table = match mark.name() {
            "Table" | "TableName" => mark.option("name").or(mark.option("value")).or(mark.arg(0)),
            _ => mark.option("table"),
        };
        table
            .and_then(Expr::text)
            .into_iter()
            .for_each(|table| entity.table = table.replace(['"', '`'], ""));
        let nested = ["uniqueConstraints", "indexes", "value"]
            .into_iter()
            .filter_map(|name| mark.option(name));
        nested
            .chain(mark.args())
            .flat_map(Expr::items)
            .chain([mark])
            .for_each(|mark| java_key(&mut entity, mark));
    }
    let fields = all_fields(program, class);
    fields.iter().for_each(|field| java_field(&mut entity, program, *field));
    composite_key(&mut entity, program, &fields, "Id");
    Some(entity)
}

fn java_key(entity: &mut Entity, mark: Expr<'_>) {
    let columns = match mark.name() {
        "UniqueConstraint" => mark.option("columnNames").map(Expr::words),
        "Unique" => mark.option("members").map(Expr::words),
        "Index" if mark.flag("unique") == Some(true) => {
            let first_word =
                |column: &str| column.split_whitespace().next().unwrap_or("").to_owned();
            let listed = mark
                .option("columnList")
                .and_then(Expr::text)
                .map(|list| list.split(',').map(first_word).collect());
            listed.or(mark.option("members").map(Expr::words))
        }
        "Check" | "CheckConstraint" => {
            let condition =
                mark.option("constraints").or(mark.option("constraint")).and_then(Expr::text);
            return condition.into_iter().for_each(|sql| entity.add_check(sql, mark));
        }
        _ => None,
    };
    entity.add_key(&columns.unwrap_or_default(), mark);
}

fn java_field(entity: &mut Entity, program: &Program, field: DeclRef) {
    let marks = Expr::annotations_of(program, field);
    if program[field].annotations.is_empty()
        || marks.clone().any(|mark| matches!(mark.name(), "Transient" | "NotPersistent"))
    {
        return;
    }
    let (name, ty) = (&program[field].name, program.type_of_decl(field));
    let target = held_type(&ty).map_or("", |(class, _)| &program[class].name);
    let mut rules = Vec::new();
    for mark in marks.clone() {
        match mark.name() {
            "Column" | "JoinColumn" | "Indexed" | "Index" => {
                if mark.name().ends_with("Column") {
                    entity.name_column(name, mark.option("name").and_then(Expr::text));
                }
                rules.extend((mark.flag("unique") == Some(true)).then_some(Rule::UNIQUE));
                rules.extend(
                    (mark.flag("nullable").or(mark.flag("allowsNull")) == Some(false))
                        .then_some(Rule::Required),
                );
                entity.add_length(
                    name,
                    mark.option("length").and_then(Expr::number),
                    (place(mark).0, program[field].line),
                );
            }
            "Unique" => rules.push(Rule::UNIQUE),
            "Version" => rules.push(Rule::Version),
            "OnDelete" | "ForeignKey" => {
                let action =
                    mark.option("action").or(mark.option("deleteAction")).map_or("", Expr::name);
                match held_type(&ty) {
                    Some((_, true)) => {}
                    _ => rules.extend(Rule::on_delete(target, action)),
                }
            }
            "OneToMany" | "OneToOne" => {
                let cascades = mark.option("cascade").map_or(Vec::new(), Expr::words);
                let owns = cascades.iter().any(|kind| kind == "ALL" || kind == "REMOVE")
                    || mark.flag("orphanRemoval") == Some(true);
                rules.extend(owns.then(|| Rule::Owns { target: target.into() }));
            }
            _ => java_key(entity, mark),
        }
    }
    entity.add_to_field(program, field, rules, Force::Stored);
    entity.add_to_field(program, field, bean_rules(marks, &ty), Force::Validated);
}

fn composite_key(entity: &mut Entity, program: &Program, fields: &[DeclRef], mark: &str) {
    let marked = |field: &DeclRef| {
        let found =
            Expr::annotations_of(program, *field).find(|annotation| annotation.name() == mark)?;
        Some((program[*field].name.to_string(), found))
    };
    let (key, marks): (Vec<String>, Vec<Expr<'_>>) = fields.iter().filter_map(marked).unzip();
    if key.len() > 1 {
        entity.add_key(&key, marks[0]);
    }
}

pub fn typescript_entity(program: &Program, class: DeclRef) -> Option<Entity> {
    let marks = Expr::annotations_of(program, class);
    let mark = marks.clone().find(|mark| match mark.name() {
        "Entity" | "ChildEntity" => true,
        "Schema" => imports(program, class.file, "mongoose"),
        name => name == "Table" && imports(program, class.file, "sequelize"),
    })?;
    let mut entity = Entity::of_class(program, class);
    let table = mark
        .arg(0)
        .and_then(Expr::text)
        .or_else(|| mark.option("name").or(mark.option("tableName"))?.text());
    table.into_iter().for_each(|table| entity.table = table.into());
    for mark in marks {
        let columns = mark.args().find_map(|arg| {
            arg.result().or(matches!(arg.kind(), NodeKind::List(_)).then_some(arg))
        });
        let columns = columns.or(mark.option("properties")).map_or(Vec::new(), Expr::words);
        typeorm_constraint(&mut entity, &columns, mark);
    }
    let fields = all_fields(program, class);
    for field in &fields {
        Expr::annotations_of(program, *field)
            .for_each(|mark| typescript_field(&mut entity, *field, mark));
    }
    composite_key(&mut entity, program, &fields, "PrimaryColumn");
    Some(entity)
}

/// `@Unique`, `@Index` or `@Check`, on a class or a field.
fn typeorm_constraint(entity: &mut Entity, columns: &[String], mark: Expr<'_>) {
    match mark.name() {
        "Check" => mark
            .args()
            .last()
            .and_then(Expr::text)
            .into_iter()
            .for_each(|sql| entity.add_check(sql, mark)),
        "Unique" | "Index"
            if !columns.is_empty()
                && (mark.name() == "Unique" || mark.flag("unique") == Some(true)) =>
        {
            let condition = mark
                .option("where")
                .map(|condition| condition.text().unwrap_or(condition.source()).into());
            entity.add(
                columns,
                [Rule::Unique { ignores_case: false, condition }],
                Force::Stored,
                place(mark),
            );
        }
        _ => {}
    }
}

fn typescript_field(entity: &mut Entity, field: DeclRef, mark: Expr<'_>) {
    let (program, name) = (mark.program, mark.program[field].name.to_string());
    match mark.name() {
        "Column" | "Property" => {
            entity.name_column(&name, mark.option("name").and_then(Expr::text));
            entity.add_length(&name, mark.option("length").and_then(Expr::number), place(mark));
            let choices = mark.option("enum").and_then(Expr::choices).map(Rule::OneOf);
            let unique = (mark.flag("unique") == Some(true)).then_some(Rule::UNIQUE);
            entity.add(&[name], choices.into_iter().chain(unique), Force::Stored, place(mark));
        }
        "Prop" => builders::mongoose_field(entity, &name, mark, place(mark)),
        "ManyToOne" | "OneToOne" => {
            let target = mark.arg(0).map_or("", |target| target.result().unwrap_or(target).word());
            let rule =
                mark.option("onDelete").and_then(|action| Rule::on_delete(target, action.word()));
            // On the side without the column, the option does nothing.
            let holds_column = mark.name() == "ManyToOne"
                || Expr::annotations_of(program, field).any(|other| other.name() == "JoinColumn");
            entity.add(&[name], rule.filter(|_| holds_column), Force::Stored, place(mark));
        }
        _ => typeorm_constraint(entity, &[name], mark),
    }
}
