//! What the common data-access libraries return: Spring Data, JPA, Django, SQLAlchemy, TypeORM,
//! Sequelize, Mongoose, sqlx and Diesel. The result's type is how an entity gets its name.

use super::{Use, last};
use crate::ir::Language;
use crate::link::Type;
use std::sync::Arc;

/// Stands for any query, manager or result set whose own type the source does not name.
const QUERY: &str = "Query";

pub fn query(row: Type) -> Type {
    Type::External(QUERY.into(), Arc::new([row]))
}

/// The entity of a repository, query or page.
pub fn rows_of(store: &Type) -> Option<Type> {
    let Type::External(name, args) = store else { return None };
    let is_store = *name == QUERY
        || name.ends_with("Repository")
        || name.ends_with("QueryBuilder")
        || matches!(&**name, "sqlalchemy.orm.Query" | "mongoose.Model")
        || matches!(
            last(name),
            "QuerySet"
                | "Manager"
                | "Select"
                | "ScalarResult"
                | "Page"
                | "Slice"
                | "TypedQuery"
                | "JpaSpecificationExecutor"
        );
    args.first().filter(|_| is_store).cloned()
}

/// `Order.objects` and `Order.query`, on a class that does not declare them.
pub fn model_member(language: Language, instance: &Type, name: &str) -> Option<Type> {
    let is_manager = matches!(name, "objects" | "query" | "_default_manager");
    (language == Language::Python && is_manager).then(|| query(instance.clone()))
}

/// Functions and constructors that are given the entity's class.
pub fn store_function(call: &Use<'_>) -> Option<Type> {
    let name = last(call.name);
    if call.language == Language::Rust {
        let row = call.class_arg().or_else(|| call.type_args.last().cloned());
        return row.filter(|_| name.starts_with("query_as")).map(query);
    }
    let entity = call.class_arg().or_else(|| rows_of(&call.arg(0)))?;
    match name {
        "get_object_or_404" | "aget_object_or_404" => Some(entity),
        "get_list_or_404" => Some(Type::list(entity)),
        "select" | "getRepository" => Some(query(entity)),
        _ => None,
    }
}

pub fn store_result(receiver: &Type, call: &Use<'_>) -> Option<Type> {
    match receiver {
        Type::Class(model) => class_method(model, call),
        _ => match rows_of(receiver.present()) {
            Some(row) => query_method(row, call),
            None => session_method(call),
        },
    }
}

/// What a class inherits from an outside base, or the language gives it.
fn class_method(model: &Type, call: &Use<'_>) -> Option<Type> {
    use Language::*;
    let model = model.clone();
    Some(match (call.language, call.name) {
        (
            Python,
            "model_validate" | "model_validate_json" | "model_construct" | "parse_obj" | "from_orm",
        ) => model,
        (Java, "valueOf" | "cast" | "newInstance")
        | (Rust, "default" | "from" | "new" | "clone" | "parse") => model,
        (Java, "values") => Type::list(model),
        (Java, "getName") => Type::Text,
        (Java, "getAnnotation") => call.class_arg()?,
        (Rust, "try_from" | "from_str" | "deserialize") => Type::fallible(model, Type::Unknown),
        (TypeScript, _) => return query_method(model, call),
        _ => return None,
    })
}

/// A session or entity manager is told the class with each call.
fn session_method(call: &Use<'_>) -> Option<Type> {
    use Language::*;
    if call.language == Rust {
        return query_method(call.type_args.first()?.clone(), call)
            .filter(|it| matches!(it, Type::Fallible(_)));
    }
    if let Some(row) = rows_of(&call.arg(0)).filter(|_| call.language == Python) {
        return Some(match call.name {
            "scalar" => Type::optional(row),
            "execute" | "exec" | "scalars" => query(row),
            "first_or_404" | "one_or_404" => row,
            _ => return None,
        });
    }
    let entity = call.class_arg()?;
    Some(match (call.language, call.name) {
        (
            _,
            "getRepository" | "getTreeRepository" | "createQuery" | "createNamedQuery"
            | "createQueryBuilder",
        ) => query(entity),
        (Python, "query" | "select") => query(entity),
        (Python, "get") => Type::optional(entity),
        (Python, "get_or_404" | "get_one") | (TypeScript, "get" | "resolve") => entity,
        (
            Java,
            "find" | "get" | "getReference" | "getObjectById" | "getBean" | "attach" | "onDemand"
            | "readValue" | "convertValue" | "fromJson" | "readEntity" | "unwrap" | "getAnnotation"
            | "map",
        ) => entity,
        (TypeScript, _) => return query_method(entity, call),
        _ => return None,
    })
}

