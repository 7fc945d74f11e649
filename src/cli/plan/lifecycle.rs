//! The six commands: what each needs, and the status that it leaves. Each checks all that it needs
//! before it writes, so that a refusal changes nothing.

use super::Session;
use super::agent::Agent;
use super::store::{Plan, Store};
use crate::cli::writing::shown;
use crate::plan::{self, Depth, Input, Manifest, Violation};
use crate::words::{counted, printable};
use anyhow::{Context, bail, ensure};
use std::path::Path;

const DRAFTED: &str = "drafted";

fn require_drafted(id: &str, plan: &Plan, verb: &str) -> anyhow::Result<()> {
    let status = plan.status();
    ensure!(status == DRAFTED, "{id} is {status}; only a drafted plan can be {verb}");
    Ok(())
}

impl Session<'_> {
    pub fn start(
        &mut self,
        task: &str,
        is_auto: bool,
        depth: Option<Depth>,
        agent: &Agent,
    ) -> anyhow::Result<()> {
        let task = task.trim().replace("\r\n", "\n");
        ensure!(!task.is_empty(), "the task is blank; say what should change");
        let analysis = self.analyse()?;
        let settings = &self.store.settings;
        let id = plan::allocate_id(&task, &self.time[..10], |id| self.store.is_taken(id));
        let depth = depth.unwrap_or(settings.depth);
        let input = Input {
            task,
            notes: Vec::new(),
            depth,
            needs_approval: settings.needs_approval && !is_auto,
        };
        self.store.write_state(&id, "input.md", input.render(&id, &self.time, &settings.output))?;
        self.say(format!("Allocated {id}. Stage 1: discover (depth: {}).", depth.name()));
        self.report.id = id;
        match self.run_stages(analysis, &input, None, None, agent)? {
            Some((plan, manifest)) => self.conclude(plan, Some(manifest), !input.needs_approval),
            None => Ok(()),
        }
    }

    pub fn resume(&mut self, id: &str, agent: &Agent) -> anyhow::Result<()> {
        let plan = self.store.find_plan(id)?;
        let (input, _) = self.store.input(id)?;
        plan.iter().try_for_each(|plan| require_drafted(id, plan, "resumed"))?;
        let manifest = self.manifest_of(id)?;
        let made = match (plan, manifest) {
            (Some(plan), Some(manifest)) if plan.revisions() == 0 => Some((plan, manifest)),
            // The plan may have been edited by hand, and no copy of it is kept.
            (Some(plan), None) if plan.revisions() == 0 => {
                let analysis = self.analyse()?;
                Some((plan, self.discover_only(analysis, &input)?))
            }
            (plan, manifest) => {
                let analysis = self.analyse()?;
                self.say(format!("Resuming {id} (depth: {}).", input.depth.name()));
                self.run_stages(analysis, &input, manifest, plan, agent)?
            }
        };
        made.map_or(Ok(()), |(plan, manifest)| {
            self.conclude(plan, Some(manifest), !input.needs_approval)
        })
    }

    pub fn revise(&mut self, id: &str, note: &str, agent: &Agent) -> anyhow::Result<()> {
        let note = note.trim();
        ensure!(!note.is_empty(), "the note is blank; say what should be different");
        let mut plan = self.store.plan(id)?;
        require_drafted(id, &plan, "revised")?;
        let (mut input, mut input_bytes) = self.store.input(id)?;
        let manifest = self.manifest_of(id)?;
        let analysis = self.analyse()?;

        let number = plan.revisions().saturating_add(1);
        let copy = format!("r{number}.md");
        self.store.write_state(id, &copy, &plan.bytes)?;
        input_bytes.extend(Input::revision(number, &self.time, note).bytes());
        self.store.write_state(id, "input.md", input_bytes)?;
        input.notes.push(note.to_owned());
        plan.bytes = plan::with_key(&plan.bytes, "revisions", &number.to_string());
        self.store.write_plan(&plan)?;
        self.say(format!(
            "Revision {number} recorded. The plan before it is {}.",
            Store::state_path(id, &copy)
        ));
        match self.run_stages(analysis, &input, manifest, Some(plan), agent)? {
            Some((plan, manifest)) => self.conclude(plan, Some(manifest), false),
            None => Ok(()),
        }
    }

    pub fn approve(&mut self, id: &str) -> anyhow::Result<()> {
        let plan = self.store.plan(id)?;
        require_drafted(id, &plan, "approved")?;
        let manifest = self.manifest_of(id)?;
        self.conclude(plan, manifest, true)
    }

    pub fn cancel(&mut self, id: &str) -> anyhow::Result<()> {
        let mut plan = self.store.plan(id)?;
        let status = plan.status();
        ensure!(
            !matches!(status.as_str(), "shipped" | "cancelled"),
            "{id} is {status}, so it cannot be cancelled"
        );
        // A damaged manifest must not keep a plan from being cancelled.
        let manifest = self.manifest_of(id).ok().flatten();
        self.report.list(manifest.as_ref());
        self.set_status(&mut plan, "cancelled")?;
        self.report.plan = Some(self.store.plan_path(&plan.name));
        self.say(format!("Cancelled {id}. Status: cancelled. Its files are kept."));
        Ok(())
    }

    pub fn verify(&mut self, target: &str) -> anyhow::Result<()> {
        let (plan, path, manifest) = if plan::is_id(target) {
            let plan = self.store.plan(target)?;
            let path = self.store.plan_path(&plan.name);
            (plan, path, self.manifest_of(target)?)
        } else {
            let bytes = self.store.read(target)?;
            let bytes = bytes
                .with_context(|| format!("`{target}` is neither a plan's full id nor a file"))?;
            let plan = Plan { name: target.to_owned(), bytes };
            self.report.id = plan.key("id").unwrap_or_default();
            let own = || Store::state_path(&self.report.id, "manifest.json");
            let manifest = self.store.manifest(&plan.key("manifest_ref").unwrap_or_else(own))?;
            (plan, shown(Path::new(target)), manifest)
        };
        self.report.plan = Some(path);
        let verdict = self.enforce(&plan, manifest.as_ref())?;
        self.announce(&verdict, &plan);
        Ok(())
    }

    fn manifest_of(&mut self, id: &str) -> anyhow::Result<Option<Manifest>> {
        self.report.id = id.to_owned();
        self.store.manifest(&Store::state_path(id, "manifest.json"))
    }

    fn conclude(
        &mut self,
        mut plan: Plan,
        manifest: Option<Manifest>,
        approves: bool,
    ) -> anyhow::Result<()> {
        self.report.plan = Some(self.store.plan_path(&plan.name));
        let verdict = self.enforce(&plan, manifest.as_ref())?;
        if approves && !self.is_blocked {
            self.set_status(&mut plan, "approved")?;
        }
        self.announce(&verdict, &plan);
        Ok(())
    }

    fn set_status(&mut self, plan: &mut Plan, status: &str) -> anyhow::Result<()> {
        plan.bytes = plan::with_key(&plan.bytes, "status", status);
        ensure!(
            plan.status() == status,
            "the status of {} cannot be set: repair its frontmatter",
            plan.name
        );
        self.report.status = Some(status.to_owned());
        self.store.write_plan(plan)
    }

    /// Prints the violations, and returns the verdict in words.
    fn enforce(&mut self, plan: &Plan, manifest: Option<&Manifest>) -> anyhow::Result<String> {
        let is_strict = self.store.settings.is_strict;
        self.report.list(manifest);
        let Some(manifest) = manifest else {
            let problem =
                format!("{} has no manifest, so its citations cannot be checked", plan.name);
            if is_strict {
                bail!("{problem}; `specmine plan resume {}` writes one", self.report.id);
            }
            self.warnings.push(problem);
            return Ok("SKIPPED.".to_owned());
        };
        let violations = plan::enforce(&plan.text(), manifest);
        let lines = violations
            .iter()
            .map(|it| format!("{}: {}: {}", it.section, it.kind, printable(&it.text)));
        if is_strict { &mut self.lines } else { &mut self.warnings }.extend(lines);
        self.is_blocked = is_strict && !violations.is_empty();
        let verdict = match (violations.len(), is_strict) {
            (0, _) => "PASSED.".to_owned(),
            (_, true) => format!("FAILED. {}.", summary(&violations)),
            (count, false) => {
                format!("PASSED with {} (enforcement: loose).", counted(count, "warning"))
            }
        };
        self.report.violations = violations;
        Ok(verdict)
    }

    fn announce(&mut self, verdict: &str, plan: &Plan) {
        let (id, status) = (printable(&self.report.id), printable(&plan.status()));
        let start = format!("Citation enforcer: {verdict} Status: {status}");
        self.say(match (status == DRAFTED, self.is_blocked) {
            (false, _) => format!("{start}."),
            (true, true) => format!(
                "{start} (gate-blocked). Revise or supply citations.\n  specmine \
                 plan revise {id} \"NOTE\""
            ),
            (true, false) => format!(
                "{start}. Next: specmine plan approve {id}.\n  specmine plan approve {id}\n  \
                 specmine plan revise {id} \"NOTE\"\n  specmine plan cancel {id}"
            ),
        });
        self.report.status = plan.key("status");
    }
}

fn summary(violations: &[Violation]) -> String {
    let mut sections: Vec<&str> = violations.iter().map(|violation| violation.section).collect();
    sections.dedup();
    format!("{} in {}", counted(violations.len(), "uncited claim"), sections.join(", "))
}
