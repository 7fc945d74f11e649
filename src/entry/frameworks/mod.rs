//! What a query cannot say about a framework: conventions of files, names and base classes.

pub mod django;
pub mod fastify;
pub mod nest;
mod next;
pub mod rest_framework;
pub mod spring_security;
pub mod views;

use super::eval::Evaluator;

/// Entry points that no call or annotation declares.
pub fn add_conventions(ev: &mut Evaluator) {
    django::add(ev);
    next::add(ev);
}

/// What depends on all else that was found.
pub fn add_fallbacks(_ev: &mut Evaluator) {}
