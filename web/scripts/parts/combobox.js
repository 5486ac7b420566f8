// A text box that offers completions, by the ARIA combobox pattern.

import { get } from "../api.js";
import { fill, h, set } from "../dom.js";
import { number } from "../words.js";
import { latest } from "./latest.js";

let made = 0;

export const findTags = async (q) => (await get("tags", { q, limit: 8 })).tags;

/** `find(text)` gives items of { name, posts, kind }. `pick` gets one of them, or { name } as typed. */
export function combobox(input, { find, pick }) {
  const id = `options-${++made}`;
  const list = h("ul.options", { id, role: "listbox", "aria-label": "Matches", hidden: true });
  let items = [];
  let active = -1;

  function show(found, index = -1) {
    [items, active] = [found, index];
    fill(list, items.map(option));
    list.hidden = !items.length;
    const descendant = active < 0 ? null : `${id}-${active}`;
    set(input, { "aria-expanded": !list.hidden, "aria-activedescendant": descendant });
  }

  function option(item, index) {
    const onmousedown = (event) => {
      event.preventDefault();
      choose(item);
    };
    return h(
      "li",
      { id: `${id}-${index}`, role: "option", "aria-selected": index === active, onmousedown },
      item.kind && h(`span.mark.${item.kind}`),
      h("span.grow.clip", item.name),
      h("span.muted.small", item.kind && `${item.kind} · `, number(item.posts)),
    );
  }

  function choose(item) {
    show([]);
    isWanted = false;
    pick(item);
  }

  let isWanted = false;
  const search = latest(
    () => (input.value.trim() ? find(input.value.trim()) : []),
    (found) => show(isWanted && document.activeElement === input ? found : []),
    () => show([]),
  );

  function onkeydown(event) {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const typed = input.value.trim();
    if (step && items.length)
      show(items, ((active + 1 + step + items.length + 1) % (items.length + 1)) - 1);
    else if (event.key === "Enter" && typed && !event.ctrlKey && !event.metaKey)
      choose(items[active] ?? { name: typed });
    else if (event.key === "Escape" && items.length) show([]);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  set(input, {
    role: "combobox",
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
    maxlength: 255,
    "aria-autocomplete": "list",
    "aria-controls": id,
    "aria-expanded": false,
    onkeydown,
    oninput: () => {
      isWanted = true;
      search();
    },
    onblur: () => show([]),
  });
  return h("div.combobox", input, list);
}
