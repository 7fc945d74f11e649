//! What Rust lowers to.

use crate::extract::dump;
use crate::ir::NodeKind;

fn file(text: &str) -> String {
    dump::file("a.rs", text)
}

fn body(statements: &str) -> String {
    dump::body("a.rs", &format!("fn f(x: X) {{\n{statements}\n}}\n"))
}

#[test]
fn a_match_is_a_chain_of_tests() {
    assert_eq!(
        body(
            "match g() { Some(n) if n > 1 => a(n), E::A | None => b(), E::V { k, .. \
             } => k, 1..=2 => 0u8, _ => c() }"
        ),
        "return {let $1 = g(); => if (($1 is Some) And ($n<-$1#Some.0 Greater 1)) \
         a($n<-$1#Some.0) else if (($1 Equal E.A) Or ($1 Equal null)) b() else if ($1 is \
         E.V) $k<-$1#E.V.0.k else if (($1 GreaterOrEqual 1) And ($1 LessOrEqual 2)) 0 else \
         c()}"
    );
    assert_eq!(
        body("match (x.a, x.b) { (A, _) => a(), (_, other) => b(other) };"),
        "if ($x.a Equal A) a() else b($other<-$x.b)"
    );
}

#[test]
fn let_else_leaves_on_the_negated_test() {
    assert_eq!(
        body("let Some(x) = x.get() else { return a(x) }; b(x);"),
        "let $1 = $x.get(); if !($1 is Some) {return a($x)}; b($x<-$1#Some.0)"
    );
}

#[test]
fn conditions_may_bind() {
    assert_eq!(
        body("if let Ok(a) = x.a && let Some(b) = a.b() { c(b); }"),
        "if (($x.a is Ok) And {let $2 = $a<-$x.a#Ok.0.b(); => ($2 is Some)}) {c($b<-$2#Some.0)}"
    );
    assert_eq!(
        body("while let Some((a, _)) = x.next() { b(a); }"),
        "loop while {let $1 = $x.next(); => ($1 is Some)} {b($a<-$1#Some.0#0)}"
    );
    assert_eq!(
        body("!matches!(x.status, S::A | S::B(_),)"),
        "return !(($x.status Equal S.A) Or ($x.status is S.B))"
    );
}

#[test]
fn parameters_destructure() {
    assert_eq!(
        file(
            "async fn f(Json(P { id, .. }): Json<P>) -> R<()> { g(|_, n| n + id).await?; Ok(()) }"
        ),
        "function f($0: Json<P>): R<()> {g(closure($2, $n) {return ($n Add \
         $id<-$0#Json.0.id)})?; return Ok(tuple())}"
    );
}

#[test]
fn an_async_block_is_a_called_closure() {
    assert_eq!(body("spawn(async move { x.a()?; 1 });"), "spawn(closure() {$x.a()?; return 1}())");
}

#[test]
fn a_nested_function_is_visible_before_it_stands() {
    assert_eq!(body("g(); fn g() {}"), "let $g = function g() {}; $g()");
}

#[test]
fn macro_arguments_are_expressions() {
    assert_eq!(
        body("format!(\"{{a}} {x} {} {n:?}\", x.b(), n = 1 + 2)"),
        "return template(\"{a} \", $x, \" \", $x.b(), \" \", (1 Add 2))"
    );
    assert_eq!(
        body("ensure!(x.n < 3, \"big {x}\"); bail!(\"no\");"),
        "ensure!(($x.n Less 3), template(\"big \", $x)); return Err(anyhow!(\"no\"))"
    );
    assert_eq!(
        body(
            "m(routes![a::b, c], vec![1], sqlx::query!(r#\"q\"#, x as _), \
             json!({\"a\": [x.0], \"b\": g(|p, q| p)}));"
        ),
        "m(routes!(a.b, c), [1], sqlx.query!(\"q\", ($x as ?)), json!({\"a\": [$x#0], \
         \"b\": g(closure($p, $q) {return $p})}))"
    );
    assert_eq!(
        body("select! { v = x.recv() => { return a(); } _ = t => b(), };"),
        "if other($x.recv()) {return a()} else if other(t) b()"
    );
}

#[test]
fn what_is_parsed_again_keeps_its_place() {
    let text = "fn f() {\n    m!(1,\n        2 + inner(3));\n}\n";
    let facts = dump::facts("a.rs", text);
    let is_inner = |node: &_| facts.last_name(*node).is_some_and(|name| name == "inner");
    let call = facts.node_ids().filter(is_inner).map(|node| &facts[node]).last().unwrap();
    assert!(matches!(call.kind, NodeKind::Call(_)));
    assert_eq!(
        (call.line, &text[call.span.start as usize..call.span.end as usize]),
        (3, "inner(3)")
    );
}

#[test]
fn macros_among_items_declare() {
    assert_eq!(
        file(
            "lazy_static! { static ref A: T = g(); }\nmacro_rules! err { ($m:expr) \
             => { return Err($m) }; }"
        ),
        "const variable A: T = g()\nfunction err!($$m) {return Err($$m)}"
    );
}

#[test]
fn attributes_have_arguments() {
    assert_eq!(
        file(
            "#[cfg_attr(feature = \"x\", derive(A), b = 1)] struct S { \
             #[validate(length(min = 1), type = -2)] n: u8 }"
        ),
        "@derive(A) @b(1) class S {@validate(length(min=1), type=-2) field n: u8}"
    );
    assert_eq!(
        file(
            "#[utoipa::path(get, path = \"/x\", responses((status = 200, body = \
             M<A, B>)))] fn f() {}"
        ),
        "@utoipa.path(get, path=\"/x\", responses({\"status\": 200, \"body\": other(M, A, \
         B)})) function f() {}"
    );
    assert_eq!(
        file("#[path = \"b.rs\"] mod a; #[cfg(test)] mod t { fn g() {} }"),
        "@path(\"b.rs\") namespace a\n\
         @cfg(test) test namespace t {test function g() {}}"
    );
}

#[test]
fn types_declare_their_parts() {
    assert_eq!(
        file(
            "enum E { A(u8), B { n: &'a str }, C = 2 } impl<T> Tr for S<T> where T: \
             A + B { fn new() -> Self { Self { a, ..b } } fn g(&self) {} }"
        ),
        "enum E {variant A: (u8); variant B; variant C = 2}\nimpl (S<T>)<T: A, B> < Tr \
         {static method new(): Self {return Self{a=a, ...b}}; method g() {}}"
    );
}

#[test]
fn use_trees_are_flattened() {
    assert_eq!(
        file("pub use crate::a::{self, b as c, d::{e, *}}; use f;"),
        "reexport crate::a as a\nreexport crate::a#b as c\nreexport crate::a::d#e as e\n\
         reexport crate::a::d#*\nimport f"
    );
}

#[test]
fn syntax_that_the_grammar_lacks_is_repaired() {
    assert_eq!(
        body("let S { #[cfg(a)] b } = x;\ng::<-1>(str![\"a\"], b);"),
        "g<?>(str!(\"a\"), $b<-$x.b)"
    );
}

#[test]
fn queries_find_symbols_and_transitions() {
    let text = "pub struct S; impl S { fn f(&mut self) { self.state = T::Done; } } pub trait T { \
         fn g(); }";
    assert_eq!(dump::symbols("a.rs", text), "+S f +T +g");
    assert_eq!(
        dump::marks("a.rs", text, "transitions"),
        "@transition this.state = T.Done @transition.field 'state' @transition.to T.Done"
    );
}
