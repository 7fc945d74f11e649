//! What names conventionally say: which values are plumbing, which types are services, which
//! calls look something up.

use crate::words;
use rustc_hash::FxHashSet;
use std::sync::LazyLock;

const PLUMBING: &[&str] = &[
    "c",
    "cls",
    "conn",
    "connection",
    "context",
    "ctx",
    "cx",
    "db",
    "db_session",
    "executor",
    "logger",
    "log",
    "next",
    "pool",
    "r",
    "req",
    "request",
    "res",
    "response",
    "session",
    "trx",
    "tx",
    "txn",
    "transaction",
    "w",
];

const STORES: &[&str] = &[
    "collection",
    "conn",
    "connection",
    "crud",
    "dao",
    "database",
    "datastore",
    "db",
    "em",
    "firestore",
    "jdbc",
    "knex",
    "mapper",
    "objects",
    "orm",
    "persistence",
    "pool",
    "prisma",
    "queries",
    "querier",
    "queryset",
    "repo",
    "repos",
    "repositories",
    "repository",
    "sequelize",
    "session",
    "storage",
    "store",
    "table",
    "trx",
    "tx",
    "txn",
];

const SERVICES: &[&str] = &[
    "adapter",
    "api",
    "app",
    "application",
    "builder",
    "bus",
    "client",
    "config",
    "configuration",
    "context",
    "controller",
    "controllers",
    "deps",
    "emitter",
    "endpoint",
    "facade",
    "factory",
    "gateway",
    "guard",
    "handler",
    "handlers",
    "helper",
    "helpers",
    "impl",
    "interactor",
    "logger",
    "mailer",
    "manager",
    "middleware",
    "module",
    "notifier",
    "provider",
    "publisher",
    "registry",
    "resolver",
    "resource",
    "router",
    "routes",
    "runner",
    "server",
    "service",
    "services",
    "settings",
    "strategy",
    "svc",
    "usecase",
    "util",
    "utils",
    "validator",
    "view",
    "views",
    "viewset",
    "worker",
];

const LOOKUP_VERBS: &[&str] = &[
    "by", "fetch", "filter", "find", "first", "for", "get", "load", "lookup", "one", "query",
    "read", "retrieve", "scalar", "search", "select", "where", "exec", "execute", "scalars",
    "list",
];

/// Last words that say how a type travels rather than what it is.
const TYPE_SUFFIXES: &[&str] = &[
    "base",
    "body",
    "create",
    "data",
    "doc",
    "document",
    "dto",
    "entity",
    "example",
    "external",
    "form",
    "impl",
    "in",
    "input",
    "interface",
    "model",
    "out",
    "output",
    "param",
    "params",
    "payload",
    "public",
    "read",
    "record",
    "request",
    "response",
    "row",
    "schema",
    "serializer",
    "update",
    "view",
    "vo",
];

pub fn is_plumbing_name(name: &str) -> bool {
    PLUMBING.contains(&name)
}

pub fn is_store_word(word: &str) -> bool {
    STORES.contains(&word)
}

pub fn is_service_word(word: &str) -> bool {
    SERVICES.contains(&word)
        || STORES.contains(&word) && !matches!(word, "collection" | "session" | "table")
}

pub fn is_service_name(name: &str) -> bool {
    is_service_word(&words::last_word(name))
}

/// Parts of a query that shape its result without deciding whether there is one.
pub fn is_query_option(name: &str) -> bool {
    name.starts_with("include")
        || matches!(
            name,
            "select"
                | "include"
                | "relations"
                | "orderBy"
                | "order"
                | "order_by"
                | "attributes"
                | "with"
                | "columns"
                | "populate"
                | "transaction"
                | "lock"
                | "loadEagerRelations"
                | "relationLoadStrategy"
                | "options"
                | "select_related"
                | "prefetch_related"
                | "Preload"
                | "Select"
                | "Order"
                | "limit"
                | "take"
                | "skip"
                | "offset"
        )
}

pub fn is_lookup_name(name: &str) -> bool {
    LOOKUP_VERBS.contains(&words::first_word(name).as_str())
}

/// The words of a type's name that say what it is: `AbstractOrderEntity` is "order".
pub fn type_words(name: &str) -> Vec<String> {
    let mut words = words::split(name);
    words.truncate(
        words
            .iter()
            .skip(1)
            .position(|word| matches!(word.as_str(), "from" | "with"))
            .map_or(words.len(), |at| at + 1),
    );
    // `UpdateType` is no type that is being updated.
    let is_kind =
        words.len() == 2 && matches!(words[1].as_str(), "type" | "kind" | "mode" | "status");
    while words.len() > 1
        && !is_kind
        && matches!(
            words[0].as_str(),
            "abstract" | "i" | "base" | "new" | "create" | "update" | "db"
        )
    {
        words.remove(0);
    }
    while words.len() > 1 && words.last().is_some_and(|last| TYPE_SUFFIXES.contains(&last.as_str()))
    {
        words.pop();
    }
    words
}

