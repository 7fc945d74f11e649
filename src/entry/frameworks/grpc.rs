//! gRPC: the methods of whatever implements a generated service.

use super::grpc_chain::{Calls, Transport};
use super::imports::{Imports, methods, production_files, written};
use crate::entry::documents::proto::{self, Rpc};
use crate::entry::eval::{Evaluator, lineage};
use crate::entry::handler::nodes_within;
use crate::entry::others::Other;
use crate::entry::{EntryKind, Trigger};
use crate::ir::{DeclKind, Language, TypeRef};
use crate::link::{DeclRef, Meaning, Program, Type};
use crate::load::Role;

pub fn add(ev: &mut Evaluator, imports: &Imports) {
    let program = ev.program;
    let declared = proto::rpcs(program);
    let mut found = Vec::new();
    if imports.has(
        Language::Go,
        &["google.golang.org/grpc", "connectrpc.com/connect", "github.com/bufbuild/connect-go"],
    ) {
        found.extend(registered(program));
    }
    for class in written(program, DeclKind::Class) {
        found.extend(inherited(ev, class, &declared));
    }
    if imports.has(Language::Rust, &["tonic"]) {
        found.extend(written(program, DeclKind::Impl).flat_map(|block| tonic(program, block)));
    }
    found.sort();
    found.dedup();
    if !found.is_empty() {
        let calls = Calls::find(program);
        for (service, handler) in found.iter().filter(|it| !is_adapter(program, it, &found)) {
            add_rpc(ev, &calls, service, *handler, &declared);
        }
    }
    if imports.has(Language::TypeScript, &["@grpc/grpc-js", "grpc"]) {
        add_node_services(ev);
    }
}

/// The call itself, and the HTTP routes that a gateway makes for it.
fn add_rpc(ev: &mut Evaluator, calls: &Calls, service: &str, handler: DeclRef, declared: &[Rpc]) {
    let method = &ev.program[handler].name;
    let name = format!("{service}.{method}");
    let other =
        |framework| Other { kind: EntryKind::Rpc, name: &name, framework, handler, site: None };
    let interceptors = calls.chain(ev, service, handler, Transport::Rpc);
    ev.add_other(other("grpc"), interceptors);
    let rpc = declared.iter().find(|it| it.service == service && it.name == method);
    for (verb, path) in
        rpc.filter(|_| calls.has_gateway(ev, service, handler)).map_or(&[][..], |it| &it.routes)
    {
        let chain = calls.chain(ev, service, handler, Transport::Gateway);
        ev.add_other(other("grpc-gateway"), chain);
        if let Some(entry) = ev.entries.last_mut() {
            entry.trigger = Trigger::Route {
                method: (*verb).to_owned(),
                path: path.clone(),
                prefix_unknown: false,
            };
        }
    }
}

/// Whether a method only serves another protocol by calling its namesake of the same service.
fn is_adapter(
    program: &Program,
    (service, method): &(String, DeclRef),
    all: &[(String, DeclRef)],
) -> bool {
    let mut namesakes = all.iter().filter(|(other, it)| {
        other == service && it != method && program[*it].name == program[*method].name
    });
    namesakes.any(|(_, namesake)| {
        let nodes = nodes_within(&program[method.file].facts, method.decl);
        nodes.iter().any(|it| *program.meaning(method.file.node(*it)) == Meaning::Decl(*namesake))
    })
}

/// The methods of a class with generated bases, each under the service that declares it.
fn inherited(ev: &mut Evaluator, class: DeclRef, declared: &[Rpc]) -> Vec<(String, DeclRef)> {
    let program = ev.program;
    let bases = program[class].bases.iter();
    let services: Vec<_> =
        bases.filter_map(|base| Some((service(program, class, base)?, base))).collect();
    let mut found = Vec::new();
    for (service, base) in &services {
        let mut names: Vec<_> =
            declared.iter().filter(|it| it.service == *service).map(|it| it.name).collect();
        if let Type::Project(generated, _) = program.resolve_type(class, base) {
            let interface = match program.lookup(generated, &format!("{service}Server")) {
                Meaning::Decl(interface) => interface,
                _ => generated,
            };
            let members =
                lineage(program, interface).into_iter().flat_map(|it| program.members(it));
            names.extend(members.map(|it| program[*it].name.as_str()));
        }
        if names.is_empty() && services.len() > 1 {
            let reason = format!(
                "the calls of the service {service} are missing: neither its \
                 generated code nor its .proto file was found"
            );
            ev.lose_routes(class, &reason);
            continue;
        }
        let is_declared = |method: &DeclRef| {
            names.is_empty()
                || names.iter().any(|it| {
                    it.replace('_', "")
                        .eq_ignore_ascii_case(&program[*method].name.replace('_', ""))
                })
        };
        let served = methods(program, class).filter(|it| is_rpc(program, *it) && is_declared(it));
        found.extend(served.map(|method| ((*service).to_owned(), method)));
    }
    found
}

