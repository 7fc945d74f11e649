//! The lines of stdin, with an answer to those that the protocol library would drop in silence.

use serde::de::IgnoredAny;
use std::io::Write;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, DuplexStream};

const LONGEST_LINE: u64 = 1 << 20;

/// Holds only lines of JSON. It must be called inside the runtime.
pub fn json_lines() -> DuplexStream {
    let (ours, theirs) = tokio::io::duplex(1 << 16);
    tokio::spawn(pass_on(ours));
    theirs
}

async fn pass_on(mut server: DuplexStream) -> std::io::Result<()> {
    let mut stdin = BufReader::new(tokio::io::stdin());
    let mut is_in_long_line = false;
    loop {
        let mut line = Vec::new();
        let length = (&mut stdin).take(LONGEST_LINE).read_until(b'\n', &mut line).await?;
        let is_cut = length as u64 == LONGEST_LINE && !line.ends_with(b"\n");
        let json = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
        match std::mem::replace(&mut is_in_long_line, is_cut) {
            _ if length == 0 => return Ok(()),
            true => {}
            false if is_cut => {
                refuse(&format!("a line is longer than {} MiB", LONGEST_LINE >> 20))?
            }
            false if json.trim_ascii().is_empty() => {}
            false => match serde_json::from_slice::<IgnoredAny>(json) {
                Ok(_) => server.write_all(json).await?,
                Err(error) => refuse(&error.to_string())?,
            },
        }
    }
}

fn refuse(cause: &str) -> std::io::Result<()> {
    let error = serde_json::json!({ "code": -32700, "message": format!("Parse error: {cause}") });
    let reply = serde_json::json!({ "jsonrpc": "2.0", "id": null, "error": error });
    std::io::stdout().write_all(format!("{reply}\n").as_bytes())
}
