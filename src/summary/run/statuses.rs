//! What libraries call the HTTP statuses, and which values may be one.

use crate::ir::Name;
use crate::term::{Op, Term, positional};
use crate::words;

const STATUSES: &[(u16, &str)] = &[
    (200, "ok"),
    (201, "created"),
    (202, "accepted"),
    (204, "nocontent"),
    (205, "resetcontent"),
    (206, "partialcontent"),
    (207, "multistatus"),
    (301, "movedpermanently"),
    (302, "found"),
    (303, "seeother"),
    (304, "notmodified"),
    (307, "temporaryredirect"),
    (308, "permanentredirect"),
    (400, "badrequest"),
    (401, "unauthorized"),
    (402, "paymentrequired"),
    (403, "forbidden"),
    (404, "notfound"),
    (405, "methodnotallowed"),
    (405, "notallowed"),
    (406, "notacceptable"),
    (408, "requesttimeout"),
    (409, "conflict"),
    (410, "gone"),
    (411, "lengthrequired"),
    (412, "preconditionfailed"),
    (413, "payloadtoolarge"),
    (413, "requestentitytoolarge"),
    (413, "contenttoolarge"),
    (415, "unsupportedmediatype"),
    (416, "requestedrangenotsatisfiable"),
    (416, "rangenotsatisfiable"),
    (417, "expectationfailed"),
    (422, "unprocessableentity"),
    (422, "unprocessablecontent"),
    (423, "locked"),
    (424, "faileddependency"),
    (428, "preconditionrequired"),
    (429, "toomanyrequests"),
    (500, "internalservererror"),
    (500, "servererror"),
    (501, "notimplemented"),
    (502, "badgateway"),
    (503, "serviceunavailable"),
    (504, "gatewaytimeout"),
    (507, "insufficientstorage"),
];

/// The status that a reason phrase stands for, in any casing.
pub fn status_of_reason(reason: &str) -> Option<u16> {
    let plain: String =
        reason.chars().filter(char::is_ascii_alphabetic).map(|c| c.to_ascii_lowercase()).collect();
    STATUSES.iter().find(|(_, known)| *known == plain).map(|(status, _)| *status)
}

/// The value of a library's status constant.
pub fn status_named(owner: &str, name: &str) -> Option<u16> {
    if let Some(digits) = name.strip_prefix("HTTP_").and_then(|rest| rest.get(..3)) {
        return digits.parse().ok();
    }
    let holds_statuses = owner.contains("Status")
        || owner.contains("status") && !owner.contains("grpc")
        || owner.ends_with("httpStatus");
    let reason = name
        .strip_prefix("Status")
        .or_else(|| name.strip_prefix("SC_"))
        .or_else(|| name.strip_prefix("HTTP_"));
    status_of_reason(reason.or(holds_statuses.then_some(name))?)
}

pub fn is_error_status(status: &Term) -> bool {
    match status.op {
        Op::Choice => status.cases().all(is_error_status),
        _ => status.as_status().is_some_and(|status| status >= 400),
    }
}

/// The status of a Spring view name.
pub fn view_status(view: &Term) -> Term {
    let start = if view.op == Op::Template { &view.parts[0] } else { view };
    match start.as_text() {
        Some(text) if text.starts_with("redirect:") => Term::number(302.0),
        Some(_) => Term::number(200.0),
        None => Term::null(),
    }
}

/// Whether a value may be an HTTP status: a number in range, or something named like one.
pub(super) fn is_status(term: &Term) -> bool {
    let is_named = |name: &Name| {
        words::split(name).iter().any(|word| matches!(word.as_str(), "status" | "code"))
    };
    match &term.op {
        Op::Choice => term.cases().any(is_status),
        Op::Field(name) => is_named(name),
        Op::Call(callee) => is_named(&callee.name),
        Op::Param { .. } | Op::Varying(_) => term.label.name.as_ref().is_some_and(is_named),
        _ => term.as_status().is_some(),
    }
}

/// The status among named arguments or an options object.
pub(super) fn status_option(args: &[Term]) -> Option<&Term> {
    args.iter().find_map(|arg| match &arg.op {
        Op::Named(name)
            if name.to_ascii_lowercase().contains("status") && !name.contains("Text") =>
        {
            Some(&arg.parts[0])
        }
        Op::Record(class) if class.decl.is_some() => {
            status_option(&arg.parts).or(positional(&arg.parts).find(|part| is_status(part)))
        }
        Op::Record(_) => status_option(&arg.parts).filter(|status| is_status(status)),
        _ => None,
    })
}
