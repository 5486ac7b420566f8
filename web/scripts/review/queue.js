// Walks some posts a page at a time, and can step back.

import { get, send } from "../api.js";
import { changePost, listPosts } from "../stored.js";
import { without } from "../words.js";

/** A page of the posts that have no tags. */
export async function untagged(after) {
  const { page, next } = await listPosts({ tagged: false, limit: 25, after });
  return { items: page.map((stored) => ({ stored })), next };
}

/** A page of those that probably lack a tag. `likely` are those tags. */
export async function lacking(after) {
  const { lacking: found, examined, next } = await get("lacking", { after });
  const item = ({ post, etag, tags, declined }) => ({
    stored: { post, etag },
    likely: tags,
    declined,
  });
  return { items: found.map(item), examined, next };
}

export function queue(pageAfter, { onSearch, signal }) {
  const ahead = []; // each a { stored, chosen }
  const behind = []; // the same, with the tags that saving `added` and `refused`
  let after; // null once the last page is in
  let examined = 0;

  async function current() {
    while (!ahead.length && after !== null && !signal.aborted) {
      const page = await pageAfter(after);
      ahead.push(...page.items.map((item) => ({ ...item, chosen: [] })));
      [after, examined] = [page.next, examined + (page.examined ?? 0)];
      if (!ahead.length) onSearch(examined);
    }
    return ahead[0];
  }

  const advance = (outcome) =>
    behind.push({ ...ahead.shift(), added: [], refused: [], ...outcome });

  /**
   * Adds the tags, and changes nothing else. A post that seemed to lack others is not offered
   * them again. Tells whether the post was still there.
   */
  async function save(chosen, rejected) {
    const { stored: seen, likely, declined } = ahead[0];
    const refused = likely ? without([...likely, ...rejected], [...chosen, ...declined]) : [];
    const stored = await change(seen, { add_tags: chosen }, { add: refused });
    if (!stored) ahead.shift();
    else advance({ stored, chosen, refused, added: without(stored.post.tags, stored.before.tags) });
    return Boolean(stored);
  }

  /** Takes back what saving did. Tells whether the post was still there. */
  async function stepBack(chosenNow) {
    const { added, refused, ...item } = behind.at(-1);
    const stored = await change(item.stored, { remove_tags: added }, { remove: refused });
    behind.pop();
    if (ahead.length) ahead[0].chosen = chosenNow;
    if (stored) ahead.unshift({ ...item, stored });
    return Boolean(stored);
  }

  return {
    current,
    save,
    skip: (chosen) => advance({ chosen }),
    stepBack,
    passed: () => behind.length,
    saved: () => behind.filter(({ added }) => added.length).length,
    skipped: () => behind.filter(({ added, refused }) => !added.length && !refused.length).length,
  };
}

const hasAny = (lists) => Object.values(lists).some((list) => list.length);

/** The tags go last, since the first step can be repeated if they fail. Gives null if it is gone. */
async function change(stored, tags, declined) {
  try {
    const path = `declined/${encodeURIComponent(stored.post.id)}`;
    if (hasAny(declined)) await send("PATCH", path, declined);
  } catch (error) {
    if (error.status === 404) return null;
    throw error;
  }
  return hasAny(tags) ? changePost(stored, tags) : { ...stored, before: stored.post };
}
