// Draws boxes and arrows as SVG.

import { svg } from "./dom.js";
import { layered } from "./layout.js";

/** @typedef {import("./layout.js").Box} Box */
/** @typedef {{ text: string, note?: string, style: string, href?: string, hint?: string }} Shape */
/** @typedef {{ from: number, to: number, style: string, lines: { text: string, href: string | null }[] }} Edge */

const MARGIN = 14;
const LINE_HEIGHT = 16;
const START_SIZE = 14;
const ARROW_SPACING = 16;
const ruler = document.createElement("canvas").getContext("2d");

/** @param {string} text @param {string} font */
function widthOf(text, font) {
  if (!ruler) return text.length * 8;
  ruler.font = `${font} ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text).width;
}

/** @param {Shape} shape */
function sizeOf({ text, note }) {
  if (!text) return { width: START_SIZE, height: START_SIZE };
  return { width: Math.max(widthOf(text, "600 13px"), widthOf(note ?? "", "12px"), 44) + 32, height: note ? 50 : 34 };
}

/** @param {number} x @param {number} y @param {number} degrees The way that it points; 0 is to the right. */
export function arrowHead(x, y, degrees) {
  return svg("path", {
    class: "head",
    d: "M0 0L-7 -3.6L-7 3.6Z",
    transform: `translate(${x} ${y}) rotate(${degrees})`,
  });
}

/** Where an arrow meets a node: arrows on one side of it are spread out. @param {Box} node @param {Box} next @param {number} nth */
function port(node, next, nth) {
  const peers = node.near.filter((box) => box.row === next.row).sort((a, b) => a.x - b.x);
  const spacing = Math.min(ARROW_SPACING, (node.width - START_SIZE) / peers.length);
  const x = node.x + (peers.indexOf(next) + nth - (peers.length - 1) / 2) * spacing;
  return [x, node.y + (Math.sign(next.row - node.row) * node.height) / 2];
}

/** @param {Box[]} path */
function arrowAlong(path) {
  const [from, to, between] = [path[0], path[path.length - 1], path.slice(1, -1)];
  const way = Math.sign(between[0].row - from.row);
  const passed = between
    .filter((box) => box.height > 0)
    .flatMap((box) => [-way, way].map((side) => [box.x, box.y + (side * box.height) / 2]));
  const isLoop = from === to;
  const turn = [-1, 1].map((side) => [between[0].x + side * 7, between[0].y]);
  const last = between[between.length - 1];
  const points = [port(from, between[0], 0), ...(isLoop ? turn : passed), port(to, last, Number(isLoop))];
  const [endX, endY] = points[points.length - 1];
  const entry = Math.sign(to.row - last.row);
  points[points.length - 1] = [endX, endY - entry * 2];
  const curves = points.slice(1).map(([x, y], at) => {
    const middle = (points[at][1] + y) / 2;
    return `C${points[at][0]} ${middle} ${x} ${middle} ${x} ${y}`;
  });
  return [
    svg("path", { class: "shaft", d: `M${points[0].join(" ")}${curves.join("")}` }),
    arrowHead(endX, endY, entry * 90),
  ];
}

/** @param {Edge} edge @param {Box} box */
function edgeLabel({ lines }, { x, y, width, height }) {
  const texts = lines.map(({ text, href }, at) => {
    const words = svg("text", { x, y: y - height / 2 + (at + 0.5) * LINE_HEIGHT }, text);
    return href ? svg("a", { href }, words) : words;
  });
  return svg("g", { class: "label" }, svg("rect", { x: x - width / 2, y: y - height / 2, width, height }), texts);
}

/** @param {Shape} shape @param {Box} box */
function nodeShape({ text, note, style, href, hint }, { x, y, width, height }) {
  return svg(
    href ? "a" : "g",
    { class: `node ${style}`, href: href ?? null },
    hint ? svg("title", {}, hint) : null,
    svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: note ? 9 : height / 2 }),
    svg("text", { x, y: note ? y - 8 : y }, text),
    note ? svg("text", { class: "note", x, y: y + 10 }, note) : null,
  );
}

/**
 * Pointing at a node, or giving it the focus, fades all but its own arrows and neighbours.
 * @param {SVGElement} picture @param {SVGElement[]} nodes @param {SVGElement[]} arrows @param {{ from: number, to: number }[]} ends
 */
export function lightOnFocus(picture, nodes, arrows, ends) {
  const light = (/** @type {number | null} */ chosen) => {
    const lit = new Set([chosen]);
    ends.forEach(({ from, to }, at) => {
      arrows[at].classList.toggle("out", from === chosen);
      arrows[at].classList.toggle("in", to === chosen);
      if (from === chosen || to === chosen) lit.add(from).add(to);
    });
    nodes.forEach((node, at) => node.classList.toggle("lit", lit.has(at)));
    picture.classList.toggle("focused", chosen !== null);
  };
  nodes.forEach((node, at) => {
    for (const event of ["pointerenter", "focus"]) node.addEventListener(event, () => light(at));
    for (const event of ["pointerleave", "blur"]) node.addEventListener(event, () => light(null));
  });
}

/** A shape with no text is a start mark. @param {string} title @param {Shape[]} shapes @param {Edge[]} edges */
export function flowDiagram(title, shapes, edges) {
  const labelled = edges.map(({ from, to, lines }) => {
    const width = Math.max(0, ...lines.map((line) => widthOf(line.text, "12px") + 8));
    return { from, to, label: { width, height: lines.length * LINE_HEIGHT } };
  });
  const layout = layered(shapes.map(sizeOf), labelled);
  const [width, height] = [layout.width + 2 * MARGIN, layout.height + 2 * MARGIN];
  const arrows = edges.map((edge, at) => {
    const { path, label } = layout.routes[at];
    return svg("g", { class: `arrow ${edge.style}` }, arrowAlong(path), edgeLabel(edge, label));
  });
  const nodes = shapes.map((shape, at) => nodeShape(shape, layout.nodes[at]));
  const viewBox = `${-MARGIN} ${-MARGIN} ${width} ${height}`;
  const picture = svg("svg", { class: "flow", role: "group", "aria-label": title, viewBox, width }, arrows, nodes);
  // Past this it scrolls, since smaller text cannot be read.
  picture.style.minWidth = `${width * 0.7}px`;
  lightOnFocus(picture, nodes, arrows, edges);
  return picture;
}
