// Keeps a click from landing on something that has just taken its target's place.

/** The second half of a double click does nothing, unless the control is marked `data-repeats`. */
export function ignoreDoubleClicks() {
  const ignore = (event) => {
    const control = event.target.closest("button, a, .graph g");
    if (event.detail < 2 || !control || control.hasAttribute("data-repeats")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", ignore, { capture: true });
}

/** Whether a click came from a mouse or a finger, and not from a key. */
export const isByPointer = (click) => click.detail > 0;

/** Waits until the pointer is off a list, so that its rows can move. */
export const pointerLeft = (list) =>
  new Promise((resolve) =>
    list.matches(":hover")
      ? list.addEventListener("mouseleave", resolve, { once: true })
      : resolve(),
  );

/** Shows that a row is dealt with, and keeps its place. */
export function retire(row) {
  row.classList.add("retired");
  for (const part of row.children) part.inert = true;
}
