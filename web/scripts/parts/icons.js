import { h, svg } from "../dom.js";

const PATHS = {
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  cross: "M6 6l12 12M18 6L6 18",
  tick: "M5 12.5l4.5 4.5L19 7.5",
  arrow: "M5 12h14M13 6l6 6-6 6",
  search: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM16 16l4.5 4.5",
  download: "M12 4v11M7 10.5l5 5 5-5M5 20h14",
  upload: "M12 16V5M7 9.5l5-5 5 5M5 20h14",
  file: "M7 3h7l5 5v13H7zM14 3v5h5",
  edit: "M4 20l1-4.5L16 4.5l3.5 3.5-11 11zM13.5 7l3.5 3.5",
  bin: "M4 7h16M9 7V4h6v3M6.5 7l1 13h9l1-13",
  fit: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  swap: "M4 8h15l-4-4M20 16H5l4 4",
  outside: "M14 5h5v5M19 5l-8 8M10 6H5v13h13v-5",
  bookmark: "M7 4h10v16l-5-4-5 4z",
};

export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: PATHS[name] }));

export const iconButton = (name, label, onclick, more = {}) =>
  h(
    "button.quiet.square",
    { type: "button", title: label, "aria-label": label, onclick, ...more },
    icon(name),
  );
