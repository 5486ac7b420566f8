// The post in the form, as plain data. Each function gives a new draft.

import { byName, cluesApart, cluesJoined, cluesOf, cluesWithout } from "../clues.js";
import { without } from "../words.js";

export const FIELDS = ["title", "url", "text", "user"];

/** Of a post, or of nothing. `stored` is the { post, etag } that saving is to change. */
export const draftOf = (post = {}, stored = null) => ({
  ...Object.fromEntries(FIELDS.map((name) => [name, post[name] ?? ""])),
  tags: post.tags ?? [],
  clues: cluesOf(post),
  stored,
  isOwnTitle: Boolean(stored), // A title that only came from a page or a file gives way to another.
  found: null, // how the form stood, before and after it took over a post that it found
  read: null, // the last document's text, and the form's text before and after it
  readClues: [], // the clues that only it gave
});

export const fieldsOf = ({ title, url, text, user, tags, clues, unshown }) => ({
  ...unshown,
  title,
  url: url.trim(),
  text,
  user,
  tags,
  clues: byName(clues),
});

export const isBlank = ({ title, url, text, tags }) => !tags.length && !(title + url + text).trim();

/** What a post is found by: its link if it has one, and else its content. */
export const identityOf = ({ title, url, text, user }) =>
  JSON.stringify(url.trim() ? [user, url.trim()] : [user, title, text]);

/** A post that was found is let go once the form no longer names it. */
export function edited(draft, changes) {
  const next = { ...draft, ...changes };
  return draft.found && identityOf(next) !== identityOf(draft) ? released(next) : next;
}

/** Takes over the stored post that the form turns out to hold, and keeps what both have. */
export function withFound(draft, stored) {
  const { title = "", text = "", tags } = stored.post;
  const after = {
    title: (draft.isOwnTitle && draft.title) || title || draft.title,
    text: joined(text, draft.text),
    tags: [...tags, ...without(draft.tags, tags)],
    clues: cluesJoined(cluesOf(stored.post), draft.clues),
  };
  const before = { title: draft.title, text: draft.text, tags: draft.tags, clues: draft.clues };
  return { ...draft, ...after, stored, found: { before, after } };
}

function released(draft) {
  const {
    found: { before, after },
    stored: { post },
  } = draft;
  const borrowed = before.text.includes(post.text ?? "") ? "" : post.text;
  return {
    ...detached(draft),
    title: draft.title === after.title ? before.title : draft.title,
    text: draft.text === after.text ? before.text : lacking(draft.text, borrowed),
    tags: without(draft.tags, without(post.tags, before.tags)),
    clues: cluesWithout(draft.clues, cluesWithout(cluesOf(post), before.clues)),
  };
}

/** The same form, to be saved as a new post. */
const detached = (draft) => ({ ...draft, stored: null, found: null });

/** For a post that was forgotten meanwhile. It keeps the fields that the form does not show. */
export function revived(draft) {
  const { time, resource } = draft.stored.post;
  return { ...detached(draft), unshown: { time, resource } };
}

/** A document takes the place of the one before. What the user wrote beside it stays. */
export function withDocument(given, content) {
  const { title, text } = content;
  const draft = given.found && !given.url.trim() ? released(given) : given;
  const keepsTitle = draft.isOwnTitle || draft.title === draft.stored?.post.title;
  const before = ownText(draft);
  const after = joined(before, text);
  const ownClues = cluesWithout(draft.clues, draft.readClues);
  const readClues = cluesWithout(cluesOf(content), ownClues);
  return {
    ...draft,
    title: (keepsTitle && draft.title) || title,
    isOwnTitle: draft.isOwnTitle && Boolean(draft.title),
    text: after,
    clues: [...ownClues, ...readClues],
    readClues,
    read: after === before ? null : { text, before, after },
  };
}

/** Whether the user has edited the last document's text, which another document would replace. */
export const hasEditedDocument = ({ text, read }) =>
  Boolean(read && text && !text.includes(read.text));

function ownText(draft) {
  const { text, read } = draft;
  if (!read) return text;
  return text === read.after || hasEditedDocument(draft) ? read.before : lacking(text, read.text);
}

/** What the user changed in the stored post, as the body of a PATCH. */
export function changesOf(draft) {
  const { post } = draft.stored;
  // A post that was found keeps its own spelling of the link.
  const names = draft.found ? ["title", "text"] : FIELDS;
  const fields = names
    .filter((name) => draft[name] !== (post[name] ?? ""))
    .map((name) => [name, fieldsOf(draft)[name] || null]);
  const changed = cluesApart(draft.clues, cluesOf(post));
  if (changed.length) fields.push(["clues", byName(draft.clues, changed)]);
  const only = (these, those) => these.filter((tag) => !those.includes(tag));
  const tags = { add_tags: only(draft.tags, post.tags), remove_tags: only(post.tags, draft.tags) };
  return Object.fromEntries([...fields, ...Object.entries(tags).filter(([, some]) => some.length)]);
}

/** The user's changes, on top of a later version of the stored post. */
export function rebased(draft, stored) {
  const { add_tags: added = [], remove_tags: removed = [], ...fields } = changesOf(draft);
  const tags = [...without(stored.post.tags, [...removed, ...added]), ...added];
  const clues = { ...stored.post.clues, ...fields.clues };
  const { isOwnTitle, found, read, readClues } = draft;
  return {
    ...draftOf({ ...stored.post, ...fields, tags, clues }, stored),
    isOwnTitle,
    found,
    read,
    readClues,
  };
}

function joined(text, more) {
  if (more.includes(text)) return more;
  return text.includes(more) ? text : `${text}\n\n${more}`;
}

const lacking = (text, part) => (part ? text.replace(part, "").trim() : text);
