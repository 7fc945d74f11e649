// The page of state machines.

import { flowDiagram } from "./diagram.js";
import { address, clip, commas, figure, h, link, plain } from "./dom.js";
import { blockLink, data } from "./model.js";
import { empty, pageHead, shortPlace, sifted, stop, table } from "./widgets.js";

const MOST_NAMED = 3;
/** With more machines than this, the page is an index of them. */
const MOST_DRAWN = 3;

/** @param {Transition[]} transitions */
function operationLines(transitions) {
  const named = [...new Map(transitions.map((it) => [it.by, it])).values()];
  const shown = named.length > MOST_NAMED ? named.slice(0, MOST_NAMED - 1) : named;
  const lines = shown.map((it) => ({ text: clip(plain(it.by), 28), href: it.block && address("block", it.block) }));
  return shown === named ? lines : [...lines, { text: `and ${named.length - shown.length} more`, href: null }];
}

/** @param {Machine} machine @param {string[]} states Those that a transition touches. */
function stateDiagram({ entity, transitions }, states) {
  const marks = [
    ...(transitions.some((it) => it.initial) ? [{ text: "", style: "start" }] : []),
    ...(transitions.some((it) => !it.initial && it.from.length === 0) ? [{ text: "any state", style: "any" }] : []),
  ];
  const position = (/** @type {string} */ state) => marks.length + states.indexOf(state);
  /** @type {Map<string, { from: number, to: number, members: Transition[] }>} */
  const groups = new Map();
  for (const it of transitions) {
    const to = position(it.to);
    for (const from of it.initial ? [0] : it.from.length > 0 ? it.from.map(position) : [marks.length - 1]) {
      const group = groups.get(`${from} ${to}`) ?? { from, to, members: [] };
      group.members.push(it);
      groups.set(`${from} ${to}`, group);
    }
  }
  const edges = [...groups.values()].map(({ from, to, members }) => {
    return { from, to, style: marks[from]?.style === "any" ? "unchecked" : "", lines: operationLines(members) };
  });
  return flowDiagram(
    `States of ${entity}`,
    [...marks, ...states.map((it) => ({ text: clip(it, 32), style: "state" }))],
    edges,
  );
}

/** @param {Transition} it */
function transitionRow(it) {
  const from = it.initial
    ? h("i", "new")
    : it.from.length > 0
      ? commas(it.from.map((state) => h("code", state)))
      : h("i", "any state");
  return h(
    "tr",
    h("td", from),
    h("td", h("code", it.to)),
    h("td", blockLink(it.block, it.by)),
    h("td", shortPlace(it)),
  );
}

/** @param {Machine} machine */
function machineLink({ entity, field }) {
  return stop(link("a", address("states", entity, field), entity, h("span.quiet", `.${field}`)));
}

/** @param {Machine} machine */
export function machineSection(machine) {
  const touched = new Set(machine.transitions.flatMap((it) => [it.to, ...it.from]));
  const untouched = machine.states.filter((state) => !touched.has(state)).map((state) => h("code", state));
  const note =
    untouched.length > 0 && h("div.legend", h("span", "No transition was found to or from ", commas(untouched)));
  const picture = h(
    "div.picture",
    stateDiagram(
      machine,
      machine.states.filter((state) => touched.has(state)),
    ),
  );
  const rows = table(["From", "To", "By", "Source"], machine.transitions, transitionRow);
  return h("section.machine", h("h2", machineLink(machine)), h("div.card", picture, note), rows);
}

/** @param {Machine[]} machines */
function machineIndex(machines) {
  const row = (/** @type {Machine} */ it) =>
    h("tr", h("td", machineLink(it)), h("td", clip(it.states.join(", "), 140)), h("td", figure(it.transitions.length)));
  return sifted(
    [["All", machines]],
    (it) => [`${it.entity}.${it.field}`, ...it.states].join(" "),
    (kept) => table(["Field", "States", "Transitions"], kept, row),
    "machines",
  );
}

/** An empty name stands for any. @param {string} entity @param {string} field */
export function statesPage(entity, field) {
  const machines = data.machines.filter((it) => (!entity || it.entity === entity) && (!field || it.field === field));
  const content = machines.length > MOST_DRAWN && !field ? [machineIndex(machines)] : machines.map(machineSection);
  return [
    pageHead(
      "States",
      "How each entity's status changes, and by which operation. A dashed arrow is a change for which no check of the earlier state was found.",
    ),
    ...(machines.length > 0 ? content : [empty("No status transitions were found.")]),
  ];
}
