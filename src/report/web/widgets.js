// The pieces that several pages are made of.

import { commas, figure, h, prose, set, wrapping } from "./dom.js";
import { excerpts } from "./source.js";
import { remember, setting } from "./view.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {import("./dom.js").Leaf} Leaf */

const ROWS_AT_ONCE = 150;
const MOST_LISTED = 12;
const MOST_FILES = 4;
const TONES = { public: "warn", "signed-in": "neutral", privileged: "good", unknown: "bad" };

/** @param {Child} title @param {Child} lead */
export function pageHead(title, lead) {
  return h("header", h("h1", title), h("p.lead", lead));
}

/** @param {string} title @param {number} count */
export function sectionHead(title, count) {
  return h("h2", title, h("span.count", figure(count)));
}

/** @param {Child} text */
export function empty(text) {
  return h("p.empty", text);
}

/** `j` and `k` stop at it. @template {Element} T @param {T} element */
export function stop(element) {
  return set(element, { "data-stop": "" });
}

/**
 * Draws a long list a part at a time, as its end scrolls into view.
 * @template T @param {T[]} items @param {(item: T) => Node} draw @param {HTMLElement} list
 */
export function growing(items, draw, list, outer = list) {
  const more = h("button.more");
  const grow = () => {
    const drawn = list.childElementCount;
    list.append(...items.slice(drawn, drawn + ROWS_AT_ONCE).map(draw));
    more.textContent = `Show more (${figure(items.length - list.childElementCount)} left)`;
    if (list.childElementCount === items.length) more.remove();
  };
  const whole = h("div", outer, more);
  more.addEventListener("click", grow);
  set(list, { "data-grows": "" }).addEventListener("grow", (event) => {
    const wanted = Math.min(items.length, /** @type {CustomEvent<number>} */ (event).detail);
    while (list.childElementCount < wanted) grow();
  });
  new IntersectionObserver((seen) => seen.some((it) => it.isIntersecting) && grow(), { rootMargin: "600px" }).observe(
    more,
  );
  grow();
  return whole;
}

/** @template T @param {string[]} columns @param {T[]} items @param {(item: T) => Element} draw */
export function table(columns, items, draw) {
  const body = h("tbody");
  const head = h(
    "thead",
    h(
      "tr",
      columns.map((name) => h("th", name)),
    ),
  );
  // On a phone the head is hidden, and each cell says what it is.
  const labelled = (/** @type {T} */ item) => {
    const row = draw(item);
    [...row.children].forEach((cell, at) => set(cell, { "data-label": columns[at] }));
    return row;
  };
  return growing(items, labelled, body, h("div.card.scrolls", h("table", head, body)));
}

/** Its content is drawn only when it is opened. @param {Child[]} summary @param {() => Child} draw */
export function fold(summary, draw) {
  const details = h("details", stop(h("summary", ...summary)));
  details.addEventListener("toggle", () => details.append(h("div.sources", draw())), { once: true });
  return details;
}

/** @param {Child[]} summary @param {Citation[]} citations */
export function withSource(summary, citations) {
  return fold(summary, () => excerpts(citations));
}

/** @param {Access["level"]} level */
export function levelBadge(level) {
  return h(`span.badge.${TONES[level]}`, level);
}

/** Terms and their values; a term with none is left out. @param {[string, Leaf[]][]} rows */
export function facts(rows) {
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

/** @param {string} keyword @param {Child} sentence */
export function step(keyword, sentence) {
  return h("span.step", h("span.keyword", keyword), h("span", sentence));
}

/** @param {Scenario} scenario */
export function scenarioRow(scenario) {
  const isRefusal = scenario.kind === "Gate" || scenario.kind === "Rejection";
  const tone = isRefusal ? "bad" : scenario.kind === "Success" ? "good" : "neutral";
  const mark = scenario.status ?? { bad: "reject", good: "ok", neutral: "case" }[tone];
  const test = scenario.test && set(h("span.tested", "✓ tested"), { title: scenario.test });
  const summary = [
    h(`span.badge.${tone}`, String(mark)),
    h(
      "span.words",
      h("span.name", prose(scenario.name), test),
      step("When", prose(scenario.when)),
      scenario.then.map((outcome, at) => step(at ? "And" : "Then", prose(outcome))),
    ),
    h("span.opener", "Source"),
  ];
  const row = set(withSource(summary, scenario.evidence), { class: "scenario" });
  if (scenario.whole) row.append(h("p.test", "In full: ", prose(scenario.whole)));
  if (scenario.test) row.append(h("p.test", "Tested by ", h("code", scenario.test)));
  return row;
}

/** `POST /orders` or `job nightly`. @param {string} label */
export function entryLabel(label) {
  const [kind, ...rest] = label.split(" ");
  return h(
    "span.entry",
    set(h("span.method", kind), { "data-method": kind }),
    h("span.path", wrapping(rest.join(" "))),
  );
}

/** A path by its file's name, with the whole in a tooltip. @param {{ file: string, line: number }} place */
export function shortPlace({ file, line }) {
  return set(h("span.place", `${file.split("/").at(-1)}:${line}`), { title: `${file}:${line}` });
}

/**
 * Tabs and a filter above what they leave of some items. Both are kept in the address.
 * @template T
 * @param {[label: string, items: T[]][]} choices
 * @param {(item: T) => string} textOf What the filter looks in.
 * @param {(items: T[]) => Node} draw
 * @param {string} noun
 */
export function sifted(choices, textOf, draw, noun) {
  const content = h("div");
  const filter = /** @type {HTMLInputElement} */ (
    set(h("input"), { type: "search", placeholder: "Filter", "aria-label": `Filter the ${noun}`, value: setting("q") })
  );
  const buttons = choices.map(([label, items]) => h("button", `${label} ${figure(items.length)}`));
  const redraw = () => {
    const chosen = Math.max(
      0,
      choices.findIndex(([label]) => label === setting("tab")),
    );
    buttons.forEach((button, at) => set(button, { "aria-pressed": String(at === chosen) }));
    const words = filter.value.toLowerCase().split(" ");
    const kept = choices[chosen][1].filter((item) => {
      const text = textOf(item).toLowerCase();
      return words.every((word) => text.includes(word));
    });
    content.replaceChildren(kept.length > 0 ? draw(kept) : empty(`No ${noun} match.`));
  };
  const change = (/** @type {string} */ name, /** @type {string} */ value) => {
    remember(name, value);
    redraw();
  };
  buttons.forEach((button, at) => button.addEventListener("click", () => change("tab", at > 0 ? choices[at][0] : "")));
  filter.addEventListener("input", () => change("q", filter.value));
  redraw();
  return h("section", h("div.toolbar", h("div.tabs", buttons), filter), content);
}
