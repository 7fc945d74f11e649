//! Settles the tests that middleware makes of the request's path, since the route tells that.

mod declaration;
mod patterns;

pub use patterns::is_elsewhere;

use super::spelled::{spelled_out, when_result};
use crate::entry::{Entry, Middleware, Trigger};
use crate::ir::DeclKind;
use crate::library::Part;
use crate::link::DeclRef;
use crate::summary::rule::Summary;
use crate::summary::run::Runner;
use crate::summary::world::World;
use crate::term::{Op, Rewriter, Term};
use std::cell::Cell;

/// A test is followed through this many of the project's predicates.
const DEEPEST: u8 = 4;

/// The routes of one operation, as one piece of middleware sees them.
pub struct Address<'a> {
    world: &'a World<'a>,
    middleware: &'a Middleware,
    /// Methods and paths. Empty unless every entry point is a route.
    routes: Vec<(&'a str, &'a str)>,
    declaration: Option<declaration::Declaration<'a>>,
    /// Whether some test has held for one of them and not for another.
    pub is_divided: Cell<bool>,
}

impl<'a> Address<'a> {
    pub fn new(world: &'a World<'a>, middleware: &'a Middleware, entries: &[&'a Entry]) -> Self {
        let route_of = |entry: &&'a Entry| match &entry.trigger {
            Trigger::Route { method, path, .. } => Some((method.as_str(), path.as_str())),
            _ => None,
        };
        let routes = entries.iter().map(route_of).collect::<Option<_>>().unwrap_or_default();
        let declaration = entries.first().map(|entry| declaration::Declaration { world, entry });
        Address { world, middleware, routes, declaration, is_divided: Cell::new(false) }
    }

    pub fn settle(&self, summary: &mut Summary) {
        let declared = |test: &Term| self.declaration.as_ref()?.settled(test);
        summary.settle_tests(&|test| self.holds(test).map(Term::bool).or_else(|| declared(test)));
    }

    /// The predicate that the framework asks whether to pass the middleware over.
    pub fn skipper(&self) -> Option<DeclRef> {
        let (world, middleware) = (self.world, self.middleware);
        let overridden = middleware.class.and_then(|it| world.member(it, "shouldNotFilter", None));
        let options = middleware.made_at.filter(|_| middleware.function.is_none());
        let options = options.map(|it| Runner::arguments_at(world, it)).unwrap_or_default();
        overridden.or_else(|| {
            options.iter().find_map(|it| {
                match ["Skipper", "Next", "Filter"].iter().find_map(|key| it.part_named(key))?.op {
                    Op::Closure(function) | Op::Global(_, Some(function)) => Some(function),
                    _ => None,
                }
            })
        })
    }

    pub fn always_gives_true(&self, predicate: &Summary) -> bool {
        let settled = |it: Term| it.map_tests(&|it| self.holds(it).map(Term::bool)).as_bool();
        when_result(predicate, Term::truthy).and_then(settled) == Some(true)
    }

    fn holds(&self, test: &Term) -> Option<bool> {
        if !test.contains(|part| matches!(part.op, Op::Request(Part::Url | Part::Request))) {
            return None;
        }
        let test = self.with_own_fields(test);
        let mut each = self.routes.iter().map(|route| self.holds_at(&test, *route, 0));
        let first = each.next()?;
        let is_alike = each.all(|other| other == first);
        self.is_divided.set(self.is_divided.get() || !is_alike);
        first.filter(|_| is_alike)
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

    fn holds_at(&self, test: &Term, route: (&str, &str), depth: u8) -> Option<bool> {
        let spelled = spelled_out(self.world, test).filter(|_| depth < DEEPEST);
        match spelled.map(|it| self.with_own_fields(&it)) {
            Some(inside) => inside
                .map_tests(&|test| self.holds_at(test, route, depth + 1).map(Term::bool))
                .as_bool()
                .filter(|_| is_about_address(&inside) || patterns::has_pattern(&inside)),
            None => compared(test, route.1).or_else(|| patterns::matched(test, route)),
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
