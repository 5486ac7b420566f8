// The store's collections: to open, add, remove or share one.

import { get, send } from "../api.js";
import { card, rowOf } from "../collection/frame.js";
import { h } from "../dom.js";
import { confirm } from "../parts/confirm.js";
import { iconButton } from "../parts/icons.js";
import { retire } from "../parts/pointer.js";
import { attempt, frozen, toast } from "../parts/states.js";
import { homePage, pageOf } from "../place.js";
import { storedToken } from "../token.js";
import { plural } from "../words.js";
import { sharing } from "./sharing.js";

const PERMANENT = "default";
const pathOf = (name) => `collections/${encodeURIComponent(name)}`;

export async function view({ signal }) {
  const { current, collections, may_change: mayChange } = await get("collections");

  function row({ name, posts }) {
    const remove = attempt(async () => {
      const warning = `“${name}” and all its posts, settings and tokens will be gone for good.`;
      if (!(await confirm("Remove this collection?", warning, "Remove"))) return;
      await send("DELETE", pathOf(name));
      if (name === current) return location.assign(homePage);
      list.focus({ preventScroll: true });
      retire(item);
      toast(`Removed “${name}”.`);
    });
    const item = rowOf(
      h("a.opens", { href: pageOf(name) }, name),
      [plural(posts, "post")],
      name === current && h("span.badge", "open"),
      mayChange && name !== PERMANENT && iconButton("bin", `Remove ${name}`, remove),
    );
    return item;
  }

  const list = h("ul.rows", { tabindex: -1 }, collections.map(row));
  const about = mayChange
    ? "Each has its own posts, tags and settings, and learns nothing from the others."
    : "Your token is for this collection alone.";
  return h(
    "div.stack.collection",
    h("header.page-head", h("h1", "Collections")),
    h(
      "div.two-columns",
      card("Choose a collection", h("p.muted", about), list),
      mayChange &&
        h("div.stack", adding(signal), storedToken() && sharing(current, pathOf(current))),
    ),
  );
}

function adding(signal) {
  const name = h("input.grow", { "aria-label": "Name", placeholder: "papers", required: true });
  const onsubmit = attempt(async () => {
    const made = await frozen(form, () => send("PUT", pathOf(name.value.trim().toLowerCase())));
    if (!signal.aborted) location.assign(pageOf(made.name));
  });
  const form = h("form.row.tight", { onsubmit }, name, h("button.primary", "Add"));
  return card("New collection", form);
}
