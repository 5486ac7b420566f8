// Review: by keyboard, tag the posts that have no tags or probably lack one.

import { send } from "../api.js";
import { fill, h, refill, set } from "../dom.js";
import { latest } from "../parts/latest.js";
import { isByPointer } from "../parts/pointer.js";
import { postFacts, postTitle } from "../parts/post-list.js";
import { announce, empty, failure, loading, toast } from "../parts/states.js";
import { tabs } from "../parts/tabs.js";
import { tagBox } from "../parts/tag-box.js";
import { refreshBadge } from "../status.js";
import { number, shorten, titleOf, without } from "../words.js";
import { ending } from "./ending.js";
import { typeAhead } from "./keyboard.js";
import { MOST_ROWS, offerList, revised } from "./offers.js";
import { lacking, queue as queueOf, untagged } from "./queue.js";

const TABS = { review: "Untagged", "review/missing": "Missing tags" };
const MOST_ASKED = 100;
const GONE = "That post was forgotten elsewhere, and stays forgotten.";
const KEY_HELP = {
  "↑ ↓": "move",
  A: "accept",
  R: "reject",
  "1–9": "accept that one",
  T: "type a tag",
};

export function view({ name, status, signal }) {
  const isLacking = name === "review/missing";
  const queue = queueOf(isLacking ? lacking : untagged, { onSearch, signal });
  const total = isLacking ? 0 : status.backlog;
  let [post, offers, rejected, declined, cursor] = [null, [], [], [], 0];

  const tags = tagBox(() => update());
  const turns = typeAhead(tags.input, signal);
  const [about, list, place, finish] = [
    h("div.about"),
    h("div.offer-frame"),
    h("p.muted"),
    h("div.card", loading()),
  ];
  const bar = h("progress", { max: total || 1, "aria-label": "Posts reviewed" });

  async function ask() {
    if (!post || !(status.canSuggest || queue.saved())) return [];
    const k = Math.min(MOST_ROWS + rejected.length + declined.length, MOST_ASKED);
    const question = { ...post, tags: [...post.tags, ...tags.tags()], k, explain: true };
    const { suggestions } = await send("POST", "suggest", question);
    return suggestions.filter(({ tag }) => without([tag], declined).length);
  }

  function onSearch(examined) {
    [sheet.hidden, finish.hidden] = [true, false];
    fill(finish, loading(`Looked at ${number(examined)} of ${number(status.tagged)} posts`));
  }

  function show(found) {
    const accepted = tags.tags();
    if (found) offers = revised(offers, found, { accepted, rejected });
    cursor = Math.max(Math.min(cursor, offers.length - 1), 0);
    const rows = offerList(
      offers,
      { cursor, accepted },
      { accept: byClick(accept), reject: byClick(reject) },
    );
    refill(list, offers.length ? rows : empty("No suggestion. Press T to type a tag."));
    announce(offers[cursor] ? `${cursor + 1}: ${offers[cursor].tag}` : "No suggestion");
  }

  const update = latest(ask, show, (error) => fill(list, failure(error, update)));

  /** After a click, Enter saves the post. It must not press the same button again. */
  const byClick = (act) => (index, click) => {
    if (turns.isBusy()) return;
    if (isByPointer(click)) sheet.focus({ preventScroll: true });
    act(index);
  };

  /** Accepts the tag in a row, or takes it back if it is accepted. */
  function accept(index) {
    if (!offers[index]) return;
    cursor = index + 1;
    tags.toggle(offers[index].tag);
    show();
  }

  function reject(index) {
    if (!offers[index]) return;
    rejected.push(offers[index].tag);
    cursor = index + 1;
    tags.remove(offers[index].tag);
    show();
  }

  function move(step) {
    cursor += step;
    show();
  }

  async function present() {
    const item = await queue.current().catch((error) => ({ error }));
    if (signal.aborted) return;
    [post, declined] = [item?.stored?.post, item?.declined ?? []];
    [offers, rejected, cursor] = [[], [], 0];
    tags.reset(item?.chosen);
    set(bar, { value: queue.passed() });
    fill(
      place,
      total > 0 &&
        `${number(Math.min(queue.passed() + 1, total))} of ${number(Math.max(total, queue.passed()))}`,
    );
    if (post) await update();
    [sheet.hidden, finish.hidden, help.hidden] = [!post, Boolean(post), !post];
    fill(finish);
    if (item?.error)
      return fill(
        finish,
        failure(item.error, () => turns.step(present)),
      );
    if (!post) return fill(finish, ending(queue, { isLacking, back: () => step(back) }));
    fill(
      about,
      h("h2", postTitle(post)),
      h("p.muted", postFacts(post)),
      post.text && h("p.excerpt", shorten(post.text, 400)),
      post.tags.length > 0 && h("div.chips.had", h("span.muted.small", "Has"), post.tags.map(chip)),
    );
    announce(
      `${titleOf(post)}. Suggested: ${offers.map(({ tag }) => tag).join(", ") || "nothing"}`,
    );
    if (!sheet.contains(document.activeElement)) sheet.focus({ preventScroll: true });
  }

  const skip = () => queue.skip(tags.everyTag());
  const next = () => report(queue.save(tags.everyTag(), rejected));
  const back = () => report(queue.stepBack(tags.everyTag()));

  async function report(change) {
    if (!(await change)) toast(GONE);
    refreshBadge();
  }

  /** Moves to another post. Until that is shown, keys wait and clicks do nothing. */
  function step(move) {
    if (move === back ? !queue.passed() : !post) return;
    turns.step(async () => {
      sheet.focus({ preventScroll: true });
      await move();
      await present();
    });
  }

  const keys = {
    arrowdown: () => move(1),
    j: () => move(1),
    arrowup: () => move(-1),
    k: () => move(-1),
    a: () => accept(cursor),
    r: () => reject(cursor),
    enter: () => step(next),
    s: () => step(skip),
    u: () => step(back),
    ...Object.fromEntries(
      Array.from({ length: MOST_ROWS }, (_, index) => [index + 1, () => accept(index)]),
    ),
  };

  function onKey(event) {
    const key = event.key.toLowerCase();
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target === tags.input && key !== "enter") return key === "escape" && sheet.focus();
    if (key === "enter" && event.target.closest("a, button")) return;
    if (key === "t") tags.input.focus();
    else if (keys[key]) keys[key]();
    else return;
    event.preventDefault();
  }
  addEventListener("keydown", onKey, { signal });

  const button = (spec, text, key, work) =>
    h(
      spec,
      { onclick: () => step(work), "aria-keyshortcuts": key },
      text,
      h("kbd", { "aria-hidden": true }, key),
    );
  const sheet = h(
    "section.card.stack.sheet",
    { tabindex: -1, "aria-label": "The post to tag", hidden: true },
    about,
    list,
    tags.element,
    h(
      "div.row.tight.steps",
      button("button.quiet", "Back", "U", back),
      h("span.grow"),
      button("button", "Skip", "S", skip),
      button("button.primary", "Save and next", "Enter", next),
    ),
  );
  const help = h(
    "ul.legend.keys",
    { hidden: true },
    Object.entries(KEY_HELP).map(([key, what]) => h("li", h("kbd", key), what)),
  );

  turns.step(present);
  return h(
    "div.stack.review",
    h("header.page-head", h("h1", "Review"), h("div.row.wrap", place, tabs("Review", TABS, name))),
    isLacking &&
      h(
        "p.muted",
        "These posts probably lack a tag. Once you save one, the likely tags that you left out are not offered for it again.",
      ),
    total > 0 && bar,
    sheet,
    finish,
    help,
  );
}

const chip = (tag) => h("span.chip.tag", h("span.clip", tag));
