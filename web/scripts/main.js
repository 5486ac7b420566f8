// Shows the view that the address names.

import { fill, h, set } from "./dom.js";
import { ignoreDoubleClicks } from "./parts/pointer.js";
import { empty, failure, loading } from "./parts/states.js";
import { addressed, homePage } from "./place.js";
import { arrive, link, redraw } from "./route.js";
import { signIn } from "./sign-in.js";
import { refreshStatus } from "./status.js";
import { signOut, storedToken, takeTokenFromAddress } from "./token.js";

// A view's module is loaded when it is first shown. Its `view` takes { name, params, status, signal }
// and gives an element. The signal fires when the view is left.
const VIEWS = {
  suggest: ["Suggest", "./suggest/view.js"],
  browse: ["Browse", "./browse/view.js"],
  collection: ["Collection", "./collection/overview.js"],
  "collection/posts": ["Posts", "./collection/posts.js"],
  "collection/tags": ["Tidy tags", "./collection/tidy.js"],
  "collection/vocabulary": ["Vocabulary", "./collection/vocabulary.js"],
  "collection/sources": ["Sources", "./collection/sources.js"],
  "collection/settings": ["Settings", "./collection/settings.js"],
  collections: ["Collections", "./collections/view.js"],
  review: ["Review", "./review/view.js"],
  "review/missing": ["Missing tags", "./review/view.js"],
};
const WELCOME = "./collection/welcome.js";
// A sync can leave the collection empty, and must still be there to undo.
const WITHOUT_POSTS = [
  "suggest",
  "collections",
  "collection/vocabulary",
  "collection/sources",
  "collection/settings",
];

const main = document.querySelector("main");
const signOutButton = document.querySelector("#sign-out");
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
  signOutButton.hidden = !storedToken();
  fill(main, view);
  (main.querySelector("[data-first]") ?? main).focus({ preventScroll: true });
  scrollTo(0, 0);
}

async function build(signal) {
  await takeTokenFromAddress();
  const status = await refreshStatus().catch((error) =>
    [403, 404].includes(error.status) ? { refusal: error } : Promise.reject(error),
  );
  signal.throwIfAborted();
  if (status.refusal) return status.refusal.status === 403 ? askForToken(true) : gone();
  const { view: asked, params } = arrive();
  const isBegun = status.posts > 0 || status.canSuggest;
  const name = Object.hasOwn(VIEWS, asked) ? asked : isBegun ? "suggest" : "collection";
  const [title, module] = VIEWS[name];
  document.title = [title, addressed, "tagrec"].filter(Boolean).join(" · ");
  for (const tab of document.querySelectorAll(".masthead nav a")) {
    set(tab, { "aria-current": `${name}/`.startsWith(`${tab.hash.slice(2)}/`) ? "page" : null });
  }
  const { view } = await import(isBegun || WITHOUT_POSTS.includes(name) ? module : WELCOME);
  signal.throwIfAborted();
  return view({ name, params, status, signal });
}

function hideCollection() {
  fill(document.querySelector("#toasts"));
  for (const part of document.querySelectorAll("#backlog, #collections")) part.hidden = true;
}

async function askForToken(isLimited) {
  hideCollection();
  return signIn(isLimited);
}

function gone() {
  hideCollection();
  const others = h("a.button", { href: homePage + link("collections") }, "See the collections");
  return h(
    "div.card",
    h("h1.unseen", "Error"),
    empty(`There is no collection “${addressed}”.`, others),
  );
}

ignoreDoubleClicks();
signOutButton.addEventListener("click", signOut);
// A link to the view that is showing changes no address, but should still bring it up to date.
addEventListener("click", ({ target }) => target.closest("a")?.href === location.href && show());
addEventListener("hashchange", () => show());
addEventListener(
  "signedout",
  () => main.querySelector(".sign-in") || show(() => askForToken(false)),
);
show();
