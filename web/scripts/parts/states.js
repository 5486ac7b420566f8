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

/** Fills an element with what `work` gives, or with why it failed. */
export async function load(element, work, text) {
  if (!element.firstChild) fill(element, loading(text));
  const content = await work().catch((error) => failure(error, () => load(element, work, text)));
  fill(element, content);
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
      toast(error.message);
    } finally {
      isBusy = false;
      control?.classList?.remove("busy");
    }
  };
}
