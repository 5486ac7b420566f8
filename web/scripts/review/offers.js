// The tags on offer for the post under review.

import { h } from "../dom.js";
import { iconButton } from "../parts/icons.js";
import { meter } from "../parts/meter.js";
import { percent } from "../words.js";

const FIRST_ROWS = 6;
export const MOST_ROWS = 9;

/**
 * The rows after a new answer. No tag changes its row, so quick keys pick what the eye saw:
 * a rejected tag's row is filled anew, and each accepted tag earns one more row at the end.
 */
export function revised(rows, found, { accepted, rejected }) {
  const isListed = (tag) => rows.some((row) => row.tag === tag);
  const newcomers = found.filter(({ tag }) => !isListed(tag) && !rejected.includes(tag));
  const kept = rows.flatMap((row) =>
    rejected.includes(row.tag)
      ? newcomers.splice(0, 1)
      : [found.find(({ tag }) => tag === row.tag) ?? row],
  );
  const wanted = Math.min(
    FIRST_ROWS + kept.filter(({ tag }) => accepted.includes(tag)).length,
    MOST_ROWS,
  );
  return [...kept, ...newcomers.slice(0, Math.max(wanted - kept.length, 0))];
}

export function offerList(offers, { cursor, accepted }, { accept, reject }) {
  const rows = offers.map(({ tag, score, new: isNew, reasons }, index) =>
    h(
      "li",
      { "data-tag": tag, "aria-current": index === cursor },
      h("kbd", index + 1),
      h("span.name", h("span.clip", tag), isNew && h("span.badge", "new")),
      h("p.muted.small.reason", { title: reasons?.[0].text }, reasons?.[0].text),
      meter(score),
      h("span.score", percent(score)),
      iconButton("tick", `Accept ${tag}`, (click) => accept(index, click), {
        "data-key": `accept-${index}`,
        "aria-pressed": accepted.includes(tag),
      }),
      iconButton("cross", `Reject ${tag}`, (click) => reject(index, click), {
        "data-key": `reject-${index}`,
      }),
    ),
  );
  return h("ol.offers", rows);
}
