// Learns the files that are dropped on the page or chosen, with progress.

import { importFile } from "../api.js";
import { fill, h, prose } from "../dom.js";
import { advisedOptions } from "../messages.js";
import { menu } from "../parts/menu.js";
import { link } from "../route.js";
import { refreshBadge } from "../status.js";
import { plural } from "../words.js";
import { fileZone } from "./file-zone.js";
import { importReport } from "./report.js";

/** `onChange` gets the collection's status after each import or undo. */
export function dropZone(onChange, signal) {
  const options = readOptions();
  const reports = h("div.stack.reports", { "aria-live": "polite" });
  const zone = fileZone(
    "Drop an export here, or choose a file",
    "Bookmark HTML, Pinboard, CSV, BibTeX, JSON Lines, a ZIP of notes and more",
    take,
    signal,
    { multiple: true },
  );
  let queue = Promise.resolve();

  function take(files) {
    for (const file of files) enqueue(file, options.values(), reports.appendChild(h("div.report")));
  }

  function enqueue(file, values, report) {
    fill(report, h("p", `${file.name} is waiting…`));
    queue = queue.then(() => learn(file, values, report));
  }

  async function announceChange() {
    const status = await refreshBadge();
    if (status) onChange(status);
  }

  async function learn(file, values, report) {
    const [stage, bar] = [h("p"), h("progress", { "aria-label": file.name })];
    fill(report, stage, bar);
    function show(text, share) {
      fill(stage, text);
      if (share > 0 && share < 1) bar.value = share;
      else bar.removeAttribute("value");
    }
    try {
      const result = await importFile(file, values, {
        onSending: (share) => show(`${share < 1 ? "Sending" : "Reading"} ${file.name}…`, share),
        onLearning: (done, total) => show(`Learning ${plural(total, "post")}…`, done / total),
      });
      const again = (more) => () => enqueue(file, { ...values, ...more }, report);
      const advice = adviceOn(result, values, again);
      fill(report, importReport(file.name, result, { advice, onUndone: announceChange }));
      await announceChange();
    } catch (error) {
      fill(report, h("p.error", prose(error.message)));
      options.element.open ||= advisedOptions(error.detail ?? "").length > 0;
    }
  }

  return h("div.stack.tight", zone, options.element, reports);
}

/** `again(options)` gives a handler that reads the same file with these options too. */
function adviceOn({ posts, untagged, kept_out }, { folders_as_tags }, again) {
  const note = (text, ...actions) =>
    h("div.note.stack.tight", h("p", text), h("div.row.tight.wrap", actions));
  const toReview = h("a.button.small", { href: link("review") }, "Tag them in Review");
  const useFolders = h(
    "button.small.primary",
    { onclick: again({ folders_as_tags: true }) },
    "Use the folders as tags",
  );
  const bringBack = h("button.small", { onclick: again({ bring_back: true }) }, "Bring back");
  return [
    untagged > posts / 2 &&
      (folders_as_tags
        ? note("Few of these posts are in a folder, so they need tags from you.", toReview)
        : note(
            "tagrec learns from tags. If you keep these posts in folders, as a browser does, the folders can be the tags.",
            useFolders,
            toReview,
          )),
    kept_out > 0 &&
      note(`Left out: ${plural(kept_out, "post")} that you had forgotten.`, bringBack),
  ];
}

function readOptions() {
  const folders = h("input", { type: "checkbox" });
  const text = (placeholder) => h("input", { placeholder, autocomplete: "off" });
  const [format, separator, columns, encoding] = [
    "csv",
    "; or , or space",
    "title=Headline, tags=Topics",
    "cp1252",
  ].map(text);
  const orders = { "": "Work it out", dmy: "Day first", mdy: "Month first" };
  const dates = menu(orders, "");
  const fields = {
    Format: format,
    "Tag separator": separator,
    Columns: columns,
    "Date order": dates,
    Encoding: encoding,
  };
  const element = h(
    "details.read-options",
    h("summary", "Reading options"),
    h("label.row.tight", folders, "Take the names of folders as tags"),
    h(
      "div.fields",
      Object.entries(fields).map(([name, field]) => h("label.field", name, field)),
    ),
  );
  const values = () => ({
    folders_as_tags: folders.checked,
    format: format.value.trim().toLowerCase(),
    tag_separator: separator.value,
    column: columns.value.split(",").map((pair) => pair.trim()),
    date_order: dates.value,
    encoding: encoding.value.trim(),
  });
  return { element, values };
}