fn query_method(row: Type, call: &Use<'_>) -> Option<Type> {
    use Language::*;
    let fallible = |value| Type::fallible(value, Type::Unknown);
    Some(match (call.language, call.name) {
        (Rust, "fetch_one" | "first" | "get_result") => fallible(row),
        (Rust, "fetch_optional") => fallible(Type::optional(row)),
        (Rust, "fetch_all" | "load" | "get_results") => fallible(Type::list(row)),
        (_, "count" | "countBy" | "getCount") => Type::Number,
        (_, "exists" | "existsById" | "existsBy") => Type::Bool,
        (
            Python,
            "get" | "aget" | "create" | "acreate" | "one" | "scalar_one" | "latest" | "earliest"
            | "get_or_404" | "first_or_404" | "one_or_404",
        ) => row,
        (Python, "first" | "afirst" | "last" | "one_or_none" | "scalar" | "scalar_one_or_none") => {
            Type::optional(row)
        }
        (Python, "get_or_create" | "update_or_create") => Type::pair(row, Type::Bool),
        (
            Python,
            "values" | "values_list" | "aggregate" | "update" | "delete" | "with_entities",
        ) => Type::Unknown,
        (Python | Rust, _) => query(row),
        (TypeScript, "save")
            if call.arg(0).class().is_some() || matches!(call.arg(0), Type::List(_)) =>
        {
            call.arg(0)
        }
        (
            _,
            "save" | "saveAndFlush" | "create" | "build" | "merge" | "insert" | "getOne"
            | "getById" | "getReferenceById" | "getSingleResult" | "findOneOrFail"
            | "findOneByOrFail" | "getOneOrFail",
        ) => row,
        (
            _,
            "findById" | "findOne" | "findOneBy" | "findByPk" | "preload" | "findByIdAndUpdate"
            | "findOneAndUpdate",
        ) => Type::optional(row),
        (
            _,
            "find" | "findAll" | "findBy" | "findByIds" | "findAllById" | "saveAll" | "getMany"
            | "getResultList" | "getContent" | "stream" | "toList",
        ) => Type::list(row),
        (_, "findAndCount" | "getManyAndCount") => Type::pair(Type::list(row), Type::Number),
        (_, name) if is_query_step(name) => query(row),
        _ => return None,
    })
}

fn is_query_step(name: &str) -> bool {
    let starts =
        ["createQuery", "where", "andWhere", "orWhere", "leftJoin", "innerJoin", "set", "add"];
    matches!(name, "select" | "orderBy" | "groupBy" | "take" | "skip" | "limit" | "offset")
        || starts.iter().any(|start| name.starts_with(start))
}

impl crate::link::Program {
    /// The entity of a repository or a query, be that a library's or one that extends it.
    pub fn entity_of_store(&self, store: &Type) -> Option<crate::link::DeclRef> {
        let rows = |it: &Type| match it {
            Type::External(name, args)
                if matches!(last(name), "ServiceImpl" | "IService" | "BaseMapper") =>
            {
                args.last().cloned()
            }
            _ => rows_of(it),
        };
        let row = match store.present() {
            own @ Type::Project(class, _) => {
                let bindings = self.bindings_of(own);
                self.ancestors(*class).iter().find_map(|it| rows(&bindings.apply(it)))
            }
            outside => rows(outside),
        }?;
        match &row {
            Type::AllOf(parts) => parts.iter().find_map(Type::class),
            _ => row.class(),
        }
    }
}
