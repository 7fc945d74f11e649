//! The constraints on stored entities, from ORM models, Prisma schemas and SQL.

mod builders;
mod classes;
mod invariant;
mod migrations;
mod named_queries;
mod prisma;
mod python;
mod sql;
mod table;
mod tags;

pub use invariant::Invariant;
pub use named_queries::NamedQueries;
pub use sql::expressions::{
    Operator as SqlOperator, Value as SqlValue, condition as sql_condition,
};
pub use sql::statements::{Statement, starts_statement, statements};
pub use table::{FieldDefault, Table, tables};

use super::expr::Expr;
use super::rule::{Action, Measure, Rule, Side, plain_key};
use crate::ir::{DeclKind, Language};
use crate::link::{DeclRef, FileId, Program};
use crate::load::Role;
use crate::words::{singular, split};
use rustc_hash::FxHashMap;

struct Entity {
    name: String,
    table: String,
    /// Where it is declared.
    path: String,
    decl: Option<DeclRef>,
    /// The declaration around the call that defines it, where no class does.
    holder: Option<DeclRef>,
    /// The fields whose columns have other names, by the `field_key` of the column.
    columns: FxHashMap<String, String>,
    /// Those that no class declares.
    fields: Vec<String>,
    /// A field and what it refers to, where nothing says what a deletion does.
    links: Vec<(String, String)>,
    constraints: Vec<Constraint>,
    defaults: Vec<FieldDefault>,
}

#[derive(Clone)]
struct Constraint {
    /// Several for a composite key; for a condition, those that it reads.
    fields: Vec<String>,
    rule: Rule,
    force: Force,
    path: String,
    line: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Force {
    /// The store itself refuses a breach.
    Stored,
    /// Likewise, but it is only part of a column's type: worth a mention, never a block.
    Incidental,
    /// It binds only when the library's validation runs.
    Validated,
}

impl Entity {
    fn new(name: &str, path: &str) -> Self {
        let (name, table) = (name.into(), name.into());
        Entity {
            name,
            table,
            path: path.into(),
            decl: None,
            holder: None,
            columns: FxHashMap::default(),
            fields: Vec::new(),
            links: Vec::new(),
            constraints: Vec::new(),
            defaults: Vec::new(),
        }
    }

    fn of_class(program: &Program, class: DeclRef) -> Self {
        Entity {
            decl: Some(class),
            ..Entity::new(&program[class].name, &program[class.file].source.path)
        }
    }

    fn add(
        &mut self,
        fields: &[String],
        rules: impl IntoIterator<Item = Rule>,
        force: Force,
        (path, line): (&str, u32),
    ) {
        let constraint =
            |rule| Constraint { fields: fields.to_vec(), rule, force, path: path.into(), line };
        self.constraints.extend(rules.into_iter().map(constraint));
    }

    fn add_default(&mut self, field: &str, value: &str, (path, line): (&str, u32)) {
        self.defaults.push(FieldDefault {
            field: field.into(),
            value: value.into(),
            path: path.into(),
            line,
        });
    }

    fn add_to_field(
        &mut self,
        program: &Program,
        field: DeclRef,
        rules: impl IntoIterator<Item = Rule>,
        force: Force,
    ) {
        let place = (program[field.file].source.path.as_str(), program[field].line);
        self.add(&[program[field].name.to_string()], rules, force, place);
    }

    fn add_key(&mut self, fields: &[String], at: Expr<'_>) {
        if !fields.is_empty() && fields.iter().all(|field| !field.is_empty()) {
            self.add(fields, [Rule::UNIQUE], Force::Stored, place(at));
        }
    }

    /// An SQL condition that the code gives as a string.
    fn add_check(&mut self, condition: &str, at: Expr<'_>) {
        for (fields, rule) in sql::check_rules(condition) {
            self.add(&fields, [rule], Force::Stored, place(at));
        }
    }

    /// The length in a column's type. The customary 255 is nobody's decision.
    fn add_length(&mut self, field: &str, length: Option<f64>, place: (&str, u32)) {
        let force = if length == Some(255.0) { Force::Incidental } else { Force::Stored };
        self.add(&[field.into()], length.map(longest), force, place);
    }

    fn name_column(&mut self, field: &str, column: Option<&str>) {
        self.fields.push(field.into());
        self.columns.insert(field_key(column.unwrap_or(field)), field.into());
    }

    /// Takes over the constraints of its table. The table is right where the two disagree.
    fn absorb(&mut self, table: Entity) {
        self.links.extend(table.links);
        for mut constraint in table.constraints {
            self.rename_columns(&mut constraint);
            let same_fields =
                |own: &&mut Constraint| key_of(&own.fields) == key_of(&constraint.fields);
            let mut own = self.constraints.iter_mut().filter(same_fields);
            match own.find(|own| own.rule.is_same_kind(&constraint.rule)) {
                Some(own) if own.rule.key() == constraint.rule.key() => {
                    if own.force == Force::Validated {
                        own.force = Force::Stored;
                    }
                }
                Some(own)
                    if own.force == Force::Validated && constraint.force == Force::Incidental => {}
                Some(own) if own.force != Force::Validated => *own = constraint,
                _ => self.constraints.push(constraint),
            }
        }
    }

