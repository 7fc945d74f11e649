//! Settles the tests that middleware makes of the request's path, since the route tells that.

mod patterns;

pub use patterns::is_elsewhere;

use crate::entry::{Entry, Middleware, Trigger};
use crate::ir::DeclKind;
use crate::library::Part;
use crate::link::DeclRef;
use crate::summary::rule::Summary;
use crate::summary::run::{Runner, with_arguments};
use crate::summary::world::World;
use crate::term::{Op, Rewriter, Term};

/// A test is followed through this many of the project's predicates.
const DEEPEST: u8 = 3;

/// The routes of one operation, as one piece of middleware sees them.
pub struct Address<'a> {
    world: &'a World<'a>,
    middleware: &'a Middleware,
    /// Methods and paths. Empty unless every entry point is a route.
    routes: Vec<(&'a str, &'a str)>,
}

impl<'a> Address<'a> {
    pub fn new(world: &'a World<'a>, middleware: &'a Middleware, entries: &[&'a Entry]) -> Self {
        let route_of = |entry: &&'a Entry| match &entry.trigger {
            Trigger::Route { method, path, .. } => Some((method.as_str(), path.as_str())),
            _ => None,
        };
        let routes = entries.iter().map(route_of).collect::<Option<_>>().unwrap_or_default();
        Address { world, middleware, routes }
    }

    pub fn settle(&self, summary: &mut Summary) {
        summary.settle_tests(&|test| self.holds(test).map(Term::bool));
    }

    /// Whether the framework passes it over, because a predicate that it is set up with says so.
    pub fn is_skipped(&self) -> bool {
        let (world, middleware) = (self.world, self.middleware);
        let overridden = middleware.class.and_then(|it| world.member(it, "shouldNotFilter", None));
        let options = middleware.made_at.filter(|_| middleware.function.is_none());
        let options = options.map(|it| Runner::arguments_at(world, it)).unwrap_or_default();
        let given = options.iter().find_map(|it| {
            match ["Skipper", "Next", "Filter"].iter().find_map(|key| it.part_named(key))?.op {
                Op::Closure(function) | Op::Global(_, Some(function)) => Some(function),
                _ => None,
            }
        });
        let test = overridden.or(given).and_then(|function| self.body_of(function));
        test.is_some_and(|it| {
            it.map_tests(&|it| self.holds(it).map(Term::bool)) == Term::bool(true)
        })
    }

    fn holds(&self, test: &Term) -> Option<bool> {
        if !test.contains(|part| matches!(part.op, Op::Request(Part::Url | Part::Request))) {
            return None;
        }
        let test = self.with_own_fields(test);
        let mut each = self.routes.iter().map(|route| self.holds_at(&test, *route, 0));
        let first = each.next()??;
        each.all(|other| other == Some(first)).then_some(first)
    }

    /// Puts in the matchers that its constructor makes, and the lists that the settings give.
    fn with_own_fields(&self, test: &Term) -> Term {
        let (program, middleware) = (self.world.program, self.middleware);
        let Some(class) = middleware.class else { return test.clone() };
        let made = |name: &str| {
            let members = program.members(class).iter();
            let mut constructors = members.filter(|it| program[**it].kind == DeclKind::Constructor);
            let is_it = |field: &&Term| matches!(&field.op, Op::Named(own) if own == name);
            let set = constructors.find_map(|it| {
                Some(self.world.summary(*it)?.fields.iter().find(is_it)?.parts[0].clone())
            });
            set.or_else(|| {
                let field = self.world.member(class, name, None)?;
                let body =
                    program[field].body.filter(|_| program[field].kind == DeclKind::Field)?;
                Some(Runner::evaluate(self.world, field.file.node(body)))
            })
        };
        let replace = |part: &Term| {
            let name = match &part.op {
                Op::Field(name) => name.as_str(),
                Op::Call(callee) => callee.name.strip_prefix("get")?,
                _ => return None,
            };
            let listed = middleware.settings.iter().find(|it| it.0.eq_ignore_ascii_case(name));
            match listed {
                Some((_, items)) => {
                    Some(Term::new(Op::List, items.iter().map(Term::text).collect()))
                }
                None if part.parts[0].op == Op::This => made(name).filter(patterns::has_pattern),
                None => None,
            }
        };
        Rewriter::of_all(replace).rewrite(test)
    }

    /// When a function's result is true.
    fn body_of(&self, function: DeclRef) -> Option<Term> {
        let summary =
            self.world.summary(function).filter(|it| !it.is_cut && !it.exits.is_empty())?;
        Some(Term::any(summary.exits.iter().map(|exit| {
            let conditions = exit.conditions.iter().map(|it| it.term.clone());
            Term::all(conditions.chain([exit.outcome.terms()[0].truthy()]))
        })))
    }

    fn holds_at(&self, test: &Term, route: (&str, &str), depth: u8) -> Option<bool> {
        let inside = |condition: Term| {
            condition.map_tests(&|test| self.holds_at(test, route, depth + 1).map(Term::bool))
        };
        match (&test.op, &test.parts[..]) {
            (Op::Exists, [items, each]) if matches!(items.op, Op::List | Op::Tuple) => {
                let element = items.element();
                let for_item = |item: &Term| {
                    let put = |it: &Term| (*it == element).then(|| item.clone());
                    inside(Rewriter::of_all(put).rewrite(each))
                };
                Term::any(items.parts.iter().map(for_item)).as_bool()
            }
            (Op::Truthy, [call])
                if let Op::Call(callee) = &call.op
                    && let Some(function) = callee.decl.filter(|_| depth < DEEPEST)
                    && let Some(body) = self.body_of(function) =>
            {
                let body = with_arguments(self.world.program, function, call, &body);
                inside(self.with_own_fields(&body)).as_bool().filter(|_| is_about_address(&body))
            }
            _ => compared(test, route.1).or_else(|| patterns::matched(test, route)),
        }
    }
}

