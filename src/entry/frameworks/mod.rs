//! What a query cannot say about a framework: conventions of files, names and base classes.

mod advice;
mod aspects;
mod catch_alls;
mod clap;
pub mod django;
mod django_chain;
pub mod django_settings;
pub mod fastify;
pub mod generated;
mod graphql;
mod grpc;
mod grpc_chain;
pub mod imports;
mod jax_rs;
mod method_security;
pub mod nest;
mod nest_modules;
mod next;
mod next_middleware;
mod quarkus;
pub mod rest_framework;
mod servlet;
mod shiro;
mod spring_interceptors;
mod spring_matchers;
mod spring_security;
mod trpc;
pub mod views;

use super::eval::Evaluator;
use super::rules::Rule;
use super::tree::Found;
use crate::link::DeclRef;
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

/// Adds what an application puts around its routes by other ways than through its routers.
pub fn surround<'p>(
    ev: &mut Evaluator<'p>,
    annotated: &[(DeclRef, Vec<Rule<'p>>)],
    found: &mut [Found],
) {
    method_security::apply(ev, found);
    aspects::apply(ev, found);
    // Each puts its middleware in front, so the innermost comes first.
    spring_interceptors::apply(ev, found);
    jax_rs::apply_filters(ev, found);
    quarkus::apply(ev, found);
    let (security, others): (Vec<_>, Vec<_>) =
        servlet::filters(ev).into_iter().partition(|it| it.is_security);
    servlet::apply(ev, &others, found);
    spring_security::apply(ev, found);
    servlet::apply(ev, &security, found);
    shiro::apply(ev, found);
    catch_alls::apply(ev, found);
    advice::apply(ev, annotated, found);
    django_chain::apply(ev, found);
    next_middleware::apply(ev, found);
}
