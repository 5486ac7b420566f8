// Where the posts came from, and the imports that can be undone.

import { get, send } from "../api.js";
import { fill, h, prose } from "../dom.js";
import { confirm } from "../parts/confirm.js";
import { iconButton } from "../parts/icons.js";
import { pointerLeft, retire } from "../parts/pointer.js";
import { attempt, empty, load, toast } from "../parts/states.js";
import { refreshBadge } from "../status.js";
import { day, number, plural } from "../words.js";
import { dropZone } from "./drop-zone.js";
import { card, frame, rowOf } from "./frame.js";
import { importReport, undoImport } from "./report.js";

const SERVICES = {
  linkding: "linkding",
  paperless: "paperless-ngx",
  zotero: "Zotero",
  karakeep: "Karakeep",
};
const KINDS = { path: "Read once", stream: "Uploaded" };

export function view({ signal }) {
  const [known, past] = [h("div", { tabindex: -1 }), h("div", { tabindex: -1 })];
  const synced = h("div.report", { "aria-live": "polite" });

  function refresh() {
    pointerLeft(known).then(() => load(known, sourceList));
    pointerLeft(past).then(() => load(past, importList));
    refreshBadge();
  }

  async function sourceList() {
    const { sources: all } = await get("sources");
    if (!all.length)
      return empty(
        "No source is known yet.",
        h("p", "A file or service appears here when it is next read."),
      );
    return h("ul.rows", all.map(sourceRow));
  }

  function sourceRow({ id, kind, format, address, time, posts, mirror }) {
    const sync = attempt(async () => {
      const result = await send("POST", `sources/${id}/sync`);
      fill(synced, importReport(address, result, { onUndone: refresh }));
      refresh();
    });
    const forget = attempt(async () => {
      const warning = `The posts that came only from “${address}” will be gone for good. The source itself is not touched.`;
      if (!(await confirm("Forget this source?", warning, "Forget"))) return;
      const { forgotten, kept } = await send("DELETE", `sources/${id}`);
      known.focus({ preventScroll: true });
      retire(row);
      toast(`Forgot ${plural(forgotten, "post")}, and kept ${number(kept)}.`);
      refresh();
    });
    const how = kind === "service" ? `From ${SERVICES[format] ?? "a service"}` : KINDS[kind];
    const row = rowOf(
      address,
      [mirror ? "Mirrored" : how, plural(posts, "post"), time && day(time)],
      mirror && h("button.small", { onclick: sync, "aria-label": `Sync ${address}` }, "Sync"),
      iconButton("bin", `Forget ${address}`, forget, { title: "Forget" }),
    );
    return row;
  }

  async function importList() {
    const { imports } = await get("imports");
    if (!imports.length) return h("p.muted", "Imports appear here, and can be undone.");
    return [
      h("p.muted", "They are undone in turn, the latest first."),
      h("ul.rows", imports.map(importRow)),
    ];
  }

  function importRow({ id, time, sources: addresses }, index) {
    const undo = attempt(async () => {
      toast(await undoImport(id));
      past.focus({ preventScroll: true });
      retire(row);
      fill(synced);
      refresh();
    });
    const button = h(
      "button.small",
      { onclick: undo, "aria-label": "Undo the latest import" },
      "Undo",
    );
    const row = rowOf(addresses.join(", "), [day(time)], index === 0 && button);
    return row;
  }

  refresh();
  return frame(
    "collection/sources",
    h(
      "div.two-columns",
      h(
        "div.stack",
        card("Sources", known, synced),
        card("Learn more posts", dropZone(refresh, signal)),
      ),
      h("div.stack", card("Latest imports", past), following()),
    ),
  );
}

/** A service's token is never stored, so the page cannot reach one itself. */
function following() {
  const names = new Intl.ListFormat("en-GB", { type: "disjunction" });
  const what = names.format(["a file", "a folder", ...Object.values(SERVICES)]);
  const how = `To keep in step with ${what}, run \`tagrec sync\` where tagrec is installed.`;
  return card("Follow a source", h("p.muted", prose(how), " It then appears here."));
}
