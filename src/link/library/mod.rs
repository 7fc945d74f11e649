//! What is known of the types and functions outside the project, by their names.

mod containers;
mod functions;
mod stores;

pub use containers::{callback_params, item_of, method_result};
pub use functions::function_result;
pub use stores::{model_member, query, store_result};

use super::Type;
use crate::ir::{Language, Name};
use std::sync::Arc;

/// A call of something outside the project.
pub struct Use<'a> {
    pub language: Language,
    /// The method's name, or a function's whole path.
    pub name: &'a str,
    pub args: &'a [Type],
    pub type_args: &'a [Type],
    /// What the last function among the arguments returns.
    pub returned: Type,
}

impl Use<'_> {
    fn arg(&self, position: usize) -> Type {
        nth(self.args, position)
    }

    /// The instances of the first class that is passed: the `Order` of `get(Order, id)`.
    fn class_arg(&self) -> Option<Type> {
        self.args.iter().find_map(|arg| match arg {
            Type::Class(instance) => Some((**instance).clone()),
            _ => None,
        })
    }
}

fn nth(types: &[Type], position: usize) -> Type {
    types.get(position).cloned().unwrap_or(Type::Unknown)
}

/// The last name of an outside path.
pub fn last(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(_, name)| name)
}

/// The types that no project redefines.
pub fn primitive(language: Language, name: &str) -> Option<Type> {
    use Language::*;
    Some(match (language, name) {
        (TypeScript | Go, "string") | (Python | Rust, "str") | (Java | Rust, "String" | "char") => {
            Type::Text
        }
        (TypeScript | Java, "boolean") | (Python | Go | Rust, "bool") => Type::Bool,
        (TypeScript, "number" | "bigint")
        | (Python | Java | Go, "int")
        | (Python | Java, "float") => Type::Number,
        (Java, "long" | "short" | "double") | (Java | Go, "byte") => Type::Number,
        (
            Go,
            "int8" | "int16" | "int32" | "int64" | "uint" | "uint8" | "uint16" | "uint32"
            | "uint64",
        ) => Type::Number,
        (Go, "float32" | "float64" | "rune") => Type::Number,
        (Rust, "i8" | "i16" | "i32" | "i64" | "i128" | "isize" | "f32" | "f64") => Type::Number,
        (Rust, "u8" | "u16" | "u32" | "u64" | "u128" | "usize") => Type::Number,
        (TypeScript | Go, "any")
        | (TypeScript, "unknown" | "never")
        | (Rust, "_")
        | (Java, "var" | "void") => Type::Unknown,
        _ => return None,
    })
}

/// An outside type with its arguments, as one of the shapes that `Type` knows if it is one.
pub fn named_type(language: Language, path: Name, args: Vec<Type>) -> Type {
    let known = match language {
        Language::TypeScript => typescript_type(&path, &args),
        Language::Python => python_type(&path, &args),
        Language::Java => java_type(&path, &args),
        Language::Rust => rust_type(&path, &args),
        Language::Go => matches!(&*path, "iter.Seq").then(|| Type::list(nth(&args, 0))),
    };
    known.unwrap_or_else(|| {
        Type::External(path, if args.is_empty() { Arc::default() } else { args.into() })
    })
}

fn typescript_type(path: &str, args: &[Type]) -> Option<Type> {
    Some(match path {
        "Promise"
        | "PromiseLike"
        | "Awaited"
        | "Readonly"
        | "Partial"
        | "Required"
        | "Pick"
        | "Omit"
        | "Exclude"
        | "typeorm.Relation"
        | "typeorm.DeepPartial"
        | "mongoose.HydratedDocument" => nth(args, 0),
        "NonNullable" => nth(args, 0).present().clone(),
        "Array" | "ReadonlyArray" | "Set" | "ReadonlySet" | "Iterable" | "AsyncIterable"
        | "IterableIterator" | "Generator" | "AsyncGenerator" => Type::list(nth(args, 0)),
        "Map" | "ReadonlyMap" | "WeakMap" | "Record" => Type::map(nth(args, 0), nth(args, 1)),
        "InstanceType" | "ReturnType" => match nth(args, 0) {
            Type::Class(result) | Type::Signature(_, result) => (*result).clone(),
            _ => Type::Unknown,
        },
        "@nestjs/common.Type" => Type::Class(Arc::new(nth(args, 0))),
        _ => return None,
    })
}

fn python_type(path: &str, args: &[Type]) -> Option<Type> {
    let is_standard = ["typing", "collections", "sqlalchemy.orm", "builtins"]
        .iter()
        .any(|it| path.starts_with(it));
    if path.contains('.') && !is_standard {
        return None;
    }
    Some(match last(path) {
        "Annotated"
        | "ClassVar"
        | "Final"
        | "Awaitable"
        | "Mapped"
        | "Required"
        | "NotRequired"
        | "ContextManager"
        | "AsyncContextManager" => nth(args, 0),
        "Coroutine" => nth(args, 2),
        "Any" => Type::Unknown,
        "Literal" | "LiteralString" => Type::Text,
        "Optional" => Type::any_of([nth(args, 0), Type::optional(Type::Unknown)]),
        "Union" => Type::any_of(args.iter().cloned()),
        "list" | "List" | "set" | "Set" | "frozenset" | "FrozenSet" | "Sequence" | "Iterable"
        | "Iterator" | "Generator" | "AsyncGenerator" | "AsyncIterator" | "AsyncIterable"
        | "Collection" | "deque" | "MutableSequence" => Type::list(nth(args, 0)),
        "tuple" | "Tuple" if args.len() == 2 && !args[1].is_known() => Type::list(nth(args, 0)),
        "tuple" | "Tuple" => Type::Tuple(args.into()),
        "dict" | "Dict" | "Mapping" | "MutableMapping" | "defaultdict" | "DefaultDict"
        | "OrderedDict" => Type::map(nth(args, 0), nth(args, 1)),
        "type" | "Type" => Type::Class(Arc::new(nth(args, 0))),
        "Callable" => {
            let params = match nth(args, 0) {
                Type::Tuple(params) => params,
                _ => Arc::default(),
            };
            Type::Signature(params, Arc::new(nth(args, 1)))
        }
        _ => return None,
    })
}

