//! The requests that a pattern or a matcher object of Spring's stands for.

use crate::entry::eval::Evaluator;
use crate::entry::path;
use crate::entry::tree::Found;
use crate::ir::{DeclKind, NodeId, NodeKind, Origin};
use crate::link::{Meaning, NodeRef};

const DEEPEST: u32 = 8;

#[derive(Clone)]
pub enum Matcher {
    Method(&'static str),
    Pattern(String),
    /// The patterns that the application's settings list under this key.
    Setting(String),
    Any(Vec<Matcher>),
    All(Vec<Matcher>),
    Not(Box<Matcher>),
    Unknown,
}

impl Matcher {
    /// That of a call such as `requestMatchers(GET, "/a", "/b")`: one of its methods, and one of
    /// the rest.
    pub fn of_arguments(ev: &mut Evaluator, call: NodeRef, depth: u32) -> Matcher {
        let (methods, others): (Vec<_>, Vec<_>) = each_argument(ev, call, depth)
            .into_iter()
            .partition(|it| matches!(it, Matcher::Method(_)));
        Matcher::All(
            [methods, others].into_iter().filter(|it| !it.is_empty()).map(Matcher::Any).collect(),
        )
    }

    fn of(ev: &mut Evaluator, site: NodeRef, depth: u32) -> Matcher {
        let (program, facts) = (ev.program, ev.facts(site.file));
        let inner = |ev: &mut Evaluator, site| Matcher::of(ev, site, depth + 1);
        let held = ev.evaluate(site);
        let texts: Option<Vec<String>> = ev.leaves(&held).iter().map(|it| ev.text_in(it)).collect();
        match (&facts[site.node].kind, program.meaning(site)) {
            _ if depth > DEEPEST => Matcher::Unknown,
            _ if let Some(key) = setting_key(ev, site) => Matcher::Setting(key),
            (NodeKind::Name(name) | NodeKind::Member { name, .. } | NodeKind::Text(name), _)
                if let Some(method) = path::method(name).filter(|it| it == name) =>
            {
                Matcher::Method(method)
            }
            (NodeKind::Local(local), _)
                if let Origin::ItemOf(from) | Origin::Let(Some(from)) = facts[*local].origin =>
            {
                inner(ev, site.file.node(from))
            }
            (NodeKind::Local(_), _) if let Some(list) = list_gone_through(ev, site) => {
                inner(ev, list)
            }
            // The parameter of a lambda that turns each pattern into a matcher.
            (NodeKind::Local(_), _)
                if program[site.file.decl(facts[site.node].owner)].kind == DeclKind::Closure =>
            {
                Matcher::All(Vec::new())
            }
            _ if let Some(texts) = texts.filter(|it| !it.is_empty()) => Matcher::Any(
                texts
                    .iter()
                    .flat_map(|it| it.split(','))
                    .map(|it| Matcher::Pattern(it.trim().to_owned()))
                    .collect(),
            ),
            (NodeKind::List(items), _) => {
                Matcher::Any(items.iter().map(|it| inner(ev, site.file.node(*it))).collect())
            }
            (NodeKind::Function(closure), _) => {
                let returned = crate::entry::handler::nodes_within(facts, *closure)
                    .into_iter()
                    .filter(|it| facts.call(*it).is_some())
                    .max();
                returned
                    .filter(|_| depth > 0)
                    .map_or(Matcher::Unknown, |it| inner(ev, site.file.node(it)))
            }
            (NodeKind::Call(_), _) => Matcher::of_call(ev, site, depth + 1),
            (_, Meaning::Decl(field)) if let Some(body) = program[*field].body => {
                inner(ev, field.file.node(body))
            }
            _ => Matcher::Unknown,
        }
    }

