// What the reader has done to a page. Tabs and filters go in the address, so that it can be shared; the
// scroll position and what is open go in the history, so that Back finds them.

import { byId } from "./dom.js";

/** @typedef {{ scroll: number, rows: number[], open: number[] }} Seen */

/** The address changes a moment before its page is drawn. */
let drawnAt = location.hash;

const settings = () => new URLSearchParams(location.hash.split("?")[1]);
const lists = () => [...byId("main").querySelectorAll("[data-grows]")];
const folds = () => [...byId("main").querySelectorAll("details")];

/** @param {string} name */
export function setting(name) {
  return settings().get(name) ?? "";
}

/** @param {string} name @param {string} value */
export function remember(name, value) {
  const all = settings();
  if (value) all.set(name, value);
  else all.delete(name);
  moveAddress((location.hash.split("?")[0] || "#/") + (all.size > 0 ? `?${all}` : ""));
}

/** Changes the address of the page that is shown, with no step in the history. @param {string} href */
export function moveAddress(href) {
  history.replaceState(history.state, "", href);
  drawnAt = location.hash;
}

export function saveView() {
  if (drawnAt !== location.hash) return;
  /** @type {Seen} */
  const seen = {
    scroll: scrollY,
    rows: lists().map((list) => list.childElementCount),
    open: folds().flatMap((fold, at) => (fold.open ? [at] : [])),
  };
  history.replaceState(seen, "");
}

/** For a page that has just been drawn. Says whether this step of the history was seen before. */
export function restoreView() {
  drawnAt = location.hash;
  const seen = /** @type {Seen | null} */ (history.state);
  if (!seen) return false;
  lists().forEach((list, at) => list.dispatchEvent(new CustomEvent("grow", { detail: seen.rows[at] })));
  folds().forEach((fold, at) => {
    fold.open = seen.open.includes(at);
    // What it holds must be drawn before the page is scrolled.
    if (fold.open) fold.dispatchEvent(new Event("toggle"));
  });
  scrollTo(0, seen.scroll);
  return true;
}
