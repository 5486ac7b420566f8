// Suggest: tags appear as you type, beside the network that led to them.

import { get, postPath, savePost, send } from "../api.js";
import { fill, h, refill } from "../dom.js";
import { browserLink, saveButtons } from "../parts/graph.js";
import { latest } from "../parts/latest.js";
import { announce, attempt, empty, failure, toast } from "../parts/states.js";
import { link, remember } from "../route.js";
import { refreshStatus } from "../status.js";
import { plural } from "../words.js";
import { composer } from "./composer.js";
import { networkPicture } from "./network.js";
import { start } from "./start.js";
import { suggestionList } from "./suggestions.js";
import { why } from "./why.js";

const TAGS_SHOWN = 8;
const TEXT_IN_ADDRESS = 2_000;

export async function suggest({ params, status, signal }) {
  const [methods, stored] = await Promise.all([
    get("methods"),
    params.has("id") ? get(postPath(params.get("id"))) : null,
  ]);
  let answer = null;
  let chosen = params.get("why");

  const form = composer({ onChange: () => update(), onSave: save, signal });
  const method = methodMenu(methods, params.get("method"), () => update());
  const network = networkPicture(choose, signal);
  const [list, reasons, browser, notice] = [h("div"), h("div"), h("span"), h("div")];
  const results = h(
    "div.results",
    { hidden: true },
    panel("suggested", "Suggested tags", [], list, h("label.method", "Method", method)),
    panel(
      "activated",
      "Activated network",
      [browser, saveButtons(network.picture, "tagrec-network")],
      network.element,
    ),
    h("section.card.why", { "aria-label": "Why this tag" }, reasons),
  );

  const methodName = () => (method.value === methods.default ? null : method.value);

  function ask() {
    if (form.isBlank() || !status.tagged) return null;
    return send("POST", "network", { ...form.post(), k: TAGS_SHOWN, method: methodName() });
  }

  function show(found) {
    answer = found;
    results.hidden = !answer;
    results.setAttribute("aria-busy", false);
    fill(notice, !answer && start(status, (title) => form.load({ title })));
    if (answer) {
      if (!answer.suggestions.some(({ tag }) => tag === chosen)) chosen = null;
      fill(browser, browserLink(answer.browser_url));
      announce(`Suggested: ${answer.suggestions.map(({ tag }) => tag).join(", ") || "nothing"}`);
      showChoice();
    }
    writeAddress();
  }

  function showChoice() {
    const { suggestions } = answer;
    const actions = { choose, accept: form.addTag, preview: (tag) => network.light(tag ?? chosen) };
    const look = { chosen, isProbability: !methodName() };
    refill(
      list,
      suggestions.length ? suggestionList(suggestions, look, actions) : empty("No tag fits yet."),
    );
    const explained = suggestions.find(({ tag }) => tag === chosen) ?? suggestions[0];
    refill(reasons, why(explained, ban));
    network.draw(answer, chosen);
  }

  function choose(tag) {
    chosen = tag === chosen ? null : tag;
    showChoice();
    writeAddress();
  }

  function writeAddress() {
    if (signal.aborted) return;
    const { id, title, url, text, user, tags } = form.post();
    const post = id
      ? { id }
      : { title, url, text: text.slice(0, TEXT_IN_ADDRESS), user, tag: tags };
    remember("suggest", { ...post, method: methodName(), why: chosen });
  }

  function fail(error) {
    results.hidden = true;
    fill(notice, h("div.card", failure(error, update), methodName() && resetMethod()));
  }

  function resetMethod() {
    const onclick = () => {
      method.value = methods.default;
      update();
    };
    return h("div.row.centre", h("button", { onclick }, "Use the default method"));
  }

  const refresh = latest(ask, show, fail, { pause: 70 });
  function update() {
    results.setAttribute("aria-busy", true);
    return refresh();
  }

  async function save(post) {
    const saved = await savePost(post);
    status = await refreshStatus();
    form.load({});
    const what = saved.tags.length
      ? `Saved and learnt, with ${plural(saved.tags.length, "tag")}.`
      : "Saved for review.";
    toast(what, { label: "Edit", run: () => location.assign(link("suggest", { id: saved.id })) });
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

  form.load(
    stored ?? { ...Object.fromEntries(params), tags: params.getAll("tag") },
    Boolean(stored),
  );
  return h("div.suggest.stack", h("h1.unseen", "Suggest"), form.element, notice, results);
}

function panel(name, title, tools, ...content) {
  const head = h("header.card-head", h("h2", title), h("div.row.tight", tools));
  return h(`section.card.${name}`, { "aria-label": title }, head, content);
}

function methodMenu({ methods, default: usual }, wanted, onchange) {
  // The address may name a method with options, which the list does not have.
  const isListed = !wanted || methods.some(({ name }) => name === wanted);
  const options = [...methods, ...(isListed ? [] : [{ name: wanted }])].map(({ name, summary }) =>
    h("option", { value: name, title: summary }, name === usual ? `${name} (default)` : name),
  );
  const menu = h("select", { "aria-label": "Method", onchange }, options);
  menu.value = wanted || usual;
  return menu;
}
