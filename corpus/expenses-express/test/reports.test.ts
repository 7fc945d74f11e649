import assert from "node:assert/strict";
import { EventEmitter } from "node:events";
import { describe, it } from "node:test";
import request from "supertest";
import { createApp } from "../src/app.js";
import { Budget } from "../src/budgets/Budget.js";
import { PolicyError } from "../src/errors.js";
import { reimbursableCents } from "../src/reports/Report.js";
import { ReportService } from "../src/reports/ReportService.js";
import { seedStore } from "../src/store.js";

describe("policy", () => {
  it("caps a meal", () => {
    assert.equal(reimbursableCents({ category: "meal", amountCents: 9_000 }), 3_500);
  });

  it("refuses a limit below what is spent", () => {
    assert.throws(() => new Budget("sales", 100, 200), PolicyError);
  });

  it("refuses to submit an empty report", async () => {
    const reports = new ReportService(seedStore().reports, new EventEmitter());
    const owner = { id: "employee-1", role: "employee", department: "sales" } as const;
    await assert.rejects(reports.submit("r1", owner), PolicyError);
  });
});

describe("api", () => {
  it("approves a submitted report", async () => {
    const response = await request(createApp())
      .post("/api/reports/r2/approve")
      .set("Authorization", "Bearer token-manager-1")
      .expect(200);
    assert.equal(response.body.status, "approved");
  });

  it("asks for a token", async () => {
    await request(createApp()).get("/api/reports").expect(401);
  });

  it("gives the budget back when the bank refuses", async () => {
    const store = seedStore();
    await request(createApp(store))
      .post("/api/payouts")
      .set("Authorization", "Bearer token-finance-1")
      .send({ reportId: "r4" })
      .expect(502);
    assert.equal((await store.budgets.findById("support"))?.spentCents, 0);
  });
});
