// The chosen tags as chips, with a box for typing more.

import { fill, h } from "../dom.js";
import { sameTag } from "../words.js";
import { combobox, findTags } from "./combobox.js";
import { iconButton } from "./icons.js";

export function tagBox(onChange, label = "Add a tag") {
  let tags = [];
  const chips = h("span.chips");
  const input = h("input", { "aria-label": label, placeholder: label, maxlength: 255 });

  function show(wanted) {
    tags = wanted.filter((tag, at) => tag && wanted.findIndex((t) => sameTag(t, tag)) === at);
    fill(chips, tags.map(chip));
  }

  function change(wanted) {
    show(wanted);
    onChange();
  }

  const remove = (tag) => change(tags.filter((other) => other !== tag));

  function chip(tag) {
    const onclick = () => {
      remove(tag);
      input.focus();
    };
    return h(
      "span.chip.chosen",
      h("span.clip", tag),
      iconButton("cross", `Remove ${tag}`, onclick),
    );
  }

  function pick({ name, posts }) {
    input.value = "";
    change([...tags, ...(posts === undefined ? typedTags(name) : [name])]);
  }

  input.addEventListener("keydown", (event) => {
    if (event.key === "Backspace" && !input.value && !event.repeat) change(tags.slice(0, -1));
    if (event.key !== ",") return;
    event.preventDefault();
    pick({ name: input.value });
  });

  return {
    element: h("div.tag-box", chips, combobox(input, { find: findTags, pick })),
    input,
    tags: () => tags,
    /** With any tag that is typed but not yet entered, which saving must not lose. */
    everyTag: () => [...tags, ...typedTags(input.value)],
    toggle: (tag) => (tags.includes(tag) ? remove(tag) : change([...tags, tag])),
    remove,
    show,
    reset(wanted = []) {
      input.value = "";
      show(wanted);
    },
  };
}

const typedTags = (text) =>
  text
    .split(",")
    .map((tag) => tag.trim())
    .filter(Boolean);
