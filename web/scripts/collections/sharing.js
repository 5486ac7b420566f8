// Tokens that reach only one collection.

import { send } from "../api.js";
import { card } from "../collection/frame.js";
import { fill, h } from "../dom.js";
import { confirm } from "../parts/confirm.js";
import { attempt } from "../parts/states.js";
import { pageOf } from "../place.js";

export function sharing(name, path) {
  function way(title, about, suggestOnly, written) {
    const shown = h("div");
    const focusOn = (value) => {
      const box = h("input.secret", { readonly: true, "aria-label": title, value });
      fill(shown, box);
      box.focus();
      box.select();
    };
    const issue = attempt(async ({ currentTarget }) => {
      const isNew = currentTarget === replace;
      const warning = "Whoever has the present one is shut out at once.";
      if (isNew && !(await confirm("Replace this token?", warning, "Replace"))) return;
      fill(shown);
      const wanted = { suggest_only: suggestOnly, new: isNew };
      focusOn(written((await send("POST", `${path}/token`, wanted)).token));
    });
    const button = (verb) =>
      h("button.small", { onclick: issue, "aria-label": `${verb}: ${title}` }, verb);
    const [show, replace] = ["Show", "Replace"].map(button);
    return h(
      "div.stack.tight",
      h("div", h("p.post-title", title), h("p.muted.small", about)),
      h("div.row.tight", show, replace),
      shown,
    );
  }

  const asLink = (token) => `${pageOf(name)}#token=${token}`;
  return card(
    `Share “${name}”`,
    h(
      "div.stack",
      way("A link to this page", "It can read and change this collection alone.", false, asLink),
      way("A token for a program", "It can only ask for suggestions.", true, String),
    ),
  );
}
