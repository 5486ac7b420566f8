// Calls to the API. The token is sent as a header, never a cookie, so no other site can use it.

import { query, redraw } from "./route.js";

const TOKEN = "tagrec-token";
const UNREACHABLE = "tagrec does not answer. Check that `tagrec serve` is still running.";

class ApiError extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

export const hasToken = () => Boolean(localStorage.getItem(TOKEN));

export function useToken(token) {
  if (token) localStorage.setItem(TOKEN, token);
  else localStorage.removeItem(TOKEN);
  redraw();
}

const authorization = () =>
  hasToken() ? { Authorization: `Bearer ${localStorage.getItem(TOKEN)}` } : {};

export async function request(method, path, body) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const response = await fetch(`api/${path}`, {
    method,
    headers: { ...authorization(), ...(isJson && { "Content-Type": "application/json" }) },
    body: isJson ? JSON.stringify(body, wholeCharacters) : body,
  }).catch(() => {
    throw new ApiError(0, UNREACHABLE);
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({ detail: response.statusText }));
  throw new ApiError(response.status, problem.detail);
}

export async function send(method, path, body) {
  const response = await request(method, path, body);
  return response.status === 204 ? null : response.json();
}

export const get = (path, values) => send("GET", path + query(values));
export const postPath = (id) => `posts/${encodeURIComponent(id)}`;
export const savePost = (post) => send("POST", "posts", post);

/** Learns a file. `fetch` cannot tell how much of an upload has gone, so this uses XHR. */
export function importFile(file, options, { onSending, onLearning }) {
  return new Promise((resolve, reject) => {
    const call = new XMLHttpRequest();
    const lastLine = (text) => JSON.parse(text.trimEnd().split("\n").at(-1));
    call.open("POST", `api/imports${query({ name: file.name, ...options })}`);
    const headers = { ...authorization(), Accept: "application/x-ndjson" };
    for (const header of Object.entries(headers)) call.setRequestHeader(...header);
    call.upload.onprogress = (event) => onSending(event.loaded / event.total);
    call.onprogress = () => {
      const event =
        call.status === 200 && call.responseText.endsWith("\n") && lastLine(call.responseText);
      if (event.total) onLearning(event.done, event.total);
    };
    call.onerror = () => reject(new ApiError(0, UNREACHABLE));
    call.onload = () => {
      const isJson = call.getResponseHeader("Content-Type")?.includes("json");
      const last = isJson ? lastLine(call.responseText) : {};
      if (last.format) resolve(last);
      else reject(new ApiError(call.status, last.detail ?? "The upload was cut short. Try again."));
    };
    call.send(file);
  });
}

// Text cut inside an emoji ends in half a character, which JSON cannot hold.
const wholeCharacters = (_, value) => (typeof value === "string" ? value.toWellFormed() : value);
