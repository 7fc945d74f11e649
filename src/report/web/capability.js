// The pages of a capability and of a unit.

import { address, commas, counted, h, link, prose, set } from "./dom.js";
import { allScenarios, blockLink, data, partsOf, titleOf, unitAddress } from "./model.js";
import { empty, entryLabel, pageHead, scenarioRow, sectionHead, stop, withSource } from "./widgets.js";

/** @typedef {import("./dom.js").Leaf} Leaf */

const MOST_LISTED = 12;
const MOST_FILES = 4;

/** Terms and their values; a term with none is left out. @param {[string, Leaf[]][]} rows */
function facts(rows) {
  const row = (/** @type {[string, Leaf[]]} */ [term, values]) => {
    const most = term === "Files" ? MOST_FILES : MOST_LISTED;
    const shown = commas(values.slice(0, most));
    const more = h("button.inline", ` and ${values.length - most} more`);
    const value = h("dd", shown, values.length > most && more);
    more.addEventListener("click", () => value.replaceWith(h("dd", commas(values))));
    return h("div", h("dt", term), value);
  };
  const known = rows.filter(([, values]) => values.length > 0);
  return known.length > 0 && h("dl.facts", known.map(row));
}

/** @param {string} name */
function entityLink(name) {
  const hasStates = data.machines.some((machine) => machine.entity === name);
  return hasStates ? link("a", address("states", name), name) : name;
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
  const details = facts([
    ["Id", [h("span.place", block.id)]],
    ["Entities", block.entities.map(entityLink)],
    ["Depends on", block.dependsOn.map(sibling)],
    ["Triggers", block.triggers.map(sibling)],
    ["Verified by", block.test ? [block.test] : []],
  ]);
  const statement = withSource([h("span.words", prose(block.description)), h("span.opener", "Source")], block.evidence);
  const scenarios = block.scenarios.map((scenario) => set(scenarioRow(scenario), { "data-part": scenario.name }));
  return set(h("article.card.block", head, set(statement, { class: "statement" }), details, scenarios), {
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
  return [
    pageHead(unit.name, unit.description),
    unitFacts(unit),
    parts.length > 0
      ? h("section", sectionHead("Capabilities", parts.length), h("div.tiles", parts.map(capabilityTile)))
      : empty("No capability is named after this unit."),
  ];
}
