export enum ReportStatus {
  Draft = "draft",
  Submitted = "submitted",
  Approved = "approved",
  Rejected = "rejected",
  Paid = "paid",
}

export interface ExpenseLine {
  category: "meal" | "lodging" | "transport";
  amountCents: number;
  receiptId?: string;
}

const MEAL_CAP_CENTS = 3_500;

export function reimbursableCents(line: ExpenseLine): number {
  return line.category === "meal" ? Math.min(line.amountCents, MEAL_CAP_CENTS) : line.amountCents;
}

export class Report {
  rejectionReason?: string;

  constructor(
    readonly id: string,
    readonly ownerId: string,
    readonly department: string,
    readonly title: string,
    public status = ReportStatus.Draft,
    readonly lines: ExpenseLine[] = [],
  ) {}

  get totalCents(): number {
    return this.lines.reduce((sum, line) => sum + reimbursableCents(line), 0);
  }
}
