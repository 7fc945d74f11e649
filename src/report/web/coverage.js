// The page of what was not understood.

import { commas, figure, h, prose, wrapping } from "./dom.js";
import { blockLink, blocksById, data } from "./model.js";
import { empty, pageHead, sectionHead, sifted, table } from "./widgets.js";

/** @typedef {Coverage["unread"][0]} Unread */

const MOST_AFFECTED = 3;
const UNREAD_KINDS = {
  route: "Routes",
  gate: "Gates",
  rejection: "Rejections",
  write: "Writes",
  cut: "Cut short",
  call: "Calls",
};

/** @param {Unread} it */
function unreadRow({ reason, file, line, affects }) {
  const named = affects.slice(0, MOST_AFFECTED).map((id) => blockLink(id, blocksById.get(id)?.block.name ?? id));
  const rest = affects.length > MOST_AFFECTED && ` and ${figure(affects.length - MOST_AFFECTED)} more`;
  const place = h("span.place.path", wrapping(`${file}:${line}`));
  return h("tr", h("td", place), h("td", prose(reason)), h("td", commas(named), rest));
}

export function coveragePage() {
  const { understood, unread, libraries } = data.coverage;
  const tiles = Object.entries(understood).map(([name, { found, of }]) =>
    h(
      "div.card.tile",
      h(`span.figure.${found < of ? "warn" : "good"}`, figure(found)),
      h("span.quiet", `of ${figure(of)} ${name} understood`),
    ),
  );
  /** @type {[string, Unread[]][]} */
  const kinds = Object.entries(UNREAD_KINDS).map(([kind, label]) => [label, unread.filter((it) => it.kind === kind)]);
  const list = sifted(
    [["All", unread], ...kinds.filter(([, some]) => some.length > 0)],
    (it) => [`${it.file}:${it.line}`, it.reason, ...it.affects].join(" "),
    (rows) => table(["Where", "Why", "Affects"], rows, unreadRow),
    "places",
  );
  const libraryRow = (/** @type {Coverage["libraries"][0]} */ it) =>
    h("tr", h("td", h("code", it.name)), h("td", figure(it.calls)), h("td", figure(it.operations)));
  return [
    pageHead("Coverage", "What could not be read in the code that entry points reach, and so may be missing here."),
    h("div.tiles.figures", tiles),
    sectionHead("Not understood", unread.length),
    unread.length > 0 ? list : empty("Nothing."),
    libraries.length > 0 &&
      h(
        "section",
        sectionHead("Libraries with no model", libraries.length),
        table(["Library", "Calls", "Operations"], libraries, libraryRow),
      ),
  ];
}
