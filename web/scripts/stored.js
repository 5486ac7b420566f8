// Reads and changes stored posts. Each is a { post, etag }, and the etag names the version that
// the user saw, so that no change is made blindly over another tab's.

import { get, request, send } from "./api.js";
import { cluesOf, valuesOf } from "./clues.js";

/** A field that the user changed has been changed elsewhere too. `stored` is the post as it is. */
export class Conflict extends Error {
  constructor(field, stored) {
    super(`This post's ${field.name} was changed elsewhere.`);
    [this.theirs, this.stored] = [field.valueIn(stored.post), stored];
  }
}

const pathOf = (id) => `posts/${encodeURIComponent(id)}`;
const unchanged = ({ etag }) => ({ "If-Match": etag });

const storedIn = async (response) => ({
  post: await response.json(),
  etag: response.headers.get("ETag"),
});

/** Gives null for a post that is gone, or, when adding, one that is there already. */
const nullOn = (status) => (error) => (error.status === status ? null : Promise.reject(error));

export const readPost = (id) => request("GET", pathOf(id)).then(storedIn, nullOn(404));

export async function listPosts(filters) {
  const { posts, etags, next, total } = await get("posts", filters);
  return { page: posts.map((post) => ({ post, etag: etags[post.id] })), next, total };
}

/** The stored post with the same link or content, or null. */
export async function findSame(fields) {
  const stored = await send("POST", "lookup", fields);
  return stored.post && stored;
}

/** Stores a new post. If the same one exists, stores nothing and gives null. */
export const addPost = (fields) =>
  request("POST", "posts", fields, { "If-None-Match": "*" }).then(storedIn, nullOn(412));

/**
 * Makes just these changes, and keeps any made elsewhere. Gives the post with the one that it
 * was `before`, or null if it has been forgotten.
 */
export async function changePost(stored, changes) {
  const { id } = stored.post;
  try {
    const response = await request("PATCH", pathOf(id), changes, unchanged(stored));
    return { ...(await storedIn(response)), before: stored.post };
  } catch (error) {
    if (error.status !== 412) return nullOn(404)(error);
    const fresh = await readPost(id);
    if (!fresh) return null;
    if (JSON.stringify(fresh.post) === JSON.stringify(stored.post)) throw error;
    const field = fieldsIn(changes).find(
      ({ valueIn }) => ![stored.post, changes].map(valueIn).includes(valueIn(fresh.post)),
    );
    if (field) throw new Conflict(field, fresh);
    return changePost(fresh, changes);
  }
}

/** The fields that these changes replace. Each name of a clue counts as one. */
function fieldsIn({ clues = {}, add_tags, remove_tags, ...texts }) {
  const text = (name) => ({ name, valueIn: (post) => post[name] ?? "" });
  const clue = (name) => ({
    name,
    valueIn: (post) => valuesOf(cluesOf(post), name).join(", "),
  });
  return [...Object.keys(texts).map(text), ...Object.keys(clues).map(clue)];
}

/** Forgets a post. If it has changed since it was seen, gives it as it is now instead. */
export async function forgetPost(stored) {
  try {
    await request("DELETE", pathOf(stored.post.id), undefined, unchanged(stored));
    return null;
  } catch (error) {
    return error.status === 412 ? readPost(stored.post.id) : nullOn(404)(error);
  }
}
