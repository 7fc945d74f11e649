// Source lines, with the cited ones marked.

import { h } from "./dom.js";
import { data } from "./model.js";

const KEYWORDS =
  "and|assert|async|await|case|catch|class|const|def|defer|elif|else|except|export|false|finally|fn|for|func|" +
  "function|if|impl|in|is|let|match|new|nil|not|null|or|private|pub|public|raise|return|self|static|switch|this|" +
  "throw|true|try|var|while|False|None|True";
const TOKENS = new RegExp(
  `("(?:\\\\.|[^"\\\\])*"|(?<![&<\\w])'(?:\\\\.|[^'\\\\])*')|((?<!\\S)(?://|# ).*)|\\b(${KEYWORDS})\\b|\\b(\\d[\\d_.]*)\\b`,
  "g",
);
const TOKEN_CLASSES = ["string", "comment", "keyword", "number"];

/** @param {string} text */
function coloured(text) {
  const pieces = [];
  let done = 0;
  for (const match of text.matchAll(TOKENS)) {
    const kind = TOKEN_CLASSES[match.slice(1).findIndex(Boolean)];
    pieces.push(text.slice(done, match.index), h(`span.${kind}`, match[0]));
    done = match.index + match[0].length;
  }
  return [...pieces, text.slice(done)];
}

/** @param {Citation} citation */
export function placeOf(citation) {
  return `${data.files[citation.file].path}:${citation.line}`;
}

/** @param {Citation[]} citations All in one file. */
function excerpt(citations) {
  const { lines } = data.files[citations[0].file];
  const cited = new Set(citations.map((it) => it.line));
  const spans = citations.flatMap(({ shown: [first, last] }) =>
    Array.from({ length: last - first + 1 }, (_, at) => first + at),
  );
  const held = new Set(spans.filter((number) => lines[number] !== undefined));
  const isBlankEdge = (/** @type {number} */ number) =>
    !lines[number] && !(held.has(number - 1) && held.has(number + 1));
  const numbers = [...held].filter((number) => !isBlankEdge(number)).sort((a, b) => a - b);
  const indents = numbers.map((number) => (lines[number] ?? "").search(/\S/)).filter((indent) => indent >= 0);
  const shared = Math.min(...indents);
  const rows = numbers.map((number, at) => {
    const row = h("span.row", h("span.line", String(number)), coloured((lines[number] ?? "").slice(shared)));
    row.classList.toggle("cited", cited.has(number));
    row.classList.toggle("apart", at > 0 && numbers[at - 1] !== number - 1);
    return row;
  });
  return h("figure.source", h("figcaption", placeOf(citations[0])), rows.length > 0 && h("pre", rows));
}

/** One excerpt for each file. @param {Citation[]} citations */
export function excerpts(citations) {
  const files = [...new Set(citations.map((it) => it.file))];
  return files.map((file) => excerpt(citations.filter((it) => it.file === file)));
}
