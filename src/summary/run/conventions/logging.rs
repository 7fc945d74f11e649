//! Recognises logging, which is never a rule.

use crate::ir::{self, CallStyle, FileFacts, Name, NodeKind};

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
        if facts.last_name(receiver).is_some_and(|owner| {
            is_logger(owner)
                && (owner.ends_with("ogger")
                    || !["save", "create", "delete", "update"].iter().any(|it| name.starts_with(it)))
                && !name.starts_with("get")
                || is_printer(owner)
        }) {
            return true;
        }
        receiver = match &facts[receiver].kind {
            NodeKind::Member { object, .. } => *object,
            NodeKind::Call(inner) => inner.callee,
            _ => return false,
        };
    }
    false
}
