import { randomUUID } from "node:crypto";

const CLOSED_ACCOUNTS = new Set(["employee-2"]);

/** The bank's sandbox: it moves no money and refuses accounts that are marked closed. */
export class BankClient {
  async transfer(payeeId: string, amountCents: number): Promise<string> {
    if (CLOSED_ACCOUNTS.has(payeeId)) throw new Error(`cannot send ${amountCents} to a closed account`);
    return randomUUID();
  }
}
