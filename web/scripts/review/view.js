// Review: tag the backlog by keyboard.

import { send } from "../api.js";
import { fill, h, refill, set } from "../dom.js";
import { latest } from "../parts/latest.js";
import { isByPointer } from "../parts/pointer.js";
import { postFacts, postTitle } from "../parts/post-list.js";
import { announce, empty, failure, toast } from "../parts/states.js";
import { tagBox } from "../parts/tag-box.js";
import { link, redraw } from "../route.js";
import { refreshBadge } from "../status.js";
import { number, plural, shorten, titleOf } from "../words.js";
import { backlog } from "./backlog.js";
import { typeAhead } from "./keyboard.js";
import { MOST_ROWS, offerList, revised } from "./offers.js";

const MOST_ASKED = 100;
const GONE = "That post was forgotten elsewhere, and stays forgotten.";
const KEY_HELP = {
  "↑ ↓": "move",
  A: "accept",
  R: "reject",
  "1–9": "accept that one",
  T: "type a tag",
};

export async function view({ status, signal }) {
  const queue = backlog();
  const total = status.backlog;
  let [post, offers, rejected, cursor] = [null, [], [], 0];

  const tags = tagBox(() => update());
  const turns = typeAhead(tags.input, signal);
  const [about, list, place, finish] = [
    h("div.about"),
    h("div.offer-frame"),
    h("p.muted"),
    h("div.card"),
  ];
  const bar = h("progress", { max: total || 1, "aria-label": "Posts reviewed" });

  async function ask() {
    if (!post || !(status.tagged || queue.saved())) return [];
    const k = Math.min(MOST_ROWS + rejected.length, MOST_ASKED);
    return (await send("POST", "suggest", { ...post, tags: tags.tags(), k, explain: true }))
      .suggestions;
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
    [post, offers, rejected, cursor] = [item?.stored?.post, [], [], 0];
    tags.reset(item?.chosen);
    set(bar, { value: queue.passed() });
    fill(
      place,
      total > 0 &&
        `${number(Math.min(queue.passed() + 1, total))} of ${number(Math.max(total, queue.passed()))}`,
    );
    [sheet.hidden, finish.hidden] = [!post, Boolean(post)];
    if (item?.error)
      return fill(
        finish,
        failure(item.error, () => turns.step(present)),
      );
    if (!post)
      return fill(
        finish,
        ending(queue, () => step(back)),
      );
    await update();
    fill(
      about,
      h("h2", postTitle(post)),
      h("p.muted", postFacts(post)),
      post.text && h("p.excerpt", shorten(post.text, 400)),
    );
    announce(
      `${titleOf(post)}. Suggested: ${offers.map(({ tag }) => tag).join(", ") || "nothing"}`,
    );
    if (!sheet.contains(document.activeElement)) sheet.focus({ preventScroll: true });
  }

  const skip = () => queue.skip(tags.everyTag());
  const next = () => (tags.everyTag().length ? report(queue.save(tags.everyTag())) : skip());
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
    { tabindex: -1, "aria-label": "The post to tag", "data-first": true },
    about,
    list,
    tags.element,
    h(
      "div.row.tight",
      button("button.quiet", "Back", "U", back),
      h("span.grow"),
      button("button", "Skip", "S", skip),
      button("button.primary", "Save and next", "Enter", next),
    ),
  );
  const help = h(
    "ul.legend.keys",
    Object.entries(KEY_HELP).map(([key, what]) => h("li", h("kbd", key), what)),
  );

  await present();
  return h(
    "div.stack.review",
    h("header.page-head", h("h1", "Review"), place),
    total > 0 && bar,
    sheet,
    finish,
    total > 0 && help,
  );
}

function ending(queue, back) {
  const skipped = queue.passed() - queue.saved();
  if (!queue.passed()) {
    return empty(
      "Every post has tags.",
      h("p", "Posts that are saved or imported without tags wait here."),
      h("a.button", { href: link("suggest") }, "Tag a new post"),
    );
  }
  return empty(
    "That was the last one.",
    h("p", `You tagged ${plural(queue.saved(), "post")} and skipped ${number(skipped)}.`),
    h(
      "div.row.centre",
      h("button", { onclick: back }, "Back"),
      skipped > 0 && h("button.primary", { onclick: redraw }, "Go through the skipped"),
    ),
  );
}
