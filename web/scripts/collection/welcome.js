// What an empty store shows.

import { h } from "../dom.js";
import { link } from "../route.js";
import { dropZone } from "./drop-zone.js";

export function view({ signal }) {
  const next = h(
    "div.row.wrap.centre",
    h("a.button.primary", { href: link("suggest") }, "Suggest tags"),
    h("a.button", { href: link("collection") }, "See the collection"),
  );
  next.hidden = true;
  const otherWays = h(
    "p.muted",
    "No export? ",
    h("a", { href: link("collection/vocabulary") }, "Start from a list of tags"),
    ", or ",
    h("a", { href: link("suggest") }, "tag a first post"),
    ".",
  );
  return h(
    "div.welcome.stack",
    h("img", { src: "static/icon.svg", alt: "", width: 64, height: 64 }),
    h("h1", "Teach tagrec your tags"),
    h(
      "p.muted.lead",
      "It learns from what you have already tagged, suggests tags for the next post, and shows why.",
    ),
    h(
      "div.card.stack",
      dropZone(
        ({ posts, tagged }) => ([next.hidden, otherWays.hidden] = [!tagged, posts > 0]),
        signal,
      ),
      next,
    ),
    otherWays,
  );
}
