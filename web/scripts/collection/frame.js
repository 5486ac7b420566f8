// What the pages of Collection share.

import { h } from "../dom.js";
import { tabs } from "../parts/tabs.js";

const TABS = {
  collection: "Overview",
  "collection/posts": "Posts",
  "collection/tags": "Tidy tags",
  "collection/vocabulary": "Vocabulary",
  "collection/sources": "Sources",
  "collection/settings": "Settings",
};

export function frame(current, ...content) {
  const head = h("header.page-head", h("h1", "Collection"), tabs("Collection", TABS, current));
  return h("div.stack.collection", head, content);
}

export const card = (title, ...content) =>
  h("section.card", { "aria-label": title }, h("header.card-head", h("h2", title)), content);

/** A row of a list: its name, some facts under that, and its buttons. */
export const rowOf = (name, facts, ...buttons) =>
  h(
    "li",
    h("div.grow", h("p.post-title", name), h("p.muted.small", facts.filter(Boolean).join(" · "))),
    buttons,
  );
