// The form in which a post is written or edited.

import { fill, h } from "../dom.js";
import { takeDrops } from "../parts/drops.js";
import { icon } from "../parts/icons.js";
import { attempt, frozen } from "../parts/states.js";
import { tagBox } from "../parts/tag-box.js";
import { webAddress } from "../words.js";
import { clueBox } from "./clue-box.js";
import { draftOf, FIELDS } from "./draft.js";
import { editor } from "./editor.js";

export function composer({ onChange, onSaved, signal }) {
  const box = (spec, label, more) =>
    h(spec, { "aria-label": label, placeholder: label, autocomplete: "off", ...more });
  const fields = {
    title: box("input.title", "Title", {
      placeholder: "Type a title, or paste a link",
      "data-first": true,
    }),
    url: box("input", "URL", { inputmode: "url", spellcheck: "false" }),
    text: box("textarea", "Description or text", { rows: 1 }),
    user: box("input.user", "User"),
  };
  const tags = tagBox(() => post.edit({ tags: tags.tags() }));
  const clues = clueBox((list) => post.edit({ clues: list }));
  const note = h("p.note", { hidden: true });
  const file = h("input", { type: "file", hidden: true, onchange: () => readFile(file.files) });

  // The draft is the truth, and not the boxes, which would change a post's line breaks.
  const post = editor((draft) => {
    for (const name of FIELDS) {
      const shown = name === "text" ? draft.text : draft[name].replace(/[\r\n]+/g, " ");
      if (fields[name].value !== shown) fields[name].value = shown;
    }
    tags.show(draft.tags);
    clues.show(draft.clues);
    note.hidden = !draft.stored;
    fill(
      note,
      draft.found
        ? "This post is already in your collection. Saving updates it."
        : "You are editing a saved post.",
    );
    onChange(draft);
  });

  function load(draft) {
    tags.reset();
    clues.input.value = "";
    post.load(draft);
    fields.title.focus();
  }

  function takeLinkFromTitle() {
    const url = fields.title.value.trim();
    if (fields.url.value || /\s/.test(url) || !webAddress(url)) return;
    post.edit({ url, title: "", isOwnTitle: false });
    post.lookUp();
  }

  function readFile([chosen]) {
    if (chosen && !element.inert) attempt(() => post.readFile(chosen))();
    file.value = "";
  }

  // A second Fetch overtakes the first, so it must not wait for it.
  const fetchPage = (event) => attempt(post.fetchPage)(event);

  const save = attempt(async () => {
    clues.enter();
    tags.reset(tags.everyTag());
    post.edit({ tags: tags.tags() });
    const saved = await frozen(element, post.save);
    load(draftOf());
    onSaved(saved);
  });

  for (const [name, field] of Object.entries(fields)) {
    const own = name === "title" && { isOwnTitle: true };
    field.addEventListener("input", () => post.edit({ [name]: field.value, ...own }));
  }
  fields.title.addEventListener(
    "input",
    (event) => event.inputType === "insertFromPaste" && takeLinkFromTitle(),
  );
  fields.title.addEventListener("change", takeLinkFromTitle);
  for (const field of [fields.url, fields.user]) field.addEventListener("change", post.lookUp);
  addEventListener(
    "keydown",
    (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && save(event),
    { signal },
  );

  const element = h(
    "section.card.composer",
    { "aria-label": "The post" },
    fields.title,
    h(
      "div.details",
      h(
        "div.joined",
        fields.url,
        h(
          "button",
          { onclick: fetchPage, title: "Read the page at this URL" },
          icon("download"),
          "Fetch",
        ),
      ),
      h(
        "div.joined",
        fields.text,
        h(
          "button",
          { onclick: () => file.click(), title: "Read an HTML, PDF, Word or text file" },
          icon("file"),
          "File",
        ),
        file,
      ),
      clues.input,
      fields.user,
    ),
    clues.chips,
    h(
      "div.row.saving",
      tags.element,
      h("button.primary", { onclick: save, title: "Ctrl+Enter" }, "Save"),
    ),
    note,
  );
  takeDrops(element, readFile, signal);
  const toggleTag = (tag) => element.inert || tags.toggle(tag);
  return { element, draft: post.draft, load, toggleTag };
}
