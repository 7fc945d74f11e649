//! TOON's reference decoder must read our TOON as the records of our JSON.

use crate::project::{Project, items};
use crate::tools::installed;
use std::process::Command;

const DECODE: &str = "import { decode } from '@toon-format/toon';
console.log(JSON.stringify(decode(process.argv[1], { strict: true }).specs));";

const NAMES: [&str; 18] = [
    "plain",
    "2048",
    "-1.5e+3",
    "007",
    "true",
    "null",
    "a, b",
    "say \"hi\"",
    "a: b",
    "#1",
    "- x",
    "back\\slash",
    "[a]",
    "{a}",
    "two\nlines",
    "a\tb",
    "bell\u{7}",
    "café",
];

fn assert_agrees(project: &Project, records: usize) {
    let mut node = Command::new("node");
    node.args(["--input-type=module", "--eval", DECODE, &project.succeed(&["specs"])]);
    let output = node.current_dir(installed("node")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let json = project.json(&["specs"]);
    assert_eq!(items(&json).len(), records);
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap(), json);
}

#[test]
fn the_reference_decoder_agrees() {
    let project = Project::new(&[]);
    assert_agrees(&project, 0);
    for (number, name) in NAMES.into_iter().enumerate() {
        let name = serde_json::Value::from(name);
        let keys = format!(
            "name: {name}\napproval:\n  spec: {{ verdict: approve }}\n  impl:\n    verdict: {name}"
        );
        project.write(
            &format!(".agents/specs/{number}/spec.md"),
            format!("---\nstatus: draft\n{keys}\n---\n"),
        );
    }
    project.write("#a:b/ padded /.agents/spec/spec.md", "---\nstatus: approved\n---\n");
    assert_agrees(&project, NAMES.len() + 1);
}
