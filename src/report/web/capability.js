// The pages of a capability and of a unit.

import { roleLink } from "./access.js";
import { address, counted, h, link, prose, set, wrapping } from "./dom.js";
import { allScenarios, blockLink, data, entityLink, operations, partsOf, titleOf, unitAddress } from "./model.js";
import { routeTable } from "./routes.js";
import { moveAddress } from "./view.js";
import { entryLabel, facts, fold, pageHead, scenarioRow, sectionHead, stop, table, withSource } from "./widgets.js";

const WRITTEN = { create: "Creates", save: "Saves", update: "Updates", delete: "Deletes" };

/** @param {Field} field */
function fieldCells([name, , type]) {
  return [h("td", h("span.entry", h("span", wrapping(name || "(the body)")))), h("td", type)];
}

/** What it takes and returns. @param {Block} block */
function contractFold({ inputs, outputs }) {
  const inputRow = (/** @type {Field} */ it) =>
    h("tr", fieldCells(it), h("td", it[1]), h("td", it[3] && "yes"), h("td.limits", it[4]));
  const sizes = [
    ...(inputs.length > 0 ? [counted(inputs.length, "input")] : []),
    ...(outputs.length > 0 ? [counted(outputs.length, "output")] : []),
  ];
  const tables = () => [
    inputs.length > 0 && table(["Takes", "Type", "In", "Required", "Limits"], inputs, inputRow),
    outputs.length > 0 && table(["Returns", "Type"], outputs, (it) => h("tr", fieldCells(it))),
  ];
  const summary = [h("span.words.name", sizes.join(", ")), h("span.opener", "Fields")];
  return sizes.length > 0 && set(fold(summary, tables), { class: "scenario contract" });
}

/** While it is open, the page's address is its own. @param {Block} block @param {Scenario} scenario */
function addressedRow(block, scenario) {
  const row = /** @type {HTMLDetailsElement} */ (set(scenarioRow(scenario), { "data-part": scenario.name }));
  const follow = () => moveAddress(address("block", block.id, ...(row.open ? [] : [scenario.name])));
  row.querySelector("summary")?.addEventListener("click", follow);
  return row;
}

/** @param {Block} block @param {Capability} capability */
function blockCard(block, capability) {
  const sibling = (/** @type {string} */ name) =>
    blockLink(capability.blocks.find((it) => it.name === name)?.id ?? null, name);
  const hasDrift = data.drift?.findings.some((finding) => finding.affects.some(([id]) => id === block.id));
  const head = h(
    "div.head",
    h(
      "h3",
      link("a", address("block", block.id), prose(block.name)),
      hasDrift ? link("a.badge.warn", address("drift"), "drift") : null,
    ),
    h("div.entries", block.entries.map(entryLabel)),
  );
  const access = operations.filter((it) => it.entry.block === block.id).map((it) => it.access);
  const written = (/** @type {string} */ change) =>
    new Set(block.writes.flatMap((it) => (it[0] === change ? [it[1]] : [])));
  /** @type {[string, import("./dom.js").Leaf[]][]} */
  const writes = Object.entries(WRITTEN).map(([change, term]) => [term, [...written(change)].map(entityLink)]);
  const details = facts([
    ["Id", [h("span.place", block.id)]],
    ["Access", [...new Set(access.map((it) => it.level))]],
    ["Needs", [...new Set(access.flatMap((it) => it.needs))].map(roleLink)],
    ...writes,
    ["Entities", block.entities.map(entityLink)],
    ["Depends on", block.dependsOn.map(sibling)],
    ["Triggers", block.triggers.map(sibling)],
    ["Verified by", block.test ? [block.test] : []],
  ]);
  const statement = withSource([h("span.words", prose(block.description)), h("span.opener", "Source")], block.evidence);
  const scenarios = block.scenarios.map((scenario) => addressedRow(block, scenario));
  set(statement, { class: "statement" });
  return set(h("article.card.block", head, statement, details, contractFold(block), scenarios), {
    "data-key": block.id,
  });
}

/** @param {Unit | undefined} unit */
function unitFacts(unit) {
  if (!unit) return null;
  const own = data.units.indexOf(unit);
  const named = (/** @type {number[]} */ all) =>
    [...new Set(all)].map((at) => link("a", unitAddress(data.units[at]), data.units[at].name));
  const calls = data.links.filter((it) => it.kind !== "shares_data");
  const shared = data.links.filter((it) => it.kind === "shares_data");
  return facts([
    ["Depends on", named(calls.filter((it) => it.from === own).map((it) => it.to))],
    ["Used by", named(calls.filter((it) => it.to === own).map((it) => it.from))],
    ["Shares data with", named(shared.flatMap((it) => (it.from === own ? [it.to] : it.to === own ? [it.from] : [])))],
    ["Files", unit.files.map((path) => h("span.place", path))],
  ]);
}

/** @param {Capability} capability */
export function capabilityPage(capability) {
  const section = (/** @type {Block["kind"]} */ kind) => {
    const blocks = capability.blocks.filter((block) => block.kind === kind);
    return (
      blocks.length > 0 &&
      h(
        "section",
        sectionHead(`${kind}s`, blocks.length),
        blocks.map((it) => blockCard(it, capability)),
      )
    );
  };
  const notes = capability.uncertainties.map((note) => h("li", prose(note)));
  return [
    pageHead(titleOf(capability), prose(capability.purpose)),
    unitFacts(data.units.find((unit) => unit.capabilities.includes(capability.name))),
    section("Requirement"),
    section("Invariant"),
    notes.length > 0 && h("section", sectionHead("Uncertainties", notes.length), h("ul.card.rows", notes)),
  ];
}

/** @param {Capability} capability */
export function capabilityTile(capability) {
  const requirements = capability.blocks.filter((block) => block.kind === "Requirement").length;
  const scenarios = allScenarios.filter((it) => it.capability === capability).length;
  const sizes = `${counted(requirements, "requirement")} · ${counted(scenarios, "scenario")}`;
  const parts = [h("b", titleOf(capability)), h("span.summary", prose(capability.purpose)), h("span.quiet", sizes)];
  return stop(link("a.card.tile", address("capability", capability.name), parts));
}

/** For a unit that is several capabilities, or none. @param {Unit} unit */
export function unitPage(unit) {
  const parts = partsOf(unit);
  const routes = data.routes.filter((route) => unit.files.includes(route.file));
  return [
    pageHead(unit.name, unit.description),
    unitFacts(unit),
    parts.length > 0 &&
      h("section", sectionHead("Capabilities", parts.length), h("div.tiles", parts.map(capabilityTile))),
    routes.length > 0 && h("section", sectionHead("Routes", routes.length), routeTable(routes)),
    parts.length + routes.length === 0 && h("p.quiet", "No rule was mined from its files."),
  ];
}
