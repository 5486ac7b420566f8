import { h } from "../dom.js";
import { link } from "../route.js";

/** Links to sister views, whose `names` are by their addresses. */
export const tabs = (label, names, current) =>
  h(
    "nav.tabs",
    { "aria-label": label },
    Object.entries(names).map(([view, name]) =>
      h("a", { href: link(view), "aria-current": view === current ? "page" : null }, name),
    ),
  );
