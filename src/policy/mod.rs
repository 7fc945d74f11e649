//! Finds the places where a project says who may do what: ability factories, tables of roles and
//! permission classes. Each is one policy, however many operations consult it.

mod calls;
mod classes;
mod conditions;
mod factories;
mod tables;
mod users;

pub use users::Users;

use crate::link::{DeclRef, FileId};
use crate::model::Basis;
use crate::summary::reach::Reach;
use crate::summary::rule::Site;
use crate::summary::world::World;
use crate::term::{Op, Term};
use rayon::prelude::*;

pub struct Policy {
    /// The function, table, class or module that holds it.
    pub home: DeclRef,
    /// In the order of the code.
    pub grants: Vec<Grant>,
    /// The grants that no run reached, so that their conditions are not known.
    pub unread: Vec<Site>,
    pub basis: Basis,
}

#[derive(Clone)]
pub struct Grant {
    pub kind: GrantKind,
    pub role: Option<Term>,
    pub when: Term,
    pub actions: Vec<Term>,
    pub subjects: Vec<Term>,
    /// Objects that the subject must match, and lists of the fields that it is limited to.
    pub limits: Vec<Term>,
    pub site: Site,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GrantKind {
    Allows,
    Denies,
    /// The actions are names of permissions.
    Holds,
    /// The subjects are the roles whose grants it has too.
    Inherits,
    /// A check of the request as a whole is passed.
    Admits,
    AdmitsToObject,
}

impl Grant {
    fn new(kind: GrantKind, site: Site) -> Grant {
        let (actions, subjects, limits) = Default::default();
        Grant { kind, role: None, when: Term::bool(true), actions, subjects, limits, site }
    }

    /// One grant for each of several tangled ways to get it.
    fn alternatives(&self) -> Vec<Grant> {
        let ways = &self.when.parts;
        match self.when.op == Op::Any && ways.iter().any(|it| it.clause_count() > 1) {
            true => ways.iter().map(|it| Grant { when: it.clone(), ..self.clone() }).collect(),
            false => vec![self.clone()],
        }
    }
}

impl Policy {
    fn new(home: DeclRef, grants: Vec<Grant>, basis: Basis) -> Policy {
        Policy { home, grants, unread: Vec::new(), basis }
    }
}

pub fn find(world: &World, reach: &Reach) -> Vec<Policy> {
    let files: Vec<FileId> = world.program.file_ids().filter(|it| reach.is_mined(*it)).collect();
    let granted = files.par_iter().flat_map_iter(|file| calls::policies(world, *file)).collect();
    let mut policies = factories::joined(world, granted);
    let of_file = |file: &FileId| {
        let decls = world.program[*file].facts.decl_ids().map(|it| file.decl(it));
        let decls = decls.filter(|it| !world.program.is_test(*it));
        let of_decl = |it| tables::policy(world, it).or_else(|| classes::policy(world, it));
        decls.filter_map(of_decl).collect::<Vec<_>>()
    };
    policies.par_extend(files.par_iter().flat_map_iter(of_file));
    for policy in &mut policies {
        policy.grants = policy.grants.iter().flat_map(Grant::alternatives).collect();
    }
    policies
}
