//! How routes are grouped into units, and blocks into capabilities.

use crate::project::{Project, items};
use std::collections::BTreeMap;

const FASTAPI: (&str, &str) = ("requirements.txt", "fastapi\n");

/// A FastAPI app with a handler for each `METHOD /path`.
fn app(routes: &[impl AsRef<str>]) -> String {
    let handler = |route: &str| {
        let (method, path) = route.split_once(' ').unwrap();
        let name = route.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "_");
        format!("@app.{}(\"{path}\")\ndef {name}():\n    return 1\n", method.to_lowercase())
    };
    let handlers: String = routes.iter().map(|route| handler(route.as_ref())).collect();
    format!("from fastapi import FastAPI\napp = FastAPI()\n{handlers}")
}

/// Each `METHOD /path` with its capability.
fn owners(project: &Project) -> BTreeMap<String, String> {
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    let mut owners = BTreeMap::new();
    for unit in items(&project.json(&["scope"])["discoveredUnits"]) {
        for route in items(&unit["unitInventory"]["routes"]) {
            owners.insert(
                format!("{} {}", text(&route["method"]), text(&route["path"])),
                text(&unit["capability"]),
            );
        }
    }
    owners
}

fn capabilities(project: &Project) -> Vec<String> {
    owners(project).into_values().collect()
}

#[test]
fn paths_group_the_routes_of_one_file() {
    let routes = [
        "GET /api/v1/orders",
        "GET /api/v2/order/{id}",
        "GET /health",
        "POST /login",
        "POST /logout",
    ];
    let project = Project::new(&[FASTAPI, ("main.py", &app(&routes))]);
    assert_eq!(capabilities(&project), ["orders", "orders", "service-status", "auth", "auth"]);
}

#[test]
fn a_file_that_its_paths_bear_out_is_a_unit() {
    let project = Project::new(&[
        FASTAPI,
        ("api/comment_routes.py", &app(&["GET /posts/{id}/comments", "PUT /replies/{id}"])),
        ("api/posts.py", &app(&["GET /posts"])),
    ]);
    assert_eq!(capabilities(&project), ["posts", "comments", "comments"]);
}

#[test]
fn a_tag_outweighs_the_path() {
    let tagged = app(&["GET /a", "GET /b"]).replace("\")\n", "\", tags=[\"Gift Cards\"])\n");
    let project = Project::new(&[FASTAPI, ("main.py", &tagged)]);
    assert_eq!(capabilities(&project), ["gift-cards", "gift-cards"]);
}

#[test]
fn only_namesakes_get_their_app_as_a_prefix() {
    let project = Project::new(&[
        ("admin/requirements.txt", "fastapi\n"),
        ("admin/main.py", &app(&["DELETE /orders/{id}", "GET /audits"])),
        ("store/requirements.txt", "fastapi\n"),
        ("store/main.py", &app(&["POST /orders"])),
    ]);
    assert_eq!(capabilities(&project), ["admin-orders", "audits", "store-orders"]);
}

#[test]
fn the_configuration_overrides_by_prefix_and_by_glob() {
    let project = Project::new(&[
        FASTAPI,
        ("main.py", &app(&["GET /orders", "GET /orders/returns", "GET /orders/returnsx"])),
        ("legacy/rma.py", &app(&["POST /rma"])),
        ("specmine.toml", "[capabilities]\nreturns = ['/orders/returns', 'legacy']\n"),
    ]);
    assert_eq!(capabilities(&project), ["orders", "returns", "orders", "returns"]);
}

/// Five routes for each resource.
fn crud(prefix: &str, resources: &str) -> Vec<String> {
    let of = |name: &str| {
        ["GET ~", "POST ~", "GET ~/{id}", "PUT ~/{id}", "DELETE ~/{id}"]
            .map(|route| route.replace('~', &format!("{prefix}/{name}")))
    };
    resources.split(' ').flat_map(of).collect()
}

const RESOURCES: &str = "boards cards files hooks issues labels notes pages tasks wikis";

#[test]
fn a_crowded_prefix_sheds_its_sub_resources() {
    let project =
        Project::new(&[FASTAPI, ("main.py", &app(&crud("/projects/{project}", RESOURCES)))]);
    let owners = owners(&project);
    assert_eq!(owners["GET /projects/{project}/cards/{id}"], "cards");
    assert_eq!(owners["POST /projects/{project}/wikis"], "wikis");
}

