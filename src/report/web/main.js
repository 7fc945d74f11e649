// The frame: navigation, addresses, the keyboard and the theme.

import { capabilityPage, unitPage } from "./capability.js";
import { address, byId, figure, h, link } from "./dom.js";
import { doubtsPage, driftPage, untestedPage } from "./findings.js";
import {
  blocksById,
  capabilitiesByName,
  data,
  features,
  supporting,
  titleOf,
  uncertainties,
  untested,
} from "./model.js";
import { overviewPage } from "./overview.js";
import { routesPage } from "./routes.js";
import { searchPage } from "./search.js";
import { statesPage } from "./states.js";
import { pageHead } from "./widgets.js";

const main = byId("main");
const searchBox = /** @type {HTMLInputElement} */ (byId("search"));

/** The page's name and its arguments. */
function currentParts() {
  try {
    return location.hash.slice(2).split("/").map(decodeURIComponent);
  } catch {
    return ["unknown"];
  }
}

/** @param {string} name @param {string} key @param {Capability | undefined} capability */
function pageOf(name, key, capability) {
  const unit = name === "unit" && data.units.find((it) => it.key === key);
  if (capability) return capabilityPage(capability);
  if (unit) return unitPage(unit);
  if (name === "search" && key.trim()) return searchPage(key);
  if (name === "routes") return routesPage(key);
  if (name === "states") return statesPage();
  if (name === "untested") return untestedPage();
  if (name === "uncertainties") return doubtsPage();
  if (name === "drift") return driftPage();
  if (name === "" || name === "search") return overviewPage();
  return [pageHead("Not in this report", "The link may come from a report of another revision. Try the search.")];
}

/** Scrolls to the block or machine that the address names, and opens its scenario. @param {string} key @param {string} part */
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
  const [name, key = "", part = ""] = currentParts();
  const capability =
    name === "block"
      ? blocksById.get(key)?.capability
      : name === "capability"
        ? capabilitiesByName.get(key)
        : undefined;
  main.replaceChildren(h("div.page", pageOf(name, key, capability)));
  document.title = `${main.querySelector("h1")?.textContent} · specmine report`;
  const current = capability ? address("capability", capability.name) : address(name);
  for (const item of byId("nav").querySelectorAll("a")) {
    item.ariaCurrent = item.getAttribute("href") === current ? "page" : null;
    if (item.ariaCurrent) item.scrollIntoView({ block: "nearest" });
  }
  searchBox.value = name === "search" ? key : "";
  return reveal(key, part);
}

/** A whole search is one step in the history. */
function searchAsTyped() {
  const method = currentParts()[0] === "search" ? "replaceState" : "pushState";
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

function switchTheme() {
  const root = document.documentElement;
  root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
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
    item(address("states"), "States", data.machines.length),
    item(address("untested"), "No test", untested.length),
    item(address("uncertainties"), "Uncertainties", uncertainties),
    item(address("drift"), "Drift", data.drift?.findings.length),
    h("div.capabilities", group("Capabilities", features), group("Supporting code", supporting)),
  );
}

if (matchMedia("(prefers-color-scheme: dark)").matches) switchTheme();
drawNavigation();
show();
addEventListener("hashchange", () => show().focus({ preventScroll: true }));
addEventListener("keydown", (event) => {
  const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : actionOf(event);
  if (action) event.preventDefault();
  action?.();
});
searchBox.addEventListener("input", searchAsTyped);
byId("theme").addEventListener("click", switchTheme);
byId("skip").addEventListener("click", () => main.focus());
