// The course of an edge. It goes between the nodes of the columns that it passes, never behind one.

import { NODE_HEIGHT } from "../parts/graph.js";

const CLEARANCE = NODE_HEIGHT / 2 + 5;

/** An SVG path between two nodes of { at: [x, y], width, column }. `stacks` has every column's. */
export function route(from, to, stacks, offset) {
  const [start, end] = [span(stacks[from.column])[1], span(stacks[to.column])[0]];
  const stretches = [[from.at[0] + from.width / 2, start, from.at[1]]];
  const [top, bottom] = [Math.min(from.at[1], to.at[1]), Math.max(from.at[1], to.at[1])];
  const isInTheWay = ({ at: [, y] }) => top - CLEARANCE < y && y < bottom + CLEARANCE + offset;
  const passed = stacks.slice(from.column + 1, to.column).filter((stack) => stack.some(isInTheWay));
  for (const stack of passed) {
    const [left, right] = span(stack);
    const share = ((left + right) / 2 - start) / (end - start);
    const straight = from.at[1] + (to.at[1] - from.at[1]) * share + offset;
    stretches.push([
      left,
      right,
      intoGap(
        straight,
        stack.map((node) => node.at[1]),
      ),
    ]);
  }
  stretches.push([end, to.at[0] - to.width / 2, to.at[1]]);

  const sag = stretches.length === 2 ? offset : 0;
  const parts = stretches.map(([left, right, y], index) => {
    if (!index) return `M${left} ${y}H${right}`;
    const [, before, yBefore] = stretches[index - 1];
    const middle = (before + left) / 2;
    return `C${middle} ${yBefore + sag} ${middle} ${y + sag} ${left} ${y}H${right}`;
  });
  return parts.join("");
}

function span(stack) {
  const sides = stack.flatMap(({ at: [x], width }) => [x - width / 2, x + width / 2]);
  return [Math.min(...sides), Math.max(...sides)];
}

/** Squeezes a height into the gap that it falls in, so edges keep their order and stay apart. */
function intoGap(y, rows) {
  const above = Math.max(...rows.filter((row) => row < y));
  const below = Math.min(...rows.filter((row) => row >= y));
  if (above === -Infinity) return below - CLEARANCE - (below - y) * 0.7;
  if (below === Infinity) return above + CLEARANCE + (y - above) * 0.7;
  return above + CLEARANCE + ((y - above) / (below - above)) * (below - above - 2 * CLEARANCE);
}
