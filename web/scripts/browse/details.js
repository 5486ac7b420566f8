// The selected word or tag: its neighbours, which the keyboard can open here, and its posts.

import { h } from "../dom.js";
import { browserLink, describe } from "../parts/graph.js";
import { postFacts, postList, postTitle } from "../parts/post-list.js";
import { load } from "../parts/states.js";
import { subjectLine } from "../parts/subject.js";
import { postsLink } from "../route.js";
import { number, plural } from "../words.js";

const RELATIVES = { broader: "Broader", narrower: "Narrower", related: "Related" };

export function details(centre, { open, isolate, close }) {
  const { kind, name, posts, neighbours, subject, browser_url } = centre;
  const chip = (end) => {
    const both = `${plural(end.weight, "post")} with ${describe(end)} too`;
    return h(
      `span.chip.parted.${end.kind}`,
      h("button", { onclick: () => open(end.id) }, h("span.clip", end.name)),
      h(
        "a.count",
        { href: postsLink({ kind, name }, end), title: both, "aria-label": both },
        number(end.weight),
      ),
    );
  };
  const group = (title, ofKind) => {
    const ends = neighbours.filter((end) => end.kind === ofKind);
    return ends.length > 0 && [h("h3", title), h("div.chips", ends.map(chip))];
  };
  const list = h("div");
  const row = ({ post }) =>
    h("div.grow", h("p.post-title", postTitle(post)), h("p.muted.small", postFacts(post)));
  load(list, async () => (await postList({ [kind]: name, limit: 5 }, row)).content);
  return [
    h("h2.node-name", { tabindex: -1 }, h(`span.mark.${kind}`), name),
    h(
      "p.muted",
      `${kind === "tag" ? "A tag on" : "A word in the titles of"} ${plural(posts, "post")}`,
    ),
    subject && subjectLine(subject),
    h(
      "div.row.tight.wrap.actions",
      h("a.button.small", { href: postsLink({ kind, name }) }, "All its posts"),
      isolate && h("button.small", { onclick: isolate }, "Only this"),
      close && h("button.small", { onclick: close }, "Close"),
      browserLink(browser_url),
    ),
    subject && inVocabulary(subject, open),
    group("Tags", "tag"),
    group("Words", "word"),
    posts > 0 && [
      !neighbours.length && h("p.muted", "No edge passes the filters."),
      h("h3", "Posts"),
      list,
    ],
  ];
}

/** A subject's other labels, and its place in the hierarchy. */
function inVocabulary(subject, open) {
  const labels = [...new Set([...Object.values(subject.labels), ...subject.alternative])];
  const others = labels.filter((label) => label !== subject.name);
  const chip = ({ id, name, posts }) =>
    h(
      "span.chip.parted.tag",
      h("button", { onclick: () => open(id) }, h("span.clip", name)),
      h("a.count", { href: postsLink({ kind: "tag", name }) }, number(posts)),
    );
  return [
    subject.deprecated && h("p.note.actions", "It is deprecated, so it is no longer suggested."),
    others.length > 0 && [h("h3", "Also called"), h("p.labels", others.join(" · "))],
    Object.entries(RELATIVES).map(
      ([sort, title]) =>
        subject[sort].length > 0 && [h("h3", title), h("div.chips", subject[sort].map(chip))],
    ),
  ];
}
