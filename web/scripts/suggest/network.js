// Draws the activated network from left to right. Nodes that stay glide to their new places.

import { fill, h, set, svg } from "../dom.js";
import {
  describe,
  EDGE_NAMES,
  edgeSample,
  edgeShape,
  edgeWidths,
  light,
  nodeShapes,
  trace,
} from "../parts/graph.js";
import { number, plural } from "../words.js";
import { columns, drawnPart } from "./columns.js";
import { route } from "./routes.js";

const [LEAST_HEIGHT, MOST_HEIGHT, BELOW_PICTURE] = [320, 520, 84];
const [LEAST_ROW, LEAST_COLUMN] = [30, 130];
const GLIDE_MS = 220;
const STATE_NAMES = { activated: "in the post", expanded: "on the way", recommended: "suggested" };
const UNCAPTIONED = ["word", "tag", "phrase", "time", "collection"];

export function networkPicture(onChoose, signal) {
  const [edgeLayer, nodeLayer] = [svg("g"), svg("g")];
  const picture = svg("svg.graph.network", { role: "img" }, edgeLayer, nodeLayer);
  const frame = h("div", picture);
  const legend = h("ul.legend");
  let [nodes, stacks, edges] = [new Map(), [], []];
  let [shown, drawnWidth, animation] = [null, 0, 0];

  function draw(whole, chosen) {
    shown = [whole, chosen];
    const answer = { ...whole, ...drawnPart(whole, chosen) };
    const order = columns(answer);
    drawnWidth = frame.clientWidth;
    const width = Math.max(drawnWidth, order.length * LEAST_COLUMN);
    const room = roomInWindow();
    const height = Math.max(room, ...order.map((column) => column.length * LEAST_ROW));
    const label = `${plural(answer.edges.length, "edge")} that lead to ${plural(answer.suggestions.length, "tag")}`;
    set(picture, {
      width: "100%",
      height: Math.min(room, (height * drawnWidth) / width),
      viewBox: `0 0 ${width} ${height}`,
      "aria-label": label,
    });

    const before = nodes;
    stacks = placed(order, width, height, answer);
    nodes = new Map(stacks.flat().map((node) => [node.data.id, node]));
    const widthOf = edgeWidths(whole.edges);
    edges = answer.edges.map((data) => ({
      data,
      element: edgeElement(data, widthOf(data.weight)),
    }));
    for (const [id, node] of nodes) {
      node.from = before.get(id)?.at ?? node.to;
      node.element.classList.toggle("arriving", !before.has(id));
    }
    fill(
      nodeLayer,
      [...nodes.values()].map(({ element }) => element),
    );
    fill(
      edgeLayer,
      edges.map(({ element }) => element),
    );
    fill(legend, legendItems(answer, whole));
    lightTag(chosen);
    glide();
  }

  /** The height down to the window's edge. Where the picture is below that edge, a usual one. */
  function roomInWindow() {
    const top = frame.getBoundingClientRect().top + scrollY;
    return Math.min(Math.max(innerHeight - top - BELOW_PICTURE, LEAST_HEIGHT), MOST_HEIGHT);
  }

  /** The columns stand equally far apart, and the outer two are flush on their inner sides. */
  function placed(order, width, height, { suggestions }) {
    const widest = Math.min((0.82 * width) / order.length, 200);
    const drawn = order.map((column) =>
      column.map((data) => nodeElement(data, widest, suggestions)),
    );
    const rooms = drawn.map((stack) => Math.max(0, ...stack.map((node) => node.width)));
    const sum = (lengths) => lengths.reduce((total, length) => total + length, 0);
    const gap = (width - 2 - sum(rooms)) / (order.length - 1);
    return drawn.map((stack, column) => {
      const left = 1 + sum(rooms.slice(0, column)) + column * gap;
      const lean = column === 0 ? 1 : column === order.length - 1 ? 0 : 0.5;
      return stack.map((node) => {
        const x = left + node.width / 2 + lean * (rooms[column] - node.width);
        return { ...node, column, to: [x, height * node.data.height] };
      });
    });
  }

  function nodeElement(data, widest, suggestions) {
    const { label, kind, state } = data;
    const caption = UNCAPTIONED.includes(kind) ? "" : kind;
    const { width, shapes } = nodeShapes({
      label: shortLabel(data),
      isTag: kind === "tag",
      caption,
      widest,
      longest: 30,
    });
    const element = svg(
      `g.node.${state}`,
      { "data-id": data.id, "data-kind": kind },
      svg("title", describe({ kind, name: label })),
      shapes,
    );
    if (state === "recommended") {
      set(element, { onclick: () => onChoose(label) });
      element.classList.toggle(
        "new",
        suggestions.some((found) => found.new && found.tag === label),
      );
    }
    return { data, element, width };
  }

  function edgeElement({ edge, source, target, weight, count, strength }, width) {
    const ends = [source, target]
      .map((id) => nodes.get(id).data)
      .map(({ kind, label }) => ({ kind, name: label }));
    const counts = count ? `${number(weight)} of ${plural(count, "post")}` : "a new tag";
    const attributes = {
      "--width": width,
      "--strength": Math.sqrt(Math.min(strength, 1)),
      "data-source": source,
      "data-target": target,
    };
    const isClue = edge === "CLUE_TO_TAG";
    const tooltip = `${isClue ? "A clue from" : "From"} ${ends.map(describe).join(" to ")}: ${counts}`;
    const hasPosts =
      !isClue && weight > 0 && ends.every(({ kind }) => ["word", "tag"].includes(kind));
    return edgeShape(edge, attributes, tooltip, hasPosts && ends);
  }

  function glide() {
    cancelAnimationFrame(animation);
    const began = performance.now();
    const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const step = () => {
      const done = isStill ? 1 : Math.min((performance.now() - began) / GLIDE_MS, 1);
      move(1 - (1 - done) ** 3);
      if (done < 1) animation = requestAnimationFrame(step);
    };
    step();
  }

  function move(share) {
    for (const node of nodes.values()) {
      node.at = node.from.map((from, axis) => from + (node.to[axis] - from) * share);
      set(node.element, { transform: `translate(${node.at})` });
    }
    for (const { data, element } of edges) {
      // A word can name a tag and have an edge to it too. An offset keeps the two lines apart.
      const offset = data.edge === "CLUE_TO_TAG" ? 10 : 0;
      trace(element, route(nodes.get(data.source), nodes.get(data.target), stacks, offset));
    }
  }

  function lightTag(tag) {
    light(picture, [...nodes.values(), ...edges], tag && ((part) => part.tags.includes(tag)));
  }

  const watcher = new ResizeObserver(() => {
    if (shown && frame.clientWidth && frame.clientWidth !== drawnWidth)
      requestAnimationFrame(() => draw(...shown));
  });
  watcher.observe(frame);
  signal.addEventListener("abort", () => watcher.disconnect());
  return { element: [frame, legend], picture, draw, light: lightTag };
}

/** A node has room for "latest days", but not for "the latest day or two". */
function shortLabel({ kind, label }) {
  if (kind === "collection") return "all posts";
  return kind === "time" ? label.replace(/^the /, "").replace(/ or two$/, "s") : label;
}

function legendItems({ nodes, edges }, whole) {
  const hasNoPath = ({ tag }) => !whole.edges.some(({ tags }) => tags.includes(tag));
  const states = Object.entries(STATE_NAMES).filter(([state]) =>
    nodes.some((node) => node.state === state),
  );
  const kinds = Object.entries(EDGE_NAMES).filter(([kind]) =>
    edges.some(({ edge }) => edge === kind),
  );
  return [
    states.map(([state, name]) => h("li", h(`span.mark.${state}`), name)),
    kinds.map(([kind, name]) => h("li", edgeSample(kind), name)),
    edges.length < whole.edges.length && h("li", "Choose a tag to see all its paths."),
    whole.suggestions.some(hasNoPath) &&
      h("li", "Some reasons, such as nearness in meaning, have no line."),
  ];
}
