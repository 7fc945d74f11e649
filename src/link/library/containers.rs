//! The methods of lists, maps, options, results and futures, in all five languages at once.

use super::{Use, last, nth, stores};
use crate::ir::Language;
use crate::link::Type;

/// What a loop over a value yields.
pub fn item_of(language: Language, collection: &Type) -> Type {
    match collection {
        Type::List(item) => (**item).clone(),
        Type::Optional(value) if language == Language::Rust => (**value).clone(),
        Type::Optional(value) => item_of(language, value),
        Type::Map(parts) => match language {
            Language::Python => parts.0.clone(),
            Language::Go => parts.1.clone(),
            _ => entry(parts),
        },
        Type::AnyOf(parts) => Type::any_of(parts.iter().map(|it| item_of(language, it))),
        Type::External(..) => stores::rows_of(collection).unwrap_or(Type::Unknown),
        _ => Type::Unknown,
    }
}

fn entry(parts: &(Type, Type)) -> Type {
    Type::pair(parts.0.clone(), parts.1.clone())
}

fn has_option_type(language: Language) -> bool {
    matches!(language, Language::Rust | Language::Java)
}

/// The types of the parameters of a function that is passed to a method.
pub fn callback_params(language: Language, receiver: &Type, method: &str) -> Vec<Type> {
    match (receiver, method) {
        (_, "then") if language == Language::TypeScript => vec![receiver.clone()],
        (_, "catch" | "finally") => Vec::new(),
        (Type::Optional(value), _) if !has_option_type(language) => {
            callback_params(language, value, method)
        }
        (Type::List(item), "reduce" | "reduceRight" | "fold" | "try_fold") => {
            vec![Type::Unknown, (**item).clone()]
        }
        (
            Type::List(item),
            "sort" | "sorted" | "toSorted" | "sort_by" | "sort_unstable_by" | "max_by" | "min_by"
            | "dedup_by",
        ) => {
            vec![(**item).clone(); 2]
        }
        (
            Type::Fallible(parts),
            "map_err" | "or_else" | "unwrap_or_else" | "inspect_err" | "is_err_and",
        ) => vec![parts.1.clone()],
        (Type::Fallible(parts), _) => vec![parts.0.clone()],
        (Type::List(item) | Type::Optional(item), _) => vec![(**item).clone()],
        (Type::Map(parts), _) if language == Language::TypeScript => {
            vec![parts.1.clone(), parts.0.clone()]
        }
        (Type::Map(parts), _) => vec![parts.0.clone(), parts.1.clone()],
        (
            Type::External(..),
            "map" | "forEach" | "thenApply" | "thenAccept" | "thenCompose" | "subscribe",
        ) => {
            let Type::External(_, args) = receiver else { return Vec::new() };
            args.first().cloned().into_iter().collect()
        }
        (Type::AnyOf(_), _) => vec![item_of(language, receiver)],
        _ => Vec::new(),
    }
}

pub fn method_result(receiver: &Type, call: &Use<'_>) -> Option<Type> {
    let specific = match receiver {
        _ if call.language == Language::TypeScript && call.name == "then" => {
            Some(call.returned.clone())
        }
        Type::Optional(value) if !has_option_type(call.language) => {
            return method_result(value, call);
        }
        Type::Optional(value) => option_method(receiver, value, call),
        Type::List(item) => list_method(receiver, item, call),
        Type::Map(parts) => map_method(receiver, parts, call),
        Type::Fallible(parts) => result_method(receiver, parts, call),
        Type::Tuple(parts) => {
            ["getKey", "getValue"].iter().position(|it| *it == call.name).map(|it| nth(parts, it))
        }
        Type::Signature(_, result) if call.language == Language::Java => Some((**result).clone()),
        Type::Signature(..) | Type::Function(_) if call.name == "bind" => Some(receiver.clone()),
        Type::Text => text_method(call.name),
        Type::External(name, args) => holder_method(last(name), args, call),
        Type::AnyOf(parts) => parts.iter().find_map(|it| method_result(it, call)),
        _ => None,
    };
    specific.or_else(|| any_method(receiver, call))
}

