//! Proof by running: each corpus service answers with the statuses that its mined spec states.
//!
//! `.ci/install-services` builds the services. Add `-- --nocapture` to read every request and answer.

mod compare;
mod probes;
mod server;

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

macro_rules! prove {
    ($($module:ident: $service:literal,)*) => {
        $(mod $module {
            #[test]
            fn probes_succeed_or_are_rejected() {
                super::assert_probes_succeed_or_are_rejected($service);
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
