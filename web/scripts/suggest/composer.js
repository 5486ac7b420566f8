// The form in which a post is written or edited.

import { get, send } from "../api.js";
import { fill, h } from "../dom.js";
import { takeDrops } from "../parts/drops.js";
import { icon } from "../parts/icons.js";
import { attempt } from "../parts/states.js";
import { tagBox } from "../parts/tag-box.js";
import { query } from "../route.js";
import { webAddress } from "../words.js";

export function composer({ onChange, onSave, signal }) {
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
  const tags = tagBox(onChange);
  const note = h("p.note", { hidden: true });
  const file = h("input", {
    type: "file",
    hidden: true,
    onchange: attempt(() => readFile(file.files)),
  });
  // The stored post that saving replaces, and whether it was only found by its URL.
  let [stored, isFoundByUrl] = [{}, false];

  function post() {
    const typed = Object.entries(fields).map(([name, field]) => [name, field.value]);
    return { ...stored, ...Object.fromEntries(typed), tags: tags.tags() };
  }

  const isBlank = () =>
    !tags.tags().length && !["title", "url", "text"].some((name) => fields[name].value.trim());

  function load(given, isStored = false) {
    for (const [name, field] of Object.entries(fields)) field.value = given[name] ?? "";
    tags.reset(given.tags);
    replace(isStored ? given : {}, "You are editing a saved post.");
    fields.title.focus();
    onChange();
    if (!isStored) lookUpUrl();
  }

  function replace(saved, text, byUrl = false) {
    [stored, isFoundByUrl] = [saved, byUrl];
    fill(note, text).hidden = !saved.id;
  }

  /** A link that is already saved is edited, so that it is neither doubled nor overwritten. */
  async function lookUpUrl() {
    const [url, user] = [fields.url.value.trim(), fields.user.value.trim()];
    if (isFoundByUrl && (stored.url !== url || (stored.user ?? "") !== user)) replace({});
    if (stored.id || !url) return;
    const { posts } = await get("posts", { q: url.slice(0, 500), limit: 500 }).catch(() => ({
      posts: [],
    }));
    const saved = posts.find((other) => other.url === url && (other.user ?? "") === user);
    if (!saved || stored.id || fields.url.value.trim() !== url) return;
    replace(saved, "This link is already in your collection. Saving updates it.", true);
    tags.reset([...saved.tags, ...tags.everyTag()]);
    fields.title.value ||= saved.title ?? "";
    fields.text.value = joined(saved.text ?? "", fields.text.value);
    onChange();
  }

  function takeLinkFromTitle() {
    const typed = fields.title.value.trim();
    if (fields.url.value || /\s/.test(typed) || !webAddress(typed)) return;
    [fields.url.value, fields.title.value] = [typed, ""];
    onChange();
    lookUpUrl();
  }

  function use({ title, text }) {
    fields.title.value ||= title;
    fields.text.value = joined(fields.text.value, text);
    onChange();
  }

  async function readFile([chosen]) {
    file.value = "";
    if (chosen) use(await send("POST", `documents${query({ name: chosen.name })}`, chosen));
  }

  async function fetchPage() {
    if (!fields.url.value.trim()) throw new Error("Give a URL to fetch.");
    use(await send("POST", "fetch", { url: fields.url.value }));
  }

  const save = attempt(async () => {
    if (isBlank()) throw new Error("Type a title, a link or some text first.");
    await lookUpUrl();
    await onSave({ ...post(), url: fields.url.value.trim(), tags: tags.everyTag() });
  });

  for (const field of Object.values(fields)) field.addEventListener("input", onChange);
  fields.title.addEventListener(
    "input",
    (event) => event.inputType === "insertFromPaste" && takeLinkFromTitle(),
  );
  fields.title.addEventListener("change", takeLinkFromTitle);
  fields.url.addEventListener("change", lookUpUrl);

  const element = h(
    "section.card.composer",
    {
      "aria-label": "The post",
      onkeydown: (event) =>
        event.key === "Enter" && (event.ctrlKey || event.metaKey) && save(event),
    },
    fields.title,
    h(
      "div.details",
      h(
        "div.joined",
        fields.url,
        h(
          "button",
          { onclick: attempt(fetchPage), title: "Read the page at this URL" },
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
      fields.user,
    ),
    h(
      "div.row.saving",
      tags.element,
      h("button.primary", { onclick: save, title: "Ctrl+Enter" }, "Save"),
    ),
    note,
  );
  takeDrops(element, (files) => attempt(() => readFile(files))(), signal);
  return { element, post, isBlank, load, addTag: tags.add };
}

function joined(text, more) {
  if (more.includes(text)) return more;
  return text.includes(more) ? text : `${text}\n\n${more}`;
}
