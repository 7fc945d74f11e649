import { DocumentNotFoundError } from "mongoose";

function orNotFound(found) {
  if (!found) throw new DocumentNotFoundError();
  return found;
}

function orError(found, error) {
  if (!found) throw typeof error === "function" ? error() : error;
  return found;
}
