//! Quarkus's permissions by path, which stand in its settings.

use crate::entry::Middleware;
use crate::entry::eval::Evaluator;
use crate::entry::tree::Found;

const PERMISSIONS: &str = "quarkus.http.auth.permission.";
const DEFAULT_ROLES: &str = "quarkus.security.jaxrs.default-roles-allowed";

/// The longest path that fits a route decides.
pub fn apply(ev: &Evaluator, found: &mut [Found]) {
    for route in found.iter_mut().filter(|route| route.framework == "jax-rs") {
        let file = route.site.file;
        let is_unmarked = !route.handler.is_public && !route.middleware.iter().any(|it| it.is_gate);
        if let Some(roles) = ev.listed_setting(file, DEFAULT_ROLES).filter(|_| is_unmarked) {
            let name = if roles == ["**"] {
                "authenticated".to_owned()
            } else {
                format!("roles {}", roles.join(" "))
            };
            add_gate(ev, route, &name);
        }
        let listed =
            |name: &str, key: &str| ev.listed_setting(file, &format!("{PERMISSIONS}{name}.{key}"));
        let keys = ev.setting_keys(file, PERMISSIONS).into_iter();
        let fit = |key: String| {
            let name = key.strip_suffix(".paths")?;
            let serves = |all: Vec<String>| all.iter().any(|it| it == route.method);
            let paths =
                listed(name, "paths").filter(|_| listed(name, "methods").is_none_or(serves))?;
            let longest =
                paths.iter().filter(|it| covers(it, &route.path)).map(String::len).max()?;
            Some((longest, listed(name, "policy")?.pop()?))
        };
        let Some((_, policy)) = keys.filter_map(fit).max().filter(|it| it.1 != "permit") else {
            continue;
        };
        let roles =
            ev.listed_setting(file, &format!("quarkus.http.auth.policy.{policy}.roles-allowed"));
        let name = roles.map_or(policy, |roles| format!("roles {}", roles.join(" ")));
        add_gate(ev, route, &name);
    }
}

fn add_gate(ev: &Evaluator, route: &mut Found, name: &str) {
    let gate = Middleware::new(name, route.site.file, ev.program[route.site].line);
    route.middleware.insert(0, Middleware { is_gate: true, ..gate });
}

fn covers(pattern: &str, path: &str) -> bool {
    match pattern.strip_suffix('*').map(|it| it.trim_end_matches('/')) {
        Some(start) => {
            path.strip_prefix(start).is_some_and(|it| it.is_empty() || it.starts_with('/'))
        }
        None => pattern == path,
    }
}
