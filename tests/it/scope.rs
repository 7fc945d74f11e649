//! `specmine scope`: its report, its flags and its bad input.

use crate::project::{Project, items};
use serde_json::{Value, json};

/// A shop that is laid out by layer.
fn shop() -> Project {
    Project::new(&[
        ("package.json", r#"{"name": "shop", "dependencies": {"express": "5", "pg": "8"}}"#),
        ("README.md", "# Shop\n\n- Orders can be cancelled\n"),
        (
            "src/server.ts",
            "import express from 'express';\n\
             import { listOrders, cancelOrder } from './controllers/orderController';\n\
             import { refundPayment } from './controllers/paymentController';\n\
             import { listUsers } from './controllers/userController';\n\
             const app = express();\n\
             app.get('/api/orders', listOrders);\n\
             app.post('/api/orders/:id/cancel', cancelOrder);\n\
             app.post('/api/payments/:id/refund', refundPayment);\n\
             app.get('/api/admin/users', listUsers);\n\
             app.listen(3000);\n",
        ),
        (
            "src/controllers/orderController.ts",
            "import { cancel } from '../services/orderService';\n\
             import { log } from '../utils/log';\n\
             export function listOrders(req, res) { log(); res.json([]); }\n\
             export function cancelOrder(req, res) { res.json(cancel(req.params.id)); }\n",
        ),
        (
            "src/controllers/paymentController.ts",
            "import { refund } from '../services/paymentService';\n\
             import { log } from '../utils/log';\n\
             export function refundPayment(req, res) { log(); res.json(refund(req.params.id)); }\n",
        ),
        (
            "src/controllers/userController.ts",
            "import { log } from '../utils/log';\n\
             export function listUsers(req, res) { log(); res.json([]); }\n",
        ),
        (
            "src/services/orderService.ts",
            "import { save } from '../repositories/orderRepository';\n\
             import { refund } from './paymentService';\n\
             export function cancel(id) { refund(id); return save(id); }\n",
        ),
        (
            "src/services/paymentService.ts",
            "export function refund(id) { return process.env.FEATURE_INSTANT_PAYMENTS && id; }\n",
        ),
        (
            "src/repositories/orderRepository.ts",
            "import { Pool } from 'pg';\n\
             export function save(id) { return new Pool().query('update', [id]); }\n",
        ),
        ("src/domain/order.ts", "export class Order {\n  total() { return 1; }\n}\n"),
        ("src/utils/log.ts", "export function log() {}\n"),
        ("test/orders.test.ts", "test('cancels', () => {});\n"),
    ])
}

fn column<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    items(list).iter().map(|item| item[key].as_str().unwrap_or("")).collect()
}

fn names(report: &Value) -> Vec<&str> {
    column(&report["discoveredUnits"], "name")
}

fn violations(report: &Value) -> Vec<&str> {
    let is_violation = |area: &&Value| area["reason"].as_str().unwrap().starts_with("Against");
    let found = items(&report["uncertainAreas"]).iter().filter(is_violation);
    found.map(|area| area["area"].as_str().unwrap()).collect()
}

#[test]
fn units_are_slices_through_the_layers() {
    let report = shop().json(&["scope"]);
    assert_eq!(names(&report), ["Orders", "Payments", "Users"]);
    let orders = &report["discoveredUnits"][0];
    assert_eq!(
        orders["relatedFiles"],
        json!([
            "src/controllers/orderController.ts",
            "src/domain/order.ts",
            "src/repositories/orderRepository.ts",
            "src/services/orderService.ts"
        ])
    );
    assert_eq!(orders["valueProfile"]["userGoal"], "View and cancel orders");
    assert_eq!(
        column(&orders["evidence"], "source"),
        ["routes", "folders", "call graph", "entities", "tests", "docs"]
    );
    assert_eq!(orders["triangulationStrength"], "strong");
    assert_eq!(orders["unitInventory"]["routes"][1]["file"], "src/server.ts:7");
    assert_eq!(column(&orders["unitInventory"]["testFiles"], "path"), ["test/orders.test.ts"]);
    assert_eq!(
        orders["technicalProfile"]["dataFlowSummary"],
        "Request → controllers/orderController → services/orderService → \
         repositories/orderRepository → database"
    );
    assert_eq!(report["discoveredUnits"][2]["valueProfile"]["targetPersona"], "administrator");
    assert_eq!(report["saturationReached"], true);
}

