import { Router } from "express";
import { z } from "zod";
import { requireRole } from "../auth.js";
import type { PayoutService } from "./PayoutService.js";

const payoutSchema = z.object({
  reportId: z.string().min(1),
  express: z.boolean().default(false),
});

export function payoutRoutes(payouts: PayoutService): Router {
  const router = Router();
  router.use(requireRole("finance"));

  router.get("/", async (_req, res) => {
    res.json(await payouts.list());
  });

  router.post("/", async (req, res) => {
    const { reportId, express } = payoutSchema.parse(req.body);
    res.status(201).json(await payouts.pay(reportId, express));
  });

  return router;
}
