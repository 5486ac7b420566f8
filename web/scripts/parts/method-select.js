import { h } from "../dom.js";

/**
 * A menu of the methods, set to the last of `named`. Those may have options, and then are in no
 * list. `usual` is marked as the default.
 */
export function methodSelect(methods, named, usual) {
  const isUnlisted = (choice) => !methods.some(({ name }) => name === choice);
  const unlisted = [...new Set(named)].filter(isUnlisted).map((name) => ({ name }));
  const option = ({ name, summary, installed = true }) =>
    h(
      "option",
      { value: name, title: summary, disabled: !installed },
      name,
      name === usual && " (default)",
      !installed && " (not installed)",
    );
  const menu = h("select", [...methods, ...unlisted].map(option));
  menu.value = named.at(-1);
  return menu;
}
