// How often the suggestions are right on this collection, measured when asked.

import { send } from "../api.js";
import { fill, h, prose } from "../dom.js";
import { forThePage } from "../messages.js";
import { meter } from "../parts/meter.js";
import { attempt, load } from "../parts/states.js";
import { percent } from "../words.js";

const MEASURES = { first_right: "First tag right", any_right: "One of five right" };

export function checkUp() {
  const result = h("div.stack.tight", { "aria-live": "polite" });
  const measure = () =>
    load(fill(result), async () => report(await send("POST", "check-up")), "Measuring");
  return h(
    "div.stack.tight.check-up",
    h(
      "p.muted",
      "tagrec can hide the tags of some of your posts and try to guess them. Nothing changes.",
    ),
    h("div", h("button", { onclick: attempt(measure) }, "Measure it")),
    result,
  );
}

function report({ summary, methods }) {
  const cell = (share) =>
    h("td", h("div.row.tight", meter(share), h("span.score", percent(share))));
  const row = (method) =>
    h(
      "tr",
      h("th", { scope: "row" }, method.label),
      Object.keys(MEASURES).map((name) => cell(method[name])),
    );
  const head = h(
    "tr",
    ["Method", ...Object.values(MEASURES)].map((name) => h("th", { scope: "col" }, name)),
  );
  return [
    methods.length > 0 && h("table.accuracy", h("thead", head), h("tbody", methods.map(row))),
    summary.map(forThePage).map((text) => text && h("p.finding", prose(text))),
  ];
}
