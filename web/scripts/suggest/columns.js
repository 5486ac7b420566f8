// The order of the activated network's nodes. It follows the post and the ranking, so it is steady.

const KIND_ORDER = ["word", "phrase", "tag", "text", "url", "site"];

/** The nodes in columns from left to right, each from top to bottom. */
export function columns({ nodes, edges }, post) {
  const inState = (state) => nodes.filter((node) => node.state === state);
  const [activated, expanded, recommended] = ["activated", "expanded", "recommended"].map(inState);

  const written = [post.title, post.text.slice(0, 20_000), post.url].join("\n").toLowerCase();
  const placeInPost = (node) => written.indexOf(node.label.toLowerCase()) >>> 0;
  const kindRank = (node) => KIND_ORDER.indexOf(node.kind) >>> 0;
  activated.sort(
    (one, other) =>
      kindRank(one) - kindRank(other) ||
      placeInPost(one) - placeInPost(other) ||
      one.id.localeCompare(other.id),
  );

  const heights = new Map();
  const settle = (column) =>
    column.forEach((node, row) => heights.set(node.id, (row + 0.5) / column.length));
  [activated, recommended].forEach(settle);

  // A node on the way goes level with its neighbours, which spares most crossings.
  function level(node) {
    const ends = edges.flatMap(({ source, target }) =>
      source === node.id ? [target] : target === node.id ? [source] : [],
    );
    const known = ends.filter((id) => heights.has(id)).map((id) => heights.get(id));
    return known.reduce((sum, height) => sum + height, 0) / (known.length || 1);
  }
  const between = ["word", "tag"].map((kind) => {
    const column = expanded
      .filter((node) => node.kind === kind)
      .sort((one, other) => level(one) - level(other));
    settle(column);
    return column;
  });
  return [activated, ...between.filter((column) => column.length), recommended];
}
