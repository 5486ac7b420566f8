// What Suggest shows before anything is typed.

import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { empty } from "../parts/states.js";
import { link } from "../route.js";
import { plural, shorten } from "../words.js";

const EXAMPLES = 4;

export function start(status, onTry) {
  const picture = h("img", { src: "static/icon.svg", alt: "", width: 56, height: 56 });
  if (status.canSuggest && !status.tagged) {
    const more = "They come from your vocabulary, and get better with each post that you save.";
    return h("div.card.start", picture, empty("Tags appear as you type", h("p", more)));
  }
  if (!status.tagged) {
    const more = h(
      "p",
      h("a", { href: link("collection") }, "Drop in an export"),
      ", ",
      h("a", { href: link("collection/vocabulary") }, "give a list of tags"),
      ", or tag and save a first post above.",
    );
    return h(
      "div.card.start",
      picture,
      empty("There are no tagged posts to learn from yet.", more),
    );
  }
  const examples = h("div.examples");
  const button = (title) =>
    h("button", { onclick: () => onTry(title) }, h("span.clip", shorten(title, 70)));
  someTitles(status).then(
    (titles) => fill(examples, titles.map(button)),
    () => {}, // Examples are a nicety. The next real call reports a fault.
  );
  const learnt = `tagrec has learnt ${plural(status.tags, "tag")} from your ${plural(status.tagged, "tagged post")}.`;
  return h(
    "div.card.start",
    picture,
    empty("Tags appear as you type", h("p", `${learnt} Try one of these titles:`), examples),
  );
}

/** From the backlog if there is one, since tagrec has not learnt those posts. */
async function someTitles(status) {
  const { posts } = await get("posts", { tagged: status.backlog < EXAMPLES, limit: 40 });
  const titles = [...new Set(posts.map((post) => post.title).filter(Boolean))];
  const isSentence = (title) => title.split(" ").length > 3 && title.length < 70;
  return titles.sort((one, other) => isSentence(other) - isSentence(one)).slice(0, EXAMPLES);
}
