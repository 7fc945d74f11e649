//! What stands in front of a gRPC method: interceptors, and the middleware of a gateway.

use super::imports::written;
use crate::entry::Middleware;
use crate::entry::eval::{Evaluator, Held, Value, positional};
use crate::ir::{DeclKind, Language};
use crate::link::{DeclRef, Meaning, NodeRef, Program};
use crate::load::Role;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Transport {
    Rpc,
    Gateway,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Unary,
    Stream,
    /// For calls of both kinds.
    Any,
    Connect,
    Gateway,
    /// Of one service, which the callee names.
    Tonic,
}

/// The calls that install interceptors or register services.
pub struct Calls {
    installs: Vec<(Kind, NodeRef)>,
    registrations: Vec<NodeRef>,
    /// Java classes that an annotation installs for every service.
    global: Vec<DeclRef>,
}

impl Calls {
    pub fn find(program: &Program) -> Calls {
        let is_global = |class: &DeclRef| {
            let has = |name: &&str| {
                program[class.file].facts.annotation(&program[*class].annotations, name).is_some()
            };
            [
                "GrpcGlobalServerInterceptor",
                "GRpcGlobalInterceptor",
                "GlobalServerInterceptor",
                "GlobalInterceptor",
            ]
            .iter()
            .any(has)
        };
        let global = written(program, DeclKind::Class).filter(is_global).collect();
        let mut calls = Calls { installs: Vec::new(), registrations: Vec::new(), global };
        for file in program.file_ids().filter(|it| program[*it].source.role == Role::Production) {
            let facts = &program[file].facts;
            for site in
                facts.node_ids().filter(|it| facts.call(*it).is_some()).map(|it| file.node(it))
            {
                let name = facts.last_name(site.node).map_or("", |it| it.as_str());
                if name.starts_with("Register") || name.ends_with("_to_server") {
                    calls.registrations.push(site);
                }
                calls.installs.extend(kind_of(program, site, name).map(|kind| (kind, site)));
            }
        }
        calls
    }

    fn registering(&self, ev: &Evaluator, handler: DeclRef, names: &[String]) -> Option<NodeRef> {
        let is_it = |site: &NodeRef| {
            names.iter().any(|it| it == ev.name_of(*site))
                && ev.companions.runs_with(site.file, handler.file)
        };
        self.registrations.iter().copied().find(is_it)
    }

    fn gateway(&self, ev: &Evaluator, service: &str, handler: DeclRef) -> Option<NodeRef> {
        let names = ["", "Server", "Client", "FromEndpoint"]
            .map(|end| format!("Register{service}Handler{end}"));
        self.registering(ev, handler, &names)
    }

    pub fn has_gateway(&self, ev: &Evaluator, service: &str, handler: DeclRef) -> bool {
        self.gateway(ev, service, handler).is_some()
    }

    pub fn chain(
        &self,
        ev: &mut Evaluator,
        service: &str,
        handler: DeclRef,
        transport: Transport,
    ) -> Vec<Middleware> {
        let mut chain = Vec::new();
        if transport == Transport::Gateway {
            let gateway = self.gateway(ev, service, handler);
            chain = self.installed(ev, &[Kind::Gateway], service, handler, gateway);
            // A gateway in the same process calls the methods directly.
            if gateway.is_some_and(|site| ev.name_of(site).ends_with("Server")) {
                return chain;
            }
        }
        let names =
            [format!("Register{service}Server"), format!("add_{service}Servicer_to_server")];
        let server = self.registering(ev, handler, &names);
        let mut own = self.installed(
            ev,
            &[stream_kind(ev.program, handler), Kind::Any, Kind::Tonic],
            service,
            handler,
            server,
        );
        if own.is_empty() && server.is_none() {
            own = self.installed(ev, &[Kind::Connect], service, handler, None);
        }
        for class in self.global.iter().filter(|it| ev.companions.runs_with(handler.file, it.file))
        {
            let function = ev.method_of(&Value::Class(*class), &["interceptCall"]);
            chain.push(Middleware::declared(ev.program, *class, function));
        }
        chain.extend(own);
        chain
    }

    /// An app may start several servers: then only those beside the registration count.
    fn installed(
        &self,
        ev: &mut Evaluator,
        kinds: &[Kind],
        service: &str,
        handler: DeclRef,
        registration: Option<NodeRef>,
    ) -> Vec<Middleware> {
        let program = ev.program;
        let home = registration.map_or(handler.file, |site| site.file);
        let fits = |(kind, site): &&(Kind, NodeRef)| {
            let is_for_service =
                *kind != Kind::Tonic || program.text(*site).contains(&format!("{service}Server"));
            kinds.contains(kind)
                && is_for_service
                && ev.language(site.file) == ev.language(home)
                && ev.companions.runs_with(home, site.file)
        };
        let mut sites: Vec<_> = self.installs.iter().filter(fits).copied().collect();
        if sites.iter().any(|(_, site)| site.file != sites[0].1.file) {
            sites.retain(|(_, site)| site.file == home);
        }
        // Java's last interceptor is the first to be called.
        let mut chain: Vec<_> =
            sites.into_iter().flat_map(|(kind, site)| interceptors(ev, kind, site)).collect();
        if ev.language(home) == Language::Java {
            chain.reverse();
        }
        chain
    }
}

fn kind_of(program: &Program, site: NodeRef, name: &str) -> Option<Kind> {
    let path = match program.meaning(site) {
        Meaning::External(path) => path.as_str(),
        Meaning::Unknown => "",
        _ => return None,
    };
    let imports = |module: &str| {
        program[site.file].facts.imports.iter().any(|it| it.module.starts_with(module))
    };
    match name {
        "UnaryInterceptor" | "ChainUnaryInterceptor" | "WithUnaryServerChain"
            if path.contains("grpc") =>
        {
            Some(Kind::Unary)
        }
        "StreamInterceptor" | "ChainStreamInterceptor" | "WithStreamServerChain"
            if path.contains("grpc") =>
        {
            Some(Kind::Stream)
        }
        "WithInterceptors" if path.contains("connect") => Some(Kind::Connect),
        "WithMiddlewares" if path.contains("grpc-gateway") => Some(Kind::Gateway),
        "server" if path.starts_with("grpc.") => Some(Kind::Any),
        "intercept" if imports("io.grpc") && !path.contains("Client") => Some(Kind::Any),
        "with_interceptor" => Some(Kind::Tonic),
        _ => None,
    }
}

fn stream_kind(program: &Program, handler: DeclRef) -> Kind {
    let first = program[handler]
        .params
        .first()
        .and_then(|it| program[handler.file].facts[it.local].ty.as_ref());
    if first.and_then(|ty| ty.last_name()).is_some_and(|it| it == "Context") {
        Kind::Unary
    } else {
        Kind::Stream
    }
}

fn interceptors(ev: &mut Evaluator, kind: Kind, site: NodeRef) -> Vec<Middleware> {
    let args = ev.arguments_of(site);
    let selector = match ev.language(site.file) {
        Language::Python => "interceptors",
        Language::Java if args.len() > 1 => "1..",
        _ if kind == Kind::Tonic => "1",
        _ => "0..",
    };
    let mut given = Vec::new();
    for held in ev.select(&args, selector) {
        match ev.heap.call(&held.value) {
            Some((Value::External(path), parts)) if path.contains(".Chain") => {
                given.extend(positional(&parts).cloned())
            }
            _ => given.push(held),
        }
    }
    let described = given.iter().flat_map(|held: &Held| ev.middleware_in(held));
    described.map(|it| Middleware { is_gate: false, ..it }).collect()
}
