import type { EventEmitter } from "node:events";
import { ConflictError, HttpError, NotFoundError, PolicyError } from "../errors.js";
import { ReportStatus } from "../reports/Report.js";
import type { Store } from "../store.js";
import type { BankClient } from "./BankClient.js";

export interface Payout {
  id: string;
  reportId: string;
  amountCents: number;
}

const EXPRESS_FEE_RATE = 0.015;
const MIN_EXPRESS_FEE_CENTS = 50;

export function transferFeeCents(amountCents: number, express: boolean): number {
  if (!express) return 0;
  return Math.max(MIN_EXPRESS_FEE_CENTS, Math.round(amountCents * EXPRESS_FEE_RATE));
}

export class PayoutService {
  constructor(
    private readonly store: Store,
    private readonly bank: BankClient,
    private readonly events: EventEmitter,
  ) {}

  list(): Promise<Payout[]> {
    return this.store.payouts.findAll();
  }

  async pay(reportId: string, express: boolean): Promise<Payout> {
    const report = await this.store.reports.findById(reportId);
    if (!report) throw new NotFoundError("Report not found");
    if (report.status !== ReportStatus.Approved) throw new ConflictError("Report is not approved");
    const budget = await this.store.budgets.findById(report.department);
    if (!budget) throw new PolicyError("Department has no budget");

    const cost = report.totalCents + transferFeeCents(report.totalCents, express);
    budget.charge(cost);
    let reference: string;
    try {
      reference = await this.bank.transfer(report.ownerId, report.totalCents);
    } catch {
      budget.refund(cost);
      throw new HttpError(502, "The bank refused the transfer");
    }

    const payout: Payout = { id: reference, reportId, amountCents: report.totalCents };
    report.status = ReportStatus.Paid;
    await this.store.budgets.save(budget);
    await this.store.reports.save(report);
    await this.store.payouts.save(payout);
    this.events.emit("report.paid", report);
    return payout;
  }
}
