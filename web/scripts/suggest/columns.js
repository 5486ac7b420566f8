// Which part of the activated network is drawn, and in what order.

const LEAST_GAP = 0.14; // of the picture's height, where a column has room for that

/** The main paths, and every path to the chosen tag. */
export function drawnPart({ nodes, edges }, chosen) {
  const kept = edges.filter(({ main, tags }) => main || tags.includes(chosen));
  const ends = new Set(kept.flatMap(({ source, target }) => [source, target]));
  return {
    nodes: nodes.filter(({ id, state }) => ends.has(id) || state === "recommended"),
    edges: kept,
  };
}

/**
 * The nodes in columns from left to right, each with its `height` from 0 to 1. The suggestions keep their
 * ranking. Each other node goes level with those that it leads to, and most of all the strongest.
 */
export function columns({ nodes, edges }) {
  const heights = new Map();

  function level(node) {
    const ends = edges.filter(({ source, target }) => source === node.id && heights.has(target));
    const total = (value) => ends.reduce((sum, edge) => sum + value(edge) * edge.strength, 0);
    return total(({ target }) => heights.get(target)) / (total(() => 1) || 1);
  }

  const stages = [
    ({ state }) => state === "recommended",
    ({ state, kind }) => state === "expanded" && kind === "tag",
    ({ state, kind }) => state === "expanded" && kind === "word",
    ({ state }) => state === "activated",
  ];
  const fromTheRight = stages.map((isIn) => {
    const column = nodes.filter(isIn).sort((one, other) => level(one) - level(other));
    const rank = (_, row) => (row + 0.5) / column.length;
    const places = isIn === stages[0] ? column.map(rank) : keptApart(column.map(level));
    column.forEach((node, row) => heights.set(node.id, places[row]));
    return column.map((node, row) => ({ ...node, height: places[row] }));
  });
  const [recommended, tags, words, activated] = fromTheRight;
  return [activated, ...[words, tags].filter((column) => column.length), recommended];
}

/** Rising heights, moved just enough to leave gaps: half way between pushing down and pushing up. */
function keptApart(wanted) {
  const gap = Math.min(1 / wanted.length, LEAST_GAP);
  const closed = wanted.map((height, row) => height - row * gap);
  return closed.map((_, row) => {
    const top = (Math.max(...closed.slice(0, row + 1)) + Math.min(...closed.slice(row))) / 2;
    return Math.min(Math.max(top, gap / 2), 1 - (wanted.length - 0.5) * gap) + row * gap;
  });
}
