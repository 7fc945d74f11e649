// The page of routes and other entry points.

import { address, figure, h, link, set, wrapping } from "./dom.js";
import { blocksById, data, mayWrite, ungated } from "./model.js";
import { empty, entryLabel, pageHead, sectionHead, shortPlace, stop, table, tabs } from "./widgets.js";

const hasApps = new Set([...data.routes, ...data.entries].map((it) => it.app)).size > 1;

/** @param {Route} route */
export function routeLabel(route) {
  return `${route.method} ${route.prefixUnknown ? "…" : ""}${route.path}`;
}

/** A Rust path is shown by its last name, with the whole in a tooltip. @param {string} name */
function gateLabel(name) {
  return set(h("span.gate", wrapping(name.split("::").at(-1) ?? name)), { title: name });
}

/** @param {EntryPoint} entry @param {string} label @param {Node | null} noGate */
function entryRow(entry, label, noGate) {
  const gate = entry.gates.length > 0 ? [...new Set(entry.gates)].map(gateLabel) : noGate;
  const block = entry.block === null ? undefined : blocksById.get(entry.block)?.block;
  const name = block ? stop(link("a", address("block", block.id), entryLabel(label))) : entryLabel(label);
  const handler = h("td.handler", h("span", wrapping(entry.handler)), shortPlace(entry));
  return h("tr", h("td", name), h("td", gate), hasApps && h("td.quiet", entry.app), handler);
}

/** @param {Route} route */
function routeRow(route) {
  const absence = route.access.level === "unknown" ? "not read" : "none found";
  const row = entryRow(route, routeLabel(route), h(`span.badge.${mayWrite(route) ? "bad" : "warn"}`, absence));
  return route.gates.length > 0 ? row : set(row, { class: mayWrite(route) ? "open writes" : "open" });
}

/** @param {OtherEntry} entry */
function otherRow(entry) {
  return entryRow(entry, `${entry.kind} ${entry.name}`, null);
}

/** @param {string} first */
function entryColumns(first) {
  return [first, "Gate", ...(hasApps ? ["App"] : []), "Handler"];
}

/** @param {boolean} startsUngated */
function routeTable(startsUngated) {
  const filter = /** @type {HTMLInputElement} */ (
    set(h("input"), { type: "search", placeholder: "Filter", "aria-label": "Filter the routes" })
  );
  /** @param {string} name @param {Route[]} routes @returns {[string, () => Node]} */
  const choice = (name, routes) => [
    `${name} ${figure(routes.length)}`,
    () => {
      const words = filter.value.toLowerCase().split(" ");
      const kept = routes.filter((it) => {
        const text = [routeLabel(it), ...it.gates, it.app, it.handler, it.file].join(" ").toLowerCase();
        return words.every((word) => text.includes(word));
      });
      return kept.length > 0 ? table(entryColumns("Route"), kept, routeRow) : empty("No route matches.");
    },
  ];
  const choices = [
    choice("All", data.routes),
    choice("No gate", ungated),
    choice("Writes with no gate", ungated.filter(mayWrite)),
  ];
  const { bar, content } = tabs(choices, Number(startsUngated));
  filter.addEventListener("input", () => /** @type {HTMLElement} */ (bar.querySelector("[aria-pressed=true]")).click());
  return h("section", h("div.toolbar", bar, filter), content);
}

/** @param {string} view */
export function routesPage(view) {
  const others = table(entryColumns("Entry point"), data.entries, otherRow);
  return [
    pageHead(
      "Routes",
      "A gate turns away callers who are not signed in or not allowed. A route with none may be public on purpose, check inside its handler, or sit behind a proxy that does.",
    ),
    data.routes.length > 0 ? routeTable(view === "ungated") : empty("No HTTP routes were found."),
    data.entries.length > 0 && h("section", sectionHead("Other entry points", data.entries.length), others),
  ];
}
