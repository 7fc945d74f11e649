//! What Java lowers to.

use crate::extract::dump;

fn file(text: &str) -> String {
    dump::file("A.java", text)
}

fn method(statements: &str) -> String {
    format!("class A {{ void f(Object x) {{\n{statements}\n}} }}\n")
}

fn body(statements: &str) -> String {
    dump::body("A.java", &method(statements))
}

#[test]
fn cases_group_and_fall_through() {
    assert_eq!(
        body("switch (x) { case A: case B: a(); case C: { b(); break; } default: throw e; }"),
        "if (($x Equal A) Or ($x Equal B)) {a(); {b()}} else if ($x Equal C) {b()} else {throw e}"
    );
}

#[test]
fn a_switch_expression_has_values() {
    assert_eq!(
        body(
            "return switch (g()) { case A, B -> 1; case T t when t.ok() -> { a(); \
             yield 2; } default -> 3L; };"
        ),
        "return {let $1 = g(); => if (($1 Equal A) Or ($1 Equal B)) {=> 1} else if (($1 is \
         T) And $t<-($1 as T).ok()) {a(); => 2} else {=> 3}}"
    );
}

#[test]
fn patterns_bind_aliases_that_outlive_a_guard() {
    assert_eq!(
        body("if (!(x instanceof T t)) return; a(t);"),
        "if !($x is T) {return}; a($t<-($x as T))"
    );
    assert_eq!(
        body("if (x instanceof E.B(int n)) a(n);"),
        "if ($x is E.B) {a($n<-($x#E.B.0 as int))}"
    );
    assert_eq!(
        body("switch (x) { case final T t -> a(t); default -> {} }"),
        "if ($x is T) {a($t<-($x as T))} else {}"
    );
}

#[test]
fn functions_are_values() {
    assert_eq!(
        body("x(y -> y.z, T::new, new R() { void run() { A.this.g(); } }, T.class);"),
        "x(closure($y) {return $y.z}, T.new, new R(class < R {method run(): null \
         {this.g()}}), T.class)"
    );
}

#[test]
fn resources_are_covered_by_the_catches() {
    assert_eq!(
        body("try (var r = open()) { r.a(); } catch (B | c.D e) { throw e; } finally { z(); }"),
        "try {let $r = open(); $r.a()} catch(B, c.D) $e {throw $e} finally {z()}"
    );
}

#[test]
fn a_text_block_loses_its_margin() {
    assert_eq!(
        body("a(\"\"\"\n    one\n      two\\t\n    \"\"\", '\\u0041', 1_0.5f, 017);"),
        "a(\"one\\n  two\\t\\n\", \"A\", 10.5, 15)"
    );
}

#[test]
fn records_and_enums_declare_their_parts() {
    assert_eq!(
        file("record R(@Min(1) int n) implements I { R { a(n); } }"),
        "class R < I {@Min(1) const field n: int; constructor R($n: int) {a($n)}}"
    );
    assert_eq!(
        file("enum E { A(1, \"a\"), B; static { z(); } }"),
        "enum E {variant A = tuple(1, \"a\"); variant B; {z()}}"
    );
}

#[test]
fn the_value_of_an_annotation_is_positional() {
    assert_eq!(
        file(
            "interface I<T extends B> { @Get(value = {\"/a\"}, x = Y.Z) List<@Valid \
             T> f(@P String... s) throws E; }"
        ),
        "interface I<T: B> {@Get([\"/a\"], x=Y.Z) method f(@P() ...$s: [String]): \
         List<@Valid() T> < E}"
    );
}

#[test]
fn imports_name_their_last_segment() {
    assert_eq!(
        file("import a.b.C; import static a.B.f; import a.*;"),
        "import a.b#C as C\nimport a.B#f as f\nimport a#*"
    );
}

#[test]
fn newer_syntax_is_repaired() {
    assert_eq!(
        body("switch (x) { case E.B(\nint n\n) -> a(n, '\0'); }"),
        "if ($x is E.B) {a($n<-($x#E.B.0 as int), \"\\0\")}"
    );
    assert_eq!(
        file("class A { A(T @N ... t) {\ncheck();\nsuper(t);\n} }"),
        "class A {constructor A(...$t: [T]) {check(); super($t)}}"
    );
}

#[test]
fn queries_find_symbols_guards_and_transitions() {
    let text = "public class A { A() {} public void f() {} interface I { void g(); private void \
         h() {} } }";
    assert_eq!(dump::symbols("A.java", text), "+A A +f I +g h");
    let guards = method(
        "checkArgument(a > 0, \"m\", a); Assert.notNull(x, \"n\"); Assert.state(b); assert \
         c; other.state(d); checkState(e);",
    );
    assert_eq!(
        dump::marks("A.java", &guards, "guards"),
        "@guard checkArgument((a Greater 0), \"m\", a) @guard.holds (a Greater 0) \
         @guard.message \"m\" error=IllegalArgumentException\n@guard Assert.notNull($x, \
         \"n\") @guard.present $x @guard.message \"n\" error=IllegalArgumentException\n\
         @guard Assert.state(b) @guard.holds b error=IllegalStateException\n@guard \
         assert!(c) @guard.holds c error=AssertionError\n@guard checkState(e) @guard.holds e \
         error=IllegalStateException"
    );
    let writes = method("status = A; x.setOrderState(B); this.count = 1;");
    assert_eq!(
        dump::marks("A.java", &writes, "transitions"),
        "@transition status = A @transition.field status @transition.to A\n\
         @transition $x.setOrderState(B) @transition.field 'setOrderState' @transition.to B"
    );
}