#[test]
fn a_large_api_has_no_giant_unit_and_no_swarm_of_tiny_ones() {
    let giant = app(&crud("/things", RESOURCES)).replace("\")\n", "\", tags=[\"things\"])\n");
    let swarm = app(&(0..60).map(|n| format!("GET /page{n}")).collect::<Vec<_>>());
    let project = Project::new(&[
        FASTAPI,
        ("things.py", &giant),
        ("main.py", &app(&crud("", "users teams"))),
    ]);
    let all = capabilities(&project);
    let largest = all.iter().map(|name| all.iter().filter(|other| *other == name).count()).max();
    assert!(largest.unwrap() * 10 <= all.len() * 4, "{all:?}");
    project.write("site.py", swarm);
    let all = capabilities(&project);
    let units = all.iter().collect::<std::collections::BTreeSet<_>>().len();
    assert!(all.len() >= 3 * units, "{all:?}");
}

#[test]
fn a_new_route_or_file_moves_nothing() {
    let small =
        ["GET /orders", "GET /orders/{id}/notes", "GET /me", "POST /login"].map(String::from);
    for mut routes in [small.to_vec(), crud("", RESOURCES)] {
        let project = Project::new(&[FASTAPI, ("main.py", &app(&routes))]);
        let before = owners(&project);
        let assert_unmoved = || {
            let mut after = owners(&project);
            after.retain(|route, _| before.contains_key(route));
            assert_eq!(after, before);
        };
        for added in ["POST /orders/{id}/notes", "GET /aardvarks", "GET /cards/{id}/history"] {
            routes.push(added.to_owned());
            project.write("main.py", app(&routes));
            assert_unmoved();
        }
        project.write("notes.py", app(&["GET /notes/recent"]));
        project.write("tools/requirements.txt", "");
        project.write("tools/orders/export.py", "def export():\n    pass\n");
        assert_unmoved();
    }
}

/// Handlers with four checks each, which make long blocks.
fn guarded(routes: &[String]) -> String {
    let check =
        |limit: usize| format!("    if n == {limit}:\n        raise HTTPException(40{limit})\n");
    let checks: String = (0..4).map(check).collect();
    let source = app(routes).replace("():\n", &format!("(n: int):\n{checks}"));
    format!("from fastapi import HTTPException\n{source}")
}

#[test]
fn a_long_capability_is_split_by_sub_resource() {
    let mut routes = crud("/orders/{order}", "notes refunds");
    routes.extend(crud("", "orders"));
    let project = Project::new(&[FASTAPI, ("orders.py", &guarded(&routes))]);
    project.succeed(&["mine", "--capability", "orders"]);
    let specs = project.specs();
    let names: Vec<&str> = specs.keys().map(|path| path.split('/').nth(2).unwrap()).collect();
    assert_eq!(names, ["orders-notes", "orders"]);
    assert!(specs.values().all(|spec| spec.lines().count() <= 500));
    let requirements = specs.values().map(|spec| spec.matches("### Requirement:").count());
    assert_eq!(requirements.sum::<usize>(), routes.len());
}

#[test]
fn namesakes_are_told_apart_by_their_routes() {
    let handler = |version: &str| {
        app(&[format!("GET /{version}/orders")]).replace(&format!("get__{version}_"), "list_")
    };
    let project = Project::new(&[FASTAPI, ("old.py", &handler("v1")), ("new.py", &handler("v2"))]);
    let model = project.json(&["mine", "--all"]);
    let blocks = items(&model["capabilities"][0]["blocks"]);
    let mut names: Vec<&str> = blocks.iter().map(|block| block["name"].as_str().unwrap()).collect();
    names.sort();
    assert_eq!(names, ["List orders (`GET /v1/orders`)", "List orders (`GET /v2/orders`)"]);
}

#[test]
fn each_small_service_of_several_is_one_unit_and_so_is_a_demo() {
    let project = Project::new(&[]);
    for (folder, routes) in [
        ("inn-booking-service", ["GET /guests", "POST /stays"]),
        ("inn-laundry-service", ["GET /loads", "POST /towels"]),
        ("inn-porter-service", ["GET /bags", "POST /carts"]),
        ("inn-demo", ["GET /alphas", "POST /betas"]),
    ] {
        project.write(&format!("{folder}/requirements.txt"), "fastapi\n");
        project.write(&format!("{folder}/main.py"), app(&routes));
    }
    let by_method =
        ["demo", "porter", "booking", "laundry", "demo", "porter", "booking", "laundry"];
    assert_eq!(capabilities(&project), by_method);
}

#[test]
fn the_files_of_a_section_are_its_pages() {
    let project = Project::new(&[
        FASTAPI,
        ("routes/settings/mail.py", &app(&["GET /settings/mail"])),
        ("routes/settings/theme.py", &app(&["GET /settings/theme"])),
        ("routes/teams/keys.py", &app(&["GET /teams/{id}/keys"])),
    ]);
    assert_eq!(capabilities(&project), ["settings", "settings", "keys"]);
}

