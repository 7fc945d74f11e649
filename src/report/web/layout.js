// Lays a directed graph out in rows, top to bottom. Each arrow has a place for a label on its way.

/** @typedef {{ width: number, height: number }} Size */
/** @typedef {Size & { x: number, y: number, row: number, near: Box[] }} Box */
/** @typedef {{ from: number, to: number, label: Size }} Arrow */

const COLUMN_GAP = 30;
const ROW_GAP = 30;
const SWEEPS = 8;

/** An order of the nodes in which only the arrows that close a cycle point back. @param {number} count @param {Arrow[]} arrows */
function forwardOrder(count, arrows) {
  /** @type {number[]} */
  const finished = [];
  const seen = new Set();
  const visit = (/** @type {number} */ node) => {
    if (seen.has(node)) return;
    seen.add(node);
    for (const arrow of arrows) if (arrow.from === node) visit(arrow.to);
    finished.push(node);
  };
  for (let node = 0; node < count; node++) visit(node);
  return finished.reverse();
}

/** Nodes take the even rows, and labels the odd ones. @param {number} count @param {Arrow[]} arrows */
function rowsOf(count, arrows) {
  const order = forwardOrder(count, arrows);
  const rows = order.map(() => 0);
  const others = (/** @type {number} */ node) =>
    arrows.flatMap(({ from, to }) => (from === to ? [] : from === node ? [to] : to === node ? [from] : []));
  order.forEach((node, at) => {
    const above = others(node).filter((other) => order.indexOf(other) < at);
    rows[node] = Math.max(0, ...above.map((other) => rows[other] + 2));
  });
  // A node with nothing above it moves down to what it points at.
  for (const node of order.filter((it) => rows[it] === 0 && others(it).length > 0)) {
    rows[node] = Math.min(...others(node).map((other) => rows[other])) - 2;
  }
  return rows;
}

/** Puts each box as near to its neighbours as the order of the row allows. @param {Box[]} row @param {number} side */
function settle(row, side) {
  const wish = (/** @type {Box} */ box) => {
    const near = box.near.filter((other) => side === 0 || other.row === box.row + side);
    return near.length > 0 ? near.reduce((sum, other) => sum + other.x, 0) / near.length : box.x;
  };
  const wishes = new Map(row.map((box) => [box, wish(box)]));
  row.sort((a, b) => (wishes.get(a) ?? 0) - (wishes.get(b) ?? 0));
  // Boxes that would overlap are pooled, and the pool goes to the mean of their wishes.
  /** @type {{ sum: number, members: [Box, number][] }[]} */
  const pools = [];
  let edge = 0;
  for (const box of row) {
    const offset = edge + box.width / 2;
    edge += box.width + COLUMN_GAP;
    let pool = { sum: (wishes.get(box) ?? 0) - offset, members: /** @type {[Box, number][]} */ ([[box, offset]]) };
    for (
      let last = pools.at(-1);
      last && last.sum / last.members.length > pool.sum / pool.members.length;
      last = pools.at(-1)
    ) {
      pool = { sum: last.sum + pool.sum, members: [...last.members, ...pool.members] };
      pools.pop();
    }
    pools.push(pool);
  }
  for (const { sum, members } of pools) for (const [box, offset] of members) box.x = sum / members.length + offset;
}

/** The boxes that an arrow passes, from its start to its end. @param {Box} from @param {Box} to @param {Size} size */
function routeOf(from, to, size) {
  const length = Math.max(Math.abs(to.row - from.row), 2);
  const direction = to.row < from.row ? -1 : 1;
  const labelAt = 2 * Math.floor((length - 1) / 4);
  const between = Array.from({ length: length - 1 }, (_, at) => ({
    ...(at === labelAt ? size : { width: 0, height: 0 }),
    x: 0,
    y: 0,
    row: from.row + direction * (at + 1),
    near: /** @type {Box[]} */ ([]),
  }));
  const path = [from, ...between, to];
  path.slice(1).forEach((box, at) => {
    box.near.push(path[at]);
    path[at].near.push(box);
  });
  return { path, label: between[labelAt] };
}

/** Coordinates are those of each box's centre. @param {Size[]} sizes @param {Arrow[]} arrows */
export function layered(sizes, arrows) {
  /** @type {Box[]} */
  const nodes = rowsOf(sizes.length, arrows).map((row, at) => ({ ...sizes[at], x: 0, y: 0, row, near: [] }));
  const routes = arrows.map((arrow) => routeOf(nodes[arrow.from], nodes[arrow.to], arrow.label));
  const boxes = [...nodes, ...routes.flatMap(({ path }) => path.slice(1, -1))];
  const numbers = [...new Set(boxes.map((box) => box.row))].sort((a, b) => a - b);
  const rows = numbers.map((number) => boxes.filter((box) => box.row === number));
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    [...rows].reverse().forEach((row) => settle(row, 1));
    rows.forEach((row) => settle(row, -1));
  }
  rows.forEach((row) => settle(row, 0));
  let top = 0;
  for (const row of rows) {
    const height = Math.max(...row.map((box) => box.height));
    for (const box of row) Object.assign(box, { y: top + height / 2, height: box.width ? box.height : height });
    top += height + ROW_GAP;
  }
  const left = Math.min(...boxes.map((box) => box.x - box.width / 2));
  for (const box of boxes) box.x -= left;
  return { nodes, routes, width: Math.max(...boxes.map((box) => box.x + box.width / 2)), height: top - ROW_GAP };
}
