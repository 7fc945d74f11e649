//! `ID.input.md`: the task as it was asked, and the note of each revision.

use super::settings::{Depth, Settings};

const TASK_HEADING: &str = "\n## Task\n";
const REVISION_HEADING: &str = "\n\n## Revision ";

pub struct Input {
    pub task: String,
    pub notes: Vec<String>,
    pub depth: Depth,
    pub needs_approval: bool,
}

impl Input {
    pub fn render(&self, id: &str, time: &str, output: &str) -> String {
        format!(
            "# {id} — input\n\nGenerated at {time}\n\nApproval required: {}\nContext depth: {}\n\
             Output dir: {output}\n{TASK_HEADING}\n{}\n",
            self.needs_approval,
            self.depth.name(),
            self.task
        )
    }

    /// What a revision appends.
    pub fn revision(number: u32, time: &str, note: &str) -> String {
        format!("{REVISION_HEADING}{number}\n\nRequested at {time}\n\n{note}\n")
    }

    /// None without a task. `settings` stands in for lines that are missing.
    pub fn parse(text: &str, settings: &Settings) -> Option<Input> {
        let (head, rest) = text.split_once(TASK_HEADING)?;
        let field =
            |label: &str| head.lines().find_map(|line| line.strip_prefix(label)).map(str::trim);
        let mut pieces = rest.split(REVISION_HEADING);
        let mut texts = vec![pieces.next()?.to_owned()];
        for piece in pieces {
            match note_in(piece) {
                Some(note) => texts.push(note.to_owned()),
                None => texts.last_mut()?.extend([REVISION_HEADING, piece]),
            }
        }
        let mut texts = texts.iter().map(|text| text.trim().to_owned());
        Some(Input {
            task: texts.next().filter(|task| !task.is_empty())?,
            notes: texts.collect(),
            depth: field("Context depth:").and_then(Depth::named).unwrap_or(settings.depth),
            needs_approval: field("Approval required:")
                .map_or(settings.needs_approval, |it| it != "false"),
        })
    }
}

fn note_in(piece: &str) -> Option<&str> {
    let (number, rest) = piece.split_once("\n\nRequested at ")?;
    number.parse::<u32>().ok()?;
    Some(rest.split_once('\n')?.1)
}
