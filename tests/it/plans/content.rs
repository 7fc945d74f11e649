//! What a plan says that a text search would not.

use super::*;

fn plan_for(project: &Project, task: &str) -> String {
    project.read(&new_plan(project, &[task]).1)
}

#[test]
fn a_new_operation_follows_the_nearest_one_for_the_same_people() {
    let project = expenses();
    let plan = plan_for(&project, TASK);
    assert_holds(
        section(&plan, "Endpoint (if applicable)"),
        &["`POST /api/reports/{id}/withdraw`"],
    );
    assert_holds(
        section(&plan, "Files that will change"),
        &["- src/reports/routes.ts — ", "- src/reports/ReportService.ts — "],
    );
    assert_holds(
        section(&plan, "Decisions + reasoning"),
        &[
            "**Follow `POST /api/reports/{id}/submit`**",
            "→ `ReportService.submit` (src/reports/ReportService.ts:",
            "**Stand behind `authenticate`**",
            "409 by `ConflictError`",
            "`Submitted` → `Approved`",
        ],
    );
    assert_holds(section(&plan, "Edge cases"), &["owner id", "Should that hold here too?"]);
    assert_holds(section(&plan, "Test plan"), &["test/reports.test.ts"]);
    assert_holds(section(&plan, "Risks"), &["In which states of `Report`"]);

    let plan = plan_for(&project, "Let managers escalate a report");
    assert_holds(section(&plan, "Decisions + reasoning"), &["and `requireRole(\"manager\")`**"]);
}

const SHOP: &str = r#"
import express from "express";
import { addOrder, saveOrder } from "./orders";
const app = express();
app.post("/orders", (req, res) => { res.status(201).json(addOrder(req.body)); });
app.post("/import.json", (req, res) => { saveOrder(req.body); res.sendStatus(204); });
"#;
const ORDERS: &str = r#"
const rows = [];
export function addOrder(order) {
  if (order.total <= 0) throw new RangeError("empty");
  return saveOrder(order);
}
export function saveOrder(order) { rows.push(order); return order; }
"#;

#[test]
fn a_new_check_goes_beside_the_others_and_ways_round_it_are_named() {
    let project = Project::new(&[
        ("package.json", r#"{"dependencies": {"express": "4"}}"#),
        ("src/[shop]/app.ts", SHOP),
        ("src/[shop]/orders.ts", ORDERS),
    ]);
    let plan = plan_for(&project, "Limit the total when an order is created. Reject large orders.");
    assert_holds(section(&plan, "Risks"), &["What is the limit?"]);
    let plan = plan_for(&project, "Reject creating an order whose total is above 900");
    assert_holds(
        section(&plan, "Files that will change"),
        &["- src/[shop]/orders.ts — add the check to `addOrder`"],
    );
    assert_holds(
        section(&plan, "Risks"),
        &["can be bypassed", "`POST /import.json`", "1 mined rule of `POST /orders`"],
    );
    assert_holds(section(&plan, "Edge cases"), &["(src/[shop]/orders.ts:4)"]);

    // Where citations are checked, nothing but a citation may look like a file.
    let plan = plan_for(&project, "Make POST /import.json answer 202");
    assert_holds(section(&plan, "Endpoint (if applicable)"), &["Changed: `POST /import[.]json`"]);
}
