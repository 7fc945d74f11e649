//! Runs the command that `--agent` names, within its time.

use anyhow::{Context, bail};
use std::io::{Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const LONGEST_REPLY: u64 = 1 << 20;
const POLL: Duration = Duration::from_millis(25);

/// Files stand in for pipes: a command that reads nothing, or leaves a child running, blocks
/// nobody.
pub fn ask(command: &str, seconds: u64, root: &Path, prompt: &str) -> anyhow::Result<String> {
    let (mut stdin, mut stdout) = (tempfile::tempfile()?, tempfile::tempfile()?);
    stdin.write_all(prompt.as_bytes())?;
    stdin.rewind()?;
    let mut shell = shell();
    shell
        .arg(command)
        .current_dir(root)
        .stdin(stdin)
        .stdout(stdout.try_clone()?)
        .stderr(Stdio::inherit());
    let mut child = shell.spawn().context("it cannot be started")?;
    let started = Instant::now();
    loop {
        let status = child.try_wait()?;
        let is_flooding = stdout.metadata()?.len() > LONGEST_REPLY;
        let is_late = started.elapsed().as_secs() >= seconds;
        if status.is_none() && (is_flooding || is_late) {
            stop(&mut child);
        }
        match status {
            _ if is_flooding => bail!("its reply is longer than {} MiB", LONGEST_REPLY >> 20),
            Some(status) if status.success() => break,
            Some(status) => bail!("it ended with {status}"),
            None if is_late => {
                bail!("it timed out after {seconds} s; --agent-timeout allows longer")
            }
            None => std::thread::sleep(POLL),
        }
    }
    let mut reply = Vec::new();
    stdout.rewind()?;
    stdout.take(LONGEST_REPLY).read_to_end(&mut reply)?;
    Ok(crate::frontmatter::normalize(&reply))
}

/// In a process group of its own, so that a whole pipeline can be stopped.
#[cfg(unix)]
fn shell() -> Command {
    let mut shell = Command::new("sh");
    std::os::unix::process::CommandExt::process_group(&mut shell, 0).arg("-c");
    shell
}

#[cfg(not(unix))]
fn shell() -> Command {
    let mut shell = Command::new("cmd");
    shell.arg("/C");
    shell
}

/// Each step fails only if the command has just ended by itself.
fn stop(child: &mut Child) {
    #[cfg(unix)]
    shell().arg(format!("kill -s KILL -- -{}", child.id())).stderr(Stdio::null()).status().ok();
    child.kill().ok();
    child.wait().ok();
}
