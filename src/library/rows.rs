//! The closed vocabulary of a model file. `docs/models.md` says what each key means.

use super::source::Source;
use crate::ir::Name;
pub use crate::model::Change;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize};
use std::collections::BTreeMap;

/// A list, or one value that stands for a list of it alone.
#[derive(Clone, Debug)]
pub struct Many<T>(Vec<T>);

pub type Names = Many<Name>;
pub type Sources = Many<Source>;

impl<T> Default for Many<T> {
    fn default() -> Self {
        Many(Vec::new())
    }
}

impl<T> std::ops::Deref for Many<T> {
    type Target = [T];
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Many<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let values = match toml::Value::deserialize(from)? {
            toml::Value::Array(values) => values,
            only => vec![only],
        };
        let each =
            |value: toml::Value| T::deserialize(value).map_err(|it| Error::custom(it.message()));
        values.into_iter().map(each).collect::<Result<_, _>>().map(Many)
    }
}

/// Tests of sources, each against the values or names that it may have.
#[derive(Debug)]
pub struct Tests<T>(pub Vec<(Source, Many<T>)>);

impl<T> Default for Tests<T> {
    fn default() -> Self {
        Tests(Vec::new())
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Tests<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let tests = BTreeMap::<String, Many<T>>::deserialize(from)?.into_iter();
        let parsed = tests.map(|(source, wanted)| Ok((Source::parse(&source)?, wanted)));
        parsed.collect::<Result<_, String>>().map(Tests).map_err(Error::custom)
    }
}

/// The model that a row is in, and its number among all rows.
#[derive(Clone, Copy, Debug, Default)]
pub struct RowId {
    pub model: usize,
    pub(super) serial: usize,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rows {
    pub modules: Names,
    pub package: Option<Name>,
    pub serves: Names,
    pub tuple_status: Option<usize>,
    pub parameters: Option<Style>,
    pub sends_results: bool,
    pub halts: Names,
    pub misfit: Misfit,
    pub tracks_changes: bool,
    pub r#type: Vec<TypeRow>,
    pub call: Vec<Action>,
    pub clause: Vec<Action>,
    pub field: Vec<Action>,
    pub assign: Vec<Action>,
    pub middleware: Vec<Action>,
    pub parameter: Vec<Action>,
    pub step: Vec<StepRow>,
    pub view: Vec<ViewRow>,
    pub advice: Vec<ViewRow>,
    pub annotation: Vec<Action>,
    pub result: Vec<Answer>,
    pub uncaught: Vec<Answer>,
    pub machine: Vec<super::MachineRow>,
    pub grant: Vec<super::GrantRow>,
    pub wire: Vec<Action>,
}

/// A way of declaring what a handler's parameters take from the request.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Style {
    Spring,
    JaxRs,
    Fastapi,
    Nest,
}

