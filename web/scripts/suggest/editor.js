// Holds the draft, and does for it what needs the server. No late reply lands in a later draft.

import { send } from "../api.js";
import { toast } from "../parts/states.js";
import { query } from "../route.js";
import { addPost, changePost, Conflict, findSame } from "../stored.js";
import { shorten } from "../words.js";
import * as drafts from "./draft.js";

/** `onChange` hears of every new draft. */
export function editor(onChange) {
  let draft = drafts.draftOf();
  let reading = null; // the document that is awaited: { done, url }
  let looking = null; // the look-up that is awaited

  function put(next) {
    if (reading?.url && reading.url !== next.url) reading = null;
    if (drafts.identityOf(next) !== drafts.identityOf(draft)) looking = null;
    draft = next;
    onChange(draft);
  }

  function load(next) {
    reading = looking = null;
    put(next);
    lookUp();
  }

  /** This is only an early notice. Saving checks again, so a failure here can lose nothing. */
  async function lookUp() {
    if (draft.stored || !(draft.url.trim() || draft.read)) return;
    const mine = (looking = findSame(drafts.fieldsOf(draft)).catch(() => null));
    const stored = await mine;
    if (stored && looking === mine) put(drafts.withFound(draft, stored));
  }

  function read(coming, url) {
    const ifAwaited = (use) => (value) => {
      if (reading !== mine) return null;
      reading = null;
      return use(value);
    };
    const done = coming.then(
      ifAwaited(takeDocument),
      ifAwaited((error) => Promise.reject(error)),
    );
    const mine = (reading = { done, url });
    return done;
  }

  function takeDocument(content) {
    const before = draft;
    put(drafts.withDocument(draft, content));
    lookUp();
    if (drafts.hasEditedDocument(before)) {
      toast("This took the place of the text that you had edited.", {
        label: "Undo",
        run: () => load(before),
      });
    }
  }

  async function fetchPage() {
    if (!draft.url.trim()) throw new Error("Give a URL to fetch.");
    await read(send("POST", "fetch", { url: draft.url }), draft.url);
  }

  /** Gives the post as it was stored. Where the user must look first, throws and says why. */
  async function save() {
    await reading?.done;
    looking = null;
    if (drafts.isBlank(draft)) throw new Error("Type a title, a link or some text first.");
    return (await (draft.stored ? change() : add())).post;
  }

  async function add() {
    const added = await addPost(drafts.fieldsOf(draft));
    if (added) return added;
    const stored = await findSame(drafts.fieldsOf(draft));
    if (stored) put(drafts.withFound(draft, stored));
    throw new Error("Not saved yet: you have this post already. Save again to update it.");
  }

  async function change() {
    try {
      const changed = await changePost(draft.stored, drafts.changesOf(draft));
      if (changed) return changed;
    } catch (error) {
      if (!(error instanceof Conflict)) throw error;
      put(drafts.rebased(draft, error.stored));
      const theirs = shorten(error.theirs, 120);
      throw new Error(
        `Not saved yet. ${error.message} It is now “${theirs}”. Save again to replace it.`,
      );
    }
    put(drafts.revived(draft));
    throw new Error("Not saved: this post was forgotten elsewhere. Save again to add it anew.");
  }

  return {
    draft: () => draft,
    edit: (changes) => put(drafts.edited(draft, changes)),
    readFile: (file) => read(send("POST", `documents${query({ name: file.name })}`, file)),
    load,
    lookUp,
    fetchPage,
    save,
  };
}
