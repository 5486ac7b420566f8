// Browse: search a word or tag, and open its neighbours one by one.

import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { combobox } from "../parts/combobox.js";
import { saveButtons } from "../parts/graph.js";
import { icon } from "../parts/icons.js";
import { latest } from "../parts/latest.js";
import { empty, failure, loading, toast } from "../parts/states.js";
import { link, remember } from "../route.js";
import { details } from "./details.js";
import { edgeFilters } from "./filters.js";
import { mapPicture } from "./map.js";

const MOST_OPENED = 8;

export async function browse({ params, status, signal }) {
  if (!status.tagged) {
    const more = h(
      "p",
      h("a", { href: link("review") }, "Tag a few posts"),
      " and their words and tags appear here.",
    );
    return h("div.card", h("h1.unseen", "Browse"), empty("There is no graph yet.", more));
  }
  let opened = params.getAll("open");
  if (!opened.length) opened = [`tag:${(await get("tags", { limit: 1 })).tags[0].name}`];
  let selected = params.get("at") ?? opened.at(-1);

  const portrait = matchMedia("(max-width: 640px)").matches;
  const filters = edgeFilters(params, portrait, () => update());
  const map = mapPicture(open, signal);
  const side = h(
    "aside.card.details-panel",
    { "aria-label": "The selected word or tag" },
    loading(),
  );
  const trouble = h("div");

  function go(ids, at = ids.at(-1)) {
    [opened, selected] = [ids, at];
    update({ step: true });
  }

  function open(id) {
    if (opened.includes(id)) go(opened, id);
    else if (opened.length < MOST_OPENED) go([...opened, id]);
    else {
      toast(`The picture holds ${MOST_OPENED} open nodes, so this one starts a new picture.`);
      go([id]);
    }
  }

  async function ask() {
    const [, kind, name] = selected.match(/^([^:]*):?(.*)$/s);
    const values = filters.values();
    const [picture, centre] = await Promise.all([
      get("picture", { ...values, open: opened, portrait }),
      get("neighbours", { ...values, kind, name }),
    ]);
    return { picture, centre };
  }

  function show({ picture, centre }) {
    // The address may have had another form of the word, or another spelling of the tag.
    opened = opened.map((id) => (id === selected ? centre.id : id));
    selected = centre.id;
    const others = opened.filter((id) => id !== selected);
    const actions = {
      open,
      ...(others.length && { isolate: () => go([selected]), close: () => go(others) }),
    };
    const hadFocus = side.contains(document.activeElement);
    fill(trouble);
    fill(side, details(centre, actions));
    if (hadFocus) side.querySelector("h2").focus();
    body.hidden = false;
    map.draw(picture, selected);
  }

  function fail(error) {
    body.hidden = true;
    fill(trouble, h("div.card", failure(error, error.status === 404 ? null : update)));
  }

  const refresh = latest(ask, show, fail);
  function update({ step = false } = {}) {
    const at = selected === opened.at(-1) ? null : selected;
    if (!signal.aborted) remember("browse", { open: opened, at, ...filters.changed() }, { step });
    refresh();
  }

  const body = h(
    "div.browse-body",
    h(
      "section.card.map-card",
      { "aria-label": "Network" },
      h(
        "header.card-head.wrap",
        filters.element,
        h("div.row.tight", saveButtons(map.picture, "tagrec-neighbours")),
      ),
      map.element,
    ),
    side,
  );
  update();
  return h(
    "div.stack",
    h("h1.unseen", "Browse"),
    searchBox((id) => go([id])),
    trouble,
    body,
  );
}

function searchBox(onPick) {
  const label = "Search words and tags";
  const input = h("input", { "aria-label": label, placeholder: label });
  const find = async (q) => (await get("search", { q, limit: 5 })).nodes;

  async function pick(item) {
    const matches = item.id ? [item] : await find(item.name).catch(() => []);
    const best =
      matches.find(({ name }) => name.toLowerCase() === item.name.toLowerCase()) ?? matches[0];
    input.value = "";
    onPick(best?.id ?? `word:${item.name}`);
  }

  return h("div.search", { role: "search" }, icon("search"), combobox(input, { find, pick }));
}
