// Shows the view that the address names.

import { browse } from "./browse/view.js";
import { overview } from "./collection/overview.js";
import { posts } from "./collection/posts.js";
import { settings } from "./collection/settings.js";
import { sources } from "./collection/sources.js";
import { tidy } from "./collection/tidy.js";
import { welcome } from "./collection/welcome.js";
import { fill, h, set } from "./dom.js";
import { ignoreDoubleClicks } from "./parts/pointer.js";
import { failure, loading } from "./parts/states.js";
import { review } from "./review/view.js";
import { current, redraw } from "./route.js";
import { signIn } from "./sign-in.js";
import { refreshStatus } from "./status.js";
import { suggest } from "./suggest/view.js";
import { storedToken, takeTokenFromAddress, useToken } from "./token.js";

// A view takes { params, status, signal } and gives its element. The signal fires when it is left.
const VIEWS = {
  suggest: ["Suggest", suggest],
  browse: ["Browse", browse],
  collection: ["Collection", overview],
  "collection/posts": ["Posts", posts],
  "collection/tags": ["Tidy tags", tidy],
  "collection/sources": ["Sources", sources],
  "collection/settings": ["Settings", settings],
  review: ["Review", review],
};
// A sync can leave the collection empty, and must still be there to undo.
const WITHOUT_POSTS = [suggest, sources, settings];

const main = document.querySelector("main");
const signOut = document.querySelector("#sign-out");
let leaving = new AbortController();

async function show(make = build) {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  document.querySelector("dialog")?.close();
  fill(main, loading());
  const view = await make(signal).catch((error) => [
    h("h1.unseen", "Error"),
    failure(error, redraw),
  ]);
  if (signal.aborted) return;
  signOut.hidden = !storedToken();
  fill(main, view);
  (main.querySelector("[data-first]") ?? main).focus({ preventScroll: true });
  scrollTo(0, 0);
}

async function build(signal) {
  await takeTokenFromAddress();
  const status = await refreshStatus();
  signal.throwIfAborted();
  const { view: asked, params } = current();
  const name = Object.hasOwn(VIEWS, asked) ? asked : status.posts ? "suggest" : "collection";
  const [title, view] = VIEWS[name];
  document.title = `${title} · tagrec`;
  for (const tab of document.querySelectorAll(".masthead nav a")) {
    set(tab, { "aria-current": name.startsWith(tab.hash.slice(2)) ? "page" : null });
  }
  return (status.posts || WITHOUT_POSTS.includes(view) ? view : welcome)({
    params,
    status,
    signal,
  });
}

async function askForToken() {
  fill(document.querySelector("#toasts"));
  document.querySelector("#backlog").hidden = true;
  return signIn();
}

ignoreDoubleClicks();
signOut.addEventListener("click", () => useToken(null));
// A link to the view that is showing changes no address, but should still bring it up to date.
addEventListener("click", ({ target }) => target.closest("a")?.href === location.href && show());
addEventListener("hashchange", () => show());
addEventListener("signedout", () => main.querySelector(".sign-in") || show(askForToken));
show();
