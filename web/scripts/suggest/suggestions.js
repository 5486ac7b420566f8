// The suggested tags, each with its score.

import { h } from "../dom.js";
import { iconButton } from "../parts/icons.js";
import { meter } from "../parts/meter.js";
import { percent } from "../words.js";

export function suggestionList(
  suggestions,
  { chosen, accepted, isProbability },
  { choose, accept, preview },
) {
  const rows = suggestions.map(({ tag, score, new: isNew }, rank) =>
    h(
      "li",
      { "data-tag": tag, onmouseenter: () => preview(tag) },
      h(
        "button.pick",
        { "aria-pressed": tag === chosen, "data-key": `why-${rank}`, onclick: () => choose(tag) },
        h("span.name", h("span.clip", tag), isNew && h("span.badge", "new")),
        h("span.score", isProbability ? percent(score) : score.toFixed(2)),
        meter(score),
      ),
      iconButton(
        accepted.includes(tag) ? "tick" : "plus",
        `Accept ${tag}`,
        (click) => accept(tag, click),
        { "data-key": `accept-${rank}`, "aria-pressed": accepted.includes(tag) },
      ),
    ),
  );
  return h("ol.suggestions", { onmouseleave: () => preview(null) }, rows);
}
