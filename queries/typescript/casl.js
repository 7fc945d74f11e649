import { ForbiddenError } from "@casl/ability";

function demand(ability, action, subject) {
  if (!ability.isAllowed(action, subject)) throw new ForbiddenError();
}
