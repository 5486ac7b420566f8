// Asks for the token, on a server that has one.

import { hasToken, useToken } from "./api.js";
import { h } from "./dom.js";

export function signIn() {
  const token = h("input", {
    type: "password",
    autocomplete: "current-password",
    required: true,
    pattern: "\\s*[!-~]+\\s*",
    "data-first": true,
  });
  const onsubmit = (event) => {
    event.preventDefault();
    useToken(token.value.trim());
  };
  return h(
    "form.card.stack.sign-in",
    { onsubmit },
    h("h1", "Sign in"),
    h("p.muted", "Enter the TAGREC_TOKEN that the server was started with."),
    hasToken() && h("p.error", { role: "alert" }, "That is not the token."),
    h("label.field", "Token", token),
    h("button.primary", "Sign in"),
  );
}
