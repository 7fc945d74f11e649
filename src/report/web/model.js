// The report's data, and what several pages derive from it.

import { address, byId, h, link, prose } from "./dom.js";

/** @type {Data} */
export const data = JSON.parse(byId("data").textContent ?? "");

export const capabilitiesByName = new Map(data.capabilities.map((it) => [it.name, it]));
export const allBlocks = data.capabilities.flatMap((capability) =>
  capability.blocks.map((block) => ({ capability, block })),
);
export const blocksById = new Map(allBlocks.map((it) => [it.block.id, it]));
export const allScenarios = allBlocks.flatMap((it) => it.block.scenarios.map((scenario) => ({ ...it, scenario })));
export const untested = allScenarios.filter((it) => !it.scenario.test);
export const ungated = data.routes.filter((route) => route.gates.length === 0);
export const uncertainties = data.capabilities.reduce((sum, it) => sum + it.uncertainties.length, data.doubts.length);

const inUnits = new Set(data.units.flatMap((unit) => unit.capabilities));
/** Capabilities of modules that are no feature, which would otherwise crowd out those that are. */
export const supporting = inUnits.size > 0 ? data.capabilities.filter((it) => !inUnits.has(it.name)) : [];
export const features = data.capabilities.filter((it) => !supporting.includes(it));

/** @param {Route} route */
export function mayWrite(route) {
  return !["GET", "HEAD", "OPTIONS"].includes(route.method);
}

/** @param {Capability} capability */
export function titleOf(capability) {
  const unit = data.units.find((it) => it.key === capability.name);
  const words = capability.name.replaceAll("-", " ");
  return unit?.name ?? words.charAt(0).toUpperCase() + words.slice(1);
}

/** @param {Unit} unit */
export function partsOf(unit) {
  return unit.capabilities.flatMap((name) => capabilitiesByName.get(name) ?? []);
}

/** A unit that is one capability has no page apart from it. @param {Unit} unit */
export function unitAddress(unit) {
  const parts = partsOf(unit);
  return parts.length === 1 ? address("capability", parts[0].name) : address("unit", unit.key);
}

/** Plain words where the block is gone. @param {string | null} id @param {string} name */
export function blockLink(id, name) {
  return id !== null && blocksById.has(id) ? link("a", address("block", id), prose(name)) : h("span", prose(name));
}
