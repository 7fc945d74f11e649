import { validateSync } from "class-validator";

function checkWith(value, exceptionFactory) {
  const errors = validateSync(value);
  if (errors.length > 0) throw exceptionFactory(errors);
}
