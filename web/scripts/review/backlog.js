// Walks the untagged posts a page at a time, and can step back.

import { changePost, listPosts } from "../stored.js";
import { without } from "../words.js";

export function backlog() {
  const ahead = []; // each a { stored, chosen }
  const behind = []; // the same, with the tags that saving `added`
  let after; // null once the last page is in

  async function current() {
    if (!ahead.length && after !== null) {
      const { page, next } = await listPosts({ tagged: false, limit: 25, after });
      ahead.push(...page.map((stored) => ({ stored, chosen: [] })));
      after = next;
    }
    return ahead[0];
  }

  const advance = (outcome) => behind.push({ ...ahead.shift(), added: [], ...outcome });

  /** Adds the tags, and changes nothing else. Tells whether the post was still there. */
  async function save(chosen) {
    const stored = await changePost(ahead[0].stored, { add_tags: chosen });
    if (stored) advance({ stored, chosen, added: without(stored.post.tags, stored.before.tags) });
    else ahead.shift();
    return Boolean(stored);
  }

  /** Takes off the tags that saving added. Tells whether the post was still there. */
  async function stepBack(chosenNow) {
    const { stored: seen, chosen, added } = behind.at(-1);
    const stored = added.length ? await changePost(seen, { remove_tags: added }) : seen;
    behind.pop();
    if (ahead.length) ahead[0].chosen = chosenNow;
    if (stored) ahead.unshift({ stored, chosen });
    return Boolean(stored);
  }

  return {
    current,
    save,
    skip: (chosen) => advance({ chosen }),
    stepBack,
    passed: () => behind.length,
    saved: () => behind.filter(({ added }) => added.length).length,
  };
}
