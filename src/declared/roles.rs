//! Tables that say which role holds which permissions.

use super::expr::Expr;
use crate::ir::{DeclKind, Name, NodeKind};
use crate::link::{DeclRef, Program};
use crate::words;

const RIGHTS: &[&str] = &[
    "ability",
    "acl",
    "authority",
    "capability",
    "grant",
    "perm",
    "permission",
    "privilege",
    "right",
    "scope",
];
/// Lists that are given to a call, one inside another: `new Set([…])`.
const DEEPEST: u8 = 3;

pub struct RoleRow {
    pub role: Name,
    /// What the rights are over, in a table with a level for that.
    pub subject: Option<Name>,
    /// Each as the code names it, or its source where it is no constant.
    pub rights: Vec<Name>,
    pub line: u32,
}

pub fn names_rights(name: &str) -> bool {
    place_of(name, RIGHTS).is_some()
}

fn place_of(name: &str, wanted: &[&str]) -> Option<usize> {
    words::split(name).iter().position(|word| wanted.contains(&words::singular(word).as_str()))
}

/// The rows of a variable, a field or an enum that is such a table; else none.
pub fn role_table(program: &Program, decl: DeclRef) -> Vec<RoleRow> {
    let rows = match program[decl].kind {
        DeclKind::Enum => of_enum(program, decl),
        DeclKind::Variable | DeclKind::Field => Expr::body_of(program, decl)
            .and_then(|body| of_map(&program[decl].name, body).or_else(|| of_list(decl, body))),
        _ => None,
    };
    rows.filter(|rows| rows.iter().any(|row| !row.rights.is_empty())).unwrap_or_default()
}

fn of_map(name: &str, body: Expr) -> Option<Vec<RoleRow>> {
    let entries = entries(body, DEEPEST).filter(|it| it.len() > 1)?;
    let (roles, rights) = (place_of(name, &["role"]), place_of(name, RIGHTS));
    let has_role_keys = || entries.iter().all(|(key, _)| is_member_of(*key, &["role"]));
    let is_only_roles = || words::last_word(name) == "roles" && words::split(name).len() <= 2;
    let is_table = match (roles, rights) {
        (Some(_), Some(_)) => true,
        (None, Some(_)) => has_role_keys() || entries.iter().any(|(key, _)| is_admin(*key)),
        (Some(_), None) => is_only_roles(),
        (None, None) => false,
    };
    if !is_table {
        return None;
    }
    let mut rows = Vec::new();
    for (key, value) in &entries {
        rows.extend(rows_under(key.state()?.name, *value, key.line())?);
    }
    let is_backwards = roles.zip(rights).is_some_and(|(roles, rights)| rights < roles)
        && !words::has_word(name, &["by", "for", "of", "per"]);
    // A map from roles to roles ranks them.
    let is_role = |right: &Name| rows.iter().any(|row| row.role == *right);
    match () {
        _ if rows.iter().flat_map(|row| &row.rights).any(is_role) => None,
        _ if is_backwards => Some(turned(&rows)),
        _ => Some(rows),
    }
}

fn is_admin(key: Expr) -> bool {
    key.state().is_some_and(|it| words::has_word(&it.name, &["admin", "administrator", "owner"]))
}

fn is_member_of(value: Expr, kinds: &[&str]) -> bool {
    let by_type = value.state().and_then(|it| it.enumeration).map(|it| &*value.program[it].name);
    by_type.or(value.receiver().map(Expr::name)).is_some_and(|it| place_of(it, kinds).is_some())
}

fn turned(rows: &[RoleRow]) -> Vec<RoleRow> {
    let turn = |row: &RoleRow, role: &Name| RoleRow {
        role: role.clone(),
        subject: row.subject.clone(),
        rights: vec![row.role.clone()],
        line: row.line,
    };
    rows.iter().flat_map(|row| row.rights.iter().map(move |role| turn(row, role))).collect()
}

/// A list of rights, a flag for each right, or either of those for each subject.
fn rows_under(role: Name, value: Expr, line: u32) -> Option<Vec<RoleRow>> {
    if let Some(rights) = rights_in(value) {
        return Some(vec![RoleRow { role, subject: None, rights, line }]);
    }
    if let Some(listed) = value.options().into_iter().find(|(key, _)| names_rights(key)) {
        return Some(vec![RoleRow { role, subject: None, rights: rights_in(listed.1)?, line }]);
    }
    let of_subject = |(key, value): (Expr, Expr)| {
        let (subject, rights) = (Some(key.state()?.name), rights_in(value)?);
        Some(RoleRow { role: role.clone(), subject, rights, line: key.line() })
    };
    entries(value, DEEPEST)?.into_iter().map(of_subject).collect()
}

