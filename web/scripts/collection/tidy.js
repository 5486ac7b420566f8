// Near-duplicate tags, merging and renaming with undo, and the tags never to suggest.

import { get, send } from "../api.js";
import { h, set } from "../dom.js";
import { combobox, findTags } from "../parts/combobox.js";
import { icon, iconButton } from "../parts/icons.js";
import { pointerLeft, retire } from "../parts/pointer.js";
import { attempt, empty, frozen, load, toast } from "../parts/states.js";
import { tagBox } from "../parts/tag-box.js";
import { link } from "../route.js";
import { day, number, percent, plural } from "../words.js";
import { card, frame, rowOf } from "./frame.js";
import { neverList } from "./never.js";

const [PAIRS_AT_ONCE, MOST_PAIRS] = [12, 500];
const REASONS = {
  spelling: "Another spelling",
  plural: "Singular and plural",
  "word form": "Forms of one word",
  typo: "One letter apart",
  abbreviation: "An abbreviation",
};

export function view() {
  const [pairs, history] = [h("div", { tabindex: -1 }), h("div", { tabindex: -1 })];
  let limit = PAIRS_AT_ONCE;
  const showPairs = () => load(pairs, duplicates, "Comparing tags");
  const showHistory = () => load(history, merges);

  function refresh() {
    pointerLeft(pairs).then(showPairs);
    pointerLeft(history).then(showHistory);
  }

  async function merge(tags, into) {
    const done = await send("POST", "merges", { tags, into });
    for (const row of pairs.querySelectorAll("li")) {
      if (tags.includes(row.dataset.tag) || tags.includes(row.dataset.into)) retire(row);
    }
    refresh();
    toast(`${plural(done.posts, "post")} changed to “${done.into}”.`, {
      label: "Undo",
      run: () => undo(done),
    });
  }

  async function undo({ id, posts }) {
    await send("DELETE", `merges/${id}`);
    for (const row of history.querySelectorAll("li")) if (row.dataset.id === id) retire(row);
    refresh();
    toast(`${plural(posts, "post")} restored.`);
  }

  /** The pressed button goes with its list, so the keyboard is kept on the list. */
  const within = (list, work) =>
    attempt(() => {
      list.focus({ preventScroll: true });
      return work();
    });

  async function duplicates() {
    const found = await get("tags/duplicates", { limit });
    if (!found.total) return empty("No tag looks like another.");
    const more = within(pairs, () => {
      limit = Math.min(limit + 3 * PAIRS_AT_ONCE, MOST_PAIRS);
      return showPairs();
    });
    return [
      h(
        "p.muted",
        `${plural(found.total, "pair")}, found by spelling and by the company that tags keep.`,
      ),
      h("ul.rows", found.pairs.map(pairRow)),
      limit < Math.min(found.total, MOST_PAIRS) &&
        h("div.row.centre", h("button.more", { onclick: more }, "Show more")),
    ];
  }

  function pairRow({ tag, into, reason, likeness }) {
    const merging = (one, other) => [
      `Merge ${one.name} into ${other.name}`,
      within(pairs, () => merge([one.name], other.name)),
    ];
    const [label, onclick] = merging(tag, into);
    return h(
      "li",
      { "data-tag": tag.name, "data-into": into.name },
      h("div.grow.row.tight.wrap", counted(tag), icon("arrow"), counted(into)),
      h(
        "span.muted.small.reason",
        { title: "How much the two go with the same other tags" },
        `${REASONS[reason]} · ${percent(likeness)} alike`,
      ),
      iconButton("swap", ...merging(into, tag)),
      h("button.small", { onclick, "aria-label": label }, "Merge"),
    );
  }

  async function merges() {
    const { merges: all } = await get("merges");
    if (!all.length)
      return h("p.muted", "Merges and renames appear here, and can be undone at any time.");
    const row = (done) => {
      const change = `${done.tags.join(", ")} → ${done.into}`;
      const onclick = within(history, () => undo(done));
      const button = h("button.small", { onclick, "aria-label": `Undo ${change}` }, "Undo");
      return set(rowOf(change, [plural(done.posts, "post"), day(done.time)], button), {
        "data-id": done.id,
      });
    };
    return h("ul.rows", all.map(row));
  }

  refresh();
  const side = [
    card("Rename or merge", mergeForm(merge)),
    card("History", history),
    card("Never suggest", neverList()),
  ];
  return frame(
    "collection/tags",
    h("div.two-columns", card("Near-duplicates", pairs), h("div.stack", side)),
  );
}

const counted = ({ name, posts }) =>
  h(
    "a.chip.tag",
    { href: link("collection/posts", { tag: name }) },
    h("span.clip", name),
    h("span.count", number(posts)),
  );

function mergeForm(merge) {
  const tags = tagBox(() => {}, "Tags to replace");
  const into = h("input", { "aria-label": "New name", placeholder: "New name" });
  const apply = attempt(async () => {
    if (!tags.everyTag().length || !into.value.trim())
      throw new Error("Give one or more tags, and their new name.");
    await frozen(form, () => merge(tags.everyTag(), into.value));
    tags.reset();
    into.value = "";
  });
  const name = combobox(into, { find: findTags, pick: (tag) => (into.value = tag.name) });
  const form = h(
    "div.stack.tight",
    tags.element,
    h("div.row.tight", name, h("button.primary", { onclick: apply }, "Apply")),
  );
  return form;
}
