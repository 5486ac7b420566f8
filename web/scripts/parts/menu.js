import { h } from "../dom.js";

/** A menu of `names` by their values. */
export const menu = (names, chosen, attributes = {}) =>
  h(
    "select",
    attributes,
    Object.entries(names).map(([value, name]) =>
      h("option", { value, selected: value === chosen }, name),
    ),
  );
