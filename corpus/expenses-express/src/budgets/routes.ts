import { type Request, Router } from "express";
import { z } from "zod";
import { requireRole } from "../auth.js";
import { ForbiddenError, NotFoundError } from "../errors.js";
import type { Repository } from "../store.js";
import { Budget } from "./Budget.js";

const MAX_LIMIT_CENTS = 10_000_000;

const limitSchema = z.object({
  limitCents: z.number().int().min(0).max(MAX_LIMIT_CENTS),
});

export function budgetRoutes(budgets: Repository<Budget>): Router {
  const router = Router();

  router.get("/:department", async (req, res) => {
    const { department } = req.params;
    if (req.user.role !== "finance" && req.user.department !== department) throw new ForbiddenError();
    const budget = await budgets.findById(department);
    if (!budget) throw new NotFoundError("Budget not found");
    res.json({ ...budget, remainingCents: budget.remainingCents });
  });

  router.put("/:department", requireRole("finance"), async (req: Request<{ department: string }>, res) => {
    const { limitCents } = limitSchema.parse(req.body);
    const current = await budgets.findById(req.params.department);
    const budget = new Budget(req.params.department, limitCents, current?.spentCents);
    await budgets.save(budget);
    res.json(budget);
  });

  return router;
}
