// The page of who may call what.

import { address, commas, h, link, wrapping } from "./dom.js";
import { operations } from "./model.js";
import { entryLink, gateLabel } from "./routes.js";
import { empty, facts, levelBadge, pageHead, sifted, table } from "./widgets.js";

/** @typedef {import("./model.js").Operation} Operation */

/** With more roles than this, they share one column. */
const MOST_COLUMNS = 6;

/** @param {Operation[]} rows */
export function rolesIn(rows) {
  return [...new Set(rows.flatMap((it) => it.access.needs))].sort();
}

/** @param {string} role */
export function roleLink(role) {
  return link("a", address("access", role), wrapping(role));
}

/** @param {Operation[]} rows */
function matrix(rows) {
  const roles = rolesIn(rows);
  const hasColumns = roles.length <= MOST_COLUMNS && roles.every((role) => role.length <= 20);
  const row = (/** @type {Operation} */ { entry, label, access }) =>
    h(
      "tr",
      h("td", entryLink(entry.block, label)),
      h("td", levelBadge(access.level)),
      hasColumns
        ? roles.map((role) => h("td.mark", access.needs.includes(role) && "●"))
        : h("td", commas(access.needs.map(roleLink))),
      h("td", [...new Set(access.checks.map((it) => it.name))].map(gateLabel)),
    );
  return table(["Operation", "Level", ...(hasColumns ? roles : ["Needs"]), "Checked by"], rows, row);
}

/** @param {string} role Empty for all. */
export function accessPage(role) {
  const rows = role ? operations.filter((it) => it.access.needs.includes(role)) : operations;
  /** @param {string} label @returns {[string, Operation[]]} */
  const choice = (label) => [label, rows.filter((it) => it.access.level === label.toLowerCase())];
  const levels = ["Public", "Signed-in", "Privileged", "Unknown"].map(choice).filter(([, some]) => some.length > 0);
  const textOf = (/** @type {Operation} */ { entry, label, access }) =>
    [label, entry.app, ...access.needs, ...access.checks.map((it) => it.name)].join(" ");
  return [
    pageHead(
      role ? `Access for ${role}` : "Access",
      "Who may call each operation, under the default settings. A signed-in caller may still be refused a record that is not theirs: the operation's scenarios say when.",
    ),
    facts([["Roles", rolesIn(operations).map(roleLink)]]),
    rows.length > 0
      ? sifted([["All", rows], ...levels], textOf, matrix, "operations")
      : empty("No such operation was found."),
  ];
}
