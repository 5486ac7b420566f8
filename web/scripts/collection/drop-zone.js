// Learns the files that are dropped on the page or chosen, with progress.

import { importFile } from "../api.js";
import { fill, h, prose } from "../dom.js";
import { advisedOptions, forThePage } from "../messages.js";
import { takeDrops } from "../parts/drops.js";
import { icon } from "../parts/icons.js";
import { refreshStatus } from "../status.js";
import { number, plural } from "../words.js";

export function dropZone(onLearnt, signal) {
  const options = readOptions();
  const reports = h("div.stack.reports", { "aria-live": "polite" });
  const chooser = h("input.unseen", {
    type: "file",
    multiple: true,
    onchange: () => take(chooser.files),
  });
  const zone = h(
    "label.drop-zone",
    chooser,
    icon("upload"),
    h("strong", "Drop an export here, or choose a file"),
    h(
      "span.muted.small",
      "Bookmark HTML, Pinboard, CSV, BibTeX, JSON Lines, a ZIP of notes and more",
    ),
  );
  let queue = Promise.resolve();

  function take(files) {
    for (const file of files) {
      const report = h("div.report", h("p", `${file.name} is waiting…`));
      reports.append(report);
      queue = queue.then(() => learn(file, report));
    }
    chooser.value = "";
  }

  async function learn(file, report) {
    const [stage, bar] = [h("p"), h("progress", { "aria-label": file.name })];
    fill(report, stage, bar);
    function show(text, share) {
      fill(stage, text);
      if (share > 0 && share < 1) bar.value = share;
      else bar.removeAttribute("value");
    }
    try {
      const result = await importFile(file, options.values(), {
        onSending: (share) => show(`${share < 1 ? "Sending" : "Reading"} ${file.name}…`, share),
        onLearning: (done, total) => show(`Learning ${plural(total, "post")}…`, done / total),
      });
      fill(report, summary(file, result));
      const status = await refreshStatus();
      if (status.posts) onLearnt(status);
    } catch (error) {
      fill(report, h("p.error", prose(error.message)));
      options.element.open ||= advisedOptions(error.detail ?? "").length > 0;
    }
  }

  takeDrops(zone, take, signal);
  return h("div.stack.tight", zone, options.element, reports);
}

function summary(file, result) {
  const counts = ["added", "replaced", "unchanged", "untagged", "skipped"]
    .filter((name) => result[name])
    .map((name) => `${number(result[name])} ${name}`);
  return [
    h("p.done", icon("tick"), `Learnt ${plural(result.posts, "post")} from ${file.name}`),
    h("p.muted.small", counts.join(" · ")),
    result.problems.length > 0 &&
      h(
        "details",
        { open: result.problems.length < 4 },
        h("summary", "What to check"),
        h(
          "ul.small",
          result.problems.map((text) => h("li", forThePage(text))),
        ),
      ),
  ];
}

function readOptions() {
  const folders = h("input", { type: "checkbox" });
  const text = (placeholder) => h("input", { placeholder, autocomplete: "off" });
  const [format, separator, columns, encoding] = [
    "csv",
    ";",
    "title=Headline, tags=Topics",
    "cp1252",
  ].map(text);
  const orders = { "": "Work it out", dmy: "Day first", mdy: "Month first" };
  const dates = h(
    "select",
    Object.entries(orders).map(([value, name]) => h("option", { value }, name)),
  );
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
