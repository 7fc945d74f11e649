import type { EventEmitter } from "node:events";
import type { Report } from "./reports/Report.js";

export class Mailer {
  readonly outbox: { to: string; subject: string }[] = [];

  send(to: string, subject: string): void {
    this.outbox.push({ to: `${to}@example.com`, subject });
  }
}

export function subscribeToEvents(events: EventEmitter, mailer: Mailer): void {
  events.on("report.submitted", (report: Report) => mailer.send(report.department, "A report awaits review"));
  events.on("report.rejected", (report: Report) => mailer.send(report.ownerId, "Your report was rejected"));
  events.on("report.paid", (report: Report) => mailer.send(report.ownerId, "Your expenses are on their way"));
}
