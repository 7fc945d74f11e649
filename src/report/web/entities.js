// The list of stored entities, and the page of one.

import { address, figure, h, link, prose, wrapping } from "./dom.js";
import { data, entityLink, entityNamed } from "./model.js";
import { entryLink } from "./routes.js";
import { machineSection } from "./states.js";
import { empty, facts, pageHead, sectionHead, shortPlace, sifted, stop, table } from "./widgets.js";

const ON_DELETE = { cascade: "is deleted too", clear: "loses the reference", refuse: "prevents it" };

/** @param {Entity} entity */
function entityRow({ name, table, fields, relations, dependents, writers }) {
  const counts = [fields.length, relations.length + dependents.length, new Set(writers.map((it) => it.id)).size];
  return h(
    "tr",
    h("td", stop(link("a", address("entity", name), name))),
    h("td", table !== null && h("span.place", table)),
    counts.map((count) => h("td", figure(count))),
  );
}

export function entitiesPage() {
  const list = sifted(
    [
      ["All", data.entities],
      ["No writer found", data.entities.filter((it) => it.writers.length === 0)],
    ],
    (it) => [it.name, it.table, ...it.fields].join(" "),
    (entities) => table(["Entity", "Table", "Fields", "Relations", "Written by"], entities, entityRow),
    "entities",
  );
  return [
    pageHead("Entities", "What is stored, and how many operations write it."),
    data.entities.length > 0 ? list : empty("No stored entities were found."),
  ];
}

/** @param {Entity["writers"][0]} it */
function writerRow(it) {
  return h(
    "tr",
    h("td", entryLink(it.id, it.operation)),
    h("td", h(`span.badge.${it.change === "delete" ? "bad" : "neutral"}`, it.change)),
    h("td.fields", it.fields.join(", ")),
    h("td", shortPlace(it)),
  );
}

/** @param {Relation} it */
function relationRow({ from, field, to, onDelete }) {
  const outcome = `${from} ${ON_DELETE[onDelete]}`;
  return h("tr", h("td", entityLink(from), h("span.quiet", `.${field}`)), h("td", entityLink(to)), h("td", outcome));
}

/** @param {Entity} entity */
export function entityPage(entity) {
  const { name, fields, writers, constraints } = entity;
  const relations = [...entity.relations, ...entity.dependents.filter((it) => it.from !== name)];
  const rules = constraints.map((it) => h("li", prose(it)));
  return [
    pageHead(name, entity.table === null ? "A stored entity." : ["Stored in ", h("code", entity.table), "."]),
    facts([
      ["Declared in", entity.file === null ? [] : [h("span.place", wrapping(entity.file))]],
      fields.length > 0
        ? ["Fields", fields]
        : ["Fields written", [...new Set(writers.flatMap((it) => it.fields))].sort()],
    ]),
    h(
      "section",
      sectionHead("Writers", writers.length),
      writers.length > 0
        ? table(["Operation", "Change", "Fields", "Source"], writers, writerRow)
        : empty("No operation was seen to write it."),
    ),
    relations.length > 0 &&
      h(
        "section",
        sectionHead("Relations", relations.length),
        table(["From", "To", "When that is deleted"], relations, relationRow),
      ),
    rules.length > 0 && h("section", sectionHead("Constraints", rules.length), h("ul.card.rows", rules)),
    ...data.machines.filter((it) => entityNamed(it.entity) === entity).map(machineSection),
  ];
}
