// The pieces that several pages are made of.

import { figure, h, prose, set, wrapping } from "./dom.js";
import { excerpts } from "./source.js";

/** @typedef {import("./dom.js").Child} Child */

const ROWS_AT_ONCE = 150;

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
  new IntersectionObserver((seen) => seen.some((it) => it.isIntersecting) && grow(), { rootMargin: "600px" }).observe(
    more,
  );
  grow();
  return whole;
}

/** @template T @param {string[]} columns @param {T[]} items @param {(item: T) => Node} draw */
export function table(columns, items, draw) {
  const body = h("tbody");
  const head = h(
    "thead",
    h(
      "tr",
      columns.map((name) => h("th", name)),
    ),
  );
  return growing(items, draw, body, h("div.card.scrolls", h("table", head, body)));
}

/** Opens to the source lines, which are drawn only then. @param {Child[]} summary @param {Citation[]} citations */
export function withSource(summary, citations) {
  const details = h("details", stop(h("summary", ...summary)));
  details.addEventListener("toggle", () => details.append(h("div.sources", excerpts(citations))), { once: true });
  return details;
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

/** A path by its file's name, with the whole in a tooltip. @param {Served} place */
export function shortPlace({ file, line }) {
  return set(h("span.place", `${file.split("/").at(-1)}:${line}`), { title: `${file}:${line}` });
}

/**
 * A row of choices above the content of the chosen one.
 * @param {[label: string, draw: () => Node][]} choices @param {number} first
 */
export function tabs(choices, first = 0) {
  const content = h("div");
  const buttons = choices.map(([label]) => h("button", label));
  const choose = (/** @type {number} */ chosen) => {
    buttons.forEach((button, at) => set(button, { "aria-pressed": String(at === chosen) }));
    content.replaceChildren(choices[chosen][1]());
  };
  buttons.forEach((button, at) => button.addEventListener("click", () => choose(at)));
  choose(first);
  return { bar: h("div.tabs", buttons), content };
}
