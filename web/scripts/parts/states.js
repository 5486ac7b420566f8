// Loading, empty and failed states, and short messages.

import { fill, h, prose } from "../dom.js";

export const loading = (text = "Loading") => h("p.state.loading", h("span.spinner"), `${text}…`);

export const empty = (title, ...more) => h("div.state", h("p.state-title", title), ...more);

export const failure = (error, retry) =>
  h(
    "div.state",
    { role: "alert" },
    h("p.error", prose(error.message)),
    retry && h("button", { onclick: retry }, "Try again"),
  );

const latestLoads = new WeakMap();

/** Fills an element with what `work` gives, or with why it failed. A later load overtakes it. */
export async function load(element, work, text) {
  if (!element.firstChild) fill(element, loading(text));
  const coming = work().catch((error) => failure(error, () => load(element, work, text)));
  latestLoads.set(element, coming);
  const content = await coming;
  if (latestLoads.get(element) === coming) fill(element, content);
}

/** Takes no input in a form while it is sent, as that input would be cleared with the rest. */
export async function frozen(form, work) {
  const focused = document.activeElement;
  form.inert = true;
  try {
    return await work();
  } finally {
    form.inert = false;
    if (document.activeElement === document.body) focused.focus({ preventScroll: true });
  }
}

export function toast(text, action) {
  const onclick = attempt(() => {
    message.remove();
    return action.run();
  });
  const message = h(
    "div.toast",
    h("span", prose(text)),
    action && h("button", { onclick }, action.label),
  );
  fill(document.querySelector("#toasts"), message);
  setTimeout(() => message.remove(), action ? 10_000 : 6_000);
}

/** Says something to a screen reader alone. */
export const announce = (text) => fill(document.querySelector("#announcer"), text);

/** A handler that runs once at a time, and shows a failure as a message. */
export function attempt(work) {
  let isBusy = false;
  return async (event) => {
    event?.preventDefault();
    if (isBusy) return;
    isBusy = true;
    const control = event?.submitter ?? event?.currentTarget;
    control?.classList?.add("busy");
    try {
      await work(event);
    } catch (error) {
      if (error.status !== 401) toast(error.message);
    } finally {
      isBusy = false;
      control?.classList?.remove("busy");
    }
  };
}
