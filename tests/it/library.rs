//! A small service with two capabilities, for the tests of specs and drift.

use crate::project::Project;

pub const SERVICE: &str = "src/loans/LoanService.ts";
pub const POLICY: &str = "src/loans/policy.ts";
pub const APP: &str = "src/app.ts";
pub const LOANS: &str = "openspec/specs/loans/spec.md";
pub const SHELVES: &str = "openspec/specs/shelves/spec.md";

/// A whole line of `SERVICE`.
pub const HOLDS_GUARD: &str =
    "    if (loan.holds > 0) throw new HttpError(409, \"Someone is waiting\");\n";
/// For `add_route`.
pub const NEW_LOAN_ROUTE: &str =
    "app.get(\"/loans/:id\", (req, res) => { res.status(200).end(); });\n";

const FILES: &[(&str, &str)] = &[
    ("package.json", r#"{ "name": "library", "dependencies": { "express": "5" } }"#),
    (
        "specmine.toml",
        "[capabilities]\nloans = ['/loans', 'src/loans/**']\nshelves = ['/shelves']\n",
    ),
    (POLICY, "export const MAX_RENEWALS = 3;\n"),
    (
        "src/errors.ts",
        "export class HttpError extends Error {
  constructor(readonly status: number, message: string) {
    super(message);
  }
}
",
    ),
    (
        SERVICE,
        r#"import { HttpError } from "../errors";
import { MAX_RENEWALS } from "./policy";

export enum LoanStatus { Open, Renewed, Returned }
export interface Loan { status: LoanStatus; renewals: number; holds: number; fine: number }

export class LoanService {
  constructor(private loans: Map<string, Loan>) {}

  renew(id: string): Loan {
    const loan = this.unfined(id);
    if (loan.renewals >= MAX_RENEWALS) throw new HttpError(409, "Too many renewals");
    if (loan.holds > 0) throw new HttpError(409, "Someone is waiting");
    loan.status = LoanStatus.Renewed;
    return loan;
  }

  close(id: string): Loan {
    const loan = this.unfined(id);
    if (loan.status === LoanStatus.Returned) throw new HttpError(409, "Loan is closed");
    loan.status = LoanStatus.Returned;
    return loan;
  }

  private unfined(id: string): Loan {
    const loan = this.loans.get(id);
    if (!loan) throw new HttpError(404, "No such loan");
    if (loan.fine > 10) throw new HttpError(402, "Fine is unpaid");
    return loan;
  }
}
"#,
    ),
    (
        APP,
        r#"import express, { NextFunction, Request, Response } from "express";
import { HttpError } from "./errors";
import { LoanService } from "./loans/LoanService";

export const app = express();
const service = new LoanService(new Map());

app.post("/loans/:id/renew", (req, res) => { res.json(service.renew(req.params.id)); });
app.post("/loans/:id/close", (req, res) => { res.json(service.close(req.params.id)); });
app.post("/shelves", (req, res) => {
  if (req.body.width > 200) throw new HttpError(422, "Shelf is too wide");
  res.status(201).end();
});

app.use((error: HttpError, req: Request, res: Response, next: NextFunction) => {
  res.status(error.status).json({ message: error.message });
});
"#,
    ),
];

pub fn library() -> Project {
    Project::new(FILES)
}

pub fn mined_library() -> Project {
    let project = library();
    project.succeed(&["mine", "--all"]);
    project
}

pub fn raise_the_limit(project: &Project) {
    project.replace(POLICY, "= 3", "= 5");
}

pub fn add_route(project: &Project, route: &str) {
    project.replace(APP, "const service", &format!("{route}const service"));
}

pub fn rename_renew(project: &Project) {
    project.replace(SERVICE, "renew(", "extend(");
    project.replace(APP, "service.renew(", "service.extend(");
}

/// Takes out the route that closes a loan, and its method.
pub fn remove_closing(project: &Project) {
    for (file, from, to) in [
        (APP, "app.post(\"/loans/:id/close", "app.post(\"/shelves"),
        (SERVICE, "  close(", "  private "),
    ] {
        let text = project.read(file);
        project.replace(file, &text[text.find(from).unwrap()..text.find(to).unwrap()], "");
    }
}