    fn of_call(ev: &mut Evaluator, site: NodeRef, depth: u32) -> Matcher {
        let (facts, name) = (ev.facts(site.file), ev.name_of(site));
        let receiver = receiver_of(ev, site);
        let of_receiver =
            |ev: &mut Evaluator| receiver.map_or(Matcher::Unknown, |it| Matcher::of(ev, it, depth));
        let start = std::iter::successors(receiver, |it| receiver_of(ev, *it)).last();
        let has_arguments = facts.call(site.node).is_some_and(|it| !it.args.is_empty());
        match name {
            // Static files and the actuator are no routes of the project's.
            _ if start
                .is_some_and(|it| matches!(ev.name_of(it), "PathRequest" | "EndpointRequest")) =>
            {
                Matcher::Any(Vec::new())
            }
            "NegatedRequestMatcher" | "not" => {
                Matcher::Not(Box::new(Matcher::of_arguments(ev, site, depth)))
            }
            "AndRequestMatcher" | "allOf" => Matcher::All(each_argument(ev, site, depth)),
            "toArray" | "toList" | "collect" | "split" => of_receiver(ev),
            "stream" if !has_arguments => of_receiver(ev),
            "map" => match Matcher::of_arguments(ev, site, depth) {
                each if facts.call(site.node).is_some_and(|it| {
                    matches!(facts[it.args[0].value].kind, NodeKind::Function(_))
                }) =>
                {
                    Matcher::All(vec![of_receiver(ev), each])
                }
                _ => of_receiver(ev),
            },
            _ if !has_arguments
                || ["Regex", "regex", "Header", "MediaType", "IpAddress"]
                    .iter()
                    .any(|it| name.contains(it)) =>
            {
                Matcher::Unknown
            }
            _ => Matcher::of_arguments(ev, site, depth),
        }
    }

    /// `None` if that is only known at run time.
    pub fn covers(&self, ev: &Evaluator, route: &Found) -> Option<bool> {
        let decided_by = |parts: &[Matcher], decisive: bool| {
            let each: Vec<_> = parts.iter().map(|it| it.covers(ev, route)).collect();
            if each.contains(&Some(decisive)) {
                Some(decisive)
            } else {
                (!each.contains(&None)).then_some(!decisive)
            }
        };
        match self {
            Matcher::Method(method) => Some(*method == route.method),
            Matcher::Pattern(pattern) => Some(path::matches_glob(pattern, &route.path)),
            Matcher::Setting(key) => Some(
                ev.listed_setting(route.home(), key)?
                    .iter()
                    .any(|it| path::matches_glob(it, &route.path)),
            ),
            Matcher::Any(parts) => decided_by(parts, true),
            Matcher::All(parts) => decided_by(parts, false),
            Matcher::Not(inner) => inner.covers(ev, route).map(|it| !it),
            Matcher::Unknown => None,
        }
    }
}

fn each_argument(ev: &mut Evaluator, call: NodeRef, depth: u32) -> Vec<Matcher> {
    let args = ev.facts(call.file).call(call.node).into_iter().flat_map(|it| it.positional());
    args.map(|it| Matcher::of(ev, call.file.node(it), depth)).collect()
}

/// The `list` of `list.forEach(it -> …)`, for a node inside the lambda.
fn list_gone_through(ev: &Evaluator, site: NodeRef) -> Option<NodeRef> {
    let facts = ev.facts(site.file);
    let is_lambda = |it: NodeId| {
        matches!(
            facts[it].kind,
            NodeKind::Function(own) if own == facts[site.node].owner
        )
    };
    let takes_it =
        |it: &NodeId| facts.call(*it).is_some_and(|call| call.positional().any(is_lambda));
    let call = site.file.node(facts.node_ids().find(takes_it)?);
    receiver_of(ev, call).filter(|_| ev.name_of(call) == "forEach")
}

pub fn receiver_of(ev: &Evaluator, call: NodeRef) -> Option<NodeRef> {
    let facts = ev.facts(call.file);
    match facts[facts.call(call.node)?.callee].kind {
        NodeKind::Member { object, .. } => Some(call.file.node(object)),
        _ => None,
    }
}

/// The key that a field or getter of a `@ConfigurationProperties` class is filled from.
pub fn setting_key(ev: &mut Evaluator, site: NodeRef) -> Option<String> {
    let (program, name) = (ev.program, ev.name_of(site));
    let class = match program.meaning(site) {
        Meaning::Decl(member) => program.class_of(*member)?,
        _ => program.type_of(receiver_of(ev, site)?).class()?,
    };
    let annotation =
        ev.facts(class.file).annotation(&program[class].annotations, "ConfigurationProperties")?;
    let prefix = ev.arguments_of(class.file.node(annotation)).first()?.held.value.plain()?;
    Some(format!("{prefix}.{}", name.strip_prefix("get").unwrap_or(name)))
}
