import { EventEmitter } from "node:events";
import express, { type Express } from "express";
import { authenticate } from "./auth.js";
import { budgetRoutes } from "./budgets/routes.js";
import { errorHandler } from "./errors.js";
import { Mailer, subscribeToEvents } from "./notifications.js";
import { BankClient } from "./payouts/BankClient.js";
import { PayoutService } from "./payouts/PayoutService.js";
import { payoutRoutes } from "./payouts/routes.js";
import { ReportService } from "./reports/ReportService.js";
import { reportRoutes } from "./reports/routes.js";
import { seedStore, type Store } from "./store.js";

export function createApp(store: Store = seedStore(), mailer = new Mailer()): Express {
  const events = new EventEmitter();
  subscribeToEvents(events, mailer);

  const api = express.Router();
  api.use(authenticate(store));
  api.use("/reports", reportRoutes(new ReportService(store.reports, events)));
  api.use("/budgets", budgetRoutes(store.budgets));
  api.use("/payouts", payoutRoutes(new PayoutService(store, new BankClient(), events)));

  const app = express();
  app.use(express.json());
  app.get("/health", (_req, res) => {
    res.json({ status: "ok" });
  });
  app.use("/api", api);
  app.use(errorHandler);
  return app;
}
