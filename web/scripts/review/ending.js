// What Review shows when no post is left.

import { h } from "../dom.js";
import { empty } from "../parts/states.js";
import { link, redraw } from "../route.js";
import { number, plural } from "../words.js";

export function ending(queue, { isLacking, back }) {
  const toLacking =
    !isLacking && h("a.button", { href: link("review/missing") }, "Look for missing tags");
  if (queue.passed()) {
    return empty(
      "That was the last one.",
      h("p", `You tagged ${plural(queue.saved(), "post")} and skipped ${number(queue.skipped())}.`),
      h(
        "div.row.wrap.centre",
        h("button", { onclick: back }, "Back"),
        queue.skipped() > 0 && h("button.primary", { onclick: redraw }, "Go through the skipped"),
        toLacking,
      ),
    );
  }
  if (isLacking) {
    return empty(
      "No post seems to lack a tag.",
      h("p", "A post waits here when a tag that it does not have is more likely than not to fit."),
    );
  }
  return empty(
    "Every post has tags.",
    h("p", "Posts that are saved or imported without tags wait here."),
    h("div.row.wrap.centre", h("a.button", { href: link("suggest") }, "Tag a new post"), toLacking),
  );
}
