//! Tests of the Python front end.

use crate::extract::dump;

#[track_caller]
fn file(source: &str, lines: &[&str]) {
    assert_eq!(dump::file("a.py", source), lines.join("\n"));
}

#[track_caller]
fn body(source: &str, expected: &str) {
    let source = format!("def f(a):\n    {}\n", source.replace('\n', "\n    "));
    assert_eq!(dump::body("a.py", &source), expected);
}

#[test]
fn strings_have_their_values() {
    body(
        r#"g("a\n" 'b', r"\d", "\d", f"{{x}} {a!r:>3}" "!", 0o17)"#,
        r#"g("a\nb", "\\d", "\\d", template("{x} ", $a, "!"), 15)"#,
    );
}

#[test]
fn and_binds_tighter_than_xor() {
    body("return a & 1 ^ b", "return (($a BitAnd 1) BitXor b)");
    body("return a ^ b & (1 ^ c)", "return ($a BitXor (b BitAnd (1 BitXor c)))");
}

#[test]
fn comparisons_are_plain_operators() {
    body(
        "return 1 < a <= 3, a not in b, a is not None, isinstance(a, (B, C))",
        "return tuple(((1 Less $a) And ($a LessOrEqual 3)), !($a In b), ($a NotEqual null), \
         (($a is B) Or ($a is C)))",
    );
}

#[test]
fn the_first_assignment_declares_a_local() {
    body(
        "global n\nn = x = 1\nx += 2\np, (q, *r) = g()\nh(q)",
        "let $x = 1; n = $x; $x Add= 2; let $2 = g(); h($q<-$2#1#0)",
    );
    body(
        "def g():\n    nonlocal c\n    c = h()\nc = 0\ndef h(): pass",
        "let $g = function g() {$c = $h()}; let $c = 0; let $h = function h() {}",
    );
}

#[test]
fn a_leading_walrus_is_bound_before_its_if() {
    body(
        "if not (u := g()):\n    raise E from a\nelif v := h(): pass",
        "let $u = g(); if !$u {throw E} else if {let $v = h(); => $v} {}",
    );
}

#[test]
fn compound_statements() {
    body(
        "try:\n    g()\nexcept (A, B) as e:\n    raise\nelse:\n    h()\nfinally:\n    i()",
        "try {g(); {h()}} catch(A, B) $e {throw} finally {i()}",
    );
    body("with g() as s, h():\n    s.i()", "let $s = g(); let $2 = h(); {$s.i()}");
    body(
        "for x in a:\n    break\nelse:\n    raise E",
        "loop $x in $a {break}; if other() {throw E}",
    );
    body(
        "return [y for x in a if x for y in x]",
        "return each($x in $a if $x: each($y in $x: $y))",
    );
}

#[test]
fn match_becomes_tests_and_aliases() {
    body(
        "match a:\n    case S.A | -1: pass\n    case P(x=n) if n: pass\n    case [m]: \
         g(m)\n    case _: h()",
        concat!(
            "if (($a Equal S.A) Or ($a Equal -1)) {} else if (($a is P) And $n<-$a.x) {} ",
            "else if (len($a) Equal 1) {g($m<-$a#0)} else {h()}"
        ),
    );
}

#[test]
fn a_class_has_fields_and_methods_without_their_receiver() {
    file(
        "class A(B[T], table=True):\n    x: int = 1\n    def __init__(self, y, \
         *z):\n        super().__init__()\n        self.y = y\n    @classmethod\n    def \
         m(cls): return cls()\n    @overload\n    def o(self): ...\n",
        &[concat!(
            "@table(true) class A < B<T> {field x: int = 1; constructor __init__($y, ...$z) ",
            "{super.__init__(); this.y = $y}; @classmethod static method m() {return this()}}"
        )],
    );
}

#[test]
fn annotations_become_types() {
    file(
        "D = Annotated[S, Depends(g)]\ndef f(a: 'list[m.O] | None', b: Annotated[int, \
         Query(ge=1)], c: Literal['x', 'y']) -> Optional[T]: pass\n",
        &[
            "alias D: @Depends(g) S",
            r#"function f($a: list<m.O> | null, $b: @Query(ge=1) int, $c: "x" | "y"): Optional<T> {}"#,
        ],
    );
}

#[test]
fn imports_and_conditional_definitions() {
    file(
        "import a.b, c.d as e\nfrom ..f import g as h\nfrom . import *\ntry:\n    import i\n\
         except E:\n    i = None\n    def j(): pass\n",
        &[
            "import a.b as a",
            "import c.d as e",
            "import ..f#g as h",
            "import .#*",
            "import i as i",
            "try {} catch(E) {i = null; function j() {}}",
        ],
    );
}

#[test]
fn gaps_of_the_grammar_are_repaired() {
    body("return [*a.g(1)]", "return [...$a.g(1)]");
    body("type(a).b = g()", "other($a.b) = g()");
    let source = "class A[T = int]:\n    def f(self):\n        x = (1 +\n# why\n  2)\n        \
         g()\n    @d\n# note\n    def h(self): pass\n";
    file(source, &["class A<T> {method f() {let $x = (1 Add 2); g()}; @d method h() {}}"]);
    assert_eq!(dump::facts("a.py", source).decls.last().unwrap().line, 9);
}

#[test]
fn symbols_guards_and_status_writes_are_marked() {
    let source = "__all__ = ['_b']\nA = 1\ndef _b(): pass\ndef _c():\n    x = 1\n";
    assert_eq!(dump::symbols("a.py", source), "__all__ +A +_b _c");
    assert_eq!(
        dump::marks("a.py", "assert a, 'm'", "guards"),
        r#"@guard assert!(a, "m") @guard.holds a @guard.message "m" error=AssertionError"#
    );
    assert_eq!(
        dump::marks("a.py", "o.state = 'x'\nresponse.status = 200", "transitions"),
        r#"@transition o.state = "x" @transition.field 'state' @transition.to "x""#
    );
}
