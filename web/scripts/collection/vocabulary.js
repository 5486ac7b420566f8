// The collection's vocabulary: a first list of tags, or a thesaurus.

import { get, send } from "../api.js";
import { fill, h, prose } from "../dom.js";
import { confirm } from "../parts/confirm.js";
import { menu } from "../parts/menu.js";
import { attempt, empty, frozen, load, toast } from "../parts/states.js";
import { browseLink, link, query } from "../route.js";
import { number, plural } from "../words.js";
import { fileZone } from "./file-zone.js";
import { card, frame } from "./frame.js";

const TAGS_SHOWN = 40;
const CLOSED = {
  "": "Only its tags, if they have URIs",
  true: "Only its tags",
  false: "Its tags and any others",
};
const languageNames = new Intl.DisplayNames("en", { type: "language" });

export function view({ signal }) {
  const present = h("div.stack.tight", { tabindex: -1 });
  const trouble = h("p.error", { role: "alert" });
  const list = h("textarea", { rows: 6, placeholder: "Such as\nbread\nbaking" });
  const closed = menu(CLOSED, "");
  const language = h("input", { placeholder: "As the posts, or such as en", maxlength: 35 });
  const refresh = () => load(present, async () => summary(await get("vocabulary"), remove));

  async function put(file) {
    if (form.inert) return;
    const { loaded, name } = await get("vocabulary");
    const warning = `It takes the place of “${name || "your list"}”, which is not kept.`;
    if (loaded && !(await confirm("Replace the vocabulary?", warning, "Replace"))) return;
    const options = { name: file.name, closed: closed.value, language: language.value.trim() };
    fill(trouble);
    try {
      const { subjects } = await frozen(form, () =>
        send("PUT", `vocabulary${query(options)}`, file),
      );
      list.value = "";
      toast(`Loaded ${plural(subjects, "tag")}.`);
    } catch (error) {
      fill(trouble, prose(error.message));
    }
    await refresh();
  }

  const remove = attempt(async () => {
    const warning = "Posts get back the tags that they were learnt with. The list is not kept.";
    if (!(await confirm("Remove the vocabulary?", warning, "Remove"))) return;
    await send("DELETE", "vocabulary").finally(refresh);
    present.focus({ preventScroll: true });
  });

  const putTyped = attempt(() => {
    if (!list.value.trim()) throw new Error("Type some tags first, one on each line.");
    return put(new File([list.value], "tags.txt"));
  });
  const zone = fileZone(
    "Drop a vocabulary here, or choose a file",
    "A list of tags, SKOS, or Annif's TSV or CSV",
    ([file]) => file && attempt(() => put(file))(),
    signal,
  );
  const form = h(
    "div.stack.tight",
    h(
      "details",
      h("summary", "Options"),
      h(
        "div.stack.tight",
        h("label.field", "Suggest", closed),
        h("label.field", "Language of the labels", language),
      ),
    ),
    h("label.field", "Tags, one on each line", list),
    h("div", h("button.primary", { onclick: putTyped }, "Use these tags")),
    zone,
    trouble,
  );
  refresh();
  return frame(
    "collection/vocabulary",
    h("div.two-columns", card("Vocabulary", present), card("Load a vocabulary", form)),
  );
}

function summary(vocabulary, remove) {
  const { loaded, name, subjects, used, deprecated, closed, outside, ambiguous } = vocabulary;
  if (!loaded) {
    const why = "Give tagrec the tags that you mean to use, and it suggests them at once.";
    return empty("There is no vocabulary yet.", h("p", `${why} It gets better with each post.`));
  }
  const facts = [
    plural(subjects, "tag"),
    `${number(used)} in use`,
    deprecated > 0 && `${number(deprecated)} deprecated`,
    vocabulary.language && `labels in ${languageName(vocabulary.language)}`,
  ];
  return [
    h("div", h("p.post-title", name), h("p.muted", facts.filter(Boolean).join(" · "))),
    h("p", closed ? "Only these tags are suggested." : "Other tags are suggested too."),
    tagList("Your tags that are not in it", outside),
    tagList("Tags that could mean several of its subjects", ambiguous),
    h(
      "div.row.tight.wrap.actions",
      h("a.button.primary", { href: link("suggest") }, "Suggest tags"),
      h("a.button", { href: link("browse") }, "Browse"),
      h("button.quiet", { onclick: remove }, "Remove the vocabulary"),
    ),
  ];
}

function languageName(code) {
  try {
    return languageNames.of(code);
  } catch {
    return code; // A file may name its language in any way.
  }
}

function tagList(title, tags) {
  const chip = (tag) => h("a.chip.tag", { href: browseLink("tag", tag) }, h("span.clip", tag));
  const more = tags.length > TAGS_SHOWN && h("span.muted.small", "and more");
  return (
    tags.length > 0 &&
    h("div", h("h3", title), h("div.chips", tags.slice(0, TAGS_SHOWN).map(chip), more))
  );
}
