// The posts, to search, edit or forget.

import { postPath, send } from "../api.js";
import { fill, h } from "../dom.js";
import { confirm } from "../parts/confirm.js";
import { icon, iconButton } from "../parts/icons.js";
import { latest } from "../parts/latest.js";
import { postFacts, postList, postTitle } from "../parts/post-list.js";
import { attempt, failure, loading, toast } from "../parts/states.js";
import { link, remember } from "../route.js";
import { refreshStatus } from "../status.js";
import { titleOf } from "../words.js";
import { frame } from "./frame.js";

const VIEW = "collection/posts";

export function posts({ params, signal }) {
  const label = "Search titles and URLs";
  const search = h("input", {
    type: "search",
    "aria-label": label,
    placeholder: "Title or URL",
    value: params.get("q") ?? "",
  });
  const kinds = { "": "All posts", true: "Tagged", false: "Untagged" };
  const tagged = h(
    "select",
    { "aria-label": "Which posts" },
    Object.entries(kinds).map(([value, name]) => h("option", { value }, name)),
  );
  tagged.value = params.get("tagged") ?? "";
  const filters = () => ({
    q: search.value.trim(),
    tagged: tagged.value,
    tag: params.get("tag"),
    word: params.get("word"),
  });
  const list = h("section.card", { "aria-label": "Posts" }, loading());

  const update = latest(
    () => postList({ ...filters(), limit: 30 }, row),
    (content) => {
      fill(list, content);
      if (!signal.aborted) remember(VIEW, filters());
    },
    (error) => fill(list, failure(error, update)),
    { pause: 120 },
  );
  update();

  const narrowing = ["tag", "word"]
    .filter((kind) => params.get(kind))
    .map((kind) =>
      h(
        `span.chip.${kind}`,
        h("span.clip", `${kind}: ${params.get(kind)}`),
        iconButton("cross", `Show posts with any ${kind}`, () =>
          location.assign(link(VIEW, { ...filters(), [kind]: null })),
        ),
      ),
    );
  return frame(
    VIEW,
    h(
      "div.row.wrap",
      { oninput: update },
      h("div.search.grow", icon("search"), search),
      narrowing,
      tagged,
    ),
    list,
  );
}

function row(post) {
  const title = titleOf(post);
  const forget = attempt(async ({ currentTarget }) => {
    if (
      !(await confirm(
        "Forget this post?",
        `“${title}” and all that it taught will be gone for good.`,
        "Forget",
      ))
    )
      return;
    await send("DELETE", postPath(post.id));
    const item = currentTarget.closest("li");
    (item.nextElementSibling ?? item.previousElementSibling)?.focus();
    item.remove();
    toast("Forgotten.");
    await refreshStatus();
  });
  const chips = post.tags.map((tag) =>
    h("a.chip.tag", { href: link(VIEW, { tag }) }, h("span.clip", tag)),
  );
  return [
    h(
      "div.grow",
      h("p.post-title", postTitle(post)),
      h(
        "div.chips",
        h("span.muted.small.facts", postFacts(post)),
        chips.length ? chips : h("span.badge", "untagged"),
      ),
    ),
    h(
      "a.button.quiet.square",
      { href: link("suggest", { id: post.id }), title: "Edit", "aria-label": `Edit ${title}` },
      icon("edit"),
    ),
    iconButton("bin", `Forget ${title}`, forget, { title: "Forget" }),
  ];
}
