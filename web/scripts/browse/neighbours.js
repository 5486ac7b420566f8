// The opened words and tags with their neighbours, and the selected one's details.

import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { saveButtons } from "../parts/graph.js";
import { latest } from "../parts/latest.js";
import { failure, loading, toast } from "../parts/states.js";
import { remember } from "../route.js";
import { details } from "./details.js";
import { edgeFilters } from "./filters.js";
import { backToMap } from "./map.js";
import { neighboursPicture } from "./picture.js";

const MOST_OPENED = 8;

export function neighbours({ opened, params, signal }) {
  opened = opened.slice(-MOST_OPENED);
  let selected = params.get("at");
  const portrait = matchMedia("(max-width: 640px)").matches;
  // A phone has a layout of its own, so a place in one means nothing in the other.
  const placeName = portrait ? "portrait" : "view";
  let place = placeFrom(params.get(placeName));

  const filters = edgeFilters(params, portrait, () => change());
  const drawing = neighboursPicture({ onOpen: open, onMove, signal });
  const side = h(
    "aside.card.details-panel",
    { "aria-label": "The selected word or tag" },
    loading(),
  );
  const trouble = h("div.stack.tight");

  function go(ids, at = ids.at(-1)) {
    [opened, selected] = [ids, at];
    change({ step: true });
  }

  function open(id) {
    if (opened.includes(id)) go(opened, id);
    else if (opened.length < MOST_OPENED) go([...opened, id]);
    else {
      toast(`The picture holds ${MOST_OPENED} open nodes, so this one starts a new picture.`);
      go([id]);
    }
  }

  function onMove(moved) {
    place = moved;
    writeAddress();
  }

  async function ask() {
    const [values, asked, wanted] = [filters.values(), opened, selected];
    const picture = await get("picture", { ...values, open: asked, portrait });
    const present = asked.filter((id) => !picture.missing.includes(id));
    const at = present.includes(wanted) ? wanted : present.at(-1);
    const centre = await get("neighbours", { ...values, ...nodeOf(at) });
    // The address may have had another form of the word, or another spelling of the tag.
    return { picture, centre, present: present.map((id) => (id === at ? centre.id : id)) };
  }

  function show({ picture, centre, present }) {
    if (signal.aborted) return;
    [opened, selected] = [present, centre.id];
    const gone = picture.missing.map((id) => `“${nodeOf(id).name}”`).join(" or ");
    if (gone) toast(`No tagged post has ${gone} any more.`);
    writeAddress();
    const others = opened.filter((id) => id !== selected);
    const actions = {
      open,
      ...(others.length && { isolate: () => go([selected]), close: () => go(others) }),
    };
    const hadFocus = side.contains(document.activeElement);
    fill(trouble);
    fill(side, details({ ...centre, browser_url: picture.browser_url }, actions));
    if (hadFocus) side.querySelector("h2").focus();
    body.hidden = false;
    drawing.draw(picture, selected, place);
  }

  function fail(error) {
    body.hidden = true;
    fill(trouble, h("div.card", failure(error, error.status === 404 ? null : update)), backToMap());
  }

  const update = latest(ask, show, fail);

  function change(how) {
    place = null;
    writeAddress(how);
    update();
  }

  function writeAddress(how) {
    if (signal.aborted) return;
    const at = selected === opened.at(-1) ? null : selected;
    const seen =
      place && [Math.round(place.x), Math.round(place.y), place.scale.toFixed(2)].join("_");
    remember("browse", { open: opened, at, ...filters.forAddress(), [placeName]: seen }, how);
  }

  const body = h(
    "div.browse-body",
    h(
      "section.card.picture-card",
      { "aria-label": "Network" },
      h(
        "header.card-head",
        backToMap(),
        h("div.row.tight", saveButtons(drawing.picture, "tagrec-neighbours")),
      ),
      drawing.element,
      filters.element,
    ),
    side,
  );
  update();
  return [trouble, body];
}

function nodeOf(id) {
  const [, kind, name] = id.match(/^(\w+):(.*)$/s);
  return { kind, name };
}

function placeFrom(written) {
  const [x, y, scale] = (written ?? "").split("_").map(Number);
  return [x, y, scale].every(Number.isFinite) ? { x, y, scale } : null;
}
