//! Whom the gates of an entry point let in.

use super::gates::{demand_name, demands, roles_in};
use crate::entry::Entry;
use crate::mine::world::World;
use crate::words;

/// Who may use an entry point, as far as its gates say.
pub fn audience(world: &World, entry: &Entry) -> Option<String> {
    let mut audience = None;
    for gate in entry.middleware.iter().filter(|middleware| middleware.is_gate) {
        let demands = demands(world, gate);
        let spoken = demands
            .iter()
            .map(demand_name)
            .chain([gate.name.as_str()])
            .flat_map(words::split)
            .collect::<Vec<_>>();
        let is_role_gate = spoken.iter().any(|word| word == "role" || word == "roles");
        let role = demands
            .first()
            .filter(|_| is_role_gate && demands.len() == 1)
            .map(demand_name)
            .and_then(|role| match roles_in(role) {
                Some((_, roles)) => roles.first().filter(|_| roles.len() == 1).copied(),
                None => Some(role),
            });
        let is_for_admins = demands.len() <= 1
            && spoken.iter().any(|word| matches!(word.as_str(), "admin" | "superuser"))
            && !spoken.iter().any(|word| word == "or");
        audience = match role.map(|role| words::humanize(role.trim_start_matches("ROLE_"))) {
            _ if is_for_admins => Some("admins".to_owned()),
            Some(role) if !role.is_empty() => Some(format!("users with the {role} role")),
            _ if !demands.is_empty() && gate.external.is_none() => {
                Some("permitted users".to_owned())
            }
            _ => audience.or_else(|| Some("signed-in users".to_owned())),
        };
    }
    audience
}
