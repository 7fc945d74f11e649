//! The HTTP statuses, by their reason phrases.

const STATUSES: &[(u16, &str)] = &[
    (101, "switchingprotocols"),
    (200, "ok"),
    (201, "created"),
    (202, "accepted"),
    (203, "nonauthoritativeinformation"),
    (204, "nocontent"),
    (205, "resetcontent"),
    (206, "partialcontent"),
    (207, "multistatus"),
    (301, "movedpermanently"),
    (302, "found"),
    (302, "movedtemporarily"),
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
    (407, "proxyauthenticationrequired"),
    (408, "requesttimeout"),
    (409, "conflict"),
    (410, "gone"),
    (411, "lengthrequired"),
    (412, "preconditionfailed"),
    (413, "payloadtoolarge"),
    (413, "requestentitytoolarge"),
    (413, "contenttoolarge"),
    (414, "uritoolong"),
    (414, "requesturitoolong"),
    (415, "unsupportedmediatype"),
    (416, "requestedrangenotsatisfiable"),
    (416, "rangenotsatisfiable"),
    (417, "expectationfailed"),
    (418, "imateapot"),
    (418, "teapot"),
    (421, "misdirectedrequest"),
    (422, "unprocessableentity"),
    (422, "unprocessablecontent"),
    (423, "locked"),
    (424, "faileddependency"),
    (425, "tooearly"),
    (426, "upgraderequired"),
    (428, "preconditionrequired"),
    (429, "toomanyrequests"),
    (431, "requestheaderfieldstoolarge"),
    (451, "unavailableforlegalreasons"),
    (500, "internalservererror"),
    (500, "servererror"),
    (501, "notimplemented"),
    (502, "badgateway"),
    (503, "serviceunavailable"),
    (504, "gatewaytimeout"),
    (505, "httpversionnotsupported"),
    (507, "insufficientstorage"),
];

pub fn is_status(number: u16) -> bool {
    STATUSES.iter().any(|(status, _)| *status == number)
}

/// The status that a reason phrase stands for, in any casing.
pub fn status_of_reason(reason: &str) -> Option<u16> {
    let plain: String =
        reason.chars().filter(char::is_ascii_alphabetic).map(|c| c.to_ascii_lowercase()).collect();
    STATUSES.iter().find(|(_, known)| *known == plain).map(|(status, _)| *status)
}

/// The status whose reason phrase is in a name: `NotFoundException`, `ErrorConflict`.
pub fn status_in_name(name: &str) -> Option<u16> {
    let words = crate::words::split(name);
    let runs = (1..=words.len()).rev().flat_map(|length| words.windows(length));
    runs.into_iter().find_map(|run| status_of_reason(&run.concat()))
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
