import type { RequestHandler } from "express";
import { ForbiddenError, UnauthorizedError } from "./errors.js";
import type { Store } from "./store.js";

export type Role = "employee" | "manager" | "finance";

export interface User {
  id: string;
  role: Role;
  department: string;
}

declare module "express-serve-static-core" {
  interface Request {
    user: User;
  }
}

export function authenticate(store: Store): RequestHandler {
  return (req, _res, next) => {
    const token = req.get("authorization")?.replace(/^Bearer /, "") ?? "";
    const user = store.sessions.get(token);
    if (!user) return next(new UnauthorizedError());
    req.user = user;
    next();
  };
}

export function requireRole(role: Role): RequestHandler {
  return (req, _res, next) => {
    if (req.user.role !== role) return next(new ForbiddenError());
    next();
  };
}