fn rights_in(value: Expr) -> Option<Vec<Name>> {
    let name = |item: Expr| item.state().map_or_else(|| item.source().into(), |it| it.name);
    if let NodeKind::Object(_) = value.value().kind() {
        let flags = value.properties().into_iter().map(|(key, flag)| Some((key, flag.truth()?)));
        let flags: Vec<(Expr, bool)> = flags.collect::<Option<_>>()?;
        return Some(flags.into_iter().filter(|(_, is_on)| *is_on).map(|it| name(it.0)).collect());
    }
    Some(items(value, DEEPEST)?.into_iter().map(name).collect())
}

/// The items of a list or a set, however it is made. A call that gives all of an enum is one item.
fn items(value: Expr, depth: u8) -> Option<Vec<Expr>> {
    let value = value.initial();
    match value.kind() {
        NodeKind::List(_) | NodeKind::Tuple(_) => Some(value.items()),
        NodeKind::Binary { .. } => Some(value.items()),
        NodeKind::Call(_) if value.name() == "noneOf" => Some(Vec::new()),
        NodeKind::Call(_) if matches!(value.name(), "allOf" | "values" | "complementOf") => {
            Some(vec![value])
        }
        NodeKind::Call(call) if call.args.iter().all(|it| it.name.is_none()) => {
            let depth = depth.checked_sub(1)?;
            let inner = |arg| items(arg, depth).or_else(|| arg.state().map(|_| vec![arg]));
            Some(value.args().map(inner).collect::<Option<Vec<_>>>()?.concat())
        }
        _ => None,
    }
}

/// The keys and values of a map, however it is made.
fn entries(value: Expr, depth: u8) -> Option<Vec<(Expr, Expr)>> {
    let value = value.value();
    let pair = |item| {
        let parts: Vec<Expr> = Expr::own_items(item).map_or(item.args().collect(), Vec::from_iter);
        <[Expr; 2]>::try_from(parts).ok().map(|[key, value]| (key, value))
    };
    match (value.kind(), value.args().count()) {
        (NodeKind::Object(_), _) => Some(value.properties()),
        (NodeKind::List(_), _) => value.items().into_iter().map(pair).collect(),
        (NodeKind::Call(_), _) if value.name() == "ofEntries" => value.args().map(pair).collect(),
        (NodeKind::Call(_), 1) => entries(value.arg(0)?, depth.checked_sub(1)?),
        (NodeKind::Call(_), count) if value.name() == "of" && count.is_multiple_of(2) => {
            Some(value.args().step_by(2).zip(value.args().skip(1).step_by(2)).collect())
        }
        _ => None,
    }
}

/// `editorPermissions`, a list of the members of an enum of permissions.
fn of_list(decl: DeclRef, body: Expr) -> Option<Vec<RoleRow>> {
    let declared = &body.program[decl];
    let listed = items(body, DEEPEST).filter(|it| it.len() > 1)?;
    let role = &words::split(&declared.name)[..place_of(&declared.name, RIGHTS)?];
    let is_role =
        matches!(role, [only] if !matches!(&**only, "all" | "default" | "required" | "valid"));
    let is_typed = |item: &Expr| is_member_of(*item, &["permission", "privilege"]);
    (is_role && listed.iter().all(is_typed)).then_some(())?;
    let (role, rights) = (role[0].as_str().into(), rights_in(body)?);
    Some(vec![RoleRow { role, subject: None, rights, line: declared.line }])
}

/// An enum of roles, each of which is made with its permissions.
fn of_enum(program: &Program, roles: DeclRef) -> Option<Vec<RoleRow>> {
    place_of(&program[roles].name, &["role"])?;
    let members = program.members(roles);
    let has_rights =
        |it: &DeclRef| program[*it].kind == DeclKind::Field && names_rights(&program[*it].name);
    members.iter().any(has_rights).then_some(())?;
    let row = |variant: &DeclRef| {
        let given = Expr::body_of(program, *variant).map(Expr::items).unwrap_or_default();
        let single =
            |it: Expr| it.state().filter(|it| it.enumeration.is_some()).map(|it| vec![it.name]);
        let rights = given.into_iter().filter_map(|it| rights_in(it).or_else(|| single(it)));
        let (role, line) = (program[*variant].name.clone(), program[*variant].line);
        RoleRow { role, subject: None, rights: rights.flatten().collect(), line }
    };
    Some(members.iter().filter(|it| program[**it].kind == DeclKind::Variant).map(row).collect())
}
