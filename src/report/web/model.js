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
export const ungated = data.routes.filter((route) => route.access.level === "public");
export const uncertainties = data.capabilities.reduce((sum, it) => sum + it.uncertainties.length, data.doubts.length);

/** `Pages`, `page` and `pages` are one entity. @param {string} name */
const entityKey = (name) => name.toLowerCase().replace(/_|s$/g, "");
const entitiesByKey = new Map(data.entities.map((it) => [entityKey(it.name), it]));

/** @param {string} name */
export function entityNamed(name) {
  return data.entities.find((it) => it.name === name) ?? entitiesByKey.get(entityKey(name));
}

/** @param {string} name */
export function entityLink(name) {
  const entity = entityNamed(name);
  if (entity) return link("a", address("entity", entity.name), name);
  return data.machines.some((it) => it.entity === name) ? link("a", address("states", name), name) : name;
}

/** The checks of the caller, for any method. @param {Access} access */
export function gatesOf(access) {
  const all = [access, ...Object.values(access.methods ?? {})];
  return [...new Set(all.flatMap((it) => it.checks.map((check) => check.name)))];
}

/** @param {Route} route */
export function routeLabel(route, method = route.method) {
  return `${method} ${route.prefixUnknown ? "…" : ""}${route.path}`;
}

/** @typedef {{ entry: EntryPoint, label: string, access: Access }} Operation */

/** What callers can use: a route whose methods differ is one for each. @type {Operation[]} */
export const operations = [
  ...data.routes.flatMap((entry) =>
    Object.entries(entry.access.methods ?? { [entry.method]: entry.access }).map(([method, access]) => {
      return { entry, label: routeLabel(entry, method), access };
    }),
  ),
  ...data.entries
    .filter((entry) => entry.access.level !== "public" || ["rpc", "graphql"].includes(entry.kind))
    .map((entry) => ({ entry, label: `${entry.kind} ${entry.name}`, access: entry.access })),
];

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