/// What a framework answers to input that it cannot turn into the declared types.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Misfit {
    pub parameter: Many<u16>,
    pub body: Many<u16>,
    /// A project's handler for one of these answers instead.
    pub errors: Names,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TypeRow {
    #[serde(skip)]
    pub id: RowId,
    pub names: Names,
    pub extends: Names,
    pub is: Option<Nature>,
    pub status: Sources,
    pub status_field: Names,
    pub fields: BTreeMap<Name, Sources>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Nature {
    Request,
    Reply,
    Next,
    Error,
    Schema,
    Entity,
}

/// What a call, a field, a piece of middleware or the binding of a parameter does.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Action {
    #[serde(skip)]
    pub id: RowId,
    pub on: Names,
    pub names: Names,
    pub when: When,
    pub does: Verb,
    pub gives: Option<Name>,
    pub value: Sources,
    pub fields: BTreeMap<Name, Sources>,
    pub as_list: bool,
    pub part: Option<Part>,
    pub key: Sources,
    pub status: Sources,
    pub body: Sources,
    pub page: Sources,
    pub refuses: bool,
    pub stranger: Sources,
    pub all: Sources,
    pub error: Option<Name>,
    pub message: Sources,
    pub called: Sources,
    pub unless: Sources,
    pub fails: Failing,
    pub subject: Sources,
    pub schema: Sources,
    pub partial: Sources,
    pub groups: Sources,
    pub tag: Option<Name>,
    pub shape_only: bool,
    pub malformed: bool,
    pub catches: Names,
    pub change: Option<Change>,
    pub table: Sources,
    pub values: Sources,
    pub filter: Sources,
    pub limit: Sources,
    pub binds: Sources,
    pub many: Option<bool>,
    pub links: bool,
    pub amounts: bool,
    pub compares: bool,
    pub negates: bool,
    pub widens: bool,
    pub kind: Option<Announcement>,
    pub run: Option<Name>,
    pub with: Vec<Sources>,
    pub r#type: Names,
    pub not_before: Names,
    pub checks: Checked,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Verb {
    #[default]
    Nothing,
    Give,
    Read,
    Put,
    Build,
    SetStatus,
    Send,
    Complain,
    Error,
    Raise,
    Proceed,
    Validate,
    Find,
    Write,
    Commit,
    Hook,
    Announce,
    Call,
    Run,
    Setting,
    Import,
    Model,
    Demand,
    Attached,
}

impl Action {
    /// Whether it is about one library's function or type, and not about any receiver.
    pub fn is_typed(&self) -> bool {
        self.on.iter().all(|it| it != "*")
    }
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Announcement {
    Event,
    Job,
    Email,
    Request,
    SignIn,
    SignOut,
    /// Compared by `check`, and too slight to be printed.
    SessionSaved,
    FileWritten,
    FileMoved,
    FileDeleted,
}

/// A part of the request, or of what goes with it.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Part {
    Request,
    Reply,
    Path,
    Query,
    Header,
    Cookie,
    Body,
    Session,
    State,
    Caller,
    Method,
    Url,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Failing {
    #[default]
    Throws,
    Returns,
    Forwards,
    Sends,
    False,
    True,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Checked {
    #[default]
    Type,
    Own,
    Both,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct When {
    pub args: Option<usize>,
    pub has: Sources,
    pub lacks: Sources,
    pub equals: Tests<toml::Value>,
    pub starts: Tests<Name>,
    pub is: Tests<Name>,
    pub version: Option<Version>,
    pub with: Names,
    pub without: Names,
    pub method: Names,
    pub is_async: Option<bool>,
    pub annotated: Names,
    pub not_annotated: Names,
    pub within: Names,
    pub takes: Names,
    pub returns: Names,
    pub behind: Names,
    pub after: Names,
    pub generated: bool,
    pub mentioned: Option<Name>,
}

impl When {
    pub fn asks_about_handler(&self) -> bool {
        let names = [
            &self.annotated,
            &self.not_annotated,
            &self.within,
            &self.takes,
            &self.returns,
            &self.behind,
        ];
        self.is_async.is_some() || names.iter().any(|it| !it.is_empty())
    }
}

/// `<5` or `>=0.8`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Version {
    is_below: bool,
    limit: (u32, u32),
}

impl Version {
    pub fn allows(self, version: Option<(u32, u32)>) -> bool {
        version.is_some_and(|version| version < self.limit) == self.is_below
    }
}

impl TryFrom<String> for Version {
    type Error = String;

    fn try_from(text: String) -> Result<Version, String> {
        let parse = || {
            let number = text.strip_prefix('<').or(text.strip_prefix(">="))?;
            let (major, minor) = number.split_once('.').unwrap_or((number, "0"));
            let limit = (major.parse().ok()?, minor.parse().ok()?);
            Some(Version { is_below: text.starts_with('<'), limit })
        };
        parse()
            .ok_or_else(|| format!("bad version test `{text}`, expected one like `<5` or `>=0.8`"))
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StepRow {
    #[serde(skip)]
    pub id: RowId,
    pub kind: StepKind,
    #[serde(default)]
    pub names: Names,
    #[serde(default)]
    pub when: When,
    #[serde(default)]
    pub params: Names,
    #[serde(default)]
    pub goes_on: GoesOn,
    pub error: Option<Name>,
    #[serde(default)]
    pub status: Sources,
    #[serde(default)]
    pub loses_errors: bool,
    pub sees_errors: Option<bool>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum StepKind {
    Handler,
    Middleware,
    Errors,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum GoesOn {
    #[default]
    Next,
    Ends,
    Nothing,
    True,
}

/// A class of the stub through which requests or errors reach the project's methods.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ViewRow {
    #[serde(skip)]
    pub id: RowId,
    pub on: Option<Name>,
    pub decorator: Option<Name>,
    pub class: Names,
    pub run: Name,
    pub errors: Option<Name>,
}

/// What a framework makes of a result or of an error.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Answer {
    #[serde(skip)]
    pub id: RowId,
    pub when: When,
    pub value: Option<Shape>,
    pub class: Names,
    pub call: Names,
    pub run: Option<Name>,
    pub status: Sources,
    pub is_handler: bool,
    pub unwraps: Option<bool>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Shape {
    Nothing,
    Text,
    Status,
    Data,
}

impl Rows {
    /// Each row's id, with the table that it is in.
    pub(super) fn ids(&mut self) -> Vec<(&'static str, &mut RowId)> {
        let mut ids = Vec::new();
        macro_rules! tables {
            ($($table:ident),*) => {
                $(ids.extend(self.$table.iter_mut().map(|row| (stringify!($table), &mut row.id)));)*
            };
        }
        tables!(call, field, assign, middleware, parameter, step, view, advice, annotation);
        tables!(result, machine, grant, uncaught, clause, wire);
        ids
    }

    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        [&self.call, &self.field, &self.assign, &self.middleware, &self.parameter, &self.clause]
            .into_iter()
            .flatten()
            .chain(&self.wire)
    }
}
