// Builds elements. Strings only ever become text nodes, so a user's text cannot become markup.

/** `h("a.quiet", { href, onclick }, "text", child)`. The attributes may be left out. */
export const h = (spec, ...rest) => build("http://www.w3.org/1999/xhtml", spec, rest);
export const svg = (spec, ...rest) => build("http://www.w3.org/2000/svg", spec, rest);

function build(namespace, spec, rest) {
  const [name, ...classes] = spec.split(".");
  const element = document.createElementNS(namespace, name);
  if (classes.length) element.classList.add(...classes);
  if (rest[0]?.constructor === Object) set(element, rest.shift());
  return fill(element, ...rest);
}

export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (name === "value") element.value = value;
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value == null || value === false) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return element;
}

/** Replaces an element's children. Lists are flattened, and `false` and `null` left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** Like `fill`, but the keyboard stays on the control with the same `data-key`. */
export function refill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  fill(element, ...children);
  if (!key) return;
  const controls = [...element.querySelectorAll("[data-key]")];
  (controls.find((control) => control.dataset.key === key) ?? controls[0])?.focus();
}

/** A message from the server, with what it puts in `backticks` set as code. */
export const prose = (text) =>
  text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? h("code", part) : part));

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