/// Methods that any value has, and those of the wrappers that `Type` leaves out.
fn any_method(receiver: &Type, call: &Use<'_>) -> Option<Type> {
    use Language::*;
    Some(match (call.language, call.name) {
        (_, "toString" | "to_string" | "as_str" | "String" | "Error") => Type::Text,
        (
            _,
            "equals" | "isEmpty" | "is_empty" | "contains" | "includes" | "startsWith" | "endsWith",
        ) => Type::Bool,
        (Java | Rust, "size" | "length" | "len" | "hashCode" | "ordinal") => Type::Number,
        (Java, "getMessage" | "getSimpleName") => Type::Text,
        (Java, "getClass") => Type::Class(receiver.clone().into()),
        (TypeScript, "catch" | "finally")
        | (Python, "model_copy" | "copy")
        | (Java | Rust, "clone") => receiver.clone(),
        (
            Rust,
            "to_owned" | "as_ref" | "as_mut" | "borrow" | "borrow_mut" | "deref" | "deref_mut"
            | "into_owned",
        ) => receiver.clone(),
        (
            Rust,
            "lock" | "read" | "write" | "blocking_lock" | "load" | "load_full" | "upgradable_read",
        ) if call.args.is_empty() => receiver.clone(),
        (
            Rust,
            "unwrap" | "expect" | "get_ref" | "into_inner" | "boxed" | "boxed_local" | "instrument",
        ) => receiver.clone(),
        (Rust, "parse") => Type::fallible(nth(call.type_args, 0), Type::Unknown),
        (Rust, "downcast_ref") => Type::optional(nth(call.type_args, 0)),
        (Rust, "get" | "app_data" | "try_state") if !call.type_args.is_empty() => {
            Type::optional(nth(call.type_args, 0))
        }
        (Rust, "then") if *receiver == Type::Bool => Type::optional(call.returned.clone()),
        (Rust, "then_some") => Type::optional(call.arg(0)),
        _ => return None,
    })
}

fn text_method(name: &str) -> Option<Type> {
    Some(match name {
        "trim" | "strip" | "lower" | "upper" | "toLowerCase" | "toUpperCase" | "to_lowercase"
        | "to_uppercase" | "replace" | "replaceAll" | "substring" | "slice" | "format"
        | "formatted" | "join" | "concat" => Type::Text,
        "split" | "splitlines" | "lines" => Type::list(Type::Text),
        _ => return None,
    })
}

/// Outside types that hold one value.
fn holder_method(holder: &str, args: &[Type], call: &Use<'_>) -> Option<Type> {
    let held = args.first()?.clone();
    match (holder, call.name) {
        ("OnceCell" | "OnceLock" | "Weak", "get" | "upgrade") => Some(Type::optional(held)),
        ("Into", "into") | (_, "into_inner" | "get_ref" | "get_or_init" | "getBody" | "join") => {
            Some(held)
        }
        (_, "get") if call.language == Language::Java && call.args.is_empty() => Some(held),
        _ => None,
    }
}

fn list_method(list: &Type, item: &Type, call: &Use<'_>) -> Option<Type> {
    let (language, item) = (call.language, item.clone());
    Some(match call.name {
        "collect" if language == Language::Java && !matches!(call.arg(0), Type::List(_)) => {
            Type::Unknown
        }
        "collect" => call.type_args.first().map_or_else(|| list.clone(), |it| collected(it, &item)),
        "filter" | "slice" | "concat" | "sort" | "sorted" | "toSorted" | "reverse" | "reversed"
        | "splice" | "values" | "copy" | "stream" | "parallelStream" | "iterator" | "toList"
        | "toArray" | "subList" | "distinct" | "limit" | "skip" | "peek" | "iter" | "iter_mut"
        | "into_iter" | "par_iter" | "into_par_iter" | "cloned" | "copied" | "rev" | "take"
        | "chain" | "to_vec" | "as_slice" | "drain" | "peekable" | "take_while" | "skip_while"
        | "inspect" | "unique" | "collect_vec" | "by_ref" | "union" | "difference"
        | "intersection" | "doOnNext" => list.clone(),
        "map" | "mapToObj" => Type::list(call.returned.clone()),
        "filter_map" | "map_while" => Type::list(call.returned.present().clone()),
        "flatMap" | "flat_map" => Type::list(flattened(language, &call.returned)),
        "flat" | "flatten" => Type::list(flattened(language, &item)),
        "find_map" => call.returned.clone(),
        "enumerate" => Type::list(Type::pair(Type::Number, item)),
        "entries" => Type::list(Type::pair(Type::Number, item)),
        "zip" => Type::list(Type::pair(item, item_of(language, &call.arg(0)))),
        "chunks" | "windows" => Type::list(list.clone()),
        "partition" => Type::pair(list.clone(), list.clone()),
        "collectList" => Type::optional(list.clone()),
        "get" | "next" | "pop" | "remove" if language != Language::Rust => item,
        "getFirst" | "getLast" | "poll" | "removeFirst" | "popleft" | "swap_remove" | "remove" => {
            item
        }
        "find" | "findLast" | "at" | "shift" | "findFirst" | "findAny" | "get" | "get_mut"
        | "next" | "pop" | "first" | "last" | "last_mut" | "nth" | "max" | "min" | "max_by"
        | "min_by" | "max_by_key" | "min_by_key" | "pop_front" | "front" | "back" => {
            Type::optional(item)
        }
        "fold" => call.arg(0),
        "reduce" if language == Language::TypeScript => call.arg(1),
        "join" => Type::Text,
        "some" | "every" | "any" | "all" | "anyMatch" | "allMatch" | "noneMatch" => Type::Bool,
        _ => return None,
    })
}

