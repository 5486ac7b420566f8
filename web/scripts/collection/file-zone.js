import { h } from "../dom.js";
import { takeDrops } from "../parts/drops.js";
import { icon } from "../parts/icons.js";

/** A place to drop or choose files, which `take` gets as a list. */
export function fileZone(title, hint, take, signal, { multiple = false } = {}) {
  function onchange() {
    take([...chooser.files]);
    chooser.value = "";
  }
  const chooser = h("input.unseen", { type: "file", multiple, onchange });
  const zone = h(
    "label.drop-zone",
    chooser,
    icon("upload"),
    h("strong", title),
    h("span.muted.small", hint),
  );
  takeDrops(zone, take, signal);
  return zone;
}
