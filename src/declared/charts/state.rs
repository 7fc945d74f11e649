//! One state, in each of the ways in which code and SQL spell it.

use super::super::expr::Expr;
use super::super::rule::has_same_key;
use crate::ir::{DeclKind, Language, Name, NodeKind};
use crate::link::{DeclRef, Program, Type};

#[derive(Clone, Debug)]
pub struct State {
    pub name: Name,
    /// The text or number that is stored for it, if that is not its name.
    pub value: Option<Name>,
    pub enumeration: Option<DeclRef>,
}

impl State {
    pub fn named(name: impl Into<Name>) -> State {
        State { name: name.into(), value: None, enumeration: None }
    }

    fn of_member(program: &Program, member: DeclRef, enumeration: DeclRef) -> State {
        let given = Expr::body_of(program, member).and_then(|it| it.items().first().copied());
        let given = given.map(|it| it.arg(0).filter(|_| it.decl().is_some()).unwrap_or(it));
        let value = given.and_then(Expr::choice).map(|it| it.value.into());
        State { name: program[member].name.clone(), value, enumeration: Some(enumeration) }
    }

    /// Whether both spell one state: `InProgress`, `"in_progress"`, or the number that it stands
    /// for.
    pub fn is(&self, other: &State) -> bool {
        if self.enumeration.is_some() && self.enumeration == other.enumeration {
            return self.name == other.name;
        }
        let is_same =
            |a: &Name, b: &Name| a == b || has_same_key(a, b) && a.parse::<f64>().is_err();
        self.spellings().any(|own| other.spellings().any(|it| is_same(own, it)))
    }

    pub fn number(&self) -> Option<f64> {
        self.spellings().find_map(|it| it.parse().ok())
    }

    fn spellings(&self) -> impl Iterator<Item = &Name> {
        [&self.name].into_iter().chain(&self.value)
    }
}

fn is_enumeration(program: &Program, class: DeclRef) -> bool {
    let mut bases = program[class].bases.iter().filter_map(|it| it.last_name());
    program[class].kind == DeclKind::Enum
        || bases.any(|name| name.ends_with("Enum") || name.ends_with("Choices"))
}

/// The enum of a member, or the named type of a Go constant.
fn enumeration_of(program: &Program, member: DeclRef) -> Option<DeclRef> {
    let declared = &program[member];
    match declared.kind {
        DeclKind::Variant => program.class_of(member),
        DeclKind::Field if declared.body.is_some() && !declared.name.starts_with('_') => {
            let is_python = program[member.file].source.language == Language::Python;
            program.class_of(member).filter(|it| is_python && is_enumeration(program, *it))
        }
        DeclKind::Variable if program[member.file].source.language == Language::Go => {
            let Type::Project(class, _) = program.type_of_decl(member) else { return None };
            let fields = program.members(class).iter();
            let fields = fields.filter(|it| program[**it].kind == DeclKind::Field).count();
            (declared.flags.is_constant || fields == 1).then_some(class)
        }
        _ => None,
    }
}

/// The members of an enum, or the constants of a Go type. None for any other type.
pub fn members_of(program: &Program, class: DeclRef) -> Vec<State> {
    let decls = program[class.file].facts.decl_ids().map(|it| class.file.decl(it));
    let own = decls.filter(|it| enumeration_of(program, *it) == Some(class));
    own.map(|it| State::of_member(program, it, class)).collect()
}

impl Expr<'_> {
    /// The state that it spells, past a conversion such as `OPEN.value` or `string(Open)`.
    pub(in crate::declared) fn state(self) -> Option<State> {
        self.plain_state().or_else(|| {
            let inner = match self.args().count() {
                0 => self.receiver().filter(|_| self.name() != "class")?,
                1 if matches!(self.name(), "string" | "str" | "String") => self.arg(0)?,
                _ => return None,
            };
            inner.plain_state().filter(|it| it.enumeration.is_some())
        })
    }

    fn plain_state(self) -> Option<State> {
        let named = self.decl().filter(|_| self.call().is_none());
        if let Some(member) = named
            && let Some(class) = enumeration_of(self.program, member)
        {
            return Some(State::of_member(self.program, member, class));
        }
        match self.value().kind() {
            NodeKind::Text(text) => Some(State::named(text.clone())).filter(|_| !text.is_empty()),
            NodeKind::Number(_) | NodeKind::Negate(_) => {
                let choice = self.choice()?;
                Some(State { value: Some(choice.value.into()), ..State::named(choice.shown) })
            }
            // A member of a generated enum, whose source is not in the repository.
            NodeKind::Member { name, .. }
                if self.outside().is_some() && name.starts_with(char::is_uppercase) =>
            {
                Some(State::named(name.clone()))
            }
            // A constant whose value comes from the settings.
            _ if named.is_some_and(|it| !self.program[it].kind.is_type())
                && !self.name().contains(char::is_lowercase)
                && self.value().name() == "getattr" =>
            {
                Some(State::named(self.name()))
            }
            _ => None,
        }
    }

    /// The states in a list or a set, however it is made; a single state stands for a list of it.
    pub(super) fn states(self) -> Option<Vec<State>> {
        if let Some(only) = self.state() {
            return Some(vec![only]);
        }
        let value = self.value();
        let items: Vec<Expr> = match value.kind() {
            NodeKind::List(_) | NodeKind::Tuple(_) => value.items(),
            NodeKind::Call(_) if value.name() == "noneOf" => Vec::new(),
            NodeKind::Call(_) if matches!(value.name(), "allOf" | "complementOf" | "range") => {
                return None;
            }
            NodeKind::Call(_) if value.decl().is_none() => {
                value.args().flat_map(Expr::items).collect()
            }
            _ => return None,
        };
        items.into_iter().map(Expr::state).collect()
    }
}
