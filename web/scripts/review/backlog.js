// Walks the untagged posts a page at a time, and can step back.

import { get } from "../api.js";

export function backlog() {
  const [ahead, behind] = [[], []];
  let after; // null once the last page is in

  return {
    async current() {
      if (!ahead.length && after !== null) {
        const page = await get("posts", { tagged: false, limit: 25, after });
        ahead.push(...page.posts);
        after = page.next;
      }
      return ahead[0];
    },
    /** `tags` are those that it was saved with; a skipped post has none. */
    advance: (tags = []) => behind.push({ post: ahead.shift(), tags }),
    last: () => behind.at(-1),
    stepBack: () => ahead.unshift(behind.pop().post),
    passed: () => behind.length,
    saved: () => behind.filter(({ tags }) => tags.length).length,
  };
}