    fn rename_columns(&self, constraint: &mut Constraint) {
        for field in &mut constraint.fields {
            if let Some(name) = self.columns.get(&field_key(field)) {
                field.clone_from(name);
            }
        }
    }
}

fn place(expr: Expr<'_>) -> (&str, u32) {
    (&expr.program[expr.at.file].source.path, expr.line())
}

fn longest(length: f64) -> Rule {
    Rule::bound(Measure::Characters, Side::AtMost, length)
}

/// The same for `author`, `authorId` and `author_id`.
fn field_key(field: &str) -> String {
    let mut words = split(field);
    if words.len() > 1 && words.last().is_some_and(|last| last == "id") {
        words.pop();
    }
    words.concat()
}

fn key_of(fields: &[String]) -> Vec<String> {
    let mut keys: Vec<String> = fields.iter().map(|field| field_key(field)).collect();
    keys.sort();
    keys
}

/// The same for `OrderLine` and `order_lines`.
pub fn table_key(table: &str) -> String {
    let words = split(table);
    let is_marked = words.len() > 1 && matches!(words[0].as_str(), "t" | "tb" | "tbl");
    plain_key(&singular(&words[usize::from(is_marked)..].join(" ")))
}

pub fn invariants(program: &Program) -> Vec<Invariant> {
    entities(program).iter().flat_map(invariant::of_entity).collect()
}

fn entities(program: &Program) -> Vec<Entity> {
    let mut entities: Vec<Entity> =
        model_files(program).flat_map(|file| models(program, file)).collect();
    let schemas = prisma::entities(program);
    let tables = sql::entities(program, !schemas.is_empty());
    entities.extend(schemas);
    for entity in &mut entities {
        let mut constraints = std::mem::take(&mut entity.constraints);
        constraints.iter_mut().for_each(|constraint| entity.rename_columns(constraint));
        entity.constraints = constraints;
    }
    merge_tables(program, &mut entities, tables);
    name_targets(&mut entities);
    entities
}

/// Migrations hold old copies of the models.
fn model_files(program: &Program) -> impl Iterator<Item = FileId> {
    program.file_ids().filter(|file| {
        let source = &program[*file].source;
        source.role == Role::Production
            && !source.path.contains("migration")
            && !source.path.contains("alembic/")
    })
}

fn classes(program: &Program, file: FileId) -> impl Iterator<Item = DeclRef> {
    let decls = program[file].facts.decl_ids().map(move |decl| file.decl(decl));
    decls.filter(|decl| program[*decl].kind == DeclKind::Class && !program.is_test(*decl))
}

fn models(program: &Program, file: FileId) -> Vec<Entity> {
    let language = program[file].source.language;
    let read = match language {
        Language::TypeScript => classes::typescript_entity,
        Language::Python => python::entity,
        Language::Java => classes::java_entity,
        Language::Go => tags::gorm_entity,
        Language::Rust => tags::rust_entity,
    };
    let mut entities: Vec<Entity> =
        classes(program, file).filter_map(|class| read(program, class)).collect();
    if language == Language::TypeScript {
        entities.extend(builders::entities(program, file));
    }
    entities
}

/// Each table joins the nearest model of it; without one, it takes the nearest type of its name.
fn merge_tables(program: &Program, entities: &mut Vec<Entity>, tables: Vec<Entity>) {
    if tables.is_empty() {
        return;
    }
    let mut models: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (index, entity) in entities.iter().enumerate() {
        models.entry(table_key(&entity.table)).or_default().push(index);
    }
    let mut types: FxHashMap<String, Vec<DeclRef>> = FxHashMap::default();
    for class in model_files(program).flat_map(|file| classes(program, file)) {
        types.entry(plain_key(&program[class].name)).or_default().push(class);
    }
    for mut table in tables {
        let key = table_key(&table.table);
        let nearness =
            |path: &str| path.bytes().zip(table.path.bytes()).take_while(|(a, b)| a == b).count();
        let model = models
            .get(&key)
            .and_then(|all| all.iter().rev().max_by_key(|index| nearness(&entities[**index].path)));
        if let Some(index) = model {
            entities[*index].defaults.append(&mut table.defaults);
            entities[*index].absorb(table);
            continue;
        }
        let namesakes = types.get(&key).into_iter().flatten();
        table.decl =
            namesakes.rev().max_by_key(|class| nearness(&program[class.file].source.path)).copied();
        table.name = table.decl.map_or(table.name, |class| program[class].name.to_string());
        entities.push(table);
    }
}

/// Calls the target of each reference by its entity's name, and drops a cascade that both of its
/// ends declare from the end that holds the other.
fn name_targets(entities: &mut [Entity]) {
    let names: FxHashMap<String, String> = entities
        .iter()
        .rev()
        .map(|entity| (table_key(&entity.table), entity.name.clone()))
        .collect();
    let mut cascades = rustc_hash::FxHashSet::default();
    for entity in entities.iter_mut() {
        for constraint in &mut entity.constraints {
            if let Rule::OnDelete { target, action } = &mut constraint.rule {
                names.get(&table_key(target)).into_iter().for_each(|name| target.clone_from(name));
                if *action == Action::Cascade {
                    cascades.insert((table_key(target), table_key(&entity.name)));
                }
            }
        }
    }
    for Entity { name, constraints, .. } in entities {
        constraints.retain(|constraint| match &constraint.rule {
            Rule::Owns { target } => !cascades.contains(&(table_key(name), table_key(target))),
            _ => true,
        });
    }
}
