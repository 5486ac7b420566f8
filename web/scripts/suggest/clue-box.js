// A post's clues as chips, and a box for typing one more.

import { cluesJoined, cluesWithout, typedClue } from "../clues.js";
import { fill, h } from "../dom.js";
import { iconButton } from "../parts/icons.js";
import { attempt } from "../parts/states.js";

/** `onChange` gets the new list. */
export function clueBox(onChange) {
  let clues = [];
  const chips = h("div.chips.clues");
  const input = h("input", {
    "aria-label": "Add a clue",
    placeholder: "Clue, as author=Ada",
    title: "Anything else that hints at tags, such as an author, a journal or a folder",
    autocomplete: "off",
    autocapitalize: "none",
    onkeydown: (event) => event.key === "Enter" && !event.ctrlKey && attempt(enter)(),
  });

  /** Takes what is typed, which saving must not lose. */
  function enter() {
    if (!input.value.trim()) return;
    const clue = typedClue(input.value);
    if (!clue) throw new Error("Write a clue as a name and a value, such as author=Ada.");
    input.value = "";
    onChange(cluesJoined(clues, [clue]));
  }

  function chip(clue) {
    const text = `${clue.name}: ${clue.value}`;
    const remove = () => {
      onChange(cluesWithout(clues, [clue]));
      input.focus();
    };
    return h("span.chip.word", h("span.clip", text), iconButton("cross", `Remove ${text}`, remove));
  }

  function show(wanted) {
    if (wanted !== clues) fill(chips, wanted.map(chip));
    clues = wanted;
    chips.hidden = !clues.length;
  }

  return { input, chips, enter, show };
}
