//! gRPC: the methods of whatever implements a generated service.

use super::imports::{Imports, methods, production_files, written};
use crate::entry::EntryKind;
use crate::entry::eval::Evaluator;
use crate::entry::others::Other;
use crate::ir::{DeclKind, Language, TypeRef};
use crate::link::{DeclRef, Meaning, Program};
use crate::load::Role;

pub fn add(ev: &mut Evaluator, imports: &Imports) {
    let program = ev.program;
    let mut found = Vec::new();
    if imports.has(Language::Go, &["google.golang.org/grpc", "connectrpc.com/connect"]) {
        found.extend(registered(program));
    }
    for class in written(program, DeclKind::Class) {
        if let Some(service) =
            program[class].bases.iter().find_map(|base| service(program, class, base))
        {
            let served = methods(program, class).filter(|method| is_rpc(program, *method));
            found.extend(served.map(|method| (service.to_owned(), method)));
        }
    }
    if imports.has(Language::Rust, &["tonic"]) {
        found.extend(written(program, DeclKind::Impl).flat_map(|block| tonic(program, block)));
    }
    for (service, handler) in found {
        let name = format!("{service}.{}", program[handler].name);
        let other =
            Other { kind: EntryKind::Rpc, name: &name, framework: "grpc", handler, site: None };
        ev.add_other(other, Vec::new());
    }
    if imports.has(Language::TypeScript, &["@grpc/grpc-js", "grpc"]) {
        add_node_services(ev);
    }
}

/// `Orders` for the bases that protoc makes: `OrdersImplBase`, `OrdersServicer`,
/// `UnimplementedOrdersServer`.
fn service<'t>(program: &Program, class: DeclRef, base: &'t TypeRef) -> Option<&'t str> {
    let name = base.last_name()?;
    match program[class.file].source.language {
        Language::Java => name.strip_suffix("ImplBase"),
        Language::Python => name.strip_suffix("Servicer"),
        Language::Go => name.strip_prefix("Unimplemented")?.strip_suffix("Server"),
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
                    it.ends_with("Server") || (it == "Context" && declared.params.len() == 2)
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
