//! What mining yields, as plain data that needs no `Program` to be read, cached or compared.
//!
//! Every sentence here is one line of inline Markdown in which text from the repository has
//! already been made inert by `words`.

mod contract;
mod premise;
mod watch;

pub use contract::{Contract, Item, Place};
pub use premise::Premise;
pub use watch::*;

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The revision of the mining rules. Raise it once for each release in which fingerprints change
/// for unchanged code.
pub const MINER: u32 = 2;

/// Something that could not be analysed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Gap {
    pub file: String,
    pub line: Option<u32>,
    pub reason: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Mined {
    pub blocks: Vec<Block>,
    pub machines: Vec<Machine>,
    /// The files that `--max-files` left unread.
    pub deferred: Vec<String>,
    pub traces: Traces,
}

/// One spec file's worth of blocks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Capability {
    /// In kebab case.
    pub name: String,
    /// The capability that this is a part of, if that was split for length.
    pub part_of: Option<String>,
    pub description: String,
    pub purpose: String,
    /// Requirements first. Their names are unique, and their links stay inside this list.
    pub blocks: Vec<Block>,
    pub uncertainties: Vec<String>,
    pub deferred: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum BlockKind {
    #[default]
    Requirement,
    Invariant,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Block {
    pub kind: BlockKind,
    /// Unique in the repository.
    pub id: String,
    pub name: String,
    /// The paragraph with SHALL.
    pub description: String,
    pub app: String,
    /// The one that it is most about comes first.
    pub entities: Vec<String>,
    pub enforced: String,
    /// The file of `enforced`.
    pub source: String,
    /// As in `Entry::label`.
    pub entries: Vec<String>,
    /// The file of the entry points' handler; `source` where there is none.
    pub handler_file: String,
    /// Who may use it, if a gate says so.
    pub audience: Option<Audience>,
    /// Ids here; grouping turns them into names, and drops those in other capabilities.
    pub depends_on: Vec<String>,
    pub triggers: Vec<String>,
    pub verified_by: Option<String>,
    /// An Invariant's fingerprint.
    pub rule: Option<Fingerprint>,
    pub evidence: Vec<Evidence>,
    pub scenarios: Vec<Scenario>,
    pub writes: Vec<Write>,
    pub contract: Contract,
    pub watch: Watch,
    pub uncertainties: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    Create,
    /// Create or update.
    Save,
    Update,
    Delete,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Write {
    pub change: Change,
    /// The class as the code spells it, else the table.
    pub entity: String,
    pub table: Option<String>,
    pub fields: Vec<String>,
    /// Given where a route for any method writes for one only.
    pub method: Option<String>,
    pub file: String,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Public,
    SignedIn,
    Privileged,
    #[default]
    Unknown,
}

/// Who may call an operation, under the default settings.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Access {
    pub level: Level,
    /// Roles, permissions and scopes, as the code names them.
    pub needs: Vec<String>,
    pub checks: Vec<AccessCheck>,
    /// The middleware that checks a password, on a route where callers sign in.
    #[serde(skip)]
    pub sign_in: Option<String>,
    /// Given where a route for any method differs by method.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub methods: BTreeMap<String, Access>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AccessCheck {
    pub name: String,
    pub file: String,
    pub line: u32,
}

/// Roles and permissions are named in plain words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Audience {
    SignedIn,
    Admins,
    Role(String),
    Permitted(Vec<String>),
}

impl Audience {
    pub fn plural(&self) -> String {
        match self {
            Audience::SignedIn => "signed-in users".to_owned(),
            Audience::Admins => "admins".to_owned(),
            Audience::Role(role) => format!("users with the {role} role"),
            Audience::Permitted(names) => match names.as_slice() {
                [only] => format!("users with the {only} permission"),
                _ => "users with the right permissions".to_owned(),
            },
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scenario {
    pub kind: ScenarioKind,
    pub name: String,
    pub when: String,
    /// The whole condition, where `when` only sums it up.
    pub in_full: Option<String>,
    /// The THEN, then each AND.
    pub then: Vec<String>,
    pub status: Option<u16>,
    /// The name of the error that it ends in, if any.
    pub error: Option<String>,
    /// That error's literal message, as raw text.
    pub message: Option<String>,
    pub test: Option<String>,
    /// Tells which of the scenarios with one status a test's request can meet.
    pub premise: Premise,
    pub phrased: bool,
    pub basis: Basis,
    pub rule: Fingerprint,
    /// The line that states the rule comes first.
    pub evidence: Vec<Evidence>,
}

/// What a rule rests on, the firmest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    #[default]
    Source,
    /// What a library's model says.
    Model,
    /// What names usually mean.
    Convention,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScenarioKind {
    /// What happens when nothing stands in the way.
    Success,
    /// What else happens under a condition, or one case of a calculation.
    Case,
    /// A gate turns the caller away.
    Gate,
    Rejection,
    Compensation,
}

/// A digest of a rule's normalised meaning, never of its words. It is printed as hex digits.
/// The halves are apart so that an edited rule can be paired with what it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Fingerprint {
    pub condition: u32,
    pub outcome: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Evidence {
    pub kind: EvidenceKind,
    pub file: String,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EvidenceKind {
    Guard,
    Authorization,
    Transition,
    Effect,
    Calculation,
    Compensation,
    Invariant,
    Entry,
    Result,
}

/// The states of one field of one entity.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Machine {
    pub entity: String,
    pub field: String,
    pub states: Vec<String>,
    pub transitions: Vec<Transition>,
    /// The Requirements that set it to whatever state their caller gives.
    pub chosen_by: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Transition {
    /// Empty where the code does not restrict it.
    pub from: Vec<String>,
    pub to: String,
    /// Whether this is the state that a new entity starts in.
    pub initial: bool,
    /// The name of the Requirement.
    pub by: String,
    pub file: String,
    pub line: u32,
}

impl Scenario {
    /// Makes it stand for the rule of another too. Its words are left to the caller.
    pub fn absorb(&mut self, other: Scenario) {
        self.rule.condition = self.rule.condition.wrapping_add(other.rule.condition);
        self.basis = self.basis.max(other.basis);
        self.evidence.extend(other.evidence);
        self.premise.widen(other.premise);
    }
}
