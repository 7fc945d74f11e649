//! Tests of the TypeScript front end.

use crate::extract::dump;

#[track_caller]
fn file(source: &str, lines: &[&str]) {
    assert_eq!(dump::file("a.ts", source), lines.join("\n"));
}

#[track_caller]
fn body(source: &str, expected: &str) {
    assert_eq!(dump::body("a.tsx", &format!("async function f(a) {{ {source} }}")), expected);
}

#[test]
fn literals_have_their_values() {
    body(
        r"g(0x1F, 1_000n, 1e3, 'a\n\u{41}', `x`, `a${a}b`, /^x/i, undefined)",
        r#"g(31, 1000, 1000, "a\nA", "x", template("a", $a, "b"), /^x/, null)"#,
    );
}

#[test]
fn wrappers_leave_no_node() {
    body("return (await a!.b?.c()) satisfies T as const", "return $a.b.c()");
    body("if (typeof a !== 'string') a ||= 1", "if !($a is string) {$a Or= 1}");
}

#[test]
fn patterns_become_aliases() {
    body(
        "const { x, y: [, z], w = 2 } = a.b; g(x, z)",
        "let $w = ($a.b.w Coalesce 2); g($x<-$a.b.x, $z<-$a.b.y#1)",
    );
    body("for (const [k] of a) g(k)", "loop $1 in $a {g($k<-$1#0)}");
}

#[test]
fn names_are_hoisted() {
    body(
        "const p = () => q(); q(); function q() {}",
        "let $q = function q() {}; let $p = function p() {return $q()}; $q()",
    );
    body(
        "if (a) { var v = 1 } var v = 2; { let a; } g(v)",
        "if $a {let $v = 1}; $v = 2; {let $a}; g($v)",
    );
}

#[test]
fn a_switch_is_a_chain_without_breaks() {
    body(
        "switch (a) { case 1: case 2: g(); case 3: { h(); break } default: if (b) break; i() }",
        "if (($a Equal 1) Or ($a Equal 2)) {g(); h()} else if ($a Equal 3) {h()} else {if b \
         {} else {i()}}",
    );
    body("switch (true) { case a > 1: return 1 }", "if ($a Greater 1) {return 1}");
}

#[test]
fn jsx_keeps_its_calls() {
    body(
        "return <p x={g()} href=\"?a=1&b=2\">R&D {a.map(i => <b>{h(i)}</b>)}</p>",
        "return other(g(), $a.map(closure($i) {return other(h($i))}))",
    );
}

#[test]
fn a_class_has_decorators_fields_and_one_of_each_overload() {
    file(
        "@C('x') export class A<T extends U> extends B<T> implements I {
            @Col() static readonly n?: string = 'a'; h = () => 1;
            constructor(@In() private s: S) {}
            m(a: string): void; @Get() m(a) {} get p() {} }",
        &[
            concat!(
                r#"@C("x") class A<T: U> < B<T>, I {@Col() static const field n: string | null = "a"; "#,
                "method h() {return 1}; field s: S; constructor constructor(@In() \
                 $s: S) {this.s = $s}; ",
                "@Get() method m($a) {}; get method p() {}}"
            ),
            "export A as A",
        ],
    );
}

#[test]
fn types_and_namespaces_are_declarations() {
    file(
        "enum E { A, B = 'b' } type S = 'a' | 'b' | null; interface I extends J { f(): T[] }
          namespace N { export function f(a: 1): void; export function f(a) {} }",
        &[
            r#"enum E {const variant A; const variant B = "b"}"#,
            r#"alias S: "a" | "b" | null"#,
            "interface I < J {method f(): [T]}",
            "namespace N {function f($a) {}}",
        ],
    );
}

#[test]
fn imports_and_exports() {
    file(
        "import d, { a as b } from 'm'; import * as n from 'n'; import 'o';
          import p = require('p');
          export * from 'q'; export * as r from 'r'; export { s as t } from 's';
          export { b as c }; export default () => 1",
        &[
            "import m#default as d",
            "import m#a as b",
            "import n as n",
            "import o",
            "import p as p",
            "reexport q#*",
            "reexport r as r",
            "reexport s#s as t",
            "function default() {return 1}",
            "export b as c",
            "export default as default",
        ],
    );
}

#[test]
fn commonjs_in_its_forms() {
    file(
        "const m = require('m'), { a: b } = require('n'), c = require('o').c; require('p')(m);
          exports.c = () => c(); exports.d = function () { exports.c() }; exports.e = require('e')",
        &[
            "import m as m",
            "import n#a as b",
            "import o#c as c",
            "import p",
            "reexport e as e",
            "import(p)(m)",
            "function exports.c() {return c()}",
            "function d() {exports.c()}",
            "export exports.c as c",
            "export d as d",
        ],
    );
    file(
        "module.exports = { a, b() { this.a() } }",
        &[
            "function b() {a()}",
            r#"variable default = {"a": a, "b": b}"#,
            "export a as a",
            "export b as b",
            "export default as default",
        ],
    );
    file(
        "var app = module.exports = express()",
        &["variable app = express()", "export app as default"],
    );
}

#[test]
fn a_function_with_prototype_methods_is_a_class() {
    file(
        "function A(x) { this.x = x } A.prototype.m = function () {}",
        &["class A {constructor constructor($x) {this.x = $x}; method m() {}}"],
    );
}

#[test]
fn calls_with_type_arguments_survive_the_grammar() {
    body(
        "await a.f<T>(1); !f<T>(2); sql<A | B>`x`; sql<A[]>`y`; g<typeof import('m')>(3)",
        r#"$a.f<T>(1); !f<T>(2); sql("x"); sql("y"); g<?>(3)"#,
    );
    body("using r = g(); for (using s of r) h(s)", "let $r = g(); loop $s in $r {h($s)}");
}

#[test]
fn known_gaps_are_no_problem() {
    for source in [
        "export type * from 'm'; export type * as N from 'm'",
        "export { a } from 'm' with { type: 'json' }; import defer * as n from 'n'",
        "interface A<in T, out U> {}\nabstract class B { static accessor x = 1; abstract \
         override readonly y: 1 }",
        "interface A {\n  a: string\n  in_progress: boolean\n  <T>(x: T): T\n}",
        "let a: import('m').T[]; for (let i = 0; i < unique.length; i++) { using = '\0' }",
        "const B = styled(A)<{\n  on: boolean;\n}>`color: red`",
        "export { a as class }; import { delete as d } from 'm'",
    ] {
        assert!(dump::facts("a.ts", source).problems.is_empty(), "{source}");
    }
}

#[test]
fn a_syntax_error_costs_one_declaration() {
    let lowered = dump::file("a.ts", "function a() {\n let = = 1; }\nfunction b() { c() }");
    assert!(lowered.ends_with("function b() {c()}\nproblem in a at 2: syntax error"), "{lowered}");
}

#[test]
fn symbols_and_exports_are_marked() {
    let source =
        "export const a = 1, f = () => { const b = 2 }; class C { x = 1; m() {} } export { C }";
    assert_eq!(dump::symbols("a.ts", source), "+a +f +C m");
}

#[test]
fn assertions_and_status_writes_are_marked() {
    assert_eq!(
        dump::marks("a.ts", "assert((a > 1), 'low'); check(b)", "guards"),
        r#"@guard assert((a Greater 1), "low") @guard.holds (a Greater 1) @guard.message "low" error=AssertionError"#
    );
    assert_eq!(
        dump::marks("a.js", "o.status = S.Paid; res.status = 200; o.estate = 1", "transitions"),
        "@transition o.status = S.Paid @transition.field 'status' @transition.to S.Paid"
    );
}
