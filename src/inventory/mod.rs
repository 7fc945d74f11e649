//! Lists of what a project keeps for its agents: project specs and skills. No code is analysed.

pub mod skills;
pub mod specs;
mod toon;