#[test]
fn lone_routes_of_one_file_in_a_large_api_are_one_unit() {
    let lone = ["GET /colours", "GET /countries", "GET /fonts", "GET /zones"];
    let project = Project::new(&[
        FASTAPI,
        ("main.py", &app(&crud("", RESOURCES))),
        ("lookups.py", &app(&lone)),
    ]);
    let owners = owners(&project);
    assert_eq!(lone.map(|route| owners[route].as_str()), ["lookups"; 4]);
}

#[test]
fn fields_of_one_name_in_two_schemas_keep_their_own_units() {
    let resolver = |class: &str| {
        format!(
            "import {{ Query, Resolver }} from '@nestjs/graphql';\n@Resolver()\n\
             export class {class}Resolver {{\n  @Query()\n  stock() {{ return 1; }}\n\
             }}\n"
        )
    };
    let project = Project::new(&[
        ("depot.resolver.ts", &resolver("Depot")),
        ("kiosk.resolver.ts", &resolver("Kiosk")),
    ]);
    let model = project.json(&["mine", "--all"]);
    let names: Vec<_> = items(&model["capabilities"]).iter().map(|it| &it["name"]).collect();
    assert_eq!(names, ["depot", "kiosk"]);
}

#[test]
fn the_root_package_of_a_large_app_names_no_unit() {
    let routes = ["GET /loans", "GET /fines", "GET /swagger", "GET /logo.svg"];
    let project = Project::new(&[FASTAPI, ("loans/routes.py", &app(&routes))]);
    (0..30).for_each(|n| project.write(&format!("loans/part{n}.py"), "x = 1\n"));
    assert_eq!(capabilities(&project), ["fines", "loans", "static-files", "api-docs"]);
}

#[test]
fn one_tag_is_one_unit_across_the_packages_of_a_server() {
    let tagged = |route| app(&[route]).replace("\")\n", "\", tags=[\"Loans\"])\n");
    let manifest = |name: &str, needs: &str| {
        format!("[project]\nname = \"{name}\"\ndependencies = [\"fastapi\", {needs}]\n")
    };
    let project = Project::new(&[
        ("desk/pyproject.toml", &manifest("desk", "")),
        ("desk/main.py", &tagged("GET /loans")),
        ("server/pyproject.toml", &manifest("server", "")),
        ("server/main.py", &tagged("POST /loans")),
    ]);
    assert_eq!(capabilities(&project), ["desk-loans", "server-loans"]);
    project.write("server/pyproject.toml", manifest("server", "\"desk\""));
    assert_eq!(capabilities(&project), ["loans", "loans"]);
}

#[test]
fn a_purpose_says_what_is_served_or_whose_rules_these_are() {
    let rules = "class Tariff:\n    def rate(self, kg):\n        if kg > 30:\n            raise \
         ValueError('Too heavy')\n";
    let project =
        Project::new(&[FASTAPI, ("main.py", &app(&["GET /health"])), ("pricing/tariff.py", rules)]);
    project.succeed(&["mine", "--all"]);
    let spec = |name: &str| project.read(&format!("openspec/specs/{name}/spec.md"));
    assert!(spec("service-status").contains("\nLets callers check that the service is up. "));
    assert!(spec("pricing").contains("\nHolds the rules of `Tariff`. "), "{}", spec("pricing"));
}

#[test]
fn a_prefix_that_all_paths_share_names_no_unit() {
    let routes = crud("/pottery", "kilns glazes shelves");
    let found = capabilities(&Project::new(&[FASTAPI, ("main.py", &app(&routes))]));
    assert!(found.contains(&"kilns".to_owned()), "{found:?}");
    assert!(!found.contains(&"pottery".to_owned()), "{found:?}");
}

#[test]
fn whole_resources_in_one_file_are_not_named_after_it() {
    let routes = crud("", "studios kilns glazes");
    let found = owners(&Project::new(&[FASTAPI, ("studios.py", &app(&routes))]));
    assert_eq!(found["GET /kilns"], "kilns");
    assert_eq!(found["GET /studios"], "studios");
}

#[test]
fn a_few_routes_under_another_units_path_join_it_in_a_large_api() {
    let mut routes = crud("", "aims beds cups dens elms figs gems hats inks jars kegs logs mugs");
    routes.extend(["POST /jars/{id}/seal".to_owned(), "POST /jars/{id}/fill".to_owned()]);
    let lids = ["GET /jars/{id}/lids", "POST /jars/{id}/lids", "DELETE /jars/{id}/lids/{n}"];
    let files = [FASTAPI, ("main.py", &app(&routes)), ("lids.py", &app(&lids))];
    assert_eq!(owners(&Project::new(&files))["GET /jars/{id}/lids"], "jars");
}

#[test]
fn names_keep_their_letters() {
    let routes = ["GET /größen", "POST /größen", "GET /订单"];
    let project = Project::new(&[FASTAPI, ("main.py", &app(&routes))]);
    assert_eq!(capabilities(&project), ["größen", "订单", "größen"]);
}
