// The collection's settings. Saving sends only those that were changed here.

import { get, send } from "../api.js";
import { fill, h } from "../dom.js";
import { menu } from "../parts/menu.js";
import { methodSelect } from "../parts/method-select.js";
import { attempt, frozen, toast } from "../parts/states.js";
import { card, frame } from "./frame.js";

const CHARACTERS = {
  any: "Any characters",
  alphanumeric: "Letters and digits",
  alphabetic: "Letters",
};
const STEMMERS = {
  snowball: "Snowball",
  porter: "Porter, in English",
  lancaster: "Lancaster, in English",
};
const capitalised = (name) => name[0].toUpperCase() + name.slice(1);

export async function view() {
  const holder = h("div.settings");
  const [first, { methods }] = await Promise.all([get("settings"), get("methods")]);
  const show = (saved) => fill(holder, form(saved, methods, show));
  show(first);
  return frame("collection/settings", holder);
}

function form(saved, methods, onSaved) {
  const controls = { ...controlsFor(saved), method: methodSelect(methods, [saved.method]) };
  const about = h("p.muted.small");
  const explain = () => fill(about, controls.method.selectedOptions[0].title);
  controls.method.addEventListener("change", explain);
  explain();
  const values = () => Object.entries(controls).map(([name, control]) => [name, valueOf(control)]);
  const first = Object.fromEntries(values());
  const changes = () => values().filter(([name, value]) => String(value) !== String(first[name]));
  const state = h("p.muted.small", { role: "status" });

  const onsubmit = attempt(async () => {
    onSaved(await frozen(element, () => send("PATCH", "settings", Object.fromEntries(changes()))));
    toast("The settings are saved.");
  });
  const tick = (name, label) => h("label.row.tight", controls[name], label);
  const field = (name, label) => h("label.field", label, controls[name]);
  const element = h(
    "form.stack",
    { onsubmit, oninput: () => fill(state, changes().length > 0 && "Not saved yet.") },
    card(
      "Suggestions",
      h(
        "div.stack.tight",
        tick("new_tags", "Also suggest tags that I have never used"),
        h("div.fields", field("method", "Method")),
        about,
      ),
    ),
    card(
      "How words are read",
      h(
        "p.muted",
        "A change here counts every post anew, which loses nothing but can take a while.",
      ),
      h(
        "div.stack.tight",
        tick("stem", "Count “bake” and “baking” as one word"),
        tick("drop_stop_words", "Leave out words such as “the” and “of”"),
        h(
          "div.fields",
          field("language", "Language"),
          field("stemmer", "Stemmer"),
          field("characters", "Keep words made of"),
          field("min_length", "Shortest word"),
          field("max_length", "Longest word"),
          field("parts_of_speech", "Parts of speech, in English"),
        ),
      ),
    ),
    h("div.row", h("button.primary", "Save"), state),
  );
  return element;
}

function controlsFor(saved) {
  const checkbox = (name) => h("input", { type: "checkbox", checked: saved[name] });
  const length = (name) =>
    h("input", { type: "number", min: 1, required: true, value: saved[name] });
  const languages = {
    auto: `As the posts${saved.language_is_set ? "" : `: ${capitalised(saved.language)}`}`,
    ...Object.fromEntries(saved.languages.map((name) => [name, capitalised(name)])),
  };
  return {
    new_tags: checkbox("new_tags"),
    stem: checkbox("stem"),
    drop_stop_words: checkbox("drop_stop_words"),
    language: menu(languages, saved.language_is_set ? saved.language : "auto"),
    stemmer: menu(STEMMERS, saved.stemmer),
    characters: menu(CHARACTERS, saved.characters),
    min_length: length("min_length"),
    max_length: length("max_length"),
    parts_of_speech: h("input", {
      placeholder: "Any, or such as NN, JJ",
      value: saved.parts_of_speech.join(", "),
    }),
  };
}

function valueOf(control) {
  if (control.type === "checkbox") return control.checked;
  if (control.type === "number") return control.valueAsNumber;
  return control.type === "text"
    ? (control.value.toUpperCase().match(/[^\s,]+/g) ?? [])
    : control.value;
}
