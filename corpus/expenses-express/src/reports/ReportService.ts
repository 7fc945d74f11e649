import { randomUUID } from "node:crypto";
import type { EventEmitter } from "node:events";
import type { User } from "../auth.js";
import { ConflictError, ForbiddenError, NotFoundError, PolicyError } from "../errors.js";
import type { Repository } from "../store.js";
import { type ExpenseLine, Report, ReportStatus } from "./Report.js";

const RECEIPT_THRESHOLD_CENTS = 2_500;
const EDITABLE = [ReportStatus.Draft, ReportStatus.Rejected];

export class ReportService {
  constructor(
    private readonly reports: Repository<Report>,
    private readonly events: EventEmitter,
  ) {}

  async listOwn(user: User): Promise<Report[]> {
    const reports = await this.reports.findAll();
    return reports.filter((report) => report.ownerId === user.id);
  }

  async create(title: string, user: User): Promise<Report> {
    const report = new Report(randomUUID(), user.id, user.department, title);
    await this.reports.save(report);
    return report;
  }

  async view(id: string, user: User): Promise<Report> {
    const report = await this.load(id);
    if (report.ownerId !== user.id && user.role === "employee") throw new ForbiddenError();
    return report;
  }

  async addLine(id: string, line: ExpenseLine, user: User): Promise<Report> {
    const report = await this.loadForEditing(id, user);
    if (line.amountCents > RECEIPT_THRESHOLD_CENTS && !line.receiptId) {
      throw new PolicyError("A receipt is required");
    }
    report.lines.push(line);
    await this.reports.save(report);
    return report;
  }

  async discard(id: string, user: User): Promise<void> {
    const report = await this.loadForEditing(id, user);
    await this.reports.delete(report.id);
  }

  async submit(id: string, user: User): Promise<Report> {
    const report = await this.loadForEditing(id, user);
    if (report.lines.length === 0) throw new PolicyError("Report has no expenses");
    report.status = ReportStatus.Submitted;
    await this.reports.save(report);
    this.events.emit("report.submitted", report);
    return report;
  }

  async approve(id: string, manager: User): Promise<Report> {
    const report = await this.loadForReview(id, manager);
    if (report.ownerId === manager.id) throw new ForbiddenError("Cannot approve your own report");
    report.status = ReportStatus.Approved;
    await this.reports.save(report);
    return report;
  }

  async reject(id: string, reason: string, manager: User): Promise<Report> {
    const report = await this.loadForReview(id, manager);
    report.status = ReportStatus.Rejected;
    report.rejectionReason = reason;
    await this.reports.save(report);
    this.events.emit("report.rejected", report);
    return report;
  }

  private async load(id: string): Promise<Report> {
    const report = await this.reports.findById(id);
    if (!report) throw new NotFoundError("Report not found");
    return report;
  }

  private async loadForEditing(id: string, user: User): Promise<Report> {
    const report = await this.load(id);
    if (report.ownerId !== user.id) throw new ForbiddenError("Not your report");
    if (!EDITABLE.includes(report.status)) throw new ConflictError("Report can no longer be changed");
    return report;
  }

  private async loadForReview(id: string, manager: User): Promise<Report> {
    const report = await this.load(id);
    if (report.department !== manager.department) throw new ForbiddenError("Not your department");
    if (report.status !== ReportStatus.Submitted) throw new ConflictError("Report is not awaiting review");
    return report;
  }
}
