// Suggest: tags appear as you type, beside the network that led to them.

import { get, send } from "../api.js";
import { byName, clueText, typedClue } from "../clues.js";
import { fill, h, refill, set } from "../dom.js";
import { browserLink, saveButtons } from "../parts/graph.js";
import { latest } from "../parts/latest.js";
import { isByPointer, pointerLeft } from "../parts/pointer.js";
import { announce, attempt, empty, failure, toast } from "../parts/states.js";
import { link, remember } from "../route.js";
import { refreshBadge } from "../status.js";
import { readPost } from "../stored.js";
import { plural } from "../words.js";
import { composer } from "./composer.js";
import { changesOf, draftOf, FIELDS, fieldsOf, isBlank } from "./draft.js";
import { methodMenu } from "./methods.js";
import { networkPicture } from "./network.js";
import { start } from "./start.js";
import { suggestionList } from "./suggestions.js";
import { why } from "./why.js";

const TAGS_SHOWN = 8;
const TEXT_IN_ADDRESS = 2_000;

export async function view({ params, status, signal }) {
  const [methods, first] = await Promise.all([get("methods"), history.state ?? draftIn(params)]);
  let answer = null;
  let held = null; // the rows that keep their places, while the pointer is accepting tags
  let chosen = params.get("why");

  const form = composer({ onChange: update, onSaved, signal });
  const method = methodMenu(methods, status.method, params.get("method"), update);
  const network = networkPicture(choose, signal);
  const [list, reasons, browser, notice] = [h("div"), h("div"), h("span"), h("div")];
  const results = h(
    "div.results",
    { hidden: true },
    panel("suggested", "Suggested tags", [], list, method.element),
    panel(
      "activated",
      "Activated network",
      [browser, saveButtons(network.picture, "tagrec-network")],
      network.element,
    ),
    h("section.card.why", { "aria-label": "Why this tag" }, reasons),
  );

  function ask() {
    const draft = form.draft();
    if (isBlank(draft) || !status.canSuggest) return null;
    const post = { ...draft.stored?.post, ...fieldsOf(draft) };
    const options = { k: TAGS_SHOWN, only_if_likely: true, method: method.usable() };
    return send("POST", "network", { ...post, ...options });
  }

  function show(found) {
    answer = found;
    showResults({ isFailed: false });
    if (!answer) return;
    if (!answer.suggestions.some(({ tag }) => tag === chosen)) chosen = null;
    fill(browser, browserLink(answer.browser_url));
    announce(`Suggested: ${answer.suggestions.map(({ tag }) => tag).join(", ") || "nothing"}`);
    showChoice();
  }

  function fail(error) {
    answer = null;
    showResults({ isFailed: true });
    fill(list, failure(error, update));
  }

  function showResults({ isFailed }) {
    results.hidden = !answer && !isFailed;
    set(results, { "aria-busy": false, "data-failed": isFailed });
    fill(notice, results.hidden && start(status, (title) => form.load(draftOf({ title }))));
  }

  const rows = () =>
    held?.map((row) => answer.suggestions.find(({ tag }) => tag === row.tag) ?? row) ??
    answer.suggestions;

  function showChoice() {
    const actions = { choose, accept, preview: (tag) => network.light(tag ?? chosen) };
    const look = { chosen, accepted: form.draft().tags, isProbability: method.givesChances() };
    refill(list, rows().length ? suggestionList(rows(), look, actions) : empty("No tag fits yet."));
    refill(reasons, why(rows().find(({ tag }) => tag === chosen) ?? answer.suggestions[0], ban));
    network.draw(answer, chosen);
  }

  function choose(tag) {
    chosen = tag === chosen ? null : tag;
    showChoice();
    writeAddress();
  }

  async function accept(tag, click) {
    const before = rows();
    form.toggleTag(tag);
    if (!isByPointer(click)) return;
    held = before;
    const leaving = pointerLeft(list);
    showChoice();
    await leaving;
    if (!held) return;
    held = null;
    if (answer) showChoice();
  }

  function writeAddress() {
    if (signal.aborted) return;
    const draft = form.draft();
    const { title, url, text, user, tags: tag, clues, stored, found } = draft;
    const isEditing = stored && !found;
    const post = isEditing
      ? { id: stored.post.id, from: params.get("from") }
      : { title, url, text: text.slice(0, TEXT_IN_ADDRESS), user, tag, clue: clues.map(clueText) };
    const hasWork = isEditing ? Object.keys(changesOf(draft)).length : !isBlank(draft);
    remember(
      "suggest",
      { ...post, method: method.name(), why: chosen },
      { state: hasWork ? draft : null },
    );
  }

  const refresh = latest(ask, show, fail, { pause: 70 });
  function update() {
    held = null;
    results.setAttribute("aria-busy", true);
    writeAddress();
    return refresh();
  }

  async function onSaved({ id, tags }) {
    const what = tags.length
      ? `Saved and learnt, with ${plural(tags.length, "tag")}.`
      : "Saved for review.";
    toast(what, { label: "Edit", run: () => location.assign(link("suggest", { id })) });
    if (params.has("from") && !signal.aborted) return location.replace(`#/${params.get("from")}`);
    status = (await refreshBadge()) ?? status;
    update();
  }

  function ban(tag) {
    const change = (how) => send("PATCH", "never", how).then(update);
    return attempt(async () => {
      await change({ add: [tag] });
      toast(`“${tag}” will never be suggested.`, {
        label: "Undo",
        run: () => change({ remove: [tag] }),
      });
    });
  }

  form.load(first);
  return h("div.suggest.stack", h("h1.unseen", "Suggest"), form.element, notice, results);
}

async function draftIn(params) {
  if (!params.has("id")) {
    const clues = byName(params.getAll("clue").map(typedClue).filter(Boolean));
    const texts = Object.fromEntries(FIELDS.map((name) => [name, params.get(name)]));
    return draftOf({ ...texts, tags: params.getAll("tag"), clues });
  }
  const stored = await readPost(params.get("id"));
  if (!stored) throw new Error("There is no post at this address. It may have been forgotten.");
  return draftOf(stored.post, stored);
}

function panel(name, title, tools, ...content) {
  const head = h("header.card-head", h("h2", title), h("div.row.tight", tools));
  return h(`section.card.${name}`, { "aria-label": title }, head, content);
}