pub fn is_about_address(term: &Term) -> bool {
    term.contains(is_address)
}

fn is_address(term: &Term) -> bool {
    match &term.op {
        Op::Field(name) => name.to_lowercase().contains("path") && is_address(&term.parts[0]),
        Op::Call(callee) if term.parts.len() == 1 => {
            let name = callee.name.to_lowercase();
            let owner = &term.parts[0];
            name.contains("path") && is_address(owner)
                || name == "uri" && owner.op == Op::Request(Part::Request)
        }
        op => *op == Op::Request(Part::Url),
    }
}

/// The result of a comparison of the path with texts.
fn compared(test: &Term, path: &str) -> Option<bool> {
    let (name, operands) = match (&test.op, &test.parts[..]) {
        (Op::Equal, operands) => ("equal".to_owned(), operands),
        (Op::In, [text, address]) if is_address(address) => {
            return Some(path.contains(text.as_text()?.as_str()));
        }
        (Op::In, [_, _]) => ("equal".to_owned(), &test.parts[..]),
        (Op::Truthy, [call]) if let Op::Call(callee) = &call.op => {
            (callee.name.to_lowercase().replace('_', ""), &call.parts[..])
        }
        _ => return None,
    };
    let [.., address, wanted] = operands else { return None };
    let texts = if matches!(wanted.op, Op::List | Op::Tuple) {
        &wanted.parts[..]
    } else {
        std::slice::from_ref(wanted)
    };
    let each = texts.iter().map(|text| compare(&name, path, text.as_text()?));
    let each: Vec<Option<bool>> = each.collect();
    let known = each.iter().copied().find(|it| *it != Some(false)).unwrap_or(Some(false));
    known.filter(|_| is_address(address) && !each.is_empty())
}

/// `None` where a parameter may make it so, or where the test may be of the part below a mount.
fn compare(test: &str, path: &str, text: &str) -> Option<bool> {
    let (fixed, has_parameter) =
        path.split_once('{').map_or((path, false), |(start, _)| (start, true));
    let is_open = has_parameter && text.starts_with(fixed) && text != fixed;
    let holds = match test {
        "equal" | "equals" => path.trim_end_matches('/') == text.trim_end_matches('/'),
        "startswith" | "hasprefix" => fixed.starts_with(text),
        "endswith" | "hassuffix" => path.ends_with(text),
        "includes" | "contains" => path.contains(text),
        _ => return None,
    };
    let may_be_below_mount = text.len() > 1
        && match test {
            "equal" | "equals" => path.ends_with(text),
            _ => path.contains(text),
        };
    (holds || !(is_open && fixed.len() > 1 || may_be_below_mount)).then_some(holds)
}