#[test]
fn shared_code_is_cross_cutting_and_links_no_units() {
    let report = shop().json(&["scope"]);
    assert_eq!(
        report["relationships"],
        json!([{"from": "UNIT-001", "to": "UNIT-002", "type": "depends_on"}])
    );
    assert_eq!(report["crossCutting"][0]["relatedFiles"], json!(["src/utils/log.ts"]));
    let outside = items(&report["uncertainAreas"]).last().unwrap();
    assert_eq!(outside["files"], json!(["src/utils/log.ts"]));
}

#[test]
fn the_project_is_detected() {
    let project = &shop().json(&["scope"])["project"];
    assert_eq!(project["apps"][0]["frameworks"], json!(["express"]));
    assert_eq!(project["apps"][0]["entryFiles"], json!(["src/server.ts"]));
    assert_eq!(project["infrastructure"], json!(["database"]));
    assert_eq!(column(&project["featureFlags"], "name"), ["FEATURE_INSTANT_PAYMENTS"]);
}

#[test]
fn pages_join_the_feature_that_they_name() {
    let project = shop();
    project.write("site/package.json", r#"{"name": "site", "dependencies": {"next": "16"}}"#);
    project.write("site/app/(shop)/orders/[id]/page.tsx", "export default function Page() {}\n");
    project.write("site/app/help/page.tsx", "export default function Help() {}\n");
    project.write(
        "site/app/routes.tsx",
        "import { Route } from 'react-router';\nconst a = <Route path=\"/payments\" \
         element={<A />}><Route path=\":id\" element={<B />} /></Route>;\nconst b = [{ path: \
         'users', children: [{ path: 'new', element: <C /> }] }];\n",
    );
    let report = project.json(&["scope"]);
    assert_eq!(
        column(&report["project"]["pages"], "name"),
        ["/help", "/orders/{id}", "/payments", "/payments/{id}", "/users", "/users/new"]
    );
    let orders = items(&report["discoveredUnits"]).iter().find(|unit| unit["name"] == "Orders");
    assert!(items(&orders.unwrap()["entryPoints"]).contains(&json!("page /orders/{id}")));
}

#[test]
fn a_library_is_grouped_by_its_exports() {
    let project = Project::new(&[
        ("go.mod", "module example.com/money\n"),
        ("parse/parse.go", "package parse\nfunc ParseAmount(text string) int { return 0 }\n"),
        ("rates/rates.go", "package rates\ntype Table struct{}\nfunc ConvertAmount() {}\n"),
        ("examples/demo/demo.go", "package demo\nfunc Run() {}\n"),
    ]);
    let report = project.json(&["scope"]);
    assert_eq!(names(&report), ["Parse", "Rates"]);
    let rates = &report["discoveredUnits"][1];
    assert_eq!(
        column(&rates["unitInventory"]["publicExports"], "name"),
        ["Table", "ConvertAmount"]
    );
    assert_eq!(rates["valueProfile"]["targetPersona"], "developer");
}

#[test]
fn unread_source_means_no_saturation() {
    let project = shop();
    project.write("legacy/billing.rb", "class Billing; end\n");
    let report = project.json(&["scope"]);
    assert_eq!(report["saturationReached"], false);
    assert_eq!(report["limitations"], json!(["Ruby is not read: legacy/billing.rb."]));
}

#[test]
fn a_focus_keeps_what_matches_and_names_what_that_needs() {
    let project = shop();
    for focus in ["ordering", "cancel", "/api/orders", "src/repositories/"] {
        let report = project.json(&["scope", "--focus-area", focus]);
        assert_eq!(names(&report), ["Orders"], "{focus}");
        assert_eq!(report["discoveredUnits"][0]["dependencyNames"], json!(["Payments"]));
        assert_eq!(column(&report["prdUnits"], "name"), ["Orders"]);
    }
    let error = project.fail(&["scope", "--focus-area", "paymnets"]);
    assert!(error.contains("the nearest names are Payments,"), "{error}");
}

#[test]
fn a_prd_names_units_and_shows_what_is_on_one_side_only() {
    let project = shop();
    project.write(
        "prd.md",
        "# Shop\n## Features\n- **Order management**: all of it\n- Refunds\n- Gift cards\n",
    );
    let report = project.json(&["scope", "--existing-prd", "prd.md"]);
    assert_eq!(names(&report), ["Order management", "Refunds", "Users"]);
    assert_eq!(report["discoveredUnits"][1]["capability"], "payments");
    assert_eq!(column(&report["uncertainAreas"], "area")[..2], ["Gift cards", "Users"]);
    assert_eq!(report["uncertainAreas"][0]["line"], 5);
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let project = shop();
    project.write("empty.md", "# Shop\n\nTo be written.\n");
    assert!(
        project
            .fail(&["scope", "--existing-prd", "none.md"])
            .contains("cannot read the PRD none.md")
    );
    assert!(project.fail(&["scope", "--existing-prd", "empty.md"]).contains("names no feature"));
    assert!(project.fail(&["scope", "--reference-architecture", "onion"]).contains("hexagonal"));
}

#[test]
fn each_architecture_has_its_layers_and_finds_a_planted_violation() {
    let expected = [
        ("layered", vec!["business", "data", "presentation"]),
        ("mvc", vec!["controller", "model"]),
        ("clean", vec!["adapters", "entities", "use cases"]),
        ("hexagonal", vec!["adapters", "domain"]),
    ];
    for (architecture, layers) in expected {
        let project = shop();
        let scope = || project.json(&["scope", "--reference-architecture", architecture]);
        let before = scope();
        let found: Vec<&String> =
            before["discoveredUnits"][0]["layers"].as_object().unwrap().keys().collect();
        assert_eq!(found, layers);
        // A service that calls its repository directly is sound only where layers point downwards.
        let is_inverted = matches!(architecture, "clean" | "hexagonal");
        let known = if is_inverted { vec!["src/services/orderService.ts:1"] } else { vec![] };
        assert_eq!(violations(&before), known, "{architecture}");
        project.write(
            "src/domain/order.ts",
            "// An order.\nimport { listUsers } from '../controllers/userController';\n\
             export class Order {\n  total() { return listUsers(); }\n}\n",
        );
        assert_eq!(
            violations(&scope()),
            [vec!["src/domain/order.ts:2"], known].concat(),
            "{architecture}"
        );
    }
}

#[test]
fn the_summary_ends_with_the_next_command() {
    let text = shop().succeed(&["scope"]);
    assert!(text.starts_with("shop: 3 units with 4 routes\n"), "{text}");
    assert!(text.ends_with("  specmine mine --capability orders\n"), "{text}");
}

#[test]
fn markdown_has_a_map_and_keeps_foreign_text_inert() {
    let project = shop();
    project.write("prd.md", "## Features\n- Orders\n- <img src=x> [a]\"|\n");
    let text = project.succeed(&["scope", "--format", "markdown", "--existing-prd", "prd.md"]);
    assert!(text.contains("```mermaid\nflowchart LR\n  UNIT001[\"Orders\"]\n"), "{text}");
    assert!(text.contains("  UNIT001 --> UNIT002\n"), "{text}");
    assert!(text.contains(r"&lt;img src=x&gt; \[a\]") && !text.contains("<img"), "{text}");
}

#[test]
fn code_that_mounts_a_unit_does_not_depend_on_it() {
    let corpus = concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/expenses-express");
    let report = Project::new(&[]).json(&["scope", corpus]);
    let needs = |name: &str| {
        let unit = items(&report["discoveredUnits"]).iter().find(|unit| unit["name"] == name);
        unit.unwrap()["dependencyNames"].clone()
    };
    assert_eq!([needs("Service status"), needs("Payouts")], [json!([]), json!(["Budgets"])]);
}

fn profiles(report: &Value) -> Vec<String> {
    let line = |unit: &Value| {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let value = &unit["valueProfile"];
        [&unit["name"], &value["targetPersona"], &value["userGoal"]].map(text).join(" | ")
    };
    items(&report["discoveredUnits"]).iter().map(line).collect()
}

#[test]
fn a_router_with_a_probe_in_it_ties_no_unit_to_the_probe() {
    let corpus = concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/helpdesk-gin");
    let report = Project::new(&[]).json(&["scope", corpus]);
    assert!(!column(&report["relationships"], "type").contains(&"depends_on"));
    let tickets = &report["discoveredUnits"][2];
    assert!(items(&tickets["relatedFiles"]).contains(&json!("internal/desk/*")), "{tickets}");
}

#[test]
fn personas_name_the_role_or_permission_and_names_part_their_words() {
    let source = "import express from 'express';\nconst app = express();\nconst refuse = (has) => \
         (req, res, next) => has(req.user) ? next() : res.sendStatus(403);\nfunction \
         requireRole(role) { return refuse((user) => user.role === role); }\nfunction \
         requirePermission(name) { return refuse((user) => user.can(name)); }\nfunction \
         listGiftCards(req, res) { res.json([]); }\nfunction deleteGiftCard(req, res) { \
         res.json({}); }\nfunction listLedgers(req, res) { res.json([]); }\nfunction \
         exportAudits(req, res) { res.json([]); }\napp.get('/giftcards', \
         requirePermission('cards:read'), listGiftCards);\napp.delete('/giftcards/:id', \
         requirePermission('cards:delete'), deleteGiftCard);\napp.get('/ledgers', \
         requireRole('accountant'), listLedgers);\napp.get('/audits', \
         requirePermission('view_audits'), exportAudits);\napp.listen(3000);\n";
    let project = Project::new(&[("package.json", r#"{"name": "a"}"#), ("server.js", source)]);
    assert_eq!(
        profiles(&project.json(&["scope"])),
        [
            "Audits | user with the view audits permission | Export audits",
            "Gift cards | user with card permissions | View and delete gift cards",
            "Ledgers | user with the accountant role | View ledgers",
        ]
    );
}

#[test]
fn a_prefix_that_only_the_code_uses_is_in_no_name_or_goal() {
    let controller = "import org.springframework.web.bind.annotation.*;\n\
         @RestController @RequestMapping(\"/lead\")\n\
         class CrmLeadController {\n\
           @PostMapping(\"/create\") Object create() { return null; }\n\
           @GetMapping(\"/delete/{id}\") Object delete() { return null; }\n\
           @PostMapping(\"/update/status\") Object updateStatus() { return null; }\n\
         }\n";
    let project = Project::new(&[("CrmLeadController.java", controller)]);
    assert_eq!(
        profiles(&project.json(&["scope"])),
        ["Lead | API client | Create and delete leads"]
    );
}

#[test]
fn a_library_says_what_its_documentation_says() {
    let project = Project::new(&[
        ("Cargo.toml", "[package]\nname = \"money\"\n"),
        ("src/lib.rs", "pub mod rates;\npub mod purse;\n"),
        ("src/rates.rs", "//! Exchange rates by [`Day`]. And more.\npub fn rate() -> u8 { 1 }\n"),
        ("src/purse.rs", "/// Holds coins.\n#[derive(Debug)]\npub struct Purse;\n"),
    ]);
    assert_eq!(
        profiles(&project.json(&["scope"])),
        ["Purse | developer | Use Purse: holds coins", "Rates | developer | Exchange rates by Day"]
    );
}

#[test]
fn a_persona_rests_on_what_the_code_shows() {
    let source = "import express from 'express';\n\
         import cron from 'node-cron';\n\
         const app = express();\n\
         function sendReminders() {}\n\
         cron.schedule('0 3 * * *', () => { sendReminders(); });\n\
         app.get('/api/books', (req, res) => res.json([]));\n\
         app.get('/shelves', (req, res) => res.render('shelves'));\n\
         app.post('/api/loans', (req, res) => {\n\
           if (!req.session.user) return res.sendStatus(401);\n\
           res.json({});\n\
         });\n\
         app.listen(3000);\n";
    let project = Project::new(&[("server.js", source), ("templates/shelves.html", "")]);
    assert_eq!(
        profiles(&project.json(&["scope"])),
        [
            "Background jobs | operator | Run sendReminders on a schedule",
            "Books | visitor | View books",
            "Loans | signed-in user | Create loans",
            "Shelves | visitor | View shelves",
        ]
    );
    let unchecked = source.replace("if (!req.session.user) return res.sendStatus(401);", "");
    let project = Project::new(&[("server.js", &unchecked), ("templates/shelves.html", "")]);
    let found = profiles(&project.json(&["scope"]));
    assert_eq!(found[1], "Books | API client | View books");
    assert_eq!(found[3], "Shelves | user of the web app | View shelves");
}

#[test]
fn a_folder_of_apps_gives_nothing_to_a_unit_of_its_name() {
    let routes = "import express from 'express';\nconst app = express();\n\
        app.get('/packages', (req, res) => res.json([]));\n\
        app.get('/users', (req, res) => res.json([]));\n";
    let project = Project::new(&[
        ("packages/site/package.json", r#"{"name": "site"}"#),
        ("packages/site/server.js", routes),
        ("packages/clock/package.json", r#"{"name": "clock"}"#),
        ("packages/clock/tick.js", "function tick() {}\n"),
    ]);
    let files = &project.json(&["scope"])["discoveredUnits"][0]["relatedFiles"];
    assert_eq!(*files, json!(["packages/site/server.js"]));
}
