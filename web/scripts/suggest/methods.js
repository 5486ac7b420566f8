// The menu of methods.

import { h, set } from "../dom.js";
import { methodSelect } from "../parts/method-select.js";

const WITH_CHANCES = ["ranker", "semantic"];

/** `usual` is the collection's own. */
export function methodMenu({ methods }, usual, wanted, onchange) {
  const menu = methodSelect(methods, [usual, wanted || usual], usual);
  set(menu, { "aria-label": "Method", onchange });

  /** The chosen method, or null for the default. */
  const name = () => (menu.value === usual ? null : menu.value);

  function usable() {
    if (!menu.selectedOptions[0].disabled) return name();
    throw new Error(`The method “${name()}” is not installed. Choose another.`);
  }

  const givesChances = () => WITH_CHANCES.includes(menu.value);

  return { element: h("label.method", "Method", menu), name, usable, givesChances };
}
