// The map of the collection: a tile for each topic, as large as its tags' use.

import { get } from "../api.js";
import { h, set } from "../dom.js";
import { cloud } from "../parts/cloud.js";
import { link } from "../route.js";
import { plural } from "../words.js";
import { treemap } from "./treemap.js";

const TAGS_IN_NAME = 2;
const ZOOMS = [1.7, 1.4, 1.2, 1, 0.85, 0.7];
const FIRST_HUE = 255;
const GOLDEN_ANGLE = 137.5; // Hues this far apart stay distinct, however many there are.

export async function map({ params, signal }) {
  const { topics, others } = await get("topics");
  const all = topics.map((topic, rank) => ({
    ...topic,
    names: topic.tags.slice(0, TAGS_IN_NAME).map(({ name }) => name),
    hue: FIRST_HUE + rank * GOLDEN_ANGLE,
  }));
  if (others.uses) all.push({ ...others, names: ["Other tags"] });
  all.sort((one, other) => other.uses - one.uses);

  // A topic is known by any of its tags, so its address outlasts a change in the groups.
  const opened = all.find(({ tags }) => tags.some(({ name }) => name === params.get("topic")));
  if (opened) {
    const whole = tile(opened, opened.tags, h("h2", line(opened.names)));
    return h("div.stack.tight", backToMap(), set(whole, { "data-opened": true }));
  }

  const everyTag = all.flatMap(({ tags }) => tags);
  const tiles = all.map((topic) => {
    const href = link("browse", { topic: topic.tags[0].name });
    return tile(
      topic,
      everyTag,
      h("h2", h("a", { href, title: "Show all its tags" }, line(topic.names))),
    );
  });
  const frame = h("div.map", tiles);
  const watcher = new ResizeObserver(() => arrange(frame, all));
  watcher.observe(frame);
  signal.addEventListener("abort", () => watcher.disconnect());
  const hint = "Each topic is a group of tags that you use together. Choose a topic or a tag.";
  return h("div.stack.tight", frame, h("p.muted.small", hint));
}

export const backToMap = () => h("a.small.back", { href: link("browse") }, "← All topics");

const tile = ({ tags, uses, hue }, scale, heading) =>
  h(
    hue ? "section.topic" : "section.topic.others",
    { "--hue": hue ?? FIRST_HUE },
    h("header", heading, h("p", line([plural(uses, "use"), plural(tags.length, "tag")]))),
    cloud(tags, scale),
  );

/** One line, which drops the parts that it has no room for. */
const line = (parts) =>
  h(
    "span.line",
    parts.map((part, at) => h("span.clip", at > 0 && " · ", part)),
  );

function arrange(frame, topics) {
  const room = { x: 0, y: 0, width: frame.clientWidth, height: frame.clientHeight };
  const sizes = topics.map(({ uses }) => uses);
  treemap(sizes, room).forEach((box, index) => {
    for (const [name, pixels] of Object.entries(box)) {
      set(frame.children[index], { [`--${name}`]: `${pixels}px` });
    }
  });
  fit([...frame.querySelectorAll(".cloud")]);
}

const bottom = (element) => element.getBoundingClientRect().bottom;
const isCut = (tag) => bottom(tag) > bottom(tag.parentNode) + 1;
const isTooWide = ({ firstChild: name }) => name.scrollWidth > name.clientWidth;

/**
 * Scales each list to its tile. Of many tags, the most used that there is room for stay.
 * All lists try a size together, so that the browser lays out the page once for each size.
 */
function fit(lists) {
  let unfitted = lists;
  for (const zoom of ZOOMS) {
    const spoils = (tag) => (isCut(tag) ? zoom > 1 : isTooWide(tag));
    for (const list of unfitted) set(list, { "--zoom": zoom });
    unfitted = unfitted.filter((list) => [...list.children].some(spoils));
  }
  const tags = lists.flatMap((list) => [...list.children]);
  tags.map(isCut).forEach((cut, index) => tags[index].classList.toggle("cut", cut));
}
