import type { User } from "./auth.js";
import { Budget } from "./budgets/Budget.js";
import type { Payout } from "./payouts/PayoutService.js";
import { Report, ReportStatus } from "./reports/Report.js";

export class Repository<T extends { id: string }> {
  private readonly rows = new Map<string, T>();

  async findById(id: string): Promise<T | undefined> {
    return this.rows.get(id);
  }

  async findAll(): Promise<T[]> {
    return [...this.rows.values()];
  }

  async save(row: T): Promise<void> {
    this.rows.set(row.id, row);
  }

  async delete(id: string): Promise<void> {
    this.rows.delete(id);
  }
}

export class Store {
  readonly sessions = new Map<string, User>();
  readonly reports = new Repository<Report>();
  readonly budgets = new Repository<Budget>();
  readonly payouts = new Repository<Payout>();
}

const USERS: User[] = [
  { id: "employee-1", role: "employee", department: "sales" },
  { id: "employee-2", role: "employee", department: "support" },
  { id: "manager-1", role: "manager", department: "sales" },
  { id: "finance-1", role: "finance", department: "finance" },
];

const REPORTS: [id: string, ownerId: string, department: string, status: ReportStatus, cents: number][] = [
  ["r1", "employee-1", "sales", ReportStatus.Draft, 0],
  ["r2", "employee-1", "sales", ReportStatus.Submitted, 4_000],
  ["r3", "manager-1", "sales", ReportStatus.Submitted, 9_000],
  ["r4", "employee-2", "support", ReportStatus.Approved, 2_000],
  ["r5", "employee-1", "sales", ReportStatus.Approved, 900_000],
  ["r6", "employee-3", "research", ReportStatus.Approved, 1_000],
];

export function seedStore(): Store {
  const store = new Store();
  for (const user of USERS) store.sessions.set(`token-${user.id}`, user);
  for (const [id, ownerId, department, status, cents] of REPORTS) {
    const lines = cents ? [{ category: "lodging" as const, amountCents: cents }] : [];
    void store.reports.save(new Report(id, ownerId, department, "Trade fair", status, lines));
  }
  void store.budgets.save(new Budget("sales", 500_000));
  void store.budgets.save(new Budget("support", 100_000));
  return store;
}
