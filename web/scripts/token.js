// The token. It is sent as a header, never a cookie, so no other site can use it.

import { redraw } from "./route.js";

const KEY = "tagrec-token";

export const storedToken = () => localStorage.getItem(KEY);
export const authorization = (token = storedToken()) =>
  token ? { Authorization: `Bearer ${token}` } : {};

export function useToken(token) {
  if (token) localStorage.setItem(KEY, token);
  else localStorage.removeItem(KEY);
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
  if (trial?.status !== 401) localStorage.setItem(KEY, token);
}

// Another tab has signed in or out.
addEventListener("storage", ({ key }) => (key === KEY || key === null) && redraw());
