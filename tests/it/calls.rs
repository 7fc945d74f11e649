//! The call graph on input that a page cannot hold: other encodings, and long generated chains.

use crate::project::{Project, items};

/// Each exact call as `file:line target`.
fn calls(project: &Project, flags: &[&str]) -> Vec<String> {
    let graph = project.json(&[&["graph"], flags].concat());
    let exact = items(&graph["calls"]).iter().filter(|call| call["resolution"] == "exact");
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    exact
        .map(|call| format!("{}:{} {}", text(&call["file"]), call["line"], text(&call["to"])))
        .collect()
}

#[test]
fn calls_cross_latin1_bom_and_multibyte_files() {
    let report =
        "\"\"\"気温 🌡\"\"\"\nfrom units import label\ndef page(d): return ['🌡', label(d)]\n";
    let project = Project::new(&[
        ("report.py", report),
        ("limits.py", "\u{feff}def clamp(d):\r\n    return d\r\n"),
    ]);
    project.write(
        "units.py",
        b"# Temp\xe9rature\nfrom limits import clamp\ndef label(d): return '\xb0' + clamp(d)\n",
    );
    assert_eq!(calls(&project, &[]), ["report.py:3 units.py#label", "units.py:3 limits.py#clamp"]);
}

#[test]
fn doubling_types_and_cycles_cost_only_themselves() {
    let mut code =
        String::from("function last() {}\nlast();\ntype T0 = T60;\nconst v0 = { last };\n");
    for n in 1..=60 {
        let m = n - 1;
        code += &format!("type T{n} = [T{m}, T{m}];\nconst v{n} = {{ a: v{m}, b: v{m} }};\n");
        code += &format!("interface I{n} extends I{m}, I{} {{}}\n", (n + 1) % 60);
    }
    code += "function use(t: T60, i: I30) { t[0].x(); i.x(); v60.a.x(); }\n";
    assert_eq!(calls(&Project::new(&[("a.ts", &code)]), &[]), ["a.ts:2 a.ts#last"]);
}

#[test]
fn results_inferred_round_a_cycle_are_the_same_on_any_number_of_threads() {
    let project = Project::new(&[]);
    for n in 0..40 {
        let next = (n + 1) % 40;
        let code = format!(
            "import m{next}\nclass C:\n    def run(self): ...\n\
             def make(deep):\n    if deep:\n        return m{next}.make(deep)\n    return C()\n\
             def own(): return C()\nmake(1).run()\nown().run()\n"
        );
        project.write(&format!("m{n}.py"), code);
    }
    let alone = calls(&project, &["--jobs", "1"]);
    assert!(alone.contains(&"m7.py:10 m7.py#C.run".to_owned()));
    assert_eq!(alone, calls(&project, &["--jobs", "8"]));
}
