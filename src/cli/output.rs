//! What a subcommand hands back, and how it reaches stdout and stderr.

use super::{CANNOT_DO_THE_JOB, Context};
use crate::model::Gap;
use crate::words::{counted, printable};
use anstream::AutoStream;
use anstream::stream::RawStream;
use anstyle::{AnsiColor, Style};
use serde::Serialize;
use std::io::{self, Write};
use std::process::ExitCode;

const SCHEMA_VERSION: u32 = 1;
const GAPS_SHOWN: usize = 3;
/// Mermaid's default `maxTextSize`, which GitHub and GitLab keep.
const LONGEST_MERMAID: usize = 50_000;

const NOTE: Style = Style::new().bold();
const ERROR: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();

#[derive(Default)]
pub struct Output {
    /// It may hold `anstyle` colours, which are dropped where they are not wanted.
    pub stdout: String,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    /// The parts of the job that could not be done; with any, the exit status is 2.
    pub errors: Vec<String>,
    /// Whether to exit 1.
    pub has_findings: bool,
}

impl Output {
    pub fn text(stdout: String, gaps: &[Gap]) -> Output {
        Output { stdout, warnings: gap_warning(gaps).into_iter().collect(), ..Output::default() }
    }

    /// `narrowing` names the flags that make the diagram smaller.
    pub fn mermaid(diagram: String, narrowing: &str, gaps: &[Gap]) -> Output {
        let size = diagram.encode_utf16().count();
        let mut output = Output::text(diagram, gaps);
        output.warnings.extend((size > LONGEST_MERMAID).then(|| {
            format!(
                "the diagram has {size} characters, and Mermaid draws none past \
                 {LONGEST_MERMAID}; narrow it with {narrowing}"
            )
        }));
        output
    }

    /// The keys of `body`, between `schemaVersion` and `gaps`.
    pub fn json(body: &impl Serialize, gaps: &[Gap]) -> anyhow::Result<Output> {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Envelope<'a, Body> {
            schema_version: u32,
            #[serde(flatten)]
            body: &'a Body,
            gaps: Vec<GapJson<'a>>,
        }
        #[derive(Serialize)]
        struct GapJson<'a> {
            file: &'a str,
            #[serde(skip_serializing_if = "Option::is_none")]
            line: Option<u32>,
            reason: &'a str,
        }
        let listed =
            gaps.iter().map(|g| GapJson { file: &g.file, line: g.line, reason: &g.reason });
        let envelope = Envelope { schema_version: SCHEMA_VERSION, body, gaps: listed.collect() };
        Ok(Output::text(crate::words::json(&envelope)?, gaps))
    }

    pub(super) fn print(self, context: &Context) -> anyhow::Result<ExitCode> {
        let mut stdout = coloured(io::stdout(), context);
        // Stripping colours reads every byte, and JSON can be large.
        let written = match self.stdout.contains('\x1b') {
            true => stdout.write_all(self.stdout.as_bytes()),
            false => io::stdout().write_all(self.stdout.as_bytes()),
        };
        match written.and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                anyhow::bail!("cannot write the result: {error}")
            }
            _ => {}
        }
        for note in self.notes.iter().filter(|_| !context.global.quiet) {
            print_message(NOTE, "note", note, context);
        }
        for warning in self.warnings.iter().filter(|_| !context.global.quiet) {
            print_message(WARNING, "warning", warning, context);
        }
        for error in &self.errors {
            print_message(ERROR, "error", error, context);
        }
        let is_done = self.errors.is_empty();
        Ok(ExitCode::from(if is_done { u8::from(self.has_findings) } else { CANNOT_DO_THE_JOB }))
    }
}

pub(super) fn print_error(error: &anyhow::Error, context: &Context) {
    print_message(ERROR, "error", &format!("{error:#}"), context);
}

fn print_message(style: Style, label: &str, message: &str, context: &Context) {
    let is_harmless = |c: &char| *c == '\n' || !c.is_control();
    let message: String = message.chars().filter(is_harmless).collect();
    // With stderr closed there is nobody left to tell.
    writeln!(coloured(io::stderr(), context), "{style}{label}:{style:#} {message}").ok();
}

fn coloured<S: RawStream>(stream: S, context: &Context) -> AutoStream<S> {
    match context.global.color {
        clap::ColorChoice::Auto => AutoStream::auto(stream),
        clap::ColorChoice::Always => AutoStream::always(stream),
        clap::ColorChoice::Never => AutoStream::never(stream),
    }
}

fn gap_warning(gaps: &[Gap]) -> Option<String> {
    if gaps.is_empty() {
        return None;
    }
    let mut lines = vec![format!("{} in the analysis", counted(gaps.len(), "gap"))];
    for gap in gaps.iter().take(GAPS_SHOWN) {
        let line = gap.line.map(|line| format!(":{line}")).unwrap_or_default();
        lines.push(format!("  {}{line}: {}", printable(&gap.file), printable(&gap.reason)));
    }
    if gaps.len() > GAPS_SHOWN {
        lines.push(format!("  and {} more; `--format json` lists them", gaps.len() - GAPS_SHOWN));
    }
    Some(lines.join("\n"))
}
