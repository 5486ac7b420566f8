// The collection's counts, which also feed the badge beside Review.

import { get } from "./api.js";
import { number } from "./words.js";

export async function refreshStatus() {
  const status = await get("status");
  const canSuggest = status.tagged > 0 || (await get("vocabulary")).loaded;
  const backlog = status.posts - status.tagged;
  const badge = document.querySelector("#backlog");
  const chooser = document.querySelector("#collections");
  chooser.hidden = false;
  chooser.querySelector(".clip").textContent = status.collection;
  badge.hidden = !backlog;
  badge.textContent = number(backlog);
  return { ...status, backlog, canSuggest };
}

/** After a change that went through. A badge that lags is no reason to report a failure. */
export const refreshBadge = () => refreshStatus().catch(() => {});
