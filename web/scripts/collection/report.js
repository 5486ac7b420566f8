// What an import or a sync did, with a way to take it back.

import { send } from "../api.js";
import { fill, h } from "../dom.js";
import { forThePage } from "../messages.js";
import { icon } from "../parts/icons.js";
import { attempt } from "../parts/states.js";
import { link } from "../route.js";
import { number, plural, titleOf } from "../words.js";

const COUNTS = {
  added: "added",
  replaced: "changed",
  unchanged: "unchanged",
  forgotten: "forgotten",
  missing: "gone from the source, but kept",
  untagged: "untagged",
  skipped: "skipped",
};
const SHORT_LIST = 5;

/** `advice` is what the user may want to do next. */
export function importReport(name, result, { advice, onUndone }) {
  const counts = Object.entries(COUNTS)
    .filter(([count]) => result[count])
    .map(([count, word]) => `${number(result[count])} ${word}`);
  const undo = attempt(async () => {
    fill(element, h("p", `${name}: ${await undoImport(result.id)}`));
    onUndone();
  });
  const element = h(
    "div.stack.tight",
    h(
      "div.row.tight",
      h("div.grow", headline(name, result), h("p.muted.small", counts.join(" · "))),
      result.id && h("button.small", { onclick: undo, "aria-label": `Undo ${name}` }, "Undo"),
    ),
    advice,
    list("Posts that changed", result.changed.map(editLink), result.replaced),
    list("Posts that were forgotten", result.removed.map(titleOf), result.forgotten),
    list("Edited in both places, so yours was kept", result.conflicts.map(editLink)),
    list("How it was read", result.choices.map(forThePage).filter(Boolean)),
    list("What to check", result.problems.map(forThePage).filter(Boolean)),
  );
  return element;
}

/** Gives a sentence on what was undone. */
export async function undoImport(id) {
  const { removed, restored, kept } = await send("DELETE", `imports/${id}`);
  const stayed = kept ? ` ${plural(kept, "post")} that you edited since stayed.` : "";
  return `Undone, with ${plural(removed, "post")} taken out and ${number(restored)} restored.${stayed}`;
}

function headline(name, { posts, untagged }) {
  if (posts && untagged === posts) {
    return h("p.post-title", `Read ${plural(posts, "post")} from ${name}, but found no tags`);
  }
  return h("p.done", icon("tick"), `Learnt ${plural(posts, "post")} from ${name}`);
}

const editLink = (change) => [
  h("a", { href: link("suggest", { id: change.id }) }, titleOf(change)),
  h("span.muted", ` (${change.fields.join(", ")})`),
];

const list = (title, items, total = items.length) =>
  items.length > 0 &&
  h(
    "details",
    { open: items.length <= SHORT_LIST },
    h("summary", title),
    h(
      "ul.small",
      items.map((item) => h("li", item)),
      total > items.length && h("li", `and ${number(total - items.length)} more`),
    ),
  );
