import { ValidationError, validateOrReject } from "class-validator";

function errorsOf(object, skipMissingProperties) {
  try {
    validateOrReject(object, { skipMissingProperties });
  } catch {
    return [new ValidationError()];
  }
  return [];
}
