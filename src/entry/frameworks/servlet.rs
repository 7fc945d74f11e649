//! Servlet filters and WebFlux's web filters, with the paths that each is registered for.

use super::advice::order;
use super::imports::{has_modifier, production_files, written};
use super::spring_matchers::setting_key;
use crate::entry::Middleware;
use crate::entry::eval::{Evaluator, Held, Value, outside_bases, positional};
use crate::entry::handler::nodes_within;
use crate::entry::path::matches_glob;
use crate::entry::tree::Found;
use crate::ir::{DeclKind, Language, Name, NodeKind};
use crate::link::{DeclRef, FileId, NodeRef, Type};

const BASES: [&str; 6] = [
    "Filter",
    "HttpFilter",
    "GenericFilter",
    "GenericFilterBean",
    "OncePerRequestFilter",
    "WebFilter",
];
const METHODS: [&str; 3] = ["doFilterInternal", "doFilter", "filter"];

pub struct Filter {
    middleware: Middleware,
    /// Where it is registered.
    file: FileId,
    order: i64,
    /// None means every path.
    patterns: Vec<String>,
    /// The settings that its class reads: the name of each field, and its key.
    keys: Vec<(Name, String)>,
    /// It is in Spring Security's chain, ahead of the URL rules.
    pub is_security: bool,
}

/// The filters that something registers, in their order.
pub fn filters(ev: &mut Evaluator) -> Vec<Filter> {
    let program = ev.program;
    let is_base = |path: &str| {
        let (package, name) = path.rsplit_once('.').unwrap_or(("servlet", path));
        BASES.contains(&name)
            && (package.ends_with("servlet")
                || package.contains("servlet.http")
                || package.starts_with("org.springframework.web"))
    };
    let is_filter = |class: &DeclRef| {
        program[class.file].source.language == Language::Java
            && outside_bases(program, *class).iter().any(|it| is_base(it))
            && !has_modifier(program, *class, &["abstract"])
    };
    let classes: Vec<_> = written(program, DeclKind::Class).filter(is_filter).collect();
    if classes.is_empty() {
        return Vec::new();
    }
    let mut all = registered_by_calls(ev, &classes);
    for class in classes {
        if all.iter().all(|it| it.middleware.class != Some(class)) {
            all.extend(registered_as_bean(ev, class));
        }
    }
    all.sort_by_key(|it| it.order);
    all
}

/// Puts the filters in front of what each route has so far.
pub fn apply(ev: &Evaluator, filters: &[Filter], found: &mut [Found]) {
    for route in found.iter_mut().filter(|it| ev.language(it.site.file) == Language::Java) {
        let applies = |it: &&Filter| {
            let covers = |pattern: &String| {
                matches_glob(&pattern.replace("/*", "/**").replace("*.", "/**/*."), &route.path)
            };
            ev.companions.runs_with(route.home(), it.file)
                && (it.patterns.is_empty() || it.patterns.iter().any(covers))
        };
        let with_settings = |it: &Filter| {
            let listed = |(name, key): &(Name, String)| {
                let items = ev.listed_setting(route.home(), key)?;
                items.iter().all(|it| it.starts_with('/')).then(|| (name.clone(), items))
            };
            Middleware {
                settings: it.keys.iter().filter_map(listed).collect(),
                ..it.middleware.clone()
            }
        };
        let own: Vec<_> = filters.iter().filter(applies).map(with_settings).collect();
        route.middleware.splice(0..0, own);
    }
}

fn filter(ev: &mut Evaluator, class: DeclRef, file: FileId) -> Option<Filter> {
    let function = ev.method_of(&Value::Class(class), &METHODS)?;
    let middleware = Middleware::declared(ev.program, class, Some(function));
    Some(Filter {
        middleware,
        file,
        order: order(ev, class),
        patterns: Vec::new(),
        keys: setting_keys(ev, class),
        is_security: false,
    })
}

