//! Transitions that the code declares rather than performs: to a library, in a table, or as types.

mod fields;
mod libraries;
mod queries;
mod state;
mod tables;
mod typestates;

pub use fields::{default_state, states_of_field};
pub use libraries::edges_of_method;
pub use queries::edges_of_queries;
pub use state::{State, members_of};

use super::expr::Expr;
use crate::ir::{DeclId, Name};
use crate::library::Library;
use crate::link::{DeclRef, FileId, Program};

/// The declared edges of one machine. Whose machine it is has yet to be found.
pub struct Chart {
    /// The declaration that holds it.
    pub scope: DeclRef,
    /// The names that it goes by, the nearest first.
    pub names: Vec<Name>,
    /// The field that holds the state, where the declaration says.
    pub field: Option<Name>,
    /// Whether a library is told that this is a machine. A table only looks like one.
    pub is_certain: bool,
    pub edges: Vec<Edge>,
}

pub struct Edge {
    /// Empty for any state.
    pub from: Vec<State>,
    pub to: State,
    pub is_initial: bool,
    pub event: Option<Name>,
    pub line: u32,
}

impl Edge {
    fn new(from: Vec<State>, to: State, line: u32) -> Edge {
        Edge { from, to, is_initial: false, event: None, line }
    }
}

impl Chart {
    fn new(program: &Program, scope: DeclRef, is_certain: bool) -> Chart {
        let around = program.outwards(scope).filter(|it| it.decl != DeclId::MODULE);
        let around = around.flat_map(|it| {
            [Some(&program[it].name), program[it].ty.as_ref().and_then(|ty| ty.last_name())]
        });
        let folders = program[scope.file].source.path.rsplit('/').take(2);
        let stems = folders.map(|it| Name::from(it.split('.').next().unwrap_or(it)));
        let names = around.flatten().cloned().chain(stems).filter(|it| !it.is_empty()).collect();
        Chart { scope, names, field: None, is_certain, edges: Vec::new() }
    }

    fn at(place: Expr, is_certain: bool) -> Chart {
        let scope = place.at.file.decl(place.program[place.at].owner);
        Chart::new(place.program, scope, is_certain)
    }

    pub fn states(&self) -> impl Iterator<Item = &State> {
        self.edges.iter().flat_map(|edge| edge.from.iter().chain([&edge.to]))
    }
}

pub fn charts(program: &Program, library: &Library, file: FileId) -> Vec<Chart> {
    let mut charts = libraries::charts(program, library, file);
    // What a library is given has been read already, and by its own rules.
    if charts.is_empty() {
        charts.extend(tables::charts(program, file));
        charts.extend(typestates::chart(program, file));
    }
    charts
}
