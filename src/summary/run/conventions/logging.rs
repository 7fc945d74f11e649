//! Recognises logging, which is never a rule.

use crate::ir::{self, CallStyle, FileFacts, Name, NodeId, NodeKind, Origin};

/// How far up a chain a logger is looked for. Every link asks, so without an end it is quadratic.
const LONGEST_LOG_CHAIN: usize = 100;

pub fn is_logging(facts: &FileFacts, call: &ir::Call) -> bool {
    let Some(name) = facts.last_name(call.callee) else { return false };
    if name.starts_with("Fatal") || name.starts_with("Panic") {
        return false;
    }
    let mut receiver = match facts[call.callee].kind {
        NodeKind::Member { object, .. } => object,
        _ if call.style == CallStyle::Macro => {
            return matches!(
                name.trim_end_matches('!'),
                "println"
                    | "eprintln"
                    | "print"
                    | "dbg"
                    | "trace"
                    | "debug"
                    | "info"
                    | "warn"
                    | "error"
                    | "debug_assert"
                    | "debug_assert_eq"
            );
        }
        _ => return matches!(name.as_str(), "print" | "println" | "debug"),
    };
    for _ in 0..LONGEST_LOG_CHAIN {
        let is_logger = |name: &Name| {
            let name = name.trim_start_matches('_');
            [
                "console",
                "log",
                "logger",
                "logging",
                "slog",
                "logrus",
                "tracing",
                "klog",
                "zap",
                "zerolog",
                "getLogger",
                "stderr",
                "metrics",
                "meterRegistry",
            ]
            .iter()
            .any(|logger| name.eq_ignore_ascii_case(logger))
                || name.ends_with("Logger")
                || name.ends_with("_logger")
        };
        let is_printer = |owner: &Name| {
            owner == "System" && name.starts_with("print")
                || owner == "fmt" && name.starts_with("Print")
        };
        // A local is what it was made from, whatever it is called.
        let origin = match facts[receiver].kind {
            NodeKind::Local(local) if let Origin::Let(value) = facts[local].origin => value,
            _ => None,
        };
        let is_made =
            origin.and_then(|it| facts.call(it)).is_some_and(|it| it.style == CallStyle::New);
        if facts.last_name(receiver).filter(|_| !is_made).is_some_and(|owner| {
            is_logger(owner)
                && (owner.ends_with("ogger")
                    || !["save", "create", "delete", "update"]
                        .iter()
                        .any(|it| name.starts_with(it)))
                && !name.starts_with("get")
                || is_printer(owner)
        }) {
            return true;
        }
        receiver = match &facts[receiver].kind {
            NodeKind::Member { object, .. } => *object,
            NodeKind::Call(inner) => inner.callee,
            NodeKind::Local(_)
                if let Some(origin) =
                    origin.filter(|_| is_level(name) || is_entry(facts, origin)) =>
            {
                origin
            }
            _ => return false,
        };
    }
    false
}

fn is_level(method: &str) -> bool {
    let method = method.to_ascii_lowercase();
    let levels = ["trace", "debug", "info", "warn", "error", "exception", "print", "with", "msg"];
    levels.iter().any(|it| method.starts_with(it))
}

/// Whether a value is a log entry that is still being filled, as `logger.Info().Str(…)` is.
fn is_entry(facts: &FileFacts, value: Option<NodeId>) -> bool {
    let earlier = |it: &NodeId| match facts[facts.call(*it)?.callee].kind {
        NodeKind::Member { object, .. } => Some(object),
        _ => None,
    };
    let mut chain = std::iter::successors(value, earlier).take(LONGEST_LOG_CHAIN);
    chain.any(|it| facts.call(it).is_some() && facts.last_name(it).is_some_and(|it| is_level(it)))
}