/// Those of the `@ConfigurationProperties` that a class reads, and of its own `@Value` fields.
fn setting_keys(ev: &mut Evaluator, class: DeclRef) -> Vec<(Name, String)> {
    let (program, facts) = (ev.program, ev.facts(class.file));
    let mut keys = Vec::new();
    for member in program.members(class) {
        let placeholder = facts.annotation(&program[*member].annotations, "Value").and_then(|it| {
            let text = ev.arguments_of(class.file.node(it)).first()?.held.value.plain()?;
            Some(text.split_once("${")?.1.split([':', '}']).next()?.to_owned())
        });
        keys.extend(placeholder.map(|key| (program[*member].name.clone(), key)));
        for node in nodes_within(facts, member.decl) {
            if matches!(facts[node].kind, NodeKind::Call(_))
                && let Some(key) = setting_key(ev, class.file.node(node))
            {
                keys.push((key.rsplit('.').next().unwrap_or_default().into(), key));
            }
        }
    }
    keys
}

/// `http.addFilterBefore(it, …)`, `new FilterRegistrationBean<>(it)` and `bean.setFilter(it)`.
fn registered_by_calls(ev: &mut Evaluator, classes: &[DeclRef]) -> Vec<Filter> {
    let program = ev.program;
    let mut all = Vec::new();
    for file in
        production_files(program).filter(|it| program[*it].source.language == Language::Java)
    {
        let facts = &program[file].facts;
        for site in facts.node_ids().map(|node| file.node(node)) {
            let Some(first) = facts.call(site.node).and_then(|call| call.positional().next())
            else {
                continue;
            };
            let name = ev.name_of(site);
            let is_security = name.starts_with("addFilter");
            if (is_security || matches!(name, "setFilter" | "FilterRegistrationBean"))
                && let Type::Project(class, _) = program.type_of(file.node(first))
                && classes.contains(class)
                && let Some(patterns) = url_patterns(ev, site)
            {
                all.extend(filter(ev, *class, file).map(|it| Filter {
                    patterns,
                    is_security,
                    ..it
                }));
            }
        }
    }
    all
}

/// Those that the function around a registration gives it; `None` if some are not known.
fn url_patterns(ev: &mut Evaluator, registration: NodeRef) -> Option<Vec<String>> {
    let facts = ev.facts(registration.file);
    let mut given = Vec::new();
    for node in nodes_within(facts, facts[registration.node].owner) {
        if facts.last_name(node).is_some_and(|it| it == "addUrlPatterns" || it == "setUrlPatterns")
        {
            given.extend(positional(&ev.arguments_of(registration.file.node(node))).cloned());
        }
    }
    texts(ev, &given)
}

fn texts(ev: &mut Evaluator, given: &[Held]) -> Option<Vec<String>> {
    let leaves: Vec<_> = given.iter().flat_map(|held| ev.leaves(held)).collect();
    leaves.iter().map(|held| ev.text_in(held)).collect()
}

/// `@WebFilter`, a component, or what a `@Bean` method returns.
fn registered_as_bean(ev: &mut Evaluator, class: DeclRef) -> Option<Filter> {
    let program = ev.program;
    let annotation = |decl: DeclRef, name: &str| {
        program[decl.file].facts.annotation(&program[decl].annotations, name)
    };
    if let Some(node) = annotation(class, "WebFilter") {
        let args = ev.arguments_of(class.file.node(node));
        let given: Vec<_> =
            ["0", "value", "urlPatterns"].iter().flat_map(|it| ev.select(&args, it)).collect();
        return Some(Filter { patterns: texts(ev, &given)?, ..filter(ev, class, class.file)? });
    }
    let is_component =
        ["Component", "Service", "Configuration"].iter().any(|it| annotation(class, it).is_some());
    let makes_it = |it: &DeclRef| {
        annotation(*it, "Bean").is_some() && program.type_of_decl(*it).class() == Some(class)
    };
    let maker =
        if is_component { class } else { written(program, DeclKind::Method).find(makes_it)? };
    filter(ev, class, maker.file)
}
