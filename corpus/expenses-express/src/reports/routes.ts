import { type Request, Router } from "express";
import { z } from "zod";
import { requireRole } from "../auth.js";
import type { ReportService } from "./ReportService.js";

const newReportSchema = z.object({
  title: z.string().min(3).max(80),
});

const expenseLineSchema = z.object({
  category: z.enum(["meal", "lodging", "transport"]),
  amountCents: z.number().int().positive(),
  receiptId: z.string().optional(),
});

const rejectionSchema = z.object({
  reason: z.string().min(10),
});

export function reportRoutes(reports: ReportService): Router {
  const router = Router();

  router.get("/", async (req, res) => {
    res.json(await reports.listOwn(req.user));
  });

  router.post("/", async (req, res) => {
    const { title } = newReportSchema.parse(req.body);
    res.status(201).json(await reports.create(title, req.user));
  });

  router.get("/:id", async (req, res) => {
    res.json(await reports.view(req.params.id, req.user));
  });

  router.delete("/:id", async (req, res) => {
    await reports.discard(req.params.id, req.user);
    res.sendStatus(204);
  });

  router.post("/:id/lines", async (req, res) => {
    const line = expenseLineSchema.parse(req.body);
    res.status(201).json(await reports.addLine(req.params.id, line, req.user));
  });

  router.post("/:id/submit", async (req, res) => {
    res.json(await reports.submit(req.params.id, req.user));
  });

  router.post("/:id/approve", requireRole("manager"), async (req: Request<{ id: string }>, res) => {
    res.json(await reports.approve(req.params.id, req.user));
  });

  router.post("/:id/reject", requireRole("manager"), async (req: Request<{ id: string }>, res) => {
    const { reason } = rejectionSchema.parse(req.body);
    res.json(await reports.reject(req.params.id, reason, req.user));
  });

  return router;
}