fn flattened(language: Language, inner: &Type) -> Type {
    match inner {
        Type::Fallible(parts) => parts.0.clone(),
        Type::Optional(value) if language == Language::Java => (**value).clone(),
        _ => item_of(language, inner).or_else(|| {
            if language == Language::TypeScript { inner.clone() } else { Type::Unknown }
        }),
    }
}

/// Fills the holes of `Vec<_>` or `Result<Vec<_>, _>` from the items that are collected.
fn collected(target: &Type, item: &Type) -> Type {
    match (target, item) {
        (Type::List(hole), _) if !hole.is_known() => Type::list(item.clone()),
        (Type::Map(holes), Type::Tuple(parts)) if !holes.1.is_known() => {
            Type::map(nth(parts, 0), nth(parts, 1))
        }
        (Type::Fallible(outer), Type::Fallible(inner)) => {
            Type::fallible(collected(&outer.0, &inner.0), inner.1.clone())
        }
        (Type::Optional(outer), Type::Optional(inner)) => Type::optional(collected(outer, inner)),
        _ => target.clone(),
    }
}

fn map_method(map: &Type, parts: &(Type, Type), call: &Use<'_>) -> Option<Type> {
    let (key, value) = parts.clone();
    Some(match call.name {
        "get" | "remove" | "put" if call.language == Language::Java => value,
        "get" | "get_mut" | "remove" | "insert" => Type::optional(value),
        "pop" | "setdefault" | "getOrDefault" | "computeIfAbsent" | "compute" | "or_default"
        | "or_insert" | "or_insert_with" => value,
        "keys" | "keySet" | "into_keys" => Type::list(key),
        "values" | "values_mut" | "into_values" => Type::list(value),
        "items" | "entries" | "entrySet" | "iter" | "iter_mut" | "into_iter" | "drain" => {
            Type::list(entry(parts))
        }
        "entry" | "copy" => map.clone(),
        _ => return None,
    })
}

fn option_method(option: &Type, value: &Type, call: &Use<'_>) -> Option<Type> {
    let value = value.clone();
    Some(match call.name {
        "unwrap" | "expect" | "unwrap_or_default" | "get" | "orElseThrow" | "block"
        | "get_or_insert_with" | "insert" => value,
        "unwrap_or" | "orElse" => value.or_else(|| call.arg(0)),
        "unwrap_or_else" | "orElseGet" => value.or_else(|| call.returned.clone()),
        "filter" | "or" | "or_else" | "take" | "as_deref" | "as_deref_mut" | "cloned"
        | "copied" | "inspect" | "switchIfEmpty" | "defaultIfEmpty" | "doOnNext"
        | "doOnSuccess" => option.clone(),
        "map" => Type::optional(call.returned.clone()),
        "and_then" | "flatMap" => Type::optional(call.returned.present().clone()),
        "map_or" | "map_or_else" => call.returned.clone(),
        "flatten" => value,
        "ok_or" => Type::fallible(value, call.arg(0)),
        "ok_or_else" => Type::fallible(value, call.returned.clone()),
        "context" | "with_context" => Type::fallible(value, Type::outside("anyhow.Error")),
        "iter" | "iter_mut" | "into_iter" | "stream" => Type::list(value),
        "transpose" => match value {
            Type::Fallible(parts) => {
                Type::fallible(Type::optional(parts.0.clone()), parts.1.clone())
            }
            _ => Type::Unknown,
        },
        "is_some" | "is_none" | "isPresent" => Type::Bool,
        _ => return None,
    })
}

fn result_method(result: &Type, parts: &(Type, Type), call: &Use<'_>) -> Option<Type> {
    let (value, error) = parts.clone();
    Some(match call.name {
        "unwrap" | "expect" | "unwrap_or" | "unwrap_or_else" | "unwrap_or_default" => value,
        "unwrap_err" | "expect_err" => error,
        "ok" => Type::optional(value),
        "err" => Type::optional(error),
        "map" | "map_ok" => Type::fallible(call.returned.clone(), error),
        "map_err" => Type::fallible(value, call.returned.clone()),
        "and_then" => call.returned.clone(),
        "context" | "with_context" => Type::fallible(value, Type::outside("anyhow.Error")),
        "or_else" | "or" => Type::fallible(value, Type::Unknown),
        "inspect" | "inspect_err" | "cloned" | "copied" | "as_deref" => result.clone(),
        "optional" => Type::fallible(Type::optional(value), error),
        "iter" | "into_iter" => Type::list(value),
        "is_ok" | "is_err" => Type::Bool,
        _ => return None,
    })
}
