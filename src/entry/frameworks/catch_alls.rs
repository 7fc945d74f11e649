//! `app.all("/api/*", gate)`: a route for any method that hands requests on to later ones.

use crate::entry::Middleware;
use crate::entry::eval::Evaluator;
use crate::entry::path::is_under;
use crate::entry::tree::Found;

/// The request, the response and `next`.
const MIDDLEWARE_ARITY: usize = 3;

pub fn apply(ev: &mut Evaluator, found: &mut [Found]) {
    for at in (0..found.len()).rev() {
        let (earlier, later) = found.split_at_mut(at + 1);
        let route = &earlier[at];
        let hands_on = |it: &crate::link::DeclRef| ev.program[*it].params.len() == MIDDLEWARE_ARITY;
        let is_catch_all = route.framework == "express" && route.method == "ANY";
        let Some(function) = route.handler.function.filter(|it| is_catch_all && hands_on(it))
        else {
            continue;
        };
        let own =
            Middleware::new(&route.handler.name, route.site.file, ev.program[route.site].line);
        let mut own = Middleware { function: Some(function), ..own };
        own.is_gate = ev.is_gate(&own, None);
        let scope =
            route.path.rsplit_once("/{").filter(|it| it.1.starts_with("wildcard")).map(|it| it.0);
        let is_taken = |it: &&mut Found| {
            it.trail.first() == route.trail.first()
                && scope.map_or(it.path == route.path, |scope| is_under(&it.path, scope))
        };
        for covered in later.iter_mut().filter(is_taken).filter(|_| own.is_gate) {
            let shared = covered
                .middleware
                .iter()
                .zip(&route.middleware)
                .take_while(|(a, b)| a.site == b.site)
                .count();
            let added = route.middleware[shared..].iter().chain([&own]).cloned();
            covered.middleware.splice(shared..shared, added);
        }
    }
}
