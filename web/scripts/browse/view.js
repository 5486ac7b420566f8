// Browse: from the map of the collection, or a search, down to a word or tag and its neighbours.

import { get } from "../api.js";
import { h } from "../dom.js";
import { combobox } from "../parts/combobox.js";
import { icon } from "../parts/icons.js";
import { attempt, empty } from "../parts/states.js";
import { browseLink, link } from "../route.js";
import { map } from "./map.js";

export async function view({ params, status, signal }) {
  const heading = h("h1.unseen", "Browse");
  if (!status.canSuggest) {
    const more = h(
      "p",
      h("a", { href: link("review") }, "Tag a few posts"),
      " and their words and tags appear here.",
    );
    return h("div.card", heading, empty("There is no graph yet.", more));
  }
  const opened = params.getAll("open").filter((id) => /^(word|tag):/.test(id));
  const overview = status.tagged ? map : noMap;
  const draw = opened.length ? (await import("./neighbours.js")).neighbours : overview;
  const content = await draw({ opened, params, signal });
  return h("div.stack", heading, searchBox(signal), content);
}

function noMap() {
  const more = h("p", "Until posts have tags, search for any tag of your vocabulary.");
  return h("div.card", empty("There is no map yet.", more));
}

function searchBox(signal) {
  const label = "Search words and tags";
  const input = h("input", { "aria-label": label, placeholder: label });
  const find = async (q) => (await get("search", { q, limit: 5 })).nodes;

  async function pick(item) {
    const matches = item.id ? [item] : await find(item.name);
    const best =
      matches.find(({ name }) => name.toLowerCase() === item.name.toLowerCase()) ?? matches[0];
    if (!signal.aborted) location.assign(browseLink(best?.kind ?? "word", (best ?? item).name));
  }

  const box = combobox(input, { find, pick: (item) => attempt(() => pick(item))() });
  return h("div.search", { role: "search" }, icon("search"), box);
}
