import { CelebrateError } from "celebrate";

export function isCelebrateError(error) {
  return error instanceof CelebrateError;
}
