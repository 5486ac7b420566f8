// The token. It is sent as a header, never a cookie, so no other site can use it.
// One that is limited to a collection is kept apart, and so never takes the place of the owner's.

import { addressed, pageOf } from "./place.js";
import { redraw } from "./route.js";

const OWNERS_KEY = "tagrec-token";
const keyOf = (collection) => (collection ? `${OWNERS_KEY}:${collection}` : OWNERS_KEY);
const collectionOf = (token) => token.match(/^([^.]+)\.(all|suggest)\.[0-9a-f]+$/)?.[1];
const keyInUse = () => (localStorage.getItem(keyOf(addressed)) ? keyOf(addressed) : OWNERS_KEY);

export const storedToken = () => localStorage.getItem(keyInUse());
export const authorization = (token = storedToken()) =>
  token ? { Authorization: `Bearer ${token}` } : {};

/** Keeps a token, and goes to its collection. Tells whether that is this page's. */
function keep(token) {
  const collection = collectionOf(token);
  if (!collection) localStorage.removeItem(keyInUse());
  localStorage.setItem(keyOf(collection), token);
  if (!collection || collection === addressed) return true;
  location.assign(pageOf(collection));
  return false;
}

export function useToken(token) {
  if (keep(token)) redraw();
}

/** From every collection, so that the next user of this browser finds none open. */
export function signOut() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(OWNERS_KEY));
  for (const key of keys) localStorage.removeItem(key);
  redraw();
}

/** Signs in from an address that ends in `#token=…`, and leaves no token in the tab's history. */
export async function takeTokenFromAddress() {
  const [, written] = location.hash.match(/^#token=(.*)$/) ?? [];
  if (written === undefined) return;
  history.replaceState(null, "", "#/");
  const token = new URLSearchParams(`token=${written.replaceAll("+", "%2B")}`).get("token");
  if (!/^[!-~]+$/.test(token)) return;
  // An old link must not put an end to a sign-in that works.
  const trial = storedToken() && (await fetch("api/status", { headers: authorization(token) }));
  if (trial?.status !== 401) keep(token);
}

// Another tab has signed in or out.
addEventListener("storage", ({ key }) => {
  if ([null, OWNERS_KEY, keyOf(addressed)].includes(key)) redraw();
});
