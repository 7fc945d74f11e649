// The pages of what needs a person: scenarios with no test, uncertainties and gaps, and drift.

import { address, commas, counted, figure, h, link, prose } from "./dom.js";
import { allBlocks, allScenarios, blockLink, data, titleOf, uncertainties, untested } from "./model.js";
import { excerpts, placeOf } from "./source.js";
import { empty, entryLabel, growing, pageHead, scenarioRow, sectionHead, sifted, step, stop } from "./widgets.js";

/** @param {typeof untested} rows */
function untestedCards(rows) {
  const wanted = new Set(rows.map((it) => it.scenario));
  const blocks = allBlocks.filter(({ block }) => block.scenarios.some((it) => wanted.has(it)));
  const card = (/** @type {(typeof blocks)[0]} */ { capability, block }) => {
    const title = h("h3", h("span.quiet", `${titleOf(capability)} / `), blockLink(block.id, block.name));
    const head = h("div.head", title, h("div.entries", block.entries.slice(0, 1).map(entryLabel)));
    return h("article.card.block", head, block.scenarios.filter((it) => wanted.has(it)).map(scenarioRow));
  };
  return growing(blocks, card, h("div"));
}

export function untestedPage() {
  const ofKind = (/** @type {Scenario["kind"][]} */ ...kinds) =>
    untested.filter((it) => kinds.includes(it.scenario.kind));
  const list = sifted(
    [
      ["All", untested],
      ["Outcomes", ofKind("Success", "Case", "Compensation")],
      ["Rejections", ofKind("Rejection")],
      ["Gates", ofKind("Gate")],
    ],
    ({ capability, block, scenario }) => [capability.name, block.name, ...block.entries, scenario.when].join(" "),
    untestedCards,
    "scenarios",
  );
  const lead = `For ${figure(untested.length)} of ${counted(allScenarios.length, "scenario")}, no test was found whose code shows that it exercises the scenario. No test was run, so this is not coverage.`;
  return [pageHead("Scenarios with no test", lead), list];
}

/** @template T @param {string} title @param {T[]} items @param {(item: T) => Node} draw */
function listSection(title, items, draw) {
  return items.length > 0 && h("section", sectionHead(title, items.length), growing(items, draw, h("ul.card.rows")));
}

export function doubtsPage() {
  const notes = data.capabilities.flatMap((capability) =>
    capability.uncertainties.map((note) => ({ capability, note })),
  );
  return [
    pageHead("Uncertainties and gaps", "What looks wrong or could not be worked out from the source."),
    uncertainties + data.gaps.length === 0 && empty("Nothing is uncertain, and every file was read."),
    listSection("In the rules", notes, ({ capability, note }) =>
      h("li", stop(link("a.over", address("capability", capability.name), titleOf(capability))), prose(note)),
    ),
    listSection("In the boundaries of units", data.doubts, (it) =>
      h("li", h("b.over", it.area), it.reason, " ", h("span.quiet", it.action)),
    ),
    listSection("Gaps: what could not be analysed", data.gaps, ({ file, line, reason }) =>
      h("li", h("span.place.over", line === null ? file : `${file}:${line}`), reason),
    ),
    listSection("Limits of this analysis", data.limitations, (text) => h("li", text)),
  ];
}

/** A sentence, with the words marked that another lacks. @param {string} text @param {string | null} other */
function contrasted(text, other) {
  const wordsOf = (/** @type {string} */ sentence) => sentence.split(/(`[^`]*`|\w+)/);
  const known = new Set(wordsOf(other ?? text));
  return wordsOf(text).flatMap((word, at) => (at % 2 && !known.has(word) ? [h("mark", prose(word))] : prose(word)));
}

/** @param {Finding} finding */
function findingCard({ kind, isError, scenario, was, now, affects, place }) {
  const [first, ...others] = affects.map(([id, name]) => blockLink(id, name));
  const title = h("h3", stop(first), scenario && h("span.quiet", ": ", prose(scenario)));
  return h(
    "article.card.block.finding",
    h("div.head", title, h(`span.badge.${isError ? "bad" : "warn"}`, kind)),
    h(
      "div.words",
      was && step("Spec", contrasted(was, now)),
      now && step(kind === "unreadable" ? "Cause" : "Code", contrasted(now, was)),
    ),
    others.length > 0 && h("p.quiet", "Also affects ", commas(others)),
    kind === "removed" ? h("p.place", placeOf(place)) : excerpts([place]),
  );
}

export function driftPage() {
  if (!data.drift) {
    const advice =
      "There are no specs to compare the code with. Write them with `specmine mine --all`, and run `specmine check` in CI.";
    return [pageHead("Drift", "Where the code has left its specs."), empty(prose(advice))];
  }
  const { specs, unmined, findings } = data.drift;
  const rest = unmined > 0 ? ` In no spec, and so not checked: ${counted(unmined, "behaviour")}.` : "";
  return [
    pageHead("Drift", `Where the code has left its ${counted(specs, "spec")}.${rest}`),
    findings.length > 0
      ? growing(findings, findingCard, h("div"))
      : empty("No drift: the code does what the specs say."),
  ];
}
