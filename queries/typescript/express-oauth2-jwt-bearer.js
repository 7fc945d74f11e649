import { InsufficientScopeError } from "express-oauth2-jwt-bearer";

function hasScopes(req, scopes) {
  if (!req.auth.scope.includes(scopes)) throw new InsufficientScopeError();
}
