// The map of units: rows of boxes for a few, a ring for many.

import { arrowHead, flowDiagram, lightOnFocus } from "./diagram.js";
import { clip, counted, h, link, svg } from "./dom.js";
import { data, unitAddress } from "./model.js";

const MOST_BOXES = 9;
const MOST_ARROWS = 16;
/** Along the ring, for each unit. */
const PITCH = 17;
/** Up to this many places on the ring there is room for level labels, which read best. */
const MOST_LEVEL = 56;
const LONGEST_LABEL = 26;
const HUES = 6;

/** One for each pair and direction. Shared data is drawn only where neither unit calls the other. */
function mapLinks() {
  const pairs = new Map();
  const calls = data.links.filter((it) => it.kind !== "shares_data");
  for (const it of calls) if (!pairs.has(`${it.from} ${it.to}`)) pairs.set(`${it.from} ${it.to}`, it);
  for (const it of data.links.filter((one) => one.kind === "shares_data")) {
    if (!pairs.has(`${it.from} ${it.to}`) && !pairs.has(`${it.to} ${it.from}`)) pairs.set(`${it.from} ${it.to}`, it);
  }
  return /** @type {UnitLink[]} */ ([...pairs.values()]);
}

/** @param {UnitLink[]} links */
function boxMap(links) {
  const shapes = data.units.map((unit) => ({
    text: clip(unit.name, 28),
    note: counted(unit.operations, "operation"),
    style: "unit",
    href: unitAddress(unit),
    hint: unit.description,
  }));
  return flowDiagram(
    "Map of the units",
    shapes,
    links.map(({ from, to, kind }) => ({ from, to, style: kind, lines: [] })),
  );
}

/** @param {Unit} unit @param {number} angle @param {number} radius @param {number} hue @param {boolean} isLevel */
function ringNode(unit, angle, radius, hue, isLevel) {
  const isLeft = Math.cos(angle) < 0;
  const degrees = (angle * 180) / Math.PI;
  const label = {
    x: isLeft ? -14 : 14,
    "text-anchor": isLeft ? "end" : "start",
    transform: isLevel ? `rotate(${-degrees})` : isLeft ? "rotate(180)" : null,
  };
  return svg(
    "a",
    { class: `spoke hue${hue % HUES}`, href: unitAddress(unit), transform: `rotate(${degrees}) translate(${radius})` },
    svg("title", {}, `${unit.name}: ${counted(unit.operations, "operation")}. ${unit.description}`),
    svg("circle", { r: Math.min(8, 2.5 + Math.sqrt(unit.operations) * 0.7) }),
    svg("text", label, clip(unit.name, LONGEST_LABEL)),
  );
}

/**
 * The angle of a place on the ring, clockwise from the top. For level labels, the places of each half are evenly
 * spaced in height, so that no two labels share a line.
 * @param {number} slot @param {number} slots @param {boolean} isLevel
 */
function angleOf(slot, slots, isLevel) {
  if (!isLevel) return ((slot + 0.5) / slots - 0.25) * 2 * Math.PI;
  const right = Math.ceil(slots / 2);
  const down = (/** @type {number} */ row, /** @type {number} */ rows) => Math.asin((2 * (row + 0.5)) / rows - 1);
  return slot < right ? down(slot, right) : Math.PI + down(slot - right, slots - right);
}

/** A chord that bends towards the centre, the more the further it goes. @param {UnitLink} link @param {number[]} angles @param {number} radius */
function chord({ from, to, kind, weight }, angles, radius) {
  const pull = 0.85 - 0.8 * Math.abs(Math.sin((angles[from] - angles[to]) / 2));
  const at = (/** @type {number} */ unit, /** @type {number} */ scale) =>
    [Math.cos, Math.sin].map((f) => f(angles[unit]) * radius * scale);
  const [x, y] = at(to, 1);
  const d = `M${at(from, 1)}C${at(from, pull)} ${at(to, pull)} ${x},${y}`;
  const shaft = svg("path", { class: "shaft", d, "stroke-width": Math.min(3, 0.7 + Math.log2(weight + 1) * 0.3) });
  return svg("g", { class: `arrow ${kind}` }, shaft, arrowHead(x, y, (angles[to] * 180) / Math.PI));
}

/** Units of one app lie together, with a gap before the next. @param {UnitLink[]} links @param {string[]} apps */
function ringMap(links, apps) {
  const slots = apps.flatMap((app) => [
    ...data.units.filter((unit) => unit.app === app),
    ...(apps.length > 1 ? [null] : []),
  ]);
  const radius = Math.max(Math.min(240, 110 + 4 * slots.length), (slots.length * PITCH) / (2 * Math.PI));
  const isLevel = slots.length <= MOST_LEVEL;
  const angles = data.units.map((unit) => angleOf(slots.indexOf(unit), slots.length, isLevel));
  const nodes = data.units.map((unit, at) => ringNode(unit, angles[at], radius, apps.indexOf(unit.app), isLevel));
  const arrows = links.map((it) => chord(it, angles, radius - 10));
  const reach = (/** @type {(angle: number) => number} */ towards) => {
    const ends = data.units.map(
      (unit, at) => towards(angles[at]) * (radius + 20 + 7 * Math.min(unit.name.length, LONGEST_LABEL)),
    );
    return Math.max(radius, ...ends) + 12;
  };
  const [side, top, bottom] = [
    reach((angle) => (isLevel ? 1 : Math.abs(Math.cos(angle)))),
    isLevel ? radius + 12 : reach((angle) => -Math.sin(angle)),
    isLevel ? radius + 12 : reach(Math.sin),
  ];
  const viewBox = `${-side} ${-top} ${2 * side} ${top + bottom}`;
  const picture = svg(
    "svg",
    { class: "ring", role: "group", "aria-label": "Map of the units", viewBox, width: 2 * side },
    arrows,
    nodes,
  );
  picture.style.setProperty("--chord-opacity", String(Math.min(0.6, 4 / Math.sqrt(links.length + 1))));
  lightOnFocus(picture, nodes, arrows, links);
  return picture;
}

export function unitMap() {
  const links = mapLinks();
  const apps = [...new Set(data.units.map((unit) => unit.app))];
  const isSmall = data.units.length <= MOST_BOXES && links.length <= MOST_ARROWS;
  const legend = h(
    "div.legend",
    h("span.key", "depends on"),
    links.some((it) => it.kind === "shares_data") && h("span.key.dashed", "shares data"),
    !isSmall && apps.length > 1 && apps.length <= HUES && apps.map((app, at) => h(`span.dot.hue${at}`, app || "root")),
    h("span.hint", "Point at a unit to see ", h("b.out", "what it uses"), " and ", h("b.in", "what uses it")),
  );
  // On a phone the whole map fits, and is too small to tap.
  const names = data.units.map((unit) => link("a.chip", unitAddress(unit), unit.name));
  return h(
    "div.card.map",
    h("div.picture", isSmall ? boxMap(links) : ringMap(links, apps)),
    h("div.chips", names),
    legend,
  );
}
