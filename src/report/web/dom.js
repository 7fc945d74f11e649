// Builds elements. Strings only ever become text nodes, so repository text cannot become markup.

/** @typedef {Node | string | null | false} Leaf */
/** @typedef {Leaf | Leaf[]} Child */
/** @typedef {Record<string, string | number | null>} Attributes */

/** @param {Element} element @param {Attributes} attributes @param {Child[]} children */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null) element.setAttribute(name, String(value));
  }
  for (const child of children.flat()) if (child) element.append(child);
}

/** @param {string} selector A tag and its classes, as `div.card`. @param {Child[]} children */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  fill(element, { class: classes.join(" ") || null }, children);
  return element;
}

/** @template {Element} T @param {T} element @param {Attributes} attributes */
export function set(element, attributes) {
  fill(element, attributes, []);
  return element;
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  fill(element, attributes, children);
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** The address of a page. @param {(string | number)[]} parts */
export function address(...parts) {
  return `#/${parts.map(encodeURIComponent).join("/")}`;
}

/** @param {string} selector @param {string} href @param {Child[]} children */
export function link(selector, href, ...children) {
  return set(h(selector, ...children), { href });
}

/** A mined sentence, whose only markup is code spans. @param {string} text */
export function prose(text) {
  return text.split("`").map((piece, at) => (at % 2 ? h("code", piece) : piece));
}

/** @param {string} text */
export function plain(text) {
  return text.replaceAll("`", "");
}

/** @param {string} text @param {number} longest */
export function clip(text, longest) {
  const letters = [...text];
  return letters.length > longest ? `${letters.slice(0, longest - 1).join("")}…` : text;
}

/** A path or a dotted name, which may wrap before each of its parts. @param {string} text */
export function wrapping(text) {
  return text.split(/(?=[/.])|(?<=_)/).flatMap((part, at) => (at > 0 ? [h("wbr"), part] : [part]));
}

/** @param {number} count */
export function figure(count) {
  return count.toLocaleString("en");
}

/** @param {number} count @param {string} one */
export function counted(count, one, many = `${one}s`) {
  return `${figure(count)} ${count === 1 ? one : many}`;
}

/** @param {Leaf[]} items */
export function commas(items) {
  return items.flatMap((item, at) => (at ? [", ", item] : [item]));
}
