//! Compares the statuses that a service really gave with those of its mined scenarios.

use serde::Deserialize;

use super::probes::{Place, Probe};

/// The share of probes that must find a scenario with a status: a silent spec proves nothing.
const MIN_STATED_PERCENT: usize = 80;

pub struct Answer {
    pub probe: Probe,
    pub status: u16,
}

/// The part of `mine --format json` that is compared.
#[derive(Deserialize)]
pub struct Model {
    capabilities: Vec<Capability>,
}

#[derive(Deserialize)]
struct Capability {
    blocks: Vec<Block>,
}

#[derive(Deserialize)]
struct Block {
    #[serde(default)]
    entry: Vec<String>,
    #[serde(default)]
    scenarios: Vec<Scenario>,
}

#[derive(Deserialize)]
struct Scenario {
    name: String,
    status: Option<u16>,
    evidence: Vec<Evidence>,
}

#[derive(Deserialize)]
struct Evidence {
    kind: String,
    file: String,
    line: usize,
}

/// A status that the spec states for one entry.
struct Claim<'a> {
    entry: &'a str,
    scenario: &'a Scenario,
    status: u16,
}

impl Claim<'_> {
    fn is_about(&self, Answer { probe, status }: &Answer) -> bool {
        self.entry == probe.entry
            && match &probe.place {
                // No line tells one rejection of the framework's from another.
                Some(place) if place.spans.is_empty() => self.status == *status,
                // A success may cite the guards that it passed, without being their scenario.
                Some(place) => !self.is_success() && self.cites(place),
                None => self.is_success(),
            }
    }

    fn is_success(&self) -> bool {
        self.status < 400 && self.scenario.evidence.iter().any(|evidence| evidence.kind == "result")
    }

    fn cites(&self, place: &Place) -> bool {
        self.scenario.evidence.iter().any(|Evidence { file, line, .. }| {
            place.spans.iter().any(|span| span.file == *file && span.lines.contains(line))
        })
    }
}

fn claims(model: &Model) -> Vec<Claim<'_>> {
    let mut claims = Vec::new();
    for block in model.capabilities.iter().flat_map(|capability| &capability.blocks) {
        for entry in &block.entry {
            claims.extend(
                block.scenarios.iter().filter_map(|scenario| {
                    Some(Claim { entry, scenario, status: scenario.status? })
                }),
            );
        }
    }
    claims
}

/// One line for each way in which the spec fails its proof.
pub fn faults(model: &Model, answers: &[Answer]) -> Vec<String> {
    let claims = claims(model);
    let mut faults: Vec<String> = claims
        .iter()
        .filter(|claim| !answers.iter().any(|answer| claim.is_about(answer)))
        .map(|Claim { entry, scenario, status }| {
            format!("unprovoked: {entry} \"{}\" states {status}", scenario.name)
        })
        .collect();

    let is_borne_out =
        |claim: &Claim| answers.iter().any(|a| claim.is_about(a) && claim.status == a.status);
    let mut unstated = Vec::new();
    for answer @ Answer { probe, status } in answers {
        let found: Vec<&Claim> = claims.iter().filter(|claim| claim.is_about(answer)).collect();
        if found.is_empty() {
            unstated.push(format!("  {probe} gave {status}"));
        }
        // One line may decide two statuses, as a gate's does for a stranger and for a known user.
        let is_stated = found.iter().any(|claim| claim.status == *status);
        let is_wrong = |claim: &&&Claim| !is_stated || !is_borne_out(claim);
        faults.extend(found.iter().filter(is_wrong).map(|claim| {
            let Claim { scenario, status: stated, .. } = claim;
            format!("mismatch: {probe} gave {status}, \"{}\" states {stated}", scenario.name)
        }));
    }

    let stated = answers.len() - unstated.len();
    let tally = format!("{stated} of {} probes found a scenario with a status", answers.len());
    let tally = [vec![tally], unstated].concat().join("\n");
    println!("{tally}");
    if stated * 100 < answers.len() * MIN_STATED_PERCENT {
        faults.push(format!("too few: {tally}"));
    }
    faults
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::probes::Span;
    use super::*;

    const ENTRY: &str = "POST /a";
    const SUCCESS: (&str, usize, Option<u16>) = ("result", 9, Some(201));

    /// The kinds of fault in a spec of `(evidence kind, line, status)` scenarios, for a service
    /// that succeeds with 201 and rejects with 404 at lines 3 to 4.
    fn fault_kinds(scenarios: &[(&str, usize, Option<u16>)]) -> Vec<String> {
        fault_kinds_with(scenarios, None)
    }

    /// The same for a service whose framework may also reject, with this status.
    fn fault_kinds_with(
        scenarios: &[(&str, usize, Option<u16>)],
        by_framework: Option<u16>,
    ) -> Vec<String> {
        let scenarios: Vec<_> = scenarios
            .iter()
            .map(|(kind, line, status)| {
                let evidence = json!({"kind": kind, "file": "a.ts", "line": line});
                json!({"name": "Case", "status": status, "evidence": [evidence]})
            })
            .collect();
        let model =
            json!({"capabilities": [{"blocks": [{"entry": [ENTRY], "scenarios": scenarios}]}]});
        let spans = vec![Span { file: "a.ts".into(), lines: 3..=4 }];
        let answer = |spans: Option<Vec<Span>>, status| {
            let place = spans.map(|spans| Place { name: "a place".into(), spans });
            Answer { probe: Probe { entry: ENTRY.into(), place, ..Probe::default() }, status }
        };
        let mut answers = vec![answer(None, 201), answer(Some(spans), 404)];
        answers.extend(by_framework.map(|status| answer(Some(Vec::new()), status)));
        let faults = faults(&serde_json::from_value(model).unwrap(), &answers);
        faults.iter().map(|fault| fault.split(':').next().unwrap().to_owned()).collect()
    }

    #[test]
    fn a_true_spec_passes() {
        assert!(fault_kinds(&[SUCCESS, ("guard", 4, Some(404)), ("effect", 7, None)]).is_empty());
    }

    #[test]
    fn a_wrong_status_fails() {
        assert_eq!(fault_kinds(&[SUCCESS, ("guard", 3, Some(400))]), ["mismatch"]);
        assert_eq!(fault_kinds(&[("result", 9, Some(200)), ("guard", 3, Some(404))]), ["mismatch"]);
    }

    #[test]
    fn a_status_that_no_probe_provokes_fails() {
        let scenarios = [SUCCESS, ("guard", 3, Some(404)), ("guard", 5, Some(404))];
        assert_eq!(fault_kinds(&scenarios), ["unprovoked"]);
    }

    #[test]
    fn a_rejection_by_the_framework_is_known_by_its_status() {
        let with_gate = |status| [SUCCESS, ("guard", 3, Some(404)), ("guard", 3, Some(status))];
        assert!(fault_kinds_with(&with_gate(401), Some(401)).is_empty());
        assert_eq!(fault_kinds_with(&with_gate(403), Some(401)), ["mismatch", "too few"]);
    }

    #[test]
    fn a_spec_that_states_too_little_fails() {
        assert_eq!(fault_kinds(&[SUCCESS, ("guard", 3, None)]), ["too few"]);
    }
}
