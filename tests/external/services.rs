//! Proof by running: each corpus service answers with the statuses that its mined spec states.
//!
//! `.ci/install-services` builds the services. Add `-- --nocapture` to read every request and
//! answer.

mod compare;
mod openapi;
mod probes;
mod server;
mod tables;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use compare::{Answer, Model};
use server::Server;

fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// Sends the service's probes, in order, to a fresh instance of it.
fn run_probes(service: &str) -> Vec<Answer> {
    let probes = probes::load(service);
    let server = Server::start(service, &probes);
    probes.into_iter().map(|probe| Answer { status: server.send(&probe), probe }).collect()
}

fn mine(service: &str) -> Model {
    let output = Command::new(crate::project::binary())
        .args(["mine", "--all", "--format", "json", "--no-cache", "-C"])
        .arg(project_path("corpus").join(service))
        .output()
        .expect("specmine starts");
    assert!(output.status.success(), "mine failed: {}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).expect("mine prints its model")
}

/// Tests the probes without the miner, so that a fault in them is not blamed on a spec.
fn assert_probes_succeed_or_are_rejected(service: &str) {
    for Answer { probe, status } in run_probes(service) {
        let expected = if probe.place.is_some() { 400..600 } else { 200..300 };
        assert!(expected.contains(&status), "{probe} was answered with {status}");
    }
}

fn assert_spec_states_the_real_statuses(service: &str) {
    let faults = compare::faults(&mine(service), &run_probes(service));
    assert!(faults.is_empty(), "{service} and its spec differ:\n{}", faults.join("\n"));
}

/// Before a route's first good request, the same one is sent with no credentials.
fn assert_access_levels_are_the_real_ones(service: &str) {
    let folder = project_path("corpus").join(service);
    let listing =
        crate::project::Project::new(&[]).json(&["-C", folder.to_str().unwrap(), "routes"]);
    let level_of = |probe: &probes::Probe| {
        let is_it = |route: &&serde_json::Value| {
            format!("{} {}", route["method"].as_str().unwrap(), route["path"].as_str().unwrap())
                == probe.entry
        };
        crate::project::items(&listing["routes"]).iter().find(is_it).unwrap()["access"]["level"]
            .as_str()
            .unwrap()
    };
    let probes = probes::load(service);
    let server = Server::start(service, &probes);
    let (mut tried, mut forbidden) = (BTreeSet::new(), BTreeSet::new());
    for probe in &probes {
        if probe.place.is_none() && probe.user.is_some() && tried.insert(&probe.entry) {
            let is_open = level_of(probe) == "public";
            assert!(is_open || level_of(probe) != "unknown", "{probe}");
            let status = server.send(&probes::Probe { user: None, ..probe.clone() });
            assert_eq!(
                matches!(status, 302 | 401 | 403),
                !is_open,
                "a stranger gets {status} for {probe}"
            );
        }
        let status = server.send(probe);
        forbidden.extend((status == 403 && probe.user.is_some()).then_some(&probe.entry));
        assert!(probe.user.is_some() || status >= 400 || level_of(probe) == "public", "{probe}");
        let lacks_role = probe.place.as_ref().is_some_and(|place| place.name == "wrong-role");
        assert!(!lacks_role || level_of(probe) == "privileged", "{probe}");
    }
    for probe in probes.iter().filter(|probe| level_of(probe) == "privileged") {
        assert!(forbidden.contains(&probe.entry), "no role is refused on {}", probe.entry);
    }
}

macro_rules! prove {
    ($($module:ident: $service:literal,)*) => {
        $(mod $module {
            #[test]
            fn probes_succeed_or_are_rejected() {
                super::assert_probes_succeed_or_are_rejected($service);
            }

            #[test]
            fn access_levels_are_the_real_ones() {
                super::assert_access_levels_are_the_real_ones($service);
            }

            #[test]
            fn openapi_document_is_valid() {
                super::openapi::assert_document_is_valid($service);
            }

            #[test]
            fn service_keeps_to_its_openapi_document() {
                super::openapi::assert_service_keeps_to_document($service);
            }

            #[test]
            fn spec_states_the_real_statuses() {
                super::assert_spec_states_the_real_statuses($service);
            }
        })*
    };
}

prove! {
    axum: "charging-axum",
    drf: "clinic-drf",
    express: "expenses-express",
    fastapi: "timeoff-fastapi",
    gin: "helpdesk-gin",
    nestjs: "stockroom-nestjs",
    spring: "insurance-spring",
}

#[test]
fn writes_are_the_tables_that_really_change() {
    for service in ["clinic-drf", "stockroom-nestjs", "timeoff-fastapi"] {
        let faults = tables::faults(service);
        assert!(faults.is_empty(), "{service} and its writes differ:\n{}", faults.join("\n"));
    }
}
