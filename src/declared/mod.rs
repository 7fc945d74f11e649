//! Rules that a library enforces because the code declares them: on stored entities and on input.

mod charts;
mod choices;
mod expr;
mod fields;
mod format;
mod input;
mod keywords;
mod roles;
pub mod rule;
mod stored;
#[cfg(test)]
pub mod tests;
pub mod wire;

pub use charts::{
    Chart, Edge, State, charts, default_state, edges_of_method, edges_of_queries, members_of,
    states_of_field,
};
pub use input::{
    Check, Checking, Validator, checks_of_param, checks_of_schema, checks_of_type, model_of,
    validators_of_type,
};
pub use roles::{RoleRow, names_rights, role_table};
pub use stored::{
    Invariant, NamedQueries, SqlOperator, SqlValue, Statement, Table, invariants, sql_condition,
    starts_statement, statements, table_key, tables,
};
