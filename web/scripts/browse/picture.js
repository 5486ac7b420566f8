// Draws the opened words and tags with their neighbours, at the places that the server gives.

import { fill, h, svg } from "../dom.js";
import { describe, edgeShape, edgeWidths, light, nodeShapes, trace } from "../parts/graph.js";
import { iconButton } from "../parts/icons.js";
import { plural } from "../words.js";
import { camera } from "./camera.js";

export function neighboursPicture({ onOpen, onMove, signal }) {
  const picture = svg("svg.graph.neighbours", { role: "img" });
  const view = camera(picture, onMove, signal);
  let drawn = new Set();

  /** `place` is where the camera stands. Without it, the camera finds the selected node. */
  function draw({ nodes, edges }, selected, place) {
    const byId = new Map(nodes.map((node) => [node.id, node]));
    const widthOf = edgeWidths(edges, 5);
    const lines = edges.map((data) => ({ data, element: edgeElement(data, byId, widthOf) }));
    const labels = nodes.map((data) => ({ data, element: nodeElement(data) }));

    function lightAround(id) {
      const touching = edges.filter(({ source, target }) => source === id || target === id);
      const ends = new Set([id, ...touching.flatMap(({ source, target }) => [source, target])]);
      light(
        picture,
        [...lines, ...labels],
        id && ((part) => touching.includes(part) || ends.has(part.id)),
      );
    }

    function nodeElement({ id, kind, name, posts, opened, x, y }) {
      return svg(
        `g.node.${kind}${opened ? ".opened" : ""}${id === selected ? ".selected" : ""}${drawn.has(id) ? "" : ".arriving"}`,
        {
          "data-id": id,
          transform: `translate(${x} ${y})`,
          onclick: () => onOpen(id),
          onmouseenter: () => opened && lightAround(id),
          onmouseleave: () => lightAround(null),
        },
        svg("title", `${describe({ kind, name })}: ${plural(posts, "post")}`),
        nodeShapes({ label: name, isTag: kind === "tag" }).shapes,
      );
    }

    fill(
      picture,
      [...lines, ...labels].map(({ element }) => element),
    );
    lightAround(null);
    picture.setAttribute(
      "aria-label",
      `${plural(nodes.length, "node")}, also listed beside the picture`,
    );
    drawn = new Set(byId.keys());
    if (place) view.look(place);
    else view.frame(byId.get(selected));
  }

  const zoom = h(
    "div.zoom",
    iconButton("plus", "Zoom in", () => view.zoom(1.25), { "data-repeats": true }),
    iconButton("minus", "Zoom out", () => view.zoom(0.8), { "data-repeats": true }),
    iconButton("fit", "Show everything", view.fit),
  );
  const legend = h(
    "ul.legend",
    h("li", h("span.mark.word"), "title word"),
    h("li", h("span.mark.tag"), "tag"),
    h("li", "Choose a node to open it, or a line to list its posts."),
  );
  return { element: [h("div.picture-frame", picture, zoom), legend], picture, draw };
}

function edgeElement({ edge, source, target, weight }, byId, widthOf) {
  const [from, to] = [byId.get(source), byId.get(target)];
  const tooltip = `${plural(weight, "post")} with ${describe(from)} and ${describe(to)}`;
  const shape = edgeShape(edge, { "--width": widthOf(weight) }, tooltip, [from, to]);
  return trace(shape, `M${from.x} ${from.y}L${to.x} ${to.y}`);
}
