//! GraphQL resolvers that are known by their place: in a resolver map, or on a root type.

use super::imports::{Imports, methods, production_files, written};
use crate::entry::EntryKind;
use crate::entry::eval::{Evaluator, Value, outside_bases};
use crate::entry::others::Other;
use crate::ir::{DeclKind, Language, NodeKind, TypeRef};
use crate::link::{DeclRef, Program};

const ROOTS: [&str; 3] = ["Query", "Mutation", "Subscription"];
const NODE_SERVERS: [&str; 9] = [
    "graphql",
    "graphql-tag",
    "graphql-tools",
    "@graphql-tools",
    "graphql-yoga",
    "mercurius",
    "@apollo/server",
    "apollo-server",
    "apollo-server-express",
];

pub fn add(ev: &mut Evaluator, imports: &Imports) {
    let program = ev.program;
    if imports.has(Language::TypeScript, &NODE_SERVERS) {
        add_resolver_maps(ev);
    }
    let mut found = Vec::new();
    if imports.has(Language::Python, &["strawberry", "graphene"]) {
        found.extend(written(program, DeclKind::Class).flat_map(|class| python(ev, class)));
    }
    if imports.has(Language::Go, &["github.com/99designs/gqlgen"]) {
        let is_root = |name: &str| {
            ROOTS.iter().any(|root| name.eq_ignore_ascii_case(&format!("{root}Resolver")))
        };
        let roots = program
            .file_ids()
            .flat_map(|file| program[file].facts.decl_ids().map(move |it| file.decl(it)));
        let roots =
            roots.filter(|it| program[*it].kind == DeclKind::Class && is_root(&program[*it].name));
        let resolvers = roots
            .flat_map(|root| methods(program, root))
            .filter(|it| program[*it].flags.is_exported);
        found.extend(resolvers.map(|it| (program[it].name.to_string(), it)));
    }
    if imports.has(Language::Rust, &["async_graphql", "juniper"]) {
        let roots = written(program, DeclKind::Impl).filter(|block| is_rust_root(program, *block));
        let resolvers = roots
            .flat_map(|block| program[block].children.iter().map(move |it| block.file.decl(*it)));
        found.extend(
            resolvers
                .filter(|it| program[*it].kind.is_callable())
                .map(|it| (program[it].name.to_string(), it)),
        );
    }
    for (name, handler) in found {
        let other = Other {
            kind: EntryKind::Graphql,
            name: &name,
            framework: "graphql",
            handler,
            site: None,
        };
        ev.add_other(other, Vec::new());
    }
}

/// `{ Query: { orders }, Mutation: { … } }`.
fn add_resolver_maps(ev: &mut Evaluator) {
    for file in production_files(ev.program) {
        let facts = ev.facts(file);
        for node in &facts.nodes {
            let NodeKind::Object(properties) = &node.kind else { continue };
            for property in properties {
                let key = property.key.map(|key| &facts[key].kind);
                if matches!(key, Some(NodeKind::Text(key)) if ROOTS.contains(&key.as_str())) {
                    let resolvers = ev.evaluate(file.node(property.value));
                    ev.add_each(&resolvers, EntryKind::Graphql, "graphql", "");
                }
            }
        }
    }
}

fn names_root(name: &str) -> bool {
    ROOTS.iter().any(|root| name.contains(root)) || name.contains("Queries")
}

fn python(ev: &Evaluator, class: DeclRef) -> Vec<(String, DeclRef)> {
    let (program, facts) = (ev.program, ev.facts(class.file));
    let bases = outside_bases(program, class);
    if bases.iter().any(|base| base.starts_with("graphene") && base.ends_with("Mutation")) {
        let own = ev.method_of(
            &Value::Class(class),
            &["perform_mutation", "mutate_and_get_payload", "mutate"],
        );
        let own = own.filter(|it| {
            program.class_of(*it) == Some(class) && program.implementations(class).is_empty()
        });
        return own.map(|it| (program[class].name.to_string(), it)).into_iter().collect();
    }
    let is_graphene = bases.iter().any(|base| base.starts_with("graphene"));
    let resolver = |method: DeclRef| {
        let declared = &program[method];
        let is_field = ["field", "mutation", "subscription"]
            .iter()
            .any(|it| facts.annotation(&declared.annotations, it).is_some());
        let name = declared.name.strip_prefix("resolve_").filter(|_| is_graphene);
        Some((name.or(is_field.then_some(&declared.name))?.to_owned(), method))
    };
    methods(program, class)
        .filter(|_| names_root(&program[class].name))
        .filter_map(resolver)
        .collect()
}

fn is_rust_root(program: &Program, block: DeclRef) -> bool {
    let (declared, facts) = (&program[block], &program[block.file].facts);
    let has = |name: &&str| facts.annotation(&declared.annotations, name).is_some();
    ["Object", "Subscription", "graphql_object", "graphql_subscription"].iter().any(has)
        && declared
            .receiver
            .as_ref()
            .and_then(TypeRef::last_name)
            .is_some_and(|name| names_root(name))
}
