//! What a query cannot say about a framework: conventions of files, names and base classes.

mod clap;
pub mod django;
pub mod fastify;
mod graphql;
mod grpc;
pub mod imports;
pub mod jax_rs;
pub mod nest;
mod next;
pub mod rest_framework;
pub mod spring_interceptors;
pub mod spring_security;
mod trpc;
pub mod views;

use super::eval::Evaluator;
use imports::Imports;

/// Entry points that no marked call or annotation declares.
pub fn add_conventions(ev: &mut Evaluator) {
    let imports = Imports::new(ev.program);
    django::add(ev);
    next::add(ev);
    graphql::add(ev, &imports);
    grpc::add(ev, &imports);
    trpc::add(ev, &imports);
    clap::add(ev, &imports);
    ev.gaps.extend(imports.unsupported(ev.program, ev.rules));
}
