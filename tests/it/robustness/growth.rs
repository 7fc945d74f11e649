//! Programs that are small but cyclic, or whose meaning doubles at every level.

use super::{Survived, library_with, survive};

const EXPRESS: &str = "import express from 'express';\nconst app = express();\n";
/// A rule beside the hard part, which must still be found.
const ROUTE: &str = "app.get('/beside', (req, res) => {
  if (req.query.page > 7) throw new Error('Page is too far');
  res.end();
});\n";

const DEEPEST: &str = "function f0(n) {
  if (n > 3) throw new Error('Deepest rule');
  return n > 2;
}\n";

/// `line(n)` for each of 1 to `last`.
fn levels(last: usize, line: impl Fn(usize) -> String) -> String {
    (1..=last).map(|n| line(n) + "\n").collect()
}

fn service(code: &str) -> Survived {
    let survived = survive(&library_with(&[("bad/a.ts", format!("{EXPRESS}{ROUTE}{code}"))]));
    assert!(survived.model.contains("Page is too far"), "{:?}", survived.gaps);
    survived
}

fn guarded(condition: &str) -> String {
    format!(
        "app.get('/hard', (req, res) => {{ if ({condition}) throw new Error('Hard rule'); }});\n"
    )
}

#[test]
fn cyclic_imports() {
    let project = library_with(&[
        ("bad/a.ts", "export * from './b';\nexport { x } from './b';\n"),
        ("bad/b.ts", "export * from './a';\nimport { x, y } from './a';\nexport { x };\nx(y);\n"),
        ("bad/tsconfig.json", r#"{ "extends": "./tsconfig.json" }"#),
        ("bad/a.py", "from b import *\nfrom b import x\ndef f(): return x(y)\n"),
        ("bad/b.py", "from a import *\nfrom a import x\n"),
        (
            "bad/lib.rs",
            "mod a { pub use super::b::*; pub use super::b::x; }\n\
            mod b { pub use super::a::*; pub use super::a::x; }\npub fn f() { a::x(a::y) }\n",
        ),
    ]);
    assert_eq!(survive(&project).gaps, [""; 0]);
}

#[test]
fn cyclic_constants() {
    let code = "const A = B + '/a';\nconst B = A + '/b';\napp.get(A, (req, res) => res.end());\n";
    let survived = service(&(code.to_owned() + &guarded("req.query.name === B")));
    assert!(survived.model.contains("Hard rule") && survived.model.contains("/b/a"));
}

#[test]
fn cyclic_types() {
    let project = library_with(&[
        (
            "bad/a.ts",
            "type A = B; type B = A;\nclass C extends D {}\nclass D extends C {}\n\
            export function f(a: A, c: C) { if (a.x > c.y()) throw new D('In a script'); }\n",
        ),
        (
            "bad/a.py",
            "class C(D): pass\nclass D(C): pass\n\
            def f(c: C):\n    if c.y() > 1:\n        raise D('In Python')\n",
        ),
        (
            "bad/A.java",
            "class C extends D {}\nclass D extends C {}\npublic class A {\n\
            public void f(C c) { if (c.y() > 1) throw new D(\"In Java\"); } }\n",
        ),
        (
            "bad/a.go",
            "package bad\nimport \"errors\"\ntype A B\ntype B A\ntype C struct{ *D }\n\
            type D struct{ *C }\nfunc F(a A, c C) error {\nif a.X > c.Y() {\n\
            return errors.New(\"In Go\")\n}\nreturn nil\n}\n",
        ),
        (
            "bad/lib.rs",
            "type A = B; type B = A;\npub fn f(a: A) -> Result<(), &'static str> {\n\
            if a.y() > 1 { return Err(\"In Rust\"); } Ok(()) }\n",
        ),
    ]);
    let model = survive(&project).model;
    for message in ["In a script", "In Python", "In Java", "In Go", "In Rust"] {
        assert!(model.contains(message), "{message}");
    }
}

#[test]
fn cyclic_mounts() {
    let survived = service(
        "const a = express.Router(), b = express.Router();
         a.use('/b', b); b.use('/a', a); app.use('/a', a);
         b.get('/leaf', (req, res) => res.end());\n",
    );
    assert!(survived.model.contains("/a/b/leaf"));
}

#[test]
fn constants_that_double() {
    let constants = levels(60, |n| format!("const C{n} = C{m} + C{m};", m = n - 1));
    let route = "app.get(C60, (req, res) => { throw new Error(C60); });\n";
    let rule = guarded("req.query.name === C60");
    let survived = service(&format!("const C0 = '/x';\n{constants}{route}{rule}"));
    assert!(survived.model.contains("Hard rule"));
    assert_eq!(survived.gaps, ["bad/a.ts: the path of this route is only known at run time"]);
}

#[test]
fn locals_that_double() {
    for step in ["v + v", "[v, v]", "{ a: v, b: v }", "v > 1 ? v : -v", "v && !v", "`${v}${v}`"] {
        let step =
            |n: usize| format!("const v{n} = {};", step.replace('v', &format!("v{}", n - 1)));
        let survived = service(&format!(
            "app.get('/hard', (req, res) => {{ const v0 = req.query.n;\n{}\
             if (v60) throw new Error('Hard rule'); res.json(v60); }});\n",
            levels(60, step)
        ));
        assert!(survived.model.len() < 100_000);
    }
}

#[test]
fn mounts_that_double() {
    let mount = |n: usize| {
        format!(
            "const r{n} = express.Router(); r{n}.use('/a', r{m}); r{n}.use('/b', r{m});",
            m = n - 1
        )
    };
    let leaf = "const r0 = express.Router(); r0.get('/leaf', (req, res) => res.end());\n";
    let survived = service(&format!("{leaf}{}app.use(r60);\n", levels(60, mount)));
    let gap = "bad/a.ts: routers are nested too many times over; some routes are missing";
    assert_eq!(survived.gaps, [gap]);
}

#[test]
fn set_up_code_that_doubles() {
    let step = |n: usize| format!("function s{n}(r) {{ s{m}(r); s{m}(r); }}", m = n - 1);
    let leaf = "function s0(r) { r.get('/leaf', (req, res) => res.end()); }\n";
    let survived = service(&format!("{leaf}{}s60(app);\n", levels(60, step)));
    assert!(survived.model.contains("/leaf"));
    let gap = "bad/a.ts: the set-up code here is too long to follow; routes may be missing";
    assert_eq!(survived.gaps, [gap]);
}

#[test]
fn call_trees_that_double() {
    for body in ["F(n); F(n + 1);", "return F(n) + F(n * 2);", "return F(n) && !F(n - 1);"] {
        let step = |n: usize| {
            format!("function f{n}(n) {{ {} }}", body.replace('F', &format!("f{}", n - 1)))
        };
        let survived =
            service(&format!("{DEEPEST}{}{}", levels(60, step), guarded("f60(req.query.n)")));
        assert!(survived.model.contains("Deepest rule"), "{body}");
    }
}

#[test]
fn schemas_that_double() {
    let step = |n: usize| format!("const s{n} = z.object({{ a: s{m}, b: s{m} }});", m = n - 1);
    let leaf = "import { z } from 'zod';\nconst s0 = z.string().max(3);\n";
    let route = "app.post('/hard', (req, res) => res.json(s60.parse(req.body)));\n";
    assert!(service(&format!("{leaf}{}{route}", levels(60, step))).model.len() < 1_000_000);
}

#[test]
fn a_call_chain_50_000_deep() {
    let chain = levels(50_000, |n| format!("function f{n}(n) {{ return f{}(n); }}", n - 1));
    let survived = service(&format!("{DEEPEST}{chain}{}", guarded("f50000(req.query.n)")));
    assert!(survived.model.contains("Deepest rule") && survived.model.contains("Hard rule"));
}

#[test]
fn filters_that_hold_themselves_or_each_other_twice_end() {
    let doubled: String =
        (1..60).map(|n| format!("const f{n} = {{ a: f{0}, b: f{0} }};\n", n - 1)).collect();
    let code = format!(
        r#"const app = require("express")();
const db = require("some-orm");
app.post("/looms", async (req, res) => {{
  var f0 = {{ owner: req.body.owner, also: f0 }};
  {doubled}
  const loom = await db.looms.findOne({{ where: f59 }});
  if (!loom) return res.status(404).end();
  await loom.save();
  res.json(loom);
}});
"#
    );
    let survived = survive(&library_with(&[("looms/app.js", code)]));
    assert!(survived.model.contains("POST /looms"));
}
