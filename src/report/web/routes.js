// The page of routes and other entry points.

import { address, h, link, set, wrapping } from "./dom.js";
import { blocksById, data, gatesOf, mayWrite, routeLabel, ungated } from "./model.js";
import { empty, entryLabel, levelBadge, pageHead, sectionHead, shortPlace, sifted, stop, table } from "./widgets.js";

const hasApps = new Set([...data.routes, ...data.entries].map((it) => it.app)).size > 1;

/** A Rust path is shown by its last name, with the whole in a tooltip. @param {string} name */
export function gateLabel(name) {
  return set(h("span.gate", wrapping(name.split("::").at(-1) ?? name)), { title: name });
}

/** A link, where there is a Requirement to lead to. @param {string | null} id @param {string} label */
export function entryLink(id, label) {
  return id !== null && blocksById.has(id)
    ? stop(link("a", address("block", id), entryLabel(label)))
    : entryLabel(label);
}

/** @param {EntryPoint} entry @param {string} label @param {Node | null} noGate */
function entryRow(entry, label, noGate) {
  const gates = gatesOf(entry.access).map(gateLabel);
  const gate = gates.length > 0 ? gates : entry.access.level === "public" ? noGate : levelBadge(entry.access.level);
  const handler = h("td.handler", h("span", wrapping(entry.handler)), shortPlace(entry));
  return h("tr", h("td", entryLink(entry.block, label)), h("td", gate), hasApps && h("td.quiet", entry.app), handler);
}

/** @param {Route} route */
function routeRow(route) {
  const row = entryRow(route, routeLabel(route), h(`span.badge.${mayWrite(route) ? "bad" : "warn"}`, "none found"));
  return route.access.level === "public" ? set(row, { class: mayWrite(route) ? "open writes" : "open" }) : row;
}

/** @param {string} first */
function entryColumns(first) {
  return [first, "Gate", ...(hasApps ? ["App"] : []), "Handler"];
}

/** @param {Route[]} routes */
export function routeTable(routes) {
  return table(entryColumns("Route"), routes, routeRow);
}

export function routesPage() {
  const routes = sifted(
    [
      ["All", data.routes],
      ["No gate", ungated],
      ["Writes with no gate", ungated.filter(mayWrite)],
    ],
    (it) => [routeLabel(it), ...gatesOf(it.access), it.app, it.handler, `${it.file}:${it.line}`].join(" "),
    routeTable,
    "routes",
  );
  const others = table(entryColumns("Entry point"), data.entries, (it) => entryRow(it, `${it.kind} ${it.name}`, null));
  return [
    pageHead(
      "Routes",
      "A gate turns away callers who are not signed in or not allowed. A route with none may be public on purpose, or sit behind a proxy that checks.",
    ),
    data.routes.length > 0 ? routes : empty("No HTTP routes were found."),
    data.entries.length > 0 && h("section", sectionHead("Other entry points", data.entries.length), others),
  ];
}
