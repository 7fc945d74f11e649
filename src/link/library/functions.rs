//! The results of outside functions: constructors, factories, and those that pass a value on.

use super::{Use, item_of, last, named_type, nth, stores};
use crate::ir::Language;
use crate::link::Type;

pub fn function_result(call: &Use<'_>) -> Type {
    let known = match call.language {
        Language::TypeScript => typescript(call),
        Language::Python => python(call),
        Language::Go => go(call),
        Language::Java => java(call),
        Language::Rust => rust(call),
    };
    known.or_else(|| stores::store_function(call)).unwrap_or(Type::Unknown)
}

fn items(call: &Use<'_>, position: usize) -> Type {
    item_of(call.language, &call.arg(position))
}

fn is_capitalised(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

fn typescript(call: &Use<'_>) -> Option<Type> {
    let values = || match call.arg(0).present() {
        Type::Map(parts) => parts.1.clone(),
        _ => Type::Unknown,
    };
    Some(match call.name {
        "Promise.resolve" | "Promise.all" | "Object.freeze" | "Object.assign"
        | "structuredClone" => call.arg(0),
        "Array.from" if call.args.len() == 1 => Type::list(items(call, 0)),
        "Object.values" => Type::list(values()),
        "Object.entries" => Type::list(Type::pair(Type::Text, values())),
        "Object.keys" => Type::list(Type::Text),
        "String" | "JSON.stringify" => Type::Text,
        "Number" | "parseInt" | "parseFloat" | "Date.now" => Type::Number,
        "Boolean" | "Array.isArray" => Type::Bool,
        "express" => Type::outside("express.Application"),
        "express.Router" | "Error" => Type::outside(call.name),
        "class-transformer.plainToInstance" | "class-transformer.plainToClass" => {
            call.class_arg()?
        }
        _ => return None,
    })
}

fn python(call: &Use<'_>) -> Option<Type> {
    let name = last(call.name);
    Some(match call.name {
        "list" | "set" | "sorted" | "reversed" | "tuple" | "iter" | "frozenset" => {
            Type::list(items(call, 0))
        }
        "filter" => Type::list(items(call, 1)),
        "map" => Type::list(call.class_arg().unwrap_or_else(|| call.returned.clone())),
        "next" | "max" | "min" | "random.choice" => items(call, 0),
        "enumerate" => Type::list(Type::pair(Type::Number, items(call, 0))),
        "zip" => Type::list(Type::Tuple((0..call.args.len()).map(|it| items(call, it)).collect())),
        "dict" | "collections.defaultdict" | "collections.OrderedDict" => {
            Type::map(Type::Unknown, call.class_arg().unwrap_or(Type::Unknown))
        }
        "str" | "repr" | "json.dumps" => Type::Text,
        "int" | "float" | "len" | "round" => Type::Number,
        "bool" | "any" | "all" | "hasattr" => Type::Bool,
        "type" => Type::Class(call.arg(0).into()),
        "typing.cast" => call.class_arg()?,
        "copy.copy"
        | "copy.deepcopy"
        | "dataclasses.replace"
        | "functools.partial"
        | "asyncio.run" => call.arg(0),
        "logging.getLogger" => Type::outside("logging.Logger"),
        _ if matches!(name, "Depends" | "Security") => {
            call.class_arg().unwrap_or_else(|| call.returned.clone())
        }
        _ if is_capitalised(name) => {
            stores::store_function(call).unwrap_or_else(|| Type::outside(call.name))
        }
        _ => return None,
    })
}

fn go(call: &Use<'_>) -> Option<Type> {
    let (package, name) = call.name.rsplit_once('.').unwrap_or(("", call.name));
    let made = |name: &str| Type::outside(&format!("{package}.{name}"));
    let first = || {
        call.type_args.first().cloned().or_else(|| call.class_arg()).unwrap_or_else(|| call.arg(0))
    };
    Some(match (crate::link::modules::go_package_name(package), name) {
        ("", "new" | "make") => first(),
        ("", "append" | "min" | "max")
        | ("slices" | "maps", "Clone" | "Compact" | "DeleteFunc" | "Delete") => call.arg(0),
        ("", "len" | "cap") => Type::Number,
        ("", _) => return super::primitive(Language::Go, name),
        ("errors", "New" | "Wrap" | "Wrapf" | "Errorf" | "Join") | ("fmt", "Errorf") => {
            Type::outside("error")
        }
        ("fmt", "Sprintf" | "Sprint")
        | ("strings", "TrimSpace" | "ToLower" | "ToUpper" | "Join") => Type::Text,
        ("gin", "Default" | "New") => made("Engine"),
        ("echo", "New") => made("Echo"),
        ("fiber", "New") => made("App"),
        ("chi", "NewRouter") => made("Mux"),
        ("httptest", "NewRecorder") => made("ResponseRecorder"),
        ("http", "NewRequest" | "NewRequestWithContext") => {
            Type::pair(made("Request"), Type::outside("error"))
        }
        _ => made(name.strip_prefix("New").filter(|it| is_capitalised(it))?),
    })
}

fn java(call: &Use<'_>) -> Option<Type> {
    let (class, name) = call.name.rsplit_once('.').unwrap_or(("", call.name));
    Some(match (last(class), name) {
        (_, "requireNonNull" | "requireNonNullElse" | "requireNonNullElseGet" | "checkNotNull") => {
            call.arg(0)
        }
        ("Optional" | "Mono", "of" | "ofNullable" | "just" | "justOrEmpty" | "empty") => {
            Type::optional(call.arg(0))
        }
        ("Arrays", "stream")
        | ("Flux", "fromIterable")
        | ("List" | "Set", "copyOf")
        | ("Stream", "concat") => Type::list(items(call, 0)),
        ("List" | "Set" | "Stream" | "Flux" | "EnumSet", "of" | "just")
        | ("Arrays", "asList")
        | ("Collections", "singletonList" | "singleton") => {
            if let [Type::List(_)] = call.args {
                call.arg(0)
            } else {
                Type::list(call.arg(0))
            }
        }
        ("Collections", "emptyList" | "emptySet")
        | (
            "Collectors" | "",
            "toList" | "toSet" | "toCollection" | "toUnmodifiableList" | "toUnmodifiableSet",
        ) => Type::list(Type::Unknown),
        ("Map", "of" | "ofEntries") | ("Collections", "emptyMap") => {
            Type::map(call.arg(0), call.arg(1))
        }
        ("Collections", _) if name.starts_with("unmodifiable") => call.arg(0),
        ("String", _)
        | ("StringUtils", "trimToNull" | "trimToEmpty" | "trim")
        | (_, "toString") => Type::Text,
        ("Integer" | "Long" | "Double" | "Math", _)
        | ("System", "currentTimeMillis" | "nanoTime") => Type::Number,
        ("Boolean", _) => Type::Bool,
        ("LoggerFactory", "getLogger") => Type::outside("org.slf4j.Logger"),
        ("Mockito" | "", "mock") => call.class_arg()?,
        ("UUID", _)
        | ("Duration" | "Instant" | "LocalDate" | "LocalDateTime" | "BigDecimal", _) => {
            Type::outside(class)
        }
        (_, "of" | "valueOf" | "create" | "getInstance") if is_capitalised(last(class)) => {
            Type::outside(class)
        }
        _ => return None,
    })
}

fn rust(call: &Use<'_>) -> Option<Type> {
    let (owner, name) = call.name.rsplit_once('.').unwrap_or(("", call.name));
    Some(match (last(owner), name) {
        (_, "Some") => Type::optional(call.arg(0)),
        (_, "Ok") => Type::fallible(call.arg(0), Type::Unknown),
        (_, "Err") => Type::fallible(Type::Unknown, call.arg(0)),
        (
            "Box" | "Arc" | "Rc" | "Mutex" | "RwLock" | "RefCell" | "Cell",
            "new" | "pin" | "clone" | "from",
        ) => call.arg(0),
        ("Lazy" | "LazyLock", "new") => call.returned.clone(),
        ("mem", "take" | "replace") => call.arg(0),
        ("String", _) => Type::Text,
        ("Default", _) => Type::Unknown,
        (
            "serde_json" | "toml" | "serde_yaml",
            "from_str" | "from_slice" | "from_value" | "from_reader",
        ) => Type::fallible(nth(call.type_args, 0), Type::Unknown),
        // A tuple struct: `Json(order)`.
        (holder, _) if is_capitalised(name) && !is_capitalised(holder) => {
            named_type(call.language, call.name.into(), call.args.to_vec())
        }
        (holder, _) if is_capitalised(holder) && is_constructor(name) => {
            let holds = super::dereferences(call.language, holder);
            named_type(
                call.language,
                owner.into(),
                if holds { call.args.to_vec() } else { call.type_args.to_vec() },
            )
        }
        _ => return None,
    })
}

fn is_constructor(name: &str) -> bool {
    matches!(name, "new" | "default" | "from" | "now")
        || name.starts_with("new_")
        || name.starts_with("with_")
}
