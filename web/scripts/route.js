// Every view's state is in the address, after the #, where no server's log sees it.

/** A query string. A list repeats its name, and empty values are left out. */
export function query(values = {}) {
  const pairs = Object.entries(values)
    .flatMap(([name, value]) => [value].flat().map((each) => [name, each]))
    .filter(([, value]) => value != null && value !== "");
  return pairs.length ? `?${new URLSearchParams(pairs)}` : "";
}

export const link = (view, values) => `#/${view}${query(values)}`;
export const browseLink = (kind, name) => link("browse", { open: `${kind}:${name}` });

export function current() {
  const [, view, search] = location.hash.match(/^#?\/?([^?]*)(.*)$/s);
  return { view, params: new URLSearchParams(search) };
}

/** Writes a view's state to the address without drawing the view anew. */
export function remember(view, values, { step = false } = {}) {
  const address = link(view, values);
  if (address !== location.hash) history[step ? "pushState" : "replaceState"](null, "", address);
}

export const redraw = () => dispatchEvent(new HashChangeEvent("hashchange"));