/// The words of a service's name that say what it serves: `OrderServiceImpl` is "order".
pub fn served_words(name: &str) -> Vec<String> {
    let mut words = type_words(name.trim_end_matches("ViewSet"));
    // A `ResourceController` serves resources; an `OrderResource` serves orders.
    let serves_resources = words.last().is_some_and(|last| last == "controller");
    words.retain(|word| {
        (!is_service_word(word) || serves_resources && word == "resource")
            && !matches!(
                word.as_str(),
                "i" | "abstract"
                    | "base"
                    | "default"
                    | "sql"
                    | "mysql"
                    | "postgres"
                    | "pg"
                    | "gorm"
                    | "jpa"
                    | "memory"
                    | "in"
                    | "rest"
                    | "http"
                    | "grpc"
                    | "sqlx"
                    | "diesel"
                    | "self"
                    | "this"
                    | "transactional"
                    | "for"
                    | "generic"
                    | "crud"
                    | "management"
            )
    });
    words
}

pub fn is_state_name(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    ["status", "state", "stage", "phase"].iter().any(|word| lower.ends_with(word))
        && !lower.ends_with("estate")
}

pub fn is_error_name(name: &str) -> bool {
    name.ends_with("Error")
        || name.ends_with("Exception")
        || name.ends_with("Err") && name != "Err"
        || name.ends_with("Exists") && name.contains("Already")
        || name
            .strip_prefix("Err")
            .or_else(|| name.strip_prefix("err"))
            .is_some_and(|rest| rest.starts_with(char::is_uppercase))
}

/// Whether an error with this name says that a lookup found nothing.
pub fn is_absence_name(name: &str) -> bool {
    ["NotFound", "NoRows", "DoesNotExist", "NoResult"].iter().any(|word| name.contains(word))
}

pub fn is_upper_case(name: &str) -> bool {
    name.len() > 1 && !name.contains(char::is_lowercase)
}

/// What a function's name calls its result: `getDueDate` gives "due_date", `findUserByName` "user".
pub fn result_name(function: &str) -> Option<crate::ir::Name> {
    let words = words::split(function);
    let is_filler = |word: &&String| {
        LOOKUP_VERBS.contains(&word.as_str())
            || matches!(
                word.as_str(),
                "try"
                    | "must"
                    | "require"
                    | "calculate"
                    | "calc"
                    | "compute"
                    | "build"
                    | "make"
                    | "create"
                    | "generate"
                    | "to"
                    | "as"
                    | "new"
                    | "parse"
                    | "resolve"
                    | "extract"
                    | "all"
                    | "unique"
                    | "optional"
                    | "many"
                    | "or"
                    | "into"
            )
    };
    let is_tail = |word: &&String| {
        matches!(
            word.as_str(),
            "by" | "for" | "from" | "with" | "or" | "of" | "in" | "if" | "to" | "async" | "sync"
        )
    };
    let starts_with_key =
        words.iter().take_while(is_filler).any(|word| matches!(word.as_str(), "by" | "for" | "or"));
    let noun: Vec<&str> = words
        .iter()
        .skip_while(is_filler)
        .take_while(|word| !is_tail(word))
        .map(String::as_str)
        .collect();
    (!noun.is_empty() && !starts_with_key).then(|| noun.join("_").into())
}

const VERBS: &str = "accept acknowledge activate add adjust allocate analyze apply approve \
     archive assign attach authenticate authorize ban begin block book build calculate call \
     cancel change charge check claim clean clear clone close collect commit compare \
     complete compute configure confirm connect consume convert copy count create deactivate \
     decline decode decrement delete deliver deny deposit describe destroy detach disable \
     disconnect dismiss dispatch download drop edit elevate emit enable encode end enqueue \
     ensure escalate evaluate execute expire export extend favorite fetch filter find finish \
     flag flush follow fork freeze generate get grant handle hide hold import increment \
     index initialize insert install invalidate invite issue join launch leave like link \
     list load lock log login logout make mark merge migrate modify move mute note notify \
     open parse patch pause pay perform pin place post prepare preview process promote \
     propose publish purge push put query queue rate read reactivate rebuild receive record \
     recover redeem redirect reduce refresh refund register reject release reload remove \
     rename render renew reopen reorder replace reply report request require rerun \
     reschedule resend reserve reset resolve restart restore resume retrieve retry return \
     revert review revise revoke rotate run save scan schedule search select send serve set \
     settle share ship show sign skip sort split star start stop store submit subscribe \
     suspend switch sync tag take terminate test toggle track transfer transition trigger \
     unarchive unassign unban unblock undo unfavorite unfollow unfreeze uninstall unlink \
     unlock unmute unpin unpublish unregister unstar unsubscribe update upgrade upload \
     upsert validate verify view void vote watch withdraw write yank";

pub fn is_verb(word: &str) -> bool {
    static LISTED: LazyLock<FxHashSet<&str>> = LazyLock::new(|| VERBS.split(' ').collect());
    LISTED.contains(word)
}

pub fn is_rank_name(name: &str) -> bool {
    let has = |word: &str| {
        name.as_bytes().windows(word.len()).any(|it| it.eq_ignore_ascii_case(word.as_bytes()))
    };
    ["role", "admin", "staff", "superuser", "perm", "authenticated"].into_iter().any(has)
}

/// Whether a function with this name runs its callback inside a transaction.
pub fn is_transaction(name: &str) -> bool {
    words::has_word(name, &["transaction", "transactional", "atomic", "tx", "txn"])
}

/// Whether a value with this name holds the program's settings.
pub fn is_settings_name(name: &str) -> bool {
    matches!(
        words::last_word(name).as_str(),
        "config"
            | "configuration"
            | "conf"
            | "cfg"
            | "settings"
            | "options"
            | "opts"
            | "env"
            | "environ"
    )
}
