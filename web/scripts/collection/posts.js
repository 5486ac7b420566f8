// The posts, to search, edit or forget.

import { fill, h } from "../dom.js";
import { confirm } from "../parts/confirm.js";
import { icon, iconButton } from "../parts/icons.js";
import { latest } from "../parts/latest.js";
import { menu } from "../parts/menu.js";
import { retire } from "../parts/pointer.js";
import { postFacts, postList, postTitle } from "../parts/post-list.js";
import { attempt, failure, loading, toast } from "../parts/states.js";
import { link, query, remember } from "../route.js";
import { refreshBadge } from "../status.js";
import { forgetPost } from "../stored.js";
import { plural, titleOf } from "../words.js";
import { frame } from "./frame.js";

const VIEW = "collection/posts";

export function view({ params, signal }) {
  const label = "Search titles and URLs";
  const search = h("input", {
    type: "search",
    "aria-label": label,
    placeholder: "Words of the title or URL",
    value: params.get("q") ?? "",
  });
  const kinds = { "": "All posts", true: "Tagged", false: "Untagged" };
  const tagged = menu(kinds, params.get("tagged"), { "aria-label": "Which posts" });
  const filters = () => ({
    q: search.value.trim(),
    tagged: tagged.value,
    tag: params.getAll("tag"),
    word: params.getAll("word"),
  });
  const count = h("p.muted.small.total", { role: "status" });
  const list = h("div", loading());
  let total = 0;

  function showTotal(now) {
    total = now;
    fill(count, total > 0 && plural(total, "post"));
  }

  function show(found) {
    showTotal(found.total);
    fill(list, found.content);
  }

  function ask() {
    const actions = { from: VIEW + query(filters()), onForgotten: () => showTotal(total - 1) };
    return postList({ ...filters(), limit: 30 }, (stored) => row(stored, actions));
  }

  const fail = (error) => show({ total: 0, content: failure(error, update) });
  const refresh = latest(ask, show, fail, { pause: 120 });
  function update() {
    if (!signal.aborted) remember(VIEW, filters());
    refresh();
  }
  update();

  const narrowing = (kind) => (name, _, all) =>
    h(
      `span.chip.${kind}`,
      h("span.clip", `${kind}: ${name}`),
      iconButton("cross", `Do not ask for the ${kind} ${name}`, () =>
        location.assign(
          link(VIEW, { ...filters(), [kind]: all.filter((other) => other !== name) }),
        ),
      ),
    );
  return frame(
    VIEW,
    h(
      "div.row.wrap",
      { oninput: update },
      h("div.search.grow", icon("search"), search),
      ["tag", "word"].map((kind) => params.getAll(kind).map(narrowing(kind))),
      tagged,
    ),
    h("section.card", { "aria-label": "Posts" }, count, list),
  );
}

function row(stored, actions) {
  const { post } = stored;
  const title = titleOf(post);
  const forget = attempt(async ({ currentTarget }) => {
    const item = currentTarget.closest("li");
    const warning = `“${title}” and all that it taught will be gone for good.`;
    if (!(await confirm("Forget this post?", warning, "Forget"))) return;
    const changed = await forgetPost(stored);
    item.focus();
    if (changed) {
      fill(item, row(changed, actions));
      throw new Error("Not forgotten: this post was changed elsewhere. Look at it again first.");
    }
    retire(item);
    actions.onForgotten();
    toast("Forgotten.");
    refreshBadge();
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
      {
        href: link("suggest", { id: post.id, from: actions.from }),
        title: "Edit",
        "aria-label": `Edit ${title}`,
      },
      icon("edit"),
    ),
    iconButton("bin", `Forget ${title}`, forget, { title: "Forget" }),
  ];
}
