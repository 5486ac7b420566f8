// Which edges Browse shows.

import { h } from "../dom.js";
import { EDGE_NAMES, edgeSample } from "../parts/graph.js";

const KINDS = ["TITLE_TO_TAG", "TAG_TO_TAG", "TITLE_TO_TITLE"];

export function edgeFilters(params, portrait, onChange) {
  const usual = { min_weight: 1, limit: portrait ? 6 : 12 };
  const wanted = params.has("edge") ? params.getAll("edge") : KINDS;
  const boxes = KINDS.map((value) =>
    h("input", { type: "checkbox", value, checked: wanted.includes(value) }),
  );
  const spinner = (name, max) =>
    h("input", { type: "number", min: 1, max, value: params.get(name) ?? usual[name] });
  const numbers = { min_weight: spinner("min_weight", 1e9), limit: spinner("limit", 25) };
  const edge = () => boxes.filter((box) => box.checked).map((box) => box.value);

  function values() {
    const clamped = (box) => Math.min(Math.max(Math.round(box.value) || 1, 1), box.max);
    return { edge: edge(), min_weight: clamped(numbers.min_weight), limit: clamped(numbers.limit) };
  }

  /** The values that the address must hold. The usual limit differs from screen to screen. */
  function forAddress() {
    const { edge, min_weight, limit } = values();
    return {
      edge: edge.length < KINDS.length ? edge : [],
      limit,
      min_weight: min_weight > 1 ? min_weight : null,
    };
  }

  function oninput({ target }) {
    if (edge().length) onChange();
    else target.checked = true;
  }

  const element = h(
    "div.filters",
    { role: "group", "aria-label": "Edges to show", oninput },
    boxes.map((box) => h("label", box, edgeSample(box.value), EDGE_NAMES[box.value])),
    h(
      "label",
      { title: "The least number of posts that have both ends" },
      "Min. weight",
      numbers.min_weight,
    ),
    h("label", { title: "How many of each kind of edge" }, "Show", numbers.limit),
  );
  return { element, values, forAddress };
}