/// `Orders` for the bases that protoc makes: `OrdersImplBase`, `OrdersServicer`,
/// `UnimplementedOrdersServer`.
fn service<'t>(program: &Program, class: DeclRef, base: &'t TypeRef) -> Option<&'t str> {
    let name = base.last_name()?;
    match program[class.file].source.language {
        Language::Java => name.strip_suffix("ImplBase"),
        Language::Python => name.strip_suffix("Servicer"),
        Language::Go => {
            let name = name.strip_prefix("Unimplemented")?;
            name.strip_suffix("Server").or(name.strip_suffix("Handler"))
        }
        _ => None,
    }
}

fn parameter_types(program: &Program, method: DeclRef) -> impl Iterator<Item = &str> {
    let facts = &program[method.file].facts;
    let types = program[method].params.iter().filter_map(|param| facts[param.local].ty.as_ref());
    types.filter_map(|ty| ty.last_name().map(|name| name.as_str()))
}

fn is_rpc(program: &Program, method: DeclRef) -> bool {
    let declared = &program[method];
    let is_capital = declared.name.starts_with(char::is_uppercase);
    let mut types = parameter_types(program, method);
    match program[method.file].source.language {
        Language::Java => declared.flags.is_exported && types.any(|it| it == "StreamObserver"),
        Language::Go => {
            is_capital
                && types.any(|it| {
                    it.ends_with("Server")
                        || it.ends_with("Stream")
                        || (it == "Context" && declared.params.len() == 2)
                })
        }
        _ => is_capital && declared.params.len() == 2,
    }
}

/// Go's implementations of an interface for which `RegisterOrdersServer` was generated.
fn registered(program: &Program) -> Vec<(String, DeclRef)> {
    let generated = program.file_ids().filter(|file| program[*file].source.role == Role::Generated);
    let decls =
        generated.flat_map(|file| program[file].facts.decl_ids().map(move |it| file.decl(it)));
    let mut found = Vec::new();
    for interface in decls.filter(|it| program[*it].kind == DeclKind::Interface) {
        let name = &program[interface].name;
        let makers = [format!("Register{name}"), format!("New{name}")];
        let service = name.strip_suffix("Server").or(name.strip_suffix("Handler"));
        let is_served =
            |maker: &String| matches!(program.lookup(interface, maker), Meaning::Decl(_));
        let Some(service) = service.filter(|it| !it.is_empty() && makers.iter().any(is_served))
        else {
            continue;
        };
        let all = program.members(interface).iter().flat_map(|it| program.implementations(*it));
        let own = all
            .filter(|it| program[it.file].source.role == Role::Production && is_rpc(program, **it));
        found.extend(own.map(|method| (service.to_owned(), *method)));
    }
    found
}

fn tonic(program: &Program, block: DeclRef) -> Vec<(String, DeclRef)> {
    let Some(service) = program[block].bases.first().and_then(TypeRef::last_name) else {
        return Vec::new();
    };
    let is_tonic =
        program[block.file].facts.imports.iter().any(|it| it.module.starts_with("tonic"))
            || program[block]
                .annotations
                .iter()
                .any(|it| program.text(block.file.node(*it)).contains("tonic"));
    let is_async_trait =
        program[block.file].facts.annotation(&program[block].annotations, "async_trait").is_some();
    let methods = program[block].children.iter().map(|it| block.file.decl(*it));
    let takes_request = |it: &DeclRef| parameter_types(program, *it).eq(["Request"]);
    methods
        .filter(|it| is_tonic && is_async_trait && takes_request(it))
        .map(|it| (service.to_string(), it))
        .collect()
}

/// `server.addService(proto.Orders.service, { placeOrder })`.
fn add_node_services(ev: &mut Evaluator) {
    let program = ev.program;
    for file in production_files(program) {
        let facts = ev.facts(file);
        for node in facts
            .node_ids()
            .filter(|it| facts.last_name(*it).is_some_and(|name| name == "addService"))
        {
            let [service, handlers] = &ev.arguments_of(file.node(node))[..] else { continue };
            let path = program.text(service.held.site).trim_end_matches(".service");
            let service = path.rsplit('.').next().unwrap_or(path);
            ev.add_each(&handlers.held, EntryKind::Rpc, "grpc", &format!("{service}."));
        }
    }
}
