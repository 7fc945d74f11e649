import { ForbiddenError } from "@casl/ability";

function demand(ability, action, subject) {
  if (!ability.can(action, subject)) throw new ForbiddenError();
}
