//! Discover, spec, analyze and plan, in that order, and the halts between them.

use super::Session;
use super::agent::Agent;
use super::store::{Plan, Store};
use crate::analysis::Analysis;
use crate::cli::Target;
use crate::frontmatter;
use crate::plan::{self, Body, Halt, Input, Manifest, Study};
use crate::words::counted;

impl Session<'_> {
    pub fn analyse(&mut self) -> anyhow::Result<&'static Analysis> {
        let analysis = self.context.analyse(&Target::default())?;
        self.context.aids.progress.finish_and_clear();
        analysis.entries();
        self.gaps = analysis.gaps();
        Ok(analysis)
    }

    /// None after a halt. An `earlier` plan gives the new one its file name and frontmatter.
    pub fn run_stages(
        &mut self,
        analysis: &Analysis,
        input: &Input,
        manifest: Option<Manifest>,
        earlier: Option<Plan>,
        agent: &Agent,
    ) -> anyhow::Result<Option<(Plan, Manifest)>> {
        let study = Study::new(analysis, input, self.store.guides());
        let manifest = match manifest {
            Some(manifest) if study.can_draft_from(&manifest) => manifest,
            so_far => self.discover(&study, so_far)?,
        };
        self.report.list(Some(&manifest));
        if let Some(halt) = study.halt_before_spec(&manifest) {
            return self.halt(halt).map(|()| None);
        }
        let draft = study.draft(&manifest, &self.store.settings.hard_rules);
        if earlier.is_none() {
            let bullets = counted(draft.acceptance.len(), "acceptance bullet");
            let questions = counted(draft.questions.len(), "open question");
            self.say(format!("Spec done. {bullets}, {questions} noted. Stage 3: analyze."));
        }
        if let Some(halt) = study.halt_for_frozen_paths(&self.store.settings) {
            return self.halt(halt).map(|()| None);
        }
        self.say(format!(
            "Analysis done. {} would change. Stage 4: plan.",
            counted(draft.changes.len(), "file")
        ));
        let body = Body::new(&self.report.id, &input.task, &manifest, &draft);
        let plan = self.write_plan(body, input, &manifest, earlier, agent)?;
        Ok(Some((plan, manifest)))
    }

    pub fn discover_only(
        &mut self,
        analysis: &Analysis,
        input: &Input,
    ) -> anyhow::Result<Manifest> {
        self.discover(&Study::new(analysis, input, self.store.guides()), None)
    }

    fn discover(&mut self, study: &Study, so_far: Option<Manifest>) -> anyhow::Result<Manifest> {
        let mut manifest = study.discover(so_far);
        (manifest.spec_id, manifest.generated_at) = (self.report.id.clone(), self.time.clone());
        self.store.write_state(&self.report.id, "manifest.json", manifest.render()?)?;
        self.say(format!(
            "Discover done. {} read. Stage 2: spec.",
            counted(manifest.files.len(), "file")
        ));
        Ok(manifest)
    }

    fn halt(&mut self, halt: Halt) -> anyhow::Result<()> {
        let id = self.report.id.clone();
        let listed: Vec<String> =
            halt.questions.iter().map(|question| format!("- {question}")).collect();
        self.say(format!("Halted: {}.", halt.reason));
        if !listed.is_empty() {
            let text = format!(
                "# {id} — questions\n\nHalted: {}.\n\n{}\n",
                halt.reason,
                listed.join("\n")
            );
            self.store.write_state(&id, "questions.md", text)?;
            self.lines.extend(listed);
            self.say(format!("Questions written to {}.", Store::state_path(&id, "questions.md")));
        }
        let input = Store::state_path(&id, "input.md");
        self.say(format!("Next: edit the task in {input}, then run specmine plan resume {id}."));
        self.report.questions = halt.questions;
        self.is_blocked = true;
        Ok(())
    }

    /// Our draft is on disk before the agent starts, so that it survives whatever happens then.
    fn write_plan(
        &mut self,
        mut body: Body,
        input: &Input,
        manifest: &Manifest,
        earlier: Option<Plan>,
        agent: &Agent,
    ) -> anyhow::Result<Plan> {
        let id = &self.report.id;
        let (name, head) = match earlier {
            Some(plan) => {
                let text = plan.text();
                (plan.name, text[..text.len() - frontmatter::split(&text).1.len()].to_owned())
            }
            None => (
                format!("{id}-{}.md", plan::slug(&input.task)),
                plan::new_frontmatter(id, &input.task, &self.time),
            ),
        };
        let mut plan = Plan { name, bytes: body.below(&head).into_bytes() };
        self.store.write_plan(&plan)?;
        if let Some(command) = &agent.command {
            let settings = &self.store.settings;
            let prompt = plan::prompt(input, manifest, settings, &plan.text())?;
            let reply = crate::cli::agent::ask(command, agent.seconds, &self.store.root, &prompt);
            match reply.and_then(|reply| plan::take_reply(&reply, &mut body, manifest, settings)) {
                Ok(()) => {
                    plan.bytes = body.below(&head).into_bytes();
                    self.store.write_plan(&plan)?;
                    self.say("The agent rewrote ## Spec and ## Architecture.".to_owned());
                }
                Err(error) => {
                    let failure = format!("{error:#}");
                    self.warnings
                        .push(format!("the agent failed, so specmine's draft stands: {failure}"));
                    self.report.agent_error = Some(failure);
                }
            }
        }
        self.say(format!("Plan written to {}.", self.store.plan_path(&plan.name)));
        Ok(plan)
    }
}
