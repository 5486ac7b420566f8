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

/** The posts that have all of these words and tags, each a { kind, name }. */
export function postsLink(...nodes) {
  const names = (wanted) => nodes.filter(({ kind }) => kind === wanted).map(({ name }) => name);
  return link("collection/posts", { tag: names("tag"), word: names("word") });
}

export function current() {
  const [, view, search] = location.hash.match(/^#?\/?([^?]*)(.*)$/s);
  return { view, params: new URLSearchParams(search) };
}

let shownAddress;

/** The address to draw a view for. That view may write to it until the user goes elsewhere. */
export function arrive() {
  shownAddress = location.hash;
  return current();
}

/**
 * Writes a view's state to the address without drawing the view anew. What is too long for an
 * address goes in `state`, which the tab keeps with it through a reload, or Back and Forward.
 */
export function remember(view, values, { step = false, state = null } = {}) {
  // A click changes the address a moment before the page hears of it, and must not be undone.
  if (location.hash !== shownAddress) return;
  const address = link(view, values);
  try {
    history[step && address !== location.hash ? "pushState" : "replaceState"](state, "", address);
    shownAddress = location.hash;
  } catch (error) {
    // Some browsers refuse a burst of writes. The next write catches up.
    if (error.name !== "SecurityError") throw error;
  }
}

export const redraw = () => dispatchEvent(new HashChangeEvent("hashchange"));
