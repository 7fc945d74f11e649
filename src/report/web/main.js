// The frame: navigation, addresses, the keyboard and the theme.

import { accessPage } from "./access.js";
import { capabilityPage, unitPage } from "./capability.js";
import { coveragePage } from "./coverage.js";
import { address, byId, figure, h, link } from "./dom.js";
import { entitiesPage, entityPage } from "./entities.js";
import { doubtsPage, driftPage, untestedPage } from "./findings.js";
import {
  blocksById,
  capabilitiesByName,
  data,
  entityNamed,
  features,
  operations,
  supporting,
  titleOf,
  uncertainties,
  untested,
} from "./model.js";
import { overviewPage } from "./overview.js";
import { routesPage } from "./routes.js";
import { searchPage } from "./search.js";
import { statesPage } from "./states.js";
import { restoreView, saveView } from "./view.js";
import { pageHead } from "./widgets.js";

const THEME_KEY = "specmine-theme";
/** Browsers refuse a page that writes its history too often. */
const SAVE_AFTER_MS = 400;

const main = byId("main");
const searchBox = /** @type {HTMLInputElement} */ (byId("search"));

/** The page's name and its arguments. */
function currentParts() {
  try {
    return location.hash.slice(2).split("?")[0].split("/").map(decodeURIComponent);
  } catch {
    return ["unknown"];
  }
}

/** @param {string} name @param {string} key @param {string} part @param {Capability | undefined} capability */
function pageOf(name, key, part, capability) {
  const entity = name === "entity" && entityNamed(key);
  const unit = name === "unit" && data.units.find((it) => it.key === key);
  if (capability) return capabilityPage(capability);
  if (unit) return unitPage(unit);
  if (name === "search" && key.trim()) return searchPage(key);
  if (name === "routes") return routesPage();
  if (name === "access") return accessPage(key);
  if (name === "entities") return entitiesPage();
  if (entity) return entityPage(entity);
  if (name === "states") return statesPage(key, part);
  if (name === "coverage") return coveragePage();
  if (name === "untested") return untestedPage();
  if (name === "uncertainties") return doubtsPage();
  if (name === "drift") return driftPage();
  if (name === "" || name === "search") return overviewPage();
  return [pageHead("Not in this report", "The link may come from a report of another revision. Try the search.")];
}

/** Scrolls to the block that the address names, and opens its scenario. @param {string} key @param {string} part */
function reveal(key, part) {
  const target = [...main.querySelectorAll("[data-key]")].find((it) => it.getAttribute("data-key") === key);
  const scenario = [...(target?.querySelectorAll("details") ?? [])].find((it) => it.dataset.part === part);
  if (scenario) scenario.open = true;
  target?.classList.add("target");
  if (target) (scenario ?? target).scrollIntoView();
  else scrollTo(0, 0);
  const first = /** @type {HTMLElement | null | undefined} */ ((scenario ?? target)?.querySelector("[data-stop]"));
  return first ?? main;
}

function show() {
  clearTimeout(saving);
  const [name, key = "", part = ""] = currentParts();
  const capability =
    name === "block"
      ? blocksById.get(key)?.capability
      : name === "capability"
        ? capabilitiesByName.get(key)
        : undefined;
  main.replaceChildren(h("div.page", pageOf(name, key, part, capability)));
  document.title = `${main.querySelector("h1")?.textContent} · specmine report`;
  const current = capability ? address("capability", capability.name) : address(name === "entity" ? "entities" : name);
  for (const item of byId("nav").querySelectorAll("a")) {
    item.ariaCurrent = item.getAttribute("href") === current ? "page" : null;
    if (item.ariaCurrent) item.scrollIntoView({ block: "nearest" });
  }
  searchBox.value = name === "search" ? key : "";
  const first = reveal(key, part);
  return restoreView() ? main : first;
}

let saving = 0;

function saveSoon() {
  clearTimeout(saving);
  saving = setTimeout(saveView, SAVE_AFTER_MS);
}

/** A whole search is one step in the history. */
function searchAsTyped() {
  const method = currentParts()[0] === "search" ? "replaceState" : "pushState";
  if (method === "pushState") saveView();
  history[method](null, "", address("search", searchBox.value));
  show();
}

/** @param {number} way */
function moveFocus(way) {
  const stops = /** @type {HTMLElement[]} */ ([...main.querySelectorAll("a[data-stop], summary[data-stop]")]);
  const at = stops.findIndex((it) => it === document.activeElement);
  const next = at < 0 ? stops.find((it) => it.getBoundingClientRect().top >= 0) : stops[at + way];
  next?.focus();
}

/** A browser may deny a local file its storage. @param {string} [theme] */
function storedTheme(theme) {
  try {
    if (theme) localStorage.setItem(THEME_KEY, theme);
    return localStorage.getItem(THEME_KEY);
  } catch {
    return null;
  }
}

function switchTheme() {
  const root = document.documentElement;
  root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
  storedTheme(root.dataset.theme);
}

/** @param {KeyboardEvent} event @returns {(() => void) | undefined} */
function actionOf({ key, target }) {
  if (target === searchBox) {
    if (key === "Enter") return () => /** @type {HTMLElement | null} */ (main.querySelector("a.hit"))?.click();
    return { ArrowDown: () => moveFocus(1), Escape: () => main.focus() }[key];
  }
  if (target instanceof HTMLInputElement) return undefined;
  const isOnHit = target instanceof Element && target.matches("a.hit");
  const way = { j: 1, k: -1, ...(isOnHit && { ArrowDown: 1, ArrowUp: -1 }) }[key];
  if (way) return () => moveFocus(way);
  return { "/": () => searchBox.select(), t: switchTheme }[key];
}

function drawNavigation() {
  const item = (/** @type {string} */ href, /** @type {string} */ name, /** @type {number | undefined} */ count) =>
    link("a", href, h("span", name), count !== undefined && h("span.count", figure(count)));
  const group = (/** @type {string} */ title, /** @type {Capability[]} */ all) =>
    all.length > 0 &&
    h(
      "div",
      h("h2", title),
      all.map((it) => item(address("capability", it.name), titleOf(it), it.blocks.length)),
    );
  byId("project").append(h("b", data.project), h("span", "specmine report"));
  byId("nav").append(
    item(address(""), "Overview", undefined),
    item(
      address("routes"),
      data.entries.length > 0 ? "Entry points" : "Routes",
      data.routes.length + data.entries.length,
    ),
    item(address("access"), "Access", operations.length),
    item(address("entities"), "Entities", data.entities.length),
    item(address("states"), "States", data.machines.length),
    item(address("untested"), "No test", untested.length),
    item(address("uncertainties"), "Uncertainties", uncertainties),
    item(address("coverage"), "Coverage", data.coverage.unread.length),
    item(address("drift"), "Drift", data.drift?.findings.length),
    h("div.capabilities", group("Capabilities", features), group("Supporting code", supporting)),
  );
}

const systemTheme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
document.documentElement.dataset.theme = storedTheme() ?? systemTheme;
history.scrollRestoration = "manual";
drawNavigation();
show();
addEventListener("hashchange", () => show().focus({ preventScroll: true }));
addEventListener("scroll", saveSoon);
addEventListener("click", (event) => event.target instanceof Element && event.target.closest("a") && saveView(), true);
addEventListener("toggle", saveSoon, true);
addEventListener("keydown", (event) => {
  const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : actionOf(event);
  if (action) event.preventDefault();
  action?.();
});
searchBox.addEventListener("input", searchAsTyped);
byId("theme").addEventListener("click", switchTheme);
byId("skip").addEventListener("click", () => main.focus());
