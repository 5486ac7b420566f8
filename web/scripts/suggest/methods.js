// The menu of methods.

import { h } from "../dom.js";

export function methodMenu({ methods, default: usual }, wanted, onchange) {
  // The address may name a method with options, which the list does not have.
  const isListed = !wanted || methods.some(({ name }) => name === wanted);
  const option = ({ name, summary, installed = true }) =>
    h(
      "option",
      { value: name, title: summary, disabled: !installed },
      name,
      name === usual && " (default)",
      !installed && " (not installed)",
    );
  const options = [...methods, ...(isListed ? [] : [{ name: wanted }])].map(option);
  const menu = h("select", { "aria-label": "Method", onchange }, options);
  menu.value = wanted || usual;

  /** The chosen method, or null for the default. */
  const name = () => (menu.value === usual ? null : menu.value);

  function usable() {
    if (!menu.selectedOptions[0].disabled) return name();
    throw new Error(`The method “${name()}” is not installed. Choose another.`);
  }

  return { element: h("label.method", "Method", menu), name, usable };
}
