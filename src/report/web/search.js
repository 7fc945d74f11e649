// Search over names, sentences, routes, roles, entities, states, doubts and places in the code. Every word must match.

import { rolesIn } from "./access.js";
import { address, counted, h, link, plain } from "./dom.js";
import { allBlocks, allScenarios, data, gatesOf, operations, routeLabel, titleOf } from "./model.js";
import { placeOf } from "./source.js";
import { empty, growing, pageHead, stop } from "./widgets.js";

/** @typedef {{ kind: string, title: string, within: string, text: string, href: string, name: string, all: string }} Hit */

/** @type {Hit[] | undefined} */
let searchIndex;

/** @param {string} kind @param {string} title @param {string} within @param {string} text @param {string} href @param {string[]} unshown @returns {Hit} */
function hit(kind, title, within, text, href, unshown = []) {
  const all = plain([title, within, text, ...unshown].join(" ")).toLowerCase();
  return {
    kind,
    title: plain(title),
    within: plain(within),
    text: plain(text),
    href,
    name: plain(title).toLowerCase(),
    all,
  };
}

/** Among equal matches, the earlier comes first. */
function buildIndex() {
  const paths = (/** @type {Citation[]} */ citations) => citations.map(placeOf);
  return [
    ...data.capabilities.map((it) =>
      hit("Capability", titleOf(it), "", it.purpose, address("capability", it.name), [it.name]),
    ),
    ...allBlocks.map(({ capability, block }) =>
      hit(block.kind, block.name, titleOf(capability), block.description, address("block", block.id), [
        block.id,
        ...block.entities,
        ...block.entries,
        ...paths(block.evidence),
      ]),
    ),
    ...data.machines.map((it) =>
      hit("States", `${it.entity}.${it.field}`, "", it.states.join(", "), address("states", it.entity, it.field)),
    ),
    ...data.entities.map((it) =>
      hit("Entity", it.name, it.table ?? "", it.fields.join(", "), address("entity", it.name)),
    ),
    ...rolesIn(operations).map((role) => hit("Role", role, "", "", address("access", role))),
    ...data.routes.map((it) =>
      hit("Route", routeLabel(it), it.app, it.handler, it.block ? address("block", it.block) : address("routes"), [
        `${it.file}:${it.line}`,
        ...gatesOf(it.access),
      ]),
    ),
    ...allScenarios.map(({ block, scenario: it }) =>
      hit(
        "Scenario",
        it.name,
        block.name,
        `When ${it.when}, ${it.then.join(" and ")}.`,
        address("block", block.id, it.name),
        paths(it.evidence),
      ),
    ),
    ...data.capabilities.flatMap((it) =>
      it.uncertainties.map((note) => hit("Uncertainty", titleOf(it), "", note, address("uncertainties"))),
    ),
    ...data.doubts.map((it) => hit("Uncertainty", it.area, "", it.reason, address("uncertainties"))),
    ...data.gaps.map((it) => hit("Gap", `${it.file}:${it.line ?? 1}`, "", it.reason, address("uncertainties"))),
    ...data.coverage.unread.map(({ file, line, reason }) =>
      hit(
        "Not read",
        `${file}:${line}`,
        "",
        reason,
        `${address("coverage")}?q=${encodeURIComponent(`${file}:${line}`)}`,
      ),
    ),
  ];
}

/** @param {string} text @param {RegExp} words With one group, so that a split keeps the matches. */
function marked(text, words) {
  return text.split(words).map((piece, at) => (at % 2 ? h("mark", piece) : piece));
}

/** @param {string} query Not blank. */
export function searchPage(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const pattern = new RegExp(`(${words.map((word) => word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&")).join("|")})`, "i");
  // Words in the name count most; then the less else there is in the name, the better.
  const score = (/** @type {Hit} */ it) => {
    const inName = words.filter((word) => it.name.includes(word)).length;
    return inName && inName + (it.kind === "Scenario" ? 0 : 1 / it.name.length);
  };
  searchIndex ??= buildIndex();
  const hits = searchIndex
    .filter((it) => words.every((word) => it.all.includes(word)))
    .sort((a, b) => score(b) - score(a));
  const row = (/** @type {Hit} */ it) => {
    const title = h("span.name", marked(it.title, pattern), h("span.quiet", marked(it.within, pattern)));
    return stop(
      link(
        "a.hit",
        it.href,
        h("span.badge.neutral", it.kind),
        h("span.words", title, h("span.step", h("span", marked(it.text, pattern)))),
      ),
    );
  };
  return [
    pageHead("Search", `${counted(hits.length, "result")} for “${query}”`),
    hits.length > 0 ? growing(hits, row, h("div.card.hits")) : empty("Nothing holds all of those words."),
  ];
}
