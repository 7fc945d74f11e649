// The first page: the size of the system, what needs a look, the map and the capabilities.

import { capabilityTile } from "./capability.js";
import { address, counted, figure, h, link } from "./dom.js";
import { unitMap } from "./map.js";
import {
  allBlocks,
  allScenarios,
  data,
  features,
  mayWrite,
  supporting,
  uncertainties,
  ungated,
  untested,
} from "./model.js";
import { empty, pageHead, sectionHead, stop } from "./widgets.js";

/** @param {string} href @param {number | null} count @param {string} tone For a count above 0. @param {string} label @param {string} note */
function attention(href, count, tone, label, note) {
  const number = h(
    `span.figure.${count === null ? "neutral" : count > 0 ? tone : "good"}`,
    count === null ? "–" : figure(count),
  );
  return stop(link("a.card.tile", href, number, h("b", label), h("span.quiet", note)));
}

function attentionTiles() {
  const writing = ungated.filter(mayWrite).length;
  // Where no route has a gate, it is likelier that the gates were missed than that there are none.
  const hasGates = ungated.length < data.routes.length;
  const routes = hasGates
    ? `of ${figure(data.routes.length)}${writing > 0 ? `, including ${counted(writing, "write")}` : ""}`
    : "all of them, so look for a filter or proxy";
  const gaps = data.gaps.length > 0 ? `and ${counted(data.gaps.length, "gap")}` : "and no gaps";
  const specs = data.drift ? `against ${counted(data.drift.specs, "spec")}` : "no specs yet";
  return h(
    "div.tiles.figures",
    data.routes.length > 0 &&
      attention(
        `${address("routes")}?tab=No+gate`,
        ungated.length,
        !hasGates ? "neutral" : writing > 0 ? "bad" : "warn",
        `${ungated.length === 1 ? "Route" : "Routes"} with no gate`,
        routes,
      ),
    attention(
      address("untested"),
      untested.length,
      "warn",
      `${untested.length === 1 ? "Scenario" : "Scenarios"} with no test`,
      `of ${figure(allScenarios.length)}; this is not coverage`,
    ),
    attention(
      address("uncertainties"),
      uncertainties,
      "warn",
      uncertainties === 1 ? "Uncertainty" : "Uncertainties",
      gaps,
    ),
    attention(address("drift"), data.drift?.findings.length ?? null, "bad", "Drift findings", specs),
  );
}

export function overviewPage() {
  const invariants = allBlocks.filter(({ block }) => block.kind === "Invariant").length;
  const blocks =
    counted(allBlocks.length - invariants, "requirement") +
    (invariants > 0 ? ` and ${counted(invariants, "invariant")}` : "");
  const origin = `${data.commit ? `at commit ${data.commit} ` : ""}on ${data.date}`;
  const tiles = features.map(capabilityTile);
  return [
    pageHead(
      data.project,
      `${blocks} in ${counted(data.capabilities.length, "capability", "capabilities")}, read from the source ${origin}.`,
    ),
    h(
      "div.chips",
      data.stack.map((name) => h("span.chip", name)),
    ),
    attentionTiles(),
    data.units.length > 0 && h("section", sectionHead("Map of units", data.units.length), unitMap()),
    h(
      "section",
      sectionHead("Capabilities", tiles.length),
      tiles.length > 0 ? h("div.tiles", tiles) : empty("No rules were found."),
    ),
    supporting.length > 0 &&
      h("section", sectionHead("Supporting code", supporting.length), h("div.tiles", supporting.map(capabilityTile))),
    h("p.colophon", `Made by specmine ${data.version}, which reads code and never runs it.`),
  ];
}
