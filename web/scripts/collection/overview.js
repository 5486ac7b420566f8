// Collection at a glance: its sizes, its tags, how well it is learnt, and ways in and out.

import { get, request } from "../api.js";
import { download, fill, h } from "../dom.js";
import { cloud } from "../parts/cloud.js";
import { icon } from "../parts/icons.js";
import { attempt, empty, load, toast } from "../parts/states.js";
import { link } from "../route.js";
import { number } from "../words.js";
import { checkUp } from "./check-up.js";
import { dropZone } from "./drop-zone.js";
import { card, frame } from "./frame.js";

const TAGS_IN_CLOUD = 110;

export function view({ status, signal }) {
  const [sizes, tags, accuracy] = [h("dl.sizes"), h("div"), h("div")];
  const facts = h("p.muted.small.store");
  function show(now) {
    fill(sizes, figures(now));
    fill(facts, `Your posts are kept in ${now.store}`);
    fill(accuracy, checkUp());
    load(tags, tagCloud);
  }
  show(status);
  const save = attempt(async () =>
    download(await (await request("GET", "export")).blob(), "tagrec.jsonl"),
  );
  return frame(
    "collection",
    sizes,
    h(
      "div.two-columns",
      h("div.stack", card("Most used tags", tags), card("How often is it right?", accuracy)),
      h(
        "div.stack",
        card("Learn more posts", dropZone(show, signal)),
        card(
          "Tag the page you are on",
          h("p.muted", "Drag this to your bookmarks bar, then click it on any page."),
          bookmarklet(),
        ),
        card(
          "Take it with you",
          facts,
          h("button", { onclick: save }, icon("download"), "Export as JSON Lines"),
        ),
      ),
    ),
  );
}

function figures({ posts, backlog, tags, words, edges }) {
  const all = [
    ["Posts", posts, "collection/posts"],
    ["Untagged", backlog, "review"],
    ["Tags", tags, "collection/tags"],
    ["Title words", words, "browse"],
    ["Edges", edges, "browse"],
  ];
  return all.map(([name, count, view]) =>
    h(
      "div.card",
      h("dt", name),
      h(
        "dd",
        h("a", { href: link(view), "aria-label": `${number(count)} ${name}` }, number(count)),
      ),
    ),
  );
}

async function tagCloud() {
  const { tags } = await get("tags", { limit: TAGS_IN_CLOUD });
  if (!tags.length) return empty("No post has a tag yet.");
  return cloud(tags.sort((one, other) => one.name.localeCompare(other.name)));
}

function bookmarklet() {
  const page = JSON.stringify(`${location.origin}${location.pathname}#/suggest?`);
  const post = "{title:document.title,url:location.href,text:String(getSelection()).slice(0,2000)}";
  const code = `void open(${page}+new URLSearchParams(${post}),"_blank","noopener")`;
  const onclick = attempt(() => toast("Drag it to your bookmarks bar, and click it there."));
  return h(
    "a.button.bookmarklet",
    { href: `javascript:${encodeURIComponent(code)}`, onclick },
    icon("bookmark"),
    "Tag with tagrec",
  );
}
