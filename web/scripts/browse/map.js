// Draws the opened words and tags with their neighbours, at the places that the server gives.

import { fill, h, svg } from "../dom.js";
import { edgeWidths, light, nodeShapes } from "../parts/graph.js";
import { iconButton } from "../parts/icons.js";
import { plural } from "../words.js";
import { camera } from "./camera.js";

export function mapPicture(onOpen, signal) {
  const picture = svg("svg.graph.map", { role: "img" });
  const view = camera(picture, signal);
  let drawn = new Set();

  function draw({ nodes, edges }, selected) {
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
          onclick: () => view.wasDragged() || onOpen(id),
          onmouseenter: () => opened && lightAround(id),
          onmouseleave: () => lightAround(null),
        },
        svg("title", `${kind}: ${name}, ${plural(posts, "post")}`),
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
    view.frame(byId.get(selected));
  }

  const zoom = h(
    "div.zoom",
    iconButton("plus", "Zoom in", () => view.zoom(1.25)),
    iconButton("minus", "Zoom out", () => view.zoom(0.8)),
    iconButton("fit", "Show everything", view.fit),
  );
  const legend = h(
    "ul.legend",
    h("li", h("span.mark.word"), "title word"),
    h("li", h("span.mark.tag"), "tag"),
    h("li", "Click a node to open it. Thicker lines share more posts."),
  );
  return { element: [h("div.map-frame", picture, zoom), legend], picture, draw };
}

function edgeElement({ edge, source, target, weight }, byId, widthOf) {
  const [from, to] = [byId.get(source), byId.get(target)];
  return svg(
    `path.edge.${edge}`,
    { d: `M${from.x} ${from.y}L${to.x} ${to.y}`, "--width": widthOf(weight) },
    svg("title", `${from.name} and ${to.name}: ${plural(weight, "post")}`),
  );
}
