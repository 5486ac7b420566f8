// Which part of the activated network is drawn, and in what order.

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
 * The nodes in columns from left to right, each from top to bottom. The suggestions keep their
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
    column.forEach((node, row) => heights.set(node.id, (row + 0.5) / column.length));
    return column;
  });
  const [recommended, tags, words, activated] = fromTheRight;
  return [activated, ...[words, tags].filter((column) => column.length), recommended];
}
