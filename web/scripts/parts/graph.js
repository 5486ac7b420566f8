// What both graphs are drawn with: labelled nodes, edge widths, the legend and the picture's tools.

import { h, svg } from "../dom.js";
import { postsLink } from "../route.js";
import { shorten } from "../words.js";
import { icon } from "./icons.js";
import { savePicture } from "./save-picture.js";
import { attempt } from "./states.js";

export const EDGE_NAMES = {
  TITLE_TO_TAG: "word to tag",
  TAG_TO_TAG: "tag to tag",
  TITLE_TO_TITLE: "word to word",
  CLUE_TO_TAG: "other clue",
};
export const NODE_HEIGHT = 26;

const PADDING = 10;
const ruler = document.createElement("canvas").getContext("2d");

function textWidth(text, font) {
  ruler.font = `${font} ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text).width;
}

/** A node's shapes, centred on the origin. Tags have corners and words are round. */
export function nodeShapes({ label, isTag, caption = "", widest = Infinity, longest = 22 }) {
  const captionWidth = caption ? textWidth(caption, "400 11px") + 5 : 0;
  const widthOf = (text) => Math.max(textWidth(text, "600 13px") + captionWidth + 2 * PADDING, 30);
  let length = longest;
  while (length > 3 && widthOf(shorten(label, length)) > widest) length--;
  const text = shorten(label, length);
  const width = Math.ceil(widthOf(text));
  const box = { x: -width / 2, y: -NODE_HEIGHT / 2, width, height: NODE_HEIGHT };
  const shapes = [
    svg("rect", { ...box, rx: isTag ? 6 : NODE_HEIGHT / 2 }),
    caption && svg("text.caption", { x: box.x + PADDING, y: 4 }, caption),
    svg("text.label", { x: captionWidth / 2, y: 4.5 }, text),
  ];
  return { width, shapes };
}

/** Gives each weight a line width. The scale is steep at first, as most weights are small. */
export function edgeWidths(edges, widest = 6) {
  const heaviest = Math.max(8, ...edges.map((edge) => edge.weight));
  return (weight) => 1 + (widest - 1) * Math.sqrt(Math.max(weight - 1, 0) / heaviest);
}

const NODE_NAMES = { word: "title word", url: "URL word", text: "text word" };

/** A node in words. One name can be a tag and a word, so the kind is always said. */
export const describe = ({ kind, name }) => `the ${NODE_NAMES[kind] ?? kind} “${name}”`;

/**
 * An edge's line, within a wider one that is easy to hit. If `ends` has its two words or tags,
 * a click lists the posts behind it. Set the line's course with `trace`.
 */
export function edgeShape(kind, attributes, tooltip, ends) {
  return svg(
    ends ? "g.link.leads" : "g.link",
    ends ? { onclick: () => location.assign(postsLink(...ends)) } : {},
    svg("title", ends ? `${tooltip}. Click to list them.` : tooltip),
    svg("path.reach"),
    svg(`path.edge.${kind}`, attributes),
  );
}

export function trace(edge, d) {
  for (const path of edge.querySelectorAll("path")) path.setAttribute("d", d);
  return edge;
}

export const edgeSample = (kind) =>
  svg(
    "svg.sample",
    { viewBox: "0 0 30 8", "aria-hidden": true },
    svg(`path.edge.${kind}`, { d: "M1 4h28", "--width": 2 }),
  );

export function saveButtons(picture, name) {
  return ["png", "svg"].map((format) =>
    h(
      "button.quiet.small",
      {
        "aria-label": `Save the picture as ${format.toUpperCase()}`,
        onclick: attempt(() => savePicture(picture, `${name}.${format}`)),
      },
      icon("download"),
      format.toUpperCase(),
    ),
  );
}

export const browserLink = (href) =>
  href &&
  h(
    "a.button.quiet.small",
    { href, target: "_blank", rel: "noopener noreferrer" },
    icon("outside"),
    "Neo4j Browser",
  );

/** Dims every node and edge but those that `isLit` names. Without `isLit`, dims none. */
export function light(picture, parts, isLit) {
  picture.classList.toggle("lighting", Boolean(isLit));
  for (const { element, data } of parts) element.classList.toggle("lit", Boolean(isLit?.(data)));
}
