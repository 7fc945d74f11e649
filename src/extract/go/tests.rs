//! What Go lowers to.

use crate::extract::dump;

fn file(text: &str) -> String {
    dump::file("a.go", &format!("package a\n{text}\n"))
}

fn body(statements: &str) -> String {
    dump::body("a.go", &format!("package a\nfunc (s *S) f(x int) {{\n{statements}\n}}\n"))
}

#[test]
fn several_results_go_through_a_temporary_and_reuse_a_variable_of_the_same_scope() {
    assert_eq!(
        body("a, err := f()\n_, err := s.g(a)\nif err := h(); err != nil { return }"),
        "let $1 = f(); let $a = $1#0; let $err = $1#1; let $4 = this.g($a); $err = $4#1; \
         {let $err = h(); if ($err NotEqual null) {return}}"
    );
}

#[test]
fn a_bare_return_gives_the_named_results() {
    assert_eq!(
        file("func f(xs ...int) (n int, err error) { n++; return }"),
        "function f(...$xs: [int]): (int, error) {let $n: int; let $err: error; $n Add= 1; \
         return tuple($n, $err)}"
    );
}

#[test]
fn switches_become_chains() {
    assert_eq!(
        body("switch g() {\ncase 1, 2: a(); fallthrough\ndefault: b(); break\ncase 3:\n}"),
        "{let $1 = g(); if (($1 Equal 1) Or ($1 Equal 2)) {a(); {b()}} else if ($1 Equal 3) \
         {} else {b()}}"
    );
    assert_eq!(
        body("switch v := x.(type) {\ncase *p.T: a(v)\ncase nil: b(v)\n}"),
        "if ($x is p.T) {a($v<-($x as p.T))} else if ($x Equal null) {b($v<-$x)}"
    );
    assert_eq!(
        body("select {\ncase v := <-c: a(v)\ndefault:\n}"),
        "if other() {let $v = other(c); a($v)} else {}"
    );
}

#[test]
fn loops_bind_keys_and_items() {
    assert_eq!(
        body("for i, v := range s.all { a(i, v) }\nfor i := 0; i < x; i++ { a() }"),
        "loop key $i $v in this.all {a($i, $v)}; {let $i = 0; loop while ($i Less $x) {a(); \
         $i Add= 1}}"
    );
}

#[test]
fn constants_count_and_repeat() {
    assert_eq!(
        file("const (\nA Kind = iota + 1\nB\nC = 0x1_0\n)"),
        "const variable A: Kind = 1\nconst variable B: Kind = 2\nconst variable C = 16"
    );
}

#[test]
fn structs_keep_tags_and_embedded_types() {
    assert_eq!(
        file(
            "type T[K any] struct {\n*p.Base\nA, B int `json:\"a\" binding:\"required,min=1\"`\n}"
        ),
        "class T<K: any> < p.Base {embedded field Base: p.Base; @json(\"a\") \
         @binding(\"required,min=1\") field A: int; @json(\"a\") \
         @binding(\"required,min=1\") field B: int}"
    );
}

#[test]
fn elided_literals_get_their_type() {
    assert_eq!(
        body("a([]*T{{N: 1}}, map[string]T{\"k\": {}}, gin.H{\"e\": x}, new(T))"),
        "a(([T{N=1}] as [T]), ({\"k\": T{}} as map[string]T), ({\"e\": $x} as gin.H), T{})"
    );
}

#[test]
fn calls_that_the_grammar_misreads_stay_calls() {
    assert_eq!(
        body("a(p.F[T](1), s.table[x](1), G[T](1, 2), []byte(\"\\n\"))"),
        "a(p.F<T>(1), this.table[$x](1), G<T>(1, 2), (\"\\n\" as [byte]))"
    );
    assert_eq!(body("a(new(g(1) + 1))"), "a((g(1) Add 1))");
}

#[test]
fn imports_keep_their_aliases() {
    assert_eq!(
        file("import (\n\"a/b\"\nc \"d\"\n. \"e\"\n)"),
        "import a/b\nimport d as c\nimport e#*"
    );
}

#[test]
fn queries_find_symbols_and_transitions() {
    let text = "package a\ntype T struct{}\nvar g = func() {}\nfunc (t T) Do() { t.Status = Done; \
         t.SetState(1); t.N = 2 }\n";
    assert_eq!(dump::symbols("a.go", text), "+T g +Do");
    assert_eq!(
        dump::marks("a.go", text, "transitions"),
        "@transition this.Status = Done @transition.field 'Status' @transition.to Done\n\
         @transition this.SetState(1) @transition.field 'SetState' @transition.to 1"
    );
}
