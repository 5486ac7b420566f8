// Asks for the token, on a server that has one.

import { h } from "./dom.js";
import { storedToken, useToken } from "./token.js";

/** `isLimited` says that the stored token is right, but does not open this page. */
export function signIn(isLimited) {
  const fault = isLimited
    ? "That token does not open this page. It may be for a program."
    : "That token is wrong, or it has changed.";
  const token = h("input", {
    type: "password",
    autocomplete: "current-password",
    required: true,
    "data-first": true,
  });
  const onsubmit = (event) => {
    event.preventDefault();
    // A header holds only ASCII, and so does every token.
    useToken(token.value.trim().replace(/[^!-~]/g, "?"));
  };
  return h(
    "form.card.stack.sign-in",
    { onsubmit },
    h("h1", "Sign in"),
    h("p.muted", "Open the link that tagrec printed when it started, or enter its token."),
    storedToken() && h("p.error", { role: "alert" }, fault),
    h("label.field", "Token", token),
    h("button.primary", "Sign in"),
  );
}