fn java_type(path: &str, args: &[Type]) -> Option<Type> {
    let is_standard =
        ["java.", "reactor.", "com.google.common.", "Map."].iter().any(|it| path.starts_with(it));
    if path.contains('.') && !is_standard {
        return None;
    }
    let signature = |params: &[usize], result: Type| {
        Type::Signature(params.iter().map(|it| nth(args, *it)).collect(), Arc::new(result))
    };
    Some(match last(path) {
        "CharSequence" => Type::Text,
        "Integer" | "Long" | "Short" | "Double" | "Float" => Type::Number,
        "Boolean" => Type::Bool,
        "Optional" | "Mono" => Type::optional(nth(args, 0)),
        "List"
        | "ArrayList"
        | "LinkedList"
        | "Set"
        | "HashSet"
        | "TreeSet"
        | "LinkedHashSet"
        | "SortedSet"
        | "EnumSet"
        | "Collection"
        | "Iterable"
        | "Iterator"
        | "ListIterator"
        | "Stream"
        | "Queue"
        | "Deque"
        | "ArrayDeque"
        | "BlockingQueue"
        | "LinkedBlockingQueue"
        | "ConcurrentLinkedQueue"
        | "PriorityQueue"
        | "CopyOnWriteArrayList"
        | "SequencedCollection"
        | "SequencedSet"
        | "NavigableSet"
        | "ServiceLoader"
        | "Flux"
        | "ImmutableList"
        | "ImmutableSet" => Type::list(nth(args, 0)),
        "Map" | "HashMap" | "TreeMap" | "LinkedHashMap" | "ConcurrentMap" | "ConcurrentHashMap"
        | "EnumMap" | "SortedMap" | "NavigableMap" | "SequencedMap" | "ImmutableMap" => {
            Type::map(nth(args, 0), nth(args, 1))
        }
        "Entry" => Type::pair(nth(args, 0), nth(args, 1)),
        "Class" => Type::Class(Arc::new(nth(args, 0))),
        "Function" => signature(&[0], nth(args, 1)),
        "BiFunction" => signature(&[0, 1], nth(args, 2)),
        "UnaryOperator" => signature(&[0], nth(args, 0)),
        "Consumer" | "Predicate" => signature(&[0], Type::Unknown),
        "BiConsumer" | "BiPredicate" => signature(&[0, 1], Type::Unknown),
        "Supplier" | "Callable" | "Runnable" => signature(&[], nth(args, 0)),
        _ => return None,
    })
}

fn rust_type(path: &str, args: &[Type]) -> Option<Type> {
    Some(match last(path) {
        "Box" | "Arc" | "Rc" | "Pin" | "Cow" | "Mutex" | "RwLock" | "RefCell" | "Cell"
        | "Future" | "BoxFuture" | "LocalBoxFuture" | "Ready" | "Lazy" | "LazyLock"
        | "MutexGuard" | "RwLockReadGuard" | "RwLockWriteGuard" | "Ref" | "RefMut" | "AsRef"
        | "Borrow" | "ArcSwap" | "ManuallyDrop" => {
            args.iter().rev().find(|it| it.is_known()).cloned().unwrap_or(Type::Unknown)
        }
        "Option" => Type::optional(nth(args, 0)),
        name if name.ends_with("Result") && (name == "Result" || args.len() == 1) => {
            // `anyhow::Result<T>` and `io::Result<T>` have their module's `Error`.
            let implied = || {
                path.strip_suffix("Result")
                    .filter(|it| it.ends_with('.'))
                    .map_or(Type::Unknown, |module| Type::outside(&format!("{module}Error")))
            };
            Type::fallible(nth(args, 0), args.get(1).cloned().unwrap_or_else(implied))
        }
        "Vec"
        | "VecDeque"
        | "HashSet"
        | "BTreeSet"
        | "IndexSet"
        | "BinaryHeap"
        | "Iterator"
        | "IntoIterator"
        | "AHashSet"
        | "FxHashSet"
        | "Stream"
        | "BoxStream"
        | "ExactSizeIterator"
        | "DoubleEndedIterator" => Type::list(nth(args, 0)),
        "HashMap" | "BTreeMap" | "IndexMap" | "DashMap" | "AHashMap" | "FxHashMap" => {
            Type::map(nth(args, 0), nth(args, 1))
        }
        _ => return None,
    })
}

/// Whether an outside type offers the members of its first argument, as Rust's extractors do.
pub fn dereferences(language: Language, path: &str) -> bool {
    language == Language::Rust
        && matches!(
            last(path),
            "Data"
                | "State"
                | "Json"
                | "Path"
                | "Query"
                | "Form"
                | "Extension"
                | "ReqData"
                | "TypedHeader"
        )
}
