// Posts as a list that grows a page at a time.

import { cluesOf } from "../clues.js";
import { fill, h } from "../dom.js";
import { listPosts } from "../stored.js";
import { day, shorten, titleOf, webAddress } from "../words.js";
import { attempt, empty } from "./states.js";

const CLUES_SHOWN = 2;

export function postTitle(post) {
  const href = webAddress(post.url)?.href;
  const title = titleOf(post);
  return href ? h("a", { href, target: "_blank", rel: "noopener noreferrer" }, title) : title;
}

export function postFacts(post) {
  const site = webAddress(post.url)?.hostname.replace(/^www\./, "");
  const clues = cluesOf(post).slice(0, CLUES_SHOWN);
  const values = clues.map(({ value }) => shorten(value, 40));
  return [site, post.user, ...values, post.time && day(post.time)].filter(Boolean).join(" · ");
}

/** `row(stored)` gives the content of a post's list item. `total` counts all that match. */
export async function postList(filters, row) {
  const list = h("ul.posts");
  const footer = h("div.row.centre");

  async function extend(after) {
    const { page, next, total } = await listPosts({ ...filters, after });
    const items = page.map((stored) => h("li", { tabindex: -1 }, row(stored)));
    list.append(...items);
    fill(
      footer,
      next !== null && h("button.more", { onclick: attempt(() => extend(next)) }, "Show more"),
    );
    if (after) items[0]?.focus({ preventScroll: true });
    return total;
  }

  const total = await extend();
  return { total, content: list.firstChild ? [list, footer] : empty("No post matches.") };
}
