import { PolicyError } from "../errors.js";

export class Budget {
  constructor(
    readonly id: string,
    readonly limitCents: number,
    public spentCents = 0,
  ) {
    if (limitCents < spentCents) throw new PolicyError("Limit is below what has been spent");
  }

  get remainingCents(): number {
    return this.limitCents - this.spentCents;
  }

  charge(amountCents: number): void {
    if (amountCents > this.remainingCents) throw new PolicyError("Budget is exhausted");
    this.spentCents += amountCents;
  }

  refund(amountCents: number): void {
    this.spentCents -= amountCents;
  }
}
