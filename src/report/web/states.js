// The page of state machines.

import { flowDiagram } from "./diagram.js";
import { address, clip, commas, h, link, plain, set } from "./dom.js";
import { blockLink, data } from "./model.js";
import { empty, pageHead, shortPlace, stop, table } from "./widgets.js";

const MOST_NAMED = 3;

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
function machineSection(machine) {
  const touched = new Set(machine.transitions.flatMap((it) => [it.to, ...it.from]));
  const untouched = machine.states.filter((state) => !touched.has(state)).map((state) => h("code", state));
  const title = stop(
    link("a", address("states", machine.entity), machine.entity, h("span.quiet", `.${machine.field}`)),
  );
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
  return set(h("section.machine", h("h2", title), h("div.card", picture, note), rows), { "data-key": machine.entity });
}

export function statesPage() {
  return [
    pageHead(
      "States",
      "How each entity's status changes, and by which operation. A dashed arrow is a change for which no check of the earlier state was found.",
    ),
    ...(data.machines.length > 0 ? data.machines.map(machineSection) : [empty("No status transitions were found.")]),
  ];
}
