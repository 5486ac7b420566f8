// The reasons for one tag, with their counts and example posts.

import { h } from "../dom.js";
import { meter } from "../parts/meter.js";
import { postTitle } from "../parts/post-list.js";
import { empty } from "../parts/states.js";
import { subjectLine } from "../parts/subject.js";
import { browseLink } from "../route.js";

export function why(suggestion, ban) {
  if (!suggestion) return empty("Reasons appear here.");
  const { tag, reasons = [], examples = [] } = suggestion;
  const strongest = Math.max(...reasons.map(({ strength }) => strength), 1e-9);
  return [
    h("header.card-head", h("h2", "Why ", h("span.tag-name", tag))),
    subjectLine(suggestion),
    reasons.length
      ? h(
          "ul.reasons",
          reasons.map(({ text, strength }) =>
            h("li", meter(strength / strongest), h("span", text)),
          ),
        )
      : h("p.muted", "This method gives no reasons."),
    examples.length > 0 && [
      h("h3", "Posts like it"),
      h(
        "ul.like",
        examples.map((post) => h("li", postTitle(post))),
      ),
    ],
    h(
      "div.row.tight.wrap.actions",
      !suggestion.new && h("a.button.small", { href: browseLink("tag", tag) }, "Browse this tag"),
      h("button.quiet.small", { onclick: ban(tag), "data-key": "never" }, "Never suggest"),
    ),
  ];
}
