//! Java's error handlers for a whole application: Spring's advice and JAX-RS's exception mappers.

use super::imports::{has_modifier, written};
use crate::entry::eval::{Evaluator, Held, Value, outside_bases};
use crate::entry::rules::{Role, Rule};
use crate::entry::tree::{Found, Item};
use crate::ir::DeclKind;
use crate::link::{DeclRef, Meaning, Program};

struct Advice<'p> {
    decl: DeclRef,
    framework: &'p str,
    order: i64,
    /// A controller has to fit one of them, if there are any.
    selectors: Vec<Selector>,
    catchers: Vec<Item>,
}

enum Selector {
    Package(String),
    Subtype(DeclRef),
    Annotation(String),
}

pub fn apply<'p>(
    ev: &mut Evaluator<'p>,
    annotated: &[(DeclRef, Vec<Rule<'p>>)],
    found: &mut [Found],
) {
    let program = ev.program;
    let mut all = Vec::new();
    for (decl, rules) in annotated {
        let serves_app =
            |rule: &&Rule| rule.role == Role::Errors && rule.settings.is("serves", "app");
        all.extend(rules.iter().find(serves_app).map(|rule| read(ev, *decl, *rule)));
    }
    // A mapper without `@Provider` is registered by code.
    for decl in written(program, DeclKind::Class) {
        let is_mapper =
            outside_bases(program, decl).iter().any(|it| it.ends_with("ExceptionMapper"));
        if is_mapper
            && !has_modifier(program, decl, &["abstract"])
            && all.iter().all(|it| it.decl != decl)
        {
            let catchers = ev.catchers_of(decl);
            all.push(Advice {
                decl,
                framework: "jax-rs",
                order: i64::MAX,
                selectors: Vec::new(),
                catchers,
            });
        }
    }
    // Advice does not see the errors of functional routes.
    for route in found.iter_mut().filter(|it| !all.is_empty() && !ev.performed.contains(&it.site)) {
        let fits = |it: &&Advice| {
            it.framework == route.framework && it.selects(program, route.class(program))
        };
        let rank =
            |it: &Advice| Some((it.order, ev.companions.distance(route.home(), it.decl.file)?));
        let mut own: Vec<_> =
            all.iter().filter(fits).filter_map(|it| Some((rank(it)?, it))).collect();
        own.sort_by_key(|(rank, _)| *rank);
        own.iter().for_each(|(_, advice)| route.catch_with(&advice.catchers));
    }
}

fn read<'p>(ev: &mut Evaluator<'p>, decl: DeclRef, rule: Rule<'p>) -> Advice<'p> {
    let (framework, mut selectors) = (rule.settings.query(), Vec::new());
    let mut catchers = ev.catchers_of(decl);
    if framework == "spring" {
        catchers.push(Item::Advice(decl));
        for arg in ev.declared_use(rule).args {
            let name = arg.name.as_deref().unwrap_or("value");
            selectors
                .extend(ev.leaves(&arg.held).iter().filter_map(|held| selector(ev, name, held)));
        }
    }
    Advice { decl, framework, order: order(ev, decl), selectors, catchers }
}

fn selector(ev: &mut Evaluator, attribute: &str, held: &Held) -> Option<Selector> {
    let program = ev.program;
    Some(match (attribute, ev.error_class(&held.value)) {
        ("value" | "basePackages", _) => Selector::Package(ev.text_in(held)?),
        ("basePackageClasses", Some(Meaning::Decl(class))) => {
            Selector::Package(program[class.file].facts.package.as_ref()?.to_string())
        }
        ("assignableTypes", Some(Meaning::Decl(class))) => Selector::Subtype(class),
        ("annotations", Some(Meaning::Decl(class))) => {
            Selector::Annotation(program[class].name.to_string())
        }
        ("annotations", Some(Meaning::External(path))) => {
            Selector::Annotation(path.rsplit('.').next()?.to_owned())
        }
        _ => return None,
    })
}

/// What `@Order` or `@Priority` says: the lowest comes first.
pub fn order(ev: &mut Evaluator, decl: DeclRef) -> i64 {
    let (facts, annotations) = (ev.facts(decl.file), &ev.program[decl].annotations);
    let annotation = ["Order", "Priority"].iter().find_map(|it| facts.annotation(annotations, it));
    let Some(site) = annotation.map(|node| decl.file.node(node)) else { return i64::MAX };
    match ev.arguments_of(site).first().map(|arg| &arg.held.value) {
        Some(Value::Number(number)) => number.parse().unwrap_or(i64::MAX),
        _ if ev.program.text(site).contains("HIGHEST_PRECEDENCE") => i64::MIN,
        _ if ev.program.text(site).contains("LOWEST_PRECEDENCE") => i64::MAX,
        _ => 0,
    }
}

impl Advice<'_> {
    fn selects(&self, program: &Program, controller: Option<DeclRef>) -> bool {
        let Some(class) = controller.filter(|_| !self.selectors.is_empty()) else {
            return self.selectors.is_empty();
        };
        let facts = &program[class.file].facts;
        let has = |name: &str| facts.annotation(&program[class].annotations, name).is_some();
        self.selectors.iter().any(|selector| match selector {
            Selector::Package(package) => {
                facts.package.as_ref().is_some_and(|it| it.starts_with(package.as_str()))
            }
            Selector::Subtype(base) => program.is_subtype(class, *base),
            Selector::Annotation(name) => {
                has(name) || (name == "Controller" && has("RestController"))
            }
        })
    }
}
