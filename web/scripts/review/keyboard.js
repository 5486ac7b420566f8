// Lets the user type ahead. Keys wait while a step is under way, and then go where they would have.

import { attempt } from "../parts/states.js";

/** Gives `step(work)`, which runs the work unless another is under way. `box` is the text box. */
export function typeAhead(box, signal) {
  const waiting = [];
  let isBusy = false;

  function keep(event) {
    const isText =
      event.key.length === 1 || /^(Enter|Escape|Backspace|Arrow(Up|Down))$/.test(event.key);
    if (!isBusy || !isText || event.metaKey || event.ctrlKey !== event.altKey) return; // AltGr is both.
    event.preventDefault();
    event.stopPropagation();
    waiting.push(event.key);
  }
  addEventListener("keydown", keep, { signal, capture: true });

  function press(key) {
    const target = document.activeElement;
    const event = new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true });
    if (!target.dispatchEvent(event) || target !== box) return;
    if (key === "Backspace") box.value = box.value.slice(0, -1);
    else if (key.length === 1) box.value += key;
    box.dispatchEvent(new Event("input"));
  }

  async function run(work) {
    isBusy = true;
    try {
      await work();
    } catch (error) {
      // The keys were meant for a post that never came. The rest of a tag must not become commands.
      if (waiting.splice(0).some((key) => key.toLowerCase() === "t")) box.focus();
      throw error;
    } finally {
      isBusy = false;
    }
    while (waiting.length && !isBusy && !signal.aborted) press(waiting.shift());
  }

  return { step: (work) => isBusy || attempt(() => run(work))(), isBusy: () => isBusy };
}
