import { HttpError } from "http-errors";

export function isHttpError(error) {
  return error instanceof HttpError;
}
